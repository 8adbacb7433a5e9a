//! Converts Unity, Effekseer, Godot, Particle Designer, libGDX and Pixi effects to MoteFX.
//!
//! A format is recognised by its content. The result is an ordinary effect that holds its own images, and a report of
//! everything that could not be kept exactly.
//!
//! ```
//! use motefx_import::{Format, Options, import};
//!
//! let file = br#"{ "lifetime": { "min": 1, "max": 2 }, "frequency": 0.01 }"#;
//! let imported = import(file, None, &Options::default())?;
//! assert_eq!(imported.format, Format::Pixi);
//! for note in &imported.report {
//!     eprintln!("{note}");
//! }
//! # Ok::<(), motefx_import::Error>(())
//! ```

#[macro_use]
mod draft;

mod curves;
mod designer;
mod effekseer;
mod error;
mod fields;
mod finish;
mod folder;
mod gdx;
mod godot;
mod images;
mod job;
mod pixi;
mod pool;
mod recognise;
mod report;
mod shapes;
mod span;
mod unity;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use motefx_effect::Effect;

pub use error::Error;
pub use folder::{Folder, FolderEntry};
pub use recognise::{Format, recognise};
pub use report::{Impact, Note, NoteKind};

use job::Job;

/// The extensions that effects in these formats usually have, for a file dialog's filter.
pub const EXTENSIONS: &[&str] = &[
    "plist",
    "pex",
    "lap",
    "tscn",
    "tres",
    "p",
    "p2d",
    "particle",
    "json",
    "prefab",
    "unity",
    "unitypackage",
    "efkproj",
    "efkefc",
];

/// What [`Options::pixels_per_metre`] may be.
pub const PIXELS_PER_METRE: RangeInclusive<f32> = 0.001..=100_000.0;

/// What the files themselves do not say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How many of a 2D source's pixels or points make a metre.
    pub pixels_per_metre: f32,
    /// Mirrors a 2D source's motion from top to bottom.
    pub flip: bool,
    /// An image for emitters whose own is unnamed, missing or damaged.
    pub texture: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { pixels_per_metre: 100.0, flip: false, texture: None }
    }
}

/// A converted effect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// What the file was.
    pub format: Format,
    /// An effect that validates and compiles. Its images and meshes are embedded or built in, and its camera frames it.
    pub effect: Effect,
    /// Whether any of the source is 2D, so that [`Options::pixels_per_metre`] and [`Options::flip`] mattered.
    pub flat: bool,
    /// What was approximated, assumed or left out.
    pub report: Vec<Note>,
    /// The files that it was made from, which saving must not overwrite.
    pub inputs: Vec<PathBuf>,
}

impl Import {
    /// The most that any note of the report matters.
    pub fn impact(&self) -> Impact {
        self.report.iter().map(|note| note.impact).max().unwrap_or(Impact::Harmless)
    }
}

/// Converts the file at `path`, with the images and resources that it names.
pub fn import_file(path: &Path, options: &Options) -> Result<Import, Error> {
    import_from(path, options, &unity::Projects::default())
}

/// The same, with Unity projects that are indexed once for many files. `path` may lead through a package.
fn import_from(path: &Path, options: &Options, projects: &unity::Projects) -> Result<Import, Error> {
    let path = unity::resolve(path, projects)?;
    convert(&unity::read(&path, projects)?, Some(&path), options, projects)
}

/// Converts the contents of a file. `path` names the effect and is where its images are looked for; without one, no
/// file that it names is opened.
pub fn import(file: &[u8], path: Option<&Path>, options: &Options) -> Result<Import, Error> {
    match path {
        Some(path) if unity::is_package(path) => import_file(path, options),
        _ => convert(file, path, options, &unity::Projects::default()),
    }
}

fn convert(file: &[u8], path: Option<&Path>, options: &Options, projects: &unity::Projects) -> Result<Import, Error> {
    if !PIXELS_PER_METRE.contains(&options.pixels_per_metre) {
        let (low, high) = PIXELS_PER_METRE.into_inner();
        return Err(Error::new(format!("pixels per metre must be from {low} to {high}")));
    }
    let (format, text) = recognise::identify(file)?;
    let mut job = Job::new(path, options)?;
    let effect = match format {
        Format::Cocos | Format::Starling => {
            designer::convert(format, file, &text, &mut job).map(|drafts| finish::assemble(format, drafts, &mut job))
        }
        Format::Effekseer => effekseer::convert(file, &text, &mut job),
        Format::Godot => godot::convert(&text, &mut job),
        Format::LibGdx => gdx::convert(&text, &mut job).map(|drafts| finish::assemble(format, drafts, &mut job)),
        Format::Unity => unity::convert(file, path, projects, &mut job),
        Format::Pixi => pixi::convert(&text, &mut job).map(|drafts| finish::assemble(format, drafts, &mut job)),
    };
    let effect = finish::complete(format, effect.map_err(|error| error.located_in(&text))?, &mut job)?;
    let flat = job.flat;
    job.inputs.extend(job.images.files());
    Ok(Import { format, effect, flat, report: job.report.into_notes(), inputs: job.inputs.into_iter().collect() })
}
