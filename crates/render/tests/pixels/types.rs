//! The geometry of each particle type.

use serde_json::json;

use crate::support::*;

/// The middle of the pixel to the lower right of the picture's middle.
const ON_A_PIXEL: [f32; 3] = [1.0 / 32.0, -1.0 / 32.0, 0.0];

#[test]
fn a_point_is_one_pixel_whatever_its_size_and_texture() {
    let emitter = json!({ "color": "#00ff00", "transform": { "position": ON_A_PIXEL } });
    let shot = Shot::single(emitter, json!({ "type": "point" })).texture(plain([255, 0, 0, 255]));
    let picture = shot.draw();
    assert_eq!(picture.lit(), [[32, 32]]);
    assert_near(picture.middle(), GREEN);
    assert_eq!(shot.with(|scene| scene.pixel_scale = 3.0).draw().extent(), [31, 31, 3, 3]);
}

#[test]
fn a_sprite_in_pixels_ignores_distance() {
    for z in [1.0, -50.0] {
        let emitter = json!({ "size": 10, "transform": { "position": [0, 0, z] } });
        let shot = Shot::single(emitter, json!({ "type": "point_sprite", "sizing": "pixels" })).perspective();
        assert_eq!(shot.draw().extent(), [27, 27, 10, 10]);
        assert_eq!(shot.with(|scene| scene.pixel_scale = 2.0).draw().extent(), [22, 22, 20, 20]);
    }
}

#[test]
fn a_sprite_in_metres_shrinks_between_its_limits() {
    for (z, side) in [(1.5, 24), (0.0, 16), (-2.0, 8), (-100.0, 4), (3.0, 0)] {
        let emitter = json!({ "size": 1, "transform": { "position": [0, 0, z] } });
        let sprite = json!({ "type": "point_sprite", "min_pixels": 4, "max_pixels": 24 });
        assert_eq!(Shot::single(emitter, sprite).perspective().draw().extent()[2..], [side, side], "at {z}");
    }
}

#[test]
fn quads_and_meshes_are_upright_and_turn_anticlockwise() {
    for kind in ["billboard", "point_sprite", "mesh"] {
        let corners = |rotation| {
            let renderer = json!({ "type": kind, "filter": "nearest" });
            let picture = Shot::single(json!({ "rotation": rotation }), renderer).texture(quarters()).draw();
            assert_eq!(picture.extent(), [16, 16, 32, 32], "{kind}");
            [picture.at(24, 24), picture.at(40, 24), picture.at(24, 40), picture.at(40, 40)]
        };
        assert_eq!(corners(0), [RED, GREEN, BLUE, WHITE], "{kind}");
        assert_eq!(corners(90), [GREEN, WHITE, RED, BLUE], "{kind}");
    }
}

#[test]
fn a_billboard_has_an_aspect_a_size_for_each_axis_and_a_pivot() {
    let extent = |emitter, renderer| Shot::single(emitter, renderer).draw().extent();
    assert_eq!(extent(json!({}), json!({ "aspect": 4 })), [16, 28, 32, 8]);
    assert_eq!(extent(json!({ "size_axes": [0.5, 1.5, 1] }), json!({})), [24, 8, 16, 48]);
    assert_eq!(extent(json!({ "size": 1 }), json!({ "pivot": [0, -0.5] })), [24, 16, 16, 16]);
    assert_eq!(extent(json!({ "size": 1, "rotation": 90 }), json!({ "pivot": [0, -0.5] })), [16, 24, 16, 16]);
}

#[test]
fn a_billboard_stretches_with_its_top_along_its_velocity() {
    let emitter = merged(moving([0.0; 3], [4.0, 0.0, 0.0]), json!({ "size": 0.5 }));
    let renderer = json!({ "facing": "velocity", "stretch": 0.5, "filter": "nearest" });
    let picture = Shot::single(emitter, renderer.clone()).texture(quarters()).draw();
    assert_eq!(picture.extent(), [12, 28, 40, 8]);
    assert_eq!([picture.at(48, 30), picture.at(48, 34), picture.at(16, 30)], [RED, GREEN, BLUE]);
    assert_eq!(Shot::single(json!({}), renderer).draw().extent(), [16, 16, 32, 32], "at rest it faces the camera");
}

#[test]
fn only_a_billboards_stretch_is_foreshortened() {
    for rotation in [0, 180] {
        let emitter = merged(moving([0.0; 3], [0.0, 0.0, 2.0]), json!({ "size": 1, "rotation": rotation }));
        let shot = Shot::single(emitter, json!({ "facing": "velocity", "stretch": 0.5 }));
        let views = [
            (0.0, 0.0, [16, 16]),
            (180.0, 0.0, [16, 16]),
            (2.0, 0.0, [16, 16]),
            (30.0, 0.0, [24, 16]),
            (90.0, 0.0, [32, 16]),
            (0.0, 30.0, [16, 24]),
        ];
        for (yaw, pitch, size) in views {
            for picture in shot.clone().seen_from(yaw, pitch).draw_both_ways() {
                assert_eq!(picture.extent()[2..], size, "from {yaw}, {pitch}");
            }
        }
        shot.perspective().draw_both_ways().iter().for_each(|picture| assert!(picture.lit().len() >= 15 * 15));
    }
}

#[test]
fn a_billboard_on_an_axis_turns_only_about_it() {
    let shot = Shot::single(json!({}), json!({ "facing": "axis" }));
    assert_eq!(shot.clone().seen_from(70.0, 0.0).draw().extent(), [16, 16, 32, 32]);
    assert_eq!(shot.seen_from(-130.0, 60.0).draw().extent(), [16, 24, 32, 16]);
}

