//! Which rows are disabled because they can do nothing in any of the selected items.

use egui::Id;
use motefx_effect::model::Item;
use motefx_effect::{Effect, Path, UnusedSettings};

use crate::edits::fields::module_key;

/// A table for each selected item, the primary first, with the keys of its modules. For the effect there is one.
#[derive(Default)]
pub struct UnusedRows(Vec<(UnusedSettings, Vec<Id>)>);

impl UnusedRows {
    pub fn new(effect: &Effect, selected: &[u32]) -> Self {
        let table = |item: &Item| {
            let modules = item.as_emitter().map_or(&[][..], |emitter| &emitter.modules);
            let keys = (0..modules.len()).map(|index| module_key(modules, index));
            (UnusedSettings::of_item(effect, item), keys.collect())
        };
        if selected.is_empty() {
            return Self(vec![(UnusedSettings::of_effect(effect), Vec::new())]);
        }
        Self(selected.iter().rev().filter_map(|&id| effect.item(id)).map(table).collect())
    }

    /// Why a change to the setting at `path`, in the module with this key or outside all, would do nothing.
    pub fn reason(&self, module: Option<Id>, path: &Path) -> Option<&'static str> {
        let mut reasons = self.0.iter().filter_map(|(table, keys)| match module {
            Some(key) => keys.iter().position(|own| *own == key).map(|index| table.reason(Some(index), path)),
            None => Some(table.reason(None, path)),
        });
        reasons.next()?.filter(|_| reasons.all(|reason| reason.is_some()))
    }
}
