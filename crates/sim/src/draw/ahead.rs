//! Looking at each layer of each instance, before it is given a batch.
//!
//! Which batch a layer can join depends on where its records are. So a small one is packed at once, into a place of its
//! own, and measured there. Its batch then copies the records, and its pool is read only once.

use super::Particle;
use super::bounds::margin;
use super::footprint::{Eye, Footprint, Reach};
use super::gather::{Gatherer, is_small};
use super::order::Entry;
use super::pack::{Out, pack_instance};
use super::parts::{Kind, Part, Place, Sources};
use super::scratch::{Scratch, Worker};
use super::shading::shading;
use crate::instance::Depth;
use crate::lanes::*;
use crate::workers::{job_lengths, share_out};

/// How many instances of a program are taken together, so that their small pools can share lanes. They must stay in the cache.
const TOGETHER: usize = 16;
/// The count of a part that is waiting for the others that it is taken with.
const WAITING: u32 = u32::MAX;

/// The blocks of one job, and how many of them are used.
struct Blocks<'a> {
    own: &'a mut [Particle],
    /// Their place among all.
    first: usize,
    used: usize,
}

impl Blocks<'_> {
    /// The next of them, as room for this many particles of a layer.
    #[inline]
    fn room_for(&mut self, kind: &Kind, particles: usize) -> (Out<'_>, Place) {
        let [room, details_end, end] = kind.sections(kind.record_room(particles));
        let (records, rest) = self.own[self.used..][..end].split_at_mut(room);
        let (details, tags) = rest.split_at_mut(details_end - room);
        let (details, tags) = (bytemuck::cast_slice_mut(details), bytemuck::cast_slice_mut(tags));
        let place = Place { first: (self.first + self.used) as u32, room: room as u32, before: 0 };
        (Out { particles: records, details, stride: kind.layer.details, tags }, place)
    }

    /// Counts that room as used, now that it has this many records.
    #[inline]
    fn take(&mut self, kind: &Kind, place: Place, count: usize) {
        let [room, _, end] = kind.sections(place.room as usize);
        self.used += if end == room { count } else { end };
    }
}

