//! PNG at 16 bits, EXR, and effects that blend in sRGB.

use std::path::Path;

use exr::prelude::read_first_rgba_layer_from_file;
use motefx_bake::{Alpha, Depth, Format, RenderSettings, Settings};
use motefx_effect::Color;
use serde_json::json;

use crate::support::*;

fn exr_pixel(path: &Path, x: usize, y: usize) -> [f32; 4] {
    let keep =
        move |kept: &mut [f32; 4], place: exr::math::Vec2<usize>, (red, green, blue, alpha): (f32, f32, f32, f32)| {
            if (place.x(), place.y()) == (x, y) {
                *kept = [red, green, blue, alpha];
            }
        };
    let file = read_first_rgba_layer_from_file(path, |_, _| [f32::NAN; 4], keep).expect("it is an EXR");
    file.layer_data.channel_data.pixels
}

fn png_pixel(path: &Path, x: u32, y: u32) -> [f32; 4] {
    let image = image::open(path).expect("it is a PNG");
    image.as_rgba16().expect("it has 16 bits")[(x, y)].0.map(|sample| f32::from(sample) / 65535.0)
}

#[track_caller]
fn assert_within(found: [f32; 4], expected: [f32; 4], tolerance: f32) {
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance), "{found:?}");
}

#[test]
fn sixteen_bits_hold_what_lies_between_two_bytes() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (faint, path) = (square(json!({ "color": "#ff0000", "opacity": 0.006 })), folder.path().join("a.png"));
    write(&baked(&faint, Settings { depth: Depth::Sixteen, padding: Some(1), ..saved() }), &path)
        .expect("it is written");
    assert_within(png_pixel(&path, 34 + 17, 17), [1.0, 0.0, 0.0, 0.006], 1e-3);
    assert_within([png_pixel(&path, 34 + 17, 17)[3]; 4], [0.006; 4], 5e-5);

    let on_black = RenderSettings { depth: Depth::Sixteen, background: Some(Color([0, 0, 0, 255])), ..picture(&[0.5]) };
    render_to(&faint, on_black, &path);
    assert_within(png_pixel(&path, 16, 16), [1.055 * 0.006_f32.powf(1.0 / 2.4) - 0.055, 0.0, 0.0, 1.0], 2e-4);
}

#[test]
fn an_exr_holds_premultiplied_light_past_white_with_no_tone_mapping() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let bright =
        square(json!({ "color": "#ff8000", "opacity": 0.5, "renderer": { "texture": null, "intensity": 10 } }));
    let (effect, path) =
        (with(bright, json!({ "display": { "tone_mapping": "filmic" } })), folder.path().join("a.exr"));
    let expected = [5.0, 5.0 * 0.215_86, 0.0, 0.5];
    render_to(&effect, RenderSettings { depth: Depth::Exr, ..picture(&[0.5]) }, &path);
    assert_within(exr_pixel(&path, 16, 16), expected, 0.005);
    assert_eq!(exr_pixel(&path, 0, 0), [0.0; 4]);

    let sheet = baked(&effect, Settings { depth: Depth::Exr, supersample: Some(2), ..saved() });
    write(&sheet, &path).expect("it is written");
    assert_within(exr_pixel(&path, 48, 48), expected, 0.005);
    assert_eq!(sheet.alpha(), Alpha::Premultiplied);
    assert!(write(&sheet, &folder.path().join("a.png")).is_err_and(|error| error.to_string().contains(".exr")));
}

#[test]
fn a_deep_sequence_replaces_its_own_frames_and_no_others() {
    for (depth, ending) in [(Depth::Sixteen, "png"), (Depth::Exr, "exr")] {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let path = |name: &str| folder.path().join(name).with_extension(ending);
        let bake = |frames| {
            write(&baked(&rising(), Settings { format: Format::Sequence, depth, frames, ..saved() }), &path("a"))
        };
        bake(4).and_then(|()| bake(2)).expect("both are written");
        assert_eq!(["a_001", "a_002"].map(|name| path(name).exists()), [true, false]);
        std::fs::copy(path("a_000"), path("a_002")).expect("it is copied");
        assert!(bake(3).is_err());
    }
}

#[test]
fn only_what_can_hold_a_depth_takes_it() {
    let gif = Settings { format: Format::Gif, depth: Depth::Sixteen, ..small() };
    let straight = Settings { alpha: Some(Alpha::Straight), depth: Depth::Exr, ..small() };
    assert!(
        gif.check().is_err_and(|why| why.contains("8 bits")) && straight.check().is_err_and(|why| why.contains("EXR"))
    );
}

#[test]
fn an_srgb_effect_bakes_the_values_that_were_blended() {
    let (red, blue) = (json!({ "color": "#ff0000", "opacity": 0.5 }), json!({ "color": "#0000ff", "opacity": 0.5 }));
    // The left edge of both runs down the middle of a pixel.
    let place = json!({ "transform": { "position": [1.0 / 32.0, 0, 0] } });
    let effect = squares([with(red, place.clone()), with(blue, place)]);
    let effect = with(effect, json!({ "display": { "blend_space": "srgb" } }));
    let sheet = baked(&effect, Settings { supersample: Some(2), ..saved() });
    let drawn = rendered(&effect, picture(&[0.5]));
    for image in [&sheet.frames[0], &drawn] {
        assert_within(image[(16, 16)].0.map(f32::from), [85.0, 0.0, 170.0, 191.0], 1.0);
        assert_within(image[(8, 16)].0.map(f32::from), [85.0, 0.0, 170.0, 95.6], 1.0);
    }
    assert_eq!((sheet.alpha(), &atlas_meta(&sheet)["blendSpace"]), (Alpha::Straight, &json!("srgb")));
    let premultiplied = baked(&effect, Settings { alpha: Some(Alpha::Premultiplied), ..saved() });
    assert_within(premultiplied.frames[0][(16, 16)].0.map(f32::from), [63.75, 0.0, 127.5, 191.25], 1.0);
}

#[test]
fn edges_are_smooth_by_default_but_not_in_pixel_art() {
    for (filter, is_smooth) in [("smooth", true), ("nearest", false)] {
        let renderer = json!({ "texture": "builtin:pixel_coin_4x2", "filter": filter, "flipbook": { "rows": 2 } });
        let sheet =
            baked(&square(json!({ "rotation": 20, "renderer": renderer })), Settings { supersample: None, ..saved() });
        assert_eq!(sheet.frames[0].pixels().any(|pixel| (1..255).contains(&pixel[3])), is_smooth, "{filter}");
    }
}
