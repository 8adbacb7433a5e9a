//! Turning pools into records.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::frames::frame_bits;
use super::{Detail, Particle, extras};
use crate::Instance;
use crate::compile::{Form, LayerPlan, Plan};
use crate::cpu::{BLOCK, Evaluated, Group, PoolView, Row, groups};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::pose::{Quat, Quats, direction};
use crate::values::columns::SERIAL;

/// What a record is ordered by, and where it came from.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Tag {
    /// In units.
    pub age: u32,
    /// Orders those of one age: it rises with the birth number, and for children with no ribbon it is the key.
    pub rank: u32,
    pub shard: u32,
    pub slot: u32,
}

impl Tag {
    /// A column of the particle that it came from.
    #[inline]
    pub fn read(&self, instance: &Instance, plan: &Plan, column: usize) -> u32 {
        let (rows, slot) = (instance.shards[self.shard as usize].pools.rows(plan).1, self.slot as usize);
        rows[slot / LANES * plan.columns.count + column].0[slot % LANES]
    }
}

/// Where records go. `details` and `tags` are empty if they are not wanted; otherwise they run beside `particles`.
pub struct Out<'a> {
    pub particles: &'a mut [Particle],
    pub details: &'a mut [Detail],
    /// How many details each particle has.
    pub stride: usize,
    pub tags: &'a mut [Tag],
}

impl Out<'_> {
    /// The room after its first `count` records.
    #[inline]
    pub fn after(&mut self, count: usize) -> Out<'_> {
        let (details, tags) =
            (&mut self.details[count * self.stride..], self.tags.get_mut(count..).unwrap_or_default());
        Out { particles: &mut self.particles[count..], details, stride: self.stride, tags }
    }

    /// Puts these at its start, and returns how many records that is.
    #[inline]
    pub fn copy_from(self, (particles, details, tags): (&[Particle], &[Detail], &[Tag])) -> usize {
        self.particles[..particles.len()].copy_from_slice(particles);
        self.details[..details.len()].copy_from_slice(details);
        self.tags[..tags.len()].copy_from_slice(tags);
        particles.len()
    }

    /// Of the group of records at `start`, keeps those that are `present`, at its front. Returns how many that is.
    #[inline(always)]
    fn close_gaps(&mut self, start: usize, present: u64) -> usize {
        let kept = present.count_ones() as usize;
        let (mut gaps, mut spare) = (!present & ((1 << kept) - 1), present >> kept << kept);
        while gaps != 0 {
            let (gap, from) = (start + gaps.trailing_zeros() as usize, start + spare.trailing_zeros() as usize);
            self.copy(from..from + 1, gap);
            (gaps, spare) = (gaps & (gaps - 1), spare & (spare - 1));
        }
        kept
    }

    #[inline(always)]
    fn copy(&mut self, from: std::ops::Range<usize>, to: usize) {
        self.particles.copy_within(from.clone(), to);
        if !self.details.is_empty() {
            self.details.copy_within(from.start * self.stride..from.end * self.stride, to * self.stride);
        }
        if !self.tags.is_empty() {
            self.tags.copy_within(from, to);
        }
    }
}

/// Writes a record for each particle that the layer shows now, in no order. Returns how many. `first` is the view of the
/// first shard.
#[inline]
pub fn pack_instance(instance: &Instance, first: &PoolView<'_>, layer: &LayerPlan, mut out: Out<'_>) -> usize {
    #[cfg(feature = "threads")]
    if instance.shards.len() > 1 {
        return pack_shards(instance, first.plan, layer, 0, &instance.shards, &mut out);
    }
    with_simd!(instance.shards[0].pools.width, simd => pack(simd, first, layer, 0, &mut out))
}

