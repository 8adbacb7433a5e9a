//! Writing frames to files, without harming any that are not ours.

mod animation;
mod atlas;
mod mark;
mod sequence;
mod still;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use motefx_assets::{Change, folder_of, protect_inputs, read_file, write_files};

pub(crate) use animation::SHORTEST_GIF_FRAME;
pub(crate) use atlas::atlas_path;
pub(crate) use mark::is_own_picture;
pub(crate) use sequence::frame_suffix;
use still::{Still, software};

use crate::maps::Map;
use crate::progress::Progress;
use crate::{Baked, Depth, Error, Format, Rendered, Settings};

/// Where files are written, and what may be replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    /// The file that the user named. An atlas and the frames of a sequence take their names from it.
    pub path: PathBuf,
    /// The files that the effect is made from. They are never replaced or removed.
    pub inputs: Vec<PathBuf>,
    /// Replaces a file that would otherwise be an [`Error::ForeignFile`].
    pub force: bool,
}

impl Destination {
    /// A destination with no inputs, that replaces only what it should.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), inputs: Vec::new(), force: false }
    }

    /// Fails if a bake could not be written here. Writing checks again, so this only saves the time spent on drawing.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        self.earlier_files(settings)?;
        self.check_folder()
    }

    /// The same for a picture from [`render`](crate::render()).
    pub fn check_picture(&self, depth: Depth) -> Result<(), Error> {
        self.check_names(Format::Sheet, depth, std::slice::from_ref(&self.path))?;
        self.check_folder()?;
        match holds_effect(&self.path) && !self.force {
            true => Err(Error::Failed(format!("{} holds an effect; choose another name", self.path.display()))),
            false => Ok(()),
        }
    }

    fn check_names(&self, format: Format, depth: Depth, outputs: &[PathBuf]) -> Result<(), Error> {
        protect_inputs(outputs, &self.inputs).map_err(Error::failed)?;
        format.check_name(&self.path, depth).map_err(Error::Failed)
    }

    fn check_folder(&self) -> Result<(), Error> {
        match folder_of(&self.path).is_dir() {
            true => Ok(()),
            false => Err(Error::Failed(format!(
                "the folder of {} does not exist; create it, or choose another",
                self.path.display()
            ))),
        }
    }

    /// The files beside the named one that an earlier bake wrote for it. It fails if any other file is in the way.
    pub(crate) fn earlier_files(&self, settings: &Settings) -> Result<Vec<PathBuf>, Error> {
        let outputs = settings.outputs(&self.path);
        self.check_names(settings.format, settings.depth, &outputs)?;
        let mut earlier = match settings.format {
            Format::Sequence => sequence::earlier_frames(&self.path, settings.depth),
            Format::Sheet => Vec::from_iter(atlas::earlier_atlas(&self.path).map(|(path, _)| path)),
            // An animation that replaces a sheet would leave that sheet's atlas telling a lie.
            Format::Gif | Format::Apng => Vec::from_iter(
                atlas::earlier_atlas(&self.path).filter(|(_, image)| self.path.ends_with(image)).map(|(path, _)| path),
            ),
        };
        for map in Map::ALL.map(|map| map.path(&self.path)) {
            match settings.format {
                Format::Sequence => earlier.extend(sequence::earlier_frames(&map, Depth::Eight)),
                // The maps belong to the sheet whose atlas is being replaced.
                Format::Gif | Format::Apng if earlier.is_empty() => {}
                _ => earlier.extend(sequence::is_labelled(&map, 0).then_some(map)),
            }
        }
        let is_foreign = |output: &PathBuf| match *output == self.path {
            true => holds_effect(output),
            false => output.symlink_metadata().is_ok() && !earlier.contains(output),
        };
        match outputs.into_iter().find(|output| !self.force && is_foreign(output)) {
            Some(foreign) => Err(Error::ForeignFile(foreign)),
            None => Ok(earlier),
        }
    }
}

pub(crate) fn holds_effect(path: &Path) -> bool {
    read_file(path).is_ok_and(|bytes| motefx_assets::is_effect_file(&bytes))
}

/// Files that are ready to be written together.
#[derive(Default)]
pub(crate) struct Files {
    contents: Vec<(PathBuf, Vec<u8>)>,
    /// What earlier bakes to the same names wrote.
    earlier: Vec<PathBuf>,
}

