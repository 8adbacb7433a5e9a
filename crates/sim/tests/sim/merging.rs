//! Batches that many instances share, with the picture kept the same.

use std::sync::Arc;

use crate::support::*;

/// Smoke, a flickering glow and sparks, each one particle a metre wide.
fn fire() -> Arc<Program> {
    let flicker = json!({ "keys": [{ "t": 0, "value": 1 }, { "t": 10, "value": 11 }] });
    let layer = |renderer| burst(1, json!({ "size": 1, "color": "#c08040", "renderer": renderer }));
    let layers = [
        json!({ "blend": "alpha" }),
        json!({ "blend": "additive", "intensity": flicker }),
        json!({ "blend": "additive" }),
    ];
    compile(json!({ "duration": 100, "emitters": layers.map(layer) }))
}

/// Copy `n` has played for `n` tenths of a second.
fn staggered(program: &Arc<Program>, places: impl IntoIterator<Item = [f32; 3]>) -> Vec<Instance> {
    let copy = |(index, place): (u32, [f32; 3])| {
        let mut instance = Instance::new(program).expect("memory");
        instance.teleport(Transform::at(place)).expect("it is in range");
        instance.seek(f64::from(index) / 10.0);
        instance
    };
    (0..).zip(places).map(copy).collect()
}

fn filled(instances: &[Instance], view: View) -> DrawData {
    let mut draw = DrawData::new();
    draw.fill(instances, &view);
    draw
}

/// Each record in the order that it is drawn, with its batch.
fn records(draw: &DrawData) -> impl Iterator<Item = (&Batch, &Particle)> {
    draw.batches()
        .iter()
        .flat_map(move |batch| batch.records.clone().map(move |at| (batch, &draw.particles()[at as usize])))
}

fn linear(channel: f32) -> f32 {
    ((channel + 0.055) / 1.055).powf(2.4)
}

#[test]
fn fifty_staggered_fires_side_by_side_share_their_batches_and_keep_their_light() {
    let places = (0..50_u8)
        .map(|index| [f32::from(index % 10) * 4.0, f32::from(index / 10) * 4.0, -60.0 - f32::from(index) / 50.0]);
    let fires = staggered(&fire(), places);
    let draw = filled(&fires, View::default());
    assert_eq!((draw.batches().len(), draw.particles().len()), (3, 150));
    for (batch, glow) in records(&draw).filter(|(batch, _)| batch.layer().emitter == 1) {
        let intensity = 1.0 + (glow.position[0] / 4.0 + glow.position[1] / 4.0 * 10.0) / 10.0;
        let light = linear(f32::from(glow.color[0]) / 65535.0) * batch.shading.intensity;
        near(light / (linear(192.0 / 255.0) * intensity), 1.0, 1e-3);
        assert_eq!(glow.color[3], u16::MAX);
    }
    let (mut warm, view) = (filled(&fires, View::default()), View::new([18.0, 8.0, -60.5], [1.0, 0.0, 0.0]));
    assert_eq!(allocation_counter::measure(|| warm.fill(&fires, &view)).count_total, 0);
}

#[test]
fn what_overlaps_depends_on_the_projection() {
    let batches = |places: [[f32; 3]; 2], perspective| {
        let mut view = View::default();
        view.perspective = perspective;
        filled(&staggered(&fire(), places), view).batches().len()
    };
    let (on_one_ray, on_one_line) = ([[5.0, 0.0, -10.0], [10.0, 0.0, -20.0]], [[5.0, 0.0, -10.0], [5.0, 0.0, -40.0]]);
    assert_eq!([Some(true), Some(false), None].map(|perspective| batches(on_one_ray, perspective)), [6, 3, 6]);
    assert_eq!([Some(true), Some(false), None].map(|perspective| batches(on_one_line, perspective)), [3, 6, 6]);
}

#[test]
fn in_any_crowd_the_nearer_covers_the_farther_wherever_they_overlap() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let mut place = || [rng.f32() * 30.0 - 15.0, rng.f32() * 10.0, -10.0 - rng.f32() * 40.0];
        let mut all = staggered(&fire(), (0..30).map(|_| place()));
        all.extend(staggered(&fire(), (0..30).map(|_| place())));
        let mut view = View::default();
        view.perspective = Some(true);
        let draw = filled(&all, view);
        let drawn: Vec<_> = records(&draw).map(|(batch, record)| (batch.layer().emitter, record.position)).collect();
        assert!(drawn.len() == 180 && draw.batches().len() < 60, "{}", draw.batches().len());
        for (index, &(layer, [x, y, z])) in drawn.iter().enumerate() {
            for &(later_layer, [later_x, later_y, later_z]) in &drawn[index + 1..] {
                let apart = (x / z - later_x / later_z).abs().max((y / z - later_y / later_z).abs());
                let in_order = (z, layer) < (later_z, later_layer) || (layer > 0 && later_layer > 0);
                assert!(in_order || apart > 0.5 / -z + 0.5 / -later_z, "{:?}", (layer, z, later_layer, later_z));
            }
        }
    }
}

