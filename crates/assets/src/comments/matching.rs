//! Finds where each item of a list has gone after edits.

use serde_json::Value as Json;

/// For each of `old`, its place in `new` if it is still there.
pub(super) fn match_items(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    // The axes of a vector never move.
    if old.iter().all(Json::is_number) {
        return (0..old.len()).map(|index| new.get(index).filter(|item| item.is_number()).map(|_| index)).collect();
    }
    let mut pairs = Pairs { old, new, places: vec![None; old.len()], taken: vec![false; new.len()] };
    if old.iter().any(|item| item.get("id").is_some()) {
        pairs.pair_by(is_same_item);
        // Cutting and pasting can change an id.
        pairs.pair_by(|old, new| old["id"] != new["id"] && all_but_id(old).eq(all_but_id(new)));
    } else {
        pairs.pair_by(|old, new| old == new);
        pairs.pair_by(|old, new| shares(old, new, &["name", "t", "time"]));
        pairs.pair_by(|old, new| shares(old, new, &["value", "color", "count"]));
        pairs.pair_in_order();
    }
    pairs.places
}

/// Whether two items that have ids are one and the same.
pub(super) fn is_same_item(old: &Json, new: &Json) -> bool {
    shares(old, new, &["id"]) && old["type"] == new["type"] && resembles(old, new)
}

fn shares(old: &Json, new: &Json, keys: &[&str]) -> bool {
    keys.iter().any(|&key| old.get(key).is_some_and(|value| new.get(key) == Some(value)))
}

fn all_but_id(item: &Json) -> impl Iterator<Item = (&String, &Json)> {
    item.as_object().into_iter().flatten().filter(|(key, _)| *key != "id")
}

/// Tells a renamed emitter from a new one that was given a removed one's id, which has none of what shaped the old.
fn resembles(old: &Json, new: &Json) -> bool {
    let character = ["emission", "shape", "lifetime", "speed", "size", "color", "modules", "renderer"];
    old["name"] == new["name"] || character.iter().filter(|&&key| old[key] == new[key]).count() > 2
}

struct Pairs<'a> {
    old: &'a [Json],
    new: &'a [Json],
    places: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairs<'_> {
    /// Each search starts after the last pair, which keeps equal items in order and an unchanged list cheap.
    fn pair_by(&mut self, same: impl Fn(&Json, &Json) -> bool) {
        let mut start = 0;
        for (old, place) in self.old.iter().zip(&mut self.places) {
            let mut candidates = (start..self.new.len()).chain(0..start);
            *place = place.or_else(|| candidates.find(|&at| !self.taken[at] && same(old, &self.new[at])));
            if let Some(at) = *place {
                (self.taken[at], start) = (true, at + 1);
            }
        }
    }

    /// If as many items are left on each side, they were changed rather than replaced.
    fn pair_in_order(&mut self) {
        let free: Vec<_> = (0..self.new.len()).filter(|&at| !self.taken[at]).collect();
        let left: Vec<_> = self.places.iter_mut().filter(|place| place.is_none()).collect();
        if left.len() == free.len() {
            left.into_iter().zip(free).for_each(|(place, at)| *place = Some(at));
        }
    }
}
