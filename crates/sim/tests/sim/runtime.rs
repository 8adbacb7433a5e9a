use crate::support::*;

#[test]
fn scale_two_doubles_offsets_and_sizes_in_both_spaces() {
    for space in ["world", "local"] {
        let modules = json!([{ "type": "gravity" }, { "type": "noise" }, { "type": "wander" }, { "type": "attractor", "range": 1 }, { "type": "speed_limit" }, { "type": "size_by_speed" }]);
        for modules in [json!([{ "type": "gravity" }, { "type": "wind" }]), modules] {
            let effect = alone(burst(
                50,
                json!({ "space": space, "shape": { "type": "sphere" }, "speed": 2, "modules": modules }),
            ));
            let mut doubled = instance(effect.clone());
            doubled.set_transform(Transform { scale: 2.0, ..Transform::default() }).unwrap();
            doubled.seek(1.0);
            assert_eq!(doubled.live(), 50);
            for (large, plain) in doubled.particles().iter().zip(particles_at(effect, 1.0)) {
                near_point(large.position, Vec3::from(plain.position) * 2.0, 1e-3);
                near(large.size, plain.size * 2.0, 1e-4);
            }
        }
    }
}

#[test]
fn local_particles_follow_the_effect_and_world_ones_stay() {
    let mut effect = instance(json!({ "emitters": [burst(1, json!({})), burst(1, json!({ "space": "local" }))] }));
    effect.advance(0.1);
    effect.set_transform(Transform::at([3.0, 0.0, 0.0])).unwrap();
    effect.advance(0.001);
    assert_eq!(effect.particles().iter().map(|particle| particle.position[0]).collect::<Vec<_>>(), [0.0, 3.0]);
}

#[test]
fn a_prewarmed_effect_appears_where_the_game_placed_it() {
    let mut spray = instance(with(fountain(200), json!({ "prewarm": true })));
    spray.set_transform(Transform::at([1000.0, 0.0, 0.0])).unwrap();
    spray.advance(1.0 / 60.0);
    assert!(
        spray.live() > 350 && spray.particles().iter().all(|particle| (particle.position[0] - 1000.0).abs() < 10.0)
    );
}

#[test]
fn the_first_and_second_play_are_equal() {
    let mut shot = instance(with(fireworks(), json!({ "looping": false })));
    let mut once = || {
        play(&mut shot, 1.0, 60.0);
        let result = (shot.live(), shot.hash());
        shot.restart();
        result
    };
    let first = once();
    assert!(first.0 > 20);
    assert_eq!(once(), first);
}

#[test]
fn parameters_stoke_recolour_and_blow() {
    let emitter = json!({
        "emission": { "rate": { "value": 100, "parameter": "heat" } }, "speed": 0, "lifetime": 100, "color": { "parameter": "tint" },
        "modules": [{ "type": "wind", "velocity": { "parameter": "wind" }, "grip": 50 }],
    });
    let parameters = json!([{ "name": "heat", "max": 3 }, { "name": "tint", "type": "color" }, { "name": "wind", "type": "vector", "default": [0, 0, 0] }]);
    let mut fire = instance(json!({ "parameters": parameters, "emitters": [emitter] }));
    play(&mut fire, 1.0, 60.0);
    fire.set_parameter("heat", &[99.0]).unwrap();
    fire.set_parameter("tint", &[0.0, 0.5, 1.0]).unwrap();
    fire.set_parameter("wind", &[2.0, 0.0, 0.0]).unwrap();
    play(&mut fire, 2.0, 60.0);
    let all = fire.particles();
    assert_eq!((all.len(), all[99].color, all[100].color), (400, [1.0; 4], [0.0, 0.5, 1.0, 1.0]));
    near_point(all[0].velocity, [2.0, 0.0, 0.0], 1e-4);
    // A seek holds the input as it is now.
    fire.seek(2.0);
    assert_eq!(fire.live(), 600);
    assert_eq!(fire.set_parameter("hate", &[1.0]), Err(PlayError::UnknownParameter("hate".into())));
    for bad in [&[f32::NAN][..], &[], &[1.0, 2.0]] {
        assert_eq!(fire.set_parameter("heat", bad), Err(PlayError::BadParameterValue("heat".into())));
    }
}

#[test]
fn thinning_keeps_a_share_of_the_same_particles() {
    let mut thinned = instance(fountain(50_000));
    thinned.set_density(0.25);
    thinned.seek(4.0);
    let all = particles_at(fountain(50_000), 4.0);
    near(thinned.live() as f32 / all.len() as f32, 0.25, 0.005);
    assert!(
        thinned.particles().iter().all(|kept| all
            .binary_search_by_key(&kept.id, |particle| particle.id)
            .is_ok_and(|index| all[index] == *kept))
    );
}

