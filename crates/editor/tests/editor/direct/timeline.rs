//! Bars, bursts and keys, moved with the pointer.

use egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};
use motefx_effect::{Channel, Interpolation, Track, Value};
use serde_json::json;

use super::{Session, assert_near, open, points};

/// "Jet" has its speed keyed at 1, 2 and 3 s, and "Mist" has no keys.
fn keyed() -> Session {
    let speed = json!({ "keys": [{ "t": 1, "value": 2 }, { "t": 2, "value": 6 }, { "t": 3, "value": 4 }] });
    open(json!({ "emitters": [{ "name": "Jet", "speed": speed }, { "name": "Mist" }] }))
}

fn track(channel: &Channel) -> &Track {
    let Channel::Keyed(track) = channel else { panic!("{channel:?} has no keys") };
    track
}

fn speed(session: &Session, emitter: usize) -> Vec<(f32, f32)> {
    points(track(&session.emitter(emitter).speed.min))
}

fn timing(session: &Session) -> (f32, f32) {
    let timing = &session.emitter(0).timing;
    (timing.delay, timing.length)
}

#[test]
fn a_bar_is_trimmed_and_moved_one_step_a_drag() {
    let mut session = open(json!({ "duration": 4, "emitters": [{ "name": "Jet" }] }));
    session.drag_in_time("Jet end", -2.0);
    assert_eq!(timing(&session), (0.0, 2.0));
    session.drag_in_time("Jet start", 0.5);
    assert_eq!(timing(&session), (0.5, 1.5));
    session.drag_in_time("Jet bar", 1.0);
    assert_eq!(timing(&session), (1.5, 1.5));
    assert_eq!(session.steps(), ["Move in time", "Trim", "Trim"]);
    session.drag_in_time("Jet bar", -2.0);
    session.drag_in_time("Jet end", 3.0);
    assert_eq!(timing(&session), (0.0, 0.0), "a full bar follows the duration again");
}

#[test]
fn bursts_are_added_dragged_and_deleted() {
    let mut session = open(json!({ "duration": 4, "emitters": [{ "name": "Jet", "timing": { "delay": 0.5 } }] }));
    session.clicks_at(pos2(session.x_at(2.0), session.centre("Jet bar").y), 2);
    assert_eq!(session.emitter(0).emission.bursts[0].time, 1.5);
    session.drag_in_time("Jet burst 1", -1.0);
    assert_eq!(session.emitter(0).emission.bursts[0].time, 0.5);
    session.tap(Key::Delete);
    assert!(session.emitter(0).emission.bursts.is_empty());
}

#[test]
fn a_key_is_dragged_past_its_neighbour() {
    let mut session = keyed();
    session.drag_in_time("Speed key 1", 1.5);
    assert_eq!(speed(&session, 0), [(2.0, 6.0), (2.5, 2.0), (3.0, 4.0)]);
    assert_eq!(session.steps(), ["Move keys"]);
}

#[test]
fn escape_abandons_a_drag() {
    let mut session = keyed();
    let from = session.centre("Speed key 1");
    session.hold_drag(from, vec2(40.0, 0.0));
    assert_ne!(speed(&session, 0)[0].0, 1.0);
    session.tap(Key::Escape);
    session.harness.drop_at(from);
    session.settle();
    assert!(!session.document().is_modified());
}

#[test]
fn boxed_keys_move_together_and_stop_at_zero() {
    let mut session = keyed();
    session.drag_to(session.centre("Speed key 2") + vec2(20.0, 9.0), session.centre("Speed key 1") - vec2(20.0, 9.0));
    session.drag_in_time("Speed key 2", -1.8);
    assert_eq!(speed(&session, 0), [(0.0, 2.0), (1.0, 6.0), (3.0, 4.0)]);
}

#[test]
fn a_double_click_adds_a_key_on_the_curve() {
    let mut session = keyed();
    session.clicks_at(pos2(session.x_at(1.5), session.centre("Speed key 1").y), 2);
    assert_eq!(speed(&session, 0), [(1.0, 2.0), (1.5, 4.0), (2.0, 6.0), (3.0, 4.0)]);
}

