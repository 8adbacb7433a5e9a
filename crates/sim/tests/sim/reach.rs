//! The radius that an effect stays within. Random effects are held to theirs in random_effects.rs.

use crate::support::*;

fn reach(changes: Value) -> f32 {
    instance(alone(burst(1, with(json!({ "speed": 6, "lifetime": 2, "renderer": { "type": "point" } }), changes))))
        .reach()
}

#[test]
fn it_is_as_far_as_a_particle_can_go() {
    let (e, drag) = (std::f32::consts::E, json!({ "type": "drag", "coefficient": 0.5 }));
    let cases = [
        (json!({}), 12.0),
        (
            json!({ "transform": { "position": [3, 0, 4], "scale": 2 }, "shape": { "type": "sphere", "radius": 1 } }),
            31.0,
        ),
        (json!({ "modules": [{ "type": "gravity", "acceleration": [0, 10, 0] }] }), 32.0),
        (json!({ "modules": [drag] }), 12.0 * (1.0 - 1.0 / e)),
        (json!({ "modules": [{ "type": "gravity" }, { "type": "speed_limit", "limit": 1.5 }] }), 3.0),
        (json!({ "speed": 0, "modules": [{ "type": "wind", "velocity": [4, 0, 0], "grip": 0.5 }] }), 8.0 / e),
        (json!({ "speed": 0, "lifetime": 100, "modules": [{ "type": "wander", "reach": [0.5, 0, 0] }] }), 1.0),
        (json!({ "modules": [{ "type": "orbit", "speed": 720 }] }), 12.0),
        (json!({ "modules": [{ "type": "path", "radius": 0.5 }] }), 14.5),
        (json!({ "modules": [{ "type": "force", "acceleration": [0, 10, 0] }, { "type": "radial_velocity" }] }), 34.0),
        (json!({ "modules": [{ "type": "speed_limit", "limit": 1.5, "softness": 100 }] }), 12.0),
        (json!({ "size": 2, "renderer": { "type": "billboard" } }), 12.0 + 2_f32.sqrt()),
        (json!({ "renderer": { "type": "line", "stretch": 0.5 } }), 15.0),
    ];
    for (changes, expected) in cases {
        near(reach(changes), expected, expected * 0.005);
    }
}

#[test]
fn it_follows_parameters_and_children() {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "inherit_velocity": 0.5 });
    let parent =
        burst(1, json!({ "speed": { "value": 2, "parameter": "power" }, "lifetime": 1, "size": 0, "modules": [link] }));
    let child = burst(1, json!({ "name": "Child", "speed": 1, "lifetime": 3, "size": 0 }));
    let mut effect = instance(json!({ "parameters": [{ "name": "power" }], "emitters": [parent, child] }));
    near(effect.reach(), 2.0 + 2.0 * 3.0, 0.02);
    effect.set_parameter("power", &[2.0]).unwrap();
    near(effect.reach(), 4.0 + 3.0 * 3.0, 0.02);
}

#[test]
fn it_is_infinite_where_the_file_sets_no_bound() {
    let keys = json!({ "keys": [{ "t": 0, "value": [0, -1, 0] }, { "t": 1, "value": [0, 1, 0] }] });
    assert_eq!(reach(json!({ "renderer": { "type": "beam", "frame": "world" } })), f32::INFINITY);
    assert_eq!(reach(json!({ "modules": [{ "type": "collider", "position": keys }] })), f32::INFINITY);
    assert!(reach(json!({ "modules": [{ "type": "collider" }] })) < 12.5);
}

#[test]
fn it_holds_an_orbit_whose_mixed_radius_dips_through_nothing() {
    let dipping = json!([{ "t": 0, "value": 4, "interpolation": "back_out" }, { "t": 1, "value": 0 }]);
    let radius = json!({ "min": dipping, "max": [{ "t": 0, "value": 0.1 }] });
    let orbit = json!([{ "type": "orbit", "outward": 1, "radius": radius }]);
    let mut effect =
        instance(alone(burst(100, json!({ "shape": { "type": "circle" }, "lifetime": 2, "modules": orbit }))));
    effect.seek(1.99);
    let furthest = effect.particles().iter().map(|own| Vec3::from(own.position).length()).fold(0.0, f32::max);
    assert!(furthest > 100.0 && furthest <= effect.reach(), "{furthest} and {}", effect.reach());
}
