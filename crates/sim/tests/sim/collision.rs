use crate::support::*;

fn collider(changes: Value) -> Value {
    with(json!({ "type": "collider", "friction": 0 }), changes)
}

fn gravity() -> Value {
    json!({ "type": "gravity", "acceleration": [0, -10, 0] })
}

fn events(emitter: Value, time: f64) -> Vec<Event> {
    let mut options = Options::default();
    options.event_capacity = 4096;
    let (mut instance, mut events) =
        (Instance::with_options(&compile(alone(emitter)), &options).expect("memory"), Vec::new());
    play_with(&mut instance, time, 60.0, |instance, _| events.extend(instance.events()));
    events
}

#[test]
fn a_bounce_returns_to_the_height_of_its_restitution_squared() {
    // It falls 5 m in 1 s, leaves at 6 m/s, and peaks 0.6 s later.
    let ball = thrown([0.0, 5.0, 0.0], [1.0, 0.0, 0.0], json!([gravity(), collider(json!({ "bounce": 0.6 }))]));
    near_point(one_at(ball, 1.6).position, [1.6, 1.8, 0.0], 0.003);
}

#[test]
fn friction_stops_a_slide_after_v_squared_over_two_mu_g() {
    let puck = with(
        thrown([0.0; 3], [4.0, 0.0, 0.0], json!([gravity(), collider(json!({ "friction": 0.4 }))])),
        json!({ "spin": 90 }),
    );
    let (early, late) = (one_at(puck.clone(), 2.0), one_at(puck, 5.0));
    near_point(late.position, [2.0, 0.0, 0.0], 0.04);
    assert_eq!((early.position, early.rotation), (late.position, late.rotation));
}

#[test]
fn at_any_speed_the_contact_is_on_the_surface() {
    let solids = [
        (json!({ "type": "plane" }), 0.0),
        (json!({ "type": "sphere", "radius": 0.01 }), 0.01),
        (json!({ "type": "box", "size": [1, 0.002, 1] }), 0.001),
    ];
    for (shape, top) in solids {
        for speed in [1.0, 100.0, 5000.0] {
            let bullet = thrown(
                [0.0, 1.234, 0.0],
                [0.0, -speed, 0.0],
                json!([collider(json!({ "shape": shape, "response": "stick" }))]),
            );
            near_point(one_at(bullet.clone(), 3.0).position, [0.0, top, 0.0], 1e-3);
            let hits = events(bullet, 3.0);
            assert_eq!((hits.len(), hits[0].kind), (1, EventKind::Collision));
            near_point(hits[0].position, [0.0, top, 0.0], 1e-3);
            near_point(hits[0].normal, Vec3::Y, 1e-4);
        }
    }
}

#[test]
fn a_tilted_plane_and_a_sphere_reflect() {
    let mirror = collider(json!({ "rotation": [0, 0, 45], "bounce": 1 }));
    near_point(
        one_at(thrown([0.0, 2.0, 0.0], [0.0, -2.0, 0.0], json!([mirror])), 2.0).position,
        [-2.0, 0.0, 0.0],
        1e-3,
    );
    let ball = collider(json!({ "shape": { "type": "sphere", "radius": 1.0 }, "margin": 0.414_213_5, "bounce": 1 }));
    near_point(one_at(thrown([1.0, 3.0, 0.0], [0.0, -2.0, 0.0], json!([ball])), 2.0).position, [3.0, 1.0, 0.0], 1e-3);
}

#[test]
fn nothing_escapes_a_container_or_enters_a_solid() {
    let spray = |modules| {
        burst(500, json!({ "shape": { "type": "point" }, "speed": { "min": 1, "max": 300 }, "modules": modules }))
    };
    let room = collider(json!({ "shape": { "type": "box", "size": [4, 4, 4] }, "hollow": true, "bounce": 0.9 }));
    let globe = collider(json!({ "shape": { "type": "sphere", "radius": 2 }, "hollow": true, "bounce": 0.9 }));
    let pillar = collider(json!({ "shape": { "type": "box", "size": [1, 9, 1] }, "position": [1, 0, 1] }));
    for time in [0.1, 0.5, 3.0] {
        for particle in particles_at(alone(spray(json!([gravity(), room, pillar]))), time) {
            let place = Vec3::from(particle.position);
            assert!(
                place.abs().max_element() <= 2.0 && (place.x - 1.0).abs().max((place.z - 1.0).abs()) >= 0.5,
                "{place}"
            );
        }
        assert!(
            particles_at(alone(spray(json!([gravity(), globe]))), time + 0.004).iter().all(|particle| Vec3::from(
                particle.position
            )
            .length()
                <= 2.0)
        );
    }
}

