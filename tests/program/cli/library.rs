//! What is compiled into the program, and what is generated from it.

use boon::{Compiler, Schemas};
use motefx_effect::Effect;
use motefx_effect::model::{Emitter, ModuleKind, Renderer, Shape};
use motefx_presets::{PRESETS, TEXTURES};
use serde_json::{Value as Json, json};

use super::jet;
use crate::support::Sandbox;

const SCHEMA: &str = include_str!("../../../docs/effect.schema.json");

fn validator() -> impl Fn(&Json) -> Result<(), String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:effect", serde_json::from_str(SCHEMA).expect("JSON")).expect("a resource");
    let schema = compiler.compile("urn:effect", &mut schemas).expect("a valid schema");
    move |json| schemas.validate(json, schema).map_err(|error| format!("{error:#}"))
}

fn as_json(effect: &Effect) -> Json {
    serde_json::from_str(&effect.to_json()).expect("JSON")
}

#[test]
fn the_committed_schema_and_reference_are_current() {
    let sandbox = Sandbox::with(&jet());
    for (command, committed) in [("schema", SCHEMA), ("reference", include_str!("../../../docs/reference.md"))] {
        assert!(sandbox.run(command).succeeds().stdout.lines().eq(committed.lines()), "run scripts/generate");
    }
}

#[test]
fn the_schema_takes_every_variant_and_refuses_mistakes() {
    let (validate, mut effect) = (validator(), Effect::default());
    for shape in Shape::VARIANTS {
        effect.emitters.push_mut(Emitter::default().into()).as_emitter_mut().unwrap().shape =
            Shape::from_tag(shape.tag).unwrap();
    }
    for renderer in Renderer::VARIANTS {
        effect.emitters.push_mut(Emitter::default().into()).as_emitter_mut().unwrap().renderer =
            Renderer::from_tag(renderer.tag).unwrap();
    }
    let modules = ModuleKind::VARIANTS.iter().map(|module| ModuleKind::from_tag(module.tag).unwrap().into());
    effect.emitters[0].as_emitter_mut().unwrap().modules = modules.collect();
    for json in [jet(), as_json(&effect), as_json(&motefx_presets::loader(None).embed(&effect).unwrap())] {
        validate(&json).unwrap();
    }
    let mistakes = json!([{ "sped": 1 }, { "size": -1 }, { "color": "red" }, { "size": { "min": 1 } },
        { "shape": { "type": "sphere", "angle": 3 } }, { "modules": [{ "type": "magnet" }] }]);
    for emitter in mistakes.as_array().unwrap() {
        assert!(validate(&json!({ "version": 1, "emitters": [emitter] })).is_err(), "{emitter}");
    }
    assert!(validate(&json!({})).is_err());
}

#[test]
fn every_preset_is_listed_checks_cleanly_and_fits_the_schema_as_saved_and_exported() {
    let (sandbox, validate) = (Sandbox::with(&jet()), validator());
    let listing = sandbox.run("presets").succeeds().stdout;
    assert!(listing.lines().filter_map(|line| line.split(' ').next()).eq(PRESETS.iter().map(|(name, _)| *name)));
    assert!(motefx_presets::preset("fire").is_some());
    for (name, file) in PRESETS {
        assert_eq!(sandbox.run(&format!("export preset:{name} -o out.json")).succeeds().stderr, "");
        for file in [file.to_vec(), sandbox.read("out.json")] {
            validate(&serde_json::from_slice(&file).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
    sandbox.run("check preset:nothing").fails(1, "preset:nothing: there is no such preset");
}

#[test]
fn every_preset_is_within_the_phone_budget() {
    let names: Vec<_> = PRESETS.iter().map(|(name, _)| format!("preset:{name}")).collect();
    Sandbox::with(&jet()).run(&format!("check --budget phone {}", names.join(" "))).succeeds();
}

#[test]
fn every_built_in_texture_decodes() {
    assert!(TEXTURES.iter().any(|(name, _)| *name == "soft_dot"));
    for (name, png) in TEXTURES {
        assert!(motefx_assets::decode_image(png).is_ok(), "{name}");
    }
}