impl Sources<'_> {
    /// Fills in the parts of every instance, and packs those that have room among the `blocks`.
    pub fn list_parts(&self, mut parts: &mut [Part], mut blocks: &mut [Particle], workers: &mut [Worker]) {
        let (mut left, eye, mut first_block) = (self.by_program, Eye::new(self.view), 0);
        let entry_at = |place: u32| &self.entries[place as usize];
        let jobs = job_lengths(left.len(), workers.len()).map_while(|length| {
            let places = left.split_off(..length)?;
            let kinds = places.iter().flat_map(|&place| self.kinds_of(entry_at(place)));
            let (layers, room) = kinds.fold((0, 0), |(layers, room), kind| (layers + 1, room + kind.room));
            first_block += room;
            let blocks = Blocks { own: blocks.split_off_mut(..room)?, first: first_block - room, used: 0 };
            Some((places, parts.split_off_mut(..layers)?, blocks))
        });
        share_out(workers, jobs, |worker, (mut places, mut parts, mut blocks)| {
            while let Some(first) = places.first().map(|&place| entry_at(place)) {
                let is_copy = |place: &&u32| entry_at(**place).program == first.program;
                let (copies, kinds) = (places.iter().take(TOGETHER).take_while(is_copy).count(), self.kinds_of(first));
                let Some(own) = parts.split_off_mut(..copies * kinds.len()) else { return };
                let (mut each, mut any_waits) = (own.iter_mut(), false);
                for _ in 0..copies {
                    let Some(&place) = places.split_off_first() else { return };
                    self.prefetch_instances(places);
                    for (kind, part) in kinds.iter().zip(&mut each) {
                        part.entry = place;
                        if self.look_at(kind, part) {
                            self.prefetch_pool(entry_at(place), kind.index + 1, places);
                            any_waits |= self.pack_ahead((kind, copies), part, &eye, &mut blocks, &mut worker.scratch);
                        }
                    }
                }
                for kind in kinds.iter().filter(|_| any_waits) {
                    self.pack_together(kind, (own, kinds.len()), &eye, &mut blocks, worker);
                }
            }
        });
    }

    /// Asks for the memory of the instances at these places, which are next.
    #[inline]
    fn prefetch_instances(&self, places: &[u32]) {
        let Some(&[_, second, third]) = places.first_chunk().filter(|_| PREFETCHES) else { return };
        let [second, third] = [second, third].map(|place| &self.entries[place as usize]);
        prefetch_start(&third.shards[0], usize::MAX);
        match self.kinds_of(second).first().is_some_and(|kind| kind.room > 0) {
            true => second.instance.prefetch(Depth::Emitters),
            false => prefetch(&second.shards[0].pools.heads),
        }
        prefetch_start(third.instance, 1);
    }

    /// Asks for the pool of an instance's layer, or if it has no such layer, of the first that is at these places.
    #[inline]
    fn prefetch_pool(&self, entry: &Entry<'_>, layer: usize, places: &[u32]) {
        let (entry, layer) = match places.first() {
            Some(&next) if layer == entry.layers => (&self.entries[next as usize], 0),
            _ => (entry, layer),
        };
        if let Some(kind) = self.kinds_of(entry).get(layer).filter(|kind| PREFETCHES && kind.room > 0) {
            entry.shards[0].pools.prefetch_pool(kind.layer.emitter);
        }
    }

    /// Fills in a part, as far as that needs none of its records. Returns whether it is to be packed ahead.
    #[inline]
    fn look_at(&self, kind: &Kind, part: &mut Part) -> bool {
        let (entry, layer) = (&self.entries[part.entry as usize], &kind.layer);
        let shows = entry.slots_in_use(layer.emitter) > 0;
        (part.shows, part.count, part.scrolls) = (shows.into(), 0, 0);
        if !shows {
            return false;
        }
        let (plan, own) = self.plans_of(kind);
        (part.footprint, part.intensity) = (Footprint::EVERYWHERE, own.shading.fixed.intensity);
        if !layer.has_fixed_shading {
            part.shading = shading(own, &entry.pool_view(plan), &entry.instance.program.timebase);
            part.intensity = std::mem::take(&mut part.shading.intensity);
            if let Some(axis) = layer.scroll_axis.filter(|_| self.particles_can_scroll).map(usize::from) {
                (part.scrolls, part.scroll) = (1, std::mem::take(&mut part.shading.texture_offset[axis]));
                part.shading.particle_scroll = [1.0, -1.0][axis];
            }
        }
        kind.room > 0
    }

    /// Packs a part, unless it is small and one of several `copies`. Returns whether it is left waiting for those.
    fn pack_ahead(
        &self,
        (kind, copies): (&Kind, usize),
        part: &mut Part,
        eye: &Eye,
        blocks: &mut Blocks<'_>,
        scratch: &mut Scratch,
    ) -> bool {
        let (entry, (plan, layer)) = (&self.entries[part.entry as usize], self.plans_of(kind));
        let slots = entry.slots_in_use(kind.layer.emitter);
        if cfg!(not(web_package)) && copies > 1 && !kind.layer.is_strip && is_small(plan, slots, entry.shards.len()) {
            part.count = WAITING;
            return true;
        }
        let (pool_view, (mut out, place)) = (entry.pool_view(plan), blocks.room_for(kind, slots));
        let count = if kind.layer.is_strip {
            let (how, points) = ((self.view, self.unbroken_ribbons), bytemuck::cast_slice_mut(out.particles));
            scratch.write_strips(how, (entry.instance, &pool_view), layer, points, out.details)
        } else {
            pack_instance(entry.instance, &pool_view, layer, out.after(0))
        };
        (part.count, part.place) = (count as u32, place);
        self.measure(kind, part, blocks, margin(layer, &pool_view), eye);
        blocks.take(kind, place, count);
        false
    }

    /// Packs those of a layer's parts that are waiting, among the parts of some instances that each have this many `layers`.
    fn pack_together(
        &self,
        kind: &Kind,
        (parts, layers): (&mut [Part], usize),
        eye: &Eye,
        blocks: &mut Blocks<'_>,
        worker: &mut Worker,
    ) {
        let (plan, layer) = self.plans_of(kind);
        let Some(mut gatherer) = Gatherer::new(&mut worker.gathering, layer, self.width()) else { return };
        // The last turn only packs those that are left.
        for index in (kind.index..parts.len() + layers).step_by(layers) {
            let next = match parts.get(index) {
                Some(part) if part.count != WAITING => continue,
                part => part.map(|part| self.entries[part.entry as usize].pool_view(plan)),
            };
            if !gatherer.is_empty() && next.as_ref().is_none_or(|next| !gatherer.takes(next)) {
                let (mut out, place) = blocks.room_for(kind, gatherer.most_records());
                let count = gatherer.flush(&mut out).fold(0, |_, ((index, margin), own): ((usize, f32), _)| {
                    let part = &mut parts[index];
                    (part.count, part.place) = (own.len() as u32, Place { before: own.start as u32, ..place });
                    self.measure(kind, part, blocks, margin, eye);
                    own.end
                });
                blocks.take(kind, place, count);
            }
            next.into_iter().for_each(|next| gatherer.add(&next, (index, margin(layer, &next))));
        }
    }

    /// Finds where a part that has just been packed is in the picture. `margin` is what its material adds.
    #[inline]
    fn measure(&self, kind: &Kind, part: &mut Part, blocks: &Blocks<'_>, margin: f32, eye: &Eye) {
        if !kind.is_measured {
            return;
        }
        let (Place { room, before, .. }, stride) = (part.place, kind.layer.details);
        let (own, before, count) = (&blocks.own[blocks.used..], before as usize, part.count as usize);
        let details = bytemuck::cast_slice(&own[room as usize + before * stride..][..count * stride]);
        let reach = Reach::new(&kind.layer, part.shading(self.plans_of(kind).1), details, margin);
        part.footprint = with_simd!(self.width(), simd => Footprint::of(simd, &own[before..], count, &reach, eye));
        part.shows = (count > 0).into();
    }
}
