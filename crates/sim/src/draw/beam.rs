//! The points of one particle's beam.

use arrayvec::ArrayVec;
use glam::Vec3;
use motefx_effect::model::Frame;

use super::StripPoint;
use super::source::Source;
use super::taper::{Factors, factors_at, tapered};
use crate::compile::{BeamPlan, StripPlan};
use crate::cpu::PoolView;
use crate::lanes::*;
use crate::pose::{Quat, direction};
use crate::random::{GOLDEN, component, draws, hash, hash_lanes, mix as mix_bits, uniform_lanes};
use crate::time::Time;
use crate::values::columns::KEY;

/// The factors along a beam, which are the same for all of a layer's. It has room for the most points that a file allows.
pub type BeamTaper = ArrayVec<Factors, { 128 / LANES + 1 }>;

/// Adds those of beams of this plan to an empty `taper`, if they fit.
pub fn find_taper<S: Simd>(simd: S, strip: &StripPlan, plan: &BeamPlan, taper: &mut BeamTaper) {
    let groups = plan.segments as usize / LANES + 1;
    kernel!(simd, {
        for group in 0..if groups <= taper.capacity() { groups } else { 0 } {
            let along = to_float(lane_numbers(simd) + (group * LANES) as i32) / plan.segments as f32;
            let mut rows = [[0.0; LANES]; 5];
            for (row, factor) in rows.iter_mut().zip(factors_at(strip, along)) {
                factor.store_array(row);
            }
            taper.push(rows);
        }
    });
}

/// From the particle to the beam's end, displaced sideways by two scales of noise that fade out at both ends.
/// It may write on into any room that `out` has after its points.
pub fn beam(
    source: &Source<'_>,
    (plan, taper): (&BeamPlan, &[Factors]),
    head: StripPoint,
    age: u32,
    out: &mut [StripPoint],
) -> usize {
    let (PoolView { slots, current, .. }, key) = (*source.pool_view, source.bits(KEY));
    let end = Vec3::from([0, 1, 2].map(|axis| plan.end.one(slots, key, axis)));
    let (start, within) = (Vec3::from(head.position), current.spaces.pool_from(plan.frame).point(end));
    let end = match &source.pool_view.plan.columns.frame {
        None => current.spaces.world_from_pool.point(within),
        Some(_) if plan.frame == Frame::World => end,
        Some(columns) => current.spaces.world_from_pool.point(with_simd!(source.width, simd => kernel!(simd, {
            let frames = source.pool_view.frames(source.group, columns, I::splat(simd, age as i32));
            frames.point(V3::splat(simd, within)).lane(source.lane)
        }))),
    };
    let end = end.clamp(-FARTHEST, FARTHEST);
    let (jitter, count) =
        (plan.jitter.one(slots, key, 0) * current.spaces.world_from_emitter.scale, plan.segments as usize + 1);
    let noise = (jitter > 0.0).then(|| {
        let [across, _, other] = Quat::between(Vec3::Y, direction(end - start)).axes();
        (mix_bits(key, (Time::from(age as i32).seconds() * f64::from(plan.jitter_rate)) as u32), [across, other])
    });
    let [_, _, _, width, red_green, blue_alpha, _, others]: [u32; 8] = bytemuck::cast(head);
    with_simd!(source.width, simd => kernel!(simd, {
        for first in (0..count).step_by(LANES) {
            let index = lane_numbers(simd) + first as i32;
            let u = to_float(index) / plan.segments as f32;
            let mut position = V3::splat(simd, end - start) * u + start;
            if let Some((form, sides)) = noise {
                let (coarse, share) = (!(index >> 2), to_float(index & 3) * 0.25);
                let large = kink(form, coarse, sides) * (1.0 - share) + kink(form, coarse - 1, sides) * share;
                position += (large * 0.7 + kink(form, index, sides) * 0.3) * (jitter * (u.min(1.0 - u) * 5.0).min(1.0));
            }
            let mut looks = [U::splat(simd, width), U::splat(simd, red_green), U::splat(simd, blue_alpha)];
            if let Some(rows) = taper.get(first / LANES).filter(|_| cfg!(not(web_package))) {
                let mut factors = [u; 5];
                for (factor, row) in factors.iter_mut().zip(rows) {
                    *factor = F::load_array_ref(simd, row);
                }
                looks = tapered(looks, factors);
            }
            let (x, y, z) = (position.x.bitcast(), position.y.bitcast(), position.z.bitcast());
            let words = [x, y, z, looks[0], looks[1], looks[2], u.bitcast(), U::splat(simd, others)];
            let mut last = None;
            let points = match out.get_mut(first..first + LANES) {
                Some(points) => points,
                None => last.insert([StripPoint::default(); LANES]),
            };
            store_records(words, bytemuck::cast_slice_mut(points));
            if let Some(last) = &last {
                out[first..count].copy_from_slice(&last[..count - first]);
            }
        }
    }));
    count
}

/// How far to the side a beam of this `form` is at these knots.
#[cfg_attr(not(web_package), inline(always))]
fn kink<S: Simd>(form: u32, knots: I<S>, [across, other]: [Vec3; 2]) -> V3<S> {
    let (simd, key) = (knots.simd, hash_lanes(knots.bitcast::<U<S>>() ^ hash(form.wrapping_add(GOLDEN))));
    V3::splat(simd, across) * (uniform_lanes(key, draws::JITTER) * 2.0 - 1.0)
        + V3::splat(simd, other) * (uniform_lanes(key, component(draws::JITTER, 1)) * 2.0 - 1.0)
}
