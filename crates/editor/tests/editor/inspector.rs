//! The rows that are generated from the declarations.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};
use motefx_editor::commands::Command;
use motefx_editor::{parse_number, sentence_case};
use motefx_effect::model::{Emitter, ModuleKind, Parameter, ParameterKind, Renderer, Shape};
use motefx_effect::param::{Param, Record};
use motefx_effect::{Asset, Effect, Value};
use serde_json::json;

use super::session::{CTRL, Session, png, sample, window};

/// Switches on every optional group, gives every list an item, and collects the label of every field.
fn unfold(record: &mut dyn Record, labels: &mut Vec<String>) {
    labels.extend(record.as_choice().map(|_| "Type".to_owned()));
    record.visit(&mut |info, param| match param {
        // These have panels, menus or dialogs of their own.
        _ if info.internal || ["emitters", "modules", "attachments", "bakes"].contains(&info.name) => {}
        Param::Group(group) => unfold(group, labels),
        // Each is one row, under its number.
        Param::List(_) if info.name == "points" => labels.extend(["Points", "Point 1"].map(String::from)),
        Param::Optional(list) | Param::List(list) => {
            labels.push(sentence_case(info.name));
            if list.count() == 0 {
                list.add();
            }
            for index in 0..list.count() {
                unfold(list.item(index).expect("it is in range"), labels);
            }
        }
        _ => labels.push(sentence_case(info.name)),
    });
}

#[track_caller]
fn assert_rows(session: &mut Session, effect: Effect, selected: Option<u32>, labels: &[String]) {
    let document = &mut session.harness.state_mut().tab_mut().document;
    *document.effect = effect;
    document.selection.select(selected);
    session.settle();
    let closed = |node: &egui_kittest::kittest::AccessKitNode| {
        let is_fold =
            node.role() == Role::DisclosureTriangle || node.label().is_some_and(|name| name.starts_with("More "));
        is_fold && node.toggled() == Some(egui::accesskit::Toggled::False)
    };
    loop {
        // All in one frame, where the harness would take a frame for each.
        let clicks = Vec::from_iter(session.harness.query_all(by().predicate(closed)).map(|fold| {
            let (target_node, target_tree) = fold.accesskit_node().locate();
            let action = egui::accesskit::Action::Click;
            egui::Event::AccessKitActionRequest(egui::accesskit::ActionRequest {
                action,
                target_node,
                target_tree,
                data: None,
            })
        }));
        if clicks.is_empty() {
            break;
        }
        session.harness.input_mut().events.extend(clicks);
        session.harness.run_steps(2);
    }
    for label in labels {
        let shown = session.harness.query_all(by().role(Role::Label).label(label)).count();
        let declared = labels.iter().filter(|other| *other == label).count();
        assert!(shown >= declared, "{label} is declared {declared} times and shown {shown}");
    }
}

#[test]
fn every_declared_field_has_a_row() {
    let mut session = Session::with_in(&sample(), window().with_size([1400.0, 12_000.0]));
    for (index, shape) in Shape::VARIANTS.iter().enumerate() {
        let (mut emitter, mut labels) = (Emitter::default(), Vec::new());
        emitter.shape = Shape::from_tag(shape.tag).expect("it is a shape");
        emitter.renderer =
            Renderer::VARIANTS.get(index).and_then(|own| Renderer::from_tag(own.tag)).unwrap_or_default();
        unfold(&mut emitter, &mut labels);
        for variant in ModuleKind::VARIANTS.iter().skip(index).step_by(Shape::VARIANTS.len()) {
            let (mut kind, mut own) = (ModuleKind::from_tag(variant.tag).expect("it is a module"), Vec::new());
            unfold(&mut kind, &mut own);
            // A module's type is its heading.
            labels.extend(own.into_iter().skip(1));
            emitter.modules.push(kind.into());
        }
        let mut effect = Effect::default();
        let ids = effect.insert_items(None, 0, vec![emitter.into()]);
        assert_rows(&mut session, effect, Some(ids[0]), &labels);
    }
    assert!(Renderer::VARIANTS.len() <= Shape::VARIANTS.len(), "the loop above must reach every renderer");

    let (mut effect, mut labels) = (Effect::default(), Vec::new());
    for variant in ParameterKind::VARIANTS {
        let mut parameter = Parameter::default();
        (parameter.name, parameter.kind) =
            (variant.tag.into(), ParameterKind::from_tag(variant.tag).expect("it is one"));
        effect.parameters.push(parameter);
    }
    unfold(&mut effect, &mut labels);
    assert_rows(&mut session, effect, None, &labels);
}

