//! Grouping, ungrouping, making a part and unpacking one all keep the picture.

use std::sync::Arc;

use motefx_assets::{group, make_part, move_item, ungroup, unpack};
use motefx_effect::model::Item;
use motefx_effect::{Asset, Effect};
use motefx_presets::{PRESETS, loader};
use motefx_sim::{Instance, ParticleState, Program};
use serde_json::{Value as Json, json};

/// The particles at a few times, and the cues.
type Picture = (Vec<(String, ParticleState)>, Vec<String>);

fn parse(mut effect: Json) -> Effect {
    effect["version"] = 1.into();
    Effect::parse(effect.to_string().as_bytes()).unwrap_or_else(|error| panic!("{error}")).effect
}

/// `part` stands for the file `part.json`. Both go through their saved form.
fn picture(effect: &Effect, part: Option<&Effect>) -> Picture {
    let (saved, mut loader) =
        (|effect: &Effect| Effect::parse(effect.to_json().as_bytes()).expect("it works").effect, loader(None));
    loader.set_open_part("part.json".as_ref(), part.map(saved).map(Arc::new));
    let program = Program::compile(&loader.embed(&saved(effect)).expect("it works")).expect("it works");
    let (mut instance, (mut particles, mut cues)) = (Instance::new(&program).expect("it works"), Picture::default());
    if let Some(parameter) = effect.parameters.iter().find(|parameter| parameter.name == "power") {
        instance.set_parameter(&parameter.name, &[1.5]).expect("it works");
    }
    for share in [0.213, 0.611, 1.409] {
        instance.advance_to(program.duration() * share);
        particles
            .extend(instance.particles().into_iter().map(|one| (program.emitter_name(one.emitter).to_owned(), one)));
        cues.extend(instance.cues().map(|cue| format!("{:.4} {}", cue.time, cue.name)));
    }
    particles.sort_by(|(name, one), (other_name, other)| {
        name.cmp(other_name).then(one.id.cmp(&other.id)).then(one.age.total_cmp(&other.age))
    });
    cues.sort();
    (particles, cues)
}

#[track_caller]
fn assert_same((found, found_cues): Picture, (expected, cues): &Picture, what: &str) {
    assert_eq!((found.len(), &found_cues), (expected.len(), cues), "{what}");
    assert!(!found.is_empty(), "{what}");
    for ((name, one), (_, other)) in found.iter().zip(expected) {
        let numbers = |one: &ParticleState| [&one.position[..], &one.color, &[one.size]].concat();
        let is_near = numbers(one).iter().zip(numbers(other)).all(|(one, other)| (one - other).abs() < 5e-3);
        assert!(is_near, "{what}: {name}: {one:?} is not {other:?}");
    }
}

/// Ids 1 to 3 are emitters, of which 1 is the parent of 2. Group 10 holds group 11, and 12 is beside it.
fn stages(looping: bool) -> Effect {
    let path = json!({ "keys": [{ "t": 0, "value": [0, 0, 0], "interpolation": "bezier" }, { "t": 1, "value": [1, 2, 0], "interpolation": "bezier" }, { "t": 2, "value": [3, 1, 1] }] });
    let inner = json!({ "type": "group", "id": 11, "timing": { "delay": 0.1, "length": 1.2 }, "transform": { "rotation": [10, 70, 0], "scale": 0.5 }, "emitters": [
        { "id": 1, "name": "Parent", "lifetime": 0.4, "timing": { "delay": 0.2 }, "transform": { "position": path }, "emission": { "rate": 19, "per_metre": 3 },
          "speed": { "value": 2, "parameter": "power" }, "modules": [{ "type": "sub_emitter", "emitter": 2, "count": 2 }] },
        { "id": 2, "name": "Child", "transform": { "position": [0, 1, 0] }, "modules": [{ "type": "gravity" }] },
    ] });
    let last = json!({ "id": 3, "name": "Last", "timing": { "delay": 0.5 }, "transform": { "rotation": [0, 0, 30], "scale": [1, 3, 1] } });
    let placed = json!({ "position": [1, 2, 3], "rotation": [0, 20, 40], "scale": [-2, 2, 2] });
    let beside = json!({ "type": "group", "id": 12, "timing": { "delay": 0.25 }, "transform": { "position": [5, 0, 0], "rotation": [90, 0, 0], "scale": 4 } });
    let outer = json!({ "type": "group", "id": 10, "timing": { "delay": 0.3 }, "transform": placed, "emitters": [inner, last] });
    parse(
        json!({ "duration": 2.5, "looping": looping, "parameters": [{ "name": "power" }], "emitters": [outer, beside] }),
    )
}

