//! Turning pools into records.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::details::{self, fixed_orientation};
use super::frames::frame_bits;
use super::{Detail, Particle, extras};
use crate::Instance;
use crate::compile::{Form, LayerPlan};
use crate::cpu::{BLOCK, Evaluated, Group, PoolView, groups};
use crate::lanes::*;
use crate::modules::Drawn;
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
    /// A column of the particle that it came from, given the view of the instance's first shard.
    #[inline(always)]
    pub fn read(&self, instance: &Instance, first: &PoolView<'_>, column: usize) -> u32 {
        let (plan, slot) = (first.plan, self.slot as usize);
        let rows = if self.shard == 0 { first.rows } else { instance.shards[self.shard as usize].pools.rows(plan).1 };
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
        // Most have neither, and a call to copy nothing is not free.
        if !details.is_empty() {
            self.details[..details.len()].copy_from_slice(details);
        }
        if !tags.is_empty() {
            self.tags[..tags.len()].copy_from_slice(tags);
        }
        particles.len()
    }

    /// Of the group of records at `start`, keeps those that are `present`, at its front. Returns how many that is.
    #[inline(always)]
    fn close_gaps(&mut self, start: usize, present: u64) -> usize {
        for (gap, filler) in gaps_and_fillers(present) {
            self.copy(start + filler..start + filler + 1, start + gap);
        }
        present.count_ones() as usize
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

/// The lanes among the first that are not `present`, each with one from beyond those that is.
#[inline(always)]
pub fn gaps_and_fillers(present: u64) -> impl Iterator<Item = (usize, usize)> {
    let kept = present.count_ones();
    set_lanes(!present & ((1 << kept) - 1)).zip(set_lanes(present >> kept << kept))
}

/// One column of a block of gathered particles, with room for a whole group to be copied to its end.
pub type Column = [u32; (BLOCK + 1) * LANES];

/// Each particle's age at the time that its instance shows, and the three coordinates of its pool space in the world.
pub type OwnColumns = [Column; 4];

/// Which of a pool's slots are given records.
#[derive(Clone, Copy)]
pub enum Packing<'a> {
    /// Those whose particles show now, in the shard with this number.
    Shown(u32),
    /// All of them, in their order.
    Slots,
    /// Likewise, in a block of particles from several instances.
    Gathered(&'a OwnColumns),
}

/// Writes a record for each particle that the layer shows now, in no order. Returns how many. `first` is the view of the
/// first shard.
#[inline]
pub fn pack_instance(instance: &Instance, first: &PoolView<'_>, layer: &LayerPlan, mut out: Out<'_>) -> usize {
    #[cfg(feature = "threads")]
    if instance.shards.len() > 1 {
        return pack_shards(instance, first.plan, layer, 0, &instance.shards, &mut out);
    }
    with_simd!(instance.shards[0].pools.width, simd => pack(simd, first, layer, Packing::Shown(0), &mut out))
}

#[cfg(feature = "threads")]
fn pack_shards(
    instance: &Instance,
    plan: &crate::compile::Plan,
    layer: &LayerPlan,
    first: u32,
    shards: &[crate::instance::Shard],
    out: &mut Out<'_>,
) -> usize {
    match shards {
        [shard] => {
            with_simd!(shard.pools.width, simd => pack(simd, &instance.pool_view(shard, plan), layer, Packing::Shown(first), out))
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

pub fn pack<S: Simd>(
    simd: S,
    pool_view: &PoolView<'_>,
    layer: &LayerPlan,
    packing: Packing<'_>,
    out: &mut Out<'_>,
) -> usize {
    let after_death = if matches!(layer.form, Form::Trail { .. }) { pool_view.plan.after_death().wrapped() } else { 0 };
    let columns = pool_view.plan.columns.count;
    if pool_view.len == 0 {
        return 0;
    }
    let (placing, fixed) = (Placing::new(pool_view, layer), fixed_orientation(pool_view, layer));
    let (shard, own) = match packing {
        Packing::Gathered(own) if cfg!(not(web_package)) => (None, Some(own)),
        Packing::Slots if cfg!(not(web_package)) => (None, None),
        Packing::Shown(shard) => (Some(shard), None),
        Packing::Gathered(_) | Packing::Slots => return 0,
    };
    kernel!(simd, {
        let (mut count, mut first, mut block, mut soon) = (0, 0, Evaluated::new(), pool_view.rows);
        while let Some(rows) = soon.split_off(..soon.len().min(BLOCK * columns)).filter(|rows| !rows.is_empty()) {
            let ages = own.map_or(&[][..], |own| own[0].as_chunks().0);
            pool_view.evaluate(simd, (rows, soon), ages, &mut block, !out.details.is_empty());
            for (drawn, group) in block.iter().zip(groups(rows, columns)) {
                prefetch(out.particles.get(count + BLOCK * LANES..count + (BLOCK + 1) * LANES).unwrap_or_default());
                store_records(
                    particle_words(pool_view, layer, placing.position(drawn, own, first), &placing, drawn),
                    bytemuck::cast_slice_mut(&mut out.particles[count..count + LANES]),
                );
                if !out.details.is_empty() {
                    let details = &mut out.details[count * out.stride..][..LANES * out.stride];
                    match &layer.extras {
                        None => details::write(pool_view, (layer, &fixed), group, drawn, details),
                        Some(own) => {
                            let mut firsts = [Detail::default(); LANES];
                            details::write(pool_view, (layer, &fixed), group, drawn, &mut firsts);
                            extras::write(pool_view, (layer, own), (group, drawn), &mut firsts, details);
                        }
                    }
                }
                if !out.tags.is_empty() {
                    prefetch(out.tags.get(count + BLOCK * LANES..count + (BLOCK + 1) * LANES).unwrap_or_default());
                    let rank = if let Some(column) = pool_view.plan.parent_strand() {
                        group.bits(simd, SERIAL) - group.bits(simd, column)
                    } else if pool_view.plan.is_child {
                        drawn.key
                    } else {
                        group.bits(simd, SERIAL) - pool_view.next_serial.wrapped()
                    };
                    let slot = (lane_numbers(simd) + first as i32).bitcast();
                    store_records(
                        [drawn.units.max(0).bitcast(), rank, U::splat(simd, shard.unwrap_or(0)), slot],
                        bytemuck::cast_slice_mut(&mut out.tags[count..count + LANES]),
                    );
                }
                let used = (pool_view.len - first).min(LANES);
                count += match shard {
                    Some(_) => out.close_gaps(count, pool_view.present(simd, group, after_death).1 & ((1 << used) - 1)),
                    None => used,
                };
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

    /// Where the group that begins at the slot `first` is in the world.
    #[inline(always)]
    fn position<S: Simd>(&self, drawn: &Drawn<S>, own: Option<&OwnColumns>, first: usize) -> V3<S> {
        let (simd, Some((axes, origin))) = (drawn.key.simd, self.world_from_pool) else { return drawn.position };
        let origins = match own {
            Some([_, x, y, z]) => {
                let lanes = first..first + LANES;
                let x = U::from_slice(simd, &x[lanes.clone()]).bitcast();
                V3::new(x, U::from_slice(simd, &y[lanes.clone()]).bitcast(), U::from_slice(simd, &z[lanes]).bitcast())
            }
            None => V3::splat(simd, origin),
        };
        drawn.position.turned(axes) + origins
    }
}

#[inline(always)]
fn particle_words<S: Simd>(
    pool_view: &PoolView<'_>,
    layer: &LayerPlan,
    position: V3<S>,
    placing: &Placing,
    drawn: &Drawn<S>,
) -> [U<S>; 8] {
    let zero = U::splat(drawn.key.simd, 0);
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
