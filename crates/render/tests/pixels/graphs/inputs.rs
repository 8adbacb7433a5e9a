//! The nodes that read the particle, the scene, the clock and images.

use motefx_effect::Asset;
use motefx_effect::graph::Input;
use motefx_effect::model::Parameter;
use serde_json::{Value as Json, json};

use super::{filling, graph};
use crate::support::*;

fn only(emitter: Json, node: Json) -> Shot {
    filling(emitter, json!([merged(json!({ "name": "n" }), node)]))
}

/// A vector from -4 to 4, as a colour from 0 to 1.
fn signed(emitter: Json, node: Json) -> Shot {
    let shown = json!({ "type": "remap", "name": "n", "value": "vector", "from": -4, "to": 4 });
    filling(emitter, json!([merged(json!({ "name": "vector" }), node), shown]))
}

#[track_caller]
fn assert_vector(color: [f32; 3], expected: [f32; 3]) {
    assert_within(color.map(|part| 8.0 * part - 4.0), expected, 0.012);
}

fn with_image(mut shot: Shot, image: Asset) -> Shot {
    let inputs = shot.material().graph.iter_mut().flat_map(|graph| &mut graph.nodes).flat_map(|node| node.inputs_mut());
    inputs.filter(|input| matches!(input, Input::Image(_))).for_each(|input| *input = Input::Image(image.clone()));
    shot
}

#[test]
fn nodes_read_the_particle() {
    assert_near(only(json!({}), json!({ "type": "age" })).at(2.5).draw().middle(), [0.25; 3]);
    assert_near(only(json!({}), json!({ "type": "seconds_lived" })).at(0.75).draw().middle(), [0.75; 3]);
    let orange = only(json!({ "color": "#ff8000" }), json!({ "type": "particle_color" }));
    assert_near(orange.draw().middle(), [1.0, linear(128), 0.0]);
    let data = json!({ "modules": [{ "type": "custom_data", "channel": "y", "value": 0.75 }] });
    assert_near(only(data, json!({ "type": "custom" })).draw().middle(), [0.0, 0.75, 0.0]);
}

#[test]
fn each_particle_keeps_random_numbers_of_its_own() {
    let seen = |seed: u32, time| {
        let picture = only(json!({ "seed": seed }), json!({ "type": "random" })).at(time).draw();
        assert_eq!(picture.at(3, 5), picture.at(60, 40));
        picture.middle()
    };
    assert_eq!(seen(1, 0.0), seen(1, 3.0));
    let all: Vec<_> = (1..=24).map(|seed| seen(seed, 0.0)).collect();
    for part in 0..3 {
        let low = all.iter().filter(|one| one[part] < 0.5).count();
        assert!((5..=19).contains(&low), "{all:?}");
    }
}

#[test]
fn nodes_read_the_world_whatever_the_camera() {
    // From +X, the picture's right is -Z. Pixel 48, 16 is 16.5 pixels right of the middle and 15.5 above it.
    let from_side = |node| signed(json!({}), node).seen_from(90.0, 0.0).perspective().draw();
    let (right, up) = (16.5 / 16.0, 15.5 / 16.0);
    assert_vector(from_side(json!({ "type": "position" })).at(48, 16), [0.0, up, -right]);
    assert_vector(from_side(json!({ "type": "camera" })).middle(), [2.0, 0.0, 0.0]);
    assert_vector(from_side(json!({ "type": "view" })).at(48, 16), glam::vec3(2.0, -up, right).normalize().into());
    assert_vector(from_side(json!({ "type": "depth" })).at(48, 16), [2.0; 3]);
    let toward_light = glam::Vec3::from(motefx_render::Light::default().direction).normalize();
    assert_vector(from_side(json!({ "type": "light_direction" })).middle(), toward_light.into());

    let mut wide = filling(
        json!({}),
        json!([{ "type": "screen_uv", "name": "s" }, { "type": "vector", "name": "n", "value": "s.xyy" }]),
    );
    wide.size = [2 * SIDE, SIDE];
    assert_near(wide.draw().at(80, 16), [48.5 / 64.0, 16.5 / 64.0, 16.5 / 64.0]);
}

#[test]
fn a_mesh_has_a_normal_and_two_sides() {
    let mesh = |node: Json| {
        let nodes = json!([merged(json!({ "name": "v" }), node), { "type": "remap", "name": "n", "value": "v", "from": -4, "to": 4 }]);
        Shot::single(json!({}), merged(json!({ "type": "mesh" }), graph(nodes, json!({ "color": "n" }))))
    };
    for (yaw, side) in [(60.0, 1.0), (180.0, 0.0)] {
        assert_vector(
            mesh(json!({ "type": "normal" })).seen_from(yaw, 0.0).draw().middle(),
            [0.0, 0.0, 2.0 * side - 1.0],
        );
        assert_vector(mesh(json!({ "type": "front" })).seen_from(yaw, 0.0).draw().middle(), [side; 3]);
    }
    assert_vector(mesh(json!({ "type": "fresnel" })).seen_from(60.0, 0.0).draw().middle(), [0.25; 3]);
}

