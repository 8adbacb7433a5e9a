//! Effects that play, but show nothing or cost too much.

use motefx_effect::{Effect, Flattened, Problem};

use super::{Geometry, Layer, Plan};

/// Past this many triangles, an emitter alone can slow a modest graphics card.
const HEAVY_TRIANGLES: usize = 2_000_000;

pub fn check(
    effect: &Effect,
    listed: &Flattened,
    plans: &[Plan],
    capacities: &[usize],
    layers: &[Layer],
) -> Vec<Problem> {
    let mut warnings = effect.unseen_among(&listed.emitters);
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
