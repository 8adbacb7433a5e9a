//! Which layers of which instances share a batch.
//!
//! Layers are taken from the furthest instance to the nearest. Each joins the earliest batch of its own kind that is
//! not before anything that it must cover: something that it may overlap on screen, unless both only add light.

use motefx_effect::model::Sort;

use super::order::{Counted, Entry};
use super::parts::{Part, Sources};
use super::screen::Screen;
use super::shading::{add_extra_rows, add_light};
use crate::lanes::{PREFETCHES, Simd, prefetch_start};

/// How many of the latest batches of its layer a part is tried against.
const MOST_TRIED: usize = 8;
/// A layer with room for more particles than this is not worth recolouring to save a draw call.
const MOST_RECOLORED: usize = 256;
/// How many instances ahead their parts are asked for.
const AHEAD: usize = 3;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Planned {
    /// Its layer's place among those of all the programs.
    pub kind: usize,
    /// Its parts are linked from far to near, and all have the shading of the first.
    pub first_part: usize,
    last_part: u32,
    /// The sum of its parts' counts, and the highest of their intensities.
    pub count: usize,
    pub intensity: f32,
    /// Where its extra rows begin among the merger's.
    pub first_row: u32,
    /// That of the furthest instance since the last of the game's own things.
    pub depth: f32,
    /// The depth of its latest part, and the batch of the same layer before it.
    part_depth: f32,
    earlier: u32,
}

impl Planned {
    pub fn parts<'a>(&self, all: &'a [Part]) -> impl Iterator<Item = &'a Part> {
        std::iter::successors(all.get(self.first_part), |part| all.get(part.next as usize))
    }
}

#[derive(Debug, Default)]
pub struct Merger {
    pub batches: Vec<Planned>,
    pub extra_rows: Vec<[f32; 4]>,
    /// The latest batch of each layer of each program.
    latest: Vec<u32>,
    screen: Screen,
    /// The first batch since the last of the game's own things, and its depth.
    open: (usize, f32),
}

impl Merger {
    /// Makes room for this many layers of instances in all. Returns false if there is no memory for them.
    pub fn reset(&mut self, parts: usize, kinds: usize, extra_rows: usize, instances: usize) -> bool {
        self.extra_rows.clear();
        self.batches.clear();
        self.latest.clear();
        self.latest.resize(kinds, NONE);
        self.screen.reserve(instances)
            && self.extra_rows.try_reserve(extra_rows).is_ok()
            && self.batches.try_reserve(parts).is_ok()
    }

    pub fn bytes(&self) -> usize {
        self.batches.capacity() * size_of::<Planned>()
            + self.latest.capacity() * size_of::<u32>()
            + self.extra_rows.capacity() * 16
            + self.screen.bytes()
    }

    /// Gives each part a batch. None reaches across a depth of `others`.
    pub fn plan(&mut self, sources: &Sources<'_>, parts: &mut [Part], others: &[f32]) {
        let footprints = parts.iter().filter(|part| part.shows != 0).map(|part| part.footprint);
        if sources.measures {
            self.screen.clear(sources.view, footprints)
        } else {
            self.screen.clear_as_one()
        }
        self.open = (0, sources.entries.first().map_or(0.0, |entry| entry.depth));
        if !sources.entries.is_empty() {
            with_simd!(sources.width(), simd => kernel!(simd, self.place_all(simd, sources, parts, others)));
        }
    }

