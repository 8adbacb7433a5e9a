//! Children that emit by the distance that their parent goes.

use super::children::{dot, followed, of};
use super::*;

/// Where along X the wake of this parent lies at 0.99 s, in order. It has two particles for each metre.
fn wake(parent: Json, child: Json) -> [Vec<f32>; 2] {
    let link = json!({ "type": "sub_emitter", "emitter": "Wake", "trigger": "birth", "own_clock": true });
    let mut parent = dot("Parent", merged(json!({ "lifetime": 1, "modules": [] }), parent));
    parent["modules"].as_array_mut().unwrap().push(link);
    let child = dot("Wake", merged(json!({ "lifetime": 2, "emission": { "per_metre": 2, "bursts": [] } }), child));
    followed(json!({ "duration": 5, "emitters": [parent, child] }), 0.99).map(|particles| {
        let mut places: Vec<_> = of(&particles, 1).iter().map(|own| own.position[0]).collect();
        places.sort_by(f32::total_cmp);
        places
    })
}

#[track_caller]
fn assert_places(found: [Vec<f32>; 2], expected: &[f32], tolerance: f32) {
    for places in found {
        let is_near = places.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < tolerance);
        assert!(places.len() == expected.len() && is_near, "{places:?} is not {expected:?}");
    }
}

fn steady(speed: f32) -> Json {
    moving([0.0; 3], [speed, 0.0, 0.0])
}

#[test]
fn a_wake_is_evenly_spaced_however_its_parent_slows() {
    // It goes 4 (1 - exp(-2 t)) metres, which is 3.45 by then.
    let parent = merged(steady(8.0), json!({ "modules": [{ "type": "drag", "coefficient": 2 }] }));
    assert_places(wake(parent, json!({})), &[0.5, 1.0, 1.5, 2.0, 2.5, 3.0], 1e-3);
    assert_places(wake(json!({}), json!({})), &[], 0.0);
}

#[test]
fn a_wake_keeps_to_its_timing_and_adds_to_its_bursts() {
    let child = json!({
        "timing": { "delay": 0.11, "period": 0.5, "length": 0.2 },
        "emission": { "per_metre": 2, "bursts": [{ "count": 1 }] }
    });
    assert_places(wake(steady(5.0), child), &[0.55, 1.0, 1.5, 3.05, 3.5, 4.0], 1e-3);
}

#[test]
fn a_wake_follows_a_parent_that_its_local_emitter_carries() {
    let parent = json!({ "space": "local", "transform": { "position": keys([(0.0, [0.0, 0.0, 0.0]), (1.0, [2.3, 0.0, 0.0])]) } });
    // A local emitter's place is read once in each tick.
    assert_places(wake(parent, json!({})), &[0.5, 1.0, 1.5, 2.0], 0.07);
}

#[test]
fn a_wake_with_too_little_room_is_spread_more_widely() {
    // Room for 3 births a second, where 8.2 are due.
    let child = json!({ "emission": { "per_metre": 2, "bursts": [], "cap": 6 } });
    assert_places(wake(steady(4.1), child), &[1.5, 3.0], 1e-3);
}
