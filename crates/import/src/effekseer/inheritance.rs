//! What a node takes from its parent particle, and when.

use motefx_effect::model::{
    Emitter, EmitterRef, Frame, Homing, Inherit, ModuleKind, OrientationBase, Space, SubEmitter, Trigger as Moment,
};
use motefx_effect::{Channel, Profile, Track, Value};

use super::FRAME_RATE;
use super::births::Trigger;
use super::life::Life;
use super::read::Field;
use crate::curves;
use crate::report::Report;

/// What is known of the whole transform of a node's particles, with all that they inherit.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub is_turned: bool,
    pub turns: bool,
    pub grows: bool,
    pub is_stretched: bool,
    /// Their mean scale, unless it is always 1.
    pub size: Option<f32>,
}

/// The alpha of an emitter's particles over their lives, which a sub-emitter does not pass on with their colour.
#[derive(Clone, Copy)]
pub struct Alpha {
    samples: [f32; Self::STEPS + 1],
    seconds: f32,
}

impl Alpha {
    const STEPS: usize = 32;
    pub const OPAQUE: Self = Self { samples: [1.0; Self::STEPS + 1], seconds: 1.0 };

    pub fn of(emitter: &Emitter, life: &Life) -> Self {
        let of_value = |value: &Value, at: usize| {
            let ends = value.channels().map(|channel| channel.extent()).map(|(low, high)| low[at].midpoint(high[at]));
            ends.sum::<f32>() / value.channels().count() as f32
        };
        let of_profile = |profile: &Profile, at: usize, t: f32| {
            profile.min.sample(t)[at].midpoint(profile.max.as_ref().unwrap_or(&profile.min).sample(t)[at])
        };
        let samples = std::array::from_fn(|step| {
            let t = step as f32 / Self::STEPS as f32;
            let factors = emitter.modules.iter().map(|module| {
                if let ModuleKind::OpacityOverLife(own) = &module.kind {
                    of_profile(&own.curve, 0, t)
                } else if let ModuleKind::ColorOverLife(own) = &module.kind {
                    of_profile(&own.gradient, 3, t)
                } else {
                    1.0
                }
            });
            factors.product::<f32>() * of_value(&emitter.color, 3) * of_value(&emitter.opacity, 0)
        });
        Self { samples, seconds: life.seconds.middle() }
    }

    /// Multiplies a child's opacity by it. Keys go by the child's clock, which begins `delay` seconds into the parent's
    /// life; if its births have no `length`, one number serves.
    pub fn pass_to(&self, delay: f32, length: f32, child: &mut Emitter) {
        let whole =
            Track::linear((0..).zip(self.samples).map(|(step, alpha)| (step as f32 / Self::STEPS as f32, alpha)));
        let length = length.min(self.seconds - delay).max(0.0);
        let mut part = curves::traced(|t| curves::at(&whole, (delay + t * length) / self.seconds));
        part.keys.iter_mut().for_each(|key| key.t *= length);
        for channel in child.opacity.channels_mut() {
            let scaled = curves::rescaled(&part, channel.sample(0.0)[0], 0.0);
            *channel = curves::constant(&scaled).map_or(Channel::Keyed(scaled), Channel::Constant);
        }
    }
}

/// When the position, the rotation, the scale and the colour are taken.
#[derive(Clone, Copy)]
pub struct Inheritance {
    modes: [Mode; 4],
    /// Whether it steers after its parent.
    chases: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Never,
    Birth,
    Always,
    /// Nothing of the parent, but the place that the game gives the effect.
    Effect,
}

impl Mode {
    fn takes_parent(self) -> bool {
        matches!(self, Self::Birth | Self::Always)
    }
}

impl Inheritance {
    pub fn read(node: Field<'_>) -> Self {
        let common = node.at("CommonValues");
        let position = common.at("LocationEffectType").choice(2, 6);
        let [rotation, scale] = ["RotationEffectType", "ScaleEffectType"].map(|name| common.at(name).choice(2, 4));
        let color = node.at("RendererCommonValues/ColorInheritType").choice(0, 4);
        let modes = [position, rotation, scale, color]
            .map(|mode| [Mode::Never, Mode::Birth, Mode::Always, Mode::Effect][mode % 4]);
        Self { modes, chases: position >= 4 }
    }

