//! What a graph's output does to the picture, and what a change to a graph costs.

use motefx_effect::graph::Input;
use motefx_render::Stage;
use serde_json::{Value as Json, json};

use super::graph;
use crate::support::*;

fn given(emitter: Json, output: Json) -> Shot {
    Shot::single(emitter, graph(json!([]), output))
}

#[test]
fn the_particles_colour_multiplies_the_result_but_not_its_emission() {
    let (faint_red, output) =
        (json!({ "color": "#ff0000", "opacity": 0.5 }), json!({ "color": [0.5, 1, 0], "alpha": 0.5 }));
    assert_near(given(faint_red.clone(), output.clone()).draw().middle(), [0.125, 0.0, 0.0]);
    assert_near(
        given(faint_red.clone(), merged(output.clone(), json!({ "tinted": false }))).draw().middle(),
        [0.25, 0.5, 0.0],
    );
    let glowing = given(faint_red, merged(output, json!({ "emission": [0, 2, 0] }))).over([0, 0, 255]);
    assert_near(glowing.draw().middle(), [0.125, 0.5, 0.75]);
}

#[test]
fn intensity_and_blend_still_act_and_a_mask_does_not() {
    let material = json!({ "intensity": 2, "blend": "additive", "mask": {} });
    let mut shot =
        Shot::single(json!({}), merged(material, graph(json!([]), json!({ "color": 0.125 })))).over([0, 0, 128]);
    shot.material().mask.as_mut().unwrap().texture = plain([0; 4]);
    assert_near(shot.draw().middle(), [0.25, 0.25, 0.25 + linear(128)]);
}

#[test]
fn distortion_shifts_the_scene_by_its_metres_times_alpha() {
    let haze = one(json!({ "size": 3 }), graph(json!([]), json!({ "distortion": [0.5, 0.25], "alpha": 0.5 })));
    let first =
        Shot::of([card("#ffffff", [0.0; 3], 1.0), haze]).draw().linear.iter().position(|pixel| pixel[0] > 0.5).unwrap()
            as u32;
    assert_eq!([first % SIDE, first / SIDE], [28, 22]);
}

#[test]
fn an_offset_moves_vertices_no_further_than_the_bounds_allow() {
    let moved = |offset: [f32; 3], scale: f32| {
        given(json!({ "size": 0.5, "transform": { "scale": scale } }), json!({ "offset": offset }))
    };
    assert_eq!(moved([0.5, 0.25, 0.0], 1.0).draw().extent(), [36, 24, 8, 8]);
    assert_eq!(moved([0.0, 0.0, -0.5], 1.0).seen_from(90.0, 0.0).draw().extent(), [36, 28, 8, 8]);
    assert_eq!(moved([0.5, 0.0, 0.0], 2.0).draw().extent(), [40, 24, 16, 16]);
    let far = moved([-50.0, 0.0, 0.0], 1.0);
    assert_eq!(far.draw().extent(), [12, 28, 8, 8]);
    let mut instance = far.instance();
    instance.seek(0.1);
    assert!(instance.bounds().unwrap().min[0] <= -1.25 && instance.reach() >= 1.25);
}

#[test]
fn both_sides_of_a_mesh_move_along_its_outer_normal() {
    let lifted = graph(json!([{ "type": "normal", "name": "n" }]), json!({ "offset": "n", "max_offset": 0.5 }));
    let shot = Shot::single(json!({}), merged(json!({ "type": "mesh" }), lifted));
    // From 60 degrees round, the square is 16 pixels wide and half a metre along Z is 7 to the left.
    for yaw in [60.0, 120.0] {
        assert_eq!(shot.clone().seen_from(yaw, 0.0).draw().extent(), [17, 16, 16, 32]);
    }
}

#[test]
fn the_vertex_stage_reads_images_and_coordinates() {
    let nodes = json!([
        { "type": "texture", "name": "t", "data": true },
        { "type": "uv", "name": "p" },
        { "type": "multiply", "name": "n", "a": "t", "b": "p.x" },
    ]);
    let mut shot = Shot::single(json!({ "size": 1 }), graph(nodes, json!({ "offset": "n", "color": "t" })));
    shot.material().graph.as_mut().unwrap().nodes[0].inputs_mut()[1] = Input::Image(plain([255, 0, 0, 255]));
    let picture = shot.draw();
    assert_eq!(picture.extent(), [24, 24, 32, 16]);
    assert_near(picture.middle(), RED);
}

#[test]
fn no_overflow_reaches_the_picture() {
    let nodes = json!([
        { "type": "power", "name": "huge", "value": 1e6, "exponent": 1e6 },
        { "type": "multiply", "name": "infinite", "a": "huge", "b": "huge" },
        { "type": "sine", "name": "lost", "value": "infinite" },
        { "type": "subtract", "name": "difference", "a": "infinite", "b": "infinite" },
        { "type": "noise", "name": "noise", "uv": "infinite", "cells": "difference", "octaves": "difference" },
        { "type": "combine", "name": "n", "x": "difference", "y": "lost", "z": "noise" },
    ]);
    for output in [
        json!({ "color": "n", "emission": "infinite" }),
        json!({ "alpha": "difference", "offset": "n" }),
        json!({ "distortion": "n.xy" }),
    ] {
        let picture = Shot::single(json!({}), graph(nodes.clone(), output.clone())).over([9, 9, 9]).draw();
        assert!(picture.linear.as_flattened().iter().all(|part| part.is_finite()), "{output}");
    }
}

#[test]
fn changing_a_value_compiles_nothing_and_changing_a_link_does() {
    let mut stage = Stage::new(&GPU.device, &GPU.queue).unwrap();
    let mut draw = |name: &str, node: Json| {
        let spare = json!({ "type": "time", "name": format!("spare {name}") });
        let shot = Shot::single(
            json!({}),
            graph(json!([spare, merged(json!({ "name": name }), node)]), json!({ "color": name })),
        );
        (shot.draw_on(&mut stage, &GPU.device, &shot.data()).middle()[0], stage.renderer().counts().pipelines)
    };
    let (first, compiled) = draw("n", json!({ "type": "add", "a": 0.25, "b": 0 }));
    let keyed = json!({ "keys": [{ "t": 0, "value": 0.25 }, { "t": 1, "value": 1 }] });
    assert_eq!((first, draw("other name", json!({ "type": "add", "a": 0.5, "b": keyed }))), (0.25, (0.75, compiled)));
    assert_eq!(draw("n", json!({ "type": "multiply", "a": 0.5, "b": 0.25 })), (0.125, compiled + 1));
}
