//! Trimmed quads give the picture of whole ones with fewer pixels, and the count of those is the GPU's.

use motefx_assets::Loader;
use motefx_effect::Asset;
use motefx_render::ViewMode;
use motefx_sim::motefx_shader::{Feature, MOST_TRIMMED};
use motefx_sim::{Lens, PixelCounter, Triangles};
use serde_json::{Value as Json, json};

use crate::support::*;

const CLEAR: [u8; 4] = [255, 255, 255, 0];

/// Two frames with hard edges: a slanting bar at the top left, and a block at the bottom right.
fn marks(clear: [u8; 4]) -> Asset {
    png(64, 32, |x, y| {
        let shows =
            if x < 32 { (14..18).contains(&(x + y)) && x.min(y) > 3 } else { x > 50 && x < 59 && y > 20 && y < 27 };
        if shows { [255; 4] } else { clear }
    })
}

/// A square on its corner, which is half of the frame.
fn diamond(rim: u8) -> Asset {
    png(256, 256, |x, y| {
        let reach = (2 * x).abs_diff(255) + (2 * y).abs_diff(255);
        [255, 255, 255, if reach <= 256 { 255 } else { rim }]
    })
}

fn trimmed(shot: &Shot) -> Shot {
    Shot { effect: Loader::new(&[], ".").embed(&shot.effect).unwrap(), ..shot.clone() }
}

fn is_trimmed(shot: &Shot) -> bool {
    shot.instance().program().layers()[0].shader.variant.has(Feature::Trimmed)
}

fn counted(shot: &Shot) -> f32 {
    let (data, lens) = (shot.data(), Lens::orbit(&shot.scene.camera, shot.size[1]));
    data.batches()
        .iter()
        .map(|batch| PixelCounter::new().count(&data, batch, &lens, shot.size[0]).unwrap() as f32)
        .sum()
}

#[track_caller]
fn assert_same([whole, cut]: [Picture; 2], case: &Json) {
    assert!(whole.total() > 0.0, "nothing shows of {case}");
    for (whole, cut) in whole.linear.iter().zip(&cut.linear) {
        // Vertices snap to a 256th of a pixel, which moves a hard edge a little.
        let is_same = (whole[0] - cut[0]).abs() < 0.02 && (whole[0] < 0.002 || cut[0] > 0.0);
        assert!(is_same, "{cut:?} is not {whole:?} in {case}");
    }
}

#[test]
fn a_trimmed_quad_gives_the_same_picture_with_fewer_pixels() {
    let frames = json!({ "columns": 2, "rows": 1, "blend_frames": true });
    let cases = [
        json!({}),
        json!({ "aspect": 4, "pivot": [0.2, -0.1] }),
        json!({ "tiling": [0.7, 0.8] }),
        json!({ "facing": "plane", "axis": [0, 1, 1], "faces": "front", "region": { "flip": [1, 0], "transpose": true } }),
        json!({ "warp": { "strength": 0.07 }, "motion_vectors": { "strength": 0.07 } }),
        json!({ "type": "point_sprite", "blend": "additive" }),
    ];
    for case in cases {
        // The smaller sizes read mipmaps, which spread the marks.
        for (size, rotation, time) in [(3.0, 0, 0.0), (2.5, 33, 2.0), (1.2, 70, 7.0), (0.6, 200, 0.0), (0.2, 10, 3.0)] {
            let material = merged(json!({ "flipbook": frames }), case.clone());
            let mut shot = Shot::single(json!({ "size": size, "rotation": rotation }), material).perspective().at(time);
            let material = shot.material();
            material.texture = marks(if case["blend"] == "additive" { [0, 0, 0, 255] } else { CLEAR });
            material.warp.iter_mut().for_each(|warp| warp.texture = plain([0, 255, 0, 255]));
            material.motion_vectors.iter_mut().for_each(|motion| motion.texture = plain([0, 255, 0, 255]));
            let cut = trimmed(&shot);
            let [before, after] = [&shot, &cut].map(|own| counted(&Shot { size: [1024; 2], ..own.clone() }));
            assert!(after < 0.95 * before, "{after} of {before} pixels are left of {case}");
            assert_same([shot.draw(), cut.draw()], &case);
            if size > 2.0 {
                assert_same([shot.draw_triangles(), cut.draw_triangles()], &case);
            }
        }
    }
}

#[test]
fn a_diamond_shades_half_of_its_quad_and_the_count_is_what_the_gpu_shades() {
    let mut shot = Shot::single(json!({}), json!({})).texture(diamond(0)).with(|scene| scene.mode = ViewMode::Overdraw);
    shot.size = [512; 2];
    assert_eq!((counted(&shot), shot.draw().lit().len()), (65536.0, 65536));
    let cut = trimmed(&shot);
    assert_within([counted(&cut) / 65536.0], [0.53], 0.03);
    // These leave the picture, and the second also passes the camera.
    let leaning = json!({ "facing": "plane", "axis": [0.2, 1, 0.3] });
    let moved = |size: f32| json!({ "size": size, "rotation": 20, "transform": { "position": [1.5, -0.5, 0] } });
    let others = [Shot::single(moved(3.0), json!({})), Shot::single(moved(9.0), leaning).perspective()];
    let others = others.map(|own| trimmed(&own.texture(diamond(0)).with(|scene| scene.mode = ViewMode::Overdraw)));
    for shot in others.into_iter().chain([cut]) {
        assert_within([counted(&shot) / shot.draw().lit().len() as f32], [1.0], 0.025);
    }
}

