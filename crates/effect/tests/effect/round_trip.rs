//! What is saved is what is read, and one effect has one text.

use fastrand::Rng;
use motefx_effect::model::Shape;
use motefx_effect::{Asset, Mesh, Value};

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
fn spelling_out_any_defaults_changes_nothing() {
    for seed in 0..20 {
        let mut effect = every_variant();
        scramble(&mut effect, &mut Rng::with_seed(seed));
        effect.assign_ids();
        for one_in in [1, 2] {
            let document =
                effect.to_document(&|place| (place.to_string().len() + seed as usize).is_multiple_of(one_in));
            assert!(parse(document.to_string()) == effect, "seed {seed}");
        }
    }
}

#[test]
fn vertex_colors_survive_and_are_checked() {
    let plain = Mesh::new(vec![[0.0; 3]; 3], vec![[0.0; 3]; 3], vec![[0.0; 2]; 3], vec![0, 1, 2]).unwrap();
    let colors = vec![[1.0, 0.0, 0.25, 0.0], [0.0, 1.0, 0.5, 0.5], [1.0; 4]];
    let mut effect = parse(emitter(r#""shape": { "type": "mesh" }"#));
    for mesh in [plain.clone(), plain.clone().with_colors(colors).unwrap()] {
        let Shape::Mesh(shape) = &mut effect.emitters[0].as_emitter_mut().unwrap().shape else {
            panic!("it is a mesh")
        };
        shape.mesh = Asset::Mesh(mesh.clone().into());
        assert_eq!(effect.to_json().contains("\"colors\""), mesh != plain);
        assert_eq!(parse(effect.to_json()), effect);
    }
    for wrong in [vec![[1.0; 4]; 2], vec![[2.0; 4]; 3], vec![[f32::NAN; 4]; 3]] {
        assert!(plain.clone().with_colors(wrong).is_err());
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
    effect.emitters[0].as_emitter_mut().unwrap().speed = Value::constant(7.5);
    let after = effect.to_json();
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(changed, [(r#"      "speed": 1,"#, r#"      "speed": 7.5,"#)]);
}

#[test]
fn shared_data_is_stored_once() {
    let textured = r#"{ "renderer": { "texture": "data:image/png;base64,iVBORw0K" } }"#;
    let effect = parse(format!(r#"{{ "version": 1, "emitters": [{textured}, {textured}] }}"#));
    let texture = &effect.emitters[1].as_emitter().unwrap().renderer.material().unwrap().texture;
    assert_eq!(*texture, Asset::Image(b"\x89PNG\r\n".as_slice().into()));
    assert_eq!(effect.to_json().matches("iVBORw0K").count(), 1);
}

#[test]
fn a_file_whose_name_looks_like_a_builtin_stays_a_file() {
    let mut effect = parse(emitter(""));
    effect.emitters[0].as_emitter_mut().unwrap().renderer.material_mut().unwrap().texture =
        Asset::File("builtin:glow".into());
    let read = parse(effect.to_json());
    assert_eq!(
        read.emitters[0].as_emitter().unwrap().renderer.material().unwrap().texture,
        Asset::File("./builtin:glow".into())
    );
}
