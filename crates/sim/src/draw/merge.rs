//! Which layers of which instances share a batch.
//!
//! Layers are taken from the furthest instance to the nearest. Each joins the earliest batch of its own kind that is
//! not before anything that it must cover: something that it may overlap on screen, unless both only add light.

use motefx_effect::model::Sort;
use motefx_shader::Feature;

use super::order::Entry;
use super::screen::{Footprint, Latest, Screen};
use super::shading::{add_extra_rows, add_light, shading};
use super::{Shading, View};
use crate::compile::{Geometry, Layer};

/// How many of the latest batches of its layer a part is tried against.
const MOST_TRIED: usize = 8;
/// A layer with room for more particles than this is not worth measuring to save a draw call.
const MOST_MEASURED: usize = 4096;
/// Nor is one with room for more than this worth recolouring.
const MOST_RECOLORED: usize = 256;

/// One layer of one instance.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Its instance's place in the list, and its own in the program.
    pub entry: usize,
    pub layer: usize,
    /// The place of its batch.
    pub batch: usize,
    /// Its own, where the batch has the highest of its parts'.
    pub intensity: f32,
    /// How far its texture has slid, where its records say that rather than its batch.
    pub scroll: Option<f32>,
    footprint: Footprint,
}

#[derive(Clone, Copy, Debug)]
pub struct Planned {
    pub shading: Shading,
    /// Where its extra rows begin among the merger's.
    pub first_row: u32,
    /// That of the furthest instance since the last of the game's own things.
    pub depth: f32,
    /// The depth of its latest part, and the batch of the same layer before it.
    part_depth: f32,
    earlier: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Merger {
    /// By batch, and then from far to near.
    pub parts: Vec<Part>,
    pub batches: Vec<Planned>,
    pub extra_rows: Vec<[f32; 4]>,
    /// The latest batch of each layer of each program.
    latest: Vec<Option<usize>>,
    screen: Screen,
    /// Whether the renderer reads [`Shading::particle_scroll`].
    pub particles_can_scroll: bool,
}

fn only_adds(layer: &Layer) -> bool {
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

impl Merger {
    /// Makes room for this many layers of instances in all. Returns false if there is no memory for them.
    pub fn reset(&mut self, parts: usize, extra_rows: usize, instances: usize) -> bool {
        self.extra_rows.clear();
        self.parts.clear();
        self.batches.clear();
        self.latest.clear();
        if instances > 1 {
            self.screen.reserve();
        }
        self.latest.try_reserve(parts).is_ok()
            && self.extra_rows.try_reserve(extra_rows).is_ok()
            && self.parts.try_reserve(parts).is_ok()
            && self.batches.try_reserve(parts).is_ok()
    }

    pub fn bytes(&self) -> usize {
        let lists = self.parts.capacity() * size_of::<Part>() + self.batches.capacity() * size_of::<Planned>();
        lists
            + self.latest.capacity() * size_of::<Option<usize>>()
            + self.extra_rows.capacity() * 16
            + self.screen.bytes()
    }

    /// Plans the batches for instances that are listed from far to near. None reaches across a depth of `others`.
    pub fn plan(&mut self, entries: &[Entry<'_>], view: &View, others: &[f32]) {
        let layers = entries.iter().map(|entry| entry.first_layer + entry.instance.program.layers().len()).max();
        self.latest.resize(layers.unwrap_or(0), None);
        let measured = is_worth_measuring(entries);
        self.list_parts(entries, measured.then_some(view));
        match measured {
            true => self.screen.clear(view, self.parts.iter().map(|part| part.footprint)),
            false => self.screen.clear_as_one(),
        }
        let (mut first_open, mut depth) = (0, entries.first().map_or(0.0, |entry| entry.depth));
        for index in 0..self.parts.len() {
            let entry = &entries[self.parts[index].entry];
            if others.iter().any(|&other| depth >= other && other > entry.depth) {
                (first_open, depth) = (self.batches.len(), entry.depth);
            }
            self.place(index, entry, first_open, depth);
        }
        self.parts.sort_unstable_by_key(|part| (part.batch, part.entry));
    }

    /// Copies of one program at one depth go layer by layer, since none is in front.
    fn list_parts(&mut self, entries: &[Entry<'_>], measured_in: Option<&View>) {
        let mut first = 0;
        for copies in entries.chunk_by(Entry::is_beside) {
            let program = &copies[0].instance.program;
            for (layer, own) in program.layers().iter().enumerate() {
                let capacity = program.capacities[own.emitter];
                // Bounds know nothing of what is measured in pixels.
                let has_bounds = capacity <= MOST_MEASURED && !own.geometry.grows_on_screen();
                for (entry, Entry { instance, .. }) in (first..).zip(copies).filter(|_| capacity > 0) {
                    let footprint = match measured_in.filter(|_| has_bounds) {
                        Some(view) => instance.layer_bounds(layer).map(|bounds| Footprint::of(bounds, view)),
                        None => Some(Footprint::EVERYWHERE),
                    };
                    self.parts.extend(footprint.map(|footprint| Part {
                        entry,
                        layer,
                        batch: 0,
                        intensity: 0.0,
                        scroll: None,
                        footprint,
                    }));
                }
            }
            first += copies.len();
        }
    }

    fn place(&mut self, index: usize, entry: &Entry<'_>, first_open: usize, depth: f32) {
        let (part, instance, program) = (&mut self.parts[index], entry.instance, &entry.instance.program);
        let (layer, plan) = (&program.layers()[part.layer], &program.layer_plans[part.layer]);
        let pool_view = instance.pool_view(&instance.shards[0], &program.plans[layer.emitter]);
        let mut own = shading(plan, &pool_view, &program.timebase);
        if let Some(axis) = free_scroll_axis(layer).filter(|_| self.particles_can_scroll) {
            (part.scroll, own.particle_scroll) =
                (Some(std::mem::take(&mut own.texture_offset[axis])), [1.0, -1.0][axis]);
        }
        let (first_row, is_layered) = (self.extra_rows.len(), !plan.shading.extra_rows.is_empty());
        if is_layered {
            add_extra_rows(plan, &pool_view, &program.timebase, &mut self.extra_rows);
        }
        if plan.shading.light_rows > 0 {
            instance.each_light(&mut |light| add_light(plan, light, &mut self.extra_rows[first_row..]));
        }
        let (adds, drawn) = (only_adds(layer), self.screen.latest(&part.footprint));
        let covered = if adds { drawn.covering } else { drawn.any } as usize;
        let is_strip = plan.form.strip().is_some();
        // A batch that is sorted by age would mix this part with those behind it.
        let by_age = !adds && !is_strip && matches!(plan.sort, Sort::Newest | Sort::Oldest);
        let recolors = !is_strip && !is_layered && program.capacities[layer.emitter] <= MOST_RECOLORED;
        let fits = |&batch: &usize| {
            let (Planned { shading, part_depth, .. }, mut wanted) = (&self.batches[batch], own);
            wanted.intensity = if recolors { shading.intensity } else { own.intensity };
            let rows = &self.extra_rows[self.batches[batch].first_row as usize..];
            *shading == wanted
                && rows.starts_with(&self.extra_rows[first_row..])
                && !(by_age && batch + 1 == covered && *part_depth != entry.depth)
        };
        let latest = &mut self.latest[entry.first_layer + part.layer];
        let of_layer = std::iter::successors(*latest, |&batch| self.batches[batch].earlier).take(MOST_TRIED);
        let joined = of_layer.take_while(|&batch| batch >= first_open && batch + 1 >= covered).filter(fits).last();
        let batch = joined.unwrap_or_else(|| {
            let earlier = latest.replace(self.batches.len());
            self.batches.push(Planned {
                shading: own,
                first_row: first_row as u32,
                depth,
                part_depth: entry.depth,
                earlier,
            });
            self.batches.len() - 1
        });
        let Planned { shading, part_depth, .. } = &mut self.batches[batch];
        (shading.intensity, *part_depth) = (shading.intensity.max(own.intensity), entry.depth);
        (part.batch, part.intensity) = (batch, own.intensity);
        let number = batch as u32 + 1;
        self.screen.mark(&part.footprint, Latest { any: number, covering: if adds { 0 } else { number } });
    }
}

/// Whether knowing where things are on screen could save a batch.
fn is_worth_measuring(entries: &[Entry<'_>]) -> bool {
    let [first, rest @ ..] = entries else { return false };
    let one_layer = first.instance.program.layers().len() == 1;
    let all_alike = rest.iter().all(|entry| entry.is_beside(first) || (one_layer && entry.program == first.program));
    !all_alike && !entries.iter().all(|entry| entry.instance.program.layers().iter().all(only_adds))
}
