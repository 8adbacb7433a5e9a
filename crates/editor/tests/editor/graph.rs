//! The panel of a material's graph, driven as a user drives it.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::HarnessBuilder;
use motefx_editor::Editor;
use motefx_editor::commands::Command;
use serde_json::{Value as Json, json};

use crate::session::{CTRL, Session, window};

fn drawn() -> HarnessBuilder<Editor> {
    window().with_size([1280.0, 720.0]).wgpu()
}

fn with_graph(window: HarnessBuilder<Editor>) -> Session {
    let nodes = json!([
        { "type": "ring", "name": "halo", "at": [-500, 0] },
        { "type": "multiply", "name": "dim", "a": "halo", "b": 0.5, "at": [-250, 0] },
        { "type": "output", "alpha": "dim" },
    ]);
    let emitters = json!([{ "name": "Glow", "renderer": { "graph": { "nodes": nodes } } }]);
    let mut session =
        Session::with_in(&json!({ "version": 1, "parameters": [{ "name": "heat" }], "emitters": emitters }), window);
    session.press(Modifiers::NONE, Key::M);
    session
}

fn nodes(session: &Session) -> Json {
    session.json()["emitters"][0]["renderer"]["graph"]["nodes"].clone()
}

fn pin(session: &Session, label: &str) -> Pos2 {
    session.node(Role::Button, label).rect().center()
}

fn wire(session: &mut Session, from: &str, to: &str) {
    let (from, to) = (pin(session, from), pin(session, to));
    session.drag(from, to - from);
}

/// Clicks a node on its picture.
fn select(session: &mut Session, name: &str) {
    let place = session.node(Role::Group, &format!("Node {name}")).rect().center_top() + vec2(0.0, 50.0);
    session.drag(place, vec2(0.0, 0.0));
}

#[test]
fn a_node_is_found_by_typing_and_linked_by_dragging() {
    let mut session = with_graph(window());
    let from = pin(&session, "Input color of output");
    session.drag(from, vec2(-30.0, 130.0));
    session.enter("voron");
    let name = nodes(&session)[3]["name"].as_str().unwrap().to_owned();
    assert_eq!([&nodes(&session)[3]["type"], &nodes(&session)[2]["color"]], ["voronoi", &name]);
    session.press(Modifiers::NONE, Key::F);
    wire(&mut session, &format!("Result of {name}"), "Input b of dim");
    wire(&mut session, &format!("Part z of {name}"), "Input width of halo");
    assert_eq!([&nodes(&session)[1]["b"], &nodes(&session)[0]["width"]], [&name, &format!("{name}.z")]);
    assert!(session.shows("given 3 numbers where it takes 1"));
    let linked = pin(&session, "Input b of dim");
    session.drag(linked, vec2(-25.0, 40.0));
    assert_eq!(nodes(&session)[1]["b"], Json::Null);
    assert_eq!(session.steps(), ["Unlink nodes", "Link nodes", "Link nodes", "Add voronoi"]);

    session.run(Command::AddNode);
    session.enter("heat");
    assert_eq!(nodes(&session)[4]["value"], json!({ "value": 1, "parameter": "heat" }));
    (0..5).for_each(|_| session.press(CTRL, Key::Z));
    assert!(!session.document().is_modified());
}

#[test]
fn a_cycle_shows_on_its_node_while_the_last_good_graph_plays() {
    let mut session = with_graph(drawn());
    session.wait_until("the previews", |session| session.editor().node_previews() == 3);
    let playing = session.editor().tab().preview.compiled.program.clone().expect("it plays");
    wire(&mut session, "Result of dim", "Input radius of halo");
    assert!(session.shows("The nodes form a cycle: halo -> dim -> halo."));
    assert!(std::sync::Arc::ptr_eq(
        session.editor().tab().preview.compiled.program.as_ref().expect("it plays"),
        &playing
    ));
}

#[test]
fn nodes_are_renamed_copied_and_deleted_with_their_links() {
    let mut session = with_graph(window());
    select(&mut session, "halo");
    session.type_in("Name", "my.ring");
    assert_eq!(nodes(&session)[1]["a"], "my_ring");
    select(&mut session, "dim");
    session.press(CTRL, Key::A);
    let copied = session.copy();
    session.send(Event::Paste(copied));
    let pasted = nodes(&session);
    assert_eq!(
        [&pasted[3]["name"], &pasted[4]["a"], &pasted[1]["a"], &pasted[2]["alpha"]],
        ["my_ring_2", "my_ring_2", "my_ring", "dim"]
    );
    session.press(Modifiers::NONE, Key::Delete);
    select(&mut session, "my_ring");
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!(
        (nodes(&session).as_array().map(Vec::len), &nodes(&session)[0]["a"], session.names()),
        (Some(2), &Json::Null, vec!["Glow"])
    );
}

#[test]
fn a_material_is_converted_shared_and_copied_back() {
    let mut session =
        Session::with(&json!({ "version": 1, "emitters": [{ "renderer": { "dissolve": {}, "order": 2 } }] }));
    session.run(Command::ConvertToGraph);
    let converted = session.json();
    assert!(converted["emitters"][0]["renderer"]["dissolve"].is_null() && session.has(Role::Group, "Node dissolve"));
    session.will_choose("burning.json");
    session.run(Command::SaveMaterial);
    session.wait_until("the file", |session| session.json()["emitters"][0]["renderer"]["file"] == "burning.json");
    assert!(session.read("burning.json").contains("\"dissolve\"") && nodes(&session).is_null());

    session.run(Command::OpenMaterial);
    for emitter in session.harness.state_mut().tab_mut().document.effect.all_emitters_mut() {
        emitter.materials_mut().for_each(|material| material.intensity = motefx_effect::Value::constant(7.0));
    }
    session.settle();
    session.run(Command::PreviousTab);
    let intensity = |session: &Session| {
        session.editor().tab().preview.compiled.program.as_ref()?.layers()[0].material.intensity.as_constant()
    };
    session.wait_until("the edit", |session| intensity(session).is_some_and(|found| found[0] == 7.0));
    session.run(Command::UnshareMaterial);
    assert_eq!(nodes(&session), converted["emitters"][0]["renderer"]["graph"]["nodes"]);
}

#[test]
fn the_selected_node_is_rendered_to_a_flipbook() {
    let mut session = with_graph(drawn());
    select(&mut session, "halo");
    session.run(Command::RenderTexture);
    session.type_in("Frames", "4");
    session.will_choose("halo.png");
    session.click("Save…");
    session.wait_until("the texture", |session| session.shows("Saved "));
    let sheet = image::open(session.path("halo.png")).expect("it is an image").into_luma8();
    // The ring's radius is 0.4 of a frame.
    assert_eq!((sheet.dimensions(), sheet[(384, 384)].0, sheet[(384 + 102, 384)].0), ((512, 512), [0], [255]));
}
