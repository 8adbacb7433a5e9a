use crate::support::*;

const ORIGIN: [f32; 3] = [0.0; 3];

/// A module that does nothing but take away the closed form.
fn stepped() -> Value {
    json!({ "type": "noise", "strength": 0 })
}

#[test]
fn gravity_drag_and_wind_follow_the_closed_form_stepped_or_not() {
    let (velocity, gravity, wind) = (Vec3::new(3.0, 8.0, -1.0), Vec3::new(0.0, -9.81, 0.0), Vec3::new(2.0, 0.0, 1.0));
    for (drag, grip) in [(0.0, 0.0), (0.001, 0.0), (0.5, 0.0), (1.0, 2.0), (200.0, 0.0)] {
        let forces = vec![
            json!({ "type": "gravity" }),
            json!({ "type": "drag", "coefficient": drag }),
            json!({ "type": "wind", "velocity": wind.to_array(), "grip": grip }),
        ];
        let (k, t, push) = (drag + grip, 1.0037_f64, (gravity + wind * grip as f32).as_dvec3());
        let expected = match k > 0.0 {
            true => push / k * t + (velocity.as_dvec3() - push / k) * (1.0 - (-k * t).exp()) / k,
            false => velocity.as_dvec3() * t + push * t * t / 2.0,
        };
        near_point(one_at(thrown(ORIGIN, velocity.into(), json!(forces)), t).position, expected.as_vec3(), 3e-5);
        near_point(
            one_at(thrown(ORIGIN, velocity.into(), json!([forces, vec![stepped()]].concat())), t).position,
            expected.as_vec3(),
            5e-4,
        );
    }
}

