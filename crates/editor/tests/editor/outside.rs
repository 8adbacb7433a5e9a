//! No way of saving replaces what someone else wrote without asking, and none loses the file's comments.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use motefx_editor::commands::Command;
use serde_json::json;

use super::faults::{crash, edited};
use super::session::{CTRL, Session, effect_of, png, sample, window};

const THEIRS: &str = r#"{ "version": 1, "duration": 9, "emitters": [{ "name": "Theirs" }] }"#;
const CONFLICT: &str = "<<<<<<< HEAD\n{ \"version\": 1 }\n=======\n{ \"version\": 1, \"seed\": 2 }\n>>>>>>> theirs\n";
const COMMENTED: &str = r#"// For the forest level.
{
  "$schema": "https://example.com/effect.schema.json",
  "version": 1,
  "emitters": [
    // Keep this one small.
    { "name": "Mist", "size": 0.5 },
    // Only on high settings.
    { "name": "Motes" }
  ]
}"#;

/// Does `save`, and checks that `effect.json` is replaced only once the user agrees.
#[track_caller]
fn assert_asks(session: &mut Session, save: impl Fn(&mut Session)) {
    let before = session.read("effect.json");
    save(session);
    assert!(session.shows("effect.json changed on disk"));
    session.press(Modifiers::NONE, Key::Escape);
    assert_eq!(session.read("effect.json"), before);
    save(session);
    session.click("Save anyway");
    assert!(session.read("effect.json").contains("\"size\": 3"));
}

fn press_save(session: &mut Session) {
    session.press(CTRL, Key::S);
}

/// Changes the file, waits until the editor has seen that, and keeps the edits.
fn change_outside(session: &mut Session, contents: &str) {
    session.write("effect.json", contents);
    session.wait_until("it is seen", |it| it.shows("cannot be read") || it.has(Role::Button, "Keep my edits"));
    session.settle();
    if session.has(Role::Button, "Keep my edits") {
        session.click("Keep my edits");
    }
}

#[test]
fn recovered_work_asks_before_it_replaces_a_newer_file() {
    for newer in [THEIRS, CONFLICT] {
        let session = edited();
        let folder = session.folder.clone();
        drop(session);
        std::fs::write(folder.path().join("effect.json"), newer).expect("it is written");
        let mut session = Session::start(folder, None, window());
        session.click("Recover");
        assert!(session.shows("effect.json has changed since these edits were made"));
        // A second crash must not make it forget.
        let folder = session.folder.clone();
        drop(session);
        let mut session = Session::start(folder, None, window());
        session.click("Recover");
        assert_asks(&mut session, press_save);
    }
}

#[test]
fn every_way_of_saving_asks_about_a_changed_or_unreadable_file() {
    let save_as = |session: &mut Session| {
        session.will_choose("effect.json");
        session.run(Command::SaveAs);
    };
    let close = |session: &mut Session| {
        session.press(CTRL, Key::W);
        session.click("Save");
    };
    let quit = |session: &mut Session| {
        session.run(Command::Quit);
        session.click("Save");
    };
    let ways: [(fn(&mut Session), _); 6] = [
        (press_save, CONFLICT),
        (press_save, THEIRS),
        (press_save, ""),
        (save_as, CONFLICT),
        (close, THEIRS),
        (quit, CONFLICT),
    ];
    for (save, contents) in ways {
        let mut session = edited();
        change_outside(&mut session, contents);
        assert_asks(&mut session, save);
    }
}

#[test]
fn a_file_that_was_deleted_is_saved_again_unless_another_took_its_place() {
    let mut session = edited();
    std::fs::remove_file(session.path("effect.json")).expect("it is removed");
    session.wait_until("it is missed", |session| session.shows("cannot be read"));
    press_save(&mut session);
    assert!(!session.document().is_modified());

    session.type_in("Lifetime", "4");
    std::fs::remove_file(session.path("effect.json")).expect("it is removed");
    session.wait_until("it is missed", |session| session.document().is_modified());
    session.click("Dismiss");
    session.write("effect.json", THEIRS);
    session.wait_until("it asks", |session| session.has(Role::Button, "Keep my edits"));
    session.settle();
    session.click("Keep my edits");
    assert_asks(&mut session, press_save);
}

#[test]
fn a_change_that_keeps_the_files_length_and_time_is_noticed() {
    let mut session = edited();
    let modified = session.path("effect.json").metadata().and_then(|file| file.modified()).expect("it has a time");
    session.write("new.json", session.read("effect.json").replace("Rocket", "Rochet"));
    let file = std::fs::File::options().write(true).open(session.path("new.json")).expect("it opens");
    file.set_modified(modified).expect("its time is set");
    drop(file);
    std::fs::rename(session.path("new.json"), session.path("effect.json")).expect("it is renamed");
    assert_asks(&mut session, press_save);
}

