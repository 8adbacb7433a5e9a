//! Turning each batch into triangles and a call.

use motefx_shader::Feature;

use super::{DrawCall, Lens, Triangles, paint, shapes};
use crate::{Batch, DrawData, Geometry, PlayError};

impl Triangles {
    /// Replaces its contents with `data` as `lens` sees it. Layers that distort the scene are left out.
    ///
    /// # Errors
    /// It stays empty if the triangles would take over 1 GiB, or more memory than there is.
    pub fn fill(&mut self, data: &DrawData, lens: &Lens) -> Result<(), PlayError> {
        self.clear();
        self.add_batches(data, lens).inspect_err(|_| self.clear())
    }

    fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.calls.clear();
    }

    fn add_batches(&mut self, data: &DrawData, lens: &Lens) -> Result<(), PlayError> {
        let batches = || data.batches().iter().filter(|batch| !batch.layer().distorts);
        let (vertices, indices) = batches().map(room_for).fold((0, 0), |sum, room| (sum.0 + room.0, sum.1 + room.1));
        self.make_room(vertices, indices)?;
        self.calls.reserve(data.batches().len());
        for batch in batches() {
            // An earlier strip whose colours change may have taken more than was counted.
            let (vertices, indices) = room_for(batch);
            self.make_room(vertices, indices)?;
            let start = self.indices.len() as u32;
            let paint = paint::Paint::new(batch, data.extra_rows(batch), lens);
            shapes::expand(data, batch, &paint, self)?;
            let (layer, indices) = (batch.layer(), start..self.indices.len() as u32);
            if !indices.is_empty() {
                self.calls.push(DrawCall {
                    program: batch.program.clone(),
                    layer_index: batch.layer_index,
                    indices,
                    texture: layer.texture,
                    blend: layer.material.blend,
                    filter: layer.material.filter,
                    repeats: paint.repeats(),
                    solid: layer.geometry.is_solid(),
                    order: layer.material.order,
                });
            }
        }
        Ok(())
    }
}

/// The vertices and indices that a batch becomes, unless a strip must be cut more finely.
fn room_for(batch: &Batch) -> (u64, u64) {
    let (vertices, indices) = match &batch.layer().geometry {
        Geometry::Mesh { mesh, .. } => (mesh.positions().len(), mesh.indices().len()),
        Geometry::Ring { segments, .. } => (8 * *segments as usize, 12 * *segments as usize),
        _ if batch.layer().shader.variant.has(Feature::Hollow) => (32, 96),
        _ if batch.layer().shader.variant.has(Feature::Trimmed) => (16, 42),
        Geometry::Point
        | Geometry::Sprite { .. }
        | Geometry::Billboard { .. }
        | Geometry::Line
        | Geometry::Strip { .. } => (4, 6),
    };
    let records = batch.records.len() as u64;
    (records * vertices as u64, records * indices as u64)
}
