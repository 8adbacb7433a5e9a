//! The timing of groups and parts, their parameters, and their randomness.

use crate::support::*;

pub fn group(changes: Value, members: Value) -> Value {
    with(json!({ "type": "group", "emitters": members }), changes)
}

/// An item that uses the first embedded effect.
pub fn part(changes: Value) -> Value {
    with(json!({ "type": "effect", "file": "embedded:0" }), changes)
}

/// `outer`, with `inner` as its first embedded effect.
pub fn holding(outer: Value, inner: Value) -> Value {
    with(outer, json!({ "embedded": [with(json!({ "type": "effect" }), inner)] }))
}

/// When each particle that is alive at `time` was born, in milliseconds.
fn births(effect: Value, time: f64) -> Vec<i32> {
    let mut times: Vec<_> =
        particles_at(effect, time).iter().map(|one| ((time - one.age) * 1e3).round() as i32).collect();
    times.sort_unstable();
    times
}

fn timed(timing: Value) -> Value {
    burst(1, json!({ "timing": timing, "lifetime": 100 }))
}

#[test]
fn a_plain_group_changes_nothing() {
    let flat = fireworks();
    let [rocket, spark, dust, band] = [0, 1, 2, 3].map(|index| flat["emitters"][index].clone());
    let tree = json!([
        group(json!({}), json!([rocket, group(json!({}), json!([spark]))])),
        dust,
        group(json!({}), json!([band]))
    ]);
    let [one, other] = [flat.clone(), with(flat, json!({ "emitters": tree }))].map(|effect| particles_at(effect, 2.3));
    assert!(one.len() > 50);
    assert_eq!(one, other);
}

#[test]
fn delays_add_and_a_hidden_group_hides_its_members() {
    let inner = group(json!({ "timing": { "delay": 0.2 } }), json!([timed(json!({ "delay": 0.1 }))]));
    let hidden = group(json!({ "enabled": false }), json!([group(json!({}), json!([timed(json!({}))]))]));
    let effect =
        json!({ "duration": 50, "emitters": [group(json!({ "timing": { "delay": 30 } }), json!([inner])), hidden] });
    assert_eq!(births(effect.clone(), 30.3), [30_300]);
    assert_eq!(compile(effect).emitter_capacity(1), 0);
}

#[test]
fn members_take_a_groups_period_and_phase() {
    let of = |timing: Value| json!({ "duration": 2, "emitters": [group(json!({ "timing": timing }), json!([timed(json!({ "delay": 0.1 }))]))] });
    assert_eq!(births(of(json!({ "period": 0.75 })), 2.0), [100, 850, 1600]);
    assert_eq!(births(of(json!({ "phase": "start" })), 5.0), [100]);
    let mut stopped = instance(of(json!({ "phase": "stop", "delay": 0.2 })));
    stopped.set_stop_time(Some(3.0));
    stopped.seek(9.0);
    assert_eq!(stopped.live(), 1);
    near(stopped.particles()[0].age as f32, 5.7, 1e-4);
}

#[test]
fn a_groups_length_ends_its_members_and_plays_their_stop_phase_in_each_cycle() {
    let steady = burst(0, json!({ "emission": { "rate": 4 }, "timing": { "delay": 0.4 }, "lifetime": 100 }));
    let of = |member: Value| json!({ "duration": 3, "emitters": [group(json!({ "timing": { "delay": 1, "length": 1 } }), json!([member]))] });
    // Each cycle emits 2.4, and the fraction is carried over.
    assert_eq!(births(of(steady), 6.0), [1650, 1900, 4550, 4800]);
    assert_eq!(births(of(timed(json!({ "period": 0.4, "delay": 0.1 }))), 6.0), [1100, 1500, 1900, 4100, 4500, 4900]);
    assert_eq!(births(of(timed(json!({ "period": 0.5 }))), 3.0), [1000, 1500]);
    assert_eq!(births(of(timed(json!({ "phase": "stop", "delay": 0.1 }))), 6.0), [2100, 5100]);
    let late = of(timed(json!({ "delay": 1.5 })));
    assert!(births(late.clone(), 6.0).is_empty());
    assert!(compile(late).warnings()[0].message.contains("ends before it begins"));
}

#[test]
fn a_member_with_a_period_keeps_its_pauses_and_keys_within_a_groups_length() {
    let keys = json!({ "keys": [{ "t": 0.1, "value": 1, "interpolation": "bezier" }, { "t": 0.2, "value": 2 }, { "t": 0.6, "value": 9 }] });
    let member =
        json!({ "timing": { "period": 0.5, "length": 0.25 }, "emission": { "rate": 40 }, "size": keys, "lifetime": 9 });
    let alone = particles_at(json!({ "duration": 1.5, "looping": false, "emitters": [member] }), 3.0);
    let grouped = particles_at(
        json!({ "duration": 4, "emitters": [group(json!({ "timing": { "length": 1.5 } }), json!([member]))] }),
        3.0,
    );
    assert_eq!((alone.len(), grouped.len()), (30, 30));
    for (one, other) in alone.iter().zip(grouped) {
        near(other.age as f32, one.age as f32, 1e-3);
        near(other.size, one.size, 0.02);
    }
}

