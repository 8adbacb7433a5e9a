//! Many copies of one preset: at one place as `motefx bench` plays them, and on a grid through a manager.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use motefx_sim::{DrawData, Instance, Manager, Play, Program, Transform, View};

use crate::scene::camera;
use crate::{Outcome, Preset, Settings, on_threads};

const FPS: f64 = 60.0;

/// Prints the nanoseconds for each live particle over a cycle once it is full, or over a whole play, and returns them.
fn copies(settings: &Settings, case: &str, program: &Arc<Program>, count: u32) -> Outcome<f64> {
    let mut instances = Vec::new();
    for seed in 0..count {
        instances.push_mut(Instance::new(program)?).set_seed(program.effect().seed.wrapping_add(seed));
    }
    let (start, length) = match program.end_time() {
        Some(end) => (0.0, end),
        None => {
            ((program.linger() / program.duration() + 1.0).ceil() * program.duration(), program.duration().min(3.0))
        }
    };
    let (frames, mut draw, mut live) = ((length * FPS).ceil() as u32, DrawData::new(), 0);
    let times = settings.quickest(|| {
        instances.iter_mut().for_each(|instance| instance.seek(start));
        draw.fill(&instances, &View::default());
        live = 0;
        let frame = |number: u32| {
            let began = Instant::now();
            instances.iter_mut().for_each(|instance| instance.advance_to(start + f64::from(number) / FPS));
            draw.fill(&instances, &View::default());
            let seconds = began.elapsed().as_secs_f64();
            live += instances.iter().map(Instance::live).sum::<usize>();
            seconds
        };
        Ok((1..=frames).map(frame).collect())
    })?;
    let (seconds, live) = (times.iter().sum::<f64>() / f64::from(frames), live as f64 / f64::from(frames));
    let bytes = instances.iter().map(Instance::allocated_bytes).sum::<usize>() + black_box(draw).allocated_bytes();
    let (ns, bytes) = (seconds * 1e9 / live, bytes as f64 / (program.capacity() as f64 * f64::from(count)));
    let (ms, emitters) = (seconds * 1e3, program.emitters().len());
    println!("{case:<26} live={live:<8.0} ns={ns:<7.2} bytes={bytes:<6.1} ms={ms:<6.3} emitters={emitters}");
    Ok(ns)
}

/// A thousand copies, three metres apart and out of step, as `integrations/godot/tests/bench.gd` plays them.
fn grid(settings: &Settings, case: &str, program: &Arc<Program>, threads: usize) -> Outcome {
    let (mut manager, mut draw) = (Manager::with_options(&on_threads(threads)), DrawData::new());
    let (view, viewer) = camera([48.0, 80.0, 130.0].into(), [48.0, 0.0, 48.0].into());
    let at = |index: u16| Transform::at([f32::from(index % 32) * 3.0, 0.0, f32::from(index / 32) * 3.0]);
    let handles = (0..settings.copies as u16 * 10)
        .map(|index| manager.play(program, &Play::at(at(index))))
        .collect::<Result<Vec<_>, _>>()?;
    let times = settings.quickest(|| {
        for (index, &handle) in (0..).zip(&handles) {
            manager.get_mut(handle).ok_or("it has ended")?.seek(3.0 + f64::from(index) * 0.01);
        }
        manager.fill(&mut draw, &View::default(), u32::MAX);
        let frame = |_| {
            let began = Instant::now();
            manager.update(1.0 / FPS, &[viewer]);
            manager.fill(&mut draw, &view, u32::MAX);
            began.elapsed().as_secs_f64()
        };
        Ok((0..90).map(frame).collect())
    })?;
    let (seconds, live) = (times.iter().sum::<f64>() / times.len() as f64, draw.particles().len());
    let (ns, ms, batches) = (seconds * 1e9 / live as f64, seconds * 1e3, draw.batches().len());
    println!("{case:<26} live={live:<8} ns={ns:<7.2} ms={ms:<6.3} batches={batches}");
    Ok(())
}

pub fn run(settings: &Settings, presets: &[Preset]) -> Outcome {
    let mut all = Vec::new();
    for Preset { name, program } in presets {
        let case = format!("preset-{name}");
        if settings.wants(&case) {
            all.push(copies(settings, &case, program, settings.copies as u32)?);
        }
    }
    if all.len() == presets.len() {
        all.sort_by(f64::total_cmp);
        let median = (all[(all.len() - 1) / 2] + all[all.len() / 2]) / 2.0;
        println!("{:<26} presets={:<5} ns={median:.2}", "median-preset", all.len());
    }
    let campfire = || presets.iter().find(|own| own.name == "campfire").map(|own| &own.program).ok_or("no campfire");
    if settings.wants("campfires-1000") {
        copies(settings, "campfires-1000", campfire()?, settings.copies as u32 * 10)?;
    }
    for (case, threads) in [("campfires-grid", 1), ("campfires-threads", settings.threads)] {
        if settings.wants(case) {
            grid(settings, case, campfire()?, threads)?;
        }
    }
    Ok(())
}
