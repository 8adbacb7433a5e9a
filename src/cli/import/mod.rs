//! `motefx import`: another tool's file to an effect.

mod folder;
mod sheet;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::{Replace, WriteError, folder_of, image_extension, protect_inputs, read_file, save_import};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Asset, Effect};
use motefx_import::{Folder, Import, Options, PIXELS_PER_METRE, import_file};

use super::{Failure, print, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Unity, Effekseer, Godot, Particle Designer, libGDX or Pixi effect, a Unity package, or a folder of them
    file: PathBuf,
    /// The effect file to write, or for a folder or a package, the folder to write them all to
    #[arg(short, long, value_name = "OUT.json|DIR")]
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
    let saving = Saving { images, replace: Replace::forced(force) };
    // A package of one effect can be imported as that.
    let names_a_file = !file.is_dir() && output.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    if Folder::is_at(&file) && !names_a_file {
        return folder::run(&file, &output, &options, saving);
    }
    let failed = |error| Failure::input(format!("{}: {error}", file.display()));
    let imported = import_file(&file, &options).map_err(failed)?;
    saving.save(&imported, &output)?;
    for note in &imported.report {
        warn(format!("{}: {note}", file.display()));
    }
    if !imported.flat && (flip || pixels_per_metre != Options::default().pixels_per_metre) {
        warn(format!("{}: the source is 3D, so --flip and --pixels-per-metre do nothing", file.display()));
    }
    print(summary(&output, &imported))
}

fn summary(output: &Path, imported: &Import) -> String {
    let count = imported.effect.all_emitters().count();
    let emitters = if count == 1 { "emitter" } else { "emitters" };
    format!("{}: {count} {emitters} from {}", output.display(), imported.format.with_article())
}

/// How an import is written.
#[derive(Clone, Copy)]
struct Saving {
    images: Images,
    replace: Replace,
}

impl Saving {
    fn save(self, imported: &Import, output: &Path) -> Result<(), WriteError> {
        protect_inputs(&[output.to_owned()], &imported.inputs)?;
        let mut effect = imported.effect.clone();
        let images = match self.images {
            Images::Embed => Vec::new(),
            Images::Beside => move_images_out(&mut effect, output),
        };
        save_import(&effect, output, &images, self.replace)
    }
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
