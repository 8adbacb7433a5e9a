//! What a game is given.

use std::fs;
use std::path::Path;

use motefx_assets::{Loader, Packaging, Replace, folder_of};
use motefx_effect::{Effect, Value};
use serde_json::json;

use crate::png_forms::chunk;
use crate::support::{Folder, assert_fails, effect, image, names_in, peak_bytes, png, textured, textures};

/// The file as it is, and as a loader with no built-in images embeds it.
fn open(file: &Path) -> (Effect, Effect) {
    let effect = Effect::parse(&fs::read(file).expect("it was written")).expect("it parses").effect;
    let embedded = Loader::new(&[], folder_of(file)).embed(&effect).expect("its images are there");
    (effect, embedded)
}

#[test]
fn a_single_file_needs_nothing_else() {
    let (source, game) = (Folder::new(), Folder::new());
    source.write("a.png", png(1));
    let export =
        source.loader("").export(&textured(&["a.png", "builtin:dot"]), &game.path("x.json"), Packaging::SingleFile);
    export.unwrap().write(None, Replace::OwnOutput).unwrap();
    assert_eq!(names_in(&game.path("")), ["x.json"]);
    assert_eq!(textures(&open(&game.path("x.json")).0), [image(png(1)), image(png(200))]);
}

#[test]
fn an_assets_folder_holds_each_image_once_and_meshes_stay_inside() {
    let (source, game) = (Folder::new(), Folder::new());
    for (name, red) in [("a/Dot.png", 1), ("b/copy.png", 1), ("b/my #1.v2.dat", 2)] {
        source.write(name, png(red));
    }
    let mut original = textured(&["builtin:dot", "a/Dot.png", "b/copy.png", "b/my #1.v2.dat"]);
    let inside = json!([{ "shape": { "type": "image", "image": "builtin:dot" }, "renderer": { "type": "mesh" } }]);
    original.insert_items(None, 0, effect(inside).emitters);
    let export = source.loader("").export(&original, &game.path("fire.json"), Packaging::AssetsFolder).unwrap();
    export.write(None, Replace::OwnOutput).unwrap();
    assert_eq!(names_in(&game.path("fire_assets")), ["Dot_2.png", "dot.png", "my__1_v2.png"]);
    let (saved, embedded) = open(&game.path("fire.json"));
    assert_eq!(textures(&saved)[1].to_string(), "fire_assets/dot.png");
    assert!(!saved.to_json().contains("builtin:") && !saved.to_json().contains("data:"));
    assert_eq!(embedded, *export.effect());
}

#[test]
fn an_export_holds_no_metadata_and_no_local_path_wherever_its_images_come_from_or_go() {
    let (source, game) = (Folder::new(), Folder::new());
    let noted = |red| [&png(red)[..33], &chunk(b"tEXt", b"Author\0Ana"), &png(red)[33..]].concat();
    let mut effect = textured(&[source.write("secret project/aux.png", noted(1)).to_str().unwrap(), ""]);
    effect.emitters[1].as_emitter_mut().unwrap().renderer.material_mut().unwrap().texture = image(noted(2));
    for (name, packaging) in [("one.json", Packaging::SingleFile), ("two.json", Packaging::AssetsFolder)] {
        source
            .loader("")
            .export(&effect, &game.path(name), packaging)
            .unwrap()
            .write(None, Replace::OwnOutput)
            .unwrap();
        assert!(!fs::read_to_string(game.path(name)).unwrap().contains("secret"));
    }
    assert_eq!(textures(&open(&game.path("one.json")).0), [image(png(1)), image(png(2))]);
    // Windows would take aux.png for a device.
    let copies = ["two_assets/aux_2.png", "two_assets/image.png"].map(|name| fs::read(game.path(name)).unwrap());
    assert_eq!(copies, [png(1), png(2)]);
}

#[test]
fn an_export_overwrites_neither_its_source_nor_its_images() {
    let folder = Folder::new();
    let (source, texture) = (folder.write("fire.json", "source"), folder.write("out_assets/a.png", png(1)));
    let outputs = [
        (&source, Packaging::SingleFile),
        (&texture, Packaging::SingleFile),
        (&folder.path("out.json"), Packaging::AssetsFolder),
    ];
    for (out, packaging) in outputs {
        let export = folder.loader("").export(&textured(&["out_assets/a.png"]), out, packaging).unwrap();
        assert_fails(export.write(Some(&source), Replace::Anything), "would overwrite the input");
    }
    assert_eq!((fs::read(source).unwrap(), fs::read(texture).unwrap()), (b"source".to_vec(), png(1)));
}

#[test]
fn only_a_valid_effect_whose_files_decode_is_exported() {
    let folder = Folder::new();
    let export = |effect: &Effect| folder.loader("").export(effect, &folder.path("out.json"), Packaging::SingleFile);
    folder.write("key.png", "a private key");
    assert_fails(export(&textured(&["key.png"])), "key.png: it is not a whole PNG");
    let mut backwards = textured(&["builtin:dot"]);
    backwards.emitters[0].as_emitter_mut().unwrap().speed = Value::range(2.0, 1.0);
    assert_fails(export(&backwards), "min 2 is above max 1");
}

#[test]
fn an_export_too_large_to_open_is_refused_and_fits_with_an_assets_folder() {
    let folder = Folder::new();
    let small = png(1);
    folder.write(
        "big.png",
        [&small[..small.len() - 12], &chunk(b"IDAT", &vec![0; 49 << 20]), &small[small.len() - 12..]].concat(),
    );
    let export = |packaging| folder.loader("").export(&textured(&["big.png"]), &folder.path("out.json"), packaging);
    let peak = peak_bytes(|| assert_fails(export(Packaging::SingleFile), "over the limit of 64 MiB"));
    assert!(peak < 110 << 20, "the image is read and shared, and no text is made of it: {peak} bytes");
    assert!(export(Packaging::AssetsFolder).is_ok());
}

#[test]
fn a_texture_that_is_never_drawn_is_left_out() {
    let folder = Folder::new();
    folder.write("a.png", png(1));
    let points = effect(json!([{ "renderer": { "type": "point", "texture": "a.png" } }]));
    let export = folder.loader("").export(&points, &folder.path("x.json"), Packaging::SingleFile).unwrap();
    assert!(!export.effect().to_json().contains("image/png") && export.effect().unused_settings().is_empty());
}
