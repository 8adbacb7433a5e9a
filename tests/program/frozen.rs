//! Files that a release saved and exported must open whole, and play the same, in every later one.
//!
//! Nothing under `tests/frozen` is ever edited. A new format version adds a folder beside the others.

use std::path::{Path, PathBuf};

use motefx_effect::Effect;
use serde_json::Value;

use crate::support::motefx;

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/version-1")
}

fn json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(version_1().join(name)).expect("it is there")).expect("it is JSON")
}

#[test]
fn version_1_files_open_whole() {
    for name in ["saved.json", "exported.json", "seamless.json"] {
        let parsed = Effect::parse(&std::fs::read(version_1().join(name)).unwrap()).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&parsed.effect.to_json()).unwrap(), json(name), "{name}");
        motefx(&version_1(), &["check", name]).succeeds();
    }
}

#[test]
fn version_1_files_play_the_same() {
    let played = json("played.json");
    assert_eq!(played.as_array().unwrap().len(), 9);
    for moment in played.as_array().unwrap() {
        let (name, time) = (moment["file"].as_str().unwrap(), moment["time"].to_string());
        let now = motefx(&version_1(), &["sim", name, "--time", &time]).json();
        assert_eq!((&now["live"], &now["hash"]), (&moment["live"], &moment["hash"]), "{name} at {time}");
    }
}

/// The hash covers where particles are and their size and colour; this covers the rest of how they are drawn.
#[test]
fn a_version_1_export_draws_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("now.png");
    let arguments = ["render", "exported.json", "--time", "1.3", "--size", "160x120", "-o", out.to_str().unwrap()];
    motefx(&version_1(), &arguments).succeeds();
    let [now, then] = [out, version_1().join("exported.png")].map(|path| image::open(path).unwrap().into_rgb8());
    let differing = now.iter().zip(then.iter()).filter(|(now, then)| now.abs_diff(**then) > 12).count();
    assert!(differing < then.len() / 100, "{differing} of {} values differ", then.len());
}
