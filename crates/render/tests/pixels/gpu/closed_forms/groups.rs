//! Groups, parts, uneven scale and levels of detail.

use super::*;

fn group(changes: Json, members: Json) -> Json {
    merged(json!({ "type": "group", "emitters": members }), changes)
}

fn particles(item: &Json, changes: Json, time: f64) -> [Vec<ParticleState>; 2] {
    instances(item, changes).map(|mut instance| {
        instance.seek(time);
        instance.read_particles().unwrap()
    })
}

#[test]
fn uneven_and_mirrored_scales_compose_through_turned_groups() {
    for space in ["world", "local"] {
        let falling =
            thrown([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], json!([{ "type": "gravity", "acceleration": [0, -1, 0] }]));
        let falling = merged(falling, json!({ "space": space, "size": 1 }));
        let inner = group(json!({ "transform": { "rotation": [0, 0, 45] } }), json!([falling]));
        let outer = json!({ "transform": { "position": [0, 0, 5], "scale": [-3, 2, 1] }, "timing": { "delay": 0.5 } });
        // After 2 s it is at (1, 2), which the turn takes to (-1, 3) / √2. Gravity stays down, at the middle scale.
        let expected = [3.0 / 2.0_f32.sqrt(), 6.0 / 2.0_f32.sqrt() - 2.0 * 2.0, 5.0];
        for particle in sought(&group(outer, json!([inner])), 2.5) {
            near(particle.position, expected, 1e-3, space);
            assert!((particle.size - 2.0).abs() < 1e-5, "{}", particle.size);
        }
    }
}

#[test]
fn a_groups_keys_go_by_its_own_clock() {
    let moving =
        json!({ "timing": { "delay": 1 }, "transform": { "position": keys([(0.0, [0, 0, 0]), (4.0, [8, 0, 0])]) } });
    // It is born 1.5 s into the group's cycle, and looked at a second later.
    for (space, x) in [("world", 3.0), ("local", 5.0)] {
        let late =
            merged(thrown([0.0; 3], [0.0, 1.0, 0.0], json!([])), json!({ "space": space, "timing": { "delay": 1.5 } }));
        for particle in sought(&group(moving.clone(), json!([late])), 3.5) {
            near(particle.position, [x, 1.0, 0.0], 1e-3, space);
        }
    }
}

#[test]
fn a_group_turns_and_scales_a_child_without_moving_it_from_its_parent() {
    let link = json!([{ "type": "sub_emitter", "emitter": "Child", "count": 1 }]);
    let parent = merged(thrown([0.0; 3], [1.0, 0.0, 0.0], link), json!({ "lifetime": 1 }));
    let child = merged(thrown([0.0, 1.0, 0.0], [0.0, 1.0, 0.0], json!([])), json!({ "name": "Child" }));
    let placed = json!({ "transform": { "position": [10, 0, 0], "rotation": [0, 0, 90], "scale": 2 } });
    // The parent dies at (10, 2). The child starts 2 m along -X from there, and flies on for a second.
    for particle in sought(&group(placed, json!([parent, child])), 2.0) {
        near(particle.position, [6.0, 2.0, 0.0], 1e-3, "the child");
    }
}

#[test]
fn the_effects_frame_is_a_parts_own_and_not_a_groups() {
    let floor = json!([{ "type": "gravity" }, { "type": "collider", "response": "stick", "margin": 0 }]);
    let (dropped, raised) = (thrown([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], floor), json!({ "position": [0, 3, 0] }));
    let embedded = json!({ "embedded": [{ "type": "effect", "duration": 100, "emitters": [dropped] }] });
    let cases = [
        (json!({ "type": "effect", "file": "embedded:0", "transform": raised }), 3.0),
        (group(json!({ "transform": raised, "own_frame": true }), json!([dropped])), 3.0),
        (group(json!({ "transform": raised }), json!([dropped])), 0.0),
    ];
    for (item, height) in cases {
        for found in particles(&item, embedded.clone(), 3.0) {
            near(found[0].position, [0.0, height, 0.0], 0.01, &item);
        }
    }
}

#[test]
fn levels_of_detail_keep_the_same_particles_on_both_simulators() {
    let many = json!({ "emission": { "bursts": [{ "count": 4000 }] }, "lod": { "thin_distance": 10 } });
    let item = group(json!({ "lod": { "low_density": 0.5, "max_distance": 50 } }), json!([many]));
    for (quality, distance, share) in [(1.0, 0.0, 1.0), (0.0, 0.0, 0.5), (0.5, 20.0, 0.375), (1.0, 50.0, 0.0)] {
        let [cpu, gpu] = instances(&item, json!({})).map(|mut instance| {
            instance.set_quality(quality);
            instance.set_distance(distance);
            instance.seek(0.5);
            instance.read_particles().unwrap().iter().map(|particle| particle.id).collect::<Vec<_>>()
        });
        assert_eq!(cpu, gpu);
        // Four standard deviations of a binomial count.
        let tolerance = 4.0 * f32::sqrt(4000.0 * share * (1.0 - share));
        assert!((cpu.len() as f32 - 4000.0 * share).abs() <= tolerance, "{} at {quality} and {distance}", cpu.len());
    }
}
