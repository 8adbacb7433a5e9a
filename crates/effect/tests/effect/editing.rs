//! Ids, and changes that keep references whole.

use motefx_effect::Effect;

use crate::support::{SAMPLE, emitter, parse};

fn ids(effect: &Effect) -> Vec<u32> {
    effect.all_emitters().map(|emitter| emitter.id).collect()
}

fn children(effect: &Effect, index: usize) -> Vec<u32> {
    effect.emitters[index].as_emitter().expect("an emitter").children().collect()
}

#[test]
fn missing_ids_go_round_those_that_are_given() {
    assert_eq!(ids(&parse(r#"{ "version": 1, "emitters": [{}, { "id": 1 }, {}, { "id": 3 }] }"#)), [2, 1, 4, 3]);
}

#[test]
fn a_name_refers_to_the_id_that_its_emitter_is_given() {
    let parent = r#"{ "id": 2, "modules": [{ "type": "sub_emitter", "emitter": "Child" }] }"#;
    let effect = parse(format!(r#"{{ "version": 1, "emitters": [{parent}, {{ "name": "Child" }}] }}"#));
    assert_eq!((ids(&effect), children(&effect, 0)), (vec![2, 3], vec![3]));
    assert!(effect.is_child(3) && !effect.is_child(2));
}

#[test]
fn default_module_ids_do_not_depend_on_the_order_of_modules() {
    let module_ids = |first: &str, second: &str| {
        let effect = parse(emitter(&format!(r#""modules": [{{ "type": "{first}" }}, {{ "type": "{second}" }}]"#)));
        [0, 1].map(|index| effect.emitters[0].as_emitter().expect("an emitter").modules[index].id)
    };
    let [noise, wander] = module_ids("noise", "wander");
    assert_eq!(module_ids("wander", "noise"), [wander, noise]);
    assert_eq!(module_ids("noise", "noise"), [noise, noise + 1]);
}

#[test]
fn ids_and_references_survive_renaming_reordering_and_saving() {
    let mut effect = parse(SAMPLE);
    effect.emitters.reverse();
    effect.all_emitters_mut().for_each(|emitter| emitter.name = "Same".into());
    let read = parse(effect.to_json());
    assert_eq!((ids(&read), children(&read, 1)), (vec![2, 1], vec![2]));
}

#[test]
fn a_pasted_family_refers_to_its_own_copies() {
    let mut effect = parse(SAMPLE);
    assert_eq!(effect.insert_items(None, 0, effect.emitters.clone()), [3, 4]);
    assert_eq!((ids(&effect), children(&effect, 0), children(&effect, 2)), (vec![3, 4, 1, 2], vec![4], vec![2]));
}

#[test]
fn a_parent_pasted_alone_keeps_its_child_only_where_that_is_present() {
    let (mut effect, mut empty) = (parse(SAMPLE), Effect::default());
    let parent = vec![effect.emitters[0].clone()];
    effect.insert_items(None, usize::MAX, parent.clone());
    empty.insert_items(None, 0, parent);
    assert_eq!((children(&effect, 2), children(&empty, 0)), (vec![2], vec![]));
}

#[test]
fn removing_an_emitter_clears_the_references_to_it() {
    let mut effect = parse(SAMPLE);
    effect.remove_item(2);
    assert_eq!((ids(&effect), children(&effect, 0)), (vec![1], vec![]));
    effect.remove_item(1);
    assert_eq!((ids(&effect), effect.validate()), (vec![], vec![]));
}
