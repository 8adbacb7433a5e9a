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
    #[cfg_attr(web_package, inline(never), optimize(speed))]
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
                order_ties(ties, spare, tags, if sort == Sort::Oldest { u32::MAX } else { 0 });
            }
        }
        entries.iter().map(|&entry| entry as u32 as usize)
    }
}

/// Sorts by age and then by rank, with the bits of `flip` turned over. In a flat effect, all depths are ties.
#[cfg_attr(web_package, optimize(speed))]
fn order_ties(ties: &mut [u64], spare: &mut [u64], tags: &[Tag], flip: u32) {
    let keys = |entry: u64| {
        let tag = &tags[entry as u32 as usize];
        [!tag.age ^ flip, tag.rank ^ flip]
    };
    if ties.len() < RADIX_FROM {
        return ties.sort_unstable_by_key(|&entry| (keys(entry), entry));
    }
    let (count, start) = (ties.len(), ties.as_ptr());
    let (mut sorted, mut other) = (ties, &mut spare[..count]);
    for key in [1, 0] {
        for entry in sorted.iter_mut() {
            *entry = u64::from(keys(*entry)[key]) << 32 | u64::from(*entry as u32);
        }
        radix_sort(&mut sorted, &mut other);
    }
    if sorted.as_ptr() != start {
        other.copy_from_slice(sorted);
    }
}

/// Sorts by the upper halves, and leaves the result in `entries`, which may be swapped with `spare`.
#[cfg_attr(web_package, optimize(speed))]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_ties_go_by_age_and_then_by_rank() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, most_age, flip) in [(9, 3, 0), (1000, 3, 0), (1000, 1 << 30, u32::MAX), (1000, 1, u32::MAX)] {
            let tag = |_| Tag { age: rng.u32(..most_age), rank: rng.u32(..1 << 20), ..bytemuck::Zeroable::zeroed() };
            let tags: Vec<_> = (0..count).map(tag).collect();
            let mut wanted: Vec<_> = (0..count).collect();
            wanted.sort_by_key(|&index| (!tags[index].age ^ flip, tags[index].rank ^ flip));
            let mut ties: Vec<_> = (0..count as u64).map(|index| 7 << 32 | index).collect();
            order_ties(&mut ties, &mut vec![0; count + 5], &tags, flip);
            assert_eq!(Vec::from_iter(ties.iter().map(|&entry| entry as u32 as usize)), wanted);
        }
    }
}
