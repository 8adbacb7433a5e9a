//! A layer's changing values, at the time shown.

use super::Shading;
use crate::compile::{Change, LayerPlan};
use crate::cpu::Showing;
use crate::pose::direction;
use crate::time::Calendar;

#[inline]
pub fn shading(layer: &LayerPlan, showing: &Showing<'_>, calendar: &Calendar) -> Shading {
    let (pose, slots, mut shading) = (&showing.latched.spaces.world_from_emitter, showing.slots, layer.shading.fixed);
    for &(first, change) in &layer.shading.changing {
        let floats = &mut shading.floats_mut()[first..];
        match change {
            Change::Number(field) => floats[0] = field.shared(slots),
            Change::Length(field) => floats[0] = field.shared(slots) * pose.scale,
            Change::Scroll(speeds) => {
                let time = calendar.phase_time(showing.now()).seconds();
                // The image moves along +U when its coordinates fall.
                floats[..2].copy_from_slice(&speeds.map(|speed| (libm::ceil(speed * time) - speed * time) as f32));
            }
            Change::Direction(field) => pose.turn.apply(direction(field.shared_vector(slots))).write_to_slice(floats),
        }
    }
    shading
}
