//! Unused settings of the modules that move particles.

use super::UnusedSettings;
use crate::model::{Emitter, LimitAxis, ModuleKind, PathModule};
use crate::{Effect, Path, Value};

const OWN_AXES: &str = "it uses each particle's own axes";
const NO_RANGE: &str = "it has no range, so it never weakens";

pub(super) fn mark(unused: &mut UnusedSettings, effect: &Effect, emitter: &Emitter) {
    for (index, module) in emitter.modules.iter().enumerate() {
        unused.within(Some(index), Path::default(), |unused| {
            let is_loose = matches!(module.kind, ModuleKind::Homing(_))
                && !effect.links_to(emitter.id).iter().any(|link| link.attach);
            unused.mark(is_loose, "chases_parent", "the emitter is not attached to a parent");
            mover(unused, &module.kind);
        });
    }
}

fn is_zero(value: &Value) -> bool {
    value.as_constant() == Some([0.0; 4])
}

fn mover(unused: &mut UnusedSettings, module: &ModuleKind) {
    if let ModuleKind::Force(force) = module {
        unused.mark(force.own_axes && is_zero(&force.range), "frame", OWN_AXES);
        unused.mark(force.acceleration.max.is_none(), "redraw", "the acceleration is not random");
        unused.mark(is_zero(&force.range), "position", NO_RANGE);
    } else if let ModuleKind::VelocityOverLife(velocity) = module {
        unused.mark(velocity.own_axes, "frame", OWN_AXES);
    } else if let ModuleKind::Attractor(attractor) = module {
        unused.mark(is_zero(&attractor.range), "falloff", NO_RANGE);
    } else if let ModuleKind::SpeedLimit(limit) = module {
        unused.mark(limit.axis == LimitAxis::All, "frame own_axes", "it limits the whole speed");
        unused.mark(limit.axis != LimitAxis::All && limit.own_axes, "frame", OWN_AXES);
    } else if let ModuleKind::Path(own) = module {
        path(unused, own);
    }
}

fn path(unused: &mut UnusedSettings, path: &PathModule) {
    unused.mark_chosen(path.points.is_empty(), "relative", "the path has no points", true);
    unused.mark(path.relative, "frame", "its points are offsets from where each particle is born");
    unused.mark(path.segments() < 2, "smooth even_speed", "the path is one straight line");
    unused.mark(path.segments() >= 2 && !path.has_known_length(), "even_speed", "a parameter moves one of its points");
    unused.mark(!path.has_radius(), "radius_curve angle spin", "particles keep to the middle of the path");
}