#[test]
fn delete_takes_keys_and_not_their_emitter() {
    let mut session = keyed();
    session.click_on("Speed key 2");
    session.tap(Key::Delete);
    assert_eq!(speed(&session, 0), [(1.0, 2.0), (3.0, 4.0)]);
    session.click_on("Jet Speed track");
    session.tap(Key::Delete);
    assert_eq!(session.emitter(0).speed, Value::constant(2.0));
    assert_eq!(session.effect().emitters.len(), 2);
}

#[test]
fn keys_are_pasted_at_the_playhead_and_into_another_emitter() {
    let mut session = keyed();
    session.click_on("Speed key 1");
    session.holding(Modifiers::SHIFT, |session| session.click_on("Speed key 2"));
    let copied = session.copy();
    session.scrub(3.0);
    session.paste_text(&copied);
    assert_eq!(speed(&session, 0), [(1.0, 2.0), (2.0, 6.0), (3.0, 2.0), (4.0, 6.0)]);
    session.click_on("Mist track");
    session.paste_text(&copied);
    assert_eq!(speed(&session, 1), [(3.0, 2.0), (4.0, 6.0)]);
}

#[test]
fn cut_keys_are_moved_to_the_playhead() {
    let mut session = keyed();
    session.click_on("Speed key 2");
    let cut = session.cut();
    session.scrub(4.0);
    session.paste_text(&cut);
    assert_eq!(speed(&session, 0), [(1.0, 2.0), (3.0, 4.0), (4.0, 6.0)]);
    assert_eq!(session.steps(), ["Paste keys", "Cut keys"]);
}

#[test]
fn a_burst_is_not_cut_and_gives_the_selection_up_to_pasted_keys() {
    let mut session = keyed();
    session.click_on("Speed key 2");
    let copied = session.copy();
    session.clicks_at(pos2(session.x_at(2.5), session.centre("Jet bar").y), 2);
    session.send(Event::Cut);
    assert!(session.shows("A burst cannot go on the clipboard"));
    session.paste_text(&copied);
    session.tap(Key::Delete);
    assert_eq!(session.steps(), ["Delete keys", "Paste keys", "Add burst"]);
}

#[test]
fn pasted_keys_are_brought_within_limits() {
    let mut session = keyed();
    session.click_on("Speed key 2");
    let copied = session.copy().replace("[6.0,", "[1e30,").replace("\"t\":0.0", "\"t\":-5.0");
    session.paste_text(&copied);
    assert_eq!(speed(&session, 0)[0], (0.0, 1e6));
    assert_eq!(session.preview().compiled.error.as_deref(), None);
}

#[test]
fn keys_are_timed_on_the_emitters_own_clock() {
    let size = json!({ "min": { "keys": [{ "t": 0, "value": 1 }] }, "max": { "keys": [{ "t": 0, "value": 2 }] } });
    let emitter = json!({ "name": "Jet", "timing": { "delay": 0.5, "period": 2 }, "size": size });
    let mut session = open(json!({ "emitters": [emitter] }));
    session.scrub(3.0);
    session.click_on("Set a key on Jet Size min");
    let size = &session.emitter(0).size;
    assert_eq!(points(track(&size.min)), [(0.0, 1.0), (0.5, 1.0)]);
    assert_eq!(points(track(size.max.as_ref().unwrap())), [(0.0, 2.0), (0.5, 2.0)]);
    assert_near(session.centre("Size max key 2").x, session.x_at(1.0), 1.0);
}

#[test]
fn a_modules_track_follows_it_when_modules_are_reordered() {
    let drag = |id: u32, value: f32| json!({ "type": "drag", "id": id, "coefficient": { "keys": [{ "t": id, "value": value }] } });
    let mut session = open(json!({ "emitters": [{ "modules": [drag(1, 0.5), drag(2, 0.7)] }] }));
    session.clicks_at(pos2(session.x_at(1.0), session.centre("Emitter bar").y + 24.0), 1);
    session.edit(|effect| effect.emitter_mut(1).unwrap().modules.reverse());
    session.tap(Key::Delete);
    let saved: serde_json::Value = serde_json::from_str(&session.effect().to_json()).unwrap();
    assert_eq!(saved["emitters"][0]["modules"][1]["coefficient"], json!(0.5));
    assert!(saved["emitters"][0]["modules"][0]["coefficient"]["keys"].is_array());
}

