//! A project's files, who uses them, and moving them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use motefx_assets::{Change, FileKind, Packaging, Project, Replace, Role};
use serde_json::json;

use crate::support::{Folder, assert_fails, png, textured};

const SPELL: &str = "\u{feff}{ \"version\": 1, \"name\": \"art/dot.png\", // art/dot.png\r\n\
    \"cues\": [{ \"sound\": \"hit.wav\" }], \"pixel_art\": { \"palette\": \"art/warm.hex\" },\r\n\
    \"backdrop\": { \"models\": [{ \"file\": \"hero.gltf\" }] },\r\n\
    \"emitters\": [{ \"renderer\": { \"texture\": \"Art\\\\dot.png\" } }, { \"file\": \"bits/spark.json\", \"type\": \"effect\" }] }";

fn studio() -> (Folder, Project) {
    let folder = Folder::new();
    folder.write("art/dot.png", png(1));
    folder.write("art/warm.hex", "ff0000");
    folder.write("hit.wav", "");
    folder.write("hero.gltf", json!({ "buffers": [{ "uri": "hero%20data.bin" }] }).to_string());
    folder.write("hero data.bin", "");
    folder.write("spell.json", SPELL);
    let spark: Vec<u8> = format!("\u{feff}{}", textured(&["../art/dot.png"]).to_json())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    folder.write("bits/spark.json", spark);
    let overrides = json!({ "emitters/77/renderer/texture": "art/dot.png" });
    folder.write("fire.json", json!({ "version": 1, "base": "spell.json", "overrides": overrides }).to_string());
    folder.write("merge.json", "{ \"version\": 1, \"emitters\": [\n<<<<<<< ours\n{ \"renderer\": { \"texture\": \"art/dot.png\" } }\n=======\n");
    folder.write("package.json", json!({ "version": "1.0", "file": "art/dot.png" }).to_string());
    folder.write(".git/hidden.png", png(1));
    let project = Project::open(&folder.path("")).expect("it opens");
    (folder, project)
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let each = fs::read_dir(folder)
        .expect("a folder")
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| !path.ends_with(".motefx"))
        .flat_map(|path| {
            let mut inner = if path.is_dir() { contents(&path) } else { BTreeMap::new() };
            inner.insert(path.display().to_string(), fs::read(&path).unwrap_or_default());
            inner
        });
    each.collect()
}

#[test]
fn it_lists_each_kind_and_who_uses_what_and_leaves_out_exports() {
    let (folder, project) = studio();
    let export = folder.loader("").export(&textured(&["art/dot.png"]), &folder.path("out/a.json"), Packaging::Pack);
    export.unwrap().write(None, Replace::OwnOutput).unwrap();
    let project = project.rescanned().unwrap();
    assert_eq!(project.files_read(), 2);
    let listed: Vec<_> = project.files().iter().map(|file| (&*file.name, file.kind)).collect();
    let expected = [
        ("art/dot.png", FileKind::Texture),
        ("art/warm.hex", FileKind::Other),
        ("bits/spark.json", FileKind::Part),
        ("fire.json", FileKind::Effect),
        ("hero.gltf", FileKind::Mesh),
        ("hit.wav", FileKind::Sound),
        ("merge.json", FileKind::Effect),
        ("spell.json", FileKind::Effect),
    ];
    assert_eq!(listed, expected);
    let users = project.all_users(project.file(&folder.path("bits/spark.json")).unwrap());
    let users: Vec<_> = users.iter().map(|(user, role, named)| (&*user.name, *role, &*named.name)).collect();
    assert_eq!(users, [("spell.json", Role::Part, "bits/spark.json"), ("fire.json", Role::Base, "spell.json")]);
    assert_eq!(project.users(&project.files()[0]).count(), 4);
    assert!(!project.rescanned().unwrap().differs_from(&project));
}

#[test]
fn a_move_changes_only_the_paths_and_an_undo_gives_back_every_byte() {
    let (folder, project) = studio();
    let before = contents(&folder.path(""));
    let cases = [
        (
            "art",
            "new/pictures",
            SPELL.replace("Art\\\\dot", "new/pictures/dot").replace("art/warm", "new/pictures/warm"),
            4,
        ),
        ("hit.wav", "sounds/thud.wav", SPELL.replace("hit.wav", "sounds/thud.wav"), 1),
        ("hero.gltf", "cast/mage.gltf", SPELL.replace("hero.gltf", "cast/mage.gltf"), 1),
        ("bits/spark.json", "spark.json", SPELL.replace("bits/spark", "spark"), 2),
        ("spell.json", "ice.json", SPELL.to_owned(), 1),
    ];
    for (from, to, spell, mended) in cases {
        let plan = project.plan_move(&folder.path(from), &folder.path(to)).unwrap();
        plan.apply().unwrap();
        assert_eq!(plan.mended().len(), mended, "{from}");
        assert_eq!(fs::read_to_string(plan.destination(&project.root().join("spell.json"))).unwrap(), spell);
        let moved = project.rescanned().unwrap();
        let uses: Vec<_> = moved.files().iter().flat_map(|file| file.uses()).collect();
        assert!(uses.len() == 10 && uses.iter().all(|(path, _)| path.is_file()), "{from}: {uses:?}");
        project.plan_undo(&plan).unwrap().apply().unwrap();
        assert!(contents(&folder.path("")) == before, "{from}");
        plan.apply().unwrap();
        assert!(Change::undo(project.root()).unwrap() == "move" && contents(&folder.path("")) == before, "{from}");
    }
}

