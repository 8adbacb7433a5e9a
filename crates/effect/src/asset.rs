//! Images and meshes, named or embedded.

use std::fmt;
use std::sync::Arc;

use crate::{Effect, Error, Grid, limits};

/// Where an image, a mesh or a part comes from. Embedded data is shared, so cloning is cheap.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Asset {
    /// Nothing. As a texture it is plain white.
    #[default]
    None,
    /// One that comes with the editor, by name.
    Builtin(String),
    /// A path relative to the effect's file, with `/` separators.
    File(String),
    /// The bytes of an image file. In an export it is a PNG, a JPEG or, from version 0.1, a TGA.
    Image(Arc<[u8]>),
    /// Triangles, ready to use.
    Mesh(Arc<Mesh>),
    /// An image's coverage, ready to emit from.
    Stencil(Arc<Stencil>),
    /// A distance field or a vector field, ready to sample.
    Grid(Arc<Grid>),
    /// Another effect. Any paths in it start from the file that holds it.
    Effect(Arc<Effect>),
}

impl Asset {
    /// The built-in asset called `name`.
    pub fn builtin(name: &str) -> Self {
        Self::Builtin(name.to_owned())
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Builtin(one), Self::Builtin(other)) | (Self::File(one), Self::File(other)) => one == other,
            // An `Arc` of a slice would compare every byte of an image with itself.
            (Self::Image(one), Self::Image(other)) => Arc::ptr_eq(one, other) || one == other,
            (Self::Mesh(one), Self::Mesh(other)) => one == other,
            (Self::Grid(one), Self::Grid(other)) => one == other,
            (Self::Stencil(one), Self::Stencil(other)) => one == other,
            // Playing compares no parts, so the web package is spared the code that compares whole effects.
            (Self::Effect(one), Self::Effect(other)) => Arc::ptr_eq(one, other) || !cfg!(web_package) && one == other,
            _ => false,
        }
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(out, "none"),
            Self::Builtin(name) => write!(out, "builtin:{name}"),
            Self::File(path) => write!(out, "{path}"),
            Self::Effect(_) => write!(out, "embedded effect"),
            Self::Image(bytes) => write!(out, "embedded image ({} kB)", bytes.len().div_ceil(1000)),
            Self::Mesh(mesh) => write!(out, "embedded mesh ({} triangles)", mesh.indices.len() / 3),
            Self::Grid(grid) => {
                let [x, y, z] = grid.lattice().size;
                let what = if grid.samples() == crate::Samples::Vectors { "vector" } else { "distance" };
                write!(out, "embedded {what} field ({x}x{y}x{z})")
            }
            Self::Stencil(stencil) => write!(out, "embedded stencil ({}x{})", stencil.width, stencil.height),
        }
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Indexed triangles whose front faces wind anticlockwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

// No mesh holds a NaN, and `Eq` lets `Arc` compare by address first.
impl Eq for Mesh {}

impl Mesh {
    /// Makes a mesh with a normal and a texture coordinate for each position, or says what is wrong with it.
    pub fn new(
        positions: Vec<[f32; 3]>,
        normals: Vec<[f32; 3]>,
        uvs: Vec<[f32; 2]>,
        indices: Vec<u32>,
    ) -> Result<Self, Error> {
        let numbers = positions.as_flattened().iter().chain(normals.as_flattened()).chain(uvs.as_flattened());
        let fault = if indices.is_empty() || !indices.len().is_multiple_of(3) {
            "the mesh has no whole triangles".to_owned()
        } else if (indices.len() / 3).max(positions.len()) > limits::MESH_TRIANGLES {
            format!("the mesh is over the limit of {} triangles or vertices", limits::MESH_TRIANGLES)
        } else if normals.len() != positions.len() || uvs.len() != positions.len() {
            "the mesh needs one normal and one texture coordinate for each position".to_owned()
        } else if indices.iter().any(|&index| index as usize >= positions.len()) {
            "a triangle of the mesh names a vertex that is not there".to_owned()
        } else if !numbers.into_iter().all(|number| number.abs() <= 1e6) {
            "the mesh has a coordinate that is not a number between -1000000 and 1000000".to_owned()
        } else {
            return Ok(Self { positions, normals, uvs, colors: Vec::new(), indices });
        };
        Err(fault.into())
    }

    /// Gives each vertex a colour, as [`Mesh::colors`] describes them, or says what is wrong with the list.
    pub fn with_colors(self, colors: Vec<[f32; 4]>) -> Result<Self, Error> {
        if colors.len() != self.positions.len() {
            Err("the mesh needs one colour for each position, or none at all".to_owned().into())
        } else if !colors.as_flattened().iter().all(|channel| (0.0..=1.0).contains(channel)) {
            Err("the mesh has a colour channel that is not a number from 0 to 1".to_owned().into())
        } else {
            Ok(Self { colors, ..self })
        }
    }

    /// Each vertex's place, in metres for a particle of size 1.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each vertex's normal.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Each vertex's texture coordinate, from the image's top left.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// Each vertex's colour in linear light with straight alpha, from 0 to 1. It is empty if the mesh is plain white.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.colors
    }

    /// Three vertex numbers for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

/// The alpha of an image, or its brightness if it has none, so that a runtime can emit from it with no image decoder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stencil {
    width: u32,
    height: u32,
    alpha: Vec<u8>,
    colors: Vec<[u8; 4]>,
}

impl Stencil {
    /// Makes a stencil from rows of alpha, top first, or says what is wrong with them.
    pub fn new(width: u32, height: u32, alpha: Vec<u8>) -> Result<Self, Error> {
        if width.min(height) == 0 || width.max(height) > limits::STENCIL_SIDE {
            Err(format!("a stencil's sides must be from 1 to {} pixels", limits::STENCIL_SIDE).into())
        } else if alpha.len() != (width * height) as usize {
            Err(format!("a {width}x{height} stencil needs {} bytes, not {}", width * height, alpha.len()).into())
        } else {
            Ok(Self { width, height, alpha, colors: Vec::new() })
        }
    }

    /// Gives each pixel a colour, as [`Stencil::colors`] describes them, or says what is wrong with the list.
    pub fn with_colors(self, colors: Vec<[u8; 4]>) -> Result<Self, Error> {
        if colors.len() != self.alpha.len() {
            return Err("the stencil needs one colour for each pixel, or none at all".to_owned().into());
        }
        Ok(Self { colors, ..self })
    }

    /// Each pixel's sRGB colour with straight alpha. It is empty if the stencil is plain white.
    pub fn colors(&self) -> &[[u8; 4]] {
        &self.colors
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Its rows, top first.
    pub fn alpha(&self) -> &[u8] {
        &self.alpha
    }
}
