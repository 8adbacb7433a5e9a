//! Far from the origin, a shifted origin, and a parent that is mirrored or scaled unevenly.

use glam::{Mat4, Quat};

use crate::support::*;

#[test]
fn slow_particles_move_smoothly_ten_kilometres_away() {
    // A step is a third of what a 32-bit position can tell apart there.
    let mote = alone(thrown([0.0; 3], [0.02, 0.0, 0.0], json!([{ "type": "noise", "strength": 0 }])));
    let far = Transform::at([10_000.0, 0.0, -10_000.0]);
    let (mut placed, mut sought) = (instance(mote.clone()), instance(mote));
    for instance in [&mut placed, &mut sought] {
        instance.teleport(far).unwrap();
    }
    play(&mut placed, 5.0, 60.0);
    sought.seek(5.0);
    near_point(placed.particles()[0].position, [10_000.1, 0.0, -10_000.0], 1e-3);
    assert_eq!((placed.hash(), draw(&placed).particles()[0].position), (sought.hash(), sought.particles()[0].position));
    // Back at the origin, all of its precision shows.
    placed.shift_origin([-10_000.0, 0.0, 10_000.0]).unwrap();
    near_point(placed.particles()[0].position, [0.1, 0.0, 0.0], 1e-5);
}

#[test]
fn what_is_left_behind_stays_there_as_the_effect_travels_far() {
    let floor = json!({ "type": "collider", "frame": "world", "response": "stick" });
    let modules = json!([{ "type": "gravity" }, floor, { "type": "trail", "duration": 2 }]);
    let emitter = burst(0, json!({ "emission": { "rate": 10 }, "lifetime": 100, "modules": modules }));
    let mut rocket = instance(alone(emitter));
    rocket.teleport(Transform::at([0.0, 1.0, 0.0])).unwrap();
    play_with(&mut rocket, 10.0, 60.0, |rocket, time| {
        rocket.set_transform(Transform::at([500.0 * time as f32, 1.0, 0.0])).unwrap();
    });
    for particle in rocket.particles().iter().filter(|particle| particle.age > 0.5) {
        near_point(particle.position, [50.0 * (particle.id + 1) as f32, 0.0, 0.0], 0.01);
    }
    let draw = draw(&rocket);
    assert!(rocket.live() == 100 && !draw.strip_points().is_empty());
    draw.strip_points().iter().for_each(|point| near((point.position[0] + 25.0) % 50.0, 25.0, 0.01));
}

#[test]
fn shifting_the_origin_moves_everything_and_changes_nothing_else() {
    let offset = Vec3::new(300.0, 0.0, -70.0);
    let [mut shifted, mut plain] = [(); 2].map(|()| instance(fireworks()));
    for frame in 0..150 {
        for instance in [&mut shifted, &mut plain].into_iter().filter(|_| frame == 75) {
            instance.emit(0, 2).unwrap();
        }
        if frame == 75 {
            shifted.shift_origin(offset.into()).unwrap();
        }
        let moved = if frame < 75 { Vec3::ZERO } else { offset };
        let [ours, theirs] = [&shifted, &plain].map(draw);
        assert_eq!((shifted.live(), ours.strip_points().len()), (plain.live(), theirs.strip_points().len()));
        for (ours, theirs) in shifted.particles().iter().zip(plain.particles()) {
            near_point(ours.position, Vec3::from(theirs.position) + moved, 1e-3);
        }
        for (ours, theirs) in ours.strip_points().iter().zip(theirs.strip_points()) {
            near_point(ours.position, Vec3::from(theirs.position) + moved, 1e-3);
            assert_eq!(ours.ends, theirs.ends);
        }
        [&mut shifted, &mut plain].into_iter().for_each(|instance| instance.advance(1.0 / 70.0));
    }
    assert_eq!(shifted.shift_origin([f32::NAN, 0.0, 0.0]), Err(PlayError::BadTransform));
}

/// Each particle where the plain effect has it, taken through the matrix.
#[track_caller]
fn assert_follows(emitter: Value, matrix: Mat4, size: f32) {
    let mut carried = instance(alone(emitter.clone()));
    carried.teleport_matrix(matrix.to_cols_array()).expect("it is in range");
    carried.seek(0.9);
    let (plain, bounds) = (particles_at(alone(emitter), 0.9), carried.bounds().expect("there is a particle"));
    assert_eq!(carried.live(), plain.len());
    for (carried, plain) in carried.particles().iter().zip(plain) {
        near_point(carried.position, matrix.transform_point3(plain.position.into()), 2e-3);
        near(carried.size, plain.size * size, 1e-5);
        assert!(Vec3::from(carried.position).cmple(bounds.max.into()).all());
    }
}

