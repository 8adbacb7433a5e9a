//! Adding and removing modules. Each change is made to all the selected emitters.

use motefx_effect::limits;
use motefx_effect::model::{Module, ModuleKind, Trail};

use super::fields::module_key;
use super::items::selected_emitters;
use crate::document::Document;
use crate::language::tr;

/// The selected module of the primary emitter.
pub fn selected(document: &Document) -> Option<&Module> {
    let id = document.selection.module()?;
    document.primary_emitter()?.modules.iter().find(|module| module.id == id)
}

/// Adds a copy of `module` to each selected emitter. Returns the id of the primary emitter's.
pub fn add(document: &mut Document, module: &Module) -> Result<u32, String> {
    let primary = document.primary_emitter().map(|it| it.id).ok_or("Select an emitter to add the module to.")?;
    let is_trail = |module: &Module| module.enabled && matches!(module.kind, ModuleKind::Trail(_));
    if let Some(full) = selected_emitters(document).find(|emitter| emitter.modules.len() >= limits::MODULES) {
        return Err(tr!(
            "{name} has {limit} modules, which is the limit. Delete one first.",
            name = full.name,
            limit = limits::MODULES
        ));
    }
    for emitter in selected_emitters(document) {
        let mut module = module.clone();
        if let ModuleKind::Trail(trail) = &mut module.kind
            && *trail == Trail::default()
        {
            *trail = super::templates::trail(emitter);
        }
        module.enabled &= !(is_trail(&module) && emitter.modules.iter().any(is_trail));
        motefx_assets::add_module(emitter, module);
    }
    document.effect.assign_ids();
    Ok(document.effect.emitter(primary).and_then(|emitter| emitter.modules.last()).map_or(0, |module| module.id))
}

/// Deletes the selected module, and its like in the other selected emitters.
pub(crate) fn delete(document: &mut Document) {
    let key = document.selection.primary().and_then(|id| {
        let modules = &document.effect.emitter(id)?.modules;
        let index = modules.iter().position(|module| Some(module.id) == document.selection.module())?;
        Some(module_key(modules, index))
    });
    for emitter in selected_emitters(document) {
        if let Some(index) = (0..emitter.modules.len()).find(|&index| Some(module_key(&emitter.modules, index)) == key)
        {
            emitter.modules.remove(index);
        }
    }
}
