//! A seamless loop that needs more than one cycle.

use crate::support::*;

fn seamless(emitter: Value) -> Value {
    let emitter = with(json!({ "lifetime": 200 }), emitter);
    json!({ "duration": 1, "seamless": true, "emitters": [emitter] })
}

#[test]
fn the_loop_is_as_long_as_its_bursts_and_rates_need_and_closes() {
    let late = |period: f32, time: f32| json!({ "timing": { "period": period }, "emission": { "bursts": [{ "time": time, "count": 2 }] } });
    let steady = |rate: f32| json!({ "emission": { "rate": rate } });
    for (emitter, cycles, per_second) in [
        (late(4.0, 2.5), 4, 0.5),
        (late(10.0, 9.5), 10, 0.2),
        (late(1.05, 1.04), 1, 2.0 / 1.05),
        (late(1.5, 1.2), 3, 2.0 / 1.5),
        (steady(0.1), 10, 0.1),
        (steady(1.5), 2, 1.5),
        (steady(20.4), 1, 20.4),
        (with(steady(3.0), json!({ "timing": { "period": 0.1 } })), 1, 3.0),
    ] {
        let mut looped = instance(seamless(emitter.clone()));
        let program = looped.program().clone();
        assert_eq!((program.loop_cycles(), program.loop_duration()), (cycles, cycles.into()), "{emitter}");
        looped.seek(0.37);
        near(looped.live() as f32 / 200.0 / per_second, 1.0, 0.1);
        let first = looped.hash();
        play(&mut looped, 0.37 + 2.0 * f64::from(cycles), 30.0);
        assert_eq!(looped.hash(), first, "{emitter}");
        let played = looped.particles();
        assert_eq!(played, particles_at(seamless(emitter), looped.time()));
    }
}

#[test]
fn noise_and_scrolling_close_with_the_longer_loop() {
    let emitter = json!({
        "emission": { "rate": 0.25 }, "lifetime": 9, "modules": [{ "type": "noise" }], "renderer": { "scroll": [0.25, 0] },
    });
    let [first, next] = [1.0, 5.0].map(|time| draw_at(seamless(emitter.clone()), time));
    assert!(!first.particles().is_empty() && first.particles() == next.particles());
    near(first.batches()[0].shading.texture_offset[0], 0.75, 1e-6);
}

#[test]
fn a_rate_too_low_for_the_longest_loop_is_named() {
    let program = compile(seamless(json!({ "emission": { "rate": 1e-4 } })));
    let warning = program.warnings()[0].to_string();
    assert!(program.loop_cycles() == 1000 && warning.contains("emitters[0].emission") && warning.contains("1000 s"));
}
