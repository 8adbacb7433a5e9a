//! What a frame's alpha means, and what it keeps.

use motefx_bake::{Alpha, Format, RenderSettings, Settings};
use motefx_effect::Color;
use serde_json::json;

use crate::support::{atlas_meta, baked, picture, rendered, saved, smoke_and_glow, square, squares, with};

fn linear(byte: u8) -> f32 {
    let encoded = f32::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn nearest_byte(light: f32) -> u8 {
    (0..=255).min_by(|&a, &b| (linear(a) - light).abs().total_cmp(&(linear(b) - light).abs())).unwrap_or_default()
}

fn straight() -> Settings {
    Settings { alpha: Some(Alpha::Straight), ..saved() }
}

#[test]
fn a_default_frame_drawn_as_its_atlas_says_matches_a_direct_render_over_any_background() {
    let smoke = square(json!({ "size": 1.6, "color": "#806040", "renderer": {} }));
    // Bloom that nothing is bright enough to set off adds no light.
    let smoke = with(smoke, json!({ "display": { "bloom": 0.5 } }));
    for (effect, glows) in [(smoke_and_glow(), true), (smoke, false)] {
        let baked = baked(&effect, Settings { frames: 1, start: Some(0.9), ..saved() });
        let meta = atlas_meta(&baked);
        assert_eq!((&meta["premultipliedAlpha"], &meta["blendSpace"]), (&json!(glows), &json!("linear")));
        assert_eq!((baked.warnings.len(), baked.notes.len()), (0, usize::from(glows)));
        for grey in [0, 128, 255] {
            let background = Some(Color([grey, grey, grey, 255]));
            let direct = rendered(&effect, RenderSettings { background, ..picture(&[0.9]) });
            for (sprite, direct) in baked.frames[0].pixels().zip(direct.pixels()) {
                let alpha = f32::from(sprite[3]) / 255.0;
                let weight = if glows { 1.0 } else { alpha };
                let over = |channel| nearest_byte(linear(sprite[channel]) * weight + linear(grey) * (1.0 - alpha));
                // One step of straight alpha is several of sRGB, near black.
                let allowance = if glows || grey > 0 { 2 } else { 3 };
                assert!(
                    (0..3).all(|channel| over(channel).abs_diff(direct[channel]) <= allowance),
                    "{sprite:?} on {grey}: {direct:?}"
                );
            }
        }
    }
}

#[test]
fn a_glow_in_the_last_frame_alone_makes_every_frame_premultiplied() {
    let glow = json!({
        "emission": { "bursts": [{ "time": 0.8, "count": 1 }] }, "lifetime": 0.2, "size": 2,
        "renderer": { "texture": null, "blend": "additive" },
    });
    let baked = baked(&squares([json!({ "color": "#ffffff80" }), glow]), saved());
    assert_eq!(baked.alpha(), Alpha::Premultiplied);
    let pixel = baked.frames[0][(16, 16)].0;
    assert!(pixel[3] == 128 && pixel[0].abs_diff(nearest_byte(128.0 / 255.0)) <= 1, "{pixel:?}");
}

#[test]
fn straight_alpha_keeps_added_light_with_no_dark_fringe_and_says_that_it_approximates() {
    let glow = square(json!({ "size": 1.5, "color": "#ff8000", "renderer": { "blend": "additive" } }));
    let straight = baked(&glow, straight());
    let on_black = baked(&glow, Settings { background: Some(Color([0, 0, 0, 255])), ..saved() });
    assert!(matches!(&straight.warnings[..], [only] if only.contains("approximate added light")));
    assert!(on_black.warnings.is_empty() && on_black.notes.is_empty() && on_black.frames[0][(16, 16)][0] > 200);
    for (sprite, direct) in straight.frames[0].pixels().zip(on_black.frames[0].pixels()) {
        let over_black = |channel| (u32::from(sprite[channel]) * u32::from(sprite[3]) / 255) as u8;
        assert!((0..3).all(|channel| over_black(channel).abs_diff(direct[channel]) <= 2), "{sprite:?}, {direct:?}");
        assert!(sprite[3] == 0 || sprite[0] == 255, "{sprite:?} is darker than the glow");
    }
    let meta = atlas_meta(&straight);
    assert_eq!((&meta["premultipliedAlpha"], &meta["blendSpace"]), (&json!(false), &json!("srgb")));

    let apng = baked(&glow, Settings { format: Format::Apng, ..saved() });
    assert!(apng.frames == straight.frames);
    assert!(matches!(&apng.warnings[..], [only] if only.contains("give it a background")));
}

#[test]
fn smoke_in_front_of_a_glow_has_no_pale_outline() {
    let glow = json!({ "size": 2, "color": "#804000", "renderer": { "texture": null, "blend": "additive" } });
    let effect = squares([glow, json!({ "size": 2, "color": "#606060", "renderer": {} })]);
    let frame = baked(&effect, straight()).frames.remove(0);
    let alphas: Vec<_> = (0..16).map(|x| frame[(x, 16)][3]).collect();
    assert!(
        alphas[0].abs_diff(0x80) <= 1 && alphas[15] > 220 && alphas.iter().all(|&alpha| alpha > 0x70),
        "{alphas:?}"
    );
}

#[test]
fn translucent_and_supersampled_edges_keep_their_colour_and_so_do_the_clear_pixels_beside_them() {
    // The square's edges fall in the middle of pixels.
    let effect = square(json!({ "size": 1.0625, "color": "#40c0ff80" }));
    let baked = baked(&effect, Settings { supersample: Some(4), ..saved() });
    assert_eq!(baked.warnings, [""; 0]);
    for (x, alpha) in [(16, 128), (7, 64), (6, 0), (4, 0)] {
        let pixel = baked.frames[0][(x, 16)].0;
        assert!(
            pixel.iter().zip([0x40, 0xc0, 0xff, alpha]).all(|(found, wanted)| found.abs_diff(wanted) <= 1),
            "{x}: {pixel:?}"
        );
    }
}

#[test]
fn what_a_transparent_frame_cannot_keep_is_said() {
    let cases = [
        (square(json!({ "renderer": { "blend": "multiply" } })), "multiply blending"),
        (square(json!({ "renderer": { "distortion": 0.1 } })), "distortion"),
        (square(json!({ "transform": { "position": [99, 0, 0] } })), "nothing shows"),
    ];
    for (effect, words) in cases {
        assert!(baked(&effect, saved()).warnings.iter().any(|warning| warning.contains(words)), "{words}");
    }
}

#[test]
fn white_that_does_not_glow_stays_straight_at_any_size() {
    for side in [32, 64, 96] {
        let baked = baked(
            &json!({ "version": 1, "emitters": [{}] }),
            Settings { frames: 4, size: [side; 2], ..Settings::default() },
        );
        assert!(baked.alpha() == Alpha::Straight && baked.notes.is_empty() && baked.warnings.is_empty(), "{side}");
    }
}
