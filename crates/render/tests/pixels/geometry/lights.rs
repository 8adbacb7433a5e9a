use motefx_render::AnyInstance;
use motefx_sim::{Instance, Light, Manager, Play, Transform, View, Viewer};

use super::*;

/// The lights at each time, from the CPU and from the GPU, in the order of their X.
fn played(effect: &motefx_effect::Effect, times: &[f64]) -> [Vec<Vec<Light>>; 2] {
    let program = Program::compile(effect).unwrap();
    [AnyInstance::from(Instance::new(&program).unwrap()), SIMULATOR.instance(&program).unwrap()].map(|mut instance| {
        let at = |&time: &f64| {
            let mut data = AnyDrawData::new();
            instance.advance_to(time);
            data.fill([&mut instance], &View::default());
            assert_eq!(instance.fallback(), None);
            let mut lights = data.lights().to_vec();
            lights.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
            lights
        };
        times.iter().map(at).collect()
    })
}

fn lit(emitter: Json, light: Json) -> Json {
    one(merged(emitter, json!({ "modules": [merged(json!({ "type": "light" }), light)] })), json!({ "type": "none" }))
}

#[track_caller]
fn assert_light(found: &[Light], expected: [f32; 8]) {
    assert_eq!(found.len(), 1);
    assert_within(bytemuck::cast(found[0]), expected, 1e-3);
}

#[test]
fn a_light_takes_its_particles_place_colour_and_size_and_changes_over_life() {
    let emitter = merged(moving([1.0, 0.0, 0.0], [0.0, 2.0, 0.0]), json!({ "color": "#ff80ff", "opacity": 0.5 }));
    let module = json!({
        "color": "#ffff00", "intensity": 8, "intensity_over_life": ramp(1.0, 0.0),
        "range": 3, "range_over_life": ramp(0.0, 2.0), "inherit_size": true,
    });
    for lights in played(&Shot::of([lit(emitter.clone(), module.clone())]).effect, &[2.5, 10.5]) {
        assert_light(&lights[0], [1.0, 5.0, 0.0, 3.0, 1.0, linear(0x80), 0.0, 3.0]);
        assert_eq!(lights[1], []);
    }
    let own = merged(module, json!({ "inherit_color": false, "inherit_size": false }));
    for lights in played(&Shot::of([lit(emitter, own)]).effect, &[2.5]) {
        assert_light(&lights[0], [1.0, 5.0, 0.0, 1.5, 1.0, 1.0, 0.0, 6.0]);
    }
}

