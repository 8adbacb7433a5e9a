//! Trimming a quad to an octagon round what its frame shows. `wgsl/trim.wgsl` reads the tables that are made here.

use std::sync::Arc;

use motefx_effect::model::Material;
use motefx_effect::{Asset, Mesh};

use crate::texture::Ramp;
use crate::{BaseMesh, DrawShape, Feature, LayerShader, Texels};

/// A layer with room for more particles than this keeps its quads. So many can only be small, and then vertices cost
/// more than pixels.
pub const MOST_TRIMMED: usize = 4096;

/// The corners of a trimmed layer's base mesh, anticlockwise from the bottom. Each says which corner of the quad it comes
/// from, and by its smaller part which way it slides from there.
pub const OCTAGON: [[f32; 2]; 8] =
    [[0.25, -0.5], [0.5, -0.25], [0.5, 0.25], [0.25, 0.5], [-0.25, 0.5], [-0.5, 0.25], [-0.5, -0.25], [-0.25, -0.5]];
/// Its triangles. All but the first two have no area where nothing is cut off.
pub const OCTAGON_INDICES: [u32; 18] = [0, 2, 4, 0, 4, 6, 0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 0];

/// What is cut from a frame, in 255ths of its sides: from its left, top, right and bottom, and then from its top left,
/// top right, bottom left and bottom right corners, measured along an edge.
pub type Outline = [u8; 8];

/// The outlines of a texture's frames, as a material's `outlines` hold them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlines<'a> {
    /// The width and height of a frame in texels.
    pub size: [u16; 2],
    /// How far a mipmap spreads a texel, in halves of its own texels.
    pub spread: u8,
    /// How many outlines each frame has. The first holds every texel that shows at all, and the others leave out those
    /// whose bytes are at most 1, 2, 4 and 8.
    pub levels: u8,
    /// How much a fragment that is left out may have changed a pixel, in 255ths of an 8-bit step. The simulator sets it.
    pub tolerance: u8,
    /// Those of each frame in turn.
    pub outlines: &'a [Outline],
}

impl Outlines<'_> {
    /// The most outlines of one texture.
    pub const MOST: usize = crate::Ramps::WIDTH as usize;

    /// Stores them in the material whose texture and flipbook they were traced from.
    pub fn store(&self, material: &mut Material) {
        let [[a, b], [c, d]] = self.size.map(u16::to_be_bytes);
        let header = [a, b, c, d, self.spread, self.levels, self.tolerance, 0];
        if let Some(key) = key(material) {
            material.set_outline_bytes(&[&key, &header, self.outlines.as_flattened()].concat());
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
    /// Makes it draw octagons, if `material` has outlines that fit and `capacity` particles are few enough to gain.
    pub fn trim(&mut self, material: &Material, capacity: usize) {
        let bytes = material.outline_bytes();
        let [traced_from, header, outlines @ ..] = bytes.as_chunks::<8>().0 else { return };
        let shapes = DrawShape::SpriteInPixels as i32..=DrawShape::InPlane as i32;
        if key(material) != Some(*traced_from)
            || capacity > MOST_TRIMMED
            || !shapes.contains(&(self.variant.shape as i32))
            || !self.base_mesh.is_quad()
            || self.variant.graph != 0
            || self.textures.first().is_none_or(|main| main.repeats != [false; 2])
        {
            return;
        }
        // The faint rims of a crowd add up.
        let mut header = *header;
        header[6] = (255.0 / (capacity.max(4) as f32).sqrt()) as u8;
        self.add_ramp(Ramp::Bytes(vec![header]));
        self.add_ramp(Ramp::Bytes(outlines.to_vec()));
        self.variant = self.variant.with(Feature::Trimmed);
        self.base_mesh = BaseMesh::of(octagon());
    }

    /// What it is trimmed to, if it is.
    pub fn outlines(&self) -> Option<Outlines<'_>> {
        let Texels::Ramps(ramps) = &self.textures.last()?.texels else { return None };
        let [.., Ramp::Bytes(header), Ramp::Bytes(outlines)] = &ramps.0[..] else { return None };
        let [a, b, c, d, spread, levels, tolerance, _] = *header.first()?;
        Some(Outlines { size: [[a, b], [c, d]].map(u16::from_be_bytes), spread, levels, tolerance, outlines })
    }
}

fn octagon() -> Option<Arc<Mesh>> {
    let (positions, uvs) = (OCTAGON.map(|[x, y]| [x, y, 0.0]), OCTAGON.map(|[x, y]| [0.5 + x, 0.5 - y]));
    Mesh::new(positions.into(), vec![[0.0, 0.0, 1.0]; 8], uvs.into(), OCTAGON_INDICES.into()).ok().map(Arc::new)
}
