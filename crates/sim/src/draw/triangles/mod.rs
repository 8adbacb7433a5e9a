//! Draw data as plain triangles, for an engine that has no particle shaders of its own.

#[cfg(not(web_package))]
mod coverage;
mod fill;
mod lens;
mod paint;
mod path;
mod ring;
mod shapes;
mod strips;
mod trim;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
#[cfg(not(web_package))]
pub use coverage::PixelCounter;
pub use lens::Lens;
use motefx_effect::model::{Blend, Filter};

use crate::{PlayError, Program};

/// The most that one frame's vertices and indices may take. Many copies of a large mesh could otherwise take terabytes.
const MOST_BYTES: u64 = 1 << 30;

/// A corner of a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// Where it is in the world.
    pub position: [f32; 3],
    /// Its place in the whole texture, from the top left, with tiling, scrolling and the flipbook's cell applied.
    pub uv: [f32; 2],
    /// Linear light, which passes 1 where the intensity does, and straight alpha. It multiplies the texture.
    pub color: [f32; 4],
}

/// Triangles that share their render state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawCall {
    /// The effect that they are of.
    pub program: Arc<Program>,
    /// The place of their layer in the program's.
    pub layer_index: usize,
    /// Where they are in [`Triangles::indices`].
    pub indices: Range<u32>,
    /// The texture's place in [`Program::textures`]. Without one it is white.
    pub texture: Option<usize>,
    /// How they combine with what is behind them.
    pub blend: Blend,
    /// How the texture is enlarged.
    pub filter: Filter,
    /// Whether the texture repeats along U and V. Otherwise it is clamped.
    pub repeats: [bool; 2],
    /// Whether they write depth and leave out faces that wind clockwise. Otherwise they do neither.
    pub solid: bool,
    /// The authored order, which the calls of one effect are sorted by.
    pub order: f32,
}

/// Vertices, indices and a draw list that any engine can submit. Keep one and refill it each frame: it allocates only
/// when it has more to hold than ever before.
#[derive(Debug, Default)]
pub struct Triangles {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    calls: Vec<DrawCall>,
}

impl Triangles {
    /// No triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes room for this many more.
    fn make_room(&mut self, vertices: u64, indices: u64) -> Result<(), PlayError> {
        let bytes = (self.vertices.len() as u64 + vertices) * size_of::<Vertex>() as u64
            + (self.indices.len() as u64 + indices) * size_of::<u32>() as u64;
        let has_room = bytes <= MOST_BYTES
            && self.vertices.try_reserve(vertices as usize).is_ok()
            && self.indices.try_reserve(indices as usize).is_ok();
        if has_room { Ok(()) } else { Err(PlayError::OutOfMemory(bytes)) }
    }

    /// The vertices of every call.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three places in [`Self::vertices`] for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// What to draw, in order. None is empty.
    pub fn calls(&self) -> &[DrawCall] {
        &self.calls
    }

    /// The corners are bottom left, bottom right, top left and top right.
    fn add_quad(&mut self, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
}
