//! A child's values at times on its own clock. Its starts are all at different points of that, so no one time serves.

use motefx_effect::Components;

use super::{CurrentValues, EmitterState};
use crate::compile::{Plan, Program};
use crate::pose::Pose;

#[derive(Clone, Debug, Default)]
pub struct KeyedValues {
    /// One for each of the plan's key times.
    values: Vec<CurrentValues>,
    /// The parameters that they were read with.
    parameters: Vec<Components>,
}

impl KeyedValues {
    pub fn new(program: &Program, plan: &Plan) -> Self {
        if plan.key_times.is_empty() {
            return Self::default();
        }
        let mut keyed = Self {
            values: plan.key_times.iter().map(|_| CurrentValues::new(plan)).collect(),
            parameters: program.parameter_defaults.clone(),
        };
        keyed.read(plan);
        keyed
    }

    /// `current` has what the game gives for this tick.
    #[inline]
    pub fn update(&mut self, plan: &Plan, parameters: &[Components], current: &CurrentValues) {
        for values in &mut self.values {
            (values.launch, values.density) = (current.launch.clone(), current.density);
        }
        if !self.values.is_empty() && self.parameters != parameters {
            self.parameters.copy_from_slice(parameters);
            self.read(plan);
        }
    }

    fn read(&mut self, plan: &Plan) {
        for (values, &seconds) in self.values.iter_mut().zip(&plan.key_times) {
            values.update(plan, &self.parameters, &Pose::IDENTITY, || seconds);
        }
    }

    pub fn allocated_bytes(&self) -> usize {
        let each = self.values.iter().map(|values| size_of_val(values) + values.allocated_bytes());
        each.sum::<usize>() + size_of_val(&self.parameters[..])
    }
}

impl EmitterState {
    /// A child's values at the key time with this number, and its place in its frame then and at the next.
    pub fn at_key_time(&self, index: usize) -> (&CurrentValues, [Pose; 2]) {
        let at = |index: usize| self.keyed.values.get(index).or(self.keyed.values.last()).unwrap_or(&self.current);
        let outer = &self.current.child_spaces().frame_from_outer;
        (at(index), [index, index + 1].map(|index| outer.after(&at(index).child_spaces().outer_from_emitter)))
    }
}
