//! The project's panel, moving its files, and what returns on the next start.

use eframe::App;
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use motefx_editor::commands::Command;
use motefx_effect::{Asset, Value};
use serde_json::json;

use crate::session::{Session, png, sample, window};

/// A project in `game`, with its spell open.
fn studio() -> Session {
    let mut session = Session::with(&sample());
    let spell = json!({ "version": 1, "emitters": [{ "renderer": { "texture": "art/dot.png" } }] });
    session.write("game/art/dot.png", png([255; 4]));
    session.write("game/spell.json", spell.to_string());
    session.write("game/fire.json", json!({ "version": 1, "base": "spell.json" }).to_string());
    session.will_choose("game");
    session.run(Command::OpenProject);
    session.wait_until("the files are listed", |session| session.has(Role::ListBoxOption, "spell.json"));
    session.node(Role::ListBoxOption, "spell.json").click();
    session.settle();
    session.press(Modifiers::NONE, Key::Enter);
    session.harness.state_mut().tab_mut().preview.playback.set_playing(false);
    session
}

fn from_menu(session: &mut Session, file: &str, item: &str) {
    session.node(Role::ListBoxOption, file).click_secondary();
    session.settle();
    session.node(Role::MenuItem, item).click();
    session.settle();
}

fn texture(session: &Session) -> Asset {
    session.emitter(0).renderer.material().expect("it has one").texture.clone()
}

#[test]
fn a_rename_mends_files_open_tabs_and_their_history_and_is_undone_in_turn() {
    let mut session = studio();
    session.type_in("Size", "3");
    session.click("Folder art");
    from_menu(&mut session, "art/dot.png", "Rename or move…");
    session.enter("soft");
    assert!(session.read("game/spell.json").contains("art/soft.png") && session.path("game/art/soft.png").is_file());
    assert_eq!(
        (texture(&session), &session.emitter(0).size),
        (Asset::File("art/soft.png".into()), &Value::constant(3.0))
    );
    session.run(Command::MoveFile);
    session.enter("ice/bolt");
    assert!(session.read("game/fire.json").contains("ice/bolt.json"));
    assert!(session.document().path().is_some_and(|path| path.ends_with("ice/bolt.json")));
    session.run(Command::Save);
    assert!(!session.document().is_modified() && session.read("game/ice/bolt.json").contains("../art/soft.png"));

    session.run(Command::Undo);
    session.run(Command::Undo);
    assert!(session.path("game/art/dot.png").is_file() && !session.path("game/ice").exists());
    assert!(!session.document().is_modified() && session.read("game/fire.json").contains("\"spell.json"));
    session.run(Command::Undo);
    assert_eq!(
        (texture(&session), &session.emitter(0).size),
        (Asset::File("art/dot.png".into()), &Value::constant(0.2))
    );
    session.run(Command::Redo);
    session.run(Command::Redo);
    assert_eq!(texture(&session), Asset::File("art/soft.png".into()));
}

