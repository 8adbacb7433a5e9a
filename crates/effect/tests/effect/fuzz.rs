//! Seeded damage to valid files. Each result is refused with a message, or is an effect that saves and opens again.

use fastrand::Rng;
use motefx_effect::Effect;
use serde_json::{Value as Json, json};

use crate::support::{SAMPLE, every_variant, parse, scramble};

/// Returns whether the file was read.
fn survives(file: &[u8]) -> bool {
    match Effect::parse(file) {
        Ok(parsed) => {
            parsed.effect.validate();
            let saved = parsed.effect.to_json();
            assert_eq!(parse(&saved).to_json(), saved, "{}", String::from_utf8_lossy(file));
            true
        }
        Err(error) => {
            assert!(error.problems.iter().all(|problem| !problem.message.is_empty()) && !error.problems.is_empty());
            false
        }
    }
}

#[test]
fn damaged_bytes() {
    let pieces: [&[u8]; 12] =
        [b"\"", b",", b"{", b"]", b"\\", b"\\ud800", b"e99", b"-", b"/*", b"\0", b"\xe2\x80", "火".as_bytes()];
    let mut rng = Rng::with_seed(1);
    let read = (0..3000).filter(|_| {
        let mut file = SAMPLE.as_bytes().to_vec();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(..file.len());
            let removed = at..(at + rng.usize(..4)).min(file.len());
            let other = rng.usize(..SAMPLE.len() - 20);
            let copied = &SAMPLE.as_bytes()[other..other + rng.usize(..20)];
            file.splice(removed, if rng.bool() { copied } else { pieces[rng.usize(..pieces.len())] }.iter().copied());
        }
        survives(&file)
    });
    assert!((30..2900).contains(&read.count()), "the damage should sometimes matter, and sometimes not");
}

fn replace_a_value(json: &mut Json, rng: &mut Rng) {
    let mut inner: Vec<&mut Json> = match json {
        Json::Array(items) => items.iter_mut().collect(),
        Json::Object(object) => object.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && rng.u8(..12) > 0 {
        // Lists are favoured, since most of a file is in them.
        let index = inner.iter().position(|item| item.is_array()).filter(|_| rng.bool());
        let index = index.unwrap_or_else(|| rng.usize(..inner.len()));
        return replace_a_value(inner[index], rng);
    }
    let values = json!([null, true, 0, 1, -1, 0.5, 1e-45, 1e30, 4_294_967_295_u32, 1e300, "", "embedded:0", "#fff", [],
        [0, 0, 0], [[]], {}, { "min": 0, "max": 0 }, { "keys": [] }, { "parameter": "" }, { "type": "mesh" }]);
    *json = values[rng.usize(..21)].clone();
}

#[test]
fn damaged_values() {
    let mut rng = Rng::with_seed(2);
    let mut read = 0;
    for round in 0..24 {
        let mut effect = every_variant();
        effect.emitters = vec![effect.emitters.remove(round % effect.emitters.len())];
        scramble(&mut effect, &mut rng);
        let whole: Json = serde_json::from_str(&effect.to_json()).unwrap();
        for _ in 0..50 {
            let mut json = whole.clone();
            replace_a_value(&mut json, &mut rng);
            read += usize::from(survives(json.to_string().as_bytes()));
        }
    }
    assert!((30..1100).contains(&read), "the damage should sometimes matter, and sometimes not");
}
