//! A child's values at times on its own clock. Its starts are all at different points of that, so no one time serves.

use motefx_effect::Components;

use super::CurrentValues;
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
        if plan.key_times.count() == 0 {
            return Self::default();
        }
        let mut keyed = Self {
            values: (0..plan.key_times.count()).map(|_| CurrentValues::new(plan)).collect(),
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

    /// The values at the key time with this number, or at the last.
    pub fn at(&self, index: usize) -> Option<&CurrentValues> {
        self.values.get(index).or(self.values.last())
    }

    fn read(&mut self, plan: &Plan) {
        for (index, values) in self.values.iter_mut().enumerate() {
            let [cycle_start, seconds] = plan.key_times.at(index);
            values.groups.cycle_start = cycle_start;
            values.update(plan, &self.parameters, &Pose::IDENTITY, || seconds);
        }
    }

    pub fn allocated_bytes(&self) -> usize {
        let each = self.values.iter().map(|values| size_of_val(values) + values.allocated_bytes());
        each.sum::<usize>() + size_of_val(&self.parameters[..])
    }
}
