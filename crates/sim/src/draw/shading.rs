//! A layer's changing values, at the time shown.

use super::Shading;
use crate::compile::{Change, LayerPlan};
use crate::cpu::PoolView;
use crate::pose::direction;
use crate::time::Timebase;

#[inline]
pub fn shading(layer: &LayerPlan, pool_view: &PoolView<'_>, timebase: &Timebase) -> Shading {
    let (pose, slots, mut shading) =
        (&pool_view.current.spaces.world_from_emitter, pool_view.slots, layer.shading.fixed);
    for &(first, change) in &layer.shading.changing {
        let floats = &mut shading.floats_mut()[first..];
        match change {
            Change::Number(field) => floats[0] = field.shared(slots),
            Change::Length(field) => floats[0] = field.shared(slots) * pose.scale,
            Change::Scroll(speeds) => {
                let time = timebase.phase_time(pool_view.now()).seconds();
                // The image moves along +U when its coordinates fall.
                floats[..2].copy_from_slice(&speeds.map(|speed| (libm::ceil(speed * time) - speed * time) as f32));
            }
            Change::Direction(field) => pose.direction(direction(field.shared_vector(slots))).write_to_slice(floats),
        }
    }
    shading
}
