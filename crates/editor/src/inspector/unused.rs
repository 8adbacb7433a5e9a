//! Which rows are disabled because they can do nothing in any of the selected items.

use std::cell::RefCell;

use egui::{Id, IdMap};
use motefx_effect::model::Item;
use motefx_effect::{Effect, Path, UnusedSettings};

use crate::edits::fields::module_key;

/// A table for each selected item, the primary first, with the keys of its modules. For the effect there is one.
#[derive(Default)]
pub struct UnusedRows {
    tables: Vec<(UnusedSettings, Vec<Id>)>,
    /// Each frame asks about every row.
    answers: RefCell<IdMap<Option<&'static str>>>,
}

impl UnusedRows {
    pub fn new(effect: &Effect, selected: &[u32]) -> Self {
        let table = |item: &Item| {
            let modules = item.as_emitter().map_or(&[][..], |emitter| &emitter.modules);
            let keys = (0..modules.len()).map(|index| module_key(modules, index));
            (UnusedSettings::of_item(effect, item), keys.collect())
        };
        if selected.is_empty() {
            return Self { tables: vec![(UnusedSettings::of_effect(effect), Vec::new())], ..Self::default() };
        }
        Self { tables: selected.iter().rev().filter_map(|&id| effect.item(id)).map(table).collect(), ..Self::default() }
    }

    /// Why a change to the setting at `path`, in the module with this key or outside all, would do nothing.
    pub fn reason(&self, module: Option<Id>, path: &Path) -> Option<&'static str> {
        *self.answers.borrow_mut().entry(Id::unique((module, path))).or_insert_with(|| self.find(module, path))
    }

    fn find(&self, module: Option<Id>, path: &Path) -> Option<&'static str> {
        let mut reasons = self.tables.iter().filter_map(|(table, keys)| match module {
            Some(key) => keys.iter().position(|own| *own == key).map(|index| table.reason(Some(index), path)),
            None => Some(table.reason(None, path)),
        });
        reasons.next()?.filter(|_| reasons.all(|reason| reason.is_some()))
    }
}
