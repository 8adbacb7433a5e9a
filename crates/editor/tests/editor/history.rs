//! Undo.

use egui::{Key, Modifiers, vec2};
use motefx_editor::commands::Command;
use motefx_effect::Value;

use super::session::{CTRL, Session, sample, window};

#[test]
fn a_drag_is_one_step_however_long_it_rests() {
    let mut session = Session::with(&sample());
    let field = session.control("Size").rect().center();
    session.hold_drag(field, vec2(40.0, 0.0));
    let part_way = session.emitter(0).size.min.sample(0.0)[0];
    session.harness.run_steps(60);
    session.harness.hover_at(field + vec2(80.0, 0.0));
    session.harness.drop_at(field + vec2(80.0, 0.0));
    session.settle();
    let dragged = session.emitter(0).size.clone();
    assert!(0.5 < part_way && part_way < dragged.min.sample(0.0)[0]);
    assert_eq!(session.steps(), ["Change size"]);

    session.click("Edit");
    session.click("Undo change size");
    assert!(!session.document().is_modified());
    session.press(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!(session.emitter(0).size, dragged);
}

#[test]
fn escape_aborts_a_drag_or_typing_and_leaves_no_step() {
    let mut session = Session::with(&sample());
    let field = session.control("Size").rect().center();
    session.hold_drag(field, vec2(40.0, 0.0));
    assert!(session.document().is_modified());
    session.press(Modifiers::NONE, Key::Escape);
    session.harness.hover_at(field + vec2(90.0, 0.0));
    session.harness.drop_at(field + vec2(90.0, 0.0));
    session.settle();
    session.click("Size");
    session.send(egui::Event::Text("9".into()));
    session.press(Modifiers::NONE, Key::Escape);
    assert!(!session.document().is_modified() && session.steps().is_empty());
}

#[test]
fn fields_that_are_tabbed_through_are_separate_steps() {
    let mut session = Session::with(&sample());
    session.click("Speed min");
    session.send(egui::Event::Text("2".into()));
    session.press(Modifiers::NONE, Key::Tab);
    session.send(egui::Event::Text("5".into()));
    session.press(Modifiers::NONE, Key::Tab);
    session.press(Modifiers::NONE, Key::Escape);
    assert_eq!(session.emitter(0).speed, Value::range(2.0, 5.0));
    assert_eq!(session.steps(), ["Change speed"; 2]);
}

#[test]
fn a_thousand_random_edits_made_while_playing_all_undo_to_the_original_bytes() {
    let mut session = Session::with_in(&sample(), window().with_size([1000.0, 500.0]));
    let original = session.read("effect.json");
    session.press(Modifiers::NONE, Key::Space);
    let mut random = fastrand::Rng::with_seed(7);
    while session.document().undo_labels().count() < 1000 {
        super::random::edit(session.harness.state_mut(), &mut random);
        session.harness.step();
    }
    assert!(session.editor().tab().preview.playback.is_playing());
    assert_ne!(session.effect().to_json(), original);
    // The panels have shown each of these states already, so ten steps share a frame.
    for _ in 0..100 {
        (0..10).for_each(|_| session.harness.state_mut().run(Command::Undo));
        session.harness.step();
    }
    assert!(session.steps().is_empty() && !session.document().is_modified());
    session.press(CTRL, Key::S);
    assert!(session.shows("Saved effect.json"));
    assert_eq!(session.read("effect.json"), original);
}
