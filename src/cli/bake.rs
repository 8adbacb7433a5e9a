//! `motefx bake`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use image::ImageFormat;
use motefx_assets::protect_inputs;
use motefx_render::Gpu;

use super::options::{Play, seconds};
use super::picture::{Picture, check_output, size};
use super::{Failure, print, warn};
use motefx_bake::{Alpha, Format, Settings, bake};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The file to write. A sheet has OUT.atlas.json beside it, and a sequence is numbered OUT_000.png and on
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// How many frames to draw
    #[arg(long, value_name = "N")]
    frames: u32,
    /// Frames across the sheet [default: about as many as down]
    #[arg(long, value_name = "C")]
    columns: Option<u32>,
    /// The size of one frame
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "256x256")]
    size: [u32; 2],
    /// Make the effect seamless and bake one cycle, so that the frame after the last is the first
    #[arg(long = "loop")]
    looped: bool,
    /// What to write [default: by the output's ending, .gif or .apng, and otherwise a sheet]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The time of the first frame [default: when a looping effect is full; 0 for one that ends, or with --end]
    #[arg(long, value_name = "T", value_parser = seconds)]
    start: Option<f64>,
    /// The time of the frame after the last [default: one cycle later, or when the last particle goes]
    #[arg(long, value_name = "T", value_parser = seconds, conflicts_with = "looped")]
    end: Option<f64>,
    /// Samples along each side of a pixel, from 1 to 4
    #[arg(long, value_name = "N", default_value_t = Settings::default().supersample)]
    supersample: u32,
    /// Pixels round each frame of a sheet that repeat its edge
    #[arg(long, value_name = "N", default_value_t = 0)]
    padding: u32,
    /// What the colour of a translucent pixel means
    #[arg(long, value_enum, default_value_t)]
    alpha: Alpha,
    #[command(flatten)]
    picture: Picture,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { output, frames, columns, size, looped, start, end, supersample, padding, alpha, .. } = arguments;
    let named =
        |format: &Format| output.extension().is_some_and(|found| found.eq_ignore_ascii_case(format.extension()));
    let format = arguments.format.or(Format::ALL.into_iter().find(named)).unwrap_or_default();
    let (source, program, playback) = arguments.play.open()?;
    let settings = Settings {
        format,
        frames,
        columns,
        size,
        start,
        end,
        looped,
        framing: arguments.picture.camera,
        supersample,
        padding,
        alpha,
        // A GIF has no translucency, so it is drawn on the effect's own background unless told otherwise.
        background: arguments.picture.background((format == Format::Gif).then_some(source.effect.display.background)),
        hdr: !arguments.picture.no_hdr,
        playback,
    };
    settings.check().map_err(Failure::usage)?;
    protect_inputs(&settings.outputs(&output), &source.files()).map_err(Failure::input)?;
    check_output(&output, if format == Format::Gif { ImageFormat::Gif } else { ImageFormat::Png })?;

    let gpu = Gpu::new().map_err(Failure::input)?;
    let baked = bake(&gpu.device, &gpu.queue, program.effect(), &settings, &mut progress("drawing"));
    let baked = baked.map_err(Failure::input)?;
    baked.warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    let written = baked.write(&output, &source.files(), &mut progress("writing")).map_err(Failure::input)?;
    written.iter().try_for_each(|file| print(file.display()))
}

/// Shows progress on a terminal. Ctrl+C cancels, which is safe since no file is replaced until all are ready.
fn progress(doing: &str) -> impl FnMut(u32, u32) -> bool {
    move |done, total| {
        if io::stderr().is_terminal() {
            let line = if done < total { format!("{doing} {}%", done * 100 / total) } else { String::new() };
            write!(io::stderr(), "{line:16}\r").ok();
        }
        true
    }
}