#[test]
fn emitting_at_will_keeps_to_its_budget_and_counts_the_rest() {
    let mut sparks = instance(alone(burst(0, json!({ "emission": { "rate": 10, "budget": 50 }, "lifetime": 1 }))));
    sparks.advance(0.0);
    for (place, count) in [(1.0, 20), (2.0, 100)] {
        sparks.teleport(Transform::at([place, 0.0, 0.0])).unwrap();
        sparks.emit(0, count).unwrap();
    }
    sparks.teleport(Transform::default()).unwrap();
    play(&mut sparks, 0.9, 60.0);
    let at = |place: f32| sparks.particles().iter().filter(|particle| particle.position[0] == place).count();
    assert_eq!((at(0.0), at(1.0), at(2.0), sparks.stats(0).dropped), (9, 20, 30, 70));
    play(&mut sparks, 1.3, 60.0);
    sparks.emit(0, 50).unwrap();
    sparks.advance(0.05);
    assert_eq!((sparks.live(), sparks.stats(0).dropped), (60, 70));
    assert_eq!(
        (sparks.emit(1, 1), instance(fountain(1)).emit(0, 1)),
        (Err(PlayError::UnknownEmitter(1)), Err(PlayError::CannotEmit(0)))
    );
}

#[test]
fn stopping_is_gentle_or_at_once() {
    let mut spray = instance(fountain(100));
    play(&mut spray, 3.0, 60.0);
    spray.stop();
    play(&mut spray, 4.0, 60.0);
    assert!(spray.particles().iter().all(|particle| particle.age > 0.99) && spray.live() > 50 && !spray.is_finished());
    play(&mut spray, 5.6, 60.0);
    assert!(spray.is_finished());
    spray.restart();
    spray.advance(1.0);
    assert_eq!((spray.live(), spray.is_finished()), (100, false));
    spray.clear();
    spray.advance(1.0);
    assert_eq!((spray.live(), spray.is_finished(), spray.bounds()), (0, true, None));
}

#[test]
fn a_stall_spawns_no_backlog_and_bad_input_changes_nothing() {
    let mut spray = instance(fountain(1000));
    spray.advance(1.0);
    spray.advance(86_400.0);
    near(spray.live() as f32, 2000.0, 60.0);
    let before = spray.hash();
    [f64::NAN, -1.0, f64::NEG_INFINITY].into_iter().for_each(|step| spray.advance(step));
    for bad in [
        Transform::at([f32::NAN, 0.0, 0.0]),
        Transform { scale: 0.0, ..Transform::default() },
        Transform { rotation: [0.0; 4], ..Transform::default() },
    ] {
        assert_eq!(spray.set_transform(bad), Err(PlayError::BadTransform));
    }
    assert_eq!(spray.hash(), before);
    spray.advance(f64::INFINITY);
    assert_eq!(spray.time(), MAX_TIME);
}

#[test]
fn events_that_do_not_fit_are_counted() {
    let mut options = Options::default();
    options.event_capacity = 10;
    let mut puff =
        Instance::with_options(&compile(alone(burst(25, json!({ "lifetime": 0.1, "speed": 2 })))), &options).unwrap();
    puff.advance(0.05);
    puff.advance(0.06);
    assert_eq!((puff.events().len(), puff.missed_events()), (10, 15));
    near_point(puff.events()[0].position, [0.0, 0.2, 0.0], 1e-6);
    puff.advance(0.001);
    assert_eq!((puff.events().len(), puff.missed_events()), (0, 0));
}

#[test]
fn a_new_seed_neither_blanks_a_frame_nor_tells_old_events_again() {
    let mut options = Options::default();
    options.event_capacity = 100;
    let program = compile(json!({ "emitters": [burst(25, json!({ "lifetime": 0.1 })), burst(5, json!({}))] }));
    let mut puff = Instance::with_options(&program, &options).unwrap();
    puff.advance(0.5);
    assert_eq!((puff.events().len(), puff.live()), (25, 5));
    puff.set_seed(7);
    assert_eq!(puff.live(), 5);
    puff.advance(0.1);
    assert_eq!((puff.events().len(), puff.live()), (0, 5));

    let [mut late, mut early] = [(); 2].map(|()| instance(fountain(100)));
    late.advance(0.5);
    late.set_seed(7);
    late.advance(0.5);
    early.set_seed(7);
    early.advance(1.0);
    assert_eq!(late.particles(), early.particles());
}

#[test]
fn calls_to_emit_do_not_pile_up_in_a_cleared_instance() {
    let mut sparks = instance(alone(json!({ "emission": { "budget": 10 } })));
    sparks.clear();
    for _ in 0..100 {
        sparks.emit(0, 1).unwrap();
        sparks.advance(0.02);
    }
    assert!(sparks.is_finished());
}

#[test]
fn draw_data_that_cannot_hold_its_instances_is_empty_and_says_why() {
    let (mut small, crowd) = (instance(fountain(10)), instance(alone(burst(1 << 20, json!({})))));
    small.advance(1.0);
    let mut data = draw(&small);
    data.fill(std::iter::repeat_n(&crowd, 1 << 12), &View::default());
    assert_eq!((data.failure(), data.particles().len()), (Some(&PlayError::OutOfMemory(32 << 32)), 0));
    data.fill([&small], &View::default());
    assert_eq!((data.failure(), data.particles().len()), (None, 10));
}
