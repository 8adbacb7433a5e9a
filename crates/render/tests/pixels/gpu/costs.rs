//! Caps, long curves and long seeks.

use motefx_render::AnyDrawData;
use motefx_sim::{PlayError, View};

use super::*;

#[test]
fn a_huge_rate_under_a_cap_gives_the_same_particles_at_every_moment() {
    let emitter = spray(json!({
        "emission": { "rate": 1e9, "cap": 100 }, "modules": [{ "type": "noise" }],
        "renderer": { "type": "point", "blend": "additive" },
    }));
    let (mut both, mut data) = (both(&compile(json!({ "emitters": [emitter] }))), AnyDrawData::new());
    assert!(both[1].allocated_bytes() < 1 << 20);
    for frame in 1..30 {
        both.iter_mut().for_each(|instance| instance.advance(1.0 / 150.0));
        if frame % 2 == 0 {
            data.fill(&mut both, &View::default());
        }
        let particles = both.each_mut().map(|instance| instance.read_particles().unwrap());
        assert_eq!(particles[1].len(), 100);
        assert_same(&particles, "capped");
    }
}

#[test]
fn a_childs_cap_holds_and_the_instance_says_that_it_is_on_the_cpu() {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 50 });
    let emitters = [spray(json!({ "modules": [link] })), spray(json!({ "name": "Child", "emission": { "cap": 30 } }))];
    let mut instance = SIMULATOR.instance(&compile(json!({ "emitters": emitters }))).unwrap();
    instance.seek(1.0);
    assert_eq!(instance.read_stats().unwrap()[1].live, 30);
    assert!(instance.fallback().unwrap().to_string().contains("emitters[1] is a sub-emitter's child with a cap"));
}

#[test]
fn a_curve_of_a_thousand_keys_gives_the_same_sizes() {
    let key = |index: u16| json!({ "t": f32::from(index) / 999.0, "value": 1.0 + f32::from(index % 7) / 100.0 });
    let module = json!({ "type": "size_over_life", "curve": (0..1000).map(key).collect::<Vec<_>>() });
    assert_same(&at_two_seconds(json!([spray(json!({ "modules": [module] }))])), "a long curve");
}

#[test]
fn a_seek_past_the_limit_is_refused_in_its_first_slice() {
    let emitter = spray(json!({ "emission": { "rate": 100 }, "lifetime": 3600, "modules": [{ "type": "noise" }] }));
    let mut fog = on_gpu(&SIMULATOR, &compile(json!({ "emitters": [emitter] })));
    assert!(fog.seek_within(3600.0, 1));
    assert!(matches!(fog.refusal(), Some(PlayError::SeekTooLong { emitter: 0, .. })));
    // Below the limit it goes in slices, and each dispatch counts.
    let before = fog.seek_cost(100.0);
    assert!(!fog.seek_within(100.0, 100_000) && fog.refusal().is_none());
    assert!((before / 100 * 95..before).contains(&fog.seek_cost(100.0)));
}
