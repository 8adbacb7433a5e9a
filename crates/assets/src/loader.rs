//! Turns named assets into embedded ones, reading each once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use motefx_effect::model::Part;
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Error, Node, Problem, Severity, suggest};

use crate::images::{chequers, count_pixels};
use crate::outlines::set_outlines;
use crate::parts::Inlined;
use crate::paths::{absolute, canonical};
use crate::prepare::{MOST_BAKED, Recipe, Recipes, prepare};
use crate::recolor::TextureColors;
use crate::sources::{Sources, shown};
use crate::variant::Base;
use crate::watched::Watched;
use crate::{BUILTIN_MESHES, TOTAL_PIXELS, each_asset, fields, find_file, mesh, palette, read_file};

/// Past this many entries, the cache keeps only what the latest effect uses.
const SPARE_ENTRIES: usize = 128;

/// Embeds the images, meshes and parts of effects. The same asset gives the same shared data until its file changes.
#[derive(Clone)]
pub struct Loader {
    builtin_images: &'static [(&'static str, &'static [u8])],
    folder: PathBuf,
    cache: HashMap<Key, Entry>,
    /// Without it, outlines stay as they are.
    trims: Option<bool>,
    parts: Sources,
    pub(crate) texture_colors: TextureColors,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    origin: Origin,
    is_mesh: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Builtin(String),
    File(PathBuf),
    /// The address of an embedded image or mesh, which its entry keeps alive.
    Embedded(usize),
}

#[derive(Clone)]
struct Entry {
    files: Vec<Watched>,
    loaded: Result<Asset, String>,
    /// Known from an image's header, so that a total can be refused before anything is decoded.
    pixels: u64,
    /// The forms that it has been asked for in, the latest last.
    prepared: Vec<((Kind, Recipe), Result<Asset, String>)>,
}

impl Loader {
    /// Makes a loader that finds `builtin:NAME` images in the table of names and PNGs, and files from `folder`.
    pub fn new(builtin_images: &'static [(&'static str, &'static [u8])], folder: impl Into<PathBuf>) -> Self {
        let (cache, parts, texture_colors) = Default::default();
        Self { builtin_images, folder: absolute(&folder.into()), cache, parts, texture_colors, trims: Some(true) }
    }

    /// The same loader, which finds a part that is written `builtin:NAME` in this table of names and effect files.
    pub fn with_builtin_parts(mut self, parts: &'static [(&'static str, &'static [u8])]) -> Self {
        self.parts.parts = parts;
        self
    }

    /// The same loader, which looks in this table for a `builtin:NAME` base or part that is not a built-in part.
    pub fn with_builtin_presets(mut self, presets: &'static [(&'static str, &'static [u8])]) -> Self {
        self.parts.presets = presets;
        self
    }

    /// The base that `file` names for a variant in this loader's folder. `own` is the variant's file, if it has one.
    pub fn base(&mut self, file: &Asset, own: Option<&Path>) -> Base {
        self.parts.base(&self.folder, file, own)
    }

    /// Has `effect` take the place of what is saved in `file` wherever that is a part or a base, so that an edit shows
    /// before it is saved. `None` goes back to the file. Returns whether that changed anything.
    pub fn set_open_part(&mut self, file: &Path, effect: Option<Arc<Effect>>) -> bool {
        let file = canonical(&absolute(file));
        match effect {
            Some(effect) => self
                .parts
                .open
                .insert(file, effect.clone())
                .is_none_or(|old| !Arc::ptr_eq(&old, &effect) && old != effect),
            None => self.parts.open.remove(&file).is_some(),
        }
    }

    /// The effect that a part's `file` names. Nothing in it is embedded, and its paths start from this loader's folder.
    pub fn part(&mut self, file: &Asset) -> Result<Arc<Effect>, Error> {
        self.parts
            .part(&self.folder, file, &mut Vec::new())
            .map(Arc::new)
            .map_err(|cause| format!("{file}: {cause}").into())
    }

