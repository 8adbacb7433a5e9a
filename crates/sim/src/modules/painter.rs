//! The modules that change looks. They are functions of age and speed, so they keep no state and run only when drawing.

use motefx_effect::model::{SizeAxis, SpeedRange};

use super::prelude::*;
use crate::compile::{Lines, Slot};
use crate::cpu::Drawn;
use crate::random::uniform_lanes;

/// What a painter's curve is read at.
#[derive(Clone, Copy, Debug)]
pub enum Along {
    Life,
    Speed { slow: Field, fast: Field },
    Random { purpose: u32 },
}

/// What a painter's curve acts on.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Size(SizeAxis),
    Color,
    Opacity,
    Rotation { angle: Field },
}

#[derive(Clone, Debug)]
pub struct Painter {
    pub along: Along,
    pub target: Target,
    pub curve: Curve,
    lines: Option<Lines>,
}

impl Painter {
    pub fn new(module: &ModuleKind, fields: &mut Fields<'_>) -> Option<Self> {
        let mut by_speed = |speeds: &SpeedRange| Along::Speed {
            slow: fields.number(&speeds.slow, POSITIVE),
            fast: fields.number(&speeds.fast, POSITIVE),
        };
        let (along, target, profile) = match module {
            ModuleKind::SizeOverLife(module) => (Along::Life, Target::Size(module.axis), &module.curve),
            ModuleKind::ColorOverLife(module) => (Along::Life, Target::Color, &module.gradient),
            ModuleKind::OpacityOverLife(module) => (Along::Life, Target::Opacity, &module.curve),
            ModuleKind::SizeBySpeed(module) => (by_speed(&module.speeds), Target::Size(SizeAxis::All), &module.curve),
            ModuleKind::ColorBySpeed(module) => (by_speed(&module.speeds), Target::Color, &module.gradient),
            ModuleKind::Palette(module) => {
                (Along::Random { purpose: fields.next_purpose() }, Target::Color, &module.gradient)
            }
            ModuleKind::RotationOverLife(module) => {
                (Along::Life, Target::Rotation { angle: fields.number(&module.angle, SIGNED) }, &module.curve)
            }
            _ => return None,
        };
        Some(Self { along, target, curve: Curve::new(profile, fields), lines: Lines::new(profile) })
    }

    pub fn scales_one_axis(&self) -> bool {
        matches!(self.target, Target::Size(axis) if axis != SizeAxis::All)
    }

    /// Whether it reads the velocity or acts on one axis.
    pub fn needs_detail(&self) -> bool {
        self.scales_one_axis() || matches!(self.along, Along::Speed { .. })
    }

    /// `scale` is the emitter's, which speeds are measured against.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, slots: &[Slot], scale: f32, block: &mut [Drawn<S>]) {
        let Some(simd) = block.first().map(|drawn| drawn.t.simd) else { return };
        // Most curves are a few straight lines over life, which a loop with no choices in it does in half the time.
        let lines = self.lines.as_ref().filter(|_| matches!(self.along, Along::Life));
        macro_rules! paint {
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
            Target::Color => paint!(drawn, [red, green, blue, alpha] => {
                let color = &mut drawn.color;
                *color = [color[0] * share(red), color[1] * share(green), color[2] * share(blue), color[3] * share(alpha)]
            }),
            Target::Opacity => paint!(drawn, [factor] => drawn.color[3] *= share(factor)),
            Target::Rotation { angle } => {
                paint!(drawn, [factor] => drawn.rotation += angle.number(slots, drawn.key) * factor)
            }
            Target::Size(SizeAxis::All) => paint!(drawn, [factor] => drawn.size = clamp(drawn.size * factor, 0.0, 1e9)),
            Target::Size(axis) => paint!(drawn, [factor] => {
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
            Along::Speed { slow, fast } => kernel!(drawn.t.simd, {
                let span = fast.shared(slots) - slow.shared(slots);
                (drawn.velocity.length() * (1.0 / scale) - slow.shared(slots))
                    * (1.0 / if span.abs() > 1e-6 { span } else { 1e-6 })
            }),
        }
    }
}

/// Holds a factor on a colour between 0 and 1, which a cubic can overshoot.
#[inline(always)]
fn share<S: Simd>(factor: F<S>) -> F<S> {
    clamp(factor, 0.0, 1.0)
}
