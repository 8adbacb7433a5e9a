//! An export plays alike everywhere. scripts/test-web does the same for WebAssembly.

use std::path::Path;
use std::process::Command;

use motefx_presets::PRESETS;
use motefx_sim::{Instance, Program};
use tempfile::tempdir;

use crate::support::{Run, motefx};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_export_moved_alone_has_its_originals_hash_in_rust_and_in_c() {
    let (studio, tools) = (tempdir().unwrap(), tempdir().unwrap());
    let library = std::env::current_exe().unwrap().with_file_name("libmotefx_ffi.a");
    let (ffi, player) = (Path::new(ROOT).join("crates/ffi"), tools.path().join("play"));
    let mut compiler = Command::new("cc");
    compiler.current_dir(ffi).args(["examples/play.c", "-Iinclude"]).arg(library);
    Run::of(compiler.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&player)).succeeds();

    assert!(!PRESETS.is_empty());
    for (name, _) in PRESETS {
        let (original, game) = (format!("{ROOT}/presets/{name}.json"), tempdir().unwrap());
        let moved = game.path().join("effect.json");
        motefx(studio.path(), &["export", &original, "-o", "export.json"]).succeeds();
        std::fs::rename(studio.path().join("export.json"), &moved).unwrap();

        let mut instance = Instance::new(&Program::load(&std::fs::read(&moved).unwrap()).unwrap()).unwrap();
        // Rust plays at 24 frames a second, and the others at 60.
        let mut seen = 0;
        for seconds in [0.25, 2.25] {
            while instance.time() < seconds {
                instance.advance(1.0 / 24.0);
            }
            seen += instance.live();
            let hash = format!("{:016x}", instance.hash());
            let in_the_tool = motefx(studio.path(), &["sim", &original, "--time", &seconds.to_string()]).json();
            assert_eq!(in_the_tool["hash"], hash, "{name}");
            let in_c = Run::of(Command::new(&player).arg(&moved).arg((seconds * 60.0).to_string())).succeeds().stdout;
            assert!(in_c.ends_with(&format!("hash {hash}\n")), "{name}: {in_c}");
        }
        assert!(seen > 0, "{name} shows nothing");
    }
}
