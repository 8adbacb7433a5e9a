//! The names and ids of a file's items, gathered first so that a sub-emitter can come before its target.

use serde_json::Value as Json;

use super::read::{expected, short_text};
use crate::model::{EmitterRef, Item};
use crate::problem::{excerpt, suggest};
use crate::validate::Size;
use crate::{Path, Problem, edit, limits};

struct Entry {
    name: String,
    written_id: u32,
    id: u32,
    is_emitter: bool,
    /// The place of its group, or of the effect.
    owner: Path,
}

/// Every item of a document, each group before its members.
pub(super) struct Directory(Vec<Entry>);

impl Directory {
    /// `items` is the document's list, and `size` has counted the parts that are embedded beside it.
    pub fn new(items: Option<&Json>, place: &Path, size: &mut Size) -> Result<Self, Problem> {
        let mut directory = Self(Vec::new());
        directory.add(items, place, 0, size)?;
        let mut ids: Vec<_> = directory.0.iter().map(|entry| (entry.id, entry.is_emitter)).collect();
        edit::fill_item_ids(&mut ids);
        directory.0.iter_mut().zip(ids).for_each(|(entry, (id, _))| entry.id = id);
        Ok(directory)
    }

    fn add(&mut self, items: Option<&Json>, owner: &Path, depth: usize, size: &mut Size) -> Result<(), Problem> {
        // A list that is too long is refused when it is read, with its length.
        let items = items.and_then(Json::as_array).filter(|items| items.len() <= limits::EMITTERS);
        for (index, item) in items.into_iter().flatten().enumerate() {
            let place = owner.item(index);
            let default = item["type"].as_str().and_then(Item::from_tag).unwrap_or_default();
            let is_emitter = default.as_emitter().is_some();
            size.add_item(is_emitter, &place, depth)?;
            let name = short_text(&item["name"], &place).unwrap_or(default.name()).to_owned();
            let written_id = item["id"].as_f64().unwrap_or(0.0) as u32;
            // A group that was copied in a text editor repeats its members' ids.
            let is_copy = self.0.iter().any(|other| other.written_id == written_id && other.owner != *owner);
            let id = if is_copy { 0 } else { written_id };
            self.0.push(Entry { name, written_id, id, is_emitter, owner: owner.clone() });
            if default.as_group().is_some() {
                self.add(item.get("emitters"), &place, depth + 1, size)?;
            }
        }
        Ok(())
    }

    /// The id of each item.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|entry| entry.id)
    }

    /// The items that match and that share the most groups with `place`.
    fn nearest(&self, place: &Path, matches: &dyn Fn(&Entry) -> bool) -> Vec<u32> {
        let here = place.item_indices();
        let shared = |entry: &Entry| entry.owner.item_indices().iter().zip(&here).take_while(|(a, b)| a == b).count();
        let found = || self.0.iter().filter(|entry| matches(entry));
        let most = found().map(shared).max();
        found().filter(|entry| Some(shared(entry)) == most).map(|entry| entry.id).collect()
    }

    /// The item that the sub-emitter at `place` names.
    pub fn find(&self, json: &Json, place: &Path) -> Result<EmitterRef, Problem> {
        let Some(name) = json.as_str() else {
            let id = json.as_u64().and_then(|id| u32::try_from(id).ok());
            if id.is_none() && !json.is_null() {
                return Err(expected(place, "an emitter's name or id", json));
            }
            let nearest = self.nearest(place, &|entry| Some(entry.written_id) == id && entry.written_id != 0);
            return Ok(EmitterRef(nearest.first().copied().or(id)));
        };
        let shown = excerpt(name);
        let message = match self.nearest(place, &|entry| entry.name == name)[..] {
            [id] => return Ok(EmitterRef(Some(id))),
            [] => {
                format!("no emitter is called \"{shown}\"; {}", suggest(name, self.0.iter().map(|entry| &*entry.name)))
            }
            [..] => format!("several emitters are called \"{shown}\"; give the id"),
        };
        Err(Problem::error(place, message))
    }
}
