//! Options that the commands which draw share.

use std::path::Path;

use image::ImageFormat;
use motefx_effect::{Color, limits};

use super::Failure;
use motefx_bake::capture::Framing;

/// How an effect is shown.
#[derive(clap::Args)]
pub struct Picture {
    /// What is behind the effect: '#rrggbb' or transparent
    #[arg(long, value_name = "COLOUR", value_parser = background, display_order = 50)]
    background: Option<Backdrop>,
    /// Where the camera comes from
    #[arg(long, value_enum, default_value_t, display_order = 50)]
    pub camera: Framing,
    /// Draw as a game with no HDR target would: no bloom and no tone mapping
    #[arg(long, display_order = 50)]
    pub no_hdr: bool,
}

#[derive(Clone, Copy)]
struct Backdrop(Option<Color>);

impl Picture {
    /// The colour that was asked for, or else `usual`. Without one the picture is transparent.
    pub fn background(&self, usual: Option<Color>) -> Option<Color> {
        self.background.map_or(usual, |backdrop| backdrop.0)
    }
}

fn background(text: &str) -> Result<Backdrop, String> {
    match Color::from_hex(text) {
        Some(color @ Color([.., 255])) => Ok(Backdrop(Some(color))),
        Some(Color([.., 0])) => Ok(Backdrop(None)),
        None if text.eq_ignore_ascii_case("transparent") => Ok(Backdrop(None)),
        _ => Err("expected an opaque colour as '#rrggbb', or transparent".into()),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 1 to {}", limits::IMAGE_SIDE))
}

/// Refuses, before any time is spent on drawing, a missing folder or a name that promises another kind of image.
pub fn check_output(output: &Path, written: ImageFormat) -> Result<(), Failure> {
    if !motefx_assets::folder_of(output).is_dir() {
        return Err(Failure::input(format!(
            "the folder of {} does not exist; create it, or choose another",
            output.display()
        )));
    }
    match ImageFormat::from_path(output) {
        Ok(named) if named != written => {
            let extension = written.extensions_str()[0];
            Err(Failure::usage(format!("{} would hold a {extension} image; end it in .{extension}", output.display())))
        }
        _ => Ok(()),
    }
}
