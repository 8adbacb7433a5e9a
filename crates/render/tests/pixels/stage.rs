//! Backgrounds, scenery, bloom, tone mapping and view modes.

use motefx_effect::Asset;
use motefx_effect::model::{Projection, ToneMapping};
use motefx_render::{Background, Canvas, Error, ViewMode};
use serde_json::json;

use crate::support::*;

fn empty() -> Shot {
    Shot::of([])
}

fn glowing(intensity: f32, size: f32) -> Shot {
    Shot::single(json!({ "size": size }), json!({ "blend": "additive", "intensity": intensity }))
}

fn viewed(shot: Shot, mode: ViewMode) -> Picture {
    shot.with(|scene| scene.mode = mode).draw()
}

#[test]
fn every_background_level_comes_back_exactly_whatever_the_display() {
    for level in 0..=85 {
        let color = [level, level + 85, level + 170];
        let mut shot = empty().over(color);
        shot.size = [3, 1];
        let graded = shot.clone().with(|scene| {
            (scene.display.exposure, scene.display.bloom) = (100.0, 1.0);
            scene.display.tone_mapping = ToneMapping::Filmic;
        });
        for picture in [shot.draw(), graded.draw(), viewed(shot, ViewMode::NoHdr)] {
            assert_eq!(picture.srgb, [[color[0], color[1], color[2], 255]; 3]);
        }
    }
}

#[test]
fn a_background_image_covers_the_canvas_and_a_bad_one_changes_nothing() {
    let bands = png(128, 64, |x, y| if (32..96).contains(&x) { [x as u8, y as u8 * 4, 9, 255] } else { [255; 4] });
    let Asset::Image(file) = bands else { unreachable!() };
    stage().set_background_image(Some(&file)).unwrap();
    assert!(matches!(stage().set_background_image(Some(b"no image")), Err(Error::Image(_))));
    let picture = empty().with(|scene| (scene.background, scene.display.exposure) = (Background::Image, 3.0)).draw();
    for [x, y] in [[0, 0], [40, 7], [63, 63]] {
        assert_eq!(picture.bytes(x, y), [x as u8 + 32, y as u8 * 4, 9, 255]);
    }
}

#[test]
fn a_size_past_the_limits_is_an_error() {
    let limit = GPU.device.limits().max_texture_dimension_2d;
    for size in [[0, 10], [10, limit + 1], [u32::MAX; 2]] {
        let Err(error) = Canvas::new(&GPU.device, size) else { panic!("{size:?} was allowed") };
        assert!(error.to_string().contains(&format!("from 1 to {limit}")), "{error}");
    }
}

#[test]
fn each_canvas_keeps_its_own_picture() {
    let mut stage = stage();
    let canvases = [(0.25, [5, 3]), (0.5, [70, 33])].map(|(exposure, size)| {
        let shot = glowing(1.0, 20.0).with(|scene| scene.display.exposure = exposure);
        let mut canvas = Canvas::new(&GPU.device, size).unwrap();
        stage.render(&mut canvas, &shot.data(), &shot.scene).unwrap();
        canvas
    });
    assert_eq!(stage.read_linear(&canvases[0]).unwrap(), [[0.25, 0.25, 0.25, 1.0]; 15]);
    assert_eq!(stage.read_linear(&canvases[1]).unwrap(), [[0.5, 0.5, 0.5, 1.0]; 70 * 33]);
}

#[test]
fn the_grid_has_a_line_every_metre_and_coloured_axes() {
    let strongest = |light: [f32; 3]| (0..3).max_by(|&a, &b| light[a].total_cmp(&light[b])).unwrap();
    let gridded = empty().with(|scene| scene.grid = true);
    let flat = gridded.clone().with(|scene| scene.camera.projection = Projection::Flat);
    for (shot, vertical_axis) in [(flat, 1), (gridded.perspective().seen_from(0.0, 90.0), 2)] {
        let picture = shot.draw();
        assert_eq!([strongest(picture.at(40, 32)), strongest(picture.at(32, 40))], [0, vertical_axis]);
        let lines: Vec<_> = (1..63).filter(|&x| picture.at(x, 8)[0] > 0.0).collect();
        assert_eq!(lines, [15, 16, 31, 32, 47, 48]);
    }
}

#[test]
fn the_floor_hides_what_is_under_it() {
    let floored = glowing(1.0, 2.0).with(|scene| scene.display.floor = true);
    for shot in [floored.clone(), floored.perspective().seen_from(0.0, 20.0)] {
        let picture = shot.draw();
        assert_eq!(picture.at(32, 30), WHITE);
        assert!((0.003..0.02).contains(&picture.at(32, 34)[0]), "{:?}", picture.at(32, 34));
    }
}

#[test]
fn the_figure_is_1_8_metres_tall_and_solid() {
    let mut shot = empty().with(|scene| (scene.figure, scene.figure_position) = (true, [0.0, -0.9, 0.0]));
    shot.size = [100, 200];
    let [_, top, _, height] = shot.draw().extent();
    assert!(top.abs_diff(55) <= 1 && height.abs_diff(90) <= 2, "{top} {height}");
    for (z, hidden) in [(-0.5, true), (0.5, false)] {
        shot.effect = Shot::of([card("#ff0000", [0.0, 0.0, z], 3.0)]).effect;
        assert_eq!(shot.draw().at(50, 82) != RED, hidden);
    }
}

