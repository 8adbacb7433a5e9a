//! One number for all that an instance shows.

use super::{DrawData, View};
use crate::instance::{Instance, absorb_numbers};

impl Instance {
    /// A hash of the live particles and their trails, whatever their order in memory. It is the same on every platform,
    /// at any frame rate, and after a seek. It is for tests and tools, and allocates if the effect has strips.
    pub fn hash(&self) -> u64 {
        let (plans, mut sum) = (&self.program.plans, 0_u64);
        self.each_particle(&mut |particle| sum = sum.wrapping_add(particle.hash(plans[particle.emitter].identity)));
        if self.program.layer_plans.iter().any(|layer| layer.form.strip().is_some()) {
            let mut draw = DrawData::with_unbroken_ribbons();
            draw.fill([self], &View::default());
            let points = draw
                .strip_points()
                .iter()
                .map(|point| absorb_numbers(point.ends.into(), point.position.iter().chain([&point.width])));
            sum = points.fold(sum, u64::wrapping_add);
        }
        sum
    }
}
