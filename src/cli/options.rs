//! Options that several commands take.

use std::path::PathBuf;
use std::sync::Arc;

use motefx_bake::{Playback, Simulator};
use motefx_effect::param::Kind;
use motefx_effect::{Color, Effect, IntoComponents, suggest};
use motefx_sim::{MAX_TIME, Program};

use super::Failure;
use super::source::Source;

/// The most frames that a command plays one by one: nearly two days at 60 a second.
pub const MOST_FRAMES: f64 = 1e7;

/// An effect, and how to play it.
#[derive(clap::Args)]
pub struct Play {
    /// The effect file, or preset:NAME
    pub file: PathBuf,
    /// Where particles are simulated
    #[arg(long, value_enum, default_value_t, display_order = 100)]
    simulator: Simulator,
    /// Use this seed in place of the file's
    #[arg(long, value_name = "N", display_order = 100)]
    seed: Option<u32>,
    /// Set a named parameter to a number, to X,Y,Z or to '#rrggbb'; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment, display_order = 100)]
    parameters: Vec<(String, Vec<f32>)>,
    /// The quality that levels of detail go by, from 0 for a phone to 1 [default: 1]
    #[arg(long, value_name = "Q", value_parser = |text: &str| number_within(text, 0.0, 1.0), display_order = 100)]
    quality: Option<f64>,
    /// The distance from the camera that levels of detail go by, in metres [default: 0]
    #[arg(long, value_name = "METRES", value_parser = |text: &str| number_within(text, 0.0, 1e9), display_order = 100)]
    distance: Option<f64>,
    /// Draw whole quads, and not their trimmed outlines
    #[arg(long, hide = true)]
    no_trim: bool,
}

impl Play {
    pub fn open(&self) -> Result<(Source, Arc<Program>, Playback), Failure> {
        let mut source = Source::open(&self.file)?;
        source.loader.set_trimming(!self.no_trim);
        let program = source.compile()?;
        for (name, value) in &self.parameters {
            let checked = check_assignment(program.effect(), name, value);
            checked.map_err(|cause| Failure::usage(format!("--set: {cause}")))?;
        }
        let playback = Playback {
            simulator: self.simulator,
            seed: self.seed,
            parameters: self.parameters.clone(),
            quality: self.quality.map(|quality| quality as f32),
            distance: self.distance.unwrap_or(0.0) as f32,
            ..Playback::default()
        };
        Ok((source, program, playback))
    }
}

fn check_assignment(effect: &Effect, name: &str, value: &[f32]) -> Result<(), String> {
    let Some(parameter) = effect.parameters.iter().find(|parameter| parameter.name == name) else {
        let known = effect.parameters.iter().map(|parameter| parameter.name.as_str());
        return Err(format!("the effect has no parameter called {name:?}; {}", suggest(name, known)));
    };
    if let (motefx_effect::model::ParameterKind::Number(number), [value]) = (&parameter.kind, value)
        && !(number.min..=number.max).contains(value)
    {
        super::warn(format!(
            "warning: {name:?} runs from {} to {}, so {value} is held to that",
            number.min, number.max
        ));
    }
    match (parameter.kind.kind(), value.len()) {
        (Kind::Number, 1) | (Kind::Vector, 3) | (Kind::Color, 3 | 4) => Ok(()),
        (Kind::Number, _) => Err(format!("{name:?} is one number; a decimal takes a point, not a comma")),
        (Kind::Vector, _) => Err(format!("{name:?} is a vector; write X,Y,Z")),
        _ => Err(format!("{name:?} is a colour; write '#rrggbb' or '#rrggbbaa'")),
    }
}

fn assignment(text: &str) -> Result<(String, Vec<f32>), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write NAME=VALUE")?;
    let numbers = if value.starts_with('#') {
        Color::from_hex(value).map(|color| color.into_components().to_vec())
    } else {
        value.split(',').map(|number| number.trim().parse().ok().filter(|number: &f32| number.is_finite())).collect()
    };
    Ok((name.to_owned(), numbers.ok_or("the value is a number, X,Y,Z or '#rrggbb'")?))
}

pub fn number_within(text: &str, low: f64, high: f64) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
    let hint = if text.contains(',') { "; a decimal takes a point, not a comma" } else { "" };
    number.map(|number| number + 0.0).ok_or_else(|| format!("expected a number from {low} to {high}{hint}"))
}

pub fn seconds(text: &str) -> Result<f64, String> {
    number_within(text, 0.0, MAX_TIME)
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    number_within(text, 0.001, 100_000.0)
}
