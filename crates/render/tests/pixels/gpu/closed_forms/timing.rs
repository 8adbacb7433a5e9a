//! Random timing, and the cap that stops births.

use super::children::{burst, dot, followed, of, state};
use super::*;

/// Each moment at which these particles were born, in order, with how many were.
fn firings(particles: &[ParticleState], time: f64) -> Vec<(f64, usize)> {
    let mut times: Vec<_> = particles.iter().map(|particle| time - particle.age).collect();
    times.sort_by(f64::total_cmp);
    times.chunk_by(|a, b| (a - b).abs() < 1e-6).map(|together| (together[0], together.len())).collect()
}

#[test]
fn burst_sizes_and_chances_are_drawn_in_each_cycle() {
    let bursts = json!([{ "count": 2, "random_count": 4, "probability": 0.75 }]);
    let emitter =
        dot("Sparks", json!({ "timing": { "period": 0.01 }, "lifetime": 8, "emission": { "bursts": bursts } }));
    for particles in followed(json!({ "looping": true, "emitters": [emitter] }), 7.995) {
        let fired = firings(&particles, 7.995);
        // 800 cycles, each size with a chance of 0.15. The bounds are four standard deviations.
        assert!((551..=649).contains(&fired.len()), "{} fired", fired.len());
        for size in 2..=6 {
            let count = fired.iter().filter(|firing| firing.1 == size).count();
            assert!((80..=160).contains(&count), "{count} of size {size}");
        }
        assert!(fired.iter().all(|firing| (2..=6).contains(&firing.1)));
        assert!(particles.iter().map(|particle| particle.id).eq(0..particles.len() as u64));
    }
}

#[test]
fn a_seek_counts_random_bursts_as_playing_does_after_their_draws_repeat() {
    let bursts = json!([{ "count": 1, "random_count": 3, "repeats": 2, "interval": 0.001, "random_interval": 0.003 }]);
    let emission = json!({ "rate": 130, "bursts": bursts, "cap": 50 });
    let emitter = dot("Sparks", json!({ "timing": { "period": 0.01 }, "lifetime": 0.2, "emission": emission }));
    for particles in followed(json!({ "looping": true, "tick_rate": 10, "emitters": [emitter] }), 22.03) {
        assert_eq!(particles.len(), 50);
    }
}

#[test]
fn each_random_interval_is_within_its_range() {
    let bursts = json!([{ "time": 0.1, "count": 1, "repeats": 99, "interval": 0.01, "random_interval": 0.02 }]);
    for particles in followed(json!({ "emitters": [dot("Drips", json!({ "emission": { "bursts": bursts } }))] }), 2.5) {
        let fired = firings(&particles, 2.5);
        let waits: Vec<_> = fired.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
        assert_eq!(fired.len(), 100);
        assert!((fired[0].0 - 0.1).abs() < 1e-6 && (fired[99].0 - 2.08).abs() <= 0.00501);
        assert!(waits.iter().all(|wait| (0.00999..=0.03001).contains(wait)));
        assert!(waits.iter().any(|&wait| wait < 0.015) && waits.iter().any(|&wait| wait > 0.025));
    }
}

#[test]
fn a_group_shares_a_random_delay_that_each_seed_draws() {
    let members = [dot("First", json!({})), dot("Second", json!({ "timing": { "delay": 0.25 } }))];
    let group = json!({ "type": "group", "timing": { "delay": 0.5, "random_delay": 1 }, "emitters": members });
    let delays = (0..12).map(|seed| {
        let [cpu, gpu] = state(json!({ "seed": seed, "emitters": [group] }), 2.0);
        assert!(cpu.len() == 2 && (cpu[0].age - cpu[1].age - 0.25).abs() < 1e-6 && cpu[0].age == gpu[0].age);
        2.0 - cpu[0].age
    });
    let delays: Vec<_> = delays.collect();
    assert!(delays.iter().all(|delay| (0.5..=1.5).contains(delay)), "{delays:?}");
    assert!(delays.iter().any(|&delay| delay < 0.9) && delays.iter().any(|&delay| delay > 1.1), "{delays:?}");
}

