//! Variants, recolouring, and sums on several emitters.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::{Effect, Value};
use serde_json::{Value as Json, json};

use crate::session::{CTRL, Session, effect_of, sample, window};

/// The sample as `effect.json`, and in the active tab `fire.json`, a variant of it.
fn with_variant(overrides: Json) -> Session {
    let mut session = Session::with(&sample());
    session.write("fire.json", json!({ "version": 1, "base": "effect.json", "overrides": overrides }).to_string());
    session.drop_file("fire.json");
    session.harness.state_mut().tab_mut().preview.playback.set_playing(false);
    session
}

fn overrides(session: &Session, file: &str) -> Json {
    serde_json::from_str::<Json>(&session.read(file)).expect("it is JSON")["overrides"].take()
}

fn from_row_menu(session: &mut Session, row: &str, item: &str) {
    session.node(Role::Label, row).click_secondary();
    session.settle();
    session.node(Role::MenuItem, item).click();
    session.settle();
}

#[test]
fn a_variant_is_made_saved_elsewhere_and_follows_its_base_saved_or_not() {
    let mut session = Session::with(&sample());
    session.run(Command::NewVariant);
    session.type_in("Size", "2");
    session.run(Command::Duplicate);
    session.write("hot/readme.txt", "");
    session.will_choose("hot/fire.json");
    session.run(Command::Save);
    assert!(session.read("hot/fire.json").contains("\"base\": \"../effect.json\""));
    let saved = overrides(&session, "hot/fire.json");
    let added = format!("emitters/+{}", session.emitter(1).id);
    assert_eq!(Vec::from_iter(saved.as_object().unwrap().keys()), ["name", "emitters/1/size", &added, "emitters"]);

    session.run(Command::OpenBase);
    session.type_in("Size", "7");
    session.type_in("Lifetime", "3");
    session.run(Command::NextTab);
    assert_eq!(
        [&session.emitter(0).size, &session.emitter(0).lifetime],
        [&Value::constant(2.0), &Value::constant(3.0)]
    );
    assert!(!session.document().is_modified());
    session.run(Command::Undo);
    session.run(Command::Undo);
    assert_eq!(
        [&session.emitter(0).size, &session.emitter(0).lifetime],
        [&Value::constant(7.0), &Value::constant(3.0)]
    );
}

#[test]
fn an_override_is_reverted_or_pushed_and_one_undo_takes_a_push_back_in_both_tabs() {
    let mut session = with_variant(json!({ "emitters/1/size": 2, "emitters/1/modules/drag/coefficient": 5 }));
    let sizes = |session: &Session| {
        let each = session.editor().tabs().iter().map(|tab| &tab.document.effect.emitter(1).unwrap().size);
        each.map(|size| size.as_constant().unwrap()[0]).collect::<Vec<_>>()
    };
    from_row_menu(&mut session, "Coefficient", "Revert to the base");
    assert_eq!(session.emitter(0).modules, effect_of(&sample()).emitter(1).unwrap().modules);
    from_row_menu(&mut session, "Size", "Push to the base");
    assert_eq!(sizes(&session), [2.0, 2.0]);
    session.run(Command::Save);
    assert_eq!(overrides(&session, "fire.json"), json!({}));
    session.run(Command::Undo);
    assert_eq!(sizes(&session), [0.5, 2.0]);
    session.run(Command::Redo);
    assert_eq!(sizes(&session), [2.0, 2.0]);
}

