//! Times MoteFX's GPU simulator on the fountain that `../hanabi` times bevy_hanabi on. Environment variables choose:
//!
//! - `N`: the live particles (100000).
//! - `MOTION`: `steady`, whose paths have a closed form; `stepped`, the same paths taken tick by tick; `noise`; `collide`.
//! - `LOOK`: additive `quads`; depth-`sorted` quads; the same in a jet so `flat` that all depths tie; rasterised `points`;
//!   or the same points as a compute `splat`.
//! - `EFFECT`: an exported file to play in place of the fountain.
//! - `INSTANCES`: the copies that play, on a grid (1).
//! - `SIMULATOR=cpu`: play on the CPU, for the wall-clock times alone.
//! - `FRAMES` and `WARM`: the frames that are timed (121), and those before them (40).
//! - `BUSY`: the length of the filler that precedes each frame (20000).
//! - `PASSES=1`: also print the time of each task's dispatches. Those timestamps add about 0.006 ms to each.
//! - `APART=1`: prepare with `prepare_any`, which submits the simulation apart from the draw.
//! - `CHECK=1`: compare the count and the picture with the CPU simulator's, which is always rasterised.
//! - `PNG`: where to save the last frame.
//!
//! It prints milliseconds. By the card's timestamps, `uploads` comes before the simulation's pass, `sim` is that pass,
//! `before_draw` is all from there to the draw, and `draw` is the draw. By the wall clock and with no filler, `host` is
//! advancing and filling, `update` is that and waiting for the card, and `whole` is a frame that is drawn too.

mod fountain;
mod rig;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Instant;

use motefx_render::{AnyDrawData, AnyInstance, GpuSimulator, Renderer, Target, Viewpoint};
use motefx_sim::{Instance, Program, Transform};
use rig::{Rig, SIZE};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// By then the fountain is full.
const START: f64 = 4.0;

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

fn percentile(times: &mut [f64], share: f64) -> f64 {
    times.sort_by(f64::total_cmp);
    times[((times.len() - 1) as f64 * share).round() as usize]
}

/// The median, and the tenth and ninetieth percentiles.
fn summary(mut times: Vec<f64>) -> String {
    let [median, low, high] = [0.5, 0.1, 0.9].map(|share| percentile(&mut times, share));
    format!("{median:.4} [{low:.4} {high:.4}]")
}

fn lit(picture: &[[f32; 3]]) -> usize {
    picture.iter().filter(|pixel| **pixel != [0.0; 3]).count()
}

struct Scene {
    instances: Vec<AnyInstance>,
    data: AnyDrawData,
    renderer: Renderer,
    viewpoint: Viewpoint,
    target: Target<'static>,
    submits_apart: bool,
    frame: u32,
}

impl Scene {
    fn time(&self) -> f64 {
        START + f64::from(self.frame) / 60.0
    }

    /// Gives each its seed and its place, and brings it to the present.
    fn play(&mut self, instances: Vec<AnyInstance>) -> Outcome<()> {
        let (time, side) = (self.time(), (instances.len() as f32).sqrt().ceil());
        self.instances = instances;
        for (number, instance) in (0..).zip(&mut self.instances) {
            let [x, y] =
                [number as f32 % side, (number as f32 / side).floor()].map(|at| (at - (side - 1.0) / 2.0) / side);
            instance.set_seed(number);
            instance.teleport(Transform::at([30.0 * x, 16.0 * y, x - 8.0 * y]))?;
            instance.seek(time);
        }
        Ok(())
    }

    fn update(&mut self, frames: u32) {
        self.frame += frames;
        let time = self.time();
        self.instances.iter_mut().for_each(|instance| instance.advance_to(time));
        self.data.fill(&mut self.instances, &self.viewpoint.sort_view());
    }

    fn draw(&mut self, rig: &Rig) -> Outcome<()> {
        if self.submits_apart {
            self.renderer.prepare_any(&self.data, &self.viewpoint, &self.target)?;
            rig.queue.submit([rig.draw(&self.renderer, &self.target)]);
        } else {
            let pending = self.renderer.prepare_any_pending(&self.data, &self.viewpoint, &self.target)?;
            pending.submit([rig.draw(&self.renderer, &self.target)])?;
        }
        Ok(())
    }

    /// The live count and the picture.
    fn result(&mut self, rig: &Rig) -> Outcome<(usize, Vec<[f32; 3]>)> {
        rig.clear(&self.target);
        self.update(0);
        self.draw(rig)?;
        let mut live = 0;
        for instance in &mut self.instances {
            instance.fallback().map_or(Ok(()), |cause| Err(format!("it ran on the CPU, since {cause}")))?;
            live += instance.read_stats()?.iter().map(|stats| stats.live).sum::<usize>();
        }
        Ok((live, rig.picture()?))
    }
}

