//! Putting records in an order that owes nothing to their slots.
//!
//! Depths are spread evenly over 32 bits, so that a pass or two over their top bits leaves few records out of place.

use glam::Vec3;
use motefx_effect::model::Sort;

use super::buffer::Buffer;
use super::pack::Tag;
use super::{Particle, View};

/// The most bits that one pass sorts by.
const DIGIT_BITS: u32 = 11;
/// Below this many, clearing the counts costs more than comparing.
const RADIX_FROM: usize = 20;
/// The same for a sort by every bit.
const WHOLE_RADIX_FROM: usize = 256;

/// Each entry holds a key above the index of a record.
#[derive(Debug, Default)]
pub struct Sorter {
    entries: Buffer<u64>,
    spare: Buffer<u64>,
    counts: Buffer<u32>,
}

impl Sorter {
    pub fn reset(&mut self, count: usize) -> bool {
        self.entries.reset(count) & self.spare.reset(count) & self.counts.reset((2 * count.min(1)) << DIGIT_BITS)
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes() + self.spare.bytes() + self.counts.bytes()
    }

    /// The indices of the records in the low halves, from the first to draw to the last. Those of one `strand` are kept together. Ties go by
    /// age, then by rank, and then by index.
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn order(
        &mut self,
        sort: Sort,
        particles: &[Particle],
        tags: &[Tag],
        view: &View,
        strand: Option<&dyn Fn(&Tag) -> u32>,
    ) -> &[u64] {
        let (entries, spare) = (&mut self.entries.records[..tags.len()], &mut self.spare.records[..tags.len()]);
        let (eye, forward) = (Vec3::from(view.position), Vec3::from(view.forward));
        let nearness = move |particle: &Particle| -((Vec3::from(particle.position) - eye).dot(forward) + 0.0);
        let flip = if sort == Sort::Oldest { u32::MAX } else { 0 };
        let key = |index: usize, level: usize| match (level, strand) {
            (0, Some(strand)) => strand(&tags[index]),
            (0, None) if sort == Sort::Depth => {
                // Flipping the bits so puts whole numbers in the order of the floats.
                let bits = nearness(&particles[index]).to_bits();
                if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
            }
            (0 | 1, _) => !tags[index].age ^ flip,
            _ => tags[index].rank ^ flip,
        };
        let mut radix = Radix { spare, counts: &mut self.counts.records };
        if sort == Sort::None || entries.len() < RADIX_FROM {
            (0..).zip(entries.iter_mut()).for_each(|(index, entry)| *entry = index);
            if sort != Sort::None {
                radix.sort_exactly(entries, &key, 0);
            }
        } else {
            match sort {
                Sort::Depth => spread(particles.iter().map(nearness), entries),
                _ => spread((0..tags.len()).map(|index| (key(index, 0) ^ 1 << 31) as i32 as f32), entries),
            }
            radix.sort_spread(entries);
            let mut rest = &mut *entries;
            while let Some(first) = rest.windows(2).position(|pair| (pair[0] ^ pair[1]) >> 32 == 0) {
                let count = rest[first..].iter().take_while(|&entry| (entry ^ rest[first]) >> 32 == 0).count();
                let ties;
                (ties, rest) = rest[first..].split_at_mut(count);
                radix.sort_exactly(ties, &key, 0);
            }
        }
        entries
    }
}

/// Gives each entry its index, below the place of its value between the least and the most. Near values may tie.
#[inline(never)]
#[cfg_attr(web_package, optimize(speed))]
fn spread(values: impl Iterator<Item = f32>, entries: &mut [u64]) {
    let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
    for (entry, value) in entries.iter_mut().zip(values) {
        *entry = value.to_bits().into();
        (least, most) = (if value < least { value } else { least }, if value > most { value } else { most });
    }
    // If any is infinite, they all tie.
    let (least, scale) = (f64::from(least), 4e9 / (f64::from(most) - f64::from(least)));
    for (index, entry) in (0..).zip(entries) {
        *entry = u64::from(((f64::from(f32::from_bits(*entry as u32)) - least) * scale) as u32) << 32 | index;
    }
}

struct Radix<'a> {
    spare: &'a mut [u64],
    counts: &'a mut [u32],
}

