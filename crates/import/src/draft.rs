//! The steps of making an emitter that every format shares.

use motefx_effect::model::{
    Aim, Billboard, Blend, Burst, ColorOverLife, Emitter, Facing, Frame, Material, ModuleKind, OpacityOverLife,
    OrientationBase, Renderer, Shape, SizeAxis, SizeOverLife, Sort, SpeedOverLife, VelocityOverLife,
};
use motefx_effect::{Profile, Track, Value};

use crate::curves::{self, Band};
use crate::images::Texture;
use crate::span::Span;

/// A record of the model with its defaults, except for the fields given.
macro_rules! make {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut record = $type::default();
        $(record.$field = make!(@value $field $($value)?);)*
        record
    }};
    (@value $field:ident $value:expr) => { $value };
    (@value $field:ident) => { $field };
}

/// Which way a source's Y points, once the flip that was asked for is applied.
#[derive(Clone, Copy)]
pub struct Axes {
    /// 1 where it points up, and -1 where it points down.
    up: f32,
    /// -1 where the flip was asked for.
    mirror: f32,
}

impl Axes {
    pub fn new(y_up: bool, flip: bool) -> Self {
        let sign = |positive| if positive { 1.0 } else { -1.0 };
        Self { up: sign(y_up != flip), mirror: sign(!flip) }
    }

    pub fn point(self, x: f32, y: f32) -> [f32; 3] {
        [x, y * self.up, 0.0]
    }

    /// Converts a turn that the source measures from its +X towards its +Y.
    pub fn turn(self, degrees: Span) -> Span {
        degrees.times(self.up)
    }

    /// Converts a turn that is clockwise on the screen whichever way Y points.
    pub fn clockwise(self, degrees: Span) -> Span {
        degrees.times(-self.mirror)
    }
}

/// When an emitter emits, in seconds.
#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    /// Always, and always alike.
    Steady,
    Repeating {
        delay: f32,
        length: f32,
        period: f32,
    },
    Once {
        delay: f32,
        length: f32,
    },
    /// Whenever another emitter's particles say.
    Child,
}

impl Schedule {
    pub fn is_endless(self) -> bool {
        matches!(self, Self::Steady | Self::Repeating { .. })
    }
}

/// An emitter in its source's units of length and time, with +Y up.
pub struct Draft {
    pub emitter: Emitter,
    pub schedule: Schedule,
    /// Whether it is 2D, and so measured in pixels.
    pub flat: bool,
    /// How many of the source's seconds pass in a real one.
    pub time_scale: f32,
    pub prewarm: bool,
    /// Whether its bursts already hold the first particle of each stream.
    pub first_birth_is_set: bool,
    /// How far the emitter is turned about Z to place its shape, which headings must undo.
    shape_turn: f32,
}

pub fn direction(degrees: f32) -> [f32; 3] {
    let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
    [cosine, sine, 0.0].map(|part| ((part * 1e6).round() / 1e6) as f32)
}

impl Draft {
    /// A point that emits nothing, whose particles would stand still.
    pub fn new(name: &str, flat: bool) -> Self {
        let shape = Shape::Point(Default::default());
        let mut emitter = make!(Emitter { name: name.into(), shape, speed: Value::constant(0.0) });
        emitter.emission.rate = Value::constant(0.0);
        emitter.launch.flat = flat;
        Self {
            emitter,
            schedule: Schedule::Steady,
            flat,
            time_scale: 1.0,
            prewarm: false,
            first_birth_is_set: false,
            shape_turn: 0.0,
        }
    }

    pub fn add(&mut self, kind: ModuleKind) {
        self.emitter.modules.push(kind.into());
    }

    pub fn burst(&mut self, count: f32) {
        let count = count.round() as u32;
        match self.emitter.emission.bursts.first_mut() {
            Some(burst) => burst.count = burst.count.saturating_add(count),
            None if count > 0 => self.emitter.emission.bursts.push(make!(Burst { count })),
            None => {}
        }
    }

    /// Call it before [`Self::fan`].
    pub fn turn_shape(&mut self, degrees: f32) {
        self.shape_turn = degrees;
        self.emitter.transform.rotation = Value::constant([0.0, 0.0, degrees % 360.0]);
    }

