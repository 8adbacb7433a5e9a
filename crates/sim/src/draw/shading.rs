//! A layer's changing values, at the time shown.

use motefx_shader::linear_from_srgb;

use super::{Light, Shading};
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

impl Light {
    /// As shaders read it: its place and its range, and then its light and the most of that in any channel.
    pub fn rows(self) -> [[f32; 4]; 2] {
        let ([x, y, z], [red, green, blue]) = (self.position, self.color.map(|channel| channel * self.intensity));
        [[x, y, z, self.range], [red, green, blue, red.max(green).max(blue)]]
    }
}

/// Puts a light among the first of a layer's extra `rows`, in place of the dimmest there if it is brighter.
pub fn add_light(layer: &LayerPlan, light: Light, rows: &mut [[f32; 4]]) {
    let (own, places) = (light.rows(), rows[..layer.shading.light_rows].as_chunks_mut::<2>().0);
    let dimmest = places.iter_mut().min_by(|a, b| a[1][3].total_cmp(&b[1][3]));
    if let Some(place) = dimmest.filter(|place| place[1][3] < own[1][3]) {
        *place = own;
    }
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
            // A strip's sides are found by a cross product with its normal, which a mirror reverses.
            Change::Direction(field) => {
                (pose.direction(direction(field.shared_vector(slots))) * pose.handedness()).write_to_slice(floats)
            }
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
