//! Finding files, caching them, and keeping paths relative.

use std::fs;

use motefx_assets::decode_image;
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Error};
use serde_json::json;

use crate::support::{Folder, assert_fails, effect, image, png, textured, textures};

fn file(path: &str) -> Asset {
    Asset::File(path.into())
}

fn address(asset: &Asset) -> *const u8 {
    let Asset::Image(bytes) = asset else { panic!("{asset} is not embedded") };
    bytes.as_ptr()
}

#[test]
fn every_spelling_of_a_path_shares_one_image() {
    let folder = Folder::new();
    folder.write("Art/Éclair.png", png(1));
    let spellings = ["Art/Éclair.png", r"Art\Éclair.png", "art/éCLAIR.PNG", "./Art/../ART/éclair.png"];
    let (mut loader, effect) = (folder.loader(""), textured(&spellings));
    let (first, second) = (textures(&loader.embed(&effect).unwrap()), textures(&loader.embed(&effect).unwrap()));
    assert_eq!(first, vec![image(png(1)); 4]);
    assert!(first.iter().chain(&second).all(|texture| address(texture) == address(&first[0])));
}

#[test]
fn an_absolute_path_from_another_computer_finds_the_file_beside_the_effect() {
    let folder = Folder::new();
    folder.write("spark.png", png(1));
    let (mut loader, effect) = (folder.loader(""), textured(&[r"Q:\Users\me\Spark.png", "/home/nobody/art/spark.png"]));
    assert_eq!(textures(&loader.embed(&effect).unwrap()), vec![image(png(1)); 2]);
    assert_eq!(textures(&loader.rebased(&effect, &folder.path(""))), vec![file("spark.png"); 2]);
}

#[test]
fn every_kind_of_asset_is_embedded() {
    let effect = effect(json!([
        { "shape": { "type": "image", "image": "builtin:dot" }, "renderer": { "type": "mesh", "mesh": "builtin:cube" } },
        { "shape": { "type": "mesh" }, "renderer": { "texture": "builtin:dot", "mask": { "texture": "builtin:dot" } },
          "modules": [{ "type": "trail", "texture": "builtin:dot" }] },
    ]));
    let text = Folder::new().loader("").embed(&effect).unwrap().to_json();
    let counts = ["builtin:", "\"embedded:", "data:image/png", "\"stencil\"", "\"positions\""];
    assert_eq!(counts.map(|words| text.matches(words).count()), [0, 6, 1, 1, 1]);
}

#[test]
fn each_problem_has_its_place_and_a_stand_in() {
    let folder = Folder::new();
    folder.write("notes.png", "my passwords");
    let effect = textured(&["builtin:dot", "gone.png", "builtin:dto", "notes.png", "data:image/png;base64,AAAA"]);
    let (lenient, problems) = folder.loader("").embed_lenient(&effect);
    for texture in textures(&lenient) {
        assert!(matches!(texture, Asset::Image(bytes) if decode_image(&bytes).is_ok()));
    }
    assert_eq!(folder.loader("").embed(&effect), Error::check(problems.clone()).map(|_| lenient));
    let expected =
        ["gone.png: no such file", "did you mean \"dot\"?", "notes.png: it is not a whole PNG", "not a whole"];
    assert_eq!(problems.len(), expected.len());
    for ((problem, words), index) in problems.iter().zip(expected).zip(1..) {
        assert_eq!(problem.path.to_string(), format!("emitters[{index}].renderer.texture"));
        assert!(problem.message.contains(words), "{problem}");
    }
}

#[test]
fn a_file_that_appears_changes_or_goes_is_noticed() {
    let folder = Folder::new();
    let (mut loader, effect) = (folder.loader(""), textured(&["spark.png"]));
    assert!(loader.embed(&effect).is_err() && !loader.refresh());
    for (red, padding) in [(1, 0), (2, 9)] {
        folder.write("spark.png", [png(red), vec![0; padding]].concat());
        assert!(loader.refresh());
        assert_eq!(textures(&loader.embed(&effect).unwrap()), [image(png(red))]);
        assert!(!loader.refresh());
    }
    fs::remove_file(folder.path("spark.png")).unwrap();
    assert!(loader.refresh() && loader.embed(&effect).is_err());
}

#[test]
fn the_cache_lets_go_of_images_that_are_no_longer_used() {
    let mut loader = Folder::new().loader("");
    let (mut effect, first) = (textured(&[""]), std::sync::Arc::<[u8]>::from(png(0)));
    for asset in [Asset::Image(first.clone())].into_iter().chain((1..=255).map(|red| image(png(red)))) {
        effect.emitters[0].as_emitter_mut().unwrap().renderer.material_mut().unwrap().texture = asset;
        loader.embed(&effect).unwrap();
    }
    assert_eq!(std::sync::Arc::strong_count(&first), 1);
}

#[test]
fn saving_in_another_folder_keeps_textures_working_when_both_move() {
    let folder = Folder::new();
    let absolute = folder.write("game/art/Spark.png", png(1));
    folder.write("game/effects/fire/.keep", "");
    let effect = textured(&["art/spark.png", absolute.to_str().unwrap(), "art/missing.png", "builtin:dot"]);
    let saved = folder.loader("game").rebased(&effect, &folder.path("game/effects/fire"));
    let paths: Vec<_> = textures(&saved).iter().map(|texture| texture.to_string().to_lowercase()).collect();
    assert_eq!(paths, ["../../art/spark.png", "../../art/spark.png", "../../art/missing.png", "builtin:dot"]);

    fs::rename(folder.path("game"), folder.path("moved")).unwrap();
    assert_eq!(folder.loader("moved/effects/fire").load(&textures(&saved)[1], Kind::Texture), Ok(image(png(1))));
}

#[cfg(unix)]
#[test]
fn a_path_out_of_a_linked_folder_is_the_one_that_works() {
    let folder = Folder::new();
    folder.write("art/spark.png", png(1));
    folder.write("deep/down/.keep", "");
    std::os::unix::fs::symlink(folder.path("deep/down"), folder.path("link")).unwrap();
    let saved = folder.loader("").rebased(&textured(&["art/spark.png"]), &folder.path("link"));
    assert_eq!(textures(&saved), [file("../../art/spark.png")]);
}

#[test]
fn a_chosen_file_is_checked_and_named_relatively() {
    let folder = Folder::new();
    let mut loader = folder.loader("effects");
    folder.write("effects/.keep", "");
    assert_eq!(loader.link(&folder.write("art/a.png", png(1)), Kind::Texture), Ok(file("../art/a.png")));
    assert_fails(loader.link(&folder.write("art/b.png", "text"), Kind::Texture), "not a whole PNG");
    assert_fails(loader.link(&folder.path("art/a.png"), Kind::Mesh), ".gltf, .glb, .obj or .fbx");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_no_relative_path_can_spell_is_embedded() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let latin = folder.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&latin).and_then(|()| fs::write(latin.join("a.png"), png(1))).unwrap();
    let mut loader = folder.loader("");
    assert_eq!(loader.link(&latin.join("a.png"), Kind::Texture), Ok(image(png(1))));
    loader.set_folder(latin);
    assert_eq!(textures(&loader.rebased(&textured(&["a.png"]), &folder.path(""))), [image(png(1))]);
}
