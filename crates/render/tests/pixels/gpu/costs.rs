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
fn a_childs_cap_keeps_the_same_children() {
    // A trickle, floods of one event and of many, and enough in one tick to need merging.
    for (count, cap) in [(2, 90), (50, 30), (1_000_000, 70), (400, 700)] {
        let link = |child, trigger, count: u32| json!([{ "type": "sub_emitter", "emitter": child, "trigger": trigger, "count": count }]);
        let emitters = [
            spray(json!({ "lifetime": { "min": 0.1, "max": 0.5 }, "modules": link("Child", "death", count) })),
            spray(json!({ "modules": link("Child", "birth", count) })),
            spray(json!({ "name": "Child", "emission": { "cap": cap }, "modules": link("Dust", "birth", 1) })),
            spray(json!({ "name": "Dust", "lifetime": 0.05 })),
        ];
        let mut both = both(&compile(json!({ "emitters": emitters })));
        assert!(both[1].allocated_bytes() < 1 << 20);
        for time in [0.0, 0.21, 0.217, 0.5, 0.507, 0.513, 1.0, 0.7] {
            both.iter_mut().for_each(|instance| instance.advance_to(time));
            assert_same(&both.each_mut().map(|instance| instance.read_particles().unwrap()), "a capped child");
        }
        assert_eq!((both[1].read_stats().unwrap()[2].live, both[1].fallback()), (cap, None));
    }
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
