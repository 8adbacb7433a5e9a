//! The GPU simulator against the CPU's, whose own tests hold it to closed forms.

mod closed_forms;
mod costs;
mod limits;
mod manager;
mod modules;
mod pictures;
mod playing;
mod sharing;

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};
use motefx_effect::model::{Emitter, Module, Renderer, Shape};
use motefx_effect::{Asset, Effect, Stencil};
use motefx_render::{AnyInstance, GpuSimulator};
use motefx_sim::{Instance, ParticleState, Program, Transform};
use serde_json::{Value as Json, json};

use crate::support::{GPU, merged, square};

/// Shared so that each shader is compiled once.
pub static SIMULATOR: LazyLock<GpuSimulator> = LazyLock::new(|| GpuSimulator::new(&GPU.device, &GPU.queue));

const MILLIMETRE: f32 = 1e-3;

/// An effect whose meshes are squares and whose image shapes are an L.
fn effect(file: Json) -> Effect {
    let text = merged(json!({ "version": 1, "duration": 3 }), file).to_string();
    let mut effect = Effect::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}")).effect;
    for emitter in effect.all_emitters_mut() {
        match &mut emitter.shape {
            Shape::Mesh(shape) => shape.mesh = square(),
            Shape::Image(shape) => {
                shape.image = Asset::Stencil(Stencil::new(2, 2, vec![255, 0, 255, 255]).unwrap().into())
            }
            _ => {}
        }
        emitter.modules.iter_mut().for_each(bake_fields);
        if let Renderer::Mesh(drawn) = &mut emitter.renderer {
            drawn.mesh = square();
        }
    }
    effect
}

/// Bakes the built-in mesh that a module names for a field.
fn bake_fields(module: &mut Module) {
    let mut holder = Emitter::default();
    holder.modules.push(module.clone());
    let mut effect = Effect::default();
    effect.emitters = vec![holder.into()];
    let baked = motefx_assets::Loader::new(&[], ".").embed_lenient(&effect).0;
    *module = baked.all_emitters().flat_map(|own| &own.modules).next().unwrap().clone();
}

fn compile(file: Json) -> Arc<Program> {
    Program::compile(&effect(file)).unwrap_or_else(|error| panic!("{error}"))
}

/// An emitter whose particles all differ, and of which some are over 2 s old and some are dead at 2.2 s.
fn spray(changes: Json) -> Json {
    let base = json!({
        "emission": { "rate": 40, "bursts": [{ "time": 0, "count": 30 }] },
        "transform": { "position": [0.2, 0.5, -0.1], "rotation": [10, 20, 30], "scale": 1.25 },
        "shape": { "type": "cone", "angle": 40, "radius": 0.4 },
        "lifetime": { "min": 1.2, "max": 3 },
        "speed": { "min": 0.5, "max": 1.5 },
        "size": { "min": 0.1, "max": 0.3 },
        "spin": { "min": -90, "max": 90 },
        "color": { "min": "#ff8020", "max": "#2080ffc0" },
        "renderer": { "type": "none" },
    });
    merged(base, changes)
}

fn on_gpu(simulator: &GpuSimulator, program: &Arc<Program>) -> AnyInstance {
    let instance = simulator.instance(program).unwrap();
    assert_eq!(instance.fallback(), None);
    assert!(instance.on_cpu().is_none());
    instance
}

/// The CPU's instance and the GPU's, moved, turned and scaled alike.
fn both(program: &Arc<Program>) -> [AnyInstance; 2] {
    let mut both = [Instance::new(program).unwrap().into(), on_gpu(&SIMULATOR, program)];
    let place = Transform { position: [0.3, -0.2, 0.1], rotation: [0.05, 0.3, 0.1, 1.0], scale: 0.9 };
    both.iter_mut().for_each(|instance| instance.teleport(place).unwrap());
    both
}

/// What the CPU and the GPU hold after each is treated alike.
fn after(file: Json, treat: impl Fn(&mut AnyInstance)) -> [Vec<ParticleState>; 2] {
    both(&compile(file)).map(|mut instance| {
        treat(&mut instance);
        instance.read_particles().unwrap()
    })
}

/// Between two ticks.
fn at_two_seconds(emitters: Json) -> [Vec<ParticleState>; 2] {
    after(json!({ "emitters": emitters }), |instance| instance.seek(2.207))
}

#[track_caller]
fn assert_same_ids([cpu, gpu]: &[Vec<ParticleState>; 2], what: &str) {
    let ids = |particles: &[ParticleState]| particles.iter().map(|own| (own.emitter, own.id)).collect::<Vec<_>>();
    assert!(!cpu.is_empty(), "{what} shows nothing");
    assert_eq!(cpu.len(), gpu.len(), "{what}");
    assert!(ids(cpu) == ids(gpu), "{what} has other ids");
}

#[track_caller]
fn assert_same(particles: &[Vec<ParticleState>; 2], what: &str) {
    assert_same_ids(particles, what);
    for (cpu, gpu) in particles[0].iter().zip(&particles[1]) {
        let close = Vec3::from(cpu.position).distance(gpu.position.into()) < MILLIMETRE
            && Vec3::from(cpu.velocity).distance(gpu.velocity.into()) < 0.02
            && Vec4::from(cpu.color).distance(gpu.color.into()) < 1e-3
            && (cpu.size - gpu.size).abs() < 1e-4
            && (cpu.rotation - gpu.rotation).abs() < 0.01
            && (cpu.age - gpu.age).abs() < 1e-4;
        assert!(close, "{what}:\nCPU {cpu:?}\nGPU {gpu:?}");
    }
}
