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

/// The emitters of saved.json and exported.json that the first release played wrongly. Their hashes cannot stay.
const CORRECTED: [&str; 4] = [
    // In world space, their particles grew with the emitter's keyed scale.
    "Emitter 1",
    "Emitter 19",
    // Its resting particles crept along a tilted floor.
    "Emitter 6",
    // Its growing box was taken to stand still during each tick.
    "Emitter 27",
];

/// What the first release's `motefx sim` printed for exported.json with those emitters hidden.
const HASHES_OF_THE_REST: [(&str, &str); 3] =
    [("0.45", "0775f69261d44d66"), ("1.303", "ab114e291821d176"), ("2.6", "74315bf1e9186908")];

#[test]
fn version_1_files_play_the_same() {
    let played = json("played.json");
    assert_eq!(played.as_array().unwrap().len(), 9);
    for moment in played.as_array().unwrap() {
        let (name, time) = (moment["file"].as_str().unwrap(), moment["time"].to_string());
        let play = |name| motefx(&version_1(), &["sim", name, "--time", &time]).json();
        let now = play(name);
        assert_eq!(now["live"], moment["live"], "{name} at {time}");
        match name {
            "saved.json" => assert_eq!(now["hash"], play("exported.json")["hash"], "{name} at {time}"),
            "exported.json" => assert_eq!(Some(hash_of_the_rest(&time).as_str()), released_hash_of_the_rest(&time)),
            _ => assert_eq!(now["hash"], moment["hash"], "{name} at {time}"),
        }
    }
}

fn released_hash_of_the_rest(time: &str) -> Option<&'static str> {
    HASHES_OF_THE_REST.iter().find(|(then, _)| *then == time).map(|(_, hash)| *hash)
}

fn hash_of_the_rest(time: &str) -> String {
    let (folder, mut effect) = (tempfile::tempdir().expect("a folder"), json("exported.json"));
    for emitter in effect["emitters"].as_array_mut().expect("a list") {
        if CORRECTED.iter().any(|&name| emitter["name"] == name) {
            emitter["enabled"] = false.into();
        }
    }
    std::fs::write(folder.path().join("rest.json"), effect.to_string()).expect("it is written");
    motefx(folder.path(), &["sim", "rest.json", "--time", time]).json()["hash"].as_str().expect("a hash").to_owned()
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
