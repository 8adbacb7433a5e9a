//! Reaching keys and handles with the keyboard, and moving them.

use egui::{Key, Modifiers};
use motefx_effect::Channel;
use serde_json::json;

use super::viewport::front;
use super::{Session, open, open_in, points, window};

impl Session {
    #[track_caller]
    fn tab_to(&mut self, label: &str) {
        let reached = (0..12).any(|_| {
            self.tap(Key::Tab);
            self.control(label).is_focused()
        });
        assert!(reached, "Tab does not reach {label}");
    }
}

#[test]
fn a_key_on_the_timeline_moves_past_another_and_keeps_the_keyboard() {
    let keys = json!([{ "t": 1, "value": 2 }, { "t": 1.05, "value": 3 }, { "t": 2, "value": 4 }]);
    let mut session = open(json!({ "emitters": [{ "size": { "keys": keys } }] }));
    let keys = |session: &Session| match &session.emitter(0).size.min {
        Channel::Keyed(track) => points(track),
        Channel::Constant(_) => Vec::new(),
    };
    session.tap(Key::K);
    session.press(Modifiers::SHIFT, Key::ArrowRight);
    session.tap(Key::ArrowRight);
    assert_eq!(keys(&session), [(1.05, 3.0), (1.11, 2.0), (2.0, 4.0)]);
    assert_eq!((session.playback().time(), session.steps()), (0.0, vec!["Move keys"; 2]));
    session.tap(Key::Tab);
    session.tap(Key::Delete);
    assert_eq!(keys(&session), [(1.05, 3.0), (1.11, 2.0)]);
    session.tap(Key::Escape);
    session.tap(Key::ArrowRight);
    assert!(session.playback().time() > 0.0 && keys(&session).len() == 2);
}

#[test]
fn curves_and_gradients_are_edited_with_no_pointer() {
    let curve = json!([{ "t": 0, "value": 1, "interpolation": "bezier" }, { "t": 1, "value": 0 }]);
    let gradient = json!([{ "t": 0, "color": "#ff0000" }, { "t": 1, "color": "#0000ff" }]);
    let modules =
        json!([{ "type": "size_over_life", "curve": curve }, { "type": "color_over_life", "gradient": gradient }]);
    let mut session = open_in(json!({ "emitters": [{ "modules": modules }] }), window().with_size([1280.0, 1800.0]));
    let module = |session: &Session, index: usize| session.json()["emitters"][0]["modules"][index].take();
    session.control("Curve").focus();
    session.settle();
    session.tap(Key::Enter);
    session.tab_to("Curve key 1");
    session.press(Modifiers::SHIFT, Key::ArrowDown);
    session.press(Modifiers::ALT, Key::ArrowRight);
    let first = module(&session, 0)["curve"][0].take();
    assert_eq!((&first["t"], &first["value"]), (&json!(0.001), &json!(0.9)));
    session.tap(Key::PageUp);
    assert_eq!(session.steps()[0], "Change curve");
    assert_ne!(module(&session, 0)["curve"][0], first);
    session.tap(Key::Escape);

    session.control("Gradient").focus();
    session.settle();
    session.tap(Key::Enter);
    session.tab_to("Gradient key 1");
    session.tap(Key::Insert);
    session.press(Modifiers::SHIFT, Key::ArrowLeft);
    assert_eq!(module(&session, 1)["gradient"][1], json!({ "t": 0.4, "color": "#800080" }));
}

#[test]
fn the_gizmo_and_the_shapes_handles_follow_the_arrows() {
    let mut session = front(json!([{ "shape": { "type": "sphere", "radius": 1 } }]));
    session.tap(Key::J);
    session.tab_to("Move along Y");
    // The view is 4 m high, so a step is 0.1 m.
    session.tap(Key::ArrowUp);
    session.press(Modifiers::ALT, Key::ArrowUp);
    assert_eq!(session.json()["emitters"][0]["transform"]["position"], json!([0, 0.11, 0]));
    session.tap(Key::E);
    session.tap(Key::J);
    session.tab_to("Rotate about Z");
    session.press(Modifiers::SHIFT, Key::ArrowRight);
    assert_eq!(session.json()["emitters"][0]["transform"]["rotation"], json!([0, 0, 10]));

    let outward =
        if session.centre("Shape radius").x < session.centre("Viewport").x { Key::ArrowLeft } else { Key::ArrowRight };
    session.control("Shape radius").focus();
    session.settle();
    session.tap(outward);
    assert_eq!(session.json()["emitters"][0]["shape"]["radius"], 1.1);
    assert_eq!(session.steps(), ["Shape radius", "Rotate about Z", "Move along Y", "Move along Y"]);
}

#[test]
fn bars_their_ends_bursts_and_cues_follow_the_arrows() {
    let emitter = json!({ "name": "A", "timing": { "length": 1 }, "emission": { "bursts": [{ "time": 0.5 }] } });
    let mut session = open(json!({ "duration": 4, "cues": [{ "name": "hit", "time": 2 }], "emitters": [emitter] }));
    // Five seconds show, so a step is 0.01 s.
    session.tap(Key::B);
    session.press(Modifiers::SHIFT, Key::ArrowRight);
    session.tab_to("A start");
    session.tap(Key::ArrowRight);
    session.tab_to("A end");
    session.press(Modifiers::SHIFT, Key::ArrowLeft);
    session.tab_to("A burst 1");
    session.press(Modifiers::ALT, Key::ArrowLeft);
    session.tap(Key::B);
    session.tap(Key::ArrowLeft);
    let (timing, burst) = (&session.emitter(0).timing, &session.emitter(0).emission.bursts[0]);
    assert_eq!([timing.delay, timing.length, burst.time, session.effect().cues[0].time], [0.11, 0.89, 0.499, 1.99]);
    assert_eq!(session.steps(), ["Move cue", "Move burst", "Trim", "Trim", "Move in time"]);
    session.tap(Key::Delete);
    assert!(session.effect().cues.is_empty() && session.names() == ["A"] && session.playback().time() == 0.0);
}

#[test]
fn the_keyboard_reaches_a_bar_that_is_out_of_view_and_moves_the_whole_selection() {
    let mut session = open(json!({ "emitters": vec![json!({ "emission": { "rate": 0 } }); 30] }));
    session.press(Modifiers::COMMAND, Key::A);
    session.tap(Key::B);
    session.tap(Key::ArrowRight);
    assert!(session.effect().all_items().all(|item| item.timing().delay == 0.01));
}
