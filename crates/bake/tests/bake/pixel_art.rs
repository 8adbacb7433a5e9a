//! Pixel art: its grid, its colours, its outline and its steps.

use std::collections::BTreeSet;

use image::RgbaImage;
use motefx_bake::{RenderSettings, Settings};
use serde_json::{Value as Json, json};

use crate::support::{atlas_meta, baked, picture, rendered, saved, seen_box, small, square, with};

fn as_pixels(effect: Json, art: Json) -> Json {
    with(effect, json!({ "pixel_art": with(json!({ "pixels_per_metre": 16 }), art) }))
}

fn fitted() -> Settings {
    Settings { fitted_sides: [true; 2], ..small() }
}

fn colors<'a>(images: impl IntoIterator<Item = &'a RgbaImage>) -> BTreeSet<[u8; 4]> {
    images.into_iter().flat_map(|image| image.pixels().map(|pixel| pixel.0)).collect()
}

fn solid(image: &RgbaImage) -> usize {
    image.pixels().filter(|pixel| pixel[3] == 255).count()
}

fn spark() -> Json {
    square(json!({
        "emission": { "bursts": [{ "count": 30 }] }, "shape": { "type": "sphere", "radius": 0.1 }, "speed": 1.3,
        "size": 0.35, "color": "#ff9030", "modules": [{ "type": "opacity_over_life" }],
        "renderer": { "blend": "additive", "intensity": 2 },
    }))
}

#[test]
fn a_spark_of_48_pixels_has_only_the_palettes_colours() {
    let settings = Settings { size: [48, 48], frames: 6, ..Settings::default() };
    assert!(colors(&baked(&spark(), settings.clone()).frames).len() > 500);
    let art = json!({ "palette": "builtin:fire_8", "dither": 0.5, "outline": { "color": "#000000" } });
    let found = colors(&baked(&as_pixels(spark(), art), settings).frames);
    let palette = [0x1c1018, 0x4a3a44, 0x7a1a26, 0xc7302a, 0xf2701f, 0xffb030, 0xffe46e, 0xfffbe6_u32];
    let allowed: BTreeSet<_> =
        palette.map(|code| (code << 8 | 0xff).to_be_bytes()).into_iter().chain([[0; 4]]).collect();
    assert!(found.is_subset(&allowed) && found.len() > 5, "{found:?}");
}

#[test]
fn the_frame_is_just_large_enough_and_the_origin_is_on_a_corner() {
    let effect = square(json!({ "size": 0.5, "color": "#4080c0", "transform": { "position": [0.5, 0.25, 0] } }));
    let plain = baked(&as_pixels(effect.clone(), json!({})), fitted());
    assert_eq!((plain.frames[0].dimensions(), seen_box(&plain.frames[0])), ((10, 10), Some([1, 1, 9, 9])));
    assert_eq!(colors(&plain.frames), [[0; 4], [0x40, 0x80, 0xc0, 255]].into());
    let meta = atlas_meta(&plain);
    assert_eq!((&meta["origin"], &meta["pixelsPerMetre"]), (&json!({ "x": -3.0, "y": 9.0 }), &json!(16.0)));

    for (corners, count) in [(false, 64 + 4 * 8), (true, 100)] {
        let art = json!({ "outline": { "color": "#102030", "corners": corners } });
        let frame = &baked(&as_pixels(effect.clone(), art), fitted()).frames[0];
        assert_eq!((frame.dimensions(), solid(frame), frame[(1, 5)].0), ((12, 12), count, [0x10, 0x20, 0x30, 255]));
    }
    let cut = baked(&as_pixels(effect, json!({})), Settings { size: [4, 4], ..small() });
    assert!(cut.warnings.iter().any(|warning| warning.contains("covers 8x8 pixels")), "{:?}", cut.warnings);
}

#[test]
fn snapping_keeps_a_particle_smaller_than_a_pixel_in_sight() {
    // It is half a pixel wide, and rises along the line between two columns.
    let speck = square(json!({ "size": 0.03125, "speed": 0.37 }));
    let counts = |snap| {
        let settings = Settings { frames: 6, start: Some(0.0), end: Some(0.9), ..saved() };
        baked(&as_pixels(speck.clone(), json!({ "snap": snap })), settings).frames.iter().map(solid).collect::<Vec<_>>()
    };
    assert_eq!((counts(true), counts(false)), (vec![1; 6], vec![0; 6]));
}

#[test]
fn alpha_is_cut_at_the_threshold_or_dithered_in_proportion() {
    let frame = |opacity: f32, art| {
        baked(&as_pixels(square(json!({ "opacity": opacity })), art), Settings { frames: 1, ..saved() })
            .frames
            .remove(0)
    };
    assert_eq!([0.45, 0.55].map(|opacity| solid(&frame(opacity, json!({ "alpha_threshold": 0.5 })))), [0, 256]);
    assert_eq!([0.25, 0.75].map(|opacity| solid(&frame(opacity, json!({ "dither": 1 })))), [64, 192]);
    assert_eq!(frame(0.2, json!({ "hard_alpha": false }))[(16, 16)].0, [255, 255, 255, 51]);
}

#[test]
fn time_moves_in_steps_and_a_render_enlarges_by_a_whole_number() {
    let effect = as_pixels(square(json!({ "size": 0.25, "speed": 1 })), json!({ "frame_rate": 4 }));
    // The saved camera would show 2.2 pixels for each of the art's.
    let at = |time| seen_box(&rendered(&effect, RenderSettings { size: [70, 70], ..picture(&[time]) }));
    assert_eq!([at(0.25), at(0.49), at(0.5)], [[31, 23, 39, 31], [31, 23, 39, 31], [31, 15, 39, 23]].map(Some));
}
