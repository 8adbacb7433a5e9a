//! A drag acts on all that is selected, and moves each thing once.

use egui::{Key, Modifiers, vec2};
use glam::{Quat, Vec3};
use motefx_editor::commands::Command;
use motefx_effect::{Channel, Effect, Value};
use motefx_sim::{Instance, Program};
use serde_json::json;

use super::viewport::front;
use super::{Session, open, points};

/// The places and sizes of the particles that a game would show, by emitter and then by id.
fn particles(effect: &Effect, seconds: f64) -> Vec<(Vec3, f32)> {
    let embedded = motefx_presets::loader(None).embed(effect).expect("its assets are found");
    let mut instance = Instance::new(&Program::compile(&embedded).expect("it compiles")).expect("it fits");
    instance.advance_to(seconds);
    let mut particles = instance.particles();
    particles.sort_by_key(|particle| (particle.emitter, particle.id));
    assert!((0..effect.emitters.len()).all(|index| particles.iter().any(|particle| particle.emitter == index)));
    particles.iter().map(|particle| (particle.position.into(), particle.size)).collect()
}

/// A rocket, its child and grandchild, and a bystander, all selected. The last to be selected is a child.
fn family() -> Session {
    let births = |name: &str| json!({ "type": "sub_emitter", "emitter": name, "trigger": "birth", "count": 2 });
    let mut session = front(json!([
        { "name": "Side", "transform": { "position": [-1, 0.5, 0.25], "rotation": [20, 35, 0], "scale": 0.5 } },
        { "name": "Rocket", "transform": { "position": [0.5, 0, 0] }, "modules": [births("Stars")] },
        { "name": "Stars", "transform": { "position": [0, 0.25, 0] },
          "modules": [births("Dust"), { "type": "attractor", "position": [1, 1, 0] }] },
        { "name": "Dust", "transform": { "position": [0.25, 0, 0], "rotation": [0, 0, 40] } }
    ]));
    session.run(Command::SelectAll);
    session
}

#[track_caller]
fn assert_moved(session: &Session, before: &[(Vec3, f32)], growth: f32, expected: impl Fn(Vec3) -> Vec3) {
    let after = particles(session.effect(), 1.0);
    assert_eq!(after.len(), before.len());
    for (&(from, size), (to, new_size)) in before.iter().zip(after) {
        assert!(to.distance(expected(from)) < 0.01, "{from} went to {to}, not to {}", expected(from));
        assert!((new_size - size * growth).abs() < 1e-4);
    }
    assert_eq!(session.steps().len(), 1);
}

#[test]
fn a_family_is_moved_once() {
    let mut session = family();
    let before = particles(session.effect(), 1.0);
    session.pull("Move along X", 1.0, 0.0);
    assert_moved(&session, &before, 1.0, |place| place + Vec3::X);
}

#[test]
fn a_family_is_turned_once_about_the_gizmo() {
    let mut session = family();
    let (before, pivot) = (particles(session.effect(), 1.0), Vec3::X * 0.5);
    session.tap(Key::E);
    let (centre, arm) = (session.place(0.5, 0.0), vec2(1.0, -1.0).normalized() * 72.0);
    session.drag_to(centre + arm, centre + vec2(-arm.x, arm.y));
    let quarter = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    assert_moved(&session, &before, 1.0, |place| pivot + quarter * (place - pivot));
}

#[test]
fn a_turn_about_x_keeps_a_family_rigid_whatever_each_ones_own_angles() {
    let mut session = family();
    let (before, pivot) = (particles(session.effect(), 1.0), Vec3::X * 0.5);
    session.tap(Key::E);
    session.tap(Key::Num3);
    // From the right, the screen's right is -Z, and the gizmo lies in the middle.
    let (centre, arm) = (session.place(0.0, 0.0), vec2(1.0, -1.0).normalized() * 72.0);
    session.drag_to(centre + arm, centre + vec2(-arm.x, arm.y));
    let quarter = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    assert_moved(&session, &before, 1.0, |place| pivot + quarter * (place - pivot));
}

#[test]
fn a_family_is_scaled_once_about_the_gizmo() {
    let mut session = family();
    let (before, pivot) = (particles(session.effect(), 1.0), Vec3::X * 0.5);
    session.tap(Key::R);
    session.drag(session.place(0.5, 0.0), vec2(1.0, -1.0).normalized() * 100.0);
    assert_moved(&session, &before, 2.0, |place| pivot + (place - pivot) * 2.0);
}

