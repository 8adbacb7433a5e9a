//! Forces, against the paths that they are known to give.

use std::f32::consts::PI;

use super::*;

#[test]
fn a_constant_pull_holds_a_circular_orbit() {
    // At 2 m/s and 2 m out it takes 2 m/s², and half a turn takes π seconds.
    let pull = json!([{ "type": "attractor", "frame": "effect", "position": [0, 0, 0], "strength": 2 }]);
    for moon in sought(&thrown([2.0, 0.0, 0.0], [0.0, 2.0, 0.0], pull), std::f64::consts::PI) {
        near(moon.position, [-2.0, 0.0, 0.0], MILLIMETRE, "half a turn");
    }
}

/// A particle from the origin, whose homing only steers unless `changes` says otherwise.
fn missile(velocity: [f32; 3], changes: Json) -> Json {
    thrown([0.0; 3], velocity, json!([merged(json!({ "type": "homing", "acceleration": 0, "arrival": 0 }), changes)]))
}

#[test]
fn homing_turns_along_a_circle_until_it_faces_the_target() {
    // At 2 m/s and a quarter turn a second, the radius is 4/π.
    let radius = 4.0 / PI;
    let half_effort = json!([{ "t": 0, "value": 0.5 }]);
    let cases = [
        (json!({ "position": [0, 1e6, 0], "turn_rate": 90 }), 1.0, [radius, radius, 0.0], [0.0, 2.0, 0.0]),
        (json!({ "position": [0, 1e6, 0], "turn_rate": 90 }), 3.0, [radius, radius + 4.0, 0.0], [0.0, 2.0, 0.0]),
        (
            json!({ "position": [0, 0, -1e6], "turn_rate": 180, "curve": half_effort }),
            1.0,
            [radius, 0.0, -radius],
            [0.0, 0.0, -2.0],
        ),
        // Dead astern, it comes round within the XY plane.
        (json!({ "position": [-1e6, 0, 0], "turn_rate": 90 }), 2.0, [0.0, 2.0 * radius, 0.0], [-2.0, 0.0, 0.0]),
        (json!({ "position": [0, 1, 0], "turn_rate": 0 }), 1.0, [2.0, 0.0, 0.0], [2.0, 0.0, 0.0]),
    ];
    for (changes, time, position, velocity) in cases {
        for particle in sought(&missile([2.0, 0.0, 0.0], changes.clone()), time) {
            near(particle.position, position, MILLIMETRE, &changes);
            near(particle.velocity, velocity, 0.001, &changes);
        }
    }
}

#[test]
fn homing_works_up_to_its_speed_at_any_scale_and_settles_on_arrival() {
    // From rest it covers t² until it has 4 m/s at 2 s.
    let runner = missile([0.0; 3], json!({ "position": [1e3, 0, 0], "speed": 4, "acceleration": 2 }));
    for scale in [1.0, 3.0] {
        for particle in sought(&merged(runner.clone(), json!({ "transform": { "scale": scale } })), 3.0) {
            near(particle.position, [8.0 * scale, 0.0, 0.0], MILLIMETRE, scale);
        }
    }
    // Within 4 m it goes at half its distance, which therefore falls as e^(-t/2), to the first order in a tick.
    let lander =
        missile([2.0, 0.0, 0.0], json!({ "position": [4, 0, 0], "speed": 2, "acceleration": 50, "arrival": 4 }));
    for (time, tolerance) in [(2.0, 0.01), (25.0, MILLIMETRE)] {
        for particle in sought(&lander, f64::from(time)) {
            near(particle.position, [4.0 - 4.0 * (-time / 2.0_f32).exp(), 0.0, 0.0], tolerance, time);
        }
    }
}

#[test]
fn homing_follows_the_curve_of_pursuit_after_a_keyed_or_bound_target() {
    // Chasing at 2 m/s a target that leaves (3, 0) at 1 m/s along Y, it is at y = x^1.5 / 27^0.5 - (3x)^0.5 + 2 when
    // x is still to go along X. That is 0.75 m, at y = 0.625, after 1.1875 s.
    let chaser =
        |position| missile([2.0, 0.0, 0.0], json!({ "position": position, "turn_rate": 1e4, "frame": "world" }));
    let keyed = sought(&chaser(keys([(0.0, [3.0, 0.0, 0.0]), (9.0, [3.0, 9.0, 0.0])])), 1.1875);
    let in_a_game =
        played(&chaser(bound()), 1.1875, 160.0, |game, time| game.set_parameter("place", &[3.0, time, 0.0]).unwrap());
    for particle in keyed.into_iter().chain(in_a_game) {
        near(particle.position, [2.25, 0.625, 0.0], 0.015, "pursuit");
    }
}

#[test]
fn an_attached_child_homes_on_its_parent_and_can_chase_it() {
    // The parent leaves the origin at 1 m/s along Y and spins. Its child starts 3 m away, along -X.
    let family = |homing: Json| {
        let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 1, "attach": true });
        let parent = merged(thrown([0.0; 3], [0.0, 1.0, 0.0], json!([link])), json!({ "spin": 50 }));
        let homing = merged(json!({ "position": [0, 0, 0], "turn_rate": 1e4 }), homing);
        let changes = json!({ "name": "Child", "emission": { "rate": 0 }, "transform": { "position": [-3, 0, 0] } });
        let emitters =
            json!({ "emitters": [parent, merged(missile([2.0, 0.0, 0.0], homing), changes)], "tick_rate": 240 });
        instances(&json!({}), emitters).map(|mut instance| {
            instance.seek(1.1875);
            instance.read_particles().unwrap()[1].position
        })
    };
    let (sine, cosine) = (50.0_f32 * 1.1875).to_radians().sin_cos();
    for position in family(json!({})) {
        near(position, [-0.625 * cosine, 1.1875 - 0.625 * sine, 0.0], MILLIMETRE, "carried");
    }
    // This is the curve of pursuit again.
    for position in family(json!({ "chases_parent": true })) {
        near(position, [-0.75, 0.625, 0.0], 0.015, "chasing");
    }
}