    #[inline(always)]
    fn place_all<S: Simd>(&mut self, simd: S, sources: &Sources<'_>, parts: &mut [Part], others: &[f32]) {
        let mut soon = sources.entries.iter().skip(AHEAD).filter(|_| PREFETCHES);
        for copies in sources.entries.chunk_by(Entry::is_beside) {
            let Entry { depth, layers, .. } = copies[0];
            if others.iter().any(|&other| self.open.1 >= other && other > depth) {
                self.open = (self.batches.len(), depth);
            }
            // Copies of one program at one depth go layer by layer, since none is in front.
            for layer in 0..layers {
                for entry in copies {
                    // Other threads have made the parts, long ago.
                    if let Some(soon) = (layer == 0).then(|| soon.next()).flatten() {
                        prefetch_start(&parts[soon.first_part..][..soon.layers], usize::MAX);
                    }
                    self.place(simd, sources, entry, layer, parts);
                }
            }
        }
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, sources: &Sources<'_>, entry: &Entry<'_>, layer: usize, parts: &mut [Part]) {
        let (index, kind) = (entry.first_part + layer, entry.first_layer + layer);
        let (part, own, first_row) = (&parts[index], &sources.kinds[kind].layer, self.extra_rows.len());
        if part.shows == 0 {
            return;
        }
        // A batch that is sorted by age would mix this part with those behind it.
        let by_age = own.sorts && !own.only_adds && matches!(own.sort, Sort::Newest | Sort::Oldest);
        let recolors = !own.is_strip && own.extra_rows == 0 && own.capacity <= MOST_RECOLORED;
        if own.extra_rows > 0 {
            self.add_extra_rows(entry, layer);
        }
        let areas = self.screen.areas(simd, &part.footprint);
        let (first_open, depth) = self.open;
        let covered = self.screen.covered(simd, &areas, own.only_adds);
        let latest = &mut self.latest[kind];
        let (mut joined, mut tried) = (None, *latest as usize);
        for _ in 0..MOST_TRIED {
            let Some(batch) = self.batches.get(tried).filter(|_| tried >= first_open && tried + 1 >= covered) else {
                break;
            };
            let fits = (recolors || batch.intensity == part.intensity)
                && (own.has_fixed_shading
                    || bytemuck::bytes_of(&parts[batch.first_part].shading) == bytemuck::bytes_of(&part.shading))
                && (own.extra_rows == 0
                    || self.extra_rows[batch.first_row as usize..].starts_with(&self.extra_rows[first_row..]))
                && !(by_age && tried + 1 == covered && batch.part_depth != entry.depth);
            (joined, tried) = (if fits { Some(tried) } else { joined }, batch.earlier as usize);
        }
        let (count, intensity, last_part) = (part.count as usize, part.intensity, index as u32);
        let joined = joined.unwrap_or_else(|| {
            let (earlier, first_row) = (std::mem::replace(latest, self.batches.len() as u32), first_row as u32);
            let (first_part, count, part_depth) = (index, 0, entry.depth);
            let batch =
                Planned { kind, first_part, last_part, count, intensity, first_row, depth, part_depth, earlier };
            self.batches.push(batch);
            self.batches.len() - 1
        });
        let batch = &mut self.batches[joined];
        parts[std::mem::replace(&mut batch.last_part, last_part) as usize].next = last_part;
        parts[index].next = NONE;
        (batch.count, batch.intensity, batch.part_depth) =
            (batch.count + count, batch.intensity.max(intensity), entry.depth);
        self.screen.mark(simd, &areas, own.only_adds, joined + 1);
    }

    fn add_extra_rows(&mut self, Entry { instance, .. }: &Entry<'_>, layer: usize) {
        let (program, first_row) = (&instance.program, self.extra_rows.len());
        let (emitter, plan) = (&program.plans[program.layers()[layer].emitter], &program.layer_plans[layer]);
        add_extra_rows(
            plan,
            &instance.pool_view(&instance.shards[0], emitter),
            &program.timebase,
            &mut self.extra_rows,
        );
        if plan.shading.light_rows > 0 {
            instance.each_light(&mut |light| add_light(plan, light, &mut self.extra_rows[first_row..]));
        }
    }
}

/// Whether knowing where instances of these programs are on screen could ever save a batch.
pub fn may_be_worth_measuring(programs: &[Counted]) -> bool {
    let all_alike = matches!(programs, [only] if only.instances == 1 || only.program.layers().len() == 1);
    !all_alike && !programs.iter().all(|counted| counted.program.layer_summaries.iter().all(|layer| layer.only_adds))
}
