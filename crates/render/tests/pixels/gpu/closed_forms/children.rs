//! Children that are attached to a parent particle, or that inherit its frame at birth.

use glam::Quat;

use super::*;

/// One still point of size 1 that lives for 10 s.
pub fn dot(name: &str, changes: Json) -> Json {
    one(merged(json!({ "name": name, "size": 1 }), changes), json!({ "type": "point" }))
}

pub fn burst(count: u32) -> Json {
    json!({ "bursts": [{ "count": count }] })
}

pub fn of(particles: &[ParticleState], emitter: usize) -> Vec<ParticleState> {
    particles.iter().filter(|particle| particle.emitter == emitter).copied().collect()
}

fn on_both(file: Json) -> [AnyInstance; 2] {
    let program = compile(file);
    [Instance::new(&program).unwrap().into(), on_gpu(&SIMULATOR, &program)]
}

/// What each simulator has after a seek.
pub fn state(file: Json, time: f64) -> [Vec<ParticleState>; 2] {
    on_both(file).map(|mut instance| {
        instance.seek(time);
        instance.read_particles().unwrap()
    })
}

/// The same, once it is seen that playing gives just that, that no birth was dropped, and that the simulators agree.
#[track_caller]
pub fn followed(file: Json, time: f64) -> [Vec<ParticleState>; 2] {
    let both = on_both(file).map(|mut instance| {
        (0..(time * 13.0) as u32).for_each(|frame| instance.advance_to(f64::from(frame) / 13.0));
        instance.advance_to(time);
        let played = instance.read_particles().unwrap();
        if let Some(cpu) = instance.on_cpu() {
            assert!((0..cpu.program().emitters().len()).all(|emitter| cpu.stats(emitter).dropped == 0));
            assert!(played.iter().all(|particle| Vec3::from(particle.position).length() <= cpu.reach()));
        }
        instance.restart();
        instance.seek(time);
        assert!(played == instance.read_particles().unwrap(), "a seek differs from play");
        played
    });
    assert_same(&both, "the effect");
    both
}

fn attach(child: &str, changes: Json) -> Json {
    merged(json!({ "type": "sub_emitter", "emitter": child, "trigger": "birth", "count": 1, "attach": true }), changes)
}

/// It rises at 2 m/s, turns at 90 degrees a second about Z, and grows from 1 m by 1 m a second.
fn parent(lifetime: f32, link: Json) -> Json {
    let growth =
        json!({ "type": "size_over_life", "curve": [{ "t": 0, "value": 1 }, { "t": 1, "value": 1.0 + lifetime }] });
    dot(
        "Parent",
        merged(
            moving([3.0, 0.0, 0.0], [0.0, 2.0, 0.0]),
            json!({ "spin": 90, "lifetime": lifetime, "modules": [growth, link] }),
        ),
    )
}

fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

