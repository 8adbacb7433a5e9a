//! Groups, children, splines and levels of detail, in the viewport and on the timeline.

use egui::{Key, Modifiers, PointerButton, vec2};
use motefx_effect::model::ModuleKind;
use motefx_effect::{Channel, Interpolation, Value};
use serde_json::json;

use super::viewport::front;
use super::{Session, assert_near, open};

impl Session {
    #[track_caller]
    fn assert_at(&self, label: &str, x: f32, y: f32) {
        assert_near(self.centre(label).distance(self.place(x, y)), 0.0, 1.5);
    }

    #[track_caller]
    fn assert_begins(&self, label: &str, seconds: f32) {
        assert_near(self.rect(label).left(), self.x_at(seconds), 1.0);
    }

    fn path_points(&self) -> Vec<[f32; 3]> {
        let ModuleKind::Path(path) = &self.emitter(0).modules[0].kind else { panic!("it has no path") };
        path.points.iter().map(|point| point.position.min.sample(0.0)).map(|[x, y, z, _]| [x, y, z]).collect()
    }
}

#[test]
fn a_groups_bar_moves_its_members_once() {
    let members = json!([{ "name": "Jet", "timing": { "delay": 0.5, "length": 1 } }]);
    let mut session =
        open(json!({ "duration": 4, "emitters": [{ "type": "group", "name": "All", "emitters": members }] }));
    session.select("Jet", Modifiers::COMMAND);
    session.drag_in_time("All bar", 1.0);
    assert_eq!([session.item("All"), session.item("Jet")].map(|item| item.timing().delay), [1.0, 0.5]);
    session.assert_begins("Jet bar", 1.5);
    session.select("All", Modifiers::NONE);
    session.drag_in_time("All end", -3.0);
    assert_near(session.rect("Jet bar").right(), session.x_at(2.0), 1.0);
}

#[test]
fn a_key_is_set_on_the_clock_that_the_groups_above_give() {
    let inner = json!({ "type": "group", "name": "Inner", "timing": { "delay": 0.5 }, "emitters": [{}] });
    let mut session = open(json!({ "emitters": [{ "type": "group", "timing": { "delay": 1 }, "emitters": [inner] }] }));
    session.select("Inner", Modifiers::NONE);
    session.scrub(2.0);
    session.click("Key position");
    let Channel::Keyed(track) = &session.item("Inner").transform().position.min else { panic!("there is no key") };
    assert_eq!(track.keys[0].t, 0.5);
    assert_near(session.centre("Position key 1").x, session.x_at(2.0), 1.0);
}

#[test]
fn what_an_event_starts_is_timed_from_that_event() {
    let rocket = json!({ "name": "Rocket", "emission": { "rate": 0, "bursts": [{ "time": 0.25, "count": 1 }] },
        "lifetime": 1, "modules": [{ "type": "sub_emitter", "emitter": "Hit" }] });
    let ring = json!({ "name": "Ring", "timing": { "delay": 0.25 }, "lifetime": 3,
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 7 }] } });
    let mut session = open(json!({ "emitters": [rocket, { "type": "group", "name": "Hit", "emitters": [ring] }] }));
    session.assert_begins("Hit bar", 1.25);
    session.assert_begins("Ring bar", 1.5);
    assert!(session.shows("Hit starts on death of Rocket"));
    session.drag(
        session.rect("Ring bar").left_center() + vec2(40.0, 0.0),
        vec2(session.x_at(0.5) - session.x_at(0.0), 0.0),
    );
    assert_eq!(session.item("Ring").timing().delay, 0.75);
    for (time, live) in [(1.95, 0), (2.05, 7)] {
        session.seek(time);
        assert_eq!(session.preview().stats.live(), live, "the bar is where the particles are born");
    }
}

#[test]
fn a_member_of_a_turned_and_stretched_group_follows_the_pointer() {
    let transform = json!({ "position": [1, 0, 0], "rotation": [0, 0, 90], "scale": [2, 0.5, 1] });
    let member = json!({ "name": "Jet", "transform": { "position": [0.5, 0, 0] } });
    let mut session = front(json!([{ "type": "group", "name": "All", "transform": transform, "emitters": [member] }]));
    session.pull("Move freely", -1.0, 0.0);
    session.select("Jet", Modifiers::NONE);
    session.assert_at("Move freely", 0.0, 1.0);
    session.pull("Move freely", -0.5, -0.5);
    assert_eq!(session.position(0), Value::constant([0.25, 1.0, 0.0]));
}