#[test]
fn a_base_that_changes_on_disk_is_followed_and_one_that_is_lost_stops_only_exports() {
    let mut session = with_variant(json!({ "emitters/1/size": 2 }));
    // A tab would hold on to the base when its file has gone.
    session.run(Command::PreviousTab);
    session.run(Command::CloseTab);
    session.write("effect.json", effect_of(&sample()).to_json().replace("Mist", "Thick fog"));
    session.wait_until("the base is read", |session| session.names().contains(&"Thick fog"));
    std::fs::remove_file(session.path("effect.json")).unwrap();
    session
        .wait_until("the loss is seen", |session| session.shows("The base cannot be read. effect.json: no such file"));
    session.run(Command::Export);
    assert!(session.shows("It is not whole"));
    session.press(Modifiers::NONE, Key::Escape);

    let mut again = Session::start(session.folder.clone(), Some("fire.json"), window());
    again.type_in("Duration", "9");
    again.run(Command::Save);
    assert_eq!(overrides(&again, "fire.json"), json!({ "duration": 9, "emitters/1/size": 2 }));
    again.write("found.json", effect_of(&sample()).to_json());
    again.will_choose("found.json");
    again.run(Command::ChooseBase);
    assert_eq!((&again.emitter(0).size, again.names().len()), (&Value::constant(2.0), 3));
}

/// What `fire.json` makes of its base, as both are saved.
fn saved_variant(session: &Session) -> Effect {
    let mut loader = motefx_presets::loader(Some(&session.path("fire.json")));
    loader.open(session.read("fire.json").as_bytes(), None).expect("it opens").effect
}

#[test]
fn overrides_of_what_a_base_has_lost_reach_nothing_that_it_gains_after_it_is_opened_again() {
    let mut session = Session::with(&sample());
    session.select("Mist", Modifiers::NONE);
    let mist = session.copy();
    // The base once had more items, a gravity and a noise.
    let gravity = session.emitter(0).modules[0].id;
    let graph = json!({ "nodes": [{ "type": "output", "name": "output" }] });
    session.write("effect.json", json!({ "version": 1, "emitters": [{ "renderer": { "graph": graph } }] }).to_string());
    let mut stale = json!({ format!("emitters/1/modules/{gravity}"): null });
    stale["emitters/1/renderer/graph/nodes/noise/cells"] = json!([9, 9, 9]);
    (2..20).for_each(|id| stale[format!("emitters/{id}/enabled")] = false.into());
    session.write("fire.json", json!({ "version": 1, "base": "effect.json", "overrides": stale }).to_string());
    session.write("part.json", sample().to_string());

    let mut session = Session::start(session.folder.clone(), Some("effect.json"), window());
    session.run(Command::AddModule);
    session.enter("gravity");
    session.press(Modifiers::NONE, Key::M);
    session.run(Command::AddNode);
    session.enter("noise");
    session.press(Modifiers::NONE, Key::M);
    session.select("Emitter", Modifiers::NONE);
    session.run(Command::Duplicate);
    session.send(Event::Paste(mist));
    session.run(Command::Group);
    session.will_choose("part.json");
    session.run(Command::AddPart);
    session.run(Command::Unpack);
    session.run(Command::Save);
    let nodes = session.emitter(0).renderer.material().and_then(|it| it.graph.as_ref()).map(|it| it.nodes.len());
    assert_eq!((session.names().len(), session.emitter(0).modules.len(), nodes), (8, 1, Some(2)));
    assert_eq!(&saved_variant(&session), session.effect());
}

#[test]
fn an_emitter_that_is_cut_and_pasted_back_keeps_its_overrides_and_a_namesake_does_not_get_them() {
    let mut session = with_variant(json!({ "emitters/3/lifetime": 9 }));
    session.run(Command::PreviousTab);
    session.select("Mist", Modifiers::NONE);
    let mist = session.cut();
    for (text, lifetime) in [(mist.replace("\"size\": 2", "\"size\": 3"), 1.5), (mist, 9.0)] {
        session.send(Event::Paste(text));
        session.run(Command::Save);
        let variant = saved_variant(&session);
        let last = variant.all_emitters().next_back().unwrap();
        assert_eq!((&*last.name, &last.lifetime), ("Mist", &Value::constant(lifetime)));
        session.run(Command::Delete);
    }
}

