//! `motefx project`, `variant` and `recolor`.

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// A project in `fx`: an ice spell, its part, a variant of it, and an effect that stands alone.
fn studio() -> Sandbox {
    let emitter = json!({ "color": "#2060ff", "renderer": { "texture": "builtin:square" } });
    let sandbox = Sandbox::with(&json!({ "version": 1, "emitters": [emitter] }));
    std::fs::create_dir_all(sandbox.path("fx/parts")).expect("the folder is made");
    sandbox.write("fx/parts/hit.json", sandbox.read("effect.json"));
    sandbox.write("fx/alone.json", sandbox.read("effect.json"));
    let ice = json!({ "version": 1, "emitters": [emitter, { "type": "effect", "file": "parts/hit.json" }] });
    sandbox.write("fx/ice.json", ice.to_string());
    sandbox.run("recolor fx/ice.json --palette fire -o fx/fire.json").succeeds();
    sandbox
}

fn summary(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(command).succeeds().stdout.lines().last().unwrap_or_default().to_owned()
}

#[test]
fn a_recoloured_variant_plays_as_its_export_does_and_leaves_its_base_alone() {
    let sandbox = studio();
    sandbox.run("export fx/fire.json -o out.json").succeeds();
    let [variant, export] =
        ["fx/fire.json", "out.json"].map(|file| sandbox.run(&format!("sim {file} --time 0.2 --particles")).json());
    let particles = variant["particles"].as_array().unwrap();
    assert!(variant == export && particles.len() == 8);
    assert!(particles.iter().all(|it| it["color"][0].as_f64() > Some(0.8) && it["color"][2].as_f64() < Some(0.1)));
    sandbox.run("export fx/fire.json -o fx/ice.json --force").fails(1, "would overwrite the input");
    sandbox.run("recolor fx/ice.json --hue 90 -o fx/fire.json").fails(1, "already exists");
    sandbox.run("recolor fx/ice.json --palette fyre -o new.json").fails(2, "did you mean \"fire\"");
    sandbox.run("variant fx/ice.json --base fx/alone.json -o new.json").succeeds();
    let new: Json = serde_json::from_slice(&sandbox.read("new.json")).unwrap();
    let part = json!({ "type": "effect", "name": "Part", "file": "fx/parts/hit.json" });
    assert_eq!(new, json!({ "version": 1, "base": "fx/alone.json", "overrides": { "emitters/+2": part } }));
    std::fs::remove_file(sandbox.path("fx/ice.json")).unwrap();
    sandbox.run("check fx/fire.json").fails(1, "fx/fire.json: line 3: base: ice.json: no such file");
}

#[test]
fn a_pack_takes_what_a_change_reaches_and_is_all_or_nothing() {
    let sandbox = studio();
    sandbox.run("project pack fx").fails(2, "-o");
    assert_eq!(summary(&sandbox, "project pack fx -o fx/out"), "4 packed, 0 unchanged, 0 failed");
    assert_eq!(summary(&sandbox, "project pack fx"), "0 packed, 4 unchanged, 0 failed");
    let (before, good) = (sandbox.read("fx/out/fire.json"), sandbox.read("fx/alone.json"));
    sandbox.write("fx/parts/hit.json", json!({ "version": 1, "emitters": [{ "size": 3 }] }).to_string());
    sandbox.write("fx/alone.json", json!({ "version": 1, "emitters": [{ "size": -3 }] }).to_string());
    sandbox.run("project pack fx").fails(1, "alone.json: line 1: emitters[0].size: -3 is past the limit");
    assert_eq!(sandbox.read("fx/out/fire.json"), before);
    sandbox.write("fx/alone.json", good);
    assert_eq!(summary(&sandbox, "project pack fx"), "3 packed, 1 unchanged, 0 failed");
    assert_ne!(sandbox.read("fx/out/fire.json"), before);
    std::fs::remove_file(sandbox.path("fx/out/parts-hit.json")).unwrap();
    assert_eq!(summary(&sandbox, "project pack fx"), "1 packed, 3 unchanged, 0 failed");
}

