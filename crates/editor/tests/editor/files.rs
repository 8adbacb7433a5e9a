//! Opening, saving, exporting and reloading.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use motefx_editor::commands::Command;
use motefx_effect::model::Projection;
use motefx_effect::{Asset, Effect, Value};
use serde_json::{Value as Json, json};

use super::faults::crash;
use super::session::{CTRL, Session, effect_of, png, sample, window};

fn textured() -> Session {
    let mut session = Session::with(&sample());
    session.write("art/dot.png", png([255, 0, 0, 255]));
    session.drop_file("art/dot.png");
    session
}

fn texture(session: &Session) -> &Asset {
    &session.emitter(0).renderer.material().expect("it draws").texture
}

fn saved(session: &Session, name: &str) -> Json {
    serde_json::from_str(&session.read(name)).expect("it is JSON")
}

#[test]
fn a_preset_is_changed_saved_and_opened_again() {
    let mut session = Session::start(tempfile::tempdir().expect("a folder").into(), None, window());
    assert!(!session.names().is_empty(), "the editor starts on an effect");
    session.select("Effect settings", Modifiers::NONE);
    session.type_in("Duration", "7");
    session.will_choose("mine");
    session.press(CTRL, Key::S);
    assert_eq!(saved(&session, "mine.json")["duration"], 7);
    let edited = session.effect().clone();

    session.press(CTRL, Key::W);
    assert!(session.names().is_empty());
    session.click("File");
    session.click("Open recent");
    session.click("mine.json");
    assert_eq!((session.effect(), session.editor().tabs().len()), (&edited, 1));
}

#[test]
fn saving_takes_the_number_that_is_still_being_typed() {
    let mut session = Session::with(&sample());
    session.click("Size");
    session.send(Event::Text("4".into()));
    session.press(CTRL, Key::S);
    assert_eq!(saved(&session, "effect.json")["emitters"][0]["size"], 4);
    assert!(!session.document().is_modified());
}

#[test]
fn save_as_in_another_folder_keeps_textures_working_through_undo() {
    let mut session = textured();
    assert_eq!(texture(&session), &Asset::File("art/dot.png".into()));
    session.type_in("Size", "3");
    session.write("deep/er/other.txt", "");
    session.will_choose("deep/er/copy.json");
    session.run(Command::SaveAs);
    assert_eq!(saved(&session, "deep/er/copy.json")["emitters"][0]["renderer"]["texture"], "../../art/dot.png");
    assert_eq!(session.steps(), ["Change size", "Use dot.png"]);
    session.press(CTRL, Key::Z);
    assert_eq!(texture(&session), &Asset::File("../../art/dot.png".into()));
    assert_eq!(session.editor().tab().preview.compiled.warnings, []);
}

#[test]
fn a_moved_folder_opens() {
    let mut session = textured();
    session.press(CTRL, Key::S);
    session.press(CTRL, Key::W);
    session.write("moved/other.txt", "");
    for name in ["art", "effect.json"] {
        std::fs::rename(session.path(name), session.path("moved").join(name)).expect("it moves");
    }
    session.will_choose("moved/effect.json");
    session.press(CTRL, Key::O);
    assert_eq!(session.names().len(), 3);
    assert_eq!(session.editor().tab().preview.compiled.warnings, []);
}

#[test]
fn an_export_is_one_file_or_has_a_folder_and_never_replaces_the_source() {
    let mut session = textured();
    session.will_choose("game.json");
    session.press(CTRL, Key::E);
    let exported = Effect::parse(session.read("game.json").as_bytes()).expect("it opens").effect;
    let embedded = &exported.emitter(1).unwrap().renderer.material().expect("it draws").texture;
    assert_eq!(embedded, &Asset::Image(png([255, 0, 0, 255]).into()));

    session.write("out/other.txt", "");
    session.will_choose("out/game.json");
    session.run(Command::ExportWithFolder);
    let named = saved(&session, "out/game.json")["emitters"][0]["renderer"]["texture"].clone();
    assert!(session.path("out").join(named.as_str().expect("it is a path")).is_file());

    let source = session.read("effect.json");
    session.will_choose("effect.json");
    session.press(CTRL, Key::E);
    assert!(session.shows("Cannot export effect.json"));
    assert_eq!(session.read("effect.json"), source);
}

#[test]
fn a_broken_file_is_explained_and_changes_nothing() {
    let mut session = Session::with(&sample());
    session.type_in("Size", "3");
    let before = session.effect().clone();
    session.write("bad.json", "{ \"version\": 1,\n\"duratoin\": 2 }");
    session.write("bad.png", "not an image");
    for (file, words) in
        [("bad.json", "did you mean \"duration\""), ("bad.png", "Cannot use bad.png"), ("gone.json", "Cannot open")]
    {
        session.drop_file(file);
        assert!(session.shows(words), "{file}");
        session.click("Close");
    }
    assert_eq!((session.effect(), session.editor().tabs().len()), (&before, 1));
}

#[test]
fn closing_a_tab_asks_first() {
    let mut session = Session::with(&sample());
    session.type_in("Size", "3");
    session.press(CTRL, Key::W);
    session.press(Modifiers::NONE, Key::Escape);
    assert!(session.document().is_modified());
    session.press(CTRL, Key::W);
    session.click("Save");
    assert!(session.names().is_empty());
    assert_eq!(saved(&session, "effect.json")["emitters"][0]["size"], 3);
}

