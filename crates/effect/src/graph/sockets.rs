//! The inputs that nodes have. Types of node share them.

use super::Input;
use crate::param::{Info, Kind, Read, Unit, field, number};
use crate::{Asset, Color, Profile, Value};

/// The description of one input of a type of node.
#[derive(Debug)]
pub struct Socket {
    /// For a setting or a link, and then for a number, a vector and a colour.
    pub(super) infos: [Info; 4],
    /// How many numbers it takes, or 0 for as many as it is given.
    pub width: usize,
    /// Whether it can be linked to another node. Otherwise it is a setting.
    pub links: bool,
    initial: Initial,
}

#[derive(Clone, Copy, Debug)]
enum Initial {
    /// The result of the node of this type, which has no inputs. Without a type, zero.
    Open(&'static str),
    Number(f32),
    Pair([f32; 2]),
    Vector([f32; 3]),
    White,
    Fixed(f32),
    Flag(bool),
    Image,
    Ramp,
}

impl Socket {
    /// Its key in the file.
    pub fn name(&self) -> &'static str {
        self.infos[0].name
    }

    /// What it is for, in a sentence or two.
    pub fn doc(&self) -> &'static str {
        self.infos[0].doc
    }

    /// What it is given until that is changed.
    pub fn initial(&self) -> Input {
        match self.initial {
            Open(_) => Input::link(""),
            Number(value) => Input::number(value),
            Pair(pair) => Input::Pair(pair),
            Vector(vector) => Input::Vector(Value::constant(vector)),
            White => Input::Color(Value::constant(Color::WHITE)),
            Fixed(value) => Input::Fixed(value),
            Flag(flag) => Input::Flag(flag),
            Image => Input::Image(Asset::builtin("noise_clouds")),
            Ramp if self.is_color() => Input::Ramp(Profile::ramp(Color([0, 0, 0, 255]), Color::WHITE)),
            Ramp => Input::Ramp(Profile::ramp(0.0, 1.0)),
        }
    }

    /// The type of the node whose result it reads while it is given nothing. Without one it reads zero.
    pub fn implied(&self) -> Option<&'static str> {
        if let Open(tag) = self.initial { Some(tag).filter(|tag| !tag.is_empty()) } else { None }
    }

    /// Whether it holds a gradient, rather than a curve.
    pub fn is_color(&self) -> bool {
        self.infos[0].kind == Kind::Color
    }

    /// Whether its numbers go to the shader. The others choose how a texture is bound.
    pub fn is_passed(&self) -> bool {
        !matches!(self.name(), "data" | "clamp_u" | "clamp_v")
    }

    const fn new(info: Info, (width, links): (usize, bool), initial: Initial) -> Self {
        let value = Info { read: Read::Tick, ..info };
        let infos = [info, value, value.kind(Kind::Vector), value.kind(Kind::Color).limit(0.0, 1.0)];
        Self { infos, width, links, initial }
    }
}

use Initial::{Fixed, Flag, Image, Number, Open, Pair, Ramp, Vector, White};