#[test]
fn a_billboard_in_a_plane_does_not_turn() {
    let shot = Shot::single(json!({}), json!({ "facing": "plane", "axis": [0, 0, 1] }));
    assert_eq!(shot.clone().seen_from(60.0, 0.0).draw().extent(), [24, 16, 16, 32]);
    assert_eq!(shot.seen_from(180.0, 0.0).draw().extent(), [16, 16, 32, 32], "both faces show");
    let on_the_floor = Shot::single(json!({}), json!({ "facing": "plane", "blend": "additive" })).seen_from(0.0, 30.0);
    let picture = on_the_floor.with(|scene| scene.display.floor = true).draw();
    assert_eq!(picture.linear.iter().filter(|pixel| pixel[0] == 1.0).count(), 32 * 16, "it does not fight the floor");
}

#[test]
fn a_line_is_a_pixel_wide_and_fades_out_behind() {
    let picture = Shot::single(moving(ON_A_PIXEL, [10.0, 0.0, 0.0]), json!({ "type": "line", "stretch": 0.1 })).draw();
    assert_within([picture.total()], [17.0 / 2.0], 0.05);
    for x in [16, 20, 24, 32] {
        assert_near(picture.at(x, 32), [(x as f32 - 15.5) / 17.0; 3]);
    }
}

#[test]
fn a_line_that_passes_the_camera_stays_a_pixel_wide() {
    let emitter = moving([0.5, 0.0, 0.0], [0.0, 0.0, -10.0]);
    let shot = Shot::single(emitter, json!({ "type": "line", "stretch": 1 })).perspective();
    let picture = shot.draw();
    assert_eq!(picture.extent()[1..], [31, SIDE - picture.extent()[0], 2], "it lies between two rows");
    // The pixel 16.5 to the right of the middle sees it 16 / 16.5 m from the camera.
    assert_within(picture.at(48, 32), [0.5 * (1.0 - (2.0 - 16.0 / 16.5) / 10.0); 3], 0.02);
}

#[test]
fn a_slanting_line_is_evenly_bright() {
    let picture =
        Shot::single(moving([2.5, 0.3, 0.0], [1e4, 1e3, 0.0]), json!({ "type": "line", "stretch": 0.1 })).draw();
    for x in 0..SIDE {
        let column: Vec<_> = (0..SIDE).map(|y| picture.at(x, y)[0]).filter(|&light| light > 0.0).collect();
        assert!(column.len() <= 3);
        assert_within([column.iter().sum()], [1.0], 0.02);
    }
}

fn beam(changes: serde_json::Value) -> Shot {
    let renderer = merged(json!({ "type": "beam", "end": [1.5, 0, 0], "segments": 6 }), changes);
    Shot::single(json!({ "size": 1, "transform": { "position": [-1.5, 0, 0] } }), renderer)
}

#[test]
fn a_beam_covers_each_pixel_once_with_its_texture_along_it() {
    let picture = beam(json!({ "blend": "additive", "intensity": 0.25 })).seen_from(0.0, 50.0).draw();
    assert_eq!(picture.extent(), [8, 24, 48, 16]);
    assert_within([picture.total()], [48.0 * 16.0 * 0.25], 0.2);

    let stretched = beam(json!({ "filter": "nearest" })).texture(quarters()).draw();
    assert_eq!([[20, 28], [44, 28], [20, 36]].map(|[x, y]| stretched.at(x, y)), [RED, GREEN, BLUE]);
    let tiled = beam(json!({ "filter": "nearest", "tile_length": 1 })).texture(quarters()).draw();
    assert_eq!([12, 20, 28, 36, 44, 52].map(|x| tiled.at(x, 28)), [RED, GREEN, RED, GREEN, RED, GREEN]);
}

#[test]
fn a_tapering_strip_keeps_its_texture_straight() {
    let taper = json!([{ "t": 0, "value": 2 }, { "t": 1, "value": 0 }]);
    let picture = beam(json!({ "filter": "nearest", "segments": 1, "width": taper })).texture(quarters()).draw();
    assert_within([picture.lit().len() as f32], [48.0 * 32.0 / 2.0], 20.0);
    assert_eq!([picture.at(28, 31), picture.at(28, 32)], [RED, BLUE], "the middle line stays in the middle");
}

#[test]
fn a_ribbon_faces_the_camera_or_lies_across_its_normal() {
    let height = |face_camera| {
        let emitter =
            merged(moving([-1.5, 0.0, 0.0], [1.0, 0.0, 0.0]), json!({ "size": 1, "emission": { "rate": 8 } }));
        let ribbon = json!({ "type": "ribbon", "face_camera": face_camera });
        Shot::single(emitter, ribbon).at(3.0).seen_from(0.0, 30.0).draw().extent()[3]
    };
    assert_eq!([height(true), height(false)], [16, 8]);
}

#[test]
fn a_solid_mesh_hides_what_is_behind_it_and_its_own_back() {
    let mesh = |solid| one(json!({ "color": "#ff0000" }), json!({ "type": "mesh", "solid": solid }));
    let behind = card("#0000ff", [0.0, 0.0, -1.0], 3.0);
    assert_near(Shot::of([mesh(true), behind.clone()]).draw().middle(), RED);
    assert_near(Shot::of([mesh(false), behind]).draw().middle(), BLUE);
    assert_near(Shot::of([mesh(true)]).seen_from(180.0, 0.0).draw().middle(), BLACK);
    assert_near(Shot::of([mesh(false)]).seen_from(180.0, 0.0).draw().middle(), RED);
}

#[test]
fn a_mesh_tilts_and_scales_by_axis() {
    let emitter = json!({ "tilt": [0, 60, 0], "size_axes": [1, 0.25, 1] });
    assert_eq!(Shot::single(emitter, json!({ "type": "mesh" })).draw().extent(), [24, 28, 16, 8]);
}
