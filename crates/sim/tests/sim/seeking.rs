//! What a seek costs, and the limit on that.

use crate::support::*;

/// Stepped particles that live for an hour, after one cheap emitter.
fn lasting(rate: u32, changes: Value) -> Value {
    let emitter = json!({ "emission": { "rate": rate }, "lifetime": 3600, "modules": [{ "type": "noise" }] });
    json!({ "emitters": [{ "emission": { "rate": 0 } }, with(emitter, changes)] })
}

#[track_caller]
fn assert_refused(instance: &Instance, limit: u64) {
    let message = instance.refusal().expect("it is refused").to_string();
    assert!(message.starts_with("emitters[1]: ") && message.contains(&format!("limit of {limit}")), "{message}");
}

#[test]
fn a_seek_past_the_limit_is_refused_with_no_work_and_the_effect_plays_on() {
    let mut fog = instance(lasting(100, json!({})));
    // 216,000 ticks, over which the count rises evenly to 360,000.
    near(fog.seek_cost(3600.0) as f32 / (216_000.0 * 180_000.0), 1.0, 0.05);
    for _ in 0..2 {
        assert!(fog.seek_within(3600.0, 1));
        assert_refused(&fog, SEEK_LIMIT);
    }
    assert!(fog.time() == 3600.0 && fog.live() <= 2);
    play(&mut fog, 3601.0, 60.0);
    assert!(fog.refusal().is_none() && (100..=102).contains(&fog.live()));
    fog.seek(10.0);
    assert_eq!((fog.refusal(), fog.live()), (None, 1000));
}

#[test]
fn a_prewarm_or_a_long_advance_past_the_limit_is_refused_likewise() {
    let mut prewarmed = instance(with(lasting(100, json!({})), json!({ "prewarm": true })));
    prewarmed.advance(0.0);
    assert_refused(&prewarmed, SEEK_LIMIT);
    prewarmed.advance(1.0);
    assert!(prewarmed.refusal().is_none() && (100..=102).contains(&prewarmed.live()));
    for (first, then) in [(None, 3000.0), (Some(1.0), 3000.0), (Some(1.0), 1e6)] {
        let mut fog = instance(lasting(100, json!({})));
        first.into_iter().for_each(|step| fog.advance(step));
        fog.advance(then);
        assert_refused(&fog, SEEK_LIMIT);
    }
}

#[test]
fn paths_with_a_closed_form_cost_only_their_births() {
    let mut fog = instance(lasting(100, json!({ "modules": [{ "type": "gravity" }] })));
    assert!(fog.seek_within(3600.0, 216_100 * 20) && fog.refusal().is_none());
    assert!(fog.seek_within(7000.0, 216_100 * 20) && fog.refusal().is_none());
    assert_eq!(fog.live(), 360_000);
}

#[test]
fn a_seek_that_may_be_past_the_limit_is_tried_briefly() {
    const LIMIT: u64 = 3_000_000;
    let falling = |floor: Value| {
        let modules = json!([{ "type": "gravity" }, floor]);
        let changes = json!({ "transform": { "position": [0, 1, 0] }, "lifetime": 200, "modules": modules });
        let mut rain = instance(lasting(50, changes));
        rain.set_seek_limit(LIMIT);
        assert!(rain.seek_cost(200.0) > 10 * LIMIT);
        let slices = (1..).find(|_| rain.seek_within(200.0, LIMIT / 100)).unwrap();
        (rain, slices)
    };
    let (bouncing, slices) = falling(json!({ "type": "collider" }));
    assert_refused(&bouncing, LIMIT);
    assert!(slices <= 4, "{slices}");
    // They fall for a little over half a second.
    let (dying, _) = falling(json!({ "type": "collider", "response": "die" }));
    assert!(dying.refusal().is_none() && (20..35).contains(&dying.live()), "{}", dying.live());
}

#[test]
fn the_cost_falls_slice_by_slice_and_a_cancelled_seek_leaves_no_trace() {
    let mut fog = instance(lasting(100, json!({})));
    let mut costs = vec![fog.seek_cost(30.0)];
    while !fog.seek_within(30.0, 100_000) {
        costs.push(fog.seek_cost(30.0));
    }
    // 1,800 ticks of 1,500 particles on average.
    assert!(costs.is_sorted_by(|a, b| a > b) && (27..=29).contains(&costs.len()), "{costs:?}");
    near(costs[0] as f32, 2.7e6, 0.2e6);
    assert_eq!(fog.seek_cost(30.0), 0);
    assert!(!fog.seek_within(100.0, 100_000));
    fog.seek(5.0);
    assert_eq!(fog.particles(), particles_at(lasting(100, json!({})), 5.0));
}
