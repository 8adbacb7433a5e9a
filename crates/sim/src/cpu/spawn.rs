//! Filling the slots of newborn particles.

use motefx_effect::param::Kind;

use super::frames::placed;
use super::orientation::store_starting_axes;
use super::path::start_path;
use super::pool::{Group, Pool, Row};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Launched, Ordinal};
use crate::play::{AGE_BITS, Birth, CurrentValues, Tick};
use crate::random::{draws, hash_lanes, uniform_lanes};
use crate::time::SECONDS_PER_UNIT;
use crate::values::Slot;
use crate::values::columns::{BORN, END, KEY, POSITION, SERIAL, StoredLook, VELOCITY};

/// Who is born, when and where. All is in pool space.
pub struct Newborn<S: Simd> {
    pub key: U<S>,
    pub serial: U<S>,
    /// In whole units, wrapped.
    pub born: I<S>,
    /// When the clock started that it is born on, if that is its own, and otherwise 0.
    pub clock_start: I<S>,
    /// How much earlier the birth really was, in seconds.
    pub lead: F<S>,
    pub ordinal: Ordinal<S>,
    /// The shape's axes with its scale, that scale alone, and its centre.
    pub axes: [V3<S>; 3],
    pub scale: F<S>,
    pub centre: V3<S>,
    /// What they inherit.
    pub velocity: V3<S>,
    pub size: F<S>,
    pub tint: V3<S>,
}

/// Adds this shard's share of a run.
#[inline]
pub fn spawn_run<S: Simd>(
    simd: S,
    pool: &mut Pool<'_>,
    plan: &Plan,
    current: &CurrentValues,
    birth: &Birth,
    tick: &Tick,
    shard: [u32; 2],
) {
    let Birth { run, part, seed, poses, velocity, added_velocity } = birth;
    let (mut next, stride) = (part.start, shard[1]);
    let mut left = part.len();
    if stride > 1 {
        next += (shard[0] + stride - ((run.serial + u64::from(next)).0 % u64::from(stride)) as u32) % stride;
        left = part.end.saturating_sub(next).div_ceil(stride) as usize;
    }
    if current.density == 0.0 && plan.cap.is_none() {
        return;
    }
    pool.head.dropped += left.saturating_sub(pool.room()) as u64;
    left = left.min(pool.room());
    let (first_axes, moving) = (poses[0].axes(), poses[0] != poses[1]);
    kernel!(simd, {
        while left > 0 {
            let first_lane = pool.head.len % LANES;
            let count = left.min(LANES - first_lane);
            // The spare lanes repeat their neighbours, which a shape that goes lane by lane can skip.
            let nth = (lane_numbers(simd) - first_lane as i32).max(0).min(count as i32 - 1);
            let number = nth.bitcast::<U<S>>() * stride + next;
            let age = run.first_age - number * run.age_step;
            let key = hash_lanes(hash_lanes(number + run.index.wrapped()) ^ *seed);
            let mut newborn = Newborn {
                key,
                serial: number + run.serial.wrapped(),
                born: tick.end.wrapped() - (age >> AGE_BITS).bitcast::<I<S>>(),
                clock_start: I::splat(simd, 0),
                lead: to_float((age & ((1 << AGE_BITS) - 1)).bitcast()) * (SECONDS_PER_UNIT / (1 << AGE_BITS) as f32),
                ordinal: Ordinal { number, count: run.count },
                axes: [V3::splat(simd, first_axes[0]), V3::splat(simd, first_axes[1]), V3::splat(simd, first_axes[2])],
                scale: splat(simd, poses[0].scale),
                centre: V3::splat(simd, poses[0].position),
                velocity: V3::splat(simd, *velocity) * plan.inherit_velocity.number(current.slots(plan), key)
                    + *added_velocity,
                size: splat(simd, 1.0),
                tint: V3::splat(simd, glam::Vec3::ONE),
            };
            if moving {
                let share = to_float(number.bitcast()) / (run.count - 1).max(1) as f32;
                newborn.centre += V3::splat(simd, poses[1].position - poses[0].position) * share;
                newborn.scale += (poses[1].scale - poses[0].scale) * share;
                for ((axis, first), last) in newborn.axes.iter_mut().zip(first_axes).zip(poses[1].axes()) {
                    *axis += V3::splat(simd, last - first) * share;
                }
            }
            if let Some(steps) = plan.launch.places(&current.launch, run.burst) {
                newborn.ordinal.count = steps;
                for lane in 0..LANES {
                    newborn.ordinal.number[lane] = ((run.index + u64::from(number[lane])).0 % u64::from(steps)) as u32;
                }
            }
            let (group, mask) = pool.append(simd, count);
            fill(group, mask, plan, current, &newborn, tick.density);
            if let Some(column) = plan.columns.strand {
                group.merge(mask, column, U::splat(simd, run.strand));
            }
            (next, left) = (next + count as u32 * stride, left - count);
        }
    });
}

