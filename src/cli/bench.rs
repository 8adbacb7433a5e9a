//! `motefx bench`

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::value_parser;
use motefx_bake::{Error, Playback, Player, Simulator, steady_time};
use motefx_effect::{limits, pretty_json};
use motefx_sim::{Program, View};
use serde_json::json;

use super::options::{MOST_FRAMES, Play, frame_rate, seconds};
use super::{Failure, print, warn};

/// Enough to bring the draw data to its full size and the caches to their usual state.
const WARM_UP_FRAMES: u32 = 3;
const FEWEST_FRAMES: u32 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The cores that the CPU simulator may use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Play this many copies together, each with its own seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    instances: u32,
    /// Advance by 1/N s a frame
    #[arg(long, value_name = "N", value_parser = frame_rate, default_value = "60")]
    fps: f64,
    /// Measure for at least this long
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "1")]
    seconds: f64,
}

#[derive(Default)]
struct Totals {
    frames: u32,
    particles: u64,
    spent: Duration,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (_, program, playback) = arguments.play.open()?;
    if playback.simulator == Simulator::Gpu && arguments.threads > 1 {
        return Err(Failure::usage("--threads is for the CPU simulator; leave it out, or use --simulator cpu"));
    }
    if program.end_time().is_some_and(|end| end * arguments.fps > MOST_FRAMES) {
        return Err(Failure::usage(format!("one play is over the limit of {MOST_FRAMES} frames; use a lower --fps")));
    }
    let capacity = program.capacity() as u64 * u64::from(arguments.instances);
    if capacity > limits::PARTICLES {
        let limit = limits::PARTICLES;
        return Err(Failure::usage(format!(
            "{capacity} particles are over the limit of {limit}; use fewer --instances"
        )));
    }
    let playback = Playback { threads: arguments.threads.into(), ..playback };
    let mut player = Player::with_copies(&program, &playback, arguments.instances).map_err(Failure::input)?;
    let Totals { frames, particles, spent } = measure(&mut player, &program, &arguments).map_err(Failure::input)?;
    player.warning().iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    let each = |total: f64, count: u64| if count == 0 { 0.0 } else { (total / count as f64 * 1e3).round() / 1e3 };
    let simulator = match player.simulator() {
        Some(Simulator::Cpu) => "cpu",
        Some(Simulator::Gpu) => "gpu",
        None => "mixed",
    };
    let report = json!({
        "simulator": simulator,
        "live": each(particles as f64, frames.into()).round() as u64,
        "ns_per_particle": each(spent.as_secs_f64() * 1e9, particles),
        "bytes_per_particle": each(player.allocated_bytes() as f64, capacity),
        "ms_per_frame": each(spent.as_secs_f64() * 1e3, frames.into()),
        "capacity": capacity,
        "frames": frames,
        "fps": arguments.fps,
        "instances": arguments.instances,
        "threads": arguments.threads,
    });
    print(pretty_json(&report).trim_end())
}

/// Times frames of a looping effect once it is full, or whole plays of one that ends.
fn measure(player: &mut Player, program: &Program, arguments: &Arguments) -> Result<Totals, Error> {
    let start = if program.looping() { steady_time(program) } else { 0.0 };
    let frames_in_play = program.end_time().map(|end| (end * arguments.fps).ceil().max(1.0) as u32);
    let frame = |player: &mut Player, number: u32| {
        let step = frames_in_play.map_or(number, |frames| number % frames);
        player.advance_to(start + f64::from(step) / arguments.fps)?;
        black_box(player.draw_data(&View::default()));
        player.finish()
    };
    player.seek(start)?;
    (0..WARM_UP_FRAMES).try_for_each(|number| frame(player, number))?;
    let (mut totals, began) = (Totals::default(), Instant::now());
    while totals.frames < FEWEST_FRAMES
        || began.elapsed().as_secs_f64() < arguments.seconds
        || frames_in_play.is_some_and(|frames| !totals.frames.is_multiple_of(frames))
    {
        let before = Instant::now();
        frame(player, WARM_UP_FRAMES + totals.frames)?;
        totals.spent += before.elapsed();
        totals.particles += player.live()? as u64;
        totals.frames += 1;
    }
    Ok(totals)
}