#[test]
fn the_window_stays_open_until_each_unsaved_tab_is_answered_for() {
    let mut session = Session::with(&sample());
    session.type_in("Size", "3");
    session.press(CTRL, Key::N);
    session.run(Command::AddEmitter);
    session.enter("basic");
    let asks = |session: &Session, command| {
        session.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
    };
    session.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    session.harness.step();
    assert!(asks(&session, ViewportCommand::CancelClose));
    session.settle();
    session.click("Don't save");
    assert!(session.shows("Save changes to Untitled?"));
    session.click("Save");
    assert_eq!(session.names(), ["Basic"], "a cancelled file dialog cancels the whole of it");
}

#[test]
fn the_window_stays_open_while_an_export_is_being_written() {
    let mut session = Session::with(&sample());
    session.will_choose("game.json");
    // As one frame's input, so that no frame passes unseen while the export runs.
    let press = Event::Key { key: Key::E, physical_key: None, pressed: true, repeat: false, modifiers: CTRL };
    session.harness.input_mut().events.push(press);
    session.wait_until("the export has begun", |session| session.editor().is_writing());
    session.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    session.harness.step();
    assert!(
        session.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    session.settle();
    assert!(session.path("game.json").is_file());
}

#[test]
fn a_name_that_is_completed_replaces_nothing_unasked() {
    let mut session = Session::with(&sample());
    session.write("taken.json", "precious");
    session.will_choose("taken");
    session.run(Command::SaveAs);
    assert_eq!(session.read("taken.json"), "precious");
    session.click("Replace");
    assert_eq!(saved(&session, "taken.json")["duration"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_dialog_that_gives_no_file_says_what_it_needs() {
    let mut session = Session::with(&sample());
    session.run(Command::SaveAs);
    assert!(session.shows("If no dialog appeared, install xdg-desktop-portal or zenity"));
}

#[test]
fn the_window_takes_no_input_while_a_file_dialog_is_open() {
    let mut session = Session::with(&sample());
    let dialog = session.hold_file_dialog();
    for (modifiers, key) in [(CTRL, Key::O), (Modifiers::NONE, Key::Delete), (CTRL, Key::W)] {
        session.harness.key_press_modifiers(modifiers, key);
        session.harness.run_steps(5);
    }
    session.control("Hide Rocket").click();
    session.harness.run_steps(5);
    assert!(session.has(Role::Button, "Stop waiting"));
    drop(dialog);
    session.settle();
    assert_eq!((session.names().len(), session.steps().len()), (3, 0));
}

#[test]
fn a_2d_effect_opens_in_the_view_that_it_was_made_in() {
    let projection = |session: &Session| session.editor().tab().preview.camera.as_ref().map(|view| view.projection);
    let mut with_camera = sample();
    with_camera["camera"] = json!({ "yaw": 40 });
    for (effect, kept) in [(sample(), json!("2d")), (with_camera, Json::Null)] {
        let mut session = Session::with(&effect);
        session.click("View projection");
        session.click("2D");
        session.press(CTRL, Key::S);
        let camera = &saved(&session, "effect.json")["camera"];
        assert_eq!((&camera["projection"], &camera["yaw"]), (&kept, &effect["camera"]["yaw"]));
        let session = crash(session);
        assert_eq!((projection(&session), session.document().is_modified()), (Some(Projection::Flat), false));
    }
    let typed = Session::with(&json!({ "version": 1, "emitters": [{ "launch": { "flat": true } }] }));
    assert_eq!(projection(&typed), Some(Projection::Flat));
    assert_eq!(projection(&Session::with(&sample())), Some(Projection::Perspective));
}

#[test]
fn a_file_that_changes_on_disk_reloads_and_asks_if_there_are_edits() {
    let mut session = Session::with(&sample());
    let lasting = |seconds: f32| effect_of(&json!({ "version": 1, "duration": seconds, "emitters": [{}] })).to_json();
    session.write("effect.json", lasting(9.0));
    session.wait_until("it reloads", |session| session.effect().duration == 9.0);
    assert!(!session.document().is_modified());

    session.settle();
    session.type_in("Size", "3");
    session.write("effect.json", lasting(11.0));
    session.wait_until("it asks", |session| session.has(Role::Button, "Keep my edits"));
    session.settle();
    session.click("Keep my edits");
    assert_eq!((session.effect().duration, &session.emitter(0).size), (9.0, &Value::constant(3.0)));

    session.write("effect.json", "{ half written");
    session.wait_until("it says so", |session| session.shows("cannot be read"));
    assert_eq!(session.emitter(0).size, Value::constant(3.0));
}

#[test]
fn a_texture_that_changes_on_disk_reloads() {
    let mut session = textured();
    std::fs::remove_file(session.path("art/dot.png")).expect("it is removed");
    session.wait_until("it is missed", |session| session.shows("Rocket: art/dot.png"));
    let blue = png([0, 0, 255, 255]);
    session.write("art/dot.png", &blue);
    let blue = Asset::Image(blue.into());
    session.wait_until("it is drawn", |session| {
        session
            .editor()
            .tab()
            .preview
            .compiled
            .program
            .as_ref()
            .is_some_and(|program| program.textures().contains(&blue))
    });
}
