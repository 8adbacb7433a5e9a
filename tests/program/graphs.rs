//! Material graphs through the command line: conversion, textures, shaders and shared materials.

use image::RgbaImage;
use motefx_assets::graph::to_graph;
use motefx_effect::Effect;
use motefx_effect::model::Material;
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// One still billboard a metre wide, with these keys in its renderer.
fn quad(name: &str, material: &Json) -> Json {
    json!({
        "name": name, "emission": { "rate": 0, "bursts": [{ "count": 1 }] }, "shape": { "type": "point" },
        "lifetime": 2, "speed": 0, "size": 1, "renderer": material,
    })
}

/// Seen from the front, this many metres high.
fn effect(emitters: Vec<Json>, height: f32) -> Json {
    let camera = json!({ "target": [0, 0, 0], "distance": height / 2.0, "field_of_view": 90, "projection": "2d" });
    json!({ "version": 1, "duration": 2, "camera": camera, "display": { "background": "#000000" }, "emitters": emitters })
}

fn of_nodes(nodes: Json) -> Json {
    effect(vec![quad("Quad", &json!({ "graph": { "nodes": nodes } }))], 1.0)
}

/// Between them they take every step that a graph replaces.
fn layered_materials() -> Vec<Json> {
    let ramp = json!([{ "t": 0, "color": "#2040ff80" }, { "t": 1, "color": "#ffd040" }]);
    let mut materials = vec![
        json!({ "texture": null }),
        json!({ "mask": { "strength": 0.8, "tiling": [2, 1] }, "erosion": {}, "gradient_map": { "gradient": ramp }, "warp": {} }),
        json!({ "texture": "builtin:flame_8x8", "blend": "premultiplied", "flipbook": { "columns": 8, "rows": 8, "blend_frames": true },
            "layers": [{ "texture": "builtin:flame_8x8", "mapping": "texture", "combine": "emit", "color": "#0040ff" }] }),
        json!({ "texture": null, "base_color": "#80ff80c0", "corner_colors": { "top_left": "#ff000040", "bottom_right": "#0000ff" },
            "dissolve": { "mapping": "polar", "edge_softness": 0.5, "edge_width": 0.2, "edge_intensity": 1.5, "channel": "green" } }),
        json!({ "dissolve": { "texture": null, "softness": 0.1 }, "fresnel": { "inner": "#80808080" }, "lighting": 1, "intensity": 2 }),
        json!({ "texture": "builtin:distort_noise", "distortion": 0.1, "mask": {} }),
        json!({ "texture": null, "warp": {}, "layers": [
            { "texture": "builtin:distort_noise", "combine": "warp", "strength": 0.2, "scroll": [0.3, 0] },
            { "combine": "mask", "channel": "red", "mapping": "screen", "strength": 0.7 },
            { "texture": "builtin:soft_dot", "rotation": 30, "tiling": [2, 3], "wrap": "mirror", "warped": true, "random_offset": true },
            { "mapping": "distance", "radius": 9, "affects": "color", "channel": "blue", "combine": "add", "tinted": false, "strength": 0.4 },
        ], "drivers": [
            { "input": "life", "target": "layer_rotation", "layer": 3, "to": 90 },
            { "input": "custom_x", "target": "layer_u", "layer": 3, "to": 0.4 },
            { "input": "random", "target": "layer_strength", "layer": 4, "from": 0.5 },
            { "input": "life", "target": "layer_tiling", "layer": 2, "from": 1, "to": 3 },
            { "input": "life", "target": "intensity", "from": 0.5 },
        ] }),
    ];
    let modes = ["add", "subtract", "overlay", "hue", "difference", "multiply", "multiply", "multiply"];
    for (combine, mode) in
        ["multiply", "add", "subtract", "screen", "overlay", "over", "min", "max"].into_iter().zip(modes)
    {
        let layer = |affects, texture, offset| json!({ "combine": combine, "affects": affects, "texture": texture, "offset": [offset, 0], "color": "#c0a060b0", "strength": 0.8 });
        let layers = [
            layer("both", "builtin:noise_clouds", 0.0),
            layer("color", "builtin:soft_dot", 0.2),
            layer("alpha", "builtin:soft_dot", -0.2),
        ];
        materials.push(json!({ "color_mode": mode, "layers": layers }));
    }
    materials
}