#[cfg(feature = "threads")]
fn pack_shards(
    instance: &Instance,
    plan: &Plan,
    layer: &LayerPlan,
    first: u32,
    shards: &[crate::instance::Shard],
    out: &mut Out<'_>,
) -> usize {
    match shards {
        [shard] => {
            with_simd!(shard.pools.width, simd => pack(simd, &instance.pool_view(shard, plan), layer, first, out))
        }
        [_, _, ..] => {
            fn split<T>(records: &mut [T], at: usize) -> (&mut [T], &mut [T]) {
                records.split_at_mut(at.min(records.len()))
            }
            let (left, right) = shards.split_at(shards.len() / 2);
            let room: usize = left.iter().map(|shard| instance.pool_view(shard, plan).len + LANES).sum();
            let (particles, details, tags) =
                (split(out.particles, room), split(out.details, room * out.stride), split(out.tags, room));
            let mut before = Out { particles: particles.0, details: details.0, stride: out.stride, tags: tags.0 };
            let mut after = Out { particles: particles.1, details: details.1, stride: out.stride, tags: tags.1 };
            let mut pack_left = || pack_shards(instance, plan, layer, first, left, &mut before);
            let mut pack_right = || pack_shards(instance, plan, layer, first + left.len() as u32, right, &mut after);
            let (some, more) = match instance.is_worth_threads((room / left.len() * shards.len()) as u64) {
                true => rayon::join(pack_left, pack_right),
                false => (pack_left(), pack_right()),
            };
            // The last records of the second half fill the gap after the first.
            if more > 0 {
                out.copy(room + more - (room - some).min(more)..room + more, some);
            }
            some + more
        }
        _ => 0,
    }
}

fn pack<S: Simd>(simd: S, pool_view: &PoolView<'_>, layer: &LayerPlan, shard: u32, out: &mut Out<'_>) -> usize {
    let after_death = if matches!(layer.form, Form::Trail { .. }) { pool_view.plan.after_death().wrapped() } else { 0 };
    let columns = pool_view.plan.columns.count;
    if pool_view.len == 0 {
        return 0;
    }
    let placing = Placing::new(pool_view, layer);
    kernel!(simd, {
        let (mut count, mut first, mut block, mut soon) = (0, 0, Evaluated::new(), pool_view.rows);
        while let Some(rows) = soon.split_off(..soon.len().min(BLOCK * columns)).filter(|rows| !rows.is_empty()) {
            pool_view.evaluate(simd, (rows, soon), None, &mut block, !out.details.is_empty());
            for (drawn, group) in block.iter().zip(groups(rows, columns)) {
                prefetch(out.particles.get(count + BLOCK * LANES..count + (BLOCK + 1) * LANES).unwrap_or_default());
                store_records(
                    particle_words(pool_view, layer, &placing, drawn),
                    bytemuck::cast_slice_mut(&mut out.particles[count..count + LANES]),
                );
                if !out.details.is_empty() {
                    let details = &mut out.details[count * out.stride..][..LANES * out.stride];
                    match &layer.extras {
                        None => write_details(pool_view, layer, group, drawn, details),
                        Some(own) => {
                            let mut firsts = [Detail::default(); LANES];
                            write_details(pool_view, layer, group, drawn, &mut firsts);
                            extras::write(pool_view, (layer, own), (group, drawn), &mut firsts, details);
                        }
                    }
                }
                if !out.tags.is_empty() {
                    let rank = if let Some(column) = pool_view.plan.parent_strand() {
                        group.bits(simd, SERIAL) - group.bits(simd, column)
                    } else if pool_view.plan.is_child {
                        drawn.key
                    } else {
                        group.bits(simd, SERIAL) - pool_view.next_serial.wrapped()
                    };
                    let slot = (lane_numbers(simd) + first as i32).bitcast();
                    store_records(
                        [drawn.units.bitcast(), rank, U::splat(simd, shard), slot],
                        bytemuck::cast_slice_mut(&mut out.tags[count..count + LANES]),
                    );
                }
                let used = (1 << (pool_view.len - first).min(LANES)) - 1;
                count += out.close_gaps(count, pool_view.present(simd, group, after_death).1 & used);
                first += LANES;
            }
        }
        count
    })
}

/// What is the same for every record of a pool.
struct Placing {
    /// The axes and the origin of pool space, unless that is the world.
    world_from_pool: Option<([Vec3; 3], Vec3)>,
    /// The turns in a degree, if records hold their rotation.
    per_degree: Option<f32>,
}

impl Placing {
    #[inline]
    fn new(pool_view: &PoolView<'_>, layer: &LayerPlan) -> Self {
        let (spaces, holds_rotation) = (&pool_view.current.spaces, layer.form.holds_rotation(pool_view.plan));
        Self {
            world_from_pool: (!spaces.pool_is_world)
                .then(|| (spaces.world_from_pool.axes(), spaces.world_from_pool.position)),
            per_degree: (!holds_rotation).then(|| pool_view.handedness() * (1.0 / 360.0)),
        }
    }
}

