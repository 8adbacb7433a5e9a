//! The limits on the tree as a whole. They are checked first, since parts that use parts can multiply without end.

use crate::model::Item;
use crate::{Effect, Path, Problem, limits};

/// What has been counted of an effect, with its groups and parts.
#[derive(Default)]
pub(crate) struct Size {
    emitters: usize,
    items: usize,
    cues: usize,
}

/// Stops at the first limit that is passed, so it never looks at more items than the limit.
pub(crate) fn check_size(effect: &Effect) -> Result<(), Problem> {
    Size::default().add_effect(effect, &Path::default(), 0)
}

/// The same for what has been listed, where a part counts once for each of its plays that overlap.
pub(crate) fn check_counts(emitters: usize, cues: usize, place: &Path) -> Result<(), Problem> {
    within(emitters, limits::EMITTERS, "emitters", place)?;
    within(cues, limits::CUES, "cues", place)
}

fn within(count: usize, limit: usize, what: &str, place: &Path) -> Result<(), Problem> {
    let message = || format!("with those in groups and parts, the {what} are over the limit of {limit}");
    if count <= limit { Ok(()) } else { Err(Problem::error(place, message())) }
}

impl Size {
    /// Counts one item that is inside `depth` groups and parts.
    pub fn add_item(&mut self, is_emitter: bool, place: &Path, depth: usize) -> Result<(), Problem> {
        (self.items, self.emitters) = (self.items + 1, self.emitters + usize::from(is_emitter));
        if !is_emitter && depth >= limits::DEPTH {
            let message = format!("groups and parts are nested deeper than the limit of {}", limits::DEPTH);
            return Err(Problem::error(place, message));
        }
        within(self.emitters, limits::EMITTERS, "emitters", place)?;
        within(self.items, limits::ITEMS, "emitters, groups and parts", place)
    }

    fn add_effect(&mut self, effect: &Effect, place: &Path, depth: usize) -> Result<(), Problem> {
        self.cues += effect.cues.len();
        within(self.cues, limits::CUES, "cues", &place.key("cues"))?;
        self.add_items(&effect.emitters, place, depth)
    }

    fn add_items(&mut self, items: &[Item], owner: &Path, depth: usize) -> Result<(), Problem> {
        for (index, item) in items.iter().enumerate() {
            let place = owner.item(index);
            self.add_item(item.as_emitter().is_some(), &place, depth)?;
            match item.as_part().and_then(|part| part.effect()) {
                Some(effect) => self.add_effect(effect, &place.key("file"), depth + 1)?,
                None => self.add_items(item.members(), &place, depth + 1)?,
            }
        }
        Ok(())
    }
}
