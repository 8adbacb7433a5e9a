//! Colliders that move, turn, grow and jump, and slopes that hold.

use super::*;

const ORIGIN: [f32; 3] = [0.0; 3];

fn collider(changes: Json) -> Json {
    merged(json!({ "type": "collider", "bounce": 0.5, "friction": 0 }), changes)
}

/// Each form of paddle, and how far ahead of its position its face is along +X.
fn paddles() -> [(Json, f32); 5] {
    [
        (json!({ "shape": { "type": "box", "size": [0.1, 2, 2] } }), 0.05),
        (json!({ "shape": { "type": "sphere", "radius": 0.05 } }), 0.05),
        (json!({ "rotation": [0, 0, -90] }), 0.0),
        (json!({ "shape": { "type": "box", "size": [40, 2, 2] }, "hollow": true }), -20.0),
        (json!({ "shape": { "type": "sphere", "radius": 20 }, "hollow": true }), -20.0),
    ]
}

#[test]
fn a_keyed_paddle_of_any_form_hits_at_its_own_speed() {
    for ((paddle, face), speed) in paddles().into_iter().flat_map(|own| [(own.clone(), 12.0), (own, 0.8)]) {
        // Its face reaches the particle at 0.255 s, in the middle of a tick.
        let start = -face - 0.255 * speed;
        let position = keys([(0.0, [start, 0.0, 0.0]), (1.0, [start + speed, 0.0, 0.0])]);
        let modules = json!([collider(merged(paddle, json!({ "position": position })))]);
        for ball in sought(&thrown(ORIGIN, ORIGIN, modules.clone()), 0.5) {
            near(ball.velocity, [1.5 * speed, 0.0, 0.0], 0.003 * speed, &modules);
            near(ball.position, [1.5 * speed * 0.245, 0.0, 0.0], 0.002 * speed, &modules);
        }
    }
}

#[test]
fn a_paddle_that_a_game_moves_hits_at_its_own_speed_at_any_frame_rate() {
    let place = |time: f32| [12.0 * time - 3.05, 0.0, 0.0];
    let paddle = |changes| {
        let mut ball = thrown([3.05, 0.0, 0.0], ORIGIN, json!([collider(merged(paddles()[0].0.clone(), changes))]));
        ball["lifetime"] = 1.into();
        ball
    };
    for fps in [30.0, 60.0, 144.0] {
        let by_parameter = merged(paddle(json!({ "position": bound() })), json!({ "transform": {} }));
        let by_parameter =
            played(&by_parameter, 0.5, fps, |game, time| game.set_parameter("place", &place(time)).unwrap());
        let by_transform =
            played(&paddle(json!({})), 0.5, fps, |game, time| game.set_transform(Transform::at(place(time))).unwrap());
        for ball in by_parameter.into_iter().chain(by_transform) {
            near(ball.velocity, [18.0, 0.0, 0.0], 0.1, fps);
            near(ball.position, [4.5, 0.0, 0.0], 0.05, fps);
        }
    }
}

#[test]
fn a_turning_paddle_and_a_growing_ball_hit_at_the_speed_of_the_place_that_touches() {
    // Half a turn a second about Z: at 2 m it goes at 2π m/s, and it gets to +Y after half a second.
    let rotation = keys([(0.0, [0.0, 0.0, -1.0]), (2.0, [0.0, 0.0, 359.0])]);
    let blade = collider(json!({ "shape": { "type": "box", "size": [5, 0.001, 1] }, "rotation": rotation }));
    for ball in sought(&thrown([0.0, 2.0, 0.0], ORIGIN, json!([blade])), 0.55) {
        near(ball.velocity, [-1.5 * std::f32::consts::TAU, 0.0, 0.0], 0.05, "blade");
    }
    let blade = collider(json!({ "shape": { "type": "box", "size": [5, 0.001, 1] } }));
    let swing = |game: &mut AnyInstance, time: f32| {
        let rotation = glam::Quat::from_rotation_z(std::f32::consts::PI * time).to_array();
        game.set_transform(Transform { rotation, ..Transform::default() }).unwrap();
    };
    for fps in [30.0, 144.0] {
        for ball in played(&thrown([0.0, 2.0, 0.0], ORIGIN, json!([blade])), 0.6, fps, swing) {
            near(ball.velocity, [-1.5 * std::f32::consts::TAU, 0.0, 0.0], 0.05, fps);
        }
    }
    let growing = [
        json!({ "shape": { "type": "sphere", "radius": keys([(0.0, 0.0), (1.0, 8.0)]) } }),
        json!({ "shape": { "type": "box", "size": keys([(0.0, [0.0; 3]), (1.0, [16.0; 3])]) } }),
        json!({ "margin": keys([(0.0, 0.0), (1.0, 8.0)]) }),
    ];
    for changes in growing {
        for ball in sought(&thrown([0.0, 2.04, 0.0], ORIGIN, json!([collider(changes.clone())])), 0.5) {
            near(ball.velocity, [0.0, 12.0, 0.0], 0.05, &changes);
            near(ball.position, [0.0, 2.04 + 12.0 * 0.245, 0.0], 0.02, &changes);
        }
    }
}

