//! What the groups around children, and the length of a part, do to them.

use super::children::{burst, dot, followed, of, state};
use super::*;

fn link(child: &str, changes: Json) -> Json {
    merged(json!({ "type": "sub_emitter", "emitter": child, "count": 1 }), changes)
}

fn group(changes: Json, members: Json) -> Json {
    merged(json!({ "type": "group", "name": "Group", "emitters": members }), changes)
}

/// It goes along X at 1 m/s until it dies.
fn parent(lifetime: f32, link: Json) -> Json {
    dot("Parent", merged(moving([0.0; 3], [1.0, 0.0, 0.0]), json!({ "lifetime": lifetime, "modules": [link] })))
}

#[test]
fn a_started_groups_keys_run_on_through_the_periods_of_a_member() {
    let path = json!({ "transform": { "position": keys([(0.0, [0, 0, 0]), (2.0, [0, 4, 0])]) } });
    let file = |member: Json| {
        let members = json!([dot("Member", merged(json!({ "timing": { "period": 0.5, "delay": 0.1 } }), member))]);
        json!({ "duration": 5, "looping": false, "emitters": [parent(1.0, link("Group", json!({}))), group(path.clone(), members)] })
    };
    for particles in followed(file(json!({})), 3.9) {
        assert_eq!(particles.len(), 6);
        for member in particles {
            near(member.position, [1.0, 2.0 * (2.9 - member.age as f32).min(2.0), 0.0], 1e-3, "a member");
        }
    }
    let own_keys =
        json!({ "emission": { "rate": 8 }, "transform": { "position": keys([(0.0, [0, 0, 0]), (0.5, [0, 0, 1])]) } });
    for particles in followed(file(own_keys), 3.9) {
        assert_eq!(particles.len(), 22);
        for member in particles {
            let since_event = 2.9 - member.age as f32;
            let in_cycle = (since_event - 0.1 - 1e-3) % 0.5 + 1e-3;
            near(member.position, [1.0, 2.0 * since_event.min(2.0), 2.0 * in_cycle], 2e-3, "a member with keys");
        }
    }
}

#[test]
fn a_started_group_and_its_member_repeat_by_their_own_periods() {
    let path =
        json!({ "timing": { "period": 0.8 }, "transform": { "position": keys([(0.0, [0, 0, 0]), (0.8, [0, 8, 0])]) } });
    let members = json!([dot("Member", json!({ "timing": { "period": 0.3 } }))]);
    let file = json!({ "duration": 2, "looping": false, "emitters": [parent(1.0, link("Group", json!({}))), group(path, members)] });
    for mut particles in followed(file, 2.9) {
        particles.sort_by(|a, b| b.age.total_cmp(&a.age));
        let heights: Vec<_> = particles.iter().map(|member| (member.position[1] * 100.0).round() as i32).collect();
        assert_eq!(heights, [0, 300, 600, 100, 400, 700, 200]);
    }
}

#[test]
fn an_aligned_group_turns_the_children_of_its_members_too() {
    let file = |from: &str, side: f32| {
        let step = |name, rotation: f32, modules: Json| {
            let transform = json!({ "position": [0, 1, 0], "rotation": [0, 0, rotation] });
            dot(
                name,
                json!({ "transform": transform, "lifetime": 0.5, "spin": 70, "orientation": { "from": from }, "modules": modules }),
            )
        };
        let members = json!([
            step("First", 40.0, json!([link("Second", json!({}))])),
            step("Second", -15.0, json!([link("Third", json!({}))])),
            step("Third", 0.0, json!([])),
        ]);
        let all = json!([parent(1.0, link("Group", json!({ "align": true }))), group(json!({}), members)]);
        json!({ "duration": 5, "emitters": [group(json!({ "name": "All", "transform": { "scale": [side, 1, 1] } }), all)] })
    };
    for (from, side) in [("emitter", 1.0), ("emitter", -1.0), ("world", 1.0), ("velocity", -1.0)] {
        for (emitter, time, x) in [(1, 1.2, 2.0), (2, 1.7, 3.0), (3, 2.2, 4.0)] {
            for particles in followed(file(from, side), time) {
                near(of(&particles, emitter)[0].position, [side * x, 0.0, 0.0], 1e-3, emitter);
            }
        }
    }
}

#[test]
fn a_group_that_is_started_turned_and_scaled_plays_as_if_its_transform_were() {
    for attach in [false, true] {
        let step = |name, changes: Json| {
            let own = json!({ "transform": { "position": [0, 1, 0] }, "size": 0.5, "lifetime": 0.5, "rotation": 90 });
            dot(name, merged(own, changes))
        };
        // The second takes the first's own rotation and size, which the third must not be given.
        let own_frame = json!({ "inherit_rotation": "birth", "inherit_scale": "birth", "attach": attach });
        let members = json!([
            step("First", json!({ "modules": [link("Second", own_frame)] })),
            step("Second", json!({ "modules": [link("Third", json!({ "inherit_size": true }))] })),
            step("Third", json!({})),
        ]);
        let start = link(
            "Group",
            json!({ "align": true, "inherit_scale": "birth", "attach": attach, "inherit_rotation": "birth" }),
        );
        let file = json!({ "duration": 5, "emitters": [merged(parent(1.0, start), json!({ "size": 3 })), group(json!({}), members)] });
        // The group's Y lies along X, three times as long. The second's is a quarter turn on, and half that long.
        let expected =
            [(1, 1.2, [4.0, 0.0, 0.0], 1.5), (2, 1.7, [4.0, 1.5, 0.0], 0.75), (3, 2.2, [7.0, 1.5, 0.0], 0.375)];
        for (emitter, time, position, size) in expected {
            for particles in followed(file.clone(), time) {
                let own = of(&particles, emitter)[0];
                near(own.position, position, 2e-3, format!("{emitter} {attach}"));
                assert!((own.size - size).abs() < 1e-3, "{own:?}");
            }
        }
    }
}

