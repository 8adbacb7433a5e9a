//! The emitter list, the clipboard and tabs.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use motefx::editor::commands::Command;
use serde_json::json;

use super::session::{CTRL, Session, effect_of, png, sample, window};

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
    session.harness.state_mut().tab_mut().preview.seek(2.0);
    session.wait_until("it has caught up", |session| session.editor().tab().preview.live() > 50);
    assert!(session.editor().tab().preview.costs().iter().all(|cost| cost.live > 0));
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
    assert_eq!(session.editor().tab().preview.error(), None);
    session.press(Modifiers::NONE, Key::Delete);
    session.press(Modifiers::NONE, Key::Delete);
    assert!(session.names().is_empty() && session.editor().tab().preview.live() == 0);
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
fn an_emitter_is_pasted_into_another_tab_with_its_child_texture_and_parameter() {
    let mut source = sample();
    source["parameters"] = json!([{ "name": "heat", "type": "number" }, { "name": "unused", "type": "number" }]);
    source["emitters"][0]["size"] = json!({ "value": 1, "parameter": "heat" });
    source["emitters"][0]["renderer"] = json!({ "type": "billboard", "texture": "art/dot.png" });
    let mut session = Session::with(&source);
    session.write("art/dot.png", png([255; 4]));
    let copied = session.copy();

    session.write(
        "other/two.json",
        json!({ "version": 1, "emitters": [{ "name": "One" }, { "name": "Stars" }] }).to_string(),
    );
    session.drop_file("other/two.json");
    session.send(Event::Paste(copied));
    assert_eq!(session.names(), ["One", "Stars", "Rocket", "Stars 2"]);
    let pasted = session.json();
    assert_eq!(pasted["emitters"][2]["modules"][2]["emitter"], "Stars 2");
    assert_eq!(pasted["emitters"][2]["renderer"]["texture"], "../art/dot.png");
    assert_eq!(session.effect().parameters.iter().map(|parameter| &*parameter.name).collect::<Vec<_>>(), ["heat"]);

    session.node(Role::Tab, "effect").click();
    session.settle();
    assert_eq!(session.effect(), &effect_of(&source), "each tab has a document of its own");
}

#[test]
fn a_module_is_pasted_into_another_emitter_and_other_text_is_refused() {
    let mut session = Session::with(&sample());
    session.node(Role::ListBoxOption, "Sub-emitter").click();
    session.settle();
    let copied = session.copy();
    session.select("Mist", Modifiers::NONE);
    session.send(Event::Paste(copied));
    let module = &session.json()["emitters"][2]["modules"][1];
    assert_eq!((&module["emitter"], &module["count"]), (&json!("Stars"), &json!(3)));

    session.send(Event::Paste("a shopping list".into()));
    assert!(session.shows("The clipboard holds no emitter"));
    assert_eq!(session.steps(), ["Paste module"]);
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

/// The harness panics on a character that no font has. The window uses the same provider.
#[test]
fn chinese_names_are_drawn_in_a_system_font() {
    let window = window().with_context_setup(|ctx| {
        ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    });
    let session = Session::with_in(&json!({ "version": 1, "emitters": [{ "name": "火焰" }] }), window);
    assert!(session.has(Role::TreeItem, "火焰"));
}
