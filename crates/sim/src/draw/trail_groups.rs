//! The points of a whole group of particles' trails at once. They are the same as those that `trail` makes one by one.
//!
//! All particles take their samples at the same ticks, so one row of a pool is one point of each of a group's trails.
//! Impacts come at any time, so a trail that goes through one is still made alone.

use super::source::Source;
use super::strips::{close, frame_count, head_point, is_white};
use super::taper::{factors_at, taper, tapered};
use super::trail::{impacts, newest_sample, trail};
use super::{Particle, StripPoint};
use crate::compile::{Form, LayerPlan, StripPlan};
use crate::cpu::{Group, PoolView, Row};
use crate::lanes::*;
use crate::pose::Quats;
use crate::time::Time;
use crate::values::History;
use crate::values::columns::{BORN, END};

/// The trails of a pool. Times here are in units before the time shown.
pub struct TrailGroups<'a> {
    pool_view: &'a PoolView<'a>,
    layer: &'a LayerPlan,
    width: Width,
    history: &'a History,
    strip: &'a StripPlan,
    /// The place and the time of the newest sample.
    newest: (usize, i32),
}

/// From when to when each of a group's trails goes. Those that do not show have no length.
#[derive(Clone, Copy)]
struct Spans<S: Simd> {
    age: I<S>,
    from: I<S>,
    to: I<S>,
}

impl<'a> TrailGroups<'a> {
    /// `None` unless the layer is of trails that have no details.
    pub fn new(pool_view: &'a PoolView<'a>, layer: &'a LayerPlan, width: Width) -> Option<Self> {
        let (columns, Form::Trail { strip, .. }) = (&pool_view.plan.columns, &layer.form) else {
            return None;
        };
        let history = columns.history.as_ref().filter(|_| layer.details == 0)?;
        let (sample, ago) = newest_sample(pool_view, history, Time::ZERO);
        Some(Self { pool_view, layer, width, history, strip, newest: (sample, ago.wrapped()) })
    }