#[test]
fn a_keyed_force_is_integrated() {
    let ramp = json!({ "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 2, "value": [12, 0, 0] }] });
    near_point(
        one_at(thrown(ORIGIN, ORIGIN, json!([{ "type": "gravity", "acceleration": ramp }])), 2.0).position,
        [8.0, 0.0, 0.0],
        0.002,
    );
}

#[test]
fn a_random_force_is_drawn_once_for_each_particle() {
    let modules = json!([{ "type": "gravity", "acceleration": { "min": [0, -4, 0], "max": [2, -2, 0] } }]);
    let particles = particles_at(alone(burst(4000, json!({ "modules": modules }))), 1.0);
    particles.iter().for_each(|particle| near_point(particle.position, Vec3::from(particle.velocity) / 2.0, 1e-4));
    near(mean(particles.iter().map(|particle| particle.velocity[1])), -3.0, 0.03);
    near(mean(particles.iter().map(|particle| (particle.velocity[0] - 1.0) * (particle.velocity[1] + 3.0))), 0.0, 0.02);
}

#[test]
fn an_attractor_holds_a_circular_orbit() {
    // At its range the pull is halved, to v² / r.
    let pull = json!([{ "type": "attractor", "frame": "effect", "position": ORIGIN, "strength": 9, "range": 2 }]);
    let angle = 3.0_f32 / 2.0 * 8.0;
    near_point(
        one_at(thrown([2.0, 0.0, 0.0], [0.0, 3.0, 0.0], pull), 8.0).position,
        [2.0 * angle.cos(), 2.0 * angle.sin(), 0.0],
        0.01,
    );
}

#[test]
fn radial_and_tangential_acceleration_and_thrust_push_the_right_way() {
    let after = |velocity, module: Value, time| one_at(thrown([0.0, 0.0, 100.0], velocity, json!([module])), time);
    let around = |kind: &str| json!({ "type": kind, "frame": "effect", "acceleration": 4 });
    near_point(after(ORIGIN, around("radial_acceleration"), 1.0).position, [0.0, 0.0, 102.0], 1e-3);
    near_point(after(ORIGIN, around("tangential_acceleration"), 0.5).position, [0.5, 0.0, 100.0], 1e-3);
    near_point(
        after([1.0, 0.0, 0.0], json!({ "type": "thrust", "acceleration": 4 }), 1.0).position,
        [3.0, 0.0, 100.0],
        1e-3,
    );
    near_point(
        after([2.0, 0.0, 0.0], json!({ "type": "thrust", "acceleration": -4 }), 2.0).position,
        [0.5, 0.0, 100.0],
        1e-3,
    );
}

#[test]
fn a_vortex_swirls_pulls_and_lifts() {
    let vortex = json!([{ "type": "vortex", "frame": "effect", "swirl": 2, "pull": 4, "lift": 6, "range": 50 }]);
    near_point(one_at(thrown([50.0, 0.0, 0.0], ORIGIN, vortex), 0.1).velocity, [-0.2, 0.3, -0.1], 1e-3);
}

#[test]
fn an_orbit_turns_widens_and_spirals_in() {
    let orbit = |changes| json!([with(json!({ "type": "orbit", "frame": "effect", "speed": 90 }), changes)]);
    let at = |changes, time| one_at(thrown([2.0, 1.0, 0.0], ORIGIN, orbit(changes)), time);
    near_point(at(json!({}), 1.0).position, [0.0, 1.0, -2.0], 1e-4);
    near(Vec3::from(at(json!({}), 1.0).velocity).length(), std::f32::consts::PI, 1e-3);
    near_point(at(json!({ "outward": 0.5 }), 2.0).position, [-3.0, 1.0, 0.0], 1e-3);
    near_point(at(json!({ "range": 2 }), 2.0).position, [0.0, 1.0, -2.0], 1e-3);
    near_point(
        at(json!({ "radius": [{ "t": 0, "value": 1 }, { "t": 1, "value": 0 }] }), 8.0).position,
        [0.4, 1.0, 0.0],
        1e-3,
    );
}

#[test]
fn speed_and_velocity_over_life_are_integrated() {
    // Over the ten seconds of life the first falls from 1 to 0, and the second rises from 0 to 1.
    near_point(
        one_at(thrown(ORIGIN, [2.0, 0.0, 0.0], json!([{ "type": "speed_over_life" }])), 5.0).position,
        [7.5, 0.0, 0.0],
        1e-3,
    );
    near_point(
        one_at(thrown(ORIGIN, ORIGIN, json!([{ "type": "velocity_over_life", "velocity": [0, 0, 4] }])), 5.0).position,
        [0.0, 0.0, 5.0],
        1e-3,
    );
}

#[test]
fn a_speed_limit_gives_a_terminal_speed() {
    let falling = one_at(
        thrown(
            ORIGIN,
            ORIGIN,
            json!([{ "type": "gravity", "acceleration": [0, -10, 0] }, { "type": "speed_limit", "limit": 5 }]),
        ),
        2.0,
    );
    near_point(falling.velocity, [0.0, -5.0, 0.0], 1e-4);
    near(falling.position[1], -(1.25 + 7.5), 0.002);
}

#[test]
fn damping_stops_a_particle_after_v_squared_over_two_a() {
    let stopped = one_at(thrown(ORIGIN, [6.0, 0.0, 0.0], json!([{ "type": "damping", "deceleration": 4 }])), 3.0);
    near_point(stopped.position, [4.5, 0.0, 0.0], 1e-3);
    near_point(stopped.velocity, ORIGIN, 1e-6);
}

fn cloud(module: Value, time: f64) -> Vec<ParticleState> {
    particles_at(
        alone(burst(8000, json!({ "shape": { "type": "box", "size": [40, 40, 40] }, "modules": [module] }))),
        time,
    )
}

#[test]
fn noise_has_the_stated_strength_and_no_bias() {
    for octaves in [1, 3] {
        let particles = cloud(json!({ "type": "noise", "strength": 3, "octaves": octaves }), 1.0 / 60.0);
        let pushes: Vec<_> = particles.iter().map(|particle| Vec3::from(particle.velocity) * 60.0).collect();
        near(mean(pushes.iter().map(|push| push.length_squared())).sqrt(), 3.0, 0.15);
        for axis in 0..3 {
            near(mean(pushes.iter().map(|push| push[axis])), 0.0, 0.1);
            near(mean(pushes.iter().map(|push| push[axis].powi(2))).sqrt(), 3.0_f32.sqrt(), 0.7);
        }
    }
}

#[test]
fn curl_noise_flows_and_has_no_divergence() {
    let curl = json!([{ "type": "curl_noise", "speed": 1, "scale": 4 }]);
    let flow = |place: Vec3| Vec3::from(one_at(thrown(place.into(), ORIGIN, curl.clone()), 1.0 / 60.0).velocity);
    let mut steepest = 0.0_f32;
    for place in [Vec3::new(0.3, 0.7, -0.2), Vec3::new(-1.1, 0.4, 1.3), Vec3::new(1.9, -1.5, 0.6)] {
        let slopes = [0, 1, 2].map(|axis| {
            (flow(place + Vec3::AXES[axis] * 0.02)[axis] - flow(place - Vec3::AXES[axis] * 0.02)[axis]) / 0.04
        });
        near(slopes.iter().sum(), 0.0, 0.01);
        steepest = slopes.iter().fold(steepest, |most, slope| most.max(slope.abs()));
    }
    assert!(steepest > 0.1);
}

#[test]
fn wanderers_roam_while_their_swarm_goes_straight() {
    let swarm = burst(3000, json!({ "speed": 2, "modules": [{ "type": "wander", "reach": [0.5, 0.5, 0.5] }] }));
    let strays: Vec<_> =
        particles_at(alone(swarm), 8.0).iter().map(|bee| Vec3::from(bee.position) - Vec3::Y * 16.0).collect();
    assert!(strays.iter().all(|stray| stray.abs().max_element() <= 1.001));
    (0..3).for_each(|axis| near(mean(strays.iter().map(|stray| stray[axis])), 0.0, 0.03));
    // Each end of the stray has a variance of (0.68² + 0.32²) * 8/15 * reach².
    near(mean(strays.iter().map(|stray| stray.x * stray.x)), 2.0 * 0.5648 * 8.0 / 15.0 * 0.25, 0.015);
}

#[test]
fn a_managed_effect_homes_on_a_target_that_the_game_moves() {
    let target = json!({ "parameter": "target" });
    let homing = json!({ "type": "homing", "frame": "world", "position": target, "speed": 8, "acceleration": 100, "turn_rate": 1440 });
    let seeker = burst(1, json!({ "lifetime": 60, "speed": 0, "modules": [homing] }));
    let parameters = json!([{ "name": "target", "type": "vector", "default": [0, 0, 0] }]);
    let program = compile(json!({ "duration": 60, "parameters": parameters, "emitters": [seeker] }));
    let mut manager = Manager::default();
    let handle = manager.play(&program, &Play::at(Transform::at([10.0, 0.0, 0.0]))).unwrap();
    for frame in 1..=300 {
        manager.get_mut(handle).unwrap().set_parameter("target", &[14.0, frame as f32 / 30.0, 0.0]).unwrap();
        manager.update(1.0 / 60.0, &[]);
    }
    // Within its arrival of 1 m it goes at 8 times its distance, so at 2 m/s it settles a quarter of a metre behind.
    let [x, y, _] = manager.instance(handle).unwrap().particles()[0].position;
    near(x, 14.0, 0.001);
    near(y, 9.75, 0.02);
}