#[test]
fn textures_that_have_scrolled_differently_share_a_batch_and_keep_their_places() {
    let lens = Lens::orthographic(View::default(), [0.0, 1.0, 0.0], 10.0, 100);
    for (scroll, batches) in [([0.3, 0.0], 1), ([0.0, -0.7], 1), ([0.3, 0.2], 5)] {
        let program = compile(alone(burst(1, json!({ "renderer": { "scroll": scroll, "blend": "additive" } }))));
        let all = staggered(&program, (0..5_u8).map(|index| [index.into(), 0.0, -5.0]));
        let [(apart, own), (shared, merged)] = [false, true].map(|on| {
            let (mut draw, mut triangles) = (DrawData::new(), Triangles::new());
            draw.set_particle_scroll(on);
            draw.fill(&all, &lens.view());
            triangles.fill(&draw, &lens).unwrap();
            (draw.batches().len(), triangles.vertices().to_vec())
        });
        assert_eq!((apart, shared, merged.len()), (5, batches, 20));
        for (own, merged) in own.iter().zip(merged) {
            assert_eq!(own.position, merged.position);
            [0, 1].into_iter().for_each(|axis| near(own.uv[axis], merged.uv[axis], 1e-4));
        }
    }
}

#[test]
fn what_reaches_out_from_a_particle_counts_as_overlapping() {
    // Each reaches about 6 m from its particle along X.
    let moving = |modules| with(thrown([-6.0, 0.0, 0.0], [6.0, 0.0, 0.0], modules), json!({ "size": 0.1 }));
    let still = |changes| with(burst(1, json!({ "size": 0.1 })), changes);
    let emitters = [
        still(json!({ "renderer": { "type": "beam", "end": [-6, 0, 0], "blend": "alpha" } })),
        still(json!({ "size_axes": [120, 1, 1] })),
        still(json!({ "size": 4, "renderer": { "pivot": [1, 0] } })),
        with(moving(json!([])), json!({ "renderer": { "facing": "velocity", "stretch": 2 } })),
        with(
            moving(json!([{ "type": "trail", "duration": 1, "blend": "alpha" }])),
            json!({ "renderer": { "type": "none" } }),
        ),
    ];
    for emitter in emitters {
        let program = compile(json!({ "duration": 100, "emitters": [emitter, still(json!({}))] }));
        let batches = |x: f32| {
            let mut pair = staggered(&program, [[0.0, 0.0, -50.0], [x, 0.0, -51.0]]);
            pair.iter_mut().for_each(|instance| instance.seek(1.0));
            filled(&pair, View::default()).batches().len()
        };
        assert_eq!([-5.0, -40.0].map(batches), [4, 2], "{emitter}");
    }
}

#[test]
fn instances_with_several_shards_give_the_list_of_those_with_one() {
    let sorted = json!({ "renderer": { "blend": "alpha", "facing": "velocity" }, "emission": { "rate": 37 },
        "modules": [{ "type": "trail", "blend": "alpha" }] });
    let beams = json!({ "renderer": { "type": "beam", "jitter": 0.2, "blend": "alpha" } });
    let program = compile(json!({ "emitters": [sorted, beams] }));
    let [one, several] = [1, 5].map(|threads| {
        let mut options = Options::default();
        (options.threads, options.particles_per_thread) = (threads, Some(1));
        let copy = |index: u8| {
            let mut instance = Instance::with_options(&program, &options).expect("memory");
            instance.teleport(Transform::at([f32::from(index % 3) * 30.0, 0.0, -60.0 - f32::from(index)])).unwrap();
            instance.seek(3.0 + f64::from(index) / 7.0);
            instance
        };
        filled(&Vec::from_iter((0..6).map(copy)), View::default())
    });
    let ranges =
        |draw: &DrawData| Vec::from_iter(draw.batches().iter().map(|own| (own.layer_index, own.records.clone())));
    assert!(one.batches().len() < 18 && one.particles().len() > 100 && one.strip_points().len() > 1000);
    assert_eq!(ranges(&one), ranges(&several));
    assert!(
        (one.particles(), one.details(), one.strip_points())
            == (several.particles(), several.details(), several.strip_points())
    );
}

#[test]
fn a_keyed_material_is_right_whichever_shard_has_the_particles() {
    let rising = json!({ "keys": [{ "t": 0, "value": 1 }, { "t": 1, "value": 11 }] });
    let ring = burst(1, json!({ "lifetime": 0.9, "renderer": { "intensity": rising } }));
    let unseen = json!({ "renderer": { "type": "none" } });
    let program = compile(json!({ "duration": 1, "looping": true, "emitters": [ring, unseen] }));
    let mut options = Options::default();
    (options.threads, options.particles_per_thread) = (2, Some(1));
    let mut instance = Instance::with_options(&program, &options).unwrap();
    for (time, intensity) in [(0.5, 6.0), (1.3, 4.0), (1.7, 8.0), (2.2, 3.0)] {
        instance.advance_to(time);
        near(draw(&instance).batches()[0].shading.intensity, intensity, 1e-3);
    }
}
