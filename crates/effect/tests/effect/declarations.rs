//! Rules that every declared parameter keeps.

use std::collections::HashSet;

use motefx_effect::param::{Info, Param, Read, Record};
use motefx_effect::{Effect, Error};

use crate::support::{every_variant, parse};

/// Visits every field, with each optional group and list filled in.
fn each_field(record: &mut dyn Record, keys: &mut HashSet<&'static str>, check: &mut dyn FnMut(&Info, &Param<'_>)) {
    assert!(record.doc().ends_with('.'), "{:?} is not a sentence", record.doc());
    record.visit(&mut |info, param| {
        check(info, &param);
        assert!(info.flattened || keys.insert(info.name), "{} is saved twice in one object", info.name);
        match param {
            Param::Group(group) if info.flattened => each_field(group, keys, check),
            Param::Group(group) => each_field(group, &mut HashSet::new(), check),
            Param::Optional(list) | Param::List(list) => {
                if list.count() == 0 {
                    list.add();
                }
                for index in 0..list.count() {
                    each_field(list.item(index).expect("an item"), &mut HashSet::new(), check);
                }
            }
            _ => {}
        }
    });
}

#[test]
fn every_field_and_option_is_documented() {
    let is_sentence = |doc: &str| doc.starts_with(char::is_uppercase) && doc.ends_with('.');
    each_field(&mut every_variant(), &mut HashSet::new(), &mut |info, param| {
        assert!(is_sentence(info.doc), "{}: {:?}", info.name, info.doc);
        if let Param::Choice(choice) = param {
            assert!(choice.variants().iter().all(|variant| is_sentence(variant.doc)), "{}", info.name);
        }
    });
}

#[test]
fn every_default_is_valid() {
    let mut effect = every_variant();
    each_field(&mut effect, &mut HashSet::new(), &mut |_, _| {});
    Error::check(effect.validate()).unwrap();
}

#[test]
fn only_values_are_keyed_and_only_values_and_curves_are_random() {
    each_field(&mut every_variant(), &mut HashSet::new(), &mut |info, param| {
        assert_eq!(info.read != Read::Once, matches!(param, Param::Value(_)), "{}", info.name);
        assert!(!info.random || matches!(param, Param::Value(_) | Param::Profile(_)), "{}", info.name);
        assert!(info.limit[0] < info.limit[1] && info.slider[0] < info.slider[1], "{}", info.name);
    });
}

#[test]
fn every_key_but_the_version_has_a_default() {
    assert_eq!(parse(r#"{ "version": 1 }"#), Effect::default());
}

#[test]
fn a_materials_field_is_unused_without_what_it_needs() {
    let file = br#"{ "version": 1, "emitters": [
        { "renderer": { "type": "line", "erosion": {}, "filter": "nearest", "lighting": 1 } },
        { "renderer": { "texture": null, "tiling": [2, 2], "erosion": {}, "mask": { "texture": null, "strength": 0.5 } } },
        { "renderer": { "tiling": [2, 2], "mask": { "strength": 0.5 } } }
    ] }"#;
    let warnings = Effect::parse(file).unwrap().effect.unused_settings();
    let places: Vec<_> = warnings.iter().map(|warning| warning.path.to_string()).collect();
    let expected = ["[0].renderer.filter", "[0].renderer.erosion", "[1].renderer.tiling", "[1].renderer.mask.strength"];
    assert_eq!(places, expected.map(|place| format!("emitters{place}")));
}
