//! Adding and removing emitters, groups and parts.

use motefx_assets::insert_new;
use motefx_effect::model::{Emitter, Item};
use motefx_effect::{Effect, limits};

use super::links::with_descendants;
use super::{nudge, unique_name};
use crate::document::Document;
use crate::language::tr;
use crate::outline::{ItemKind, Outline};

/// Refuses an effect whose tree is past a limit.
pub(super) fn check_room(effect: &Effect) -> Result<(), String> {
    let outline = Outline::of(effect);
    let emitters = effect.all_emitters().count();
    if emitters > limits::EMITTERS {
        Err(tr!("An effect holds at most {limit} emitters. Delete some to make room.", limit = limits::EMITTERS))
    } else if outline.rows.len() > limits::ITEMS {
        Err(tr!(
            "An effect holds at most {limit} emitters, groups and parts. Delete some to make room.",
            limit = limits::ITEMS
        ))
    } else if outline.rows.iter().any(|row| row.kind != ItemKind::Emitter && row.depth >= limits::DEPTH) {
        Err(tr!("Groups and parts go at most {limit} deep. Ungroup one to make room.", limit = limits::DEPTH))
    } else {
        Ok(())
    }
}

/// Numbers each of the items `ids`, and each of their members, that has the name of another.
pub(super) fn name_apart(effect: &mut Effect, ids: &[u32]) {
    let outline = Outline::of(effect);
    let is_new = |id| outline.lineage(id).any(|row| ids.contains(&row.id));
    let (new, old): (Vec<_>, Vec<_>) = outline.rows.iter().partition(|row| is_new(row.id));
    let mut taken: Vec<String> = old.into_iter().map(|row| row.name.clone()).collect();
    for row in new {
        let name = unique_name(&row.name, |name| taken.iter().any(|other| other == name));
        effect.item_mut(row.id).into_iter().for_each(|item| item.name_mut().clone_from(&name));
        taken.push(name);
    }
}

/// Inserts items at `index` in the group `parent`, under names and ids of their own, and returns those ids.
pub fn insert(
    document: &mut Document,
    parent: Option<u32>,
    index: usize,
    items: Vec<Item>,
) -> Result<Vec<u32>, String> {
    let mut grown = document.effect.clone();
    let ids = insert_new(&mut grown, (parent, index), items, |item| document.has_had(item));
    check_room(&grown)?;
    name_apart(&mut grown, &ids);
    *document.effect = grown;
    Ok(ids)
}

/// Adds items at the end of the selected group, or else of the list that the selection is in, and selects them.
pub fn add(document: &mut Document, items: Vec<Item>) -> Result<(), String> {
    match document.primary().and_then(Item::as_group).map(|group| group.id) {
        Some(group) => add_to(document, Some(group), items),
        None => add_beside(document, items),
    }
}

/// Adds items at the end of the list that the selection is in, and selects them.
pub(crate) fn add_beside(document: &mut Document, items: Vec<Item>) -> Result<(), String> {
    add_to(document, document.selection.primary().and_then(|id| document.effect.parent_of(id)), items)
}

fn add_to(document: &mut Document, parent: Option<u32>, items: Vec<Item>) -> Result<(), String> {
    let ids = insert(document, parent, usize::MAX, items)?;
    document.reveal(ids);
    Ok(())
}

/// The selected items, in the effect's order.
pub fn selected(document: &Document) -> impl Iterator<Item = &Item> {
    document.effect.all_items().filter(|item| document.selection.contains(item.id()))
}

/// The ids of the selected items that are not inside another of them.
pub(crate) fn outermost(document: &Document) -> Vec<u32> {
    document.effect.outline().outermost(&document.selection.items)
}

pub(crate) fn selected_emitters(document: &mut Document) -> impl Iterator<Item = &mut Emitter> {
    document.effect.all_emitters_mut().filter(|emitter| document.selection.contains(emitter.id))
}

pub(crate) fn change_selected(document: &mut Document, mut change: impl FnMut(&mut Item)) {
    for &id in &document.selection.items {
        document.effect.item_mut(id).into_iter().for_each(&mut change);
    }
}

