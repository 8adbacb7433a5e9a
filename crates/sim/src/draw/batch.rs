//! One entry of the draw list.

use std::ops::Range;
use std::sync::Arc;

use crate::{Layer, Program, Shading};

/// Records that one call can draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The effect that they are of.
    pub program: Arc<Program>,
    /// The place of their layer in the program's.
    pub layer_index: usize,
    /// Where they are: in [`DrawData::strip_points`](crate::DrawData::strip_points) for a strip, and otherwise in [`DrawData::particles`](crate::DrawData::particles).
    pub records: Range<u32>,
    /// Where their details begin in [`DrawData::details`](crate::DrawData::details), if they have any. Each record
    /// has [`details_per_record`](motefx_shader::Variant::details_per_record) of them.
    pub first_detail: Option<u32>,
    /// The layer's values as they are now.
    pub shading: Shading,
    /// Where [`DrawData::extra_rows`](crate::DrawData::extra_rows) finds the rest of a layered material's values.
    pub(crate) first_row: u32,
    /// What places it among a game's own things: see [`DrawData::fill_around`](crate::DrawData::fill_around). It never
    /// rises from one batch to the next.
    pub depth: f32,
}

impl Batch {
    /// How the records are drawn.
    pub fn layer(&self) -> &Layer {
        &self.program.layers()[self.layer_index]
    }
}