#[test]
fn a_saved_bake_keeps_a_folder_outside_its_own_and_takes_one_within_along() {
    let file = |shared: &str| {
        let bakes = [("a", shared), ("b", "out")].map(|(name, folder)| json!({ "name": name, "folder": folder }));
        json!({ "version": 1, "bakes": bakes, "emitters": [] }).to_string()
    };
    let (folder, project) = studio();
    folder.write("bits/baked.json", file("../sprites"));
    project.plan_move(&folder.path("bits/baked.json"), &folder.path("bits/old/baked.json")).unwrap().apply().unwrap();
    assert_eq!(fs::read_to_string(folder.path("bits/old/baked.json")).unwrap(), file("../../sprites"));

    let variant = |to: &str| json!({ "version": 1, "base": "builtin:fire", "overrides": { "bakes/a/folder": to } });
    let written = folder.write("bits/varied.json", variant("./../sprites").to_string());
    project.plan_move(&written, &folder.path("varied.json")).unwrap().apply().unwrap();
    assert_eq!(fs::read_to_string(folder.path("varied.json")).unwrap(), variant("sprites").to_string());

    let inherited = json!({ "version": 1, "base": "bits/old/baked.json" }).to_string();
    let bakes = folder.loader("").open(inherited.as_bytes(), None).unwrap().effect.bakes;
    assert_eq!([&*bakes[0].folder, &*bakes[1].folder], ["sprites", "out"]);

    let effect = motefx_effect::Effect::parse(file("../sprites").as_bytes()).unwrap().effect;
    let saved = folder.loader("bits").rebased(&effect, &folder.path(""));
    assert_eq!([&*saved.bakes[0].folder, &*saved.bakes[1].folder], ["sprites", "out"]);
}

#[test]
fn a_move_that_fails_at_any_step_changes_nothing() {
    let (folder, project) = studio();
    let plan = |from: &str, to: &str| project.plan_move(&folder.path(from), &folder.path(to));
    assert_fails(plan("spell.json", "fire.json"), "already exists");
    assert_fails(plan("art", "art/more"), "inside itself");
    assert_fails(plan("spell.json", "../spell.json"), "not inside the project");
    assert_fails(plan("spell.json", "spell.txt"), "keep its ending");
    assert_fails(plan("spell.json", "why?.json"), "allows no ?");
    let stale = plan("art/dot.png", "new/dot.png").unwrap();
    folder.write("spell.json", format!("{SPELL}\n"));
    let before = contents(&folder.path(""));
    assert!(stale.apply().is_err_and(|why| why.ends_with("spell.json has just changed; try again")));
    assert!(contents(&folder.path("")) == before);
    let late = plan("art/dot.png", "new/dot.png").unwrap();
    folder.write("new", "");
    let before = contents(&folder.path(""));
    assert_fails(late.apply(), "cannot write");
    assert!(contents(&folder.path("")) == before);
    let mut permissions = fs::metadata(folder.path("spell.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("spell.json"), permissions).unwrap();
    assert_fails(plan("art/dot.png", "dot.png").unwrap().apply(), "read-only");
    assert!(contents(&folder.path("")) == before);
}

#[test]
fn a_material_with_a_parameter_is_one_and_a_missing_file_keeps_its_place() {
    let folder = Folder::new();
    let emitter = json!({ "name": "Material", "renderer": { "texture": "late.png" } });
    let file = folder.write(
        "a.json",
        json!({ "version": 1, "parameters": [{ "name": "heat" }], "emitters": [emitter] }).to_string(),
    );
    let project = Project::open(&folder.path("")).unwrap();
    assert_eq!(project.files()[0].kind, FileKind::Material);
    project.plan_move(&file, &folder.path("b/a.json")).unwrap().apply().unwrap();
    assert!(fs::read_to_string(folder.path("b/a.json")).unwrap().contains("\"../late.png\""));
}

#[test]
fn an_effect_with_no_emitters_is_told_from_another_programs_file_by_its_keys() {
    let folder = Folder::new();
    folder.write("cues.json", json!({ "version": 1, "name": "Thud", "cues": [{ "sound": "a.wav" }] }).to_string());
    folder.write("level.json", json!({ "version": 1, "name": "Cave", "tiles": [] }).to_string());
    let project = Project::open(&folder.path("")).unwrap();
    assert_eq!(Vec::from_iter(project.files().iter().map(|it| (&*it.name, it.uses().len()))), [("cues.json", 1)]);
}
