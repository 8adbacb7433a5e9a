//! Trails, ribbons and beams, as rows of points.

use glam::Vec3;

use super::pack::Tag;
use super::{Particle, StripPoint};
use crate::Instance;
use crate::compile::columns::{BORN, END, KEY};
use crate::compile::{BeamPlan, Form, History, LayerPlan, Plan, StripPlan};
use crate::cpu::{Row, Showing};
use crate::lanes::*;
use crate::pose::{Turn, direction};
use crate::random::{component, draws, mix as mix_bits, uniform};
use crate::time::seconds;

/// Writes the strips of the particles `heads`, in their order. Returns how many points that made.
pub fn build<'a>(
    instance: &Instance,
    plan: &Plan,
    layer: &LayerPlan,
    heads: impl ExactSizeIterator<Item = (&'a Particle, &'a Tag)>,
    out: &mut [StripPoint],
) -> usize {
    let Some(strip) = layer.form.strip() else { return 0 };
    let first = instance.showing(&instance.shards[0], plan);
    let frames = layer.flipbook.map_or(0, |flipbook| flipbook.frames);
    // Until the strips are shaped, each point's `u` holds its place along its strip.
    let point = |head: &Particle| StripPoint {
        position: head.position,
        width: head.size,
        color: if matches!(layer.form, Form::Trail { inherit_color: false, .. }) { [u16::MAX; 4] } else { head.color },
        u: 0.0,
        life: head.life,
        frame: ((u32::from(head.frame) * frames) >> 16).min(255) as u8,
        ends: 0,
    };
    let mut count = 0;
    if let Form::Ribbon(_) = layer.form {
        let last = heads.len().saturating_sub(1).max(1) as f32;
        for (head, _) in heads {
            out[count] = StripPoint { u: count as f32 / last, ..point(head) };
            count += 1;
        }
        count = close(&mut out[..count]);
    } else {
        for (head, tag) in heads {
            let showing =
                if tag.shard == 0 { first } else { instance.showing(&instance.shards[tag.shard as usize], plan) };
            let (columns, slot) = (plan.columns.count, tag.slot as usize);
            let source = Source {
                showing: &showing,
                group: &showing.rows[slot / LANES * columns..][..columns],
                lane: slot % LANES,
            };
            let points = &mut out[count..count + layer.records_per_particle];
            let made = match (&layer.form, &plan.columns.history) {
                (Form::Beam(_, plan), _) => beam(&source, plan, point(head), tag.age, points),
                (_, Some(history)) => trail(&source, history, point(head), tag.age.into(), points),
                _ => 0,
            };
            count += close(&mut points[..made]);
        }
    }
    with_simd!(instance.shards[0].pools.width, simd => shape(simd, strip, &mut out[..count]));
    if strip.tile_length > 0.0 {
        tile(strip.tile_length * first.latched.world_from_emitter.scale, &mut out[..count]);
    }
    count
}

/// The particle that a strip belongs to.
struct Source<'a> {
    showing: &'a Showing<'a>,
    group: &'a [Row],
    lane: usize,
}

impl Source<'_> {
    #[inline]
    fn bits(&self, column: usize) -> u32 {
        self.group[column].0[self.lane]
    }

    #[inline]
    fn world_point(&self, column: usize) -> Vec3 {
        let point = Vec3::from([0, 1, 2].map(|axis| f32::from_bits(self.bits(column + axis))));
        if self.showing.plan.local { self.showing.latched.world_from_pool.point(point) } else { point }
    }
}

/// Marks the ends of a strip, and returns its length, which is 0 if it has too few points to be one.
#[inline]
fn close(points: &mut [StripPoint]) -> usize {
    let [first, .., last] = points else { return 0 };
    (first.ends, last.ends) = (StripPoint::FIRST, StripPoint::LAST);
    points.len()
}

