//! Frame rates, pivots, trimming and directions.

use image::imageops::{crop_imm, replace};
use image::{Rgba, RgbaImage};
use motefx_bake::{Baked, Pivot, Settings};
use serde_json::{Value as Json, json};

use crate::support::{baked, rising, saved, seen_box, small, square, try_bake, with, write};

fn written(baked: &Baked) -> (RgbaImage, Json) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    write(baked, &folder.path().join("a.png")).expect("it is written");
    let atlas = std::fs::read(folder.path().join("a.atlas.json")).expect("there is an atlas");
    let sheet = image::open(folder.path().join("a.png")).expect("there is a sheet");
    (sheet.into_rgba8(), serde_json::from_slice(&atlas).expect("it is JSON"))
}

#[test]
fn a_frame_rate_takes_the_frames_that_a_game_would_show() {
    let late = square(json!({ "emission": { "bursts": [{ "time": 0.13, "count": 1 }] }, "lifetime": 0.5 }));
    let at_ten = baked(&late, Settings { frame_rate: Some(10.0), ..saved() });
    assert_eq!(at_ten.times.iter().map(|time| (time * 1e6).round()).collect::<Vec<_>>(), [2e5, 3e5, 4e5, 5e5, 6e5]);
    assert_eq!(written(&at_ten).1["meta"]["frameRate"], 10.0);

    let looping = with(square(json!({})), json!({ "looping": true, "duration": 1.25 }));
    let closed = baked(&looping, Settings { frame_rate: Some(3.0), looped: true, ..saved() });
    assert_eq!((closed.times.len(), closed.frame_seconds, closed.loop_cycles), (4, 0.3125, Some(1)));
    assert!(closed.notes.iter().any(|note| note.contains("3.200 a second")), "{:?}", closed.notes);

    let too_many = Settings { frame_rate: Some(1000.0), end: Some(5.0), ..saved() };
    assert!(try_bake(&late, &too_many, &mut |_| true).is_err_and(|error| error.to_string().contains("5000 frames")));
}

#[test]
fn trimmed_frames_go_back_together_as_the_atlas_says() {
    let growing = json!([{ "type": "size_over_life", "curve": [{ "t": 0, "value": 0 }, { "t": 1, "value": 2 }] }]);
    let mut effect = rising();
    effect["emitters"][0]["modules"] = growing;
    let settings =
        Settings { start: Some(0.0), end: Some(1.0), padding: Some(1), pivot: Some(Pivot::Origin), ..saved() };
    let whole = baked(&effect, settings.clone());
    let (sheet, atlas) = written(&baked(&effect, Settings { trim: true, ..settings }));
    assert!(sheet.width() * sheet.height() < 32 * 32);
    // The square is 0, 4, 8 and 12 pixels wide, and the last is cut by the frame's edge.
    for (index, size) in [[1, 1], [4, 4], [8, 8], [12, 10]].into_iter().enumerate() {
        let entry = &atlas["frames"][format!("a_00{index}.png")];
        let numbers = |key: &str| ["x", "y", "w", "h"].map(|part| entry[key][part].as_u64().expect("a number") as u32);
        let ([x, y, w, h], [left, top, ..]) = (numbers("frame"), numbers("spriteSourceSize"));
        assert_eq!(
            ([w, h], &entry["trimmed"], &entry["sourceSize"]),
            (size, &json!(true), &json!({ "w": 32, "h": 32 }))
        );
        assert_eq!([&entry["pivot"], &entry["anchor"]], [&json!({ "x": 0.5, "y": 0.5 }); 2]);
        let mut frame = RgbaImage::new(32, 32);
        replace(&mut frame, &*crop_imm(&sheet, x, y, w, h), left.into(), top.into());
        let seen = |pixel: &Rgba<u8>| (pixel[3] > 0).then_some(pixel.0);
        assert!(frame.pixels().map(seen).eq(whole.frames[index].pixels().map(seen)), "frame {index}");
    }
}

#[test]
fn an_atlas_has_a_pivot_only_when_one_is_asked_for() {
    let entry =
        |pivot| written(&baked(&rising(), Settings { pivot, frames: 1, ..saved() })).1["frames"]["a_000.png"].take();
    assert_eq!((&entry(None)["pivot"], &entry(None)["anchor"]), (&Json::Null, &Json::Null));
    assert_eq!(entry(Some(Pivot::BOTTOM))["pivot"], json!({ "x": 0.5, "y": 1.0 }));
}

#[test]
fn directions_turn_the_effect_anticlockwise_about_its_origin() {
    let aside = square(json!({ "size": 0.25, "transform": { "position": [0.5, 0, 0] } }));
    let middles = |baked: &Baked| {
        let boxes = baked.frames.iter().step_by(2).map(|frame| seen_box(frame).expect("it shows"));
        boxes.map(|[left, top, right, bottom]| [(left + right) / 2, (top + bottom) / 2]).collect::<Vec<_>>()
    };
    let settings = Settings { directions: 4, frames: 2, ..saved() };
    let flat = baked(&aside, settings.clone());
    assert_eq!(middles(&flat), [[24, 16], [16, 8], [8, 16], [16, 24]]);
    let (sheet, atlas) = written(&flat);
    assert_eq!((sheet.dimensions(), &atlas["meta"]["directions"]), ((64, 128), &json!([0.0, 90.0, 180.0, 270.0])));
    assert_eq!(atlas["animations"]["a_1"], json!(["a_002.png", "a_003.png"]));

    // From straight above, a quarter turn takes +X to -Z, which is up the picture.
    let mut above = aside;
    above["camera"] = with(above["camera"].take(), json!({ "projection": "orthographic", "pitch": 90 }));
    assert_eq!(middles(&baked(&above, settings)), [[24, 16], [16, 8], [8, 16], [16, 24]]);
    let fitted = baked(&above, Settings { directions: 4, frames: 1, ..small() });
    let boxes: Vec<_> = fitted.frames.iter().map(|frame| seen_box(frame).expect("it shows")).collect();
    assert!(boxes.iter().flatten().all(|edge| (1..32).contains(edge)) && boxes[0][2] >= 29, "{boxes:?}");
}
