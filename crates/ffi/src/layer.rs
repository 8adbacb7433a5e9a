//! What does not change about the way that an emitter is drawn.

use motefx_effect::model::{Blend, Filter, Material};
use motefx_sim::{DrawShape, Geometry, Layer};

use crate::pointers::start_of;

/// Samples in each row of a layer's ramps.
pub const MOTEFX_RAMP_WIDTH: usize = 256;

/// How colour combines with what is behind it, in linear light. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum MotefxBlend {
    /// colour * alpha + behind * (1 - alpha)
    Alpha = 0,
    /// colour * alpha + behind
    Additive = 1,
    /// As alpha, but the texture's colour is already multiplied by its own alpha.
    Premultiplied = 2,
    /// behind * (colour * alpha + 1 - alpha)
    Multiply = 3,
    /// behind - colour * alpha, held at 0
    Subtract = 4,
    /// colour * alpha + behind * (1 - colour * alpha)
    Screen = 5,
    /// colour, whatever its alpha
    Opaque = 6,
}

/// The render state that a layer, or a call of plain triangles, needs. It never grows; the structs that hold it do.
#[repr(C)]
pub struct MotefxRenderState {
    /// For `motefx_effect_texture`, or -1 for plain white.
    pub texture: i32,
    /// How it combines with what is behind it.
    pub blend: MotefxBlend,
    /// Higher orders draw later. Every list is already sorted by it.
    pub order: f32,
    /// Whether the texture is enlarged as sharp squares, and not smoothly.
    pub nearest: bool,
    /// Whether the texture repeats along U and V. Otherwise it is clamped.
    pub repeats: [bool; 2],
    /// Whether it writes depth and leaves out faces that wind clockwise. Otherwise it does neither.
    pub solid: bool,
}

/// An emitter's particles, or their trails.
#[repr(C)]
pub struct MotefxLayer {
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// What each record becomes.
    pub shape: DrawShape,
    /// Its texture and blend. In a flipbook, it is each frame that repeats.
    pub state: MotefxRenderState,
    /// The place on a quad that sits on the particle, in widths to the right and heights up from its middle.
    pub pivot: [f32; 2],
    /// The least and the most pixels of a sprite whose size is in metres.
    pub pixels: [f32; 2],
    /// Multiplies the texture's coordinates.
    pub tiling: [f32; 2],
    /// The flipbook's columns and rows, which are 1 without one.
    pub grid: [u32; 2],
    /// How many of its cells are used, row by row from the top left.
    pub frame_count: u32,
    /// The texture whose red times alpha multiplies alpha, or -1. It always repeats.
    pub mask: i32,
    /// Multiplies the mask's coordinates.
    pub mask_tiling: [f32; 2],
    /// Four rows of MOTEFX_RAMP_WIDTH times four numbers, or null if it is neither gradient-mapped nor eroded. Two rows
    /// hold the ends of the gradient map's random range (sRGB and alpha, by brightness), and two hold those of the
    /// erosion threshold (the first number of each four, by life).
    pub ramps: *const f32,
    /// The mesh's positions, three numbers each, or null.
    pub mesh_positions: *const f32,
    /// Its normals, three numbers each.
    pub mesh_normals: *const f32,
    /// Its texture coordinates, two numbers each.
    pub mesh_uvs: *const f32,
    /// How many there are of each of those.
    pub mesh_vertex_count: usize,
    /// Three vertex numbers for each of its triangles.
    pub mesh_indices: *const u32,
    /// The length of `mesh_indices`.
    pub mesh_index_count: usize,
    /// Whether each frame fades into the next.
    pub blends_frames: bool,
    /// Whether the last frame fades into the first, rather than holding.
    pub frames_loop: bool,
    /// Whether the texture is recoloured by its brightness.
    pub gradient_mapped: bool,
    /// Whether the texture is eaten away as particles age.
    pub eroded: bool,
    /// Whether it shifts what is behind it, and draws no colour.
    pub distorts: bool,
    /// The mesh's colours, four numbers each (linear light and straight alpha), or null if it is white.
    pub mesh_colors: *const f32,
}

