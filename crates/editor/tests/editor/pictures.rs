//! The main panels, compared with the images in `tests/snapshots`. Run with `UPDATE_SNAPSHOTS=1` to replace those.

use egui::Modifiers;
use egui_kittest::{Harness, SnapshotOptions, image_snapshot_options};
use serde_json::json;

use super::session::{Session, sample};

/// The left, top, width and height of each panel in the window, as it is first laid out.
const EMITTERS: [u32; 4] = [0, 34, 248, 260];
const VIEWPORT: [u32; 4] = [249, 34, 398, 340];
const INSPECTOR: [u32; 4] = [649, 34, 351, 340];
const TIMELINE: [u32; 4] = [0, 377, 647, 199];

#[test]
fn the_main_panels_look_as_they_should() {
    let mut effect = sample();
    effect["camera"] = json!({ "target": [0, 1, 0], "distance": 8, "yaw": 30, "pitch": 15 });
    effect["emitters"][2]["size"] = json!({ "keys": [{ "t": 0, "value": 0.2 }, { "t": 1.5, "value": 0.6 }] });
    let window = Harness::builder().with_size([1000.0, 600.0]).with_render_cursor(false).wgpu();
    let mut session = Session::with_in(&effect, window);
    session.select("Mist", Modifiers::NONE);
    session.harness.state_mut().tab_mut().preview.playback.seek(1.0);
    session.harness.remove_cursor();
    session.wait_until("the count is plotted", |session| !session.editor().tab().preview.stats.counts.live.is_empty());
    session.wait_until("the cost is counted", |session| !session.editor().tab().preview.budget.is_counting());
    session.settle();
    let window = session.harness.render().expect("it renders");
    // Drivers round edges differently, most of all the grid's.
    for (name, [left, top, width, height], pixels) in [
        ("emitters", EMITTERS, 10),
        ("inspector", INSPECTOR, 10),
        ("timeline", TIMELINE, 10),
        ("viewport", VIEWPORT, 100),
    ] {
        let panel = image::imageops::crop_imm(&window, left, top, width, height).to_image();
        image_snapshot_options(&panel, name, &SnapshotOptions::new().threshold(2.0).max_failed_pixels(pixels));
    }
}