/// Puts a copy of each selected item after the last that is selected in its list.
pub(crate) fn duplicate(document: &mut Document) -> Result<(), String> {
    let (originals, outline) = (outermost(document), document.effect.outline().clone());
    let mut effect = document.effect.clone();
    // They are inserted together, so that links among them lead to the copies.
    let copies = originals.iter().filter_map(|&id| effect.item(id).cloned()).collect();
    let ids = insert_new(&mut effect, (None, usize::MAX), copies, |_| false);
    let copies = effect.emitters.split_off(document.effect.emitters.len());
    for (&original, copy) in originals.iter().zip(copies).rev() {
        let parent = outline.parent_of(original);
        let last = originals.iter().rfind(|&&id| outline.parent_of(id) == parent).and_then(|&id| outline.row(id));
        if let Some((list, last)) = effect.list_mut(parent).zip(last) {
            list.insert(last.position + 1, copy);
        }
    }
    check_room(&effect)?;
    name_apart(&mut effect, &ids);
    *document.effect = effect;
    document.selection.select(ids);
    Ok(())
}

/// Deletes the selected items, and selects the one that takes their place.
pub(crate) fn delete(document: &mut Document) -> Result<(), String> {
    let (outline, ids) = (document.effect.outline().clone(), outermost(document));
    let is_doomed = |id| outline.lineage(id).any(|row| ids.contains(&row.id));
    if let Some(locked) = document.rows.locked.iter().filter(|&&id| is_doomed(id)).find_map(|&id| outline.row(id)) {
        return Err(tr!("{name} is locked. Unlock it first.", name = locked.name));
    }
    let Some(first) = ids.first().and_then(|&id| outline.row(id)) else { return Ok(()) };
    let parent = outline.parent_of(first.id);
    ids.iter().for_each(|&id| drop(document.effect.remove_item(id)));
    let next = document.effect.list(parent).and_then(|list| list.get(first.position).or(list.last()));
    document.selection.select(next.map(Item::id).or(parent));
    Ok(())
}

/// Deletes the selected items, and those that are born of them alone, which would otherwise begin to emit.
pub(crate) fn delete_with_children(document: &mut Document) -> Result<(), String> {
    let family = with_descendants(&document.effect, &document.selection.items);
    let mut rest = document.effect.clone();
    document.selection.items.iter().for_each(|&id| drop(rest.remove_item(id)));
    let others = rest.all_emitters().filter(|emitter| !family.contains(&emitter.id)).flat_map(Emitter::children);
    let needed = with_descendants(&rest, &others.collect::<Vec<_>>());
    let before = document.selection.clone();
    document.selection.select(family.into_iter().filter(|id| !needed.contains(id)));
    delete(document).inspect_err(|_| document.selection = before)
}

/// Moves the selected items one place up or down, each within its own list.
pub(crate) fn move_by_one(document: &mut Document, up: bool) {
    let (outline, ids) = (document.effect.outline().clone(), outermost(document));
    let mut parents: Vec<_> = ids.iter().map(|&id| outline.parent_of(id)).collect();
    parents.sort_unstable();
    parents.dedup();
    for parent in parents {
        document.effect.list_mut(parent).into_iter().for_each(|list| nudge(list, up, |item| ids.contains(&item.id())));
    }
}

/// Gives new randomness to the selected items and their members, or with none selected to the whole effect.
pub(crate) fn reroll(document: &mut Document) {
    let another = |seed: &mut u32| *seed = (*seed % 10_000 + fastrand::u32(1..10_000)) % 10_000;
    let (outline, selection) = (document.effect.outline().clone(), &document.selection);
    if selection.items.is_empty() {
        another(&mut document.effect.seed);
    }
    for row in outline.rows.iter().filter(|row| outline.lineage(row.id).any(|above| selection.contains(above.id))) {
        match document.effect.item_mut(row.id) {
            Some(Item::Emitter(emitter)) => another(&mut emitter.seed),
            Some(Item::Part(part)) => another(&mut part.seed),
            Some(Item::Group(_)) | None => {}
        }
    }
}
