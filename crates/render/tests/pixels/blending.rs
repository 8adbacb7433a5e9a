//! The four blends, in linear light, and what they leave on a transparent background.

use motefx_effect::model::ToneMapping;
use motefx_render::Background;
use serde_json::json;

use crate::support::*;

const GROUND: [u8; 3] = [100, 150, 200];
const TINT: [u8; 3] = [0xff, 0x80, 0x40];

fn blended(blend: &str) -> Shot {
    Shot::single(json!({ "color": "#ff8040", "opacity": 0.5 }), json!({ "blend": blend })).over(GROUND)
}

fn by_channel(formula: impl Fn(f32, f32) -> f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| formula(linear(TINT[channel]), linear(GROUND[channel])))
}

fn transparent(shot: Shot) -> Picture {
    shot.with(|scene| scene.background = Background::Transparent).draw()
}

#[test]
fn each_blend_follows_its_formula() {
    assert_near(blended("alpha").draw().middle(), by_channel(|tint, ground| 0.5 * tint + 0.5 * ground));
    assert_near(blended("additive").draw().middle(), by_channel(|tint, ground| 0.5 * tint + ground));
    assert_near(blended("multiply").draw().middle(), by_channel(|tint, ground| ground * (0.5 + 0.5 * tint)));
}

#[test]
fn a_straight_texture_is_multiplied_by_its_alpha() {
    let picture = blended("alpha").texture(plain([200, 200, 200, 102])).draw();
    assert_near(picture.middle(), by_channel(|tint, ground| 0.2 * linear(200) * tint + 0.8 * ground));
}

#[test]
fn a_premultiplied_texture_both_covers_and_glows() {
    let framed =
        |border: [u8; 4]| png(8, 8, move |x, y| if x % 7 * (y % 7) == 0 { border } else { [200, 200, 200, 102] });
    let picture = blended("premultiplied").texture(framed([0; 4])).draw();
    assert_near(picture.middle(), by_channel(|tint, ground| 0.5 * linear(200) * tint + 0.8 * ground));

    let plainly_straight = blended("premultiplied").texture(framed([255, 255, 255, 0])).draw();
    assert_near(plainly_straight.middle(), by_channel(|tint, ground| 0.2 * linear(200) * tint + 0.8 * ground));
    assert_near(plainly_straight.at(16, 16), GROUND.map(linear));

    let pure_glow = blended("premultiplied").texture(plain([255, 255, 255, 0])).draw();
    assert_near(pure_glow.middle(), by_channel(|tint, ground| 0.5 * tint + ground));
}

#[test]
fn intensity_reaches_past_white() {
    let shot = Shot::single(json!({}), json!({ "intensity": 8 }));
    assert_near(shot.with(|scene| scene.display.exposure = 0.1).draw().middle(), [0.8; 3]);
}

#[test]
fn a_translucent_edge_keeps_its_colour_in_straight_alpha() {
    let fade = png(32, 1, |x, _| if x < 4 { [0; 4] } else { [255, 255, 255, (x * 8) as u8] });
    let picture = transparent(Shot::single(json!({ "color": "#ff8040", "size": 3 }), json!({})).texture(fade));
    assert_eq!(picture.bytes(0, 0), [0; 4]);
    let seen: Vec<_> = picture.srgb.iter().filter(|pixel| pixel[3] > 0).collect();
    assert!(seen.iter().any(|pixel| pixel[3] < 32));
    for pixel in seen {
        assert_within([0, 1, 2].map(|channel| f32::from(pixel[channel])), TINT.map(f32::from), 3.0);
    }
}

#[test]
fn added_light_survives_on_a_transparent_background() {
    let picture = transparent(blended("additive"));
    assert_near(picture.linear[(32 * SIDE + 32) as usize], [0.5, 0.5 * linear(0x80), 0.5 * linear(0x40), 0.0]);
    assert_within(picture.bytes(32, 32).map(f32::from), [255.0, 128.0, 64.0, 128.0], 1.0);
}

#[test]
fn a_shadow_survives_on_a_transparent_background() {
    let shadow = Shot::single(json!({ "color": "#000000", "opacity": 0.6 }), json!({ "blend": "multiply" }));
    assert_eq!(transparent(shadow).bytes(32, 32), [0, 0, 0, 153]);
}

#[test]
fn a_transparent_picture_over_any_colour_matches_a_direct_one() {
    let smoke = one(json!({ "color": "#806040", "opacity": 0.6, "rotation": 30 }), json!({}));
    let flame = one(json!({ "color": "#ff6010", "size": 1 }), json!({ "blend": "additive", "intensity": 4 }));
    let shot = Shot::of([smoke, flame]).with(|scene| {
        (scene.display.bloom, scene.display.exposure, scene.display.tone_mapping) = (0.5, 1.5, ToneMapping::Filmic);
    });
    let layer = transparent(shot.clone());
    for grey in [0, 128, 255] {
        for (direct, pixel) in shot.clone().over([grey; 3]).draw().linear.iter().zip(&layer.linear) {
            let laid = [0, 1, 2].map(|channel| (pixel[channel] + (1.0 - pixel[3]) * linear(grey)).min(1.0));
            assert_near(laid, [direct[0], direct[1], direct[2]]);
        }
    }
}
