//! `motefx bake`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use motefx_bake::{Alpha, Error, Format, Framing, Settings, bake};

use super::options::{Play, seconds};
use super::picture::{Picture, destination, open_gpu, size};
use super::{Failure, print, warn};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The file to write: .png, .exr, .gif or .apng. A sheet has OUT.atlas.json beside it, and a sequence is numbered OUT_000.png and on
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
    /// Make the effect seamless and bake one loop, so that the frame after the last is the first
    #[arg(long = "loop")]
    looped: bool,
    /// What to write [default: by the output's ending, and a sheet for .png]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The time of the first frame [default: when the effect first shows, or is full; 0 with --end]
    #[arg(long, value_name = "T", value_parser = seconds)]
    start: Option<f64>,
    /// The time of the frame after the last [default: when the effect last shows, or one cycle later]
    #[arg(long, value_name = "T", value_parser = seconds, conflicts_with = "looped")]
    end: Option<f64>,
    /// Samples along each side of a pixel, from 1 to 4 [default: 2, or 1 for pixel art]
    #[arg(long, value_name = "N")]
    supersample: Option<u32>,
    /// Pixels round each frame of a sheet that repeat its edge [default: 0]
    #[arg(long, value_name = "N")]
    padding: Option<u32>,
    /// What the colour of a translucent pixel means [default: premultiplied for a sheet or a sequence that glows, else straight]
    #[arg(long, value_enum)]
    alpha: Option<Alpha>,
    /// Where the camera comes from [default: auto, or saved for an effect that is meant to fill the frame]
    #[arg(long, value_enum)]
    camera: Option<Framing>,
    /// Replace an atlas or numbered frames that no bake wrote
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    picture: Picture,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { output, frames, columns, size, looped, start, end, supersample, padding, alpha, .. } = arguments;
    let format = arguments.format.or(Format::named_by(&output)).unwrap_or_default();
    let (source, program, playback) = arguments.play.open()?;
    let settings = Settings {
        format,
        depth: arguments.picture.depth(&output),
        frames,
        columns,
        size,
        start,
        end,
        looped,
        framing: arguments.camera,
        supersample,
        padding,
        alpha,
        // A GIF has no translucency, so it is drawn on the effect's own background unless told otherwise.
        background: arguments.picture.background((format == Format::Gif).then_some(source.effect.display.background)),
        hdr: !arguments.picture.no_hdr,
        playback,
    };
    settings.check().map_err(Failure::usage)?;
    let mut destination = destination(&output, (format, settings.depth), &settings.outputs(&output), &source)?;
    destination.force = arguments.force;
    destination.check(&settings).map_err(failure)?;

    let gpu = open_gpu()?;
    let baked =
        bake(&gpu.device, &gpu.queue, program.effect(), &settings, &mut progress("drawing")).map_err(failure)?;
    baked.notes.iter().for_each(|note| warn(format_args!("note: {note}")));
    baked.warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    let written = baked.write(&destination, &mut progress("writing")).map_err(failure)?;
    written.iter().try_for_each(|file| print(file.display()))
}

fn failure(error: Error) -> Failure {
    match error {
        Error::ForeignFile(_) => Failure::input(format!("{error}; choose another name, or add --force to replace it")),
        Error::Cancelled | Error::Failed(_) => Failure::input(error),
    }
}

/// Shows progress on a terminal. Ctrl+C cancels, which is safe since no file is replaced until all are ready.
fn progress(doing: &str) -> impl FnMut(f32) -> bool {
    let (is_terminal, mut shown) = (io::stderr().is_terminal(), None);
    move |share| {
        let percent = (share * 100.0) as u32;
        if is_terminal && shown.replace(percent) != Some(percent) {
            let line = if percent < 100 { format!("{doing} {percent}%") } else { String::new() };
            write!(io::stderr(), "{line:16}\r").ok();
        }
        true
    }
}
