//! Small devices and large effects.

use motefx_render::{AnyDrawData, Canvas, Error, Stage};
use motefx_sim::View;

use super::*;
use crate::support::{Shot, one, small_device};

fn points(count: u32) -> Shot {
    let emitter = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": count }] }, "shape": { "type": "box", "size": [3, 3, 0] } });
    Shot::of([one(emitter, json!({ "type": "point", "blend": "additive", "intensity": 0.004 }))])
}

/// Returns why it fell back, if it did, once it has shown that every particle is there and is drawn.
fn check_on(count: u32, lower: impl FnOnce(&mut wgpu::Limits)) -> Option<Error> {
    let ((device, queue), shot) = (small_device(lower), points(count));
    let mut instance = GpuSimulator::new(&device, &queue).instance(shot.instance().program()).unwrap();
    let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&device, shot.size).unwrap());
    instance.advance(0.1);
    data.fill([&mut instance], &View::default());
    let mut stage = Stage::new(&device, &queue).unwrap();
    stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
    let light: f32 = stage.read_linear(&canvas).unwrap().iter().map(|pixel| pixel[0]).sum();
    assert!((light / (count as f32 * 0.004) - 1.0).abs() < 0.03, "{light}");
    assert_eq!(instance.read_stats().unwrap()[0].live, count as usize);
    assert_eq!(instance.on_cpu().is_some(), instance.fallback().is_some());
    instance.fallback().cloned()
}

#[test]
fn more_workgroups_than_one_dimension_holds_all_run_within_the_default_limits() {
    assert_eq!(check_on(100_000, |limits| limits.max_compute_workgroups_per_dimension = 256), None);
}

#[test]
fn a_device_with_too_little_memory_falls_back_and_says_so() {
    let cause = check_on(40_000, |limits| limits.max_storage_buffer_binding_size = 1 << 20).unwrap().to_string();
    assert!(cause.contains("needs a buffer of 2 MiB, and the limit is 1 MiB"), "{cause}");
}

#[test]
fn a_device_with_no_compute_shaders_falls_back_and_says_so() {
    let cause = check_on(1000, |limits| limits.max_compute_invocations_per_workgroup = 0).unwrap().to_string();
    assert!(cause.contains("compute shaders allow 0 threads"), "{cause}");
}

#[test]
fn an_emitter_with_the_most_modules_fits_the_default_limits() {
    let modules = vec![json!({ "type": "orbit", "speed": 1 }); motefx_effect::limits::MODULES];
    let layout = motefx_sim::gpu::Layout::new(&compile(json!({ "emitters": [spray(json!({ "modules": modules }))] })));
    let bytes = layout.kernel(motefx_sim::gpu::Task::Step(0)).value_bytes;
    assert!(
        bytes < motefx_sim::gpu::BATCH_BYTES / 4
            && bytes as u64 <= wgpu::Limits::default().max_uniform_buffer_binding_size
    );
}

#[test]
fn threads_that_share_a_device_each_read_back_their_own_particles() {
    std::thread::scope(|scope| {
        for count in 1..=6 {
            scope.spawn(move || {
                let mut instance = on_gpu(&SIMULATOR, points(count).instance().program());
                for _ in 0..40 {
                    instance.advance(0.02);
                    assert_eq!(instance.read_particles().unwrap().len(), count as usize);
                }
            });
        }
    });
}

#[test]
fn reading_from_a_lost_device_is_an_error() {
    let ((device, queue), shot) = (small_device(|_| {}), points(10));
    let mut instance = on_gpu(&GpuSimulator::new(&device, &queue), shot.instance().program());
    let (mut stage, canvas) = (Stage::new(&device, &queue).unwrap(), Canvas::new(&device, shot.size).unwrap());
    instance.advance(0.1);
    instance.recent_stats().unwrap();
    device.destroy();
    assert!(matches!(instance.read_stats(), Err(Error::Gpu(_))));
    assert!(matches!(stage.read_srgb(&canvas), Err(Error::Gpu(_))));
    assert!(matches!(stage.read_linear(&canvas), Err(Error::Gpu(_))));
}

#[test]
fn things_of_another_device_are_errors() {
    let ((device, queue), shot) = (small_device(|_| {}), points(10));
    let (mut instance, mut data) = (on_gpu(&SIMULATOR, shot.instance().program()), AnyDrawData::new());
    instance.advance(0.1);
    data.fill([&mut instance], &View::default());
    let mut stage = Stage::new(&device, &queue).unwrap();
    let [mut own, mut foreign] = [&device, &GPU.device].map(|device| Canvas::new(device, shot.size).unwrap());
    assert!(matches!(stage.render_any(&mut own, &data, &shot.scene), Err(Error::Gpu(_))));
    assert!(matches!(stage.render(&mut foreign, &shot.data(), &shot.scene), Err(Error::Gpu(_))));
    assert!(matches!(stage.read_srgb(&foreign), Err(Error::Gpu(_))));
    assert_eq!(stage.render(&mut own, &shot.data(), &shot.scene), Ok(()));
}
