//! What a game has set, as each tick reads it.

use std::sync::Arc;

use glam::Vec3;
use motefx_effect::Components;

use super::game_colliders::GameColliders;
use crate::compile::Program;
use crate::modules::PointList;
use crate::pose::Pose;
use crate::time::{Time, UNITS_PER_SECOND};

/// What a game has set.
#[derive(Clone, Debug)]
pub struct Input {
    pub seed: u32,
    /// The place in the world that particles are simulated about.
    pub origin: Vec3,
    pub parameters: Vec<Components>,
    pub parameter_speeds: ParameterSpeeds,
    pub colliders: GameColliders,
    /// There is no list if no emitter takes points.
    pub points: Option<Arc<PointList>>,
    /// The share of births that are kept.
    pub density: f32,
    /// What levels of detail go by: the game's setting from 0 to 1, and the metres to the camera.
    pub quality: f32,
    pub distance: f32,
    /// When the effect was stopped.
    pub stop: Option<Time>,
    pub requests: Vec<Request>,
}

/// Births that a game wants at the next tick.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub emitter: usize,
    pub count: u32,
    /// Where the effect was when the game asked.
    pub pose: Pose,
    /// Another place for the effect, for these births alone, and a velocity that they gain. Both are in the world.
    pub given: Option<(Pose, Vec3)>,
}

/// Where [`Instance::emit_from`](crate::Instance::emit_from) has particles born, in the game's world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmitFrom {
    /// It takes the place of the effect's origin.
    pub position: [f32; 3],
    /// It takes the place of the effect's rotation. A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// It is added to each particle's own, in metres a second.
    pub velocity: [f32; 3],
}

impl EmitFrom {
    /// At `position`, not turned, and with no added velocity.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0], velocity: [0.0; 3] }
    }
}

impl Input {
    /// What the file says, with room for this many requests.
    pub fn new(program: &Program, most_requests: usize) -> Self {
        Self {
            seed: program.effect().seed,
            parameters: program.parameter_defaults.clone(),
            parameter_speeds: ParameterSpeeds::new(program),
            colliders: GameColliders::new(program),
            points: program.plans.iter().any(|plan| plan.launch.points.is_some()).then(Arc::default),
            density: 1.0,
            quality: 1.0,
            distance: 0.0,
            origin: Vec3::ZERO,
            stop: None,
            requests: Vec::with_capacity(most_requests),
        }
    }
}

/// How fast a game is moving each named parameter.
///
/// A game sets a parameter in the same way to move something and to put it somewhere else. So a change counts as
/// movement only if it follows closely on another, at not many times that one's speed.
#[derive(Clone, Debug)]
pub struct ParameterSpeeds {
    /// Empty if the effect has no collider.
    parameters: Vec<Followed>,
    /// When they were last looked at.
    moment: Time,
}

#[derive(Clone, Copy, Debug, Default)]
struct Followed {
    value: Components,
    /// For each unit of time. It is zero after a jump.
    velocity: Components,
    /// When it last changed, and how fast.
    changed_at: Time,
    speed: f32,
}

impl ParameterSpeeds {
    /// The longest pause within one movement, and the most that it can speed up by in one frame.
    const LONGEST_PAUSE: Time = Time::from_units(UNITS_PER_SECOND / 10);
    const MOST_GAIN: f32 = 4.0;

    pub fn new(program: &Program) -> Self {
        let collides = program.plans.iter().any(|plan| !plan.colliders.is_empty());
        let count = if collides { program.parameter_defaults.len() } else { 0 };
        Self { parameters: vec![Followed::default(); count], moment: Time::ZERO }
    }

    /// Starts again, with every parameter standing still at `moment`.
    pub fn reset(&mut self, values: &[Components], moment: Time) {
        self.parameters
            .iter_mut()
            .zip(values)
            .for_each(|(own, &value)| *own = Followed { value, ..Followed::default() });
        self.moment = moment;
    }

    /// Takes note that the parameters have these values at `moment`.
    #[inline]
    pub fn observe(&mut self, values: &[Components], moment: Time) {
        let before = std::mem::replace(&mut self.moment, moment);
        for (own, &value) in self.parameters.iter_mut().zip(values).filter(|_| moment > before) {
            let velocity = add(value, own.value, -1.0).map(|change| change / (moment - before).units() as f32);
            let speed = velocity.into_iter().map(f32::abs).fold(0.0, f32::max);
            let goes_on = before - own.changed_at <= Self::LONGEST_PAUSE && speed <= own.speed * Self::MOST_GAIN;
            (own.value, own.velocity) = (value, if goes_on { velocity } else { [0.0; 4] });
            if speed > 0.0 {
                (own.changed_at, own.speed) = (moment, speed);
            }
        }
    }

    /// A parameter at a moment near the present.
    pub fn at(&self, values: &[Components], index: usize, moment: Time) -> Components {
        add(values[index], self.parameters[index].velocity, (moment - self.moment).units() as f32)
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.parameters.as_slice())
    }
}

/// `value` plus `change` times `factor`.
pub fn add(value: Components, change: Components, factor: f32) -> Components {
    std::array::from_fn(|c| value[c] + change[c] * factor)
}
