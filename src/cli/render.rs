//! `motefx render`

use std::path::PathBuf;

use clap::value_parser;
use motefx_bake::{Format, Playback, RenderFraming, RenderSettings, render};

use super::options::{Play, seconds};
use super::picture::{Picture, destination, open_gpu, size};
use super::{Failure, warn};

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
    /// The file to write: .png or .exr
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The size of a frame [default: 1280x720, or 480x360 with --times]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames across the contact sheet [default: about as many as down]
    #[arg(long, value_name = "C", conflicts_with = "time", value_parser = value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// Where the camera comes from
    #[arg(long, value_enum, default_value_t)]
    camera: RenderFraming,
    #[command(flatten)]
    picture: Picture,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { play, time, times, output, size, columns, camera, picture } = arguments;
    let (source, program, playback) = play.open()?;
    let settings = RenderSettings {
        times: time.map_or(times, |time| vec![time]),
        columns,
        size: size.unwrap_or(if time.is_some() { [1280, 720] } else { [480, 360] }),
        framing: camera,
        background: picture.background(Some(source.effect.display.background)),
        hdr: !picture.no_hdr,
        depth: picture.depth(&output),
        playback: Playback { backdrop: picture.backdrop(&source, true), ..playback },
    };
    settings.check().map_err(Failure::usage)?;
    let destination = destination(&output, (Format::Sheet, settings.depth), std::slice::from_ref(&output), &source)?;
    destination.check_picture(settings.depth).map_err(Failure::input)?;

    let gpu = open_gpu()?;
    let rendered = render(&gpu.device, &gpu.queue, &program, &settings).map_err(Failure::input)?;
    rendered.warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    rendered.write(&destination).map_err(Failure::input)
}
