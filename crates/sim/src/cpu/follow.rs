//! Moving attached children's frames along with their parents.
//!
//! A particle has no fixed slot, so in each tick the parents are listed by id, and each child looks up its own.

use motefx_effect::model::Inherit;

use super::evaluate::PoolView;
use super::inherit::offered_frames;
use super::pool::Pool;
use crate::compile::{Plan, Program};
use crate::lanes::*;
use crate::modules::SubEmitter;
use crate::play::Tick;
use crate::pose::Pose;
use crate::values::columns::{BORN, END, KEY, SERIAL};
use crate::values::frames::*;

#[derive(Clone, Copy, Debug)]
struct Parent {
    id: [u32; 2],
    end: i32,
    frame: [f32; FRAME_NUMBERS],
}

/// One emitter's particles at the end of a tick, in a hash table. All the emitters of an instance take turns with it.
#[derive(Debug, Default)]
pub struct ParentTable {
    parents: Vec<Parent>,
    /// Places in `parents`, from 1.
    buckets: Vec<u32>,
}

impl ParentTable {
    /// `None` if there is no memory for it.
    pub fn new(program: &Program, capacities: &[usize]) -> Option<Self> {
        let followed = program.plans.iter().filter_map(Plan::followed_parent);
        let (most, mut table) = (followed.map(|parent| capacities[parent]).max().unwrap_or(0), Self::default());
        table.parents.try_reserve_exact(most).ok()?;
        table.buckets.try_reserve_exact(2 * most + most.min(1)).ok()?;
        Some(table)
    }

    pub fn allocated_bytes(&self) -> usize {
        self.parents.capacity() * size_of::<Parent>() + self.buckets.capacity() * size_of::<u32>()
    }

    /// Lists the frames that these parents give through `link`.
    pub fn fill<S: Simd>(&mut self, simd: S, parents: &PoolView<'_>, link: &SubEmitter, spaces: &ChildSpaces) {
        self.parents.clear();
        self.buckets.clear();
        self.buckets.resize(2 * parents.len + 1, 0);
        kernel!(simd, {
            for (group, used) in parents.groups() {
                let parent = parents.at(group, parents.present(simd, group, 0).0);
                let frames = offered_frames((parents, group, &parent), None, link, (&Pose::IDENTITY, spaces));
                for lane in set_lanes(used) {
                    let [key, serial, end] = [KEY, SERIAL, END].map(|column| group[column].0[lane]);
                    let bucket = self.bucket([key, serial]);
                    self.parents.push(Parent { id: [key, serial], end: end as i32, frame: frames.lane(lane) });
                    self.buckets[bucket] = self.parents.len() as u32;
                }
            }
        });
    }

    /// The bucket that holds this id, or else the empty one that it would take. A key is a hash already.
    fn bucket(&self, id: [u32; 2]) -> usize {
        let mut bucket = ((u64::from(id[0]) * self.buckets.len() as u64) >> 32) as usize;
        while self.parent(bucket).is_some_and(|parent| parent.id != id) {
            bucket = (bucket + 1) % self.buckets.len();
        }
        bucket
    }

    fn parent(&self, bucket: usize) -> Option<&Parent> {
        self.parents.get((self.buckets[bucket] as usize).wrapping_sub(1))
    }

    /// Brings the frames of the children in `pool` to the end of the tick, or to their deaths within it.
    pub fn lead(&self, pool: Pool<'_>, plan: &Plan, link: &SubEmitter, tick: &Tick) {
        let Some(FrameColumns { before, after, width, parent: Some(id_column) }) = plan.columns.frame else { return };
        let (tick_start, [position, rotation, scale]) = (tick.start().wrapped(), link.inherit);
        let parts = [
            (FRAME_POSITION..FRAME_TURN, position),
            (FRAME_TURN..FRAME_SCALE, rotation),
            (FRAME_SCALE..FRAME_COLOR, scale),
            (FRAME_COLOR..width, Inherit::Always),
        ];
        for slot in 0..pool.head.len {
            let (group, lane) = (&mut pool.rows[slot / LANES * pool.columns..][..pool.columns], slot % LANES);
            // Times here are from the start of the tick.
            let [born, mut end] = [BORN, END].map(|column| (group[column].0[lane] as i32).wrapping_sub(tick_start));
            let parent = self.parent(self.bucket([id_column, id_column + 1].map(|column| group[column].0[lane])));
            let parent_end = parent.map_or(0, |parent| parent.end.wrapping_sub(tick_start));
            if let Some(life) = plan.columns.life.filter(|_| plan.role.ends_with_parent && parent_end < end) {
                end = parent_end.max(born);
                group[END].0[lane] = tick_start.wrapping_add(end) as u32;
                if end == born {
                    group[life].0[lane] = 0;
                }
            }
            let mut frame = [0.0; FRAME_NUMBERS];
            for offset in 0..width {
                frame[offset] = f32::from_bits(group[after + offset].0[lane]);
                group[before + offset].0[lane] = group[after + offset].0[lane];
            }
            let Some(&Parent { frame: mut goal, .. }) = parent.filter(|_| end > 0) else { continue };
            if (FRAME_TURN..FRAME_SCALE).map(|offset| frame[offset] * goal[offset]).sum::<f32>() < 0.0 {
                goal[FRAME_TURN..FRAME_SCALE].iter_mut().for_each(|number| *number = -*number);
            }
            let (from, reached) = (born.max(0), parent_end.min(tick.length));
            let short = if end < reached { (reached - end) as f32 / (reached - from).max(1) as f32 } else { 0.0 };
            let is_unborn = born > tick.length;
            for (offsets, inherit) in parts.clone() {
                let follows = inherit == Inherit::Always || (inherit == Inherit::Birth && is_unborn);
                for offset in offsets.filter(|_| follows) {
                    group[after + offset].0[lane] = (goal[offset] - (goal[offset] - frame[offset]) * short).to_bits();
                }
            }
        }
    }
}
