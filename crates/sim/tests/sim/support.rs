use std::sync::Arc;

pub use glam::Vec3;
use motefx_effect::Effect;
pub use motefx_sim::*;
pub use serde_json::{Value, json};

/// `base` with the keys of `changes` put over it.
pub fn with(mut base: Value, changes: Value) -> Value {
    for (key, value) in changes.as_object().expect("an object") {
        base[key] = value.clone();
    }
    base
}

pub fn parse(effect: Value) -> Effect {
    let text = with(json!({ "version": 1 }), effect).to_string();
    Effect::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}")).effect
}

pub fn compile(effect: Value) -> Arc<Program> {
    Program::compile(&parse(effect)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn instance(effect: Value) -> Instance {
    Instance::new(&compile(effect)).expect("memory")
}

/// A looping effect of one emitter.
pub fn alone(emitter: Value) -> Value {
    json!({ "duration": 100, "emitters": [emitter] })
}

/// An emitter of `count` particles at time 0, which stand at the origin for ten seconds unless `changes` says otherwise.
pub fn burst(count: u32, changes: Value) -> Value {
    let base = json!({
        "emission": { "bursts": [{ "time": 0, "count": count }] },
        "shape": { "type": "cone", "angle": 0 },
        "speed": 0,
        "lifetime": 10,
    });
    with(base, changes)
}

/// One particle that leaves `position` with `velocity`.
pub fn thrown(position: [f32; 3], velocity: [f32; 3], modules: Value) -> Value {
    let launch = json!({ "aim": "given", "direction": velocity });
    let speed = Vec3::from(velocity).length();
    burst(1, json!({ "transform": { "position": position }, "launch": launch, "speed": speed, "modules": modules }))
}

pub fn particles_at(effect: Value, time: f64) -> Vec<ParticleState> {
    let mut instance = instance(effect);
    instance.seek(time);
    instance.particles()
}

pub fn one_at(emitter: Value, time: f64) -> ParticleState {
    let particles = particles_at(alone(emitter), time);
    assert_eq!(particles.len(), 1);
    particles[0]
}

/// Plays from the present to `time` in frames of `1 / fps`, and calls `each` before every frame with the time that it
/// will end at.
pub fn play_with(instance: &mut Instance, time: f64, fps: f64, mut each: impl FnMut(&mut Instance, f64)) {
    let start = instance.time();
    instance.advance(0.0);
    for frame in 1..=((time - start) * fps - 1e-9).ceil() as u32 {
        let next = (start + f64::from(frame) / fps).min(time);
        each(instance, next);
        instance.advance_to(next);
    }
}

pub fn play(instance: &mut Instance, time: f64, fps: f64) {
    play_with(instance, time, fps, |_, _| {});
}

pub fn draw(instance: &Instance) -> DrawData {
    let mut draw = DrawData::new();
    draw.fill([instance], &View::default());
    draw
}

pub fn draw_at(effect: Value, time: f64) -> DrawData {
    let mut instance = instance(effect);
    instance.seek(time);
    draw(&instance)
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + f64::from(value), count + 1));
    assert!(count > 0);
    (sum / f64::from(count)) as f32
}

#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn near_point(actual: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// A spray of about `2 * rate` particles with gravity, drag and curves.
pub fn fountain(rate: u32) -> Value {
    json!({ "duration": 5, "emitters": [{
        "emission": { "rate": rate },
        "shape": { "type": "cone", "angle": 25 },
        "lifetime": { "min": 1.5, "max": 2.5 },
        "speed": { "min": 4, "max": 8 },
        "spin": { "min": -90, "max": 90 },
        "modules": [{ "type": "gravity" }, { "type": "drag", "coefficient": 0.5 }, { "type": "size_over_life" }],
        "renderer": { "blend": "additive" },
    }] })
}

/// Rockets with trails that burst into sparks, which bounce and leave dust: every kind of pool and record.
pub fn fireworks() -> Value {
    json!({ "duration": 1.5, "parameters": [{ "name": "heat" }], "emitters": [
        {
            "name": "Rocket",
            "emission": { "rate": { "value": 9, "parameter": "heat" }, "budget": 20, "bursts": [{ "time": 0.4, "count": 3 }] },
            "transform": { "position": { "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 1.5, "value": [2, 0, 1] }] } },
            "lifetime": { "min": 0.4, "max": 0.7 },
            "speed": 4,
            "modules": [
                { "type": "noise" },
                { "type": "trail" },
                { "type": "sub_emitter", "emitter": "Spark", "count": 12, "inherit_velocity": 0.5, "inherit_color": true },
            ],
        },
        {
            "name": "Spark",
            "shape": { "type": "point" },
            "lifetime": { "min": 0.5, "max": 1.1 },
            "speed": 3,
            "modules": [
                { "type": "gravity" },
                { "type": "collider" },
                { "type": "sub_emitter", "emitter": "Dust", "trigger": "collision", "count": 2, "collisions": 2 },
            ],
            "renderer": { "type": "billboard", "facing": "velocity", "stretch": 0.1 },
        },
        { "name": "Dust", "lifetime": 0.3 },
        { "name": "Band", "emission": { "rate": 40, "cap": 15 }, "renderer": { "type": "ribbon" } },
    ] })
}
