//! Effects that play, but show nothing or cost too much.

use motefx_effect::model::Inherit;
use motefx_effect::{Effect, Flattened, Problem};

use super::flatten::FlatEmitter;
use super::{Geometry, Layer, Plan, links};
use crate::modules::SubEmitter;

/// Past this many triangles, an emitter alone can slow a modest graphics card.
const HEAVY_TRIANGLES: usize = 2_000_000;

pub fn check(
    effect: &Effect,
    (listed, flat): (&Flattened, &[FlatEmitter<'_>]),
    plans: &[Plan],
    capacities: &[usize],
    layers: &[Layer],
) -> Vec<Problem> {
    let mut warnings = effect.unseen_among(&listed.emitters);
    for (plan, own) in plans.iter().zip(flat).filter(|(plan, _)| plan.marker.is_none() && capacities[plan.index] > 0) {
        if links::outlasts_period(own) && !links::reads_keys_once(plan, own) {
            let message = "the keys of the group that an event starts go by this period too, and begin again with it; \
                           give that group a length";
            warnings.push(Problem::warning(&plan.place.key("timing"), message));
        }
        let is_unturned = |link: &SubEmitter| link.inherit[1] == Inherit::Never && own.starts_with(&flat[link.child]);
        if plan.children.iter().any(is_unturned) {
            let message = "its children do not turn with the group that an event starts; \
                           take its orientation from the emitter, or have them inherit its rotation";
            warnings.push(Problem::warning(&plan.place.key("orientation"), message));
        }
    }
    for layer in layers {
        let (triangles, key) = match &layer.geometry {
            Geometry::Mesh { mesh, .. } => (mesh.indices().len() / 3, "mesh"),
            Geometry::Ring { segments, .. } => (4 * *segments as usize, "segments"),
            Geometry::Point
            | Geometry::Sprite { .. }
            | Geometry::Billboard { .. }
            | Geometry::Line
            | Geometry::Strip { .. } => continue,
        };
        let particles = capacities[layer.emitter];
        if triangles.saturating_mul(particles) > HEAVY_TRIANGLES {
            let message =
                format!("{triangles} triangles times {particles} particles is heavy; use a simpler mesh or fewer");
            warnings.push(Problem::warning(&plans[layer.emitter].place.key("renderer").key(key), message));
        }
    }
    warnings
}
