//! Sizes, when the scale changes after birth.

use super::*;

/// Births at 0.5, 1.5 and 2.5 s, of particles 0.2 m wide.
fn three(changes: Json) -> Json {
    let bursts = [0.5, 1.5, 2.5].map(|time| json!({ "time": time, "count": 1 }));
    one(merged(json!({ "emission": { "rate": 0, "bursts": bursts }, "size": 0.2 }), changes), json!({ "type": "none" }))
}

#[track_caller]
fn has_sizes(emitter: &Json, game: impl Fn(&mut AnyInstance, f32), expected: [f32; 3]) {
    for mut instance in instances(emitter, json!({})) {
        play(&mut instance, 3.0, 60.0, &game);
        let sizes: Vec<_> = instance.read_particles().unwrap().iter().map(|particle| particle.size).collect();
        near(Vec3::from_slice(&sizes), expected, 1e-4, emitter);
    }
}

fn scaled(scale: f32) -> Transform {
    Transform { scale, ..Transform::default() }
}

#[test]
fn what_stays_behind_keeps_the_scale_that_it_was_born_at() {
    let growth = |time: f32| 1.0 + 2.0 * (time - 1.0).clamp(0.0, 1.0);
    for (space, expected) in [("world", [0.2, 0.4, 0.6]), ("local", [0.6; 3])] {
        let keyed = three(json!({ "space": space, "transform": { "scale": keys([(1.0, 1.0), (2.0, 3.0)]) } }));
        has_sizes(&keyed, |_, _| {}, expected);
        let plain = three(json!({ "space": space }));
        has_sizes(&plain, |game, time| game.set_transform(scaled(growth(time))).unwrap(), expected);
        has_sizes(&plain, |game, time| game.teleport(scaled(time.ceil().max(1.0))).unwrap(), expected);
    }
}

#[test]
fn a_scale_that_a_game_changes_along_a_curve_is_remembered_within_a_hundredth() {
    let swell = |time: f32| 2.0 + (2.0 * time).sin();
    let stream = one(json!({ "emission": { "rate": 20 }, "size": 1, "lifetime": 3 }), json!({ "type": "none" }));
    for mut instance in instances(&stream, json!({})) {
        play(&mut instance, 5.0, 60.0, |game, time| game.set_transform(scaled(swell(time))).unwrap());
        let particles = instance.read_particles().unwrap();
        assert_eq!(particles.len(), 60);
        for particle in particles {
            assert!((particle.size / swell(5.0 - particle.age as f32) - 1.0).abs() < 0.01, "{particle:?}");
        }
    }
}

#[test]
fn it_is_drawn_at_that_size() {
    let square = one(json!({ "size": 0.5, "transform": { "scale": keys([(1.0, 1.0), (2.0, 3.0)]) } }), json!({}));
    pictures(&square, 3.0).iter().for_each(|picture| assert_eq!(picture.extent(), [112, 112, 32, 32]));
}
