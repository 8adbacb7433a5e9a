//! Effects that use other effects.

use std::sync::Arc;

use motefx_assets::{Comments, group, ungroup};
use motefx_effect::{Asset, Effect, Severity};
use serde_json::{Value as Json, json};

use crate::support::*;

fn part(file: &str) -> Json {
    json!({ "type": "effect", "file": file })
}

fn names(embedded: &Effect) -> Vec<String> {
    embedded.flatten().expect("it is valid").emitters.into_iter().map(|flat| flat.emitter.name).collect()
}

fn save(folder: &Folder, file: &str, emitters: Json) {
    folder.write(file, json!({ "version": 1, "emitters": emitters }).to_string());
}

#[test]
fn paths_in_a_part_start_from_that_part_and_all_are_listed() {
    let folder = Folder::new();
    save(&folder, "parts/a.json", json!([part("deeper/b.json")]));
    save(&folder, "parts/deeper/b.json", json!([{ "renderer": { "texture": "../dot.png" } }]));
    folder.write("parts/dot.png", png(1));
    folder.write("dot.png", png(2));
    let (mut loader, outer) = (folder.loader(""), effect(json!([part("Parts\\a.json"), part("parts/a.json")])));
    let flat = loader.embed(&outer).unwrap().flatten().unwrap().emitters;
    let found: Vec<_> = flat.iter().map(|flat| flat.emitter.renderer.material().unwrap().texture.clone()).collect();
    assert_eq!(found, [image(png(1)), image(png(1))]);
    let expected =
        ["parts/a.json", "parts/deeper/b.json", "parts/dot.png"].map(|file| folder.path(file).canonicalize().unwrap());
    assert_eq!(loader.files(&outer), expected);
    let moved = loader.rebased(&outer, &folder.path("elsewhere"));
    assert_eq!(moved.emitters[0].as_part().unwrap().file, Asset::File("../parts/a.json".into()));
}

#[test]
fn a_change_to_a_part_shows_whether_or_not_it_is_saved() {
    let folder = Folder::new();
    let (mut loader, outer) = (folder.loader(""), effect(json!([part("a.json")])));
    save(&folder, "a.json", json!([part("b.json")]));
    assert_fails(loader.embed(&outer), "emitters[0].file: a.json -> b.json: ");
    save(&folder, "b.json", json!([{ "name": "Saved", "renderer": { "type": "none" } }]));
    assert!(loader.refresh() && !loader.refresh());
    assert_eq!(names(&loader.embed(&outer).unwrap()), ["Saved"]);
    let unsaved = Arc::new(effect(json!([{ "name": "Unsaved", "renderer": { "type": "none" } }])));
    assert_eq!([(); 2].map(|()| loader.set_open_part(&folder.path("b.json"), Some(unsaved.clone()))), [true, false]);
    assert_eq!(names(&loader.embed(&outer).unwrap()), ["Unsaved"]);
    assert!(loader.set_open_part(&folder.path("b.json"), None));
    assert_eq!(names(&loader.embed(&outer).unwrap()), ["Saved"]);
}

#[test]
fn a_bad_part_is_named_with_its_chain_and_the_rest_stays() {
    let folder = Folder::new();
    save(&folder, "a.json", json!([{}, part("sub/b.json")]));
    save(&folder, "sub/b.json", json!([part("../a.json")]));
    save(&folder, "wrong.json", json!([{ "speed": { "min": 2, "max": 1 } }]));
    folder.write("picture.json", png(1));
    for index in 0..40 {
        save(&folder, &format!("{index}.json"), json!(vec![part(&format!("{}.json", index + 1)); 2]));
    }
    let cases = [
        (part("a.json"), "a.json -> sub/b.json -> a.json: these parts use each other in a circle"),
        (part("gone.json"), "gone.json: "),
        (part("wrong.json"), "wrong.json: line 1: emitters[0].speed: min 2 is above max 1"),
        (part("picture.json"), "picture.json: "),
        (part("builtin:none"), "no such built-in part"),
        (part("0.json"), "15.json: groups and parts are nested deeper than the limit of 16"),
        (part("29.json"), "over the limit of 512"),
    ];
    for (mut item, words) in cases {
        for (enabled, severity) in [(true, Severity::Error), (false, Severity::Warning)] {
            item["enabled"] = enabled.into();
            let (embedded, problems) = folder
                .loader("")
                .embed_lenient(&effect(json!([{ "name": "Rest", "renderer": { "type": "none" } }, item])));
            let found: Vec<_> = problems.iter().map(|problem| (problem.path.to_string(), problem.severity)).collect();
            assert_eq!(found, [("emitters[1].file".to_owned(), severity)]);
            assert!(problems[0].message.contains(words), "expected {words:?}: {}", problems[0]);
            assert_eq!((names(&embedded), embedded.validate()), (vec!["Rest".to_owned()], vec![]));
        }
    }
}

#[test]
fn a_part_plays_without_a_setting_or_a_texture_that_is_gone() {
    let folder = Folder::new();
    save(&folder, "parts/a.json", json!([{ "name": "Inner", "renderer": { "texture": "gone.png" } }]));
    let outer = effect(json!([{ "type": "effect", "file": "parts/a.json", "set": { "heat": 2 } }]));
    let (embedded, problems) = folder.loader("").embed_lenient(&outer);
    assert_eq!((names(&embedded), embedded.validate(), problems.len()), (vec!["Inner".to_owned()], vec![], 2));
    assert!(problems[0].to_string().starts_with("emitters[0].set.heat: in the part, no parameter"), "{}", problems[0]);
    assert!(problems[1].message.starts_with("parts/a.json: parts/gone.png: "), "{}", problems[1]);
}

#[test]
fn comments_follow_an_emitter_into_a_group_and_out() {
    let file = b"{ \"version\": 1, \"emitters\": [{ \"name\": \"A\" }, { \"name\": \"B\", \"speed\": 4 // Any faster blurs.\n }] }";
    let mut effect = Effect::parse(file).unwrap().effect;
    let id = group(&mut effect, &[2]).unwrap();
    let grouped = Comments::read(file, ".".as_ref()).apply(&effect, ".".as_ref());
    ungroup(&mut effect, id).unwrap();
    let ungrouped = Comments::read(grouped.text.as_bytes(), ".".as_ref()).apply(&effect, ".".as_ref());
    for saved in [grouped, ungrouped] {
        assert!(saved.orphans.is_empty() && saved.text.contains("\"speed\": 4, // Any faster blurs."), "{saved:?}");
    }
}