#[test]
fn a_part_loops_by_its_own_duration_or_plays_once_in_each_cycle() {
    let outer = json!({ "duration": 2, "emitters": [part(json!({ "timing": { "delay": 0.5 } }))] });
    let of = |looping: bool| {
        holding(outer.clone(), json!({ "duration": 0.75, "looping": looping, "emitters": [timed(json!({}))] }))
    };
    assert_eq!(births(of(true), 3.0), [500, 1250, 2000, 2750]);
    assert_eq!(births(of(false), 5.0), [500, 2500, 4500]);
}

#[test]
fn a_parts_parameters_are_set_passed_on_or_left_at_their_defaults() {
    let inner = json!({
        "parameters": [{ "name": "big", "default": 1.5, "max": 3 }, { "name": "tint", "type": "color" }],
        "emitters": [burst(1, json!({ "size": { "value": 2, "parameter": "big" }, "color": { "value": "#ffff00", "parameter": "tint" } }))],
    });
    let sets = [
        json!({}),
        json!({ "big": 0.5, "tint": "#00ffff" }),
        json!({ "big": 99 }),
        json!({ "big": { "value": 0.5, "parameter": "power" }, "tint": { "parameter": "big" } }),
    ];
    let parameters = json!([{ "name": "power", "max": 4 }, { "name": "big", "default": 0.25 }]);
    let outer = json!({ "parameters": parameters, "emitters": sets.map(|set| part(json!({ "set": set }))) });
    let mut instance = instance(holding(outer, inner));
    instance.set_parameter("power", &[4.0]).unwrap();
    instance.seek(1.0);
    let found: Vec<_> = instance.particles().iter().map(|one| (one.size, one.color)).collect();
    let yellow = [1.0, 1.0, 0.0, 1.0];
    assert_eq!(found, [(3.0, yellow), (1.0, [0.0, 1.0, 0.0, 1.0]), (6.0, yellow), (4.0, [0.25, 0.25, 0.0, 1.0])]);
}

#[test]
fn two_uses_of_a_part_differ_and_each_keeps_its_own_links() {
    let inner = json!({ "emitters": [
        burst(1, json!({ "shape": { "type": "sphere" }, "lifetime": 1, "modules": [{ "type": "sub_emitter", "emitter": "Child", "count": 3 }] })),
        burst(0, json!({ "name": "Child" })),
    ] });
    let effect = holding(json!({ "emitters": [part(json!({})), part(json!({ "timing": { "delay": 0.25 } }))] }), inner);
    let parents = particles_at(effect.clone(), 0.5);
    assert_ne!(parents[0].position, parents[1].position);
    let children = particles_at(effect, 2.0);
    assert_eq!(children.iter().map(|one| one.emitter).collect::<Vec<_>>(), [1, 1, 1, 3, 3, 3]);
    near_point(children[0].position, parents[0].position, 1e-5);
    near_point(children[3].position, parents[1].position, 1e-5);
}

/// A group that goes 6 m along X in each 1.5 s, and then starts again.
fn travelling(member: Value) -> Value {
    let position = json!({ "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 1.5, "value": [6, 0, 0] }] });
    json!({ "duration": 1.5, "tick_rate": 47, "emitters": [group(json!({ "transform": { "position": position } }), json!([member]))] })
}

#[test]
fn births_are_not_spread_across_a_groups_jump_and_take_no_speed_from_it() {
    let member = burst(
        0,
        json!({ "emission": { "rate": 1000 }, "timing": { "delay": 0.7003, "period": 1 }, "inherit_velocity": 1 }),
    );
    let found = particles_at(travelling(member), 2.0);
    assert!(found.len() > 1200);
    for one in found {
        near_point(one.velocity, [4.0, 0.0, 0.0], 0.02);
        near(one.position[0] - one.velocity[0] * one.age as f32, 4.0 * ((2.0 - one.age) % 1.5) as f32, 2e-3);
    }
}

#[test]
fn gravity_pulls_an_attached_child_down_however_its_local_parent_is_scaled() {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 1, "attach": true });
    let members = json!([
        burst(1, json!({ "space": "local", "modules": [link] })),
        burst(1, json!({ "name": "Child", "modules": [{ "type": "gravity", "acceleration": [0, -2, 0] }] })),
    ]);
    for scale in [[1, -1, 1], [1, 3, 1]] {
        let emitters = [group(json!({ "transform": { "scale": scale } }), members.clone())];
        let found = particles_at(json!({ "duration": 100, "emitters": emitters }), 1.0);
        near_point(found.iter().find(|one| one.emitter == 1).expect("a child").position, [0.0, -1.0, 0.0], 1e-2);
    }
}

