//! Rules for what is attached to a parent particle.

use crate::model::{Emitter, Frame, ModuleKind};
use crate::{Effect, Path, Problem};

/// `path` is the emitter's.
pub(super) fn check(effect: &Effect, emitter: &Emitter, path: &Path, problems: &mut Vec<Problem>) {
    let is_attached = effect.links_to(emitter.id).iter().any(|link| link.attach);
    for (index, module) in emitter.modules.iter().enumerate().filter(|(_, module)| module.enabled) {
        let path = path.key("modules").index(index);
        if let ModuleKind::SubEmitter(link) = &module.kind
            && link.attach
            && link.emitter.0.is_some()
            && effect
                .all_emitters()
                .flat_map(Emitter::active_links)
                .filter(|other| other.emitter == link.emitter)
                .count()
                > 1
        {
            let message =
                "what is attached has one parent, but another sub-emitter names it too; give each a copy of its own";
            problems.push(Problem::error(&path.key("attach"), message));
        }
        if is_attached && is_placed_outside(&module.kind) {
            let message = "attached particles know only their parent's frame, so this moves with each parent; \
                           set its frame to the emitter, or do not attach them";
            problems.push(Problem::warning(&path, message));
        }
    }
}

fn is_placed_outside(module: &ModuleKind) -> bool {
    module
        .frame_of_places()
        .is_some_and(|frame| frame == Frame::World || (frame == Frame::Effect && module.is_collider()))
}
