//! The emitter list, and the warnings under it.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use motefx_editor::commands::Command;
use motefx_editor::preview::{PathShape, TestPath};
use serde_json::json;

use super::session::{CTRL, Session, effect_of, sample, window};

#[test]
fn a_campfire_is_built_from_an_empty_effect() {
    let mut session = Session::with(&sample());
    session.press(CTRL, Key::N);
    assert!(session.names().is_empty());
    session.click("Add an emitter…");
    session.click("Flames");
    for name in ["smoke", "embers", "flames"] {
        session.press(Modifiers::SHIFT, Key::A);
        session.enter(name);
    }
    assert_eq!(session.names(), ["Flames", "Smoke", "Embers", "Flames 2"]);
    session.harness.state_mut().tab_mut().preview.playback.seek(2.0);
    session.wait_until("it has caught up", |session| session.editor().tab().preview.stats.live() > 50);
    assert!(session.editor().tab().preview.stats.emitters.iter().all(|cost| cost.live > 0));
}

#[test]
fn emitters_are_renamed_duplicated_hidden_and_dragged() {
    let mut session = Session::with(&sample());
    session.select("Mist", Modifiers::NONE);
    session.press(Modifiers::NONE, Key::F2);
    session.enter("Fog");
    session.press(CTRL, Key::D);
    session.click("Hide Fog");
    let [from, to] = ["Fog 2", "Rocket"].map(|name| session.node(Role::TreeItem, name).rect().center());
    session.drag(from, to - from - vec2(0.0, 6.0));
    assert_eq!(session.names(), ["Fog 2", "Rocket", "Stars", "Fog"]);
    assert!(session.emitter(0).enabled && !session.emitter(3).enabled);
    assert_eq!(session.steps(), ["Move emitter", "Hide emitter", "Duplicate emitter", "Rename emitter"]);
}

#[test]
fn deleting_an_emitter_that_another_names_and_then_the_last_both_undo() {
    let mut session = Session::with(&sample());
    session.press(Modifiers::NONE, Key::Space);
    session.select("Stars", Modifiers::NONE);
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!(session.emitter(0).children().count(), 0);
    assert_eq!(session.editor().tab().preview.compiled.error.as_deref(), None);
    session.press(Modifiers::NONE, Key::Delete);
    session.press(Modifiers::NONE, Key::Delete);
    assert!(session.names().is_empty() && session.editor().tab().preview.stats.live() == 0);
    (0..3).for_each(|_| session.press(CTRL, Key::Z));
    assert_eq!(session.effect(), &effect_of(&sample()));
}

#[test]
fn shift_selects_a_span_and_reroll_changes_only_its_seeds() {
    let mut session = Session::with(&sample());
    session.select("Stars", Modifiers::NONE);
    session.select("Mist", Modifiers::SHIFT);
    session.click("Reroll seed");
    assert_eq!([0, 1, 2].map(|index| session.emitter(index).seed != 0), [false, true, true]);
}

#[test]
fn an_emitter_past_the_limit_is_refused() {
    let emitters = vec![json!({ "emission": { "rate": 1 } }); motefx_effect::limits::EMITTERS];
    let mut session =
        Session::with_in(&json!({ "version": 1, "emitters": emitters }), window().with_size([1000.0, 600.0]));
    session.run(Command::Duplicate);
    assert!(session.shows("at most 256 emitters") && !session.document().is_modified());
}

#[test]
fn an_emitter_that_shows_nothing_is_pointed_out() {
    let session = Session::with(&json!({ "version": 1, "emitters": [{ "name": "Idle", "emission": { "rate": 0 } }] }));
    assert!(session.has(Role::DisclosureTriangle, "Warnings") && session.shows("Idle: "));
}

#[test]
fn a_full_pool_is_pointed_out_and_its_remedy_works() {
    let emission = json!({ "rate": 0, "per_metre": 100, "budget": 10 });
    let mut session =
        Session::with(&json!({ "version": 1, "emitters": [{ "name": "Wake", "lifetime": 1, "emission": emission }] }));
    assert!(!session.shows("the pool is full"));
    // Half a lap of 3 m in a lifetime gives 150 births.
    let preview = &mut session.harness.state_mut().tab_mut().preview;
    preview.playback.inputs.path = TestPath { shape: PathShape::Circle, reach: 3.0 / std::f32::consts::TAU, lap: 2.0 };
    preview.playback.seek(2.0);
    session.wait_until("it says so", |session| session.shows("Wake: the pool is full") && session.shows("Budget"));
    session.type_in("Budget", "200");
    session.wait_until("it has caught up", |session| !session.editor().tab().preview.is_catching_up());
    session.settle();
    assert!(!session.shows("the pool is full"));
    assert!(session.editor().tab().preview.stats.live().abs_diff(150) <= 2);
}

/// The harness panics on a character that no font has. The window uses the same provider.
#[test]
fn chinese_names_are_drawn_in_a_system_font() {
    let window = window().with_context_setup(|ctx| {
        ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    });
    let session = Session::with_in(&json!({ "version": 1, "emitters": [{ "name": "火焰" }] }), window);
    assert!(session.has(Role::TreeItem, "火焰"));
}
