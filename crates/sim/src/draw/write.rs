//! Writing the records of the batches that have been planned.

use motefx_shader::{linear_from_srgb, srgb_from_linear};

use super::merge::Planned;
use super::pack::{Out, pack_instance};
use super::parts::{Part, Sources};
use super::scratch::Scratch;
use super::{Batch, Detail, DrawData, Particle};
use crate::compile::{LayerPlan, Plan};
use crate::instance::{Depth, Shard};
use crate::lanes::prefetch_start;
use crate::play::EmitterState;
use crate::workers::{job_size, share_out};

/// The most bytes of the next part that are asked for while one is written.
const PREFETCHED: usize = 2048;

impl DrawData {
    pub(super) fn write_batches(&mut self, sources: &Sources<'_>, threads: usize) {
        let Self { particles, details, strip_points, batches, parts, blocks, scratches, merger, .. } = self;
        let writer = Writer { sources, parts: parts.used(), blocks: &blocks.records };
        // The size of a batch that is not packed ahead is known only once it is written, so those go first.
        merger.batches.retain_mut(|planned| {
            let first = &writer.parts[planned.first_part];
            let program = sources.entries[first.entry as usize].instance.program();
            let layer = &program.layer_plans[planned.layer];
            let (records, len) = match layer.form.strip() {
                Some(_) => (bytemuck::cast_slice_mut(&mut strip_points.records[..]), &mut strip_points.len),
                None => (&mut particles.records[..], &mut particles.len),
            };
            if !writer.is_packed(planned) {
                planned.count = writer.write(planned, &mut scratches[0], &mut records[*len..], details.spare());
            }
            if planned.count > 0 {
                let batch = batches.push_mut(Batch {
                    program: program.clone(),
                    layer_index: planned.layer,
                    records: *len as u32..(*len + planned.count) as u32,
                    first_detail: (layer.details > 0).then_some(details.len as u32),
                    shading: first.shading,
                    first_row: planned.first_row,
                    depth: planned.depth,
                });
                batch.shading.intensity = planned.intensity;
                (*len, details.len) = (*len + planned.count, details.len + planned.count * layer.details);
            }
            planned.count > 0
        });

        let size = job_size(batches.len(), threads);
        let mut left = Rooms {
            records: [&mut particles.records[..], bytemuck::cast_slice_mut(&mut strip_points.records[..])],
            details: &mut details.records,
        };
        let jobs = merger.batches.chunks(size).zip(batches.chunks(size));
        let jobs = jobs.map_while(|(planned, batches)| Some((planned, batches, left.take(batches)?)));
        share_out(&mut scratches[..threads], jobs, |scratch, (planned, batches, mut rooms)| {
            for (planned, batch) in planned.iter().zip(batches.chunks(1)) {
                if let Some(Rooms { records: [particles, points], details }) = rooms.take(batch)
                    && writer.is_packed(planned)
                {
                    writer.write(planned, scratch, if points.is_empty() { particles } else { points }, details);
                }
            }
        });
    }
}

/// Parts of the lists of particles and of strip points, and of that of details.
struct Rooms<'a> {
    records: [&'a mut [Particle]; 2],
    details: &'a mut [Detail],
}

impl Rooms<'_> {
    /// Splits off what belongs to the next batches.
    fn take(&mut self, batches: &[Batch]) -> Option<Self> {
        let (mut counts, mut details) = ([0; 2], 0);
        for batch in batches {
            let layer = &batch.program.layer_plans[batch.layer_index];
            counts[usize::from(layer.form.strip().is_some())] += batch.records.len();
            details += batch.records.len() * layer.details;
        }
        let records = [self.records[0].split_off_mut(..counts[0])?, self.records[1].split_off_mut(..counts[1])?];
        Some(Self { records, details: self.details.split_off_mut(..details)? })
    }
}

struct Writer<'a> {
    sources: &'a Sources<'a>,
    parts: &'a [Part],
    blocks: &'a [Particle],
}

