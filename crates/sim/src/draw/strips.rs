//! Trails, ribbons and beams, as rows of points.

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

/// Writes the strips of the particles `heads`, in their order. A ribbon breaks where the column `strand` changes.
/// Each point has the layer's details too, from those of its head if that has any. Returns how many points that made.
pub fn build<'a>(
    instance: &Instance,
    first: &PoolView<'_>,
    layer: &LayerPlan,
    strand: Option<usize>,
    heads: impl Iterator<Item = (&'a Particle, &'a Tag, &'a [Detail])>,
    out: &mut [StripPoint],
    details: &mut [Detail],
) -> usize {
    let Some(strip) = layer.form.strip() else { return 0 };
    let plan = first.plan;
    let frames = layer.flipbook.as_ref().map_or(0, |flipbook| flipbook.frames);
    // Until the strips are tapered, each point's `u` holds its place along its strip.
    let point = |head: &Particle| StripPoint {
        position: head.position,
        width: head.size,
        color: if matches!(layer.form, Form::Trail { inherit_color: false, .. }) { [u16::MAX; 4] } else { head.color },
        u: 0.0,
        life: head.life,
        frame: ((u32::from(head.frame) * frames) >> 16).min(255) as u8,
        ends: 0,
    };
    // Details hold a point's colour from before its tint, so only beams with none are tapered as they are made.
    let (width, mut beam_taper) = (instance.shards[0].pools.width, BeamTaper::new());
    if let (Form::Beam(_, beam), 0, true) = (&layer.form, layer.details, cfg!(not(web_package))) {
        with_simd!(width, simd => find_taper(simd, strip, beam, &mut beam_taper));
    }
    let finish = |points: &mut [StripPoint], first_point: usize, details: &mut [Detail]| {
        if layer.details > 0 {
            for (point, own) in
                points.iter().zip(details[first_point * layer.details..].chunks_exact_mut(layer.details))
            {
                let [_, random, _] = if layer.extras.is_some() { own[0].scale } else { [0.0; 3] };
                let age = if layer.extras.is_some() { own[0].age } else { 0.0 };
                let orientation = point.color.map(|channel| f32::from(channel) / 65535.0);
                own[0] = Detail { orientation, scale: [point.u, random, 0.0], age };
            }
        }
        if beam_taper.is_empty() {
            with_simd!(width, simd => taper(simd, strip, points));
        }
        tile(first, layer, points);
    };
    let (mut count, mut finished) = (0, 0);
    if let Form::Ribbon(_) = layer.form {
        let (mut piece, mut piece_strand) = (0, 0);
        for (head, tag, own_details) in heads {
            let own = strand.map_or(0, |column| tag.read(instance, first, column));
            if std::mem::replace(&mut piece_strand, own) != own {
                close_ribbon(&mut out[std::mem::replace(&mut piece, count)..count]);
            }
            out[count] = point(head);
            if strip.twist.is_some() {
                out[count].width *= own_details[0].scale[0];
            }
            copy_details(head, own_details, count..count + 1, details);
            count += 1;
        }
        close_ribbon(&mut out[piece..count]);
        if count < 2 {
            return 0;
        }
    } else {
        let trails = plan.columns.history.as_ref().map(|history| (history, newest_sample(first, history, Time::ZERO)));
        for (head, tag, own_details) in heads {
            let other = (tag.shard > 0).then(|| instance.pool_view(&instance.shards[tag.shard as usize], plan));
            let pool_view = other.as_ref().unwrap_or(first);
            let (columns, slot) = (plan.columns.count, tag.slot as usize);
            let source = Source {
                pool_view,
                group: &pool_view.rows[slot / LANES * columns..][..columns],
                lane: slot % LANES,
                width,
            };
            if pool_view.len > FEWEST_PREFETCHED {
                // Each particle of a group asks for its share of the next group's rows.
                let (share, next) = (columns.div_ceil(LANES), (slot / LANES + 1) * columns);
                prefetch(
                    pool_view
                        .rows
                        .get(next + share * source.lane..next + share * (source.lane + 1))
                        .unwrap_or_default(),
                );
            }
            prefetch(out.get(count + 64..count + 64 + layer.records_per_particle).unwrap_or_default());
            let points = &mut out[count..];
            let made = match (&layer.form, trails) {
                (Form::Beam(_, plan), _) => beam(&source, (plan, &beam_taper), point(head), tag.age, points),
                (_, Some((history, newest))) => {
                    trail(&source, history, newest, point(head), Time::from(tag.age as i32), points)
                }
                _ => 0,
            };
            let made = close(&mut points[..made]);
            copy_details(head, own_details, count..count + made, details);
            count += made;
            if count - finished >= POINTS_IN_CACHE {
                finish(&mut out[finished..count], finished, details);
                finished = count;
            }
        }
    }
    finish(&mut out[finished..count], finished, details);
    count
}

/// Gives these points their head's details, if it has any, with its random number second in the scale.
#[inline]
fn copy_details(head: &Particle, own: &[Detail], points: std::ops::Range<usize>, details: &mut [Detail]) {
    if own.is_empty() {
        return;
    }
    for point in points {
        let copy = &mut details[point * own.len()..][..own.len()];
        copy.copy_from_slice(own);
        copy[0].scale[1] = f32::from(head.random) / 65535.0;
    }
}

/// Marks the ends of a strip, and returns its length, which is 0 if it has too few points to be one.
#[inline]
fn close(points: &mut [StripPoint]) -> usize {
    let [first, .., last] = points else { return 0 };
    (first.ends, last.ends) = (StripPoint::FIRST, StripPoint::LAST);
    points.len()
}

/// Makes a strip of one unbroken piece of a ribbon. A lone point is both its ends, and draws nothing.
fn close_ribbon(points: &mut [StripPoint]) {
    let last = points.len().saturating_sub(1);
    for (index, point) in points.iter_mut().enumerate() {
        point.u = index as f32 / last.max(1) as f32;
        point.ends = (StripPoint::FIRST * u8::from(index == 0)) | (StripPoint::LAST * u8::from(index == last));
    }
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
