//! Emitting from the points that a game gives.

use motefx_sim::{GamePoint, MOST_GAME_POINTS, PlayError};

use super::shapes::burst;
use super::*;

#[test]
fn particles_take_the_place_normal_velocity_and_colour_of_the_points_of_their_frame() {
    let emitter = json!({
        "emission": { "rate": 10 }, "lifetime": 60, "speed": 2, "color": "#ffff00", "renderer": { "type": "none" },
        "shape": { "type": "cone", "angle": 0 },
        "launch": { "points": { "inherit_velocity": 0.5 }, "sweep": { "mode": "sequence" } },
    });
    // For the first second, two points that move along X. Each frame is a tick.
    let game = |game: &mut AnyInstance, time: f32| {
        let points = [1.0, -1.0].map(|side| {
            let mut point = GamePoint::at([time, 0.0, side]);
            (point.normal, point.velocity, point.color) =
                ([0.0, 0.0, 3.0 * side], [1.0, 0.0, 0.0], [0.5, 0.25, 1.0, 0.75]);
            point
        });
        game.set_transform(Transform::at([0.0, 5.0, 0.0])).unwrap();
        game.set_points(if time < 1.05 { &points } else { &[] }).unwrap();
    };
    for mut instance in instances(&emitter, json!({})) {
        play(&mut instance, 1.55, 60.0, game);
        let particles = instance.read_particles().unwrap();
        assert_eq!(particles.len(), 15);
        for (index, own) in particles.iter().enumerate() {
            let (born, side) = (0.1 * (index + 1) as f32, [1.0, -1.0][index % 2]);
            let (start, velocity, color) = match index {
                0..10 => (Vec3::new(born, 5.0, side), Vec3::new(0.5, 0.0, 2.0 * side), [0.5, 0.25, 0.0, 0.75]),
                _ => (Vec3::Y * 5.0, Vec3::Y * 2.0, [1.0, 1.0, 0.0, 1.0]),
            };
            near(own.position, start + velocity * (1.55 - born), 0.02, index);
            near(own.velocity, velocity, 1e-5, index);
            assert_eq!(own.color, color);
        }
    }
}

#[test]
fn a_long_list_is_thinned_evenly_and_a_bad_one_changes_nothing() {
    let emitter = burst(4, json!({ "speed": 0, "launch": { "points": {}, "spacing": "even" } }));
    let points: Vec<_> = (0..4 * MOST_GAME_POINTS).map(|index| GamePoint::at([index as f32, 0.0, 0.0])).collect();
    for mut instance in instances(&emitter, json!({})) {
        instance.set_points(&points).unwrap();
        let bad = [GamePoint::at([0.0; 3]), GamePoint::at([f32::NAN; 3])];
        assert_eq!(instance.set_points(&bad), Err(PlayError::BadPoint(1)));
        instance.seek(0.5);
        let places: Vec<_> = instance.read_particles().unwrap().iter().map(|own| own.position[0]).collect();
        assert_eq!(places, [8192.0, 24_576.0, 40_960.0, 57_344.0]);
    }
}
