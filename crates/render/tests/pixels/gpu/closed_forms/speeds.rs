//! Speed limits, drag, and forces and velocities that change over life.

use std::f32::consts::{FRAC_PI_2, PI};

use super::*;

/// One particle from the origin that lives for 2 s.
fn brief(velocity: [f32; 3], modules: Json) -> Json {
    merged(thrown([0.0; 3], velocity, modules), json!({ "lifetime": 2 }))
}

#[track_caller]
fn is_at(emitter: &Json, time: f64, expected: impl Into<Vec3> + Copy, tolerance: f32) {
    for particle in sought(emitter, time) {
        near(particle.position, expected, tolerance, emitter);
    }
}

#[test]
fn a_soft_limit_lets_the_excess_decay_at_any_tick_rate() {
    let emitter = brief([5.0, 0.0, 0.0], json!([{ "type": "speed_limit", "limit": 1, "softness": 0.5 }]));
    let left = (-2.0_f32).exp();
    for mut instance in [10, 60, 240].into_iter().flat_map(|rate| instances(&emitter, json!({ "tick_rate": rate }))) {
        instance.seek(1.0);
        let particle = only_particle(&mut instance);
        near(particle.velocity, [1.0 + 4.0 * left, 0.0, 0.0], 0.001, "its speed");
        near(particle.position, [1.0 + 2.0 * (1.0 - left), 0.0, 0.0], MILLIMETRE, "its place");
    }
}

#[test]
fn a_limit_changes_over_life_and_can_hold_one_axis() {
    // The limit is 2 - t.
    let falling = json!([{ "type": "speed_limit", "limit": 2, "curve": ramp(1.0, 0.0) }]);
    is_at(&brief([0.0, 5.0, 0.0], falling), 1.0, [0.0, 1.5, 0.0], MILLIMETRE);
    let on = |axis: &str, changes: Json| {
        brief([3.0, -4.0, 0.0], json!([merged(json!({ "type": "speed_limit", "limit": 1, "axis": axis }), changes)]))
    };
    is_at(&on("y", json!({})), 1.0, [3.0, -1.0, 0.0], MILLIMETRE);
    let soft = 1.0 + 2.0 * (1.0 - (-1.0_f32).exp());
    is_at(&on("x", json!({ "softness": 1 })), 1.0, [soft, -4.0, 0.0], MILLIMETRE);
    // A quarter turn about Z makes the velocity (4, 3, 0).
    for (changes, expected) in [(json!({ "frame": "world" }), [1.0, 3.0, 0.0]), (json!({}), [4.0, 1.0, 0.0])] {
        let turned = merged(on("x", changes), json!({ "transform": { "rotation": [0, 0, 90] } }));
        is_at(&turned, 1.0, expected, MILLIMETRE);
    }
    let launched = merged(on("y", json!({ "own_axes": true })), json!({ "orientation": { "from": "launch" } }));
    is_at(&launched, 1.0, [0.6, -0.8, 0.0], MILLIMETRE);
}

#[test]
fn drag_goes_by_age_by_size_and_by_speed() {
    let dragged = |changes: Json| brief([4.0, 0.0, 0.0], json!([merged(json!({ "type": "drag" }), changes)]));
    let cases = [
        // With k = t the speed falls as e^(-t²/2).
        (dragged(json!({ "curve": ramp(0.0, 2.0) })), 4.0 * (-0.5_f32).exp()),
        (dragged(json!({ "curve": [{ "t": 0, "value": 2 }] })), 4.0 * (-2.0_f32).exp()),
        // It is 2 m wide, so its disc has an area of π.
        (dragged(json!({ "by_size": true, "coefficient": 0.5 })), 4.0 * (-FRAC_PI_2).exp()),
        (
            merged(dragged(json!({ "by_size": true })), json!({ "size": keys([(0.0, 1.0), (0.5, 9.0)]) })),
            4.0 * (-PI / 4.0).exp(),
        ),
        // dv/dt = -v² gives 4 / (1 + 4t).
        (dragged(json!({ "by_speed": true })), 0.8),
        (merged(dragged(json!({ "by_speed": true })), json!({ "transform": { "scale": 3 } })), 2.4),
    ];
    for (emitter, speed) in cases {
        sought(&emitter, 1.0).iter().for_each(|particle| near(particle.velocity, [speed, 0.0, 0.0], 0.002, &emitter));
    }
    // Under 8 m/s² and dv/dt = -2 v², it falls ln cosh(4t) / 2 and tends to 2 m/s.
    let air = json!({ "type": "drag", "coefficient": 2, "by_speed": true });
    let fall = brief([0.0; 3], json!([air, { "type": "gravity", "acceleration": [0, -8, 0] }]));
    is_at(&fall, 1.5, [0.0, -6.0_f32.cosh().ln() / 2.0, 0.0], MILLIMETRE);
}