#[test]
fn items_stay_where_and_when_they_were_as_they_change_groups() {
    let original = stages(true);
    let expected = picture(&original, None);
    for (id, parent) in
        [(1, None), (2, None), (3, Some(12)), (1, Some(12)), (2, Some(12)), (11, Some(12)), (10, Some(12))]
    {
        let mut effect = original.clone();
        assert_eq!(move_item(&mut effect, id, parent, 0), Ok(true), "{id}");
        assert_eq!(effect.position_of(id), Some((parent, 0)));
        assert_same(picture(&effect, None), &expected, &format!("moving {id}"));
    }
    let mut effect = original.clone();
    let new = group(&mut effect, &[3, 2]).unwrap();
    assert_eq!(effect.list(Some(new)).unwrap().iter().map(Item::id).collect::<Vec<_>>(), [2, 3]);

    let mut effect = original;
    assert_eq!([10, 11].map(|id| ungroup(&mut effect, id).unwrap()), [vec![11, 3], vec![1, 2]]);
    assert_same(picture(&effect, None), &expected, "ungrouping");
}

#[test]
fn what_cannot_keep_the_picture_is_refused_and_changes_nothing() {
    let sheared = json!({ "type": "group", "id": 20, "transform": { "scale": [3, 1, 1] }, "emitters": [{ "transform": { "rotation": [0, 0, 45] } }] });
    let mut effect = stages(true);
    effect.insert_items(None, 0, parse(json!({ "emitters": [sheared] })).emitters);
    let before = effect.clone();
    let errors = [
        (ungroup(&mut effect, 20).unwrap_err(), "cannot take on the group's transform"),
        (move_item(&mut effect, 10, Some(11), 0).unwrap_err(), "inside itself"),
        (move_item(&mut effect, 3, Some(1), 0).unwrap_err(), "only a group"),
        (make_part(&mut effect, 1, "part.json").unwrap_err(), "\"Parent\" starts \"Child\""),
        (make_part(&mut effect, 2, "part.json").unwrap_err(), "\"Parent\" starts \"Child\""),
        (group(&mut effect, &[99]).unwrap_err(), "nothing to group"),
    ];
    errors.iter().for_each(|(error, words)| assert!(error.to_string().contains(words), "{error}"));
    assert_eq!(effect, before);
    assert_eq!(move_item(&mut effect, 12, Some(11), 0), Ok(false));
}

#[test]
fn a_part_is_made_and_unpacked_with_the_same_particles() {
    for (looping, id) in [(true, 10), (true, 11), (true, 3), (false, 10), (false, 11), (false, 3)] {
        let mut effect = stages(looping);
        let (expected, what) = (picture(&effect, None), format!("{id}, looping {looping}"));
        let part = make_part(&mut effect, id, "part.json").unwrap();
        assert_eq!(
            effect.item(id).and_then(Item::as_part).map(|part| &part.file),
            Some(&Asset::File("part.json".into()))
        );
        assert_same(picture(&effect, Some(&part)), &expected, &what);
        unpack(&mut effect, id, &part).unwrap();
        assert_same(picture(&effect, None), &expected, &what);
    }
}

#[test]
fn so_is_every_preset_as_a_whole() {
    for (name, file) in PRESETS {
        let mut effect = loader(None).open(file, None).unwrap().effect;
        let (expected, ids) = (picture(&effect, None), effect.emitters.iter().map(Item::id).collect::<Vec<_>>());
        let id = group(&mut effect, &ids).unwrap();
        let part = make_part(&mut effect, id, "part.json").unwrap();
        assert_same(picture(&effect, Some(&part)), &expected, name);
        unpack(&mut effect, id, &part).unwrap();
        assert_same(picture(&effect, None), &expected, name);
    }
}

#[test]
fn unpacking_keeps_a_parts_settings_seed_and_cues() {
    let mut effect = Effect::parse(motefx_presets::preset("arcane_bolt").unwrap()).unwrap().effect;
    let expected = picture(&effect, None);
    let parts: Vec<_> = effect.all_items().filter_map(Item::as_part).cloned().collect();
    assert_eq!(parts.len(), 2);
    for part in parts {
        unpack(&mut effect, part.id, &loader(None).part(&part.file).unwrap()).unwrap();
    }
    assert_same(picture(&effect, None), &expected, "the spell");
}
