//! Keys go where the click or key before them put the keyboard, however the input falls into frames.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use motefx_effect::model::Camera;
use motefx_effect::{Asset, Color, Value};
use serde_json::json;

use super::session::{CTRL, Session, sample, window};

const PLAIN: Modifiers = Modifiers::NONE;

fn click_at(pos: Pos2) -> Vec<Event> {
    let button = |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN };
    vec![Event::PointerMoved(pos), button(true), button(false)]
}

fn key(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

/// Text as a window reports it: each letter is a key that goes down, its text, and the key going up.
fn typed(text: &str) -> Vec<Event> {
    let letters = text.chars().flat_map(|letter| {
        let modifiers = if letter.is_uppercase() { Modifiers::SHIFT } else { PLAIN };
        let mut events = Key::from_name(&letter.to_string()).map_or(Vec::new(), |named| key(modifiers, named));
        events.insert(events.len() / 2, Event::Text(letter.into()));
        events
    });
    letters.collect()
}

fn entered(text: &str) -> Vec<Event> {
    [typed(text), key(PLAIN, Key::Enter)].concat()
}

fn click(session: &Session, label: &str) -> Vec<Event> {
    click_at(session.control(label).rect().center())
}

fn camera(session: &Session) -> Option<Camera> {
    session.editor().tab().preview.camera.clone()
}

/// Gives an editor the groups of events that `gesture` makes, all in one frame and then a group to a frame, and has
/// `check` look at it each time. No digit or letter may have reached the camera's shortcuts.
fn at_any_frame_rate(gesture: impl Fn(&mut Session) -> Vec<Vec<Event>>, check: impl Fn(&Session)) {
    for together in [true, false] {
        let mut session = Session::with(&sample());
        let (groups, view) = (gesture(&mut session), camera(&session));
        for frame in if together { vec![groups.concat()] } else { groups } {
            session.harness.input_mut().events.extend(frame);
            session.harness.step();
        }
        session.settle();
        check(&session);
        assert_eq!(camera(&session), view);
    }
}

fn has_glow(session: &Session) {
    assert_eq!(session.names(), ["Rocket", "Stars", "Mist", "Glow"]);
}

#[test]
fn a_list_takes_what_is_typed_at_once_after_a_click_or_a_shortcut_opens_it() {
    at_any_frame_rate(|session| vec![click(session, "Add emitter…"), entered("Glow")], has_glow);
    at_any_frame_rate(|_| vec![typed("A"), entered("Glow")], has_glow);
    at_any_frame_rate(|_| vec![key(CTRL, Key::K), entered("add emitter…"), entered("glow")], has_glow);
    at_any_frame_rate(
        |session| vec![click(session, "Add a module"), entered("vortex")],
        |session| assert_eq!(session.emitter(0).modules[3].kind.tag(), "vortex"),
    );
}

#[test]
fn a_click_counts_though_a_slow_frame_falls_between_its_press_and_its_release() {
    let mut session = Session::with_in(&sample(), window().with_step_dt(2.0));
    for event in [click(&session, "Add emitter…"), entered("Glow")].concat() {
        session.harness.event(event);
    }
    session.settle();
    has_glow(&session);
}

#[test]
fn keys_for_the_search_box_never_delete_emitters() {
    let clearing = || [typed("a17"), key(CTRL, Key::A), key(PLAIN, Key::Backspace), typed("spin")].concat();
    let check = |session: &Session| {
        assert_eq!((session.names().len(), session.steps().len()), (3, 0));
        assert!(session.has(Role::Label, "Spin") && !session.has(Role::Label, "Size"));
    };
    at_any_frame_rate(|session| vec![click(session, "Find a setting"), clearing()], check);
    at_any_frame_rate(|_| vec![key(CTRL, Key::F), clearing()], check);
    // The pointer has already moved on by the time that the frame is drawn.
    let away = |session: &Session| vec![Event::PointerMoved(session.node(Role::Canvas, "Viewport").rect().center())];
    at_any_frame_rate(|session| vec![click(session, "Find a setting"), away(session), clearing()], check);
}

#[test]
fn each_field_takes_its_own_digits() {
    at_any_frame_rate(
        |session| vec![click(session, "Size"), typed("3"), click(session, "Lifetime"), entered("7")],
        |session| {
            let emitter = session.emitter(0);
            assert_eq!((&emitter.size, &emitter.lifetime), (&Value::constant(3.0), &Value::constant(7.0)));
        },
    );
    at_any_frame_rate(
        |session| vec![click(session, "Position X"), typed("1"), key(PLAIN, Key::Tab), entered("5")],
        |session| assert_eq!(session.emitter(0).transform.position, Value::constant([1.0, 5.0, 0.0])),
    );
    at_any_frame_rate(
        |session| vec![click(session, "Size"), [typed("13"), key(PLAIN, Key::Escape)].concat()],
        |session| assert!(!session.document().is_modified()),
    );
}

#[test]
fn a_name_and_a_texture_are_typed_at_once() {
    at_any_frame_rate(
        |_| vec![key(PLAIN, Key::F2), entered("Wisp 3")],
        |session| assert_eq!(session.names(), ["Wisp 3", "Stars", "Mist"]),
    );
    at_any_frame_rate(
        |session| vec![click(session, "Texture"), entered("sparkle")],
        |session| {
            let material = session.emitter(0).renderer.material().expect("it draws");
            assert_eq!(material.texture, Asset::builtin("sparkle"));
        },
    );
}

#[test]
fn a_hex_code_is_typed_straight_after_a_click_on_the_colour() {
    for (text, color) in
        [("3355ff", [0x33, 0x55, 0xff, 0xff]), ("#17c", [0x11, 0x77, 0xcc, 0xff]), ("3355f", [0xff; 4])]
    {
        at_any_frame_rate(
            |session| vec![click(session, "Colour"), entered(text)],
            |session| assert_eq!(session.emitter(0).color, Value::constant(Color(color)), "{text}"),
        );
    }
}

#[test]
fn an_open_pop_up_keeps_plain_keys_from_the_shortcuts() {
    for popup in ["Colour", "Blend"] {
        at_any_frame_rate(
            |session| vec![click(session, popup), [typed("r"), key(PLAIN, Key::Delete)].concat()],
            |session| assert_eq!((session.names().len(), session.steps().len()), (3, 0)),
        );
    }
}

#[test]
fn shortcuts_work_again_as_soon_as_a_click_leaves_the_field() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "name": "One" }, { "name": "Two" }] }));
    session.click("Find a setting");
    let row = session.node(Role::TreeItem, "Two").rect().center() + vec2(20.0, 0.0);
    session.harness.input_mut().events.extend([click_at(row), key(PLAIN, Key::Delete)].concat());
    session.settle();
    assert_eq!(session.names(), ["One"]);
}
