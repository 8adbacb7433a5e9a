//! `motefx import`: another tool's file to an effect.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::{Replace, folder_of, image_extension, protect_inputs, read_file, save_import};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Asset, Effect};
use motefx_import::{Options, PIXELS_PER_METRE, import_file};

use super::{Failure, print, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Particle Designer, Godot 4, libGDX or Pixi effect, whatever its extension
    file: PathBuf,
    /// The effect file to write
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// How many of a 2D source's pixels make a metre
    #[arg(long, alias = "pixels-per-meter", value_name = "N", value_parser = pixels_per_metre)]
    #[arg(default_value_t = Options::default().pixels_per_metre)]
    pixels_per_metre: f32,
    /// Mirror a 2D source from top to bottom
    #[arg(long)]
    flip: bool,
    /// An image for emitters whose own is unnamed or missing
    #[arg(long, value_name = "IMAGE")]
    texture: Option<PathBuf>,
    /// Where the effect keeps its images
    #[arg(long, value_enum, default_value = "embed")]
    images: Images,
    /// Replace a file that an earlier import did not write, or that has changed since
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Images {
    /// In the effect file
    Embed,
    /// As new files in the same folder
    Beside,
}

fn pixels_per_metre(text: &str) -> Result<f32, String> {
    let (low, high) = PIXELS_PER_METRE.into_inner();
    let number = text.parse().ok().filter(|number| PIXELS_PER_METRE.contains(number));
    number.ok_or_else(|| format!("expected a number from {low} to {high}"))
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { file, output, pixels_per_metre, flip, texture, images, force } = arguments;
    let mut options = Options::default();
    (options.pixels_per_metre, options.flip, options.texture) = (pixels_per_metre, flip, texture);
    let failed = |error| Failure::input(format!("{}: {error}", file.display()));
    let mut imported = import_file(&file, &options).map_err(failed)?;
    protect_inputs(std::slice::from_ref(&output), &imported.inputs).map_err(Failure::input)?;

    let images = match images {
        Images::Embed => Vec::new(),
        Images::Beside => move_images_out(&mut imported.effect, &output),
    };
    save_import(&imported.effect, &output, &images, Replace::forced(force))?;
    for note in &imported.report {
        warn(format!("{}: {note}", file.display()));
    }
    if !imported.flat && (flip || pixels_per_metre != Options::default().pixels_per_metre) {
        warn(format!("{}: the source is 3D, so --flip and --pixels-per-metre do nothing", file.display()));
    }
    let count = imported.effect.all_emitters().count();
    let emitters = if count == 1 { "emitter" } else { "emitters" };
    print(format!("{}: {count} {emitters} from {}", output.display(), imported.format.with_article()))
}

/// Names a file beside `output` in place of each embedded image, and returns those that have to be written.
///
/// Each takes the first name that is free, or that already holds this very image, so none replaces a file that another
/// effect may use. Names come from `output` alone, never from the imported file.
fn move_images_out(effect: &mut Effect, output: &Path) -> Vec<(PathBuf, Arc<[u8]>)> {
    let (folder, stem) = (folder_of(output), output.file_stem().unwrap_or_default());
    let stem = stem.to_string_lossy().replace(['\\', ':'], "_");
    let mut new: Vec<(PathBuf, Arc<[u8]>)> = Vec::new();
    walk(effect, &Default::default(), &mut |_, _, param| {
        let Param::Asset(asset) = param else { return };
        let Asset::Image(bytes) = asset.clone() else { return };
        for name in (1_u32..).map(|number| format!("{stem}-{number}.{}", image_extension(&bytes))) {
            let path = folder.join(&name);
            let fits = match new.iter().find(|(known, _)| *known == path) {
                Some((_, known)) => *known == bytes,
                None if path.is_symlink() => false,
                None if path.exists() => read_file(&path).is_ok_and(|existing| *existing == *bytes),
                None => {
                    new.push((path, bytes.clone()));
                    true
                }
            };
            if fits {
                *asset = Asset::File(name);
                return;
            }
        }
    });
    new
}