#[test]
fn a_converted_material_draws_the_same_picture() {
    let mut backdrop = quad(
        "Backdrop",
        &json!({ "texture": "builtin:noise_clouds", "tiling": [4, 4], "intensity": 0.2, "order": -1 }),
    );
    backdrop["size"] = 4.into();
    let cells = layered_materials().into_iter().zip(0_u8..).map(|(material, cell)| {
        let mut emitter = quad("Cell", &material);
        emitter["transform"] = json!({ "position": [f32::from(cell % 4) - 1.5, 1.5 - f32::from(cell / 4), 0.1] });
        (emitter["color"], emitter["modules"]) = ("#e09070e0".into(), json!([{ "type": "custom_data", "value": 0.6 }]));
        emitter
    });
    let sandbox = Sandbox::with(&effect([backdrop].into_iter().chain(cells).collect(), 4.0));
    let mut converted = Effect::parse(&sandbox.read("effect.json")).expect("it is an effect").effect;
    for material in converted.all_emitters_mut().skip(1).flat_map(|emitter| emitter.materials_mut()) {
        *material = to_graph(material, [false; 2]);
        assert!(
            material.graph.is_some()
                && material.layers.is_empty()
                && material.mask.is_none()
                && material.dissolve.is_none()
        );
        assert_eq!(material.distortion, Material::default().distortion);
    }
    sandbox.write("graphs.json", converted.to_json());
    let [layered, graphs] = ["effect", "graphs"].map(|name| {
        sandbox.run(&format!("render {name}.json --time 0.9 --size 256x256 -o {name}.png")).succeeds();
        sandbox.image(&format!("{name}.png"))
    });
    let mut worst = [0; 16];
    for (x, y, pixel) in layered.enumerate_pixels() {
        let error = (0..3).map(|channel| pixel[channel].abs_diff(graphs[(x, y)][channel])).max().unwrap_or(0);
        let cell = &mut worst[(y / 64 * 4 + x / 64) as usize];
        *cell = error.max(*cell);
    }
    assert!(worst.iter().all(|&error| error <= 2), "the most that each cell differs by: {worst:?}");
    assert!(layered[(32, 32)][0] > 200, "the cells are drawn");
}

fn texture(nodes: Json, options: &str) -> RgbaImage {
    let sandbox = Sandbox::with(&of_nodes(nodes));
    sandbox.run(&format!("texture effect.json -o out.png {options}")).succeeds();
    sandbox.image("out.png")
}

#[test]
fn a_texture_holds_numbers_as_they_are_and_colour_as_srgb() {
    let nodes = json!([{ "type": "uv", "name": "p" }, { "type": "output", "color": "#ff8040", "alpha": "p.x" }]);
    let (pair, color) = (texture(nodes.clone(), "--node p --size 32x8"), texture(nodes.clone(), "--size 32x8"));
    for (x, y, pixel) in pair.enumerate_pixels() {
        let [u, v] = [(x, 32.0), (y, 8.0)].map(|(at, side)| (255.0 * (at as f32 + 0.5) / side).round() as u8);
        for (found, expected) in [(pixel.0, [u, v, 0, 255]), (color[(x, y)].0, [255, 128, 64, u])] {
            assert!(
                (0..4).all(|part| found[part].abs_diff(expected[part]) <= 1),
                "{found:?} at {x}, {y}, not {expected:?}"
            );
        }
    }
    // The light of a byte of 128 is 0.216.
    assert_eq!(texture(nodes, "--size 4x4 --data")[(3, 0)][1], 55);
}