#[test]
fn a_force_changes_over_life_along_the_axes_that_are_chosen() {
    // An acceleration of 6t covers t³.
    let pushed = |changes: Json| {
        let force = merged(json!({ "type": "force", "acceleration": [0, 6, 0], "curve": ramp(0.0, 2.0) }), changes);
        let emitter =
            json!({ "transform": { "rotation": [0, 0, 90], "scale": 2 }, "orientation": { "from": "launch" } });
        merged(brief([0.0, 0.0, 1e-5], json!([force])), emitter)
    };
    is_at(&pushed(json!({})), 1.0, [-2.0, 0.0, 0.0], MILLIMETRE);
    is_at(&pushed(json!({ "frame": "world" })), 1.0, [0.0, 2.0, 0.0], MILLIMETRE);
    is_at(&pushed(json!({ "own_axes": true })), 1.0, [0.0, 0.0, 2.0], MILLIMETRE);
    is_at(&pushed(json!({ "position": [1e3, 0, 0], "range": 1e3 })), 1.0, [-1.0, 0.0, 0.0], MILLIMETRE);
}

#[test]
fn a_force_that_is_redrawn_makes_a_random_walk() {
    let force = json!({ "type": "force", "acceleration": { "min": [-6, 0, 0], "max": [6, 0, 0] }, "redraw": true });
    let crowd = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 2000 }] } });
    for mut instance in instances(&merged(brief([0.0; 3], json!([force])), crowd), json!({})) {
        instance.seek(1.0);
        let squares: f32 = instance.read_particles().unwrap().iter().map(|own| own.velocity[0].powi(2)).sum();
        // Each of 60 ticks adds a variance of 12 / 60².
        assert!((squares / 2000.0 - 0.2).abs() < 0.02, "{squares}");
    }
}

#[test]
fn a_pull_changes_over_life_and_can_fall_with_the_distance() {
    let pull =
        json!({ "type": "attractor", "position": [3e3, 0, 0], "strength": 24, "range": 1e3, "curve": ramp(0.0, 2.0) });
    for (falloff, expected) in [("distance", 1.0), ("square", 0.4)] {
        let emitter = brief([0.0; 3], json!([merged(pull.clone(), json!({ "falloff": falloff }))]));
        is_at(&emitter, 1.0, [expected, 0.0, 0.0], MILLIMETRE);
    }
}

#[test]
fn velocities_can_be_radial_tangential_or_along_a_particles_own_axes() {
    let radial = |speed: f32| {
        let own =
            json!({ "type": "radial_velocity", "position": [-3, -4, 0], "speed": speed, "curve": ramp(0.0, 2.0) });
        brief([0.0; 3], json!([own]))
    };
    is_at(&radial(10.0), 1.0, [3.0, 4.0, 0.0], MILLIMETRE);
    is_at(&radial(-20.0), 1.5, [-3.0, -4.0, 0.0], MILLIMETRE);
    for radius in [1.0_f32, 4.0] {
        let orbit =
            json!({ "type": "orbit", "position": [-radius, 0, 0], "axis": [0, 0, 1], "speed": 0, "tangential": 2 });
        let (sine, cosine) = (2.0 / radius).sin_cos();
        is_at(&brief([0.0; 3], json!([orbit])), 1.0, [radius * (cosine - 1.0), radius * sine, 0.0], MILLIMETRE);
    }
    // In a frame that turns at ω, a velocity of 1 that does not turn with it gives (e^(iωt) - 1) / iω.
    let orbit = json!([{ "type": "orbit", "axis": [0, 0, 1], "speed": 90, "turns_velocity": false }]);
    is_at(&brief([1.0, 0.0, 0.0], orbit), 1.0, [2.0 / PI, 2.0 / PI, 0.0], 0.015);
    let own =
        json!([{ "type": "velocity_over_life", "velocity": [0, 2, 1], "own_axes": true, "curve": ramp(1.0, 1.0) }]);
    let ring = json!({
        "shape": { "type": "circle", "radius": 1, "fill": "surface" }, "launch": { "spacing": "even" },
        "orientation": { "from": "shape" },
    });
    is_at(&merged(brief([0.0; 3], own), ring), 1.0, [3.0, 1.0, 0.0], MILLIMETRE);
}