#[test]
fn fields_take_either_decimal_mark_and_refuse_nonsense() {
    let mut session = Session::with(&sample());
    for (typed, size) in
        [("0,2", 0.2), ("0.3", 0.3), ("1,5*2 m", 3.0), ("NaN", 3.0), ("1/0", 3.0), ("big", 3.0), ("-4", 0.0)]
    {
        session.type_in("Size", typed);
        assert_eq!(session.emitter(0).size, Value::constant(size), "after typing {typed}");
    }
    assert_eq!(session.steps(), ["Change size"; 4]);
}

#[test]
fn sums_follow_the_usual_order() {
    for (text, value) in
        [("1+2*3", 7.0), ("8/2/2", 2.0), ("1-2-3", -4.0), ("2*-3", -6.0), ("1e-3", 0.001), ("−,5", -0.5)]
    {
        assert_eq!(parse_number(text), Some(value), "{text}");
    }
}

#[test]
fn typed_text_goes_to_the_emitter_that_it_was_typed_for() {
    let mut session = Session::with(&sample());
    session.click("Size");
    session.send(Event::Text("7".into()));
    session.select("Mist", Modifiers::NONE);
    assert_eq!([&session.emitter(0).size, &session.emitter(2).size], [&Value::constant(7.0), &Value::constant(2.0)]);
}

#[test]
fn a_range_opens_about_its_value_and_never_turns_inside_out() {
    let mut session = Session::with(&sample());
    session.click("Random size");
    assert_eq!(session.emitter(0).size, Value::range(0.375, 0.625));
    session.type_in("Size min", "2");
    assert_eq!(session.emitter(0).size, Value::range(2.0, 2.0));
    session.type_in("Size max", "1");
    assert_eq!(session.emitter(0).size, Value::range(1.0, 1.0));
    session.click("Random speed");
    assert_eq!(session.emitter(0).speed, Value::constant(2.0));
}

#[test]
fn keys_are_set_at_the_playhead_on_the_emitters_clock() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "timing": { "delay": 0.5 }, "size": 1 }] }));
    for (playhead, size) in [(0.5, None), (2.0, Some("3"))] {
        session.harness.state_mut().tab_mut().preview.playback.seek(playhead);
        session.settle();
        match size {
            None => session.click("Key size"),
            Some(size) => session.type_in("Size", size),
        }
    }
    assert_eq!(
        session.json()["emitters"][0]["size"],
        json!({ "keys": [{ "t": 0, "value": 1 }, { "t": 1.5, "value": 3 }] })
    );
}

#[test]
fn a_colour_keyed_between_keys_is_saved_as_it_is_edited() {
    let color = json!({ "keys": [{ "t": 0, "color": "#000000" }, { "t": 3, "color": "#ff8001" }] });
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "color": color }] }));
    session.harness.state_mut().tab_mut().preview.playback.seek(1.0);
    session.settle();
    session.click("Key colour");
    session.click("Colour");
    let pad = session.control("Saturation and brightness").rect();
    session.drag(pad.center(), vec2(17.0, -23.0));
    assert_eq!(session.steps(), ["Change colour", "Key colour"]);
    assert_eq!(&Effect::parse(session.effect().to_json().as_bytes()).expect("it opens").effect, session.effect());
}

#[test]
fn a_row_resets_and_a_search_finds_what_is_tucked_away() {
    let mut session = Session::with(&sample());
    session.node(Role::Label, "Size").hover();
    session.settle();
    session.click("Reset size");
    assert_eq!(session.emitter(0).size, Emitter::default().size);

    assert!(!session.has(Role::SpinButton, "Near fade"));
    session.press(CTRL, Key::F);
    session.send(Event::Text("near f".into()));
    assert!(session.has(Role::SpinButton, "Near fade") && !session.has(Role::SpinButton, "Size"));
}

#[test]
fn a_binding_follows_its_parameter_through_a_rename_and_a_deletion() {
    let mut session = Session::with(&sample());
    session.node(Role::Label, "Size").hover();
    session.settle();
    session.click("Bind size to a named parameter");
    session.click("New parameter");
    session.type_in("Try size", "1,5");
    assert_eq!(
        session.editor().tab().preview.playback.inputs.parameters.get("size").copied(),
        Some([1.5, 0.0, 0.0, 0.0])
    );

    session.select("Effect settings", Modifiers::NONE);
    session.type_in("Name", "power");
    assert_eq!(session.emitter(0).size.parameter.as_deref(), Some("power"));
    session.type_in("Max", "0.5");
    assert_eq!(session.json()["parameters"][0]["default"], json!(0.5));
    session.click("Delete parameter 1");
    assert_eq!(session.emitter(0).size, Value::constant(0.5));
    assert_eq!(session.editor().tab().preview.compiled.error.as_deref(), None);
}

