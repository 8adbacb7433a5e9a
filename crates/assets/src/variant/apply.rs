//! The effect that a base and some overrides make.

use std::collections::{HashMap, HashSet};

use motefx_effect::model::Item;
use motefx_effect::param::{Param, walk};
use motefx_effect::{Effect, Error, FORMAT_VERSION, Path, Severity, limits};
use serde_json::{Value as Json, json};

use super::keys::{ITEMS, Override, unescape};
use super::order::Lists;
use super::patch::{Fault, lacks, locate, patch, wrong};
use super::spelling::{Form, Speller, alone, settings_of};
use crate::declared::{each_value, names_item};

/// Each reading finds up to twenty bad values, which are left out of the next.
const MOST_READINGS: usize = 8;

/// An addition whose id the base has too is given the first from here that is free.
const FIRST_SPARE_ID: u32 = 1001;

/// What became of an override: its key as a save spells it, or why it was left out.
pub(super) type Fate = Result<String, Fault>;

/// Applies all that can be applied. An addition whose id the base has since taken is given another in `overrides`.
pub(super) fn apply(base: &Effect, overrides: &mut [Override], embedded: &[Json]) -> (Effect, Vec<Fate>) {
    renumber_additions(base, overrides);
    let mut refused: Vec<Option<Fault>> = vec![None; overrides.len()];
    let mut cause = String::new();
    for _ in 0..MOST_READINGS {
        let mut draft = Draft::of(base);
        let fates = draft.take(overrides, &refused);
        let (read, places) = draft.read(embedded);
        let problems = match read {
            Ok(effect) => return (effect, fates),
            Err(error) => error.problems,
        };
        let places: Vec<_> = fates.iter().map(|fate| draft.place(fate.as_ref().ok()?, &places)).collect();
        let mut found = false;
        for mut problem in problems {
            let holds = |place: &Option<Path>| place.as_ref().is_some_and(|place| problem.path.starts_with(place));
            if let Some(index) = places.iter().rposition(holds) {
                let depth = places[index].as_ref().map_or(0, |place| place.to_string().len());
                let within = problem.path.to_string().split_off(depth).trim_start_matches('.').to_owned();
                let separator = if within.is_empty() { "" } else { ": " };
                (refused[index], found) = (Some(wrong(&format!("{within}{separator}{}", problem.message))), true);
            }
            problem.line = None;
            cause = problem.to_string();
        }
        if !found {
            break;
        }
    }
    let fault = wrong(&format!("the overrides cannot be applied: {cause}"));
    (base.clone(), refused.into_iter().map(|own| Err(own.unwrap_or(fault.clone()))).collect())
}

/// The id of the item that a key adds.
pub(super) fn added_id(key: &str) -> Option<u32> {
    key.strip_prefix(ITEMS)?.strip_prefix("/+")?.parse().ok().filter(|&id| id != 0)
}

fn renumber_additions(base: &Effect, overrides: &mut [Override]) {
    let added: Vec<u32> = overrides.iter().filter_map(|own| added_id(&own.key)).take(limits::ITEMS).collect();
    let mut free = (FIRST_SPARE_ID..).filter(|id| base.item(*id).is_none() && !added.contains(id));
    let is_replaced = |id: u32| {
        let key = format!("{ITEMS}/{id}");
        overrides.iter().any(|own| own.key == key && own.value.is_null())
    };
    let clashes = added.iter().copied().filter(|&id| base.item(id).is_some() && !is_replaced(id));
    let new_ids: HashMap<u32, u32> = clashes.zip(&mut free).collect();
    if new_ids.is_empty() {
        return;
    }
    let mut renumber = |json: &mut Json| {
        if let Some(id) = json.as_u64().and_then(|id| new_ids.get(&u32::try_from(id).ok()?)) {
            *json = (*id).into();
        }
    };
    for Override { key, value } in overrides {
        let owner = key.split('/').nth(1).and_then(|id| new_ids.get(&id.trim_start_matches('+').parse().ok()?));
        if key.rsplit('/').next() == Some(ITEMS) {
            value.as_array_mut().into_iter().flatten().for_each(&mut renumber);
            owner.into_iter().for_each(|id| *key = format!("{ITEMS}/{id}/{ITEMS}"));
        } else {
            each_value(key, value, names_item, &mut renumber);
            if let Some(id) = owner.filter(|_| added_id(key).is_some()) {
                *key = format!("{ITEMS}/+{id}");
            }
        }
    }
}

