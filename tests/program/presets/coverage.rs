//! Between them, the presets use everything that a file can say.

use std::collections::BTreeSet;

use motefx_effect::Effect;
use motefx_effect::param::{Choice, Info, Param, Record};

use super::library;

/// Fields and variants, each as its name and its doc line, since names alone repeat.
type Features = BTreeSet<(&'static str, &'static str)>;

fn selected(choice: &dyn Choice) -> (&'static str, &'static str) {
    let variant = choice.variants().iter().find(|variant| variant.tag == choice.selected());
    variant.map(|variant| (variant.tag, variant.doc)).expect("the selection is a variant")
}

/// Collects all that `record` could say, by trying every variant and adding to every list.
fn collect_declared(record: &mut dyn Record, features: &mut Features) {
    let variants = record.as_choice().map_or(&[][..], |choice| choice.variants());
    features.extend(variants.iter().map(|variant| (variant.tag, variant.doc)));
    for index in 0..variants.len().max(1) {
        if let Some((choice, variant)) = record.as_choice().zip(variants.get(index)) {
            choice.select(variant.tag);
        }
        record.visit(&mut |info, param| match param {
            // These are no part of what a game plays.
            _ if ["backdrop", "sound", "volume"].contains(&info.name) => {}
            Param::Group(group) => collect_declared(group, features),
            // A preset has no folder to bake to.
            _ if info.name == "bakes" => {}
            // The tests of recolouring cover it, and the presets are drawn in their own colours.
            _ if info.name == "recolor" => {}
            // The pixel tests draw every type of node.
            _ if info.name == "nodes" => features.extend([(info.name, info.doc)]),
            // A group's members are what the effect's own list holds.
            Param::List(_) if info.name == "emitters" && !variants.is_empty() => {}
            Param::Optional(list) | Param::List(list) => collect_declared(list.add(), features),
            Param::Choice(choice) => features.extend(choice.variants().iter().map(|one| (one.tag, one.doc))),
            _ => features.extend([(info.name, info.doc)]),
        });
    }
}

/// Collects the variants that `record` selects, and the fields that it moves from their defaults.
fn collect_used(record: &mut dyn Record, features: &mut Features) {
    features.extend(record.as_choice().map(|choice| selected(choice)));
    let mut fields: Vec<&Info> = Vec::new();
    record.visit(&mut |info, param| match param {
        _ if ["backdrop", "sound", "volume"].contains(&info.name) => {}
        Param::Group(group) => collect_used(group, features),
        _ if info.name == "recolor" => {}
        _ if info.name == "nodes" => fields.push(info),
        Param::Optional(list) | Param::List(list) => {
            for index in 0..list.count() {
                collect_used(list.item(index).expect("it is within the count"), features);
            }
        }
        Param::Choice(choice) => features.extend([selected(choice)]),
        _ => fields.push(info),
    });
    features.extend(fields.iter().filter(|info| !record.is_default(info.name)).map(|info| (info.name, info.doc)));
}

#[test]
fn the_library_selects_every_variant_and_sets_every_field() {
    let (mut declared, mut used) = (Features::new(), Features::new());
    collect_declared(&mut Effect::default(), &mut declared);
    library().for_each(|(_, mut effect)| collect_used(&mut effect, &mut used));
    assert!(declared.len() > 200 && used.is_subset(&declared), "the walk misses declarations");
    // A preset has no other file to share a material with.
    declared.retain(|(_, doc)| !doc.starts_with("Another effect's file, whose first material"));
    // A preset has no reason to carry something that is switched off, or what an export leaves in its place.
    let unused: Vec<_> =
        declared.difference(&used).filter(|(name, _)| !["enabled", "min_prewarm", "outlines"].contains(name)).collect();
    assert!(unused.is_empty(), "no preset uses {unused:#?}");
}