#[test]
fn a_mirrored_or_unevenly_scaled_parent_carries_shapes_and_velocities() {
    let turn = Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.3);
    let place = json!({ "position": [1, 0.5, 0], "rotation": [20, 10, -50] });
    for space in ["world", "local"] {
        let emitter = burst(
            40,
            json!({ "space": space, "transform": place, "shape": { "type": "cone", "radius": 0.5 }, "speed": 2 }),
        );
        for (scale, size) in [([-1.0, 1.0, 1.0], 1.0), ([2.0, -2.0, 1.0], 2.0), ([3.0, 1.0, 0.5], 1.0), ([2.0; 3], 2.0)]
        {
            assert_follows(emitter.clone(), Mat4::from_scale_rotation_translation(scale.into(), turn, Vec3::X), size);
        }
    }
}

#[test]
fn a_mirror_reverses_a_swirl_and_turns_a_wall_round() {
    let wall = json!({ "type": "collider", "frame": "emitter", "position": [0.5, 0, 0], "rotation": [0, 0, 70] });
    for space in ["world", "local"] {
        let emitter = with(
            thrown([1.0, 0.0, 0.0], [2.0, 0.5, 0.3], json!([{ "type": "vortex" }, wall])),
            json!({ "space": space }),
        );
        assert_follows(emitter, Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)), 1.0);
    }
}

#[test]
fn turning_a_character_round_leaves_its_old_particles_alone_and_a_flat_matrix_is_refused() {
    let launch = json!({ "aim": "given", "direction": [1, 0, 0] });
    let mut breath = instance(alone(burst(0, json!({ "emission": { "rate": 10 }, "launch": launch, "speed": 1 }))));
    play(&mut breath, 1.05, 60.0);
    breath.set_matrix(Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)).to_cols_array()).unwrap();
    play(&mut breath, 2.05, 60.0);
    for particle in breath.particles() {
        near(particle.position[0], if particle.id < 10 { 1.0 } else { -1.0 } * particle.age as f32, 1e-4);
    }
    for bad in [Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0)), Mat4::NAN, Mat4::from_cols_array(&[1.0; 16])] {
        assert_eq!(breath.set_matrix(bad.to_cols_array()), Err(PlayError::BadTransform));
    }
}

#[test]
fn a_manager_shifts_its_effects_with_the_games_colliders_and_takes_a_matrix() {
    let modules = json!([{ "type": "gravity" }, { "type": "game_colliders", "response": "stick" }]);
    let program = compile(alone(thrown([1.0, 1.0, 0.0], [0.0, -1.0, 0.0], modules)));
    let mut manager = Manager::new();
    manager.set_colliders(&[GameCollider::new(1, ColliderShape::Sphere { radius: 0.5 }, [-1.0, 0.0, 0.0])]).unwrap();
    let handle = manager.play(&program, &Play::at(Transform::default())).unwrap();
    manager
        .get_mut(handle)
        .unwrap()
        .teleport_matrix(Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)).to_cols_array())
        .unwrap();
    for frame in 0..60 {
        // Once while it falls, and once when it has stuck.
        if frame % 30 == 5 {
            manager.shift_origin([700.0, 20.0, 0.0]).unwrap();
        }
        manager.update(1.0 / 60.0, &[]);
    }
    near_point(manager.instance(handle).unwrap().particles()[0].position, [1399.0, 40.5, 0.0], 1e-3);
    assert_eq!(manager.shift_origin([f32::INFINITY; 3]), Err(PlayError::BadTransform));
    assert_eq!(manager.get(handle).unwrap().settings().transform.position, [1400.0, 40.0, 0.0]);
}

#[test]
fn a_quad_in_a_plane_leans_the_other_way_in_a_mirror() {
    let renderer = json!({ "facing": "plane", "axis": [0, 0, 1] });
    let mut slash =
        instance(alone(burst(1, json!({ "transform": { "rotation": [0, 0, -40] }, "renderer": renderer }))));
    slash.teleport_matrix(Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)).to_cols_array()).unwrap();
    slash.seek(0.1);
    let (turn, expected) =
        (Quat::from_array(draw(&slash).details()[0].orientation), Quat::from_rotation_z(40_f32.to_radians()));
    Vec3::AXES.into_iter().for_each(|axis| near_point(turn * axis, expected * axis, 1e-5));
}
