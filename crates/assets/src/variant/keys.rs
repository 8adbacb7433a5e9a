//! The keys of overrides, and what they lead to in an effect's JSON.

use std::collections::HashSet;

use serde_json::Value as Json;

/// The first step of a key that is about an item, and the last of one that gives a list of items.
pub(super) const ITEMS: &str = "emitters";
/// The one object whose keys are the user's own.
pub(super) const SETTINGS: &str = "set";

/// One change to a base.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Override {
    pub key: String,
    pub value: Json,
}

impl Override {
    /// Whether it says nothing of what is below its key, as the order of a list does not.
    pub(super) fn is_plain_list(&self) -> bool {
        is_plain_list(&self.value)
    }

    /// Whether the two say something about one value.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let (mut own, mut its) = (self.steps(), other.steps());
        loop {
            match (own.next(), its.next()) {
                (Some(own), Some(its)) if own == its => {}
                (Some(_), Some(_)) => return false,
                (None, Some(_)) => return !self.is_plain_list(),
                (Some(_), None) => return !other.is_plain_list(),
                (None, None) => return true,
            }
        }
    }

    /// An added item is another than the base's of that id, but any other addition takes the place of its namesake.
    fn steps(&self) -> impl Iterator<Item = &str> {
        let item = self.key.starts_with(ITEMS).then_some(1);
        let steps = self.key.split('/').enumerate();
        steps.map(move |(at, step)| if Some(at) == item { step } else { step.trim_start_matches('+') })
    }
}

pub(super) fn is_plain_list(json: &Json) -> bool {
    json.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(|it| it.is_number() || it.is_string()))
}

/// A name as one step of a key. The first two escapes are those of JSON Pointer.
pub fn override_step(name: &str) -> String {
    let step = name.replace('~', "~0").replace('/', "~1");
    step.strip_prefix('+').map_or(step.clone(), |rest| format!("~2{rest}"))
}

pub(super) fn unescape(step: &str) -> String {
    step.replace("~2", "+").replace("~1", "/").replace("~0", "~")
}

pub(super) fn join(key: &str, step: &str) -> String {
    if key.is_empty() { step.to_owned() } else { format!("{key}/{step}") }
}

/// What an entry of a list is known by: its id, or else its name.
pub(super) fn identity(entry: &Json) -> Option<&Json> {
    entry.get("id").or(entry.get("name").filter(|name| name.as_str().is_some_and(|name| !name.is_empty())))
}

pub(super) fn text_of(identity: &Json) -> String {
    identity.as_str().map_or_else(|| identity.to_string(), str::to_owned)
}

/// What each entry is known by, if no two are known by the same.
pub(super) fn identities(list: &[Json]) -> Option<Vec<String>> {
    let all: Vec<_> = list.iter().map(|entry| identity(entry).map(text_of)).collect::<Option<_>>()?;
    (all.iter().collect::<HashSet<_>>().len() == all.len()).then_some(all)
}

/// Whether an object is one value, such as a range, and not a record of fields.
pub(super) fn is_one_value(object: &serde_json::Map<String, Json>) -> bool {
    !object.is_empty() && object.keys().all(|key| ["min", "max", "keys", "value", "parameter"].contains(&&**key))
}

/// `wanted`, with each other entry of `list` after the one that it follows there.
pub(super) fn reordered<T: Clone + PartialEq>(list: &[T], wanted: &[T]) -> Vec<T> {
    let (mut all, mut next) = (Vec::new(), 0);
    for entry in wanted {
        if !all.contains(entry) {
            all.push(entry.clone());
        }
    }
    for entry in list {
        next = 1 + all.iter().position(|known| known == entry).unwrap_or_else(|| {
            all.insert(next, entry.clone());
            next
        });
    }
    all
}
