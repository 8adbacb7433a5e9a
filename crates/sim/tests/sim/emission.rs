use crate::support::*;

fn steady(rate: Value, changes: Value) -> Value {
    with(burst(0, json!({ "emission": { "rate": rate }, "lifetime": 1000 })), changes)
}

fn live(effect: &Value, time: f64) -> usize {
    particles_at(effect.clone(), time).len()
}

#[test]
fn birth_n_falls_where_emission_reaches_n() {
    for (rate, time, count) in
        [(10.0, 1.0, 10), (10.0, 0.999, 9), (0.7, 10.0, 7), (3.0, 250.0, 750), (12345.0, 2.0, 24690)]
    {
        assert_eq!(live(&alone(steady(json!(rate), json!({}))), time), count, "{rate} a second at {time}");
    }
    for particle in particles_at(alone(steady(json!(7), json!({}))), 2.01) {
        near(particle.age as f32, 2.01 - (particle.id + 1) as f32 / 7.0, 4e-6);
    }
}

#[test]
fn a_fraction_of_a_birth_carries_into_the_next_cycle() {
    let effect = json!({ "duration": 1, "emitters": [steady(json!(0.25), json!({}))] });
    assert_eq!([3.99, 4.0, 41.0].map(|time| live(&effect, time)), [0, 1, 10]);
}

#[test]
fn a_particle_lives_from_its_birth_up_to_its_death() {
    let effect = alone(burst(5, json!({ "emission": { "bursts": [{ "time": 0.507, "count": 5 }] }, "lifetime": 0.3 })));
    assert_eq!([0.5069, 0.507, 0.8069, 0.807].map(|time| live(&effect, time)), [0, 5, 5, 0]);
    assert_eq!(live(&alone(burst(5, json!({}))), 0.0), 5);
    assert_eq!(live(&alone(burst(5, json!({ "lifetime": 0 }))), 0.0), 0);
}

#[test]
fn a_fast_jet_is_evenly_spaced_at_any_frame_rate() {
    // Noise of no strength makes the second jet a stepped one.
    for modules in [json!([]), json!([{ "type": "noise", "strength": 0 }])] {
        for fps in [30.0, 60.0, 144.0] {
            let mut jet =
                instance(alone(steady(json!(4000), json!({ "speed": 15, "lifetime": 0.5, "modules": modules }))));
            play(&mut jet, 1.0 + 1.0 / 144.0, fps);
            let particles = jet.particles();
            assert_eq!(particles.len(), 2000);
            particles.windows(2).for_each(|pair| near(pair[0].position[1] - pair[1].position[1], 0.00375, 0.000_037_5));
        }
    }
}

