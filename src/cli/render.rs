//! `motefx render`

use std::path::PathBuf;
use std::sync::Arc;

use clap::value_parser;
use image::ImageFormat;
use motefx_assets::{protect_inputs, write_file};
use motefx_render::Gpu;
use motefx_sim::Program;

use super::options::{Play, seconds};
use super::picture::{Picture, check_output, size};
use super::{Failure, warn};
use motefx_bake::Grid;
use motefx_bake::capture::{Capture, Look, camera_over, encode_png};
use motefx_bake::player::{Playback, steady_time};

/// Particle-steps that finding a camera may take: a few seconds' work.
const FRAMING_WORK: f64 = 1e9;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The moment to draw, in seconds
    #[arg(long, value_name = "T", value_parser = seconds, required_unless_present = "times")]
    time: Option<f64>,
    /// Draw several moments on one contact sheet, row by row
    #[arg(long, value_name = "T,T,...", value_parser = seconds, value_delimiter = ',', conflicts_with = "time")]
    times: Vec<f64>,
    /// The file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The size of a frame [default: 1280x720, or 480x360 with --times]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames across the contact sheet [default: about as many as down]
    #[arg(long, value_name = "C", conflicts_with = "time", value_parser = value_parser!(u32).range(1..))]
    columns: Option<u32>,
    #[command(flatten)]
    picture: Picture,
}

pub fn run(mut arguments: Arguments) -> Result<(), Failure> {
    let cell = arguments.size.unwrap_or(if arguments.time.is_some() { [1280, 720] } else { [480, 360] });
    arguments.times.extend(arguments.time);
    let grid = Grid::new(arguments.times.len() as u32, arguments.columns, cell, 0);
    grid.check().map_err(Failure::usage)?;
    let (source, program, playback) = arguments.play.open()?;
    protect_inputs(std::slice::from_ref(&arguments.output), &source.files()).map_err(Failure::input)?;
    check_output(&arguments.output, ImageFormat::Png)?;
    draw(&arguments, &program, &playback, &grid).map_err(Failure::input)
}

fn draw(arguments: &Arguments, program: &Arc<Program>, playback: &Playback, grid: &Grid) -> Result<(), String> {
    let gpu = Gpu::new().map_err(|error| error.to_string())?;
    let picture = &arguments.picture;
    let camera = match picture.camera.saved_camera(program) {
        Some(camera) => camera,
        None => camera_over(program, playback, [0.0, framed_seconds(program, &arguments.times)], &[], grid.cell)?,
    };
    let background = picture.background(Some(program.effect().display.background));
    let look = Look { size: grid.cell, supersample: 1, background, hdr: !picture.no_hdr };
    let mut capture = Capture::new((&gpu.device, &gpu.queue), program, playback, camera, look)?;
    let frames = arguments.times.iter().map(|&time| capture.image(time)).collect::<Result<Vec<_>, _>>()?;
    capture.warnings().iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    write_file(&arguments.output, &encode_png(&grid.arrange(&frames))?)
}

/// The whole life is framed, so that every moment is seen from one place, unless that is far more than was asked for.
fn framed_seconds(program: &Program, times: &[f64]) -> f64 {
    let life = program.end_time().unwrap_or_else(|| steady_time(program) + program.duration());
    let affordable = FRAMING_WORK / (program.capacity().max(1) as f64 * f64::from(program.effect().tick_rate));
    life.min(times.iter().copied().fold(affordable, f64::max))
}