#[test]
fn a_disc_keeps_little_more_than_its_own_area() {
    let disc =
        png(256, 256, |x, y| [255, 255, 255, 255 * u8::from((x as f32 - 127.5).hypot(y as f32 - 127.5) < 120.0)]);
    let mut shot = Shot::single(json!({ "size": 3, "rotation": 10 }), json!({})).texture(disc);
    shot.size = [512; 2];
    let cut = trimmed(&shot);
    assert_same([shot.draw(), cut.draw()], &json!("a disc"));
    // An octagon round it would be 5.5% larger than it, before any margin.
    let own = std::f32::consts::PI * 180.0 * 180.0;
    let drawn = cut.clone().with(|scene| scene.mode = ViewMode::Overdraw).draw().lit().len() as f32;
    assert_within([counted(&cut) / own, drawn / own], [1.04; 2], 0.02);
}

#[test]
fn only_a_faint_particle_loses_a_faint_rim() {
    let kept = |emitter: Json, intensity: f32| {
        kept_of(Shot::single(emitter, json!({ "intensity": intensity })).texture(diamond(2)))
    };
    // A byte of 2 at this opacity adds a quarter of a step to black.
    assert_within([kept(json!({ "opacity": 0.01 }), 1.0)], [0.58], 0.08);
    assert_within([kept(json!({}), 1.0), kept(json!({ "opacity": 0.01 }), 10.0)], [1.0; 2], 1e-3);
    let crowd = json!({ "opacity": 0.01, "emission": { "rate": 0, "bursts": [{ "count": 100 }] } });
    assert_within([kept(crowd, 1.0)], [1.0], 1e-3);
}

#[test]
fn a_ring_shades_little_more_than_its_band() {
    let ring = png(256, 256, |x, y| {
        [255, 255, 255, 255 * u8::from((90.0..120.0).contains(&(x as f32 - 127.5).hypot(y as f32 - 127.5)))]
    });
    let cases = [
        json!({}),
        json!({ "tiling": [0.8, 0.6] }),
        json!({ "tiling": [0.3, 0.4] }),
        json!({ "aspect": 3, "faces": "front", "region": { "flip": [1, 0], "transpose": true } }),
    ];
    for (case, size) in cases.iter().flat_map(|case| [(case, 3.0), (case, 0.5)]) {
        let shot = Shot::single(json!({ "size": size, "rotation": 10 }), case.clone()).texture(ring.clone());
        assert_same([shot.draw(), trimmed(&shot).draw()], case);
        if size > 2.0 {
            assert_same([shot.draw_triangles(), trimmed(&shot).draw_triangles()], case);
        }
    }
    let mut cut = trimmed(&Shot::single(json!({ "size": 3 }), json!({})).texture(ring));
    cut.size = [512; 2];
    let band = std::f32::consts::PI * (180.0 * 180.0 - 135.0 * 135.0);
    let drawn = cut.clone().with(|scene| scene.mode = ViewMode::Overdraw).draw().lit().len() as f32;
    assert_within([counted(&cut) / band, drawn / band], [1.14; 2], 0.08);
}

/// The share of its pixels that trimming keeps, which must leave the picture as it was to one step.
fn kept_of(mut shot: Shot) -> f32 {
    shot.size = [256; 2];
    let cut = trimmed(&shot);
    let steps = |(whole, cut): (&[u8; 4], [u8; 4])| whole[0].abs_diff(cut[0]);
    assert!(shot.draw().srgb.iter().zip(cut.draw().srgb).map(steps).max() <= Some(1));
    let drawn = |own: Shot| own.with(|scene| scene.mode = ViewMode::Overdraw).draw().lit().len() as f32;
    let kept = counted(&cut) / counted(&shot);
    assert_within([drawn(cut) / drawn(shot)], [kept], 0.02);
    kept
}

#[test]
fn a_dim_particle_loses_the_fringe_that_filtering_gives_its_faintest_texels() {
    // The faint block is 6 texels wide, and 7 with all that filtering spreads.
    let block = png(16, 16, |x, y| match x.abs_diff(8).max(y.abs_diff(8)) {
        0 => [255; 4],
        _ => [255, 255, 255, u8::from((5..11).contains(&x) && (5..11).contains(&y))],
    });
    let kept = |opacity: f32| {
        kept_of(Shot::single(json!({ "size": 4, "opacity": opacity }), json!({})).texture(block.clone()))
    };
    // A quarter of a texel goes from each side, and more from the corners.
    assert_within([kept(1.0), kept(0.2)].map(|share| 256.0 * share), [49.0 + 1.5, 6.5 * 6.5 + 1.0], 1.5);
}

