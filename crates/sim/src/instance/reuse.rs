//! What a manager needs of an instance, to use it again and to know about it while it is not simulated.

use motefx_effect::model::ParameterKind;

use super::{Instance, Progress};
use crate::pose::Pose;
use crate::time::Time;

impl Instance {
    /// Makes it as it was when new, with no allocation.
    pub(crate) fn reset(&mut self) {
        self.restart();
        self.set_checked_colliders(std::iter::empty());
        self.forget_points();
        self.input.parameters.copy_from_slice(&self.program.parameter_defaults);
        (self.input.seed, self.input.density) = (self.program.effect().seed, 1.0);
        (self.input.quality, self.input.distance) = (1.0, 0.0);
        (self.pose, self.tick_pose, self.last_pose) = (Pose::IDENTITY, Pose::IDENTITY, (Time::ZERO, Pose::IDENTITY));
    }

    /// Takes the seed, density and place of an instance of another program, and the parameters that a game changed there.
    pub(crate) fn copy_input(&mut self, other: &Self) {
        (self.input.seed, self.input.density) = (other.input.seed, other.input.density);
        (self.input.quality, self.input.distance) = (other.input.quality, other.input.distance);
        (self.pose, self.tick_pose, self.last_pose.1) = (other.pose, other.pose, other.pose);
        self.set_checked_colliders(other.input.colliders.iter());
        self.copy_points(other);
        let values = other.input.parameters.iter().zip(&other.program.parameter_defaults);
        for (parameter, (value, default)) in other.program.effect().parameters.iter().zip(values) {
            let count = match parameter.kind {
                ParameterKind::Number(_) => 1,
                ParameterKind::Vector(_) => 3,
                ParameterKind::Color(_) => 4,
            };
            if value != default {
                // It may be gone from the new program, or be of another kind.
                self.set_parameter(&parameter.name, &value[..count]).ok();
            }
        }
    }

    /// About the most particles that it holds at its present level of detail.
    pub(crate) fn detailed_capacity(&self) -> f64 {
        let program = &self.program;
        // The most that any of an emitter's parents keep.
        let mut inherited = [0.0_f32; motefx_effect::limits::EMITTERS];
        let each = program.order.iter().map(|&index| {
            let plan = &program.plans[index];
            let share = self.detail(index) * if plan.is_child { inherited[index] } else { 1.0 };
            plan.children.iter().for_each(|link| inherited[link.child] = inherited[link.child].max(share));
            program.capacities[index] as f64 * f64::from(share)
        });
        each.sum()
    }

    /// Whether its time 0 comes after particles have been born.
    pub(crate) fn is_prewarmed(&self) -> bool {
        self.program.timebase.origin != Time::ZERO
    }

    /// When it is surely over, unless it goes on until it is stopped. What a game emits is not counted.
    pub(crate) fn latest_end(&self) -> Option<f64> {
        let program = &self.program;
        let emitting = program.order.iter().map(|&index| &program.plans[index]).filter(|plan| plan.emits);
        let last_birth = |plan| program.last_birth(plan, self.input.stop).filter(|&last| last != Time::NEVER);
        let mut ends = emitting.map(|plan| Some(last_birth(plan)? + plan.reach));
        let last_cue =
            Some(program.cues.last(&program.timebase, self.input.stop)).filter(|&last| last != Time::NEVER)?;
        ends.try_fold(last_cue, |last, end| Some(end?.max(last))).map(|last| (last - program.timebase.origin).seconds())
    }

    /// Goes on with [`Self::seek_within`]. What the game has changed since takes hold from here, where that would start
    /// again, and so never end for an effect that moves in every frame.
    pub(crate) fn continue_seek(&mut self, time: f64, work: u64) -> bool {
        let is_under_way = matches!(self.progress, Progress::At { tick, whole_from } if tick < whole_from);
        let is_changed = is_under_way && !std::mem::replace(&mut self.pure, true);
        let done = self.seek_within(time, work);
        self.pure &= !is_changed;
        done
    }
}