#[test]
fn a_jump_is_not_a_speed() {
    let paddle = |position| {
        thrown(ORIGIN, ORIGIN, json!([collider(merged(paddles()[0].0.clone(), json!({ "position": position })))]))
    };
    let side = |time: f32| [if time < 0.25 { -3.0 } else { 3.0 }, 0.0, 0.0];
    let step = json!({ "keys": [{ "t": 0, "value": side(0.0), "interpolation": "step" }, { "t": 0.253, "value": side(1.0) }] });
    let amid_motion =
        keys([(0.0, [-3.0, 0.0, 0.0]), (0.247, [-2.0, 0.0, 0.0]), (0.247, [2.0, 0.0, 0.0]), (1.0, side(1.0))]);
    // Each cycle ends on the far side, having gone round the particle.
    let mut cycling =
        paddle(keys([(0.0, side(0.0)), (0.1, [-3.0, 9.0, 0.0]), (0.2, [3.0, 9.0, 0.0]), (0.305, side(1.0))]));
    cycling["timing"] = json!({ "period": 0.305, "length": 0.1 });
    let mut cycled = instances(&cycling, json!({}))
        .map(|mut instance| {
            instance.seek(0.5);
            instance.read_particles().unwrap()[0]
        })
        .to_vec();
    cycled.extend([sought(&paddle(step), 0.5), sought(&paddle(amid_motion), 0.5)].concat());
    cycled.extend(played(&paddle(bound()), 0.5, 60.0, |game, time| game.set_parameter("place", &side(time)).unwrap()));
    let teleport =
        |game: &mut AnyInstance, time: f32| game.teleport(Transform::at([side(time)[0] + 3.0, 0.0, 0.0])).unwrap();
    cycled.extend(played(&paddle(json!(side(0.0))), 0.5, 60.0, teleport));
    for (case, ball) in cycled.into_iter().enumerate() {
        assert_eq!((ball.position, ball.velocity), (ORIGIN, ORIGIN), "case {}", case / 2);
    }
}

#[test]
fn a_thin_kill_volume_takes_what_it_sweeps_over() {
    let position = keys([(0.0, [-3.1, 0.0, 0.0]), (1.0, [8.9, 0.0, 0.0])]);
    let blade =
        json!({ "type": "kill_volume", "shape": { "type": "box", "size": [0.02, 2, 2] }, "position": position });
    for mut instance in instances(&thrown(ORIGIN, ORIGIN, json!([blade])), json!({})) {
        // It arrives at 0.2575 s.
        let counts = [0.257, 0.258].map(|time| {
            instance.seek(time);
            instance.read_particles().unwrap().len()
        });
        assert_eq!(counts, [1, 0]);
    }
}

