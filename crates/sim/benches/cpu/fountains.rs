//! The fountain that the peers play, and variations on it.

use std::time::Instant;

use motefx_sim::{DrawData, Instance, Options, Program, Transform, View};
use serde_json::{Value, json};

use crate::{Outcome, Settings};

struct Case {
    name: &'static str,
    /// Live particles in each instance.
    particles: u32,
    instances: usize,
    threads: usize,
    fps: f64,
    vector_bits: u32,
    /// Whether each instance is given a new transform every frame.
    moving: bool,
    module: Option<Value>,
    renderer: &'static str,
    blend: &'static str,
}

fn cases() -> Vec<Case> {
    let case = |name, particles| Case {
        name,
        particles,
        instances: 1,
        threads: 1,
        fps: 60.0,
        vector_bits: 512,
        moving: false,
        module: None,
        renderer: "billboard",
        blend: "additive",
    };
    let with = |name, particles, module| Case { module: Some(module), ..case(name, particles) };
    // A force that differs between particles takes away the closed form.
    let stepped = json!({ "type": "drag", "coefficient": { "min": 0, "max": 0.01 } });
    vec![
        case("fountain-10k", 10_000),
        case("fountain-100k", 100_000),
        case("fountain-1m", 1_000_000),
        Case { vector_bits: 256, ..case("avx2-100k", 100_000) },
        Case { vector_bits: 256, ..case("avx2-1m", 1_000_000) },
        Case { fps: 59.0, ..case("between-ticks-100k", 100_000) },
        with("stepped-100k", 100_000, stepped.clone()),
        with("stepped-1m", 1_000_000, stepped),
        Case { instances: 1000, ..case("instances-1000x100", 100) },
        Case { instances: 1000, moving: true, ..case("moving-1000x100", 100) },
        Case { threads: 2, ..case("threads-1m", 1_000_000) },
        with("noise-100k", 100_000, json!({ "type": "noise" })),
        with("collision-100k", 100_000, json!({ "type": "collider" })),
        with("trails-10k", 10_000, json!({ "type": "trail", "blend": "additive" })),
        Case { renderer: "beam", ..case("beams-10k", 10_000) },
        Case { blend: "alpha", ..case("sorted-100k", 100_000) },
    ]
}

/// The fountain that the peers simulate.
fn fountain(case: &Case) -> Value {
    let mut modules = vec![
        json!({ "type": "gravity", "acceleration": [0, -9.81, 0] }),
        json!({ "type": "drag", "coefficient": 0.5 }),
        json!({ "type": "size_over_life", "curve": [
            { "t": 0, "value": 0.2 }, { "t": 0.333, "value": 1 }, { "t": 0.667, "value": 0.8 }, { "t": 1, "value": 0 },
        ] }),
        json!({ "type": "color_over_life", "gradient": [
            { "t": 0, "color": "#ffffcc00" }, { "t": 0.333, "color": "#ff991aff" },
            { "t": 0.667, "color": "#cc331ab3" }, { "t": 1, "color": "#33333300" },
        ] }),
    ];
    modules.extend(case.module.clone());
    json!({ "version": 1, "duration": 5, "emitters": [{
        "emission": { "rate": case.particles / 2 },
        "shape": { "type": "cone", "angle": 25 },
        "lifetime": { "min": 1.5, "max": 2.5 },
        "speed": { "min": 4, "max": 8 },
        "size": 0.03,
        "rotation": { "min": 0, "max": 360 },
        "spin": { "min": -172, "max": 172 },
        "modules": modules,
        "renderer": { "type": case.renderer, "blend": case.blend },
    }] })
}

fn measure(case: &Case) -> Outcome {
    let program = Program::load(fountain(case).to_string().as_bytes())?;
    let mut options = Options::default();
    (options.threads, options.vector_bits) = (case.threads, Some(case.vector_bits));
    let mut instances = Vec::new();
    for index in 0..case.instances {
        let instance = instances.push_mut(Instance::with_options(&program, &options)?);
        instance.set_seed(index as u32);
        instance.set_transform(Transform::at([index as f32, 0.0, 0.0]))?;
        // Out of step with each other, as a game's are.
        instance.seek(3.0 + index as f64 * 0.0137);
    }
    let (mut draw, mut times, mut live) = (DrawData::new(), Vec::new(), 0);
    // Playing for a while first leaves the pools as shuffled as they get.
    for frame in 0..300 {
        let start = Instant::now();
        for (index, instance) in instances.iter_mut().enumerate() {
            if case.moving {
                instance.set_transform(Transform::at([index as f32, 0.0, frame as f32 * 0.01]))?;
            }
            instance.advance(1.0 / case.fps);
        }
        draw.fill(&instances, &View::default());
        // Where there are strips, the time is for each of their points.
        live = std::hint::black_box(&draw).particles().len().max(draw.strip_points().len());
        times.extend((frame >= 150).then(|| start.elapsed().as_nanos() as f64 / live as f64));
    }
    times.sort_by(f64::total_cmp);
    let bytes = instances.iter().map(Instance::allocated_bytes).sum::<usize>() + draw.allocated_bytes();
    let (median, bytes) = (times[times.len() / 2], bytes as f64 / (program.capacity() * case.instances) as f64);
    let (name, least, batches) = (case.name, times[0], draw.batches().len());
    println!("{name:<20} live={live:<8} ns={median:<7.2} bytes={bytes:<6.1} batches={batches} least_ns={least:.2}");
    Ok(())
}

pub fn run(settings: &Settings) -> Outcome {
    cases().iter().filter(|case| settings.wants(case.name)).try_for_each(measure)
}
