//! Cut, copy and paste.

use egui::accesskit::Role;
use egui::{Event, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::Effect;
use serde_json::{Value as Json, json};

use super::session::{Session, effect_of, png, sample, window};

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
fn a_cut_emitter_takes_the_children_that_are_its_alone() {
    let mut session = Session::with(&sample());
    let cut = session.cut();
    assert_eq!(session.names(), ["Mist"]);
    session.send(Event::Paste(cut));
    let mut moved = effect_of(&sample());
    moved.emitters.rotate_right(1);
    assert_eq!((session.effect(), session.steps()), (&moved, vec!["Paste emitters", "Cut emitter"]));

    session.select("Rocket", Modifiers::NONE);
    session.run(Command::Duplicate);
    session.cut();
    assert_eq!(session.effect(), &moved, "the first rocket still needs its stars");
}

#[test]
fn a_cut_module_moves_to_another_emitter() {
    let mut session = Session::with(&sample());
    session.node(Role::ListBoxOption, "Gravity").click();
    session.settle();
    let cut = session.cut();
    session.select("Mist", Modifiers::NONE);
    session.send(Event::Paste(cut));
    let tags = |index| session.emitter(index).modules.iter().map(|module| module.kind.tag()).collect::<Vec<_>>();
    assert_eq!([tags(0), tags(2)], [["drag", "sub_emitter"], ["drag", "gravity"]]);
    assert_eq!(session.steps(), ["Paste module", "Cut module"]);
}

/// Replaces, removes or repeats one part of `json`.
fn damage_part(json: &mut Json, random: &mut fastrand::Rng) {
    let deeper = random.u8(..8) > 0;
    match json {
        Json::Array(items) if deeper && !items.is_empty() => {
            let index = random.usize(..items.len());
            match random.u8(..12) {
                0 => drop(items.remove(index)),
                1 => items.extend(vec![items[index].clone(); [1, 70, 1100][random.usize(..3)]]),
                _ => damage_part(&mut items[index], random),
            }
        }
        Json::Object(fields) if !fields.is_empty() => {
            let key = random.choice(fields.keys().cloned().collect::<Vec<_>>()).expect("there are some");
            if deeper { damage_part(&mut fields[&key], random) } else { drop(fields.remove(&key)) }
        }
        Json::Number(_) if deeper => {
            *json = json!(random.choice([0.0, -1.0, 1.0, 1e-40, 3600.0, 4294967295.0, 3e38, -3e38, 1e300]));
        }
        _ => {
            let odd = [json!(null), json!([]), json!({}), json!(""), json!("module"), json!("bezier"), json!("火\0")];
            *json = random.choice(odd).expect("there are some");
        }
    }
}

fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    if random.u8(..8) == 0 {
        let [from, to] = [(); 2].map(|()| text.floor_char_boundary(random.usize(..=text.len())));
        return [&text[..from], &text[to..]].concat();
    }
    let mut json = serde_json::from_str(text).expect("what is copied is JSON");
    (0..random.u8(1..3)).for_each(|_| damage_part(&mut json, random));
    json.to_string()
}

/// Copies what is selected and pastes it, damaged in many ways. Whatever is taken must be fit to save.
fn paste_damaged(mut session: Session, seed: u64) {
    let (copied, original) = (session.copy(), session.effect().clone());
    let (mut random, mut taken) = (fastrand::Rng::with_seed(seed), 0);
    for _ in 0..200 {
        let text = damaged(&copied, &mut random);
        session.harness.event(Event::Paste(text.clone()));
        session.harness.run_steps(2);
        let saved = Effect::parse(session.effect().to_json().as_bytes());
        assert!(saved.is_ok(), "{saved:?} after pasting {text}");
        if session.effect() != &original {
            taken += 1;
            session.harness.state_mut().tab_mut().document.undo();
            assert_eq!(session.effect(), &original, "after pasting {text}");
        }
    }
    assert!((10..190).contains(&taken), "{taken} were taken, so one of the two ways went untried");
}

/// An editor with the thing called `label` clicked.
fn with_selected(role: Role, label: &str) -> Session {
    let keys = json!([{ "t": 0.2, "value": 1, "interpolation": "bezier", "out": 2 }, { "t": 1, "value": 3 }]);
    let effect = json!({ "version": 1, "parameters": [{ "name": "heat", "type": "number" }], "emitters": [
        { "name": "Jet", "speed": { "keys": keys }, "size": { "value": 1, "parameter": "heat" }, "modules": [
            { "type": "size_over_life", "curve": keys },
            { "type": "color_over_life" },
            { "type": "sub_emitter", "emitter": "Spark" }] },
        { "name": "Spark" }
    ] });
    let mut session = Session::with_in(&effect, window().allow_missing_glyphs());
    session.node(role, label).click();
    session.settle();
    session
}

#[test]
fn damaged_emitters_are_refused_or_made_sound() {
    paste_damaged(with_selected(Role::TreeItem, "Jet"), 1);
}

#[test]
fn damaged_modules_are_refused_or_made_sound() {
    paste_damaged(with_selected(Role::ListBoxOption, "Sub-emitter"), 2);
}

#[test]
fn damaged_keys_are_refused_or_made_sound() {
    paste_damaged(with_selected(Role::ListItem, "Jet Speed track"), 3);
}

#[test]
fn damaged_curves_and_gradients_are_refused_or_made_sound() {
    paste_damaged(with_selected(Role::Button, "Curve"), 4);
    paste_damaged(with_selected(Role::Button, "Gradient"), 5);
}
