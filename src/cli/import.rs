//! `motefx import`: another tool's file to an effect.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::{folder_of, image_extension, protect_inputs, read_file, save_effect};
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
    let Arguments { file, output, pixels_per_metre, flip, texture, images } = arguments;
    let mut options = Options::default();
    (options.pixels_per_metre, options.flip, options.texture) = (pixels_per_metre, flip, texture);
    let failed = |error| Failure::input(format!("{}: {error}", file.display()));
    let mut imported = import_file(&file, &options).map_err(failed)?;
    protect_inputs(std::slice::from_ref(&output), &imported.inputs).map_err(Failure::input)?;

    let mut created = Vec::new();
    let placed = match images {
        Images::Embed => Ok(()),
        Images::Beside => move_images_out(&mut imported.effect, &output, &mut created),
    };
    if let Err(cause) = placed.and_then(|()| save_effect(&imported.effect, &output).map_err(|error| error.to_string()))
    {
        created.iter().for_each(|image| drop(fs::remove_file(image)));
        return Err(Failure::input(cause));
    }
    for note in &imported.report {
        warn(format!("{}: {note}", file.display()));
    }
    if !imported.flat && (flip || pixels_per_metre != Options::default().pixels_per_metre) {
        warn(format!("{}: the source is 3D, so --flip and --pixels-per-metre do nothing", file.display()));
    }
    let count = imported.effect.emitters.len();
    let emitters = if count == 1 { "emitter" } else { "emitters" };
    print(format!("{}: {count} {emitters} from a {}", output.display(), imported.format))
}

/// Writes each embedded image beside `output`, and names it in its place. Adds the files that it makes to `created`.
fn move_images_out(effect: &mut Effect, output: &Path, created: &mut Vec<PathBuf>) -> Result<(), String> {
    let mut names: HashMap<Arc<[u8]>, io::Result<String>> = HashMap::new();
    walk(effect, &Default::default(), &mut |_, _, param| {
        if let Param::Asset(asset) = param
            && let Asset::Image(bytes) = &*asset
            && let Ok(name) = names.entry(bytes.clone()).or_insert_with(|| write_image(bytes, output, created))
        {
            *asset = Asset::File(name.clone());
        }
    });
    let failure = names.into_values().find_map(Result::err);
    failure.map_or(Ok(()), |error| Err(format!("cannot write an image beside {}: {error}", output.display())))
}

/// Takes the first name that is free, or that already holds this very image. Names come from `output` alone, never from
/// the imported file.
fn write_image(bytes: &[u8], output: &Path, created: &mut Vec<PathBuf>) -> io::Result<String> {
    let stem = output.file_stem().unwrap_or_default().to_string_lossy().replace(['\\', ':'], "_");
    let extension = image_extension(bytes);
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{stem}-{number}.{extension}");
        let path = folder_of(output).join(&name);
        match File::create_new(&path) {
            Ok(mut file) => {
                created.push(path);
                return file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| name);
            }
            Err(error) if error.kind() != ErrorKind::AlreadyExists && !path.exists() => return Err(error),
            Err(_) if !path.is_symlink() && read_file(&path).is_ok_and(|existing| existing == bytes) => {
                return Ok(name);
            }
            Err(_) => {}
        }
    }
}
