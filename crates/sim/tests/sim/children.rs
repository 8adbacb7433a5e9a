use crate::support::*;

/// A parent and a child that stands still for ten seconds.
fn family(mut parent: Value, link: Value, child: Value) -> Value {
    let mut modules = parent["modules"].as_array().cloned().unwrap_or_default();
    modules.push(with(json!({ "type": "sub_emitter", "emitter": "Child", "count": 1 }), link));
    parent["modules"] = modules.into();
    json!({ "duration": 100, "emitters": [parent, burst(99, with(json!({ "name": "Child" }), child))] })
}

fn children_at(effect: Value, time: f64) -> Vec<ParticleState> {
    let mut children: Vec<_> =
        particles_at(effect, time).into_iter().filter(|particle| particle.emitter == 1).collect();
    children.sort_by(|a, b| b.age.total_cmp(&a.age));
    children
}

fn rocket() -> Value {
    with(thrown([0.0; 3], [3.0, 0.0, 0.0], json!([])), json!({ "lifetime": 1.005, "size": 0.5, "color": "#ff3300" }))
}

#[test]
fn children_are_born_at_the_exact_time_and_place_of_each_trigger() {
    for (link, births) in [
        (json!({ "trigger": "birth" }), vec![0.0]),
        (json!({ "trigger": "death", "count": 3 }), vec![1.005; 3]),
        (json!({ "trigger": "path", "rate": 250 }), (1..=251).map(|step| step as f32 / 250.0).collect()),
    ] {
        let children = children_at(family(rocket(), link, json!({})), 2.0);
        assert_eq!(children.len(), births.len());
        for (child, born) in children.iter().zip(births) {
            near(child.age as f32, 2.0 - born, 1e-5);
            near_point(child.position, [3.0 * born, 0.0, 0.0], 1e-4);
        }
    }
}

#[test]
fn a_thousand_impacts_give_a_thousand_events_at_any_tick_rate() {
    for (tick_rate, response) in [(10, "die"), (30, "bounce"), (60, "stick"), (144, "die"), (240, "bounce")] {
        let rain = json!({
            "emission": { "rate": 1000 },
            "timing": { "length": 1 },
            "transform": { "position": [0, 3, 0], "rotation": [180, 0, 0] },
            "speed": { "min": 5, "max": 100 },
            "modules": [{ "type": "collider", "response": response }],
        });
        let effect =
            with(family(rain, json!({ "trigger": "collision" }), json!({})), json!({ "tick_rate": tick_rate }));
        let splashes = children_at(effect, 3.0);
        assert_eq!(splashes.len(), 1000, "at {tick_rate} ticks a second");
        splashes.iter().for_each(|splash| near(splash.position[1], 0.0005, 0.0005));
    }
}

#[test]
fn child_velocity_is_the_parents_times_the_ratio_in_any_space() {
    for (parent_space, child_space) in [("world", "world"), ("world", "local"), ("local", "world"), ("local", "local")]
    {
        let child = json!({ "space": child_space, "transform": { "rotation": [0, 40, 0] } });
        let mut effect = instance(family(
            with(rocket(), json!({ "space": parent_space })),
            json!({ "inherit_velocity": 0.5 }),
            child,
        ));
        // A quarter turn about Z takes +X to +Y.
        effect
            .set_transform(Transform { position: [5.0, 0.0, 0.0], rotation: [0.0, 0.0, 1.0, 1.0], scale: 2.0 })
            .unwrap();
        effect.seek(1.005);
        let child = effect.particles()[0];
        near_point(child.velocity, [0.0, 3.0, 0.0], 1e-4);
        near_point(child.position, [5.0, 6.03, 0.0], 1e-4);
    }
}

#[test]
fn children_inherit_colour_size_and_heading() {
    let link = json!({ "inherit_color": true, "inherit_size": true, "align": true });
    let child = children_at(family(rocket(), link, json!({ "size": 3, "color": "#33ffff", "speed": 2 })), 2.0)[0];
    near(child.size, 1.5, 1e-6);
    child.color.into_iter().zip([0.2, 0.2, 0.0, 1.0]).for_each(|(channel, expected)| near(channel, expected, 1e-6));
    near_point(child.velocity, [2.0, 0.0, 0.0], 1e-5);
}

#[test]
fn probability_thins_whole_events() {
    let children = children_at(
        family(burst(10_000, json!({})), json!({ "trigger": "birth", "count": 2, "probability": 0.3 }), json!({})),
        1.0,
    );
    near(children.len() as f32, 6000.0, 300.0);
    assert_eq!(children.len() % 2, 0);
    let ids: std::collections::HashSet<_> = children.iter().map(|child| child.id).collect();
    assert_eq!(ids.len(), children.len());
}

fn chain(length: usize, count: u32, closed: bool) -> motefx_effect::Effect {
    let emitter = |index: usize| {
        let next = if closed { Some((index + 1) % length) } else { Some(index + 1).filter(|&next| next < length) };
        let link = next.map(
            |next| json!({ "type": "sub_emitter", "emitter": format!("E{next}"), "trigger": "birth", "count": count }),
        );
        burst(1, json!({ "name": format!("E{index}"), "modules": Vec::from_iter(link) }))
    };
    parse(json!({ "duration": 100, "emitters": (0..length).map(emitter).collect::<Vec<_>>() }))
}

#[test]
fn sub_emitters_nest_eight_deep_within_one_tick() {
    let mut nested = Instance::new(&Program::compile(&chain(9, 2, false)).unwrap()).unwrap();
    nested.seek(0.0);
    assert_eq!((nested.live(), nested.program().capacity()), (511, 511));
}

#[test]
fn cycles_depth_and_multiplying_children_are_refused_by_name() {
    let refusal = |effect| Program::compile(&effect).unwrap_err().to_string();
    assert!(refusal(chain(3, 1, true)).contains("form a cycle: E0 -> E1 -> E2 -> E0"));
    assert!(refusal(chain(10, 1, false)).contains("limit of 8"));
    assert!(refusal(chain(9, 1_000_000, false)).contains("limit of 33554432"));
}

#[test]
fn seeking_prewarming_and_playing_give_children_one_hash() {
    let (mut played, mut sought) = (instance(fireworks()), instance(fireworks()));
    let mut prewarmed = instance(with(fireworks(), json!({ "prewarm": true })));
    prewarmed.advance(0.3);
    assert!((1..=2).all(|child| prewarmed.stats(child).live > 0));
    // Prewarming starts it some whole cycles in.
    let time = (1..8).map(|cycles| 0.3 + 1.5 * f64::from(cycles)).find(|&time| {
        sought.seek(time);
        sought.hash() == prewarmed.hash()
    });
    play(&mut played, time.expect("a cycle that matches"), 60.0);
    assert_eq!(played.hash(), prewarmed.hash());
}
