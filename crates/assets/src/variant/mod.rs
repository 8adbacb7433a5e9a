//! Variants: effects that are another effect, their base, with some overrides.
//!
//! Tools work on the whole effect that the two make. Its overrides are whatever then differs from the base, so no edit
//! needs to know of them. A [`Variant`] holds the base, and the few overrides that no comparison could find again.

mod apply;
mod diff;
mod file;
mod keys;
mod order;
mod patch;
mod spelling;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, Effect, Error, Problem};
use serde_json::Value as Json;

use self::diff::Diff;
pub(crate) use self::file::Contents;
pub use self::file::{VariantFile, is_effect_file};
pub use self::keys::override_step;
use self::keys::{Override, reordered};
use self::patch::Fault;
use crate::declared::{each_value, is_path, names_asset};
use crate::paths::way_to;
use crate::{Loader, find_file};

/// The effect that a variant starts from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Base {
    /// Its file or its built-in name.
    pub file: Asset,
    /// What it holds, with paths that start from the variant's folder. It is empty if it has never been read.
    pub effect: Effect,
    /// Why it cannot be read.
    pub fault: Option<String>,
    /// Its file and those of its own bases.
    pub files: Vec<PathBuf>,
}

/// What makes an effect a variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    base: Arc<Base>,
    kept: Vec<Kept>,
    /// The embedded data that those name.
    embedded: Vec<Json>,
}

/// An override that cannot be applied, that equals the base, or whose base cannot be read.
#[derive(Clone, Debug, PartialEq)]
struct Kept {
    written: Override,
    /// The differences that it made. It is saved in their place for as long as they stay so.
    made: Vec<Override>,
    fault: Option<Fault>,
}

/// What an effect's file opens as.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    /// The whole effect.
    pub effect: Effect,
    /// What it is a variant of, if anything.
    pub variant: Option<Variant>,
}

impl Opened {
    /// What is wrong with its base and its overrides.
    pub fn problems(&self) -> Vec<Problem> {
        self.variant.as_ref().map(|variant| variant.problems(&self.effect)).unwrap_or_default()
    }

    /// The effect, unless its base or one of its overrides is broken.
    pub fn whole(self) -> Result<Effect, Error> {
        Error::check(self.problems()).map(|_| self.effect)
    }

    /// The canonical text of its file.
    pub fn to_json(&self) -> String {
        self.variant.as_ref().map_or_else(|| self.effect.to_json(), |variant| variant.file(&self.effect).to_json())
    }
}

impl Variant {
    /// A variant with no overrides of its own. Any effect can be saved with it.
    pub fn of(base: Arc<Base>) -> Self {
        Self { base, kept: Vec::new(), embedded: Vec::new() }
    }

    /// Applies a file's overrides to `base`. None is lost, whether or not it can be applied.
    pub fn open(base: Arc<Base>, VariantFile { mut overrides, embedded, .. }: VariantFile) -> (Effect, Self) {
        let (effect, fates) = apply::apply(&base.effect, &mut overrides, &embedded);
        let found = Diff::between(&base.effect, &effect).overrides;
        let found_keys: HashSet<&str> = found.iter().map(|own| own.key.as_str()).collect();
        let kept = overrides.into_iter().zip(fates).filter_map(|(mut written, fate)| {
            let fault = fate.map(|key| written.key = key).err();
            let is_settled = fault.is_none() && base.fault.is_none();
            let is_order = || written.is_plain_list() && written.key.ends_with(keys::ITEMS);
            if is_settled && (found_keys.contains(&*written.key) || is_order()) {
                return None;
            }
            let made: Vec<_> = found.iter().filter(|own| fault.is_none() && own.overlaps(&written)).cloned().collect();
            (!is_settled || made.is_empty()).then_some(Kept { written, made, fault })
        });
        let kept: Vec<_> = kept.collect();
        let embedded = if kept.iter().any(|own| names_embedded(&own.written)) { embedded } else { Vec::new() };
        (effect, Self { base, kept, embedded })
    }

    /// Its base, as it was last read.
    pub fn base(&self) -> &Arc<Base> {
        &self.base
    }

