//! Builds small effects, draws them, and measures the pictures.

use std::io::Cursor;
use std::sync::{LazyLock, Mutex, MutexGuard};

use motefx_effect::model::{Camera, Display, Projection, Renderer};
use motefx_effect::{Asset, Color, Effect, Mesh};
use motefx_render::{Canvas, Gpu, Scene, Stage, Viewpoint};
use motefx_sim::{DrawData, Instance, Program};
use serde_json::{Value as Json, json};

/// The side of a test's picture. The camera shows 4 m at the origin, so a metre is 16 pixels.
pub const SIDE: u32 = 64;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

/// Shared so that each shader is compiled once.
pub fn stage() -> MutexGuard<'static, Stage> {
    static STAGE: LazyLock<Mutex<Stage>> = LazyLock::new(|| Mutex::new(Stage::new(&GPU.device, &GPU.queue).unwrap()));
    STAGE.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

pub fn merged(mut base: Json, changes: Json) -> Json {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// An emitter of one still, white, untextured billboard 2 m wide that lives for 10 s, with changes to both levels.
pub fn one(emitter: Json, renderer: Json) -> Json {
    let mut renderer = merged(json!({ "type": "billboard" }), renderer);
    if renderer.get("texture").is_none() && renderer["type"] != "none" {
        renderer["texture"] = Json::Null;
    }
    let base = json!({
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] },
        "shape": { "type": "point" }, "lifetime": 10, "speed": 0, "size": 2, "renderer": renderer,
    });
    merged(base, emitter)
}

/// A plain billboard of one colour somewhere.
pub fn card(color: &str, position: [f32; 3], size: f32) -> Json {
    one(json!({ "color": color, "size": size, "transform": { "position": position } }), json!({}))
}

/// Changes to an emitter that start its particles at `position` with `velocity`.
pub fn moving(position: [f32; 3], velocity: [f32; 3]) -> Json {
    let speed = glam::Vec3::from(velocity).length();
    json!({ "transform": { "position": position }, "speed": speed, "launch": { "aim": "given", "direction": velocity } })
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Asset {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    Asset::Image(file.into_inner().into())
}

pub fn png(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Asset {
    encoded(image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(texel(x, y))), image::ImageFormat::Png)
}

pub fn plain(texel: [u8; 4]) -> Asset {
    png(1, 1, |_, _| texel)
}

/// Red, green, blue and white from the top left.
pub fn quarters() -> Asset {
    png(2, 2, |x, y| [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]][(y * 2 + x) as usize])
}

/// A unit square in XY that faces +Z.
pub fn square() -> Asset {
    let positions = vec![[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]];
    let uvs = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    Asset::Mesh(Mesh::new(positions, vec![[0.0, 0.0, 1.0]; 4], uvs, vec![0, 1, 2, 0, 2, 3]).unwrap().into())
}

/// An effect, a moment and a scene.
#[derive(Clone)]
pub struct Shot {
    pub effect: Effect,
    pub time: f64,
    pub scene: Scene,
    pub size: [u32; 2],
}

impl Shot {
    /// Looks along -Z from 2 m, in parallel, at a black background. Every mesh is a [`square`].
    pub fn of(emitters: impl IntoIterator<Item = Json>) -> Self {
        let emitters: Vec<_> = emitters.into_iter().collect();
        let file = json!({ "version": 1, "duration": 20, "looping": false, "emitters": emitters });
        let mut effect = Effect::parse(file.to_string().as_bytes()).unwrap_or_else(|error| panic!("{error}")).effect;
        for emitter in effect.all_emitters_mut() {
            if let Renderer::Mesh(drawn) = &mut emitter.renderer {
                drawn.mesh = square();
            }
        }
        let mut scene = Scene::new(Camera::default(), Display::default());
        scene.camera.target = [0.0; 3];
        scene.camera.distance = 2.0;
        scene.camera.field_of_view = 90.0;
        scene.camera.projection = Projection::Orthographic;
        scene.display.background = Color([0, 0, 0, 255]);
        // Most tests count whole pixels.
        scene.display.smooth_edges = false;
        Self { effect, time: 0.0, scene, size: [SIDE; 2] }
    }

    pub fn single(emitter: Json, renderer: Json) -> Self {
        Self::of([one(emitter, renderer)])
    }

    /// Gives the last emitter a texture.
    pub fn texture(mut self, texture: Asset) -> Self {
        self.material().texture = texture;
        self
    }

