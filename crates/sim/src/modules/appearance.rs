//! The modules that change looks. They are functions of age and speed, so they keep no state and run only when drawing.

use motefx_effect::Profile;
use motefx_effect::model::{SizeAxis, SpeedRange};

use super::prelude::*;
use crate::random::uniform_lanes;

/// Particles as they are at some age, in pool space.
#[derive(Clone, Copy)]
pub struct Drawn<S: Simd> {
    /// The age asked for, in units. All the rest follows from it.
    pub units: I<S>,
    pub key: U<S>,
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// In seconds, and as a share of their lives.
    pub age: F<S>,
    pub t: F<S>,
    /// The seconds that they have been turning for.
    pub turning: F<S>,
    /// Before the scale that they all share.
    pub size: F<S>,
    pub size_axes: V3<S>,
    /// sRGB and alpha.
    pub color: [F<S>; 4],
    /// In degrees.
    pub rotation: F<S>,
}

impl<S: Simd> Drawn<S> {
    /// Room to evaluate into, for particles of this age in units.
    #[inline(always)]
    pub fn blank(units: I<S>) -> Self {
        let zero = splat(units.simd, 0.0);
        let vector = V3::new(zero, zero, zero);
        Self {
            units,
            key: zero.bitcast(),
            position: vector,
            velocity: vector,
            age: zero,
            t: zero,
            turning: zero,
            size: zero,
            size_axes: vector,
            color: [zero; 4],
            rotation: zero,
        }
    }
}

/// What the curve is read at.
#[derive(Clone, Copy, Debug)]
enum Along {
    Life,
    Speed(Speeds),
    Random { purpose: u32 },
}

impl Along {
    fn speed(speeds: &SpeedRange, fields: &mut Fields<'_>) -> Self {
        Self::Speed(Speeds([&speeds.slow, &speeds.fast].map(|speed| Number::new(speed, POSITIVE, fields))))
    }
}

/// The speeds at the two ends of a curve.
#[derive(Clone, Copy, Debug)]
struct Speeds([Number; 2]);

impl Speeds {
    /// The speed at its start, and how far along it each unit of speed goes. That is never 0.
    #[inline(always)]
    fn start_and_slope(self, slots: &[Slot]) -> (f32, f32) {
        let (slow, fast) = (self.0[0].get(slots), self.0[1].get(slots));
        (slow, 1.0 / if (fast - slow).abs() > 1e-6 { fast - slow } else { 1e-6 })
    }
}

/// What the curve acts on.
#[derive(Clone, Copy, Debug)]
enum Target {
    Size(SizeAxis),
    Color,
    Opacity,
    Rotation { angle: Field },
}

/// A curve or gradient that changes one of a particle's looks.
#[derive(Clone, Debug)]
pub struct Appearance {
    along: Along,
    target: Target,
    curve: Curve,
    lines: Option<Lines>,
}

impl Appearance {
    fn new(along: Along, target: Target, profile: &Profile, fields: &mut Fields<'_>) -> Self {
        Self { along, target, curve: Curve::new(profile, fields), lines: Lines::new(profile) }
    }