#[test]
fn an_emitters_light_is_on_while_it_is_active_and_grows_with_its_scale() {
    let path = json!({ "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 4, "value": [4, 0, 0] }] });
    let emitter = json!({ "emission": { "rate": 0 }, "timing": { "delay": 1, "length": 4 }, "transform": { "position": path, "scale": 2 } });
    let shot = Shot::of([lit(emitter, json!({ "follow": "emitter", "intensity_over_life": ramp(1.0, 0.0) }))]);
    for lights in played(&shot.effect, &[0.5, 2.0, 5.5]) {
        assert_light(&lights[1], [1.0, 0.0, 0.0, 8.0, 1.0, 1.0, 1.0, 2.0 * 0.75 * 4.0]);
        assert!(lights[0].is_empty() && lights[2].is_empty());
    }
    let mut instance = shot.instance();
    assert!(instance.reach() >= 12.0);
    for (time, is_finished) in [(4.9, false), (5.1, true)] {
        instance.advance_to(time);
        assert_eq!(instance.is_finished(), is_finished);
    }
}

#[test]
fn a_few_of_many_particles_are_lit_each_from_its_birth_to_its_death() {
    // Each goes 1 m along X in its life, so a light's X is its age.
    let stream = merged(moving([0.0; 3], [1.0, 0.0, 0.0]), json!({ "emission": { "rate": 200 }, "lifetime": 1 }));
    let times: Vec<_> = (0..30).map(|frame| 1.013 + 0.05 * f64::from(frame)).collect();
    for lights in played(&Shot::of([lit(stream, json!({ "count": 4 }))]).effect, &times) {
        for pair in lights.windows(2) {
            let ages = |lights: &[Light]| lights.iter().map(|light| light.position[0]).collect::<Vec<_>>();
            let kept: Vec<_> = ages(&pair[0]).iter().map(|age| age + 0.05).filter(|&age| age < 1.0).collect();
            let older: Vec<_> = ages(&pair[1]).into_iter().filter(|&age| age > 0.05).collect();
            assert!((3..=4).contains(&pair[1].len()) && kept.len() == older.len(), "{kept:?} became {older:?}");
            kept.iter().zip(older).for_each(|(&kept, older)| assert_within([kept], [older], 1e-3));
        }
    }
}

#[test]
fn every_flash_of_a_repeating_effect_is_lit_and_a_seamless_loop_closes() {
    let mut flashes = Shot::of([lit(json!({ "lifetime": 1 }), json!({ "count": 1 }))]).effect;
    (flashes.duration, flashes.looping) = (1.0, true);
    for lights in played(&flashes, &[0.5, 1.5, 2.5, 3.5]) {
        assert!(lights.iter().all(|lights| lights.len() == 1));
    }
    let mut stream =
        Shot::of([lit(json!({ "emission": { "rate": 61 }, "lifetime": 0.9, "speed": 1 }), json!({}))]).effect;
    (stream.duration, stream.seamless) = (1.0, true);
    for lights in played(&stream, &[0.3, 1.3]) {
        assert!((6..=8).contains(&lights[0].len()) && lights[0].len() == lights[1].len());
        lights[0]
            .iter()
            .zip(&lights[1])
            .for_each(|(first, second)| assert_within(first.position, second.position, 1e-3));
    }
}

#[test]
fn both_simulators_light_the_same_children() {
    let link = json!({ "type": "sub_emitter", "emitter": "Sparks", "trigger": "birth", "count": 20 });
    let parent = one(json!({ "emission": { "rate": 10 }, "lifetime": 1, "modules": [link] }), json!({}));
    let sparks = lit(json!({ "name": "Sparks", "lifetime": 1, "speed": 1 }), json!({}));
    let [cpu, gpu] = played(&Shot::of([parent, sparks]).effect, &[1.03, 2.03, 3.03, 4.03]);
    assert!(cpu.iter().all(|lights| lights.len() <= 8) && cpu.concat().len() > 12);
    assert_eq!(cpu.concat().len(), gpu.concat().len());
    cpu.concat().iter().zip(gpu.concat()).for_each(|(cpu, gpu)| assert_within(cpu.position, gpu.position, 1e-3));
}

#[test]
fn the_lights_that_matter_most_to_the_view_come_first() {
    let at = |x: f32, intensity: f32| {
        lit(json!({ "transform": { "position": [x, 0, 0] } }), json!({ "intensity": intensity }))
    };
    let data = Shot::of([at(100.0, 50.0), at(0.0, 1.0), at(1.0, 3.0)]).data();
    assert_eq!(data.lights().iter().map(|light| light.intensity).collect::<Vec<_>>(), [3.0, 1.0, 50.0]);
}

#[test]
fn an_emitters_light_goes_out_with_its_level_of_detail() {
    let mut instance =
        Shot::of([lit(json!({ "lod": { "min_quality": 0.5 } }), json!({ "follow": "emitter" }))]).instance();
    for (quality, expected) in [(1.0, 1), (0.1, 0)] {
        let mut count = 0;
        instance.set_quality(quality);
        instance.advance(0.1);
        instance.each_light(&mut |_| count += 1);
        assert_eq!(count, expected);
    }
}

#[test]
fn a_manager_keeps_an_effect_that_is_out_of_view_if_its_light_reaches_in() {
    let program = Program::compile(&Shot::of([lit(json!({}), json!({ "range": 4 }))]).effect).unwrap();
    let (mut manager, mut data) = (Manager::new(), motefx_sim::DrawData::new());
    for x in [4.0, 40.0] {
        manager.play(&program, &Play::at(Transform::at([x, 0.0, 0.5]))).unwrap();
    }
    // It sees 1 m to each side.
    manager.update(0.1, &[Viewer::new([0.0; 3], glam::Mat4::IDENTITY.to_cols_array_2d())]);
    manager.fill(&mut data, &View::default(), u32::MAX);
    assert_light(data.lights(), [4.0, 0.0, 0.5, 4.0, 1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn each_start_of_an_emitter_has_its_light_where_that_start_is() {
    let effect = |link: Json, timing: Json| {
        // They leave the origin at 0 s and at 0.25 s, and die 2 m along X a second later.
        let emission = json!({ "bursts": [{ "count": 1, "repeats": 1, "interval": 0.25 }] });
        let link = merged(json!({ "type": "sub_emitter", "emitter": "Glow" }), link);
        let parent = merged(
            moving([0.0; 3], [2.0, 0.0, 0.0]),
            json!({ "emission": emission, "lifetime": 1, "modules": [link] }),
        );
        let glow = json!({ "name": "Glow", "timing": timing, "lifetime": 2, "transform": { "position": [0, 1, 0] } });
        let light = json!({ "follow": "emitter", "intensity": 4, "range": 3, "intensity_over_life": ramp(1.0, 0.0) });
        Shot::of([one(parent, json!({ "type": "none" })), lit(glow, light)]).effect
    };
    let at = |x: f32, intensity: f32| [x, 1.0, 0.0, 3.0, 1.0, 1.0, 1.0, intensity];
    let hit = effect(json!({ "own_clock": true }), json!({ "delay": 0.1, "length": 0.2 }));
    for lights in played(&hit, &[1.05, 1.15, 1.32, 1.5, 1.6]) {
        assert!([0, 2, 4].iter().all(|&time| lights[time].is_empty()));
        assert_light(&lights[1], at(2.0, 3.0));
        assert_light(&lights[3], at(2.0, 1.0));
    }
    for lights in played(&effect(json!({ "trigger": "birth", "own_clock": true }), json!({})), &[0.75, 1.3]) {
        assert_light(&lights[0][..1], at(1.0, 2.0));
        assert_light(&lights[0][1..], at(1.5, 1.0));
        assert!(lights[1].is_empty());
    }
    let counted = effect(json!({ "count": 5 }), json!({}));
    played(&counted, &[3.125]).iter().for_each(|lights| assert_light(&lights[0], at(2.0, 0.25)));
    let program = Program::compile(&counted).unwrap();
    for mut instance in [AnyInstance::from(Instance::new(&program).unwrap()), SIMULATOR.instance(&program).unwrap()] {
        instance.seek(2.0);
        assert_eq!((instance.read_particles().unwrap().len(), program.emitters().len()), (10, 2));
    }
}