#[test]
fn dying_on_a_collider_happens_at_the_moment_of_contact() {
    let drop = thrown([0.0, 1.005, 0.0], [0.0, -1.0, 0.0], json!([collider(json!({ "response": "die" }))]));
    assert_eq!([1.004, 1.006].map(|time| particles_at(alone(drop.clone()), time).len()), [1, 0]);
    assert_eq!(
        events(drop, 2.0).iter().map(|event| event.kind).collect::<Vec<_>>(),
        [EventKind::Collision, EventKind::Death]
    );
}

#[test]
fn a_kill_volume_takes_what_enters_and_what_is_born_in_it() {
    let sphere = json!({ "type": "kill_volume", "shape": { "type": "sphere", "radius": 1 } });
    let passing = thrown([0.0, 50.0, 0.0], [0.0, -1000.0, 0.0], json!([sphere]));
    let deaths = events(passing, 1.0);
    assert_eq!((deaths.len(), deaths[0].kind), (1, EventKind::Death));
    near_point(deaths[0].position, Vec3::Y, 1e-3);
    for (volume, share) in [
        (sphere.clone(), 7.0 / 8.0),
        (with(sphere, json!({ "hollow": true })), 1.0 / 8.0),
        (json!({ "type": "kill_volume" }), 0.5),
    ] {
        let cloud = burst(20_000, json!({ "shape": { "type": "sphere", "radius": 2 }, "modules": [volume] }));
        near(particles_at(alone(cloud), 0.0).len() as f32 / 20_000.0, share, 0.01);
    }
}

#[test]
fn a_resting_particle_reports_no_more_collisions() {
    let hits = events(thrown([0.0, 1.0, 0.0], [0.0; 3], json!([gravity(), collider(json!({ "bounce": 0.5 }))])), 5.0);
    // It lands at 4.5 m/s, and halves that down to the 0.25 m/s that counts as resting.
    assert!((4..=6).contains(&hits.len()), "{}", hits.len());
}

/// Sparks among a swinging blade and a sticky ball that grows and jumps, drawn along their velocity and with trails.
fn workshop() -> Value {
    let keys = |from: Value, to: Value| json!({ "keys": [{ "t": 0, "value": from }, { "t": 1.3, "value": to }] });
    let blade = json!({ "shape": { "type": "box", "size": [4, 0.1, 4] }, "rotation": keys(json!([0, 0, -40]), json!([0, 0, 200])) });
    let ball = json!({ "type": "sphere", "radius": keys(json!(0.2), json!(0.7)) });
    let ball = json!({ "shape": ball, "response": "stick", "position": keys(json!([-1, 2, 0]), json!([1, 2, 0])) });
    json!({ "duration": 1.305, "emitters": [{
        "emission": { "rate": 200 },
        "transform": { "position": [0, 1, 0], "scale": keys(json!(1), json!(2)) },
        "shape": { "type": "point" },
        "speed": 3,
        "modules": [gravity(), collider(blade), collider(ball), { "type": "trail" }],
        "renderer": { "type": "billboard", "facing": "velocity" },
    }] })
}

#[test]
fn among_moving_colliders_seeking_equals_playing_at_any_vector_width() {
    let mut sought = instance(workshop());
    sought.seek(6.123);
    for (fps, vector_bits) in [(7.0, None), (60.0, Some(128)), (144.0, None)] {
        let mut options = Options::default();
        options.vector_bits = vector_bits;
        let mut played = Instance::with_options(sought.program(), &options).expect("memory");
        play(&mut played, 6.123, fps);
        assert_eq!(played.hash(), sought.hash(), "at {fps} frames a second");
    }
}

#[test]
fn a_moving_paddle_reports_the_place_where_it_touched() {
    let position = json!({ "keys": [{ "t": 0, "value": [0, -3.06, 0] }, { "t": 1, "value": [0, 8.94, 0] }] });
    for response in ["bounce", "stick", "die"] {
        let paddle = collider(json!({ "position": position, "response": response }));
        let hit = events(thrown([0.0; 3], [0.0; 3], json!([paddle])), 0.5)[0];
        near_point(hit.position, [0.0; 3], 1e-3);
        near_point(hit.normal, Vec3::Y, 1e-4);
    }
}

#[test]
fn only_what_needs_more_state_pays_for_it() {
    let bytes = |changes: Value| {
        let held =
            |count| instance(alone(burst(count, with(json!({ "speed": 1 }), changes.clone())))).allocated_bytes();
        (held(3200) - held(1600)) / 1600
    };
    let (arrow, dies) = (json!({ "type": "billboard", "facing": "velocity" }), collider(json!({ "response": "die" })));
    assert_eq!(bytes(json!({ "renderer": arrow, "modules": [gravity(), { "type": "drag" }] })), 40);
    let stepped = bytes(json!({ "modules": [gravity(), dies] }));
    assert_eq!(bytes(json!({ "modules": [gravity(), dies], "renderer": arrow })), stepped);
    assert_eq!(bytes(json!({ "modules": [collider(json!({ "response": "stick" }))] })), stepped);
    assert_eq!(bytes(json!({ "modules": [collider(json!({}))], "renderer": arrow })), stepped + 12);
}
