//! An effect as a file holds it, and how that follows its base if it is a variant.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::{Arc, Weak};

use motefx_assets::{Base, Loader, Opened, Variant};
use motefx_effect::model::Item;
use motefx_effect::{Asset, Effect};

use super::{Document, WorkingCopy};

/// One state of an effect, with what it is a variant of.
#[derive(Clone)]
pub(crate) struct Version {
    pub effect: Arc<Effect>,
    pub variant: Option<Arc<Variant>>,
}

impl From<Opened> for Version {
    fn from(Opened { effect, variant }: Opened) -> Self {
        Self { effect: effect.into(), variant: variant.map(Arc::new) }
    }
}

impl Version {
    /// Whether it would be saved as these would.
    pub fn is(&self, effect: &Effect, variant: Option<&Variant>) -> bool {
        self.has_variant(variant) && (std::ptr::eq(&*self.effect, effect) || *self.effect == *effect)
    }

    fn has_variant(&self, variant: Option<&Variant>) -> bool {
        match (&self.variant, variant) {
            (Some(own), Some(other)) => own.saves_like(other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }

    /// Moves its overrides onto a newer reading of its base. Returns whether it was behind.
    pub fn follow(&mut self, base: &Arc<Base>) -> bool {
        let is_behind = |own: &&Arc<Variant>| !Arc::ptr_eq(own.base(), base) && own.base().file == base.file;
        let Some(variant) = self.variant.as_ref().filter(is_behind) else { return false };
        let (effect, variant) = variant.on_base(&self.effect, base.clone());
        if effect != *self.effect {
            self.effect = effect.into();
        }
        self.variant = Some(variant.into());
        true
    }

    /// Has `change` change each of its paths.
    pub fn change_paths(&mut self, change: &mut dyn FnMut(&mut String)) {
        let mut effect = Effect::clone(&self.effect);
        effect.each_asset(&mut |_, _, asset| {
            if let Asset::File(path) = asset {
                change(path);
            }
        });
        effect.bakes.iter_mut().for_each(|bake| change(&mut bake.folder));
        if effect != *self.effect {
            self.effect = effect.into();
        }
        if let Some(own) = &mut self.variant {
            let mut variant = Variant::clone(own);
            variant.change_paths(change);
            if variant != **own {
                *own = variant.into();
            }
        }
    }

    /// It as it should be saved in `folder`, where its paths start from the loader's.
    pub fn rebased(&self, loader: &mut Loader, folder: &Path) -> Self {
        let variant = self.variant.as_ref().map(|variant| loader.rebased_variant(variant, folder).into());
        Self { effect: loader.rebased(&self.effect, folder).into(), variant }
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.effect, other.variant.as_deref())
    }
}

/// Compares two effects, and remembers the answer for as long as it is asked about the same two.
#[derive(Default)]
pub(super) struct Comparison {
    known: RefCell<([Weak<Effect>; 2], bool)>,
    /// The place among all items of one that has differed. In a drag it goes on differing, so it is looked at first.
    differing: Cell<usize>,
}

impl Comparison {
    fn are_equal(&self, pair: [&Arc<Effect>; 2]) -> bool {
        let mut known = self.known.borrow_mut();
        if known.0.each_ref().map(Weak::as_ptr) != pair.map(Arc::as_ptr) {
            *known = (pair.map(Arc::downgrade), Arc::ptr_eq(pair[0], pair[1]) || self.compare(pair[0], pair[1]));
        }
        known.1
    }

    fn compare(&self, effect: &Effect, other: &Effect) -> bool {
        let pairs: Vec<_> = effect.all_items().zip(other.all_items()).collect();
        if pairs.get(self.differing.get()).is_some_and(|(own, its)| own != its) {
            return false;
        }
        let are_equal = effect == other;
        if !are_equal {
            // The last is inside any group that differs because of it, and so is quicker to compare.
            self.differing.set(pairs.iter().rposition(|(own, its)| own != its).unwrap_or(0));
        }
        are_equal
    }
}

impl Document {
    /// What it is a variant of, if anything.
    pub fn variant(&self) -> Option<&Arc<Variant>> {
        self.variant.as_ref()
    }

    pub(crate) fn version(&mut self) -> Version {
        self.snapshot();
        self.last_version()
    }

    /// It as it was at the last snapshot, which is taken as each frame begins and ends.
    pub(crate) fn last_version(&self) -> Version {
        Version { effect: self.last_snapshot().clone(), variant: self.variant.clone() }
    }

    /// Whether it was modified then. Unlike [`Self::is_modified`], this seldom has to compare whole effects.
    pub(crate) fn was_modified(&self) -> bool {
        !self.saved.as_ref().is_some_and(|saved| {
            saved.has_variant(self.variant.as_deref())
                && self.like_saved.are_equal([&saved.effect, self.last_snapshot()])
        })
    }

    /// Replaces the effect and what it is a variant of, as an edit.
    pub(crate) fn set_version(&mut self, version: Version) {
        (self.effect, self.variant) = (WorkingCopy::new(version.effect), version.variant);
    }

    /// Takes in an edit of its base, without making a step. A step that is undone later follows then.
    pub(crate) fn follow_base(&mut self, base: &Arc<Base>) {
        if self.variant.as_ref().is_none_or(|variant| Arc::ptr_eq(variant.base(), base)) {
            return;
        }
        let before = self.version();
        let mut now = before.clone();
        now.follow(base);
        for version in self.saved.iter_mut().chain([&mut self.committed.version]) {
            if *version == before {
                version.clone_from(&now);
            } else {
                version.follow(base);
            }
        }
        self.set_version(now);
    }

    /// Why it cannot be exported: its base or one of its overrides is broken, so that it is not whole.
    pub(crate) fn fault(&self) -> Option<String> {
        let problems = self.variant.as_ref()?.problems(&self.effect);
        motefx_effect::Error::check(problems).err().map(|error| error.to_string())
    }

    /// Whether the history or the base holds this very item. One that was cut and is pasted back keeps its id, and
    /// with that its particles and the overrides that variants have for it.
    pub(crate) fn has_had(&self, item: &Item) -> bool {
        let base = self.variant.as_ref().map(|variant| &variant.base().effect);
        let history = self.undo.iter().rev().map(|step| &step.state.version).chain(&self.saved);
        history.map(|version| &*version.effect).chain(base).find_map(|effect| effect.item(item.id())) == Some(item)
    }
}