#[test]
fn bloom_spreads_only_the_light_above_white() {
    let bloomed = |intensity, bloom| glowing(intensity, 0.5).with(|scene| scene.display.bloom = bloom).draw();
    assert_eq!(bloomed(1.0, 1.0).extent(), [28, 28, 8, 8]);
    assert_eq!(bloomed(3.0, 0.0).extent(), [28, 28, 8, 8]);
    let (weak, strong) = (bloomed(3.0, 0.25), bloomed(3.0, 0.5));
    let halo: Vec<_> = (36..56).map(|x| strong.at(x, 32)[0]).collect();
    assert!(halo.is_sorted_by(|near, far| near > far && *far > 0.0), "{halo:?}");
    assert_near([strong.at(40, 31)[0], strong.at(23, 32)[0], strong.at(32, 40)[0]], [2.0 * weak.at(40, 32)[0]; 3]);
    // Two units above white over 64 pixels, at half strength, some of which falls on the square itself.
    assert!((20.0..64.0).contains(&(strong.total() - 64.0)), "{}", strong.total());
}

#[test]
fn a_moving_spark_blooms_steadily_and_within_bounds() {
    let halo = |pixel: u32, intensity: f32| {
        let emitter = json!({ "transform": { "position": [(pixel as f32 + 0.5) / 16.0, 0.03, 0] } });
        let spark = Shot::single(emitter, json!({ "type": "point", "intensity": intensity }));
        spark.with(|scene| scene.display.bloom = 0.1).draw().total() - 1.0
    };
    let first = halo(0, 20.0);
    (1..5).for_each(|pixel| assert_within([halo(pixel, 20.0) / first], [1.0], 0.03));
    assert!(halo(0, 1000.0) < 4.0 * first);
}

#[test]
fn film_leaves_shadows_alone_and_rolls_highlights_off_to_white() {
    let filmed = |intensity: f32| {
        let shot = Shot::single(json!({ "color": "#ff0000" }), json!({ "intensity": intensity }));
        shot.with(|scene| scene.display.tone_mapping = ToneMapping::Filmic).draw().middle()
    };
    assert_near(filmed(0.4), [0.4, 0.0, 0.0]);
    assert_near(filmed(1.0), [0.55 + 0.45 / 2f32.sqrt(), 0.0, 0.0]);
    assert!(filmed(1.0)[0] < filmed(2.0)[0] && filmed(2.0)[0] < filmed(4.0)[0] && filmed(4.0)[0] < 1.0);
    assert!(filmed(100.0)[2] > 0.98);
    assert_eq!(Shot::single(json!({ "color": "#ff0000" }), json!({ "intensity": 100 })).draw().middle(), RED);
}

#[test]
fn the_opaque_view_shows_whole_quads() {
    let half_clear = png(2, 1, |x, _| [255, 255, 255, 255 * x as u8]);
    let faint = Shot::single(json!({ "color": "#ff0000", "opacity": 0.1 }), json!({ "blend": "additive" }));
    let picture = viewed(faint.texture(half_clear).over([0, 0, 255]), ViewMode::Opaque);
    assert_near(picture.at(46, 32), RED);
    assert_near(picture.at(18, 32), [0.15, 0.0, 0.0]);
    assert_near(picture.at(16, 32), [0.6, 0.0, 0.0]);
}

#[test]
fn the_wireframe_view_shows_the_edges_of_triangles() {
    for kind in ["billboard", "mesh"] {
        // The corners fall in the middles of pixels, 31 apart.
        let picture =
            viewed(Shot::single(json!({ "size": 31.0 / 16.0 }), json!({ "type": kind })), ViewMode::Wireframe);
        assert_eq!(picture.extent(), [16, 16, 32, 32]);
        let on_an_edge = |&[x, y]: &[u32; 2]| x == 16 || x == 47 || y == 16 || y == 47 || x == y || x + y == 63;
        assert!(picture.lit().iter().all(on_an_edge));
        assert_within([picture.lit().len() as f32], [4.0 * 31.0 + 30.0], 4.0);
    }
}

#[test]
fn the_overdraw_view_counts_layers_however_faint() {
    let layers = |count: u32, size: f32| {
        let emission = json!({ "rate": 0, "bursts": [{ "time": 0, "count": count }] });
        one(json!({ "emission": emission, "size": size, "opacity": 0.01 }), json!({}))
    };
    let shot = Shot::of([layers(1, 3.0), layers(7, 2.0), layers(56, 1.0)]).over([90; 3]);
    let picture = viewed(shot.with(|scene| scene.grid = true), ViewMode::Overdraw);
    for (x, color) in [(2, [0.0; 3]), (12, [0.1, 0.14, 0.5]), (20, [0.9, 0.85, 0.15]), (32, [1.0; 3])] {
        assert_near([0, 1, 2].map(|channel| f32::from(picture.bytes(x, 32)[channel]) / 255.0), color);
    }
}

#[test]
fn the_view_with_no_hdr_clamps_as_it_blends_and_has_no_bloom() {
    let flame = one(json!({ "size": 1 }), json!({ "blend": "additive", "intensity": 8 }));
    let smoke = one(json!({ "size": 1, "color": "#000000", "opacity": 0.75 }), json!({}));
    let shot = Shot::of([flame, smoke]).with(|scene| (scene.display.bloom, scene.display.exposure) = (1.0, 2.0));
    assert_near(shot.draw().middle(), WHITE);
    let picture = viewed(shot, ViewMode::NoHdr);
    assert_near(picture.middle(), [0.25; 3]);
    assert_eq!(picture.extent(), [24, 24, 16, 16]);
}
