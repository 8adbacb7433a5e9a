//! Looking at each layer of each instance, before it is given a batch.
//!
//! Which batch a layer can join depends on where its records are. So a small one is packed at once, into a place of its
//! own, and measured there. Its batch then copies the records, and its pool is read only once.

use bytemuck::{Pod, Zeroable};
use motefx_effect::model::Sort;
use motefx_shader::Feature;

use super::footprint::{Eye, Footprint, Reach};
use super::order::Entry;
use super::pack::{Out, Tag, pack_instance};
use super::scratch::Scratch;
use super::shading::shading;
use super::{Detail, Particle, Shading, View};
use crate::compile::{Geometry, Layer, LayerPlan, Program};
use crate::instance::Depth;
use crate::lanes::*;
use crate::workers::{job_size, share_out};

/// A layer with room for more particles than this is not worth measuring to save a draw call.
const MOST_MEASURED: usize = 4096;
/// Nor is one with room for more than this worth recolouring.
const MOST_RECOLORED: usize = 256;

/// What holds for one layer in all the instances of its program.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub only_adds: bool,
    /// Whether its batch is sorted by age, which would mix a part with those behind it.
    pub by_age: bool,
    pub recolors: bool,
    pub is_layered: bool,
    /// The one axis that its texture scrolls along, if its records say how far.
    scroll_axis: Option<usize>,
    has_footprint: bool,
    /// How many blocks a part can take if it is packed ahead. At 0 it is packed straight into its batch.
    pub room: usize,
}

/// One layer of one instance.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Part {
    /// How many records it has. If it is not packed ahead, this says only whether it may have any.
    pub count: u32,
    /// Where it is among the blocks, and how many records it has room for there.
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

pub fn only_adds(layer: &Layer) -> bool {
    layer.shader.variant.has(Feature::Additive) && !layer.shader.variant.has(Feature::Solid)
}

/// The one axis that a layer's texture scrolls along, if its records' random numbers are free to say how far.
fn free_scroll_axis(Layer { material, geometry, shader, .. }: &Layer) -> Option<usize> {
    let is_random = material.mask.is_some()
        || material.warp.is_some()
        || shader.variant.has(Feature::Layered)
        || material.gradient_map.as_ref().is_some_and(|map| map.gradient.max.is_some())
        || material.erosion.as_ref().is_some_and(|erosion| erosion.curve.max.is_some());
    match material.scroll.map(|speed| speed != 0.0) {
        [along_u, along_v] if along_u == along_v || is_random || matches!(geometry, Geometry::Strip { .. }) => None,
        [_, along_v] => Some(along_v.into()),
    }
}

/// How many records these particles need room for, since kernels write whole groups.
fn record_room(layer: &LayerPlan, particles: usize) -> usize {
    (particles * layer.records_per_particle).next_multiple_of(LANES)
}

/// Where the details and the tags begin, and where they end, in the blocks of a part with room for `records`.
fn sections(layer: &LayerPlan, records: usize) -> [usize; 3] {
    let tags = if layer.sorts_records() { records * size_of::<Tag>() / size_of::<Particle>() } else { 0 };
    [records, records * (1 + layer.details), records * (1 + layer.details) + tags]
}

impl Kind {
    /// With `threaded`, it is packed ahead however large it is, since that is the work that threads share.
    pub fn new(program: &Program, index: usize, threaded: bool, particles_can_scroll: bool) -> Self {
        let (layer, plan) = (&program.layers()[index], &program.layer_plans[index]);
        let (capacity, is_strip) = (program.capacities[layer.emitter], plan.form.strip().is_some());
        // Records know nothing of what is measured in pixels.
        let has_footprint = capacity <= MOST_MEASURED && !layer.geometry.grows_on_screen();
        Self {
            only_adds: only_adds(layer),
            by_age: !only_adds(layer) && !is_strip && matches!(plan.sort, Sort::Newest | Sort::Oldest),
            recolors: !is_strip && plan.shading.extra_rows.is_empty() && capacity <= MOST_RECOLORED,
            is_layered: !plan.shading.extra_rows.is_empty(),
            scroll_axis: particles_can_scroll.then(|| free_scroll_axis(layer)).flatten(),
            has_footprint,
            room: if has_footprint || threaded { sections(plan, record_room(plan, capacity))[2] } else { 0 },
        }
    }
}

impl Part {
    /// The records, details and tags of one that was packed ahead.
    pub fn packed<'a>(&self, layer: &LayerPlan, blocks: &'a [Particle]) -> (&'a [Particle], &'a [Detail], &'a [Tag]) {
        let (own, count) = (&blocks[self.first as usize..], self.count as usize);
        let [details, tags, end] = sections(layer, self.room as usize);
        let details = if layer.details > 0 { &own[details..][..count * layer.details] } else { &[] };
        let tags = if end > tags { &bytemuck::cast_slice(&own[tags..end])[..count] } else { &[][..] };
        (&own[..count], bytemuck::cast_slice(details), tags)
    }
}

