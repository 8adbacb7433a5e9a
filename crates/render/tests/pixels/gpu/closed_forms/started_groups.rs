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
    assert!(compile(file(json!({}))).warnings().is_empty());
    let keyed = compile(file(json!({ "size": keys([(0.0, 1), (0.5, 2)]) })));
    assert!(keyed.warnings()[0].message.contains("give that group a length"));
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
    for side in [1.0, -1.0] {
        for (emitter, time, x) in [(1, 1.2, 2.0), (2, 1.7, 3.0), (3, 2.2, 4.0)] {
            for particles in followed(file("emitter", side), time) {
                near(of(&particles, emitter)[0].position, [side * x, 0.0, 0.0], 1e-3, emitter);
            }
        }
    }
    assert!(compile(file("world", 1.0)).warnings()[0].message.contains("do not turn with the group"));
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
