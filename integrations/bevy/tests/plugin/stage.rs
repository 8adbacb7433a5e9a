//! Bevy with no window, a frame at a time, and the pictures that it draws.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, TextureFormat, TextureUsages};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::shader::ShaderCacheError;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_motefx::{Effect, MoteFxPlugin};
use image::RgbaImage;

pub struct Stage {
    pub app: App,
    target: Handle<Image>,
    side: u32,
}

impl Stage {
    /// It reads assets from `folder`, and has MoteFX's default light. The side of its pictures is a multiple of 64.
    pub fn new(folder: &Path, side: u32) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(AssetPlugin { file_path: folder.display().to_string(), ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let (mut app, exposure) = (App::new(), Exposure::default().exposure());
        app.add_plugins((plugins, MoteFxPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)))
            .insert_resource(GlobalAmbientLight { brightness: 0.2 / exposure, ..default() });
        app.finish();
        app.cleanup();
        app.world_mut().spawn((
            DirectionalLight { illuminance: 0.85 * std::f32::consts::PI / exposure, ..default() },
            Transform::from_xyz(0.4, 0.8, 0.45).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        let mut image = Image::new_target_texture(side, side, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().add_asset(image);
        Self { app, target, side }
    }

    /// Adds a camera with no tone mapping or anti-aliasing.
    pub fn camera(&mut self, place: Transform, degrees: f32, background: Color) -> EntityWorldMut<'_> {
        self.app.world_mut().spawn((
            (Camera3d::default(), Camera { clear_color: background.into(), ..default() }, place),
            Projection::from(PerspectiveProjection { fov: degrees.to_radians(), near: 0.01, ..default() }),
            (RenderTarget::from(self.target.clone()), Tonemapping::None, DebandDither::Disabled, Msaa::Off),
        ))
    }

    pub fn load(&mut self, path: &str) -> Handle<Effect> {
        let handle: Handle<Effect> = self.app.world().load_asset(path.to_owned());
        run_until(&mut self.app, |app| {
            let state = app.world().resource::<AssetServer>().load_state(&handle);
            assert!(!state.is_failed(), "{state:?}");
            state.is_loaded()
        });
        handle
    }

    /// Runs until every pipeline is ready, and then reads what the cameras draw.
    pub fn picture(&mut self) -> RgbaImage {
        let mut ready_frames = 0;
        run_until(&mut self.app, |app| {
            let mut pipelines = app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines();
            let is_ready = pipelines.all(|pipeline| match &pipeline.state {
                CachedPipelineState::Err(ShaderCacheError::ProcessShaderError(error)) => panic!("{error}"),
                state => matches!(state, CachedPipelineState::Ok(_)),
            });
            ready_frames = if is_ready { ready_frames + 1 } else { 0 };
            ready_frames > 3
        });
        let ((sender, receiver), mut pixels) = (mpsc::channel(), None);
        let mut reader = self.app.world_mut().spawn(Readback::texture(self.target.clone()));
        let reader = reader.observe(move |read: On<ReadbackComplete>| drop(sender.send(read.data.clone()))).id();
        run_until(&mut self.app, |_| {
            pixels = receiver.try_recv().ok();
            pixels.is_some()
        });
        self.app.world_mut().despawn(reader);
        pixels.and_then(|pixels| RgbaImage::from_raw(self.side, self.side, pixels)).expect("a whole picture")
    }
}

pub fn run_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let start = Instant::now();
    loop {
        app.update();
        assert_eq!(app.should_exit(), None, "Bevy has logged a rendering error");
        if is_done(app) {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "it never happened; see Bevy's log");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The mean difference of red, green and blue, in 255ths.
pub fn mean_error(one: &RgbaImage, other: &RgbaImage) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let errors = one.pixels().zip(other.pixels()).flat_map(|(a, b)| [0, 1, 2].map(|part| a[part].abs_diff(b[part])));
    errors.map(f64::from).sum::<f64>() / f64::from(3 * one.width() * one.height())
}