    pub(crate) fn inline_parts(&mut self, effect: &Effect) -> Inlined {
        let mut inlined = self.parts.inline(&self.folder, effect);
        self.settle_colors(&mut inlined.effect);
        inlined
    }

    /// Chooses whether embedding gives materials the outlines that their quads are trimmed to, as it does at first.
    pub fn set_trimming(&mut self, trims: bool) {
        self.trims = Some(trims);
    }

    /// Has embedding leave outlines as they are, so that an export compiles as it does in a game.
    pub fn keep_outlines(&mut self) {
        self.trims = None;
    }

    /// The folder that paths start from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Changes the folder that paths start from.
    pub fn set_folder(&mut self, folder: impl Into<PathBuf>) {
        self.folder = absolute(&folder.into());
    }

    /// The effect with every asset embedded and checked. One that nothing plays with stays as it is if it fails. The
    /// backdrop and the sounds stay as paths.
    pub fn embed(&mut self, effect: &Effect) -> Result<Effect, Error> {
        let (embedded, problems) = self.embed_or(effect, |_, _, asset| asset.clone());
        Error::check(problems).map(|_| embedded)
    }

    /// Like [`Loader::embed`], but with chequers or a cube in place of what fails, so that an editor can keep drawing.
    /// A part that fails is left empty. A failure in a hidden item, or in a module that is switched off, is only a warning.
    pub fn embed_lenient(&mut self, effect: &Effect) -> (Effect, Vec<Problem>) {
        self.embed_or(
            effect,
            |loader, kind, asset| if kind == Kind::Palette { asset.clone() } else { loader.stand_in(kind) },
        )
    }

    fn embed_or(
        &mut self,
        effect: &Effect,
        on_failure: fn(&mut Self, Kind, &Asset) -> Asset,
    ) -> (Effect, Vec<Problem>) {
        let Inlined { effect: mut embedded, mut problems, chains, .. } = self.inline_parts(effect);
        let recipes = Recipes::of(&mut embedded);
        let too_large = self
            .check_total_pixels(&mut embedded)
            .and_then(|()| self.check_total_samples(&mut embedded, &recipes))
            .err();
        each_asset(&mut embedded, |path, kind, asset| {
            *asset = if too_large.is_some() && !kind.is_preview() {
                on_failure(self, kind, asset)
            } else {
                self.load_with(asset, kind, recipes.at(path)).unwrap_or_else(|error| {
                    let chain = chains.iter().rfind(|(place, _)| path.starts_with(place));
                    problems.push(Problem::error(path, format!("{}{error}", chain.map_or("", |(_, chain)| chain))));
                    on_failure(self, kind, asset)
                })
            };
        });
        if let Some(trims) = self.trims {
            set_outlines(&mut embedded, trims);
        }
        let hidden = if problems.is_empty() { Vec::new() } else { hidden_places(&embedded) };
        for problem in problems.iter_mut().filter(|problem| hidden.iter().any(|place| problem.path.starts_with(place)))
        {
            problem.severity = Severity::Warning;
        }
        problems.extend(too_large);
        (embedded, problems)
    }

    /// One asset, embedded and checked for use as a [`Kind::Texture`], [`Kind::Stencil`], [`Kind::Mesh`] or
    /// [`Kind::Effect`]. A texture is as [`portable_image`](crate::portable_image) makes it.
    pub fn load(&mut self, asset: &Asset, kind: Kind) -> Result<Asset, Error> {
        self.load_with(asset, kind, Recipe::default())
    }

    pub(crate) fn load_with(&mut self, asset: &Asset, kind: Kind, recipe: Recipe) -> Result<Asset, Error> {
        if kind == Kind::Effect && *asset != Asset::None {
            return self.load_part(asset);
        }
        if let (Asset::Builtin(name), Kind::Palette) = (asset, kind) {
            return palette::builtin(name).map_err(|cause| format!("{asset}: {cause}").into());
        }
        let Some(key) = self.key(asset, kind) else { return Ok(asset.clone()) };
        self.entry(key, asset).ready(kind, recipe).map_err(|cause| format!("{}: {cause}", shown(asset)).into())
    }

