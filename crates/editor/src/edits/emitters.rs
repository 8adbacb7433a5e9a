//! Adding and removing emitters.

use motefx_effect::model::{Emitter, EmitterRef, ModuleKind};
use motefx_effect::{Effect, limits};

use super::unique_name;
use crate::document::Document;

/// Inserts emitters at `index` under names of their own, and returns their ids.
pub fn insert(effect: &mut Effect, index: usize, mut emitters: Vec<Emitter>) -> Result<Vec<u32>, String> {
    if effect.emitters.len() + emitters.len() > limits::EMITTERS {
        return Err(format!("An effect holds at most {} emitters. Delete some to make room.", limits::EMITTERS));
    }
    for at in 0..emitters.len() {
        let is_taken = |name: &str| effect.emitters.iter().chain(&emitters[..at]).any(|other| other.name == name);
        emitters[at].name = unique_name(&emitters[at].name, is_taken);
    }
    Ok(effect.insert_emitters(index, emitters))
}

/// Adds emitters at the end, and selects them.
pub fn add(document: &mut Document, emitters: Vec<Emitter>) -> Result<(), String> {
    let ids = insert(&mut document.effect, usize::MAX, emitters)?;
    document.selection.select(ids);
    Ok(())
}

/// The selected emitters, in the effect's order.
pub fn selected(document: &Document) -> impl Iterator<Item = &Emitter> {
    document.effect.emitters.iter().filter(|emitter| document.selection.contains(emitter.id))
}

pub(crate) fn selected_mut(document: &mut Document) -> impl Iterator<Item = &mut Emitter> {
    document.effect.emitters.iter_mut().filter(|emitter| document.selection.contains(emitter.id))
}

pub(crate) fn duplicate(document: &mut Document) -> Result<(), String> {
    let last = document.effect.emitters.iter().rposition(|emitter| document.selection.contains(emitter.id));
    let copies = selected(document).cloned().collect();
    let ids = insert(&mut document.effect, last.map_or(0, |last| last + 1), copies)?;
    document.selection.select(ids);
    Ok(())
}

/// Deletes the selected emitters, and selects the one that takes their place.
pub(crate) fn delete(document: &mut Document) {
    let Some(first) = document.effect.emitters.iter().position(|emitter| document.selection.contains(emitter.id))
    else {
        return;
    };
    document.selection.emitters.iter().for_each(|&id| document.effect.remove_emitter(id));
    let emitters = &document.effect.emitters;
    document.selection.select(emitters.get(first).or(emitters.last()).map(|emitter| emitter.id));
}

/// Deletes the selected emitters, and those that are born of them alone, which would otherwise begin to emit.
pub(crate) fn delete_with_children(document: &mut Document) {
    let family = with_descendants(&document.effect, &document.selection.emitters);
    let mut rest = document.effect.clone();
    document.selection.emitters.iter().for_each(|&id| rest.remove_emitter(id));
    let others: Vec<u32> = rest.emitters.iter().map(|emitter| emitter.id).filter(|id| !family.contains(id)).collect();
    let needed = with_descendants(&rest, &others);
    document.selection.select(family.into_iter().filter(|id| !needed.contains(id)));
    delete(document);
}

/// The ids of `roots` and of every emitter that is born of them, however remotely.
pub(crate) fn with_descendants(effect: &Effect, roots: &[u32]) -> Vec<u32> {
    let mut family = roots.to_vec();
    let mut next = 0;
    while let Some(&id) = family.get(next) {
        for child in effect.emitter_index(id).into_iter().flat_map(|index| effect.emitters[index].children()) {
            if !family.contains(&child) {
                family.push(child);
            }
        }
        next += 1;
    }
    family
}

/// Makes a new emitter for a sub-emitter module to give birth to.
pub(crate) fn add_child(effect: &mut Effect, parent: u32, module: u32) -> Result<(), String> {
    let Some(index) = effect.emitter_index(parent) else { return Ok(()) };
    let mut child = super::templates::child();
    child.name = "Child".into();
    let ids = insert(effect, index + 1, vec![child])?;
    let module = effect.emitters[index].modules.iter_mut().find(|other| other.id == module);
    if let Some(ModuleKind::SubEmitter(sub)) = module.map(|module| &mut module.kind) {
        sub.emitter = EmitterRef(ids.first().copied());
    }
    Ok(())
}

/// Gives new randomness to the selected emitters, or with none selected to the whole effect.
pub(crate) fn reroll(document: &mut Document) {
    let another = |seed: &mut u32| *seed = (*seed % 10_000 + fastrand::u32(1..10_000)) % 10_000;
    if document.selection.emitters.is_empty() {
        another(&mut document.effect.seed);
    }
    selected_mut(document).for_each(|emitter| another(&mut emitter.seed));
}