#[test]
fn what_a_variant_and_its_base_each_add_is_all_kept_in_order() {
    let mut session = with_variant(json!({}));
    let add_link = |session: &mut Session| {
        session.select("Mist", Modifiers::NONE);
        session.run(Command::AddModule);
        session.enter("sub-emitter");
    };
    add_link(&mut session);
    session.select("Mist", Modifiers::NONE);
    (0..5).for_each(|_| session.run(Command::Duplicate));
    session.run(Command::Save);
    // With no order of its own, it goes on following the base's.
    assert!(overrides(&session, "fire.json").get("emitters").is_none());
    assert_eq!(&saved_variant(&session), session.effect());
    session.run(Command::PreviousTab);
    add_link(&mut session);
    session.run(Command::NextTab);
    let types: Vec<_> = session.emitter(2).modules.iter().map(|module| module.kind.tag()).collect();
    assert_eq!(types, ["drag", "sub_emitter", "sub_emitter"]);
}

#[test]
fn a_base_cannot_become_a_variant_of_its_own_variant() {
    let mut session = with_variant(json!({}));
    session.run(Command::PreviousTab);
    session.will_choose("fire.json");
    session.run(Command::ChooseBase);
    assert!(session.shows("in a circle") && session.document().variant().is_none());
}

#[test]
fn unsaved_overrides_are_recovered_as_a_variant() {
    let mut session = with_variant(json!({ "emitters/9/size": 1 }));
    session.type_in("Size", "4");
    let folder = session.folder.clone();
    drop(session);
    let mut session = Session::start(folder, Some("effect.json"), window());
    session.click("Recover");
    session.run(Command::Save);
    assert_eq!(overrides(&session, "fire.json"), json!({ "emitters/1/size": 4, "emitters/9/size": 1 }));
}

#[test]
fn a_palette_recolours_in_one_step_or_makes_a_variant() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "color": "#2060ff" }] }));
    let is_red =
        |session: &Session| session.emitter(0).color.as_constant().is_some_and(|it| it[0] > 0.8 && it[2] < 0.1);
    for (button, tabs, steps) in [("Cancel", 1, 0), ("Apply", 1, 1), ("Make a variant", 2, 0)] {
        session.run(Command::Recolor);
        session.click("Fire");
        assert!(is_red(&session));
        session.click(button);
        assert_eq!(
            (is_red(&session), session.editor().tabs().len(), session.steps().len()),
            (button != "Cancel", tabs, steps)
        );
        session.run(Command::Undo);
    }
    assert!(session.document().variant().is_some() && !session.editor().tabs()[0].document.is_modified());
}

#[test]
fn a_sum_changes_each_selected_value_even_where_the_one_shown_stays() {
    let keys = |first: f32, last: f32| json!({ "keys": [{ "t": 0, "value": first }, { "t": 1, "value": last }] });
    let effect = |sizes: [Json; 3], heights: [f32; 3]| {
        let each = ["A", "B", "C"].into_iter().zip(sizes).zip(heights);
        let each =
            each.map(|((name, size), y)| json!({ "name": name, "size": size, "transform": { "position": [1, y, 0] } }));
        json!({ "version": 1, "emitters": Vec::from_iter(each) })
    };
    let mut session =
        Session::with(&effect([json!({ "min": 1, "max": 3 }), keys(2.0, 4.0), json!(0.6)], [2.0, 4.0, 0.0]));
    session.select("B", CTRL);
    session.select("C", CTRL);
    session.type_in("Size", "*0,5");
    session.type_in("Position Y", "*3");
    let halved = [json!({ "min": 0.5, "max": 1.5 }), keys(1.0, 2.0), json!(0.3)];
    assert_eq!(session.effect(), &effect_of(&effect(halved.clone(), [6.0, 12.0, 0.0])));
    session.type_in("Position Y", "-=1");
    assert_eq!((session.effect(), session.steps().len()), (&effect_of(&effect(halved, [5.0, 11.0, -1.0])), 3));
    session.select("C", Modifiers::NONE);
    session.type_in("Size", "/3+1");
    assert_eq!(session.emitter(2).size, Value::constant(1.1));
}
