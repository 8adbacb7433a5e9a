//! Frames of an effect as images, with no window.

mod framing;
mod pixels;

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, RgbaImage};
use motefx_effect::Color;
use motefx_effect::model::{Blend, Camera, Material};
use motefx_render::{Background, Canvas, Scene, Stage, ViewMode, Viewpoint};
use motefx_sim::Program;

pub use framing::{Framing, camera_over, enclosing, visible_end};
pub use pixels::{Alpha, Light};

use crate::player::{Playback, Player};

/// How frames are drawn.
#[derive(Clone, Debug)]
pub struct Look {
    /// The size of a finished frame.
    pub size: [u32; 2],
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// Without one, the frame is transparent.
    pub background: Option<Color>,
    /// Whether light may be brighter than white, bloom and be tone mapped.
    pub hdr: bool,
}

/// An effect with everything that it takes to draw it.
pub struct Capture {
    /// Where it is seen from.
    pub camera: Camera,
    program: Arc<Program>,
    player: Player,
    stage: Stage,
    canvas: Canvas,
    look: Look,
    device: wgpu::Device,
}

fn text(error: motefx_render::Error) -> String {
    error.to_string()
}

impl Capture {
    /// Prepares to draw `program` from `camera`.
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        program: &Arc<Program>,
        playback: &Playback,
        camera: Camera,
        look: Look,
    ) -> Result<Self, String> {
        Ok(Self {
            camera,
            program: program.clone(),
            player: Player::on_device((device, queue), program, playback)?,
            stage: Stage::new(device, queue).map_err(text)?,
            canvas: Canvas::new(device, look.size.map(|side| side * look.supersample)).map_err(text)?,
            look,
            device: device.clone(),
        })
    }

    /// Changes how later frames are drawn.
    pub fn set_look(&mut self, look: Look) -> Result<(), String> {
        self.canvas = Canvas::new(&self.device, look.size.map(|side| side * look.supersample)).map_err(text)?;
        self.look = look;
        Ok(())
    }

    /// The frame at `time`, as linear light.
    pub fn light(&mut self, time: f64) -> Result<Light, String> {
        self.draw(time)?;
        let samples = self.stage.read_linear(&self.canvas).map_err(text)?;
        Ok(Light::averaged(samples, self.look.size, self.look.supersample))
    }

    /// The frame at `time`, with straight alpha.
    pub fn image(&mut self, time: f64) -> Result<RgbaImage, String> {
        if self.look.background.is_none() || self.look.supersample > 1 {
            return self.light(time).map(|light| self.encode(&light, Alpha::Straight));
        }
        self.draw(time)?;
        let [width, height] = self.look.size;
        let bytes = self.stage.read_srgb(&self.canvas).map_err(text)?;
        RgbaImage::from_raw(width, height, bytes).ok_or_else(|| "the GPU returned too few pixels".into())
    }

    /// One of this effect's frames as sRGB bytes.
    pub fn encode(&self, light: &Light, alpha: Alpha) -> RgbaImage {
        let glows = |material: &Material| {
            let over_white = material.intensity.channels().any(|channel| channel.extent().1[0] > 1.0);
            matches!(material.blend, Blend::Additive | Blend::Premultiplied)
                || over_white
                || material.intensity.parameter.is_some()
        };
        let display = &self.program.effect().display;
        let brightened = display.exposure > 1.0 || (self.look.hdr && display.bloom > 0.0);
        light.encode(alpha, brightened || self.program.layers().iter().any(|layer| glows(&layer.material)))
    }

    /// What the simulator and the renderer had to say about the last frame.
    pub fn warnings(&mut self) -> Vec<String> {
        self.stage.renderer().warnings().iter().cloned().chain(self.player.warning()).collect()
    }

    fn draw(&mut self, time: f64) -> Result<(), String> {
        let mut scene = Scene::new(self.camera.clone(), self.program.effect().display.clone());
        match self.look.background {
            Some(color) => scene.display.background = color,
            None => scene.background = Background::Transparent,
        }
        scene.mode = if self.look.hdr { ViewMode::Shaded } else { ViewMode::NoHdr };
        scene.pixel_scale = self.look.supersample as f32;
        self.player.advance_to(time);
        let data = self.player.draw_data(&Viewpoint::orbit(&self.camera, self.canvas.size()).sort_view());
        self.stage.render_any(&mut self.canvas, data, &scene).map_err(text)
    }
}

/// The bytes of a PNG file.
pub fn encode_png(image: &RgbaImage) -> Result<Vec<u8>, String> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|error| format!("cannot encode the PNG: {error}"))?;
    Ok(png.into_inner())
}
