//! Effects that play, but show nothing or cost too much.

use motefx_effect::model::{Emitter, Renderer};
use motefx_effect::{Effect, Path, Problem, Value};

use super::Plan;
use crate::{Geometry, Layer};

/// Past this many triangles, an emitter alone can slow a modest graphics card.
const HEAVY_TRIANGLES: usize = 2_000_000;

pub fn check(effect: &Effect, plans: &[Plan], capacities: &[usize], layers: &[Layer]) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for (plan, emitter) in plans.iter().zip(&effect.emitters).filter(|(_, emitter)| emitter.enabled) {
        let drawn = layers.iter().any(|layer| layer.emitter == plan.index);
        if let Some((key, cause)) = why_unseen(emitter, plan, capacities[plan.index], drawn) {
            warnings.push(Problem::warning(
                &Path::emitter(plan.index).key(key),
                format!("the emitter shows nothing: {cause}"),
            ));
        }
    }
    for layer in layers {
        let Geometry::Mesh { mesh, .. } = &layer.geometry else { continue };
        let (triangles, particles) = (mesh.indices().len() / 3, capacities[layer.emitter]);
        if triangles.saturating_mul(particles) > HEAVY_TRIANGLES {
            let message =
                format!("{triangles} triangles times {particles} particles is heavy; use a simpler mesh or fewer");
            warnings.push(Problem::warning(&Path::emitter(layer.emitter).key("renderer").key("mesh"), message));
        }
    }
    warnings
}

fn why_unseen(emitter: &Emitter, plan: &Plan, capacity: usize, drawn: bool) -> Option<(&'static str, &'static str)> {
    let always_zero =
        |value: &Value, component: usize| value.channels().all(|channel| channel.extent().1[component] <= 0.0);
    let sized = !matches!(emitter.renderer, Renderer::Point(_) | Renderer::Line(_));
    if capacity == 0 {
        let cause =
            if plan.is_child { "the sub-emitter that names it never fires" } else { "it has no rate and no burst" };
        Some(("emission", cause))
    } else if always_zero(&emitter.lifetime, 0) {
        Some(("lifetime", "its lifetime is 0"))
    } else if !plan.children.is_empty() {
        None
    } else if !drawn {
        Some(("renderer", "it has no particle type, trail or sub-emitter"))
    } else if sized && always_zero(&emitter.size, 0) {
        Some(("size", "its size is 0"))
    } else if always_zero(&emitter.opacity, 0) {
        Some(("opacity", "its opacity is 0"))
    } else {
        always_zero(&emitter.color, 3).then_some(("color", "its colour is fully transparent"))
    }
}
