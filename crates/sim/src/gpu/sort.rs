//! Putting a layer's entries in order.
//!
//! A few are merged. Many would take too many passes, so only a sample of them is. Every entry then finds its bucket
//! between two of the sample, and its place among the few dozen there. The sample follows the keys, so the buckets stay
//! small however the particles lie.

use super::buckets::{BucketPass, SAMPLE_STRIDE, bucket_counts};
use super::record::Recorder;
use super::{Dispatch, GROUP_THREADS, Task};
use crate::values::writer::Writer;

/// The values of sort.wgsl.
#[derive(Clone, Copy, Default)]
pub struct Merging {
    pub counter: u32,
    /// One entry in this many is sorted.
    pub stride: u32,
    pub source: u32,
    pub destination: u32,
    /// The length of the runs that are in order already.
    pub run: u32,
}

impl Merging {
    pub fn write(self, out: &mut Writer<'_>) {
        out.record("merge", "Merge", |out| {
            out.whole("counter", self.counter).whole("stride", self.stride).whole("source", self.source);
            out.whole("destination", self.destination).whole("run", self.run)
        });
    }
}

/// The values of buckets.wgsl.
#[derive(Clone, Copy, Default)]
pub struct Bucketing {
    counter: u32,
    /// The most entries that the layer has room for.
    room: u32,
    first_sample: u32,
    first_count: u32,
    counts: u32,
}

impl Bucketing {
    pub fn write(self, out: &mut Writer<'_>) {
        out.record("buckets", "Buckets", |out| {
            out.whole("counter", self.counter).whole("room", self.room).whole("first_sample", self.first_sample);
            out.whole("first_count", self.first_count).whole("counts", self.counts)
        });
    }
}

impl Recorder {
    /// Sorts a layer's entries, of which there are no more than `each` has threads. Returns where they then begin.
    pub(super) fn sort_layer(&mut self, layer: usize, each: Dispatch) -> u32 {
        let (counter, room) = (self.layout.layer_counter(layer), self.layout.layer_ring(layer));
        let (tasks, counts) = ([Task::SortBlocks(layer), Task::Merge(layer)], bucket_counts(each.threads));
        let whole = Merging { counter, stride: 1, source: 0, destination: room, run: 1 };
        if counts == 0 {
            return self.merge_sort(tasks, whole, 0, each.threads);
        }
        // The sample is sorted in the half that the entries will be scattered to.
        let samples = each.threads.div_ceil(SAMPLE_STRIDE);
        let first_sample = self.merge_sort(tasks, Merging { stride: SAMPLE_STRIDE, ..whole }, room + samples, samples);
        let bucketing =
            Bucketing { counter, room, first_sample, first_count: self.layout.bucket_counter(layer), counts };
        for pass in BucketPass::ALL {
            let is_over_buckets = matches!(pass, BucketPass::Total | BucketPass::Scan);
            let dispatch = if is_over_buckets { Dispatch::threads(counts) } else { each };
            self.add(Task::Bucket(layer, pass), dispatch, |out| bucketing.write(out));
        }
        0
    }

    /// Sorts up to `count` entries. After the `first` pass they go between its destination and `spare`. Returns where
    /// they end up.
    pub(super) fn merge_sort(&mut self, [blocks, merge]: [Task; 2], first: Merging, spare: u32, count: u32) -> u32 {
        self.add(blocks, Dispatch::threads(count), |out| first.write(out));
        let (mut source, mut destination) = (first.destination, spare);
        for run in (0..).map(|pass| GROUP_THREADS << pass).take_while(|&run| run < count) {
            self.add(merge, Dispatch::threads(count), |out| Merging { source, destination, run, ..first }.write(out));
            (source, destination) = (destination, source);
        }
        source
    }
}

/// The values of gather.wgsl, for records of this many rows each.
pub fn write_gathering([counter, first_entry]: [u32; 2], rows: usize, out: &mut Writer<'_>) {
    out.record("gather", "Gather", |out| {
        out.whole("counter", counter).whole("first_entry", first_entry).index("rows", rows)
    });
}
