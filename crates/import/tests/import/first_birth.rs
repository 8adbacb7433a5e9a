//! A stream begins when its source's runtime begins it.

use motefx_import::Import;

use crate::support::*;

#[track_caller]
fn assert_ages(import: &Import, time: f64, wanted: &[f32]) {
    let mut ages: Vec<_> = particles(import, time).iter().map(|particle| particle.age as f32).collect();
    ages.sort_by(f32::total_cmp);
    let alike = ages.len() == wanted.len() && ages.iter().zip(wanted).all(|(age, wanted)| (age - wanted).abs() < 0.005);
    assert!(alike, "at {time} s the ages are {ages:?}, not {wanted:?}");
}

fn godot(settings: &str) -> Import {
    imported(format!("[gd_scene format=3]\n[node name=\"Drip\" type=\"CPUParticles3D\"]\n{settings}"))
}

fn pixi(settings: &str) -> Import {
    imported(format!(r#"{{ "lifetime": {{ "min": 5, "max": 5 }}, {settings} }}"#))
}

#[test]
fn godot_emits_at_time_0_in_every_cycle() {
    let steady = godot("amount = 3\nlifetime = 6.0");
    assert_ages(&steady, 0.1, &[0.1]);
    assert_ages(&steady, 2.1, &[0.1, 2.1]);
    assert_ages(&steady, 60.5, &[0.5, 2.5, 4.5]);
    assert_ages(&godot("amount = 3\nlifetime = 6.0\nspeed_scale = 2.0"), 1.1, &[0.1, 1.1]);
    // Thirds do not come out evenly in the file's numbers.
    assert_ages(&godot("amount = 2\nlifetime = 0.6666667"), 50.1, &[0.1, 0.433]);
    let explosive = godot("amount = 3\nlifetime = 6.0\nexplosiveness = 0.5");
    assert_ages(&explosive, 5.0, &[3.0, 4.0, 5.0]);
    assert_ages(&explosive, 6.5, &[0.5, 4.5, 5.5]);
    let once = godot("amount = 3\nlifetime = 6.0\none_shot = true");
    assert_ages(&once, 0.1, &[0.1]);
    assert_ages(&once, 6.5, &[2.5, 4.5]);
}

#[test]
fn pixi_emits_at_time_0() {
    assert_ages(&pixi(r#""frequency": 2"#), 0.1, &[0.1]);
    assert_ages(&pixi(r#""frequency": 2"#), 6.1, &[0.1, 2.1, 4.1]);
    assert_ages(&pixi(r#""frequency": 1, "spawnChance": 0.5, "emitterLifetime": 5"#), 4.5, &[2.5, 4.5]);
    assert_ages(&pixi(r#""frequency": 1, "maxParticles": 2, "emitterLifetime": 9"#), 1.5, &[0.5, 1.5]);
}

#[test]
fn starling_emits_at_time_0_and_cocos_an_interval_later() {
    let starling =
        r#"<particleEmitterConfig><maxParticles value="3"/><particleLifeSpan value="4"/></particleEmitterConfig>"#;
    assert_ages(&imported(starling), 2.1, &[0.1, 2.1]);
    assert_ages(&imported(r#"{ "maxParticles": 2, "particleLifespan": 4, "duration": -1 }"#), 2.1, &[0.1]);
}

#[test]
fn a_fast_stream_begins_at_time_0_and_the_fastest_stays_a_rate() {
    assert_ages(&pixi(r#""frequency": 0.015"#), 0.02, &[0.005, 0.02]);
    count_near(&pixi(r#""frequency": 0.01"#), 4.005, 401.0, 0.0);
    let emission = pixi(r#""frequency": 0.0005, "maxParticles": 10000"#).effect.emitter(1).unwrap().emission.clone();
    assert_eq!((emission.rate.as_constant(), emission.bursts.len()), (Some([2000.0, 0.0, 0.0, 0.0]), 0));
}