#[test]
fn births_by_distance_follow_a_groups_keys() {
    for timing in [json!({}), json!({ "period": 0.4 })] {
        let found =
            particles_at(travelling(burst(0, json!({ "emission": { "per_metre": 2 }, "timing": timing }))), 1.45);
        assert_eq!(found.len(), 11);
        (1..).zip(found).for_each(|(count, one)| near(one.position[0], count as f32 / 2.0, 0.01));
    }
}

#[test]
fn children_that_turn_with_their_parent_are_mirrored_with_it() {
    let diagonal = std::f32::consts::FRAC_1_SQRT_2;
    let cases = [
        (json!({ "attach": true }), [1.0, 0.0, 0.5], [1.0 + diagonal, 1.0 + diagonal, 0.5]),
        (json!({ "inherit_rotation": "birth" }), [1.0, 0.0, 0.5], [1.0, 1.0, 0.5]),
        (json!({ "align": true }), [0.0; 3], [diagonal, diagonal, 0.0]),
        (json!({ "align": true, "own_clock": true }), [0.0; 3], [diagonal, diagonal, 0.0]),
    ];
    for (settings, offset, unmirrored) in cases {
        let link = with(json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 1 }), settings);
        let child = with(thrown(offset, [0.0, 1.0, 0.0], json!([])), json!({ "name": "Child" }));
        for space in ["world", "local"] {
            let parent = thrown([0.0; 3], [diagonal, diagonal, 0.0], json!([link.clone()]));
            let members = json!([with(parent, json!({ "space": space })), child.clone()]);
            for scale in [[-1.0_f32, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]] {
                let emitters = [group(json!({ "transform": { "scale": scale } }), members.clone())];
                let found = particles_at(json!({ "duration": 100, "emitters": emitters }), 1.0);
                let found = found.iter().find(|one| one.emitter == 1).expect("a child");
                near_point(found.position, Vec3::from(unmirrored) * Vec3::from(scale), 1e-3);
            }
        }
    }
}

#[test]
fn a_scale_that_is_written_as_positive_never_mirrors() {
    let of = |scale: Value| {
        let member = burst(1, json!({ "transform": { "position": [1000, 0, 0] } }));
        let parameters = json!([{ "name": "side", "default": -1, "min": -1 }, { "name": "axes", "type": "vector", "default": [-1, 1, 1] }]);
        let emitters = [group(json!({ "transform": { "scale": scale } }), json!([member]))];
        particles_at(json!({ "parameters": parameters, "emitters": emitters }), 1.0)[0].position[0]
    };
    near(of(json!({ "parameter": "side" })), 1.0, 1e-3);
    near(of(json!({ "parameter": "axes" })), -1000.0, 1e-3);
    near(of(json!(-2)), -2000.0, 1e-3);
}

/// An emitter of one particle that starts the item named "Child".
fn starter(lifetime: f32, trigger: &str) -> Value {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": trigger, "own_clock": true });
    burst(1, json!({ "lifetime": lifetime, "modules": [link] }))
}

#[test]
fn a_childs_own_clock_owes_nothing_to_the_group_that_it_is_in() {
    let members = json!([starter(0.1, "death"), with(timed(json!({ "delay": 0.4 })), json!({ "name": "Child" }))]);
    for (timing, born) in
        [(json!({ "delay": 0.5 }), 1000), (json!({ "length": 0.2 }), 500), (json!({ "phase": "stop" }), 1500)]
    {
        let emitters = [group(json!({ "timing": timing }), members.clone())];
        assert_eq!(births(json!({ "duration": 1, "looping": false, "emitters": emitters }), 2.9), [born]);
    }
}

#[test]
fn what_an_event_starts_within_a_part_plays_as_in_the_parts_own_file() {
    let steady = json!({ "name": "Child", "emission": { "rate": 4 }, "lifetime": 100 });
    let in_group = group(json!({ "name": "Child" }), json!([with(steady.clone(), json!({ "name": "Member" }))]));
    for child in [steady, in_group] {
        let cases = [(starter(0.1, "death"), vec![350, 600]), (starter(1.1, "birth"), vec![250, 500, 750, 1000])];
        for (parent, born) in cases {
            let inner = json!({ "duration": 0.6, "looping": false, "emitters": [parent, child.clone()] });
            let outer = json!({ "duration": 3, "looping": false, "emitters": [part(json!({}))] });
            assert_eq!(births(inner.clone(), 2.9), born);
            assert_eq!(births(holding(outer, inner), 2.9), born);
        }
    }
}

#[test]
fn a_started_part_loops_though_its_duration_is_the_effects() {
    let emitters = [starter(2.5, "birth"), part(json!({ "name": "Child" }))];
    let outer = json!({ "duration": 1, "looping": false, "emitters": emitters });
    let inner = json!({ "duration": 1, "looping": true, "emitters": [timed(json!({}))] });
    assert_eq!(births(holding(outer, inner), 2.9), [0, 1000, 2000]);
}
