//! A particle's own turn.

use std::array::from_fn;

use glam::Quat;
use motefx_effect::model::{
    Emitter, EulerOrder, ModuleKind, OrientationBase, RotationOverLife, SpinOverLife, TurnAxis,
};
use motefx_effect::{Profile, Value};

use super::{from_zxy_angles, zxy_angles};
use crate::effekseer::animation::{Animation, normalised};
use crate::effekseer::life::Life;
use crate::effekseer::read::{Field, Random, vector_value};
use crate::report::Report;

pub enum Rotation {
    /// About Z, then X, then Y.
    Angles(Box<[Animation; 3]>),
    About {
        axis: [Random; 3],
        angle: Animation,
    },
    ToCamera,
    AlongVelocity,
}

/// How much of a particle's turn shows, in its own geometry or through its children.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Nothing,
    /// The turn about Z, which a quad that faces the camera takes as its `rotation`.
    Roll,
    RollAndChildren,
    All,
}

impl Rotation {
    pub fn read(node: Field<'_>, life: &Life) -> Self {
        const MODES: [&str; 8] =
            ["Fixed", "PVA", "Easing", "AxisPVA", "AxisEasing", "RotationFCurve", "RotateToViewpoint", "Velocity"];
        let values = node.at("RotationValues");
        let mode = values.at("Type").choice(0, MODES.len());
        let field = values.branch(&MODES, mode);
        let about = |[angle]: [Animation; 1]| Self::About { axis: field.at("Axis").vector([0.0, 1.0, 0.0]), angle };
        Self::Angles(Box::new(match mode {
            0 => Animation::fixed(field.at("Rotation"), [0.0; 3]),
            1 => Animation::moving(field, "Rotation", [0.0; 3]),
            2 => Animation::eased(field, [0.0; 3], life),
            3 => return about(Animation::moving(field, "Rotation", [0.0])),
            4 => return about(Animation::eased(field.at("Easing"), [0.0], life)),
            5 => Animation::keyed(field, ["X", "Y", "Z"], 0.0, life),
            6 => return Self::ToCamera,
            _ => return Self::AlongVelocity,
        }))
    }

    /// The turn of every particle at every age, if they have just one.
    pub fn constant(&self) -> Option<Quat> {
        let Self::Angles(angles) = self else { return None };
        Some(from_zxy_angles([angles[0].constant()?, angles[1].constant()?, angles[2].constant()?]))
    }

    pub fn changes(&self) -> bool {
        match self {
            Self::Angles(angles) => angles.iter().any(|angle| angle.steady().is_none()),
            Self::About { angle, .. } => angle.steady().is_none(),
            Self::ToCamera | Self::AlongVelocity => true,
        }
    }

    /// Whether its angles can be rewritten to come after another turn.
    pub fn can_follow(&self, turn: Quat) -> bool {
        let is_fixed = |angles: &[Animation; 3]| angles[0].constant().is_some() && angles[1].constant().is_some();
        turn == Quat::IDENTITY || matches!(self, Self::Angles(angles) if is_fixed(angles))
    }

    /// Whether half a turn about Y beforehand would make no difference to the eye.
    pub fn is_symmetric(&self) -> bool {
        matches!(self, Self::Angles(angles) if angles[0].is_symmetric() && angles[2].is_symmetric())
    }

    /// `before` takes Effekseer's axes to those that the particle starts with.
    pub fn apply(&self, before: Quat, shown: Shown, emitter: &mut Emitter, report: &mut Report) {
        if shown == Shown::Nothing {
            return;
        }
        if !self.can_follow(before) {
            report.approximated("its angles are measured from other axes of its spawn point than in Effekseer");
        }
        match self {
            Self::Angles(angles) => {
                let rolls = matches!(shown, Shown::Roll | Shown::RollAndChildren);
                let kinds = [TurnAxis::X, TurnAxis::Y, if rolls { TurnAxis::Axis } else { TurnAxis::Z }];
                let mut parts = [(Random::ZERO, Random::ZERO); 3];
                for axis in if shown == Shown::Roll { 2..3 } else { 0..3 } {
                    parts[axis] = add_modules(&angles[axis], kinds[axis], emitter);
                }
                if rolls {
                    let (start, speed) = std::mem::take(&mut parts[2]);
                    (emitter.rotation, emitter.spin) = (start.into(), speed.into());
                }
                let mut tilt = parts.map(|(start, _)| start);
                if before != Quat::IDENTITY && shown != Shown::Roll && self.can_follow(before) {
                    let fixed = zxy_angles(before * from_zxy_angles([tilt[0].span.low, tilt[1].span.low, 0.0]));
                    tilt = from_fn(|axis| match axis {
                        2 => tilt[2].span.shifted(fixed[2]).into(),
                        _ => Random::exactly(fixed[axis]),
                    });
                }
                (emitter.tilt, emitter.tumble) = (vector_value(tilt), vector_value(parts.map(|(_, speed)| speed)));
                let turns = |axis: usize| !tilt[axis].is_zero() || angles[axis].steady().is_none();
                if turns(2) && (turns(0) || turns(1)) && !rolls {
                    emitter.orientation.order = EulerOrder::Zxy;
                }
            }
            Self::About { axis, angle } => {
                let (start, speed) = add_modules(angle, TurnAxis::Axis, emitter);
                (emitter.rotation, emitter.spin) = (start.into(), speed.into());
                let is_none = axis.iter().all(|part| part.is_zero());
                emitter.orientation.axis = if is_none { Value::constant([0.0, 1.0, 0.0]) } else { vector_value(*axis) };
            }
            // That is a matter of how it is drawn.
            Self::ToCamera => {}
            Self::AlongVelocity => emitter.orientation.from = OrientationBase::Velocity,
        }
    }
}

/// Returns the starting angle and the steady rate of turn, which need no module.
fn add_modules(angle: &Animation, about: TurnAxis, emitter: &mut Emitter) -> (Random, Random) {
    let mut turn = |start: Value, angle: Value, curve: Profile| {
        let module = make!(RotationOverLife { about, start, angle, curve });
        emitter.modules.push(ModuleKind::RotationOverLife(module).into());
    };
    match angle {
        Animation::Eased { start, end, curve } => {
            turn((*start).into(), (*end).into(), curve.clone().into());
            (Random::ZERO, Random::ZERO)
        }
        Animation::Keyed { curve, offset } => {
            let (curve, range) = normalised(curve);
            turn(Value::constant(range.low), Value::constant(range.high), curve.into());
            ((*offset).into(), Random::ZERO)
        }
        &Animation::Moving { start, velocity, acceleration } if acceleration.is_zero() => (start, velocity),
        &Animation::Moving { start, velocity, acceleration } => {
            let (spin, acceleration) = (velocity.into(), acceleration.into());
            let module = make!(SpinOverLife { about, spin, curve: Profile::flat(1.0), acceleration });
            emitter.modules.push(ModuleKind::SpinOverLife(module).into());
            (start, Random::ZERO)
        }
    }
}
