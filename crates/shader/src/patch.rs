//! The base meshes of rings, smoothed strips and billboards with moved corners.

use std::sync::Arc;

use motefx_effect::Mesh;
use motefx_effect::model::Corners;

use crate::Surface;

/// What takes the place of the plain quad, if anything does.
pub(crate) fn patch(surface: &Surface<'_>) -> Option<Arc<Mesh>> {
    // Seen from the front, a ring's U runs the other way from a quad's.
    let (columns, rows, corners) = match (surface.ring_segments, surface.smoothing, surface.corners) {
        (1.., ..) => (surface.ring_segments, 2, [2, 1, 0, 3, 1, 2]),
        (_, 2.., _) | (.., Some(_)) => (surface.smoothing, 1, [0, 1, 2, 2, 1, 3]),
        (.., None) => return None,
    };
    let (mut positions, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for row in 0..=rows {
        for column in 0..=columns {
            let (u, up) = (column as f32 / columns as f32, row as f32 / rows as f32);
            let [x, y] = match surface.corners {
                Some(_) => Corners::places(surface.corners)[positions.len() % 4],
                None => [u - 0.5, up - 0.5],
            };
            if row < rows && column < columns {
                let first = positions.len() as u32;
                indices.extend(corners.map(|corner| first + corner % 2 + corner / 2 * (columns + 1)));
            }
            positions.push([x, y, 0.0]);
            uvs.push([u, 1.0 - up]);
        }
    }
    let normals = vec![[0.0, 0.0, 1.0]; positions.len()];
    Mesh::new(positions, normals, uvs, indices).ok().map(Arc::new)
}
