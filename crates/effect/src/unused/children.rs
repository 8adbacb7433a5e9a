//! Unused settings of timing, bursts, sub-emitters and their children.

use super::{UnusedSettings, greatest};
use crate::model::{Emitter, Inherit, ModuleKind, Phase, Space, Spacing, SubEmitter, Trigger};
use crate::param::{Param, walk};
use crate::{Effect, Path};

const BORN_OF_PARENT: &str = "its parent's sub-emitter decides when it emits; switch on that one's own clock";

pub(super) fn mark(unused: &mut UnusedSettings, effect: &Effect, emitter: &Emitter) {
    let links = effect.links_to(emitter.id);
    let own_clock = links.iter().any(|link| link.runs_clock(effect));
    let follows_parent = links.iter().any(|link| link.runs_clock(effect) && link.trigger == Trigger::Birth);
    unused.mark(emitter.emission.cap == 0, "emission.when_full", "there is no cap");
    if links.is_empty() {
        unused.mark(
            emitter.space == Space::Local,
            "inherit_velocity",
            "in local space particles move with the emitter",
        );
    } else {
        unused.mark(true, "inherit_velocity", "its parent's sub-emitter sets what it inherits");
        let is_wake = follows_parent && emitter.emission.per_metre > 0.0;
        unused.mark(!is_wake, "emission.budget", "a game cannot emit from what an event starts");
        unused.mark(links.iter().all(|link| link.attach), "space", "its particles are in their parent's frame");
    }
    if own_clock {
        let is_still = !emitter.transform.position.is_keyed() && effect.ancestors(emitter.id).is_empty();
        unused.mark(
            is_still && !follows_parent,
            "emission.per_metre",
            "it stays where its event was, and has no keys to move it",
        );
        unused.mark_chosen(true, "emission.when_full", "on its own clock, a cap always stops births", false);
    }
    if own_clock || links.is_empty() {
        bursts(unused, emitter);
        unused.mark(emitter.launch.spacing != Spacing::Even, "launch.steps", "the spacing is not even");
    } else {
        counted_child(unused, emitter);
    }
    for (index, module) in emitter.modules.iter().enumerate() {
        if let ModuleKind::SubEmitter(link) = &module.kind {
            unused.within(Some(index), Path::default(), |unused| sub_emitter(unused, effect, link));
        }
    }
}

fn bursts(unused: &mut UnusedSettings, emitter: &Emitter) {
    for (index, burst) in emitter.emission.bursts.iter().enumerate() {
        unused.within(None, Path::default().key("emission").key("bursts").index(index), |unused| {
            unused.mark(burst.repeats == 0, "interval random_interval", "the burst does not repeat");
        });
    }
}

fn counted_child(unused: &mut UnusedSettings, emitter: &Emitter) {
    let rate = &emitter.emission.rate;
    let rate_was_chosen = greatest(rate, 0) > 0.0 && *rate != Emitter::default().emission.rate;
    unused.mark_chosen(true, "emission.rate", BORN_OF_PARENT, rate_was_chosen);
    unused.mark(true, "emission.per_metre emission.bursts timing.length", BORN_OF_PARENT);
    // A child's clock still times its keys.
    let timing = "timing.phase timing.delay timing.random_delay timing.period";
    unused.mark(!has_keys_beside_rate(emitter), timing, BORN_OF_PARENT);
    unused.mark(true, "launch.steps", "each child of an event has a place of its own");
}

fn has_keys_beside_rate(emitter: &Emitter) -> bool {
    let (mut emitter, mut keyed) = (emitter.clone(), false);
    emitter.emission = Default::default();
    walk(&mut emitter, &Path::default(), &mut |_, _, param| {
        keyed |= matches!(param, Param::Value(value) if value.is_keyed());
    });
    keyed
}

fn sub_emitter(unused: &mut UnusedSettings, effect: &Effect, link: &SubEmitter) {
    let child = link.emitter.0.and_then(|id| effect.item(id));
    unused.mark(link.trigger != Trigger::Path, "rate", "the trigger is not the path");
    unused.mark(link.trigger != Trigger::Collision, "collisions", "the trigger is not a collision");
    unused.mark(link.runs_clock(effect), "count", "the child's own emission says how many are born");
    let is_emitter = child.is_none_or(|item| item.as_emitter().is_some());
    unused.mark_chosen(!is_emitter, "own_clock", "a group or a nested effect always starts on its own clock", false);
    let waits_for_stop = child.is_some_and(|item| item.timing().phase == Phase::Stop);
    let never_starts = waits_for_stop && link.trigger == Trigger::Birth && link.runs_clock(effect);
    unused.mark_module(
        never_starts,
        "its child is in the stop phase, and a clock that a birth starts ends with the parent",
    );
    unused.mark(!link.attach, "follow_color end_with_parent", "the children are not attached");
    unused.mark(link.attach, "inherit_velocity", "attached children are carried by their parent's frame instead");
    unused.mark(link.align && link.inherit_rotation == Inherit::Never, "inherit_rotation", "align turns them at birth");
}
