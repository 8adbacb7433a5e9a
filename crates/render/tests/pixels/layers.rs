//! A material's layers, dissolve, flow, colours and drivers.

use motefx_effect::Asset;
use serde_json::{Value as Json, json};

use crate::support::*;

/// The share of the way across the quad, or down it, of a pixel's middle.
pub fn share(pixel: u32) -> f32 {
    (pixel as f32 - 15.5) / 32.0
}

/// Data whose red is U and whose green is V.
pub fn coordinates() -> Asset {
    png(256, 256, |x, y| [x as u8, y as u8, 0, 255])
}

fn layered(material: Json, images: impl IntoIterator<Item = Asset>) -> Shot {
    let mut shot = Shot::single(json!({}), material);
    shot.material().layers.iter_mut().zip(images).for_each(|(layer, image)| layer.lookup.texture = image);
    shot
}

/// A quad whose red is the U that its one layer reads, and whose green is the V.
fn mapped(lookup: Json) -> Shot {
    let layer =
        |channel, color| merged(json!({ "channel": channel, "combine": "emit", "color": color }), lookup.clone());
    let material = json!({ "base_color": "#000000", "layers": [layer("red", "#ff0000"), layer("green", "#00ff00")] });
    layered(merged(material, json!({ "filter": "nearest" })), [coordinates(), coordinates()])
}

#[track_caller]
fn assert_reads(shot: &Shot, formula: impl Fn(f32, f32) -> [f32; 2]) {
    let picture = shot.draw();
    for (x, y) in [(20, 27), (41, 22), (37, 44), (23, 39)] {
        let [u, v, _] = picture.at(x, y);
        assert_within([u, v], formula(share(x), share(y)), 0.012);
    }
}

#[test]
fn a_layer_has_its_own_tiling_offset_scroll_and_rotation() {
    assert_reads(&mapped(json!({})), |u, v| [u, v]);
    let slid = mapped(json!({ "tiling": [2, 0.5], "offset": [0.1, 0.2], "scroll": [0, 0.05] })).at(2.0);
    assert_reads(&slid, |u, v| [(2.0 * u + 0.1).fract(), 0.5 * v + 0.1]);
    // The picture's right is now at the top.
    assert_reads(&mapped(json!({ "rotation": 90 })), |u, v| [1.0 - v, u]);
}

#[test]
fn a_texture_repeats_clamps_or_mirrors_past_its_edges() {
    type Wrap = fn(f32) -> f32;
    let wraps: [(_, Wrap); 3] = [("repeat", f32::fract), ("clamp", |u| u.min(1.0)), ("mirror", |u| u.min(2.0 - u))];
    for (wrap, formula) in wraps {
        assert_reads(&mapped(json!({ "tiling": [2, 1], "wrap": wrap })), |u, v| [formula(2.0 * u), v]);
        let main = Shot::single(json!({}), json!({ "offset": [0.5, 0], "wrap": wrap, "filter": "nearest" }))
            .texture(coordinates())
            .draw();
        assert_within([f32::from(main.bytes(41, 22)[0]) / 255.0], [formula(share(41) + 0.5)], 0.012);
    }
}

#[test]
fn a_layer_is_mapped_round_the_middle_over_the_screen_or_by_distance() {
    assert_reads(&mapped(json!({ "mapping": "polar", "tiling": [1, 0.5] })), |u, v| {
        let (right, up) = (u - 0.5, 0.5 - v);
        [(right.atan2(up) / std::f32::consts::TAU).rem_euclid(1.0), right.hypot(up)]
    });
    let mut wide = mapped(json!({ "mapping": "screen" }));
    assert_reads(&wide.clone().perspective(), |u, v| [0.25 + u / 2.0, 0.25 + v / 2.0]);
    wide.size = [128, 64];
    assert_within(wide.draw().at(72, 24), [0.5 + 8.5 / 64.0, 24.5 / 64.0, 0.0], 0.01);
    let from_corner = mapped(json!({ "mapping": "distance", "center": [-1, 1, 0], "radius": 4 }));
    assert_reads(&from_corner, |u, v| [u.hypot(v) / 2.0, 0.5]);
}

