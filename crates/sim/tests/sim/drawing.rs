use glam::Quat;

use crate::support::*;

fn xs(points: &[StripPoint]) -> Vec<f32> {
    points.iter().map(|point| point.position[0]).collect()
}

#[test]
fn records_hold_what_the_particles_are() {
    let mut spray = instance(fountain(700));
    spray.seek(3.0031);
    let (draw, mut particles) = (draw(&spray), spray.particles());
    let mut records = draw.particles().to_vec();
    records.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    particles.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    assert_eq!(
        (records.len(), draw.batches().len(), draw.batches()[0].records.len()),
        (particles.len(), 1, particles.len())
    );
    for (record, particle) in records.iter().zip(&particles) {
        assert_eq!((record.position, record.size, record.color), (particle.position, particle.size, [u16::MAX; 4]));
        near((f32::from(record.rotation) / 65536.0 * 360.0 - particle.rotation + 540.0).rem_euclid(360.0), 180.0, 0.01);
        near(f32::from(record.life) / 65535.0, 1.0 - particle.size / 0.2, 1e-4);
    }
}

#[test]
fn blended_particles_go_from_far_to_near_and_ties_go_by_id() {
    for count in [100, 5000] {
        let draw = draw_at(alone(burst(count, json!({ "shape": { "type": "box" } }))), 1.0);
        assert!(draw.particles().is_sorted_by(|a, b| a.position[2] <= b.position[2]));
        assert_eq!(draw.particles().len(), count as usize);
    }
    // All at one depth, with deaths that shuffle the slots. The newest is the lowest.
    let jet = |sort: &str| json!({ "emission": { "rate": 400 }, "shape": { "angle": 0 }, "lifetime": { "min": 0.2, "max": 2 }, "renderer": { "sort": sort } });
    let heights =
        |sort| draw_at(alone(jet(sort)), 5.0).particles().iter().map(|record| record.position[1]).collect::<Vec<_>>();
    assert!(heights("auto").is_sorted_by(|a, b| a > b) && heights("newest_on_top").is_sorted_by(|a, b| a > b));
    assert!(heights("oldest_on_top").is_sorted() && !heights("none").is_sorted());
}

#[test]
fn the_sorted_list_is_the_same_after_playing_and_seeking() {
    let (mut played, mut sought) = (instance(fireworks()), instance(fireworks()));
    play(&mut played, 9.01, 60.0);
    sought.seek(9.01);
    let (played, sought) = (draw(&played), draw(&sought));
    assert_eq!(
        (played.particles(), played.details(), played.strip_points()),
        (sought.particles(), sought.details(), sought.strip_points())
    );
}

#[test]
fn emitters_draw_by_order_and_then_as_listed() {
    let ordered = |order: i32| burst(1, json!({ "renderer": { "order": order } }));
    let draw = draw_at(json!({ "emitters": [ordered(2), ordered(0), ordered(0)] }), 0.0);
    let list: Vec<_> =
        draw.batches().iter().map(|batch| (batch.layer().material.order, batch.layer().emitter)).collect();
    assert_eq!(list, [(0.0, 1), (0.0, 2), (2.0, 0)]);
}

#[test]
fn many_instances_share_one_sorted_batch() {
    let program = compile(alone(burst(3, json!({}))));
    let placed = (0..200).map(|index| {
        let mut instance = Instance::new(&program).unwrap();
        instance.set_transform(Transform::at([0.0, 0.0, (index * 37 % 200) as f32])).unwrap();
        instance.advance(0.1);
        instance
    });
    let (instances, mut draw): (Vec<_>, _) = (placed.collect(), DrawData::new());
    draw.fill(&instances, &View::default());
    assert_eq!((draw.batches().len(), draw.particles().len()), (1, 600));
    assert!(draw.particles().is_sorted_by(|a, b| a.position[2] <= b.position[2]));
}

#[test]
fn a_flipbook_plays_by_life_or_by_rate() {
    let frame = |flipbook: Value, time| {
        let flipbook = with(json!({ "columns": 8, "rows": 6 }), flipbook);
        f32::from(draw_at(alone(burst(1, json!({ "renderer": { "flipbook": flipbook } }))), time).particles()[0].frame)
            / 65536.0
            * 48.0
    };
    near(frame(json!({}), 10.0 * 7.5 / 48.0), 7.5, 0.002);
    near(frame(json!({}), 9.99999), 48.0, 0.002);
    near(frame(json!({ "frame_rate": 20 }), 3.0), 12.0, 0.002);
    assert_eq!(frame(json!({ "cycles": 0, "first_frame": 17 }), 3.0).floor(), 17.0);
    let stills = json!({ "renderer": { "flipbook": { "columns": 3, "rows": 1, "cycles": 0, "random_start": true } } });
    let frames: Vec<_> = draw_at(alone(burst(3000, stills)), 1.0)
        .particles()
        .iter()
        .map(|record| f32::from(record.frame) / 65536.0 * 3.0)
        .collect();
    assert!(frames.iter().all(|frame| frame.fract() < 0.001));
    near(mean(frames), 1.0, 0.05);
}

