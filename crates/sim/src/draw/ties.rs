//! Sorting records exactly, by one key after another. It is for the few that their cells cannot tell apart.

use arrayvec::ArrayVec;

/// The most bits that one pass sorts by.
pub const DIGIT_BITS: u32 = 11;
/// Up to this many, comparing costs less than several passes; and up to a quarter of it, less than one.
const MOST_COMPARED: usize = 96;

/// How many there are of each digit, and then where the next of them goes.
pub type Counts = [u32; 1 << DIGIT_BITS];

/// Where the records' keys of one kind are, and the bits to flip for the least to be first.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub words: &'a [u32],
    pub stride: usize,
    pub flip: u32,
}

impl Level<'_> {
    #[inline(always)]
    fn key(&self, index: u32) -> u32 {
        self.words[index as usize * self.stride] ^ self.flip
    }
}

#[inline]
pub fn count_to_places(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
}

/// Sorts indices by the first of these levels, and ties by the rest. Any that tie in all must be in order already.
/// However the keys are bunched, the work is linear.
#[cfg_attr(web_package, optimize(speed))]
pub fn sort_exactly(indices: &mut [u32], spare: &mut [u32], counts: &mut Counts, levels: &[Level<'_>]) {
    let Some((&level, rest)) = levels.split_first() else { return };
    let first = level.key(indices[0]);
    if indices.iter().all(|&index| level.key(index) == first) {
        return sort_exactly(indices, spare, counts, rest);
    }
    let keys = indices.iter().map(|&index| level.key(index));
    let (least, most) = keys.fold((first, first), |(least, most), key| (least.min(key), most.max(key)));
    let (count, bits) = (indices.len(), (most - least).ilog2() + 1);
    let passes = bits.div_ceil((count.ilog2() + 1).min(DIGIT_BITS));
    if count <= if passes == 1 { MOST_COMPARED / 4 } else { MOST_COMPARED } {
        let mut entries = ArrayVec::<u64, MOST_COMPARED>::new();
        entries.extend(indices.iter().map(|&index| u64::from(level.key(index)) << 32 | u64::from(index)));
        entries.sort_unstable();
        indices.iter_mut().zip(&entries).for_each(|(index, &entry)| *index = entry as u32);
    } else {
        let (step, spare) = (bits.div_ceil(passes), &mut spare[..count]);
        for shift in (0..bits).step_by(step as usize) {
            let digit = |index: u32| ((level.key(index) - least) >> shift) as usize % (1 << step) % (1 << DIGIT_BITS);
            counts[..1 << step].fill(0);
            indices.iter().for_each(|&index| counts[digit(index)] += 1);
            count_to_places(&mut counts[..1 << step]);
            for &index in &*indices {
                let place = &mut counts[digit(index)];
                spare[*place as usize] = index;
                *place += 1;
            }
            indices.copy_from_slice(spare);
        }
    }
    if !rest.is_empty() {
        for ties in indices.chunk_by_mut(|&a, &b| level.key(a) == level.key(b)).filter(|ties| ties.len() > 1) {
            sort_exactly(ties, spare, counts, rest);
        }
    }
}
