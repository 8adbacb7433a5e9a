//! Folders, images and effects to test with.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use motefx_assets::Loader;
use motefx_effect::{Asset, Effect};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// A folder that is removed at the end of the test. Its name has a space and is not Latin.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("火 effects").tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(&path, bytes)).expect("room");
        path
    }

    /// A loader for a folder in it, with one built-in image: `dot`.
    pub fn loader(&self, relative: &str) -> Loader {
        static DOT: LazyLock<Vec<u8>> = LazyLock::new(|| png(200));
        static BUILTINS: LazyLock<[(&str, &[u8]); 1]> = LazyLock::new(|| [("dot", &DOT)]);
        Loader::new(&*BUILTINS, self.path(relative))
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("a folder").flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).expect("it encodes");
    bytes.into_inner()
}

/// A small PNG that its red tells apart from others.
pub fn png(red: u8) -> Vec<u8> {
    encode(RgbaImage::from_pixel(4, 4, Rgba([red, 0, 0, 255])), ImageFormat::Png)
}

pub fn effect(emitters: Json) -> Effect {
    Effect::parse(json!({ "version": 1, "emitters": emitters }).to_string().as_bytes()).expect("it parses").effect
}

/// An effect with an emitter for each texture.
pub fn textured(textures: &[&str]) -> Effect {
    effect(textures.iter().map(|texture| json!({ "renderer": { "texture": texture } })).collect())
}

pub fn textures(effect: &Effect) -> Vec<Asset> {
    effect.all_emitters().filter_map(|emitter| Some(emitter.renderer.material()?.texture.clone())).collect()
}

pub fn image(bytes: Vec<u8>) -> Asset {
    Asset::Image(bytes.into())
}

#[track_caller]
pub fn assert_fails<T>(outcome: Result<T, impl ToString>, words: &str) {
    let message = outcome.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|message| message.contains(words)), "expected {words:?}: {message:?}");
}

/// The most memory that `work` holds at once.
pub fn peak_bytes(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

/// Copies of `file` that are cut short or have a few bytes changed.
pub fn damaged_copies(file: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(file.len() as u64);
    (0..count).map(move |_| {
        let mut copy = file[..if rng.u8(..8) == 0 { rng.usize(1..file.len()) } else { file.len() }].to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..copy.len());
            copy[at] = if copy[at].is_ascii_digit() { rng.digit(10) as u8 } else { rng.u8(..) };
        }
        copy
    })
}
