use crate::support::*;

fn hash_at(effect: Value, time: f64) -> u64 {
    let mut instance = instance(effect);
    instance.seek(time);
    assert!(instance.live() > 0);
    instance.hash()
}

#[test]
fn the_benchmark_fountain_holds_its_expected_count() {
    let mut spray = instance(fountain(50_000));
    // At 2 s, half of those born in the first half second have died on average a quarter of the time.
    spray.seek(2.0);
    near(spray.live() as f32, 93_750.0, 300.0);
    spray.seek(3600.0);
    near(spray.live() as f32, 100_000.0, 400.0);
    assert!((125_000..126_000).contains(&spray.program().capacity()));
}

#[test]
fn every_frame_rate_and_seeking_give_one_hash() {
    for effect in [fountain(500), fireworks()] {
        let sought = hash_at(effect.clone(), 7.3123);
        for fps in [0.4, 7.0, 30.0, 60.0, 144.0, 165.0] {
            let mut played = instance(effect.clone());
            play(&mut played, 7.3123, fps);
            assert_eq!(played.hash(), sought, "at {fps} frames a second");
        }
        assert_ne!(hash_at(effect.clone(), 7.3124), sought);
        assert_ne!(hash_at(with(effect, json!({ "seed": 2 })), 7.3123), sought);
    }
}

#[test]
fn summed_steps_of_a_32_bit_frame_time_land_on_the_same_state() {
    let mut played = instance(fireworks());
    (0..330).for_each(|_| played.advance(f64::from(1.0_f32 / 165.0)));
    assert_eq!(played.hash(), hash_at(fireworks(), 2.0));
}

#[test]
fn scrubbing_back_and_forth_equals_a_fresh_seek() {
    let mut scrubbed = instance(fireworks());
    for time in [5.0, 5.004, 5.001, 4.9, 5.3, 0.5, 36_000.25, 1.0, 999_999_999.0, 1.0] {
        scrubbed.seek(time);
        assert_eq!(scrubbed.hash(), hash_at(fireworks(), time), "at {time}");
    }
}

#[test]
fn playing_across_the_wrap_of_32_bit_times_equals_seeking() {
    for wrap in [5965.23, 11930.46] {
        let mut played = instance(fireworks());
        played.seek(wrap - 3.0);
        play(&mut played, wrap + 0.3, 50.0);
        assert_eq!(played.hash(), hash_at(fireworks(), wrap + 0.3));
    }
}

#[test]
fn a_seek_does_the_same_work_wherever_it_lands() {
    let calls = |time: f64| {
        let mut spray = instance(fountain(5000));
        let calls = (1..)
            .find(|_| {
                spray.seek_within(time, 1000) || {
                    assert_eq!(spray.live(), 0);
                    false
                }
            })
            .unwrap();
        assert_eq!(spray.hash(), hash_at(fountain(5000), time));
        calls
    };
    assert!(calls(5.0) > 10);
    assert_eq!(calls(5.0), calls(3600.0));
}

#[test]
fn renaming_reordering_and_hiding_change_nobodys_randomness() {
    let original = parse(fireworks());
    let mut changed = original.clone();
    changed.emitters.reverse();
    for emitter in changed.all_emitters_mut() {
        emitter.name += " renamed";
        emitter.modules.reverse();
    }
    let state = |effect| {
        let mut instance = Instance::new(&Program::compile(effect).unwrap()).unwrap();
        instance.seek(3.0);
        (instance.hash(), instance.particles())
    };
    assert_eq!(state(&changed).0, state(&original).0);
    let mut hidden = original.clone();
    hidden.emitters[2].as_emitter_mut().unwrap().enabled = false;
    let others: Vec<_> = state(&original).1.into_iter().filter(|particle| particle.emitter != 2).collect();
    assert_eq!(state(&hidden).1, others);
}

#[test]
fn setting_the_seed_equals_saving_it() {
    let mut reseeded = instance(fireworks());
    reseeded.seek(2.0);
    reseeded.set_seed(77);
    reseeded.advance(0.5);
    assert_eq!(reseeded.hash(), hash_at(with(fireworks(), json!({ "seed": 77 })), 2.5));
}

#[test]
fn prewarming_equals_having_played_whole_cycles() {
    let prewarmed = hash_at(with(fireworks(), json!({ "prewarm": true })), 0.25);
    assert!((1..5).any(|cycles| hash_at(fireworks(), 1.5 * f64::from(cycles) + 0.25) == prewarmed));
    let mut spray = instance(with(fountain(5000), json!({ "prewarm": true })));
    spray.advance(0.0);
    near(spray.live() as f32, 10_000.0, 120.0);
}

#[test]
fn cycles_differ_unless_the_loop_is_seamless() {
    assert_ne!(hash_at(fireworks(), 6.2), hash_at(fireworks(), 7.7));
    // In the last, one cycle would round 2.7 rockets up to 3.
    for (duration, cycles_in_loop) in [(1.5, 1.0), (1.237, 1.0), (0.3, 2.0)] {
        let effect = with(fireworks(), json!({ "seamless": true, "duration": duration }));
        for time in [0.0, 0.123] {
            let first = hash_at(effect.clone(), time);
            assert_eq!(
                [1.0, 2.0, 1001.0].map(|cycles| hash_at(effect.clone(), time + duration * cycles_in_loop * cycles)),
                [first; 3],
                "{duration}"
            );
        }
    }
}
