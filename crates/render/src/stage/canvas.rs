//! The textures of one picture.

use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::setting::{Setting, Switches};
use crate::error::guarded;
use crate::{Error, resources};

pub(super) const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const NO_HDR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const OUTPUT: TextureFormat = TextureFormat::Rgba8Unorm;

/// A picture that a [`Stage`](crate::Stage) draws on. To resize it, make another.
pub struct Canvas {
    output: TextureView,
    pub(super) work: Workspace,
    /// What the last picture was finished with, so that it can be finished again in another format.
    pub(super) last: Option<Picture>,
}

#[derive(Clone)]
pub(super) struct Picture {
    pub(super) setting: Setting,
    pub(super) switches: Switches,
    pub(super) image: TextureView,
    pub(super) scene: TextureView,
    pub(super) glow: Option<TextureView>,
}

/// Textures that are made when a picture first needs them.
pub(super) struct Workspace {
    device: wgpu::Device,
    size: [u32; 2],
    textures: Vec<(Role, TextureFormat, TextureView)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Output,
    /// With this many samples.
    Attachment(u32),
    /// A copy that particles read while the attachment is drawn on, likewise.
    Snapshot(u32),
    /// The attachment halved this many times.
    Bloom(u32),
}

impl Canvas {
    /// Makes a canvas `size` pixels wide and high.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self, Error> {
        let limit = device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            return Err(Error::Size { size, limit });
        }
        let mut work = Workspace { device: device.clone(), size, textures: Vec::new() };
        let output = guarded(device, || Ok(work.get(Role::Output, OUTPUT)))?;
        Ok(Self { output, work, last: None })
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.work.size
    }

    /// The finished picture: `Rgba8Unorm` that holds sRGB bytes multiplied by alpha, as egui's textures do.
    pub fn view(&self) -> &TextureView {
        &self.output
    }

    /// The texture behind [`view`](Self::view). It can be copied from.
    pub fn texture(&self) -> &wgpu::Texture {
        self.output.texture()
    }
}

impl Workspace {
    pub(super) fn get(&mut self, role: Role, format: TextureFormat) -> TextureView {
        if let Some((_, _, known)) = self.textures.iter().find(|known| (known.0, known.1) == (role, format)) {
            return known.clone();
        }
        let (halvings, samples, usage) = match role {
            Role::Output => (0, 1, TextureUsages::COPY_SRC),
            Role::Attachment(samples) => (0, samples, TextureUsages::COPY_SRC),
            Role::Snapshot(samples) => (0, samples, TextureUsages::COPY_DST),
            Role::Bloom(halvings) => (halvings, 1, TextureUsages::empty()),
        };
        let size = self.size.map(|side| side.div_ceil(1 << halvings));
        let mut descriptor =
            resources::texture_descriptor("canvas", size, format, usage | TextureUsages::RENDER_ATTACHMENT);
        descriptor.sample_count = samples;
        let made = self.device.create_texture(&descriptor).create_view(&Default::default());
        self.textures.push((role, format, made.clone()));
        made
    }

    /// Forgets textures that a failure may have left broken.
    pub(super) fn clear(&mut self) {
        self.textures.clear();
    }
}
