//! The memory that reading and refusing take.

use allocation_counter::measure;
use motefx_effect::{Effect, limits};

use crate::support::{assert_refused, emitter, list, parse};

/// Counts the file itself, as a program that has read it must.
#[track_caller]
fn assert_refused_within_200_mb(file: impl AsRef<[u8]>, words: &str) {
    let file = file.as_ref();
    let peak = measure(|| assert_refused(file, &[words])).bytes_max + file.len() as u64;
    assert!(peak < 200_000_000, "{words}: {peak} bytes");
}

fn with_emitters(emitters: &str) -> String {
    format!(r#"{{ "version": 1, "emitters": {emitters} }}"#)
}

#[test]
fn huge_and_deep_files_are_refused_by_name_within_200_mb() {
    assert_refused_within_200_mb(vec![b' '; (64 << 20) + 1], "limit of 64 MiB");
    assert_refused_within_200_mb("[".repeat(1_000_000), "nested deeper than the limit of 64");
    assert_refused_within_200_mb("{\"a\":".repeat(100_000), "nested deeper than the limit of 64");
    assert_refused_within_200_mb(list("0", limits::JSON_VALUES), "limit of 1000000 JSON values");
    assert_refused_within_200_mb(emitter(&format!(r#""name": "{}""#, "x".repeat(63 << 20))), "limit of 4096 bytes");
    assert_refused_within_200_mb(emitter(&format!(r#""{}": 1"#, "x".repeat(4097))), "a key is over the limit");
}

#[test]
fn utf_16_that_would_grow_past_the_limit_is_refused_within_200_mb() {
    // Each 火 is two bytes here, and three in UTF-8.
    assert_refused_within_200_mb([&b"\xff\xfe"[..], &b"\x6b\x70".repeat(22 << 20)].concat(), "64 MiB as UTF-8");
}

#[test]
fn the_largest_trees_are_refused_within_200_mb() {
    assert_refused_within_200_mb(with_emitters(&list("{}", 499_000)), "limit of 256");
    let nested = "{\"a\":".repeat(50) + "0" + &"}".repeat(50);
    assert_refused_within_200_mb(with_emitters(&list(&nested, 6500)), "limit of 256");
}

#[test]
fn thousands_of_unknown_parameters_cost_no_more_than_a_report_of_them() {
    let modules = list(r#"{ "type": "drag", "coefficient": { "parameter": "gone" } }"#, 64);
    let problems = parse(with_emitters(&list(&format!(r#"{{ "modules": {modules} }}"#), 32))).validate();
    assert_eq!(problems.len(), 20);
}

#[test]
fn ten_times_the_keys_or_emitters_allocate_about_ten_times_as_much() {
    let keys = |count| emitter(&format!(r#""size": {{ "keys": {} }}"#, list(r#"{ "t": 0, "value": 1 }"#, count)));
    let emitters = |count| with_emitters(&list(r#"{ "modules": [{ "type": "noise" }] }"#, count));
    let cost = |file: String| {
        let open_and_save = || {
            let effect = Effect::parse(file.as_bytes()).unwrap().effect;
            assert!(effect.validate().is_empty() && !effect.to_json().is_empty());
        };
        measure(open_and_save).bytes_total
    };
    for [few, many] in [[100, 1000].map(keys).map(cost), [25, 250].map(emitters).map(cost)] {
        assert!((5 * few..12 * few).contains(&many), "{few} bytes, then {many}");
    }
}
