//! Writing the records of the batches that have been planned.

use std::iter::once;

use motefx_shader::{linear_from_srgb, srgb_from_linear};

use super::gather::{GatherRoom, Gatherer, is_small};
use super::merge::Planned;
use super::pack::{Out, pack_instance};
use super::parts::{Kind, Part, Sources};
use super::scratch::{Scratch, Worker};
use super::{Batch, Detail, DrawData, Particle, StripPoint};
use crate::instance::Shard;
use crate::lanes::{LANES, PREFETCHES, prefetch_start};
use crate::play::EmitterState;
use crate::workers::{job_lengths, share_out};

/// The most bytes of the next part that are asked for while one is copied.
const PREFETCHED: usize = 1024;

/// What a thread is given to do.
enum Job<'a> {
    /// Making the list of batches.
    List(&'a mut Vec<Batch>),
    Write(&'a [Planned], Rooms<'a>),
}

impl DrawData {
    pub(super) fn write_batches(&mut self, sources: &Sources<'_>, threads: usize) {
        let Self { particles, details, strip_points, batches, parts, blocks, workers, merger, .. } = self;
        let writer = Writer { sources, parts: parts.used(), blocks: &blocks.records };
        // The size of a batch that is not packed ahead is known only once it is written, so those go first.
        for planned in &mut merger.batches {
            let kind = &sources.kinds[planned.kind];
            let (records, len) = match kind.layer.is_strip {
                true => (bytemuck::cast_slice_mut(&mut strip_points.records[..]), &mut strip_points.len),
                false => (&mut particles.records[..], &mut particles.len),
            };
            if kind.room == 0 {
                planned.count = writer.write(planned, &mut workers[0], &mut records[*len..], details.spare());
            }
            (*len, details.len) = (*len + planned.count, details.len + planned.count * kind.layer.details);
        }

        let mut left = Rooms {
            records: [&mut particles.records[..], bytemuck::cast_slice_mut(&mut strip_points.records[..])],
            details: &mut details.records,
        };
        let mut unwritten = &merger.batches[..];
        let jobs = job_lengths(unwritten.len(), threads).map_while(|length| {
            let planned = unwritten.split_off(..length)?;
            Some(Job::Write(planned, left.take(planned, sources.kinds)?))
        });
        share_out(&mut workers[..threads], once(Job::List(batches)).chain(jobs), |worker, job| match job {
            Job::List(batches) => writer.list(&merger.batches, batches),
            Job::Write(planned, rooms) => writer.write_packed(planned, worker, rooms),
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
    fn take(&mut self, batches: &[Planned], kinds: &[Kind]) -> Option<Self> {
        let (mut counts, mut details) = ([0; 2], 0);
        for &Planned { kind, count, .. } in batches {
            counts[usize::from(kinds[kind].layer.is_strip)] += count;
            details += count * kinds[kind].layer.details;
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
    /// Lists those of the batches that have any records.
    fn list(&self, planned: &[Planned], batches: &mut Vec<Batch>) {
        let (mut ends, mut first_detail) = ([0; 2], 0);
        for own in planned.iter().filter(|own| own.count > 0) {
            let (kind, count) = (&self.sources.kinds[own.kind], own.count as u32);
            let end = &mut ends[usize::from(kind.layer.is_strip)];
            let batch = batches.push_mut(Batch {
                program: self.sources.programs[kind.program].program.clone(),
                layer_index: kind.index,
                records: *end..*end + count,
                first_detail: (kind.layer.details > 0).then_some(first_detail),
                shading: *self.parts[own.first_part].shading(self.sources.plans_of(kind).1),
                first_row: own.first_row,
                depth: own.depth,
            });
            batch.shading.intensity = own.intensity;
            (*end, first_detail) = (*end + count, first_detail + count * kind.layer.details as u32);
        }
    }

    /// Writes those of some batches whose parts were packed ahead.
    fn write_packed(&self, mut planned: &[Planned], worker: &mut Worker, mut rooms: Rooms<'_>) {
        while let Some(own @ [batch]) = planned.split_off(..1) {
            self.prefetch_batches(planned);
            if let Some(Rooms { records: [particles, points], details }) = rooms.take(own, self.sources.kinds)
                && self.sources.kinds[batch.kind].room > 0
                && batch.count > 0
            {
                self.write(batch, worker, if points.is_empty() { particles } else { points }, details);
            }
        }
    }

    /// Asks for the first parts of these batches, which are next.
    #[inline]
    fn prefetch_batches(&self, batches: &[Planned]) {
        let Some([first, second]) = batches.first_chunk().filter(|_| PREFETCHES) else { return };
        prefetch_start(&self.parts[second.first_part], usize::MAX);
        if self.sources.kinds[first.kind].room > 0 {
            prefetch_start(self.parts[first.first_part].records(self.blocks), PREFETCHED);
        }
    }

    /// Asks for what the parts after this one in its batch are made from.
    #[inline]
    fn prefetch_parts(&self, part: &Part, kind: &Kind) {
        let Some(next) = self.parts.get(part.next as usize).filter(|_| PREFETCHES) else { return };
        self.parts.get(next.next as usize).into_iter().for_each(|later| prefetch_start(later, Part::BUSY_BYTES));
        if kind.room > 0 {
            return prefetch_start(next.records(self.blocks), PREFETCHED);
        }
        // Each of these pointers is followed a turn after it was asked for. The parts are mostly of neighbours in the list.
        if let Some([first, second, third]) = self.sources.entries[next.entry as usize..].first_chunk() {
            prefetch_start(&third.shards[0], usize::MAX);
            let (Shard { scheduler, pools }, emitter) = (&second.shards[0], kind.layer.emitter);
            if let (Some(state), Some(head)) = (scheduler.emitters.get(emitter), pools.heads.get(emitter)) {
                prefetch_start(state, EmitterState::BUSY_BYTES);
                prefetch_start(head, usize::MAX);
            }
            first.shards[0].pools.prefetch_pool(emitter);
        }
    }

    /// Writes a batch's records, which may be strip points, and returns how many there are.
    fn write(&self, batch: &Planned, worker: &mut Worker, records: &mut [Particle], details: &mut [Detail]) -> usize {
        let (sources, kind, Worker { scratch, gathering }) = (self.sources, &self.sources.kinds[batch.kind], worker);
        let stride = kind.layer.details;
        let details = if stride > 0 { details } else { &mut [] };
        if kind.room == 0 && kind.layer.is_strip {
            return self.write_strips(batch, scratch, bytemuck::cast_slice_mut(records), details);
        }
        let (first, how) = (&self.parts[batch.first_part], (sources.view, sources.width()));
        if kind.room > 0 && kind.layer.sorts && first.count as usize == batch.count && cfg!(not(web_package)) {
            // A part that is alone is sorted from where it lies.
            let packed = first.packed(kind, self.blocks, batch.count.next_multiple_of(LANES));
            scratch.write_sorted((kind.layer.sort, stride, batch.count), how, Some(packed), records, details);
            fit_to_batch(&mut records[..batch.count], first, batch);
            return batch.count;
        }
        let mut out = match kind.layer.sorts {
            true => scratch.out_for(stride, records),
            false => Out { particles: records, details, stride, tags: &mut [] },
        };
        let mut count = 0;
        if kind.room == 0 {
            count = self.pack(batch, gathering, &mut out);
        } else {
            for part in batch.parts(self.parts) {
                self.prefetch_parts(part, kind);
                let added = out.after(count).copy_from(part.packed(kind, self.blocks, part.count as usize));
                fit_to_batch(&mut out.particles[count..count + added], part, batch);
                count += added;
            }
        }
        if kind.layer.sorts {
            scratch.write_sorted((kind.layer.sort, stride, count), how, None, records, details);
        }
        count
    }

    /// Packs the parts of a batch that were not packed ahead.
    fn pack(&self, batch: &Planned, gathering: &mut GatherRoom, out: &mut Out<'_>) -> usize {
        let (entries, kind) = (self.sources.entries, &self.sources.kinds[batch.kind]);
        let (plan, layer) = self.sources.plans_of(kind);
        let (mut gatherer, mut count) = (Gatherer::new(gathering, layer, self.sources.width()), 0);
        let flush = |gatherer: &mut Gatherer<'_, '_, &Part>, mut out: Out<'_>| {
            gatherer.flush(&mut out).fold(0, |_, (part, own)| {
                fit_to_batch(&mut out.particles[own.clone()], part, batch);
                own.end
            })
        };
        for part in batch.parts(self.parts) {
            self.prefetch_parts(part, kind);
            let entry = &entries[part.entry as usize];
            let pool_view = entry.pool_view(plan);
            if let Some(gatherer) = &mut gatherer {
                let joins = is_small(plan, pool_view.len, entry.shards.len());
                let fits = gatherer.is_empty() || (joins && gatherer.takes(&pool_view));
                if !fits {
                    count += flush(gatherer, out.after(count));
                }
                if joins {
                    gatherer.add(&pool_view, part);
                    continue;
                }
            }
            let added = pack_instance(entry.instance, &pool_view, layer, out.after(count));
            fit_to_batch(&mut out.particles[count..count + added], part, batch);
            count += added;
        }
        count + gatherer.as_mut().map_or(0, |gatherer| flush(gatherer, out.after(count)))
    }

    fn write_strips(
        &self,
        batch: &Planned,
        scratch: &mut Scratch,
        points: &mut [StripPoint],
        details: &mut [Detail],
    ) -> usize {
        let (sources, kind) = (self.sources, &self.sources.kinds[batch.kind]);
        batch.parts(self.parts).fold(0, |count, part| {
            self.prefetch_parts(part, kind);
            let (entry, (plan, layer)) = (&sources.entries[part.entry as usize], sources.plans_of(kind));
            let (how, instance, pool_view) =
                ((sources.view, sources.unbroken_ribbons), entry.instance, entry.pool_view(plan));
            let details = &mut details[count * kind.layer.details..];
            count + scratch.write_strips(how, (instance, &pool_view), layer, &mut points[count..], details)
        })
    }
}

/// Puts into a part's records what it does not share with its batch.
#[inline]
fn fit_to_batch(records: &mut [Particle], part: &Part, batch: &Planned) {
    if part.intensity < batch.intensity {
        dim(records, part.intensity / batch.intensity);
    }
    if part.scrolls != 0 {
        records.iter_mut().for_each(|record| record.random = (part.scroll * 65535.0 + 0.5) as u16);
    }
}

/// Multiplies the light of the records, which lets them share a batch of a higher intensity.
fn dim(records: &mut [Particle], share: f32) {
    for channel in records.iter_mut().flat_map(|record| &mut record.color[..3]) {
        *channel = (srgb_from_linear(linear_from_srgb(f32::from(*channel) / 65535.0) * share) * 65535.0 + 0.5) as u16;
    }
}
