//! Comparing versions, and picking a seed.

use egui::{Key, Pos2, vec2};
use motefx_editor::commands::Command;
use motefx_effect::{Color, Value};
use serde_json::{Value as Json, json};

use super::{Session, open_with_gpu};

/// A square of this colour that fills the view from 1 s on.
fn flood(color: Json) -> Json {
    let emission = json!({ "bursts": [{ "time": 1, "count": 1 }] });
    let square =
        json!({ "emission": emission, "speed": 0, "size": 99, "color": color, "renderer": { "texture": null } });
    json!({ "version": 1, "camera": { "projection": "2d" }, "display": { "background": "#000000" }, "emitters": [square] })
}

impl Session {
    fn in_view(&self, x: f32, y: f32) -> Pos2 {
        self.rect("Viewport").lerp_inside(vec2(x, y))
    }

    fn colors_at<const N: usize>(&mut self, places: [(f32, f32); N]) -> [[u8; 3]; N] {
        let image = self.harness.render().expect("it is drawn");
        places
            .map(|(x, y)| self.in_view(x, y))
            .map(|at| std::array::from_fn(|c| image.get_pixel(at.x as u32, at.y as u32)[c]))
    }

    fn paint(&mut self, color: [u8; 4]) {
        self.edit(|effect| effect.emitter_mut(1).expect("it is there").color = Value::constant(Color(color)));
        self.settle();
    }
}

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const SIDES: [(f32, f32); 2] = [(0.3, 0.6), (0.7, 0.6)];

#[test]
fn the_saved_file_a_snapshot_and_another_tab_share_the_playhead_and_a_wipe_moves() {
    let mut session = open_with_gpu(flood(json!("#ff0000")));
    session.tap(Key::G);
    session.paint([0, 255, 0, 255]);
    session.click_on("Compare");
    session.click_on("Compare with the saved file");
    assert_eq!(session.colors_at(SIDES), [[0; 3]; 2]);
    session.scrub(1.5);
    assert_eq!(session.colors_at(SIDES), [RED, GREEN]);

    session.run(Command::TakeSnapshot);
    session.paint([0, 0, 255, 255]);
    session.click_on("Compare by a wipe");
    assert_eq!(session.colors_at(SIDES), [GREEN, BLUE]);
    session.drag_to(session.in_view(0.5, 0.6), session.in_view(0.8, 0.6));
    assert_eq!(session.colors_at([SIDES[1], (0.9, 0.6)]), [GREEN, BLUE]);
    let pictures = session.editor().pictures_shown();
    session.harness.run_steps(5);
    assert_eq!(session.editor().pictures_shown(), pictures, "paused, it draws nothing");

    session.write("other.json", flood(json!("#ff0000")).to_string());
    session.drop_file("other.json");
    session.playback_mut().set_playing(false);
    session.playback_mut().seek(1.5);
    session.run(Command::CompareWithTab);
    session.enter("effect");
    assert_eq!(session.colors_at(SIDES), [BLUE, RED]);
    session.click_on("End the review");
    assert_eq!(session.colors_at(SIDES), [RED; 2]);
}

#[test]
fn a_seed_that_is_picked_looks_as_its_cell_did() {
    let mut session = open_with_gpu(flood(json!({ "min": "#000000", "max": "#ffffff" })));
    session.tap(Key::G);
    session.scrub(1.5);
    session.run(Command::ShowSeeds);
    session.click_on("More seeds");
    let [own, first, second] = session.colors_at([(0.2, 0.2), (0.2, 0.45), (0.5, 0.45)]);
    assert!(own != first && first != second && session.shows("Seed 1, in use"));
    session.clicks_at(session.in_view(0.5, 0.45), 1);
    assert_eq!((session.effect().seed, session.steps()), (13, vec!["Pick a seed"]));
    assert_eq!(session.colors_at(SIDES), [second; 2]);
}

#[test]
fn the_dialog_writes_a_video() {
    let mut session = open_with_gpu(flood(json!("#ff0000")));
    session.run(Command::WriteVideo);
    for (field, text) in [("Video width", "32"), ("Video height", "16"), ("Frame rate", "2")] {
        session.type_in(field, text);
    }
    session.will_choose("clip");
    session.click("Write…");
    session.wait_until("it is written", |session| session.shows("Wrote clip.mp4"));
    assert_eq!(&std::fs::read(session.path("clip.mp4")).unwrap()[4..8], b"ftyp");
}