#[test]
fn each_parent_draws_its_own_delay_size_and_chance() {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "own_clock": true });
    let row = json!({ "emission": burst(400), "shape": { "type": "line", "length": 399 }, "launch": { "spacing": "even" }, "modules": [link] });
    let bursts = json!([{ "count": 1, "random_count": 2, "probability": 0.5 }]);
    let child =
        dot("Child", json!({ "timing": { "delay": 0.2, "random_delay": 0.4 }, "emission": { "bursts": bursts } }));
    for particles in followed(json!({ "emitters": [dot("Row", row), child] }), 1.0) {
        let mut children = of(&particles, 1);
        children.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
        let families: Vec<_> = children.chunk_by(|a, b| (a.position[0] - b.position[0]).abs() < 0.1).collect();
        assert!((160..=240).contains(&families.len()), "{} fired", families.len());
        for size in 1..=3 {
            assert!((37..=97).contains(&families.iter().filter(|family| family.len() == size).count()));
        }
        assert!(families.iter().all(|family| family.iter().all(|child| child.age == family[0].age)));
        assert!(children.iter().all(|child| (0.4..=0.8).contains(&child.age)));
        let mean = families.iter().map(|family| family[0].age).sum::<f64>() / families.len() as f64;
        assert!((mean - 0.6).abs() < 0.033, "{mean}");
    }
}

fn capped(cap: u32, emission: Json, lifetime: Json) -> Json {
    let emission = merged(emission, json!({ "cap": cap, "when_full": "stop_births" }));
    dot("Capped", json!({ "emission": emission, "lifetime": lifetime }))
}

#[test]
fn a_full_emitter_has_no_births_until_a_particle_dies() {
    // Births are due at 0.1 s, 0.2 s and so on. The first three of every ten find room.
    let file = json!({ "looping": true, "emitters": [capped(3, json!({ "rate": 10 }), json!(0.95))] });
    for (time, ids) in [(0.85, [0, 1, 2]), (1.12, [1, 2, 10]), (7.55, [70, 71, 72])] {
        for particles in followed(file.clone(), time) {
            assert!(particles.iter().map(|particle| particle.id).eq(ids), "{particles:?} at {time}");
        }
    }
    for particles in state(file, 3600.55) {
        assert!(particles.iter().map(|particle| particle.id).eq(36_000..36_003));
    }
}

#[test]
fn a_burst_is_cut_down_to_the_cap_in_every_cycle() {
    for seamless in [false, true] {
        let file = json!({ "looping": true, "seamless": seamless, "duration": 1, "emitters": [capped(2, burst(30), json!(1))] });
        for particles in followed(file, 3.5) {
            assert!(particles.len() == 2 && particles.iter().all(|particle| (particle.age - 0.5).abs() < 1e-6));
        }
    }
}

#[test]
fn random_lifetimes_keep_a_capped_emitter_nearly_full_and_never_over() {
    let emitter = capped(40, json!({ "rate": 600 }), json!({ "min": 0.5, "max": 2 }));
    for time in [0.3, 1.9, 4.444] {
        for particles in followed(json!({ "looping": true, "emitters": [emitter] }), time) {
            assert!((35..=40).contains(&particles.len()), "{} at {time}", particles.len());
        }
    }
    let emitter = capped(40, json!({ "rate": 600 }), json!(2));
    for particles in followed(json!({ "seamless": true, "emitters": [emitter] }), 1.3) {
        assert!((38..=40).contains(&particles.len()), "{}", particles.len());
    }
}

#[test]
fn the_pause_that_bounds_a_seek_is_the_same_in_play() {
    // With so large a cap, the emitter is emptied after 16 lifetimes.
    let emitter = capped(300_000, json!({ "rate": 3_100_000 }), json!(0.1));
    let program = compile(json!({ "looping": true, "duration": 1, "emitters": [emitter] }));
    let [mut played, mut sought] = [(); 2].map(|()| Instance::new(&program).unwrap());
    for (time, is_empty) in [(1.45, false), (1.6, true), (1.85, false)] {
        while played.time() < time {
            played.advance_to((played.time() + 0.05).min(time));
        }
        sought.restart();
        sought.seek(time);
        assert_eq!((played.live(), played.hash()), (sought.live(), sought.hash()));
        assert!(played.live() <= 300_000 && (played.live() < 2) == is_empty, "{} at {time}", played.live());
    }
}
