//! The textures that a layer binds.

use motefx_effect::{Asset, Profile};

use crate::{Content, Form, linear_from_srgb};

/// One of a layer's textures. Each is a 2D array, and is bound by its place in the layer's list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// What it is for, such as "texture" or "mask". It is never a name from a file.
    pub slot: &'static str,
    /// What it holds.
    pub texels: Texels,
    /// Whether it is read as sharp squares with no mipmaps, rather than smoothly.
    pub nearest: bool,
    /// Whether it repeats along U and V. Otherwise it is clamped.
    pub repeats: [bool; 2],
}

/// What a [`Texture`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Texels {
    /// One of the effect's images, by its place in their list. [`Level`](crate::Level) prepares its pixels.
    Image(usize, Form),
    /// Curves, gradients and outlines.
    Ramps(Ramps),
}

/// A layer's curves, gradients and outlines, as a texture of one layer with no mipmaps. Store it in 16-bit floats.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramps(pub(crate) Vec<Ramp>);

impl Ramps {
    /// The samples along each.
    pub const WIDTH: u32 = 256;

    /// Its width and height. Each ramp has two rows, for the two ends of its random range.
    pub fn size(&self) -> [u32; 2] {
        [Self::WIDTH, 2 * self.0.len() as u32]
    }

    /// Its rows of RGBA, each from 0 to 1.
    pub fn texels(&self) -> Vec<[f32; 4]> {
        let mut texels = Vec::new();
        for ramp in &self.0 {
            for row in 0..2 {
                (0..Self::WIDTH).for_each(|step| texels.push(ramp.texel(step, row)));
            }
        }
        texels
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ramp {
    Curve {
        profile: Profile,
        is_light: bool,
    },
    /// Both rows of its first columns. The rest are 0.
    Bytes(Vec<[u8; 8]>),
}

impl Ramp {
    /// A curve or a gradient, whose numbers the shader reads as they were authored.
    pub(crate) fn plain(profile: &Profile) -> Self {
        Self::Curve { profile: profile.clone(), is_light: false }
    }

    /// A gradient that the shader reads as linear light.
    pub(crate) fn light(profile: &Profile) -> Self {
        Self::Curve { profile: profile.clone(), is_light: true }
    }

    fn texel(&self, step: u32, row: usize) -> [f32; 4] {
        match self {
            Self::Curve { profile, is_light } => {
                let track = profile.max.as_ref().filter(|_| row == 1).unwrap_or(&profile.min);
                let mut texel = track.sample(step as f32 / (Ramps::WIDTH - 1) as f32).map(|part| part.clamp(0.0, 1.0));
                if *is_light {
                    texel[..3].iter_mut().for_each(|channel| *channel = linear_from_srgb(*channel));
                }
                texel
            }
            Self::Bytes(columns) => {
                let column = columns.get(step as usize).unwrap_or(&[0; 8]);
                std::array::from_fn(|part| f32::from(column[4 * row + part]) / 255.0)
            }
        }
    }
}

/// An image that a feature asks for.
#[derive(PartialEq)]
pub(crate) struct Image<'a> {
    pub(crate) asset: &'a Asset,
    pub(crate) form: Form,
    pub(crate) repeats: [bool; 2],
}

impl<'a> Image<'a> {
    pub(crate) fn repeating_data(asset: &'a Asset) -> Self {
        Self { asset, form: Form::whole(Content::Data), repeats: [true; 2] }
    }
}