    /// Writes the tapered trails in this `order` of their slots, given a record and a spare word for each slot. Returns how
    /// many points they have.
    pub fn write<S: Simd>(
        &self,
        simd: S,
        heads: &[Particle],
        (order, starts): (&[u32], &mut [u32]),
        out: &mut [StripPoint],
    ) -> usize {
        kernel!(simd, {
            for ((group, used), counts) in self.pool_view.groups().zip(starts.as_chunks_mut().0) {
                let spans = self.spans(simd, group, used);
                self.count(spans).bitcast::<U<S>>().store_array(counts);
                for lane in set_lanes(self.have_impacts(group, spans).to_bitmask()) {
                    let within = Time::from(spans.from[lane] + 1)..Time::from(spans.to[lane]);
                    let source = Source { pool_view: self.pool_view, group, lane, width: self.width };
                    let each = impacts(&source, spans.age[lane].into()).take_while(|(ago, _)| *ago < within.end);
                    counts[lane] += each.filter(|(ago, _)| within.contains(ago)).count() as u32;
                }
            }
        });
        let total =
            order.iter().fold(0, |before, &slot| before + std::mem::replace(&mut starts[slot as usize], before));
        let (heads, starts) = (heads.as_chunks::<LANES>().0, starts.as_chunks::<LANES>().0);
        let (columns, mut soon) = (self.pool_view.plan.columns.count, self.pool_view.rows);
        kernel!(simd, {
            for (index, ((group, used), heads)) in self.pool_view.groups().zip(heads).enumerate() {
                soon = &soon[columns..];
                let next = soon.get(..columns).map(|group| (group, starts[index + 1][0] as usize));
                let (words, spans) = (load_records(simd, bytemuck::cast_slice(heads)), self.spans(simd, group, used));
                let alone = self.have_impacts(group, spans);
                let together = Spans { to: alone.select(spans.from, spans.to), ..spans };
                self.write_group((group, next), together, words, U::load_array_ref(simd, &starts[index]), out);
                for lane in set_lanes(alone.to_bitmask()) {
                    let source = Source { pool_view: self.pool_view, group, lane, width: self.width };
                    let own = &mut out[starts[index][lane] as usize..];
                    self.write_alone(simd, &source, &heads[lane], spans.age[lane].into(), own);
                }
            }
        });
        total as usize
    }

    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, group: &[Row], used: u64) -> Spans<S> {
        let duration = self.history.duration.wrapped();
        let (age, present) = self.pool_view.present(simd, group, duration);
        let from = (age - (group.whole(simd, END) - group.whole(simd, BORN))).max(0);
        Spans { age, from, to: Mask::from_bitmask(simd, present & used).select(age.min(duration), from) }
    }

    /// Those that show, and may go through an impact or end just short of one.
    #[inline(always)]
    fn have_impacts<S: Simd>(&self, group: &[Row], Spans { age, from, to }: Spans<S>) -> Mask<S> {
        let columns = &self.pool_view.plan.columns;
        let Some((_, contact)) = columns.impacts.zip(columns.contact) else { return Mask::splat(age.simd, false) };
        to.simd_gt(from) & group.whole(age.simd, contact.age).simd_gt(age - to - self.history.interval.wrapped())
    }

    #[inline(never)]
    fn write_alone<S: Simd>(&self, simd: S, source: &Source<'_>, head: &Particle, age: Time, out: &mut [StripPoint]) {
        let newest = (self.newest.0, self.newest.1.into());
        let count = trail(source, self.history, newest, head_point(self.layer, head), age, out);
        close(&mut out[..count]);
        taper(simd, self.strip, &mut out[..count]);
    }

    /// Each has its head, the samples within its span, and its tail.
    #[inline(always)]
    fn count<S: Simd>(&self, Spans { from, to, .. }: Spans<S>) -> I<S> {
        let (zero, one) = (I::splat(from.simd, 0), I::splat(from.simd, 1));
        let (mut count, mut ago) = (to.simd_gt(from).select(one + one, zero), self.newest.1);
        while ago < self.history.duration.wrapped() {
            count += (from.simd_lt(ago) & to.simd_gt(ago)).select(one, zero);
            ago += self.history.interval.wrapped();
        }
        count
    }

    /// Meanwhile it asks for the `next` group, and for the points from where its first trail begins.
    #[inline(always)]
    fn write_group<S: Simd>(
        &self,
        (group, mut next): (&[Row], Option<(&[Row], usize)>),
        Spans { age, from, to }: Spans<S>,
        [x, y, z, width, red_green, blue_alpha, turn_life, frame]: [U<S>; 8],
        mut places: U<S>,
        out: &mut [StripPoint],
    ) {
        let (simd, history, shows) = (age.simd, self.history, to.simd_gt(from));
        let Some(first_lane) = set_lanes(shows.to_bitmask()).next() else { return };
        let white = U::splat(simd, u32::MAX);
        let looks = if is_white(self.layer) { [width, white, white] } else { [width, red_green, blue_alpha] };
        let others = turn_life >> 16 | (((frame & 0xffff) * frame_count(self.layer)) >> 16).min(255) << 16;
        let (per_unit, head) = (1.0 / to_float(to.max(1)), V3::new(x.bitcast(), y.bitcast(), z.bitcast()));
        // Lanes with no point to write put theirs here, where a head is written last of all.
        let (heads, unused) = (places, U::splat(simd, places[first_lane]));
        let (mut last, mut beyond, mut beyond_ago, mut waiting) = (head, head, from, shows);
        let (mut sample, mut ago) = self.newest;
        places += 1;
        while waiting.any_true() {
            let column = history.column + 3 * sample;
            if let Some((rows, place)) = &mut next {
                prefetch(&rows[column..column + 3]);
                prefetch(out.get(*place..*place + LANES).unwrap_or_default());
                *place += LANES;
            }
            let (position, passed) = (self.in_world(group.vector(simd, column)), waiting & to.simd_le(ago));
            beyond = V3::select(passed, position, beyond);
            beyond_ago = passed.select(I::splat(simd, ago), beyond_ago);
            waiting &= !passed;
            let within = waiting & from.simd_lt(ago);
            if within.any_true() {
                let points = self.points(position, looks, per_unit * ago as f32, others);
                let places = within.select(places, unused);
                for lane in 0..LANES {
                    out[places[lane] as usize] = points[lane];
                }
            }
            (last, places) = (V3::select(within, position, last), within.select(places + 1, places));
            (sample, ago) = (sample.checked_sub(1).unwrap_or(history.samples - 1), ago + history.interval.wrapped());
        }
        // The tail lies between two samples. One from before the birth holds the birth point.
        let (newer, older) = ((beyond_ago - history.interval.wrapped()).max(from), beyond_ago.min(age));
        let tail = last + (beyond - last) * (to_float(to - newer) / to_float(older - newer));
        for end in [StripPoint::LAST, StripPoint::FIRST] {
            let (places, position, along) = match end {
                StripPoint::LAST => (places, tail, splat(simd, 1.0)),
                _ => (heads, head, to_float(from) * per_unit),
            };
            let points = self.points(position, looks, along, others | u32::from(end) << 24);
            for lane in set_lanes(shows.to_bitmask()) {
                out[places[lane] as usize] = points[lane];
            }
        }
    }

    #[inline(always)]
    fn in_world<S: Simd>(&self, point: V3<S>) -> V3<S> {
        let spaces = &self.pool_view.current.spaces;
        if spaces.pool_is_world {
            return point;
        }
        let pose = &spaces.world_from_pool;
        let skewed = match pose.skew {
            Some(skew) => point.turned([skew.x_axis, skew.y_axis, skew.z_axis]),
            None => point,
        };
        Quats::splat(point.x.simd, pose.turn).apply(skewed) * pose.scale + pose.position
    }

    #[inline(always)]
    fn points<S: Simd>(&self, position: V3<S>, looks: [U<S>; 3], along: F<S>, others: U<S>) -> [StripPoint; LANES] {
        let [width, red_green, blue_alpha] = tapered(looks, factors_at(self.strip, along));
        let (x, y, z) = (position.x.bitcast(), position.y.bitcast(), position.z.bitcast());
        let mut points = [StripPoint::default(); LANES];
        store_records(
            [x, y, z, width, red_green, blue_alpha, along.bitcast(), others],
            bytemuck::cast_slice_mut(&mut points),
        );
        points
    }
}
