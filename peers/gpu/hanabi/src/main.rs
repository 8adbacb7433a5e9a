//! Times bevy_hanabi on a fountain, with GPU timestamps. Environment variables choose:
//!
//! - `N`: the live particles (100000).
//! - `FRAMES` and `WARM`: the frames that are timed (121), and those before them (200).
//! - `BUSY`: the length of the filler that precedes each frame, so that the card does not clock down (20000).
//! - `INDIRECT_VALIDATION=0`: turn off wgpu's check of indirect calls, which stops Hanabi above 4.19 M particles.
//! - `PNG`: where to save the last frame.

mod fountain;
mod probe;

use std::error::Error;
use std::time::Duration;

use bevy::app::{PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::camera::{Hdr, RenderTarget};
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::schedule::{Core3d, Core3dSystems};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::diagnostic::DiagnosticsStore;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::diagnostic::RenderDiagnosticsPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::settings::WgpuSettings;
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_hanabi::{EffectAsset, HanabiPlugin, ParticleEffect};
use probe::{Probe, SIZE};

type Outcome<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Resource)]
struct Stamps(wgpu::QuerySet);

fn stamp<const NUMBER: u32>(mut context: RenderContext, stamps: Res<Stamps>) {
    context.command_encoder().write_timestamp(&stamps.0, NUMBER);
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// Bevy with no window, which takes 1/60 s for each update.
fn headless_app() -> App {
    let mut settings = WgpuSettings::default();
    settings.instance_flags.set(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL, setting("INDIRECT_VALIDATION", 1) == 1);
    let plugins = DefaultPlugins
        .build()
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: Level::WARN, ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<bevy::winit::WinitPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, HanabiPlugin, RenderDiagnosticsPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app
}

/// Hanabi simulates between stamps 0 and 1, and draws between 2 and 3.
fn add_stamps(app: &mut App, probe: &Probe) {
    let first = stamp::<0>.after(RenderGraphSystems::Begin).before(RenderGraphSystems::Render);
    let others = (
        stamp::<1>.before(Core3dSystems::Prepass),
        stamp::<2>.after(main_opaque_pass_3d).before(main_transparent_pass_3d),
        stamp::<3>.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess),
    );
    let renderer = app.sub_app_mut(RenderApp);
    renderer.insert_resource(Stamps(probe.stamps.clone())).add_systems(RenderGraph, first).add_systems(Core3d, others);
}

/// Returns the image that the camera draws into.
fn add_scene(world: &mut World, live: u32) -> Handle<Image> {
    let mut image = Image::new_target_texture(SIZE[0], SIZE[1], wgpu::TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
    let image = world.resource_mut::<Assets<Image>>().add(image);
    world.spawn((
        Camera3d::default(),
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::Image(image.clone().into()),
        (Hdr, Msaa::Off, Tonemapping::None, DebandDither::Disabled),
        Transform::from_xyz(0.0, 0.0, 26.0),
    ));
    let effect = world.resource_mut::<Assets<EffectAsset>>().add(fountain::fountain(live));
    world.spawn((ParticleEffect::new(effect), Transform::default()));
    image
}

/// The quads that reached the rasteriser in a recent frame.
fn drawn_quads(world: &World) -> Option<f64> {
    let mut all = world.resource::<DiagnosticsStore>().iter();
    let triangles =
        all.find(|found| found.path().as_str().ends_with("main_transparent_pass_3d/clipper_invocations"))?;
    Some(triangles.value()? / 2.0)
}

/// The median, and the tenth and ninetieth percentiles.
fn summary(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let at = |share: f64| times[((times.len() - 1) as f64 * share).round() as usize];
    format!("{:.4} [{:.4} {:.4}]", at(0.5), at(0.1), at(0.9))
}

fn main() -> Outcome<()> {
    let (live, frames, warm) = (setting("N", 100_000), setting("FRAMES", 121), setting("WARM", 200));
    let mut app = headless_app();
    let device = app.world().resource::<RenderDevice>().wgpu_device().clone();
    let probe = Probe::new(device, (**app.world().resource::<RenderQueue>().0).clone(), setting("BUSY", 20_000));
    add_stamps(&mut app, &probe);
    let image = add_scene(app.world_mut(), live);

    let (mut simulating, mut drawing) = (Vec::new(), Vec::new());
    for frame in 0..warm + frames {
        probe.keep_busy();
        app.update();
        probe.wait()?;
        if frame >= warm {
            let [_, simulated, before, after] = probe.milliseconds()?;
            simulating.push(simulated);
            drawing.push(after - before);
        }
    }

    let images = app.sub_app(RenderApp).world().resource::<RenderAssets<GpuImage>>();
    let pixels = probe.pixels(&images.get(&image).ok_or("the camera drew nothing")?.texture)?;
    let lit = pixels.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
    let counted = drawn_quads(app.world()).unwrap_or(f64::NAN);
    println!("hanabi N={live} sim={} draw={} live={counted} lit={lit}", summary(simulating), summary(drawing));
    if let Ok(path) = std::env::var("PNG") {
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, SIZE[0], SIZE[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(&pixels)?;
    }
    Ok(())
}
