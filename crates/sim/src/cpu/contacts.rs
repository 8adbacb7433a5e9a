//! What a pool keeps about collisions, and what that does to a step.

use glam::Vec3;

use super::live_span::LiveSpan;
use super::pool::{Group, Row};
use crate::lanes::*;
use crate::modules::{Contacts, Obstacles};
use crate::values::columns::{BORN, END};
use crate::values::{Columns, ContactColumns};

/// Notes what a step ran into. Only what is reported in this tick needs the place and the normal of an impact.
#[inline(always)]
pub fn record<S: Simd>(
    group: &mut [Row],
    (all, columns): (&Columns, &ContactColumns),
    contacts: &Contacts<S>,
    live_span: &LiveSpan<S>,
    (tick_length, reports_impacts): (i32, bool),
) {
    let simd = live_span.age.simd;
    // An event must fall inside this tick, which begins just after the age that older particles start it at.
    let earliest = live_span.from + live_span.age.simd_ge(tick_length).select(I::splat(simd, 1), I::splat(simd, 0));
    let hit_age = (live_span.from + to_whole(contacts.share * to_float(live_span.length) + 0.5)).max(earliest);
    let death_age = (live_span.from + to_whole(contacts.lived * to_float(live_span.length) + 0.5)).max(earliest);
    let before = group.whole(simd, columns.hits);
    let hits = contacts.hit.select(((before & !ContactColumns::ASLEEP) + 1).min(ContactColumns::COUNT), before);
    let stuck_hits = hits | ContactColumns::STUCK | contacts.collider << ContactColumns::COLLIDER_SHIFT;
    group.set_bits(columns.hits, contacts.stuck.select(stuck_hits, hits).bitcast());
    group.merge(contacts.hit, columns.age, hit_age.bitcast());
    if cfg!(web_package) || reports_impacts {
        group.merge_vector(contacts.hit, columns.position, contacts.position);
        group.merge_vector(contacts.hit, columns.normal, contacts.normal);
    }
    group.merge(
        contacts.stuck | contacts.resting,
        columns.rest_age,
        group.whole(simd, columns.rest_age).min(live_span.age).bitcast(),
    );
    group.merge(contacts.killed, END, (group.whole(simd, BORN) + death_age).bitcast());
    if let Some(impacts) = all.impacts {
        for lane in set_lanes(contacts.hit.to_bitmask()) {
            let [x, y, z] = contacts.position.lane(lane).to_array().map(f32::to_bits);
            let rows = &mut group[impacts.column_of(hits[lane] as u32)..];
            rows.iter_mut().zip([hit_age[lane] as u32, x, y, z]).for_each(|(row, bits)| row.0[lane] = bits);
        }
    }
}

/// A particle's way through a tick.
pub struct TickPath<S: Simd> {
    pub start: V3<S>,
    pub end: V3<S>,
    pub velocity: V3<S>,
}

/// Has the `stuck` particles follow their colliders, through jumps too. `tick_path` comes with them standing still.
#[inline(always)]
pub fn carry_stuck<S: Simd>(
    group: &mut [Row],
    (hits_column, heading): (usize, Option<usize>),
    obstacles: &Obstacles<'_>,
    (stuck, hits): (Mask<S>, I<S>),
    tick_path: &mut TickPath<S>,
) {
    let simd = hits.simd;
    tick_path.velocity = V3::select(stuck, V3::splat(simd, Vec3::ZERO), tick_path.velocity);
    let stuck_to = (hits & (ContactColumns::STUCK - 1)) >> ContactColumns::COLLIDER_SHIFT;
    for (index, path) in obstacles.paths.iter().enumerate() {
        let own = stuck & stuck_to.simd_eq(index as i32);
        if path.releases {
            group.merge(own, hits_column, (hits & ContactColumns::COUNT).bitcast());
            continue;
        }
        if !(path.jumped || path.moves) || own.all_false() {
            continue;
        }
        let start = (tick_path.start + path.carry(&path.before, &path.start, tick_path.start)).within(FARTHEST);
        let shift = path.carry(&path.start, &path.end, start);
        tick_path.start = V3::select(own, start, tick_path.start);
        tick_path.end = V3::select(own, (start + shift).within(FARTHEST), tick_path.end);
        tick_path.velocity = V3::select(own, (shift * obstacles.ticks_per_second).within(FARTHEST), tick_path.velocity);
        if let Some(column) = heading {
            let turned = path.before.turn_along(&path.end, group.vector(simd, column));
            group.merge_vector(own, column, turned);
        }
    }
}
