//! Draw data: the one list of batches that the editor and every runtime draw.

mod batch;
mod bounds;
mod buffer;
mod extras;
mod frames;
mod hash;
mod lights;
mod merge;
mod order;
mod pack;
mod records;
mod screen;
mod shading;
mod sort;
mod strips;
mod triangles;
mod view;

pub use batch::Batch;
use buffer::{Buffer, Needs, gather};
#[cfg(feature = "gpu")]
pub(crate) use lights::{Carrier, Oldest};
use merge::{Merger, Part, Planned};
pub use motefx_shader::{DrawShape, Shading};
use motefx_shader::{linear_from_srgb, srgb_from_linear};
use order::{Counted, Entry};
use pack::{Out, Tag};
pub use records::{Detail, Light, Particle, StripPoint};
#[cfg(feature = "gpu")]
pub(crate) use shading::{add_extra_rows, add_light, shading};
use sort::Sorter;
#[cfg(not(web_package))]
pub use triangles::PixelCounter;
pub use triangles::{DrawCall, Lens, Triangles, Vertex};
pub use view::View;

use crate::compile::{Form, LayerPlan};
use crate::lanes::LANES;
use crate::{Instance, PlayError};

/// What there is to draw. Keep one and refill it each frame: it allocates only when it is given instances with more
/// capacity than ever before.
#[derive(Debug, Default)]
pub struct DrawData {
    particles: Buffer<Particle>,
    details: Buffer<Detail>,
    strip_points: Buffer<StripPoint>,
    batches: Vec<Batch>,
    lights: Vec<Light>,
    programs: Vec<Counted>,
    /// Empty between fills, and kept for its memory.
    entries: Vec<Entry<'static>>,
    unsorted: Buffer<Particle>,
    unsorted_details: Buffer<Detail>,
    tags: Buffer<Tag>,
    sorter: Sorter,
    merger: Merger,
    failure: Option<PlayError>,
    unbroken_ribbons: bool,
}

impl DrawData {
    /// Empty draw data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draw data for a hash, which covers where a ribbon's points are and not where it breaks.
    fn with_unbroken_ribbons() -> Self {
        Self { unbroken_ribbons: true, ..Self::default() }
    }

