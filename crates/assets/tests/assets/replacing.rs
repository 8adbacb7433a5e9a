//! An export or an import replaces its own unedited output, and nothing else unless it is forced.

use std::fs;

use motefx_assets::{Packaging, Replace, Signature, WriteError, save_effect, save_import, sign};
use motefx_effect::Effect;

use crate::support::{Folder, names_in, png, textured};

fn export(folder: &Folder, effect: &Effect, packaging: Packaging, replace: Replace) -> Result<(), WriteError> {
    folder.loader("").export(effect, &folder.path("out.json"), packaging)?.write(None, replace)
}

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).expect("it is there")
}

/// Checks that `name` stops an export and nothing changes, and that forcing it works.
#[track_caller]
fn assert_in_the_way(folder: &Folder, effect: &Effect, packaging: Packaging, name: &str) {
    let state = || (read(folder, name), fs::read(folder.path("out.json")).ok());
    let before = state();
    let Err(WriteError::Refused(refusal)) = export(folder, effect, packaging, Replace::OwnOutput) else {
        panic!("{name} was not refused");
    };
    assert!(refusal.to_string().contains(name.rsplit('/').next().unwrap_or(name)) && state() == before, "{refusal}");
    assert_eq!(export(folder, effect, packaging, Replace::Anything), Ok(()));
    assert_ne!(read(folder, name), before.0);
}

#[test]
fn an_export_replaces_its_own_output_though_the_source_has_changed() {
    let (folder, mut effect) = (Folder::new(), textured(&["a.png"]));
    folder.write("out.json", "");
    for (red, packaging) in (1..).zip([Packaging::SingleFile, Packaging::AssetsFolder, Packaging::AssetsFolder]) {
        folder.write("a.png", png(red));
        effect.seed = red.into();
        assert_eq!(export(&folder, &effect, packaging, Replace::OwnOutput), Ok(()));
        // As Git checks it out on Windows.
        folder.write("out.json", String::from_utf8(read(&folder, "out.json")).unwrap().replace('\n', "\r\n"));
    }
    assert_eq!(read(&folder, "out_assets/a.png"), png(3));
}

#[test]
fn an_export_refuses_any_other_file() {
    let (folder, effect) = (Folder::new(), textured(&["builtin:dot"]));
    let mut earlier = effect.clone();
    earlier.seed = 77;
    export(&folder, &earlier, Packaging::SingleFile, Replace::OwnOutput).unwrap();
    let exported = String::from_utf8(read(&folder, "out.json")).unwrap();
    let others = [
        "notes".to_owned(),
        effect.to_json(),
        exported.replace("77", "78"),
        format!("// Mine.\n{exported}"),
        format!("// Mine.\n{}", folder.loader("").embed(&effect).unwrap().to_json()),
        Effect::parse(exported.as_bytes()).unwrap().effect.to_json(),
        sign(earlier.to_json(), "import", &[]),
    ];
    for other in others {
        folder.write("out.json", other);
        assert_in_the_way(&folder, &effect, Packaging::SingleFile, "out.json");
    }
}

#[test]
fn an_image_in_the_assets_folder_is_refused_if_it_is_another_s_or_was_edited() {
    let (folder, effect) = (Folder::new(), textured(&["builtin:dot"]));
    for _first_and_after_an_export in 0..2 {
        folder.write("out_assets/dot.png", png(9));
        assert_in_the_way(&folder, &effect, Packaging::AssetsFolder, "out_assets/dot.png");
    }
}

#[test]
fn only_unedited_images_that_are_no_longer_used_are_removed() {
    let (folder, mut effect) = (Folder::new(), textured(&["a.png", "b.png", "c.png"]));
    (1..).zip(["a.png", "b.png", "c.png"]).for_each(|(red, name)| drop(folder.write(name, png(red))));
    export(&folder, &effect, Packaging::AssetsFolder, Replace::OwnOutput).unwrap();
    folder.write("out_assets/c.png", png(9));
    folder.write("out_assets/copy of b.png", png(2));
    effect.emitters[1..].iter_mut().for_each(|item| *item.enabled_mut() = false);
    export(&folder, &effect, Packaging::AssetsFolder, Replace::OwnOutput).unwrap();
    assert_eq!(names_in(&folder.path("out_assets")), ["a.png", "c.png", "copy of b.png"]);
}

#[test]
fn an_unsigned_export_of_the_same_effect_is_replaced() {
    // Version 0.1 wrote the canonical text, with hidden emitters and with each image's file as it was.
    let (folder, original) = (Folder::new(), [png(1), b"by Ana".to_vec()].concat());
    let mut effect = textured(&["a.png", "builtin:dot"]);
    effect.emitters[1].as_emitter_mut().unwrap().enabled = false;
    folder.write("a.png", &original);
    folder.write("out_assets/a.png", &original);
    folder.write("out_assets/dot.png", png(200));
    let old = effect.to_json().replace("a.png", "out_assets/a.png").replace("builtin:dot", "out_assets/dot.png");
    let old = Effect::parse(old.as_bytes()).unwrap().effect;
    save_effect(&old, &folder.path("out.json")).unwrap();
    assert_eq!(export(&folder, &effect, Packaging::AssetsFolder, Replace::OwnOutput), Ok(()));
    assert_eq!(
        (names_in(&folder.path("out_assets")), read(&folder, "out_assets/a.png")),
        (vec!["a.png".into()], png(1))
    );
}

#[test]
fn an_import_replaces_its_own_output_until_that_is_saved() {
    let (folder, mut effect) = (Folder::new(), textured(&["builtin:dot"]));
    let path = folder.path("out.json");
    for seed in [2, 3] {
        effect.seed = seed;
        assert_eq!(save_import(&effect, &path, &[], Replace::OwnOutput), Ok(()));
    }
    save_effect(&effect, &path).unwrap();
    effect.seed = 4;
    let images = [(folder.path("out-1.png"), png(1).into())];
    assert!(matches!(save_import(&effect, &path, &images, Replace::OwnOutput), Err(WriteError::Refused(_))));
    assert_eq!(names_in(&folder.path("")), ["out.json"]);
    assert_eq!(save_import(&effect, &path, &images, Replace::Anything), Ok(()));
}

#[test]
fn a_change_to_any_byte_breaks_a_signature() {
    let signed = sign("{ \"a\": 1 }".into(), "bake", &[b"sheet"]).into_bytes();
    assert!(Signature::read(&signed, "bake").is_some_and(|found| found.covers(b"sheet") && !found.covers(b"sheer")));
    assert!(Signature::read(&signed, "export").is_none());
    for at in 0..signed.len() {
        let mut changed = signed.clone();
        changed[at] = if signed[at] == b' ' { b'\t' } else { b' ' };
        assert!(Signature::read(&changed, "bake").is_none(), "byte {at}");
    }
}
