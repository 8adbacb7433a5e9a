//! Camera maths, and its agreement with the pixels.

use glam::Vec3;
use motefx_effect::model::{Camera, Projection};
use motefx_render::{Viewpoint, frame_bounds};

use crate::support::*;

const PROJECTIONS: [Projection; 3] = [Projection::Perspective, Projection::Orthographic, Projection::Flat];

fn camera(projection: Projection, yaw: f32, pitch: f32) -> Camera {
    empty_shot(projection).seen_from(yaw, pitch).scene.camera
}

fn empty_shot(projection: Projection) -> Shot {
    Shot::of([]).with(|scene| scene.camera.projection = projection)
}

#[test]
fn yaw_and_pitch_mean_what_the_file_says() {
    let view = |projection, yaw, pitch| Viewpoint::orbit(&camera(projection, yaw, pitch), [SIDE; 2]);
    assert_near(view(Projection::Perspective, 90.0, 0.0).forward(), [-1.0, 0.0, 0.0]);
    assert_near(view(Projection::Perspective, 90.0, 0.0).right(), [0.0, 0.0, -1.0]);
    assert_near(view(Projection::Perspective, 0.0, 30.0).position(), [0.0, 1.0, 3f32.sqrt()]);
    assert_near(view(Projection::Orthographic, 0.0, 90.0).up(), [0.0, 0.0, -1.0]);
    assert_near(view(Projection::Flat, 50.0, 50.0).position(), [0.0, 0.0, 2.0]);
    assert_near([view(Projection::Perspective, 0.0, 0.0).metres_per_pixel([0.0, 0.0, -6.0])], [0.25]);
    assert_eq!(view(Projection::Perspective, 0.0, 0.0).project([0.0, 0.0, 3.0]), None);
}

#[test]
fn projection_and_rays_agree_with_what_is_drawn() {
    let point = [0.7, 0.4, -0.3];
    for projection in PROJECTIONS {
        let mut shot =
            Shot::of([card("#ffffff", point, 0.3)]).with(|scene| scene.camera = camera(projection, 25.0, 35.0));
        shot.size = [96, 64];
        let viewpoint = Viewpoint::orbit(&shot.scene.camera, shot.size);
        let pixel = viewpoint.project(point).unwrap();
        let [left, top, width, height] = shot.draw().extent().map(|pixels| pixels as f32);
        assert_within(pixel, [left + width / 2.0, top + height / 2.0], 0.51);
        let (origin, direction) = viewpoint.ray(pixel);
        let toward = Vec3::from(point) - Vec3::from(origin);
        assert_near(toward.normalize().to_array(), direction);
    }
}

#[test]
fn a_framed_box_just_fits_at_any_scale() {
    for (projection, scale, aspect) in PROJECTIONS.into_iter().flat_map(|kind| [(kind, 0.01, 2.0), (kind, 1e4, 0.5)]) {
        let (min, max) = ([-scale, 0.0, 2.0 * scale], [3.0 * scale, scale, 3.0 * scale]);
        let size = [(200.0 * aspect) as u32, 200];
        let viewpoint = Viewpoint::orbit(&frame_bounds(&camera(projection, 40.0, 20.0), min, max, aspect), size);
        let corners =
            (0..8).map(|corner| [0, 1, 2].map(|axis| if corner >> axis & 1 == 1 { max[axis] } else { min[axis] }));
        let reaches = corners.flat_map(|corner| {
            let pixel = viewpoint.project(corner).unwrap();
            [0, 1].map(|axis| (pixel[axis] / size[axis] as f32 * 2.0 - 1.0).abs())
        });
        assert_within([reaches.fold(0.0, f32::max)], [0.92], 0.01);
    }
    let unmoved = camera(Projection::Perspective, 0.0, 0.0);
    assert_eq!(frame_bounds(&unmoved, [f32::NAN; 3], [0.0; 3], 1.0), unmoved);
    assert_eq!(frame_bounds(&unmoved, [0.0; 3], [0.0; 3], 1.0), unmoved);
}

#[test]
fn depth_works_from_millimetres_to_kilometres() {
    for (projection, scale) in PROJECTIONS.into_iter().flat_map(|kind| [(kind, 0.001), (kind, 5000.0)]) {
        let wall = serde_json::json!({ "color": "#ff0000", "size": scale });
        let wall = one(wall, serde_json::json!({ "type": "mesh", "solid": true }));
        let shot = Shot::of([wall, card("#0000ff", [0.0, 0.0, -0.002 * scale], 2.0 * scale)]);
        let picture =
            shot.with(|scene| (scene.camera.projection, scene.camera.distance) = (projection, 2.0 * scale)).draw();
        // Cards differ by a step of a 16-bit float.
        assert_within(picture.middle(), RED, 5e-4);
        assert_within(picture.at(20, 32), BLUE, 5e-4);
    }
}