macro_rules! sockets {
    ($($(#[doc = $doc:literal])+ $constant:ident $name:literal: $takes:expr, $initial:expr => $info:expr,)+) => {$(
        pub(super) static $constant: Socket = Socket::new($info.named($name, concat!($($doc),+)), $takes, $initial);
    )+};
}

const ANY: (usize, bool) = (0, true);
const ONE: (usize, bool) = (1, true);
const TWO: (usize, bool) = (2, true);
const THREE: (usize, bool) = (3, true);
const SETTING: (usize, bool) = (1, false);

const SIGNED: Info = number(Unit::NONE, -2.0, 2.0);
const SHARE: Info = number(Unit::NONE, 0.0, 1.0).limit(-1e6, 1e6);
const COUNT: Info = number(Unit::NONE, 1.0, 16.0).limit(-1e6, 1e6);
const DEGREES: Info = number(Unit::DEGREES, -180.0, 180.0);
const METRES: Info = number(Unit::METRES, -1.0, 1.0);
const RATE: Info = number(Unit::PER_SECOND, -2.0, 2.0).limit(-1000.0, 1000.0);

sockets! {
    /// The colour, in linear light. It can be brighter than white.
    OUT_COLOR "color": THREE, White => SIGNED,
    /// How much it covers, from 0 to 1.
    ALPHA "alpha": ONE, Number(1.0) => SHARE,
    /// Light that is added to the colour, whatever the particle's colour and the scene's light.
    EMISSION "emission": THREE, Open("") => SIGNED,
    /// How far it shifts what is behind it, to the texture's right and up. Given this, it draws no colour.
    DISTORTION "distortion": TWO, Open("") => METRES,
    /// How far each vertex moves, along the world's axes.
    OFFSET "offset": THREE, Open("") => METRES,
    /// The furthest that the offset can move a vertex. Culling goes by it.
    MAX_OFFSET "max_offset": SETTING, Number(1.0) => number(Unit::METRES, 0.0, 5.0),
    /// Whether the particle's colour and opacity multiply the result.
    TINTED "tinted": SETTING, Flag(true) => field(),

    /// The number.
    NUMBER "value": ONE, Number(1.0) => SIGNED,
    /// The three numbers.
    VECTOR "value": THREE, Vector([1.0; 3]) => SIGNED,
    /// The colour.
    COLOR "value": ANY, White => SIGNED,
    /// The point, in the emitter's axes.
    POINT "value": (3, false), Vector([0.0; 3]) => METRES,
    /// The length, at a scale of 1.
    SPAN "value": SETTING, Number(1.0) => number(Unit::METRES, 0.0, 5.0),
    /// How many times a second it comes round. A seamless effect rounds it, so that the loop closes.
    RATE_OF_PHASE "speed": SETTING, Fixed(1.0) => RATE,

    /// Where it is read. Without a link, at the surface's own coordinates.
    UV "uv": TWO, Open("uv") => SIGNED,
    /// The image to read.
    IMAGE "image": SETTING, Image => field().kind(Kind::Texture).always_saved(),
    /// Reads its channels as the numbers that they are, as for a mask or a flow map, and not as sRGB colour.
    DATA "data": SETTING, Flag(false) => field(),
    /// Stretches its left and right edges. Otherwise it repeats along U.
    CLAMP_U "clamp_u": SETTING, Flag(false) => field(),
    /// Stretches its top and bottom edges. Otherwise it repeats along V.
    CLAMP_V "clamp_v": SETTING, Flag(false) => field(),
    /// How many times it repeats along U and V.
    TILING "tiling": TWO, Pair([1.0; 2]) => SIGNED,
    /// Added after tiling.
    SHIFT "offset": TWO, Pair([0.0; 2]) => SIGNED,
    /// How fast the picture slides along U and V, in repeats. A seamless effect rounds it, so that the loop closes.
    SCROLL "speed": (2, false), Pair([0.5, 0.0]) => RATE,
    /// The angle, anticlockwise.
    ANGLE "angle": ONE, Number(0.0) => DEGREES,
    /// The angle at the centre, anticlockwise. It falls to nothing half a width away.
    TWIST "angle": ONE, Number(180.0) => DEGREES,
    /// The point that it goes round.
    CENTER "center": TWO, Pair([0.5; 2]) => SHARE,
    /// Red and green, about their middle, move the picture right and up.
    PUSH "direction": TWO, Pair([0.502; 2]) => SHARE,
    /// The furthest that it moves the picture, in its widths and heights.
    STRENGTH "strength": ONE, Number(0.1) => SHARE,

    /// A third coordinate. The pattern changes smoothly along it, and repeats every 1.
    DEPTH "z": ONE, Number(0.0) => SIGNED,
    /// How many cells there are along U, V and Z before it repeats. They are rounded to whole numbers.
    CELLS "cells": THREE, Vector([4.0, 4.0, 2.0]) => COUNT,
    /// How many times a second it passes through Z. A seamless effect rounds it, so that the loop closes.
    EVOLUTION "speed": SETTING, Fixed(0.0) => RATE,
    /// How many layers of ever finer detail it has, from 1 to 8.
    OCTAVES "octaves": ONE, Number(3.0) => number(Unit::NONE, 1.0, 8.0).bounded(),
    /// How strong each layer is beside the one before.
    ROUGHNESS "roughness": ONE, Number(0.5) => SHARE,
    /// Moves the points in circles, once round for each 1.
    STIR "z": ONE, Number(0.0) => SIGNED,
    /// Picks another pattern.
    SEED "seed": ONE, Number(0.0) => number(Unit::NONE, 0.0, 100.0),
    /// How far the points stray from a grid, from 0 to 1.
    JITTER "jitter": ONE, Number(1.0) => SHARE,

    /// Where it is read, from 0 to 1. Without a link, at the particle's age.
    PLACE "t": ONE, Open("age") => SHARE,
    /// The colours.
    GRADIENT "gradient": SETTING, Ramp => crate::param::color().random().always_saved(),
    /// The values, from 0 to 1.
    CURVE "curve": SETTING, Ramp => number(Unit::NONE, 0.0, 1.0).bounded().random().always_saved(),
    /// How far its edge is from the middle, in widths of the texture.
    RADIUS "radius": ONE, Number(0.4) => SHARE,
    /// The radius between its points, as a share of the radius at them.
    INNER "inner": ONE, Number(0.5) => SHARE,
    /// How wide it is, in widths of the texture.
    WIDTH "width": ONE, Number(0.1) => SHARE,
    /// How long it is along U.
    LENGTH "length": ONE, Number(0.9) => SHARE,
    /// Its width and height.
    SIZE "size": TWO, Pair([0.8; 2]) => SHARE,
    /// The radius of its corners.
    CORNER "corner": ONE, Number(0.0) => SHARE,
    /// How many sides or points it has.
    SIDES "count": ONE, Number(5.0) => COUNT,
    /// How many there are along U and V.
    SQUARES "cells": TWO, Pair([4.0; 2]) => COUNT,
    /// How many there are along U.
    STRIPES "count": ONE, Number(4.0) => COUNT,
    /// The share of each repeat that is filled.
    FILL "fill": ONE, Number(0.5) => SHARE,
    /// The width over which its edge fades.
    SOFTNESS "softness": ONE, Number(0.05) => SHARE,

    /// What it acts on.
    VALUE "value": ANY, Number(0.0) => SIGNED,
    /// The first.
    A "a": ANY, Number(0.0) => SIGNED,
    /// The second.
    B "b": ANY, Number(1.0) => SIGNED,
    /// The power.
    EXPONENT "exponent": ANY, Number(2.0) => SIGNED,
    /// The least.
    MIN "min": ANY, Number(0.0) => SIGNED,
    /// The most.
    MAX "max": ANY, Number(1.0) => SIGNED,
    /// The share of the way from the first to the second.
    SHARE_OF_B "t": ANY, Number(0.5) => SHARE,
    /// Where the result changes.
    EDGE "edge": ANY, Number(0.5) => SHARE,
    /// Where the change begins.
    FROM "from": ANY, Number(0.0) => SIGNED,
    /// Where the change ends.
    TO "to": ANY, Number(1.0) => SIGNED,
    /// The length of one wave.
    PERIOD "period": ANY, Number(1.0) => SIGNED,
    /// How many levels are left.
    LEVELS "levels": ANY, Number(4.0) => COUNT,
    /// The result where the first is less.
    LESS "less": ANY, Number(0.0) => SIGNED,
    /// The result where they are equal.
    EQUAL "equal": ANY, Number(0.0) => SIGNED,
    /// The result where the first is greater.
    GREATER "greater": ANY, Number(1.0) => SIGNED,

    /// The first part.
    X "x": ONE, Number(0.0) => SIGNED,
    /// The second part.
    Y "y": ONE, Number(0.0) => SIGNED,
    /// The third part.
    Z "z": ONE, Number(0.0) => SIGNED,
    /// The fourth part.
    W "w": ONE, Number(0.0) => SIGNED,
    /// The first.
    VECTOR_A "a": THREE, Vector([1.0, 0.0, 0.0]) => SIGNED,
    /// The second.
    VECTOR_B "b": THREE, Vector([0.0, 1.0, 0.0]) => SIGNED,
    /// The colour that it acts on.
    LIGHT "color": THREE, White => SIGNED,
    /// How far the hue turns, from red towards green.
    HUE "hue": ONE, Number(0.0) => DEGREES,
    /// Multiplies how far it is from grey.
    SATURATION "saturation": ONE, Number(1.0) => SIGNED,

    /// Without a link, the surface's normal.
    NORMAL "normal": THREE, Open("normal") => SIGNED,
    /// Without a link, the direction to the camera.
    VIEW "view": THREE, Open("view") => SIGNED,
    /// Higher powers keep it nearer to the rim.
    POWER "power": ONE, Number(2.0) => COUNT,
    /// Without a link, how far away the solid scene is.
    SCENE "scene": ONE, Open("scene_depth") => METRES,
    /// Without a link, how far away the surface is.
    SURFACE "surface": ONE, Open("depth") => METRES,
    /// The gap over which it rises from 0 to 1.
    DISTANCE "distance": ONE, Number(0.5) => METRES,
    /// A noise or a texture. Its lowest parts go first.
    PATTERN "pattern": ONE, Number(0.5) => SHARE,
    /// How much is gone, from 0 to 1. Without a link, the particle's age.
    AMOUNT "amount": ONE, Open("age") => SHARE,
    /// The range of the pattern that the edge covers.
    EDGE_WIDTH "width": ONE, Number(0.1) => SHARE,
}
