//! Queries and changes that keep ids and references whole.

use std::sync::Arc;

use crate::model::{Emitter, EmitterRef, Item, Module, ModuleKind, Part};
use crate::param::{Info, Kind, Param, walk};
use crate::tree::{list_emitters_mut, list_items, visit_items};
use crate::{Asset, Effect, Path};

/// Replaces each 0 with the first unused id from the one that `preferred` gives for its place.
fn fill_ids(ids: &mut [u32], preferred: impl Fn(usize) -> u32) {
    for index in 0..ids.len() {
        if ids[index] == 0 {
            ids[index] = (preferred(index)..).find(|id| !ids.contains(id)).unwrap_or_default();
        }
    }
}

/// Fills in the ids of items, each given with whether it is an emitter. Emitters are numbered first, so that putting
/// them in groups does not change their ids.
pub(crate) fn fill_item_ids(items: &mut [(u32, bool)]) {
    let of_kind = |emitters: bool| (0..items.len()).filter(|&at| items[at].1 == emitters).collect::<Vec<_>>();
    let order = [of_kind(true), of_kind(false)].concat();
    let mut ids: Vec<u32> = order.iter().map(|&at| items[at].0).collect();
    fill_ids(&mut ids, |index| index as u32 + 1);
    order.into_iter().zip(ids).for_each(|(at, id)| items[at].0 = id);
}

/// A default id that does not depend on the order of the modules in a hand-written file.
fn id_by_type(tag: &str) -> u32 {
    100 + tag.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 900)
}

impl Effect {
    /// Gives an id to every item and module whose id is 0.
    pub fn assign_ids(&mut self) {
        let mut ids: Vec<_> = self.all_items().map(|item| (item.id(), item.as_emitter().is_some())).collect();
        fill_item_ids(&mut ids);
        let mut ids = ids.into_iter();
        visit_items(&mut self.emitters, &mut |item| {
            *item.id_mut() = ids.next().unwrap_or_default().0;
            let Item::Emitter(emitter) = item else { return };
            let mut ids: Vec<u32> = emitter.modules.iter().map(|module| module.id).collect();
            fill_ids(&mut ids, |index| id_by_type(emitter.modules[index].kind.tag()));
            emitter.modules.iter_mut().zip(ids).for_each(|(module, id)| module.id = id);
        });
    }

    /// Whether every emitter, with those of its parts, keeps to the XY plane, so that the effect is best seen in 2D.
    pub fn is_flat(&self) -> bool {
        let emitters = self.flatten().unwrap_or_default().emitters;
        !emitters.is_empty() && emitters.iter().all(|flat| flat.emitter.launch.flat)
    }

    /// Whether a sub-emitter module, on or off, names the item with this id or a group that it is in. It then does not
    /// emit by itself.
    pub fn is_child(&self, id: u32) -> bool {
        let groups = self.ancestors(id);
        let is_meant = |child: u32| child == id || groups.iter().any(|group| group.id == child);
        self.all_emitters().flat_map(Emitter::children).any(is_meant)
    }

    /// Inserts items at `index` in the group with the id `parent`, or else in the effect's own list, and returns their
    /// ids. An id that is taken is replaced, and references among the newcomers follow. A reference to an item that is
    /// not in the effect is cleared.
    pub fn insert_items(&mut self, parent: Option<u32>, index: usize, mut items: Vec<Item>) -> Vec<u32> {
        let (mut taken, mut old_ids): (Vec<u32>, _) = (self.all_items().map(Item::id).collect(), Vec::new());
        visit_items(&mut items, &mut |item| {
            old_ids.push(item.id());
            if taken.contains(&item.id()) {
                *item.id_mut() = 0;
            }
            taken.push(item.id());
        });
        let parent = parent.filter(|_| self.list(parent).is_some());
        let Some(list) = self.list_mut(parent) else { return Vec::new() };
        let index = index.min(list.len());
        let added = index..index + items.len();
        list.splice(index..index, items);
        self.assign_ids();
        let ids: Vec<u32> = self.all_items().map(Item::id).collect();
        let Some(added) = self.list_mut(parent).map(|list| &mut list[added]) else { return Vec::new() };
        let (mut all, mut emitters) = (Vec::new(), Vec::new());
        list_items(added, &mut all);
        let new_ids: Vec<u32> = all.into_iter().map(Item::id).collect();
        list_emitters_mut(added, &mut emitters);
        for reference in emitters.into_iter().flat_map(Emitter::references_mut) {
            let moved = old_ids.iter().position(|&old| Some(old) == reference.0).map(|offset| new_ids[offset]);
            reference.0 = moved.or(reference.0.filter(|id| ids.contains(id)));
        }
        added.iter().map(Item::id).collect()
    }

