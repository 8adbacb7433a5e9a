//! Looking at each layer of each instance, before it is given a batch.
//!
//! Which batch a layer can join depends on where its records are. So a small one is packed at once, into a place of its
//! own, and measured there. Its batch then copies the records, and its pool is read only once.

use bytemuck::{Pod, Zeroable};

use super::footprint::{Eye, Footprint, Reach};
use super::order::Entry;
use super::pack::{Out, Tag, pack_instance};
use super::scratch::Scratch;
use super::shading::shading;
use super::{Detail, Particle, Shading, View};
use crate::compile::LayerSummary;
use crate::instance::Depth;
use crate::lanes::*;
use crate::workers::{job_size, share_out};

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
    /// If it is packed ahead: how many records it has, where they are among the blocks, and how many there is room for.
    pub count: u32,
    first: u32,
    room: u32,
    /// Its instance's place in the list, and the next part of its batch.
    pub entry: u32,
    pub next: u32,
    pub intensity: f32,
    /// How far its texture has slid, if its records say that rather than its batch.
    pub scroll: f32,
    pub footprint: Footprint,
    /// All but its intensity.
    pub shading: Shading,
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
    fn record_room(&self, particles: usize) -> usize {
        ((particles + self.spare) * self.layer.records_per_particle).next_multiple_of(LANES)
    }

    /// Where the details and the tags begin, and where they end, in the blocks of a part with room for `records`.
    fn sections(&self, records: usize) -> [usize; 3] {
        let tags = if self.layer.sorts { records * size_of::<Tag>() / size_of::<Particle>() } else { 0 };
        let details_end = records.saturating_mul(1 + self.layer.details);
        [records, details_end, details_end.saturating_add(tags)]
    }
}

impl Part {
    /// The records, details and tags of one that was packed ahead.
    pub fn packed<'a>(&self, kind: &Kind, blocks: &'a [Particle]) -> (&'a [Particle], &'a [Detail], &'a [Tag]) {
        let (own, count) = (&blocks[self.first as usize..], self.count as usize);
        let [details, tags, end] = kind.sections(self.room as usize);
        let details = if tags > details { &own[details..][..count * kind.layer.details] } else { &[] };
        let tags = if end > tags { &bytemuck::cast_slice(&own[tags..end])[..count] } else { &[][..] };
        (&own[..count], bytemuck::cast_slice(details), tags)
    }
}

/// What one fill is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// From far to near.
    pub entries: &'a [Entry<'a>],
    /// Their places, program by program. Parts are made in this order, in which the program stays in the cache.
    pub by_program: &'a [u32],
    pub kinds: &'a [Kind],
    pub view: &'a View,
    /// Whether any footprints are wanted.
    pub measures: bool,
    pub particles_can_scroll: bool,
    pub unbroken_ribbons: bool,
}