#[test]
fn a_rim_goes_where_erosion_or_a_gradient_map_hides_it() {
    let kept = |rim, material| kept_of(Shot::single(json!({}), material).texture(diamond(rim)));
    let eroded = |value: f32| json!({ "erosion": { "curve": [{ "t": 0, "value": value }], "softness": 0.05 } });
    assert_within([kept(50, eroded(0.25)), kept(50, eroded(0.15))], [0.58, 1.0], 0.08);
    // Plain triangles fade where the shaders erode, so they keep it.
    let shot = Shot::single(json!({}), eroded(0.25)).texture(diamond(50));
    assert_same([shot.draw_triangles(), trimmed(&shot).draw_triangles()], &eroded(0.25));

    let mapped = |first: &str| {
        let gradient = json!([{ "t": 0.1, "color": first }, { "t": 1, "color": "#ffffff" }]);
        json!({ "blend": "additive", "gradient_map": { "gradient": gradient } })
    };
    assert_within([kept(4, mapped("#101010")), kept(4, mapped("#808080"))], [0.58, 1.0], 0.08);
}

#[test]
fn a_graph_is_trimmed_if_its_alpha_is_a_multiple_of_the_textures() {
    let kept = |node: Json| {
        let nodes = json!([
            { "name": "main", "type": "main_texture" },
            { "name": "moved", "type": "main_texture", "uv": "bent" },
            { "name": "bent", "type": "tile", "tiling": [0.5, 0.5] },
            merged(json!({ "name": "own" }), node),
            { "name": "out", "type": "output", "alpha": "own" },
        ]);
        kept_of(Shot::single(json!({}), json!({ "graph": { "nodes": nodes } })).texture(diamond(0)))
    };
    assert_within([kept(json!({ "type": "multiply", "a": "main.a", "b": 0.5 }))], [0.58], 0.08);
    let others =
        [json!({ "type": "add", "a": "main.a", "b": 0.5 }), json!({ "type": "multiply", "a": "moved.a", "b": 0.5 })];
    assert_within(others.map(kept), [1.0; 2], 1e-3);
}

#[test]
fn what_can_show_outside_its_outline_or_would_gain_nothing_keeps_its_quad() {
    let shot = |emitter, material| trimmed(&Shot::single(emitter, material).texture(diamond(0)));
    let whole = [
        json!({ "scroll": [0.1, 0] }),
        json!({ "tiling": [2, 1] }),
        json!({ "blend": "opaque" }),
        json!({ "layers": [{ "texture": null, "combine": "add" }] }),
        json!({ "flow": { "texture": null } }),
        json!({ "displacement": {} }),
        json!({ "corners": { "top_left": [0.2, 0] } }),
        json!({ "drivers": [{ "target": "texture_u" }] }),
    ];
    whole.into_iter().for_each(|material| assert!(!is_trimmed(&shot(json!({}), material.clone())), "{material}"));
    let burst = |count| shot(json!({ "emission": { "rate": 0, "bursts": [{ "count": count }] } }), json!({}));
    assert_eq!([MOST_TRIMMED / 2, MOST_TRIMMED + 1].map(|count| is_trimmed(&burst(count))), [true, false]);

    assert!(!is_trimmed(&shot(json!({ "size": 0.03 }), json!({}))), "it is tiny");

    let exported = shot(json!({}), json!({}));
    // An image that was replaced after the export is drawn whole.
    let replaced = [&exported, &Shot::single(json!({}), json!({}))].map(|own| own.clone().texture(marks(CLEAR)));
    assert_eq!(counted(&replaced[0]), counted(&replaced[1]));
    assert_same(replaced.map(|own| own.draw()), &json!("a replaced image"));
    assert!(!is_trimmed(&trimmed(&exported.texture(png(8, 8, |_, _| [255; 4])))), "it fills its frame");
}

#[test]
fn damaged_outlines_are_drawn_without_a_failure() {
    let exported = trimmed(&Shot::single(json!({}), json!({})).texture(diamond(0)));
    let (bytes, mut rng) = (exported.clone().material().outline_bytes(), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let (mut shot, mut damaged) = (exported.clone(), bytes[..rng.usize(8..=bytes.len())].to_vec());
        damaged.iter_mut().skip(8).for_each(|byte| *byte = [*byte, 0, 255, rng.u8(..)][rng.usize(..4)]);
        shot.material().set_outline_bytes(&damaged);
        let mut triangles = Triangles::new();
        triangles.fill(&shot.data(), &Lens::orbit(&shot.scene.camera, SIDE)).unwrap();
        assert!(triangles.vertices().iter().all(|vertex| vertex.position.iter().all(|along| along.abs() <= 1.001)));
    }
}