#[test]
fn several_emitters_are_edited_together() {
    let mut unrelated = sample();
    unrelated["emitters"][0]["modules"][2] = json!({ "type": "wind" });
    let mut session = Session::with(&unrelated);
    session.select("Stars", Modifiers::NONE);
    session.select("Mist", CTRL);
    session.select("Rocket", CTRL);
    session.type_in("Position Y", "2");
    session.type_in("Coefficient", "5");
    let emitters = &session.json()["emitters"];
    assert_eq!(emitters[1]["transform"]["position"], json!([4, 2, 0]), "the other axes stay each emitter's own");
    assert_eq!(emitters[2]["transform"]["position"], json!([0, 2, 0]));
    assert_eq!([&emitters[0]["modules"][1]["coefficient"], &emitters[2]["modules"][0]["coefficient"]], [5, 5]);
    assert_eq!(emitters[2]["size"], 2, "what was not touched is not copied");
}

#[test]
fn modules_are_added_switched_off_moved_and_deleted() {
    let mut session = Session::with(&sample());
    let tags =
        |session: &Session| session.emitter(0).modules.iter().map(|module| module.kind.tag()).collect::<Vec<_>>();
    session.click("Add module…");
    session.enter("color over");
    session.click("Drag on");
    assert!(!session.emitter(0).modules[1].enabled);
    let [from, to] = ["Drag", "Gravity"].map(|title| session.node(Role::ListBoxOption, title).rect().center());
    session.drag(from, to - from);
    assert_eq!(tags(&session), ["drag", "gravity", "sub_emitter", "color_over_life"]);
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!(tags(&session), ["gravity", "sub_emitter", "color_over_life"]);
    assert_eq!(session.steps(), ["Delete module", "Move module", "Switch off drag", "Add colour over life"]);
}

#[test]
fn a_sub_emitter_is_not_offered_a_cycle_and_can_make_its_child() {
    let mut session = Session::with(&sample());
    session.select("Stars", Modifiers::NONE);
    session.run(Command::AddModule);
    session.enter("sub-emitter");
    session.node(Role::ComboBox, "Emitter").click();
    session.settle();
    assert!(session.has(Role::MenuItem, "Mist") && !session.has(Role::MenuItem, "Rocket"));
    session.click("New emitter");
    assert_eq!(session.json()["emitters"][1]["modules"][0]["emitter"], "Child");
}

#[test]
fn a_sheets_name_sets_up_its_flipbook() {
    let mut session = Session::with(&sample());
    session.click("Texture");
    session.enter("smoke 8x8");
    let renderer = &session.json()["emitters"][0]["renderer"];
    assert_eq!(
        (&renderer["texture"], &renderer["flipbook"]),
        (&json!("builtin:smoke_8x8"), &json!({ "columns": 8, "rows": 8 }))
    );

    session.write("art/own_3x2.png", png([255; 4]));
    session.will_choose("art/own_3x2.png");
    session.click("Texture");
    session.click("From file…");
    let material = session.emitter(0).renderer.material().expect("it draws");
    assert_eq!(material.texture, Asset::File("art/own_3x2.png".into()));
    assert_eq!(material.flipbook.as_ref().map(|sheet| [sheet.columns, sheet.rows]), Some([3, 2]));
}

#[test]
fn changing_the_particle_type_keeps_the_material() {
    let renderer = json!({ "type": "billboard", "texture": "builtin:star", "blend": "additive" });
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "renderer": renderer }] }));
    session.harness.get(by().role(Role::ComboBox).value("Billboard")).click();
    session.settle();
    session.click("Point sprite");
    let expected = json!({ "type": "point_sprite", "texture": "builtin:star", "blend": "additive" });
    assert_eq!(session.json()["emitters"][0]["renderer"], expected);
}

#[test]
fn a_level_curve_is_typed_as_one_number() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "renderer": { "type": "ring" } }] }));
    session.type_in("Outer radius throughout", "0.75");
    let Renderer::Ring(ring) = &session.emitter(0).renderer else { panic!("it is no ring") };
    assert_eq!([0.0, 0.5, 1.0].map(|t| ring.outer_radius.min.sample(t)[0]), [0.75; 3]);
    assert_eq!(session.steps(), ["Change outer radius"]);
}

#[test]
fn a_driver_stays_with_its_layer_when_layers_are_moved_and_deleted() {
    let layers = json!([{ "combine": "add" }, { "combine": "screen" }]);
    let renderer =
        json!({ "layers": layers, "drivers": [{ "input": "life", "target": "layer_strength", "layer": 2 }] });
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "renderer": renderer }] }));
    let drivers = |session: &Session| {
        let material = session.emitter(0).renderer.material().expect("it draws");
        material.drivers.iter().map(|driver| driver.layer).collect::<Vec<_>>()
    };
    session.click("Move layer 2 up");
    assert_eq!(
        (&session.json()["emitters"][0]["renderer"]["layers"][0]["combine"], drivers(&session)),
        (&json!("screen"), vec![1])
    );
    session.click("Delete layer 1");
    assert!(drivers(&session).is_empty());
}
