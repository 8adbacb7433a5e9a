//! Which group each item is in, and in what order, as a variant rearranges its base.

use std::collections::HashMap;

use motefx_effect::Effect;
use motefx_effect::model::Item;

use super::keys::reordered;

/// The ids in each group, and under `None` those in the effect's own list.
#[derive(Default)]
pub(super) struct Lists(HashMap<Option<u32>, Vec<u32>>);

impl Lists {
    pub fn of(effect: &Effect) -> Self {
        let ids = |items: &[Item]| items.iter().map(Item::id).collect();
        let groups = effect.all_items().filter_map(Item::as_group).map(|group| (Some(group.id), ids(&group.emitters)));
        Self(groups.chain([(None, ids(&effect.emitters))]).collect())
    }

    pub fn members(&self, owner: Option<u32>) -> &[u32] {
        self.0.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// Puts a new item at the end of the effect's own list.
    pub fn add(&mut self, id: u32) {
        self.0.entry(None).or_default().push(id);
    }

    fn parent(&self, id: u32) -> Option<u32> {
        *self.0.iter().find(|(_, members)| members.contains(&id))?.0
    }

    /// Moves the items `wanted` into a list, in that order. A group is never put inside itself.
    pub fn arrange(&mut self, owner: Option<u32>, wanted: &[u32]) {
        let above: Vec<u32> = std::iter::successors(owner, |&id| self.parent(id)).collect();
        let wanted: Vec<u32> = wanted.iter().copied().filter(|id| !above.contains(id)).collect();
        let arranged = reordered(self.members(owner), &wanted);
        self.0.values_mut().for_each(|members| members.retain(|id| !wanted.contains(id)));
        self.0.insert(owner, arranged);
    }
}
