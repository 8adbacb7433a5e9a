//! Emitters, groups and parts that an event starts on their own clocks.

use super::children::{burst, dot, followed, of};
use super::*;

fn start(child: &str, trigger: &str) -> Json {
    json!({ "type": "sub_emitter", "emitter": child, "trigger": trigger, "own_clock": true })
}

/// When each was born, in order.
fn births(particles: &[ParticleState], emitter: usize, time: f64) -> Vec<f64> {
    let mut times: Vec<_> = of(particles, emitter).iter().map(|particle| time - particle.age).collect();
    times.sort_by(f64::total_cmp);
    times
}

#[track_caller]
fn assert_times(found: &[f64], expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    let mut expected: Vec<_> = expected.into_iter().collect();
    expected.sort_by(f64::total_cmp);
    let agree = found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(agree, "{found:?} are not {expected:?}");
}

/// Two stones that leave (0, 1, 0) at 0 s and at 0.2 s, and that land on (0.5, 0, 0) half a second later.
fn stones(link: Json) -> Json {
    let emission = json!({ "bursts": [{ "count": 1, "repeats": 1, "interval": 0.2 }] });
    let modules = json!([{ "type": "collider", "response": "die" }, link]);
    dot("Stone", merged(moving([0.0, 1.0, 0.0], [1.0, -2.0, 0.0]), json!({ "emission": emission, "modules": modules })))
}

#[test]
fn a_hit_plays_a_staggered_group_where_it_lands() {
    let members = [
        dot("Flash", json!({})),
        dot(
            "Shards",
            json!({ "timing": { "delay": 0.1 }, "emission": { "bursts": [{ "time": 0.05, "count": 2, "repeats": 1 }] } }),
        ),
        dot(
            "Mist",
            json!({ "timing": { "delay": 0.2, "length": 0.35 }, "emission": { "rate": 10 }, "transform": { "position": [0, 0, 1] } }),
        ),
    ];
    let transform = json!({ "position": [0, 1, 0], "rotation": [0, 90, 0], "scale": 2 });
    let hit = json!({ "type": "group", "name": "Hit", "timing": { "delay": 0.02 }, "transform": transform, "emitters": members });
    for trigger in ["collision", "death"] {
        let file = json!({ "emitters": [stones(json!({ "type": "sub_emitter", "emitter": "Hit", "trigger": trigger })), hit] });
        let after_hits = |times: &[f64]| {
            [0.52, 0.72].iter().flat_map(|hit| times.iter().map(move |time| hit + time)).collect::<Vec<_>>()
        };
        for time in [0.9, 2.0] {
            let due = |times: &[f64]| after_hits(times).into_iter().filter(move |&birth| birth <= time);
            for particles in followed(file.clone(), time) {
                assert_times(&births(&particles, 1, time), due(&[0.0]), 1e-3);
                assert_times(&births(&particles, 2, time), due(&[0.15, 0.15, 0.25, 0.25]), 1e-3);
                assert_times(&births(&particles, 3, time), due(&[0.3, 0.4, 0.5]), 1e-3);
                of(&particles, 1).iter().for_each(|flash| near(flash.position, [0.5, 1.0, 0.0], 2e-3, "the flash"));
                of(&particles, 3).iter().for_each(|mist| near(mist.position, [2.5, 1.0, 0.0], 2e-3, "the mist"));
                assert!(particles.iter().all(|particle| (particle.size - 2.0).abs() < 1e-5));
            }
        }
        let starts = compile(file).starts();
        let spans: Vec<_> = starts.iter().flat_map(|start| [start.first_birth, start.last_birth, start.end]).collect();
        let expected = [0.02, 0.02, 10.02, 0.17, 0.27, 10.27, 0.32, 0.52, 10.52];
        assert!(
            spans.len() == 9 && spans.iter().zip(expected).all(|(found, own)| (found - own).abs() < 1e-4),
            "{starts:?}"
        );
    }
}

