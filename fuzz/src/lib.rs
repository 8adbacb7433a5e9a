//! The checks that several fuzz targets share.

use std::sync::LazyLock;

use motefx_assets::Loader;
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect};
use motefx_import::{Format, Options, import, recognise};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary folder"));

/// Checks that `text` opens as `effect`.
pub fn assert_opens_as(text: &str, effect: &Effect) {
    let read = Effect::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}")).effect;
    assert!(read == *effect, "it changed on the way through:\n{text}");
}

/// Loads `file` as the mesh called `name`, which must give an error or a mesh with unit normals.
pub fn load_mesh(name: &str, file: &[u8]) {
    std::fs::write(FOLDER.path().join(name), file).expect("room for the file");
    if let Ok(Asset::Mesh(mesh)) = Loader::new(&[], FOLDER.path()).load(&Asset::File(name.into()), Kind::Mesh) {
        let is_unit = |normal: &[f32; 3]| (normal.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 0.01;
        assert!(mesh.normals().iter().all(is_unit));
    }
}

/// Loads `file` as an `.fga` file, which must give an error or a field with no vector longer than 1.
pub fn load_vector_field(file: &[u8]) {
    std::fs::write(FOLDER.path().join("field.fga"), file).expect("room for the file");
    let loaded = Loader::new(&[], FOLDER.path()).load(&Asset::File("field.fga".into()), Kind::VectorField);
    if let Ok(Asset::Grid(grid)) = loaded {
        let squared = |vector: &[i16]| vector.iter().map(|&part| (f32::from(part) / 32767.0).powi(2)).sum::<f32>();
        assert!(grid.values().chunks(3).all(|vector| squared(vector) < 1.001));
    }
}

/// Loads `file` as a palette, which must give an error or from 1 to 256 colours.
pub fn load_palette(file: &[u8]) {
    std::fs::write(FOLDER.path().join("palette.gpl"), file).expect("room for the file");
    if let Ok(palette) = Loader::new(&[], FOLDER.path()).load(&Asset::File("palette.gpl".into()), Kind::Palette) {
        assert!((1..=256).contains(&motefx_assets::palette_colors(&palette).expect("colours").len()));
    }
}

/// Imports an Effekseer effect whose model and material are both `file`. Neither can stop the import.
pub fn import_as_effekseer_parts(file: &[u8]) {
    const EFFECT: &str = "<EffekseerProject><Root><Children><Node>\
        <DrawingValues><Type>5</Type><Model><Model>part.efkmodel</Model></Model></DrawingValues>\
        <RendererCommonValues><Material>128</Material><MaterialFile><Path>part.efkmat</Path></MaterialFile>\
        </RendererCommonValues></Node></Children></Root></EffekseerProject>";
    for name in ["part.efkmodel", "part.efkmat"] {
        std::fs::write(FOLDER.path().join(name), file).expect("room for the file");
    }
    let path = FOLDER.path().join("effect.efkproj");
    let imported = import(EFFECT.as_bytes(), Some(&path), &Options::default()).expect("the effect imports");
    assert_opens_as(&imported.effect.to_json(), &imported.effect);
}

/// Imports `file` if it is in one of `formats`. That must give an error, or an effect that saves and opens unchanged.
pub fn import_as(formats: &[Format], file: &[u8]) {
    if recognise(file).is_some_and(|format| formats.contains(&format))
        && let Ok(imported) = import(file, None, &Options::default())
    {
        assert_opens_as(&imported.effect.to_json(), &imported.effect);
    }
}

/// The same for a file that is known by its name.
pub fn import_named(name: &str, file: &[u8]) {
    std::fs::write(FOLDER.path().join(name), file).expect("room for the file");
    if let Ok(imported) = motefx_import::import_file(&FOLDER.path().join(name), &Options::default()) {
        assert_opens_as(&imported.effect.to_json(), &imported.effect);
    }
}
