//! Trails, ribbons and beams, as rows of points.

use glam::Vec3;
use motefx_effect::model::Frame;

use super::pack::Tag;
use super::{Detail, Particle, StripPoint};
use crate::Instance;
use crate::compile::{BeamPlan, Form, LayerPlan, StripPlan};
use crate::cpu::{PoolView, Row};
use crate::lanes::*;
use crate::pose::{Quat, direction};
use crate::random::{GOLDEN, component, draws, hash, hash_lanes, mix as mix_bits, uniform_lanes};
use crate::time::Time;
use crate::values::columns::{BORN, END, KEY};
use crate::values::{ContactColumns, History};

/// Points are shaped this many at a time, while they are still in the nearest cache.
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
        with_simd!(instance.shards[0].pools.width, simd => shape(simd, strip, points));
        if strip.tile_length > 0.0 {
            let is_ribbon = matches!(layer.form, Form::Ribbon(_)) && !plan.is_child;
            tile(strip.tile_length * first.current.spaces.world_from_emitter.scale, is_ribbon, points);
        }
    };
    let (mut count, mut finished) = (0, 0);
    if let Form::Ribbon(_) = layer.form {
        let (mut piece, mut piece_strand) = (0, 0);
        for (head, tag, own_details) in heads {
            let own = strand.map_or(0, |column| tag.read(instance, plan, column));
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
                width: instance.shards[0].pools.width,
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
            let points = &mut out[count..count + layer.records_per_particle];
            let made = match (&layer.form, trails) {
                (Form::Beam(_, plan), _) => beam(&source, plan, point(head), tag.age, points),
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

/// The particle that a strip belongs to.
struct Source<'a> {
    pool_view: &'a PoolView<'a>,
    group: &'a [Row],
    lane: usize,
    width: Width,
}

impl Source<'_> {
    #[inline]
    fn bits(&self, column: usize) -> u32 {
        self.group[column].0[self.lane]
    }

    /// The age and the place of each impact that it remembers, from the latest.
    #[inline]
    fn impacts(&self) -> impl Iterator<Item = (Time, Vec3)> {
        let columns = &self.pool_view.plan.columns;
        columns.impacts.zip(columns.contact).into_iter().flat_map(move |(impacts, contact)| {
            let hits = self.bits(contact.hits) & ContactColumns::COUNT as u32;
            (1..=hits).rev().take(impacts.count).map(move |number| {
                let column = impacts.column_of(number);
                (
                    Time::from(self.bits(column) as i32),
                    [1, 2, 3].map(|axis| f32::from_bits(self.bits(column + axis))).into(),
                )
            })
        })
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

/// Which of its samples a particle took last, and how many units before the time shown.
fn newest_sample(pool_view: &PoolView<'_>, history: &History, dead_for: Time) -> (usize, Time) {
    let number = (pool_view.now() - dead_for - Time::UNIT) / history.interval;
    (number.rem_euclid(history.samples as i64) as usize, pool_view.now() - history.interval * number)
}

/// From the particle back through its samples and impacts, to where it was a trail's duration ago or else to its birth.
/// Times here are before the time shown. `newest` is that of the living, who share it, since dividing is slow.
#[inline]
fn trail(
    source: &Source<'_>,
    history: &History,
    newest: (usize, Time),
    head: StripPoint,
    age: Time,
    out: &mut [StripPoint],
) -> usize {
    let (pool_view, interval) = (source.pool_view, history.interval);
    let dead_for = (age - Time::from(source.bits(END).wrapping_sub(source.bits(BORN)) as i32)).max(Time::ZERO);
    let reach = age.min(history.duration);
    if reach <= dead_for {
        return 0;
    }
    let per_unit = 1.0 / reach.units() as f32;
    out[0] = StripPoint { u: dead_for.units() as f32 * per_unit, ..head };
    let (samples, lane) =
        (source.group[history.column..][..3 * history.samples].as_chunks::<3>().0, source.lane % LANES);
    let place = |[x, y, z]: &[Row; 3]| [x, y, z].map(|row| f32::from_bits(row.0[lane]));
    let (mut sample, mut ago) =
        if dead_for == Time::ZERO { newest } else { newest_sample(pool_view, history, dead_for) };
    // Whole words take fewer stores than the fields would.
    let [_, _, _, width, red_green, blue_alpha, _, others]: [u32; 8] = bytemuck::cast(head);
    let mut count = 1;
    while ago < reach {
        let ([x, y, z], u) = (place(&samples[sample]).map(f32::to_bits), (ago.wrapped() as f32 * per_unit).to_bits());
        out[count] = bytemuck::cast([x, y, z, width, red_green, blue_alpha, u, others]);
        (count, ago, sample) = (count + 1, ago + interval, if sample == 0 { samples.len() } else { sample } - 1);
    }
    out[count] = StripPoint { position: place(&samples[sample]), u: 1.0, ..head };
    if !pool_view.current.spaces.pool_is_world {
        out[1..=count].iter_mut().for_each(|point| {
            point.position = pool_view.current.spaces.world_from_pool.point(point.position.into()).into()
        });
    }
    // The tail lies between two samples. One from before the birth holds the birth point.
    let (mut newer, mut older) = (if count == 1 { dead_for } else { ago - interval }, ago.min(age));
    for (hit_age, position) in source.impacts() {
        let (ago, position) = (age - hit_age, pool_view.current.spaces.world_from_pool.point(position).into());
        if (reach..older).contains(&ago) {
            (older, out[count].position) = (ago, position);
        } else if (dead_for + Time::UNIT..reach).contains(&ago) {
            let u = ago.units() as f32 * per_unit;
            let place = 1 + out[1..count].partition_point(|point| point.u <= u);
            out.copy_within(place..=count, place + 1);
            (out[place], newer, count) = (StripPoint { position, u, ..head }, newer.max(ago), count + 1);
        }
    }
    let (last, beyond) = (Vec3::from(out[count - 1].position), Vec3::from(out[count].position));
    out[count].position =
        (last + (beyond - last) * ((reach - newer).units() as f32 / (older - newer).units() as f32)).into();
    count + 1
}

/// From the particle to the beam's end, displaced sideways by two scales of noise that fade out at both ends.
fn beam(source: &Source<'_>, plan: &BeamPlan, head: StripPoint, age: u32, out: &mut [StripPoint]) -> usize {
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
    let [across, _, other] = Quat::between(Vec3::Y, direction(end - start)).axes();
    let jitter = plan.jitter.one(slots, key, 0) * current.spaces.world_from_emitter.scale;
    let form = mix_bits(key, (Time::from(age as i32).seconds() * f64::from(plan.jitter_rate)) as u32);
    let [_, _, _, width, red_green, blue_alpha, _, others]: [u32; 8] = bytemuck::cast(head);
    with_simd!(source.width, simd => kernel!(simd, {
        let mut group = [StripPoint::default(); LANES];
        for (first, points) in (0..).step_by(LANES).zip(out.chunks_mut(LANES)) {
            let index = lane_numbers(simd) + first;
            let u = to_float(index) / plan.segments as f32;
            let mut position = V3::splat(simd, end - start) * u + start;
            if jitter > 0.0 {
                let (coarse, share) = (!(index >> 2), to_float(index & 3) * 0.25);
                let [before, after] = [kink(form, coarse, [across, other]), kink(form, coarse - 1, [across, other])];
                let offset = (before * (1.0 - share) + after * share) * 0.7 + kink(form, index, [across, other]) * 0.3;
                position += offset * (jitter * (u.min(1.0 - u) * 5.0).min(1.0));
            }
            let (x, y, z) = (position.x.bitcast(), position.y.bitcast(), position.z.bitcast());
            let (width, others) = (U::splat(simd, width), U::splat(simd, others));
            let words = [x, y, z, width, U::splat(simd, red_green), U::splat(simd, blue_alpha), u.bitcast(), others];
            let is_whole = points.len() == LANES;
            store_records(words, bytemuck::cast_slice_mut(if is_whole { &mut *points } else { &mut group }));
            if !is_whole {
                points.copy_from_slice(&group[..points.len()]);
            }
        }
    }));
    out.len()
}

/// How far to the side a beam of this `form` is at these knots.
#[cfg_attr(not(web_package), inline(always))]
fn kink<S: Simd>(form: u32, knots: I<S>, [across, other]: [Vec3; 2]) -> V3<S> {
    let (simd, key) = (knots.simd, hash_lanes(knots.bitcast::<U<S>>() ^ hash(form.wrapping_add(GOLDEN))));
    V3::splat(simd, across) * (uniform_lanes(key, draws::JITTER) * 2.0 - 1.0)
        + V3::splat(simd, other) * (uniform_lanes(key, component(draws::JITTER, 1)) * 2.0 - 1.0)
}

/// Applies the width and the tint along each strip.
fn shape<S: Simd>(simd: S, strip: &StripPlan, points: &mut [StripPoint]) {
    let (whole, rest) = points.as_chunks_mut::<LANES>();
    let mut last = [[StripPoint::default(); LANES]];
    last[0][..rest.len()].copy_from_slice(rest);
    kernel!(simd, {
        for points in whole.iter_mut().chain(&mut last[..rest.len().min(1)]) {
            let words: &mut [u32] = bytemuck::cast_slice_mut(points);
            let [x, y, z, width, red_green, blue_alpha, u, others] = load_records(simd, words);
            let (along, key) = (u.bitcast::<F<S>>(), U::splat(simd, 0));
            let width = width.bitcast::<F<S>>() * strip.width.number(along, key).max(0.0);
            let [red, green, blue, alpha] = strip.tint.sample(along, key);
            store_records(
                [x, y, z, width.bitcast(), tinted(red_green, red, green), tinted(blue_alpha, blue, alpha), u, others],
                words,
            );
        }
    });
    rest.copy_from_slice(&last[0][..rest.len()]);
}

/// Multiplies the two 16-bit channels of `pair`.
#[inline(always)]
fn tinted<S: Simd>(pair: U<S>, low: F<S>, high: F<S>) -> U<S> {
    let low = to_whole(to_float((pair & 0xffff).bitcast()) * clamp(low, 0.0, 1.0) + 0.5);
    let high = to_whole(to_float((pair >> 16).bitcast()) * clamp(high, 0.0, 1.0) + 0.5);
    (low | high << 16).bitcast()
}

/// Replaces each point's `u` with its distance along its strip, in tiles. A ribbon's runs on across its breaks,
/// unless those are between parents.
fn tile(length: f32, is_ribbon: bool, points: &mut [StripPoint]) {
    let (mut travelled, mut last) = (0.0, Vec3::ZERO);
    for (index, point) in points.iter_mut().enumerate() {
        let position = Vec3::from(point.position);
        let begins = if is_ribbon { index == 0 } else { point.ends & StripPoint::FIRST != 0 };
        travelled = if begins { 0.0 } else { travelled + position.distance(last) };
        (point.u, last) = (travelled / length.max(1e-6), position);
    }
}
