//! Which keys of a file name assets or items, going by the declarations. Files that cannot be read as effects, such as
//! a variant with no base, can then still be searched and mended.

use std::collections::HashSet;
use std::sync::LazyLock;

use motefx_effect::Effect;
use motefx_effect::param::{Param, Record};
use serde_json::Value as Json;

#[derive(Default)]
struct Keys {
    /// Those at the top of a file.
    own: HashSet<&'static str>,
    assets: HashSet<&'static str>,
    items: HashSet<&'static str>,
    /// The lists that have been looked into, since a group's holds more groups.
    lists: HashSet<(&'static str, &'static str)>,
}

static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let mut keys = Keys::default();
    keys.assets.insert("base");
    keys.own.extend(["$schema", "version", "embedded"]);
    Effect::default().visit(&mut |info, _| _ = keys.own.insert(info.name));
    keys.collect(&mut Effect::default());
    keys
});

impl Keys {
    fn collect(&mut self, record: &mut dyn Record) {
        let variants = record.as_choice().map_or(&[][..], |choice| choice.variants());
        for index in 0..variants.len().max(1) {
            if let Some((choice, variant)) = record.as_choice().zip(variants.get(index)) {
                choice.select(variant.tag);
            }
            record.visit(&mut |info, param| match param {
                Param::Asset(_) => _ = self.assets.insert(info.name),
                Param::Emitter(_) => _ = self.items.insert(info.name),
                Param::Group(group) => self.collect(group),
                Param::Optional(list) | Param::List(list) if self.lists.insert((info.name, info.doc)) => {
                    self.collect(list.add());
                }
                _ => {}
            });
        }
    }
}

/// The field that a key names. A variant's override has the whole way to it in its key.
fn field_of(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

pub(crate) fn is_effect_key(key: &str) -> bool {
    KEYS.own.contains(key)
}

pub(crate) fn names_asset(key: &str) -> bool {
    KEYS.assets.contains(field_of(key))
}

pub(crate) fn names_item(key: &str) -> bool {
    KEYS.items.contains(field_of(key))
}

/// Whether the text of an asset is a path.
pub(crate) fn is_path(text: &str) -> bool {
    !text.is_empty() && !["builtin:", "embedded:", "data:"].iter().any(|prefix| text.starts_with(prefix))
}

/// Calls `visitor` with each value in `json`, which has `key`, whose own key `wanted` accepts.
pub(crate) fn each_value(key: &str, json: &mut Json, wanted: fn(&str) -> bool, visitor: &mut dyn FnMut(&mut Json)) {
    match json {
        Json::Object(object) => object.iter_mut().for_each(|(key, json)| each_value(key, json, wanted, visitor)),
        Json::Array(items) => items.iter_mut().for_each(|json| each_value("", json, wanted, visitor)),
        _ if wanted(key) => visitor(json),
        _ => {}
    }
}
