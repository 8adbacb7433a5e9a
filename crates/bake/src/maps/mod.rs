//! The images that go beside a bake's colours: its normals and its motion vectors.

mod flow;

use std::path::{Path, PathBuf};

use exr::prelude::f16;
use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use motefx_effect::model::Camera;

use flow::Pyramid;

use crate::Error;
use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::progress::Progress;

/// Motion is followed through pictures that are this far apart, so that a fast spark is not lost between two.
const MOTION_STEP_SECONDS: f64 = 1.0 / 120.0;
const MOST_MOTION_STEPS: f64 = 8.0;
/// Those pictures have between this many samples and the next.
const MOTION_SAMPLES: [f32; 2] = [64.0 * 64.0, 256.0 * 256.0];

/// A kind of image that has the same frames as the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Map {
    Normal,
    Motion,
}

impl Map {
    pub const ALL: [Self; 2] = [Self::Normal, Self::Motion];

    /// Its name, where the colours are written to `out`.
    pub fn path(self, out: &Path) -> PathBuf {
        out.with_extension(if self == Self::Normal { "normal.png" } else { "motion.png" })
    }

    /// Its pixel where nothing shows.
    pub fn neutral(self) -> Rgba<u8> {
        Rgba([128, 128, if self == Self::Normal { 255 } else { 0 }, 255])
    }
}

/// From -1 to 1, as materials read it.
fn direction_byte(part: f32) -> u8 {
    (128.5 + 127.0 * part.clamp(-1.0, 1.0)) as u8
}

/// The normals at `time`, with red to the right, green up and blue toward the camera.
pub(crate) fn normals(
    renderer: &mut FrameRenderer,
    camera: &Camera,
    options: &FrameOptions,
    time: f64,
) -> Result<RgbaImage, Error> {
    let drawn = renderer.linear(camera, &FrameOptions { background: None, look: Look::Normals, ..*options }, time)?;
    let mut image = RgbaImage::from_pixel(options.size[0], options.size[1], Map::Normal.neutral());
    for (out, &[x, y, z, cover]) in image.pixels_mut().zip(drawn.pixels()).filter(|(_, pixel)| pixel[3] > 1e-3) {
        let [x, y, z] = (Vec3::new(x, y, z) * 2.0 - cover).normalize_or(Vec3::Z).to_array().map(direction_byte);
        *out = Rgba([x, y, z, u8::MAX]);
    }
    Ok(image)
}

/// How far right and up each pixel of a frame moves, in widths and heights of the frame.
pub(crate) struct Motion(Vec<[f16; 2]>);

impl Motion {
    /// Follows the picture from one time to another.
    pub fn measure(
        renderer: &mut FrameRenderer,
        camera: &Camera,
        options: &FrameOptions,
        [from, to]: [f64; 2],
        progress: &mut Progress<'_>,
    ) -> Result<Self, Error> {
        let probe = options.resampled(MOTION_SAMPLES[0], MOTION_SAMPLES[1]);
        let ([width, height], scale) = (options.size, UVec2::from(options.size).as_vec2().recip());
        let starts =
            || (0..width * height).map(|index| (UVec2::new(index % width, index / width).as_vec2() + 0.5) * scale);
        let mut places: Vec<_> = starts().collect();
        let steps = ((to - from) / MOTION_STEP_SECONDS).ceil().clamp(1.0, MOST_MOTION_STEPS);
        let mut before = Pyramid::new(&renderer.linear(camera, &probe, from)?);
        // Where nothing shows, what is measured means nothing.
        let mut weights: Vec<_> = starts().map(|start| before.presence(start)).collect();
        for step in 1..=steps as u32 {
            let time = if step == steps as u32 { to } else { from + (to - from) * f64::from(step) / steps };
            let after = Pyramid::new(&renderer.linear(camera, &probe, time)?);
            let flow = before.flow_to(&after);
            places.iter_mut().for_each(|place| *place += flow.at(*place));
            weights.iter_mut().zip(starts()).for_each(|(weight, start)| *weight = weight.max(after.presence(start)));
            before = after;
            progress.check()?;
        }
        let moved =
            starts().zip(places).zip(weights).map(|((start, end), weight)| (end - start) * Vec2::new(weight, -weight));
        Ok(Self(moved.map(|moved| moved.to_array().map(f16::from_f32)).collect()))
    }

    /// The frames' images, and the move that full red or green stands for in them.
    pub fn encode(frames: Vec<Self>, [width, height]: [u32; 2]) -> (Vec<RgbaImage>, f32) {
        let longest =
            frames.iter().flat_map(|frame| frame.0.as_flattened()).map(|part| part.to_f32().abs()).fold(0.0, f32::max);
        // Rounded up, so that the number in the atlas is short and is the very one that was used.
        let strength = (longest * 1e4).ceil().max(1.0) / 1e4;
        let encode = |frame: Self| {
            RgbaImage::from_fn(width, height, |x, y| {
                let [right, up] =
                    frame.0[(y * width + x) as usize].map(|part| direction_byte(part.to_f32() / strength));
                Rgba([right, up, 0, u8::MAX])
            })
        };
        (frames.into_iter().map(encode).collect(), strength)
    }
}