#[test]
fn a_bake_is_all_or_nothing_is_undone_and_takes_the_effects_that_have_bakes_once() {
    let sandbox = studio();
    let bake = json!({ "name": "sheet", "frames": 2, "width": 16, "height": 16 });
    sandbox.write("fx/alone.json", json!({ "version": 1, "emitters": [{}], "bakes": [bake] }).to_string());
    sandbox.write("fx/last.json", json!({ "version": 1, "emitters": [{ "size": -3 }] }).to_string());
    sandbox.run("project bake fx").fails(1, "nothing was baked");
    assert!(!sandbox.path("fx/alone_sheet.png").exists());
    std::fs::remove_file(sandbox.path("fx/last.json")).unwrap();
    assert_eq!(summary(&sandbox, "project bake fx"), "1 baked, 0 unchanged, 0 failed");
    assert!(sandbox.image("fx/alone_sheet.png").pixels().any(|pixel| pixel[3] > 0));
    assert_eq!(summary(&sandbox, "project bake fx"), "0 baked, 4 unchanged, 0 failed");
    sandbox.run("project undo fx").succeeds();
    assert!(!sandbox.path("fx/alone_sheet.png").exists() && !sandbox.path("fx/alone_sheet.json").exists());
}

#[test]
fn a_file_is_traced_and_moved() {
    let sandbox = studio();
    let uses = sandbox.run("project uses fx fx/parts/hit.json").succeeds().stdout;
    assert_eq!(uses, "ice.json: as a part\nfire.json: through ice.json\n");
    assert_eq!(sandbox.run("project move fx ice.json cold/").succeeds().stdout.lines().count(), 2);
    assert!(sandbox.path("fx/cold/ice.json").is_file());
    assert_eq!(summary(&sandbox, "project check fx"), "4 checked, 0 unchanged, 0 failed");
}

#[test]
fn two_effects_never_share_an_output_even_when_one_is_unchanged() {
    let sandbox = studio();
    let bake = json!({ "folder": "../sheets", "frames": 2, "width": 16, "height": 16 });
    let baked = json!({ "version": 1, "emitters": [{}], "bakes": [bake], "cues": [{ "sound": "lost.wav" }] });
    sandbox.write("fx/parts/hit.json", baked.to_string());
    sandbox.run("project pack fx -o out").succeeds();
    sandbox.run("project bake fx").succeeds();
    assert!(sandbox.run("project check fx").succeeds().stderr.contains("lost.wav"));
    sandbox.write("fx/Parts-hit.json", sandbox.read("effect.json"));
    sandbox.run("project pack fx").fails(1, "is written for parts/hit.json too");
    std::fs::create_dir(sandbox.path("fx/other")).unwrap();
    sandbox.write("fx/other/hit.json", baked.to_string());
    sandbox.run("project bake fx").fails(1, "hit_sheet.png is written for parts/hit.json too");
}

#[test]
fn a_pack_is_undone_unless_one_of_its_files_has_been_edited() {
    let sandbox = studio();
    sandbox.run("project undo fx").fails(1, "there is no move, pack or bake to undo");
    sandbox.run("project pack fx -o game/out").succeeds();
    sandbox.run("project undo fx").succeeds();
    assert!(!sandbox.path("game").exists());
    sandbox.run("project pack fx").succeeds();
    let [fire, hit] = ["game/out/fire.json", "game/out/parts-hit.json"];
    let before = [fire, hit].map(|file| sandbox.read(file));
    sandbox.write("fx/parts/hit.json", json!({ "version": 1, "emitters": [{ "size": 3 }] }).to_string());
    assert_eq!(summary(&sandbox, "project pack fx"), "3 packed, 1 unchanged, 0 failed");
    assert_eq!(summary(&sandbox, "project pack fx"), "0 packed, 4 unchanged, 0 failed");
    let after = [fire, hit].map(|file| sandbox.read(file));
    sandbox.write(fire, "tuned");
    sandbox.run("project undo fx").fails(1, "fire.json has changed since the pack");
    assert!(sandbox.read(hit) == after[1] && after[1] != before[1]);
    sandbox.write(fire, &after[0]);
    assert_eq!(summary(&sandbox, "project undo fx"), "fx: the last pack is undone");
    assert!([fire, hit].map(|file| sandbox.read(file)) == before);
}
