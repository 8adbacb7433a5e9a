//! The kernels that take a shorter way for common cases give the bits of the general ones.

use std::sync::Arc;

use crate::support::*;

/// Each record with its layer and its details, in an order that owes nothing to the batches.
pub fn sorted_records(draw: &DrawData, with_colors: bool) -> Vec<(usize, Vec<u32>)> {
    let mut all = Vec::new();
    for batch in draw.batches() {
        let stride = batch.layer().shader.variant.details_per_record();
        for (offset, index) in (batch.records.start as usize..batch.records.end as usize).enumerate() {
            let mut words: [u32; 8] = match batch.layer().geometry {
                motefx_sim::Geometry::Strip { .. } => bytemuck::cast(draw.strip_points()[index]),
                _ => bytemuck::cast(draw.particles()[index]),
            };
            if !with_colors {
                (words[4], words[5]) = (0, words[5] >> 16);
            }
            let details = batch
                .first_detail
                .map_or(&[][..], |first| &draw.details()[first as usize + offset * stride..][..stride]);
            all.push((batch.layer_index, [&words[..], bytemuck::cast_slice(details)].concat()));
        }
    }
    all.sort_unstable();
    all
}

/// Checks that copies which are drawn together have the records that each has alone. Returns how many there are.
pub fn check_together(copies: &[Instance], view: &View) -> usize {
    let mut together = DrawData::new();
    together.fill(copies, view);
    let alone = Vec::from_iter(copies.iter().map(draw));
    // Where their intensities differ, the dimmer are recoloured.
    let batches = || alone.iter().flat_map(DrawData::batches);
    let with_colors = batches()
        .all(|a| batches().all(|b| a.layer_index != b.layer_index || a.shading.intensity == b.shading.intensity));
    let mut wanted = Vec::from_iter(alone.iter().flat_map(|own| sorted_records(own, with_colors)));
    wanted.sort_unstable();
    assert!(sorted_records(&together, with_colors) == wanted);
    wanted.len()
}

#[test]
fn hundreds_of_lone_particles_are_each_where_their_instances_are() {
    let emitter =
        |space| burst(1, json!({ "space": space, "speed": 2, "lifetime": 9, "renderer": { "facing": "plane" } }));
    let program = compile(json!({ "duration": 100, "emitters": [emitter("local"), emitter("world")] }));
    // All at one depth they are packed into their batches, and otherwise ahead.
    for depth_step in [0.0, 0.5] {
        let copy = |index: u16| {
            let (mut instance, along) = (Instance::new(&program).expect("memory"), f32::from(index));
            instance.teleport(Transform::at([along, 0.0, -along * depth_step])).expect("valid");
            instance.seek(f64::from(index) / 128.0);
            instance
        };
        let (copies, mut draw) = (Vec::from_iter((0..300).map(copy)), DrawData::new());
        draw.fill(&copies, &View::default());
        assert_eq!(draw.particles().len(), 600);
        for &Particle { position: [x, y, z], life, .. } in draw.particles() {
            near_point([0.0, y, z], [0.0, 2.0 * x / 128.0, -x * depth_step], 1e-4);
            near(life.into(), x / 128.0 / 9.0 * 65535.0, 1.0);
        }
        assert_eq!(check_together(&copies, &View::default()), 600);
    }
}

#[test]
fn particles_that_are_put_together_to_meet_a_floor_do_as_they_would_in_their_groups() {
    let surfaces =
        [json!({}), json!({ "response": "die" }), json!({ "bounce": 0, "rotation": [0, 0, 20], "friction": 2 })];
    for surface in surfaces {
        let played = |with_ball: bool| {
            let mut effect = fountain(400);
            let modules = effect["emitters"][0]["modules"].as_array_mut().expect("a list");
            modules.push(with(json!({ "type": "collider" }), surface.clone()));
            // Nothing comes near it, but only floors allow the shorter way.
            let ball = json!({ "type": "collider", "shape": { "type": "sphere" }, "position": [0, -500, 0] });
            modules.extend(with_ball.then_some(ball));
            let mut options = Options::default();
            options.event_capacity = 1000;
            let (mut instance, mut events) =
                (Instance::with_options(&compile(effect), &options).expect("memory"), Vec::new());
            play_with(&mut instance, 4.0, 60.0, |instance, _| events.extend_from_slice(instance.events()));
            (instance.particles(), events)
        };
        let (particles, events) = played(false);
        assert!(
            particles.len() > 200 && events.iter().filter(|event| event.kind == EventKind::Collision).count() > 500
        );
        assert!((particles, events) == played(true), "{surface}");
    }
}

