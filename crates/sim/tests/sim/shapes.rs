use std::sync::Arc;

use motefx_effect::model::Shape;
use motefx_effect::{Asset, Mesh, Stencil};

use crate::support::*;

const COUNT: u32 = 20_000;

/// The places and unit directions that a shape gives.
fn launched(shape: Value, launch: Value) -> Vec<(Vec3, Vec3)> {
    launched_from(parse(alone(burst(COUNT, json!({ "shape": shape, "launch": launch, "speed": 1 })))))
}

fn launched_from(effect: motefx_effect::Effect) -> Vec<(Vec3, Vec3)> {
    let mut instance = Instance::new(&Program::compile(&effect).expect("valid")).expect("memory");
    instance.seek(0.0);
    let all: Vec<_> = instance
        .particles()
        .iter()
        .map(|particle| (Vec3::from(particle.position), Vec3::from(particle.velocity)))
        .collect();
    all.iter().for_each(|(_, heading)| near(heading.length(), 1.0, 1e-4));
    all
}

#[track_caller]
fn share(all: &[(Vec3, Vec3)], test: impl Fn(Vec3, Vec3) -> bool, expected: f32) {
    let tolerance = if expected == 1.0 { 0.0 } else { 0.012 };
    near(mean(all.iter().map(|&(place, heading)| f32::from(test(place, heading)))), expected, tolerance);
}

fn across(place: Vec3) -> f32 {
    place.x.hypot(place.z)
}

#[test]
fn a_point_sprays_evenly_in_all_directions() {
    let all = launched(json!({ "type": "point" }), json!({}));
    share(&all, |place, _| place == Vec3::ZERO, 1.0);
    (0..3).for_each(|axis| share(&all, |_, heading| heading[axis] > 0.5, 0.25));
}

#[test]
fn a_cone_fills_its_half_angle_evenly() {
    let all = launched(json!({ "type": "cone", "angle": 60, "radius": 2 }), json!({}));
    share(&all, |place, heading| heading.y >= 0.4999 && across(place) <= 2.0001 && place.y == 0.0, 1.0);
    share(&all, |_, heading| heading.y > 0.75, 0.5);
    share(&all, |place, _| across(place) < 1.0, 0.25);
    share(&launched(json!({ "type": "cone", "angle": 0 }), json!({})), |_, heading| heading == Vec3::Y, 1.0);
    share(
        &launched(json!({ "type": "cone", "angle": 60, "fill": "surface" }), json!({})),
        |_, heading| (heading.y - 0.5).abs() < 1e-5,
        1.0,
    );
}

#[test]
fn lines_and_rectangles_lie_in_xz() {
    share(
        &launched(json!({ "type": "line", "length": 4 }), json!({})),
        |place, _| place.x > 1.0 && place.z == 0.0,
        0.25,
    );
    let area = launched(json!({ "type": "rectangle", "width": 4, "depth": 2 }), json!({}));
    share(
        &area,
        |place, heading| place.x.abs() <= 2.0 && place.z.abs() <= 1.0 && place.y == 0.0 && heading == Vec3::Y,
        1.0,
    );
    share(&area, |place, _| place.x > 1.0 && place.z > 0.0, 0.125);
    let edge = launched(json!({ "type": "rectangle", "width": 4, "depth": 2, "fill": "surface" }), json!({}));
    share(&edge, |place, _| place.z.abs() > 0.9999 || place.x.abs() > 1.9999, 1.0);
    share(&edge, |place, _| place.z > 0.9999, 1.0 / 3.0);
}

#[test]
fn rings_and_cylinders_keep_to_their_arc_and_bore() {
    let ring = launched(json!({ "type": "circle", "radius": 3, "inner_radius": 1, "arc": 90 }), json!({}));
    share(
        &ring,
        |place, heading| {
            place.x >= -1e-5
                && place.z <= 1e-5
                && (0.9999..3.0001).contains(&across(place))
                && heading.dot(place.normalize()) > 0.9999
        },
        1.0,
    );
    share(&ring, |place, _| across(place) < 2.0, 3.0 / 8.0);
    let wall = launched(json!({ "type": "cylinder", "radius": 2, "height": 4, "fill": "surface" }), json!({}));
    share(&wall, |place, heading| (across(place) - 2.0).abs() < 1e-5 && heading.y == 0.0, 1.0);
    share(&wall, |place, _| place.y > 1.0 && place.x > 0.0, 0.125);
}

#[test]
fn balls_are_filled_by_volume() {
    share(&launched(json!({ "type": "sphere", "radius": 2 }), json!({})), |place, _| place.length() < 1.0, 0.125);
    let dome = launched(json!({ "type": "hemisphere", "radius": 2, "fill": "surface" }), json!({}));
    share(&dome, |place, heading| place.y >= -1e-6 && place.distance(heading * 2.0) < 1e-5, 1.0);
    share(&dome, |place, _| place.y > 1.5, 0.25);
}