#[test]
fn frost_nova_moves_three_metres() {
    let nova = motefx_presets::preset("frost_nova").expect("it is a preset");
    let mut session = front(json!([]));
    session.paste_text(std::str::from_utf8(nova).expect("it is text"));
    let before = session.effect().clone();
    assert_eq!(session.document().selection.items.len(), 8);
    session.holding(Modifiers::COMMAND, |session| session.pull("Move along X", 3.0, 0.0));
    for (old, new) in before.all_emitters().zip(session.effect().all_emitters()) {
        let moved = new.transform.position.min.sample(0.0)[0] - old.transform.position.min.sample(0.0)[0];
        assert_eq!(moved, if ["Chill", "Splinters"].contains(&&*old.name) { 0.0 } else { 3.0 }, "{}", old.name);
    }
}

#[test]
fn a_typed_position_leaves_the_offsets_of_selected_children() {
    let mut session = family();
    session.type_in("Find a setting", "transform position");
    session.type_in("Position X", "3");
    let expected = [[3.0, 0.5, 0.25], [3.0, 0.0, 0.0], [0.0, 0.25, 0.0], [0.25, 0.0, 0.0]];
    assert_eq!([0, 1, 2, 3].map(|index| session.position(index)), expected.map(Value::constant));
}

/// "A" and "B" are selected, and "C" is not.
fn three_bars() -> Session {
    let emitter = |name: &str, delay: f32, bursts: [f32; 2]| {
        json!({ "name": name, "timing": { "delay": delay, "length": 2 },
            "emission": { "bursts": bursts.map(|time| json!({ "time": time })) },
            "speed": { "keys": [{ "t": 1, "value": 1 }] } })
    };
    let emitters = [emitter("A", 1.0, [0.5, 1.5]), emitter("B", 0.5, [0.25, 1.0]), emitter("C", 1.0, [0.5, 1.5])];
    let mut session = open(json!({ "duration": 4, "emitters": emitters }));
    session.holding(Modifiers::COMMAND, |session| session.click_on("B track"));
    session
}

fn timings(session: &Session) -> Vec<(f32, f32)> {
    session.effect().all_emitters().map(|emitter| (emitter.timing.delay, emitter.timing.length)).collect()
}

fn bursts(session: &Session, emitter: usize) -> Vec<f32> {
    session.emitter(emitter).emission.bursts.iter().map(|burst| burst.time).collect()
}

#[test]
fn selected_bars_move_and_trim_together_and_keep_their_spacing() {
    let mut session = three_bars();
    session.drag_in_time("A bar", 1.0);
    assert_eq!(timings(&session), [(2.0, 2.0), (1.5, 2.0), (1.0, 2.0)]);
    session.drag_in_time("A bar", -2.0);
    assert_eq!(timings(&session), [(0.5, 2.0), (0.0, 2.0), (1.0, 2.0)]);
    session.drag_in_time("A end", 0.5);
    session.drag_in_time("A start", 1.0);
    assert_eq!(timings(&session), [(1.5, 1.5), (1.0, 1.5), (1.0, 2.0)]);
    assert_eq!(session.steps().len(), 4);
}

#[test]
fn a_bar_that_is_not_selected_moves_alone() {
    let mut session = three_bars();
    session.click_on("B track");
    session.drag_in_time("A bar", 1.0);
    assert_eq!(timings(&session), [(2.0, 2.0), (0.5, 2.0), (1.0, 2.0)]);
}

#[test]
fn a_burst_takes_its_like_in_the_other_selected_emitters_along() {
    let mut session = three_bars();
    // A's first burst and B's second both fire at 1.5 s.
    session.drag_in_time("A burst 1", 0.5);
    assert_eq!([0, 1, 2].map(|index| bursts(&session, index)), [[1.0, 1.5], [0.25, 1.5], [0.5, 1.5]]);
    session.tap(Key::Delete);
    assert_eq!([0, 1].map(|index| bursts(&session, index)), [[1.5], [0.25]]);
}

#[test]
fn picked_bursts_move_together_and_stop_together() {
    let mut session = three_bars();
    session.click_on("A burst 1");
    session.holding(Modifiers::SHIFT, |session| session.click_on("A burst 2"));
    session.drag_in_time("A burst 2", -1.0);
    assert_eq!([0, 1].map(|index| bursts(&session, index)), [[0.0, 1.0], [0.25, 1.0]]);
}

#[test]
fn a_key_takes_its_like_in_the_other_selected_emitters_along() {
    let mut session = three_bars();
    let key = egui::pos2(session.x_at(2.0), session.centre("A Speed track").y);
    session.drag(key, vec2(session.x_at(0.5) - session.x_at(0.0), 0.0));
    let times = session.effect().all_emitters().map(|emitter| {
        let Channel::Keyed(track) = &emitter.speed.min else { panic!("the keys are gone") };
        points(track)[0].0
    });
    assert_eq!(times.collect::<Vec<_>>(), [1.5, 1.5, 1.0]);
}
