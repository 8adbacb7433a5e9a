//! `motefx texture`

use std::path::PathBuf;

use motefx_bake::{Depth, Format, TextureSettings, render_texture};
use motefx_effect::suggest;

use super::picture::{destination, open_gpu, size};
use super::source::Source;
use super::{Failure, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The effect file, or preset:NAME
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The emitter whose graph is drawn, if several have one
    #[arg(long, value_name = "NAME")]
    emitter: Option<String>,
    /// Draw the graph of the emitter's trail, if its particles have one too
    #[arg(long)]
    trail: bool,
    /// The node to draw [default: the output]
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    /// The size of a frame
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "256x256")]
    size: [u32; 2],
    /// Draw a flipbook of this many frames, over which age runs from 0 to 1 and every speed comes round
    #[arg(long, value_name = "N", default_value_t = 1)]
    frames: u32,
    /// Frames across the flipbook [default: about as many as down]
    #[arg(long, value_name = "C", value_parser = clap::value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// The time that the frames cover
    #[arg(long, value_name = "S", default_value_t = 1.0)]
    seconds: f32,
    /// Store the numbers as they are, for a mask or a flow map, and not as sRGB colour
    #[arg(long)]
    data: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { file, output, emitter, trail, node, size, frames, columns, seconds, data } = arguments;
    let settings = TextureSettings { node, size, frames, columns, seconds, as_data: data };
    settings.check().map_err(Failure::usage)?;
    let mut source = Source::open(&file)?;
    let program = source.compile()?;
    let effect = program.effect();

    let graphs = effect.all_emitters().filter_map(|own| {
        let mut materials = own.materials().map(|(_, material)| material).filter(|material| material.graph.is_some());
        Some((own.name.as_str(), if trail { materials.last() } else { materials.next() }?))
    });
    let graphs: Vec<_> = graphs.collect();
    let names = || graphs.iter().map(|(name, _)| *name);
    let material = match (&emitter, &graphs[..]) {
        (_, []) => return Err(Failure::input(format!("{}: no material has a graph", file.display()))),
        (None, [(_, only)]) => only,
        (None, _) => {
            let names = names().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
            return Err(Failure::usage(format!("several emitters have a graph; choose one of {names} with --emitter")));
        }
        (Some(wanted), _) => {
            graphs.iter().find(|(name, _)| name == wanted).map(|(_, material)| material).ok_or_else(|| {
                Failure::usage(format!("no emitter with a graph is called {wanted:?}; {}", suggest(wanted, names())))
            })?
        }
    };
    let destination = destination(&output, (Format::Sheet, Depth::Eight), std::slice::from_ref(&output), &source)?;
    destination.check_picture(Depth::Eight).map_err(Failure::input)?;

    let gpu = open_gpu()?;
    let rendered =
        render_texture(&gpu.device, &gpu.queue, material, &effect.parameters, &settings).map_err(Failure::input)?;
    rendered.warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    rendered.write(&destination).map_err(Failure::input)
}