#[test]
fn a_group_that_holds_an_attached_child_alone_turns_it() {
    let child = json!([dot("Child", json!({ "transform": { "position": [1, 0, 0] } }))]);
    let holder = group(json!({ "transform": { "rotation": [0, 0, 90] } }), child);
    let leader =
        merged(parent(9.0, link("Child", json!({ "trigger": "birth", "attach": true }))), json!({ "spin": 45 }));
    let diagonal = std::f32::consts::FRAC_1_SQRT_2;
    for particles in followed(json!({ "duration": 5, "emitters": [leader, holder] }), 1.0) {
        near(of(&particles, 1)[0].position, [1.0 - diagonal, diagonal, 0.0], 1e-3, "the child");
    }
}

#[test]
fn a_stop_member_of_a_group_that_a_birth_starts_plays_as_the_parent_dies() {
    let members = json!([dot("Last", json!({ "timing": { "phase": "stop", "delay": 0.25 } }))]);
    let emitters = [parent(1.5, link("Group", json!({ "trigger": "birth" }))), group(json!({}), members)];
    for particles in followed(json!({ "duration": 5, "emitters": emitters }), 2.0) {
        assert!(particles.len() == 1 && (particles[0].age - 0.25).abs() < 1e-3, "{particles:?}");
        near(particles[0].position, [1.5, 0.0, 0.0], 1e-3, "the member");
    }
}

#[test]
fn a_group_thins_a_child_once_whichever_parent_gives_it() {
    let source = |name, x: f32| {
        let link = link("Child", json!({ "trigger": "birth" }));
        dot(name, json!({ "emission": burst(1000), "transform": { "position": [x, 0, 0] }, "modules": [link] }))
    };
    let members = json!([source("Inside", -1.0), dot("Child", json!({}))]);
    let emitters = [group(json!({ "lod": { "low_density": 0.5 } }), members), source("Outside", 1.0)];
    let program = compile(json!({ "duration": 5, "emitters": emitters }));
    for mut instance in [AnyInstance::from(Instance::new(&program).unwrap()), on_gpu(&SIMULATOR, &program)] {
        instance.set_quality(0.0);
        instance.seek(1.0);
        let particles = instance.read_particles().unwrap();
        let (left, right): (Vec<_>, Vec<_>) = of(&particles, 1).into_iter().partition(|child| child.position[0] < 0.0);
        assert_eq!(left.len(), of(&particles, 0).len());
        assert!([left, right].iter().all(|half| half.len().abs_diff(500) < 60));
    }
}

#[test]
fn a_part_that_is_played_once_plays_whole_in_a_shorter_effect() {
    let inner = json!({ "type": "effect", "duration": 2, "looping": false, "emitters": [dot("Dot", json!({ "emission": { "rate": 2 } }))] });
    for (looping, phase) in [(false, "loop"), (true, "start")] {
        let part = json!({ "type": "effect", "file": "embedded:0", "timing": { "delay": 0.25, "phase": phase } });
        let file = json!({ "duration": 1, "looping": looping, "emitters": [part], "embedded": [inner] });
        for particles in state(file, 3.0) {
            let births: Vec<_> = particles.iter().map(|dot| ((3.0 - dot.age) * 100.0).round() as i32).collect();
            assert_eq!(births, [75, 125, 175, 225]);
        }
    }
}

/// The times in hundredths of a second at which those that are alive at 3 s were born.
fn births(file: Json) -> [Vec<i32>; 2] {
    followed(file, 3.0).map(|particles| {
        let mut births: Vec<_> = particles.iter().map(|dot| ((3.0 - dot.age) * 100.0).round() as i32).collect();
        births.sort_unstable();
        births
    })
}

fn two_bursts() -> Json {
    let emission = json!({ "bursts": [{ "time": 0.1, "count": 1 }, { "time": 1.7, "count": 1 }] });
    json!({ "type": "effect", "duration": 2, "looping": false, "emitters": [dot("Dot", json!({ "emission": emission }))] })
}

#[test]
fn a_part_that_is_longer_than_its_cycle_overlaps_itself() {
    let part = json!({ "type": "effect", "file": "embedded:0" });
    let file = json!({ "duration": 0.75, "looping": true, "emitters": [part], "embedded": [two_bursts()] });
    assert!(compile(file.clone()).warnings().is_empty());
    assert_eq!(births(file), [[10, 85, 160, 170, 235, 245]; 2]);
}

#[test]
fn a_part_waits_for_a_longer_part_within_it() {
    let part = |file| json!({ "type": "effect", "file": file, "timing": { "delay": 0.25 } });
    let middle = json!({ "type": "effect", "duration": 0.5, "looping": false, "emitters": [part("embedded:0")] });
    let file = json!({ "duration": 1, "looping": false, "emitters": [part("embedded:1")], "embedded": [two_bursts(), middle] });
    assert_eq!(births(file), [[60, 220]; 2]);
}
