//! Trails, ribbons and beams, as rows of points.

use std::ops::Range;

use glam::Vec3;

use super::beam::{BeamTaper, beam, find_taper};
use super::pack::Tag;
use super::source::Source;
use super::taper::taper;
use super::trail::{newest_sample, trail};
use super::{Detail, Particle, StripPoint};
use crate::Instance;
use crate::compile::{Form, LayerPlan};
use crate::cpu::PoolView;
use crate::lanes::*;
use crate::time::Time;

/// Points are tapered this many at a time, while they are still in the nearest cache.
const POINTS_IN_CACHE: usize = 512;
/// A pool of no more particles than this was asked for whole.
const FEWEST_PREFETCHED: usize = 2 * LANES;

/// The particles of one instance's layer, which each have `stride` details, and the order of their strips or points.
pub struct Heads<'a> {
    pub order: &'a [u32],
    pub records: &'a [Particle],
    pub tags: &'a [Tag],
    pub details: &'a [Detail],
    pub stride: usize,
}

impl Heads<'_> {
    /// Gives these points the details of the head at `index`, if it has any, with its random number second in the scale.
    #[inline]
    pub fn copy_details(&self, index: usize, points: Range<usize>, details: &mut [Detail]) {
        for point in points.take_while(|_| self.stride > 0) {
            let copy = &mut details[point * self.stride..][..self.stride];
            copy.copy_from_slice(&self.details[index * self.stride..][..self.stride]);
            copy[0].scale[1] = f32::from(self.records[index].random) / 65535.0;
        }
    }
}

/// Whether a layer's strips begin as white, and not in the colours of their particles.
#[inline]
pub fn is_white(layer: &LayerPlan) -> bool {
    matches!(layer.form, Form::Trail { inherit_color: false, .. })
}

#[inline]
pub fn frame_count(layer: &LayerPlan) -> u32 {
    layer.flipbook.as_ref().map_or(0, |flipbook| flipbook.frames)
}

/// The point that is at a particle. Until its strip is finished, a point's `u` holds its place along that.
#[inline]
pub fn head_point(layer: &LayerPlan, head: &Particle) -> StripPoint {
    StripPoint {
        position: head.position,
        width: head.size,
        color: if is_white(layer) { [u16::MAX; 4] } else { head.color },
        u: 0.0,
        life: head.life,
        frame: ((u32::from(head.frame) * frame_count(layer)) >> 16).min(255) as u8,
        ends: 0,
    }
}

/// Writes a trail or a beam for each of the `heads`. Each point has the layer's details too. Returns how many points
/// that made.
pub fn build(
    instance: &Instance,
    first: &PoolView<'_>,
    layer: &LayerPlan,
    heads: &Heads<'_>,
    out: &mut [StripPoint],
    details: &mut [Detail],
) -> usize {
    let (plan, width, mut beam_taper) = (first.plan, instance.shards[0].pools.width, BeamTaper::new());
    // Details hold a point's colour from before its tint, so only beams with none are tapered as they are made.
    if let (Form::Beam(strip, beam), 0, true) = (&layer.form, layer.details, cfg!(not(web_package))) {
        with_simd!(width, simd => find_taper(simd, strip, beam, &mut beam_taper));
    }
    let (tapers, mut count, mut finished) = (beam_taper.is_empty().then_some(width), 0, 0);
    let trails = plan.columns.history.as_ref().map(|history| (history, newest_sample(first, history, Time::ZERO)));
    for index in heads.order.iter().map(|&index| index as usize) {
        let (head, tag) = (head_point(layer, &heads.records[index]), &heads.tags[index]);
        let other = (tag.shard > 0).then(|| instance.pool_view(&instance.shards[tag.shard as usize], plan));
        let pool_view = other.as_ref().unwrap_or(first);
        let (columns, slot) = (plan.columns.count, tag.slot as usize);
        let group = &pool_view.rows[slot / LANES * columns..][..columns];
        let source = Source { pool_view, group, lane: slot % LANES, width };
        if pool_view.len > FEWEST_PREFETCHED {
            // Each particle of a group asks for its share of the next group's rows.
            let (share, next) = (columns.div_ceil(LANES), (slot / LANES + 1) * columns);
            prefetch(
                pool_view.rows.get(next + share * source.lane..next + share * (source.lane + 1)).unwrap_or_default(),
            );
        }
        prefetch(out.get(count + 64..count + 64 + layer.records_per_particle).unwrap_or_default());
        let points = &mut out[count..];
        let made = match (&layer.form, trails) {
            (Form::Beam(_, plan), _) => beam(&source, (plan, &beam_taper), head, tag.age, points),
            (_, Some((history, newest))) => trail(&source, history, newest, head, Time::from(tag.age as i32), points),
            _ => 0,
        };
        let made = close(&mut points[..made]);
        heads.copy_details(index, count..count + made, details);
        count += made;
        if count - finished >= POINTS_IN_CACHE {
            finish((first, layer), tapers, &mut out[finished..count], &mut details[finished * layer.details..]);
            finished = count;
        }
    }
    finish((first, layer), tapers, &mut out[finished..count], &mut details[finished * layer.details..]);
    count
}

/// Fills in the first details of whole strips, and tiles them. It tapers them if it is given the instructions to use.
pub fn finish(
    (pool_view, layer): (&PoolView<'_>, &LayerPlan),
    tapers: Option<Width>,
    points: &mut [StripPoint],
    details: &mut [Detail],
) {
    if layer.details > 0 {
        for (point, own) in points.iter().zip(details.chunks_exact_mut(layer.details)) {
            let [_, random, _] = if layer.extras.is_some() { own[0].scale } else { [0.0; 3] };
            let age = if layer.extras.is_some() { own[0].age } else { 0.0 };
            let orientation = point.color.map(|channel| f32::from(channel) / 65535.0);
            own[0] = Detail { orientation, scale: [point.u, random, 0.0], age };
        }
    }
    if let Some((width, strip)) = tapers.zip(layer.form.strip()).filter(|_| !points.is_empty()) {
        with_simd!(width, simd => taper(simd, strip, points));
    }
    tile(pool_view, layer, points);
}

/// Marks the ends of a strip, and returns its length, which is 0 if it has too few points to be one.
#[inline]
pub fn close(points: &mut [StripPoint]) -> usize {
    let [first, .., last] = points else { return 0 };
    (first.ends, last.ends) = (StripPoint::FIRST, StripPoint::LAST);
    points.len()
}

/// Replaces each point's `u` with its distance along its strip, in tiles, if the layer has those. A ribbon's runs on across its breaks,
/// unless those are between parents.
pub fn tile(pool_view: &PoolView<'_>, layer: &LayerPlan, points: &mut [StripPoint]) {
    let Some(strip) = layer.form.strip().filter(|strip| strip.tile_length > 0.0) else { return };
    let length = strip.tile_length * pool_view.current.spaces.world_from_emitter.scale;
    let is_ribbon = matches!(layer.form, Form::Ribbon(_)) && !pool_view.plan.is_child;
    let (mut travelled, mut last) = (0.0, Vec3::ZERO);
    for (index, point) in points.iter_mut().enumerate() {
        let position = Vec3::from(point.position);
        let begins = if is_ribbon { index == 0 } else { point.ends & StripPoint::FIRST != 0 };
        travelled = if begins { 0.0 } else { travelled + position.distance(last) };
        (point.u, last) = (travelled / length.max(1e-6), position);
    }
}