impl Files {
    pub fn add(&mut self, baked: &Baked, to: &Destination, progress: &mut Progress<'_>) -> Result<(), Error> {
        let contents = baked.encode(&to.path, progress)?;
        let is_input = |path: &PathBuf| protect_inputs(std::slice::from_ref(path), &to.inputs).is_err();
        self.earlier.extend(to.earlier_files(&baked.settings)?.into_iter().filter(|path| !is_input(path)));
        self.contents.extend(baked.settings.outputs(&to.path).into_iter().zip(contents));
        Ok(())
    }

    /// What is left of the earlier bakes once these are written.
    fn stale(&self) -> Result<Vec<&PathBuf>, Error> {
        let mut paths = HashSet::new();
        if let Some((twice, _)) = self.contents.iter().find(|(path, _)| !paths.insert(path)) {
            return Err(Error::Failed(format!("two bakes would write {}; give one another name", twice.display())));
        }
        Ok(self.earlier.iter().filter(|path| paths.insert(path)).collect())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.contents.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Makes any folders that they need. Returns their paths, once what is left of the earlier bakes is removed.
    pub fn write(self) -> Result<Vec<PathBuf>, Error> {
        let stale = self.stale()?;
        for folder in self.contents.iter().map(|(path, _)| folder_of(path)) {
            std::fs::create_dir_all(&folder)
                .map_err(|error| Error::Failed(format!("cannot make {}: {error}", folder.display())))?;
        }
        write_files(self.contents.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice())))
            .map_err(Error::failed)?;
        for stale in stale {
            std::fs::remove_file(stale).map_err(|error| {
                Error::Failed(format!("cannot remove {}, which an earlier bake left: {error}", stale.display()))
            })?;
        }
        Ok(self.paths())
    }

    /// Adds to `change` what [`Self::write`] would do.
    pub fn stage(&self, change: &mut Change) -> Result<(), Error> {
        let stale = self.stale()?;
        self.contents.iter().try_for_each(|(path, bytes)| change.write(path, bytes)).map_err(Error::Failed)?;
        stale.into_iter().try_for_each(|path| change.remove(path)).map_err(Error::Failed)
    }
}

impl Baked {
    /// Writes the files and returns their paths, then removes what is left of an earlier bake to the same name.
    /// `progress` is as for [`bake`](crate::bake()). Nothing is written if it cancels.
    pub fn write(&self, to: &Destination, progress: &mut dyn FnMut(f32) -> bool) -> Result<Vec<PathBuf>, Error> {
        let mut files = Files::default();
        files.add(self, to, &mut Progress::new(progress))?;
        to.check_folder()?;
        files.write()
    }

    /// The bytes of each of the settings' outputs.
    fn encode(&self, path: &Path, progress: &mut Progress<'_>) -> Result<Vec<Vec<u8>>, Error> {
        progress.stage(
            if self.settings.format == Format::Sheet {
                1
            } else {
                self.frames.len() + self.normals.len() + self.motion_vectors.len()
            },
            1.0,
        );
        Ok(match self.settings.format {
            Format::Sheet => {
                let sheet = match self.settings.depth {
                    Depth::Eight => mark::sheet(Still::Bytes(&self.layout.arrange(&self.frames, None)))?,
                    depth @ (Depth::Sixteen | Depth::Exr) => {
                        mark::sheet(Still::Deep(&self.layout.arrange(&self.deep_frames, None), depth))?
                    }
                };
                let mut files = vec![sheet, atlas::atlas(self, path).into_bytes()];
                for map in self.settings.maps() {
                    let frames = if map == Map::Normal { &self.normals } else { &self.motion_vectors };
                    files.push(sequence::labelled(Still::Bytes(&self.layout.arrange(frames, Some(map.neutral()))), 0)?);
                }
                progress.step()?;
                files
            }
            Format::Sequence => sequence::encode(self, progress)?,
            Format::Gif => vec![mark::animation(animation::gif(self, progress)?)],
            Format::Apng => vec![mark::animation(animation::apng(self, progress)?)],
        })
    }
}

impl Rendered {
    /// Writes it as a PNG or an EXR.
    pub fn write(&self, to: &Destination) -> Result<(), Error> {
        let still = self.deep.as_ref().map_or(Still::Bytes(&self.image), |(image, depth)| Still::Deep(image, *depth));
        let bytes = still.encode(software())?;
        to.check_picture(self.deep.as_ref().map_or(Depth::Eight, |deep| deep.1))?;
        write_files([(to.path.as_path(), bytes.as_slice())]).map_err(Error::failed)
    }
}
