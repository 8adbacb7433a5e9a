//! The passes of buckets.wgsl, and the room that they need. See sort.rs.

/// With more entries than this, buckets take fewer passes than merging does.
const MOST_MERGED: u32 = 1 << 14;
/// One entry in this many is sampled.
pub const SAMPLE_STRIDE: u32 = 32;

/// The passes that follow the sorting of the sample, in order, each with its function in buckets.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BucketPass {
    Find,
    Total,
    Scan,
    Scatter,
    Rank,
}

impl BucketPass {
    pub const ALL: [Self; 5] = [Self::Find, Self::Total, Self::Scan, Self::Scatter, Self::Rank];

    pub fn function(self) -> &'static str {
        ["find_bucket", "total_buckets", "scan_buckets", "scatter_entry", "rank_entry"][self as usize]
    }
}

/// The counts that the buckets of this many entries take: one more than there are buckets, to tell where the last ends.
pub fn bucket_counts(entries: u32) -> u32 {
    if entries > MOST_MERGED { entries.div_ceil(SAMPLE_STRIDE) + 2 } else { 0 }
}
