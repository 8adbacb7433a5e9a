//! The types of node. Each is the function `node_TAG` in the shaders or, if it has no inputs, a field of `Place`.

use super::sockets::*;
use crate::param::Variant;

/// What a node does.
#[derive(Debug)]
pub struct NodeType {
    /// Its tag, its help and the heading that a menu lists it under.
    pub variant: &'static Variant,
    /// Its inputs and settings, in order.
    pub sockets: &'static [&'static Socket],
    /// How many numbers it gives, or 0 for as many as its widest input has.
    pub width: usize,
}

impl NodeType {
    /// Whether a node of the type `tag` knows of pixels, and so cannot move a vertex.
    pub(super) fn needs_pixels(tag: &str) -> bool {
        matches!(
            tag,
            "scene_depth" | "front" | "main_texture" | "main_warp" | "sheet_texture" | "polar" | "pixel_width"
        )
    }
}

macro_rules! types {
    ($($section:literal { $($(#[doc = $doc:literal])+ $tag:literal ($($socket:ident),*) $width:literal,)+ })+) => {
        pub(super) const VARIANTS: &[Variant] = &[$($(Variant::new($tag, concat!($($doc),+), $section),)+)+];

        /// Every type of node, in the order that menus list them.
        pub static NODE_TYPES: [NodeType; VARIANTS.len()] = {
            let mut types = [$($(NodeType { variant: &VARIANTS[0], sockets: &[$(&$socket),*], width: $width },)+)+];
            let mut index = 0;
            while index < types.len() {
                types[index].variant = &VARIANTS[index];
                index += 1;
            }
            types
        };
    };
}

types! {
    "Values" {
        /// A number, which can be keyed or bound to a named parameter.
        "number" (NUMBER) 1,
        /// Three numbers, which can be keyed or bound to a named parameter.
        "vector" (VECTOR) 3,
        /// A colour in linear light, with its alpha. It can be keyed or bound to a named parameter.
        "color" (COLOR) 0,
        /// A point that moves with the emitter, as a place in the world.
        "emitter_point" (POINT) 3,
        /// A length that grows with the emitter's scale.
        "emitter_length" (SPAN) 1,
        /// What the material shows. A graph has one.
        "output" (OUT_COLOR, ALPHA, EMISSION, DISTORTION, OFFSET, MAX_OFFSET, TINTED) 4,
    }
    "Inputs" {
        /// The surface's coordinates, from 0 at its top left to 1 at its bottom right.
        "uv" () 2,
        /// The place on the screen. V runs from 0 at the top to 1 at the bottom, and U as fast, through 0.5 in the middle.
        "screen_uv" () 2,
        /// The share of its life that the particle has lived, from 0 to 1.
        "age" () 1,
        /// The seconds that the particle has lived.
        "seconds_lived" () 1,
        /// The particle's colour in linear light, with its opacity. A mesh's own colours multiply it.
        "particle_color" () 4,
        /// The four numbers of the particle's custom data.
        "custom" () 4,
        /// Three numbers from 0 to 1 that each particle draws once.
        "random" () 3,
        /// The way that the surface faces, along the world's axes. A sprite is taken to be round.
        "normal" () 3,
        /// The direction to the camera, along the world's axes.
        "view" () 3,
        /// The direction to the scene's main light, along the world's axes.
        "light_direction" () 3,
        /// The surface's place in the world, in metres.
        "position" () 3,
        /// The camera's place in the world, in metres.
        "camera" () 3,
        /// How far the surface is in front of the camera, in metres.
        "depth" () 1,
        /// How far the solid scene behind it is in front of the camera, in metres. It is 1,000,000 where there is none.
        "scene_depth" () 1,
        /// 1 on the front of a mesh and on any other particle, and 0 on the back of a mesh.
        "front" () 1,
        /// The seconds that the effect has played. In a seamless effect it starts again with each cycle.
        "time" () 1,
        /// Rises from 0 to 1 again and again. Unlike time, it stays exact however long the effect plays.
        "phase" (RATE_OF_PHASE) 1,
    }
    "Textures" {
        /// The colour and alpha of an image.
        "texture" (UV, IMAGE, DATA, CLAMP_U, CLAMP_V) 4,
        /// The colour and alpha of the material's own texture, with its flipbook, tiling, scroll, warp and flow.
        "main_texture" (UV) 4,
        /// What the material's own warp adds to coordinates.
        "main_warp" () 2,
        /// The colour and alpha of an image that is laid out as the material's own texture is, and is read as that is.
        "sheet_texture" (UV, IMAGE, DATA) 4,
    }
    "Coordinates" {
        /// Repeats and shifts a picture.
        "tile" (UV, TILING, SHIFT) 2,
        /// Slides a picture that repeats.
        "scroll" (UV, SCROLL) 2,
        /// Turns a picture.
        "rotate" (UV, ANGLE, CENTER) 2,
        /// Wraps a picture round the middle. U runs clockwise from the top, and V from the middle to the edge.
        "polar" (UV) 2,
        /// Repeats a picture, mirrored each time.
        "mirror" (UV) 2,
        /// Winds a picture into a spiral.
        "twirl" (UV, TWIST, CENTER) 2,
        /// Moves each part of a picture by a noise or a flow map.
        "warp" (UV, PUSH, STRENGTH) 2,
    }
    "Noises" {
        /// Perlin noise from 0 to 1, for clouds, smoke and flames. It tiles.
        "noise" (UV, DEPTH, CELLS, EVOLUTION, OCTAVES, ROUGHNESS, SEED) 1,
        /// Two such noises, as the direction of a warp or the red and green of a flow map. It tiles.
        "flow_noise" (UV, DEPTH, CELLS, EVOLUTION, OCTAVES, ROUGHNESS, SEED) 2,
        /// Voronoi cells, which tile: the distance to the nearest point, how much further the next is, and a random
        /// number for each cell.
        "voronoi" (UV, STIR, SQUARES, EVOLUTION, JITTER, SEED) 3,
        /// Three random numbers from 0 to 1 for each square of a grid. It tiles.
        "white_noise" (UV, SQUARES, SEED) 3,
    }
    "Gradients" {
        /// A colour from a gradient, in linear light, with its alpha.
        "gradient" (PLACE, GRADIENT) 4,
        /// A number from a curve.
        "curve" (PLACE, CURVE) 1,
        /// Rises from 0 at the left edge to 1 at the right, turned by an angle.
        "linear_gradient" (UV, ANGLE) 1,
        /// Falls from 1 in the middle to 0 at a radius.
        "radial_gradient" (UV, RADIUS) 1,
    }
    "Shapes" {
        /// A disc.
        "circle" (UV, RADIUS, SOFTNESS) 1,
        /// A band round the middle.
        "ring" (UV, RADIUS, WIDTH, SOFTNESS) 1,
        /// A rectangle, whose corners can be round.
        "box" (UV, SIZE, CORNER, SOFTNESS) 1,
        /// A regular polygon with a corner at the top.
        "polygon" (UV, SIDES, RADIUS, SOFTNESS) 1,
        /// A star with a point at the top.
        "star" (UV, SIDES, RADIUS, INNER, SOFTNESS) 1,
        /// A soft streak of light along U, which tapers to both ends.
        "streak" (UV, LENGTH, WIDTH) 1,
        /// Upright stripes, which tile.
        "stripes" (UV, STRIPES, FILL, SOFTNESS) 1,
        /// Squares of 0 and 1 in turn.
        "checker" (UV, SQUARES) 1,
    }
    "Arithmetic" {
        /// The first plus the second.
        "add" (A, B) 0,
        /// The first minus the second.
        "subtract" (A, B) 0,
        /// The first times the second.
        "multiply" (A, B) 0,
        /// The first divided by the second, or 0 where that is 0.
        "divide" (A, B) 0,
        /// What is left of the first after taking whole multiples of the second, with the second's sign.
        "modulo" (A, B) 0,
        /// A value to a power, or 0 where the value is 0 or less.
        "power" (VALUE, EXPONENT) 0,
        /// The square root, or 0 where the value is negative.
        "square_root" (VALUE) 0,
        /// The logarithm to base 2, or 0 where the value is 0 or less.
        "logarithm" (VALUE) 0,
        /// One minus a value, which inverts a mask.
        "one_minus" (VALUE) 0,
        /// A value without its sign.
        "absolute" (VALUE) 0,
        /// The sign of a value, as -1, 0 or 1.
        "sign" (VALUE) 0,
        /// Rounds down.
        "floor" (VALUE) 0,
        /// Rounds up.
        "ceiling" (VALUE) 0,
        /// What a value is above the whole number below it.
        "fraction" (VALUE) 0,
        /// A sine wave, from -1 to 1.
        "sine" (VALUE, PERIOD) 0,
        /// A cosine wave, from -1 to 1.
        "cosine" (VALUE, PERIOD) 0,
    }
    "Ranges" {
        /// The lesser of two.
        "minimum" (A, B) 0,
        /// The greater of two.
        "maximum" (A, B) 0,
        /// Holds a value between two others.
        "clamp" (VALUE, MIN, MAX) 0,
        /// Holds a value between 0 and 1.
        "saturate" (VALUE) 0,
        /// Blends from the first to the second, which is also called lerp.
        "mix" (A, B, SHARE_OF_B) 0,
        /// 0 below an edge, and 1 from there on.
        "step" (VALUE, EDGE) 0,
        /// Rises smoothly from 0 to 1 between two values.
        "smoothstep" (VALUE, FROM, TO) 0,
        /// Goes in a straight line from a least to a most between two values, and holds beyond them.
        "remap" (VALUE, FROM, TO, MIN, MAX) 0,
        /// Cuts the range from 0 to 1 into flat levels, for a cartoon look.
        "posterize" (VALUE, LEVELS) 0,
        /// Chooses a result by whether the first is less than, equal to or greater than the second.
        "compare" (A, B, LESS, EQUAL, GREATER) 0,
        /// How much a value changes from one pixel to the next. As a softness, it gives a sharp but smooth edge.
        "pixel_width" (VALUE) 0,
    }
    "Vectors" {
        /// Joins two numbers, as coordinates are.
        "pair" (X, Y) 2,
        /// Joins numbers into a vector or a colour.
        "combine" (X, Y, Z, W) 4,
        /// The dot product.
        "dot" (A, B) 1,
        /// How long a vector is.
        "length" (VALUE) 1,
        /// How far apart two points are.
        "distance" (A, B) 1,
        /// A vector's direction, or 0 where it has none.
        "normalize" (VALUE) 0,
        /// The cross product.
        "cross" (VECTOR_A, VECTOR_B) 3,
        /// The angle of a direction in degrees, from -180 to 180, which is also called atan2.
        "angle" (X, Y) 1,
    }
    "Colours" {
        /// How bright a colour is.
        "luminance" (LIGHT) 1,
        /// Turns a colour's hue, and strengthens or greys it.
        "hue" (LIGHT, HUE, SATURATION) 3,
        /// Turns linear light into the sRGB numbers that a paint program shows.
        "to_srgb" (LIGHT) 3,
        /// Turns sRGB numbers into linear light.
        "to_linear" (LIGHT) 3,
    }
    "Effects" {
        /// 0 where the surface faces the camera, and 1 at its rim.
        "fresnel" (NORMAL, VIEW, POWER) 1,
        /// 0 where the surface meets the solid scene, and 1 well in front of it.
        "depth_fade" (SCENE, SURFACE, DISTANCE) 1,
        /// Eats a pattern away. It gives what is left, and then the edge of that, which can be made to glow.
        "dissolve" (PATTERN, AMOUNT, SOFTNESS, EDGE_WIDTH) 2,
    }
}