#[inline(always)]
fn particle_words<S: Simd>(
    pool_view: &PoolView<'_>,
    layer: &LayerPlan,
    placing: &Placing,
    drawn: &Drawn<S>,
) -> [U<S>; 8] {
    let zero = U::splat(drawn.key.simd, 0);
    let position = match placing.world_from_pool {
        Some((axes, origin)) => drawn.position.turned(axes) + origin,
        None => drawn.position,
    };
    let turn = match placing.per_degree {
        Some(per_degree) => turn_bits(drawn.rotation * per_degree),
        None => zero,
    };
    let frame = match &layer.flipbook {
        Some(flipbook) => frame_bits(pool_view, flipbook, drawn),
        None => zero,
    };
    [
        position.x.bitcast(),
        position.y.bitcast(),
        position.z.bitcast(),
        (drawn.size * pool_view.size_scale()).bitcast(),
        share_bits(drawn.color[0]) | share_bits(drawn.color[1]) << 16,
        share_bits(drawn.color[2]) | share_bits(drawn.color[3]) << 16,
        turn | share_bits(drawn.t) << 16,
        frame | drawn.key & 0xffff_0000,
    ]
}

/// A number from 0 to 1 as 16 bits.
#[inline(always)]
fn share_bits<S: Simd>(share: F<S>) -> U<S> {
    to_whole(share * 65535.0 + 0.5).bitcast()
}

/// The fraction of a number of turns as 16 bits.
#[inline(always)]
fn turn_bits<S: Simd>(turns: F<S>) -> U<S> {
    to_whole(wrap(turns) * 65536.0 + 65536.5).bitcast::<U<S>>() & 0xffff
}

/// Writes the first detail of each particle of a group.
fn write_details<S: Simd>(
    pool_view: &PoolView<'_>,
    layer: &LayerPlan,
    group: &[Row],
    drawn: &Drawn<S>,
    out: &mut [Detail],
) {
    kernel!(drawn.key.simd, store_records(detail_words(pool_view, layer, group, drawn), bytemuck::cast_slice_mut(out)));
}

#[inline(always)]
fn detail_words<S: Simd>(pool_view: &PoolView<'_>, layer: &LayerPlan, group: &[Row], drawn: &Drawn<S>) -> [U<S>; 8] {
    let (simd, slots, current) = (drawn.key.simd, pool_view.slots, pool_view.current);
    let pose = &current.spaces.world_from_emitter;
    let axis = || pose.turn_with(direction(layer.axis.shared_vector(slots))).1;
    let Quats(vector, w) = match layer.form {
        Form::Upright => Quats(pool_view.base_in_world(group, drawn).apply(V3::splat(simd, axis())), splat(simd, 0.0)),
        Form::Lying => pool_view
            .base_in_world(group, drawn)
            .after(Quats::splat(simd, Quat::between(Vec3::Z, axis())))
            .after(pool_view.own_turn(group, drawn, false)),
        Form::OwnAxis => {
            let turn = pool_view.base_in_world(group, drawn).after(pool_view.own_turn(group, drawn, true));
            Quats(turn.apply(V3::splat(simd, Vec3::Y)), splat(simd, 0.0))
        }
        Form::Tilted => pool_view.own_turn(group, drawn, false),
        Form::Solid { align, .. } => {
            let base = match align {
                true => Quats::from_up(kernel!(simd, pool_view.drawn_velocity(group, drawn.velocity)).direction()),
                false => pool_view.base_in_world(group, drawn),
            };
            base.after(pool_view.own_turn(group, drawn, true))
        }
        Form::Moving | Form::Plain | Form::Trail { .. } | Form::Ribbon(_) | Form::Beam(..) => {
            Quats(pool_view.drawn_velocity(group, drawn.velocity), splat(simd, 0.0))
        }
    };
    let scale = drawn.size_axes;
    [
        vector.x.bitcast(),
        vector.y.bitcast(),
        vector.z.bitcast(),
        w.bitcast(),
        (scale.x * layer.width_sign(pose)).bitcast(),
        scale.y.bitcast(),
        scale.z.bitcast(),
        drawn.age.bitcast(),
    ]
}