/// A base with some of the overrides in it.
struct Draft<'a> {
    base: HashMap<u32, &'a Item>,
    speller: Speller,
    settings: Json,
    /// The base's items that an override has touched. The rest are never spelt.
    changed: HashMap<u32, Json>,
    added: HashMap<u32, Json>,
    removed: HashSet<u32>,
    lists: Lists,
}

impl<'a> Draft<'a> {
    fn of(base: &'a Effect) -> Self {
        let mut speller = Speller::default();
        let settings = speller.settings(&settings_of(base), Form::Whole);
        let (changed, added, removed) = Default::default();
        let items = base.all_items().map(|item| (item.id(), item)).collect();
        Self { base: items, speller, settings, changed, added, removed, lists: Lists::of(base) }
    }

    /// The order of a list comes last, since it may name what any other override adds.
    fn take(&mut self, overrides: &[Override], refused: &[Option<Fault>]) -> Vec<Fate> {
        let mut fates: Vec<Fate> = refused.iter().map(|fault| fault.clone().map_or(Ok(String::new()), Err)).collect();
        for lists in [false, true] {
            for (own, fate) in overrides.iter().zip(&mut fates) {
                if fate.is_ok() && own.is_plain_list() == lists {
                    *fate = self.take_one(own);
                }
            }
        }
        fates
    }

    fn take_one(&mut self, Override { key, value }: &Override) -> Fate {
        let steps: Vec<&str> = key.split('/').collect();
        match steps[..] {
            [ITEMS] => self.arrange(None, value).map(|()| key.clone()),
            [ITEMS, step] if step.starts_with('+') => self.add(key, value).map(|()| key.clone()),
            [ITEMS, step] if value.is_null() => {
                let id = self.find(step)?;
                self.removed.insert(id);
                Ok(format!("{ITEMS}/{id}"))
            }
            [ITEMS, _] => Err(wrong("expected null, which removes the item; to add one, write + before a new id")),
            [ITEMS, step, ITEMS] => {
                let added = step.parse().ok().filter(|id| self.added.contains_key(id));
                let id = added.map_or_else(|| self.find(step), Ok)?;
                self.arrange(Some(id), value).map(|()| format!("{ITEMS}/{id}/{ITEMS}"))
            }
            [ITEMS, step, ref rest @ ..] => {
                let id = self.find(step)?;
                let json = self.changed.entry(id).or_insert_with(|| self.speller.item(self.base[&id], Form::Whole));
                patch(json, &format!("{ITEMS}/{id}"), rest, value)
            }
            _ => patch(&mut self.settings, "", &steps, value),
        }
    }

    /// The id of the base's item that has this id, or that alone has this name.
    fn find(&self, step: &str) -> Result<u32, Fault> {
        let name = unescape(step);
        if let Some(id) = name.parse().ok().filter(|id| self.base.contains_key(id)) {
            return Ok(id);
        }
        let mut named = self.base.values().filter(|item| item.name() == name && name.parse::<u32>().is_err());
        match (named.next(), named.next()) {
            (Some(item), None) => Ok(item.id()),
            (Some(_), Some(_)) => Err(wrong("several items of the base have this name; give the id")),
            (None, _) => Err(lacks(&name, "")),
        }
    }

    fn add(&mut self, key: &str, value: &Json) -> Result<(), Fault> {
        let id = added_id(key).ok_or_else(|| wrong("give the new item's id after the +"))?;
        let object = value.as_object().ok_or_else(|| wrong("expected the new item, in { }"))?;
        if object.get(ITEMS).is_some_and(|members| *members != json!([])) {
            return Err(wrong(&format!("add each member by itself, and list their ids as \"{ITEMS}/{id}/{ITEMS}\"")));
        } else if self.added.len() >= limits::ITEMS {
            return Err(wrong(&format!("the additions are over the limit of {}", limits::ITEMS)));
        }
        if self.added.insert(id, value.clone()).is_none() && !self.base.contains_key(&id) {
            self.lists.add(id);
        }
        Ok(())
    }

