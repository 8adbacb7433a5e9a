//! Time, a game's input, and editing.

use motefx_render::AnyDrawData;
use motefx_sim::View;

use super::*;
use crate::support::small_device;

/// Keys, a parameter, a budget, a cap, a stop phase and children.
fn busy(strength: f32) -> Json {
    let path = json!({ "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 1.5, "value": [2, 0, 1] }] });
    let sizes = json!({ "keys": [{ "t": 0, "value": 0.1 }, { "t": 1, "value": 0.4 }] });
    let colors = json!({ "keys": [{ "t": 0, "color": "#ff0000" }, { "t": 1, "color": "#0000ff" }] });
    let curve = json!([{ "t": 0, "value": 1 }, { "t": 1, "value": 1.0 - strength / 4.0 }]);
    json!({ "duration": 1.5, "parameters": [{ "name": "heat" }], "emitters": [
        spray(json!({
            "emission": { "rate": { "value": 20.0 + 300.0 * strength, "parameter": "heat" }, "budget": 60, "per_metre": 4 },
            "transform": { "position": path }, "inherit_velocity": strength / 2.0, "launch": { "spread": 10.0 * strength },
            "lifetime": { "min": 0.4, "max": 0.7 }, "size": sizes,
            "color": colors, "renderer": { "type": "billboard", "texture": null },
            "modules": [
                { "type": "noise", "strength": strength, "scale": 1.0 + strength, "octaves": 1 + strength as u32 },
                { "type": "size_over_life", "curve": curve },
                { "type": "trail", "duration": 0.1 + strength / 8.0 },
                { "type": "sub_emitter", "emitter": "Child", "count": 2 + 20 * strength as u32 },
            ],
        })),
        spray(json!({ "name": "Child", "lifetime": { "min": 0.1, "max": 0.4 } })),
        spray(json!({ "emission": { "rate": 200, "cap": 15 }, "lifetime": 0.5 })),
        spray(json!({ "timing": { "phase": "stop" }, "lifetime": 0.5 })),
    ] })
}

fn play(instance: &mut AnyInstance, until: f64, fps: f64) {
    while instance.time() + 1.0 / fps < until {
        instance.advance(1.0 / fps);
    }
    instance.advance_to(until);
}

#[test]
fn playing_twice_and_seeking_give_the_same_bits() {
    let [mut cpu, mut gpu] = both(&compile(busy(0.5)));
    cpu.seek(2.31);
    play(&mut gpu, 2.31, 60.0);
    let first = gpu.read_particles().unwrap();
    assert_same(&[cpu.read_particles().unwrap(), first.clone()], "playing");
    gpu.restart();
    assert_eq!(gpu.read_particles().unwrap(), []);
    play(&mut gpu, 2.31, 23.0);
    assert!(gpu.read_particles().unwrap() == first);
    gpu.seek(1000.0);
    while !gpu.seek_within(2.31, 2000) {
        assert_eq!(gpu.read_particles().unwrap(), []);
    }
    assert!(gpu.read_particles().unwrap() == first);
}

#[test]
fn drawing_each_frame_changes_no_particle() {
    // With no order and no children, a frame's last step is done by the kernel that writes its records.
    let modules = json!([{ "type": "noise", "scale": 3 }, { "type": "kill_volume" }]);
    let emitter = spray(json!({ "modules": modules, "renderer": { "type": "point", "blend": "additive" } }));
    let [mut cpu, mut gpu] = both(&compile(json!({ "emitters": [emitter] })));
    let mut data = AnyDrawData::new();
    for frame in 0..=200 {
        gpu.advance_to(f64::from(frame) * 0.011);
        if frame % 5 != 1 {
            data.fill([&mut gpu], &View::default());
        }
    }
    cpu.seek(2.2);
    assert_same(&[cpu, gpu].map(|mut instance| instance.read_particles().unwrap()), "drawn");
}

#[test]
fn a_games_input_has_the_same_effect() {
    let mut both = both(&compile(busy(0.5)));
    for frame in 0..90 {
        for instance in &mut both {
            instance.set_transform(Transform::at([0.3 + frame as f32 * 0.02, -0.2, 0.1])).unwrap();
            match frame {
                0 => instance.set_seed(99),
                10 => instance.set_parameter("heat", &[0.4]).unwrap(),
                20 => instance.emit(0, 500).unwrap(),
                30 => instance.set_density(0.6),
                70 => instance.stop(),
                _ => {}
            }
            instance.advance(0.0171);
        }
        if frame % 11 == 1 {
            assert_same(&both.each_mut().map(|instance| instance.read_particles().unwrap()), "input");
            assert_eq!(both[0].read_stats(), both[1].read_stats());
        }
    }
    assert!(!both[1].is_finished() && both[1].read_stats().unwrap()[0].dropped > 0);
    play(&mut both[1], 5.0, 30.0);
    assert!(both[1].is_finished());
}

#[test]
fn a_distant_time_gives_the_same_particles() {
    assert_same(&after(busy(0.5), |instance| instance.seek(86_400.013)), "a day later");
}

#[test]
fn the_dead_do_not_come_back_when_times_wrap() {
    // Times wrap after 11,930.5 s. The last emitter could live so long that long steps are played, and not sought.
    let link = json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 4 });
    let file = json!({ "duration": 3600, "tick_rate": 10, "emitters": [
        spray(json!({ "emission": { "budget": 100 }, "lifetime": 0.1, "modules": [link] })),
        spray(json!({ "name": "Child", "lifetime": 1 })),
        spray(json!({ "emission": { "budget": 1 }, "lifetime": 3600 })),
    ] });
    let particles = after(file, |instance| {
        instance.advance(0.0);
        instance.emit(0, 5).unwrap();
        play(instance, 11_930.0, 0.01);
        instance.emit(0, 1).unwrap();
        instance.advance(0.8);
    });
    assert_same_ids(&particles, "after the wrap");
    assert_eq!(particles[1].len(), 4);
}

