//! The features of a material.

use motefx_render::Background;
use serde_json::json;

use crate::support::*;

fn ramp(from: &str, to: &str) -> serde_json::Value {
    json!([{ "t": 0, "color": from }, { "t": 1, "color": to }])
}

#[test]
fn a_texture_tiles_and_scrolls() {
    let row = |renderer, time| {
        let renderer = merged(json!({ "filter": "nearest" }), renderer);
        let picture = Shot::single(json!({}), renderer).texture(quarters()).at(time).draw();
        [20, 28, 36, 44].map(|x| picture.at(x, 20))
    };
    assert_eq!(row(json!({ "tiling": [2, 1] }), 0.0), [RED, GREEN, RED, GREEN]);
    assert_eq!(row(json!({ "scroll": [0.5, 0] }), 1.0), [GREEN, GREEN, RED, RED]);
    assert_eq!(row(json!({ "scroll": [0, 0.25] }), 2.0), [BLUE, BLUE, WHITE, WHITE]);
}

fn masked(mask: serde_json::Value, texture: motefx_effect::Asset) -> Shot {
    let mut shot = Shot::single(json!({}), json!({ "mask": mask, "filter": "nearest" }));
    shot.material().mask.as_mut().unwrap().texture = texture;
    shot
}

#[test]
fn a_mask_multiplies_alpha_by_its_red_and_alpha() {
    let alpha = |strength| masked(json!({ "strength": strength }), plain([153, 0, 0, 204])).draw().middle()[0];
    assert_near([alpha(1.0), alpha(0.5)], [0.6 * 0.8, 0.5 + 0.5 * 0.6 * 0.8]);
}

#[test]
fn a_mask_tiles_and_scrolls_by_itself() {
    let stripes = png(2, 1, |x, _| [255 * x as u8, 0, 0, 255]);
    let shot = masked(json!({ "tiling": [2, 1], "scroll": [0.5, 0] }), stripes);
    let (before, after) = (shot.draw(), shot.at(1.0).draw());
    for x in 16..40 {
        assert_eq!(before.at(x, 32)[0] + before.at(x + 8, 32)[0], 1.0, "half a repeat along");
        assert_eq!(before.at(x, 32)[0] + after.at(x, 32)[0], 1.0, "half a repeat later");
    }
}

#[test]
fn a_gradient_map_is_read_at_brightness_times_alpha() {
    let mapped = |texel, to| {
        let renderer = json!({ "gradient_map": { "gradient": ramp("#0000ff", to) } });
        Shot::single(json!({}), renderer).texture(plain(texel)).draw().middle()
    };
    assert_near(mapped([102, 102, 102, 255], "#ff0000"), [linear(102), 0.0, linear(153)]);
    assert_near(mapped([255, 255, 255, 102], "#ff0000"), [0.4 * linear(102), 0.0, 0.4 * linear(153)]);
    assert_near(mapped([255; 4], "#ff000033"), [0.2, 0.0, 0.0]);
}

#[test]
fn erosion_eats_alpha_as_life_passes() {
    let left = |time, softness| {
        let renderer = json!({ "erosion": { "softness": softness } });
        Shot::single(json!({}), renderer).texture(plain([255, 255, 255, 153])).at(time).draw().middle()[0]
    };
    assert_near([left(1.0, 0.2), left(5.0, 0.2), left(6.5, 0.2)], [0.6, 0.3, 0.0]);
    assert_near([left(5.9, 0.0), left(6.1, 0.0)], [0.6, 0.0]);
}

#[test]
fn a_soft_particle_fades_in_front_of_the_floor() {
    let hovering = |height: f32| {
        let emitter = json!({ "transform": { "position": [0, height, 0] } });
        Shot::single(emitter, json!({ "soft_distance": 0.5 }))
            .seen_from(0.0, 90.0)
            .with(|scene| (scene.display.floor, scene.background) = (true, Background::Transparent))
    };
    for (height, alpha) in [(-0.1, 0.0), (0.125, 0.25), (0.375, 0.75), (0.8, 1.0)] {
        assert_near(hovering(height).draw().middle(), [alpha; 3]);
        assert_near(hovering(height).perspective().draw().middle(), [alpha; 3]);
    }
}