impl MotefxRenderState {
    pub(crate) fn new(layer: &Layer, repeats: [bool; 2]) -> Self {
        Self {
            texture: index_or_none(layer.texture),
            blend: match layer.material.blend {
                Blend::Additive => MotefxBlend::Additive,
                Blend::Premultiplied => MotefxBlend::Premultiplied,
                Blend::Multiply => MotefxBlend::Multiply,
                Blend::Subtract => MotefxBlend::Subtract,
                Blend::Screen => MotefxBlend::Screen,
                Blend::Opaque => MotefxBlend::Opaque,
                Blend::Alpha => MotefxBlend::Alpha,
            },
            order: layer.material.order,
            nearest: layer.material.filter == Filter::Nearest,
            repeats,
            solid: layer.geometry.is_solid(),
        }
    }
}

impl MotefxLayer {
    pub(crate) const FIRST_SIZE: usize = std::mem::offset_of!(Self, mesh_colors);

    pub(crate) fn new(layer: &Layer, ramps: &[f32]) -> Self {
        let material = &layer.material;
        let flipbook = material.flipbook.as_ref().filter(|_| layer.texture.is_some());
        let (positions, normals, uvs, colors, indices) = if let Geometry::Mesh { mesh, .. } = &layer.geometry {
            (mesh.positions(), mesh.normals(), mesh.uvs(), mesh.colors(), mesh.indices())
        } else {
            Default::default()
        };
        Self {
            emitter: layer.emitter,
            shape: layer.geometry.shape(),
            state: MotefxRenderState::new(layer, layer.repeats),
            pivot: if let Geometry::Billboard { pivot, .. } = layer.geometry { pivot } else { [0.0; 2] },
            pixels: if let Geometry::Sprite { pixels, .. } = layer.geometry { pixels } else { [0.0; 2] },
            tiling: material.tiling,
            grid: flipbook.map_or([1; 2], |flipbook| [flipbook.columns, flipbook.rows]),
            frame_count: flipbook.map_or(1, |flipbook| flipbook.frame_count()),
            mask: index_or_none(layer.mask),
            mask_tiling: material.mask.as_ref().map_or([1.0; 2], |mask| mask.tiling),
            ramps: start_of(ramps),
            mesh_positions: start_of(positions.as_flattened()),
            mesh_normals: start_of(normals.as_flattened()),
            mesh_uvs: start_of(uvs.as_flattened()),
            mesh_vertex_count: positions.len(),
            mesh_indices: start_of(indices),
            mesh_index_count: indices.len(),
            blends_frames: flipbook.is_some_and(|flipbook| flipbook.blend_frames),
            frames_loop: layer.flipbook_loops,
            gradient_mapped: material.gradient_map.is_some(),
            eroded: material.erosion.is_some(),
            distorts: layer.distorts,
            mesh_colors: start_of(colors.as_flattened()),
        }
    }
}

fn index_or_none(index: Option<usize>) -> i32 {
    index.map_or(-1, |index| index as i32)
}

/// What [`MotefxLayer::ramps`] points to.
pub(crate) fn ramps(material: &Material) -> Vec<f32> {
    let profiles =
        [material.gradient_map.as_ref().map(|map| &map.gradient), material.erosion.as_ref().map(|eaten| &eaten.curve)];
    if profiles == [None; 2] {
        return Vec::new();
    }
    let rows = profiles.into_iter().flat_map(|profile| {
        [profile.map(|profile| &profile.min), profile.map(|profile| profile.max.as_ref().unwrap_or(&profile.min))]
    });
    let samples = rows.flat_map(|track| {
        let at = move |step| track.map_or([0.0; 4], |track| track.sample(step as f32 / (MOTEFX_RAMP_WIDTH - 1) as f32));
        (0..MOTEFX_RAMP_WIDTH).flat_map(at)
    });
    samples.map(|number| number.clamp(0.0, 1.0)).collect()
}
