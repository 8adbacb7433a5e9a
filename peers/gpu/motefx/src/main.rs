//! Times MoteFX's GPU simulator on the fountain that `../hanabi` times bevy_hanabi on. Environment variables choose:
//!
//! - `N`: the live particles (100000).
//! - `FRAMES` and `WARM`: the frames that are timed (121), and those before them (200).
//! - `MOTION`: `steady`, whose paths have a closed form; `stepped`, the same paths taken tick by tick; `noise`; `collide`.
//! - `LOOK`: additive `quads`; depth-`sorted` quads; rasterised `points`; or the same points as a compute `splat`.
//! - `BUSY`: the length of the filler that precedes each frame (20000).
//! - `CHECK=1`: compare the count and the picture with the CPU simulator's, which is always rasterised.
//! - `PNG`: where to save the last frame.
//!
//! It prints milliseconds: `sim` is every compute pass but a splat's; `before_draw` runs from the start of the first to
//! the start of the draw, with the uploads and the gaps between submissions; and `frame` runs on to the end of the draw.

mod rig;

use std::error::Error;
use std::sync::Arc;

use motefx_render::{AnyDrawData, GpuSimulator, Renderer, Viewpoint};
use motefx_sim::{DrawData, Instance, Program};
use rig::{Rig, SIZE};
use serde_json::json;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

fn fountain(live: u32, motion: &str, look: &str) -> Outcome<Arc<Program>> {
    // A force that differs between particles, however little, has no closed form.
    let gravity = match motion {
        "stepped" => json!({ "min": [0, -9.8101, 0], "max": [0, -9.8099, 0] }),
        _ => json!([0, -9.81, 0]),
    };
    let sizes = json!([{ "t": 0, "value": 0.6 }, { "t": 0.3, "value": 1 }, { "t": 1, "value": 0.6 }]);
    let colors =
        json!([{ "t": 0, "color": "#fff3bc" }, { "t": 0.3, "color": "#ffaa59" }, { "t": 1, "color": "#597cff4d" }]);
    let mut modules = vec![
        json!({ "type": "gravity", "acceleration": gravity }),
        json!({ "type": "drag", "coefficient": 0.5 }),
        json!({ "type": "size_over_life", "curve": sizes }),
        json!({ "type": "color_over_life", "gradient": colors }),
    ];
    modules.extend((motion == "noise").then(|| json!({ "type": "noise", "scale": 3 })));
    modules.extend((motion == "collide").then(|| json!({ "type": "collider", "position": [0, -1, 0] })));
    let brightness = (1.5e5 / live as f32).min(1.0);
    let renderer = match look {
        "quads" => json!({ "type": "billboard", "texture": null, "blend": "additive", "intensity": brightness }),
        "sorted" => json!({ "type": "billboard", "texture": null, "blend": "alpha" }),
        _ => json!({ "type": "point", "blend": "additive", "intensity": 4.0 * brightness }),
    };
    let effect = json!({ "version": 1, "duration": 5, "emitters": [{
        "emission": { "rate": live / 2 },
        "shape": { "type": "cone", "angle": 30, "radius": 0.25 },
        "lifetime": { "min": 1.5, "max": 2.5 },
        "speed": { "min": 10, "max": 16 },
        "size": 0.05,
        "modules": modules,
        "renderer": renderer,
    }] });
    Ok(Program::load(effect.to_string().as_bytes())?)
}

/// The median, and the tenth and ninetieth percentiles.
fn summary(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let at = |share: f64| times[((times.len() - 1) as f64 * share).round() as usize];
    format!("{:.4} [{:.4} {:.4}]", at(0.5), at(0.1), at(0.9))
}

fn lit(picture: &[[f32; 3]]) -> usize {
    picture.iter().filter(|pixel| **pixel != [0.0; 3]).count()
}

fn main() -> Outcome<()> {
    let (live, frames, warm) = (setting("N", 100_000), setting("FRAMES", 121), setting("WARM", 200));
    let (motion, look) = (setting("MOTION", "steady".to_owned()), setting("LOOK", "quads".to_owned()));
    let (rig, program) = (Rig::new(setting("BUSY", 20_000))?, fountain(live, &motion, &look)?);
    let mut instance = GpuSimulator::new(&rig.device, &rig.queue).with_timestamps(&rig.stamps).instance(&program)?;
    let (mut renderer, mut data) =
        (Renderer::new(&rig.device, &rig.queue)?.with_timestamps(&rig.stamps), AnyDrawData::new());

    // Bevy's default camera, 26 m away. A splat is chosen only where there is no depth buffer to test against.
    let focal = 1.0 / std::f32::consts::FRAC_PI_8.tan();
    let across = focal * SIZE[1] as f32 / SIZE[0] as f32;
    let lens = [[across, 0.0, 0.0, 0.0], [0.0, focal, 0.0, 0.0], [0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 0.1, 0.0]];
    let viewpoint = Viewpoint::new(glam::Mat4::from_translation(glam::Vec3::Z * -26.0).to_cols_array_2d(), lens, SIZE);
    let target = Rig::target(look != "splat");

    let mut times: [Vec<f64>; 4] = Default::default();
    for frame in 1..=warm + frames {
        rig.clear(&target);
        rig.keep_busy();
        instance.advance_to(f64::from(frame) / 60.0);
        data.fill([&mut instance], &viewpoint.sort_view());
        renderer.prepare_any(&data, &viewpoint, &target)?;
        rig.draw(&renderer, &target);
        let [_, simulated, before_arguments, after_arguments, prepared, drawn] = rig.milliseconds()?;
        if frame > warm {
            let spans = [simulated + after_arguments - before_arguments, prepared, drawn - prepared, drawn];
            times.iter_mut().zip(spans).for_each(|(times, span)| times.push(span));
        }
    }
    if let Some(cause) = instance.fallback() {
        return Err(format!("it ran on the CPU, since {cause}").into());
    }
    let (picture, counted) = (rig.picture()?, instance.read_stats()?[0].live);
    let [sim, before_draw, draw, frame] = times.map(summary);
    println!(
        "motefx N={live} {motion} {look} sim={sim} before_draw={before_draw} draw={draw} frame={frame} \
         live={counted} lit={} MiB={} | {}",
        lit(&picture),
        instance.allocated_bytes() >> 20,
        rig.description
    );
    if let Ok(path) = std::env::var("PNG") {
        let bytes = picture.as_flattened().iter().map(|light| (light.powf(1.0 / 2.2) * 255.0) as u8);
        image::save_buffer(path, &bytes.collect::<Vec<_>>(), SIZE[0], SIZE[1], image::ColorType::Rgb8)?;
    }
    if setting("CHECK", 0) == 1 {
        let (mut reference, mut data) = (Instance::new(&program)?, DrawData::new());
        reference.seek(instance.time());
        data.fill([&reference], &viewpoint.sort_view());
        renderer.prepare(&data, &viewpoint, &target)?;
        rig.clear(&target);
        rig.draw(&renderer, &target);
        compare((counted, &picture), (reference.live(), &rig.picture()?))?;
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
