//! The effect that panels edit, which notices being lent for a change.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use motefx_effect::Effect;
use motefx_effect::model::Item;

use crate::outline::Outline;
use crate::snapshots::{ItemRevision, Snapshots, next_revision};

/// An effect with a revision, so that a frame which only reads it need not walk it or compare it.
///
/// Any mutable borrow starts a new revision. A panel should therefore take one only when it has an edit to make.
pub struct WorkingCopy {
    effect: Effect,
    revision: u64,
    outline: OnceCell<Arc<Outline>>,
    snapshots: Snapshots,
    /// The last revision that is known to equal the last snapshot.
    snapshot_revision: u64,
    /// The items that have been lent for a change since then, unless the whole effect has.
    touched: Option<Vec<u32>>,
    /// The last outline. It still says where most items are, which saves a search.
    earlier_outline: Arc<Outline>,
}

impl WorkingCopy {
    /// One whose first snapshot is `effect`.
    pub(crate) fn new(effect: Arc<Effect>) -> Self {
        let (revision, outline) = (next_revision(), OnceCell::new());
        let (effect, snapshots) = (Effect::clone(&effect), Snapshots::new(effect));
        Self {
            effect,
            revision,
            outline,
            snapshots,
            snapshot_revision: revision,
            touched: Some(Vec::new()),
            earlier_outline: Arc::default(),
        }
    }

    /// The effect as it is now, in the one copy that the history, the preview and autosave all share. It is the same
    /// copy until the effect changes.
    pub(crate) fn snapshot(&mut self) -> &Arc<Effect> {
        if std::mem::replace(&mut self.snapshot_revision, self.revision) != self.revision {
            self.snapshots.follow(&mut self.effect, self.touched.replace(Vec::new()).as_deref());
        }
        self.snapshots.last()
    }

    /// The copy that [`Self::snapshot`] last gave.
    pub(crate) fn last_snapshot(&self) -> &Arc<Effect> {
        self.snapshots.last()
    }

    /// Whether it has not been lent for a change since that.
    pub(crate) fn is_as_last_snapshot(&self) -> bool {
        self.snapshot_revision == self.revision
    }

    /// Frees what makes the snapshots of a gesture quick.
    pub(crate) fn end_gesture(&mut self) {
        self.snapshots.drop_spares();
    }

    /// As [`Self::inspect`], for each item in the order of the outline, with a number that stays the same only while
    /// the item does.
    pub(crate) fn inspect_items(&mut self, read: &mut dyn FnMut(&mut Item, u64)) {
        fn each(items: &mut [Item], revisions: &[ItemRevision], read: &mut dyn FnMut(&mut Item, u64)) {
            for (item, own) in items.iter_mut().zip(revisions) {
                read(item, own.revision);
                item.as_group_mut().into_iter().for_each(|group| each(&mut group.emitters, &own.members, read));
            }
        }
        self.snapshot();
        each(&mut self.effect.emitters, self.snapshots.revisions(), read);
    }

    /// A number that stays the same only while the effect does. No two documents share one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn outline(&self) -> &Arc<Outline> {
        self.outline.get_or_init(|| Arc::new(Outline::of(&self.effect)))
    }

    /// As [`Effect::item`], but with no search.
    pub fn item(&self, id: u32) -> Option<&Item> {
        let outline = self.outline.get().unwrap_or(&self.earlier_outline);
        let found = outline.index(id).and_then(|row| outline.item(&self.effect, row));
        found.filter(|item| item.id() == id).or_else(|| self.effect.item(id))
    }

    /// As [`Effect::item_mut`]. Unlike any other way to an item, it spares the next snapshot a look at the rest.
    pub fn item_mut(&mut self, id: u32) -> Option<&mut Item> {
        self.begin_revision();
        self.touched.iter_mut().for_each(|touched| touched.push(id));
        let (outline, effect) = (&self.earlier_outline, &mut self.effect);
        match outline.index(id).filter(|&row| outline.item(effect, row).is_some_and(|item| item.id() == id)) {
            Some(row) => outline.item_mut(effect, row),
            None => effect.item_mut(id),
        }
    }

    fn begin_revision(&mut self) {
        self.revision = next_revision();
        self.outline.take().into_iter().for_each(|outline| self.earlier_outline = outline);
    }

    /// Lends the effect to what leaves it as it was, such as a walk of its declarations, which needs it mutable.
    pub(crate) fn inspect<R>(&mut self, read: impl FnOnce(&mut Effect) -> R) -> R {
        read(&mut self.effect)
    }
}

impl Deref for WorkingCopy {
    type Target = Effect;

    fn deref(&self) -> &Effect {
        &self.effect
    }
}

impl DerefMut for WorkingCopy {
    fn deref_mut(&mut self) -> &mut Effect {
        self.begin_revision();
        self.touched = None;
        &mut self.effect
    }
}
