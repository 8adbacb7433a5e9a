//! Trimming a quad to a polygon round what its frame shows. `wgsl/trim.wgsl` reads the tables that are made here.
//!
//! The polygon has sixteen sides whose directions are fixed, so widening it and joining two frames are sums and minima.

use std::sync::Arc;

use motefx_effect::model::Material;
use motefx_effect::{Asset, Mesh};

use crate::texture::Ramp;
use crate::{BaseMesh, DrawShape, Feature, LayerShader, Texels};

/// A layer with room for more particles than this keeps its quads. So many can only be small, and then vertices cost
/// more than pixels.
pub const MOST_TRIMMED: usize = 1024;

/// The corners of a trimmed layer's base mesh, anticlockwise from the bottom. Its direction is all that is read of each.
/// A hollow one has them again, a quarter as far out, for its hole.
#[rustfmt::skip]
pub const POLYGON: [[f32; 2]; 16] = [
    [0.125, -0.5], [0.375, -0.4375], [0.4375, -0.375], [0.5, -0.125],
    [0.5, 0.125], [0.4375, 0.375], [0.375, 0.4375], [0.125, 0.5],
    [-0.125, 0.5], [-0.375, 0.4375], [-0.4375, 0.375], [-0.5, 0.125],
    [-0.5, -0.125], [-0.4375, -0.375], [-0.375, -0.4375], [-0.125, -0.5],
];
/// Its triangles. All but the first two have no area where nothing is cut off.
#[rustfmt::skip]
const POLYGON_INDICES: [u32; 42] = [
    0, 4, 8, 0, 8, 12,
    0, 2, 4, 4, 6, 8, 8, 10, 12, 12, 14, 0,
    0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 11, 12, 12, 13, 14, 14, 15, 0,
];

/// The outlines of a texture's frames, as a material's `outlines` hold them. Corners go top left, top right, bottom left,
/// bottom right, and `x` and `y` are measured inward from the corner, in widths and heights of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlines<'a> {
    /// The width and height of a frame in texels.
    pub size: [u16; 2],
    /// How many of its mipmaps, with the largest, come of halving evenly. It is 0 if no mipmaps are read.
    pub even_mipmaps: u8,
    /// How many outlines each frame has. The first holds every texel that shows at all. The others leave out ever more
    /// of a faint rim, but in an eroded material the last four leave out only what erosion takes.
    pub levels: u8,
    /// How many neighbouring frames share their outlines.
    pub sharing: u8,
    /// In a file, the number of particles whose faint rims are taken not to add up. In a layer, how much a fragment that
    /// is left out may have changed a pixel, in 255ths of an 8-bit step.
    pub tolerance: u8,
    /// For each level after the first, the greatest alpha of the texels that it leaves out.
    pub alphas: [u8; 8],
    /// Likewise the most light that it leaves out, in 255ths of that alpha.
    pub lights: [u8; 8],
    /// For each of the first eight levels, the radius that is clear round the middle of every frame, in 255ths.
    pub holes: [u8; 8],
    /// For each outline, the clear margins at the left, top, right and bottom, and then the least `x + y` at each corner,
    /// in 256ths.
    pub cuts: &'a [[u8; 8]],
    /// Likewise the least `x + 2y` at each corner, and then the least `2x + y`, in 170ths.
    pub bevels: &'a [[u8; 8]],
}

impl Outlines<'_> {
    /// The most outlines of one texture, which are as many as a file's longest text holds.
    pub const MOST: usize = (motefx_effect::limits::TEXT_BYTES / 4 * 3 - 40) / 16;

    /// Stores them in the material whose texture and flipbook they were traced from.
    pub fn store(&self, material: &mut Material) {
        let [[a, b], [c, d]] = self.size.map(u16::to_be_bytes);
        let header = [a, b, c, d, self.even_mipmaps, self.levels, self.sharing, self.tolerance];
        if let Some(key) = key(material) {
            let header = [key, header, self.alphas, self.lights, self.holes];
            material.set_outline_bytes([&header, self.cuts, self.bevels].concat().as_flattened());
        }
    }
}

