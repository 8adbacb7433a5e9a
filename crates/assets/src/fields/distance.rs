//! Baking the distances that particles collide by.
//!
//! Between samples, a sheet or an edge that is thinner than a cell never reaches a distance of zero. So the baker also
//! finds the least distance that does hold the whole mesh, and particles stop there.

use glam::{IVec3, Vec3};
use motefx_effect::{Grid, Samples};

use super::nearest::{EXACT_WITHIN, NearestPoints, TOUCHING, Triangle};

/// The mesh is checked at places this many cells apart, and the distance between them is at most this much more.
const SPACING: f32 = 0.2;
const SLACK: f32 = 0.15;
/// No place is further than half a diagonal from the corners of its cell on average, so this holds any mesh.
const MOST_THICKNESS: f32 = 0.9;

pub(super) fn bake(nearest: &NearestPoints) -> (Samples, Vec<i16>) {
    let (mut values, mut sides) = (Vec::with_capacity(nearest.count()), Vec::with_capacity(nearest.count()));
    for sample in 0..nearest.count() {
        let (offset, normal) = nearest.offset(sample);
        let distance = offset.length();
        values.push(if distance < TOUCHING { 0 } else { (distance * Grid::CELL).round() as i16 });
        sides.push(if distance > EXACT_WITHIN { 0 } else { offset.dot(normal).signum() as i8 });
    }
    let has_inside = negate_inside(nearest, &sides, &mut values);
    let (mut least, mut most) = (0.0_f32, 0.0_f32);
    for place in nearest.triangles.iter().flat_map(places_on) {
        let distance = interpolate(nearest, &values, place);
        (least, most) = (least.min(distance), most.max(distance));
    }
    let [thickness, hollow] = [most, -least].map(|own| (own + SLACK).min(MOST_THICKNESS));
    (Samples::Distances { thickness, hollow_thickness: has_inside.then_some(hollow) }, values)
}

/// A region is solid if the mesh shuts it in and faces away from it, so the inside of a room is free. `sides` is 1 for a
/// sample just in front of the mesh, and -1 for one just behind. Returns whether any region is solid.
fn negate_inside(nearest: &NearestPoints, sides: &[i8], values: &mut [i16]) -> bool {
    let mut seen: Vec<_> = values.iter().map(|&value| value == 0).collect();
    let (mut region, mut has_inside) = (Vec::<u32>::new(), false);
    for first in 0..values.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        region.clear();
        region.push(first as u32);
        let (mut done, mut facing) = (0, 0);
        while let Some(&sample) = region.get(done) {
            let (sample, at) = (sample as usize, nearest.place(sample as usize));
            (done, facing) = (done + 1, facing + i32::from(sides[sample]));
            for (axis, step) in IVec3::AXES.into_iter().enumerate() {
                for next in [at - step, at + step].into_iter().filter(|&next| nearest.holds(next)) {
                    let next = nearest.number(next);
                    if nearest.walls[next.min(sample)] & 1 << axis == 0 && !std::mem::replace(&mut seen[next], true) {
                        region.push(next as u32);
                    }
                }
            }
        }
        // The first sample is a corner of the lattice, so its region is the outside.
        if first > 0 && facing < 0 {
            region.iter().for_each(|&sample| values[sample as usize] *= -1);
            has_inside = true;
        }
    }
    has_inside
}

/// Places all over a triangle, in rows along its longest side.
fn places_on(&Triangle(mut corners): &Triangle) -> impl Iterator<Item = Vec3> + use<> {
    let side = |first: usize| corners[first].distance(corners[(first + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
    corners.rotate_left(longest);
    let [a, b, tip] = corners;
    let shares = |length: f32| {
        let steps = (length / SPACING).ceil().max(1.0);
        (0..=steps as u32).map(move |step| step as f32 / steps)
    };
    let height = Triangle(corners).normal().length() / a.distance(b).max(1e-9);
    shares(height).flat_map(move |up| {
        let (start, end) = (a + (tip - a) * up, b + (tip - b) * up);
        shares(start.distance(end)).map(move |along| start + (end - start) * along)
    })
}

/// The distance in cells, as the simulator reads it.
fn interpolate(nearest: &NearestPoints, values: &[i16], place: Vec3) -> f32 {
    let low = place.floor().as_ivec3().clamp(IVec3::ZERO, nearest.size - 2);
    let weighted = |index: i32| {
        let corner = low + IVec3::new(index & 1, index >> 1 & 1, index >> 2);
        f32::from(values[nearest.number(corner)]) * (1.0 - (place - corner.as_vec3()).abs()).element_product()
    };
    (0..8).map(weighted).sum::<f32>() / Grid::CELL
}