    /// Whether the two would save one effect alike, if they had read their base at the same time.
    pub fn saves_like(&self, other: &Self) -> bool {
        let written = |variant: &Self| variant.kept.iter().map(|own| own.written.key.clone()).collect::<Vec<_>>();
        std::ptr::eq(self, other) || self.base.file == other.base.file && written(self) == written(other)
    }

    /// What to save `effect` as.
    pub fn file(&self, effect: &Effect) -> VariantFile {
        let Diff { speller, mut overrides } = Diff::between(&self.base.effect, effect);
        let mut still = Vec::new();
        for Kept { written, made, fault } in &self.kept {
            // One that was not applied gives way only to a new value for the very same thing.
            let is_meant =
                |own: &Override| if fault.is_some() { own.key == written.key } else { own.overlaps(written) };
            if overrides.iter().filter(|own| is_meant(own)).eq(made) {
                overrides.retain(|own| !is_meant(own));
                still.push(written.clone());
            } else if let Some(order) = overrides.iter_mut().find(|own| own.key == keys::ITEMS && is_meant(own))
                && let (Json::Array(old), Json::Array(new)) = (&written.value, &order.value)
            {
                order.value = reordered(old, new).into();
            }
        }
        let mut embedded = if still.iter().any(names_embedded) { self.embedded.clone() } else { Vec::new() };
        speller.embed(&mut overrides, &mut embedded);
        overrides.append(&mut still);
        // An item's overrides stand together whichever of them are kept, and the order of lists is applied as it was found.
        let is_in_base = |id: &str| id.parse().is_ok_and(|id| self.base.effect.item(id).is_some());
        // What is added starts in the order of the file, so that is the order that it has in the effect.
        let place = |id: &str| effect.all_items().position(|item| Ok(item.id()) == id.parse()).unwrap_or(1 << 16);
        overrides.sort_by_cached_key(|own| match own.key.split('/').collect::<Vec<_>>()[..] {
            [keys::ITEMS, item] if item.starts_with('+') && !is_in_base(&item[1..]) => {
                (2 << 32) + place(&item[1..]) as u64
            }
            [keys::ITEMS] | [keys::ITEMS, _, keys::ITEMS] => u64::MAX,
            [keys::ITEMS, item, ..] => item.trim_start_matches('+').parse::<u32>().map_or(1 << 32, u64::from),
            _ => 0,
        });
        VariantFile { base: self.base.file.clone(), overrides, embedded }
    }

    /// The keys of the overrides of one item or, for `None`, of the effect's own settings. It compares no other item.
    pub fn keys_of(&self, effect: &Effect, item: Option<u32>) -> Vec<String> {
        let mut diff = Diff::default();
        match item.and_then(|id| effect.item(id)) {
            Some(item) => diff.item(self.base.effect.item(item.id()), item),
            None => diff.settings(&self.base.effect, effect),
        }
        let prefix = item.map(|id| format!("{}/{id}/", keys::ITEMS));
        let kept = self.kept.iter().filter(|own| own.fault.is_none()).map(|own| &own.written.key);
        let kept = kept.filter(|key| prefix.as_ref().map_or(!key.starts_with(keys::ITEMS), |own| key.starts_with(own)));
        diff.overrides.into_iter().map(|own| own.key).chain(kept.cloned()).collect()
    }

    /// The same overrides on another base, or on a newer reading of this one.
    pub fn on_base(&self, effect: &Effect, base: Arc<Base>) -> (Effect, Self) {
        Self::open(base, self.file(effect))
    }

    /// The variant without the overrides whose keys `chosen` accepts.
    pub fn reverted(&self, effect: &Effect, chosen: &dyn Fn(&str) -> bool) -> (Effect, Self) {
        let mut file = self.file(effect);
        file.overrides.retain(|own| !chosen(&own.key));
        Self::open(self.base.clone(), file)
    }

    /// Moves the overrides whose keys `chosen` accepts into the base. Returns the variant on that changed base, which is
    /// the same effect as before. Those that cannot be applied stay in the variant.
    pub fn pushed(&self, effect: &Effect, chosen: &dyn Fn(&str) -> bool) -> (Effect, Self) {
        let mut file = self.file(effect);
        let mut moved: Vec<_> = file.overrides.iter().filter(|own| chosen(&own.key)).cloned().collect();
        let (changed, fates) = apply::apply(&self.base.effect, &mut moved, &file.embedded);
        let applied: HashSet<_> = fates.into_iter().flatten().collect();
        file.overrides.retain(|own| !applied.contains(&own.key));
        Self::open(Arc::new(Base { effect: changed, ..Base::clone(&self.base) }), file)
    }

