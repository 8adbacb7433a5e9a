//! The modules that change looks. They are functions of age and speed, so they keep no state and run only when drawing.

use motefx_effect::Profile;
use motefx_effect::model::{SizeAxis, SpeedRange};

use super::growth::Growth;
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

/// What the curve is read at.
#[derive(Clone, Copy, Debug)]
enum Along {
    Life(Duration),
    Speed(Speeds),
    Random { purpose: u32 },
}

impl Along {
    const LIFE: Self = Self::Life(Duration::LIFE);

    fn speed(speeds: &SpeedRange, fields: &mut Fields<'_>) -> Self {
        Self::Speed(Speeds::new(speeds, fields))
    }
}

/// The speeds at the two ends of a curve.
#[derive(Clone, Copy, Debug)]
pub struct Speeds([Number; 2]);

impl Speeds {
    pub fn new(speeds: &SpeedRange, fields: &mut Fields<'_>) -> Self {
        Self([&speeds.slow, &speeds.fast].map(|speed| Number::new(speed, POSITIVE, fields)))
    }

    /// The speed at its start, and how far along it each unit of speed goes. That is never 0.
    #[inline(always)]
    pub fn start_and_slope(self, slots: &[Slot]) -> (f32, f32) {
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
}

/// A curve or gradient that changes one of a particle's looks.
#[derive(Clone, Debug)]
pub struct Appearance {
    along: Along,
    target: Target,
    curve: Curve,
    lines: Option<Lines>,
    growth: Option<Growth>,
}

impl Appearance {
    fn new(along: Along, target: Target, profile: &Profile, fields: &mut Fields<'_>) -> Self {
        Self { along, target, curve: Curve::new(profile, fields), lines: Lines::new(profile), growth: None }
    }

    pub fn size_over_life(module: &model::SizeOverLife, fields: &mut Fields<'_>) -> Self {
        let (along, growth) = (Along::Life(Duration::new(module.duration)), Growth::new(module, fields));
        let plain = Self::new(along, Target::Size(module.axis), &module.curve, fields.stream("curve", 1));
        if module.is_curve_alone() { plain } else { Self { lines: None, growth: Some(growth), ..plain } }
    }

    pub fn color_over_life(module: &model::ColorOverLife, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::LIFE, Target::Color, &module.gradient, fields.stream("gradient", 1))
    }

    pub fn opacity_over_life(module: &model::OpacityOverLife, fields: &mut Fields<'_>) -> Self {
        Self::new(Along::LIFE, Target::Opacity, &module.curve, fields.stream("curve", 1))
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

    /// The most that it multiplies the size by, and the size along each axis, within a life this long.
    pub fn greatest_factors(&self, ranges: &Ranges<'_>, life: f32) -> (f32, Vec3) {
        let most = self.growth.as_ref().map_or(self.curve.most(), |growth| growth.most(&self.curve, ranges, life));
        let one = Vec3::ONE;
        match self.target {
            Target::Size(SizeAxis::All) => (most, one),
            Target::Size(SizeAxis::X) => (1.0, one.with_x(most)),
            Target::Size(SizeAxis::Y) => (1.0, one.with_y(most)),
            Target::Size(SizeAxis::Z) => (1.0, one.with_z(most)),
            Target::Color | Target::Opacity => (1.0, one),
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
        let lines = self.lines.as_ref().filter(|_| matches!(self.along, Along::Life(Duration { per_second: 0.0 })));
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
                            let mut value = self.curve.sample(self.place(slots, scale, $drawn), $drawn.key);
                            if let Some(growth) = &self.growth {
                                value[0] = growth.factor(value[0], slots, $drawn.key, $drawn.age);
                            }
                            let $value = value;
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
            Along::Life(duration) => duration.place(drawn.t, drawn.age),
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
        out.code(&["fn apply_appearance() {"]);
        if out.is_specialised() {
            (0..all.len())
                .for_each(|index| _ = out.code(&[&format!("    change_look(values.appearance.items[{index}]);")]));
        } else if !all.is_empty() {
            // One loop for every module keeps the kernel small.
            out.code(&["    for (var index = 0u; index < values.appearance.count; index++) {"]);
            out.code(&["        change_look(values.appearance.items[index]);\n    }"]);
        }
        out.code(&["}"]);
        let grows = all.iter().any(|own| own.growth.is_some());
        if !all.is_empty() {
            out.once(include_str!("appearance.wgsl")).once(if grows {
                Growth::WGSL
            } else {
                "fn grown(own: Appearance, curve: f32) -> f32 { return curve; }"
            });
        }
        out.constant_if(!grows && !all.iter().any(Self::reads_speed), |out| {
            out.array("appearance", "Appearance", all, |own, out| {
                let (purpose, per_second, (slow, per_speed)) = match own.along {
                    Along::Life(duration) => (0, duration.per_second, (0.0, 0.0)),
                    Along::Random { purpose } => (purpose, 0.0, (0.0, 0.0)),
                    Along::Speed(speeds) => (0, 0.0, speeds.start_and_slope(scene.slots)),
                };
                let acts_on = match own.target {
                    Target::Size(SizeAxis::X) => 0,
                    Target::Size(SizeAxis::Y) => 1,
                    Target::Size(SizeAxis::Z) => 2,
                    Target::Size(SizeAxis::All) => 3,
                    Target::Color => 4,
                    Target::Opacity => 5,
                };
                own.curve.write("curve", scene, out);
                if grows {
                    Growth::write(own.growth.as_ref(), scene, out);
                }
                out.index("acts_on", acts_on).fix(true, &["acts_on"], ["0u", "1u", "2u", "3u", "4u", "5u"][acts_on]);
                out.amount("per_second", per_second);
                out.option("purpose", Some(purpose)).number("slow", slow).number("per_speed", per_speed);
                out.fix(!own.reads_speed(), &["per_speed"], "0.0")
            })
        });
    }
}