#[test]
fn what_sticks_is_carried() {
    let (rise, up) = (keys([(1.0, ORIGIN), (2.0, [0.0, 1.0, 0.0])]), [0.0, 1.0, 0.0]);
    let quarter_turn = keys([(1.0, ORIGIN), (2.0, [0.0, 0.0, 90.0])]);
    let jump = keys([(1.5, ORIGIN), (1.5, [2.0, 1.0, 0.0])]);
    let cases = [
        (json!({ "position": rise }), up),
        (json!({ "position": jump }), [2.0, 1.0, 0.0]),
        (json!({ "shape": { "type": "box" }, "rotation": quarter_turn }), [-0.5, 0.0, 0.0]),
        (json!({ "shape": { "type": "sphere" }, "rotation": quarter_turn, "position": rise }), [-0.5, 1.0, 0.0]),
        (json!({ "shape": { "type": "sphere", "radius": keys([(1.0, 0.5), (2.0, 0.2)]) } }), [0.0, 0.2, 0.0]),
    ];
    for (changes, expected) in cases {
        // The other collider shows that it follows the one that it hit.
        let sticky = collider(merged(changes, json!({ "response": "stick", "id": 9 })));
        let other = collider(json!({ "id": 8, "position": keys([(0.0, [0.0, -9.0, 0.0]), (9.0, [9.0, -9.0, 0.0])]) }));
        for dart in sought(&thrown(up, [0.0, -2.0, 0.0], json!([other, sticky])), 2.5) {
            near(dart.position, expected, MILLIMETRE, &sticky);
            assert_eq!(dart.velocity, ORIGIN);
        }
    }
    let dart = thrown(up, [0.0, -2.0, 0.0], json!([collider(json!({ "response": "stick" }))]));
    let walk = |game: &mut AnyInstance, time: f32| {
        game.set_transform(Transform::at([(time - 1.0).max(0.0), 0.0, 0.0])).unwrap()
    };
    for dart in played(&dart, 2.0, 60.0, walk) {
        near(dart.position, [1.0, 0.0, 0.0], MILLIMETRE, "walking");
        near(dart.velocity, [1.0, 0.0, 0.0], 0.001, "walking");
    }
}

#[test]
fn friction_brings_a_particle_up_to_the_speed_of_a_belt() {
    // It gains μg = 5 m/s² until it has the belt's 2 m/s at 0.4 s, by when it has fallen 0.4 m behind.
    let belt = collider(json!({ "friction": 0.5, "position": keys([(0.0, ORIGIN), (4.0, [8.0, 0.0, 0.0])]) }));
    for parcel in
        sought(&thrown(ORIGIN, ORIGIN, json!([{ "type": "gravity", "acceleration": [0, -10, 0] }, belt])), 3.0)
    {
        near(parcel.velocity, [2.0, 0.0, 0.0], 0.001, "belt");
        near(parcel.position, [5.6, 0.0, 0.0], 0.03, "belt");
    }
}

#[test]
fn a_slope_holds_what_friction_can_and_no_more() {
    let (sine, cosine) = 35_f32.to_radians().sin_cos();
    let tilted = json!({ "rotation": [0, 0, 35] });
    let under = |depth: f32| json!([sine * depth, -cosine * depth, 0.0]);
    let slopes = [
        tilted.clone(),
        merged(tilted.clone(), json!({ "shape": { "type": "box" }, "position": under(0.5) })),
        json!({ "shape": { "type": "sphere", "radius": 2 }, "position": under(2.0) }),
        json!({ "shape": { "type": "sphere", "radius": 2 }, "position": under(-2.0), "hollow": true }),
    ];
    for (slope, (tick_rate, gravity, time)) in
        slopes.iter().flat_map(|own| [(own, (60, 9.81, 30.0)), (own, (240, 1.6, 5.0))])
    {
        let slope = collider(merged(slope.clone(), json!({ "friction": 1 })));
        let pebble = thrown(ORIGIN, ORIGIN, json!([{ "type": "gravity", "acceleration": [0, -gravity, 0] }, slope]));
        for mut instance in instances(&pebble, json!({ "tick_rate": tick_rate })) {
            instance.seek(time);
            near(only_particle(&mut instance).position, ORIGIN, 0.3 * MILLIMETRE, format!("{slope} at {tick_rate}"));
        }
    }
    let slippery = json!([{ "type": "gravity" }, collider(merged(tilted, json!({ "friction": 0.5 })))]);
    for pebble in sought(&thrown(ORIGIN, ORIGIN, slippery), 2.0) {
        near(pebble.velocity, Vec3::new(-cosine, -sine, 0.0) * 9.81 * (sine - 0.5 * cosine) * 2.0, 0.03, "sliding");
    }
}