#[test]
fn each_part_of_the_frame_is_taken_never_at_birth_or_always() {
    const WAYS: [(&str, f32); 3] = [("never", 0.0), ("birth", 0.5), ("always", 1.407)];
    let child = merged(moving([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), json!({ "size": 0.5, "timing": { "delay": 0.5 } }));
    for case in 0..27 {
        let [position, rotation, scale] = [case % 3, case / 3 % 3, case / 9].map(|way| WAYS[way]);
        let ways = json!({ "own_clock": true, "inherit_position": position.0, "inherit_rotation": rotation.0, "inherit_scale": scale.0 });
        let origin = if position.0 == "never" { Vec3::ZERO } else { Vec3::new(3.0, 2.0 * position.1, 0.0) };
        let expected = origin + about_z(90.0 * rotation.1) * Vec3::new(1.0, 0.907, 0.0) * (1.0 + scale.1);
        // With nothing to follow, attaching makes no difference.
        let attachments =
            if [position.0, rotation.0, scale.0].contains(&"always") { &[true][..] } else { &[true, false] };
        for &attached in attachments {
            let link = attach("Child", merged(ways.clone(), json!({ "attach": attached })));
            for particles in followed(json!({ "emitters": [parent(4.0, link), dot("Child", child.clone())] }), 1.407) {
                near(particles[1].position, expected, 2.0 * MILLIMETRE, &ways);
                assert!((particles[1].size - 0.5 * (1.0 + scale.1)).abs() < 1e-3, "{ways}");
            }
        }
    }
}

#[test]
fn an_attached_child_has_the_velocity_that_its_frame_gives_it() {
    let child = dot("Child", json!({ "transform": { "position": [1, 0, 0] } }));
    for particles in
        followed(json!({ "emitters": [parent(4.0, attach("Child", json!({}))), child] }), 1.0 + 1.0 / 120.0)
    {
        let turn = about_z(90.75);
        near(
            particles[1].velocity,
            Vec3::Y * 2.0 + turn * Vec3::Y * std::f32::consts::FRAC_PI_2,
            0.005,
            "its velocity",
        );
        assert_eq!(particles[1].size, 1.0);
    }
}

#[test]
fn gravity_points_down_in_a_frame_that_is_turned() {
    let child = dot(
        "Child",
        json!({ "modules": [{ "type": "gravity", "acceleration": [0, -2, 0] }, { "type": "force", "acceleration": [6, 0, 0] }] }),
    );
    for space in ["world", "local"] {
        let turned = json!({ "space": space, "rotation": 60, "transform": { "rotation": [0, 0, 30] }, "modules": [attach("Child", json!({}))] });
        for particles in followed(json!({ "emitters": [dot("Parent", turned), child] }), 1.5) {
            // The force is along the frame's X, which points up.
            near(particles[1].position, [0.0, 4.5, 0.0], MILLIMETRE, space);
        }
    }
}

#[test]
fn moons_of_moons_circle_their_own_parents_while_others_come_and_go() {
    let circling = |name: &str, radius: f32, speed: f32, more: &[Json]| {
        let modules = [&[json!({ "type": "orbit", "axis": [0, 0, 1], "speed": speed })], more].concat();
        let shape = json!({ "type": "circle", "radius": radius, "fill": "surface" });
        dot(name, json!({ "shape": shape, "launch": { "flat": true, "spacing": "even" }, "modules": modules }))
    };
    let link = |child: &str| attach(child, json!({ "end_with_parent": true }));
    let planets =
        json!({ "emission": { "rate": 40 }, "lifetime": { "min": 0.2, "max": 1.5 }, "modules": [link("Moon")] });
    let planets = dot("Planet", merged(moving([0.0; 3], [0.0, 0.0, 2.0]), planets));
    let emitters = [planets, circling("Moon", 1.0, 90.0, &[link("Rock")]), circling("Rock", 0.25, -180.0, &[])];
    for particles in followed(json!({ "looping": true, "emitters": emitters }), 4.007) {
        let counts = [0, 1, 2].map(|emitter| of(&particles, emitter).len());
        assert!(counts[0] > 20 && counts == [counts[0]; 3], "{counts:?}");
        for rock in of(&particles, 2) {
            let age = rock.age as f32;
            let expected = Vec3::Z * 2.0 * age + about_z(90.0 * age) * Vec3::X + about_z(-180.0 * age) * Vec3::X * 0.25;
            near(rock.position, expected, MILLIMETRE, age);
        }
    }
}

#[test]
fn children_play_on_where_their_parent_died_or_end_with_it() {
    let splash = json!({ "type": "sub_emitter", "emitter": "Splash", "count": 1 });
    let child = dot("Child", json!({ "transform": { "position": [1, 0, 0] }, "modules": [splash] }));
    for ends in [false, true] {
        let emitters = [
            parent(1.005, attach("Child", json!({ "end_with_parent": ends }))),
            child.clone(),
            dot("Splash", json!({})),
        ];
        for particles in followed(json!({ "emitters": emitters }), 2.0) {
            let (emitter, age) = if ends { (2, 0.995) } else { (1, 2.0) };
            assert!(particles.len() == 1 && particles[0].emitter == emitter && (particles[0].age - age).abs() < 1e-5);
            near(particles[0].position, Vec3::new(3.0, 2.01, 0.0) + about_z(90.45) * Vec3::X, MILLIMETRE, ends);
        }
    }
}

#[test]
fn children_fade_with_their_parent_and_stretch_along_its_axes() {
    let fade = json!({ "type": "opacity_over_life", "curve": [{ "t": 0, "value": 1 }, { "t": 1, "value": 0 }] });
    let link = attach("Child", json!({ "follow_color": true, "inherit_scale": "always" }));
    let parent =
        dot("Parent", json!({ "color": "#ff3300", "size_axes": [2, 3, 4], "lifetime": 2, "modules": [fade, link] }));
    let child = dot("Child", json!({ "transform": { "position": [1, 1, 1] }, "opacity": 0.5 }));
    for particles in followed(json!({ "emitters": [parent, child] }), 0.51) {
        assert!(Vec4::from(particles[1].color).distance(Vec4::new(1.0, 0.2, 0.0, 0.3725)) < 1e-3, "{particles:?}");
        near(particles[1].position, [2.0, 3.0, 4.0], 1e-5, "its offset");
    }
}

#[test]
fn children_keep_to_their_parent_however_the_game_moves_the_effect() {
    for space in ["world", "local"] {
        let parent = merged(parent(4.0, attach("Child", json!({}))), json!({ "space": space }));
        let child = dot("Child", json!({ "transform": { "position": [1, 0, 0] } }));
        for mut instance in on_both(json!({ "emitters": [parent, child] })) {
            // It goes far enough for the simulation to move its origin.
            play(&mut instance, 1.0, 47.0, |instance, time| {
                instance.set_transform(Transform { scale: 2.0, ..Transform::at([0.0, 0.0, 1500.0 * time]) }).unwrap();
            });
            let particles = instance.read_particles().unwrap();
            let depth = if space == "local" { 1500.0 } else { 0.0 };
            near(particles[0].position, [6.0, 4.0, depth], 0.01, space);
            near(particles[1].position, [6.0, 6.0, depth], 0.01, space);
            assert!((particles[1].size - 2.0).abs() < 1e-4);
        }
    }
}

/// Two parents, 2 m apart, that rise from y = -1 at 2 m/s.
fn pair_with(link: Json, child: Json, time: f64) -> [Picture; 2] {
    let launch = json!({ "spacing": "even", "aim": "given" });
    let pair =
        json!({ "emission": burst(2), "shape": { "type": "line", "length": 2 }, "launch": launch, "modules": [link] });
    let pair = dot("Pair", merged(moving([0.0, -1.0, 0.0], [0.0, 2.0, 0.0]), pair));
    pictures_of(&[pair, merged(child, json!({ "name": "Child" }))], time)
}

#[track_caller]
fn assert_lit(picture: &Picture, lit: &[[f32; 2]], dark: &[[f32; 2]]) {
    for (places, is_lit) in [(lit, true), (dark, false)] {
        for &[x, y] in places {
            let [red, ..] = picture.at((128.0 + 64.0 * x) as u32, (128.0 - 64.0 * y) as u32);
            assert_eq!(red > 0.5, is_lit, "{red} at {x}, {y}");
        }
    }
}

#[test]
fn each_parent_has_a_ribbon_of_its_own() {
    let ribbon = one(json!({ "emission": { "rate": 20 }, "size": 0.2 }), json!({ "type": "ribbon" }));
    let on_clock = attach("Child", json!({ "attach": false, "own_clock": true }));
    let on_path = attach("Child", json!({ "attach": false, "trigger": "path", "rate": 20 }));
    for link in [on_clock, on_path] {
        for picture in pair_with(link, ribbon.clone(), 1.01) {
            let between: Vec<_> = (-30..30).map(|step| [0.0, step as f32 / 20.0]).collect();
            assert_lit(&picture, &[[-1.0, -0.45], [-1.0, 0.85], [1.0, -0.45], [1.0, 0.85]], &between);
        }
    }
}

#[test]
fn an_attached_childs_trail_lies_where_it_has_been_in_the_world() {
    let trail = json!({ "type": "trail", "duration": 2, "texture": null, "width": [{ "t": 0, "value": 1 }], "tint": [{ "t": 0, "color": "#fff" }] });
    let child = dot("Child", json!({ "transform": { "position": [0.5, 0, 0] }, "size": 0.2, "modules": [trail] }));
    for picture in pair_with(attach("Child", json!({})), child, 1.0) {
        assert_lit(
            &picture,
            &[[-0.5, -0.9], [-0.5, 0.9], [1.5, -0.9], [1.5, 0.0]],
            &[[0.5, 0.0], [-1.0, 0.0], [1.5, 1.2]],
        );
    }
}

#[test]
fn an_attached_beam_ends_in_its_parents_frame() {
    let beam =
        one(json!({ "size": 0.2 }), json!({ "type": "beam", "frame": "emitter", "end": [0.8, 0, 0], "jitter": 0 }));
    for picture in pair_with(attach("Child", json!({})), beam, 1.0) {
        assert_lit(
            &picture,
            &[[-0.9, 1.0], [-0.3, 1.0], [1.1, 1.0], [1.7, 1.0]],
            &[[0.0, 1.0], [0.9, 0.5], [1.9, 1.0]],
        );
    }
}

#[test]
fn an_attached_quad_turns_and_stretches_with_its_parent() {
    let link = attach("Child", json!({ "inherit_scale": "always" }));
    let parent = dot("Parent", json!({ "spin": 45, "size_axes": [3, 0.25, 1], "modules": [link] }));
    let child = one(json!({ "name": "Child", "size": 1 }), json!({ "facing": "plane", "axis": [0, 0, 1] }));
    for picture in pictures_of(&[parent, child], 1.0) {
        assert_lit(&picture, &[[0.95, 0.95], [-0.95, -0.95]], &[[0.3, -0.3], [1.0, 0.0], [1.2, 1.2]]);
    }
}
