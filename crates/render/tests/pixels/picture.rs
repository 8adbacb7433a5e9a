//! The newer blends, blending in sRGB, and smooth edges.

use motefx_effect::model::BlendSpace;
use motefx_render::{Background, Canvas, ViewMode};
use serde_json::{Value as Json, json};

use crate::support::*;

const GROUND: [u8; 3] = [100, 150, 200];
const TINT: [u8; 3] = [0xff, 0x80, 0x40];

fn tinted(material: Json) -> Json {
    one(json!({ "color": "#ff8040", "opacity": 0.5 }), material)
}

fn in_srgb(shot: Shot) -> Shot {
    shot.with(|scene| scene.display.blend_space = BlendSpace::Srgb)
}

fn shares(bytes: [u8; 4]) -> [f32; 3] {
    [0, 1, 2].map(|channel| f32::from(bytes[channel]) / 255.0)
}

#[test]
fn every_blend_follows_its_formula_in_either_space() {
    type Formula = fn(f32, f32) -> f32;
    let formulas: [(_, Formula); 7] = [
        (json!({}), |tint, ground| 0.5 * tint + 0.5 * ground),
        (json!({ "additive": 0.6 }), |tint, ground| 0.5 * tint + 0.8 * ground),
        (json!({ "blend": "additive" }), |tint, ground| 0.5 * tint + ground),
        (json!({ "blend": "multiply" }), |tint, ground| ground * (0.5 + 0.5 * tint)),
        (json!({ "blend": "subtract" }), |tint, ground| (ground - 0.5 * tint).max(0.0)),
        (json!({ "blend": "screen" }), |tint, ground| 1.0 - (1.0 - 0.5 * tint) * (1.0 - ground)),
        (json!({ "blend": "opaque" }), |tint, _| tint),
    ];
    for (material, formula) in formulas {
        for mode in [ViewMode::Shaded, ViewMode::NoHdr] {
            let shot = Shot::of([tinted(material.clone())]).over(GROUND).with(|scene| scene.mode = mode);
            let expected =
                |decode: fn(u8) -> f32| [0, 1, 2].map(|part| formula(decode(TINT[part]), decode(GROUND[part])));
            assert_within(shot.draw().middle(), expected(linear), 0.01);
            let picture = in_srgb(shot).draw();
            assert_near(shares(picture.bytes(32, 32)), expected(|byte| f32::from(byte) / 255.0));
            assert_eq!(picture.bytes(0, 0), [100, 150, 200, 255]);
        }
    }
}

#[test]
fn subtracting_stops_at_black_on_a_float_target() {
    let dark = one(json!({}), json!({ "blend": "subtract", "intensity": 3 }));
    let shot = Shot::of([dark, tinted(json!({ "blend": "additive", "order": 1 }))]).over(GROUND);
    assert_near(shot.draw().middle(), TINT.map(|byte| 0.5 * linear(byte)));
}

#[test]
fn light_stops_at_white_in_srgb() {
    let flash = one(json!({}), json!({ "blend": "additive" }));
    let shade = one(json!({ "color": "#000000", "opacity": 0.6 }), json!({ "order": 1 }));
    assert_near(shares(in_srgb(Shot::of([flash, shade]).over(GROUND)).draw().bytes(32, 32)), [0.4; 3]);
}

#[test]
fn a_premultiplied_texture_is_blended_as_its_bytes_in_srgb() {
    let shot = Shot::single(json!({}), json!({ "blend": "premultiplied" })).texture(plain([80, 40, 20, 102]));
    let expected = [(80.0, 100.0), (40.0, 150.0), (20.0, 200.0)].map(|(texel, ground)| (texel + 0.6 * ground) / 255.0);
    assert_near(shares(in_srgb(shot.over(GROUND)).draw().bytes(32, 32)), expected);
}

#[test]
fn a_transparent_srgb_picture_has_the_colours_that_were_blended() {
    let blue = one(json!({ "color": "#0000ff", "opacity": 0.5 }), json!({ "order": 1 }));
    let shot = in_srgb(Shot::of([tinted(json!({})), blue])).with(|scene| scene.background = Background::Transparent);
    assert_within(shot.draw().bytes(32, 32).map(f32::from), [85.0, 42.7, 191.3, 191.3], 1.0);
}

#[test]
fn light_past_white_can_be_read_back() {
    let shot = Shot::single(json!({ "opacity": 0.5 }), json!({ "intensity": 12 }));
    let (mut stage, mut canvas) = (stage(), Canvas::new(&GPU.device, shot.size).unwrap());
    stage.render(&mut canvas, &shot.data(), &shot.scene).unwrap();
    assert_near(stage.read_hdr(&canvas).unwrap()[(32 * SIDE + 32) as usize], [6.0, 6.0, 6.0, 1.0]);
}

/// A square whose left and right edges run down the middles of pixels.
fn off_the_grid(material: Json) -> Shot {
    let shot = Shot::single(json!({ "transform": { "position": [1.0 / 32.0, 0, 0] } }), material);
    shot.with(|scene| scene.display.smooth_edges = true)
}

#[test]
fn the_edges_of_quads_and_meshes_are_smooth() {
    for kind in
        [json!({}), json!({ "type": "mesh", "solid": true }), json!({ "soft_distance": 0.1, "write_depth": true })]
    {
        let picture = off_the_grid(kind).draw();
        assert_near([15, 16, 17, 48, 49].map(|x| picture.at(x, 32)[0]), [0.0, 0.5, 1.0, 0.5, 0.0]);
    }
    assert_near(off_the_grid(json!({})).texture(plain([255; 4])).draw().at(16, 32), [0.5; 3]);
    assert!(motefx_effect::model::Display::default().smooth_edges);
}

#[test]
fn the_floor_hides_no_sample_of_a_quad_that_lies_on_it() {
    let shot = Shot::single(json!({ "size": 3 }), json!({ "facing": "plane", "axis": [0, 1, 0] }));
    let shot = shot.with(|scene| (scene.display.floor, scene.display.smooth_edges) = (true, true));
    for shot in [shot.clone(), shot.perspective()] {
        assert_near(shot.seen_from(30.0, 20.0).draw().at(32, 32), [1.0; 3]);
    }
}

#[test]
fn pixel_art_stays_sharp() {
    let picture = off_the_grid(json!({ "filter": "nearest" })).texture(plain([255; 4])).draw();
    assert!(picture.linear.iter().all(|pixel| pixel[0] == 0.0 || pixel[0] == 1.0) && picture.total() == 1024.0);
}

#[test]
fn distortion_sees_a_smoothed_scene() {
    let mut shot = off_the_grid(json!({}));
    let bend = Shot::single(json!({ "size": 3 }), json!({ "distortion": 0.25, "order": 1 }))
        .texture(plain([255, 128, 0, 255]));
    shot.effect.emitters.extend(bend.effect.emitters);
    shot.effect.emitters[1].as_emitter_mut().unwrap().id = 2;
    let picture = shot.draw();
    assert_within([19, 20, 21].map(|x| picture.at(x, 32)[0]), [0.0, 0.5, 1.0], 0.02);
}
