//! Saved bakes and pixel art in the window.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use motefx_editor::commands::Command;
use serde_json::{Value as Json, json};

use super::session::{CTRL, Session, window};

fn open(effect: &Json) -> Session {
    Session::with_in(effect, window().with_size([1100.0, 820.0]).with_render_cursor(false).wgpu())
}

#[test]
fn a_bake_is_saved_in_the_effect_and_written_beside_it() {
    let burst = json!({ "emission": { "bursts": [{ "count": 1 }] }, "lifetime": 0.5, "renderer": { "texture": null } });
    let camera = json!({ "projection": "2d" });
    let mut session =
        open(&json!({ "version": 1, "looping": false, "emitters": [burst], "camera": camera, "pixel_art": {} }));
    session.press(CTRL, Key::B);
    session.click("Save these settings as a new bake");
    for (field, text) in [("Bake name", "ui"), ("Bake folder", "sprites"), ("Frame rate", "4"), ("Directions", "2")] {
        session.type_in(field, text);
    }
    session.click("Trim frames");
    let saved = json!([{ "name": "ui", "folder": "sprites", "frame_rate": 4, "trim": true, "directions": 2 }]);
    assert_eq!(session.json()["bakes"], saved);
    session.click("Bake all");
    session.wait_until("it is baked", |session| session.shows("Baked effect_ui.png and 1 more"));
    let atlas: Json = serde_json::from_str(&session.read("sprites/effect_ui.atlas.json")).unwrap();
    assert_eq!(atlas["animations"]["effect_ui_1"], json!(["effect_ui_002.png", "effect_ui_003.png"]));
    assert!(!session.has(Role::Button, "Bake all"));
    (0..6).for_each(|_| session.run(Command::Undo));
    assert!(!session.document().is_modified());
}

#[test]
fn the_viewport_shows_the_pixels_of_the_bake() {
    let sparks = json!({
        "emission": { "bursts": [{ "count": 25 }] }, "shape": { "type": "sphere", "radius": 0.1 }, "speed": 1.7,
        "size": { "min": 0.1, "max": 0.5 }, "color": "#ff9030", "renderer": { "blend": "additive", "intensity": 2 },
    });
    let mut session = open(&json!({
        "version": 1, "looping": false, "emitters": [sparks], "display": { "background": "#000080", "bloom": 1 },
        "camera": { "target": [0.13, 0.21, 0], "distance": 7, "yaw": 30, "pitch": 20 },
        "pixel_art": { "frame_rate": 4, "dither": 0.5, "outline": {} },
        "bakes": [{ "name": "a", "frames": 1, "span": { "start": 0.5, "end": 0.75 } }],
    }));
    session.write("fire.hex", "1c1018\n7a1a26\nf2701f\nffe46e\n");
    session.run(Command::EffectSettings);
    session.press(CTRL, Key::F);
    session.enter("palette");
    session.will_choose("fire.hex");
    session.click("Palette");
    session.click("From file…");
    assert_eq!(session.json()["pixel_art"]["palette"], "fire.hex");
    session.press(Modifiers::NONE, Key::Escape);
    [Command::ToggleGrid, Command::ToggleGizmos].into_iter().for_each(|command| session.run(command));
    session.harness.state_mut().tab_mut().preview.playback.seek(0.7);
    session.harness.remove_cursor();
    session.settle();
    let (window, viewport) = (session.harness.render().unwrap(), session.harness.get_by_label("Viewport").rect());
    session.run(Command::Bake);
    session.click("Bake");
    session.wait_until("it is baked", |session| session.path("effect_a.atlas.json").exists());
    let baked = image::open(session.path("effect_a.png")).unwrap().into_rgba8();

    // The camera shows 2 * 7 * tan 20° metres, and each pixel is enlarged by the whole number that still does.
    let zoom = (viewport.height() / (14.0 * 20_f32.to_radians().tan() * 16.0)) as u32;
    let middle = viewport.shrink2(viewport.size() * egui::vec2(0.12, 0.2));
    let inside = |x: u32, y: u32| middle.contains(egui::pos2(x as f32, y as f32));
    let shown = window.enumerate_pixels().filter(|(x, y, pixel)| inside(*x, *y) && pixel.0 == [0x1c, 0x10, 0x18, 255]);
    let [left, top] = shown.fold([u32::MAX; 2], |[left, top], (x, y, _)| [left.min(x), top.min(y)]);
    assert!(zoom > 2 && baked.pixels().filter(|pixel| pixel[3] > 0).count() > 200);
    // The bake has a clear pixel round its outline.
    for (x, y, pixel) in baked.enumerate_pixels() {
        let expected = if pixel[3] == 0 { [0, 0, 128, 255] } else { pixel.0 };
        for inset in [0, zoom - 1] {
            let at = (left + x * zoom - zoom + inset, top + y * zoom - zoom + inset);
            assert_eq!(window[at].0, expected, "pixel {x}, {y}");
        }
    }
}