#[test]
fn a_keyed_rate_emits_its_integral() {
    let ramp = json!({ "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 1000 }] });
    let effect = json!({ "duration": 2, "emitters": [steady(ramp, json!({}))] });
    assert_eq!([0.5, 1.0, 2.0, 5.0].map(|time| live(&effect, time)), [62, 250, 1000, 2250]);
}

#[test]
fn bursts_repeat_within_a_cycle_and_with_it() {
    let emission = json!({ "bursts": [{ "time": 0.1, "count": 4, "repeats": 2, "interval": 0.2 }] });
    let effect = json!({ "duration": 1, "emitters": [steady(json!(0), json!({ "emission": emission }))] });
    assert_eq!([0.09, 0.1, 0.3, 0.99, 1.1, 3.0].map(|time| live(&effect, time)), [0, 4, 8, 12, 16, 36]);
}

#[test]
fn delay_length_and_period_shape_the_cycle() {
    let timing = json!({ "delay": 1, "length": 0.5, "period": 2 });
    let effect = alone(steady(json!(100), json!({ "timing": timing })));
    assert_eq!([1.0, 1.25, 2.9, 3.25, 6.0].map(|time| live(&effect, time)), [0, 25, 50, 75, 150]);
}

#[test]
fn without_looping_emission_stops_at_the_duration() {
    let emitter =
        steady(json!(0), json!({ "emission": { "rate": 10, "bursts": [{ "time": 0, "count": 3 }] }, "lifetime": 5 }));
    let mut once = instance(json!({ "duration": 2, "looping": false, "emitters": [emitter] }));
    play(&mut once, 4.0, 60.0);
    assert_eq!((once.live(), once.is_finished()), (23, false));
    near(once.program().end_time().unwrap() as f32, 7.0, 1e-4);
    play(&mut once, 7.05, 60.0);
    assert!(once.is_finished());
}

#[test]
fn start_loop_and_stop_phases_charge_hold_and_release() {
    let phase = |phase: &str, count| burst(count, json!({ "timing": { "phase": phase }, "lifetime": 100 }));
    let mut spell =
        instance(json!({ "duration": 1, "emitters": [phase("start", 1), phase("loop", 10), phase("stop", 100)] }));
    play(&mut spell, 2.5, 60.0);
    assert_eq!(spell.live(), 1 + 30);
    spell.stop();
    play(&mut spell, 6.0, 60.0);
    assert_eq!(spell.live(), 1 + 30 + 100);
    let played = spell.hash();
    spell.seek(0.0);
    spell.seek(6.0);
    assert_eq!(spell.hash(), played);
    spell.set_stop_time(Some(0.5));
    spell.seek(6.0);
    assert_eq!(spell.live(), 1 + 10 + 100);
}

#[test]
fn a_cap_retires_the_oldest() {
    let mut capped = instance(alone(steady(json!(0), json!({ "emission": { "rate": 1000, "cap": 50 } }))));
    assert!(capped.program().capacity() < 80);
    play(&mut capped, 2.0105, 144.0);
    assert_eq!(
        capped.particles().iter().map(|particle| particle.id).collect::<Vec<_>>(),
        (1960..2010).collect::<Vec<_>>()
    );
}

fn widest_gap(instance: &Instance) -> f32 {
    let particles = instance.particles();
    particles.windows(2).map(|pair| Vec3::from(pair[0].position).distance(pair[1].position.into())).fold(0.0, f32::max)
}

#[test]
fn a_moving_emitter_leaves_no_gaps_and_a_teleport_leaves_nothing() {
    for fps in [24.0, 30.0, 60.0, 90.0, 144.0] {
        let mut rocket = instance(alone(steady(json!(1000), json!({}))));
        play_with(&mut rocket, 1.0, fps, |rocket, time| {
            rocket.set_transform(Transform::at([100.0 * time as f32, 0.0, 0.0])).unwrap()
        });
        assert!(widest_gap(&rocket) < 0.11, "{} at {fps}", widest_gap(&rocket));
        near(rocket.particles().last().unwrap().position[0], 100.0, 0.11);
        rocket.teleport(Transform::at([500.0, 0.0, 0.0])).unwrap();
        play(&mut rocket, 1.5, fps);
        assert!(
            rocket.particles().iter().all(|particle| particle.position[0] < 102.0 || particle.position[0] == 500.0)
        );
    }
}

#[test]
fn a_keyed_emitter_leaves_no_gaps_and_a_step_key_leaves_nothing() {
    let keys = json!([{ "t": 0, "value": [0, 0, 0] }, { "t": 1, "value": [100, 0, 0], "interpolation": "step" }, { "t": 1.257, "value": [0, 50, 0] }]);
    let mut rocket = instance(alone(steady(json!(1000), json!({ "transform": { "position": { "keys": keys } } }))));
    rocket.seek(1.0);
    near(widest_gap(&rocket), 0.1, 0.001);
    rocket.seek(2.0);
    assert!(rocket.particles().iter().all(|particle| particle.position[1] == 0.0 || particle.position[1] == 50.0));
}

#[test]
fn emission_by_distance_follows_keys_and_the_game() {
    let path = json!({ "position": { "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 2, "value": [6, 8, 0] }] } });
    let by_distance = json!({ "emission": { "per_metre": 5 }, "lifetime": 10 });
    let mut keyed = instance(alone(steady(json!(0), with(by_distance.clone(), json!({ "transform": path })))));
    keyed.seek(5.0);
    assert!((49..=50).contains(&keyed.live()));
    near(widest_gap(&keyed), 0.2, 0.001);

    let mut carried = instance(alone(steady(json!(0), by_distance)));
    play_with(&mut carried, 2.0, 60.0, |effect, time| {
        effect.set_transform(Transform::at([0.0, 0.0, 5.05 * time as f32])).unwrap()
    });
    play(&mut carried, 3.0, 60.0);
    assert_eq!(carried.live(), 50);
    near(widest_gap(&carried), 0.2, 0.001);
}

#[test]
fn particles_inherit_the_emitters_velocity() {
    let path = json!({ "position": { "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 2, "value": [8, 0, 0] }] } });
    let keyed = particles_at(alone(steady(json!(50), json!({ "transform": path, "inherit_velocity": 0.5 }))), 1.0);
    let mut carried = instance(alone(steady(json!(50), json!({ "inherit_velocity": 0.5 }))));
    play_with(&mut carried, 1.0, 144.0, |effect, time| {
        effect.set_transform(Transform::at([4.0 * time as f32, 0.0, 0.0])).unwrap()
    });
    assert_eq!(keyed.len(), 50);
    keyed.iter().chain(&carried.particles()).for_each(|particle| near_point(particle.velocity, [2.0, 0.0, 0.0], 0.002));
}

#[test]
fn birth_values_are_kept_and_tick_values_act_on_all() {
    let rising = |to: f32| json!({ "keys": [{ "t": 0, "value": 0 }, { "t": 1, "value": to }] });
    let mut effect =
        instance(alone(steady(json!(4), json!({ "size": rising(1.0), "renderer": { "intensity": rising(8.0) } }))));
    effect.seek(0.8);
    effect.particles().iter().zip([0.25, 0.5, 0.75]).for_each(|(particle, size)| near(particle.size, size, 1e-5));
    near(draw(&effect).batches()[0].shading.intensity, 6.4, 1e-5);
}

#[test]
fn too_many_particles_are_refused_by_name() {
    let error = Program::compile(&parse(alone(steady(json!(1e8), json!({}))))).unwrap_err().to_string();
    assert!(error.starts_with("emitters[0].emission: ") && error.contains("limit of 33554432"), "{error}");
}

#[test]
fn an_emitter_that_shows_nothing_is_warned_of() {
    for (changes, cause) in [
        (json!({ "emission": {} }), "no rate"),
        (json!({ "size": 0 }), "size is 0"),
        (json!({ "opacity": 0 }), "opacity"),
    ] {
        let program = compile(alone(burst(1, changes)));
        assert!(program.warnings()[0].message.contains(cause), "{:?}", program.warnings());
    }
    assert_eq!(compile(fireworks()).warnings(), []);
}
