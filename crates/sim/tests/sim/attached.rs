//! What attached and started children cost, and their limits. Their closed forms are in the renderer's tests, which run
//! both simulators.

use crate::support::*;

/// Capped orbs, each with moons that have ribbons, and each starting keyed sparks as it dies.
fn orbs() -> Value {
    let link =
        |child: &str, more: Value| with(json!({ "type": "sub_emitter", "emitter": child, "trigger": "birth" }), more);
    let links = [
        link("Moons", json!({ "count": 3, "attach": true, "end_with_parent": true, "follow_color": true })),
        link("Sparks", json!({ "trigger": "death", "own_clock": true })),
    ];
    let bursts = json!([{ "count": 1, "random_count": 3, "repeats": 3, "random_interval": 0.2 }]);
    let emission = json!({ "rate": 30, "bursts": bursts, "cap": 20, "when_full": "stop_births" });
    let size = json!({ "keys": [{ "t": 0, "value": 0.1 }, { "t": 1, "value": 0.3 }], "parameter": "heat" });
    let emitters = json!([
        { "emission": emission, "spin": 90, "lifetime": { "min": 0.5, "max": 1.5 }, "modules": links },
        { "name": "Moons", "modules": [{ "type": "orbit" }, link("Ribbons", json!({ "own_clock": true }))] },
        { "name": "Ribbons", "lifetime": 0.3, "renderer": { "type": "ribbon" } },
        { "name": "Sparks", "timing": { "length": 0.5, "random_delay": 0.2 }, "size": size },
    ]);
    json!({ "duration": 2, "looping": true, "parameters": [{ "name": "heat" }], "emitters": emitters })
}

#[test]
fn they_allocate_nothing_as_they_play() {
    let (mut orbs, mut draw) = (instance(orbs()), DrawData::new());
    draw.fill([&orbs], &View::default());
    let counted = allocation_counter::measure(|| {
        for frame in 0..300 {
            orbs.set_parameter("heat", &[frame as f32 / 300.0]).unwrap();
            if frame == 200 {
                orbs.seek(60.0)
            } else {
                orbs.advance(1.0 / 70.0)
            }
            draw.fill([&orbs], &View::default());
        }
    });
    assert!((0..4).all(|emitter| orbs.stats(emitter).live > 0 && orbs.stats(emitter).dropped == 0));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_seamless_loop_of_them_closes() {
    let mut orbs = instance(with(orbs(), json!({ "seamless": true })));
    let length = orbs.program().loop_duration();
    let [first, later] = [0.7, 0.7 + 3.0 * length].map(|time| {
        orbs.seek(time);
        (orbs.live(), orbs.hash())
    });
    assert!(first.0 > 200 && first == later, "{first:?} {later:?}");
}

#[test]
fn a_pool_has_room_for_what_a_start_keeps_alive() {
    let capacity = |trigger: &str| {
        let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": trigger, "own_clock": true });
        let child = json!({ "name": "Child", "emission": { "rate": 100 }, "timing": { "length": 5 }, "lifetime": 0.1 });
        let emitters = [burst(4, json!({ "lifetime": 5, "modules": [link] })), child];
        compile(json!({ "duration": 10, "looping": false, "emitters": emitters })).emitter_capacity(1)
    };
    // Each of four parents has 12 within a lifetime and a tick, or all its 500 at once.
    assert_eq!([capacity("birth"), capacity("death")], [48, 2000]);
}

#[test]
fn a_start_past_a_limit_is_refused_by_name() {
    let cases = [
        (json!({ "emission": { "rate": 1e9 } }), "1048576"),
        (json!({ "timing": { "delay": 3000 }, "lifetime": 1000 }), "3600 s"),
        (json!({ "emission": { "bursts": [{ "count": 30_000_000, "repeats": 3 }] } }), "33554432"),
    ];
    for (child, limit) in cases {
        let link = json!({ "type": "sub_emitter", "emitter": "Child", "own_clock": true });
        let effect = parse(json!({ "emitters": [{ "modules": [link] }, with(child, json!({ "name": "Child" }))] }));
        let message = Program::compile(&effect).unwrap_err().to_string();
        assert!(message.contains("emitters[1].emission") && message.contains(limit), "{message}");
    }
}