    fn load_part(&mut self, file: &Asset) -> Result<Asset, Error> {
        let (mut holder, mut part) = (Effect::default(), Part::default());
        part.file = file.clone();
        holder.emitters.push(part.into());
        let embedded = self.embed(&holder).map_err(|mut error| error.problems.swap_remove(0).message)?;
        Ok(embedded.emitters[0].as_part().map_or(Asset::None, |part| part.file.clone()))
    }

    /// Forgets the files that have changed, appeared or gone since they were read. Returns whether there were any.
    pub fn refresh(&mut self) -> bool {
        let before = self.cache.len();
        self.cache.retain(|_, entry| entry.files.iter().all(Watched::is_unchanged));
        self.parts.refresh() | (self.cache.len() < before)
    }

    /// The files that the effect and its parts name and, once it has been embedded, the buffers that glTF files name.
    pub fn files(&self, effect: &Effect) -> Vec<PathBuf> {
        let Inlined { mut effect, mut files, .. } = self.parts.clone().inline(&self.folder, effect);
        each_asset(&mut effect, |_, kind, asset| {
            if let (Asset::File(written), true) = (&*asset, kind.is_preview()) {
                files.push(canonical(&find_file(&self.folder, written)));
            }
            let Some(key) = self.key(asset, kind) else { return };
            files.extend(self.cache.get(&key).iter().flat_map(|entry| &entry.files).map(|file| file.path.clone()));
            if let Origin::File(path) = key.origin {
                files.push(path);
            }
        });
        files.sort();
        files.dedup();
        files
    }

    /// Reads the headers of the effect's images, checks their total, and trims the cache.
    fn check_total_pixels(&mut self, effect: &mut Effect) -> Result<(), Problem> {
        let (mut used, mut pixels, mut outcome) = (HashSet::new(), 0, Ok(()));
        each_asset(effect, |path, kind, asset| {
            let Some(key) = self.key(asset, kind).filter(|key| outcome.is_ok() && used.insert(key.clone())) else {
                return;
            };
            pixels += self.entry(key, asset).pixels;
            if pixels > TOTAL_PIXELS {
                let message =
                    format!("together the images are over the limit of {TOTAL_PIXELS} pixels; scale some down");
                outcome = Err(Problem::error(path, message));
            }
        });
        if self.cache.len() > used.len() + SPARE_ENTRIES {
            self.cache.retain(|key, _| used.contains(key) || matches!(key.origin, Origin::Builtin(_)));
        }
        outcome
    }

    fn key(&self, asset: &Asset, kind: Kind) -> Option<Key> {
        let origin = match asset {
            _ if kind.is_preview() => return None,
            Asset::Builtin(_) if kind == Kind::Palette => return None,
            Asset::Builtin(name) => Origin::Builtin(name.clone()),
            Asset::File(written) => Origin::File(canonical(&find_file(&self.folder, written))),
            Asset::Image(bytes) if !kind.takes_mesh() => Origin::Embedded(bytes.as_ptr().addr()),
            Asset::Mesh(mesh) if kind != Kind::Mesh => Origin::Embedded(Arc::as_ptr(mesh).addr()),
            _ => return None,
        };
        Some(Key { origin, is_mesh: kind.takes_mesh() })
    }