#[test]
fn a_polar_layer_has_no_seam() {
    let stripe = png(64, 64, |x, _| if (16..48).contains(&x) { [0, 0, 0, 255] } else { [255; 4] });
    let mut shot = layered(json!({ "layers": [{ "mapping": "polar" }] }), [stripe]);
    shot.effect.emitters[0].as_emitter_mut().unwrap().transform.position =
        motefx_effect::Value::constant([1.0 / 16.0, 0.0, 0.0]);
    let picture = shot.draw();
    (30..36).for_each(|x| assert_near(picture.at(x, 18), WHITE));
}

#[test]
fn each_way_of_combining_follows_its_formula() {
    type Formula = fn(f32, f32) -> f32;
    let formulas: [(_, Formula); 8] = [
        ("multiply", |under, over| under * over),
        ("add", |under, over| under + over),
        ("subtract", |under, over| under - over),
        ("screen", |under, over| 1.0 - (1.0 - under) * (1.0 - over)),
        (
            "overlay",
            |under, over| if under < 0.5 { 2.0 * under * over } else { 1.0 - 2.0 * (1.0 - under) * (1.0 - over) },
        ),
        ("over", |_, over| over),
        ("min", f32::min),
        ("max", f32::max),
    ];
    let (under, over) = ([200, 120, 90], [90, 160, 60]);
    for (combine, formula) in formulas {
        let material = json!({ "layers": [{ "combine": combine, "strength": 0.75 }] });
        let shot = layered(material, [plain([90, 160, 60, 255])]).texture(plain([200, 120, 90, 255]));
        let mixed = |under: f32, over: f32| (0.25 * under + 0.75 * formula(under, over)).max(0.0);
        assert_near(
            shot.draw().middle(),
            [0, 1, 2].map(|channel| mixed(linear(under[channel]), linear(over[channel]))),
        );
    }
}

#[test]
fn a_channel_changes_colour_or_alpha() {
    let brightness = (0.2126 * 0.2 + 0.7152 * 0.4 + 0.0722 * 0.6) * 0.8;
    for (channel, value) in [("red", 0.2), ("green", 0.4), ("blue", 0.6), ("alpha", 0.8), ("brightness", brightness)] {
        for (affects, behind) in [("color", 0.0), ("alpha", 1.0 - value), ("both", 1.0 - value)] {
            let material = json!({ "base_color": "#ff0000", "layers": [{ "channel": channel, "affects": affects }] });
            let shot = layered(material, [plain([51, 102, 153, 204])]).over([0, 0, 255]);
            assert_near(shot.draw().middle(), [value, 0.0, behind]);
        }
    }
}

#[test]
fn a_layer_comes_before_or_after_the_particles_colour() {
    for (tinted, expected) in [(true, RED), (false, WHITE)] {
        let material = json!({ "layers": [{ "texture": null, "combine": "over", "tinted": tinted }] });
        assert_near(Shot::single(json!({ "color": "#ff0000" }), material).draw().middle(), expected);
    }
}

#[test]
fn layers_can_mask_and_warp_those_after_them() {
    let layers = json!([
        { "combine": "warp", "strength": 0.25 },
        { "combine": "mask", "channel": "blue" },
        { "combine": "emit", "channel": "red", "color": "#ff0000" },
        { "combine": "emit", "channel": "green", "color": "#00ff00" },
    ]);
    let images = [plain([255, 255, 0, 255]), plain([0, 0, 102, 255]), coordinates(), coordinates()];
    let picture = layered(json!({ "base_color": "#000000", "layers": layers }), images).draw();
    assert_near(picture.at(40, 24), [0.4 * (share(40) - 0.25), share(24) + 0.25, 0.0]);
}

#[test]
fn the_materials_warp_bends_a_layer_that_asks_for_it() {
    for (warped, shift) in [(false, 0.0), (true, 0.1)] {
        let mut shot = mapped(json!({ "warped": warped }));
        shot.material().warp.get_or_insert_default().texture = plain([255, 128, 0, 255]);
        assert_reads(&shot, |u, v| [u - shift, v]);
    }
}