fn time_on_card(scene: &mut Scene, rig: &Rig, [warm, frames]: [u32; 2]) -> Outcome<()> {
    let (mut times, mut passes) = (<[Vec<f64>; 4]>::default(), BTreeMap::<_, Vec<f64>>::new());
    for frame in 0..warm + 2 * frames {
        rig.clear(&scene.target);
        rig.keep_busy();
        scene.update(1);
        // The renderer would add its own work to the simulation's pass, so in every other frame that goes first.
        let is_alone = frame % 2 == 0;
        if is_alone {
            scene.data.submit();
        }
        scene.draw(rig)?;
        let ([_, simulated, prepared, drawn, idle], dispatches) = rig.milliseconds()?;
        if frame >= warm && is_alone {
            times[0].push(simulated);
            let mut tasks = BTreeMap::<_, f64>::new();
            dispatches.into_iter().for_each(|(name, span)| *tasks.entry(name).or_default() += span);
            tasks.into_iter().for_each(|(name, span)| passes.entry(name).or_default().push(span));
        } else if frame >= warm {
            times[1..].iter_mut().zip([-idle, prepared, drawn - prepared]).for_each(|(times, span)| times.push(span));
        }
    }
    let simulated = percentile(&mut times[0], 0.5);
    times[2].iter_mut().for_each(|span| *span -= simulated);
    let [sim, uploads, before_draw, draw] = times.map(summary);
    println!("  sim={sim} uploads={uploads} before_draw={before_draw} draw={draw}");
    passes.into_iter().for_each(|(name, times)| println!("    {name} {}", summary(times)));
    Ok(())
}

fn time_by_clock(scene: &mut Scene, rig: &Rig, frames: u32) -> Outcome<()> {
    let mut times = <[Vec<f64>; 3]>::default();
    for frame in 0..2 * frames {
        let start = Instant::now();
        let mut note = |which: usize| times[which].push(start.elapsed().as_secs_f64() * 1e3);
        scene.update(1);
        if frame < frames {
            scene.data.submit();
            note(0);
            rig.wait()?;
            note(1);
        } else {
            scene.draw(rig)?;
            rig.wait()?;
            note(2);
        }
    }
    let [host, update, whole] = times.map(summary);
    println!("  host={host} update={update} whole={whole}");
    Ok(())
}

fn main() -> Outcome<()> {
    let (live, frames, copies) = (setting("N", 100_000), setting("FRAMES", 121), setting("INSTANCES", 1));
    let (motion, look) = (setting("MOTION", "steady".to_owned()), setting("LOOK", "quads".to_owned()));
    let (name, program) = match std::env::var("EFFECT") {
        Ok(path) => (path.clone(), Program::load(&std::fs::read(path)?)?),
        Err(_) => (format!("N={live} {motion} {look}"), fountain::fountain(live, &motion, &look)?),
    };
    let rig = Rig::new(setting("BUSY", 20_000), setting("PASSES", 0) == 1)?;
    let simulator = rig.watch(GpuSimulator::new(&rig.device, &rig.queue));
    let on_gpu = setting("SIMULATOR", String::new()) != "cpu";
    let instances = |on_gpu| {
        let one =
            |_| if on_gpu { simulator.instance(&program) } else { Instance::new(&program).map(AnyInstance::from) };
        (0..copies).map(one).collect::<Result<Vec<_>, _>>()
    };

    // Bevy's default camera, 26 m away. A splat is chosen only where there is no depth buffer to test against.
    let focal = 1.0 / std::f32::consts::FRAC_PI_8.tan();
    let across = focal * SIZE[1] as f32 / SIZE[0] as f32;
    let lens = [[across, 0.0, 0.0, 0.0], [0.0, focal, 0.0, 0.0], [0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 0.1, 0.0]];
    let mut scene = Scene {
        instances: Vec::new(),
        data: AnyDrawData::new(),
        renderer: Renderer::new(&rig.device, &rig.queue)?,
        viewpoint: Viewpoint::new(glam::Mat4::from_translation(glam::Vec3::Z * -26.0).to_cols_array_2d(), lens, SIZE),
        target: Rig::target(look != "splat"),
        submits_apart: setting("APART", 0) == 1,
        frame: 0,
    };
    scene.play(instances(on_gpu)?)?;
    println!("motefx {name} x{copies} on the {} | {}", if on_gpu { "GPU" } else { "CPU" }, rig.description);
    if on_gpu {
        time_on_card(&mut scene, &rig, [setting("WARM", 40), frames])?;
    }
    time_by_clock(&mut scene, &rig, frames)?;

    let (counted, picture) = scene.result(&rig)?;
    let bytes: u64 = scene.instances.iter().map(AnyInstance::allocated_bytes).sum();
    println!("  live={counted} lit={} batches={} MiB={}", lit(&picture), scene.data.layers().count(), bytes >> 20);
    if let Ok(path) = std::env::var("PNG") {
        let bytes = picture.as_flattened().iter().map(|light| (light.powf(1.0 / 2.2) * 255.0) as u8);
        image::save_buffer(path, &bytes.collect::<Vec<_>>(), SIZE[0], SIZE[1], image::ColorType::Rgb8)?;
    }
    if setting("CHECK", 0) == 1 {
        scene.play(instances(false)?)?;
        let (expected, reference) = scene.result(&rig)?;
        compare((counted, &picture), (expected, &reference))?;
    }
    Ok(())
}

/// Light is compared up to white. Beyond that, a 16-bit target loses small additions by the order that they come in.
fn compare((counted, picture): (usize, &[[f32; 3]]), (expected, reference): (usize, &[[f32; 3]])) -> Outcome<()> {
    let shown = |light: &f32| f64::from(light.min(1.0));
    let pairs = || picture.as_flattened().iter().map(shown).zip(reference.as_flattened().iter().map(shown));
    let difference = pairs().map(|(a, b)| (a - b).abs()).sum::<f64>() / pairs().map(|(_, b)| b).sum::<f64>();
    println!(
        "  CPU: live={expected} lit={}; the pictures differ by {:.3}% of the light",
        lit(reference),
        difference * 100.0
    );
    if counted == expected && difference < 0.02 { Ok(()) } else { Err("the GPU and the CPU disagree".into()) }
}
