//! Single items, and an effect's own settings, as JSON that can be compared and changed.

use motefx_effect::model::{Item, Part};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Asset, Effect, Path};
use serde_json::Value as Json;

use super::keys::{ITEMS, Override};
use crate::declared::{each_value, names_asset};

/// Begins the name of a built-in asset that stands for embedded data, which is too large to spell out for comparing.
const STAND_IN: &str = "\0";

/// Spells records, and remembers the embedded data that it has left out.
#[derive(Default)]
pub(super) struct Speller(Vec<Asset>);

/// How much is spelt.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// What a saved file has.
    Short,
    /// Every default too.
    Whole,
}

/// The effect with no items.
pub(super) fn settings_of(effect: &Effect) -> Effect {
    let mut settings = effect.clone();
    settings.emitters.clear();
    settings
}

/// The item with no members.
pub(super) fn alone(item: &Item) -> Item {
    let mut item = item.clone();
    item.as_group_mut().into_iter().for_each(|group| group.emitters.clear());
    item
}

impl Speller {
    fn document(&mut self, mut effect: Effect, form: Form) -> Json {
        walk(&mut effect, &Path::default(), &mut |_, _, param| {
            if let Param::Asset(asset) = param
                && !matches!(asset, Asset::None | Asset::Builtin(_) | Asset::File(_))
            {
                let index = self.0.iter().position(|known| known == asset).unwrap_or_else(|| {
                    self.0.push(asset.clone());
                    self.0.len() - 1
                });
                *asset = Asset::Builtin(format!("{STAND_IN}{index}"));
            }
        });
        effect.to_document(&|_| form == Form::Whole)
    }

    /// An effect that has no items, without the keys that no override can have.
    pub fn settings(&mut self, settings: &Effect, form: Form) -> Json {
        let mut json = self.document(settings.clone(), form);
        json.as_object_mut().into_iter().for_each(|object| object.retain(|key, _| key != "version" && key != ITEMS));
        json
    }

    /// An item without its id and its members. It is spelt alone, so that it gives other items by their ids.
    pub fn item(&mut self, item: &Item, form: Form) -> Json {
        let mut holder = Effect::default();
        *holder.emitters.push_mut(alone(item)).id_mut() = 0;
        let mut json = self.document(holder, form)[ITEMS][0].take();
        json.as_object_mut().into_iter().for_each(|object| object.retain(|key, _| key != "id" && key != ITEMS));
        json
    }

    fn stood_for(&self, name: &str) -> Option<&Asset> {
        self.0.get(name.strip_prefix(STAND_IN)?.parse::<usize>().ok()?)
    }

    /// Puts the embedded data back into an effect that was read from what this has spelt.
    pub fn restore(&self, effect: &mut Effect) {
        walk(effect, &Path::default(), &mut |_, _, param| {
            if let Param::Asset(asset) = param
                && let Asset::Builtin(name) = &*asset
                && let Some(data) = self.stood_for(name)
            {
                *asset = data.clone();
            }
        });
    }

    /// Appends the embedded data that `overrides` need to a file's `table`, and has them name it there.
    pub fn embed(&self, overrides: &mut [Override], table: &mut Vec<Json>) {
        let mut each = |visitor: &mut dyn FnMut(&mut Json)| {
            for Override { key, value } in overrides.iter_mut() {
                each_value(key, value, names_asset, &mut |json| {
                    if self.data_of(json).is_some() {
                        visitor(json);
                    }
                });
            }
        };
        let mut holder = Effect::default();
        each(&mut |json| {
            let mut part = Part::default();
            part.file = self.data_of(json).cloned().unwrap_or_default();
            holder.emitters.push(part.into());
        });
        if holder.emitters.is_empty() {
            return;
        }
        let mut document = holder.to_document(&|_| false);
        each_value("", &mut document, names_asset, &mut |json| {
            if let Some(index) = json.as_str().and_then(|text| text.strip_prefix("embedded:")?.parse::<usize>().ok()) {
                *json = format!("embedded:{}", index + table.len()).into();
            }
        });
        let mut parts = document[ITEMS].as_array().into_iter().flatten();
        each(&mut |json| *json = parts.next().map(|part| part["file"].clone()).unwrap_or_default());
        table.extend(document["embedded"].as_array_mut().map(std::mem::take).unwrap_or_default());
    }

    fn data_of(&self, json: &Json) -> Option<&Asset> {
        self.stood_for(json.as_str()?.strip_prefix("builtin:")?)
    }
}