    /// The key of each override that is not applied, and why. With no base to apply them to, there are none.
    pub fn faults(&self) -> impl Iterator<Item = (&str, Problem)> {
        self.kept.iter().filter(|_| self.base.fault.is_none()).filter_map(|Kept { written, fault, .. }| {
            let (severity, message) = fault.clone()?;
            let mut problem =
                Problem::error(&motefx_effect::Path::default().key("overrides").key(written.key.clone()), message);
            problem.severity = severity;
            Some((written.key.as_str(), problem))
        })
    }

    /// What is wrong with its base, and with those of its overrides that `effect` has not replaced.
    pub fn problems(&self, effect: &Effect) -> Vec<Problem> {
        if let Some(fault) = &self.base.fault {
            return vec![Problem::error(&motefx_effect::Path::default().key("base"), fault)];
        }
        let found = self.faults().next().map(|_| Diff::between(&self.base.effect, effect).overrides);
        let replaced: HashSet<_> = found.iter().flatten().map(|own| own.key.as_str()).collect();
        self.faults().filter(|(key, _)| !replaced.contains(key)).map(|(_, problem)| problem).collect()
    }

    /// Has each path that it holds, those in its base too, changed by `change`.
    pub fn change_paths(&mut self, change: &mut dyn FnMut(&mut String)) {
        let base = Arc::make_mut(&mut self.base);
        let mut change_asset = |asset: &mut Asset| {
            if let Asset::File(path) = asset {
                change(path);
            }
        };
        change_asset(&mut base.file);
        base.effect.each_asset(&mut |_, _, asset| change_asset(asset));
        base.effect.bakes.iter_mut().for_each(|bake| change(&mut bake.folder));
        let overrides = self.kept.iter_mut().flat_map(|kept| kept.made.iter_mut().chain([&mut kept.written]));
        for Override { key, value } in overrides {
            each_value(key, value, names_asset, &mut |json| match json {
                // A node's input may be an image or a link, and a link has no ending of a file.
                Json::String(path) if is_path(path) && Path::new(path).extension().is_some() => change(path),
                _ => {}
            });
        }
    }
}

fn names_embedded(own: &Override) -> bool {
    own.value.to_string().contains("\"embedded:")
}

/// The effect that a variant's file makes of its base, unless an override is broken.
pub(crate) fn resolve(base: &Effect, file: &VariantFile) -> Result<Effect, String> {
    let mut overrides = file.overrides.clone();
    let (effect, fates) = apply::apply(base, &mut overrides, &file.embedded);
    match overrides.iter().zip(fates).find_map(|(own, fate)| match fate {
        Err((motefx_effect::Severity::Error, why)) => Some((own, why)),
        _ => None,
    }) {
        Some((own, why)) => Err(format!("the override {}: {why}", motefx_effect::quoted(&own.key))),
        None => Ok(effect),
    }
}

impl Loader {
    /// Reads an effect or a variant that is in this loader's folder. `own` is its file, if it has one.
    ///
    /// A variant opens even if its base or an override is broken, so that it can be mended: see [`Opened::whole`].
    pub fn open(&mut self, contents: &[u8], own: Option<&Path>) -> Result<Opened, Error> {
        Ok(match Contents::parse(contents)? {
            Contents::Effect(effect) => Opened { effect: *effect, variant: None },
            Contents::Variant(file) => {
                let (effect, variant) = Variant::open(self.base(&file.base, own).into(), file);
                Opened { effect, variant: Some(variant) }
            }
        })
    }

    /// The variant as it should be saved in `folder`, as [`Loader::rebased`] gives its effect.
    pub fn rebased_variant(&mut self, variant: &Variant, folder: &Path) -> Variant {
        let (mut rebased, effect) = (variant.clone(), self.rebased(&variant.base.effect, folder));
        rebased.change_paths(&mut |path| *path = way_to(folder, &find_file(self.folder(), path)));
        Arc::make_mut(&mut rebased.base).effect = effect;
        rebased
    }
}
