//! One layer of one instance, and what the draw list knows of it.

use bytemuck::{Pod, Zeroable};

use super::footprint::Footprint;
use super::order::{Counted, Entry};
use super::pack::Tag;
use super::{Detail, Particle, Shading, View};
use crate::compile::{LayerPlan, LayerSummary, Plan};
use crate::lanes::{LANES, Width};

/// A layer with room for more particles than this is not worth measuring to save a draw call.
const MOST_MEASURED: usize = 4096;

/// How one layer is treated in all the instances of its program.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub layer: LayerSummary,
    /// The place of its program among those given, and its own in that.
    pub program: usize,
    pub index: usize,
    /// Whether it is given a footprint.
    pub is_measured: bool,
    /// How many blocks a part can take if it is packed ahead. At 0 it is packed straight into its batch.
    pub room: usize,
    /// The particles that it needs room for besides its own, since each of several shards ends with a whole group.
    spare: usize,
}

/// One layer of one instance.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Part {
    /// Whether it is given a batch. One that is not measured is, if it may have any records.
    pub shows: u32,
    /// If it is packed ahead: how many records it has, and where they are.
    pub count: u32,
    pub place: Place,
    /// Its instance's place in the list, and the next part of its batch.
    pub entry: u32,
    pub next: u32,
    pub intensity: f32,
    /// Whether its records say how far its texture has slid, rather than its batch, and how far that is.
    pub scrolls: u32,
    pub scroll: f32,
    pub footprint: Footprint,
    /// All but its intensity. It is not filled in where the layer's is fixed.
    pub shading: Shading,
}

/// Where a part is among the blocks. Small ones share their room.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Place {
    /// The first block of the room, how many records that is for, and how many of those come before its own.
    pub first: u32,
    pub room: u32,
    pub before: u32,
}

impl Kind {
    /// One that is measured if it can be, in instances of up to this many `shards`. With `threaded` it is packed ahead
    /// however large it is, since that is the work that threads share, unless its shards have threads of their own.
    pub fn new(
        layer: &LayerSummary,
        [program, index]: [usize; 2],
        shards: usize,
        [measures, threaded]: [bool; 2],
    ) -> Self {
        let is_measured = measures && layer.capacity <= MOST_MEASURED && !layer.grows_on_screen;
        let spare = if shards > 1 { shards * LANES } else { 0 };
        let mut kind = Self { layer: *layer, program, index, is_measured, room: 0, spare };
        if is_measured || (threaded && shards == 1) {
            kind.room = kind.sections(kind.record_room(layer.capacity + spare))[2];
        }
        kind
    }

    /// How many records these particles need room for, since kernels write whole groups.
    pub fn record_room(&self, particles: usize) -> usize {
        ((particles + self.spare) * self.layer.records_per_particle).next_multiple_of(LANES)
    }

    /// Where the details and the tags begin, and where they end, in the blocks of a part with room for `records`.
    pub fn sections(&self, records: usize) -> [usize; 3] {
        let tags = if self.layer.sorts { records * size_of::<Tag>() / size_of::<Particle>() } else { 0 };
        let details_end = records.saturating_mul(1 + self.layer.details);
        [records, details_end, details_end.saturating_add(tags)]
    }
}

impl Part {
    /// How much of its start is read in writing its records.
    pub const BUSY_BYTES: usize = std::mem::offset_of!(Self, footprint);

    #[inline]
    pub fn shading<'a>(&'a self, layer: &'a LayerPlan) -> &'a Shading {
        if layer.shading.changing.is_empty() { &layer.shading.fixed } else { &self.shading }
    }

    /// The blocks from its first record on, if it was packed ahead.
    #[inline]
    pub fn records<'a>(&self, blocks: &'a [Particle]) -> &'a [Particle] {
        &blocks[(self.place.first + self.place.before) as usize..][..self.count as usize]
    }

    /// The records, details and tags of one that was packed ahead, and of whatever follows them up to this `count`.
    #[inline]
    pub fn packed<'a>(
        &self,
        kind: &Kind,
        blocks: &'a [Particle],
        count: usize,
    ) -> (&'a [Particle], &'a [Detail], &'a [Tag]) {
        let (Place { first, room, before }, stride) = (self.place, kind.layer.details);
        let (own, before) = (&blocks[first as usize..], before as usize);
        if stride == 0 && !kind.layer.sorts {
            return (&own[before..][..count], &[], &[]);
        }
        let [details, tags, end] = kind.sections(room as usize);
        let details = &own[details + before * stride..][..self.count as usize * stride];
        let tags = if end > tags { &bytemuck::cast_slice(&own[tags..])[before..][..count] } else { &[][..] };
        (&own[before..][..count], bytemuck::cast_slice(details), tags)
    }
}

/// What one fill is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// From far to near.
    pub entries: &'a [Entry<'a>],
    pub programs: &'a [Counted],
    /// Their places, program by program. Parts are made in this order, in which the program stays in the cache.
    pub by_program: &'a [u32],
    pub kinds: &'a [Kind],
    pub view: &'a View,
    /// Whether any footprints are wanted.
    pub measures: bool,
    pub particles_can_scroll: bool,
    pub unbroken_ribbons: bool,
}

impl<'a> Sources<'a> {
    /// The instructions to use for what belongs to no one instance. There must be one.
    #[inline]
    pub fn width(&self) -> Width {
        self.entries[0].shards[0].pools.width
    }

    #[inline]
    pub fn kinds_of(&self, entry: &Entry<'_>) -> &'a [Kind] {
        &self.kinds[entry.first_layer..][..entry.layers]
    }

    /// Those of a layer's emitter, and of itself.
    #[inline]
    pub fn plans_of(&self, kind: &Kind) -> (&'a Plan, &'a LayerPlan) {
        let program = &self.programs[kind.program].program;
        (&program.plans[kind.layer.emitter], &program.layer_plans[kind.index])
    }
}