#[test]
fn items_in_different_groups_move_together_and_a_member_moves_only_with_its_group() {
    let turned = json!({ "rotation": [0, 0, 90], "scale": 2 });
    let group = json!({ "type": "group", "name": "All", "transform": turned, "emitters": [{ "name": "In" }] });
    let mut session = front(json!([group, { "name": "Out", "transform": { "position": [-1, -1, 0] } }]));
    session.select("In", Modifiers::NONE);
    session.select("Out", Modifiers::COMMAND);
    session.pull("Move freely", 0.5, 0.0);
    assert_eq!([session.position(0), session.position(1)], [[0.0, -0.25, 0.0], [-0.5, -1.0, 0.0]].map(Value::constant));
    session.select("All", Modifiers::NONE);
    session.select("In", Modifiers::COMMAND);
    session.pull("Move freely", 0.0, 0.5);
    assert_eq!(session.item("All").transform().position, Value::constant([0.0, 0.5, 0.0]));
    assert_eq!(session.position(0), Value::constant([0.0, -0.25, 0.0]));
}

#[test]
fn a_childs_gizmo_sits_on_its_particles_and_sets_their_offset() {
    let rocket = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "lifetime": 1, "speed": 2,
        "shape": { "type": "cone", "angle": 0 }, "transform": { "position": [-1, -1, 0] },
        "modules": [{ "type": "sub_emitter", "emitter": "Stars" }] });
    let mut session = front(json!([rocket, { "name": "Stars", "speed": 0, "lifetime": 2 }]));
    session.select("Stars", Modifiers::NONE);
    session.scrub(0.5);
    session.assert_at("Move freely", -1.0, 0.0);
    session.scrub(1.5);
    session.assert_at("Move freely", -1.0, 1.0);
    session.pull("Move along X", 0.5, 0.0);
    assert_eq!(session.position(1), Value::constant([0.5, 0.0, 0.0]));
    session.assert_at("Move freely", -0.5, 1.0);
}

#[test]
fn a_paths_points_are_dragged_added_and_removed() {
    let path = json!({ "type": "path", "points": [{ "position": [0, 0, 0] }, { "position": [1, 1, 0] }] });
    let mut session = front(json!([{ "transform": { "position": [-1, -1, 0] }, "modules": [path] }]));
    session.pull("Path point 2", 1.0, 0.0);
    session.click_on("Add path point 2");
    assert_eq!(session.path_points(), [[0.0; 3], [1.0, 0.5, 0.0], [2.0, 1.0, 0.0]]);
    session.pull("Move along Y", 0.0, 1.0);
    assert_eq!(session.path_points()[1], [1.0, 1.5, 0.0]);

    let last = session.centre("Path point 3");
    session.harness.hover_at(last);
    [true, false].into_iter().for_each(|pressed| session.button(PointerButton::Secondary, last, pressed));
    session.settle();
    assert_eq!(session.path_points(), [[0.0; 3], [1.0, 1.5, 0.0]]);
    session.tap(Key::Delete);
    assert!(session.shows("A path needs two points"));
    assert_eq!(session.steps(), ["Remove path point", "Move along Y", "Add path point", "Path point"]);
}

#[test]
fn a_value_in_a_list_has_a_track_whose_keys_can_ease() {
    let keyed = json!({ "keys": [{ "t": 1, "value": [0, 1, 0] }, { "t": 2, "value": [1, 1, 0] }] });
    let path = json!({ "type": "path", "points": [{ "position": [0, 0, 0] }, { "position": keyed }] });
    let mut session = open(json!({ "emitters": [{ "modules": [path] }] }));
    session.click_on("Path point 2 position key 1");
    session.click("Ease");
    session.click("Bounce out");
    let ModuleKind::Path(path) = &session.emitter(0).modules[0].kind else { panic!("it has no path") };
    let Channel::Keyed(track) = &path.points[1].position.min else { panic!("the keys are gone") };
    assert_eq!(track.keys[0].interpolation, Interpolation::BounceOut);
}

#[test]
fn the_quality_switch_and_the_camera_choose_the_level_of_detail() {
    let emitter = |rate: u32, lod| json!({ "emission": { "rate": rate }, "lifetime": 1, "lod": lod });
    let mut session = front(json!([
        emitter(10, json!({})),
        emitter(100, json!({ "min_quality": 0.4 })),
        emitter(1000, json!({ "max_distance": 3 }))
    ]));
    session.seek(2.0005);
    assert_eq!(session.preview().stats.live(), 1110);
    session.zoom_at(session.place(0.0, 0.0), 0.5);
    assert_eq!(session.preview().stats.live(), 110);
    session.click("Try levels of detail");
    session.click("Low quality");
    assert_eq!(session.preview().stats.live(), 10);
    session.click("By the camera's distance");
    assert_eq!((session.preview().stats.live(), session.document().is_modified()), (1010, false));
}
