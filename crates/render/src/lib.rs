//! Draws MoteFX effects with [`wgpu`].
//!
//! - A [`Renderer`] draws a frame's [`DrawData`](motefx_sim::DrawData) into a game's own render pass.
//! - A [`Stage`] presents it on a [`Canvas`] with a background, a grid, bloom and tone mapping, and reads it back.
//! - A [`GpuSimulator`] plays effects in compute shaders, so that their particles never leave the device.
//! - A [`Gpu`] is a device for programs that have no window.
//!
//! Matrices are arrays of columns.
//!
//! ```
//! use motefx_effect::model::{Camera, Display};
//! use motefx_render::{Canvas, Gpu, Scene, Stage, Viewpoint};
//! use motefx_sim::{DrawData, Instance, Program};
//!
//! let mut instance = Instance::new(&Program::load(br#"{ "version": 1, "emitters": [{}] }"#)?)?;
//! instance.seek(1.0);
//!
//! let gpu = Gpu::new()?;
//! let mut stage = Stage::new(&gpu.device, &gpu.queue)?;
//! let mut canvas = Canvas::new(&gpu.device, [64, 48])?;
//! let scene = Scene::new(Camera::default(), Display::default());
//! let mut data = DrawData::new();
//! data.fill([&instance], &Viewpoint::orbit(&scene.camera, canvas.size()).sort_view());
//! stage.render(&mut canvas, &data, &scene)?;
//! assert_eq!(stage.read_srgb(&canvas)?.len(), 64 * 48 * 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod color;
mod device;
mod error;
mod gpu;
mod particles;
mod read_back;
mod recent;
mod resources;
#[cfg(test)]
mod shader_tests;
mod stage;
mod texture;
mod viewpoint;

pub use device::{Gpu, backend_name, choose_adapter, device_descriptor, instance_descriptor, software_warning};
pub use error::Error;
pub use gpu::{AnyDrawData, AnyInstance, DispatchWatcher, GpuSimulator, PendingWork};
pub use particles::{Counts, Light, Renderer, ShaderJob, Target};
pub use stage::{Background, BackgroundImage, Canvas, Prop, Scene, Stage, ViewMode};
pub use viewpoint::{Viewpoint, frame_bounds};
pub use wgpu;