#[test]
fn dragging_values_compiles_no_shader() {
    let (simulator, mut data) = (GpuSimulator::new(&GPU.device, &GPU.queue), AnyDrawData::new());
    let counts = [0.0, 0.3, 1.0, 2.0].map(|strength| {
        let mut instance = on_gpu(&simulator, &compile(busy(strength)));
        instance.seek(0.6);
        data.fill([&mut instance], &View::default());
        assert!(instance.fallback().is_none() && data.layers().count() == 2);
        simulator.shader_count()
    });
    // At 32 the count would stop growing whatever was compiled.
    assert!((1..32).contains(&counts[0]) && counts == [counts[0]; 4], "{counts:?}");
}

#[test]
fn recent_counts_arrive_without_being_waited_for() {
    // On a shared device another test's poll could take the answer, and deliver it after this one's has returned.
    let ((device, queue), program) = (small_device(|_| {}), compile(json!({ "emitters": [spray(json!({}))] })));
    let mut cpu = AnyInstance::from(Instance::new(&program).unwrap());
    let mut gpu = on_gpu(&GpuSimulator::new(&device, &queue), &program);
    cpu.seek(1.0);
    gpu.seek(1.0);
    assert_eq!(gpu.recent_stats().unwrap()[0].live, 0);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(gpu.recent_stats(), cpu.recent_stats());
}

#[test]
fn any_order_of_calls_gives_the_same_ids_on_both_processors() {
    let (program, mut data, mut shown) = (compile(busy(0.5)), AnyDrawData::new(), 0);
    for seed in 0..8 {
        let (mut both, mut rng) = (both(&program), fastrand::Rng::with_seed(seed));
        for step in 0..80 {
            let (verb, amount) = (rng.u32(0..28), rng.f32());
            for instance in &mut both {
                match verb {
                    0 | 1 => instance.set_transform(Transform::at([amount * 3.0, 0.0, 0.0])).unwrap(),
                    2 => instance.set_parameter("heat", &[amount * 2.0]).unwrap(),
                    3 | 4 => instance.emit(0, (amount * 50.0) as u32).unwrap(),
                    5 => instance.set_seed(step),
                    6 => instance.seek(f64::from(amount) * 20.0),
                    7 => _ = instance.seek_within(f64::from(amount), 1),
                    8 => [AnyInstance::stop, AnyInstance::clear, AnyInstance::restart][step as usize % 3](instance),
                    9..=13 => data.fill([&mut *instance], &View::default()),
                    14 => instance.advance(f64::from(amount) * 3.0),
                    _ => instance.advance(f64::from(amount) * 0.06),
                }
            }
            if step % 4 == 0 {
                let [cpu, gpu] = both.each_mut().map(|instance| {
                    Vec::from_iter(instance.read_particles().unwrap().iter().map(|own| (own.emitter, own.id)))
                });
                assert!(cpu == gpu, "{} and {} at step {step} of seed {seed}", cpu.len(), gpu.len());
                shown += usize::from(!cpu.is_empty());
            }
        }
        assert!(both[1].fallback().is_none());
    }
    assert!(shown > 60, "only {shown} steps showed anything");
}

#[test]
fn a_far_journey_a_shifted_origin_and_a_mirror_give_the_same_particles() {
    let mut both = both(&compile(busy(0.5)));
    for frame in 0..40_u8 {
        for instance in &mut both {
            // It passes the distance at which the pools are moved, and is then brought back.
            let x = 1023.0 + f32::from(frame) * 0.05 - if frame > 30 { 1024.0 } else { 0.0 };
            let matrix = glam::Mat4::from_translation(Vec3::X * x) * glam::Mat4::from_scale(Vec3::new(-1.0, 1.5, 1.0));
            let place = if frame == 0 { AnyInstance::teleport_matrix } else { AnyInstance::set_matrix };
            place(instance, matrix.to_cols_array()).unwrap();
            instance.advance(1.0 / 60.0);
            if frame == 30 {
                instance.shift_origin([-1024.0, 0.0, 0.0]).unwrap();
            }
        }
    }
    let particles = both.each_mut().map(|instance| instance.read_particles().unwrap());
    assert_same_ids(&particles, "a far journey");
    for (cpu, gpu) in particles[0].iter().zip(&particles[1]) {
        assert!(
            cpu.position[0].abs() < 8.0 && Vec3::from(cpu.position).distance(gpu.position.into()) < 0.01,
            "{cpu:?} {gpu:?}"
        );
    }
}
