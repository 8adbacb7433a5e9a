//! After an export, edits reach the exported file.

use std::fs;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::{Asset, Effect, Value};
use motefx_sim::Pack;

use super::session::{CTRL, Session, png, sample};

const EXPORTS: [Command; 3] = [Command::Export, Command::ExportWithFolder, Command::ExportToPack];

fn exported(command: Command) -> Session {
    let mut session = Session::with(&sample());
    session.write("dot.png", png([255, 0, 0, 255]));
    session.drop_file("dot.png");
    session.write("game/main.rs", "");
    session.will_choose("game/fire.json");
    session.run(command);
    session
}

/// The effect as a game loads it.
fn in_game(session: &Session) -> Effect {
    let read = |path: &str| fs::read(session.path("game").join(path));
    Pack::new().load(session.read("game/fire.json").as_bytes(), read).expect("it loads").effect().clone()
}

fn size_in_game(session: &Session) -> Value {
    in_game(session).emitter(1).expect("the emitter").size.clone()
}

#[test]
fn edits_undo_and_repainted_textures_reach_every_kind_of_export() {
    for command in EXPORTS {
        let mut session = exported(command);
        assert!(session.shows("Live link to fire.json"));
        let before = size_in_game(&session);
        session.type_in("Size", "7");
        assert_eq!(size_in_game(&session), Value::constant(7.0));
        session.press(CTRL, Key::Z);
        assert_eq!(size_in_game(&session), before);

        let blue = png([0, 0, 255, 255]);
        // The padding changes the file's length, in case its time is too coarse to change.
        session.write("dot.png", [&blue[..], &[0; 9]].concat());
        let blue = Asset::Image(blue.into());
        let text = session.read("game/fire.json");
        session.wait_until("it is exported", |session| session.read("game/fire.json") != text);
        session.settle();
        assert_eq!(in_game(&session).emitter(1).unwrap().renderer.material().expect("it draws").texture, blue);
    }
}

#[test]
fn it_is_switched_off_and_on_in_the_status_bar() {
    let mut session = exported(Command::Export);
    let before = session.read("game/fire.json");
    session.click("Live link");
    session.type_in("Size", "7");
    assert!(session.shows("Live link off") && session.read("game/fire.json") == before);
    session.click("Live link");
    assert_eq!(size_in_game(&session), Value::constant(7.0));
}

#[test]
fn it_stops_rather_than_replace_a_file_that_someone_has_changed() {
    let mut session = exported(Command::Export);
    let theirs = format!("// Tuned by Ana.\n{}", session.read("game/fire.json"));
    session.write("game/fire.json", &theirs);
    session.type_in("Size", "7");
    assert!(session.shows("Live link off") && session.shows("fire.json already exists"));
    session.press(CTRL, Key::W);
    session.click("Don't save");
    assert_eq!(session.read("game/fire.json"), theirs);
}

#[test]
fn an_effect_that_cannot_be_exported_leaves_the_last_good_one_until_it_is_mended() {
    let mut session = exported(Command::ExportToPack);
    let before = in_game(&session);
    fs::remove_file(session.path("dot.png")).expect("it is there");
    session.type_in("Size", "7");
    assert!(session.shows("fire.json is out of date") && !session.has(Role::Button, "Close"));
    assert_eq!(in_game(&session), before);
    session.write("dot.png", png([255; 4]));
    session.wait_until("it has caught up", |session| session.shows("Live link to fire.json"));
    assert_eq!(size_in_game(&session), Value::constant(7.0));
}

#[test]
fn edits_that_are_thrown_away_do_not_stay_in_the_game() {
    for save in [false, true] {
        let mut session = exported(Command::Export);
        let mut wanted = size_in_game(&session);
        session.type_in("Size", "7");
        if save {
            session.press(CTRL, Key::S);
            wanted = Value::constant(7.0);
        }
        session.type_in("Size", "9");
        session.press(CTRL, Key::W);
        session.click("Don't save");
        assert_eq!(size_in_game(&session), wanted);
    }
}

#[test]
fn a_file_follows_only_the_tab_that_was_last_exported_to_it() {
    let mut session = exported(Command::Export);
    session.type_in("Size", "7");
    session.press(CTRL, Key::N);
    session.will_choose("game/fire.json");
    session.run(Command::Export);
    let second = session.read("game/fire.json");
    session.run(Command::PreviousTab);
    session.select(&session.emitter(0).name.clone(), Modifiers::NONE);
    session.type_in("Size", "8");
    assert!(
        !session.shows("Live link to") && !second.contains("\"size\": 7") && session.read("game/fire.json") == second
    );
}

#[test]
fn thrown_away_edits_of_a_base_or_a_part_do_not_stay_in_the_game_either() {
    let users = [r#""base": "effect.json""#, r#""emitters": [{ "type": "effect", "file": "effect.json" }]"#];
    for user in users {
        let mut session = Session::with(&sample());
        session.write("user.json", format!("{{ \"version\": 1, {user} }}"));
        session.drop_file("user.json");
        session.will_choose("out.json");
        session.run(Command::Export);
        let before = session.read("out.json");
        session.run(Command::PreviousTab);
        session.type_in("Size", "7");
        assert!(session.read("out.json").contains("\"size\": 7"));
        session.run(Command::NextTab);
        session.press(CTRL, Key::W);
        assert_eq!(session.read("out.json"), before);
    }
}