    /// Removes the item with this id, and clears the references to it and to its members.
    pub fn remove_item(&mut self, id: u32) -> Option<Item> {
        let (parent, index) = self.position_of(id)?;
        let (item, mut gone) = (self.list_mut(parent)?.remove(index), Vec::new());
        list_items(std::slice::from_ref(&item), &mut gone);
        for reference in self.all_emitters_mut().flat_map(Emitter::references_mut) {
            reference.0 = reference.0.filter(|&target| gone.iter().all(|item| item.id() != target));
        }
        #[cfg(not(web_package))]
        self.backdrop.attachments.retain(|own| gone.iter().all(|item| Some(item.id()) != own.item.0));
        Some(item)
    }

    /// For each of [`Effect::nodes`], whether it takes part in the effect. An emitter or a part does if neither it nor
    /// a group above it is hidden and, where sub-emitters start it, one of them is switched on in an emitter that takes
    /// part. A group does if any of its members does.
    pub fn playing_items(&self) -> Vec<bool> {
        let nodes = self.nodes();
        let named: Vec<u32> = self.all_emitters().flat_map(Emitter::children).collect();
        // Whether each is shown, and the id of the innermost item that is named among it and its groups.
        let mut states: Vec<(bool, Option<u32>)> = Vec::new();
        for node in &nodes {
            let ((shown, above), id) = (node.parent.map_or((true, None), |at| states[at]), node.item.id());
            states.push((shown && node.item.enabled(), named.contains(&id).then_some(id).or(above)));
        }
        let (mut playing, mut pending) = (vec![false; nodes.len()], vec![None]);
        while let Some(start) = pending.pop() {
            for (index, node) in nodes.iter().enumerate() {
                if states[index] == (true, start) && node.item.as_group().is_none() && !playing[index] {
                    std::iter::successors(Some(index), |&at| nodes[at].parent).for_each(|at| playing[at] = true);
                    let modules = node.item.as_emitter().into_iter().flat_map(Emitter::active_modules);
                    pending.extend(modules.filter_map(Module::child).map(Some));
                }
            }
        }
        playing
    }

    /// Calls `visitor` with each emitter, with those of its embedded parts, in the order of [`Effect::flatten`].
    pub fn each_emitter(&mut self, visitor: &mut dyn FnMut(&mut Emitter)) {
        visit_items(&mut self.emitters, &mut |item| match item {
            Item::Emitter(emitter) => visitor(emitter),
            Item::Part(Part { file: Asset::Effect(part), .. }) => Arc::make_mut(part).each_emitter(visitor),
            Item::Part(_) | Item::Group(_) => {}
        });
    }

    /// Calls `visitor` with each image, mesh and part that the effect names or holds, its place and its kind. A part
    /// that is embedded is not shown itself, but what is in it is.
    pub fn each_asset(&mut self, visitor: &mut dyn FnMut(&Path, Kind, &mut Asset)) {
        self.walk_with_parts(&Path::default(), &mut |path, info, param| {
            if let Param::Asset(asset) = param {
                visitor(path, info.kind, asset);
            }
        });
    }

    /// As [`walk`], for an effect that lies at `place`, and going into each embedded part in place of showing it.
    pub fn walk_with_parts(&mut self, place: &Path, visitor: &mut dyn FnMut(&Path, &'static Info, Param<'_>)) {
        walk(self, place, &mut |path, info, param| match param {
            Param::Asset(Asset::Effect(part)) => Arc::make_mut(part).walk_with_parts(path, visitor),
            param => visitor(path, info, param),
        });
    }
}

impl Emitter {
    /// The modules that are switched on.
    pub fn active_modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().filter(|module| module.enabled)
    }

    /// The ids of the emitters that its sub-emitter modules name, on or off.
    pub fn children(&self) -> impl Iterator<Item = u32> {
        self.modules.iter().filter_map(Module::child)
    }

    /// What its sub-emitter modules name, to change.
    pub fn references_mut(&mut self) -> impl Iterator<Item = &mut EmitterRef> {
        self.modules.iter_mut().filter_map(|module| match &mut module.kind {
            ModuleKind::SubEmitter(sub) => Some(&mut sub.emitter),
            _ => None,
        })
    }
}

impl Module {
    /// The id of the emitter that it names, if it is a sub-emitter.
    pub fn child(&self) -> Option<u32> {
        if let ModuleKind::SubEmitter(sub) = &self.kind { sub.emitter.0 } else { None }
    }
}
