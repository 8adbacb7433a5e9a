// Turns counts that only the GPU knows into the arguments of indirect draws. The words are those of `Call`.

// From the first call that reads these counts to the last. Until then, a call's count says which of them it has.
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;

@compute @workgroup_size(64)
fn fill_arguments(@builtin(global_invocation_id) id: vec3u) {
    let call = id.x * CALL_WORDS;
    if call + CALL_WORDS > arrayLength(&words) || words[call + SOURCE] != words[SOURCE] {
        return;
    }
    let live = counts[words[call + COUNT]];
    let count = min(live - min(live, words[call + SKIPPED]), words[call + CAPACITY]);
    let per_instance = words[call + RECORDS_PER_INSTANCE];
    words[call + ARGUMENTS] = min(count, per_instance) * words[call + INDICES_PER_RECORD];
    words[call + ARGUMENTS + 1u] = (count + per_instance - 1u) / per_instance;
    words[call + COUNT] = count;
}
