//! A cap: which particles it leaves, and that cost and memory follow it.

use crate::support::*;

/// Particles of which none dies within a second, with a keyed path and size, so that each birth's place and time show.
fn jet(emission: Value, modules: Value) -> Value {
    let path = json!({ "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 1, "value": [3, 1, 0] }] });
    let size = json!({ "keys": [{ "t": 0, "value": 0.1 }, { "t": 1, "value": 0.5 }] });
    alone(json!({
        "emission": emission, "transform": { "position": path }, "size": size, "launch": { "spacing": "even" },
        "lifetime": { "min": 1, "max": 2 }, "inherit_velocity": 0.5, "modules": modules,
    }))
}

fn slices(instance: &mut Instance, time: f64, work: u64) -> usize {
    (1..).find(|_| instance.seek_within(time, work)).expect("it ends")
}

#[test]
fn a_small_cap_leaves_the_last_births_of_the_uncapped_effect_at_every_moment() {
    let bursts = json!([{ "time": 0.052, "count": 5000, "repeats": 3, "interval": 0.004 }]);
    let emissions =
        [json!({ "rate": 60_000, "bursts": bursts }), json!({ "bursts": bursts }), json!({ "per_metre": 9000 })];
    for modules in [json!([]), json!([{ "type": "noise" }, { "type": "collider" }, { "type": "trail" }])] {
        for (emission, threads) in emissions.iter().zip([1, 3, 1]) {
            let mut options = Options::default();
            (options.threads, options.particles_per_thread) = (threads, Some(1));
            let program = compile(jet(with(emission.clone(), json!({ "cap": 40 })), modules.clone()));
            assert_eq!(program.capacity(), 120);
            let [mut played, mut scrubbed] = [(); 2].map(|()| Instance::with_options(&program, &options).unwrap());
            let mut uncapped = instance(jet(emission.clone(), modules.clone()));
            for time in (0..40).map(|frame| 0.05 + f64::from(frame) * 0.00101) {
                played.advance_to(time);
                uncapped.advance_to(time);
                scrubbed.seek(time + 0.003);
                scrubbed.seek(time);
                let all = uncapped.particles();
                assert_eq!(played.particles(), all[all.len().saturating_sub(40)..], "{emission} at {time}");
                assert_eq!((scrubbed.hash(), played.stats(0).dropped), (played.hash(), 0));
            }
        }
    }
}

#[test]
fn the_work_of_a_huge_rate_burst_or_distance_follows_the_cap() {
    let burst = json!([{ "time": 0, "count": 1 << 25, "repeats": 100, "interval": 0.02 }]);
    for emission in [json!({ "rate": 1e9 }), json!({ "bursts": burst }), json!({ "per_metre": 1e6 })] {
        let mut capped = instance(jet(with(emission.clone(), json!({ "cap": 100 })), json!([{ "type": "noise" }])));
        // It has 60 ticks, each of at most 200 births and 300 particles moved.
        assert_eq!(slices(&mut capped, 0.9934, 60 * 1000), 1, "{emission}");
        assert_eq!((capped.live(), capped.program().capacity()), (100, 300), "{emission}");
    }
    let ids: Vec<_> =
        particles_at(jet(json!({ "rate": 1e9, "cap": 100 }), json!([])), 50.0).iter().map(|own| own.id).collect();
    assert_eq!(ids, (50_000_000_000 - 100..50_000_000_000).collect::<Vec<u64>>());
}

#[test]
fn a_parameter_set_within_a_tick_does_not_reach_that_ticks_births() {
    let emitter = json!({ "emission": { "rate": 1e6, "cap": 10 }, "size": { "value": 1, "parameter": "heat" } });
    let mut capped = instance(json!({ "parameters": [{ "name": "heat" }], "emitters": [emitter] }));
    capped.advance(0.102);
    capped.set_parameter("heat", &[0.5]).unwrap();
    for (step, size) in [(0.005, 1.0), (0.02, 0.5)] {
        capped.advance(step);
        assert_eq!(capped.particles().iter().map(|particle| particle.size).collect::<Vec<_>>(), [size; 10]);
    }
}

#[test]
fn only_those_that_outlive_the_cap_have_children_at_their_deaths() {
    let link = json!([{ "type": "sub_emitter", "emitter": "Child", "count": 2 }]);
    let mut parent = burst(1 << 25, json!({ "lifetime": 0.5, "modules": link }));
    parent["emission"]["cap"] = 100.into();
    let mut family = instance(json!({ "emitters": [parent, { "name": "Child", "lifetime": 1 }] }));
    assert!(family.program().capacity() <= 300 + 3 * 200);
    family.seek(0.7);
    assert_eq!((family.stats(1).live, family.stats(1).dropped), (200, 0));
}

/// Two kinds of parent, whose children live for a second and have children of their own.
fn family(count: u32, cap: u32) -> Value {
    let parent = |trigger: &str| {
        json!({
            "emission": { "rate": 170 }, "lifetime": { "min": 0.2, "max": 0.9 },
            "modules": [{ "type": "sub_emitter", "emitter": "Child", "trigger": trigger, "count": count }],
        })
    };
    let link = json!({ "type": "sub_emitter", "emitter": "Dust", "trigger": "birth", "count": 1 });
    json!({ "emitters": [
        parent("death"),
        parent("birth"),
        { "name": "Child", "lifetime": 1, "emission": { "cap": cap }, "modules": [{ "type": "noise" }, link] },
        { "name": "Dust", "lifetime": 0.1 },
    ] })
}

#[test]
fn a_childs_cap_keeps_its_youngest_and_sizes_its_pool() {
    let ages = |instance: &Instance| {
        let children = instance.particles().into_iter().filter(|particle| particle.emitter == 2);
        let mut ages: Vec<_> = children.map(|particle| particle.age).collect();
        ages.sort_by(f64::total_cmp);
        ages
    };
    let (mut capped, mut uncapped) = (instance(family(3, 90)), instance(family(3, 0)));
    assert!(capped.program().emitter_capacity(2) <= 270 && uncapped.program().emitter_capacity(2) > 1000);
    for time in (1..200).map(|frame| f64::from(frame) * 0.0071) {
        capped.advance_to(time);
        uncapped.advance_to(time);
        let all = ages(&uncapped);
        assert_eq!(ages(&capped), all[..all.len().min(90)], "at {time}");
    }
}

#[test]
fn a_childs_cap_holds_under_a_flood_and_seeking_equals_playing() {
    let mut options = Options::default();
    (options.threads, options.particles_per_thread) = (2, Some(1));
    for count in [7, 1_000_000] {
        let mut played = Instance::with_options(&compile(family(count, 20)), &options).unwrap();
        assert_eq!(played.program().emitter_capacity(2), 60);
        play(&mut played, 0.5, 144.0);
        let counted = allocation_counter::measure(|| {
            play_with(&mut played, 6.004, 144.0, |played, _| assert_eq!(played.stats(2).live, 20));
        });
        let mut sought = instance(family(count, 20));
        sought.seek(6.004);
        assert_eq!((played.hash(), counted.count_total), (sought.hash(), 0));
        assert_eq!([2, 3].map(|emitter| played.stats(emitter).dropped), [0; 2]);
    }
}

#[test]
fn a_cap_that_a_child_never_reaches_changes_nothing() {
    assert_eq!(particles_at(family(3, 100_000), 2.0), particles_at(family(3, 0), 2.0));
}

#[test]
fn a_flood_that_a_cap_cannot_skip_is_refused_unless_the_first_release_played_it() {
    let flood = |rate: f64, trigger: &str, child: Value| {
        let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": trigger, "count": 10 });
        let parent = json!({ "emission": { "rate": rate, "cap": 100 }, "modules": [{ "type": "collider" }, link] });
        let child = with(json!({ "name": "Child", "emission": { "cap": 100 } }), child);
        Program::compile(&parse(json!({ "emitters": [parent, child] })))
    };
    for (rate, trigger) in [(1e9, "birth"), (1e7, "collision"), (4e6, "death")] {
        let refusal = flood(rate, trigger, json!({})).unwrap_err().to_string();
        assert!(refusal.contains("emitters[0].emission") && refusal.contains("limit of 65536"), "{refusal}");
    }
    // This is 65,000 a tick.
    let allowed = flood(3.9e6, "birth", json!({})).unwrap();
    assert!(allowed.warnings().iter().all(|warning| !warning.to_string().contains("cap")), "{:?}", allowed.warnings());
    // With no cap, these children would be 12 million at once.
    flood(1e7, "birth", json!({ "lifetime": 0.1 })).unwrap();
}
