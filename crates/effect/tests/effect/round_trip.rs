//! What is saved is what is read, and one effect has one text.

use fastrand::Rng;
use motefx_effect::model::Emitter;
use motefx_effect::{Asset, Value, record_from_json, record_to_json};

use crate::support::{SAMPLE, emitter, every_variant, parse, scramble};

#[test]
fn every_variant_survives_with_its_defaults() {
    let effect = every_variant();
    assert_eq!(parse(effect.to_json()), effect);
}

#[test]
fn every_field_survives_in_every_form() {
    for seed in 0..40 {
        let mut effect = every_variant();
        scramble(&mut effect, &mut Rng::with_seed(seed));
        effect.assign_ids();
        let text = effect.to_json();
        let read = parse(&text);
        assert!(read == effect, "seed {seed} changed on the way through:\n{text}");
        assert_eq!(read.to_json(), text, "seed {seed}");
    }
}

#[test]
fn an_emitter_survives_the_clipboard() {
    for seed in 0..40 {
        let (mut copied, mut pasted) = (Emitter::default(), Emitter::default());
        scramble(&mut copied, &mut Rng::with_seed(seed));
        record_from_json(&record_to_json(&mut copied), &mut pasted).unwrap();
        assert_eq!(pasted, copied, "seed {seed}");
    }
}

#[test]
fn saved_text_is_canonical() {
    let untidy = r##"{"emitters":[{"size":0.10000000149,"color":"#FA0","speed":{"max":3e0,"min":-0.0},"opacity":1,
        "modules":[{"coefficient":0.25,"type":"drag"}]}],"version":1.0}"##;
    let expected = r##"{
  "version": 1,
  "name": "",
  "seed": 1,
  "duration": 5,
  "looping": true,
  "emitters": [
    {
      "id": 1,
      "name": "Emitter",
      "emission": { "rate": 20 },
      "shape": { "type": "cone", "angle": 20, "radius": 0 },
      "lifetime": 1.5,
      "speed": { "min": 0, "max": 3 },
      "size": 0.1,
      "color": "#ffaa00",
      "modules": [{ "type": "drag", "coefficient": 0.25, "id": 364 }],
      "renderer": { "type": "billboard", "texture": "builtin:soft_dot", "blend": "alpha" }
    }
  ]
}
"##;
    assert_eq!(parse(untidy).to_json(), expected);
}

#[test]
fn changing_one_value_changes_one_line() {
    let mut effect = parse(SAMPLE);
    let before = effect.to_json();
    effect.emitters[0].speed = Value::constant(7.5);
    let after = effect.to_json();
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(changed, [(r#"      "speed": 1,"#, r#"      "speed": 7.5,"#)]);
}

#[test]
fn shared_data_is_stored_once() {
    let textured = r#"{ "renderer": { "texture": "data:image/png;base64,iVBORw0K" } }"#;
    let effect = parse(format!(r#"{{ "version": 1, "emitters": [{textured}, {textured}] }}"#));
    let texture = &effect.emitters[1].renderer.material().unwrap().texture;
    assert_eq!(*texture, Asset::Image(b"\x89PNG\r\n".as_slice().into()));
    assert_eq!(effect.to_json().matches("iVBORw0K").count(), 1);
}

#[test]
fn a_file_whose_name_looks_like_a_builtin_stays_a_file() {
    let mut effect = parse(emitter(""));
    effect.emitters[0].renderer.material_mut().unwrap().texture = Asset::File("builtin:glow".into());
    let read = parse(effect.to_json());
    assert_eq!(read.emitters[0].renderer.material().unwrap().texture, Asset::File("./builtin:glow".into()));
}
