//! Writes that the system cuts short.

use std::process::Command;

use serde_json::json;

use crate::support::{Run, Sandbox};

/// Exports over `old.json` with a limit on the size of files, which the export is well past.
fn export_past_a_limit(before: &str) -> (Run, Sandbox) {
    let sandbox =
        Sandbox::with(&json!({ "version": 1, "emitters": [{ "renderer": { "texture": "builtin:flame_8x8" } }] }));
    sandbox.write("old.json", "the old file");
    let script = format!("{before} ulimit -c 0; ulimit -f 8; exec \"$0\" export effect.json -o old.json --force");
    let run =
        Run::of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_motefx")]).current_dir(sandbox.path("")));
    (run, sandbox)
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_file_whole() {
    let (run, sandbox) = export_past_a_limit("");
    assert_eq!((run.code, sandbox.read("old.json")), (None, b"the old file".to_vec()), "{run:?}");
}

#[test]
fn running_out_of_room_says_so_and_leaves_only_the_old_file() {
    let (run, sandbox) = export_past_a_limit("trap '' XFSZ;");
    run.fails(1, "no room on the disk");
    assert_eq!(sandbox.read("old.json"), b"the old file");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}
