//! `motefx shaders`

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// Three layers that need two shaders.
fn effect() -> Json {
    let glow = json!({ "name": "*/ #error Glow", "renderer": { "blend": "additive", "erosion": {} } });
    let rock = json!({ "name": "Rock", "renderer": { "type": "mesh", "solid": true, "blend": "multiply" } });
    json!({ "version": 1, "name": "Glow", "emitters": [glow, rock, glow] })
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).expect("the folder is there");
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

#[test]
fn the_manifest_names_each_layers_files_state_and_textures() {
    let sandbox = Sandbox::with(&effect());
    sandbox.run_without_gpu("shaders effect.json --language glsl -o new/folder").succeeds();
    let names = ["effect-0.frag", "effect-0.vert", "effect-1.frag", "effect-1.vert", "effect.glsl.json"];
    assert_eq!(names_in(&sandbox, "new/folder"), names);
    assert!(sandbox.read("new/folder/effect-0.vert").starts_with(b"#version 300 es\n"));

    let manifest: Json = serde_json::from_slice(&sandbox.read("new/folder/effect.glsl.json")).unwrap();
    let [glow, rock, again] = [0, 1, 2].map(|layer| &manifest["layers"][layer]);
    assert_eq!([&glow["vertex"], &rock["fragment"], &again["vertex"]], [names[1], names[2], names[1]]);
    assert_eq!((&glow["textures"][0]["image"], &glow["textures"][1]["table"]), (&json!(0), &json!([256, 8])));
    assert_eq!((&rock["base_mesh"], &rock["textures"]), (&json!("mesh"), &json!([])));
    assert_eq!(rock["state"]["color_blend"], json!(["zero", "source_color"]));
    assert_eq!([&glow["state"]["writes_depth"], &rock["state"]["writes_depth"]], [false, true]);
    assert_eq!(manifest["shading"]["fields"][9], json!({ "name": "texture_offset", "offset": 36, "floats": 2 }));
}

#[test]
fn every_language_is_written_with_no_name_from_the_file() {
    let sandbox = Sandbox::with(&effect());
    for language in motefx_shader::Language::ALL {
        sandbox.run(&format!("shaders effect.json --language {} -o out", language.name)).succeeds();
        for (_, ending) in language.files {
            let text = String::from_utf8(sandbox.read(&format!("out/effect-0.{ending}"))).unwrap();
            assert!(text.contains("ERODED = true") && !text.contains("Glow") && !text.contains("soft_dot"), "{ending}");
        }
    }
    sandbox.run("shaders preset:fire --language hlsl -o out").succeeds();
    assert!(sandbox.path("out/fire-0.hlsl").is_file());
    sandbox.run("shaders effect.json --language metal -o out").fails(2, "glsl, wgsl, hlsl");
    sandbox.run("shaders effect.json --language wgsl -o effect.json").fails(1, "cannot make the folder");
}

#[test]
fn it_replaces_and_removes_only_its_own_unedited_files() {
    let (sandbox, command) = (Sandbox::with(&effect()), "shaders effect.json --language wgsl -o out");
    sandbox.run(command).succeeds();
    sandbox.run(command).succeeds();
    sandbox.write("out/effect-2.wgsl", "// mine");
    sandbox.write("effect.json", r#"{ "version": 1, "emitters": [{}] }"#);
    sandbox.run(command).succeeds();
    assert_eq!(names_in(&sandbox, "out"), ["effect-0.wgsl", "effect-2.wgsl", "effect.wgsl.json"]);

    let (edited, manifest) =
        ([b"// mine\n", &sandbox.read("out/effect-0.wgsl")[..]].concat(), sandbox.read("out/effect.wgsl.json"));
    sandbox.write("out/effect-0.wgsl", &edited);
    sandbox.write("effect.json", effect().to_string());
    sandbox.run(command).fails(1, "effect-0.wgsl").fails(1, "--force");
    assert!(sandbox.read("out/effect-0.wgsl") == edited && sandbox.read("out/effect.wgsl.json") == manifest);
    sandbox.run(&format!("{command} --force")).succeeds();
    assert!(sandbox.read("out/effect-0.wgsl") != edited);
}

#[test]
fn an_exports_shaders_are_trimmed_exactly_when_the_runtime_trims_it() {
    let sandbox = Sandbox::with(&json!({ "version": 1, "emitters": [{}] }));
    for (option, is_trimmed) in [("", true), ("--no-trim", false), ("--assets-folder", true)] {
        sandbox.run(&format!("export effect.json -o out.json {option}")).succeeds();
        sandbox.run("shaders out.json --language wgsl -o shaders").succeeds();
        let text = String::from_utf8(sandbox.read("shaders/out-0.wgsl")).unwrap();
        let loaded = |image: Option<Vec<u8>>| {
            let mut loading = motefx_sim::Pack::new().open(&sandbox.read("out.json")).unwrap();
            for path in loading.missing() {
                loading.supply(&path, &image.clone().unwrap_or_else(|| sandbox.read(&path))).unwrap();
            }
            loading.finish().unwrap().layers()[0].shader.clone()
        };
        let shader = loaded(None);
        if option == "--assets-folder" {
            // An image that was replaced, or that the runtime never sees, is drawn whole by the same shader.
            let unread = motefx_sim::Program::load(&sandbox.read("out.json")).unwrap().layers()[0].shader.clone();
            for whole in [loaded(Some(std::fs::read("presets/textures/ring.png").unwrap())), unread] {
                assert!(whole.outlines().is_none() && whole.variant == shader.variant);
                assert_eq!(whole.base_mesh, shader.base_mesh);
            }
        }
        let found = [text.contains("const TRIMMED = true"), shader.outlines().is_some()];
        assert_eq!(found, [is_trimmed; 2], "{option}");
    }
}
