//! `check` and `export`, and the promise that no command overwrites its input.

use std::fs;

use motefx_presets::TEXTURES;
use serde_json::json;

use super::jet;
use crate::support::Sandbox;

/// The jet, drawn with `spark.png` and born on a mesh.
fn textured() -> Sandbox {
    let mut effect = jet();
    effect["emitters"][0]["renderer"] = json!({ "texture": "Spark.PNG", "mask": {} });
    effect["emitters"][0]["shape"] = json!({ "type": "mesh", "mesh": "floor.obj" });
    let sandbox = Sandbox::with(&effect);
    sandbox.write("spark.png", TEXTURES[0].1);
    sandbox.write("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    sandbox
}

#[test]
fn check_names_the_file_the_place_and_the_cause_and_goes_on() {
    let sandbox = Sandbox::with(&jet());
    sandbox.write("typo.json", "{ \"version\": 1,\n\"emitters\": [{\n\"sped\": 1 }] }");
    sandbox.write("two.json", "{ \"version\": 1, \"emitters\": [{\n\"size\": { \"min\": 2, \"max\": 1 },\n\"renderer\": { \"texture\": \"a.png\" } }] }");
    let run = sandbox.run("check typo.json gone.json two.json effect.json").fails(1, "");
    assert_eq!(run.stdout, "effect.json: ok\n");
    let expected = [
        "typo.json: line 3: emitters[0].sped: unknown key; did you mean \"speed\"?",
        "gone.json: no such file; check its name and folder",
        "two.json: line 2: emitters[0].size: min 2 is above max 1; swap them",
        "two.json: line 3: emitters[0].renderer.texture: a.png: no such file; check its name and folder",
    ];
    assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn warnings_go_to_standard_error_and_do_not_fail() {
    let sandbox = Sandbox::with(&jet());
    sandbox.write("noted.json", "// mine\n{ \"version\": 1, \"emitters\": [{}, { \"enabled\": false, \"renderer\": { \"texture\": \"a.png\" } }] }");
    let run = sandbox.run("sim noted.json --time 0");
    let warning = "warning: a.png: no such file; check its name and folder";
    assert_eq!(run.stderr, format!("noted.json: line 2: emitters[1].renderer.texture: {warning}\n"));
    run.json();
}

#[test]
fn too_many_particles_are_refused_by_every_command() {
    let mut effect = jet();
    effect["emitters"][0]["emission"]["rate"] = 1e9.into();
    let sandbox = Sandbox::with(&effect);
    for line in ["check effect.json", "sim effect.json --time 1", "export effect.json -o out.json", "bench effect.json"]
    {
        sandbox.run(line).fails(1, "33554432");
    }
    assert!(!sandbox.path("out.json").exists());
}

#[test]
fn an_export_plays_the_same_in_another_folder_and_exports_to_itself() {
    let (source, game) = (textured(), Sandbox::with(&jet()));
    let expected = source.run("sim effect.json --time 1.5").json();
    source.run("export effect.json -o one.json").succeeds();
    source.run("export effect.json -o two.json --assets-folder").succeeds();
    for name in ["one.json", "two.json", "two_assets"] {
        fs::rename(source.path(name), game.path(name)).unwrap();
    }
    drop(source);
    for name in ["one.json", "two.json"] {
        assert_eq!(game.run(&format!("sim {name} --time 1.5")).json(), expected);
        game.run(&format!("export {name} -o again.json")).succeeds();
        assert!(game.read("again.json") == game.read("one.json"), "{name}");
    }
}

#[test]
fn no_command_overwrites_an_input() {
    let sandbox = textured();
    sandbox.write("sheet.atlas.json", sandbox.read("effect.json"));
    sandbox.write("frame_001.png", sandbox.read("effect.json"));
    let inputs = || ["effect.json", "spark.png", "floor.obj", "sheet.atlas.json"].map(|name| sandbox.read(name));
    let before = inputs();
    for command in ["export effect.json", "render effect.json --time 1", "bake effect.json --frames 2"] {
        for output in ["effect.json", "./effect.json", "spark.png", "floor.obj"] {
            sandbox.run(&format!("{command} -o {output}")).fails(1, "would overwrite the input");
        }
    }
    sandbox.run("bake sheet.atlas.json --frames 2 -o sheet.png").fails(1, "would overwrite the input");
    sandbox.run("bake frame_001.png --frames 2 --format sequence -o frame.png").fails(1, "would overwrite the input");
    assert!(inputs() == before);
}

#[test]
fn names_stay_plain_text_in_messages_results_and_file_names() {
    let name = "../\u{1b}[2J\"</script>\n%s";
    let mut effect = jet();
    (effect["name"], effect["emitters"][0]["name"]) = (name.into(), name.into());
    let sandbox = Sandbox::with(&effect);
    assert_eq!(sandbox.run("sim effect.json --time 0").json()["emitters"][0]["name"], name);
    sandbox.run("export effect.json -o out.json --assets-folder").succeeds();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&sandbox.read("out.json")).unwrap()["name"], name);
    assert!(sandbox.path("out_assets/soft_dot.png").exists() && fs::read_dir(sandbox.path("")).unwrap().count() == 3);

    let mistakes = [
        ("modules", json!([{ "type": "sub_emitter", "emitter": name }])),
        ("modules", json!([{ "type": "sub_emitter", "emitter": "another" }])),
        ("renderer", json!({ "texture": name })),
        ("size", json!({ "parameter": name })),
        (name, json!(1)),
    ];
    for (key, mistake) in mistakes {
        let mut effect = effect.clone();
        effect["emitters"][0][key] = mistake;
        let message = Sandbox::with(&effect).run("check effect.json").fails(1, "</script>").stderr;
        assert!(!message.trim_end().contains(char::is_control), "{message:?}");
    }
}
