//! Both simulators against values that are worked out by hand.

mod children;
mod clocks;
mod colliders;
mod forces;
mod game;
mod groups;
mod headings;
mod mesh_colliders;
mod orientation;
mod paths;
mod points;
mod shapes;
mod sizes;
mod speeds;
mod started_groups;
mod sweeps;
mod timing;
mod trails;
mod vector_fields;
mod wakes;

use motefx_render::{AnyDrawData, Canvas, Viewpoint};

use super::*;
use crate::support::{Picture, Shot, moving, one, stage};

/// One particle that leaves `position` with `velocity`, and lives for a minute.
fn thrown(position: [f32; 3], velocity: [f32; 3], modules: Json) -> Json {
    one(merged(moving(position, velocity), json!({ "lifetime": 60, "modules": modules })), json!({ "type": "none" }))
}

/// Straight lines through times and values.
fn keys<T: Into<Json>>(keys: impl IntoIterator<Item = (f32, T)>) -> Json {
    let keys: Vec<_> = keys.into_iter().map(|(t, value)| json!({ "t": t, "value": value.into() })).collect();
    json!({ "keys": keys })
}

/// A curve from one value at birth to another at death.
fn ramp(first: f32, last: f32) -> Json {
    json!([{ "t": 0, "value": first }, { "t": 1, "value": last }])
}

/// Bound to the vector parameter that every effect here has.
fn bound() -> Json {
    json!({ "value": [1, 1, 1], "parameter": "place" })
}

/// The effect of one emitter on the CPU and on the GPU, at the origin.
fn instances(emitter: &Json, changes: Json) -> [AnyInstance; 2] {
    let parameters = json!([{ "name": "place", "type": "vector", "default": [0, 0, 0] }]);
    let program = compile(merged(json!({ "duration": 100, "parameters": parameters, "emitters": [emitter] }), changes));
    [Instance::new(&program).unwrap().into(), on_gpu(&SIMULATOR, &program)]
}

/// The particles at `time` on each simulator, of an emitter that may name built-in meshes, and this file as `name`.
fn with_file(emitter: &Json, (name, text): (&str, &str), time: f64) -> [Vec<ParticleState>; 2] {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let file = json!({ "version": 1, "duration": 100, "emitters": [emitter] }).to_string();
    let effect = motefx_assets::Loader::new(&[], folder.path()).embed(&Effect::parse(file.as_bytes()).unwrap().effect);
    let program = Program::load(effect.unwrap().to_json().as_bytes()).unwrap();
    [Instance::new(&program).unwrap().into(), on_gpu(&SIMULATOR, &program)].map(|mut instance: AnyInstance| {
        instance.seek(time);
        instance.read_particles().unwrap()
    })
}

fn only_particle(instance: &mut AnyInstance) -> ParticleState {
    let particles = instance.read_particles().unwrap();
    assert_eq!(particles.len(), 1);
    particles[0]
}

/// An emitter's only particle at `time`, on each simulator.
fn sought(emitter: &Json, time: f64) -> [ParticleState; 2] {
    instances(emitter, json!({})).map(|mut instance| {
        instance.seek(time);
        only_particle(&mut instance)
    })
}

/// Plays to `time` at `fps`. Before each frame, `game` is called with the time that it will end at.
fn play(instance: &mut AnyInstance, time: f64, fps: f64, game: impl Fn(&mut AnyInstance, f32)) {
    for frame in 0..=(time * fps).round() as u32 {
        game(instance, (f64::from(frame) / fps) as f32);
        instance.advance_to(f64::from(frame) / fps);
    }
}

/// An emitter's only particle after such a game, on each simulator.
fn played(emitter: &Json, time: f64, fps: f64, game: impl Fn(&mut AnyInstance, f32)) -> [ParticleState; 2] {
    instances(emitter, json!({})).map(|mut instance| {
        play(&mut instance, time, fps, &game);
        only_particle(&mut instance)
    })
}

/// The picture from each simulator, at 64 pixels a metre with the origin at (128, 128).
fn pictures(emitter: &Json, time: f64) -> [Picture; 2] {
    pictures_of(std::slice::from_ref(emitter), time)
}

fn pictures_of(emitters: &[Json], time: f64) -> [Picture; 2] {
    let (shot, size) = (Shot::of(emitters.to_vec()), [256; 2]);
    instances(&emitters[0], json!({ "emitters": emitters })).map(|mut instance| {
        instance.seek(time);
        let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&GPU.device, size).unwrap());
        data.fill([&mut instance], &Viewpoint::orbit(&shot.scene.camera, size).sort_view());
        assert_eq!(instance.fallback(), None);
        let mut stage = stage();
        stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
        Picture { width: size[0], linear: stage.read_linear(&canvas).unwrap(), srgb: Vec::new(), warnings: Vec::new() }
    })
}

#[track_caller]
fn near(found: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32, what: impl std::fmt::Display) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}: {what}");
}
