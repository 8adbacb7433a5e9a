//! `motefx pack`, and loading what it writes.

use std::cell::Cell;
use std::fs;
use std::sync::Arc;

use motefx_effect::{Asset, Effect};
use motefx_sim::{Instance, Pack, Program};
use serde_json::json;

use crate::support::Sandbox;

/// Two effects that have a texture, a mesh and a stencil in common, and `own` each.
fn project() -> Sandbox {
    let sandbox = Sandbox::with(&json!({ "version": 1 }));
    for (name, own) in [("a.json", "builtin:flame_8x8"), ("b.json", "builtin:silhouette")] {
        write_effect(&sandbox, name, own);
    }
    sandbox
}

fn write_effect(sandbox: &Sandbox, name: &str, own: &str) {
    let effect = json!({ "version": 1, "emitters": [
        { "shape": { "type": "mesh", "mesh": "builtin:rock" }, "renderer": { "texture": "builtin:soft_dot" } },
        { "shape": { "type": "image" }, "renderer": { "type": "mesh", "mesh": "builtin:rock", "texture": own } },
    ] });
    sandbox.write(name, effect.to_string());
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

fn hash(program: &Arc<Program>) -> u64 {
    let mut instance = Instance::new(program).expect("there is room");
    instance.seek(1.0);
    instance.hash()
}

fn first_texture(program: &Program) -> *const u8 {
    let Asset::Image(bytes) = &program.textures()[0] else { panic!("it is not loaded") };
    bytes.as_ptr()
}

#[test]
fn each_asset_is_stored_once_and_each_effect_plays_as_its_source_does() {
    let sandbox = project();
    sandbox.run("pack a.json b.json preset:torch -o game/effects").succeeds();
    assert_eq!(names(&sandbox, "game/effects"), ["a.json", "assets", "b.json", "torch.json"]);
    sandbox.run("pack a.json b.json -o two").succeeds();
    let mut endings: Vec<_> = names(&sandbox, "two/assets").iter().map(|name| name[17..].to_owned()).collect();
    endings.sort();
    assert_eq!(endings, ["mesh.json", "png", "png", "png", "stencil.json"]);
    fs::rename(sandbox.path("two"), sandbox.path("moved")).unwrap();
    for name in ["a.json", "b.json"] {
        let played = |file: &str| sandbox.run(&format!("sim {file} --time 1")).json();
        assert_eq!(played(&format!("moved/{name}")), played(name));
        assert!(sandbox.read(&format!("moved/{name}")).len() < 2000);
    }
}

#[test]
fn a_game_reads_each_file_once_and_shares_it_for_as_long_as_it_is_used() {
    let (sandbox, pack, reads) = (project(), Pack::new(), Cell::new(0));
    sandbox.run("pack a.json b.json -o out").succeeds();
    sandbox.run("export a.json -o whole.json").succeeds();
    let read = |path: &str| {
        reads.set(reads.get() + 1);
        fs::read(sandbox.path("out").join(path))
    };
    let [a, b] = ["out/a.json", "out/b.json"].map(|name| pack.load(&sandbox.read(name), read).unwrap());
    assert_eq!((reads.take(), first_texture(&a)), (5, first_texture(&b)));
    let whole = Program::load(&sandbox.read("whole.json")).unwrap();
    assert!(a.effect() == whole.effect() && hash(&a) == hash(&whole));
    drop((a, b));
    pack.load(&sandbox.read("out/a.json"), read).unwrap();
    assert_eq!(reads.get(), 4);
}

#[test]
fn effects_that_load_at_the_same_time_share_too() {
    let (sandbox, pack) = (project(), Pack::new());
    sandbox.run("pack a.json b.json -o out").succeeds();
    let [a, b] = ["out/a.json", "out/b.json"].map(|name| pack.open(&sandbox.read(name)).unwrap()).map(|mut loading| {
        assert!(loading.finish().is_err_and(|error| error.to_string().contains("has not been supplied")));
        for path in loading.missing() {
            loading.supply(&path, &sandbox.read(&format!("out/{path}"))).unwrap();
        }
        loading.finish().unwrap()
    });
    assert_eq!(first_texture(&a), first_texture(&b));
}

#[test]
fn a_texture_that_is_not_named_by_its_contents_is_read_every_time() {
    let (file, pack) =
        (br#"{ "version": 1, "emitters": [{ "renderer": { "texture": "x_assets/a.png" } }] }"#, Pack::new());
    let programs = [b"old", b"new"].map(|bytes| pack.load(file, |_| Ok::<_, String>(bytes)).unwrap());
    assert_eq!(programs[1].textures(), [Asset::Image(b"new".as_slice().into())]);
}

#[test]
fn a_game_is_never_asked_for_a_file_outside_the_folder_and_a_bad_file_is_named() {
    let load = |mesh: &str, contents: Result<&str, &str>| {
        let file = json!({ "version": 1, "emitters": [{ "shape": { "type": "mesh", "mesh": mesh } }] });
        Pack::new().load(file.to_string().as_bytes(), |_| contents).unwrap_err().to_string()
    };
    for path in ["../a.json", "assets/../../a.json", r"..\a.json", "/a.json", "C:/a.json", "res://a.json"] {
        assert!(load(path, Err("it was asked for")).contains("outside the effect's folder"), "{path}");
    }
    let faults = [
        ("a.mesh.json", Err("no such file"), "cannot read \"a.mesh.json\": no such file"),
        ("a.mesh.json", Ok("{ \"type\": \"mesh\""), "cut short"),
        ("a.mesh.json", Ok("version https://git-lfs.github.com/spec/v1"), "git lfs pull"),
        ("a.png", Ok("an image"), "cannot be used here"),
    ];
    for (path, contents, words) in faults {
        assert!(load(path, contents).contains(words), "{}", load(path, contents));
    }
}

#[test]
fn packing_one_effect_again_removes_only_what_no_effect_uses_any_more() {
    let sandbox = project();
    sandbox.run("pack a.json b.json -o out").succeeds();
    let before = names(&sandbox, "out/assets");
    // The copy keeps the old texture alive, whatever it is called.
    sandbox.write("out/copy.motefx", sandbox.read("out/a.json"));
    write_effect(&sandbox, "a.json", "builtin:soft_dot");
    sandbox.run("pack a.json -o out").succeeds();
    assert_eq!(names(&sandbox, "out/assets"), before);
    write_effect(&sandbox, "b.json", "builtin:soft_dot");
    sandbox.run("pack b.json -o out").succeeds();
    assert_eq!(names(&sandbox, "out/assets").len(), before.len() - 1);
    sandbox.run("check out/a.json out/b.json out/copy.motefx").succeeds();
}

#[test]
fn nothing_is_written_if_any_effect_is_bad_or_any_file_is_in_the_way() {
    let sandbox = project();
    sandbox.write("bad.json", "{");
    fs::create_dir(sandbox.path("other")).unwrap();
    write_effect(&sandbox, "other/A.json", "builtin:soft_dot");
    sandbox.run("pack a.json bad.json gone.json -o out").fails(1, "bad.json").fails(1, "gone.json");
    sandbox.run("pack a.json other/A.json -o out").fails(1, "two of the files have this name");
    assert!(!sandbox.path("out").exists());
    sandbox.run("pack a.json -o . --force").fails(1, "would overwrite the input");
    sandbox.run("pack a.json -o b.json").fails(1, "where a folder is needed");

    sandbox.write("other/b.json", Effect::default().to_json());
    sandbox.run("pack a.json b.json -o other").fails(1, "already exists").fails(1, "--force");
    assert_eq!(names(&sandbox, "other"), ["A.json", "b.json"]);
    sandbox.run("pack b.json -o other --force").succeeds();
}
