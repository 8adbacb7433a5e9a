//! Unused settings of births and events.

use super::UnusedSettings;
use crate::model::{Emitter, ModuleKind, Response, Solid, Volume};
use crate::{Effect, Path};

pub(super) fn mark(unused: &mut UnusedSettings, effect: &Effect, emitter: &Emitter) {
    super::children::mark(unused, effect, emitter);
    super::shapes::mark(unused, emitter);
    for (index, module) in emitter.modules.iter().enumerate() {
        unused.within(Some(index), Path::default(), |unused| events(unused, &module.kind));
    }
}

fn events(unused: &mut UnusedSettings, module: &ModuleKind) {
    if let ModuleKind::Collider(collider) = module {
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
