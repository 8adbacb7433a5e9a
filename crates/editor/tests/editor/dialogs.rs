//! The palette, the preset browser, and the import, bake and scale dialogs.

use std::collections::HashSet;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::{Effect, Value};
use serde_json::json;

use super::session::{CTRL, Session, sample, window};

const PIXI: &str = r#"{ "alpha": { "start": 1, "end": 0 }, "scale": { "start": 1, "end": 1 },
    "color": { "start": "ffffff", "end": "ffffff" }, "speed": { "start": 200, "end": 200 },
    "startRotation": { "min": 270, "max": 270 }, "lifetime": { "min": 1, "max": 1 }, "frequency": 0.1,
    "emitterLifetime": -1, "maxParticles": 100, "pos": { "x": 0, "y": 0 }, "spawnType": "point" }"#;

fn with_gpu() -> Session {
    Session::with_in(&sample(), window().with_size([1280.0, 720.0]).wgpu())
}

#[test]
fn every_command_is_in_a_menu_and_no_shortcut_is_shared() {
    let mut session = Session::with(&sample());
    let mut missing = Command::ALL.to_vec();
    for menu in "File Edit Project Effect Material Presets Playback View Backdrop Review Help".split(' ') {
        session.node(Role::Button, menu).click();
        session.settle();
        missing.retain(|command| !session.has(Role::MenuItem, command.label()));
        session.press(Modifiers::NONE, Key::Escape);
    }
    assert_eq!(missing, []);
    let mut seen = HashSet::new();
    assert!(Command::ALL.iter().flat_map(|command| command.shortcuts()).all(|shortcut| seen.insert(shortcut)));
}

#[test]
fn the_palette_runs_commands_and_its_letters_run_none() {
    let mut session = Session::with(&sample());
    session.press(CTRL, Key::K);
    session.press(Modifiers::NONE, Key::Space);
    session.enter("dupl");
    assert_eq!(session.names(), ["Rocket", "Rocket 2", "Stars", "Mist"]);
    assert!(!session.editor().tab().preview.playback.is_playing());
}

#[test]
fn the_browser_opens_presets_and_adds_their_emitters() {
    let fire = Effect::parse(motefx_presets::preset("fire").expect("it is a preset")).expect("it opens").effect;
    let mut session = Session::with(&sample());
    session.run(Command::BrowsePresets);
    session.send(Event::Text(fire.name.clone()));
    session.node(Role::ListBoxOption, &fire.name).click();
    session.settle();
    session.click("Add to my effect");
    assert_eq!(session.names().len(), 3 + fire.emitters.len());
    assert_eq!(session.editor().tab().preview.compiled.error.as_deref(), None);

    session.run(Command::SaveAsPreset);
    let own = session.effect().clone();
    session.run(Command::BrowsePresets);
    session.click("My presets");
    session.node(Role::ListBoxOption, "Effect").click();
    session.settle();
    session.click("Open");
    assert_eq!((session.effect(), session.document().path(), session.editor().tabs().len()), (&own, None, 2));
}

#[test]
fn a_thumbnail_is_drawn_and_plays_under_the_pointer() {
    let mut session = with_gpu();
    session.run(Command::SaveAsPreset);
    session.run(Command::BrowsePresets);
    session.click("My presets");
    let card = session.node(Role::ListBoxOption, "Effect").rect().shrink(30.0);
    let brightness = |session: &mut Session| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        session.harness.run_steps(3);
        let screen = session.harness.render().expect("it renders");
        let [x, y, width, height] = [card.left(), card.top(), card.width(), card.height()].map(|side| side as u32);
        let picture = image::imageops::crop_imm(&screen, x, y, width, height).to_image();
        picture.pixels().filter(|pixel| pixel[0] > 128).map(|pixel| u32::from(pixel[0])).sum::<u32>()
    };
    let still = (0..300).map(|_| brightness(&mut session)).find(|&sum| sum > 0).expect("the thumbnail appears");
    assert_eq!(brightness(&mut session), still);
    session.harness.hover_at(card.left_bottom() + egui::vec2(0.0, 20.0));
    assert!((0..300).any(|_| brightness(&mut session) != still));
}

#[test]
fn a_thumbnail_catches_a_short_flash() {
    let burst = json!({ "rate": 0, "bursts": [{ "time": 0.4, "count": 1 }] });
    let flash = json!({ "emission": burst, "lifetime": 0.08, "speed": 0, "size": 3, "color": "#00ff00" });
    let dust = json!({ "emission": { "rate": 200 }, "size": 0.01, "color": "#ff0000" });
    let effect = json!({ "version": 1, "camera": { "target": [0, 0, 0], "distance": 4 }, "emitters": [flash, dust] });
    let mut session = Session::with_in(&effect, window().with_size([1280.0, 720.0]).wgpu());
    session.run(Command::SaveAsPreset);
    session.run(Command::BrowsePresets);
    session.click("My presets");
    let middle = session.node(Role::ListBoxOption, "Effect").rect().center();
    let is_green = (0..300).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        session.harness.run_steps(3);
        let pixel = session.harness.render().expect("it renders")[(middle.x as u32, middle.y as u32)];
        pixel[1] > pixel[0].saturating_add(80)
    });
    assert!(is_green);
}

