//! A variant that opens is saved as the same effect, and any file can be looked at and moved in a project.

#![no_main]

use motefx_assets::{Loader, Project};

static BASES: &[(&str, &[u8])] = &[(
    "base",
    br#"{ "version": 1, "parameters": [{ "name": "heat" }], "emitters": [
        { "name": "A", "modules": [{ "type": "gravity" }, { "type": "sub_emitter", "emitter": "B" }] },
        { "type": "group", "emitters": [{ "name": "B", "emission": { "bursts": [{}] } }, { "type": "effect" }] }] }"#,
)];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let mut loader = Loader::new(&[], folder.path()).with_builtin_presets(BASES);
    if let Ok(opened) = loader.open(file, None) {
        if let Ok(again) = loader.open(opened.to_json().as_bytes(), None) {
            assert!(!opened.problems().is_empty() || again.effect == opened.effect);
        }
    }
    let (from, to) = (folder.path().join("a.json"), folder.path().join("b/a.json"));
    std::fs::write(&from, file).expect("there is room");
    let project = Project::open(folder.path()).expect("the folder is there");
    project.plan_move(&from, &to).ok();
});