#[test]
fn particles_that_lie_still_do_as_they_would_if_they_were_stepped() {
    // A large pool on a floor, a small one, and one that has a heading to keep on a slope.
    let cases = [(200, json!({})), (12, json!({})), (60, json!({ "rotation": [0, 0, 10], "friction": 2 }))];
    for (rate, surface) in cases {
        let played = |may_sleep: bool| {
            let mut effect = fountain(rate);
            let emitter = &mut effect["emitters"][0];
            (emitter["speed"], emitter["renderer"]["facing"]) =
                (1.into(), if rate == 60 { "velocity" } else { "camera" }.into());
            let modules = emitter["modules"].as_array_mut().expect("a list");
            modules.push(with(json!({ "type": "collider", "frame": "emitter" }), surface.clone()));
            // Nothing comes near it, but none can sleep while it moves.
            let keys = json!({ "keys": [{ "t": 0, "value": [0, -500, 0] }, { "t": 5, "value": [0, -600, 0] }] });
            modules.extend(
                (!may_sleep).then(|| json!({ "type": "collider", "shape": { "type": "sphere" }, "position": keys })),
            );
            let (mut instance, mut seen) = (instance(effect), Vec::new());
            let (rotation, moved) = ([0.0, 0.0, 0.2, 0.98], Transform::at([0.0, -0.5, 0.0]));
            // The floor falls away, goes so far that the origin follows, tilts and grows.
            let far = Transform::at([1500.3, -0.5, 0.0]);
            for place in
                [Transform::at([0.0; 3]), moved, far, Transform { rotation, ..far }, Transform { scale: 2.0, ..far }]
            {
                instance.teleport(place).expect("valid");
                let end = instance.time() + 1.3;
                play_with(&mut instance, end, 47.0, |instance, _| {
                    seen.push((instance.particles(), draw(instance).details().to_vec()))
                });
            }
            seen
        };
        let seen = played(true);
        let [before, after] = [59, 60].map(|frame| &seen[frame].0);
        let is_still = |own: &&ParticleState| before.iter().any(|old| (old.id, old.position) == (own.id, own.position));
        assert!(after.iter().filter(is_still).count() > rate as usize / 2, "{rate}");
        assert!(seen == played(false), "{rate}");
    }
}

#[test]
fn trails_that_are_made_a_group_at_a_time_are_those_that_are_made_one_by_one() {
    let strips = |program: &Arc<Program>, threads: usize| {
        // The particles of several shards are taken one by one.
        let mut options = Options::default();
        (options.threads, options.particles_per_thread) = (threads, Some(1));
        let mut instance = Instance::with_options(program, &options).expect("memory");
        let skewed = [1.0, 0.5, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 3.0, 4.0, 5.0, 1.0];
        instance.teleport_matrix(skewed).expect("valid");
        instance.seek(2.71);
        draw(&instance).strip_points().to_vec()
    };
    let trails =
        [("world", json!({})), ("local", json!({ "tile_length": 0.3, "inherit_color": false, "duration": 0.7 }))];
    for ((space, trail), bounces) in trails.into_iter().flat_map(|own| [(own.clone(), false), (own, true)]) {
        let mut effect = fountain(90);
        effect["emitters"][0]["space"] = space.into();
        let trail = with(json!({ "type": "trail", "blend": "alpha" }), trail);
        let floor = bounces.then(|| json!({ "type": "collider", "bounce": 0.5 }));
        effect["emitters"][0]["modules"].as_array_mut().expect("a list").extend([trail].into_iter().chain(floor));
        let program = compile(effect);
        let points = strips(&program, 1);
        assert!(points.len() > 1000 && points == strips(&program, 3), "in {space} space, {bounces}");
    }
}

#[test]
fn an_effect_that_has_stood_still_is_found_wherever_it_goes_next() {
    let emitter = json!({ "transform": { "position": [1, 0, 0] }, "emission": { "rate": 0, "budget": 9 }, "speed": 0 });
    let mut instance = instance(alone(emitter));
    let place = |instance: &mut Instance| {
        instance.advance(0.1);
        (instance.emitter_transform(0).position, instance.depth(&View::new([0.0; 3], [1.0, 0.0, 0.0])))
    };
    (0..3).for_each(|_| assert_eq!(place(&mut instance), ([1.0, 0.0, 0.0], 1.0)));
    // These births move the emitter for a moment.
    instance.emit_from(0, 1, &motefx_sim::EmitFrom::at([50.0, 0.0, 0.0])).expect("valid");
    (0..3).for_each(|_| assert_eq!(place(&mut instance), ([1.0, 0.0, 0.0], 1.0)));
    assert_eq!(instance.particles()[0].position, [51.0, 0.0, 0.0]);
    instance.set_transform(Transform::at([4.0, 0.0, 0.0])).expect("valid");
    (0..3).for_each(|_| assert_eq!(place(&mut instance), ([5.0, 0.0, 0.0], 5.0)));
    instance.shift_origin([-2.0, 0.0, 0.0]).expect("valid");
    (0..3).for_each(|_| assert_eq!(place(&mut instance), ([3.0, 0.0, 0.0], 3.0)));
}

#[test]
fn an_emitter_that_has_had_nothing_to_do_misses_no_birth_death_stop_or_scale() {
    let still = |changes| with(burst(2, json!({ "speed": 0, "size": 1, "lifetime": 3 })), changes);
    let late = still(json!({ "emission": { "bursts": [{ "time": 5, "count": 4 }] } }));
    let last = still(json!({ "timing": { "phase": "stop" }, "lifetime": 0.5 }));
    let mut instance = instance(json!({ "duration": 100, "emitters": [still(json!({})), late, last] }));
    let sizes_at = |instance: &mut Instance, time| {
        play(instance, time, 60.0);
        Vec::from_iter(instance.particles().iter().map(|particle| (particle.emitter, particle.size)))
    };
    assert_eq!(sizes_at(&mut instance, 1.0), [(0, 1.0); 2]);
    instance.teleport(Transform { scale: 2.0, ..Transform::default() }).expect("valid");
    assert_eq!(sizes_at(&mut instance, 2.9), [(0, 1.0); 2]);
    assert_eq!(sizes_at(&mut instance, 4.9), []);
    assert_eq!(sizes_at(&mut instance, 6.0), [(1, 2.0); 4]);
    instance.stop();
    assert_eq!(sizes_at(&mut instance, 6.1)[4..], [(2, 2.0); 2]);
    play(&mut instance, 7.9, 60.0);
    assert!(!instance.is_finished());
    play(&mut instance, 8.1, 60.0);
    assert!(instance.is_finished());
}
