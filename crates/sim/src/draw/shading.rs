//! A layer's changing values, at the time shown.

use motefx_shader::linear_from_srgb;

use super::Shading;
use crate::compile::{Change, LayerPlan};
use crate::cpu::PoolView;
use crate::pose::direction;
use crate::time::Timebase;

#[inline]
pub fn shading(layer: &LayerPlan, pool_view: &PoolView<'_>, timebase: &Timebase) -> Shading {
    let mut shading = layer.shading.fixed;
    apply(&layer.shading.changing, shading.floats_mut(), pool_view, timebase);
    shading
}

/// Adds the extra rows of a layered material to `rows`.
pub fn add_extra_rows(layer: &LayerPlan, pool_view: &PoolView<'_>, timebase: &Timebase, rows: &mut Vec<[f32; 4]>) {
    let first = rows.len();
    rows.extend_from_slice(&layer.shading.extra_rows);
    apply(&layer.shading.extra_changing, rows[first..].as_flattened_mut(), pool_view, timebase);
}

fn apply(changes: &[(usize, Change)], all: &mut [f32], pool_view: &PoolView<'_>, timebase: &Timebase) {
    let (pose, slots) = (&pool_view.current.spaces.world_from_emitter, pool_view.slots);
    for &(first, change) in changes {
        let floats = &mut all[first..];
        match change {
            Change::Number(field) => floats[0] = field.shared(slots),
            Change::Length(field) => floats[0] = field.shared(slots) * pose.scale,
            Change::PerLength(count) => floats[0] = count / pose.scale.max(1e-6),
            Change::Scroll(speeds) => {
                let time = timebase.phase_time(pool_view.now()).seconds();
                // The image moves along +U when its coordinates fall.
                floats[..2].copy_from_slice(&speeds.map(|speed| (libm::ceil(speed * time) - speed * time) as f32));
            }
            Change::Direction(field) => pose.direction(direction(field.shared_vector(slots))).write_to_slice(floats),
            Change::Point(field) => pose.point(field.shared_vector(slots)).write_to_slice(floats),
            Change::Vector(field) => field.shared_vector(slots).write_to_slice(floats),
            Change::Time => floats[0] = timebase.phase_time(pool_view.now()).seconds() as f32,
            Change::Color(field) => {
                floats[..4].copy_from_slice(&slots[field.slot as usize].min);
                floats[..3].iter_mut().for_each(|channel| *channel = linear_from_srgb(*channel));
            }
        }
    }
}
