//! The points of one particle's trail.

use glam::Vec3;

use super::StripPoint;
use super::source::Source;
use crate::cpu::{PoolView, Row};
use crate::lanes::LANES;
use crate::time::Time;
use crate::values::columns::{BORN, END, Impacts};
use crate::values::{ContactColumns, History};

/// Which of its samples a particle took last, and how many units before the time shown.
pub fn newest_sample(pool_view: &PoolView<'_>, history: &History, dead_for: Time) -> (usize, Time) {
    let number = (pool_view.now() - dead_for - Time::UNIT) / history.interval;
    (number.rem_euclid(history.samples as i64) as usize, pool_view.now() - history.interval * number)
}

/// The impacts that a particle of this age remembers, from the latest: how long ago each was, and its first column.
#[inline]
pub fn impacts(source: &Source<'_>, age: Time) -> impl Iterator<Item = (Time, usize)> {
    let columns = &source.pool_view.plan.columns;
    let (impacts, hits) = match columns.impacts.zip(columns.contact) {
        Some((impacts, contact)) => (impacts, source.bits(contact.hits) & ContactColumns::COUNT as u32),
        None => (Impacts { column: 0, count: 0 }, 0),
    };
    (hits.saturating_sub(impacts.count as u32)..hits).rev().map(move |number| {
        let column = impacts.column_of(number + 1);
        (age - Time::from(source.bits(column) as i32), column)
    })
}

/// From the particle back through its samples and impacts, to where it was a trail's duration ago or else to its birth.
/// Times here are before the time shown. `newest` is that of the living, who share it, since dividing is slow.
#[inline]
pub fn trail(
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
    for point in &mut out[1..] {
        if ago >= reach {
            break;
        }
        let ([x, y, z], u) = (place(&samples[sample]).map(f32::to_bits), (ago.wrapped() as f32 * per_unit).to_bits());
        *point = bytemuck::cast([x, y, z, width, red_green, blue_alpha, u, others]);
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
    for (ago, column) in impacts(source, age).take_while(|&(ago, _)| ago < reach + interval) {
        let position = Vec3::from([1, 2, 3].map(|axis| f32::from_bits(source.bits(column + axis))));
        let position = pool_view.current.spaces.world_from_pool.point(position).into();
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
