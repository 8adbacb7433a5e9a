//! The effect that panels edit, which notices being lent for a change.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use motefx_effect::Effect;

use crate::outline::Outline;

/// An effect with a revision, so that a frame which only reads it need not walk it or compare it.
///
/// Any mutable borrow starts a new revision. A panel should therefore take one only when it has an edit to make.
pub struct WorkingCopy {
    effect: Effect,
    revision: u64,
    outline: OnceCell<Arc<Outline>>,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl WorkingCopy {
    pub(crate) fn new(effect: Effect) -> Self {
        Self { effect, revision: next_revision(), outline: OnceCell::new() }
    }

    /// A number that stays the same only while the effect does. No two documents share one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn outline(&self) -> &Arc<Outline> {
        self.outline.get_or_init(|| Arc::new(Outline::of(&self.effect)))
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
        (self.revision, self.outline) = (next_revision(), OnceCell::new());
        &mut self.effect
    }
}