/// What one fill is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// From far to near.
    pub entries: &'a [Entry<'a>],
    pub kinds: &'a [Kind],
    pub view: &'a View,
    /// Whether footprints are wanted.
    pub measures: bool,
    /// Whether any part is packed ahead.
    pub packs_ahead: bool,
    pub unbroken_ribbons: bool,
}

impl Sources<'_> {
    /// The instructions to use for what belongs to no one instance. There must be one.
    #[inline]
    pub fn width(&self) -> Width {
        self.entries[0].instance.shards[0].pools.width
    }

    /// Fills in the parts of every instance, and packs those that have room among the `blocks`.
    pub fn list_parts(&self, mut parts: &mut [Part], mut blocks: &mut [Particle], workers: &mut [Scratch]) {
        let (size, eye, mut first_block) = (job_size(self.entries.len(), workers.len()), Eye::new(self.view), 0);
        let jobs = (0..).step_by(size).zip(self.entries.chunks(size)).map_while(|(first, entries)| {
            let (layers, room) = entries.iter().fold((0, 0), |(layers, room), entry| {
                let kinds = &self.kinds[entry.first_layer..][..entry.layers];
                (layers + kinds.len(), room + kinds.iter().map(|kind| kind.room).sum::<usize>())
            });
            first_block += room;
            let own = (parts.split_off_mut(..layers)?, blocks.split_off_mut(..room)?);
            Some((first..first + entries.len(), own, first_block - room))
        });
        share_out(workers, jobs, |scratch, (entries, (parts, blocks), first_block)| {
            let (mut parts, mut used) = (parts.iter_mut(), 0);
            for entry in entries {
                self.prefetch_after(entry);
                for (layer, part) in (0..self.entries[entry].layers).zip(&mut parts) {
                    (part.entry, part.first) = (entry as u32, (first_block + used) as u32);
                    used += self.look_at(layer, part, &eye, &mut blocks[used..], scratch);
                }
            }
        });
    }

    /// Asks for the memory of the instances that follow this one in the list.
    #[inline]
    fn prefetch_after(&self, entry: usize) {
        let Some([_, first, second, third, fourth]) = self.entries[entry..].first_chunk() else { return };
        fourth.instance.prefetch(Depth::Own);
        third.instance.prefetch(Depth::Shard);
        if self.packs_ahead {
            second.instance.prefetch(Depth::Emitters);
            first.instance.prefetch(Depth::RowsToDraw);
        } else {
            prefetch(&second.instance.shards[0].pools.heads);
        }
    }

    /// Fills in the rest of a part. Returns how many of the `blocks` it took.
    fn look_at(
        &self,
        index: usize,
        part: &mut Part,
        eye: &Eye,
        blocks: &mut [Particle],
        scratch: &mut Scratch,
    ) -> usize {
        let Entry { instance, first_layer, .. } = self.entries[part.entry as usize];
        let (program, kind) = (&*instance.program, &self.kinds[first_layer + index]);
        let (layer, own) = (&program.layers()[index], &program.layer_plans[index]);
        let (plan, particles) = (&program.plans[layer.emitter], instance.slots_in_use(layer.emitter));
        part.count = particles as u32;
        if particles == 0 {
            return 0;
        }
        let pool_view =
            (kind.room > 0 || !own.shading.changing.is_empty()).then(|| instance.pool_view(&instance.shards[0], plan));
        part.shading =
            pool_view.as_ref().map_or(own.shading.fixed, |pool_view| shading(own, pool_view, &program.timebase));
        part.footprint = Footprint::EVERYWHERE;
        part.intensity = std::mem::take(&mut part.shading.intensity);
        if let Some(axis) = kind.scroll_axis {
            part.scroll = std::mem::take(&mut part.shading.texture_offset[axis]);
            part.shading.particle_scroll = [1.0, -1.0][axis];
        }
        let Some(pool_view) = pool_view.as_ref().filter(|_| kind.room > 0) else { return 0 };

        let [room, details_end, end] = sections(own, record_room(own, particles));
        let (records, rest) = blocks[..end].split_at_mut(room);
        let (details, tags) = rest.split_at_mut(details_end - room);
        let (details, tags) = (bytemuck::cast_slice_mut(details), bytemuck::cast_slice_mut(tags));
        let count = match own.form.strip() {
            Some(_) => scratch.write_strips(
                (self.view, self.unbroken_ribbons),
                instance,
                index,
                bytemuck::cast_slice_mut(records),
                details,
            ),
            None => {
                pack_instance(instance, pool_view, own, Out { particles: records, details, stride: own.details, tags })
            }
        };
        (part.count, part.room) = (count as u32, room as u32);
        if self.measures && kind.has_footprint {
            let margin = super::bounds::margin(own, pool_view);
            let reach = Reach::new(layer, own, &part.shading, &details[..count * own.details], margin);
            part.footprint =
                with_simd!(instance.shards[0].pools.width, simd => Footprint::of(simd, records, count, &reach, eye));
        }
        if end == room { count } else { end }
    }
}