#[test]
fn a_box_emits_from_its_faces_by_area() {
    share(
        &launched(json!({ "type": "box", "size": [2, 4, 6] }), json!({})),
        |place, _| place.cmpgt(Vec3::ZERO).all(),
        0.125,
    );
    let faces = launched(json!({ "type": "box", "size": [2, 4, 6], "fill": "surface" }), json!({}));
    for (axis, half, area) in [(0, 1.0, 24.0), (1, 2.0, 12.0), (2, 3.0, 8.0)] {
        share(&faces, |place, heading| place[axis] == half && heading == Vec3::AXES[axis], area / 88.0);
    }
}

#[test]
fn a_torus_has_more_on_its_outer_side() {
    let skin = launched(json!({ "type": "torus", "radius": 3, "tube_radius": 1, "fill": "surface" }), json!({}));
    share(&skin, |place, _| ((across(place) - 3.0).hypot(place.y) - 1.0).abs() < 1e-4, 1.0);
    share(&skin, |place, _| across(place) > 3.0, 0.5 + 1.0 / (3.0 * std::f32::consts::PI));
}

#[test]
fn a_mesh_emits_by_area_along_its_normals() {
    let positions =
        vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 5.0], [3.0, 0.0, 5.0], [0.0, 1.0, 5.0]];
    let mesh = Mesh::new(positions, vec![[0.0, 0.0, 1.0]; 6], vec![[0.0; 2]; 6], (0..6).collect()).unwrap();
    let mut effect = parse(alone(burst(COUNT, json!({ "shape": { "type": "mesh", "size": 2 }, "speed": 1 }))));
    assert!(
        Program::compile(&effect)
            .unwrap_err()
            .to_string()
            .contains("emitters[0].shape.mesh: \"builtin:cube\" is not embedded")
    );
    let Shape::Mesh(shape) = &mut effect.emitters[0].as_emitter_mut().unwrap().shape else { unreachable!() };
    shape.mesh = Asset::Mesh(Arc::new(mesh));
    let all = launched_from(effect);
    share(&all, |place, heading| place.z > 9.0 && heading == Vec3::Z, 0.75);
    share(&all, |place, _| place.y > 1.0, 0.25);
}

#[test]
fn an_image_emits_from_its_opaque_pixels() {
    let mut effect = parse(alone(burst(COUNT, json!({ "shape": { "type": "image", "width": 4 }, "speed": 1 }))));
    let Shape::Image(shape) = &mut effect.emitters[0].as_emitter_mut().unwrap().shape else { unreachable!() };
    shape.image = Asset::Stencil(Arc::new(Stencil::new(4, 2, vec![255, 0, 100, 0, 0, 0, 0, 200]).unwrap()));
    let all = launched_from(effect);
    share(&all, |place, _| (-2.0..=-1.0).contains(&place.x) && (0.0..=1.0).contains(&place.y), 0.5);
    share(&all, |place, _| (1.0..=2.0).contains(&place.x) && (-1.0..=0.0).contains(&place.y), 0.5);
}

#[test]
fn a_given_direction_is_spread_within_its_cone_or_fan() {
    for direction in [Vec3::X, Vec3::NEG_Y, Vec3::new(0.6, -0.8, 0.0)] {
        let launch = json!({ "aim": "given", "direction": (direction * 3.0).to_array(), "spread": 60 });
        let cone = launched(json!({ "type": "point" }), launch.clone());
        share(&cone, |_, heading| heading.dot(direction) >= 0.4999, 1.0);
        share(&cone, |_, heading| heading.dot(direction) > 0.75, 0.5);
        let fan = launched(json!({ "type": "point" }), with(launch, json!({ "flat": true })));
        share(&fan, |_, heading| heading.z == 0.0 && heading.angle_between(direction) < 30_f32.to_radians(), 0.5);
    }
}

#[test]
fn even_spacing_steps_round_a_ring_and_along_a_line() {
    let ring = json!({ "shape": { "type": "circle", "fill": "surface" }, "launch": { "spacing": "even", "flat": true, "steps": 3 } });
    let places = |emitter, time| particles_at(alone(emitter), time).into_iter().map(|particle| particle.position);
    let at_angle = |degrees: f32| [degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0];
    places(burst(8, ring.clone()), 0.0)
        .enumerate()
        .for_each(|(index, place)| near_point(place, at_angle(45.0 * index as f32), 1e-5));
    let stream = burst(0, with(ring, json!({ "emission": { "rate": 100 } })));
    places(stream, 0.5).enumerate().for_each(|(index, place)| near_point(place, at_angle(120.0 * index as f32), 1e-4));
    let line = burst(3, json!({ "shape": { "type": "line" }, "launch": { "spacing": "even" } }));
    assert_eq!(places(line, 0.0).map(|place| place[0]).collect::<Vec<_>>(), [-1.0, 0.0, 1.0]);
}

#[test]
fn the_emitters_transform_turns_and_scales_the_launch() {
    let transform = json!({ "position": [1, 2, 3], "rotation": [0, 0, -90], "scale": 2 });
    for space in ["world", "local"] {
        let modules = json!([{ "type": "gravity", "acceleration": [0, -1, 0] }]);
        let particle = one_at(
            burst(1, json!({ "transform": transform, "space": space, "speed": 3, "size": 1, "modules": modules })),
            1.0,
        );
        near_point(particle.position, [7.0, 1.0, 3.0], 1e-5);
        near(particle.size, 2.0, 1e-6);
    }
}
