//! Checks of the kernels themselves, and of failures that only this crate can bring about.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use motefx_effect::model::{Module, ModuleKind, Renderer, Shape};
use motefx_effect::{Asset, Effect, Mesh, Stencil};
use motefx_sim::gpu::{Kernel, Layout, Store, Task, backend};
use motefx_sim::{Instance, Program, Transform, View};

use super::instance::Location;
use crate::shader_tests::{parse, translate};
use crate::{AnyDrawData, Gpu, GpuSimulator};

/// Never closed, since closing a device while others draw can deadlock a driver.
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

/// A parent with every module, and an emitter for each shape and for each particle type.
fn everything() -> Arc<Program> {
    let file = br#"{ "version": 1, "emitters": [
        { "modules": [{ "type": "sub_emitter", "emitter": "Child" },
            { "type": "collider", "shape": { "type": "sphere" } }, { "type": "collider", "shape": { "type": "box" } }] },
        { "name": "Child", "modules": [{ "type": "collider" }], "renderer": { "blend": "additive" } }
    ] }"#;
    let mut effect = Effect::parse(file).unwrap().effect;
    let solid = br#"{ "version": 1, "emitters": [{ "launch": { "sweep": {}, "points": {}, "shape_offset": [1, 0, 0] },
        "modules": [{ "type": "collider", "shape": { "type": "mesh", "resolution": 4 } }], "renderer": { "type": "none" } }] }"#;
    let baked = motefx_assets::Loader::new(&[], ".").embed(&Effect::parse(solid).unwrap().effect).unwrap();
    effect.emitters.extend(baked.emitters.into_iter().map(|mut item| {
        *item.id_mut() = 0;
        item
    }));
    let others = ModuleKind::VARIANTS.iter().filter(|variant| variant.tag != "sub_emitter");
    effect.emitters[0]
        .as_emitter_mut()
        .unwrap()
        .modules
        .extend(others.map(|variant| Module::from(ModuleKind::from_tag(variant.tag).unwrap())));
    let corners = vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mesh = Asset::Mesh(Mesh::new(corners.clone(), corners, vec![[0.0; 2]; 3], vec![0, 1, 2]).unwrap().into());
    for (index, shape) in Shape::VARIANTS.iter().enumerate() {
        let mut emitter = motefx_effect::model::Emitter::default();
        emitter.name = shape.tag.into();
        emitter.shape = Shape::from_tag(shape.tag).unwrap();
        emitter.renderer = Renderer::from_tag(Renderer::VARIANTS[index % Renderer::VARIANTS.len()].tag).unwrap();
        match &mut emitter.shape {
            Shape::Mesh(shape) => shape.mesh = mesh.clone(),
            Shape::Image(shape) => shape.image = Asset::Stencil(Stencil::new(1, 1, vec![255]).unwrap().into()),
            _ => {}
        }
        if let Renderer::Mesh(drawn) = &mut emitter.renderer {
            drawn.mesh = mesh.clone();
        }
        effect.emitters.push(emitter.into());
    }
    assert!(Shape::VARIANTS.len() >= Renderer::VARIANTS.len());
    Program::compile(&effect).unwrap_or_else(|error| panic!("{error}"))
}

fn distinct_kernels() -> Vec<Kernel> {
    let (layout, mut seen) = (Layout::new(&everything()), HashSet::new());
    let tasks = layout.tasks().into_iter().chain([Task::Count(0), Task::Inspect(0)]);
    tasks.map(|task| layout.kernel(task)).filter(|kernel| seen.insert(kernel.source.clone())).collect()
}

/// The name and offset of every member within a type that is not itself a struct.
fn leaves(module: &naga::Module, members: &[naga::StructMember], start: usize) -> Vec<(String, usize)> {
    let within = |member: &naga::StructMember| match &module.types[member.ty].inner {
        naga::TypeInner::Struct { members, .. } => leaves(module, members, start + member.offset as usize),
        naga::TypeInner::Array { base, size: naga::ArraySize::Constant(count), stride } => {
            let naga::TypeInner::Struct { members, .. } = &module.types[*base].inner else { panic!("not of structs") };
            let starts = (0..count.get()).map(|index| start + (member.offset + index * stride) as usize);
            starts.flat_map(|start| leaves(module, members, start)).collect()
        }
        _ => vec![(member.name.clone().unwrap(), start + member.offset as usize)],
    };
    members.iter().flat_map(within).collect()
}

#[test]
fn every_kernel_translates_to_hlsl_and_has_its_values_where_rust_writes_them() {
    let kernels = distinct_kernels();
    assert!(kernels.len() > 20);
    for kernel in kernels {
        let shader = parse(&kernel.source);
        translate(&shader, "main", &[]);
        let values = shader.0.types.iter().find(|(_, found)| found.name.as_deref() == Some("Values")).unwrap();
        let naga::TypeInner::Struct { members, span } = &values.1.inner else { panic!("not a struct") };
        let written: Vec<_> = kernel.offsets.iter().map(|&(name, offset)| (name.to_owned(), offset)).collect();
        assert_eq!(leaves(&shader.0, members, 0), written);
        assert_eq!(span.next_multiple_of(16) as usize, kernel.value_bytes);
    }
}

#[test]
fn a_shader_that_fails_is_an_error_and_is_not_kept() {
    let gpu = &*GPU;
    let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
    assert!(simulator.pipeline("fn broken(".into()).unwrap_err().to_string().contains("the graphics device failed"));
    assert_eq!(simulator.shader_count(), 0);
}

#[test]
fn an_instance_whose_device_fails_goes_on_from_where_it_was_on_the_cpu() {
    let (gpu, program) = (&*GPU, Program::load(br#"{ "version": 1, "emitters": [{}] }"#).unwrap());
    let mut both = [
        GpuSimulator::new(&gpu.device, &gpu.queue).instance(&program).unwrap(),
        Instance::new(&program).unwrap().into(),
    ];
    for instance in &mut both {
        instance.set_seed(7);
        instance.teleport(Transform::at([1.0, 2.0, 3.0])).unwrap();
        instance.advance(1.5);
    }
    let Location::Gpu(on_gpu) = &both[0].location else { panic!("{:?}", both[0].fallback()) };
    backend(on_gpu).store(Store::Pool(0)).destroy();
    let mut data = AnyDrawData::new();
    data.fill(&mut both[..1], &View::default());
    assert!(both[0].fallback().unwrap().to_string().contains("destroyed"));
    let [moved, expected] = both.map(|mut instance| instance.read_particles().unwrap());
    assert!(!moved.is_empty() && moved.len() == data.on_cpu().particles().len());
    assert_eq!(moved, expected);
}

#[test]
fn only_the_shaders_that_were_used_last_are_kept() {
    let gpu = &*GPU;
    let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
    let get = |number| simulator.pipeline(format!("@compute @workgroup_size(1) fn main() {{}} // {number}")).unwrap();
    let (held, forgotten) = (get(0), Arc::downgrade(&get(1)));
    let room = if gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu { 32 } else { 256 };
    assert!((2..=room).all(|number| get(number) != held));
    assert_eq!(simulator.shader_count(), room);
    assert!(get(0) == held && forgotten.upgrade().is_none());
}