    fn is_group(&self, id: u32) -> bool {
        match self.added.get(&id) {
            Some(added) => added["type"] == "group",
            None => self.base.get(&id).is_some_and(|item| item.as_group().is_some()),
        }
    }

    fn arrange(&mut self, owner: Option<u32>, order: &Json) -> Result<(), Fault> {
        let ids = order
            .as_array()
            .filter(|ids| ids.len() <= 2 * limits::ITEMS)
            .and_then(|ids| ids.iter().map(|id| u32::try_from(id.as_u64()?).ok()).collect::<Option<Vec<u32>>>());
        let mut ids = ids.ok_or_else(|| wrong("expected the ids of the items, in [ ]"))?;
        if owner.is_some_and(|id| !self.is_group(id)) {
            return Err((Severity::Warning, "that item is not a group, so this does nothing".to_owned()));
        }
        ids.retain(|id| self.base.contains_key(id) || self.added.contains_key(id));
        self.lists.arrange(owner, &ids);
        Ok(())
    }

    fn spelt(&self, id: u32) -> Option<&Json> {
        self.added.get(&id).or(self.changed.get(&id))
    }

    /// The members of a list. One that no override has touched is only a name, until it has been read.
    fn members(&self, owner: Option<u32>, place: &Path, places: &mut HashMap<u32, Path>) -> Json {
        let is_there = |id: &&u32| !self.removed.contains(id) || self.added.contains_key(id);
        let each = self.lists.members(owner).iter().filter(is_there).enumerate().map(|(index, &id)| {
            let bare = || self.base.get(&id).map_or(json!({}), |it| json!({ "type": it.tag(), "name": it.name() }));
            let (mut json, place) = (self.spelt(id).cloned().unwrap_or_else(bare), place.item(index));
            json["id"] = id.into();
            if self.is_group(id) {
                json[ITEMS] = self.members(Some(id), &place, places);
            }
            places.insert(id, place);
            json
        });
        each.collect()
    }

    /// The effect, and where each item is in it.
    fn read(&self, embedded: &[Json]) -> (Result<Effect, Error>, HashMap<u32, Path>) {
        let (mut document, mut places) = (self.settings.clone(), HashMap::new());
        document["version"] = FORMAT_VERSION.into();
        document[ITEMS] = self.members(None, &Path::default(), &mut places);
        document["embedded"] = embedded.into();
        let read = Effect::parse(document.to_string().as_bytes()).map(|parsed| {
            let mut effect = parsed.effect;
            self.speller.restore(&mut effect);
            effect.for_each_item_mut(|item| {
                if let Some(same) = self.base.get(&item.id()).filter(|_| self.spelt(item.id()).is_none()) {
                    let members = item.as_group_mut().map(|group| std::mem::take(&mut group.emitters));
                    *item = alone(same);
                    item.as_group_mut().zip(members).into_iter().for_each(|(group, all)| group.emitters = all);
                }
            });
            if !self.removed.is_empty() {
                let is_gone = |id: &u32| self.base.contains_key(id) && !places.contains_key(id);
                // With no item, an attachment would be of the whole effect.
                effect.backdrop.attachments.retain(|own| !own.item.0.as_ref().is_some_and(is_gone));
                walk(&mut effect, &Path::default(), &mut |_, _, param| {
                    if let Param::Emitter(link) = param {
                        link.0.take_if(|id| is_gone(id));
                    }
                });
            }
            effect
        });
        (read, places)
    }

    /// Where the value of the override with this key is in what was read.
    fn place(&self, key: &str, places: &HashMap<u32, Path>) -> Option<Path> {
        match key.split('/').collect::<Vec<_>>()[..] {
            [ITEMS, step, ref rest @ ..] => {
                let id = step.trim_start_matches('+').parse().ok()?;
                locate(self.spelt(id)?, places.get(&id)?.clone(), rest)
            }
            ref steps => locate(&self.settings, Path::default(), steps),
        }
    }
}
