//! Every module and every shape, from the lists that declare them.

use motefx_effect::model::{ModuleKind, Solid, Trigger};
use motefx_effect::param::Choice;

use super::*;

/// What makes a module use all its fields, where its defaults do not.
fn changes(tag: &str) -> Json {
    let curve = json!([{ "t": 0, "value": 0.5 }, { "t": 0.4, "value": 1.2 }, { "t": 1, "value": 0.7 }]);
    match tag {
        "gravity" => json!({ "acceleration": { "min": [0, -2, 0], "max": [1, -1, 0.5] } }),
        "wind" => json!({ "grip": { "min": 0.5, "max": 20 } }),
        "noise" | "curl_noise" => json!({ "octaves": 2, "scale": 3, "axes": [1, 0.5, 0.8], "curve": curve }),
        "attractor" => json!({ "position": [3, 4, 0], "strength": 2, "range": 4, "frame": "effect" }),
        "vortex" => json!({ "position": [3, 0, 0], "swirl": 1, "pull": -0.5, "lift": 0.5, "range": 3 }),
        "tangential_acceleration" => json!({ "position": [3, 0, 0], "curve": curve }),
        "orbit" => json!({ "outward": 0.2, "range": 2, "radius": curve }),
        "thrust" | "damping" | "velocity_over_life" => json!({ "curve": curve }),
        "speed_limit" => json!({ "limit": { "min": 0.3, "max": 1 }, "curve": curve }),
        "force" => {
            json!({ "acceleration": { "min": [-3, 0, 0], "max": [3, 2, 1] }, "redraw": true, "range": 2, "own_axes": true })
        }
        "path" => {
            let points = [0, 1, 2, 3].map(|n| json!({ "position": { "min": [n, n % 2, 0], "max": [n, 2, 1] } }));
            json!({ "points": points, "spread": 0.2, "radius": 0.3, "spin": 90, "radius_curve": curve })
        }
        "size_over_life" => {
            json!({ "curve": { "min": curve, "max": [{ "t": 0, "value": 2 }, { "t": 1, "value": 0 }] } })
        }
        "collider" | "kill_volume" => json!({ "position": [0, 1.5, 0], "hollow": true }),
        "vector_field" => json!({ "field": "builtin:sphere", "resolution": 8, "outside": "extend", "curve": curve }),
        "sub_emitter" => json!({ "emitter": "Child", "count": 3, "inherit_velocity": 0.5 }),
        _ => json!({}),
    }
}

#[test]
fn every_module_gives_the_same_particles() {
    let plain = at_two_seconds(json!([spray(json!({}))]));
    assert_same(&plain, "no module");
    assert!(plain[0].iter().any(|particle| particle.age > 2.0));
    for module in ModuleKind::VARIANTS {
        let own = merged(json!({ "type": module.tag }), changes(module.tag));
        let mut emitters = vec![spray(json!({ "modules": [own] }))];
        emitters.extend((module.tag == "sub_emitter").then(|| spray(json!({ "name": "Child" }))));
        let particles = at_two_seconds(emitters.into());
        assert_same(&particles, module.tag);
        // The first three show only in pictures, and this game has no colliders.
        assert!(
            particles[0] != plain[0] || ["trail", "custom_data", "light", "game_colliders"].contains(&module.tag),
            "{} did nothing",
            module.tag
        );
    }
}

#[test]
fn steady_forces_give_the_same_paths_in_the_world_and_in_local_space() {
    let modules = json!([{ "type": "gravity" }, { "type": "wind", "grip": 0.7 }]);
    let emitters = ["world", "local"].map(|space| spray(json!({ "space": space, "modules": modules })));
    assert_same(&at_two_seconds(json!(emitters)), "steady forces");
}

