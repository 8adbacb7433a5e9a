//! A game's colliders and its places to emit from. Their paths are tested on both simulators, in motefx-render.

use crate::support::*;

fn rain() -> Value {
    let mut drop =
        thrown([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], json!([{ "type": "game_colliders", "response": "stick" }]));
    drop["emission"]["budget"] = 8.into();
    alone(drop)
}

fn roof(id: u64, x: f32, y: f32) -> GameCollider {
    GameCollider::new(id, ColliderShape::Box { size: [1.0, 0.2, 1.0] }, [x, y - 0.1, 0.0])
}

#[test]
fn a_manager_gives_each_effect_the_colliders_near_it_and_allocates_nothing() {
    let (program, mut manager) = (compile(rain()), Manager::new());
    let roofs: Vec<_> = (0..100).map(|id| roof(id, 5.0 * id as f32, id as f32 / 200.0)).collect();
    manager.set_colliders(&roofs).unwrap();
    let handles = [0.0, 250.0, 495.0].map(|x| manager.play(&program, &Play::at(Transform::at([x, 0.0, 0.0]))).unwrap());
    let counted = allocation_counter::measure(|| {
        for _ in 0..120 {
            manager.set_colliders(&roofs).unwrap();
            manager.update(1.0 / 60.0, &[]);
        }
    });
    assert_eq!(counted.count_total, 0);
    for (handle, height) in handles.into_iter().zip([0.0, 0.25, 0.495]) {
        near(manager.instance(handle).unwrap().particles()[0].position[1], height, 1e-3);
    }
    manager.get_mut(handles[0]).unwrap().emit_from(0, 1, &EmitFrom::at([5.0, 0.0, 0.0])).unwrap();
    manager.update(2.0, &[]);
    near_point(manager.instance(handles[0]).unwrap().particles()[1].position, [5.0, 0.005, 0.0], 1e-3);
}

#[test]
fn points_allocate_nothing_once_warm_and_keep_their_effect_in_reach() {
    let emitter = json!({ "emission": { "rate": 600 }, "lifetime": 1, "speed": 0, "launch": { "points": {} } });
    let (program, mut manager) = (compile(alone(emitter)), Manager::new());
    let handle = manager.play(&program, &Play::default()).unwrap();
    let mut points = [motefx_sim::GamePoint::at([30.0, 0.0, 0.0]); 500];
    let mut frame = |manager: &mut Manager, count: usize| {
        points.iter_mut().for_each(|point| point.velocity = [10.0, 0.0, 0.0]);
        manager.get_mut(handle).unwrap().set_points(&points[..count]).unwrap();
        manager.update(1.0 / 60.0, &[]);
    };
    frame(&mut manager, 500);
    let counted = allocation_counter::measure(|| (1..120).for_each(|count| frame(&mut manager, 4 * count)));
    assert_eq!(counted.count_total, 0);
    let instance = manager.instance(handle).unwrap();
    near(instance.particles().iter().map(|own| own.position[0]).fold(0.0, f32::max), 40.0, 0.05);
    near(instance.reach(), 40.25, 0.25);
}

#[test]
fn only_an_emitter_that_opts_in_hits_them() {
    let mut effect = instance(alone(thrown([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], json!([]))));
    effect.set_colliders(&[roof(1, 0.0, 0.0)]).unwrap();
    effect.seek(2.0);
    near(effect.particles()[0].position[1], -1.0, 1e-5);
}

#[test]
fn a_seek_after_they_change_uses_them_as_they_are_now() {
    let mut effect = instance(rain());
    for (time, height) in [(2.0, 0.0), (2.1, 0.5), (2.2, -0.5)] {
        effect.set_colliders(&[roof(1, 0.0, height)]).unwrap();
        effect.seek(time);
        near(effect.particles()[0].position[1], height, 1e-3);
    }
}

#[test]
fn what_is_out_of_range_is_refused_and_changes_nothing() {
    let mut effect = instance(rain());
    effect.set_colliders(&[roof(1, 0.0, 0.0)]).unwrap();
    let (mut unturned, mut wild) = (roof(9, 0.0, 0.0), EmitFrom::at([0.0; 3]));
    (unturned.rotation, wild.velocity) = ([0.0; 4], [f32::NAN, 0.0, 0.0]);
    let sized = |radius| GameCollider::new(9, ColliderShape::Sphere { radius }, [0.0; 3]);
    for bad in [unturned, roof(9, f32::NAN, 0.0), sized(-1.0), sized(f32::NAN), sized(f32::INFINITY)] {
        assert_eq!(effect.set_colliders(&[roof(2, 0.0, 0.5), bad]), Err(PlayError::BadCollider(9)));
    }
    assert_eq!(effect.emit_from(0, 1, &wild), Err(PlayError::BadVelocity));
    assert_eq!(effect.emit_from(0, 1, &EmitFrom::at([f32::INFINITY; 3])), Err(PlayError::BadTransform));
    effect.advance(2.0);
    assert_eq!(effect.live(), 1);
    near(effect.particles()[0].position[1], 0.0, 1e-3);
}