#[test]
fn a_layer_can_play_the_main_textures_frames() {
    let material = json!({ "flipbook": { "columns": 2, "rows": 2 }, "layers": [{ "mapping": "texture" }] });
    assert_near(layered(material, [quarters()]).texture(png(2, 2, |_, _| [255; 4])).at(6.0).draw().at(20, 20), BLUE);
}

#[test]
fn each_colour_mode_follows_its_formula() {
    let (texture, particle) = ([200, 120, 90].map(linear), [0x40, 0xa0, 0x80].map(linear));
    let formulas: [(_, &dyn Fn(f32, f32) -> f32); 5] = [
        ("add", &|texture, particle| texture + particle),
        ("subtract", &|texture, particle| (texture - particle).max(0.0)),
        ("overlay", &|t, p| if t < 0.5 { 2.0 * t * p } else { 1.0 - 2.0 * (1.0 - t) * (1.0 - p) }),
        ("hue", &|_, own| texture[0] * own / particle[1]),
        ("difference", &|texture, particle| (texture - particle).abs()),
    ];
    for (mode, formula) in formulas {
        let material = json!({ "color_mode": mode, "base_color": "#c8785a" });
        let picture = Shot::single(json!({ "color": "#40a080", "opacity": 0.5 }), material).draw();
        assert_near(picture.middle(), [0, 1, 2].map(|channel| 0.5 * formula(texture[channel], particle[channel])));
    }
}

#[test]
fn corner_colours_mix_across_the_quad() {
    let corners =
        json!({ "top_left": "#ff0000", "top_right": "#00ff00", "bottom_left": "#0000ff", "bottom_right": "#000000" });
    let (picture, u, v) = (Shot::single(json!({}), json!({ "corner_colors": corners })).draw(), share(24), share(36));
    assert_near(picture.at(24, 36), [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v]);
}

#[test]
fn a_dissolve_burns_from_whole_to_gone_with_an_edge() {
    let dissolve = json!({
        "channel": "red", "softness": 0.1, "edge_width": 0.2, "edge_color": "#ff0000", "edge_intensity": 0.5,
    });
    let mut shot = Shot::single(json!({ "color": "#0000ff" }), json!({ "dissolve": dissolve }));
    shot.material().dissolve.as_mut().unwrap().lookup.texture = coordinates();
    let (whole, half) = (shot.draw(), shot.clone().at(5.0).draw());
    for x in 16..48 {
        assert_near(whole.at(x, 32), BLUE);
        // Half way, values up to 0.35 are gone, those to 0.45 fade in, and the edge fades out by 0.65.
        let (alpha, edge) = (((share(x) - 0.35) / 0.1).clamp(0.0, 1.0), ((0.65 - share(x)) / 0.2).clamp(0.0, 1.0));
        assert_within(half.at(x, 32), [0.5 * edge * alpha, 0.0, (1.0 - edge) * alpha], 0.02);
    }
    assert_eq!(shot.at(9.99).draw().lit().len(), 0);
}

#[test]
fn a_dissolve_with_no_texture_goes_by_alpha() {
    let dissolve = json!({ "texture": null, "softness": 0, "edge_width": 0 });
    let shot =
        Shot::single(json!({}), json!({ "dissolve": dissolve })).texture(png(256, 1, |x, _| [255, 255, 255, x as u8]));
    assert_eq!(shot.at(7.5).draw().extent(), [40, 16, 8, 32]);
}

/// The middle of the light along a row, in pixels.
fn centroid(picture: &Picture) -> f32 {
    let row = || (0..SIDE).map(|x| (x as f32 + 0.5, picture.at(x, 32)[0]));
    row().map(|(x, light)| x * light).sum::<f32>() / row().map(|(_, light)| light).sum::<f32>()
}

#[test]
fn a_flow_map_carries_two_copies_that_take_turns() {
    let bar = png(32, 1, |x, _| if x / 2 == 8 { [255; 4] } else { [0, 0, 0, 255] });
    let mut shot = Shot::single(json!({}), json!({ "flow": { "strength": 0.5, "rate": 0.125 } })).texture(bar);
    shot.material().flow.as_mut().unwrap().texture = plain([255, 128, 0, 255]);
    // At five eighths of its cycle, one copy has moved 2 pixels on, and the other is still 6 behind.
    let picture = shot.at(5.0).draw();
    assert_near([26, 30, 34].map(|x| picture.at(x, 32)[0]), [0.25, 0.0, 0.75]);
}

