//! Settings that can do nothing as the rest of the effect stands, and emitters that can never be seen.
//!
//! The inspector disables these settings, the timeline leaves them alone, and `motefx check` names them.

mod children;
mod drawing;
mod emission;
mod grids;
mod layers;
mod motion;
mod shapes;
mod unseen;

use crate::model::{Emitter, Item, Lod, Projection};
use crate::param::{Param, Record};
use crate::problem::Step;
use crate::{Effect, Node, Path, Problem, Value};

/// The settings of an effect, or of one of its emitters, that nothing reads, each with the reason.
#[derive(Clone, Debug, Default)]
pub struct UnusedSettings {
    entries: Vec<Entry>,
    /// The module and the group that the rules are looking at.
    module: Option<usize>,
    group: Path,
}

#[derive(Clone, Debug)]
struct Entry {
    module: Option<usize>,
    path: Path,
    reason: &'static str,
    /// Whether the author chose it, where comparing it with the field's default cannot tell.
    chosen: Option<bool>,
}

impl UnusedSettings {
    /// Those among the effect's own settings. Its emitters are not looked at.
    pub fn of_effect(effect: &Effect) -> Self {
        let mut unused = Self::default();
        unused.mark(effect.seamless, "looping", "a seamless effect always loops");
        unused.mark_chosen(effect.seamless, "prewarm", "a seamless effect is always prewarmed", false);
        unused.mark(!effect.seamless && !effect.looping, "prewarm", "only a looping effect can be prewarmed");
        let is_prewarmed = effect.seamless || effect.looping && effect.prewarm;
        unused.mark(!is_prewarmed, "min_prewarm", "the effect is not prewarmed");
        unused.mark(effect.camera.is_none(), "display.framing", "with no saved camera, a bake always fits the effect");
        let flat = effect.camera.as_ref().is_some_and(|camera| camera.projection == Projection::Flat);
        unused.mark(flat, "camera.yaw camera.pitch", "a 2D view is always from the front");
        unused
    }

    /// Those of one emitter of `effect`, and of its modules.
    pub fn of_emitter(effect: &Effect, emitter: &Emitter) -> Self {
        let mut unused = Self::default();
        emission::mark(&mut unused, effect, emitter);
        grids::mark(&mut unused, emitter);
        drawing::mark(&mut unused, emitter);
        motion::mark(&mut unused, effect, emitter);
        unused.mark_lod(&emitter.lod);
        unused
    }

    /// Those of one emitter, group or part of `effect`. A group's members are not looked at.
    pub fn of_item(effect: &Effect, item: &Item) -> Self {
        if let Item::Emitter(emitter) = item {
            return Self::of_emitter(effect, emitter);
        }
        let mut unused = Self::default();
        unused.mark_lod(item.lod());
        unused
    }

    fn mark_lod(&mut self, lod: &Lod) {
        self.mark(lod.min_quality >= 1.0, "lod.low_density", "it plays only at full quality");
        let ends_first = lod.max_distance > 0.0 && lod.thin_distance >= lod.max_distance;
        self.mark(ends_first, "lod.thin_distance", "it is off by that distance");
    }

    /// Why a setting does nothing, or `None` if it can act. `path` starts from the module at the index `module`, or
    /// else from the emitter or the effect. A setting inside an unused group is unused too.
    pub fn reason(&self, module: Option<usize>, path: &Path) -> Option<&'static str> {
        let steps = path.steps();
        let covers = |entry: &&Entry| entry.module == module && steps.starts_with(&entry.path.steps());
        self.entries.iter().find(covers).map(|entry| entry.reason)
    }

    /// Marks settings if `applies`. `names` holds dotted paths with spaces between them.
    fn mark(&mut self, applies: bool, names: &'static str, reason: &'static str) {
        for name in names.split(' ').filter(|_| applies) {
            let path = name.split_terminator('.').fold(self.group.clone(), |path, key| path.key(key));
            self.entries.push(Entry { module: self.module, path, reason, chosen: None });
        }
    }

    fn mark_chosen(&mut self, applies: bool, names: &'static str, reason: &'static str, chosen: bool) {
        let first = self.entries.len();
        self.mark(applies, names, reason);
        self.entries[first..].iter_mut().for_each(|entry| entry.chosen = Some(chosen));
    }

    /// Marks the module in hand as a whole.
    fn mark_module(&mut self, applies: bool, reason: &'static str) {
        self.mark_chosen(applies, "", reason, true);
    }

    fn within(&mut self, module: Option<usize>, group: Path, rules: impl FnOnce(&mut Self)) {
        (self.module, self.group) = (module, group);
        rules(self);
        (self.module, self.group) = (None, Path::default());
    }
}

impl Entry {
    /// A warning, if the author set it. `record` is what its path starts from, and lies at `place`.
    fn warning(&self, record: &mut dyn Record, place: &Path) -> Option<Problem> {
        let steps = self.path.steps();
        self.chosen
            .unwrap_or_else(|| is_set(record, &steps))
            .then(|| Problem::warning(&self.path.within(place), format!("this does nothing: {}", self.reason)))
    }
}

impl Effect {
    /// A warning for each setting that was given a value and can do nothing. Hidden emitters and modules that are
    /// switched off are left out.
    pub fn unused_settings(&self) -> Vec<Problem> {
        let mut copy = self.clone();
        let own = UnusedSettings::of_effect(self).entries;
        let mut warnings: Vec<_> = own.iter().filter_map(|entry| entry.warning(&mut copy, &Path::default())).collect();
        let mut shown: Vec<bool> = Vec::new();
        for Node { item, place, parent, .. } in self.nodes() {
            shown.push(item.enabled() && parent.is_none_or(|at| shown[at]));
            if shown.last() != Some(&true) {
                continue;
            }
            let Item::Emitter(emitter) = &mut item.clone() else {
                let own = UnusedSettings::of_item(self, item).entries;
                warnings.extend(own.iter().filter_map(|entry| entry.warning(&mut item.clone(), &place)));
                continue;
            };
            for entry in UnusedSettings::of_emitter(self, emitter).entries {
                warnings.extend(match entry.module {
                    None => entry.warning(emitter, &place),
                    Some(module) if emitter.modules[module].enabled => {
                        entry.warning(&mut emitter.modules[module], &place.key("modules").index(module))
                    }
                    Some(_) => None,
                });
            }
        }
        warnings
    }
}

/// Whether the field at the end of `steps` differs from its default.
fn is_set(record: &mut dyn Record, steps: &[&Step]) -> bool {
    let [Step::Key(key), rest @ ..] = steps else { return false };
    let (mut set_within, mut is_here) = (false, false);
    record.visit(&mut |info, param| match (param, rest) {
        (Param::Group(group), _) if info.flattened => set_within |= is_set(group, steps),
        _ if info.name != key => {}
        (_, []) => is_here = true,
        (Param::Group(group), _) => set_within |= is_set(group, rest),
        (Param::List(list), [Step::Index(index), rest @ ..]) => {
            set_within |= list.item(*index).is_some_and(|item| is_set(item, rest));
        }
        (Param::Optional(optional), _) => set_within |= optional.item(0).is_some_and(|group| is_set(group, rest)),
        _ => {}
    });
    set_within || is_here && !record.is_default(key)
}

/// The most that one component of a value ever is, before any parameter multiplies it.
fn greatest(value: &Value, component: usize) -> f32 {
    value.channels().map(|channel| channel.extent().1[component]).fold(f32::MIN, f32::max)
}