    /// Replaces its contents with these instances as they are now. If there is no memory for the records it is left
    /// empty, and [`Self::failure`] says so.
    ///
    /// Instances are drawn from far to near, each with its layers in their order. Instances of one program share batches
    /// wherever that looks the same: where they do not overlap on screen, where they only add light, and where they are
    /// at one depth. The list is therefore right only for this view.
    pub fn fill<'a>(&mut self, instances: impl IntoIterator<Item = &'a Instance>, view: &View) {
        self.fill_around(instances, view, &[]);
    }

    /// As [`Self::fill`], for a game that draws translucent things of its own among the effects. `others` has their
    /// depths, as [`Instance::depth`] measures them, and no batch reaches across one. Draw each after the batches whose
    /// [`depth`](Batch::depth) is at least its own.
    pub fn fill_around<'a>(&mut self, instances: impl IntoIterator<Item = &'a Instance>, view: &View, others: &[f32]) {
        let mut entries: Vec<Entry<'a>> = std::mem::take(&mut self.entries);
        order::list(&mut instances.into_iter(), view, &mut self.programs, &mut entries);
        self.add_all(&entries, view, others);
        self.entries = order::recycle(entries);
    }

    /// Lets instances whose textures have scrolled by different amounts share a batch, by putting the amount in their
    /// records. The renderer must read [`Shading::particle_scroll`], as MoteFX's shaders and [`Triangles`] do. Returns
    /// what it was before, which is false at first.
    pub fn set_particle_scroll(&mut self, on: bool) -> bool {
        std::mem::replace(&mut self.merger.particles_can_scroll, on)
    }

    /// Why the last fill left it empty, if that was not for lack of particles.
    pub fn failure(&self) -> Option<&PlayError> {
        self.failure.as_ref()
    }

    /// The particles of all batches but strips.
    pub fn particles(&self) -> &[Particle] {
        self.particles.used()
    }

    /// The details of the batches that have them.
    pub fn details(&self) -> &[Detail] {
        self.details.used()
    }

    /// The points of trails, ribbons and beams.
    pub fn strip_points(&self) -> &[StripPoint] {
        self.strip_points.used()
    }

    /// What to draw, in order. None is empty.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The rows that follow the [`shading`](Batch::shading) of one of its batches in the shader's uniform. Only a layered
    /// material has any.
    pub fn extra_rows(&self, batch: &Batch) -> &[[f32; 4]] {
        let first = batch.first_row as usize;
        self.merger.extra_rows.get(first..first + batch.layer().shader.rows - Shading::ROWS).unwrap_or_default()
    }

    /// The lights that are on, from the most important to the view to the least. An engine with room for only some
    /// takes the first.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// Drops the batches that `keep` refuses.
    pub fn retain(&mut self, keep: impl FnMut(&Batch) -> bool) {
        self.batches.retain(keep);
    }

    /// All the memory that it holds, in bytes.
    pub fn allocated_bytes(&self) -> usize {
        let records = self.particles.bytes() + self.details.bytes() + self.strip_points.bytes();
        let scratch = self.unsorted.bytes() + self.unsorted_details.bytes() + self.tags.bytes() + self.sorter.bytes();
        let lists = self.batches.capacity() * size_of::<Batch>() + self.entries.capacity() * size_of::<Entry<'_>>();
        size_of_val(self)
            + records
            + scratch
            + lists
            + self.lights.capacity() * size_of::<Light>()
            + self.merger.bytes()
    }

    fn add_all(&mut self, entries: &[Entry<'_>], view: &View, others: &[f32]) {
        self.failure = self.prepare(entries).err();
        if self.failure.is_some() {
            return;
        }
        if self.lights.capacity() > 0 {
            for entry in entries {
                entry.instance.each_light(&mut |light| self.lights.push(light));
            }
            Light::sort(&mut self.lights, view);
        }
        let mut merger = std::mem::take(&mut self.merger);
        merger.plan(entries, view, others);
        for parts in merger.parts.chunk_by(|a, b| a.batch == b.batch) {
            self.add_batch(&merger.batches[parts[0].batch], parts, entries, view);
        }
        self.merger = merger;
    }

    /// Empties it, and makes room for all that the instances' pools can hold.
    fn prepare(&mut self, entries: &[Entry<'_>]) -> Result<(), PlayError> {
        (self.particles.len, self.details.len, self.strip_points.len) = (0, 0, 0);
        self.batches.clear();
        self.lights.clear();
        let most_shards = entries.iter().map(|entry| entry.instance.shards.len()).max().unwrap_or(1);
        let mut needs = Needs::default();
        for Counted { program, instances: count, .. } in &self.programs {
            needs.lights += program.most_lights() * count;
            for (layer, plan) in program.layers().iter().zip(&program.layer_plans) {
                needs.add(plan, program.capacities[layer.emitter].saturating_mul(*count), *count);
            }
        }
        // Kernels write whole groups, so each shard may run over by one.
        let padded = |count: usize| if count == 0 { 0 } else { count.saturating_add(most_shards * LANES) };
        let padded_details =
            |count: usize| count.saturating_add(padded(count.min(1)).saturating_sub(1) * needs.most_details);
        let ready = needs.particles.max(needs.strip_points).max(needs.details) < u32::MAX as usize
            && self.particles.reset(padded(needs.particles))
            && self.details.reset(padded_details(needs.details))
            && self.strip_points.reset(needs.strip_points)
            && self.unsorted.reset(padded(needs.unsorted))
            && self.unsorted_details.reset(padded_details(needs.unsorted_details))
            && self.tags.reset(padded(needs.unsorted))
            && self.sorter.reset(needs.unsorted)
            && self.merger.reset(needs.batches, needs.extra_rows, entries.len())
            && self.lights.try_reserve(needs.lights).is_ok()
            && self.batches.try_reserve(needs.batches).is_ok();
        if ready { Ok(()) } else { Err(PlayError::OutOfMemory(needs.record_bytes())) }
    }

    fn add_batch(
        &mut self,
        &Planned { shading, first_row, depth, .. }: &Planned,
        parts: &[Part],
        entries: &[Entry<'_>],
        view: &View,
    ) {
        let (program, layer_index) = (entries[parts[0].entry].instance.program(), parts[0].layer);
        let (plan, layer) = (&program.plans[program.layers()[layer_index].emitter], &program.layer_plans[layer_index]);
        let start = if layer.form.strip().is_some() { self.strip_points.len } else { self.particles.len } as u32;
        let (first_detail, stride) = ((layer.details > 0).then_some(self.details.len as u32), layer.particle_details());
        for part in parts {
            let instance = entries[part.entry].instance;
            let (particles, details, tags) = match layer.is_ordered() {
                true => (&mut self.unsorted, &mut self.unsorted_details, Some(&mut self.tags)),
                false => (&mut self.particles, &mut self.details, None),
            };
            let (mut details, mut tags) = (Some(details).filter(|_| stride > 0), tags);
            let out = Out {
                particles: particles.spare(),
                details: details.as_mut().map_or(&mut [][..], |details| details.spare()),
                stride,
                tags: tags.as_mut().map_or(&mut [][..], |tags| tags.spare()),
            };
            let count = pack::pack_instance(instance, plan, layer, out);
            if part.intensity < shading.intensity {
                dim(&mut particles.spare()[..count], part.intensity / shading.intensity);
            }
            if let Some(scroll) = part.scroll {
                particles.spare()[..count]
                    .iter_mut()
                    .for_each(|record| record.random = (scroll * 65535.0 + 0.5) as u16);
            }
            particles.len += count;
            details.into_iter().for_each(|details| details.len += count * stride);
            tags.into_iter().for_each(|tags| tags.len += count);
            if layer.form.strip().is_some() {
                let column = plan.parent_strand().filter(|_| matches!(layer.form, Form::Ribbon(_)));
                let of_parent = column.map(|column| move |tag: &Tag| tag.read(instance, plan, column));
                let of_parent = of_parent.as_ref().map(|read| read as _);
                let order = self.sorter.order(layer.sort, self.unsorted.used(), self.tags.used(), view, of_parent);
                let heads = order.map(|index| {
                    let details = &self.unsorted_details.records[index * stride..][..stride];
                    (&self.unsorted.records[index], &self.tags.records[index], details)
                });
                let strand = plan.columns.strand.filter(|_| !self.unbroken_ribbons || plan.is_child);
                let (points, details) = (self.strip_points.spare(), self.details.spare());
                let count = strips::build(instance, plan, layer, strand, heads, points, details);
                self.strip_points.len += count;
                self.details.len += count * layer.details;
                (self.unsorted.len, self.unsorted_details.len, self.tags.len) = (0, 0, 0);
            }
        }
        let batch = Batch {
            program: program.clone(),
            layer_index,
            records: start..start,
            first_detail,
            shading,
            first_row,
            depth,
        };
        self.close(batch, layer, view);
    }

    fn close(&mut self, mut batch: Batch, layer: &LayerPlan, view: &View) {
        if self.unsorted.len > 0 {
            let order = self.sorter.order(layer.sort, self.unsorted.used(), self.tags.used(), view, None);
            gather(order.clone(), 1, &mut self.unsorted, &mut self.particles);
            gather(order, layer.details, &mut self.unsorted_details, &mut self.details);
            self.tags.len = 0;
        }
        batch.records.end =
            if layer.form.strip().is_some() { self.strip_points.len } else { self.particles.len } as u32;
        if !batch.records.is_empty() {
            self.batches.push(batch);
        }
    }
}

/// Multiplies the light of the records, which lets them share a batch of a higher intensity.
fn dim(records: &mut [Particle], share: f32) {
    for channel in records.iter_mut().flat_map(|record| &mut record.color[..3]) {
        *channel = (srgb_from_linear(linear_from_srgb(f32::from(*channel) / 65535.0) * share) * 65535.0 + 0.5) as u16;
    }
}
