//! Baking vectors that lead towards a mesh or around it.

use glam::Vec3;
use motefx_effect::Samples;
use motefx_effect::model::FieldFlow;

use super::nearest::NearestPoints;

/// From `gathering` cells away, a flow around the mesh only leads towards it.
pub(super) fn bake(nearest: &NearestPoints, flow: FieldFlow, gathering: f32) -> (Samples, Vec<i16>) {
    let vector = |sample: usize| {
        let (offset, face) = nearest.offset(sample);
        let (away, distance) = (offset.normalize_or_zero(), offset.length());
        match flow {
            // It eases off over the last cell, so that particles can settle.
            FieldFlow::Towards => -away * distance.min(1.0),
            FieldFlow::Around => {
                // Both sides of a surface go the same way round.
                let normal = if distance < 0.5 { face } else { away * away.dot(face).signum() };
                let pull = (distance / gathering).min(1.0);
                Vec3::Y.cross(normal) * (1.0 - pull) - away * pull
            }
        }
    };
    (Samples::Vectors, (0..nearest.count()).flat_map(|sample| super::stored(vector(sample))).collect())
}
