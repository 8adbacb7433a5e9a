//! Draw data: the one list of batches that the editor and every runtime draw.

mod ahead;
mod batch;
mod beam;
mod bounds;
mod buffer;
mod by_rank;
mod cells;
mod details;
mod extras;
mod footprint;
mod frames;
mod gather;
mod hash;
mod lights;
mod merge;
mod order;
mod pack;
mod parts;
mod records;
mod ribbon;
mod scratch;
mod screen;
mod shading;
mod sort;
mod source;
mod strips;
mod taper;
mod ties;
mod trail;
mod trail_groups;
mod triangles;
mod view;
mod write;

pub use batch::Batch;
use buffer::{Buffer, Needs};
#[cfg(feature = "gpu")]
pub(crate) use lights::{Carrier, Oldest};
use merge::{Merger, may_be_worth_measuring};
pub use motefx_shader::{DrawShape, Shading};
use order::{Counted, Entry};
use parts::{Kind, Part, Sources};
pub use records::{Detail, Light, Particle, StripPoint};
use scratch::Worker;
#[cfg(feature = "gpu")]
pub(crate) use shading::{add_extra_rows, add_light, shading};
#[cfg(not(web_package))]
pub use triangles::PixelCounter;
pub use triangles::{DrawCall, Lens, Triangles, Vertex};
pub use view::View;

use crate::lanes::LANES;
use crate::workers::{among_workers, recycle, side_by_side, threads_for};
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
    by_program: Vec<u32>,
    kinds: Vec<Kind>,
    parts: Buffer<Part>,
    /// The records, details and tags of the parts that are packed ahead.
    blocks: Buffer<Particle>,
    /// One for each thread.
    workers: Vec<Worker>,
    merger: Merger,
    failure: Option<PlayError>,
    threads: usize,
    /// Whether the renderer reads [`Shading::particle_scroll`].
    particles_can_scroll: bool,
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
        order::list(&mut instances.into_iter(), view, &mut self.programs, &mut entries, &mut self.by_program);
        among_workers(threads_for(entries.len(), self.threads), || self.add_all(&entries, view, others));
        self.entries = recycle(entries);
    }

    /// Lets instances whose textures have scrolled by different amounts share a batch, by putting the amount in their
    /// records. The renderer must read [`Shading::particle_scroll`], as MoteFX's shaders and [`Triangles`] do. Returns
    /// what it was before, which is false at first.
    pub fn set_particle_scroll(&mut self, on: bool) -> bool {
        std::mem::replace(&mut self.particles_can_scroll, on)
    }

    /// Lets a fill share its instances out among up to this many threads, with the same result. It needs the `threads`
    /// feature. Returns what it was before, which is 1 at first.
    pub fn set_threads(&mut self, threads: usize) -> usize {
        std::mem::replace(&mut self.threads, threads).max(1)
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
        let scratch = self.parts.bytes()
            + self.blocks.bytes()
            + self.workers.iter().map(|own| own.scratch.bytes() + own.gathering.bytes()).sum::<usize>();
        let lists = self.batches.capacity() * size_of::<Batch>() + self.entries.capacity() * size_of::<Entry<'_>>();
        size_of_val(self)
            + records
            + scratch
            + lists
            + self.by_program.capacity() * size_of::<u32>()
            + self.kinds.capacity() * size_of::<Kind>()
            + self.lights.capacity() * size_of::<Light>()
            + self.merger.bytes()
    }

    fn add_all(&mut self, entries: &[Entry<'_>], view: &View, others: &[f32]) {
        let may_measure = may_be_worth_measuring(&self.programs);
        self.failure = self.prepare(entries.len(), may_measure).err();
        if self.failure.is_some() {
            return self.batches.clear();
        }
        let measures = may_measure && !entries.iter().all(|entry| entry.is_beside(&entries[0]));
        let threads = threads_for(entries.len(), self.threads);
        let (mut kinds, by_program) = (std::mem::take(&mut self.kinds), std::mem::take(&mut self.by_program));
        let programs = std::mem::take(&mut self.programs);
        if may_measure && !measures {
            // Room was made for measuring them, so that they can move apart without an allocation.
            for kind in &mut kinds {
                *kind = Kind::new(
                    &kind.layer,
                    [kind.program, kind.index],
                    programs[kind.program].most_shards,
                    [false, threads > 1],
                );
            }
        }
        let Self { particles_can_scroll, unbroken_ribbons, .. } = *self;
        let sources = Sources {
            entries,
            programs: &programs,
            by_program: &by_program,
            kinds: &kinds,
            view,
            measures,
            particles_can_scroll,
            unbroken_ribbons,
        };
        let parts = &mut self.parts.records[..self.parts.len];
        sources.list_parts(parts, &mut self.blocks.records, &mut self.workers[..threads]);
        // The merger has work for only one thread, so the rest that cannot be shared out is done meanwhile.
        let the_rest = || {
            self.batches.clear();
            for entry in entries.iter().filter(|entry| programs[entry.program].program.has_lights()) {
                entry.instance.each_light(&mut |light| self.lights.push(light));
            }
            Light::sort(&mut self.lights, view);
        };
        side_by_side(threads, || self.merger.plan(&sources, parts, others), the_rest);
        self.write_batches(&sources, threads);
        (self.kinds, self.by_program, self.programs) = (kinds, by_program, programs);
    }

    /// Empties it, and makes room for all that the instances' pools can hold.
    fn prepare(&mut self, instances: usize, may_measure: bool) -> Result<(), PlayError> {
        (self.particles.len, self.details.len, self.strip_points.len) = (0, 0, 0);
        self.lights.clear();
        self.kinds.clear();
        let (mut needs, mut shards, threads) = (Needs::default(), 1, threads_for(instances, self.threads));
        for (place, &Counted { ref program, instances: count, most_shards, .. }) in self.programs.iter().enumerate() {
            (needs.lights, shards) = (needs.lights + program.most_lights() * count, shards.max(most_shards));
            for (index, layer) in program.layer_summaries.iter().enumerate() {
                let kind =
                    self.kinds.push_mut(Kind::new(layer, [place, index], most_shards, [may_measure, threads > 1]));
                needs.blocks = needs.blocks.saturating_add(kind.room.saturating_mul(count));
                needs.add(layer, count);
            }
        }
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        // Kernels write whole groups, so each shard may run over by one.
        let padded = |count: usize| if count == 0 { 0 } else { count.saturating_add(shards * LANES) };
        let padded_details =
            |count: usize| count.saturating_add(padded(count.min(1)).saturating_sub(1) * needs.most_details);
        let ready = needs.particles.max(needs.strip_points).max(needs.details).max(needs.blocks) < u32::MAX as usize
            && self.particles.reset(padded(needs.particles))
            && self.details.reset(padded_details(needs.details))
            && self.strip_points.reset(needs.strip_points)
            && self.blocks.reset(padded(needs.blocks))
            && self.parts.reset(needs.batches)
            && self.workers.iter_mut().all(|own| {
                own.scratch.reset(padded(needs.unsorted), padded_details(needs.unsorted_details))
                    && (instances < 2 || cfg!(web_package) || own.gathering.reset())
            })
            && self.merger.reset(needs.batches, self.kinds.len(), needs.extra_rows, instances)
            && self.lights.try_reserve(needs.lights).is_ok()
            && self.batches.try_reserve(needs.batches.saturating_sub(self.batches.len())).is_ok();
        self.parts.len = needs.batches;
        if ready { Ok(()) } else { Err(PlayError::OutOfMemory(needs.record_bytes())) }
    }
}