    /// The last emitter's material.
    pub fn material(&mut self) -> &mut motefx_effect::model::Material {
        self.effect.all_emitters_mut().last().unwrap().renderer.material_mut().unwrap()
    }

    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    pub fn over(self, [red, green, blue]: [u8; 3]) -> Self {
        self.with(|scene| scene.display.background = Color([red, green, blue, 255]))
    }

    pub fn perspective(self) -> Self {
        self.with(|scene| scene.camera.projection = Projection::Perspective)
    }

    pub fn seen_from(self, yaw: f32, pitch: f32) -> Self {
        self.with(|scene| (scene.camera.yaw, scene.camera.pitch) = (yaw, pitch))
    }

    pub fn with(mut self, change: impl FnOnce(&mut Scene)) -> Self {
        change(&mut self.scene);
        self
    }

    pub fn instance(&self) -> Instance {
        Instance::new(&Program::compile(&self.effect).unwrap_or_else(|error| panic!("{error}"))).unwrap()
    }

    pub fn data_of(&self, instance: &Instance) -> DrawData {
        let mut data = DrawData::new();
        data.fill([instance], &Viewpoint::orbit(&self.scene.camera, self.size).sort_view());
        data
    }

    pub fn data(&self) -> DrawData {
        let mut instance = self.instance();
        instance.seek(self.time);
        self.data_of(&instance)
    }

    pub fn draw(&self) -> Picture {
        self.draw_data(&self.data())
    }

    pub fn draw_data(&self, data: &DrawData) -> Picture {
        self.draw_on(&mut stage(), &GPU.device, data)
    }

    pub fn draw_on(&self, stage: &mut Stage, device: &wgpu::Device, data: &DrawData) -> Picture {
        let mut canvas = Canvas::new(device, self.size).unwrap();
        stage.render(&mut canvas, data, &self.scene).unwrap();
        Picture {
            width: self.size[0],
            linear: stage.read_linear(&canvas).unwrap(),
            srgb: stage.read_srgb(&canvas).unwrap().as_chunks().0.to_vec(),
            warnings: stage.renderer().warnings().to_vec(),
        }
    }
}

pub struct Picture {
    pub width: u32,
    pub linear: Vec<[f32; 4]>,
    pub srgb: Vec<[u8; 4]>,
    pub warnings: Vec<String>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> [f32; 3] {
        let [red, green, blue, _] = self.linear[(y * self.width + x) as usize];
        [red, green, blue]
    }

    pub fn middle(&self) -> [f32; 3] {
        self.at(SIDE / 2, SIDE / 2)
    }

    pub fn bytes(&self, x: u32, y: u32) -> [u8; 4] {
        self.srgb[(y * self.width + x) as usize]
    }

    /// The pixels that are not black.
    pub fn lit(&self) -> Vec<[u32; 2]> {
        let lit = (0..).zip(&self.linear).filter(|(_, pixel)| pixel[..3].iter().any(|&light| light > 0.0));
        lit.map(|(index, _)| [index % self.width, index / self.width]).collect()
    }

    /// The left, top, width and height of what is not black.
    pub fn extent(&self) -> [u32; 4] {
        let lit = self.lit();
        let [left, top] = [0, 1].map(|axis| lit.iter().map(|pixel| pixel[axis]).min().unwrap_or(0));
        let [right, bottom] = [0, 1].map(|axis| lit.iter().map(|pixel| pixel[axis] + 1).max().unwrap_or(0));
        [left, top, right - left, bottom - top]
    }

    /// The sum of every pixel's red.
    pub fn total(&self) -> f32 {
        self.linear.iter().map(|pixel| pixel[0]).sum()
    }
}

pub fn linear(byte: u8) -> f32 {
    let value = f32::from(byte) / 255.0;
    if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Allows for an 8-bit texture and a 16-bit target.
#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert_within(found, expected, 0.006);
}

#[track_caller]
pub fn assert_within<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(close, "found {found:?}, expected {expected:?} within {tolerance}");
}

pub const BLACK: [f32; 3] = [0.0; 3];
pub const WHITE: [f32; 3] = [1.0; 3];
pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

/// A device of the same adapter whose limits are WebGPU's defaults, and then lowered.
pub fn small_device(lower: impl FnOnce(&mut wgpu::Limits)) -> (wgpu::Device, wgpu::Queue) {
    let mut descriptor = wgpu::DeviceDescriptor::default();
    lower(&mut descriptor.required_limits);
    let opened = pollster::block_on(GPU.adapter.request_device(&descriptor)).unwrap();
    // Never closed, since other tests are drawing: see `Gpu`.
    std::mem::forget(opened.clone());
    opened
}
