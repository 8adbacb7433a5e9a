//! Pools that are so large that they have kernels of their own.

use std::sync::Mutex;

use super::*;
use crate::DispatchWatcher;

/// The same as [`everything`], but its first emitter has no child, path, trail or points, so one kernel does all its work.
pub(super) fn childless() -> Effect {
    let mut effect = everything(70_000);
    let mut baked = effect.emitters[2].as_emitter_mut().unwrap().clone();
    baked.launch.points = None;
    let first = effect.emitters[0].as_emitter_mut().unwrap();
    first.modules.retain(|module| {
        !matches!(module.kind, ModuleKind::SubEmitter(_) | ModuleKind::Path(_) | ModuleKind::Trail(_))
    });
    first.modules.extend(baked.modules.drain(..).map(|module| Module::from(module.kind)));
    (first.launch, first.renderer) = (baked.launch, baked.renderer);
    effect
}

/// That kernel.
pub(super) fn whole_frame(effect: &Effect) -> Kernel {
    let layout = layout_of(effect);
    let layer = layout.program().layers().iter().position(|layer| layer.emitter == 0).unwrap();
    assert!(layout.tasks().contains(&Task::StepAndPack(layer)));
    layout.kernel(Task::StepAndPack(layer))
}

#[test]
fn every_shape_fits_in_one_kernel_with_every_module() {
    let mut effect = childless();
    let shapes = effect.emitters.split_off(effect.emitters.len() - Shape::VARIANTS.len());
    effect.emitters.truncate(1);
    for mut other in shapes {
        effect.emitters[0].as_emitter_mut().unwrap().shape = other.as_emitter_mut().unwrap().shape.clone();
        let source = whole_frame(&effect).source;
        parse(&source);
        assert!(["fn launch(", "fn in_sequence(", "struct DistanceField"].iter().all(|part| source.contains(part)));
    }
}

#[derive(Debug, Default)]
struct Tasks(Mutex<Vec<Task>>);

impl DispatchWatcher for Tasks {
    fn dispatched(&self, _: &mut wgpu::ComputePass, task: Task) {
        self.0.lock().unwrap().push(task);
    }
}

#[test]
fn a_large_ring_keeps_its_dead_together_and_every_one_of_its_living() {
    // It has short straight curves, a pair of bent ones, and one that is long enough to be looked up.
    let file = br#"{ "version": 1, "emitters": [{
        "emission": { "rate": 500000, "bursts": [{ "time": 0.325, "count": 700 }] },
        "lifetime": { "min": 0.02, "max": 0.12 }, "size": { "min": 0.1, "max": 1 }, "speed": { "min": 1, "max": 3 },
        "modules": [{ "type": "color_by_speed" }, { "type": "size_over_life" },
            { "type": "drag", "coefficient": { "min": 0, "max": 9 }, "by_speed": true },
            { "type": "size_by_speed", "curve": {
                "min": [{ "t": 0, "value": 1, "interpolation": "bezier", "out": 2 }, { "t": 1, "value": 0.5 }],
                "max": [{ "t": 0, "value": 2 }, { "t": 0.2, "value": 1, "interpolation": "bezier" }, { "t": 1, "value": 3 }] } },
            { "type": "opacity_over_life", "curve": [{ "t": 0, "value": 1 }, { "t": 0.1, "value": 0.5 }, { "t": 0.3, "value": 0.9 },
                { "t": 0.5, "value": 0.2 }, { "t": 0.6, "value": 0.7 }, { "t": 0.65, "value": 0.3 }, { "t": 0.7, "value": 0.6 },
                { "t": 0.8, "value": 1 }, { "t": 0.9, "value": 0.1 }, { "t": 1, "value": 0.4 }] }],
        "renderer": { "sort": "oldest_on_top" } }] }"#;
    let (program, mut data, tasks) = (Program::load(file).unwrap(), AnyDrawData::new(), Arc::new(Tasks::default()));
    let on_gpu = GpuSimulator::new(&GPU.device, &GPU.queue).with_watcher(tasks.clone()).instance(&program).unwrap();
    let mut both = [Instance::new(&program).unwrap().into(), on_gpu];
    both.iter_mut().for_each(|instance| instance.set_stop_time(Some(0.34)));
    // The ring comes round twice. Steps are taken both alone and while packing, and one is drawn twice. Only the tick of
    // the burst has a run of births that its step does not make, and the last tick has none at all.
    for (time, has_spawn) in [(0.1, false), (0.205, false), (0.21, false), (0.31, false), (0.33, true), (0.355, false)]
    {
        both.iter_mut().for_each(|instance| instance.advance_to(time));
        data.fill(&mut both, &View::default());
        assert_eq!(std::mem::take(&mut *tasks.0.lock().unwrap()).contains(&Task::Spawn(0)), has_spawn, "at {time}");
        let (expected, found) = (data.on_cpu().particles(), records(&mut both[1]));
        assert!(found.len() == expected.len() && found.len() > 25_000, "{}", found.len());
        let apart = |(a, b): (&Particle, &Particle)| glam::Vec3::from(a.position).distance(b.position.into());
        assert!(found.iter().zip(expected).all(|pair| pair.0.random == pair.1.random && apart(pair) < 1e-4));
        for (own, other) in found.iter().zip(expected) {
            assert!(
                (own.size - other.size).abs() < 1e-4 && (0..4).all(|at| own.color[at].abs_diff(other.color[at]) < 20)
            );
        }
    }

    // In no order, 32 lives would span nearly all of the 0.1 s. A block has 256 births, and then their ends.
    let own = member(&both[1].instance).unwrap();
    let words = own.page.layout.bytes(Store::Pool(0)) / 4;
    let pool: Vec<i32> = own.read(Store::Pool(0), 0..words).unwrap().finish(bytemuck::pod_collect_to_vec).unwrap();
    // The records take 32 bytes for each slot.
    let columns = words / (own.page.layout.bytes(Store::Records(0)) / 32);
    let lives = |block: &[i32]| Vec::from_iter((0..32).map(|slot| block[256 + slot] - block[slot]));
    let spread = |lives: &[i32]| i64::from(lives.iter().max().unwrap() - lives.iter().min().unwrap());
    let runs: Vec<_> = pool.chunks(256 * columns as usize).take(250).map(lives).collect();
    let mean = runs.iter().map(|lives| spread(lives)).sum::<i64>() / 250;
    assert!(mean < spread(&runs.concat()) / 4, "{mean}");
}
