//! A game's scene through the manager: mixed presets that start, move and end around a moving camera.

use std::f32::consts::TAU;
use std::time::Instant;

use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use motefx_sim::{DrawData, Handle, Manager, Play, Transform, View, Viewer};

use crate::{Outcome, Preset, Settings, on_threads};

const FRAME: f32 = 1.0 / 60.0;
/// Effects begin at random over these first frames, which are not timed.
const WARM_UP_FRAMES: u32 = 240;
const FRAMES: u32 = 300;
/// The square metres of ground for each effect.
const AREA: f32 = 16.0;

/// A camera that sees 75 degrees from top to bottom, on a wide screen.
pub fn camera(eye: Vec3, target: Vec3) -> (View, Viewer) {
    let clip_from_world =
        perspective(75_f32.to_radians(), 16.0 / 9.0, 0.1, 4000.0) * look_at_mat4(eye, target, Vec3::Y);
    let mut view = View::new(eye.into(), (target - eye).normalize().into());
    view.perspective = Some(true);
    (view, Viewer::new(eye.into(), clip_from_world.to_cols_array_2d()))
}

/// One of the scene's effects, which plays again somewhere else whenever it has ended.
#[derive(Clone, Default)]
struct Actor {
    handle: Handle,
    position: Vec3,
    velocity: Vec3,
    first_frame: u32,
    /// When a looping one is stopped, in seconds of its own time.
    stops_at: f64,
}

#[derive(Default)]
struct Totals {
    shown: usize,
    records: usize,
    batches: usize,
    bytes: i64,
    allocations: u64,
}

fn play(presets: &[Preset], effects: usize, threads: usize) -> Outcome<(Vec<f64>, Totals)> {
    let (mut manager, mut draw) = (Manager::with_options(&on_threads(threads)), DrawData::new());
    let (mut totals, mut preloaded) = (Totals::default(), Ok(()));
    let loading = allocation_counter::measure(|| {
        let copies = |index: usize| (effects - index).div_ceil(presets.len());
        preloaded = (0..presets.len()).try_for_each(|index| manager.preload(&presets[index].program, copies(index)));
        manager.reserve_draw_data(&mut draw);
    });
    preloaded?;
    totals.bytes = loading.bytes_current;

    let (mut rng, radius) = (fastrand::Rng::with_seed(1), (effects as f32 * AREA * 2.0 / TAU).sqrt());
    let around = |turns: f32| Vec3::new((turns * TAU).cos(), 0.0, (turns * TAU).sin());
    let mut actors = Vec::from_iter((0..effects).map(|_| Actor { first_frame: rng.u32(..180), ..Actor::default() }));
    let mut frame = |number: u32| -> Outcome {
        for (actor, preset) in actors.iter_mut().zip(presets.iter().cycle()).filter(|own| own.0.first_frame <= number) {
            let Some(playing) = manager.get_mut(actor.handle) else {
                actor.position = around(rng.f32()) * (radius * rng.f32().sqrt());
                actor.velocity = if rng.u8(..3) == 0 { around(rng.f32()) * 2.0 } else { Vec3::ZERO };
                actor.stops_at = if preset.program.looping() { 2.0 + rng.f64() * 8.0 } else { f64::INFINITY };
                actor.handle = manager.play(&preset.program, &Play::at(Transform::at(actor.position.into())))?;
                continue;
            };
            if actor.velocity != Vec3::ZERO {
                actor.position += actor.velocity * FRAME;
                playing.set_transform(Transform::at(actor.position.into()))?;
            }
            if playing.time() > actor.stops_at {
                playing.stop();
            }
        }
        // It goes round the middle once in twenty seconds, and looks ahead.
        let turns = number as f32 * FRAME / 20.0;
        let eye = around(turns) * (radius * 0.3) + Vec3::Y * 5.0;
        let (view, viewer) = camera(eye, eye + around(turns + 0.35) - Vec3::Y * 0.2);
        manager.update(FRAME.into(), &[viewer]);
        manager.fill(&mut draw, &view, u32::MAX);
        if number >= WARM_UP_FRAMES {
            totals.shown += manager.shown(u32::MAX).count();
            totals.records += draw.particles().len() + draw.strip_points().len();
            totals.batches += draw.batches().len();
        }
        Ok(())
    };
    (0..WARM_UP_FRAMES).try_for_each(&mut frame)?;
    let (mut times, mut played) = (Vec::with_capacity(FRAMES as usize), Ok(()));
    let warm = allocation_counter::measure(|| {
        played = (WARM_UP_FRAMES..WARM_UP_FRAMES + FRAMES).try_for_each(|number| {
            let began = Instant::now();
            frame(number).map(|()| times.push(began.elapsed().as_secs_f64()))
        });
    });
    played.map(|()| (times, Totals { allocations: warm.count_total, ..totals }))
}

pub fn run(settings: &Settings, presets: &[Preset]) -> Outcome {
    let cases = [("scene-small", 200, 1), ("scene-large", 2000, 1), ("scene-threads", 2000, settings.threads)];
    for (case, effects, threads) in cases.into_iter().filter(|case| settings.wants(case.0)) {
        let mut totals = Totals::default();
        let times = settings.quickest(|| {
            let times;
            (times, totals) = play(presets, effects, threads)?;
            Ok(times)
        })?;
        let [shown, records, batches] = [totals.shown, totals.records, totals.batches].map(|sum| sum / times.len());
        let (mean, worst) = (times.iter().sum::<f64>() / times.len() as f64, times.into_iter().fold(0.0, f64::max));
        println!(
            "{case:<26} effects={effects:<5} ms={:<7.3} worst_ms={:<7.3} shown={shown} records={records} \
             batches={batches} megabytes={} allocations={} threads={threads}",
            mean * 1e3,
            worst * 1e3,
            totals.bytes / 1_000_000,
            totals.allocations,
        );
    }
    Ok(())
}
