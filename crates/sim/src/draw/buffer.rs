//! Room for records, and how much of it some instances can need.

use bytemuck::Pod;

use crate::Particle;
use crate::compile::LayerPlan;

/// Records that are allocated ahead, so that kernels write into them in place.
#[derive(Debug)]
pub struct Buffer<T> {
    pub records: Vec<T>,
    pub len: usize,
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { records: Vec::new(), len: 0 }
    }
}

impl<T: Pod> Buffer<T> {
    /// Empties it, and makes room for `count` records. Returns false if there is no memory for them.
    pub fn reset(&mut self, count: usize) -> bool {
        self.len = 0;
        if self.records.len() < count {
            // Growing by a share keeps a game that adds instances one by one from allocating for each.
            let roomy = count.max(self.records.len() / 4 * 5);
            self.records = Vec::new();
            self.records = bytemuck::try_zeroed_vec(roomy).unwrap_or_default();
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
        size_of_val(&self.records[..])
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

    pub fn add(&mut self, layer: &LayerPlan, capacity: usize, instances: usize) {
        let particles = capacity.saturating_mul(instances);
        let details = particles.saturating_mul(layer.particle_details());
        self.most_details = self.most_details.max(layer.details);
        if layer.form.strip().is_some() {
            let points = particles.saturating_mul(layer.records_per_particle);
            self.strip_points = self.strip_points.saturating_add(points);
            self.details = self.details.saturating_add(points.saturating_mul(layer.details));
        } else {
            (self.particles, self.details) =
                (self.particles.saturating_add(particles), self.details.saturating_add(details));
        }
        if layer.is_ordered() {
            // Strips are made for one instance at a time.
            let together = if layer.sorts_records() { particles } else { capacity };
            self.unsorted = self.unsorted.max(together);
            self.unsorted_details = self.unsorted_details.max(together.saturating_mul(layer.particle_details()));
        }
        self.extra_rows = self.extra_rows.saturating_add(instances.saturating_mul(layer.shading.extra_rows.len()));
        self.batches = self.batches.saturating_add(instances);
    }
}
