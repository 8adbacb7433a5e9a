//! Unused settings of births and events.

use super::{UnusedSettings, greatest};
use crate::model::{Emitter, ModuleKind, Response, Solid, Space, Spacing, Trigger, Volume};
use crate::param::{Param, walk};
use crate::{Effect, Path};

const BORN_OF_PARENT: &str = "its parent's sub-emitter decides when it emits";

pub(super) fn mark(unused: &mut UnusedSettings, effect: &Effect, emitter: &Emitter) {
    if effect.is_child(emitter.id) {
        child(unused, emitter);
    } else {
        own_births(unused, emitter);
    }
    super::shapes::mark(unused, emitter);
    for (index, module) in emitter.modules.iter().enumerate() {
        unused.within(Some(index), Path::default(), |unused| events(unused, &module.kind));
    }
}

fn child(unused: &mut UnusedSettings, emitter: &Emitter) {
    let rate = &emitter.emission.rate;
    let rate_was_chosen = greatest(rate, 0) > 0.0 && *rate != Emitter::default().emission.rate;
    unused.mark_chosen(true, "emission.rate", BORN_OF_PARENT, rate_was_chosen);
    unused.mark(true, "emission.per_metre emission.bursts emission.budget timing.length", BORN_OF_PARENT);
    // A child's clock still times its keys.
    unused.mark(!has_keys_beside_rate(emitter), "timing.phase timing.delay timing.period", BORN_OF_PARENT);
    unused.mark(true, "inherit_velocity", "its parent's sub-emitter sets what it inherits");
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

fn own_births(unused: &mut UnusedSettings, emitter: &Emitter) {
    for (index, burst) in emitter.emission.bursts.iter().enumerate() {
        unused.within(None, Path::default().key("emission").key("bursts").index(index), |unused| {
            unused.mark(burst.repeats == 0, "interval", "the burst does not repeat");
        });
    }
    unused.mark(emitter.space == Space::Local, "inherit_velocity", "in local space particles move with the emitter");
    unused.mark(emitter.launch.spacing != Spacing::Even, "launch.steps", "the spacing is not even");
}

fn events(unused: &mut UnusedSettings, module: &ModuleKind) {
    if let ModuleKind::SubEmitter(link) = module {
        unused.mark(link.trigger != Trigger::Path, "rate", "the trigger is not the path");
        unused.mark(link.trigger != Trigger::Collision, "collisions", "the trigger is not a collision");
    } else if let ModuleKind::Collider(collider) = module {
        unused.mark(collider.response != Response::Bounce, "bounce friction", "particles do not bounce off it");
        volume(unused, &collider.volume);
    } else if let ModuleKind::GameColliders(colliders) = module {
        unused.mark(colliders.response != Response::Bounce, "bounce friction", "particles do not bounce off them");
    } else if let ModuleKind::KillVolume(region) = module {
        volume(unused, &region.volume);
    }
}

fn volume(unused: &mut UnusedSettings, volume: &Volume) {
    let still_ball = matches!(volume.shape, Solid::Sphere(_)) && !volume.rotation.is_animated();
    unused.mark(still_ball, "rotation", "a sphere is the same at any angle");
}