    fn entry(&mut self, key: Key, asset: &Asset) -> &mut Entry {
        let builtin_images = self.builtin_images;
        self.cache.entry(key).or_insert_with_key(|key| {
            let mut files = Vec::new();
            let mut read = |path: &Path| {
                files.push(Watched::now(path));
                read_file(path)
            };
            let loaded = match (&key.origin, key.is_mesh) {
                (Origin::Builtin(name), true) => mesh::builtin(name)
                    .unwrap_or_else(|| Err(no_builtin("mesh", name, BUILTIN_MESHES.iter().copied())))
                    .map(|mesh| Asset::Mesh(mesh.into())),
                (Origin::Builtin(name), false) => match builtin_images.iter().find(|(known, _)| known == name) {
                    Some(&(_, png)) => Ok(Asset::Image(png.into())),
                    None => Err(no_builtin("texture", name, builtin_images.iter().map(|(known, _)| *known))),
                },
                // A pack's mesh or stencil.
                (Origin::File(path), _) if path.extension().is_some_and(|ending| ending == "json") => read(path)
                    .and_then(|bytes| {
                        Asset::from_file(&path.to_string_lossy(), &bytes).map_err(|error| error.to_string())
                    }),
                (Origin::File(path), true) if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("fga")) => {
                    read(path).and_then(|bytes| fields::fga::load(&bytes)).map(|grid| Asset::Grid(grid.into()))
                }
                (Origin::File(path), true) => mesh::load(path, &mut read).map(|mesh| Asset::Mesh(mesh.into())),
                (Origin::File(path), false) if palette::is_text(path) => {
                    read(path).and_then(|bytes| palette::embedded(&palette::of_text(&bytes)?))
                }
                // A file that is no image is not kept, since it would count towards no limit.
                (Origin::File(path), false) => {
                    read(path).and_then(|bytes| count_pixels(&bytes).map(|_| Asset::Image(bytes.into())))
                }
                (Origin::Embedded(_), _) => Ok(asset.clone()),
            };
            let pixels = if let Ok(Asset::Image(bytes)) = &loaded { count_pixels(bytes).unwrap_or(0) } else { 0 };
            // The host's own images are known to be plain PNGs.
            let is_builtin = matches!(key.origin, Origin::Builtin(_));
            let prepared = Vec::from_iter(is_builtin.then(|| ((Kind::Texture, Recipe::default()), loaded.clone())));
            Entry { files, loaded, pixels, prepared }
        })
    }

    fn stand_in(&mut self, kind: Kind) -> Asset {
        static CHEQUERS: LazyLock<Asset> =
            LazyLock::new(|| chequers().map_or(Asset::None, |png| Asset::Image(png.into())));
        let asset = if kind.takes_mesh() { &Asset::builtin("cube") } else { &*CHEQUERS };
        self.load_with(asset, kind, Recipe::COARSE).unwrap_or_default()
    }
}

impl Entry {
    fn ready(&mut self, kind: Kind, recipe: Recipe) -> Result<Asset, String> {
        let source = self.loaded.as_ref().map_err(String::clone)?;
        let form = match self.prepared.iter().position(|(known, _)| *known == (kind, recipe)) {
            Some(index) => self.prepared.remove(index),
            None => ((kind, recipe), prepare(source, kind, recipe)),
        };
        // Dragging a resolution asks for many forms. Only as many are kept as one effect may use, beside the mesh itself.
        let samples = |(_, form): &(_, _)| if let Ok(Asset::Grid(grid)) = form { grid.lattice().count() } else { 0 };
        while self.prepared.len() > MOST_BAKED || self.prepared.iter().map(samples).sum::<u64>() > crate::TOTAL_SAMPLES
        {
            drop(self.prepared.remove(0));
        }
        self.prepared.push_mut(form).1.clone()
    }
}

/// The items that take no part in the effect, the modules that are switched off in the others, and the palette, which
/// only a bake cannot do without.
fn hidden_places(effect: &Effect) -> Vec<motefx_effect::Path> {
    let mut places = vec![motefx_effect::Path::default().key("pixel_art")];
    for (Node { item, place, .. }, plays) in effect.nodes().into_iter().zip(effect.playing_items()) {
        let modules = item.as_emitter().map_or(&[][..], |emitter| &emitter.modules);
        let off = (0..modules.len()).filter(|&at| plays && !modules[at].enabled);
        places.extend(off.map(|at| place.key("modules").index(at)));
        if let Some(part) = item.as_part().and_then(Part::effect).filter(|_| plays) {
            places.extend(hidden_places(part).iter().map(|inner| inner.within(&place.key("file"))));
        }
        places.extend((!plays).then_some(place));
    }
    places
}

fn no_builtin<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("there is no such built-in {what}; {}", suggest(name, known))
}