/// From the particle back through its samples, to where it was a trail's duration ago or else to its birth. Times here
/// are in units before the time shown.
#[inline]
fn trail(source: &Source<'_>, history: &History, head: StripPoint, age: i64, out: &mut [StripPoint]) -> usize {
    let showing = source.showing;
    let (now, interval) = (showing.tick_end - i64::from(showing.back), history.stride * i64::from(showing.tick_length));
    let dead_for = (age - i64::from(source.bits(END).wrapping_sub(source.bits(BORN)))).max(0);
    let reach = age.min(history.duration);
    if reach <= dead_for {
        return 0;
    }
    let per_unit = 1.0 / reach as f32;
    out[0] = StripPoint { u: dead_for as f32 * per_unit, ..head };
    let newest = (now - dead_for - 1).div_euclid(interval);
    let (mut column, mut ago) = (history.column_of(newest), now - newest * interval);
    let (mut count, mut newer) = (1, dead_for);
    while ago < reach {
        out[count] = StripPoint { position: source.world_point(column).into(), u: ago as f32 * per_unit, ..head };
        (count, newer, ago) = (count + 1, ago, ago + interval);
        column = if column == history.column { column + 3 * history.samples } else { column } - 3;
    }
    // A sample from before the birth holds the birth point.
    let share = (reach - newer) as f32 / (ago.min(age) - newer) as f32;
    let last = Vec3::from(out[count - 1].position);
    out[count] = StripPoint { position: (last + (source.world_point(column) - last) * share).into(), u: 1.0, ..head };
    count + 1
}

/// From the particle to the beam's end, displaced sideways by two scales of noise that fade out at both ends.
fn beam(source: &Source<'_>, plan: &BeamPlan, head: StripPoint, age: u32, out: &mut [StripPoint]) -> usize {
    let (Showing { slots, latched, .. }, key) = (*source.showing, source.bits(KEY));
    let end = Vec3::from([0, 1, 2].map(|axis| plan.end.one(slots, key, axis)));
    let (start, end) =
        (Vec3::from(head.position), latched.world_from_pool.point(latched.pool_from(plan.frame).point(end)));
    let end = end.clamp(-FARTHEST, FARTHEST);
    let [across, _, other] = Turn::between(Vec3::Y, direction(end - start)).axes();
    let jitter = plan.jitter.one(slots, key, 0) * latched.world_from_emitter.scale;
    let form = mix_bits(key, (seconds(age.into()) * f64::from(plan.jitter_rate)) as u32);
    let kink = |knot: u32| {
        let [x, z] = [0, 1].map(|axis| uniform(mix_bits(form, knot), component(draws::JITTER, axis)) * 2.0 - 1.0);
        across * x + other * z
    };
    for (index, point) in out.iter_mut().enumerate() {
        let (index, u) = (index as u32, index as f32 / plan.segments as f32);
        let mut position = start + (end - start) * u;
        if jitter > 0.0 {
            let (coarse, share) = (!(index / 4), (index % 4) as f32 / 4.0);
            let offset = (kink(coarse) * (1.0 - share) + kink(coarse - 1) * share) * 0.7 + kink(index) * 0.3;
            position += offset * (jitter * (u.min(1.0 - u) * 5.0).min(1.0));
        }
        *point = StripPoint { position: position.into(), u, ..head };
    }
    out.len()
}

/// Applies the width and the tint along each strip.
fn shape<S: Simd>(simd: S, strip: &StripPlan, points: &mut [StripPoint]) {
    kernel!(simd, {
        let (mut along, key) = (splat(simd, 0.0), U::splat(simd, 0));
        for points in points.chunks_mut(LANES) {
            for (lane, point) in points.iter().enumerate() {
                along[lane] = point.u;
            }
            let width = strip.width.number(along, key).max(0.0);
            let mut factors = [I::splat(simd, 0); 4];
            for (factor, tint) in factors.iter_mut().zip(strip.tint.sample::<S, 4>(along, key)) {
                *factor = to_whole(clamp(tint, 0.0, 1.0) * 65536.0 + 0.5);
            }
            for (lane, point) in points.iter_mut().enumerate() {
                point.width *= width[lane];
                for (channel, factor) in point.color.iter_mut().zip(&factors) {
                    *channel = ((u32::from(*channel) * factor[lane] as u32) >> 16) as u16;
                }
            }
        }
    });
}

/// Replaces each point's `u` with its distance along its strip, in tiles.
fn tile(length: f32, points: &mut [StripPoint]) {
    let (mut travelled, mut last) = (0.0, Vec3::ZERO);
    for point in points {
        let position = Vec3::from(point.position);
        travelled = if point.ends & StripPoint::FIRST == 0 { travelled + position.distance(last) } else { 0.0 };
        (point.u, last) = (travelled / length.max(1e-6), position);
    }
}