#[test]
fn a_soft_particle_fades_in_front_of_a_solid_mesh_and_not_of_the_sky() {
    let wall = json!({ "color": "#000000", "size": 1, "transform": { "position": [0, 0, -0.25] } });
    let emitters = [one(wall, json!({ "type": "mesh", "solid": true })), one(json!({}), json!({ "soft_distance": 1 }))];
    let picture = Shot::of(emitters).perspective().draw();
    assert_near([picture.middle()[0], picture.at(18, 18)[0]], [0.25, 1.0]);
}

#[test]
fn a_particle_fades_near_the_camera() {
    for (z, alpha) in [(1.75, 0.25), (1.5, 0.5), (0.0, 1.0)] {
        let shot = Shot::single(json!({ "transform": { "position": [0, 0, z] } }), json!({ "near_fade": 1 }));
        assert_near(shot.perspective().draw().middle(), [alpha; 3]);
    }
}

#[test]
fn the_near_fade_goes_by_distance_in_perspective_and_by_depth_in_parallel() {
    // It is 1.5 m in front of the camera and 2 m to its right, so 2.5 m from it.
    let emitter = json!({ "size": 0.4, "transform": { "position": [2, 0, 0.5] } });
    let mut shot = Shot::single(emitter, json!({ "near_fade": 5 }));
    shot.size = [2 * SIDE, SIDE];
    for picture in shot.clone().perspective().draw_both_ways() {
        assert_within(picture.at(106, 32), [0.5; 3], 0.01);
    }
    shot.draw_both_ways().iter().for_each(|picture| assert_near(picture.at(96, 32), [0.3; 3]));
}

/// The default light on a surface, by the formula in the manual.
fn light_on(normal: [f32; 3]) -> f32 {
    let cosine = glam::Vec3::from(normal).normalize().dot(glam::Vec3::new(0.4, 0.8, 0.45).normalize());
    0.2 + 0.85 * ((cosine + 0.5) / 1.5).clamp(0.0, 1.0)
}

#[test]
fn flat_things_are_lit_on_the_side_that_is_seen() {
    for renderer in [json!({ "type": "mesh" }), json!({ "facing": "plane", "axis": [0, 0, 1] })] {
        let lit = |share: f32| Shot::single(json!({}), merged(renderer.clone(), json!({ "lighting": share })));
        assert_near(lit(1.0).seen_from(20.0, 10.0).draw().middle(), [light_on([0.0, 0.0, 1.0]); 3]);
        assert_near(lit(0.5).seen_from(180.0, 0.0).draw().middle(), [0.5 + 0.5 * light_on([0.0, 0.0, -1.0]); 3]);
    }
}

#[test]
fn a_sprite_is_lit_as_if_it_were_round_however_it_is_turned() {
    for (kind, rotation) in [("billboard", 0), ("billboard", 130), ("point_sprite", 200)] {
        let picture = Shot::single(json!({ "rotation": rotation }), json!({ "type": kind, "lighting": 1 })).draw();
        for [x, y] in [[32, 32], [22, 30], [33, 42]] {
            let lean = [x as f32 - 31.5, 31.5 - y as f32].map(|pixels| pixels / 16.0 * 1.4);
            assert_near(picture.at(x, y), [light_on([lean[0], lean[1], 1.0]); 3]);
        }
    }
}

#[test]
fn distortion_shifts_what_was_drawn_before_it_and_not_after() {
    let shifted = |texel, emitter| {
        let haze = one(merged(json!({ "size": 3 }), emitter), json!({ "distortion": 0.25 }));
        Shot::of([card("#ffffff", [0.0; 3], 1.0), haze]).texture(plain(texel))
    };
    // Half-lit pixels are left out, since filtering may leave a trace beside an edge.
    let corner = |shot: Shot| {
        let first = shot.draw().linear.iter().position(|pixel| pixel[0] > 0.5).unwrap() as u32;
        [first % SIDE, first / SIDE]
    };
    assert_eq!(corner(shifted([128, 128, 0, 255], json!({}))), [24, 24]);
    assert_eq!(corner(shifted([255, 128, 0, 255], json!({}))), [28, 24]);
    assert_eq!(corner(shifted([128, 255, 0, 255], json!({ "opacity": 0.5 }))), [24, 22]);
    assert_eq!(corner(shifted([255, 128, 0, 255], json!({ "rotation": 90 }))), [24, 20]);
    let mut haze_first = shifted([255, 128, 0, 255], json!({}));
    haze_first.effect.emitters.reverse();
    assert_eq!(corner(haze_first), [24, 24]);
}
