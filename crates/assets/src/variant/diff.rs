//! The overrides that turn one effect into another.

use std::collections::HashMap;
use std::mem::discriminant;

use motefx_effect::Effect;
use motefx_effect::model::Item;
use serde_json::Value as Json;

use super::keys::{ITEMS, Override, identities, identity, is_one_value, join, override_step};
use super::order::Lists;
use super::spelling::{Form, Speller, alone, settings_of};

/// Overrides as they are found. Embedded data is left with the speller.
#[derive(Default)]
pub(super) struct Diff {
    pub speller: Speller,
    pub overrides: Vec<Override>,
}

impl Diff {
    pub fn between(base: &Effect, effect: &Effect) -> Self {
        let mut diff = Self::default();
        diff.settings(base, effect);
        let old: HashMap<u32, &Item> = base.all_items().map(|item| (item.id(), item)).collect();
        let mut lists = Lists::of(base);
        for item in effect.all_items() {
            diff.item(old.get(&item.id()).copied(), item);
        }
        effect.all_items().map(Item::id).filter(|id| !old.contains_key(id)).for_each(|id| lists.add(id));
        for gone in base.all_items().filter(|item| effect.item(item.id()).is_none()) {
            diff.push(format!("{ITEMS}/{}", gone.id()), Json::Null);
        }
        let wanted = Lists::of(effect);
        let groups = effect.all_items().filter_map(Item::as_group).map(|group| Some(group.id));
        for owner in [None].into_iter().chain(groups) {
            let wanted = wanted.members(owner);
            if !lists.members(owner).iter().filter(|id| wanted.contains(id)).eq(wanted) {
                lists.arrange(owner, wanted);
                diff.push(owner.map_or(ITEMS.to_owned(), |id| format!("{ITEMS}/{id}/{ITEMS}")), wanted.into());
            }
        }
        diff
    }

    fn push(&mut self, key: String, value: Json) {
        self.overrides.push(Override { key, value });
    }

    pub fn settings(&mut self, base: &Effect, effect: &Effect) {
        let (old, new) = (settings_of(base), settings_of(effect));
        if old != new {
            let spelt = [(&old, Form::Whole), (&new, Form::Whole), (&new, Form::Short)];
            let [old, new, short] = spelt.map(|(settings, form)| self.speller.settings(settings, form));
            self.value(String::new(), &old, &new, Some(&short));
        }
    }

    /// Compares an item with the base's of the same id, leaving out their members.
    pub fn item(&mut self, old: Option<&Item>, new: &Item) {
        let key = format!("{ITEMS}/{}", new.id());
        match old.filter(|old| discriminant(*old) == discriminant(new)) {
            Some(old) if old == new || alone(old) == alone(new) => {}
            Some(old) => {
                let spelt = [(old, Form::Whole), (new, Form::Whole), (new, Form::Short)];
                let [old, new, short] = spelt.map(|(item, form)| self.speller.item(item, form));
                self.value(key, &old, &new, Some(&short));
            }
            None => {
                self.overrides.extend(old.map(|_| Override { key, value: Json::Null }));
                let added = self.speller.item(new, Form::Short);
                self.push(format!("{ITEMS}/+{}", new.id()), added);
            }
        }
    }

    /// `short` is `new` as a file has it, unless it is a default that a file leaves out.
    fn value(&mut self, key: String, old: &Json, new: &Json, short: Option<&Json>) {
        match (old, new) {
            _ if old == new => {}
            (Json::Object(old), Json::Object(new))
                if old.get("type") == new.get("type") && !is_one_value(old) && !is_one_value(new) =>
            {
                for (name, value) in new {
                    let (old, short) = (old.get(name).unwrap_or_default(), short.and_then(|short| short.get(name)));
                    self.value(join(&key, &override_step(name)), old, value, short);
                }
                for name in old.keys().filter(|name| !new.contains_key(*name)) {
                    self.push(join(&key, &override_step(name)), Json::Null);
                }
            }
            (Json::Array(old), Json::Array(new)) if self.list(&key, old, new, short) => {}
            _ => self.push(key, short.unwrap_or(new).clone()),
        }
    }

    /// Compares two lists entry by entry. Returns false for those that are one value, as a vector or a curve is.
    fn list(&mut self, key: &str, old: &[Json], new: &[Json], short: Option<&Json>) -> bool {
        let short = |index: usize| short.and_then(|short| short.get(index));
        let Some((before, after)) = identities(old).zip(identities(new)) else {
            let is_record = |entry: &Json| entry.is_object() && entry.get("t").is_none();
            let in_step = old.len() == new.len() && new.iter().all(is_record) && identities(old).is_none();
            for (index, (old, new)) in old.iter().zip(new).enumerate().filter(|_| in_step) {
                self.value(format!("{key}/{index}"), old, new, short(index));
            }
            return in_step;
        };
        let mut order: Vec<&String> = before.iter().filter(|name| after.contains(name)).collect();
        for (index, name) in after.iter().enumerate() {
            let step = override_step(name);
            match before.iter().position(|known| known == name) {
                Some(at) => self.value(format!("{key}/{step}"), &old[at], &new[index], short(index)),
                None => {
                    self.push(format!("{key}/+{step}"), short(index).unwrap_or(&new[index]).clone());
                    order.push(name);
                }
            }
        }
        for name in before.iter().filter(|name| !after.contains(name)) {
            self.push(format!("{key}/{}", override_step(name)), Json::Null);
        }
        if !order.into_iter().eq(&after) {
            self.push(key.to_owned(), new.iter().filter_map(identity).cloned().collect());
        }
        true
    }
}