#[test]
fn a_key_takes_a_typed_value_and_an_interpolation() {
    let mut session = keyed();
    session.click_on("Speed key 1");
    session.click_on("Step");
    assert_eq!(session.emitter(0).speed.min.sample(1.9)[0], 2.0);
    session.clicks_at(session.centre("Speed key 3"), 2);
    session.type_in("Key value", "0,25");
    assert_eq!(speed(&session, 0)[2], (3.0, 0.25));
}

#[test]
fn the_graph_drags_values_and_tangents() {
    let mut session = keyed();
    session.click_on("Jet Speed track");
    session.click_on("Bezier");
    session.click_on("Graph view");
    session.click_on("Speed key 3");
    let [first, second, third] = [1, 2, 3].map(|key| session.centre(&format!("Speed key {key}")));
    session.drag_to(third, pos2(third.x, first.y));
    assert_eq!(speed(&session, 0)[2], (3.0, 2.0));

    // A handle that points at the first key has the slope of the line to it, 4 in a second.
    session.click_on("Speed key 2");
    session.drag_to(session.centre("Speed key 2 tangent in"), first.lerp(second, 0.3));
    let key = track(&session.emitter(0).speed.min).keys[1];
    assert_eq!(key.interpolation, Interpolation::Bezier);
    assert_near(key.slope_in.unwrap()[0], 4.0, 0.05);
    assert_eq!(key.slope_out, key.slope_in);
    session.click_on("Bezier");
    assert_eq!(track(&session.emitter(0).speed.min).keys[1].slope_in, None);
}

#[test]
fn the_playhead_jumps_between_keys() {
    let mut session = keyed();
    let times = [Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft].map(|key| {
        session.press(Modifiers::SHIFT, key);
        session.playback().time()
    });
    assert_eq!(times, [1.0, 2.0, 1.0]);
}

#[test]
fn zoom_keeps_the_time_under_the_pointer() {
    let mut session = keyed();
    let before = [1, 2].map(|key| session.centre(&format!("Speed key {key}")));
    session.zoom_at(before[0], 1.5);
    assert_near(session.centre("Speed key 1").x, before[0].x, 0.5);
    assert_near(session.centre("Speed key 2").x - before[0].x, 1.5 * (before[1].x - before[0].x), 0.5);
    session.click_on("Show the whole timeline");
    assert_eq!(session.playback().zoom, None);
}

#[test]
fn tracks_fold_away() {
    let mut session = keyed();
    session.click_on("Hide the keys of Jet");
    assert!(!session.shows("Speed key 1"));
    session.click_on("Show the keys of Jet");
    assert!(session.shows("Speed key 1"));
}

#[test]
fn a_selected_emitter_and_its_new_track_scroll_into_view() {
    let emitters: Vec<_> = (1..=30).map(|number| json!({ "name": format!("Part {number}") })).collect();
    let mut session = open(json!({ "emitters": emitters }));
    assert!(!session.shows("Part 20 bar"));
    session.harness.state_mut().tab_mut().document.selection.select([20]);
    session.harness.run_steps(30);
    assert!(session.shows("Part 20 bar"));
    session.edit(|effect| effect.emitter_mut(20).unwrap().speed = Value::keyed(Track::linear([(1.0, 2.0)])));
    session.harness.run_steps(30);
    assert!(session.shows("Speed key 1"));
}

#[test]
fn a_tap_within_one_frame_moves_the_playhead() {
    let mut session = keyed();
    let pos = pos2(session.x_at(1.5), session.centre("Playhead").y);
    session.send(Event::PointerMoved(pos));
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    session.harness.input_mut().events.extend([true, false].map(button));
    session.settle();
    assert_eq!(session.playback().time(), 1.5);
}
