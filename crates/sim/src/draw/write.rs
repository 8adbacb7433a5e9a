//! Writing the records of the batches that have been planned.

use motefx_shader::{linear_from_srgb, srgb_from_linear};

use super::merge::Planned;
use super::pack::{Out, pack_instance};
use super::parts::{Kind, Part, Sources};
use super::scratch::Scratch;
use super::{Batch, Detail, DrawData, Particle};
use crate::instance::{Depth, Shard};
use crate::lanes::{PREFETCHES, prefetch_start};
use crate::play::EmitterState;
use crate::workers::{job_size, share_out};

/// The most bytes of the next part that are asked for while one is copied.
const PREFETCHED: usize = 1024;

impl DrawData {
    pub(super) fn write_batches(&mut self, sources: &Sources<'_>, threads: usize) {
        let Self { particles, details, strip_points, batches, programs, parts, blocks, scratches, merger, .. } = self;
        let writer = Writer { sources, parts: parts.used(), blocks: &blocks.records };
        // The size of a batch that is not packed ahead is known only once it is written, so those go first.
        merger.batches.retain_mut(|planned| {
            let kind = &sources.kinds[planned.kind];
            let (records, len) = match kind.layer.is_strip {
                true => (bytemuck::cast_slice_mut(&mut strip_points.records[..]), &mut strip_points.len),
                false => (&mut particles.records[..], &mut particles.len),
            };
            if kind.room == 0 {
                planned.count = writer.write(planned, &mut scratches[0], &mut records[*len..], details.spare());
            }
            if planned.count > 0 {
                let batch = batches.push_mut(Batch {
                    program: programs[kind.program].program.clone(),
                    layer_index: kind.index,
                    records: *len as u32..(*len + planned.count) as u32,
                    first_detail: (kind.layer.details > 0).then_some(details.len as u32),
                    shading: writer.parts[planned.first_part].shading,
                    first_row: planned.first_row,
                    depth: planned.depth,
                });
                batch.shading.intensity = planned.intensity;
                (*len, details.len) = (*len + planned.count, details.len + planned.count * kind.layer.details);
            }
            planned.count > 0
        });

        let mut left = Rooms {
            records: [&mut particles.records[..], bytemuck::cast_slice_mut(&mut strip_points.records[..])],
            details: &mut details.records,
        };
        let jobs = merger.batches.chunks(job_size(batches.len(), threads));
        let jobs = jobs.map_while(|planned| Some((planned, left.take(planned, sources.kinds)?)));
        share_out(&mut scratches[..threads], jobs, |scratch, (mut planned, mut rooms)| {
            while let Some(own @ [batch]) = planned.split_off(..1) {
                writer.prefetch_batches(planned);
                if let Some(Rooms { records: [particles, points], details }) = rooms.take(own, sources.kinds)
                    && sources.kinds[batch.kind].room > 0
                {
                    writer.write(batch, scratch, if points.is_empty() { particles } else { points }, details);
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
    /// Asks for the first parts of these batches, which are next.
    #[inline]
    fn prefetch_batches(&self, batches: &[Planned]) {
        let Some([first, second]) = batches.first_chunk().filter(|_| PREFETCHES) else { return };
        prefetch_start(&self.parts[second.first_part], usize::MAX);
        if self.sources.kinds[first.kind].room > 0 {
            prefetch_start(
                self.parts[first.first_part].packed(&self.sources.kinds[first.kind], self.blocks).0,
                PREFETCHED,
            );
        }
    }

    /// Asks for what the parts after this one in its batch are made from.
    #[inline]
    fn prefetch_parts(&self, part: &Part, kind: &Kind) {
        let Some(next) = self.parts.get(part.next as usize).filter(|_| PREFETCHES) else { return };
        self.parts.get(next.next as usize).into_iter().for_each(|later| prefetch_start(later, usize::MAX));
        if kind.room > 0 {
            return prefetch_start(next.packed(kind, self.blocks).0, PREFETCHED);
        }
        // Each of these pointers is followed a turn after it was asked for. The parts are mostly of neighbours in the list.
        if let Some([first, second, third, fourth]) = self.sources.entries[next.entry as usize..].first_chunk() {
            fourth.instance.prefetch(Depth::Own);
            third.instance.prefetch(Depth::Shard);
            let (Shard { scheduler, pools }, emitter) = (&second.instance.shards[0], kind.layer.emitter);
            if let (Some(state), Some(head)) = (scheduler.emitters.get(emitter), pools.heads.get(emitter)) {
                prefetch_start(state, EmitterState::BUSY_BYTES);
                prefetch_start(head, usize::MAX);
            }
            first.instance.shards[0].pools.prefetch_pool(emitter);
        }
    }

    /// Writes a batch's records, which may be strip points, and returns how many there are.
    fn write(&self, batch: &Planned, scratch: &mut Scratch, records: &mut [Particle], details: &mut [Detail]) -> usize {
        let (sources, kind) = (self.sources, &self.sources.kinds[batch.kind]);
        let (mut count, stride) = (0, kind.layer.details);
        let details = if stride > 0 { details } else { &mut [] };
        for part in batch.parts(self.parts) {
            self.prefetch_parts(part, kind);
            let mut all = match kind.layer.sorts {
                true => scratch.out(stride),
                false => Out { particles: records, details, stride, tags: &mut [] },
            };
            let added = if kind.room > 0 {
                all.after(count).copy_from(part.packed(kind, self.blocks))
            } else {
                let instance = sources.entries[part.entry as usize].instance;
                let (plan, layer) =
                    (&instance.program.plans[kind.layer.emitter], &instance.program.layer_plans[kind.index]);
                let pool_view = instance.pool_view(&instance.shards[0], plan);
                if kind.layer.is_strip {
                    let (how, points) =
                        ((sources.view, sources.unbroken_ribbons), bytemuck::cast_slice_mut(&mut records[count..]));
                    count += scratch.write_strips(
                        how,
                        (instance, &pool_view),
                        layer,
                        points,
                        &mut details[count * stride..],
                    );
                    continue;
                }
                pack_instance(instance, &pool_view, layer, all.after(count))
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
        if kind.layer.sorts {
            scratch.write_sorted((kind.layer.sort, stride), sources.view, &mut records[..count], details);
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
