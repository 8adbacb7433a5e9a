//! The colliders that a game gives, and births where it asks for them.

use motefx_sim::{ColliderShape, EmitFrom, GameCollider};

use super::*;

fn ball(position: [f32; 3], velocity: [f32; 3], changes: Json) -> Json {
    thrown(
        position,
        velocity,
        json!([merged(json!({ "type": "game_colliders", "bounce": 1, "friction": 0 }), changes)]),
    )
}

fn turned(mut collider: GameCollider, degrees: f32) -> GameCollider {
    collider.rotation = glam::Quat::from_rotation_z(degrees.to_radians()).to_array();
    collider
}

#[test]
fn each_shape_reflects_from_its_own_surface_in_either_space() {
    let at_origin = |shape| GameCollider::new(7, shape, [0.0; 3]);
    let (capsule, slant) = (at_origin(ColliderShape::Capsule { radius: 0.5, height: 3.0 }), 0.125_f32.sqrt());
    // Each is dropped from y = 4 at 2 m/s, meets the surface at this point, and leaves along this direction.
    let cases = [
        (at_origin(ColliderShape::Plane), [5.0, 0.0, 0.0], Vec3::Y),
        (turned(at_origin(ColliderShape::Plane), 45.0), [1.0, 1.0, 0.0], Vec3::NEG_X),
        (at_origin(ColliderShape::Sphere { radius: 0.5 }), [slant, slant, 0.0], Vec3::X),
        (turned(at_origin(ColliderShape::Box { size: [3.0, 0.5, 1.0] }), 90.0), [0.2, 1.5, 0.0], Vec3::Y),
        (capsule, [0.0, 1.5, 0.0], Vec3::Y),
        (capsule, [slant, 1.0 + slant, 0.0], Vec3::X),
        (turned(capsule, 90.0), [0.8, slant, slant], Vec3::Z),
        (turned(capsule, 90.0), [-1.0 - slant, slant, 0.0], Vec3::NEG_X),
        // It passes the end.
        (turned(capsule, 90.0), [1.51, 0.0, 0.0], Vec3::NEG_Y),
    ];
    for ((collider, [x, y, z], away), space) in cases.into_iter().flat_map(|case| [(case, "world"), (case, "local")]) {
        let dropped = merged(ball([x, 4.0, z], [0.0, -2.0, 0.0], json!({})), json!({ "space": space }));
        for mut instance in instances(&dropped, json!({})) {
            instance.set_colliders(&[collider]).unwrap();
            instance.seek(3.0);
            near(
                only_particle(&mut instance).position,
                Vec3::new(x, y, z) + away * (2.0 + y),
                0.003,
                format!("{collider:?}"),
            );
        }
    }
}

#[test]
fn one_that_moves_hits_at_its_own_speed_and_one_that_jumps_does_not() {
    let walker = |x| GameCollider::new(1, ColliderShape::Capsule { radius: 0.05, height: 2.0 }, [x, 0.0, 0.0]);
    let still = ball([0.0; 3], [0.0; 3], json!({ "bounce": 0.5 }));
    for fps in [30.0, 60.0, 144.0] {
        for struck in played(&still, 0.5, fps, |game, time| game.set_colliders(&[walker(12.0 * time - 3.05)]).unwrap())
        {
            near(struck.velocity, [18.0, 0.0, 0.0], 0.1, fps);
            near(struck.position, [4.5, 0.0, 0.0], 0.05, fps);
        }
    }
    let jump = |game: &mut AnyInstance, time: f32| {
        let mut collider = walker(if time < 0.25 { -3.0 } else { 3.0 });
        collider.teleported = true;
        game.set_colliders(&[collider]).unwrap();
    };
    played(&still, 0.5, 60.0, jump).iter().for_each(|missed| assert_eq!(missed.position, [0.0; 3]));
}

#[test]
fn what_sticks_follows_its_collider_among_many_and_falls_when_that_goes() {
    let mut dart = ball([0.0, 1.0, 0.0], [0.0, -5.0, 0.0], json!({ "response": "stick" }));
    dart["modules"].as_array_mut().unwrap().push(json!({ "type": "gravity", "acceleration": [0, -2, 0] }));
    let game = |game: &mut AnyInstance, time: f32| {
        let sphere = |id, position| GameCollider::new(id, ColliderShape::Sphere { radius: 0.5 }, position);
        let mut all: Vec<_> = (0..100).map(|id| sphere(id, [0.0, 0.0, 4.0 + id as f32])).collect();
        all.extend((time < 2.001).then(|| sphere(500, [(time - 1.0).max(0.0), 0.0, 0.0])));
        // The order of the list does not matter.
        all.rotate_left((time * 600.0) as usize % 100);
        game.set_colliders(&all).unwrap();
    };
    played(&dart, 2.0, 60.0, game).iter().for_each(|dart| near(dart.position, [1.0, 0.5, 0.0], MILLIMETRE, "carried"));
    // It is let go in the tick after 2 s, and then falls for a second.
    for dart in played(&dart, 3.0 + 1.0 / 60.0, 60.0, game) {
        near(dart.position, [1.0, -0.5, 0.0], MILLIMETRE, "released");
    }
}

#[test]
fn births_are_where_a_game_asks_with_the_velocity_that_it_adds() {
    let mut from = EmitFrom::at([10.0, 20.0, 30.0]);
    // A quarter turn about Z takes the emitter's offset along +X to +Y, and its launch along +Y to -X.
    (from.rotation, from.velocity) = ([0.0, 0.0, 1.0, 1.0], [0.0, 0.0, 5.0]);
    for (space, cap) in [("world", 0), ("local", 0), ("world", 1)] {
        let emission = json!({ "rate": 0, "budget": 4, "cap": cap });
        let gun = merged(
            thrown([1.0, 0.0, 0.0], [0.0, 3.0, 0.0], json!([])),
            json!({ "emission": emission, "space": space }),
        );
        for mut instance in instances(&gun, json!({})) {
            instance
                .teleport(Transform { position: [-4.0, 0.0, 1.0], rotation: [0.3, 0.2, 0.0, 1.0], scale: 2.0 })
                .unwrap();
            instance.advance(0.5);
            instance.emit_from(0, 1, &from).unwrap();
            instance.advance(1.0);
            let shot = only_particle(&mut instance);
            near(shot.velocity, [-6.0, 0.0, 5.0], 1e-4, space);
            near(shot.position, [4.0, 22.0, 35.0], MILLIMETRE, space);
        }
    }
}
