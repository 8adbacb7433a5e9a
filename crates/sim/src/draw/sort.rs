//! Putting records in an order that owes nothing to their slots.

use glam::Vec3;
use motefx_effect::model::Sort;

use super::buffer::Buffer;
use super::pack::Tag;
use super::{Particle, View};

const DIGIT_BITS: u32 = 11;
/// Below this many, clearing the counts costs more than comparing.
const RADIX_FROM: usize = 256;

/// Each entry holds a key above the index of a record.
#[derive(Debug, Default)]
pub struct Sorter {
    entries: Buffer<u64>,
    spare: Buffer<u64>,
}

impl Sorter {
    pub fn reset(&mut self, count: usize) -> bool {
        self.entries.reset(count) & self.spare.reset(count)
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes() + self.spare.bytes()
    }

    /// The indices of the records, from the first to draw to the last. Those of one `strand` are kept together.
    pub fn order<'a>(
        &'a mut self,
        sort: Sort,
        particles: &[Particle],
        tags: &[Tag],
        view: &View,
        strand: Option<&dyn Fn(&Tag) -> u32>,
    ) -> impl ExactSizeIterator<Item = usize> + Clone + use<'a> {
        let (mut entries, mut spare) = (&mut self.entries.records[..tags.len()], &mut self.spare.records[..tags.len()]);
        let (eye, forward) = (Vec3::from(view.position), Vec3::from(view.forward));
        let key = |particle: &Particle, tag: &Tag| match sort {
            Sort::Depth => {
                // Flipping the bits so makes the furthest the smallest whole number.
                let bits = ((Vec3::from(particle.position) - eye).dot(forward) + 0.0).to_bits();
                if bits >> 31 == 0 { !bits & (u32::MAX >> 1) } else { bits }
            }
            Sort::Oldest => tag.age,
            Sort::Newest | Sort::None | Sort::Automatic => !tag.age,
        };
        for (index, (entry, (particle, tag))) in entries.iter_mut().zip(particles.iter().zip(tags)).enumerate() {
            *entry = u64::from(strand.map_or_else(|| key(particle, tag), |strand| strand(tag))) << 32 | index as u64;
        }
        if sort != Sort::None {
            if entries.len() < RADIX_FROM {
                entries.sort_unstable();
            } else {
                radix_sort(&mut entries, &mut spare);
            }
            for ties in entries.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|ties| ties.len() > 1) {
                let flip = if sort == Sort::Oldest { u64::MAX } else { 0 };
                ties.sort_unstable_by_key(|&entry| {
                    let tag = &tags[entry as u32 as usize];
                    ((u64::from(!tag.age) << 32 | u64::from(tag.rank)) ^ flip, entry)
                });
            }
        }
        entries.iter().map(|&entry| entry as u32 as usize)
    }
}

/// Sorts by the upper halves, and leaves the result in `entries`, which may be swapped with `spare`.
fn radix_sort<'a>(entries: &mut &'a mut [u64], spare: &mut &'a mut [u64]) {
    let digit = |entry: u64, pass: usize| (entry >> (32 + pass as u32 * DIGIT_BITS)) as usize & ((1 << DIGIT_BITS) - 1);
    let mut counts = [[0_u32; 1 << DIGIT_BITS]; 3];
    for &entry in entries.iter() {
        (0..3).for_each(|pass| counts[pass][digit(entry, pass)] += 1);
    }
    for (pass, places) in counts.iter_mut().enumerate() {
        if places[digit(entries[0], pass)] as usize == entries.len() {
            continue;
        }
        places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
        for &entry in entries.iter() {
            let place = &mut places[digit(entry, pass)];
            spare[*place as usize] = entry;
            *place += 1;
        }
        std::mem::swap(entries, spare);
    }
}
