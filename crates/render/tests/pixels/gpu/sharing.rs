//! Many instances of one program, in shared buffers and dispatches.

use std::sync::atomic::{AtomicUsize, Ordering};

use motefx_render::{AnyDrawData, DispatchWatcher};
use motefx_sim::{GamePoint, View};

use super::pictures::{assert_alike, picture};
use super::*;
use crate::support::{Shot, card};

#[derive(Debug, Default)]
struct Dispatches(AtomicUsize);

impl DispatchWatcher for Dispatches {
    fn dispatched(&self, _: &mut wgpu::ComputePass, _: motefx_sim::gpu::Task) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// It uses every kind of buffer: a game's points, a child with a cap, a sorted layer with details, a trail and a splat.
fn varied() -> Arc<Program> {
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 3 });
    let trail = json!({ "type": "trail", "texture": null, "duration": 0.2 });
    compile(json!({ "emitters": [
        spray(json!({
            "launch": { "points": {} }, "modules": [{ "type": "noise" }],
            "renderer": { "type": "billboard", "texture": null, "facing": "velocity" },
        })),
        spray(json!({ "modules": [link, trail] })),
        spray(json!({
            "name": "Child", "emission": { "cap": 200 }, "renderer": { "type": "point", "blend": "additive", "intensity": 0.2 },
        })),
    ] }))
}

#[test]
fn instances_that_join_and_leave_a_page_each_keep_their_own_particles_and_picture() {
    let (program, mut data) = (varied(), AnyDrawData::new());
    let mut all = [Vec::new(), Vec::new()];
    for frame in 0..12_u8 {
        // The page grows three times while they play, and the last takes the place of one that has left.
        for (instances, mut new) in
            all.iter_mut().zip(if frame % 2 == 0 { Vec::from(both(&program)) } else { Vec::new() })
        {
            new.set_seed(frame.into());
            new.teleport(Transform::at([f32::from(frame) / 4.0 - 1.2, -1.0, f32::from(frame) / 9.0])).unwrap();
            new.set_points(&[GamePoint::at([0.0, f32::from(frame) / 10.0, 0.0])]).unwrap();
            instances.push(new);
        }
        for instances in &mut all {
            if frame == 9 {
                instances.remove(1);
            }
            // They take different numbers of ticks, and some none.
            (0..).zip(&mut *instances).for_each(|(place, own)| own.advance(f64::from((place + frame) % 3) * 0.021));
            data.fill(instances, &View::default());
        }
    }
    let [on_cpu, on_gpu] = &mut all;
    for (cpu, gpu) in on_cpu.iter_mut().zip(on_gpu) {
        assert_same(&[cpu.read_particles().unwrap(), gpu.read_particles().unwrap()], "in a page");
    }
    // So few pixels that the points are splatted.
    let shot = Shot { size: [40; 2], ..Shot::of([card("#fff", [0.0; 3], 1.0)]) };
    assert_alike(&all.map(|mut instances| picture(&mut instances, &shot)), "a page");
}

#[test]
fn more_instances_take_no_more_dispatches_until_a_page_is_full() {
    let dispatches = Arc::new(Dispatches::default());
    let (simulator, mut data) = (SIMULATOR.clone().with_watcher(dispatches.clone()), AnyDrawData::new());
    let counts = [2, 256, 258].map(|count| {
        let emitter = spray(json!({ "emission": { "rate": 600 }, "lifetime": 0.1, "renderer": { "texture": null } }));
        let program = compile(json!({ "emitters": [merged(emitter, json!({ "modules": [{ "type": "light" }] }))] }));
        let mut instances: Vec<_> = (0..count).map(|_| on_gpu(&simulator, &program)).collect();
        instances.iter_mut().for_each(|instance| instance.advance(0.01));
        data.fill(&mut instances, &View::default());
        assert!(data.layers().count() == count && instances[count - 1].fallback().is_none());
        dispatches.0.swap(0, Ordering::Relaxed)
    });
    // Zeroing, spawning, packing and finding the lights.
    assert_eq!(counts, [4, 4, 8]);
}

#[test]
fn each_instance_of_several_pages_has_its_own_lights() {
    let lit = |count: u32| spray(json!({ "modules": [{ "type": "light", "count": count }] }));
    let programs = [json!([lit(2), lit(3)]), json!([lit(1)])].map(|emitters| compile(json!({ "emitters": emitters })));
    let (mut all, mut data) = ([Vec::new(), Vec::new()], AnyDrawData::new());
    for seed in 0..7 {
        for (instances, mut new) in all.iter_mut().zip(both(&programs[seed as usize % 2])) {
            new.set_seed(seed);
            instances.push(new);
        }
    }
    let [cpu, gpu] = all.map(|mut instances| {
        instances.reverse();
        let mut frames = Vec::new();
        // The second frame leaves out the first of a page, and one in the middle of it.
        for shown in [vec![0, 1, 2, 3, 4, 5, 6], vec![0, 1, 3, 4]] {
            instances.iter_mut().for_each(|instance| instance.advance(0.3));
            let chosen = instances.iter_mut().enumerate().filter(|(place, _)| shown.contains(place));
            data.fill(chosen.map(|(_, instance)| instance), &View::default());
            let mut lights = data.lights().to_vec();
            lights.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
            frames.extend(lights);
        }
        frames
    });
    assert!(cpu.len() == gpu.len() && cpu.len() > 15, "{} and {}", cpu.len(), gpu.len());
    for (cpu, gpu) in cpu.iter().zip(&gpu) {
        assert!(Vec3::from(cpu.position).distance(gpu.position.into()) < MILLIMETRE, "{cpu:?} is not {gpu:?}");
    }
}

#[test]
fn an_instance_has_the_same_bits_alone_and_in_a_page() {
    let program = varied();
    let played = |instance: &mut AnyInstance| {
        instance.seek(0.11);
        instance.read_particles().unwrap()
    };
    let mut first = on_gpu(&SIMULATOR, &program);
    let alone = played(&mut first);
    assert!(!alone.is_empty() && alone == played(&mut on_gpu(&SIMULATOR, &program)));
}