/// Writes every column of the lanes of `mask`.
#[inline(always)]
pub fn fill<S: Simd>(
    group: &mut [Row],
    mask: Mask<S>,
    plan: &Plan,
    current: &CurrentValues,
    newborn: &Newborn<S>,
    density: f32,
) {
    let (key, simd, slots, columns) = (newborn.key, newborn.key.simd, current.slots(plan), &plan.columns);
    let density = density * current.density;
    kernel!(simd, {
        let mut life = I::splat(simd, current.lifetime.0);
        if current.lifetime.1 != 0.0 {
            life = (life + to_whole(current.lifetime.1 * uniform_lanes(key, draws::LIFETIME))).max(0);
        }
        if density < 1.0 {
            // One that is thinned out still takes its number, so that the rest are as they would have been.
            life = uniform_lanes(key, draws::THINNING).simd_lt(density).select(life, I::splat(simd, 0));
        }
        let launched =
            plan.launch.apply(slots, &current.launch, key, newborn.ordinal, newborn.born - newborn.clock_start);
        let velocity = (launched.velocity.along(newborn.axes) + newborn.velocity).within(FARTHEST);
        let mut position =
            (newborn.centre + launched.position.along(newborn.axes) + velocity * newborn.lead).within(FARTHEST);
        if plan.orientation.is_stored() || !plan.paths.is_empty() {
            kernel!(simd, {
                let axes = store_starting_axes(group, mask, (plan, slots), &launched, newborn.axes);
                for path in &plan.paths {
                    let (scene, birth) = (current.scene(plan, 0, 0), (key, newborn.ordinal));
                    let place = start_path(group, mask, path, &scene, birth, &axes);
                    position =
                        (position + if path.frame.is_some() { place - newborn.centre } else { place }).within(FARTHEST);
                }
            });
        }
        group.merge(mask, BORN, newborn.born.bitcast());
        group.merge(mask, END, (newborn.born + life).bitcast());
        group.merge(mask, KEY, key);
        group.merge(mask, SERIAL, newborn.serial);
        group.merge_vector(mask, POSITION, position);
        group.merge_vector(mask, VELOCITY, velocity);
        if columns.count > VELOCITY + 3 {
            kernel!(simd, fill_optional(group, mask, plan, slots, (newborn, &launched), life, [position, velocity]));
        }
    });
}

#[inline(always)]
fn fill_optional<S: Simd>(
    group: &mut [Row],
    mask: Mask<S>,
    plan: &Plan,
    slots: &[Slot],
    (newborn, launched): (&Newborn<S>, &Launched<S>),
    life: I<S>,
    [position, velocity]: [V3<S>; 2],
) {
    let (key, columns) = (newborn.key, &plan.columns);
    if let Some(column) = columns.life {
        group.merge(mask, column, life.bitcast());
    }
    if let Some(contact) = columns.contact {
        group.merge(mask, contact.hits, U::splat(key.simd, 0));
        group.merge(mask, contact.rest_age, U::splat(key.simd, i32::MAX as u32));
        group.merge(mask, contact.age, U::splat(key.simd, i32::MIN as u32));
    }
    if let Some(history) = columns.history {
        // A trail starts at its birth point, whatever the slot held before.
        let position = placed(group, columns.frame, position);
        for sample in 0..history.samples {
            group.merge_vector(mask, history.column + 3 * sample, position);
        }
    }
    if let Some(column) = columns.heading {
        group.merge_vector(mask, column, velocity);
    }
    if let Some(column) = columns.birth_scale {
        group.merge(mask, column, newborn.scale.bitcast());
    }
    for &StoredLook { field, column, kind, inherited } in &columns.looks {
        if kind == Kind::Color {
            let [red, green, blue, alpha] = field.color(slots, key);
            let born_on = if inherited { launched.color } else { [splat(key.simd, 1.0); 4] };
            let tint = newborn.tint * V3::new(born_on[0], born_on[1], born_on[2]);
            group.merge_vector(mask, column, V3::new(red, green, blue) * tint);
            group.merge(mask, column + 3, (alpha * born_on[3]).bitcast());
        } else if kind == Kind::Vector {
            group.merge_vector(mask, column, field.vector(slots, key));
        } else {
            let factor = if inherited { newborn.size } else { splat(key.simd, 1.0) };
            group.merge(mask, column, (field.number(slots, key) * factor).min(1e9).bitcast());
        }
    }
}