#[test]
fn a_clock_from_birth_follows_its_rate_curve_from_the_moving_parent_until_that_dies() {
    // A rate of 200 t gives birth n at a tenth of the square root of n.
    let child =
        dot("Child", json!({ "emission": { "rate": keys([(0.0, 0), (1.0, 200)]) }, "timing": { "delay": 0.1 } }));
    let emission = json!({ "bursts": [{ "time": 0.25, "count": 1 }] });
    let parent = json!({ "emission": emission, "lifetime": 0.655, "modules": [start("Child", "birth")] });
    let parent = dot("Parent", merged(moving([0.0; 3], [3.0, 0.0, 0.0]), parent));
    for particles in followed(json!({ "emitters": [parent, child] }), 2.0) {
        assert_times(&births(&particles, 1, 2.0), (1..=30).map(|birth| 0.35 + f64::from(birth).sqrt() / 10.0), 1e-3);
        particles
            .iter()
            .for_each(|child| near(child.position, [3.0 * (1.75 - child.age as f32), 0.0, 0.0], 1e-4, "a child"));
    }
}

#[test]
fn a_period_repeats_while_the_parent_lives_and_the_effects_duration_does_not() {
    let parent = dot(
        "Parent",
        json!({ "timing": { "phase": "start" }, "lifetime": 1.1, "modules": [start("Pulse", "birth"), start("Once", "birth")] }),
    );
    let emitters = [parent, dot("Pulse", json!({ "timing": { "period": 0.25 } })), dot("Once", json!({}))];
    for particles in followed(json!({ "looping": true, "duration": 0.4, "emitters": emitters }), 2.0) {
        assert_times(&births(&particles, 1, 2.0), [0.0, 0.25, 0.5, 0.75, 1.0], 1e-5);
        assert_times(&births(&particles, 2, 2.0), [0.0], 1e-5);
    }
}

#[test]
fn keys_go_by_each_starts_own_clock() {
    let sweep = json!({ "position": keys([(0.0, json!([0, 0, 0])), (1.0, json!([0, 0, 4]))]) });
    let line = dot("Line", json!({ "emission": { "rate": 7 }, "timing": { "length": 1 }, "transform": sweep }));
    let bursts = json!([{ "time": 0.3, "count": 1 }, { "time": 0.7, "count": 1 }]);
    let sizes = dot("Sizes", json!({ "emission": { "bursts": bursts }, "size": keys([(0.0, 0), (1.0, 10)]) }));
    let rising = json!({ "position": keys([(0.0, json!([0, 0, 0])), (1.0, json!([0, 1, 0]))]) });
    let group = json!({ "type": "group", "name": "Hit", "transform": rising, "emitters": [line, sizes] });
    let parent =
        dot("Parent", json!({ "timing": { "delay": 0.5 }, "lifetime": 0.75, "modules": [start("Hit", "death")] }));
    for particles in followed(json!({ "emitters": [parent, group] }), 2.5) {
        assert_eq!(particles.len(), 9);
        for particle in particles {
            let time = 1.25 - particle.age as f32;
            let (depth, size) = if particle.emitter == 1 { (4.0 * time, 1.0) } else { (0.0, 10.0 * time) };
            near(particle.position, [0.0, time, depth], 1e-3, time);
            assert!((particle.size - size).abs() < 1e-3, "{particle:?}");
        }
    }
}

#[test]
fn modules_act_about_each_starts_own_event() {
    let orbit = json!({ "type": "orbit", "axis": [0, 0, 1], "speed": 90 });
    let shape = json!({ "type": "circle", "radius": 1, "fill": "surface" });
    let ring =
        dot("Ring", json!({ "shape": shape, "launch": { "flat": true, "spacing": "even" }, "modules": [orbit] }));
    for particles in followed(json!({ "emitters": [stones(start("Ring", "collision")), ring] }), 1.5) {
        assert_eq!(particles.len(), 2);
        for particle in particles {
            let (sine, cosine) = (particle.age as f32 * std::f32::consts::FRAC_PI_2).sin_cos();
            near(particle.position, [0.5 + cosine, sine, 0.0], 3e-3, "the ring");
        }
    }
}