impl Radix<'_> {
    /// Sorts entries whose keys are spread fairly evenly. However they are bunched, the work is linear.
    #[cfg_attr(web_package, optimize(speed))]
    fn sort_spread(&mut self, entries: &mut [u64]) {
        let size = entries.len().ilog2();
        match size {
            ..7 => self.sort_by_top(entries, 1, size + 2),
            7..19 => self.sort_by_top(entries, 2, (size / 2 + 3).min(DIGIT_BITS)),
            _ => return self.sort_by_top(entries, 3, DIGIT_BITS),
        }
        let (mut moves_left, mut last) = (4 * entries.len() + 1024, 0);
        for index in 0..entries.len() {
            let (entry, mut place) = (entries[index], index);
            if entry >= last {
                last = entry;
                continue;
            }
            while place > 0 && entries[place - 1] > entry {
                (entries[place], place) = (entries[place - 1], place - 1);
            }
            entries[place] = entry;
            let Some(left) = moves_left.checked_sub(index - place) else {
                return self.sort_by_top(entries, 3, DIGIT_BITS);
            };
            moves_left = left;
        }
    }

    /// Sorts by the `key` of each index at this level, and ties by those at the levels after it. Indices must be in order.
    #[cfg_attr(web_package, optimize(speed))]
    fn sort_exactly(&mut self, entries: &mut [u64], key: &impl Fn(usize, usize) -> u32, level: usize) {
        for entry in entries.iter_mut() {
            *entry = u64::from(key(*entry as u32 as usize, level)) << 32 | u64::from(*entry as u32);
        }
        if entries.len() < WHOLE_RADIX_FROM {
            entries.sort_unstable();
        } else if !entries.is_sorted() {
            self.sort_by_top(entries, 3, DIGIT_BITS);
        }
        for ties in entries.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|ties| ties.len() > 1 && level < 2) {
            self.sort_exactly(ties, key, level + 1);
        }
    }

    /// Sorts by the top `passes` digits of so many `bits`, and keeps the order of ties.
    #[cfg_attr(web_package, optimize(speed))]
    fn sort_by_top(&mut self, entries: &mut [u64], passes: u32, bits: u32) {
        let count = entries.len();
        let (mut from, mut to) = (&mut *entries, &mut self.spare[..count]);
        let (mut places, mut next) = self.counts[..2 << bits].split_at_mut(1 << bits);
        let digit = |entry: u64, shift: u32| entry.wrapping_shr(shift) as usize & ((1 << bits) - 1);
        places.fill(0);
        from.iter().for_each(|&entry| places[digit(entry, 64 - passes * bits)] += 1);
        for shift in (1..=passes).rev().map(|left| 64 - left * bits) {
            places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
            let is_last = shift + bits == 64;
            if !is_last {
                next.fill(0);
            }
            for &entry in from.iter() {
                let place = &mut places[digit(entry, shift)];
                to[*place as usize] = entry;
                *place += 1;
                if !is_last {
                    next[digit(entry, shift + bits)] += 1;
                }
            }
            std::mem::swap(&mut from, &mut to);
            std::mem::swap(&mut places, &mut next);
        }
        if passes % 2 == 1 {
            to.copy_from_slice(from);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_records_go_by_depth_then_by_age_and_then_by_rank() {
        let (mut rng, mut sorter) = (fastrand::Rng::with_seed(1), Sorter::default());
        let depths: [fn(f32) -> f32; 5] = [
            |even| even * 20.0 - 10.0,
            |_| 3.0,
            |even| (even * 5.0).floor(),
            |even| if even < 0.01 { 1e9 } else { even * 1e3 },
            |even| if even < 0.1 { f32::INFINITY } else { even },
        ];
        for (count, depth) in [2, 19, 20, 127, 128, 3000].into_iter().flat_map(|count| depths.map(|own| (count, own))) {
            for (sort, most_age) in [(Sort::Depth, 3), (Sort::Oldest, 1 << 30), (Sort::Newest, 50)] {
                let record = |_| Particle { position: [0.0, 0.0, -depth(rng.f32())], ..Particle::default() };
                let records: Vec<_> = (0..count).map(record).collect();
                let tag = |_| Tag { age: rng.u32(..most_age), rank: rng.u32(..9), shard: 0, slot: 0 };
                let tags: Vec<_> = (0..count).map(tag).collect();
                let mut wanted: Vec<_> = (0..count).collect();
                wanted.sort_by(|&a, &b| {
                    let oldest_first = tags[b].age.cmp(&tags[a].age).then(tags[a].rank.cmp(&tags[b].rank));
                    match sort {
                        Sort::Depth => records[a].position[2].total_cmp(&records[b].position[2]).then(oldest_first),
                        Sort::Oldest => oldest_first.reverse(),
                        _ => oldest_first,
                    }
                });
                assert!(sorter.reset(count));
                assert!(
                    sorter
                        .order(sort, &records, &tags, &View::default(), None)
                        .iter()
                        .map(|&entry| entry as u32 as usize)
                        .eq(wanted),
                    "{count} by {sort:?}"
                );
            }
        }
    }
}
