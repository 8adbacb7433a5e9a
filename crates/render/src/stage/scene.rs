//! How the stage presents an effect.

use motefx_effect::model::{BlendSpace, Camera, Display};

/// Everything in a picture but the particles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Where it is seen from.
    pub camera: Camera,
    /// The background colour, the floor, exposure, bloom and tone mapping.
    pub display: Display,
    /// What is behind everything.
    pub background: Background,
    /// How particles are shown.
    pub mode: ViewMode,
    /// Shows a grid with axes: on the ground, or upright in a parallel view from the side.
    pub grid: bool,
    /// Moves each particle to whole pixels of the canvas, for pixel art.
    pub snap: bool,
    /// Draws at half resolution the emitters that ask for that, as a game would.
    pub half_resolution: bool,
    /// Shows a figure 1.8 m tall.
    pub figure: bool,
    /// Where the figure's feet are.
    pub figure_position: [f32; 3],
    /// How many of the canvas's pixels stand for one in points, lines and sprite sizes. Raise it when supersampling.
    pub pixel_scale: f32,
}

impl Scene {
    /// Shaded particles over the display's colour, with no grid and no figure.
    pub fn new(camera: Camera, display: Display) -> Self {
        Self {
            camera,
            display,
            background: Background::Color,
            mode: ViewMode::Shaded,
            grid: false,
            snap: false,
            half_resolution: false,
            figure: false,
            figure_position: [-1.25, 0.0, 0.0],
            pixel_scale: 1.0,
        }
    }

    /// Whether its picture is blended, and held until it is finished, as sRGB values.
    pub(super) fn blends_srgb(&self) -> bool {
        self.display.blend_space == BlendSpace::Srgb && !matches!(self.mode, ViewMode::Overdraw | ViewMode::Normals)
    }
}

/// What is behind everything. Exposure, bloom and tone mapping leave it as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// The display's colour.
    #[default]
    Color,
    /// The stage's image, cropped to cover the canvas, over the display's colour.
    Image,
    /// Nothing. The floor still hides and softens particles but is not drawn, and distortion is left out.
    Transparent,
    /// A dark sky over dark ground. Props are moonlit.
    Night,
    /// A blue sky over pale ground. Props are sunlit.
    Day,
}

/// How particles are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ViewMode {
    /// As authored.
    #[default]
    Shaded,
    /// With alpha off, so that every quad shows whole.
    Opaque,
    /// As the edges of their triangles.
    Wireframe,
    /// As a heat map of the layers on each pixel: dark blue for 1, then blue, green, yellow, orange, red and white
    /// for each doubling up to 64.
    Overdraw,
    /// As a game with an 8-bit target shows them, with no exposure, bloom or tone mapping.
    NoHdr,
    /// As their normals in view space, from 0 to 1. It is for bakes, and is not among [`Self::ALL`].
    Normals,
}

impl ViewMode {
    /// Every mode, in a menu's order.
    pub const ALL: &[Self] = &[Self::Shaded, Self::Opaque, Self::Wireframe, Self::Overdraw, Self::NoHdr];

    /// Its name in a menu.
    pub fn label(self) -> &'static str {
        match self {
            Self::Shaded => "Shaded",
            Self::Opaque => "Opaque quads",
            Self::Wireframe => "Wireframe",
            Self::Overdraw => "Overdraw",
            Self::NoHdr => "No HDR",
            Self::Normals => "Normals",
        }
    }
}
