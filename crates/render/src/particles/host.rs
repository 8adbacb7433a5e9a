//! What a game tells the renderer about its own scene.

use wgpu::{TextureFormat, TextureView};

use crate::Error;

/// The render pass that particles will be drawn into.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target<'a> {
    /// The format of its one colour attachment. Linear light is written, so use an sRGB or a float format.
    pub color_format: TextureFormat,
    /// Writes sRGB values instead, for a 2D game that blends those in a plain format such as `Bgra8Unorm`.
    pub blends_srgb: bool,
    /// Its samples in a pixel.
    pub samples: u32,
    /// The format of its depth attachment, if it has one. Only solid materials write to it.
    pub depth_format: Option<TextureFormat>,
    /// Whether nearer things have the greater depth.
    pub reversed_z: bool,
    /// The scene's depth, without which soft particles are hard. It is a copy, multisampled or not, or the pass's
    /// own attachment if that is read-only. Of a depth and stencil texture, give a view of the depth aspect.
    pub scene_depth: Option<&'a TextureView>,
    /// A single-sampled copy of the scene's colour, without which distorting particles are left out.
    pub scene_color: Option<&'a TextureView>,
    /// Draws at half resolution the emitters that ask for that. The viewport must be the whole target, a pass with depth
    /// needs its `scene_depth`, and the game must call [`Renderer::draw_half_resolution`](crate::Renderer::draw_half_resolution).
    pub half_resolution: bool,
    /// Whether the scene's depth is copied again after solid particles.
    pub(crate) recopies_depth: bool,
    /// Whether nothing in the depth buffer can hide a particle.
    pub(crate) depth_is_empty: bool,
    /// Whether a float format is held at white, as an 8-bit one is.
    pub(crate) saturates: bool,
    /// Whether each particle is moved to whole pixels.
    pub(crate) snaps: bool,
}

impl Target<'_> {
    /// A single-sampled pass with no depth.
    pub fn new(color_format: TextureFormat) -> Self {
        Self {
            color_format,
            samples: 1,
            depth_format: None,
            reversed_z: false,
            scene_depth: None,
            scene_color: None,
            half_resolution: false,
            recopies_depth: false,
            depth_is_empty: false,
            blends_srgb: false,
            saturates: false,
            snaps: false,
        }
    }

    /// Whether blending can take it below 0 or above 1.
    pub(super) fn is_unbounded(&self) -> bool {
        use TextureFormat::*;
        matches!(self.color_format, R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let blends = matches!(self.color_format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
        let cause = if !blends || !self.color_format.has_color_aspect() {
            format!("{:?} cannot be blended; use an sRGB or a float format", self.color_format)
        } else if let Some(format) = self.depth_format.filter(|format| !format.has_depth_aspect()) {
            format!("{format:?} holds no depth; use a depth format, or none")
        } else if !self.samples.is_power_of_two() {
            format!("no pass has {} samples; give the sample count of its attachments", self.samples)
        } else if self.scene_color.is_some_and(|view| view.texture().sample_count() > 1) {
            "the scene's colour is multisampled; resolve it first".into()
        } else {
            return Ok(());
        };
        Err(Error::Target(cause))
    }
}

/// The light that shades materials with `lighting`. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The direction toward it, in the world.
    pub direction: [f32; 3],
    /// What a surface that faces it receives.
    pub color: [f32; 3],
    /// What every surface receives.
    pub ambient: [f32; 3],
}

impl Default for Light {
    fn default() -> Self {
        Self { direction: [0.4, 0.8, 0.45], color: [0.85; 3], ambient: [0.2; 3] }
    }
}