impl Writer<'_> {
    fn is_packed(&self, batch: &Planned) -> bool {
        let entry = &self.sources.entries[self.parts[batch.first_part].entry as usize];
        self.sources.kinds[entry.first_layer + batch.layer].room > 0
    }

    /// Asks for what the parts after this one in its batch are made from.
    #[inline]
    fn prefetch_after(&self, part: &Part, (plan, layer): (&Plan, &LayerPlan), is_packed: bool) {
        let Some(next) = self.parts.get(part.next as usize) else { return };
        self.parts.get(next.next as usize).into_iter().for_each(|later| prefetch_start(later, usize::MAX));
        if is_packed {
            return prefetch_start(next.packed(layer, self.blocks).0, PREFETCHED);
        }
        // Each of these pointers is followed a turn after it was asked for. The parts are mostly of neighbours in the list.
        if let Some([first, second, third, fourth]) = self.sources.entries[next.entry as usize..].first_chunk() {
            fourth.instance.prefetch(Depth::Own);
            third.instance.prefetch(Depth::Shard);
            let Shard { scheduler, pools } = &second.instance.shards[0];
            if let (Some(state), Some(head)) = (scheduler.emitters.get(plan.index), pools.heads.get(plan.index)) {
                prefetch_start(state, EmitterState::BUSY_BYTES);
                prefetch_start(head, usize::MAX);
            }
            prefetch_start(first.instance.shards[0].pools.rows(plan).1, PREFETCHED);
        }
    }

    /// Writes a batch's records, which may be strip points, and returns how many there are.
    fn write(&self, batch: &Planned, scratch: &mut Scratch, records: &mut [Particle], details: &mut [Detail]) -> usize {
        let instance_of = |part: &Part| self.sources.entries[part.entry as usize].instance;
        let program = instance_of(&self.parts[batch.first_part]).program();
        let (plan, layer) = (&program.plans[program.layers()[batch.layer].emitter], &program.layer_plans[batch.layer]);
        let (mut count, stride, is_packed) = (0, layer.details, self.is_packed(batch));
        let details = if stride > 0 { details } else { &mut [] };
        for part in batch.parts(self.parts) {
            if cfg!(target_arch = "x86_64") {
                self.prefetch_after(part, (plan, layer), is_packed);
            }
            if !is_packed && layer.form.strip().is_some() {
                let (points, details) =
                    (bytemuck::cast_slice_mut(&mut records[count..]), &mut details[count * stride..]);
                count += scratch.write_strips(
                    (self.sources.view, self.sources.unbroken_ribbons),
                    instance_of(part),
                    batch.layer,
                    points,
                    details,
                );
                continue;
            }
            let mut all = match layer.sorts_records() {
                true => scratch.out(stride),
                false => Out { particles: records, details, stride, tags: &mut [] },
            };
            let added = if is_packed {
                all.after(count).copy_from(part.packed(layer, self.blocks))
            } else {
                let instance = instance_of(part);
                pack_instance(instance, &instance.pool_view(&instance.shards[0], plan), layer, all.after(count))
            };
            let own = &mut all.particles[count..count + added];
            if part.intensity < batch.intensity {
                dim(own, part.intensity / batch.intensity);
            }
            if part.shading.particle_scroll != 0.0 {
                own.iter_mut().for_each(|record| record.random = (part.scroll * 65535.0 + 0.5) as u16);
            }
            count += added;
        }
        if layer.sorts_records() {
            scratch.write_sorted(layer, self.sources.view, &mut records[..count], details);
        }
        count
    }
}

/// Multiplies the light of the records, which lets them share a batch of a higher intensity.
fn dim(records: &mut [Particle], share: f32) {
    for channel in records.iter_mut().flat_map(|record| &mut record.color[..3]) {
        *channel = (srgb_from_linear(linear_from_srgb(f32::from(*channel) / 65535.0) * share) * 65535.0 + 0.5) as u16;
    }
}