#[test]
fn a_dropped_foreign_effect_is_imported_with_options_and_a_report() {
    let mut session = Session::with(&sample());
    session.write("pixi.json", PIXI);
    session.drop_file("pixi.json");
    assert!(session.shows("Report") && session.shows("Stand-in"));
    assert_eq!(session.emitter(0).speed, Value::constant(2.0));
    session.type_in("Pixels per metre", "50");
    assert_eq!(session.emitter(0).speed, Value::constant(4.0));
    session.click("Import");
    assert!(session.document().is_modified() && session.document().path().is_none());

    session.will_choose("pixi.json");
    session.press(CTRL, Key::I);
    session.click("Cancel");
    assert_eq!(session.editor().tabs().len(), 2);
    session.write("notes.txt", "no effect");
    session.will_choose("notes.txt");
    session.press(CTRL, Key::I);
    assert!(session.shows("Cannot import"));
}

#[test]
fn a_folder_of_foreign_effects_is_searched_and_one_is_opened() {
    let mut session = Session::with(&sample());
    std::fs::create_dir(session.path("game")).unwrap();
    session.write("game/drip.json", PIXI);
    session.write("game/cut.pex", "<particleEmitterConfig");
    session.will_choose("game");
    session.run(Command::ImportFromFolder);
    session.wait_until("the folder is listed", |session| session.has(Role::ListBoxOption, "cut.pex"));
    session.type_in("Find an effect", "dri");
    session.wait_until("it is opened", |session| session.shows("Report"));
    assert!(!session.has(Role::ListBoxOption, "cut.pex") && session.shows("Stand-in"));
    assert_eq!(session.effect().name, "drip");
}

#[test]
fn the_bake_dialog_previews_and_writes_a_sheet() {
    let mut session = with_gpu();
    session.press(CTRL, Key::B);
    for (field, text) in [("Frames", "6"), ("Frame width", "32"), ("Frame height", "16"), ("Columns", "3")] {
        session.type_in(field, text);
    }
    session.wait_until("the preview plays", |session| session.shows("2 s at 3 frames a second"));
    session.write("sheet.atlas.json", "precious");
    session.will_choose("sheet.png");
    session.click("Bake…");
    session.wait_until("it asks about the atlas", |session| session.has(Role::Button, "Replace"));
    session.click("Replace");
    session
        .wait_until("it is baked", |session| !session.has(Role::Button, "Stop") && session.path("sheet.png").exists());
    let sheet = image::open(session.path("sheet.png")).expect("it is an image").into_rgba8();
    assert_eq!(sheet.dimensions(), (96, 32));
    assert!(sheet.pixels().any(|pixel| pixel[3] > 0));
}

#[test]
fn a_stopped_bake_writes_nothing() {
    let mut session = with_gpu();
    session.press(CTRL, Key::B);
    session.type_in("Frames", "1000");
    session.will_choose("long.png");
    session.click("Bake…");
    session.click("Stop");
    assert!(session.shows("Stopped baking") && session.has(Role::Button, "Bake…"));
    assert!(!session.path("long.png").exists());
}

#[test]
fn scaling_is_one_step_or_none() {
    let mut session = Session::with(&sample());
    for button in ["Cancel", "Apply"] {
        session.run(Command::Rescale);
        session.type_in("Size factor", "3");
        session.type_in("Time factor", "2");
        assert_eq!(session.json()["emitters"][0]["speed"], json!({ "min": 1.5, "max": 4.5 }));
        session.click(button);
        assert_eq!(session.document().is_modified(), button == "Apply");
    }
    assert_eq!(session.steps(), ["Scale or retime effect"]);
}

#[test]
fn help_shows_the_folder_of_the_log() {
    let mut session = Session::with(&sample());
    session.click("Help");
    session.click("Show the log file");
    assert!(session.path("config/logs/shown").exists() && session.shows("The log is in"));
}

#[test]
fn the_bake_dialog_spans_a_burst_and_leaves_a_sheets_columns_out_of_a_sequence() {
    let burst = json!({ "emission": { "bursts": [{ "count": 1 }] }, "lifetime": 0.3, "renderer": { "texture": null } });
    let effect = json!({ "version": 1, "duration": 3, "emitters": [burst] });
    let mut session = Session::with_in(&effect, window().with_size([1280.0, 720.0]).wgpu());
    session.press(CTRL, Key::B);
    for (field, text) in [("Frames", "3"), ("Frame width", "32"), ("Frame height", "32"), ("Columns", "3")] {
        session.type_in(field, text);
    }
    session.click("Format");
    session.click("PNG sequence");
    session.will_choose("hit.png");
    session.click("Bake…");
    session.wait_until("it is baked", |session| session.path("hit_002.png").exists());
    for frame in 0..3 {
        let image = image::open(session.path(&format!("hit_00{frame}.png"))).expect("it is an image").into_rgba8();
        assert!(image.pixels().any(|pixel| pixel[3] > 0), "frame {frame} is blank");
    }
}