    pub fn size_over_life(module: &model::SizeOverLife, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::Life, Target::Size(module.axis), &module.curve, fields.stream("curve", 1))
    }

    pub fn color_over_life(module: &model::ColorOverLife, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::Life, Target::Color, &module.gradient, fields.stream("gradient", 1))
    }

    pub fn opacity_over_life(module: &model::OpacityOverLife, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::Life, Target::Opacity, &module.curve, fields.stream("curve", 1))
    }

    pub fn rotation_over_life(module: &model::RotationOverLife, fields: &mut Fields<'_>) -> Self {
        let angle = fields.stream("angle", 1).number(&module.angle, SIGNED);
        Self::new(Along::Life, Target::Rotation { angle }, &module.curve, fields.stream("curve", 2))
    }

    pub fn size_by_speed(module: &model::SizeBySpeed, fields: &mut Fields<'_>) -> Self {
        let along = Along::speed(&module.speeds, fields);
        Self::new(along, Target::Size(SizeAxis::All), &module.curve, fields.stream("curve", 3))
    }

    pub fn color_by_speed(module: &model::ColorBySpeed, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::speed(&module.speeds, fields), Target::Color, &module.gradient, fields.stream("gradient", 3))
    }

    pub fn palette(module: &model::Palette, fields: &mut Fields<'_>) -> Self {
        let along = Along::Random { purpose: fields.stream("place", 1).take_purpose() };
        Self::new(along, Target::Color, &module.gradient, fields.stream("gradient", 2))
    }

    /// The most that it multiplies the size by, and the size along each axis.
    pub fn greatest_factors(&self) -> (f32, Vec3) {
        let (most, one) = (self.curve.most(), Vec3::ONE);
        match self.target {
            Target::Size(SizeAxis::All) => (most, one),
            Target::Size(SizeAxis::X) => (1.0, one.with_x(most)),
            Target::Size(SizeAxis::Y) => (1.0, one.with_y(most)),
            Target::Size(SizeAxis::Z) => (1.0, one.with_z(most)),
            Target::Color | Target::Opacity | Target::Rotation { .. } => (1.0, one),
        }
    }

    pub fn reads_speed(&self) -> bool {
        matches!(self.along, Along::Speed(_))
    }

    pub fn scales_one_axis(&self) -> bool {
        matches!(self.target, Target::Size(axis) if axis != SizeAxis::All)
    }

    /// Whether it reads the velocity or acts on one axis.
    pub fn needs_detail(&self) -> bool {
        self.scales_one_axis() || self.reads_speed()
    }

    /// `scale` is the emitter's, which speeds are measured against.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, slots: &[Slot], scale: f32, block: &mut [Drawn<S>]) {
        let Some(simd) = block.first().map(|drawn| drawn.t.simd) else { return };
        // Most curves are a few straight lines over life, which a loop with no choices in it does in half the time.
        let lines = self.lines.as_ref().filter(|_| matches!(self.along, Along::Life));
        macro_rules! each {
            ($drawn:ident, $value:pat => $action:expr) => {
                match lines {
                    Some(lines) => kernel!(
                        simd,
                        for $drawn in block {
                            let $value = lines.sample($drawn.t);
                            $action;
                        }
                    ),
                    None => kernel!(
                        simd,
                        for $drawn in block {
                            let $value = self.curve.sample(self.place(slots, scale, $drawn), $drawn.key);
                            $action;
                        }
                    ),
                }
            };
        }
        match self.target {
            Target::Color => each!(drawn, [red, green, blue, alpha] => {
                let color = &mut drawn.color;
                *color = [color[0] * share(red), color[1] * share(green), color[2] * share(blue), color[3] * share(alpha)]
            }),
            Target::Opacity => each!(drawn, [factor] => drawn.color[3] *= share(factor)),
            Target::Rotation { angle } => {
                each!(drawn, [factor] => drawn.rotation += angle.number(slots, drawn.key) * factor)
            }
            Target::Size(SizeAxis::All) => each!(drawn, [factor] => drawn.size = clamp(drawn.size * factor, 0.0, 1e9)),
            Target::Size(axis) => each!(drawn, [factor] => {
                let V3 { x, y, z } = &mut drawn.size_axes;
                let size = if axis == SizeAxis::X { x } else if axis == SizeAxis::Y { y } else { z };
                *size = clamp(*size * factor, -1e6, 1e6);
            }),
        }
    }

    #[inline(always)]
    fn place<S: Simd>(&self, slots: &[Slot], scale: f32, drawn: &Drawn<S>) -> F<S> {
        match self.along {
            Along::Life => drawn.t,
            Along::Random { purpose } => uniform_lanes(drawn.key, purpose),
            Along::Speed(speeds) => kernel!(drawn.t.simd, {
                let (slow, slope) = speeds.start_and_slope(slots);
                (drawn.velocity.length() * (1.0 / scale) - slow) * slope
            }),
        }
    }
}

/// Holds a factor on a colour between 0 and 1, which a cubic can overshoot.
#[inline(always)]
fn share<S: Simd>(factor: F<S>) -> F<S> {
    clamp(factor, 0.0, 1.0)
}

#[cfg(feature = "gpu")]
impl Appearance {
    /// Writes the values of an emitter's modules, and the WGSL function `apply_appearance`.
    pub fn write_all(all: &[Self], scene: &Scene<'_>, out: &mut Writer<'_>) {
        out.once(if all.is_empty() { "fn apply_appearance() {}" } else { include_str!("appearance.wgsl") });
        out.array("appearance", "Appearance", all, |own, out| {
            let (purpose, (slow, per_speed)) = match own.along {
                Along::Life => (0, (0.0, 0.0)),
                Along::Random { purpose } => (purpose, (0.0, 0.0)),
                Along::Speed(speeds) => (0, speeds.start_and_slope(scene.slots)),
            };
            let (acts_on, angle) = match own.target {
                Target::Size(SizeAxis::X) => (0, None),
                Target::Size(SizeAxis::Y) => (1, None),
                Target::Size(SizeAxis::Z) => (2, None),
                Target::Size(SizeAxis::All) => (3, None),
                Target::Color => (4, None),
                Target::Opacity => (5, None),
                Target::Rotation { angle } => (6, Some(angle)),
            };
            own.curve.write("curve", scene, out);
            out.member("angle", "Field", |out| out.optional_field(angle)).whole("acts_on", acts_on);
            out.whole("purpose", purpose).number("slow", slow).number("per_speed", per_speed)
        });
    }
}
