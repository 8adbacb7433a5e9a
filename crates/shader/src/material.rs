//! What the shaders are told of a material: its numbers, its features, its images and its ramps, each declared once.
//!
//! After a change here or in `wgsl/`, run `scripts/generate`.

use motefx_effect::model::Blend;
use motefx_effect::{Asset, Value};

use crate::Source::{self, Direction, Fixed, Length, Number, Scroll};
use crate::texture::{Image, Ramp};
use crate::{Content, Form, Surface};

const SHARE: [f32; 2] = [0.0, 1.0];

// C programs are built against this layout, so a new field goes at the end.
shading! {
    |surface, material|
    /// Multiplies the light.
    intensity: f32 = Number(&material.intensity, [0.0, 1e3]),
    /// The distance in front of solid things over which it fades, or 0.
    soft_distance: f32 = Length(&material.soft_distance),
    /// The distance from the camera within which it fades, or 0.
    near_fade: f32 = Number(&material.near_fade, [0.0, 1e6]),
    /// How much the scene's light shades it, from 0 to 1.
    lighting: f32 = Number(&material.lighting, SHARE),
    /// How far it shifts what is behind it.
    distortion: f32 = Length(&material.distortion),
    /// How much the mask acts, from 0 to 1.
    mask_strength: f32 = material.mask.as_ref().map_or(Source::ZERO, |mask| Number(&mask.strength, SHARE)),
    /// The range of alpha over which erosion fades.
    erosion_softness: f32 = material.erosion.as_ref().map_or(Source::ZERO, |erosion| Number(&erosion.softness, SHARE)),
    /// A billboard's height is `size * scale[1] / aspect`, and its width `size * scale[0]`.
    aspect: f32 = surface.aspect.map_or(Source::number(1.0), |aspect| Number(aspect, [1e-3, 1e3])),
    /// Seconds of velocity added to a billboard's height, or that a line reaches behind its particle.
    stretch: f32 = surface.stretch.map_or(Source::ZERO, |stretch| Number(stretch, [0.0, 100.0])),
    /// Added to the texture's coordinates after tiling.
    texture_offset: [f32; 2] = Scroll(material.scroll),
    /// Added to the mask's coordinates after tiling.
    mask_offset: [f32; 2] = material.mask.as_ref().map_or(Source::ZERO, |mask| Scroll(mask.scroll)),
    /// The unit normal of a strip that does not turn to the camera.
    normal: [f32; 3] = surface.normal.map_or(Source::ZERO, Direction),
    /// Multiplies the texture's coordinates.
    tiling: [f32; 2] = Fixed(material.tiling),
    /// Multiplies the mask's coordinates.
    mask_tiling: [f32; 2] = Fixed(material.mask.as_ref().map_or([1.0; 2], |mask| mask.tiling)),
    /// The place on a billboard that sits on the particle, in widths and heights from its middle.
    pivot: [f32; 2] = Fixed(surface.pivot),
    /// The least and the most pixels of a sprite whose size is in metres.
    pixels: [f32; 2] = Fixed(surface.pixels),
    /// How many frames the flipbook plays, or 1.
    frames: f32 = Source::number(surface.frames() as f32),
    /// The frame that the last one blends into.
    frame_after_last: f32 = Source::number(if surface.flipbook_loops { 0.0 } else { (surface.frames() - 1) as f32 }),
    /// Multiplies the warp's coordinates.
    warp_tiling: [f32; 2] = material.warp.as_ref().map_or(Source::ZERO, |warp| Fixed(warp.tiling)),
    /// Added to the warp's coordinates after tiling.
    warp_offset: [f32; 2] = material.warp.as_ref().map_or(Source::ZERO, |warp| Scroll(warp.scroll)),
    /// The furthest that the warp moves the texture, in its widths and heights.
    warp_strength: f32 = material.warp.as_ref().map_or(Source::ZERO, |warp| Number(&warp.strength, [0.0, 10.0])),
    /// At 1 a particle's `random` over 65535 is added to the texture's U, and at -1 to its V. It is otherwise 0.
    particle_scroll: f32 = Source::ZERO,
}

features! {
    |surface, material|
    switches {
        /// Each particle has a detail.
        Detailed "DETAILED" = surface.has_details,
        /// It adds light, and covers nothing.
        Additive "ADDITIVE" = material.blend == Blend::Additive && !surface.distorts,
        /// It multiplies what is behind it.
        Multiplies "MULTIPLIES" = material.blend == Blend::Multiply && !surface.distorts,
        /// It shifts what is behind it, and so reads the scene's colour.
        Distorts "DISTORTS" = surface.distorts,
        /// It writes depth, except where it is clear.
        Solid "SOLID" = surface.mesh.is_some_and(|mesh| mesh.solid),
        /// It fades in front of solid things, and so reads the scene's depth.
        Soft "SOFT" = can_act(&material.soft_distance),
        /// It fades near the camera.
        NearFade "NEAR_FADE" = can_act(&material.near_fade),
        /// The scene's light shades it.
        Lit "LIT" = can_act(&material.lighting),
        /// Its texture is a sheet of frames.
        Flipbook "FLIPBOOK" = is_textured(surface) && material.flipbook.is_some(),
        /// Each frame fades into the next.
        BlendFrames "BLEND_FRAMES" =
            is_textured(surface) && material.flipbook.as_ref().is_some_and(|book| book.blend_frames),
    }
    images {
        /// It has a texture.
        Textured "TEXTURED" "texture" = Some(texture(surface)),
        /// A second texture multiplies its alpha.
        Masked "MASKED" "mask" = material.mask.as_ref().map(|mask| Image::repeating_data(&mask.texture)),
        /// A second texture bends the first.
        Warped "WARPED" "warp" =
            material.warp.as_ref().filter(|_| is_textured(surface)).map(|warp| Image::repeating_data(&warp.texture)),
    }
    ramps {
        /// Its texture is recoloured by brightness.
        GradientMapped "GRADIENT_MAPPED" = material.gradient_map.as_ref().map(|map| Ramp::light(&map.gradient)),
        /// Its texture is eaten away over life.
        Eroded "ERODED" = material.erosion.as_ref().map(|erosion| Ramp::plain(&erosion.curve)),
        /// It is a strip whose tint is read at each pixel.
        Tinted "TINTED" = surface.tint.map(Ramp::plain),
    }
}

/// Judged as authored, so that a key or a parameter that leaves 0 compiles nothing in the middle of an effect.
fn can_act(value: &Value) -> bool {
    value.as_constant().is_none_or(|constant| constant[0] > 0.0)
}

fn is_textured(surface: &Surface<'_>) -> bool {
    surface.shape.has_area() && surface.material.texture != Asset::None
}

fn texture<'a>(surface: &Surface<'a>) -> Image<'a> {
    let material = surface.material;
    let content = if surface.distorts {
        Content::Data
    } else if material.blend == Blend::Premultiplied {
        Content::Premultiplied
    } else {
        Content::Straight
    };
    let grid = material.flipbook.as_ref().map_or([1; 2], |flipbook| [flipbook.columns, flipbook.rows]);
    Image {
        asset: &material.texture,
        form: Form { content, grid, frames: surface.frames() },
        repeats: surface.repeats(),
    }
}
