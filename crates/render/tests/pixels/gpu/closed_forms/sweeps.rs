//! Sweeps, against the angle that each birth should have.

use super::shapes::{bearing, births, burst};
use super::*;

/// The bearings of the births of the first 2 s, which come 0.1 s apart after a delay, on each simulator.
fn bearings(shape: Json, sweep: Json) -> [Vec<f32>; 2] {
    let emitter = json!({
        "emission": { "rate": 10 }, "timing": { "delay": 0.35 }, "shape": shape, "launch": { "sweep": sweep },
        "lifetime": 60, "speed": 1, "renderer": { "type": "none" },
    });
    births(&emitter, 2.36, |_| {}).map(|all| all.iter().map(|own| bearing(own.velocity.into())).collect())
}

#[track_caller]
fn assert_bearings(found: [Vec<f32>; 2], count: usize, expected: impl Fn(f32) -> f32) {
    for all in found {
        assert_eq!(all.len(), count);
        for (index, angle) in all.into_iter().enumerate() {
            let wanted = expected(index as f32);
            assert!(((angle - wanted + 180.0).rem_euclid(360.0) - 180.0).abs() < 0.1, "{index}: {angle}, not {wanted}");
        }
    }
}

#[test]
fn a_loop_goes_round_every_round_shape_at_its_speed() {
    let shapes = [
        json!({ "type": "circle" }),
        json!({ "type": "cone", "radius": 1 }),
        json!({ "type": "sphere", "min_angle": 20, "max_angle": 160 }),
    ];
    for shape in shapes {
        let sweep = json!({ "mode": "loop", "speed": 0.7, "phase": 0.25 });
        assert_bearings(bearings(shape, sweep), 20, |birth| 90.0 + 25.2 * (birth + 1.0));
    }
    let backwards = json!({ "mode": "loop", "speed": 0.7, "reverse": true });
    assert_bearings(bearings(json!({ "type": "circle" }), backwards), 20, |birth| -25.2 * (birth + 1.0));
}

#[test]
fn ping_pong_turns_back_at_the_ends_and_steps_snap() {
    let arc = json!({ "type": "circle", "arc": 100 });
    assert_bearings(bearings(arc.clone(), json!({ "mode": "ping_pong" })), 20, |birth| {
        100.0 - 10.0 * (birth - 9.0).abs()
    });
    let stepped = json!({ "mode": "loop", "phase": 0.01, "steps": 5 });
    assert_bearings(bearings(arc, stepped), 20, |birth| 25.0 * (((birth + 1.0) / 2.0).floor() % 5.0));
}

#[test]
fn a_sequence_takes_the_next_place_and_a_burst_is_spread() {
    let circle = json!({ "type": "circle" });
    assert_bearings(bearings(circle.clone(), json!({ "mode": "sequence", "steps": 8 })), 20, |birth| 45.0 * birth);
    let spread = burst(12, json!({ "shape": circle, "launch": { "sweep": { "mode": "burst", "reverse": true } } }));
    let found = births(&spread, 0.0, |_| {}).map(|all| all.iter().map(|own| bearing(own.position.into())).collect());
    assert_bearings(found, 12, |birth| 330.0 - 30.0 * birth);
}

#[test]
fn random_places_are_equally_likely_and_jitter_stays_near_them() {
    let sweep = json!({ "mode": "random", "steps": 3, "jitter": 0.025 });
    let emitter =
        burst(3000, json!({ "shape": { "type": "circle", "fill": "surface" }, "launch": { "sweep": sweep } }));
    for particles in births(&emitter, 0.0, |_| {}) {
        let (mut counts, mut furthest) = (Vec3::ZERO, 0.0_f32);
        for own in particles {
            let angle = bearing(own.position.into());
            let place = (angle / 120.0).round();
            counts[place as usize % 3] += 1.0;
            furthest = furthest.max((angle - 120.0 * place).abs());
        }
        near(counts, [1000.0; 3], 110.0, "at each place");
        assert!((8.9..9.01).contains(&furthest), "{furthest}");
    }
}

#[test]
fn a_sweep_closes_a_seamless_loop_however_long_it_has_played() {
    let emitter = json!({ "shape": { "type": "circle" }, "launch": { "sweep": { "speed": 0.7 } }, "lifetime": 1 });
    for mut instance in instances(&emitter, json!({ "duration": 3, "seamless": true })) {
        let [first, later] = [0.5, 30_000.5].map(|time| {
            instance.seek(time);
            instance.read_particles().unwrap().iter().map(|own| own.position).collect::<Vec<_>>()
        });
        assert!(!first.is_empty() && first == later);
    }
}
