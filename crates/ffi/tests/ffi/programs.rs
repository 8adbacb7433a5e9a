use std::path::Path;
use std::process::Command;

use motefx_sim::{Instance, Program};
use tempfile::tempdir;

use crate::CRATE;
use crate::compiler::{Build, compile, succeeds, under_valgrind};

const TORCH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/torch.json");

/// What the example prints last, worked out by a seek in Rust.
fn hash_line(seconds: f64) -> String {
    let program = Program::load(include_bytes!("../torch.json")).expect("an effect");
    let mut torch = Instance::new(&program).expect("memory");
    torch.seek(seconds);
    format!("hash {:016x}\n", torch.hash())
}

#[test]
fn the_example_links_statically_and_is_clean_under_valgrind() {
    let folder = tempdir().unwrap();
    let program = compile(&Path::new(CRATE).join("examples/play.c"), Build::StaticC, folder.path());
    let printed = succeeds(under_valgrind(&program).args([TORCH, "90"]));
    assert!(printed.contains("texture 0: 70 bytes") && printed.ends_with(&hash_line(1.5)), "{printed}");
}

#[test]
fn the_example_compiles_as_cpp_and_links_dynamically() {
    let folder = tempdir().unwrap();
    let program = compile(&Path::new(CRATE).join("examples/play.c"), Build::SharedCpp, folder.path());
    assert!(succeeds(Command::new(&program).args([TORCH, "30"])).ends_with(&hash_line(0.5)));

    let refused = Command::new(&program).arg(format!("{CRATE}/Cargo.toml")).output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("line 1"));
}

fn check_under_valgrind(source: &str) {
    let folder = tempdir().expect("a folder");
    let program = compile(&Path::new(CRATE).join("tests/c").join(source), Build::SharedC, folder.path());
    succeeds(under_valgrind(&program).arg(TORCH));
}

#[test]
fn every_function_does_what_the_header_says() {
    check_under_valgrind("verbs.c");
}

#[test]
fn nulls_bad_arguments_and_bad_files_are_errors_with_messages() {
    check_under_valgrind("bad_input.c");
}

#[test]
fn the_manager_plays_culls_and_reloads_and_refuses_bad_input() {
    check_under_valgrind("manager.c");
}

#[test]
fn a_game_gives_colliders_and_places_to_emit_from() {
    check_under_valgrind("world.c");
}

#[test]
fn a_game_is_given_the_lights() {
    check_under_valgrind("lights.c");
}

#[test]
fn a_game_hears_cues_and_sets_the_quality() {
    check_under_valgrind("cues.c");
}

#[test]
fn those_programs_leave_no_function_out() {
    let (header, verbs, bad) =
        (include_str!("../../include/motefx.h"), include_str!("../c/verbs.c"), include_str!("../c/bad_input.c"));
    let declarations = header.lines().filter_map(|line| line.strip_prefix("MotefxStatus ")?.split_once('('));
    let names: Vec<_> = declarations.map(|(name, _)| format!("{name}(")).collect();
    assert!(names.len() > 25);
    let is_tried = |name: &str| {
        verbs.contains(name) && bad.contains(name)
            || [
                include_str!("../c/cues.c"),
                include_str!("../c/manager.c"),
                include_str!("../c/world.c"),
                include_str!("../c/lights.c"),
            ]
            .iter()
            .any(|program| program.contains(name))
    };
    let untried: Vec<_> = names.iter().filter(|name| !is_tried(name)).collect();
    assert!(untried.is_empty(), "{untried:?}");
}

#[test]
fn the_code_on_the_manual_page_runs() {
    let page = std::fs::read_to_string(format!("{CRATE}/../../docs/runtime-c.md")).unwrap();
    let blocks = page.split("```c\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let folder = tempdir().unwrap();
    let source = folder.path().join("game.c");
    std::fs::write(&source, blocks.collect::<String>()).unwrap();
    std::fs::copy(TORCH, folder.path().join("torch.json")).unwrap();
    let program = compile(&source, Build::SharedC, folder.path());
    let printed = succeeds(Command::new(program).current_dir(folder.path()));
    assert!(printed.contains("triangles with texture 0") && printed.contains("Sparks hit"), "{printed}");
}