#[test]
fn a_flipbook_runs_through_a_life_and_closes_its_loop() {
    // 0.7 turns in the second that it covers become one.
    let nodes = json!([
        { "type": "age", "name": "age" },
        { "type": "phase", "name": "phase", "speed": 0.7 },
        { "type": "pair", "name": "both", "x": "age", "y": "phase" },
    ]);
    let sheet = texture(nodes, "--node both --frames 5 --size 8x8");
    assert_eq!(sheet.dimensions(), (24, 16));
    for frame in 0..5 {
        let pixel = sheet[(frame % 3 * 8, frame / 3 * 8 + 7)];
        assert!((0..2).all(|part| pixel[part].abs_diff(51 * frame as u8) <= 1), "{pixel:?} in frame {frame}");
    }
}

#[test]
fn a_rendered_noise_tiles() {
    let noise = texture(json!([{ "type": "noise", "name": "n", "octaves": 2 }]), "--node n --size 128x64");
    let step = |a: (u32, u32), b: (u32, u32)| noise[a][0].abs_diff(noise[b][0]);
    let across = |x: u32| (0..64).map(|y| step((x, y), ((x + 1) % 128, y))).max();
    let down = |y: u32| (0..128).map(|x| step((x, y), (x, (y + 1) % 64))).max();
    assert!(across(127) <= (0..127).map(across).max().flatten() && down(63) <= (0..63).map(down).max().flatten());
    assert!(noise.pixels().all(|pixel| pixel[3] == 255) && across(127) < Some(16));
}

#[test]
fn the_texture_command_says_what_is_wrong() {
    let sandbox = Sandbox::with(&of_nodes(json!([{ "type": "ring", "name": "halo" }])));
    sandbox.run("texture effect.json -o a.png").fails(1, "has no output");
    sandbox.run("texture effect.json -o a.png --node hallo").fails(1, "did you mean \"halo\"?");
    sandbox.run("texture effect.json -o a.png --emitter Quat").fails(2, "did you mean \"Quad\"?");
    sandbox.run("texture effect.json -o a.png --frames 4096 --size 512x512").fails(2, "from 1 to 8192");
    sandbox.run("texture effect.json -o a.png --seconds NaN").fails(2, "seconds");
    sandbox.run("texture preset:fire -o a.png").fails(1, "no material has a graph");
}

#[test]
fn a_shared_material_is_followed_and_is_held_by_exports_and_packs() {
    let shared = |color: &str| {
        let tinted = json!({ "texture": "white.png", "graph": { "nodes": [
            { "type": "main_texture", "name": "t" },
            { "type": "multiply", "name": "n", "a": "t", "b": { "value": color, "parameter": "tint" } },
            { "type": "output", "color": "n" },
        ] } });
        let mut file = effect(vec![quad("Material", &tinted)], 1.0);
        file["parameters"] = json!([{ "name": "tint", "type": "color", "default": "#ffff00" }]);
        file.to_string()
    };
    let sandbox = Sandbox::with(&effect(vec![quad("User", &json!({ "file": "materials/glow.json" }))], 1.0));
    sandbox.run("check effect.json").fails(1, "renderer.file: materials/glow.json");
    std::fs::create_dir(sandbox.path("materials")).expect("the folder is made");
    RgbaImage::from_pixel(2, 2, image::Rgba([255; 4])).save(sandbox.path("materials/white.png")).expect("it is saved");
    let seen = |file: &str| {
        sandbox.run(&format!("render {file} --time 0.1 --size 8x8 -o out.png")).succeeds();
        sandbox.image("out.png")[(4, 4)].0
    };
    sandbox.write("materials/glow.json", shared("#ff00ff"));
    assert_eq!(
        (seen("effect.json"), sandbox.run("check effect.json").succeeds().stderr),
        ([255, 0, 0, 255], String::new())
    );
    sandbox.write("materials/glow.json", shared("#00ffff"));
    sandbox.run("export effect.json -o export.json").succeeds();
    sandbox.run("pack effect.json -o packed").succeeds();
    sandbox.run("export effect.json -o materials/glow.json --force").fails(1, "glow.json");
    std::fs::remove_dir_all(sandbox.path("materials")).expect("the folder is removed");
    assert_eq!([seen("export.json"), seen("packed/effect.json")], [[0, 255, 0, 255]; 2]);
}
