//! Room for records, and how much of it some instances can need.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

use crate::Particle;
use crate::compile::LayerSummary;

const CACHE_LINE: usize = 64;

/// Records that start on a cache line, so that none straddles two.
///
/// They lie within plain words, since the system can zero those lazily.
#[derive(Debug)]
pub struct Aligned<T> {
    words: Vec<u64>,
    /// In bytes.
    used: Range<usize>,
    record: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    /// It is empty if there is no memory for so many.
    fn zeroed(count: usize) -> Self {
        let length = count.saturating_mul(size_of::<T>());
        let words: Vec<u64> = if count == 0 {
            Vec::new()
        } else {
            bytemuck::try_zeroed_vec(length.div_ceil(8) + CACHE_LINE / 8).unwrap_or_default()
        };
        let first = words.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { used: if words.is_empty() { 0..0 } else { first..first + length }, words, record: PhantomData }
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // Only an empty one can be out of line.
        bytemuck::try_cast_slice(&bytemuck::cast_slice::<_, u8>(&self.words)[self.used.clone()]).unwrap_or_default()
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::try_cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.words)[self.used.clone()])
            .unwrap_or_default()
    }
}

/// Records that are allocated ahead, so that kernels write into them in place.
#[derive(Debug)]
pub struct Buffer<T> {
    pub records: Aligned<T>,
    pub len: usize,
}

impl<T: Pod> Default for Buffer<T> {
    fn default() -> Self {
        Self { records: Aligned::zeroed(0), len: 0 }
    }
}

impl<T: Pod> Buffer<T> {
    /// Empties it, and makes room for `count` records. Returns false if there is no memory for them.
    pub fn reset(&mut self, count: usize) -> bool {
        self.len = 0;
        if self.records.len() < count {
            // Growing by a share keeps a game that adds instances one by one from allocating for each.
            let roomy = count.max(self.records.len() / 4 * 5);
            self.records = Aligned::zeroed(0);
            self.records = Aligned::zeroed(roomy);
        }
        self.records.len() >= count
    }

    pub fn used(&self) -> &[T] {
        &self.records[..self.len]
    }

    pub fn spare(&mut self) -> &mut [T] {
        &mut self.records[self.len..]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.records.words[..])
    }
}

/// How many records of each kind some instances can need.
#[derive(Default)]
pub struct Needs {
    pub particles: usize,
    pub details: usize,
    pub strip_points: usize,
    /// For the one layer that is being sorted, or made into strips.
    pub unsorted: usize,
    pub unsorted_details: usize,
    /// The most details that one record has.
    pub most_details: usize,
    /// For the layers that are packed ahead.
    pub blocks: usize,
    pub batches: usize,
    pub extra_rows: usize,
    pub lights: usize,
}

impl Needs {
    pub fn record_bytes(&self) -> u64 {
        let records = [self.particles, self.details, self.strip_points].map(|count| count as u64);
        records.into_iter().fold(0, u64::saturating_add).saturating_mul(size_of::<Particle>() as u64)
    }

    pub fn add(&mut self, layer: &LayerSummary, instances: usize) {
        let particles = layer.capacity.saturating_mul(instances);
        let records = particles.saturating_mul(layer.records_per_particle);
        let own = if layer.is_strip { &mut self.strip_points } else { &mut self.particles };
        *own = own.saturating_add(records);
        self.details = self.details.saturating_add(records.saturating_mul(layer.details));
        self.most_details = self.most_details.max(layer.details);
        if layer.sorts || layer.is_strip {
            // Strips are made for one instance at a time.
            let together = if layer.sorts { particles } else { layer.capacity };
            self.unsorted = self.unsorted.max(together);
            self.unsorted_details = self.unsorted_details.max(together.saturating_mul(layer.particle_details));
        }
        self.extra_rows = self.extra_rows.saturating_add(instances.saturating_mul(layer.extra_rows));
        self.batches = self.batches.saturating_add(instances);
    }
}
