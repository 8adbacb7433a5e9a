// The passes of a sample sort, once its sample is in order. See sort.rs.

// The layer's records, which are written only after the sort.
@group(0) @binding(4) var<storage, read_write> scratch: array<u32>;

// What the scratch holds, each with room for a word for each entry.
const BUCKET_OF_LISTED = 0u;
const PLACE_IN_BUCKET = 1u;
const BUCKET_OF_SCATTERED = 2u;
const BUCKET_STARTS = 3u;
const GROUP_TOTALS = 4u;

const RUN = 16u;

var<workgroup> sum: atomic<u32>;
var<workgroup> sizes: array<u32, GROUP_THREADS>;
var<workgroup> run_totals: array<u32, GROUP_THREADS / RUN>;

fn in_scratch(part: u32, index: u32) -> u32 {
    return part * values.buckets.room + index;
}

fn listed_count() -> u32 {
    return atomicLoad(&counts[values.buckets.counter]);
}

fn find_bucket(index: u32) {
    let count = listed_count();
    if index < count {
        let first = values.buckets.first_sample;
        let bucket = place_among(first, first + (count + SAMPLE_STRIDE - 1u) / SAMPLE_STRIDE, entries[index]) - first;
        scratch[in_scratch(BUCKET_OF_LISTED, index)] = bucket;
        scratch[in_scratch(PLACE_IN_BUCKET, index)] = atomicAdd(&counts[values.buckets.first_count + bucket], 1u);
    }
}

// The sum of what all the workgroup's threads give. Each must call it, and only once.
fn group_sum(thread: u32, own: u32) -> u32 {
    if thread % GROUP_THREADS == 0u {
        atomicStore(&sum, 0u);
    }
    workgroupBarrier();
    atomicAdd(&sum, own);
    workgroupBarrier();
    return atomicLoad(&sum);
}

fn total_buckets(bucket: u32) {
    var size = 0u;
    if bucket < values.buckets.counts {
        size = atomicLoad(&counts[values.buckets.first_count + bucket]);
    }
    let total = group_sum(bucket, size);
    if bucket % GROUP_THREADS == 0u && bucket < values.buckets.counts {
        scratch[in_scratch(GROUP_TOTALS, bucket / GROUP_THREADS)] = total;
    }
}

// Finds where each bucket starts, and leaves its count at zero for the next sort.
fn scan_buckets(bucket: u32) {
    let lane = bucket % GROUP_THREADS;
    var size = 0u;
    if bucket < values.buckets.counts {
        size = atomicExchange(&counts[values.buckets.first_count + bucket], 0u);
    }
    sizes[lane] = size;
    var share = 0u;
    for (var group = lane; group < min(bucket, values.buckets.counts) / GROUP_THREADS; group += GROUP_THREADS) {
        share += scratch[in_scratch(GROUP_TOTALS, group)];
    }
    let earlier_groups = group_sum(bucket, share);
    var before = 0u;
    for (var other = lane - lane % RUN; other < lane; other++) {
        before += sizes[other];
    }
    if lane % RUN == RUN - 1u {
        run_totals[lane / RUN] = before + size;
    }
    workgroupBarrier();
    for (var run = 0u; run < lane / RUN; run++) {
        before += run_totals[run];
    }
    if bucket < values.buckets.counts {
        scratch[in_scratch(BUCKET_STARTS, bucket)] = earlier_groups + before;
    }
}

fn scatter_entry(index: u32) {
    if index < listed_count() {
        let bucket = scratch[in_scratch(BUCKET_OF_LISTED, index)];
        let place = scratch[in_scratch(BUCKET_STARTS, bucket)] + scratch[in_scratch(PLACE_IN_BUCKET, index)];
        entries[values.buckets.room + place] = entries[index];
        scratch[in_scratch(BUCKET_OF_SCATTERED, place)] = bucket;
    }
}

fn scattered(place: u32) -> vec4u {
    return entries[values.buckets.room + place];
}

// Puts an entry back in the first half, after those of its bucket that precede it.
fn rank_entry(index: u32) {
    let count = listed_count();
    if index < count {
        let bucket = scratch[in_scratch(BUCKET_OF_SCATTERED, index)];
        let own = scattered(index);
        let end = scratch[in_scratch(BUCKET_STARTS, bucket + 1u)];
        var other = scratch[in_scratch(BUCKET_STARTS, bucket)];
        var place = other;
        // Those of the next bucket never precede it, so going into that does no harm.
        for (; other < min(end, max(count, 3u) - 3u); other += 4u) {
            place += preceding(scattered(other), scattered(other + 1u), scattered(other + 2u), scattered(other + 3u), own);
        }
        for (; other < end; other++) {
            place += u32(precedes(scattered(other), own));
        }
        entries[place] = own;
    }
}