/// Tells outlines that were traced from another image or grid, as when a game's file was replaced after the export.
fn key(material: &Material) -> Option<[u8; 8]> {
    let Asset::Image(file) = &material.texture else { return None };
    // In a PNG these bytes are a checksum of the pixels.
    let [a, b, c, d, ..] = *file.last_chunk::<20>()?;
    let grid = material.flipbook.as_ref().map_or([1; 2], |book| [book.columns as u8, book.rows as u8]);
    Some([a, b, c, d, file.len() as u8, (file.len() >> 8) as u8, grid[0], grid[1]])
}

impl LayerShader {
    /// Makes it draw polygons, if `material` has outlines and `capacity` particles are few enough to gain.
    ///
    /// If its texture is not the one that they were traced from, or is a file that has not been read, each polygon is
    /// the whole quad. So the same shader suits an export, whatever becomes of its images.
    pub fn trim(&mut self, material: &Material, capacity: usize) {
        let bytes = material.outline_bytes();
        let [traced_from, numbers, alphas, lights, holes, outlines @ ..] = bytes.as_chunks::<8>().0 else { return };
        let shapes = DrawShape::SpriteInPixels as i32..=DrawShape::InPlane as i32;
        if capacity > MOST_TRIMMED
            || !shapes.contains(&(self.variant.shape as i32))
            || !self.base_mesh.is_quad()
            || self.textures.first().is_none_or(|main| main.repeats != [false; 2])
        {
            return;
        }
        // The faint rims of a crowd add up.
        let mut header = [*numbers, *alphas, *lights, *holes];
        header[0][7] = (255.0 * (f32::from(header[0][7]) / capacity as f32).sqrt()) as u8;
        let (cuts, bevels) = outlines.split_at(outlines.len() / 2);
        let fits = key(material) == Some(*traced_from);
        for columns in [&header, cuts, bevels] {
            self.add_ramp(Ramp::Bytes(if fits { columns.to_vec() } else { Vec::new() }));
        }
        let is_hollow = holes[7] > 0;
        self.variant = self.variant.with(Feature::Trimmed);
        if is_hollow {
            self.variant = self.variant.with(Feature::Hollow);
        }
        self.base_mesh = BaseMesh::of(polygon(is_hollow));
    }

    /// What it is trimmed to, if it is.
    pub fn outlines(&self) -> Option<Outlines<'_>> {
        let Texels::Ramps(ramps) = &self.textures.last()?.texels else { return None };
        let [.., Ramp::Bytes(header), Ramp::Bytes(cuts), Ramp::Bytes(bevels)] = &ramps.0[..] else { return None };
        let [[a, b, c, d, even_mipmaps, levels, sharing, tolerance], alphas, lights, holes] = *header.first_chunk()?;
        let size = [[a, b], [c, d]].map(u16::from_be_bytes);
        Some(Outlines { size, even_mipmaps, levels, sharing, tolerance, alphas, lights, holes, cuts, bevels })
    }
}

fn polygon(is_hollow: bool) -> Option<Arc<Mesh>> {
    let (mut positions, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..16 << u32::from(is_hollow) {
        let [x, y] = POLYGON[index as usize % 16].map(|along| if index < 16 { along } else { along / 4.0 });
        positions.push([x, y, 0.0]);
        uvs.push([0.5 + x, 0.5 - y]);
        // Each corner begins one triangle of the band between the two.
        let next = (index + 1) % 16;
        indices.extend_from_slice(&[index, if index < 16 { next } else { index - 16 }, next + 16]);
    }
    let normals = vec![[0.0, 0.0, 1.0]; positions.len()];
    Mesh::new(positions, normals, uvs, if is_hollow { indices } else { POLYGON_INDICES.into() }).ok().map(Arc::new)
}
