//! Where each collider is at the start and the end of a tick.
//!
//! Only what changes smoothly gives a collider a speed. So its values are read at the middle of the tick, as all
//! others are, and followed from there to both ends with every jump left out.

use motefx_effect::{Channel, Components, Track};

use super::{EmitterState, Input, Tick};
use crate::Program;
use crate::compile::Plan;
use crate::modules::Obstacles;
use crate::time::{UNITS_PER_SECOND, seconds};

impl EmitterState {
    /// Moves the colliders' paths on to `tick`. It leaves `latched` at no moment in particular.
    pub(super) fn place_colliders(&mut self, program: &Program, plan: &Plan, input: &Input, tick: &Tick) {
        if plan.animated.is_empty() && tick.poses.iter().all(|&pose| self.colliders_rest_at == Some(pose)) {
            return;
        }
        let (start, middle) = (tick.end - i64::from(tick.length), tick.end - i64::from(tick.length / 2));
        let clock = |moment: i64| plan.schedule.clock(&program.calendar, input.stop, moment);
        let (period, now) = (seconds(plan.schedule.period) as f32, clock(middle));
        for (moment, pose) in [start, tick.end].into_iter().zip(&tick.poses) {
            let then = clock(moment);
            let (from, to, sign) = if moment == start { (then, now, -1.0) } else { (now, then, 1.0) };
            let channel = |channel: &Channel| {
                let (value, Channel::Keyed(track)) = (channel.sample(now), channel) else { return channel.sample(now) };
                // The clock may have come round to a new cycle in between.
                let spans = if from <= to { [[from, to], [0.0; 2]] } else { [[from, period], [0.0, to]] };
                spans.into_iter().fold(value, |value, span| add(value, smooth_change(track, span), sign))
            };
            let parameter = |index: usize| input.parameter_speeds.at(&input.parameters, index, moment);
            self.latched.update_with(plan, pose, |source| source.sample_with(channel, parameter));
            let scene = self.latched.scene(plan, self.seed, tick.phase_time);
            for (collider, path) in plan.colliders.iter().zip(&mut self.collider_paths) {
                match moment == start {
                    true => path.begin(collider.place(&scene)),
                    false => path.finish(collider.place(&scene), scene.scale()),
                }
            }
        }
        let still = self.collider_paths.iter().all(|path| !path.jumped && !path.moves);
        self.colliders_rest_at = still.then_some(tick.poses[1]);
    }

    /// Its colliders during the latest tick.
    pub fn obstacles<'a>(&'a self, plan: &'a Plan, tick: &Tick) -> Obstacles<'a> {
        let ticks_per_second = UNITS_PER_SECOND as f32 / tick.length as f32;
        Obstacles { colliders: &plan.colliders, paths: &self.collider_paths, ticks_per_second }
    }
}

fn add(value: Components, change: Components, factor: f32) -> Components {
    std::array::from_fn(|c| value[c] + change[c] * factor)
}

/// How much a track changes between two times, leaving out its steps.
fn smooth_change(track: &Track, [from, to]: [f32; 2]) -> Components {
    let later = &track.keys[track.keys.partition_point(|key| key.t <= from)..];
    let (mut change, mut start) = ([0.0; 4], from);
    for end in later.iter().map(|key| key.t).take_while(|&t| t < to).chain([to]) {
        if end > start {
            change = add(change, add(track.sample(end.next_down()), track.sample(start), -1.0), 1.0);
        }
        start = end;
    }
    change
}

/// How fast a game is moving each named parameter.
///
/// A game sets a parameter in the same way to move something and to put it somewhere else. So a change counts as
/// movement only if it follows closely on another, at not many times that one's speed.
#[derive(Clone, Debug)]
pub struct ParameterSpeeds {
    /// Empty if the effect has no collider.
    parameters: Vec<Followed>,
    /// When they were last looked at, in units.
    moment: i64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Followed {
    value: Components,
    /// For each unit of time. It is zero after a jump.
    velocity: Components,
    /// When it last changed, and how fast.
    changed_at: i64,
    speed: f32,
}

impl ParameterSpeeds {
    /// The longest pause within one movement, in units, and the most that it can speed up by in one frame.
    const LONGEST_PAUSE: i64 = UNITS_PER_SECOND / 10;
    const MOST_GAIN: f32 = 4.0;

    pub fn new(program: &Program) -> Self {
        let collides = program.plans.iter().any(|plan| !plan.colliders.is_empty());
        let count = if collides { program.parameter_defaults.len() } else { 0 };
        Self { parameters: vec![Followed::default(); count], moment: 0 }
    }

    /// Starts again, with every parameter standing still at `moment`.
    pub fn reset(&mut self, values: &[Components], moment: i64) {
        self.parameters
            .iter_mut()
            .zip(values)
            .for_each(|(own, &value)| *own = Followed { value, ..Followed::default() });
        self.moment = moment;
    }

    /// Takes note that the parameters have these values at `moment`.
    #[inline]
    pub fn observe(&mut self, values: &[Components], moment: i64) {
        let before = std::mem::replace(&mut self.moment, moment);
        for (own, &value) in self.parameters.iter_mut().zip(values).filter(|_| moment > before) {
            let velocity = add(value, own.value, -1.0).map(|change| change / (moment - before) as f32);
            let speed = velocity.into_iter().map(f32::abs).fold(0.0, f32::max);
            let goes_on = before - own.changed_at <= Self::LONGEST_PAUSE && speed <= own.speed * Self::MOST_GAIN;
            (own.value, own.velocity) = (value, if goes_on { velocity } else { [0.0; 4] });
            if speed > 0.0 {
                (own.changed_at, own.speed) = (moment, speed);
            }
        }
    }

    /// A parameter at a moment near the present.
    fn at(&self, values: &[Components], index: usize, moment: i64) -> Components {
        add(values[index], self.parameters[index].velocity, (moment - self.moment) as f32)
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.parameters.as_slice())
    }
}
