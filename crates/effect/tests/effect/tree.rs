//! Groups and parts in a file: ids, links, saving and limits.

use motefx_effect::model::Item;
use motefx_effect::{Effect, Error};
use serde_json::{Value as Json, json};

use crate::support::parse;

fn file(emitters: Json) -> String {
    json!({ "version": 1, "emitters": emitters }).to_string()
}

fn group(members: Json) -> Json {
    json!({ "type": "group", "emitters": members })
}

fn parent(child: Json) -> Json {
    json!({ "modules": [{ "type": "sub_emitter", "emitter": child }] })
}

fn links(effect: &Effect) -> Vec<(u32, u32)> {
    effect.all_emitters().flat_map(|emitter| emitter.children().map(|child| (emitter.id, child))).collect()
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, words: &str) {
    let outcome = Effect::parse(text.as_ref()).and_then(|parsed| Error::check(parsed.effect.validate()));
    let message = outcome.expect_err("it is refused").to_string();
    assert!(message.contains(words), "expected {words:?}: {message}");
}

#[test]
fn emitters_are_numbered_as_if_there_were_no_groups() {
    let effect = parse(file(json!([group(json!([{}, group(json!([{}]))])), {}])));
    assert_eq!(effect.all_items().map(Item::id).collect::<Vec<_>>(), [4, 1, 5, 2, 3]);
    assert_eq!(effect.place_of(2).unwrap().to_string(), "emitters[0].emitters[1].emitters[0]");
    assert_eq!(effect.item_at(&effect.place_of(2).unwrap().key("shape")).map(Item::id), Some(2));
    assert_eq!((effect.position_of(5), effect.position_of(3)), (Some((Some(4), 1)), Some((None, 1))));
}

#[test]
fn a_group_that_was_copied_as_text_links_to_its_own_members() {
    for child in [json!("Child"), json!(7)] {
        let family = group(json!([parent(child), group(json!([{ "id": 7, "name": "Child" }]))]));
        let effect = parse(file(json!([family, family])));
        assert_eq!(links(&effect), [(1, 7), (3, 4)]);
        assert_eq!(parse(effect.to_json()), effect);
    }
    let far = group(json!([{ "name": "Child" }]));
    assert_eq!(links(&parse(file(json!([group(json!([parent(json!("Child"))])), far])))), [(1, 2)]);
    assert_refused(file(json!([parent(json!("Child")), far, far])), "several emitters are called");
    assert_refused(
        file(json!([group(json!([{ "id": 3 }, { "id": 3 }]))])),
        "emitters[0].emitters[1].id: id 3 is used twice",
    );
}

#[test]
fn a_link_to_a_group_starts_what_no_nearer_link_does() {
    let mut hit = group(json!([parent(json!("Dust")), {}, { "name": "Dust" }]));
    hit["name"] = "Hit".into();
    let flat = parse(file(json!([parent(json!("Hit")), hit]))).flatten().unwrap().emitters;
    let found: Vec<_> =
        flat.iter().map(|one| (one.generation, one.children.iter().map(|child| child.1).collect())).collect();
    assert_eq!(found, [(0, vec![1, 2]), (1, vec![3]), (1, vec![]), (2, vec![])]);
    assert_refused(file(json!([group(json!([parent(json!("Group"))]))])), "form a cycle");
}

#[test]
fn pasting_and_removing_a_group_keep_links_whole() {
    let mut effect = parse(file(json!([parent(json!("A")), group(json!([{ "name": "A" }, parent(json!("A"))]))])));
    let copy = effect.insert_items(Some(4), 9, vec![effect.emitters[1].clone()]);
    assert_eq!((effect.parent_of(copy[0]), links(&effect)), (Some(4), vec![(1, 2), (3, 2), (6, 5)]));
    effect.remove_item(4);
    assert_eq!((effect.all_items().count(), links(&effect)), (1, vec![]));
}

#[test]
fn scales_settings_and_embedded_parts_are_saved_as_they_were_written() {
    let set = json!({ "a": 2, "b": [1, 2, 3], "c": "#ff8000", "d": { "value": 0.5, "parameter": "x" } });
    let part =
        |scale: Json| json!({ "type": "effect", "file": "embedded:0", "set": set, "transform": { "scale": scale } });
    let inner = json!({ "type": "effect", "emitters": [{ "name": "A" }, parent(json!("A"))] });
    let effect = parse(
        json!({ "version": 1, "emitters": [part(json!([2, 2, 2])), part(json!([1, -2, 1])), {}], "embedded": [inner] })
            .to_string(),
    );
    let saved: Json = serde_json::from_str(&effect.to_json()).unwrap();
    let items = &saved["emitters"];
    assert_eq!([&items[0]["transform"]["scale"], &items[1]["transform"]["scale"]], [&json!(2), &json!([1, -2, 1])]);
    assert_eq!((&items[0]["set"], items[2].get("type"), saved["embedded"].as_array().unwrap().len()), (&set, None, 1));
    assert_eq!(parse(saved.to_string()), effect);
}

#[test]
fn settings_must_fit_both_effects() {
    let with = |set: Json| {
        let inner = json!({ "type": "effect", "parameters": [{ "name": "heat" }] });
        let emitters = json!([{ "type": "effect", "file": "embedded:0", "set": set }]);
        json!({ "version": 1, "parameters": [{ "name": "tint", "type": "color" }], "emitters": emitters, "embedded": [inner] }).to_string()
    };
    assert_refused(
        with(json!({ "heet": 1 })),
        "set.heet: in the part, no parameter is called \"heet\"; did you mean \"heat\"?",
    );
    assert_refused(with(json!({ "heat": "#ffffff" })), "takes a number");
    assert_refused(with(json!({ "heat": "0,5" })), "write 0.5 with no quotes");
    assert_refused(with(json!({ "heat": { "parameter": "tint" } })), "is a color, which cannot multiply this");
    assert_refused(with(json!({ "heat": { "min": 0, "max": 1 } })), "unknown key");
}

#[test]
fn the_tree_is_refused_past_its_limits() {
    let nested = |depth: usize| file((0..depth).fold(json!([{}]), |members, _| json!([group(members)])));
    assert_eq!(parse(nested(16)).validate(), []);
    assert_refused(nested(17), "nested deeper than the limit of 16");
    let wide = |item: Json, groups: usize| file(vec![group(vec![item; 200].into()); groups].into());
    assert_refused(wide(json!({}), 2), "emitters are over the limit of 256");
    assert_refused(wide(group(json!([])), 3), "over the limit of 512");

    let twice = |index: usize| vec![json!({ "type": "effect", "file": format!("embedded:{index}") }); 2];
    let doubling = (0..60).map(|index| json!({ "type": "effect", "emitters": twice(index) }));
    let embedded: Vec<_> = [json!({ "type": "effect" })].into_iter().chain(doubling).collect();
    assert_refused(
        json!({ "version": 1, "emitters": twice(60), "embedded": embedded }).to_string(),
        "over the limit of 512",
    );
    let circle = json!({ "version": 1, "embedded": [{ "type": "effect", "emitters": twice(0) }] });
    assert_refused(circle.to_string(), "embedded[0].emitters[0].file: the \"embedded\" list has no item 0");
}
