//! Queries and changes that keep ids and references whole.

use crate::Effect;
use crate::model::{Emitter, EmitterRef, Module, ModuleKind};

/// Replaces each 0 with the first unused id from the one that `preferred` gives for its place.
pub(crate) fn fill_ids(ids: &mut [u32], preferred: impl Fn(usize) -> u32) {
    for index in 0..ids.len() {
        if ids[index] == 0 {
            ids[index] = (preferred(index)..).find(|id| !ids.contains(id)).unwrap_or_default();
        }
    }
}

pub(crate) fn id_by_position(index: usize) -> u32 {
    index as u32 + 1
}

/// A default id that does not depend on the order of the modules in a hand-written file.
fn id_by_type(tag: &str) -> u32 {
    100 + tag.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 900)
}

impl Effect {
    /// Gives an id to every emitter and module whose id is 0.
    pub fn assign_ids(&mut self) {
        let mut ids: Vec<u32> = self.emitters.iter().map(|emitter| emitter.id).collect();
        fill_ids(&mut ids, id_by_position);
        for (emitter, id) in self.emitters.iter_mut().zip(ids) {
            emitter.id = id;
            let mut ids: Vec<u32> = emitter.modules.iter().map(|module| module.id).collect();
            fill_ids(&mut ids, |index| id_by_type(emitter.modules[index].kind.tag()));
            emitter.modules.iter_mut().zip(ids).for_each(|(module, id)| module.id = id);
        }
    }

    /// Where in the list the emitter with this id is.
    pub fn emitter_index(&self, id: u32) -> Option<usize> {
        self.emitters.iter().position(|emitter| emitter.id == id)
    }

    /// Whether every emitter keeps to the XY plane, so that the effect is best seen in 2D.
    pub fn is_flat(&self) -> bool {
        !self.emitters.is_empty() && self.emitters.iter().all(|emitter| emitter.launch.flat)
    }

    /// Whether a sub-emitter module, on or off, names the emitter with this id, which then does not emit by itself.
    pub fn is_child(&self, id: u32) -> bool {
        self.emitters.iter().any(|emitter| emitter.children().any(|child| child == id))
    }

    /// Inserts emitters at `index`, and returns their ids. An id that is taken is replaced, and references among the
    /// newcomers follow. A reference to an emitter that is not in the effect is cleared.
    pub fn insert_emitters(&mut self, index: usize, emitters: Vec<Emitter>) -> Vec<u32> {
        let index = index.min(self.emitters.len());
        let added = index..index + emitters.len();
        let old_ids: Vec<u32> = emitters.iter().map(|emitter| emitter.id).collect();
        for (at, mut emitter) in added.clone().zip(emitters) {
            if self.emitter_index(emitter.id).is_some() {
                emitter.id = 0;
            }
            self.emitters.insert(at, emitter);
        }
        self.assign_ids();
        let ids: Vec<u32> = self.emitters.iter().map(|emitter| emitter.id).collect();
        for reference in self.emitters[added.clone()].iter_mut().flat_map(Emitter::references_mut) {
            let moved = old_ids.iter().position(|&old| Some(old) == reference.0).map(|offset| ids[index + offset]);
            reference.0 = moved.or(reference.0.filter(|id| ids.contains(id)));
        }
        ids[added].to_vec()
    }

    /// Removes the emitter with this id, and clears the references to it.
    pub fn remove_emitter(&mut self, id: u32) {
        self.emitters.retain(|emitter| emitter.id != id);
        for reference in self.emitters.iter_mut().flat_map(Emitter::references_mut) {
            reference.0 = reference.0.filter(|&target| target != id);
        }
    }

    /// For each emitter, whether it takes part in the effect: it is not hidden and, if sub-emitters name it, one of
    /// them is switched on in an emitter that takes part.
    pub fn playing_emitters(&self) -> Vec<bool> {
        let named: Vec<u32> = self.emitters.iter().flat_map(Emitter::children).collect();
        let mut playing = vec![false; self.emitters.len()];
        let mut pending: Vec<_> = (0..playing.len()).filter(|&at| !named.contains(&self.emitters[at].id)).collect();
        while let Some(index) = pending.pop() {
            let emitter = &self.emitters[index];
            if emitter.enabled && !std::mem::replace(&mut playing[index], true) {
                pending.extend(emitter.active_modules().filter_map(|module| self.emitter_index(module.child()?)));
            }
        }
        playing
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

    fn references_mut(&mut self) -> impl Iterator<Item = &mut EmitterRef> {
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
