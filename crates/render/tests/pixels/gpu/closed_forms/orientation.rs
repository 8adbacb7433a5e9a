//! Which way particles are turned, against rotations that glam works out.

use glam::{Mat3, Quat, Vec2};

use super::*;

fn about(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis.normalize(), degrees.to_radians())
}

/// The turn that takes +Y along `up`, with +Z nearest to `front`.
fn upright(up: Vec3, front: Vec3) -> Quat {
    let (y, z) = (up.normalize(), front.reject_from(up).normalize());
    Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
}

/// A small card that hangs 1.5 m from its particle, along its own X or Y, shows where that axis points.
#[track_caller]
fn is_turned(changes: &Json, time: f64, place: Vec3, expected: Quat) {
    for axis in [Vec3::X, Vec3::Y] {
        let card = json!({ "facing": "plane", "axis": [0, 0, 1], "pivot": (axis.truncate() * -10.0).to_array() });
        let emitter = one(merged(json!({ "size": 0.15 }), changes.clone()), card);
        for (picture, simulator) in pictures(&emitter, time).iter().zip(["CPU", "GPU"]) {
            let [left, top, wide, high] = picture.extent().map(|pixels| pixels as f32);
            let found = Vec2::new(left + wide / 2.0 - 128.0, 128.0 - top - high / 2.0) / 64.0;
            near(
                found.extend(0.0),
                (place + expected * axis * 1.5).with_z(0.0),
                0.03,
                format!("{simulator} {changes}"),
            );
        }
    }
}

#[test]
fn a_tilt_turns_in_the_order_that_is_chosen() {
    let angles = [35.0, -40.0, 70.0];
    for order in ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] {
        let axes = order.bytes().map(|letter| usize::from(letter - b'x'));
        let expected = axes.fold(Quat::IDENTITY, |turn, axis| about(Vec3::AXES[axis], angles[axis]) * turn);
        is_turned(&json!({ "tilt": angles, "orientation": { "order": order } }), 0.5, Vec3::ZERO, expected);
    }
}

#[test]
fn rotation_and_spin_go_about_any_axis() {
    let changes = json!({ "rotation": 20, "spin": 30, "tilt": [0, 0, 50], "orientation": { "axis": [1, 2, 2] } });
    is_turned(&changes, 1.0, Vec3::ZERO, about(Vec3::Z, 50.0) * about(Vec3::new(1.0, 2.0, 2.0), 50.0));
}

#[test]
fn scattered_axes_cover_their_cone_evenly_and_alike_on_both_simulators() {
    let burst = json!({ "rate": 0, "bursts": [{ "time": 0, "count": 4000 }] });
    let scattered =
        |spread: f32| json!({ "rotation": 90, "orientation": { "axis": [1, 0, 0], "axis_spread": spread } });
    for spread in [60.0_f32, 180.0] {
        let shot = Shot::single(merged(scattered(spread), json!({ "emission": burst })), json!({ "type": "mesh" }));
        let data = shot.data();
        let axes = data.details().iter().map(|detail| Quat::from_array(detail.orientation).to_axis_angle().0);
        near(axes.sum::<Vec3>() / 4000.0, [(1.0 + spread.to_radians().cos()) / 2.0, 0.0, 0.0], 0.03, spread);
    }
    let drawn = Shot::single(scattered(180.0), json!({ "type": "mesh" })).data().details()[0].orientation;
    let half = Quat::IDENTITY.slerp(Quat::from_array(drawn), 0.5);
    is_turned(&merged(scattered(180.0), json!({ "rotation": 45 })), 0.0, Vec3::ZERO, half);
}

#[test]
fn the_base_comes_from_the_emitter_its_birth_or_the_world() {
    let turning = json!({ "rotation": keys([(0.0, [0.0, 0.0, 30.0]), (1.0, [0.0, 0.0, 100.0])]) });
    for (from, space, degrees) in
        [("emitter", "world", 100.0), ("birth", "world", 30.0), ("birth", "local", 100.0), ("world", "local", 0.0)]
    {
        let changes = json!({ "transform": turning, "space": space, "orientation": { "from": from } });
        is_turned(&changes, 1.5, Vec3::ZERO, about(Vec3::Z, degrees));
    }
}

#[test]
fn the_base_comes_from_the_shape_the_launch_or_the_velocity() {
    // The first place on a circle is along +X. The emitter stands the circle up, to face the camera.
    let circle = json!({
        "shape": { "type": "circle", "radius": 0.3, "fill": "surface" }, "transform": { "rotation": [90, 0, 20] },
        "launch": { "spacing": "even", "aim": "given", "direction": [1, 0.5, 2] },
    });
    let emitter = about(Vec3::Z, 20.0) * about(Vec3::X, 90.0);
    for (from, up) in [("shape", Vec3::X), ("launch", Vec3::new(1.0, 0.5, 2.0))] {
        let changes = merged(circle.clone(), json!({ "orientation": { "from": from } }));
        is_turned(&changes, 0.5, emitter * Vec3::X * 0.3, emitter * upright(up, Vec3::Y));
    }
    // In a 2D effect it stays facing the front, even when it goes straight down.
    for sideways in [0.2, 0.0] {
        let falling = json!({
            "launch": { "aim": "given", "direction": [sideways, 0.1, 0], "flat": true }, "speed": f32::hypot(sideways, 0.1),
            "modules": [{ "type": "gravity", "acceleration": [0, -0.4, 0] }], "orientation": { "from": "velocity" },
        });
        is_turned(&falling, 1.0, Vec3::new(sideways, -0.1, 0.0), upright(Vec3::new(sideways, -0.3, 0.0), Vec3::Z));
    }
}

