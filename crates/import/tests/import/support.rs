//! Importing text from a folder that holds images, and playing the result.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use motefx_assets::Loader;
use motefx_effect::model::Material;
use motefx_effect::{Asset, Effect};
use motefx_import::{Error, Import, Options, import};
use motefx_sim::{Instance, ParticleState, Program};
use tempfile::TempDir;

pub const PLIST: &str = include_str!("fixtures/fountain.plist");
pub const PEX: &str = include_str!("fixtures/flame.pex");
pub const GDX: &str = include_str!("fixtures/sparks.p");
pub const PIXI_OLDEST: &str = include_str!("fixtures/oldest.json");
pub const PIXI: &str = include_str!("fixtures/behaviours.json");
pub const GODOT_3D: &str = include_str!("fixtures/jet.tscn");
pub const GODOT_2D: &str = include_str!("fixtures/yard.tscn");
pub const GODOT_3: &str = include_str!("fixtures/old-fountain.tscn");
pub const GODOT_STAGE: &str = include_str!("fixtures/stage.tscn");
pub const ALL: [&str; 9] = [PLIST, PEX, GDX, PIXI_OLDEST, PIXI, GODOT_3D, GODOT_2D, GODOT_3, GODOT_STAGE];

pub fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).expect("the image encodes");
    file.into_inner()
}

pub fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    encoded(&RgbaImage::from_pixel(width, height, color.into()), ImageFormat::Png)
}

/// A folder in which `spark.png` and `particle.png` are white, 20 pixels wide and 10 high.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().expect("a temporary folder"));
        folder.with("spark.png", png(20, 10, [255; 4])).with("particle.png", png(20, 10, [255; 4]))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().expect("it has a folder")).expect("the folder is made");
        fs::write(path, contents).expect("the file is written");
        self
    }

    pub fn import_with(&self, file: impl AsRef<[u8]>, options: &Options) -> Result<Import, Error> {
        import(file.as_ref(), Some(&self.0.path().join("effect.txt")), options)
    }

    #[track_caller]
    pub fn import(&self, file: impl AsRef<[u8]>) -> Import {
        self.import_with(file, &Options::default()).expect("the file imports")
    }
}

#[track_caller]
pub fn imported(file: impl AsRef<[u8]>) -> Import {
    Folder::new().import(file)
}

/// Checks the words of the refusal, and that it takes under 200 MB with the file itself.
#[track_caller]
pub fn refused(file: impl AsRef<[u8]>, words: &str) {
    let (file, mut error) = (file.as_ref(), None);
    let peak = allocation_counter::measure(|| error = import(file, None, &Options::default()).err()).bytes_max;
    let error = error.expect("the file is refused").to_string();
    assert!(peak + (file.len() as u64) < 200_000_000, "{peak} bytes to say {error:?}");
    assert!(error.contains(words), "expected {words:?} in {error:?}");
}

#[track_caller]
pub fn reports(import: &Import, words: &str) {
    assert!(import.report.iter().any(|note| note.to_string().contains(words)), "no {words:?} in {:#?}", import.report);
}

/// `text` with the first of each old string replaced.
#[track_caller]
pub fn edited(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the fixture has no {old:?}");
        text.replacen(old, new, 1)
    })
}

pub fn compile(effect: &Effect) -> std::sync::Arc<Program> {
    let (embedded, _) = Loader::new(&[], "").embed_lenient(effect);
    Program::compile(&embedded).expect("the effect compiles")
}

pub fn particles(import: &Import, time: f64) -> Vec<ParticleState> {
    let mut instance = Instance::new(&compile(&import.effect)).expect("the effect plays");
    instance.seek(time);
    instance.particles()
}

/// The particles of one emitter, of which there must be some, each with its age.
#[track_caller]
pub fn aged(import: &Import, emitter: usize, time: f64) -> Vec<(f32, ParticleState)> {
    let own = particles(import, time).into_iter().filter(|particle| particle.emitter == emitter);
    let aged: Vec<_> = own.map(|particle| (particle.age as f32, particle)).collect();
    assert!(!aged.is_empty(), "nothing is alive at {time} s");
    aged
}

pub fn material(import: &Import, emitter: usize) -> &Material {
    import.effect.all_emitters().nth(emitter).expect("an emitter").renderer.material().expect("the emitter draws")
}

pub fn texture(import: &Import) -> RgbaImage {
    let Asset::Image(bytes) = &material(import, 0).texture else { panic!("no image: {:?}", import.report) };
    motefx_assets::decode_image(bytes).expect("the image decodes")
}

#[track_caller]
pub fn near<const N: usize>(found: [f32; N], wanted: [f32; N], tolerance: f32) {
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance), "found {found:?}, wanted {wanted:?}");
}

#[track_caller]
pub fn same_angle(found: f32, wanted: f32) {
    assert!(((found - wanted + 180.0).rem_euclid(360.0) - 180.0).abs() < 1.0, "found {found}°, wanted {wanted}°");
}

#[track_caller]
pub fn count_near(import: &Import, time: f64, wanted: f32, tolerance: f32) {
    near([particles(import, time).len() as f32], [wanted], tolerance);
}

/// The least and the most of a measure of the particles alive at `time`.
pub fn range_of(import: &Import, time: f64, measure: impl Fn(&ParticleState) -> f32) -> [f32; 2] {
    let measures = particles(import, time).into_iter().map(|particle| measure(&particle));
    measures.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

pub fn heading(particle: &ParticleState) -> f32 {
    particle.velocity[1].atan2(particle.velocity[0]).to_degrees()
}
