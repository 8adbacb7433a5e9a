//! The modules that change looks. They are functions of age and speed, so they keep no state and run only when drawing.

use motefx_effect::model::{SizeAxis, SpeedRange};

use super::prelude::*;
use crate::compile::Slot;
use crate::random::uniform_lanes;

/// How particles look at one moment.
#[derive(Clone, Copy)]
pub struct Appearance<S: Simd> {
    pub size: F<S>,
    pub size_axes: V3<S>,
    /// sRGB and alpha.
    pub color: [F<S>; 4],
    /// In degrees.
    pub rotation: F<S>,
}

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
        Some(Self { along, target, curve: Curve::new(profile, fields) })
    }

    pub fn scales_one_axis(&self) -> bool {
        matches!(self.target, Target::Size(axis) if axis != SizeAxis::All)
    }

    /// `t` is the share of life that has passed. `scale` is the emitter's, which speeds are measured against.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        slots: &[Slot],
        scale: f32,
        key: U<S>,
        t: F<S>,
        velocity: &V3<S>,
        look: &mut Appearance<S>,
    ) {
        let place = match self.along {
            Along::Life => t,
            Along::Random { purpose } => uniform_lanes(key, purpose),
            Along::Speed { slow, fast } => {
                let span = fast.shared(slots) - slow.shared(slots);
                (velocity.length() * (1.0 / scale) - slow.shared(slots))
                    * (1.0 / if span.abs() > 1e-6 { span } else { 1e-6 })
            }
        };
        if let Target::Color = self.target {
            let tint = self.curve.sample::<S, 4>(place, key);
            for (channel, tint) in look.color.iter_mut().zip(tint) {
                *channel *= tint;
            }
            return;
        }
        let factor = self.curve.number(place, key);
        match self.target {
            Target::Size(SizeAxis::X) => look.size_axes.x = clamp(look.size_axes.x * factor, -1e6, 1e6),
            Target::Size(SizeAxis::Y) => look.size_axes.y = clamp(look.size_axes.y * factor, -1e6, 1e6),
            Target::Size(SizeAxis::Z) => look.size_axes.z = clamp(look.size_axes.z * factor, -1e6, 1e6),
            Target::Size(_) => look.size = clamp(look.size * factor, 0.0, 1e9),
            Target::Rotation { angle } => look.rotation += angle.number(slots, key) * factor,
            Target::Opacity | Target::Color => look.color[3] *= factor,
        }
    }
}
