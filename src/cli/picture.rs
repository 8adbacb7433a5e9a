//! Options that the commands which draw share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::protect_inputs;
use motefx_bake::{Backdrop, Depth, Destination, Format};
use motefx_effect::{Color, limits};
use motefx_render::{Gpu, software_warning};

use super::source::Source;
use super::{Failure, warn};

/// How an effect is shown.
#[derive(clap::Args)]
pub struct Picture {
    /// What is behind the effect: '#rrggbb' or transparent
    #[arg(long, value_name = "COLOUR", value_parser = background, display_order = 50)]
    background: Option<Behind>,
    /// Show the effect in its backdrop [default: for render and for a video]
    #[arg(long, overrides_with = "no_backdrop", display_order = 50)]
    backdrop: bool,
    /// Leave out the effect's backdrop, with its bones, skin and ground, and show what an export plays
    #[arg(long, overrides_with = "backdrop", display_order = 50)]
    no_backdrop: bool,
    /// Draw as a game with no HDR target would: no bloom and no tone mapping
    #[arg(long, display_order = 50)]
    pub no_hdr: bool,
    /// How pixels are stored [default: exr for a name that ends in .exr, else 8]
    #[arg(long, value_enum, display_order = 50)]
    depth: Option<Depth>,
}

#[derive(Clone, Copy)]
struct Behind(Option<Color>);

impl Picture {
    /// The depth that was asked for, or that the output's name calls for. An EXR always has 16 bits.
    pub fn depth(&self, output: &Path) -> Depth {
        match (self.depth, Depth::named_by(output)) {
            (Some(Depth::Sixteen), Some(named)) => named,
            (asked, named) => asked.or(named).unwrap_or_default(),
        }
    }

    pub fn has_depth(&self) -> bool {
        self.depth.is_some()
    }

    /// The effect's backdrop, if that was asked for or is `usual`. A background that was asked for replaces its sky.
    pub fn backdrop(&self, source: &Source, usual: bool) -> Option<Arc<Backdrop>> {
        let backdrop = (self.backdrop || usual && !self.no_backdrop).then(|| source.backdrop())?;
        Some(if self.background.is_some() { backdrop.without_sky().into() } else { backdrop })
    }

    /// The colour that was asked for, or else `usual`. Without one the picture is transparent.
    pub fn background(&self, usual: Option<Color>) -> Option<Color> {
        self.background.map_or(usual, |behind| behind.0)
    }
}

fn background(text: &str) -> Result<Behind, String> {
    match Color::from_hex(text) {
        Some(color @ Color([.., 255])) => Ok(Behind(Some(color))),
        Some(Color([.., 0])) => Ok(Behind(None)),
        None if text.eq_ignore_ascii_case("transparent") => Ok(Behind(None)),
        _ => Err("expected an opaque colour as '#rrggbb', or transparent".into()),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 1 to {}", limits::IMAGE_SIDE))
}

/// Opens the graphics device, and warns if it is a slow stand-in for a card.
pub fn open_gpu() -> Result<Gpu, Failure> {
    let gpu = Gpu::new().map_err(Failure::input)?;
    software_warning(&gpu.adapter.get_info()).iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    Ok(gpu)
}

/// Where a command that writes `outputs` puts them. A name that promises another kind of file is bad usage.
pub fn destination(
    named: &Path,
    (format, depth): (Format, Depth),
    outputs: &[PathBuf],
    source: &Source,
) -> Result<Destination, Failure> {
    let inputs = source.files();
    // Naming an input is the graver mistake, whatever its ending.
    protect_inputs(outputs, &inputs).map_err(Failure::input)?;
    format.check_name(named, depth).map_err(Failure::usage)?;
    Ok(Destination { inputs, ..Destination::new(named) })
}