#[test]
fn motion_vectors_move_one_frame_into_the_next() {
    // The bar moves 8 of a frame's 32 texels.
    let frames = png(64, 1, |x, _| if [4, 24].contains(&(x / 2)) { [255; 4] } else { [0, 0, 0, 255] });
    let material = json!({ "flipbook": { "columns": 2, "rows": 1 }, "motion_vectors": { "strength": 0.25 } });
    let mut shot = Shot::single(json!({ "lifetime": 8 }), material).texture(frames);
    shot.material().motion_vectors.as_mut().unwrap().texture = png(2, 1, |_, _| [255, 128, 0, 255]);
    let picture = shot.at(1.0).draw();
    assert_within([centroid(&picture), picture.at(26, 32)[0], picture.at(27, 32)[0]], [27.0, 1.0, 1.0], 0.02);
}

#[test]
fn drivers_add_to_places_and_multiply_strengths() {
    let driven = |mut shot: Shot, drivers: Json| {
        shot.material().drivers = Shot::single(json!({}), json!({ "drivers": drivers })).material().drivers.clone();
        shot.at(2.5)
    };
    let by_life =
        |target: &str, layer: u32, to: f32| json!({ "input": "life", "target": target, "layer": layer, "to": to });
    let drivers = json!([by_life("layer_u", 1, 0.4), by_life("layer_strength", 2, 2.0), by_life("layer_v", 2, -0.4)]);
    assert_reads(&driven(mapped(json!({})), drivers), |u, v| [u + 0.1, 0.5 * (v - 0.1)]);
    let drivers = json!([by_life("layer_tiling", 1, 2.0), by_life("layer_rotation", 2, 360.0)]);
    assert_reads(&driven(mapped(json!({})), drivers), |u, _| [0.25 + 0.5 * u, u]);

    let half = || Shot::single(json!({ "opacity": 0.5, "color": "#ff0000" }), json!({})).over([0, 0, 255]);
    let drivers = json!([by_life("intensity", 1, 9.0), by_life("intensity", 1, 2.0), by_life("additive", 1, 2.0)]);
    assert_near(driven(half(), drivers).draw().middle(), [0.25, 0.0, 0.75]);
    assert_near(driven(half(), json!([by_life("cutoff", 1, 2.2)])).draw().middle(), BLUE);
}

#[test]
fn copies_share_a_batch_only_while_their_layers_agree() {
    let shot = mapped(json!({ "scroll": [0.1, 0] }));
    let batches = |times: [f64; 2]| {
        let program = shot.instance().program().clone();
        let mut instances = times.map(|_| motefx_sim::Instance::new(&program).unwrap());
        instances.iter_mut().zip(times).for_each(|(instance, time)| instance.seek(time));
        let mut data = motefx_sim::DrawData::new();
        data.fill(&instances, &motefx_sim::View::new([0.0, 0.0, 2.0], [0.0, 0.0, -1.0]));
        data.batches().len()
    };
    assert_eq!([batches([1.0, 1.0]), batches([1.0, 2.0])], [1, 2]);
}

#[test]
fn each_channel_of_custom_data_can_drive_a_material() {
    let channels = [("x", 0.2), ("y", 0.4), ("z", 0.6), ("w", 0.8)];
    let modules = channels.map(|(channel, value)| json!({ "type": "custom_data", "channel": channel, "value": value }));
    for (channel, value) in channels {
        let driver = json!({ "input": format!("custom_{channel}"), "target": "intensity", "from": 1, "to": 0.5 });
        let shot = Shot::single(json!({ "modules": modules }), json!({ "drivers": [driver] }));
        assert_near(shot.draw().middle(), [1.0 - 0.5 * value; 3]);
    }
    let shot = Shot::single(json!({}), json!({ "drivers": [{ "input": "random" }] }));
    assert_near(shot.draw().middle(), [f32::from(shot.data().particles()[0].random) / 65535.0; 3]);
}

