//! A setting that can do nothing is disabled, with the reason.

use egui::Modifiers;
use egui::accesskit::Role;
use egui_kittest::kittest::NodeT;
use motefx_effect::Value;
use serde_json::json;

use super::session::{CTRL, Session, sample};

fn is_disabled(session: &Session, label: &str) -> bool {
    session.control(label).accesskit_node().is_disabled()
}

#[test]
fn a_childs_delay_rate_and_bursts_are_disabled_until_it_emits_by_itself() {
    let mut session = Session::with(&sample());
    session.node(Role::DisclosureTriangle, "Timing").click();
    session.settle();
    let labels = ["Rate", "Add burst", "Delay", "Length"];
    session.select("Stars", Modifiers::NONE);
    assert!(labels.iter().all(|label| is_disabled(&session, label)) && !is_disabled(&session, "Lifetime"));
    assert!(session.shows("Not used: its parent's sub-emitter decides when it emits"));
    session.click("Add burst");
    session.type_in("Delay", "2");
    assert!(!session.document().is_modified());

    session.select("Rocket", Modifiers::NONE);
    session.press(Modifiers::NONE, egui::Key::Delete);
    assert_eq!(session.document().selection.items, [session.emitter(0).id]);
    assert!(labels.iter().all(|label| !is_disabled(&session, label)));
}

#[test]
fn a_row_is_enabled_while_it_acts_in_any_selected_emitter() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [
        { "name": "Dots", "renderer": { "type": "point" } }, { "name": "Puffs" }
    ] }));
    assert!(["Texture", "Size", "Spin"].iter().all(|label| is_disabled(&session, label)));
    assert!(session.shows("points and lines have no area to texture") && !is_disabled(&session, "Blend"));
    session.select("Puffs", Modifiers::NONE);
    session.select("Dots", CTRL);
    session.type_in("Size", "3");
    assert_eq!(session.emitter(1).size, Value::constant(3.0));
}

#[test]
fn what_was_set_and_does_nothing_can_be_removed() {
    let keys = json!({ "keys": [{ "t": 1, "value": 90 }] });
    let mut session = Session::with(&json!({ "version": 1, "emitters": [
        { "name": "Child", "emission": { "bursts": [{}] }, "spin": keys, "renderer": { "type": "line" } },
        { "modules": [{ "type": "sub_emitter", "emitter": "Child" }] }
    ] }));
    assert!(session.shows("These keys do nothing: this particle type does not turn"));
    session.click("Delete burst 1");
    session.node(Role::Label, "Spin").click_secondary();
    session.settle();
    session.click("Reset to default");
    assert_eq!(session.effect().unused_settings(), []);
}

#[test]
fn a_modules_rows_follow_its_own_choices() {
    let collider = json!({ "type": "collider", "response": "stick" });
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "modules": [collider] }] }));
    assert!(is_disabled(&session, "Friction") && session.shows("particles do not bounce off it"));
    session.click("Response");
    session.click("Bounce");
    assert!(!is_disabled(&session, "Friction"));
}

#[test]
fn a_setting_that_does_nothing_has_no_handle_in_the_viewport() {
    let has_handle = |aim: &str| {
        let emitter = json!({ "shape": { "type": "cone", "radius": 0.5 }, "launch": { "aim": aim } });
        let session = Session::with(&json!({ "version": 1, "camera": {}, "emitters": [emitter] }));
        ["Shape radius", "Cone angle"].map(|name| session.has(Role::Button, name))
    };
    assert_eq!([has_handle("shape"), has_handle("given")], [[true, true], [true, false]]);
}
