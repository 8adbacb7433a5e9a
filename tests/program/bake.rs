//! `bake` on the command line. The baker's own tests are in its crate.

use image::RgbaImage;
use image::imageops::crop_imm;
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// One still, plain square, 1 m wide, that lives for the effect's 1 s, in a flat view 2 m high. `keys` replace its own.
pub fn square(keys: Json) -> Json {
    let mut emitter = json!({
        "emission": { "bursts": [{ "count": 1 }] },
        "shape": { "type": "cone", "angle": 0 },
        "lifetime": 1, "speed": 0, "size": 1,
        "renderer": { "texture": null },
    });
    keys.as_object().into_iter().flatten().for_each(|(key, value)| emitter[key] = value.clone());
    let camera = json!({ "target": [0, 0, 0], "distance": 1, "field_of_view": 90, "projection": "2d" });
    json!({ "version": 1, "duration": 1, "looping": false, "camera": camera, "emitters": [emitter] })
}

/// The left, top, right and bottom of the pixels that are not transparent.
pub fn seen_box(image: &RgbaImage) -> Option<[u32; 4]> {
    let boxes = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 8).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// A square a quarter of the view wide that rises through a quarter of it each quarter of a second.
fn rising() -> Json {
    square(json!({ "size": 0.5, "speed": 2, "transform": { "position": [0, -0.75, 0] }, "color": "#ff0000" }))
}

#[test]
fn a_sheet_runs_row_by_row_and_its_atlas_says_where() {
    let sandbox = Sandbox::with(&rising());
    let options = "--frames 4 --columns 3 --size 48x32 --padding 2 --start 0 --end 1 --camera saved";
    let run = sandbox.run(&format!("bake effect.json -o up.png {options}")).succeeds();
    assert!(run.stdout == "up.png\nup.atlas.json\n" && !run.stderr.contains("warning"), "{run:?}");
    let (sheet, atlas) =
        (sandbox.image("up.png"), serde_json::from_slice::<Json>(&sandbox.read("up.atlas.json")).unwrap());
    assert_eq!((sheet.dimensions(), &atlas["meta"]["size"]), ((156, 72), &json!({ "w": 156, "h": 72 })));
    assert_eq!((&atlas["meta"]["image"], &atlas["meta"]["frameRate"]), (&json!("up.png"), &json!(4.0)));
    assert_eq!(atlas["animations"], json!({ "up": ["up_000.png", "up_001.png", "up_002.png", "up_003.png"] }));
    for (frame, [x, y]) in (0..).zip([[2, 2], [54, 2], [106, 2], [2, 38]]) {
        let entry = &atlas["frames"][format!("up_00{frame}.png")];
        assert_eq!(entry["frame"], json!({ "x": x, "y": y, "w": 48, "h": 32 }));
        assert_eq!(
            seen_box(&crop_imm(&sheet, x, y, 48, 32).to_image()),
            Some([20, 24 - 8 * frame, 28, 32 - 8 * frame])
        );
    }
    assert_eq!(sheet[(26, 35)].0, [255, 0, 0, 255], "padding repeats the edge");
}

#[test]
fn with_no_options_all_of_the_effect_is_in_the_frame() {
    let sandbox = Sandbox::with(&square(json!({ "size": 9 })));
    sandbox.run("bake effect.json -o big.png --frames 1 --size 64x64").succeeds();
    let [left, top, right, bottom] = seen_box(&sandbox.image("big.png")).unwrap();
    assert!([left, top, 64 - right, 64 - bottom].iter().all(|margin| (1..=4).contains(margin)));
}

#[test]
fn the_ending_chooses_the_format() {
    let sandbox = Sandbox::with(&rising());
    for (output, file, mark) in [
        ("a.GIF", "a.GIF", &b"GIF89a"[..]),
        ("a.apng", "a.apng", b"acTL"),
        ("b.png --format apng", "b.png", b"acTL"),
        ("c --format sequence", "c_001.png", b"PNG"),
    ] {
        sandbox.run(&format!("bake effect.json --frames 2 --size 8x8 --camera saved -o {output}")).succeeds();
        assert!(sandbox.read(file).windows(mark.len()).any(|bytes| bytes == mark), "{output}");
    }
}

#[test]
fn another_programs_atlas_is_replaced_only_by_force() {
    let sandbox = Sandbox::with(&rising());
    let theirs = br#"{ "frames": {}, "meta": { "app": "Another packer", "image": "ui.png" } }"#;
    sandbox.write("ui.atlas.json", theirs);
    let line = "bake effect.json -o ui.png --frames 1 --size 8x8 --camera saved";
    sandbox.run_without_gpu(line).fails(1, "ui.atlas.json").fails(1, "--force");
    assert!(sandbox.read("ui.atlas.json") == theirs && !sandbox.path("ui.png").exists());
    sandbox.run(&format!("{line} --force")).succeeds();
    sandbox.run(line).succeeds();
    assert!(sandbox.read("ui.atlas.json") != theirs);
}

#[test]
fn a_loop_of_several_durations_says_how_many() {
    let sandbox = Sandbox::with(&square(json!({ "timing": { "period": 3 } })));
    let run = sandbox.run("bake effect.json -o a.png --frames 3 --size 8x8 --camera saved --loop").succeeds();
    assert!(run.stderr.contains("the loop is 3 durations long"), "{run:?}");
}

#[test]
fn saved_bakes_run_together_or_by_name_and_options_take_their_place() {
    let mut effect = rising();
    effect["bakes"] = json!([
        { "name": "ui", "width": 8, "height": 8, "frame_rate": 4, "span": { "end": 1 }, "framing": "fill" },
        { "name": "clip", "format": "gif", "width": 8, "height": 8, "frames": 2, "framing": "fill" },
    ]);
    let sandbox = Sandbox::with(&effect);
    assert_eq!(
        sandbox.run("bake effect.json").succeeds().stdout,
        "effect_ui.png\neffect_ui.atlas.json\neffect_clip.gif\n"
    );
    assert_eq!(sandbox.image("effect_ui.png").dimensions(), (16, 16));
    sandbox.run("bake effect.json --saved ui --columns 4 -o row.png").succeeds();
    assert_eq!(sandbox.image("row.png").dimensions(), (32, 8));
    sandbox.run("bake effect.json --saved uii").fails(2, "\"ui\"");
    sandbox.run("bake preset:fire").fails(2, "--output");
    sandbox.run("bake effect.json -o a.png").fails(2, "--frames or --fps");
}

#[test]
fn any_effect_can_be_baked_as_pixel_art() {
    let sandbox = Sandbox::with(&square(json!({ "color": "#e02010" })));
    sandbox.write("two.hex", "ff0000\n0000ff\n");
    let line = "bake effect.json -o a.png --frames 1 --palette two.hex --outline #000080";
    sandbox.run(line).fails(2, "--pixels-per-metre");
    sandbox.run(&format!("{line} --pixels-per-metre 4")).succeeds();
    let frame = sandbox.image("a.png");
    assert_eq!((frame.dimensions(), frame[(3, 3)].0, frame[(1, 3)].0), ((8, 8), [255, 0, 0, 255], [0, 0, 255, 255]));
}