#[test]
fn each_angle_of_the_tilt_can_be_eased_and_spun() {
    let modules = json!([
        { "type": "rotation_over_life", "about": "x", "start": 10, "angle": 90, "duration": 4 },
        { "type": "spin_over_life", "about": "y", "spin": 0, "acceleration": -50 },
        { "type": "spin_by_speed", "about": "z", "spin": 400, "fast": 1 },
    ]);
    let expected = about(Vec3::Z, 80.0) * about(Vec3::Y, -25.0) * about(Vec3::X, 30.0);
    let changes = merged(moving([0.0; 3], [0.2, 0.0, 0.0]), json!({ "modules": modules }));
    is_turned(&changes, 1.0, Vec3::X * 0.2, expected);
}

#[track_caller]
fn has_rotation(emitter: &Json, time: f64, expected: f32) {
    for particle in sought(emitter, time) {
        assert!((particle.rotation - expected).abs() < 0.02, "{} is not {expected}: {emitter}", particle.rotation);
    }
}

#[test]
fn a_spin_over_life_is_integrated() {
    let spun =
        |curve: Json| thrown([0.0; 3], [0.0; 3], json!([{ "type": "spin_over_life", "spin": 10, "curve": curve }]));
    // Over a life of 60 s, the angle is 600 times the curve's integral.
    has_rotation(&spun(ramp(1.0, 0.0)), 30.0, 600.0 * 0.375);
    let step = json!([{ "t": 0.1, "value": 1, "interpolation": "step" }, { "t": 0.25, "value": -2 }]);
    has_rotation(&spun(step), 30.0, 600.0 * -0.25);
    let smooth = json!([{ "t": 0, "value": 0, "interpolation": "bezier" }, { "t": 1, "value": 1 }]);
    has_rotation(&spun(smooth), 42.0, 600.0 * (0.7_f32.powi(3) - 0.7_f32.powi(4) / 2.0));
}

#[test]
fn spin_by_speed_rolls_with_the_distance_at_any_scale_and_between_ticks() {
    // It turns 72° for each metre, and from 1 m/s under 2 m/s² it has gone t + t².
    let modules = json!([{ "type": "spin_by_speed" }, { "type": "gravity", "acceleration": [2, 0, 0] }]);
    for scale in [1.0, 3.0] {
        let wheel =
            merged(thrown([0.0; 3], [1.0, 0.0, 0.0], modules.clone()), json!({ "transform": { "scale": scale } }));
        has_rotation(&wheel, 1.507, 72.0 * (1.507 + 1.507 * 1.507));
    }
}

#[test]
fn eased_angles_and_sizes_draw_their_two_ends_apart() {
    let (low, high) = (json!({ "min": 1, "max": 2 }), json!({ "min": 3, "max": 4 }));
    let modules = json!([
        { "type": "rotation_over_life", "start": low, "angle": high, "duration": 2 },
        { "type": "size_over_life", "low": low, "high": high, "duration": 2, "curve": ramp(0.0, 1.0) },
    ]);
    let burst = json!({ "rate": 0, "bursts": [{ "time": 0, "count": 500 }] });
    let emitter = one(json!({ "emission": burst, "size": 1, "modules": modules }), json!({ "type": "none" }));
    for mut instance in instances(&emitter, json!({})) {
        let [first, between, last] = [0.0, 0.5, 3.0].map(|time| {
            instance.seek(time);
            let particles = instance.read_particles().unwrap();
            particles.iter().map(|own| Vec2::new(own.rotation, own.size)).collect::<Vec<_>>()
        });
        let mut covariance = Vec2::ZERO;
        for ((first, between), last) in first.into_iter().zip(between).zip(last) {
            assert!((first - 1.5).abs().max_element() <= 0.5 && (last - 3.5).abs().max_element() <= 0.5);
            assert!(between.distance(first.lerp(last, 0.25)) < 1e-4);
            covariance += (first - 1.5) * (last - 3.5) / 500.0;
        }
        // One draw for both would give a twelfth.
        assert!(covariance.abs().max_element() < 0.015, "{covariance}");
    }
}

#[test]
fn each_axis_of_the_size_can_grow_in_its_own_way() {
    let flat = json!([{ "t": 0, "value": 1 }]);
    let modules = json!([
        { "type": "size_over_life", "axis": "x", "curve": flat, "high": 0.5, "growth": 0.25, "acceleration": 1 },
        { "type": "size_over_life", "axis": "y", "low": 0.25, "high": 1.25, "duration": 4 },
    ]);
    for picture in pictures(&one(json!({ "size": 1, "modules": modules }), json!({})), 2.0) {
        assert_eq!(picture.extent()[2..], [3 * 64, 48]);
    }
}
