//! What is refused, and in which words.

use motefx_effect::{Effect, Severity, Value, limits};

use crate::support::{SAMPLE, assert_refused, emitter, list, parse, refusal};

/// Emitters that each give birth to the next.
fn chain(length: usize, last_names: &str) -> String {
    let link = |to: &str| format!(r#"{{ "modules": [{{ "type": "sub_emitter", "emitter": {to} }}] }}"#);
    let links: Vec<_> = (2..=length).map(|next| link(&next.to_string())).chain([link(last_names)]).collect();
    format!(r#"{{ "version": 1, "emitters": [{}] }}"#, links.join(","))
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for length in 0..SAMPLE.trim_end().len() {
        assert!(Effect::parse(&SAMPLE.as_bytes()[..length]).is_err(), "{length} bytes");
    }
    assert_refused(&SAMPLE[..SAMPLE.find("\"lifetime\"").unwrap()], &["line 11: emitters[0]", "cut short"]);
    assert_refused("", &["empty"]);
}

#[test]
fn what_is_not_an_effect_is_refused() {
    assert_refused("[1, 2]", &["a JSON object"]);
    assert_refused(b"\x89PNG\r\n\x1a\n", &["not UTF-8"]);
    assert_refused(r#"{ "alpha": { "start": 1 } }"#, &["version: missing", "importing"]);
    assert_refused(r#"{ "version": 2, "new": true }"#, &["version 2 is newer", "update"]);
    assert_refused(r#"{ "version": "1" }"#, &["version: expected a whole number"]);
    assert_refused(r#"{ "version": 1 } { "version": 1 }"#, &["not valid JSON"]);
}

#[test]
fn numbers_past_their_limits_are_refused() {
    let cases = [
        (r#""emission": { "rate": 1e30 }"#, "emitters[0].emission.rate: 1e30 is past the limit"),
        (r#""emission": { "rate": -1 }"#, "emitters[0].emission.rate: -1 is past the limit"),
        (r#""emission": { "bursts": [{ "count": 4294967296 }] }"#, "count: 4294967296 is past the limit"),
        (r#""lifetime": { "min": -2, "max": 1 }"#, "lifetime.min: -2 is past the limit"),
        (r#""lifetime": { "min": 2, "max": 1 }"#, "lifetime: min 2 is above max 1"),
        (r#""size": 1e300"#, "size: 1e300 is too large"),
        (r#""size": 1e999"#, "size: 1e999 is too large"),
        (r#""size": NaN"#, "NaN"),
        (r#""size": null"#, "size: expected a number, found null"),
        (r#""size": { "keys": [] }"#, "size.keys: there must be from 1"),
        (r#""size": { "keys": [{ "t": -1, "value": 1 }] }"#, "size.keys[0].t: "),
        (r#""size": { "keys": [{ "t": 0, "value": 1, "in": 1e30 }] }"#, "slope"),
        (r#""emission": { "rate": { "min": 1, "max": 2 } }"#, "cannot have a min and a max"),
        (r#""timing": { "period": 1e-9 }"#, "timing.period: "),
    ];
    cases.iter().for_each(|(keys, words)| assert_refused(emitter(keys), &["line 1: ", words]));
    assert_refused(r#"{ "version": 1, "duration": 0 }"#, &["duration: 0 is past the limit"]);
    assert_refused(r#"{ "version": 1, "tick_rate": 0 }"#, &["tick_rate: 0 is past the limit"]);
}

#[test]
fn a_bad_key_is_reported_where_it_was_written_and_not_where_it_sorts() {
    let curve = "[{ \"t\": 0, \"value\": 1 },\n{ \"t\": 5, \"value\": 2 },\n{ \"t\": 1, \"value\": 0 }]";
    let file = emitter(&format!(r#""modules": [{{ "type": "size_over_life", "curve": {curve} }}]"#));
    assert_refused(file, &["line 2: emitters[0].modules[0].curve[1].t: 5.0 is past the limit"]);
}

#[test]
fn validation_catches_what_code_can_set_and_a_file_cannot_say() {
    let mut effect = parse(emitter(""));
    effect.emitters[0].as_emitter_mut().unwrap().speed = Value::constant(f32::NAN);
    let problems = effect.validate();
    assert_eq!((problems[0].severity, problems[0].path.to_string()), (Severity::Error, "emitters[0].speed".into()));
}

#[test]
fn each_count_is_taken_up_to_its_limit_and_refused_by_name_past_it() {
    let emitters = |count| format!(r#"{{ "version": 1, "emitters": {} }}"#, list("{}", count));
    let modules = |count| emitter(&format!(r#""modules": {}"#, list("{}", count)));
    let keys = |count| emitter(&format!(r#""size": {{ "keys": {} }}"#, list(r#"{ "t": 0, "value": 1 }"#, count)));
    let bursts =
        |count: usize| emitter(&format!(r#""emission": {{ "bursts": [{{}}, {{ "repeats": {} }}] }}"#, count - 2));
    let name = |count| emitter(&format!(r#""name": "{}""#, "x".repeat(count)));
    let depth = |count| chain(count + 1, "null");
    let files: [(&dyn Fn(usize) -> String, usize); 6] = [
        (&emitters, 256),
        (&modules, limits::MODULES),
        (&keys, limits::KEYS),
        (&bursts, limits::BURSTS),
        (&name, limits::TEXT_BYTES),
        (&depth, 8),
    ];
    for (file, limit) in files {
        assert!(parse(file(limit)).validate().iter().all(|problem| problem.severity == Severity::Warning));
        assert_refused(file(limit + 1), &[&format!("limit of {limit}")]);
    }
}

#[test]
fn broken_references_are_refused() {
    assert_refused(chain(1, "1"), &["cycle"]);
    assert_refused(chain(3, "2"), &["emitters[2].modules: ", "cycle"]);
    assert_refused(chain(1, "9"), &["no emitter has id 9"]);
    assert_refused(r#"{ "version": 1, "emitters": [{ "id": 4 }, { "id": 4 }] }"#, &["emitters[1].id: ", "twice"]);
    assert_refused(emitter(r#""renderer": { "texture": "embedded:3" }"#), &["no item 3"]);
}

#[test]
fn damaged_embedded_data_is_refused() {
    let file = |item: &str| format!(r#"{{ "version": 1, "embedded": [{item}] }}"#);
    assert_refused(file(r#""data:image/png;base64,@@""#), &["embedded[0]: ", "base64"]);
    assert_refused(file(r#"{ "type": "stencil", "width": 65536, "height": 65536, "alpha": "" }"#), &["from 1 to 512"]);
    let mesh = r#"{ "type": "mesh", "positions": "", "normals": "", "uvs": "", "indices": "AAAAAAAAAAAAAAAA" }"#;
    assert_refused(file(mesh), &["embedded[0]: ", "vertex that is not there"]);
}

#[test]
fn a_report_is_short_and_holds_no_terminal_escapes() {
    let keys: Vec<_> = (0..5000).map(|index| format!(r#""\u001b[2J{index}{}": 1"#, "x".repeat(500))).collect();
    let message = refusal(emitter(&keys.join(",")));
    assert!(message.lines().count() <= 20 && message.len() < 10_000 && !message.contains('\u{1b}'), "{message}");
}
