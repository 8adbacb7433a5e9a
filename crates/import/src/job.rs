//! What one import carries from step to step.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Options;
use crate::draft::Axes;
use crate::error::{Error, Found, Result};
use crate::images::{Images, Picture, Texture};
use crate::report::{Report, plain};

pub struct Job<'a> {
    pub options: &'a Options,
    /// The file's name without its extension.
    pub name: String,
    pub folder: Option<PathBuf>,
    pub report: Report,
    pub images: Images,
    /// The files that were read, other than images.
    pub inputs: BTreeSet<PathBuf>,
    /// Whether any of the source is 2D.
    pub flat: bool,
    /// The image that the options give.
    pub fallback: Option<Rc<Picture>>,
}

impl<'a> Job<'a> {
    pub fn new(path: Option<&Path>, options: &'a Options) -> Result<Self> {
        let mut images = Images::default();
        let fallback = options.texture.as_ref().map(|file| {
            images.open(file).map_err(|cause| Error::new(format!("the texture {}: {cause}", file.display())))
        });
        let name = path.and_then(Path::file_stem).map_or("Imported".into(), |stem| plain(&stem.to_string_lossy()));
        let folder = path.map(motefx_assets::folder_of);
        let (inputs, fallback) = (path.map(Path::to_owned).into_iter().collect(), fallback.transpose()?);
        Ok(Self { options, name, folder, report: Report::default(), images, inputs, flat: false, fallback })
    }

    pub fn axes(&self, y_up: bool) -> Axes {
        Axes::new(y_up, self.options.flip)
    }

    /// Opens the image that a file names, from around that file.
    pub fn picture(&mut self, written: &str) -> Found<Rc<Picture>> {
        let found = self.folder.as_ref().and_then(|folder| crate::images::find(folder, written));
        let name = plain(written);
        let path = found.ok_or_else(|| format!("the image \"{name}\" was not found beside the file"))?;
        self.images.open(&path).map_err(|cause| format!("the image \"{name}\" cannot be used: {cause}"))
    }

    /// The texture that was found, or else a stand-in and a note of why.
    pub fn or_stand_in(&mut self, found: Found<Texture>) -> Texture {
        found.unwrap_or_else(|cause| match &self.fallback {
            Some(picture) => {
                self.report.stand_in(format!("{cause}; the texture that was given takes its place"));
                picture.texture()
            }
            None => {
                self.report.stand_in(format!("{cause}; a soft dot {} pixels wide takes its place", Texture::DOT));
                Texture::soft_dot()
            }
        })
    }
}
