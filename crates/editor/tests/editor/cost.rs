//! The cost panel.

use egui::accesskit::Role;
use egui_kittest::Harness;
use serde_json::{Value as Json, json};

use super::session::Session;

/// Untextured cards that each cover the screen.
fn cards(name: &str, time: f32, count: u32) -> Json {
    json!({
        "name": name, "emission": { "rate": 0, "bursts": [{ "time": time, "count": count }] }, "shape": { "type": "point" },
        "lifetime": 0.5, "speed": 0, "size": 50, "renderer": { "type": "billboard", "texture": null },
    })
}

fn effect(emitters: Vec<Json>) -> Json {
    json!({ "version": 1, "duration": 2, "looping": false, "camera": { "target": [0, 0, 0] }, "emitters": emitters })
}

#[test]
fn it_counts_each_emitter_against_the_chosen_budget_and_goes_to_the_worst_moment() {
    let mut session = Session::with(&effect(vec![cards("Glow", 0.0, 1), cards("Flash", 1.0, 5)]));
    session.wait_until("a desktop's cost is counted", |session| session.shows("Fits: 32% at 1.00 s"));
    session.click("Cost budget");
    session.click("Phone");
    session.wait_until("a phone's cost is counted", |session| session.shows("Over: 116% at 1.00 s"));
    session.node(Role::Label, "Over: 116% at 1.00 s").click();
    session.settle();
    let playback = &session.editor().tab().preview.playback;
    assert_eq!((playback.time(), playback.inputs.detail.quality), (1.0, 0.0));
    assert!(session.shows("shaded pixels and 10 triangles") && session.shows("Pixels: 4,60"));
}

#[test]
fn it_stays_on_screen_under_a_long_list() {
    let emitters = (0..60).map(|number| cards(&format!("Card {number}"), 0.0, 1)).collect();
    let session = Session::with_in(&effect(emitters), Harness::builder().with_size([1200.0, 800.0]));
    let bottom = session.control("Cost budget").rect().bottom();
    assert!((300.0..500.0).contains(&bottom) && session.shows("Card 0: "), "{bottom}");
}