#[test]
fn a_parameter_sets_a_started_rate_and_a_cap_holds_for_each_start() {
    let rate = json!({ "value": 10, "parameter": "heat" });
    let bound = dot("Bound", json!({ "emission": { "rate": rate }, "timing": { "length": 0.45 } }));
    let capped = dot("Capped", json!({ "emission": { "rate": 10, "cap": 2 }, "lifetime": 0.45 }));
    let parents = json!({ "emission": burst(2), "modules": [start("Bound", "birth"), start("Capped", "birth")] });
    let parameters = json!([{ "name": "heat", "default": 1, "min": 0, "max": 4 }]);
    for particles in
        followed(json!({ "parameters": parameters, "emitters": [dot("Parents", parents), bound, capped] }), 1.0)
    {
        assert_times(&births(&particles, 1, 1.0), [0.1, 0.2, 0.3, 0.4].repeat(2), 1e-4);
        assert_times(&births(&particles, 2, 1.0), [0.6, 0.7].repeat(2), 1e-4);
    }
}

#[test]
fn a_group_starts_whole_or_not_at_all() {
    let members = [dot("One", json!({})), dot("Other", json!({ "timing": { "delay": 0.1 } }))];
    let group = json!({ "type": "group", "name": "Pair", "timing": { "random_delay": 0.5 }, "emitters": members });
    let link = merged(start("Pair", "death"), json!({ "probability": 0.5 }));
    let parents = dot("Parents", json!({ "emission": burst(100), "lifetime": 0.1, "modules": [link] }));
    for particles in followed(json!({ "emitters": [parents, group] }), 1.0) {
        let first = births(&particles, 1, 1.0);
        assert!((30..=70).contains(&first.len()) && first[0] < 0.2 && first[first.len() - 1] > 0.5, "{first:?}");
        assert_times(&births(&particles, 2, 1.0), first.iter().map(|time| time + 0.1), 1e-6);
    }
}

#[test]
fn a_part_starts_with_its_own_duration_and_its_own_children() {
    let sparks = json!({ "type": "sub_emitter", "emitter": "Spark", "count": 1 });
    let drops = dot("Drop", json!({ "emission": { "rate": 10 }, "lifetime": 0.05, "modules": [sparks] }));
    let part = effect(json!({ "duration": 0.25, "looping": false, "emitters": [drops, dot("Spark", json!({}))] }));
    let mut whole = effect(
        json!({ "emitters": [stones(start("Part", "death")), { "type": "effect", "name": "Part", "file": "part.json" }] }),
    );
    whole.emitters[1].as_part_mut().unwrap().file = Asset::Effect(part.into());
    let program = Program::compile(&whole).unwrap();
    for mut instance in [Instance::new(&program).unwrap().into(), on_gpu(&SIMULATOR, &program)] {
        instance.seek(2.0);
        let particles = instance.read_particles().unwrap();
        assert_times(&births(&particles, 2, 2.0), [0.65, 0.75, 0.85, 0.95], 1e-3);
        particles.iter().for_each(|spark| near(spark.position, [0.5, 0.0, 0.0], 2e-3, "a spark"));
    }
}

#[test]
fn busy_parents_fill_no_pool_and_both_simulators_agree() {
    let bursts = json!([{ "count": 2, "random_count": 40, "repeats": 3, "interval": 0.02, "random_interval": 0.1 }]);
    let emission = json!({ "rate": 25, "bursts": bursts });
    let child = spray(
        json!({ "name": "Child", "emission": emission, "renderer": { "type": "point" }, "lifetime": { "min": 0.1, "max": 0.3 }, "timing": { "random_delay": 0.2, "length": 0.5 } }),
    );
    for (trigger, attach) in [("birth", true), ("birth", false), ("death", false), ("path", true), ("path", false)] {
        let ways = json!({ "attach": attach, "end_with_parent": attach, "inherit_rotation": "birth", "inherit_scale": "always", "rate": 3 });
        let parent = json!({ "emission": { "rate": 15 }, "lifetime": { "min": 0.3, "max": 0.9 }, "modules": [merged(start("Child", trigger), ways)] });
        let [cpu, _] = followed(json!({ "looping": true, "duration": 1, "emitters": [spray(parent), child] }), 3.207);
        assert!(of(&cpu, 1).len() > 40, "{trigger}");
    }
}