#[test]
fn a_change_made_while_the_question_is_open_is_asked_about_too() {
    let mut session = edited();
    change_outside(&mut session, CONFLICT);
    press_save(&mut session);
    session.write("effect.json", THEIRS);
    session.click("Save anyway");
    assert!(session.has(Role::Button, "Save anyway") && session.read("effect.json") == THEIRS);
}

#[test]
fn a_preset_is_replaced_only_when_asked() {
    let mut session = edited();
    session.write("config/presets/effect.json", THEIRS);
    session.run(Command::SaveAsPreset);
    assert_eq!(session.read("config/presets/effect.json"), THEIRS);
    session.click("Replace");
    assert!(session.read("config/presets/effect.json").contains("Rocket"));
}

fn commented() -> Session {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join("effect.json"), COMMENTED).expect("it is written");
    let mut session = Session::start(folder.into(), Some("effect.json"), window());
    session.type_in("Size", "3");
    session
}

#[track_caller]
fn assert_commented(text: &str) {
    let parts = [
        "// For the forest",
        "\"$schema\": \"https:",
        "// Keep this",
        "\"Mist\"",
        "\"size\": 3",
        "// Only on",
        "\"Motes\"",
    ];
    let places = parts.map(|part| text.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
}

#[test]
fn comments_and_the_schema_stay_through_save_save_as_and_recovery() {
    let mut session = commented();
    press_save(&mut session);
    assert_commented(&session.read("effect.json"));
    session.write("other/note.txt", "");
    session.will_choose("other/copy.json");
    session.run(Command::SaveAs);
    assert_commented(&session.read("other/copy.json"));
    session.run(Command::SaveAsPreset);
    assert_commented(&session.read("config/presets/copy.json"));

    let mut session = crash(commented());
    session.click("Recover");
    press_save(&mut session);
    assert_commented(&session.read("effect.json"));
}

#[test]
fn comments_that_are_added_outside_are_kept_without_a_question() {
    let mut session = commented();
    session.write("effect.json", COMMENTED.replace("\"version\": 1,", "\"version\": 1, // Added later."));
    press_save(&mut session);
    assert_commented(&session.read("effect.json"));
    assert!(session.read("effect.json").contains("// Added later."));

    session.write("effect.json", format!("// Reloaded.\n{THEIRS}"));
    session.wait_until("it reloads", |session| session.names() == ["Theirs"]);
    session.settle();
    session.type_in("Lifetime", "4");
    press_save(&mut session);
    assert!(session.read("effect.json").starts_with("// Reloaded.") && !session.document().is_modified());
}

#[test]
fn an_export_replaces_its_own_earlier_output_freely_and_anything_else_only_when_asked() {
    let mut session = edited();
    let export = |session: &mut Session| {
        session.will_choose("game.json");
        session.press(CTRL, Key::E);
    };
    session.write("game.json", THEIRS);
    export(&mut session);
    session.click("Cancel");
    assert_eq!(session.read("game.json"), THEIRS);
    export(&mut session);
    session.click("Replace");
    assert!(session.read("game.json").contains("Rocket"));
    session.type_in("Size", "7");
    export(&mut session);
    assert!(!session.has(Role::Button, "Replace") && session.read("game.json").contains("\"size\": 7"));
}

#[test]
fn an_import_is_never_saved_over_its_source_and_over_an_effect_only_when_asked() {
    let pixi = json!({ "lifetime": { "min": 1, "max": 1 }, "frequency": 0.1, "spawnType": "point",
        "speed": { "start": 100, "end": 100 }, "pos": { "x": 0, "y": 0 }, "maxParticles": 100 });
    let mut session = Session::with(&sample());
    session.write("pixi.json", pixi.to_string());
    session.write("particle.png", png([255; 4]));
    session.write("theirs.json", THEIRS);
    session.drop_file("pixi.json");
    session.click("Import");
    session.will_choose("pixi.json");
    press_save(&mut session);
    assert!(session.shows("would overwrite the input"));
    session.will_choose("theirs.json");
    session.click("Save elsewhere…");
    assert_eq!([session.read("pixi.json"), session.read("theirs.json")], [pixi.to_string(), THEIRS.into()]);
    session.click("Replace");
    let saved = serde_json::from_str(&session.read("theirs.json")).expect("it is JSON");
    assert_eq!(&effect_of(&saved), session.effect());
}
