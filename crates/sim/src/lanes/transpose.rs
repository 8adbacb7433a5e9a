//! Between a group's records of `N` words and `N` columns of lanes, where `N` is a power of two from 4.

use super::*;

#[inline(always)]
pub fn store_records<S: Simd, const N: usize>(mut columns: [U<S>; N], records: &mut [u32]) {
    let records = &mut records[..N * LANES];
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(simd) = columns[0].simd.level() {
        return avx2::store_records(simd, &columns, records.as_chunks_mut().0);
    }
    for _ in 0..N.ilog2() {
        let before = columns;
        for index in 0..N / 2 {
            (columns[2 * index], columns[2 * index + 1]) = before[index].interleave(before[index + N / 2]);
        }
    }
    for (words, out) in columns.iter().zip(records.as_chunks_mut::<LANES>().0) {
        words.store_array(out);
    }
}

#[inline(always)]
pub fn load_records<S: Simd, const N: usize>(simd: S, records: &[u32]) -> [U<S>; N] {
    let (mut columns, records) = ([U::splat(simd, 0); N], &records[..N * LANES]);
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(simd) = simd.level() {
        avx2::load_records(simd, &mut columns, records.as_chunks().0);
        return columns;
    }
    for (words, stored) in columns.iter_mut().zip(records.as_chunks::<LANES>().0) {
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

/// AVX2 shuffles cheaply only within each half of a register. Letting the loads and stores cross between the halves
/// takes a third of the shuffles that interleaving does.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, u32x4, u32x8};

    use super::*;

    fearless_simd::kernel!(
        /// Transposes the 4x4 words in the low halves, and those in the high halves.
        #[inline(always)]
        fn transpose_halves(simd: Avx2, rows: [u32x8<Avx2>; 4]) -> [u32x8<Avx2>; 4] {
            let [a, b, c, d]: [__m256i; 4] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
            let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(ab_low, cd_low).simd_into(simd),
                _mm256_unpackhi_epi64(ab_low, cd_low).simd_into(simd),
                _mm256_unpacklo_epi64(ab_high, cd_high).simd_into(simd),
                _mm256_unpackhi_epi64(ab_high, cd_high).simd_into(simd),
            ]
        }
    );

    /// `quads` holds the records, four words at a time.
    #[inline(always)]
    pub fn store_records<S: Simd, const N: usize>(simd: Avx2, columns: &[U<S>; N], quads: &mut [[u32; 4]]) {
        for first in (0..LANES).step_by(8) {
            for (quad, columns) in columns.as_chunks::<4>().0.iter().enumerate() {
                let mut rows = [u32x8::splat(simd, 0); 4];
                for (row, column) in rows.iter_mut().zip(columns) {
                    *row = u32x8::from_slice(simd, &column.as_slice()[first..first + 8]);
                }
                for (record, pair) in (first..).zip(transpose_halves(simd, rows)) {
                    let (low, high) = pair.split();
                    low.store_array(&mut quads[record * (N / 4) + quad]);
                    high.store_array(&mut quads[(record + 4) * (N / 4) + quad]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn load_records<S: Simd, const N: usize>(simd: Avx2, columns: &mut [U<S>; N], quads: &[[u32; 4]]) {
        for first in (0..LANES).step_by(8) {
            for (quad, columns) in columns.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let mut rows = [u32x8::splat(simd, 0); 4];
                for (record, pair) in (first..).zip(&mut rows) {
                    let low = u32x4::load_array_ref(simd, &quads[record * (N / 4) + quad]);
                    *pair = low.combine(u32x4::load_array_ref(simd, &quads[(record + 4) * (N / 4) + quad]));
                }
                for (column, row) in columns.iter_mut().zip(transpose_halves(simd, rows)) {
                    row.store_slice(&mut column.as_mut_slice()[first..first + 8]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<S: Simd, const N: usize>(simd: S) {
        let records: Vec<u32> = (0..(N * LANES) as u32).collect();
        let columns: [U<S>; N] = load_records(simd, &records);
        for (word, column) in columns.iter().enumerate() {
            assert_eq!(column.as_slice(), Vec::from_iter((0..LANES).map(|record| (record * N + word) as u32)));
        }
        let mut stored = vec![0; N * LANES];
        store_records(columns, &mut stored);
        assert_eq!(stored, records);
    }

    #[test]
    fn every_width_puts_each_word_in_its_place() {
        for bits in [128, 256, 512] {
            with_simd!(Width::detect(bits), simd => (check::<_, 4>(simd), check::<_, 8>(simd)));
        }
    }
}
