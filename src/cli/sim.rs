//! `motefx sim`

use motefx_bake::{Error, Player};
use motefx_sim::{CueEvent, ParticleState};
use serde::Serialize;

use super::options::{MOST_FRAMES, Play, frame_rate, seconds};
use super::{Failure, print, warn};

const MOST_CUES: usize = 100_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The moment to report, in seconds
    #[arg(long, value_name = "T", value_parser = seconds)]
    time: f64,
    /// Play there in frames of 1/N s; the last is cut short
    #[arg(long, value_name = "N", value_parser = frame_rate, default_value = "60")]
    fps: f64,
    /// Seek there rather than playing
    #[arg(long, conflicts_with = "fps")]
    seek: bool,
    /// List every particle as it is drawn
    #[arg(long)]
    particles: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    time: f64,
    live: usize,
    hash: String,
    emitters: Vec<Emitter<'a>>,
    /// Left out for an effect that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    cues: Option<Vec<Cue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    particles: Option<Vec<Particle>>,
}

#[derive(Serialize)]
struct Emitter<'a> {
    name: &'a str,
    /// The names of the groups and parts that it is in, from the outermost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    within: Vec<&'a str>,
    live: usize,
    capacity: usize,
    dropped: u64,
}

#[derive(Serialize)]
struct Cue {
    time: f64,
    name: String,
}

#[derive(Serialize)]
struct Particle {
    emitter: usize,
    /// As text, since many JSON readers keep only 53 bits of a number.
    id: String,
    age: f64,
    position: [f32; 3],
    velocity: [f32; 3],
    size: f32,
    color: [f32; 4],
    rotation: f32,
}

impl From<ParticleState> for Particle {
    fn from(state: ParticleState) -> Self {
        let ParticleState { emitter, id, age, position, velocity, size, color, rotation, .. } = state;
        Self { emitter, id: id.to_string(), age, position, velocity, size, color, rotation }
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if !arguments.seek && arguments.time * arguments.fps > MOST_FRAMES {
        return Err(Failure::usage(format!("that is over the limit of {MOST_FRAMES} frames to play; add --seek")));
    }
    let (_, program, playback) = arguments.play.open()?;
    let mut player = Player::new(&program, &playback).map_err(Failure::input)?;
    let mut cues = go(&mut player, &arguments).map_err(Failure::input)?;
    if cues.len() > MOST_CUES {
        cues.truncate(MOST_CUES);
        warn(format_args!("warning: only the first {MOST_CUES} cues are listed"));
    }
    let state = player.state(arguments.particles).map_err(Failure::input)?;
    player.warning().iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    let emitters = program.emitters().iter().zip(&state.emitters).map(|(flat, stats)| Emitter {
        name: &flat.emitter.name,
        within: flat.above.iter().map(|level| level.name.as_str()).collect(),
        live: stats.live,
        capacity: stats.capacity,
        dropped: stats.dropped,
    });
    let report = Report {
        time: arguments.time,
        live: state.emitters.iter().map(|stats| stats.live).sum(),
        hash: format!("{:016x}", state.hash),
        emitters: emitters.collect(),
        cues: (!program.cue_names().is_empty()).then_some(cues),
        particles: state.particles.map(|particles| particles.into_iter().map(Particle::from).collect()),
    };
    print(serde_json::to_string(&report).map_err(Failure::input)?)
}

/// Returns the cues on the way, and no more than one past the most that are listed.
fn go(player: &mut Player, &Arguments { time, fps, seek, .. }: &Arguments) -> Result<Vec<Cue>, Error> {
    let mut cues = Vec::new();
    if seek {
        return player.seek(time).map(|()| cues);
    }
    let frames = (0..).map(|frame: u32| f64::from(frame) / fps).take_while(|&moment| moment < time);
    for moment in frames.chain([time]) {
        player.advance_to(moment)?;
        let heard = player.cues().take(MOST_CUES + 1 - cues.len());
        cues.extend(heard.map(|CueEvent { time, name, .. }| Cue { time, name: name.to_string() }));
    }
    Ok(cues)
}