    /// Whether a group around it would move it as its parent does.
    pub fn takes_whole_transform(&self) -> bool {
        self.modes[..3].iter().all(|mode| mode.takes_parent()) && !self.chases
    }

    pub fn takes_color_at_birth(&self) -> bool {
        self.modes[3] == Mode::Birth
    }

    pub fn inherited(&self, parent: Pose) -> Pose {
        let [_, rotation, scale, _] = self.modes;
        Pose {
            is_turned: parent.is_turned && rotation.takes_parent(),
            turns: parent.turns && rotation == Mode::Always,
            grows: parent.grows && scale == Mode::Always,
            is_stretched: parent.is_stretched && scale.takes_parent(),
            size: parent.size.filter(|_| scale.takes_parent()),
        }
    }

    /// For a node whose parent is the effect itself.
    pub fn place_in_effect(&self, emitter: &mut Emitter, report: &mut Report) {
        let follows = |mode: Mode| matches!(mode, Mode::Always | Mode::Effect);
        emitter.space = if follows(self.modes[0]) { Space::Local } else { Space::World };
        if !follows(self.modes[1]) && emitter.orientation.from == OrientationBase::Emitter {
            emitter.orientation.from = OrientationBase::Birth;
        }
        if self.modes[..3].contains(&Mode::Never) {
            report.nearly("it takes the place, turn and scale that the game gives the effect, though it ignored some");
        }
    }

    /// `needs_frame` says that the node ends with its parent or has forces about it.
    pub fn link(&self, child: u32, start: Trigger, parent: Pose, needs_frame: bool) -> SubEmitter {
        let (pose, [position, rotation, scale, color]) = (self.inherited(parent), self.modes);
        let trigger = match start {
            Trigger::ParentRemoved => Moment::Death,
            Trigger::ParentCollided => Moment::Collision,
            Trigger::None | Trigger::Game(_) => Moment::Birth,
        };
        let follows = position == Mode::Always || color == Mode::Always || self.chases || pose.turns || pose.grows;
        let attach = trigger == Moment::Birth && (follows || needs_frame || pose.is_stretched);
        let when = |mode: Mode, usual: Inherit| {
            let inherit = match mode {
                Mode::Always if attach => Inherit::Always,
                Mode::Always | Mode::Birth => Inherit::Birth,
                Mode::Never | Mode::Effect => Inherit::Never,
            };
            if inherit == usual { Inherit::Automatic } else { inherit }
        };
        let usual = if attach { [Inherit::Always; 2] } else { [Inherit::Birth, Inherit::Never] };
        make!(SubEmitter {
            emitter: EmitterRef(Some(child)),
            trigger,
            own_clock: true,
            attach,
            inherit_position: when(if self.chases { Mode::Always } else { position }, usual[0]),
            inherit_rotation: when(rotation, usual[1]),
            inherit_scale: when(if pose.size.is_some() { scale } else { Mode::Never }, Inherit::Never),
            inherit_color: color == Mode::Birth || (color == Mode::Always && !attach),
            follow_color: color == Mode::Always && attach,
        })
    }

    pub fn chase(&self, node: Field<'_>, emitter: &mut Emitter, report: &mut Report) {
        let steering = node.at("CommonValues/SteeringBehaviorParam");
        let speed = steering.at("MaxFollowSpeed").random(10.0).times(FRAME_RATE);
        let rate = steering.at("SteeringSpeed").number(30.0) / 100.0 * FRAME_RATE;
        if self.chases {
            let homing = make!(Homing {
                frame: Frame::Emitter,
                position: Value::constant([0.0; 3]),
                turn_rate: Value::constant(rate.to_degrees()),
                speed: speed.into(),
                acceleration: speed.times(rate).into(),
                arrival: speed.times(1.0 / FRAME_RATE).into(),
            });
            emitter.modules.push(ModuleKind::Homing(homing).into());
            report.approximated("it homes on its parent while moving with it, so it does not lag behind");
        }
    }
}
