//! Between sixteen records of `N` words and `N` columns of lanes, where `N` is a power of two.

use super::*;

#[inline(always)]
pub fn store_records<S: Simd, const N: usize>(mut columns: [U<S>; N], records: &mut [u32]) {
    for _ in 0..N.ilog2() {
        let before = columns;
        for index in 0..N / 2 {
            (columns[2 * index], columns[2 * index + 1]) = before[index].interleave(before[index + N / 2]);
        }
    }
    for (words, out) in columns.iter().zip(records[..N * LANES].as_chunks_mut::<LANES>().0) {
        words.store_array(out);
    }
}

#[inline(always)]
pub fn load_records<S: Simd, const N: usize>(simd: S, records: &[u32]) -> [U<S>; N] {
    let mut columns = [U::splat(simd, 0); N];
    for (words, stored) in columns.iter_mut().zip(records[..N * LANES].as_chunks::<LANES>().0) {
        *words = U::load_array_ref(simd, stored);
    }
    for _ in 0..N.ilog2() {
        let before = columns;
        for index in 0..N / 2 {
            (columns[index], columns[index + N / 2]) = before[2 * index].deinterleave(before[2 * index + 1]);
        }
    }
    columns
}
