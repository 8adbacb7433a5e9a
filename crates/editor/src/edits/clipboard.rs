//! Emitters, groups, parts and modules as text, to carry between tabs, editors and people.
//!
//! The text is an effect file inside a small wrapper. A plain effect file can be pasted too.

use std::path::{Path, PathBuf};

use motefx_effect::model::{Emitter, Item, ModuleKind};
use motefx_effect::{Effect, limits, parse_json, pretty_json};
use serde_json::{Value as Json, json};

use super::parameters::{for_each_binding, unbind_strays};
use super::{items, links, modules};
use crate::document::Document;
use crate::language::tr;

const KIND: &str = "motefx_clipboard";

/// Part of an effect, with the named parameters that it uses.
pub struct Clip {
    /// For a module, the first emitter carries it and the rest are only there to be named.
    pub effect: Effect,
    pub is_module: bool,
    /// The folder that its paths are relative to.
    pub folder: Option<PathBuf>,
}

impl Clip {
    /// The selected module, or else the selected items and those born of them.
    pub fn of_selection(document: &Document, folder: &Path) -> Option<Self> {
        document.selection.primary()?;
        let mut effect = Effect::default();
        let module = modules::selected(document);
        if let Some(module) = module {
            let mut carrier = Emitter::default();
            carrier.modules.push(module.clone());
            let named = carrier.children().filter_map(|id| document.effect.item(id)).map(|child| {
                let mut stand_in = Emitter::default();
                (stand_in.id, stand_in.name) = (child.id(), child.name().to_owned());
                stand_in.into()
            });
            effect.emitters = named.collect();
            effect.emitters.insert(0, carrier.into());
            effect.assign_ids();
        } else {
            let family = links::with_descendants(&document.effect, &document.selection.items);
            let outermost = document.effect.outline().outermost(&family);
            effect.emitters = outermost.into_iter().filter_map(|id| document.effect.item(id).cloned()).collect();
        }
        effect.parameters.clone_from(&document.effect.parameters);
        Some(Self { effect, is_module: module.is_some(), folder: Some(folder.to_owned()) }.with_used_parameters())
    }

    pub fn of_effect(effect: Effect, folder: Option<PathBuf>) -> Self {
        Self { effect, is_module: false, folder }.with_used_parameters()
    }

    fn with_used_parameters(mut self) -> Self {
        let mut used = Vec::new();
        for_each_binding(&mut self.effect, |_, bound| used.extend(bound.clone()));
        self.effect.parameters.retain(|parameter| used.contains(&parameter.name));
        self
    }

    /// With `has_files`, the text says which folder they are found from.
    pub fn to_text(&self, has_files: bool) -> String {
        let mut wrapper = json!({ KIND: if self.is_module { "module" } else { "emitters" } });
        if let Some(folder) = self.folder.as_ref().filter(|_| has_files) {
            wrapper["folder"] = folder.to_string_lossy().into();
        }
        wrapper["effect"] = serde_json::from_str(&self.effect.to_json()).unwrap_or_default();
        pretty_json(&wrapper)
    }

    pub fn from_text(text: &str) -> Result<Self, String> {
        let foreign = || "The clipboard holds no emitter, module or effect. Copy one first.".to_owned();
        let json = parse_json(text.as_bytes()).map_err(|_| foreign())?;
        let kind = json.get(KIND).and_then(Json::as_str);
        let file = match kind {
            Some(_) => json["effect"].to_string(),
            None if json.get("emitters").is_some() => text.to_owned(),
            None => return Err(foreign()),
        };
        let parsed = Effect::parse(file.as_bytes()).map_err(|error| tr!("Cannot paste this: {error}", error))?;
        let folder = kind.and(json["folder"].as_str()).map(PathBuf::from);
        Ok(Self { is_module: kind == Some("module"), ..Self::of_effect(parsed.effect, folder) })
    }

    /// Adds it to a document whose folder its paths are already relative to. A failure changes nothing.
    pub fn add_to(self, document: &mut Document) -> Result<(), String> {
        let mut parameters = self.effect.parameters.clone();
        parameters.retain(|new| document.effect.parameters.iter().all(|old| old.name != new.name));
        if document.effect.parameters.len() + parameters.len() > limits::PARAMETERS {
            return Err(tr!(
                "An effect holds at most {limit} parameters. Delete some first.",
                limit = limits::PARAMETERS
            ));
        }
        if self.is_module {
            let carried = self.effect.all_emitters().next().and_then(|carrier| carrier.modules.first());
            let mut module = carried.ok_or("The clipboard's module is missing. Copy it again.")?.clone();
            if let ModuleKind::SubEmitter(sub) = &mut module.kind {
                let name = sub.emitter.0.and_then(|id| self.effect.item(id)).map(Item::name);
                let namesake = document.effect.all_items().find(|item| Some(item.name()) == name);
                sub.emitter.0 = namesake.map(Item::id).filter(|&id| {
                    !links::with_descendants(&document.effect, &[id]).iter().any(|&id| document.selection.contains(id))
                });
            }
            let id = modules::add(document, &module)?;
            document.selection.select_module(Some(id));
        } else {
            items::add_beside(document, self.effect.emitters)?;
        }
        document.effect.parameters.extend(parameters);
        unbind_strays(&mut document.effect);
        Ok(())
    }
}
