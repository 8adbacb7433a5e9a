//! What `export` leaves out, and what it and `import` replace.

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// Emitters with no ids, among which all that are called "Secret" take no part.
fn with_hidden() -> Json {
    let link =
        |name, enabled| json!({ "type": "sub_emitter", "emitter": name, "enabled": enabled, "inherit_size": true });
    let speed = json!({ "min": 1, "max": 3 });
    json!({ "version": 1, "duration": 1, "emitters": [
        { "name": "Secret", "enabled": false, "timing": { "delay": 7.5 },
          "shape": { "type": "mesh", "mesh": "gone.obj" }, "renderer": { "texture": "gone.png" },
          "modules": [link("Secret child", true), link("Shared child", true)] },
        { "name": "Secret child", "renderer": { "texture": "builtin:flame_8x8" }, "modules": [link("Secret grandchild", true)] },
        { "name": "Secret grandchild" },
        { "name": "Main", "speed": speed, "lifetime": 0.5, "modules": [
            link("Secret hidden child", true), link("Secret unlinked", false), link("Shared child", true),
            { "type": "trail", "enabled": false, "texture": "gone.png" }, { "type": "noise" }] },
        { "name": "Secret hidden child", "enabled": false },
        { "name": "Secret unlinked" },
        { "name": "Shared child", "speed": speed, "lifetime": 0.3 },
    ] })
}

#[test]
fn hidden_emitters_are_left_out_and_the_rest_plays_the_same() {
    for playback in ["looping", "prewarm", "seamless"] {
        let mut effect = with_hidden();
        effect[playback] = true.into();
        let sandbox = Sandbox::with(&effect);
        sandbox.run("export effect.json -o out.json").succeeds();
        let text = String::from_utf8(sandbox.read("out.json")).unwrap();
        assert!(!["Secret", "gone", "enabled"].iter().any(|word| text.contains(word)), "{text}");
        assert_eq!(serde_json::from_str::<Json>(&text).unwrap()["embedded"].as_array().map(Vec::len), Some(1));
        assert_eq!(text.contains("min_prewarm"), playback != "looping");
        let played = |name| {
            let state = sandbox.run(&format!("sim {name} --time 1.3 --particles")).json();
            let particles = state["particles"].as_array().unwrap().iter();
            (state["hash"].clone(), particles.map(|particle| particle["id"].clone()).collect::<Vec<_>>())
        };
        let original = played("effect.json");
        assert!(original.1.len() > 30 && played("out.json") == original, "{playback}");
    }
}

#[test]
fn another_effect_is_replaced_only_by_force_and_earlier_output_freely() {
    let sandbox = Sandbox::with(&json!({ "version": 1 }));
    let sources = [
        ("export", r#"{ "version": 1, "duration": N, "emitters": [{}] }"#),
        ("import", r#"{ "lifetime": { "min": N, "max": N }, "frequency": 0.01 }"#),
    ];
    for (command, source) in sources {
        let (line, before) = (format!("{command} source.json -o effect.json"), sandbox.read("effect.json"));
        sandbox.write("source.json", source.replace('N', "1"));
        sandbox.run(&line).fails(1, "effect.json already exists").fails(1, "--force");
        assert_eq!(sandbox.read("effect.json"), before);
        sandbox.run(&format!("{line} --force")).succeeds();
        let first = sandbox.read("effect.json");
        sandbox.write("source.json", source.replace('N', "2"));
        sandbox.run(&line).succeeds();
        assert_ne!(sandbox.read("effect.json"), first);
    }
}
