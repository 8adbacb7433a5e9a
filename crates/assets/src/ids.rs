//! Ids for what is added to an effect.
//!
//! A variant names its base's items and modules by id, and may still name one that is gone. Nothing in a file says
//! which ids its variants, its earlier versions or a colleague's copy have used. So a new id is drawn at random.

use std::collections::HashMap;

use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Item, Module, ModuleKind};

/// One of 250 million that fit a signed 32-bit integer. It leaves the same remainder by 8 as `place` does, as the ids
/// that are given on load do, so that neighbours keep their different colours in the editor.
fn new_id(place: usize, is_taken: impl Fn(u32) -> bool) -> u32 {
    loop {
        let id = fastrand::u32(1 << 24..1 << 28) * 8 + place as u32 % 8;
        if !is_taken(id) {
            return id;
        }
    }
}

/// As [`Effect::insert_items`], but each newcomer gets an id that nothing has had, unless `is_back` says that it is
/// the very item that had its id before.
pub fn insert_new(
    effect: &mut Effect,
    (parent, index): (Option<u32>, usize),
    items: Vec<Item>,
    is_back: impl Fn(&Item) -> bool,
) -> Vec<u32> {
    let (mut taken, mut changed): (Vec<u32>, _) = (effect.all_items().map(Item::id).collect(), HashMap::new());
    let mut new = Effect::default();
    new.emitters = items;
    new.for_each_item_mut(|item| {
        if taken.contains(&item.id()) || !is_back(item) {
            let id = new_id(taken.len() + 1, |id| taken.contains(&id));
            changed.entry(std::mem::replace(item.id_mut(), id)).or_insert(id);
        }
        taken.push(item.id());
    });
    for link in new.all_emitters_mut().flat_map(Emitter::references_mut).filter_map(|link| link.0.as_mut()) {
        *link = changed.get(link).copied().unwrap_or(*link);
    }
    effect.insert_items(parent, index, new.emitters)
}

/// Appends a module, with an id that nothing has had. Call [`Effect::assign_ids`] afterwards.
///
/// One of a type that an emitter has only once keeps to the usual id of that type. A variant's trail then takes the
/// place of one that its base gains, where two would be an error.
pub fn add_module(emitter: &mut Emitter, mut module: Module) {
    let is_sole = matches!(module.kind, ModuleKind::Trail(_) | ModuleKind::GameColliders(_))
        && emitter.modules.iter().all(|other| other.kind.tag() != module.kind.tag());
    module.id = if is_sole { 0 } else { new_id(0, |id| emitter.modules.iter().any(|other| other.id == id)) };
    emitter.modules.push(module);
}