impl Sources<'_> {
    /// The instructions to use for what belongs to no one instance. There must be one.
    #[inline]
    pub fn width(&self) -> Width {
        self.entries[0].instance.shards[0].pools.width
    }

    #[inline]
    fn kinds_of(&self, entry: &Entry<'_>) -> &[Kind] {
        &self.kinds[entry.first_layer..][..entry.layers]
    }

    /// Fills in the parts of every instance, and packs those that have room among the `blocks`.
    pub fn list_parts(&self, mut parts: &mut [Part], mut blocks: &mut [Particle], workers: &mut [Scratch]) {
        let (size, eye, mut first_block) = (job_size(self.entries.len(), workers.len()), Eye::new(self.view), 0);
        let jobs = self.by_program.chunks(size).map_while(|places| {
            let kinds = places.iter().flat_map(|&place| self.kinds_of(&self.entries[place as usize]));
            let (layers, room) = kinds.fold((0, 0), |(layers, room), kind| (layers + 1, room + kind.room));
            first_block += room;
            Some((places, parts.split_off_mut(..layers)?, blocks.split_off_mut(..room)?, first_block - room))
        });
        share_out(workers, jobs, |scratch, (mut places, parts, blocks, first_block)| {
            let (mut parts, mut used) = (parts.iter_mut(), 0);
            while let Some(&place) = places.split_off_first() {
                let entry = &self.entries[place as usize];
                self.prefetch_instances(places);
                for (kind, part) in self.kinds_of(entry).iter().zip(&mut parts) {
                    self.prefetch_pool(entry, kind.index + 1, places);
                    (part.entry, part.first) = (place, (first_block + used) as u32);
                    used += self.look_at(kind, part, &eye, &mut blocks[used..], scratch);
                }
            }
        });
    }

    /// Asks for the memory of the instances at these places, which are next.
    #[inline]
    fn prefetch_instances(&self, places: &[u32]) {
        let Some(&[_, second, third, fourth]) = places.first_chunk().filter(|_| PREFETCHES) else { return };
        let [second, third, fourth] = [second, third, fourth].map(|place| &self.entries[place as usize]);
        fourth.instance.prefetch(Depth::Own);
        third.instance.prefetch(Depth::Shard);
        match self.kinds_of(second).iter().any(|kind| kind.room > 0) {
            true => second.instance.prefetch(Depth::Emitters),
            false => prefetch(&second.instance.shards[0].pools.heads),
        }
    }

    /// Asks for the pool of an instance's layer, or if it has no such layer, of the first that is at these places.
    #[inline]
    fn prefetch_pool(&self, entry: &Entry<'_>, layer: usize, places: &[u32]) {
        let (entry, layer) = match places.first() {
            Some(&next) if layer == entry.layers => (&self.entries[next as usize], 0),
            _ => (entry, layer),
        };
        if let Some(kind) = self.kinds_of(entry).get(layer).filter(|kind| PREFETCHES && kind.room > 0) {
            entry.instance.shards[0].pools.prefetch_pool(kind.layer.emitter);
        }
    }

    /// Fills in the rest of a part. Returns how many of the `blocks` it took.
    fn look_at(
        &self,
        kind: &Kind,
        part: &mut Part,
        eye: &Eye,
        blocks: &mut [Particle],
        scratch: &mut Scratch,
    ) -> usize {
        let (instance, layer) = (self.entries[part.entry as usize].instance, &kind.layer);
        let particles = instance.slots_in_use(layer.emitter);
        (part.shows, part.count) = ((particles > 0).into(), 0);
        if particles == 0 {
            return 0;
        }
        let program = &*instance.program;
        let (plan, own) = (&program.plans[layer.emitter], &program.layer_plans[kind.index]);
        let pool_view =
            (kind.room > 0 || !own.shading.changing.is_empty()).then(|| instance.pool_view(&instance.shards[0], plan));
        part.shading =
            pool_view.as_ref().map_or(own.shading.fixed, |pool_view| shading(own, pool_view, &program.timebase));
        part.footprint = Footprint::EVERYWHERE;
        part.intensity = std::mem::take(&mut part.shading.intensity);
        if let Some(axis) = layer.scroll_axis.filter(|_| self.particles_can_scroll).map(usize::from) {
            part.scroll = std::mem::take(&mut part.shading.texture_offset[axis]);
            part.shading.particle_scroll = [1.0, -1.0][axis];
        }
        let Some(pool_view) = pool_view.as_ref().filter(|_| kind.room > 0) else { return 0 };

        let [room, details_end, end] = kind.sections(kind.record_room(particles));
        let (records, rest) = blocks[..end].split_at_mut(room);
        let (details, tags) = rest.split_at_mut(details_end - room);
        let (details, tags) = (bytemuck::cast_slice_mut(details), bytemuck::cast_slice_mut(tags));
        let count = if layer.is_strip {
            let how = (self.view, self.unbroken_ribbons);
            scratch.write_strips(how, (instance, pool_view), own, bytemuck::cast_slice_mut(records), details)
        } else {
            pack_instance(instance, pool_view, own, Out { particles: records, details, stride: layer.details, tags })
        };
        (part.count, part.room) = (count as u32, room as u32);
        if kind.is_measured {
            let margin = super::bounds::margin(own, pool_view);
            let reach = Reach::new(layer, &part.shading, &details[..count * layer.details], margin);
            part.footprint = with_simd!(self.width(), simd => Footprint::of(simd, records, count, &reach, eye));
            part.shows = (count > 0).into();
        }
        if end == room { count } else { end }
    }
}
