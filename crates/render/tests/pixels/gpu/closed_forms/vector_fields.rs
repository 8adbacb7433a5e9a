//! Vector fields, against the paths that they are known to give.

use super::*;

/// A box of 4 cells a side from -2 to 2, in Unreal's axes, with the vector that `at` gives for each cell's centre.
fn fga(at: impl Fn(Vec3) -> Vec3) -> String {
    let centre = |index: u32| Vec3::new((index % 4) as f32, (index / 4 % 4) as f32, (index / 16) as f32) - 1.5;
    let vectors = (0..64).map(|index| at(centre(index))).map(|Vec3 { x, y, z }| format!("{x},{y},{z},\n"));
    "4,4,4,\n-2,-2,-2,\n2,2,2,\n".to_owned() + &vectors.collect::<String>()
}

/// Where a particle is at `time`, on each simulator.
fn carried(start: [f32; 3], velocity: [f32; 3], file: &str, changes: Json, time: f64) -> [Vec3; 2] {
    let module = merged(json!({ "type": "vector_field", "field": "f.fga", "size": 4, "frame": "effect" }), changes);
    with_file(&thrown(start, velocity, json!([module])), ("f.fga", file), time).map(|all| all[0].position.into())
}

#[test]
fn a_force_accelerates_within_its_box_as_it_is_placed_and_turned() {
    let upwards = fga(|_| Vec3::Z * 70.0);
    let placed = json!({ "strength": 2, "position": [10, 0, 0], "rotation": [0, 0, -90] });
    for place in carried([9.0, 0.0, 0.0], [0.0; 3], &upwards, placed.clone(), 1.5) {
        near(place, [11.25, 0.0, 0.0], MILLIMETRE, "a t² / 2");
    }
    for (outside, x) in [("none", 0.0), ("extend", 1.0), ("tile", 1.0)] {
        for place in carried([0.0; 3], [0.0; 3], &upwards, merged(placed.clone(), json!({ "outside": outside })), 1.0) {
            near(place, [x, 0.0, 0.0], MILLIMETRE, outside);
        }
    }
}

#[test]
fn a_linear_force_is_a_spring() {
    // The longest vector is 1.5, so the acceleration is -4 x.
    let spring = fga(|at| Vec3::NEG_X * at.x);
    for place in carried([1.0, 0.0, 0.0], [0.0, 0.0, 0.5], &spring, json!({ "strength": 6 }), 2.0) {
        near(place, [4.0_f32.cos(), 0.0, 1.0], 2.0 * MILLIMETRE, "cos 2t");
    }
}

#[test]
fn a_velocity_is_taken_up_at_its_grip_and_repeats_when_tiled() {
    let current = json!({ "mode": "velocity", "strength": 1, "grip": 2 });
    for place in carried([0.0; 3], [0.0; 3], &fga(|_| Vec3::Y), current, 1.0) {
        near(place, [0.0, 0.0, 1.0 - (1.0 - (-2.0_f32).exp()) / 2.0], MILLIMETRE, "t - (1 - e^-kt) / k");
    }
    // It turns at 1 radian a second about the centre of each copy.
    let whirl = fga(|at| Vec3::new(-at.y, at.x, 0.0));
    let tiled = json!({ "mode": "velocity", "strength": 4.5_f32.sqrt(), "grip": 1e5, "outside": "tile" });
    for place in carried([-7.0, 0.0, 12.0], [0.0, 0.0, 1.0], &whirl, tiled, 2.0) {
        near(place, [-8.0 + 2.0_f32.cos(), 0.0, 12.0 + 2.0_f32.sin()], 2.0 * MILLIMETRE, "a circle");
    }
}

#[test]
fn a_flow_from_a_mesh_leads_to_its_surface_or_round_it() {
    let ball = |flow| json!({ "field": "builtin:sphere", "flow": flow, "size": 2, "mode": "velocity", "strength": 1, "grip": 1e5 });
    let slant = Vec3::new(2.0, 1.0, -2.0) / 3.0;
    for (start, time, radius) in [(1.45, 0.25, 1.2), (1.45, 3.0, 1.0), (0.5, 3.0, 1.0)] {
        for place in carried((slant * start).into(), [0.0; 3], "", ball("towards"), time) {
            assert!(
                (place.length() - radius).abs() < 0.02 && place.angle_between(slant) < 0.15,
                "{start} {time}: {place}"
            );
        }
    }
    for place in carried([1.0, 0.0, 0.0], [0.0, 0.0, -1.0], "", ball("around"), 2.0) {
        assert!((place.length() - 1.0).abs() < 0.02, "{place}");
        near(place, [2.0_f32.cos(), 0.0, -2.0_f32.sin()], 0.2, "anticlockwise about Y");
    }
}
