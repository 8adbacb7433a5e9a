//! The frame holds all that shows, unless the effect is meant to fill it.

use image::RgbaImage;
use image::imageops::crop_imm;
use motefx_bake::{Alpha, Baked, Framing, RenderFraming, RenderSettings, Settings};
use serde_json::{Value as Json, json};

use crate::support::{
    atlas_meta, baked, box_of, parsed, picture, rendered, saved, seen_box, small, square, squares, union, with,
};

/// Straight alpha, which holds light too, so that alpha alone says what shows.
fn fitted() -> Settings {
    Settings { size: [64, 64], alpha: Some(Alpha::Straight), ..small() }
}

/// Checks that nothing is cut off, and that what shows reaches across this share of the frame.
#[track_caller]
fn assert_fits(frames: &[RgbaImage], fill: f32) {
    let (width, height) = frames[0].dimensions();
    let seen = frames.iter().filter_map(|frame| box_of(frame, |pixel| pixel[3] > 4)).reduce(union);
    let [left, top, right, bottom] = seen.expect("something shows");
    assert!(left > 0 && top > 0 && right < width && bottom < height, "{seen:?} is cut off");
    let across = ((right - left) as f32 / width as f32).max((bottom - top) as f32 / height as f32);
    assert!(across >= fill, "{seen:?} leaves the frame empty");
}

fn perspective(effect: Json) -> Json {
    with(effect, json!({ "camera": { "target": [0, 0, 0], "yaw": 40, "pitch": 25, "distance": 3 } }))
}

fn explosion() -> Json {
    let keys = json!({ "emission": { "bursts": [{ "count": 60 }] }, "shape": { "type": "sphere", "radius": 0.1 } });
    perspective(square(with(keys, json!({ "speed": 6, "size": 0.6 }))))
}

fn rain(width: f64) -> Json {
    let keys = json!({
        "emission": { "rate": 200 }, "shape": { "type": "rectangle", "width": width, "depth": 1 },
        "transform": { "position": [0, 3, 0] }, "speed": -6, "size": 0.2,
    });
    with(square(keys), json!({ "looping": true }))
}

fn keeps_saved_camera(effect: &Json, framing: Option<Framing>) -> bool {
    Some(baked(effect, Settings { frames: 1, framing, ..small() }).camera) == parsed(effect).camera
}

#[test]
fn an_effect_that_outgrows_its_saved_camera_is_fitted_from_the_same_direction() {
    for size in [[64, 64], [96, 32], [24, 80]] {
        let Baked { frames, camera, .. } = baked(&explosion(), Settings { size, ..fitted() });
        assert_fits(&frames, 0.8);
        assert_eq!((camera.yaw, camera.pitch), (40.0, 25.0));
    }
}

#[test]
fn a_small_or_far_effect_is_enlarged_and_centred() {
    let far = square(json!({ "speed": 0.01, "size": 0.01, "transform": { "position": [50, 9, 0] }, "renderer": {} }));
    for effect in [far.clone(), with(far, json!({ "camera": null }))] {
        let frames = baked(&effect, fitted()).frames;
        assert_fits(&frames, 0.85);
        let [left, _, right, _] = seen_box(&frames[0]).unwrap();
        assert!((left + right).abs_diff(64) <= 2, "{left} to {right}");
    }
}

#[test]
fn what_is_invisible_takes_no_room_and_a_flash_far_from_the_rest_does() {
    let unseen = json!({ "speed": 40, "opacity": 0 });
    assert_fits(&baked(&squares([json!({}), unseen]), fitted()).frames, 0.85);

    let flash = json!({
        "emission": { "bursts": [{ "time": 0.5, "count": 1 }] }, "lifetime": 0.01, "transform": { "position": [6, 0, 0] },
    });
    let frames = baked(&squares([json!({}), flash]), fitted()).frames;
    assert_fits(&frames, 0.85);
    assert!(seen_box(&frames[0]).is_some_and(|[.., right, _]| right < 16));
}

#[test]
fn bloom_and_sprites_sized_in_pixels_are_held_too() {
    let bright = square(json!({ "renderer": { "texture": null, "blend": "additive", "intensity": 8 } }));
    let blooming = baked(&with(bright, json!({ "display": { "bloom": 1 } })), fitted());
    assert_fits(&blooming.frames, 0.7);
    assert!(box_of(&blooming.frames[0], |pixel| pixel[3] > 250).is_some_and(|[left, ..]| left > 10));

    let sprite = |size: u32| {
        square(
            json!({ "speed": 1, "size": size, "renderer": { "type": "point_sprite", "sizing": "pixels", "texture": null } }),
        )
    };
    assert_fits(&baked(&sprite(30), fitted()).frames, 0.8);
    assert!(baked(&sprite(100), fitted()).warnings.iter().any(|warning| warning.contains("larger size")));
}