#[test]
fn a_search_and_a_list_of_uses_go_through_subfolders_and_only_what_is_in_view_is_built() {
    let mut session = studio();
    (0..300).for_each(|index| session.write(&format!("game/many/{index}.json"), r#"{ "version": 1, "emitters": [] }"#));
    session
        .wait_until("they are found", |session| session.editor().project().is_some_and(|it| it.files().len() == 303));
    session.type_in("Find a file", "many");
    let cards = |session: &Session| session.harness.query_all_by_role(Role::ListBoxOption).count();
    assert!((10..40).contains(&cards(&session)), "{}", cards(&session));
    session.click("Clear the search");
    session.type_in("Find a file", "dot");
    from_menu(&mut session, "art/dot.png", "Where is this used?");
    assert!(session.has(Role::ListBoxOption, "spell.json") && session.has(Role::ListBoxOption, "fire.json"));
    assert_eq!(cards(&session), 2);
}

#[test]
fn a_check_lists_what_is_wrong_and_a_pack_takes_what_has_changed() {
    let mut session = studio();
    session.write("game/bad.json", r#"{ "version": 1, "emitters": [{ "sise": 1 }] }"#);
    session.run(Command::CheckProject);
    session.wait_until("it is done", |session| session.shows("2 checked, 0 unchanged, 1 failed"));
    assert!(session.shows("bad.json: line 1: emitters[0].sise: unknown key"));
    session.click("Close");
    std::fs::remove_file(session.path("game/bad.json")).unwrap();
    session.will_choose("pack");
    for summary in ["2 packed, 0 unchanged", "0 packed, 2 unchanged"] {
        session.run(Command::PackProject);
        session.wait_until("it is done", |session| session.shows(summary));
        session.click("Close");
    }
    assert!(!session.read("pack/fire.json").contains("\"base\""));
    session.run(Command::UndoBuild);
    assert!(session.shows("The last pack is undone") && !session.path("pack").exists());
}

/// The project, just packed into `pack`, with the dialog still open.
fn packed() -> Session {
    let mut session = studio();
    session.will_choose("pack");
    session.run(Command::PackProject);
    session.wait_until("it is done", |session| session.shows("2 packed"));
    session
}

#[test]
fn the_dialog_undoes_its_pack_unless_a_file_or_the_journal_has_changed() {
    let mut session = packed();
    let (journal, spell) = ("game/.motefx/last.journal", "pack/spell.json");
    let whole = [journal, spell].map(|name| std::fs::read(session.path(name)).unwrap());
    session.write(spell, "edited");
    session.click("Undo");
    assert!(session.shows("has changed since the pack") && session.path("pack/fire.json").is_file());
    session.press(Modifiers::NONE, Key::Escape);
    session.write(spell, &whole[1]);
    session.write(journal, &whole[0][1..]);
    session.run(Command::UndoBuild);
    assert!(session.shows("is damaged") && session.path("pack/fire.json").is_file());

    let mut session = packed();
    session.click("Undo");
    assert!(session.shows("The last pack is undone") && !session.shows("2 packed") && !session.path("pack").exists());
}

#[test]
fn a_pack_that_was_cut_short_is_taken_back_when_the_project_opens() {
    for (is_edited, notice) in [(false, "has been taken back"), (true, "edited since, and are left as they are")] {
        let first = packed();
        // As it is left by a kill just before the last step.
        let [last, unfinished] = ["last", "unfinished"].map(|name| first.path(&format!("game/.motefx/{name}.journal")));
        std::fs::rename(last, unfinished).unwrap();
        if is_edited {
            first.write("pack/spell.json", "edited");
        }
        let session = Session::start(first.folder.clone(), Some("game"), window());
        assert!(session.shows("was cut short") && session.shows(notice));
        assert_eq!(
            ["fire", "spell"].map(|name| session.path(&format!("pack/{name}.json")).exists()),
            [false, is_edited]
        );
    }
}

#[test]
fn tabs_views_playheads_swatches_and_the_project_return() {
    let mut session = studio();
    session.click("Colour");
    session.type_in("Saturation percent", "100");
    session.type_in("Hue degrees", "120");
    session.click("Keep this colour");
    assert_eq!(session.json()["emitters"][0]["color"], "#00ff00");
    session.press(Modifiers::NONE, Key::Escape);
    session.run(Command::Save);
    session.run(Command::PreviousTab);
    session.select("Mist", Modifiers::NONE);
    session.run(Command::ViewTop);
    session.harness.state_mut().tab_mut().preview.playback.seek(4.5);
    session.settle();
    let camera = session.editor().tab().preview.camera.clone();
    session.harness.state_mut().on_exit();

    let mut next = Session::start(session.folder.clone(), None, window());
    let (tab, titles) =
        (next.editor().tab(), Vec::from_iter(next.editor().tabs().iter().map(|it| it.document.title())));
    assert_eq!((titles, &tab.preview.camera), (vec!["effect".to_owned(), "spell".to_owned()], &camera));
    assert_eq!(
        (tab.preview.playback.time(), tab.preview.playback.playhead(), &tab.document.selection.items),
        (4.5, 0.5, &vec![3])
    );
    next.wait_until("the project is back", |session| session.has(Role::ListBoxOption, "fire.json"));
    next.click("Colour");
    next.click("Kept colour #00ff00");
    assert_eq!(next.json()["emitters"][2]["color"], "#00ff00");
}

#[test]
fn a_decal_comes_with_a_floor_and_a_new_trail_fades_and_glows_as_its_particles_do() {
    let mut session = Session::with(&json!({ "version": 1, "emitters": [{ "renderer": { "blend": "additive" } }] }));
    session.run(Command::AddModule);
    session.enter("trail");
    let trail = &session.json()["emitters"][0]["modules"][0];
    assert_eq!((&trail["blend"], &trail["tint"][3]["color"]), (&json!("additive"), &json!("#ffffff00")));
    session.run(Command::AddEmitter);
    session.enter("decal");
    assert!(session.effect().display.floor && session.names().contains(&"Scorch"));
}

#[test]
fn the_tree_keeps_the_selection_in_view_as_it_moves() {
    let emitters: Vec<_> = (0..60).map(|index| json!({ "name": format!("E{index}") })).collect();
    let mut session =
        Session::with_in(&json!({ "version": 1, "emitters": emitters }), window().with_size([1400.0, 600.0]));
    (0..40).for_each(|_| session.harness.state_mut().run(Command::MoveDown));
    session.harness.run_steps(20);
    assert!((100.0..600.0).contains(&session.node(Role::TreeItem, "E0").rect().center().y));
}

#[test]
fn sounds_and_models_go_from_the_project_into_the_effect_and_names_sort_by_their_numbers() {
    let mut session = studio();
    // A triangle 180 units high, all on one joint.
    let numbers = [0.0_f32, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 180.0, 0.0].into_iter().chain([0.0; 12]).chain([0.25; 12]);
    session.write("game/hero.bin", Vec::from_iter(numbers.flat_map(f32::to_le_bytes)));
    let accessors = [(0, "VEC3"), (36, "VEC4"), (84, "VEC4")].map(
        |(at, shape)| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": shape }),
    );
    let hero = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }], "nodes": [{}, { "mesh": 0, "skin": 0 }],
        "skins": [{ "joints": [0] }], "accessors": accessors, "bufferViews": [{ "buffer": 0, "byteLength": 132 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] }],
        "buffers": [{ "uri": "hero.bin", "byteLength": 132 }],
    });
    session.write("game/hero.gltf", hero.to_string());
    ["game/hit_2.wav", "game/hit_10.wav"].into_iter().for_each(|name| session.write(name, ""));
    session.wait_until("they are listed", |session| session.editor().project().is_some_and(|it| it.files().len() == 6));
    let [second, tenth] = ["hit_2.wav", "hit_10.wav"].map(|name| session.node(Role::ListBoxOption, name).rect().min);
    assert!((second.y, second.x) < (tenth.y, tenth.x));
    from_menu(&mut session, "hit_2.wav", "Add on a cue at the playhead");
    assert_eq!(session.effect().cues[0].sound, Asset::File("hit_2.wav".into()));
    from_menu(&mut session, "hero.gltf", "Add as a character or a prop");
    from_menu(&mut session, "hero.gltf", "Add as a level");
    let models = session.effect().backdrop.models.iter().map(|model| (model.size, model.solid));
    assert_eq!(Vec::from_iter(models), [(0.01, false), (1.0, true)]);
}