#[test]
fn details_hold_the_velocity_the_axis_or_the_plane() {
    let detail = |changes| draw_at(alone(burst(1, changes)), 1.0).details()[0].orientation;
    assert_eq!(detail(json!({ "speed": 3, "renderer": { "type": "line" } })), [0.0, 3.0, 0.0, 0.0]);
    assert_eq!(detail(json!({ "renderer": { "facing": "axis", "axis": [2, 0, 0] } })), [1.0, 0.0, 0.0, 0.0]);
    let lying = Quat::from_array(detail(json!({ "renderer": { "facing": "plane" } })));
    near_point(lying * Vec3::Z, Vec3::Y, 1e-5);
    let tumbled = Quat::from_array(detail(
        json!({ "tilt": [20, 0, 0], "tumble": [10, 45, 70], "renderer": { "facing": "plane", "axis": [0, 0, 1] } }),
    ));
    let expected = Quat::from_rotation_z(70_f32.to_radians())
        * Quat::from_rotation_y(45_f32.to_radians())
        * Quat::from_rotation_x(30_f32.to_radians());
    assert!(tumbled.abs_diff_eq(expected, 1e-5));
}

#[test]
fn a_trail_reaches_back_its_duration_and_runs_out_after_death() {
    let comet = with(
        thrown([5.0, 0.0, 0.0], [2.0, 0.0, 0.0], json!([{ "type": "trail", "duration": 0.5, "segments": 5 }])),
        json!({ "lifetime": 2.004 }),
    );
    for (time, head, tail) in [(0.013, 5.026, 5.0), (0.3, 5.6, 5.0), (1.207, 7.414, 6.414), (2.3, 9.008, 8.6)] {
        let draw = draw_at(alone(comet.clone()), time);
        let (points, places) = (draw.strip_points(), xs(draw.strip_points()));
        near(places[0], head, 1e-4);
        near(places[places.len() - 1], tail, 1e-4);
        assert!(places.is_sorted_by(|a, b| a > b) && places.len() <= 7);
        assert_eq!((points[0].ends, points[points.len() - 1].ends), (StripPoint::FIRST, StripPoint::LAST));
        points.iter().for_each(|point| near(point.width, 0.2 * (1.0 - point.u), 1e-6));
    }
    assert_eq!(draw_at(alone(comet), 2.51).batches().len(), 0);
}

#[test]
fn a_trail_starts_at_its_birth_point_in_a_reused_slot() {
    let emitter = json!({ "emission": { "rate": 30 }, "transform": { "position": [50, 0, 0] }, "shape": { "angle": 0 }, "lifetime": 0.2, "modules": [{ "type": "trail" }] });
    let mut jet = instance(alone(emitter));
    play_with(&mut jet, 3.0, 144.0, |jet, _| {
        assert!(
            draw(jet)
                .strip_points()
                .iter()
                .all(|point| point.position[0] == 50.0 && (-1e-6..0.2001).contains(&point.position[1]))
        );
    });
    assert!(draw(&jet).strip_points().len() > 50);
}

#[test]
fn a_ribbon_joins_by_birth_number_with_stretched_or_tiled_uvs() {
    let ribbon = |tile: f32| {
        let emitter = json!({
            "emission": { "rate": 20 }, "launch": { "aim": "given", "direction": [1, 0, 0] }, "lifetime": { "min": 0.5, "max": 2 },
            "renderer": { "type": "ribbon", "tile_length": tile },
        });
        draw_at(alone(emitter), 5.0).strip_points().to_vec()
    };
    let (stretched, tiled) = (ribbon(0.0), ribbon(0.5));
    assert!(stretched.len() > 15 && xs(&stretched).is_sorted());
    assert_eq!((stretched[0].u, stretched[stretched.len() - 1].u), (0.0, 1.0));
    tiled.iter().for_each(|point| near(point.u, point.position[0] / 0.5, 1e-4));
}

#[test]
fn a_beam_zigzags_to_an_end_that_the_game_moves() {
    let beam =
        json!({ "type": "beam", "frame": "world", "end": { "parameter": "target" }, "segments": 20, "jitter": 0.25 });
    let mut bolt = instance(
        json!({ "parameters": [{ "name": "target", "type": "vector" }], "emitters": [burst(1, json!({ "renderer": beam }))] }),
    );
    bolt.set_transform(Transform::at([1.0, 0.0, 0.0])).unwrap();
    bolt.set_parameter("target", &[11.0, 0.0, 0.0]).unwrap();
    bolt.advance(0.1);
    let points = draw(&bolt).strip_points().to_vec();
    assert_eq!((points.len(), points[0].position, points[20].position), (21, [1.0, 0.0, 0.0], [11.0, 0.0, 0.0]));
    let furthest = points.iter().map(|point| point.position[1].abs().max(point.position[2].abs())).fold(0.0, f32::max);
    assert!((0.05..=0.25).contains(&furthest));
    bolt.advance(0.1);
    assert_ne!(draw(&bolt).strip_points()[10].position, points[10].position);
}

#[test]
fn scrolling_wraps_and_closes_in_a_seamless_loop() {
    let effect = |seamless| json!({ "duration": 2, "seamless": seamless, "emitters": [burst(1, json!({ "renderer": { "scroll": [0.3, 0] } }))] });
    near(draw_at(effect(false), 36_001.0).batches()[0].shading.texture_offset[0], 0.7, 1e-3);
    near(draw_at(effect(true), 1.0).batches()[0].shading.texture_offset[0], 0.5, 1e-6);
}

#[test]
fn sorting_hides_that_playing_and_seeking_fill_the_slots_differently() {
    for (sort, equal) in [("none", false), ("depth", true)] {
        let mut effect = fountain(300);
        effect["emitters"][0]["renderer"]["sort"] = sort.into();
        let mut played = instance(effect.clone());
        play(&mut played, 9.0, 60.0);
        assert_eq!(draw(&played).particles() == draw_at(effect, 9.0).particles(), equal, "{sort}");
    }
}
