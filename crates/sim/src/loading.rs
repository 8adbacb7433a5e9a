//! Loading effects whose images and meshes are in files of their own.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use motefx_effect::{Asset, Effect, Error, Grid, Mesh, Path, Problem, Stencil, is_pack_path, quoted};

use crate::Program;

/// Loads exports of any form, so that the effects of a pack share their images and meshes in memory.
///
/// One can serve a whole game, from any thread, and its clones are the same pack. It keeps nothing alive: an image or a
/// mesh is freed with the last effect that uses it.
///
/// ```no_run
/// let (pack, folder) = (motefx_sim::Pack::new(), std::path::Path::new("effects"));
/// let read = |path: &str| std::fs::read(folder.join(path));
/// let fire = pack.load(&read("fire.json")?, read)?;
/// let smoke = pack.load(&read("smoke.json")?, read)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pack(Arc<Mutex<Known>>);

/// An effect that is waiting for the files that it names.
#[derive(Debug)]
pub struct Loading {
    pack: Pack,
    effect: Effect,
    /// For the lines of errors.
    file: Vec<u8>,
}

/// The assets that may be in memory, in order of their paths. A map would take much more code to do the same.
#[derive(Debug, Default)]
struct Known(Vec<(String, WeakAsset)>);

impl Known {
    fn place_of(&self, path: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| known.as_str().cmp(path))
    }

    fn get(&self, path: &str) -> Option<Asset> {
        self.0[self.place_of(path).ok()?].1.upgrade()
    }

    fn insert(&mut self, path: &str, asset: WeakAsset) {
        match self.place_of(path) {
            Ok(place) => self.0[place].1 = asset,
            Err(place) => self.0.insert(place, (path.to_owned(), asset)),
        }
    }
}

#[derive(Debug)]
enum WeakAsset {
    Image(Weak<[u8]>),
    Mesh(Weak<Mesh>),
    Stencil(Weak<Stencil>),
    Grid(Weak<Grid>),
}

impl WeakAsset {
    fn upgrade(&self) -> Option<Asset> {
        match self {
            Self::Image(image) => image.upgrade().map(Asset::Image),
            Self::Mesh(mesh) => mesh.upgrade().map(Asset::Mesh),
            Self::Grid(grid) => grid.upgrade().map(Asset::Grid),
            Self::Stencil(stencil) => stencil.upgrade().map(Asset::Stencil),
        }
    }
}

impl Pack {
    /// One with nothing loaded.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads and compiles an exported effect. `read` is asked for each file that it names and that is not in memory, by
    /// a path from the effect's own folder that never leads out of it.
    pub fn load<Bytes: AsRef<[u8]>, Failure: Display>(
        &self,
        file: &[u8],
        mut read: impl FnMut(&str) -> Result<Bytes, Failure>,
    ) -> Result<Arc<Program>, Error> {
        let mut loading = self.open(file)?;
        for path in loading.missing() {
            let bytes = read(&path).map_err(|cause| format!("cannot read {}: {cause}", quoted(&path)))?;
            loading.supply(&path, bytes.as_ref())?;
        }
        loading.finish()
    }

    /// Begins to load an effect, for a game that reads files in its own time.
    pub fn open(&self, file: &[u8]) -> Result<Loading, Error> {
        let (mut effect, mut problems) = (Effect::parse(file)?.effect, Vec::new());
        let mut known = self.known();
        // A weak reference to an image holds on to its memory.
        known.0.retain(|(_, asset)| asset.upgrade().is_some());
        replace_files(&mut effect, &mut |place, path| {
            if path.starts_with('/') || path.contains([':', '\0']) || path.split('/').any(|name| name == "..") {
                let message = format!("{} is outside the effect's folder; export or pack the effect", quoted(path));
                problems.push(Problem::error(place, message));
            }
            known.get(path)
        });
        drop(known);
        Error::check(problems).map_err(|error| error.located_in(file))?;
        Ok(Loading { pack: self.clone(), effect, file: file.to_vec() })
    }

    /// The asset that is already in memory under this path, or else `asset`, which then is.
    fn share(&self, path: &str, asset: Asset) -> Asset {
        let weak = match &asset {
            // Any other path may hold something else the next time, or from another folder.
            _ if !is_pack_path(path) => return asset,
            Asset::Image(image) => WeakAsset::Image(Arc::downgrade(image)),
            Asset::Mesh(mesh) => WeakAsset::Mesh(Arc::downgrade(mesh)),
            Asset::Grid(grid) => WeakAsset::Grid(Arc::downgrade(grid)),
            Asset::Stencil(stencil) => WeakAsset::Stencil(Arc::downgrade(stencil)),
            _ => return asset,
        };
        let mut known = self.known();
        known.get(path).unwrap_or_else(|| {
            known.insert(path, weak);
            asset
        })
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loading {
    /// The files that it still needs, each once, by paths from the effect's own folder that never lead out of it.
    pub fn missing(&mut self) -> Vec<String> {
        let mut paths = Vec::new();
        replace_files(&mut self.effect, &mut |_, path| {
            if !paths.iter().any(|known| known == path) {
                paths.push(path.to_owned());
            }
            None
        });
        paths
    }

    /// Gives it the contents of one of those files.
    pub fn supply(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let asset = Asset::from_file(path, bytes).map_err(|error| format!("{}: {error}", quoted(path)))?;
        let asset = self.pack.share(path, asset);
        replace_files(&mut self.effect, &mut |_, named| (named == path).then(|| asset.clone()));
        Ok(())
    }

    /// Compiles the effect. It fails if a file is still missing.
    pub fn finish(&mut self) -> Result<Arc<Program>, Error> {
        if let Some(path) = self.missing().first() {
            return Err(format!("the effect needs {}, which has not been supplied", quoted(path)).into());
        }
        Program::compile(&self.effect).map_err(|error| error.located_in(&self.file))
    }
}

/// Shows `replace` each path that the effect names, and puts any asset that it returns in its place.
fn replace_files(effect: &mut Effect, replace: &mut dyn FnMut(&Path, &str) -> Option<Asset>) {
    effect.each_asset(&mut |place, _, asset| {
        if let Asset::File(path) = &*asset
            && let Some(loaded) = replace(place, path)
        {
            *asset = loaded;
        }
    });
}
