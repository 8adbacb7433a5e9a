//! Effects on bones and skins, in levels and under skies.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::sync::Arc;

use glam::{Vec3, vec3};
use motefx_bake::{Backdrop, BackdropLoader, Playback, Player, RenderSettings, Simulator};
use motefx_effect::Color;
use motefx_sim::{ParticleState, Program};
use serde_json::{Value as Json, json};

use crate::support::{box_of, parsed, picture, rendered, square, with};

/// Loads a backdrop that may name `crank.gltf`. Its animation `turn` takes 1 s to make a right angle about Z, with a
/// small triangle on the node `tip`, which starts at 1 m along X.
fn load(effect: &Json) -> (Arc<Backdrop>, Vec<String>) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let numbers = [
        [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2],
        [0.0, 0.0, 0.0, 1e-3, 0.0, 0.0, 0.0, 1e-3, 0.0, 0.0],
    ];
    let accessor = |at: u32, count: u32, shape: &str| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": count, "type": shape });
    let channels = json!([{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }]);
    let crank = json!({
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "axle", "children": [1], "scale": [0.5, 0.5, 0.5] }, { "name": "tip", "translation": [2, 0, 0], "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 2 } }] }],
        "animations": [{ "name": "turn", "samplers": [{ "input": 0, "output": 1 }], "channels": channels }],
        "accessors": [accessor(0, 2, "SCALAR"), accessor(8, 2, "VEC4"), accessor(40, 3, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "buffers": [{ "uri": "crank.bin" }],
    });
    let bytes: Vec<u8> = numbers.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    std::fs::write(folder.path().join("crank.bin"), bytes).expect("room");
    std::fs::write(folder.path().join("crank.gltf"), crank.to_string()).expect("room");
    let (backdrop, problems) = BackdropLoader::default().load(&parsed(effect), folder.path());
    (backdrop, problems.iter().map(ToString::to_string).collect())
}

fn in_backdrop(effect: &Json) -> Playback {
    let (backdrop, problems) = load(effect);
    assert_eq!(problems, [""; 0]);
    Playback { backdrop: Some(backdrop), ..Playback::default() }
}

fn player(effect: &Json, simulator: Simulator) -> Player {
    let (playback, program) = (Playback { simulator, ..in_backdrop(effect) }, Program::compile(&parsed(effect)));
    let (staged, problems) = playback.backdrop.as_ref().expect("it has one").stage(&program.expect("it compiles"));
    assert_eq!(problems, []);
    Player::new(&staged, &playback).expect("it plays")
}

fn particles_at(player: &mut Player, time: f64) -> Vec<ParticleState> {
    player.seek(time).expect("it is near");
    player.state(true).expect("it is read").particles.unwrap_or_default()
}

/// Where the crank's tip is, this far into its animation.
fn tip(seconds: f64) -> Vec3 {
    let (sine, cosine) = (seconds as f32 * FRAC_PI_2).sin_cos();
    vec3(cosine, sine, 0.0)
}

/// Particles that stay where they are born.
fn dots(keys: Json) -> Json {
    with(json!({ "emission": { "rate": 37 }, "shape": { "type": "point" }, "speed": 0, "lifetime": 0.6 }), keys)
}

fn crank(keys: Json) -> Json {
    json!([with(json!({ "file": "crank.gltf", "animation": "turn" }), keys)])
}

#[test]
fn a_bone_carries_the_effect_on_each_kind_of_clock() {
    type Clock = fn(f64) -> f64;
    let cases: [(Json, Json, Clock); 5] = [
        (json!({ "looping": false, "duration": 9 }), json!({ "delay": 6.5, "speed": 2 }), |t| {
            (2.0 * (t - 6.5)).clamp(0.0, 1.0)
        }),
        (json!({ "looping": false, "duration": 8 }), json!({ "repeat": true, "speed": 0.2 }), |t| t % 5.0 / 5.0),
        (json!({ "duration": 1.7 }), json!({}), |t| (t % 1.7).min(1.0)),
        (json!({ "duration": 0.7 }), json!({ "repeat": true, "delay": 0.0 }), |t| t % 1.0),
        (json!({ "duration": 2.2, "seamless": true }), json!({ "repeat": true }), |t| t % 1.1 / 1.1),
    ];
    for (timing, animation, clock) in cases {
        let backdrop = json!({ "models": crank(animation), "attachments": [{ "bone": "tip" }] });
        let emitters = [dots(json!({ "transform": { "position": [0.5, 0, 0] } }))];
        let effect = with(json!({ "version": 1, "backdrop": backdrop, "emitters": emitters }), timing.clone());
        let found = particles_at(&mut player(&effect, Simulator::Cpu), 7.2);
        assert!(found.len() > 20, "{timing}");
        for particle in found {
            let born = 7.2 - particle.age;
            // The tick in which the animation starts again spreads its births over the jump.
            let jumps = clock(born - 0.02) > clock(born + 0.02);
            let error = Vec3::from(particle.position).distance(1.5 * tip(clock(born)));
            assert!(jumps || error < 0.005, "{timing}: born at {born} and {error} m out");
        }
    }
}

#[test]
fn a_group_is_carried_alone_or_apart_from_the_effect_and_may_keep_its_own_axes() {
    let held = dots(json!({ "space": "local", "transform": { "position": [0, 0.25, 0] } }));
    let emitters =
        json!([{ "type": "group", "emitters": [{ "type": "group", "name": "Held", "emitters": [held] }, held] }]);
    for (whole, other) in [(None, 0.25 * Vec3::Y), (Some(json!({ "bone": "axle" })), 0.25 * tip(1.5))] {
        let attachments: Vec<_> =
            [json!({ "item": "Held", "bone": "tip", "turn": false })].into_iter().chain(whole).collect();
        let effect = json!({ "version": 1, "backdrop": { "models": crank(json!({})), "attachments": attachments }, "emitters": emitters });
        let found = particles_at(&mut player(&effect, Simulator::Cpu), 0.5);
        for (emitter, expected) in [tip(0.5) + 0.25 * Vec3::Y, other].into_iter().enumerate() {
            let own = found.iter().find(|particle| particle.emitter == emitter).unwrap();
            assert!(Vec3::from(own.position).distance(expected) < 0.001, "{:?} is not {expected}", own.position);
        }
    }
}

#[test]
fn a_bone_that_stays_at_the_origin_changes_no_particle_of_any_preset() {
    let backdrop = json!({ "models": [{ "animation": "idle", "repeat": true, "gives_points": false }], "attachments": [{ "bone": "root" }] });
    for name in ["fireworks", "comet_volley", "charged_spell", "layered_explosion", "homing_missiles", "campfire"] {
        let preset = motefx_effect::parse_json(motefx_presets::preset(name).unwrap()).unwrap();
        let hashes = [json!({}), backdrop.clone()].map(|backdrop| {
            let mut player = player(&with(preset.clone(), json!({ "backdrop": backdrop })), Simulator::Cpu);
            [0.4, 1.9, 9.3].map(|time| player.seek(time).and_then(|()| player.state(false)).unwrap().hash)
        });
        assert_eq!(hashes[0], hashes[1], "{name}");
    }
}

fn from_skin(models: Json, inherited: f32) -> Json {
    let emitter =
        dots(json!({ "emission": { "rate": 200 }, "launch": { "points": { "inherit_velocity": inherited } } }));
    json!({ "version": 1, "backdrop": { "models": models }, "emitters": [emitter] })
}

#[test]
fn particles_leave_the_skin_where_it_was_and_as_fast_as_it_moved() {
    for simulator in [Simulator::Cpu, Simulator::Gpu] {
        let found = particles_at(&mut player(&from_skin(crank(json!({})), 1.0), simulator), 0.9);
        assert_eq!(found.len(), 120);
        for ParticleState { age, position, velocity, .. } in found {
            let (born, velocity) = (0.9 - age, Vec3::from(velocity));
            // The points are those of the middle of the tick, which is up to 13 mm away.
            assert!((Vec3::from(position) - velocity * age as f32).distance(tip(born)) < 0.015, "{simulator:?}");
            assert!(velocity.distance(FRAC_PI_2 * tip(born + 1.0)) < 0.05, "{simulator:?}: {velocity}");
        }
    }
}

#[test]
fn scrubbing_a_running_skin_gives_the_same_bits_as_playing() {
    let effect = from_skin(json!([{ "animation": "run", "repeat": true }]), 0.5);
    let [mut played, mut scrubbed] = [(); 2].map(|()| player(&effect, Simulator::Cpu));
    (0..=75).for_each(|frame| played.advance_to(f64::from(frame) * 0.02).unwrap());
    [0.3, 2.4, 1.5].into_iter().for_each(|time| scrubbed.seek(time).unwrap());
    let [played, scrubbed] = [played, scrubbed].map(|mut player| player.state(true).unwrap());
    assert_eq!(played.hash, scrubbed.hash);
    let heights: Vec<_> = played.particles.unwrap().iter().map(|particle| particle.position[1]).collect();
    assert!(heights.iter().any(|&y| y > 1.5) && heights.iter().any(|&y| y < 0.4), "they come from all over it");
}

#[test]
fn a_level_takes_the_place_of_the_floor_and_of_the_games_colliders() {
    let falling = |collider: Json| {
        let modules = json!([{ "type": "gravity" }, with(collider, json!({ "response": "stick" }))]);
        dots(
            json!({ "emission": { "bursts": [{ "count": 1 }] }, "lifetime": 9, "transform": { "position": [0.3, 2, 0] }, "modules": modules }),
        )
    };
    let colliders = [
        json!({ "type": "collider" }),
        json!({ "type": "game_colliders" }),
        json!({ "type": "collider", "position": [0, 1, 0] }),
    ];
    // A slope of 1 in 1 that is far larger than the range, and passes 0.5 m under the origin.
    let level = json!({ "file": "builtin:plane", "size": 500, "position": [0, -0.5, 0], "rotation": [0, 0, -45], "solid": true });
    let backdrop = json!({ "models": [level], "collision_range": 2 });
    let effect = json!({ "version": 1, "backdrop": backdrop, "emitters": colliders.map(falling) });
    let found = particles_at(&mut player(&effect, Simulator::Cpu), 2.0);
    for (emitter, height) in [-0.8, -0.8, 1.0].into_iter().enumerate() {
        let own = found.iter().find(|particle| particle.emitter == emitter).unwrap();
        assert!((own.position[1] - height).abs() < 0.08, "{emitter} stopped at {:?}", own.position);
    }
}

#[test]
fn a_model_is_drawn_where_its_animation_has_it_and_hides_what_is_behind_it() {
    let wall =
        json!({ "file": "builtin:cube", "position": [-0.5, 0, 1], "size_axes": [1, 0.5, 1], "color": "#00ff00" });
    let flag = json!({ "file": "crank.gltf", "animation": "turn", "size": 1000, "position": [0, -1000, 3], "color": "#0000ff" });
    let effect =
        with(square(json!({ "color": "#ff0000", "lifetime": 9 })), json!({ "backdrop": { "models": [wall, flag] } }));
    let image = rendered(&effect, RenderSettings { playback: in_backdrop(&effect), ..picture(&[1.0]) });
    let only = |channel: usize| {
        box_of(&image, |pixel| (0..3).all(|at| (pixel[at] > 40) == (at == channel)) && pixel[3] == 255)
    };
    assert_eq!((only(0), only(1)), (Some([8, 8, 24, 24]), Some([0, 12, 16, 20])));
    // The triangle's sides of 0.5 m now run up and to the left from the origin.
    assert_eq!(only(2), Some([9, 9, 16, 16]));
    assert_eq!(image.get_pixel(12, 18).0[0], 0);
    assert_eq!(box_of(&rendered(&effect, picture(&[1.0])), |pixel| pixel[3] > 0), Some([8, 8, 24, 24]));
}

#[test]
fn a_sky_has_its_horizon_in_the_middle_and_exposure_leaves_it_alone() {
    let column = |sky: &str, exposure: f32| {
        let effect = json!({ "version": 1, "camera": {}, "display": { "exposure": exposure, "bloom": 1 }, "backdrop": { "sky": sky } });
        let settings =
            RenderSettings { playback: in_backdrop(&effect), background: Some(Color::WHITE), ..picture(&[0.0]) };
        let image = rendered(&effect, settings);
        [0, 15, 31].map(|y| image.get_pixel(16, y).0)
    };
    let (day, night) = (column("day", 1.0), column("night", 1.0));
    assert!(day[0][2] > day[0][0] + 60 && day[1][0] > day[0][0].max(day[2][0]) + 30, "{day:?}");
    assert!(night.iter().all(|pixel| pixel[2] < 70 && pixel[2] > pixel[0]), "{night:?}");
    assert_eq!(column("day", 3.0), day);
}

#[test]
fn each_fault_has_a_warning_with_its_place_and_the_rest_is_loaded() {
    let models = json!([{ "file": "gone.glb" }, { "animation": "cats" }, { "file": "builtin:manequin" }]);
    let attachments = json!([{ "bone": "hand" }, { "item": "Inner", "bone": "head" }, { "item": 99, "bone": "head" }]);
    let backdrop = json!({ "sky": "image", "image": "crank.bin", "models": models, "attachments": attachments });
    let emitters = json!([{ "type": "group", "timing": { "delay": 1 }, "emitters": [{ "name": "Inner" }] }]);
    let (backdrop, problems) = load(&json!({ "version": 1, "backdrop": backdrop, "emitters": emitters }));
    let expected = [
        ["models[0].file", "gone.glb: no such file"],
        ["models[1].animation", "cast"],
        ["models[2].file", "mannequin"],
        ["backdrop.image", "crank.bin"],
        ["attachments[0]", "no model has a bone called \"hand\""],
        ["attachments[1]", "is in a group"],
        ["attachments[2]", "no longer in the effect"],
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    problems
        .iter()
        .zip(expected)
        .for_each(|(found, words)| assert!(words.iter().all(|word| found.contains(word)), "{found}"));
    assert!(backdrop.model(0).is_none() && backdrop.model(1).is_some());
}
