//! Unchanging copies of an effect that is being edited. A drag needs one in every frame, so only what changed is copied.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use motefx_effect::Effect;
use motefx_effect::model::Item;

/// Enough that one is free while the preview, autosave and the inspector each hold another.
const MOST_SPARES: usize = 6;

/// A number that has not been given before.
pub fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Stands for the contents of an item. Two with the same revision are equal, members and all.
#[derive(Clone)]
pub struct ItemRevision {
    pub revision: u64,
    pub members: Vec<ItemRevision>,
}

struct Snapshot {
    effect: Arc<Effect>,
    items: Vec<ItemRevision>,
}

pub struct Snapshots {
    last: Snapshot,
    /// Earlier ones. One that nobody else holds any longer becomes the next.
    spares: Vec<Snapshot>,
}

/// The revisions of `items`. One that equals the item in its place in `old` keeps that one's. If only the items with
/// the ids `touched` can have changed, no others are compared.
fn revisions(items: &[Item], (old, known): (&[Item], &[ItemRevision]), touched: Option<&[u32]>) -> Vec<ItemRevision> {
    let each = items.iter().enumerate().map(|(index, item)| {
        let Some((old, known)) = old.get(index).zip(known.get(index)) else {
            return ItemRevision { revision: next_revision(), members: revisions(item.members(), (&[], &[]), None) };
        };
        let touched = touched.filter(|ids| !ids.contains(&old.id()));
        if touched.is_none() && old == item {
            return known.clone();
        }
        let members = revisions(item.members(), (old.members(), &known.members), touched);
        let is_same = touched.is_some() && are_same(&members, &known.members);
        ItemRevision { revision: if is_same { known.revision } else { next_revision() }, members }
    });
    each.collect()
}

fn are_same(items: &[ItemRevision], others: &[ItemRevision]) -> bool {
    items.iter().map(|it| it.revision).eq(others.iter().map(|it| it.revision))
}

/// Makes `copies` equal `items`, which it leaves as they were. Each list comes with its revisions.
fn update((copies, had): (&mut Vec<Item>, &[ItemRevision]), (items, has): (&mut [Item], &[ItemRevision])) {
    copies.truncate(items.len());
    for (index, (item, has)) in items.iter_mut().zip(has).enumerate() {
        match (copies.get_mut(index).zip(had.get(index)), item) {
            (Some((_, had)), _) if had.revision == has.revision => {}
            (Some((Item::Group(copy), had)), Item::Group(group)) => {
                let (mut copied, mut members) =
                    (std::mem::take(&mut copy.emitters), std::mem::take(&mut group.emitters));
                update((&mut copied, &had.members), (&mut members, &has.members));
                copy.clone_from(group);
                (copy.emitters, group.emitters) = (copied, members);
            }
            // Its modules are most of the work, and seldom change along with the rest.
            (Some((Item::Emitter(copy), _)), Item::Emitter(emitter)) if copy.modules == emitter.modules => {
                let modules = (std::mem::take(&mut copy.modules), std::mem::take(&mut emitter.modules));
                copy.clone_from(emitter);
                (copy.modules, emitter.modules) = modules;
            }
            (Some((copy, _)), item) => copy.clone_from(item),
            (None, item) => copies.push(item.clone()),
        }
    }
}

impl Snapshots {
    pub fn new(effect: Arc<Effect>) -> Self {
        Self { last: Snapshot { items: revisions(&effect.emitters, (&[], &[]), None), effect }, spares: Vec::new() }
    }

    pub fn last(&self) -> &Arc<Effect> {
        &self.last.effect
    }

    /// Those of the items in the last one.
    pub fn revisions(&self) -> &[ItemRevision] {
        &self.last.items
    }

    /// Takes another, unless `effect` equals the last. It leaves `effect` as it was. `touched` has the ids of the items
    /// that can have changed, if nothing outside them has.
    pub fn follow(&mut self, effect: &mut Effect, touched: Option<&[u32]>) {
        let items = revisions(&effect.emitters, (&self.last.effect.emitters, &self.last.items), touched);
        if are_same(&items, &self.last.items) && (touched.is_some() || *effect == *self.last.effect) {
            return;
        }
        let free = self.spares.iter().rposition(|spare| Arc::strong_count(&spare.effect) == 1);
        let spare = free.map(|index| self.spares.remove(index));
        let spare = spare.and_then(|spare| Some((Arc::into_inner(spare.effect)?.emitters, spare.items)));
        let (mut copied, had) = spare.unwrap_or_else(|| (Vec::with_capacity(items.len()), Vec::new()));
        let mut own = std::mem::take(&mut effect.emitters);
        update((&mut copied, &had), (&mut own, &items));
        let mut copy = effect.clone();
        (copy.emitters, effect.emitters) = (copied, own);
        self.spares.push(std::mem::replace(&mut self.last, Snapshot { effect: copy.into(), items }));
        self.spares.drain(..self.spares.len().saturating_sub(MOST_SPARES));
    }

    /// For the end of a gesture.
    pub fn drop_spares(&mut self) {
        self.spares.clear();
    }
}

#[cfg(test)]
mod tests {
    use motefx_effect::model::{Emitter, Group};

    use super::*;

    #[test]
    fn a_drag_copies_again_only_the_item_that_it_changes() {
        let (mut effect, mut group) = (Effect::default(), Group::default());
        group.emitters = vec![Emitter::default().into(); 3];
        effect.emitters = vec![group.into(), Emitter::default().into()];
        effect.assign_ids();
        let mut snapshots = Snapshots::new(effect.clone().into());
        // A copy of a name has no spare room, so room marks those that are in the first snapshot.
        Arc::make_mut(&mut snapshots.last.effect).all_emitters_mut().for_each(|it| it.name.reserve(100));
        for _ in 0..2 {
            effect.emitter_mut(2).unwrap().seed += 1;
            snapshots.follow(&mut effect, None);
        }
        let are_kept: Vec<_> = snapshots.last().all_emitters().map(|it| it.name.capacity() > 100).collect();
        assert_eq!(are_kept, [true, false, true, true]);
    }

    #[test]
    fn each_equals_the_effect_when_it_was_taken_whatever_is_edited_and_whichever_are_held() {
        let (mut effect, mut random) = (Effect::default(), fastrand::Rng::with_seed(1));
        let (mut snapshots, mut held) = (Snapshots::new(effect.clone().into()), Vec::new());
        for _ in 0..1000 {
            let id = random.choice(effect.all_items().map(Item::id)).unwrap_or(0);
            let edit = random.u8(..7);
            match edit {
                0 => _ = effect.insert_items(Some(id), random.usize(..3), vec![Emitter::default().into()]),
                1 => _ = effect.insert_items(Some(id), random.usize(..3), vec![Group::default().into()]),
                2 => _ = effect.remove_item(id),
                3 => effect.seed += 1,
                4 => {}
                _ => effect.item_mut(id).into_iter().for_each(|item| item.timing_mut().delay += 1.0),
            }
            let (expected, before) = (effect.clone(), Arc::downgrade(snapshots.last()));
            let is_same = **snapshots.last() == expected;
            snapshots.follow(&mut effect, (edit >= 4 && random.bool()).then_some(&[id]));
            assert!(effect == expected && (before.as_ptr() == Arc::as_ptr(snapshots.last())) == is_same);
            held.push((snapshots.last().clone(), expected));
            assert!(held.iter().all(|(snapshot, expected)| **snapshot == *expected));
            held.retain(|_| random.bool());
        }
    }
}