#[test]
fn a_driver_does_what_the_number_itself_would() {
    // Each material has `#` where the number goes, and is given with the number before and after it is driven.
    let cases = [
        ("texture_u", r#"{ "offset": [#, 0], "wrap": "repeat" }"#, 0.1, 0.6),
        ("texture_v", r#"{ "offset": [0, #], "wrap": "repeat" }"#, 0.1, 0.6),
        ("dissolve", r#"{ "dissolve": { "texture": null, "amount": # } }"#, 0.1, 0.6),
        ("edge", r#"{ "dissolve": { "texture": null, "amount": 0.5, "edge_intensity": # } }"#, 1.0, 0.5),
        ("erosion", r#"{ "erosion": { "curve": [{ "t": 0, "value": # }] } }"#, 0.1, 0.6),
        ("warp", r#"{ "warp": { "strength": # } }"#, 0.4, 0.2),
        ("flow", r#"{ "flow": { "strength": #, "rate": 0.3 } }"#, 0.8, 0.4),
        ("mask", r#"{ "mask": { "strength": # } }"#, 0.8, 0.4),
        ("fresnel", r#"{ "fresnel": { "inner": "white", "intensity": # } }"#, 0.8, 0.4),
        ("lighting", r#"{ "lighting": # }"#, 0.8, 0.4),
        ("distortion", r#"{ "distortion": # }"#, 0.8, 0.4),
        ("displacement", r#"{ "displacement": { "strength": #, "outward": false } }"#, 0.8, 0.4),
        ("normal_map", r#"{ "lighting": 1, "normal_map": { "strength": # } }"#, 2.0, 1.0),
        ("layer_radius", r#"{ "layers": [{ "mapping": "distance", "radius": # }] }"#, 2.0, 1.0),
    ];
    for (target, material, before, after) in cases {
        let picture = |number: f32, drivers: Json| {
            let material = material.replace('#', &number.to_string()).replace("white", "#ffffff");
            let material = merged(serde_json::from_str(&material).unwrap(), json!({ "drivers": drivers }));
            let mut shot = Shot::of([card("#0000ff", [1.0, 0.0, -1.0], 2.0), one(json!({}), material)]).at(1.0);
            let image = png(8, 8, |x, y| [32 * x as u8, 32 * y as u8, 128, 255 - 28 * x as u8]);
            motefx_effect::param::walk(shot.material(), &Default::default(), &mut |path, info, param| {
                let motefx_effect::param::Param::Asset(asset) = param else { return };
                if info.name != "file" && !path.to_string().contains("dissolve") {
                    *asset = image.clone();
                }
            });
            shot.draw().linear
        };
        let differs = |a: &[[f32; 4]], b: &[[f32; 4]]| {
            a.as_flattened().iter().zip(b.as_flattened()).any(|(a, b)| (a - b).abs() > 0.01)
        };
        let driven = picture(before, json!([{ "input": "life", "target": target, "from": 0.5, "to": 0.5 }]));
        assert!(
            !differs(&driven, &picture(after, json!([]))) && differs(&driven, &picture(before, json!([]))),
            "{target}"
        );
    }
}

#[test]
fn plain_triangles_have_the_base_and_corner_colours_and_fade_as_they_dissolve() {
    let corners = json!({ "top_left": "#ff0000", "bottom_left": "#ff0000" });
    let material = json!({ "base_color": "#ffff00", "corner_colors": corners, "dissolve": {} });
    let picture = Shot::single(json!({}), material).at(2.5).draw_triangles();
    assert_near(picture.at(24, 36), [0.75, 0.75 * share(24), 0.0]);
}

#[test]
fn a_driven_ripple_does_not_repeat_past_its_radius() {
    let layer = json!({ "mapping": "distance", "channel": "red", "radius": 1 });
    let material = json!({ "layers": [layer], "drivers": [{ "input": "life", "target": "layer_radius" }] });
    let picture = layered(material, [coordinates()]).at(5.0).draw();
    assert_within([35, 44].map(|x| picture.at(x, 32)[0]), [3.5_f32.hypot(0.5) / 8.0, 1.0], 0.08);
}