#[test]
fn only_an_effect_that_is_born_wider_than_the_view_or_flies_past_the_camera_fills_the_frame() {
    let steady =
        |keys: Json| with(square(with(json!({ "emission": { "rate": 200 } }), keys)), json!({ "looping": true }));
    let spray = steady(json!({ "shape": { "type": "sphere", "radius": 0.1 }, "speed": 20 }));
    let stars = steady(json!({ "speed": 20, "transform": { "position": [0, 0, -10], "rotation": [90, 0, 0] } }));
    let stars = with(stars, json!({ "camera": { "target": [0, 0, 0], "distance": 2 } }));
    let wide_burst =
        square(json!({ "emission": { "bursts": [{ "count": 200 }] }, "shape": { "type": "sphere", "radius": 9 } }));
    let cases = [(rain(8.0), true), (rain(1.5), false), (spray, false), (stars, true), (wide_burst, false)];
    for (effect, fills) in cases {
        assert_eq!(keeps_saved_camera(&effect, None), fills, "{effect}");
    }
}

#[test]
fn the_author_overrides_that_rule_and_the_user_overrides_the_author() {
    let said = |effect: Json, framing: &str| with(effect, json!({ "display": { "framing": framing } }));
    assert!(keeps_saved_camera(&said(explosion(), "fill"), None));
    assert!(!keeps_saved_camera(&said(rain(8.0), "fit"), None));
    assert!(!keeps_saved_camera(&said(explosion(), "fill"), Some(Framing::Fit)));
    assert!(keeps_saved_camera(&said(explosion(), "fit"), Some(Framing::Saved)));
}

#[test]
fn the_atlas_says_where_the_origin_is_and_how_long_a_metre() {
    let effect = square(json!({ "size": 2, "transform": { "position": [1, 1, 0] } }));
    let meta = atlas_meta(&baked(&effect, saved()));
    assert_eq!((&meta["origin"], &meta["pixelsPerMetre"]), (&json!({ "x": 16.0, "y": 16.0 }), &json!(16.0)));

    // The origin is the square's bottom left corner.
    let baked = baked(&effect, fitted());
    let (meta, [left, _, right, bottom]) = (atlas_meta(&baked), seen_box(&baked.frames[0]).unwrap().map(f64::from));
    let found =
        [&meta["origin"]["x"], &meta["origin"]["y"], &meta["pixelsPerMetre"]].map(|number| number.as_f64().unwrap());
    assert!(found.iter().zip([left, bottom, (right - left) / 2.0]).all(|(a, b)| (a - b).abs() <= 0.6), "{meta}");
}

#[test]
fn a_render_with_no_saved_camera_fills_the_picture_at_any_moment() {
    let unsaved = with(explosion(), json!({ "camera": null, "display": { "bloom": 0.5 } }));
    for time in [0.05, 0.95] {
        let settings = RenderSettings { size: [96, 54], ..picture(&[time]) };
        assert_fits(&[rendered(&unsaved, settings.clone())], 0.85);
        assert_fits(&[rendered(&explosion(), RenderSettings { framing: RenderFraming::Moments, ..settings })], 0.85);
    }
}

#[test]
fn the_moments_of_a_contact_sheet_share_one_camera() {
    let effect = with(square(json!({ "speed": 4 })), json!({ "camera": null }));
    let sheet = rendered(&effect, RenderSettings { size: [64, 64], ..picture(&[0.0, 0.75]) });
    let cells = [0, 64].map(|left| crop_imm(&sheet, left, 0, 64, 64).to_image());
    assert_fits(&cells, 0.85);
    let [[_, early_top, ..], [.., late_bottom]] = cells.map(|cell| seen_box(&cell).unwrap());
    assert!(early_top > 40 && late_bottom < 24, "{early_top} {late_bottom}");
}

#[test]
fn presets_fit_unless_they_surround_the_viewer() {
    let cases = [
        ("explosion", false),
        ("magic_spell", false),
        ("meteor", false),
        ("rain", true),
        ("snow", true),
        ("warp_speed", true),
    ];
    for (name, fills) in cases {
        let effect: Json = serde_json::from_slice(motefx_presets::preset(name).unwrap()).unwrap();
        let baked = baked(&effect, fitted());
        assert_eq!(Some(baked.camera) == parsed(&effect).camera, fills, "{name}");
        if !fills {
            assert_fits(&baked.frames, 0.8);
        }
    }
}

#[test]
fn a_flat_effect_with_no_camera_is_seen_in_2d() {
    let flat = json!({ "version": 1, "emitters": [{ "launch": { "flat": true } }] });
    let camera = crate::support::baked(&flat, crate::support::small()).camera;
    assert_eq!((camera.projection, camera.pitch), (motefx_effect::model::Projection::Flat, 0.0));
}