#[test]
fn every_shape_gives_the_same_places() {
    for shape in Shape::VARIANTS {
        let fills: &[Json] = match shape.tag {
            "point" | "line" | "mesh" | "image" => &[json!({})],
            "circle" | "cylinder" => &[json!({ "inner_radius": 0.2 }), json!({ "fill": "surface", "arc": 200 })],
            _ => &[json!({}), json!({ "fill": "surface" })],
        };
        let launches = [
            json!({}),
            json!({ "spacing": "even", "steps": 7, "spread": 25 }),
            json!({ "flat": true, "spread": 25 }),
            json!({ "aim": "given", "direction": [1, 2, 3] }),
        ];
        let emitters = fills.iter().flat_map(|fill| {
            let own = merged(json!({ "type": shape.tag }), fill.clone());
            launches.iter().map(move |launch| spray(json!({ "shape": own, "launch": launch })))
        });
        let file = json!({ "emitters": emitters.collect::<Vec<_>>() });
        assert_same(&after(file, |instance| instance.seek(0.207)), shape.tag);
    }
}

#[test]
fn every_trigger_gives_the_same_children_and_grandchildren() {
    for trigger in Trigger::Death.variants() {
        let link = json!({
            "type": "sub_emitter", "emitter": "Child", "trigger": trigger.tag, "rate": 3, "probability": 0.8,
            "count": if trigger.tag == "death" { 70 } else { 2 },
            "inherit_velocity": 0.5, "inherit_color": true, "inherit_size": true, "align": true,
        });
        let onward = json!({ "type": "sub_emitter", "emitter": "Grandchild", "count": 1 });
        let particles = at_two_seconds(json!([
            spray(json!({ "modules": [link, merged(json!({ "type": "collider" }), changes("collider"))] })),
            spray(json!({ "name": "Child", "lifetime": 0.31, "modules": [onward], "launch": { "spacing": "even" } })),
            spray(json!({ "name": "Grandchild", "lifetime": 0.23, "space": "local" })),
        ]));
        assert_same(&particles, trigger.tag);
        assert!(particles[1].iter().any(|particle| particle.emitter == 2), "{}", trigger.tag);
    }
}

/// The mean and the deviation of the positions along each axis, and the mean speed.
fn statistics(particles: &[ParticleState]) -> [Vec3; 3] {
    let mean = |of: &dyn Fn(&ParticleState) -> Vec3| particles.iter().map(of).sum::<Vec3>() / particles.len() as f32;
    let middle = mean(&|particle| particle.position.into());
    let spread =
        mean(&|particle| (Vec3::from(particle.position) - middle).map(|offset| offset * offset)).map(f32::sqrt);
    [middle, spread, mean(&|particle| Vec3::from(particle.velocity).abs())]
}

#[test]
fn every_collider_gives_the_same_statistics() {
    for solid in Solid::VARIANTS {
        let obstacle = |response| json!({ "type": "collider", "shape": { "type": solid.tag }, "response": response, "rotation": [5, 0, 8] });
        let walls = match solid.tag {
            "sphere" => json!({ "type": "sphere", "radius": 2.5 }),
            "box" => json!({ "type": "box", "size": [4, 5, 4] }),
            "mesh" => json!({ "type": "mesh", "mesh": "builtin:sphere", "size": 5, "resolution": 16 }),
            _ => json!({ "type": solid.tag }),
        };
        let room =
            json!({ "type": "collider", "shape": walls, "hollow": true, "bounce": 0.9, "position": [0, 1.5, 0] });
        let emitters = ["bounce", "stick", "die"].map(|response| {
            spray(json!({
                "emission": { "rate": 500 }, "speed": { "min": 1, "max": 6 }, "transform": { "position": [0, 1, 0] },
                "modules": [{ "type": "gravity" }, obstacle(response), room],
            }))
        });
        let [cpu, gpu] = at_two_seconds(json!(emitters));
        for emitter in 0..3 {
            let [cpu, gpu]: [Vec<_>; 2] =
                [&cpu, &gpu].map(|all| all.iter().filter(|own| own.emitter == emitter).copied().collect());
            assert!(cpu.len() > 100 && cpu.len().abs_diff(gpu.len()) <= cpu.len() / 100, "{}", solid.tag);
            for (cpu, gpu) in statistics(&cpu).into_iter().zip(statistics(&gpu)) {
                assert!(cpu.distance(gpu) < 0.02 * (1.0 + cpu.length()), "{} {emitter}: {cpu} and {gpu}", solid.tag);
            }
        }
    }
}