    /// Launches particles evenly over a range of headings, anticlockwise from +X.
    pub fn fan(&mut self, headings: Span) {
        let launch = &mut self.emitter.launch;
        launch.aim = Aim::Given;
        launch.direction = Value::constant(direction(headings.middle() - self.shape_turn));
        launch.spread = Value::constant(headings.reach().min(180.0));
    }

    pub fn set_speed(&mut self, speed: &Band) {
        let (start, curve) = speed.split();
        self.emitter.speed = start.into();
        if let Some(curve) = curve {
            self.add(ModuleKind::SpeedOverLife(make!(SpeedOverLife { curve })));
        }
    }

    /// Adds a velocity along a unit vector.
    pub fn add_velocity(&mut self, frame: Frame, along: [f32; 3], speed: &Band) {
        if speed.is_zero() {
            return;
        }
        // A random vector is drawn axis by axis, so the randomness goes in the curve to keep the direction.
        let top = curves::peak(|t| speed.at(t).low).max(curves::peak(|t| speed.at(t).high));
        let top = top.max(f32::MIN_POSITIVE).copysign(speed.mean().middle());
        let (velocity, curve) = (Value::constant(along.map(|part| part * top)), speed.times(1.0 / top).profile());
        self.add(ModuleKind::VelocityOverLife(make!(VelocityOverLife { frame, velocity, curve })));
    }

    pub fn set_size(&mut self, size: &Band) {
        let (start, curve) = size.split();
        self.emitter.size = start.into();
        self.size_over_life(SizeAxis::All, curve);
    }

    pub fn size_over_life(&mut self, axis: SizeAxis, curve: Option<Profile>) {
        if let Some(curve) = curve {
            self.add(ModuleKind::SizeOverLife(make!(SizeOverLife { curve, axis })));
        }
    }

    pub fn set_opacity(&mut self, opacity: &Band) {
        if opacity.changes() {
            self.add(ModuleKind::OpacityOverLife(make!(OpacityOverLife { curve: opacity.clone().profile() })));
        } else {
            self.emitter.opacity = opacity.at(0.0).into();
        }
    }

    /// Each particle follows its own mix of the two gradients.
    pub fn set_colors(&mut self, one: Track, other: Track) {
        match (curves::constant(&one), curves::constant(&other)) {
            (Some(one), Some(other)) if one == other => self.emitter.color = Value::constant(one),
            _ => self.color_over_life(one, other),
        }
    }

    pub fn color_over_life(&mut self, one: Track, other: Track) {
        let gradient = if one == other { one.into() } else { Profile::between(one, other) };
        self.add(ModuleKind::ColorOverLife(make!(ColorOverLife { gradient })));
    }

    /// Draws particles as 2D runtimes do: upright quads, the newest on top.
    pub fn set_sprite(&mut self, texture: &Texture, blend: Blend, aspect: f32) {
        let sort = if blend == Blend::Alpha { Sort::Newest } else { Sort::Automatic };
        let material = make!(Material { texture: texture.asset.clone(), flipbook: texture.sheet.clone(), blend, sort });
        self.emitter.renderer = Renderer::Billboard(make!(Billboard { material, aspect: Value::constant(aspect) }));
    }

    /// Points the sprite's +X the way that it is launched, however its path then bends, and turns it by `offset`.
    pub fn point_along_launch(&mut self, offset: Span) {
        if let Renderer::Billboard(billboard) = &mut self.emitter.renderer {
            (billboard.facing, billboard.axis) = (Facing::Plane, Value::constant([0.0, 0.0, 1.0]));
        }
        (self.emitter.orientation.from, self.emitter.rotation) = (OrientationBase::Launch, offset.shifted(90.0).into());
    }

    /// Points the sprite's +X along its velocity, then turns it by `offset`.
    pub fn point_along_velocity(&mut self, offset: Span) {
        if let Renderer::Billboard(billboard) = &mut self.emitter.renderer {
            billboard.facing = Facing::Velocity;
        }
        self.emitter.rotation = offset.shifted(90.0).into();
    }
}