#[test]
fn nodes_read_the_depth_of_the_scene() {
    let wall = one(
        json!({ "color": "#000000", "size": 1, "transform": { "position": [0, 0, -0.25] } }),
        json!({ "type": "mesh", "solid": true }),
    );
    let before_wall =
        |nodes| Shot::of([wall.clone(), one(json!({}), graph(nodes, json!({ "color": "n" })))]).perspective().draw();
    let depth = before_wall(
        json!([{ "type": "scene_depth", "name": "d" }, { "type": "remap", "name": "n", "value": "d", "to": 4 }]),
    );
    assert_near([depth.middle()[0], depth.at(18, 18)[0]], [2.25 / 4.0, 1.0]);
    assert_near(before_wall(json!([{ "type": "depth_fade", "name": "n" }])).middle(), [0.5; 3]);
}

#[test]
fn nodes_follow_the_clock_keys_and_parameters() {
    assert_near(only(json!({}), json!({ "type": "time" })).at(0.625).draw().middle(), [0.625; 3]);
    assert_near(only(json!({}), json!({ "type": "phase", "speed": 0.5 })).at(4.5).draw().middle(), [0.25; 3]);
    let slid = json!([{ "type": "scroll", "name": "s", "speed": [0.25, 0] }, { "type": "fraction", "name": "n", "value": "s.x" }]);
    assert_near(filling(json!({}), slid).at(1.0).draw().at(48, 0), [32.5 / 64.0; 3]);

    let keys =
        json!({ "keys": [{ "t": 0, "value": [0, 1, 0] }, { "t": 2, "value": [1, 0, 0] }], "parameter": "amount" });
    let mut shot = only(json!({}), json!({ "type": "vector", "value": keys }));
    shot.effect.parameters.push(Parameter::default());
    let mut instance = shot.instance();
    instance.set_parameter("amount", &[0.5]).unwrap();
    instance.seek(0.5);
    assert_near(shot.draw_data(&shot.data_of(&instance)).middle(), [0.125, 0.375, 0.0]);
}

#[test]
fn a_point_and_a_length_follow_the_emitter() {
    let placed = json!({ "transform": { "position": [0.5, 0, 0], "rotation": [0, 0, 90], "scale": 2 } });
    assert_vector(
        signed(placed.clone(), json!({ "type": "emitter_point", "value": [1, 0, 0] })).draw().middle(),
        [0.5, 2.0, 0.0],
    );
    assert_vector(signed(placed, json!({ "type": "emitter_length", "value": 1.5 })).draw().middle(), [3.0; 3]);
}

#[test]
fn an_image_is_read_as_straight_colour_or_as_data() {
    let read =
        |data: bool| with_image(only(json!({}), json!({ "type": "texture", "data": data })), plain([255, 128, 0, 128]));
    assert_within(read(false).draw().middle(), [1.0, linear(128), 0.0], 0.012);
    assert_near(read(true).draw().middle(), [1.0, 128.0 / 255.0, 0.0]);
    for (clamp_u, clamp_v, color) in [(false, false, RED), (true, false, GREEN), (false, true, BLUE)] {
        let past = json!({ "type": "texture", "uv": [1.25, 1.25], "clamp_u": clamp_u, "clamp_v": clamp_v });
        assert_near(with_image(only(json!({}), past), quarters()).draw().middle(), color);
    }
    assert_near(with_image(only(json!({}), json!({ "type": "texture" })), Asset::None).draw().middle(), WHITE);
}

#[test]
fn the_materials_own_texture_keeps_its_flipbook_and_its_warp() {
    let on_frame = |node: Json| {
        let book = json!({ "flipbook": { "columns": 2, "rows": 2, "cycles": 0, "first_frame": 2 } });
        Shot::single(
            json!({}),
            merged(book, graph(json!([merged(json!({ "name": "n" }), node)]), json!({ "color": "n" }))),
        )
    };
    assert_near(on_frame(json!({ "type": "main_texture" })).texture(quarters()).draw().middle(), BLUE);
    let alike = on_frame(json!({ "type": "sheet_texture" })).texture(png(2, 2, |_, _| [0; 4]));
    assert_near(with_image(alike, quarters()).draw().middle(), BLUE);
    let elsewhere = only(json!({}), json!({ "type": "main_texture", "uv": [0.75, 0.25] })).texture(quarters());
    assert_near(elsewhere.draw().at(5, 60), GREEN);

    let nodes = json!([{ "type": "main_warp", "name": "w" }, { "type": "absolute", "name": "n", "value": "w.xyy" }]);
    let mut warped =
        Shot::single(json!({}), merged(json!({ "warp": { "strength": 0.5 } }), graph(nodes, json!({ "color": "n" }))));
    warped.material().warp.as_mut().unwrap().texture = plain([255, 128, 0, 255]);
    assert_near(warped.draw().middle(), [0.5, 0.0, 0.0]);
}
