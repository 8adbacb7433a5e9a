//! Checks of the kernels themselves, and of failures that only this crate can bring about.

mod large;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use motefx_effect::model::{Module, ModuleKind, Renderer, Shape};
use motefx_effect::{Asset, Effect, Mesh, Stencil};
use motefx_sim::gpu::{BucketPass, Kernel, Layout, Store, Task};
use motefx_sim::{Instance, Manager, Particle, Play, Program, Transform, View};

use super::instance::member;
use crate::shader_tests::{parse, translate};
use crate::{AnyDrawData, AnyInstance, Gpu, GpuSimulator, Target, Viewpoint};

/// Never closed, since closing a device while others draw can deadlock a driver.
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

/// A parent with every module, and an emitter for each shape and for each particle type.
fn everything(burst: u32) -> Effect {
    let file = r#"{ "version": 1, "emitters": [
        { "emission": { "bursts": [{ "time": 0, "count": BURST }] }, "modules": [{ "type": "sub_emitter", "emitter": "Child" },
            { "type": "collider", "shape": { "type": "sphere" } }, { "type": "collider", "shape": { "type": "box" } }] },
        { "name": "Child", "modules": [{ "type": "collider" }], "renderer": { "blend": "additive" } }
    ] }"#;
    let mut effect = Effect::parse(file.replace("BURST", &burst.to_string()).as_bytes()).unwrap().effect;
    let solid = br#"{ "version": 1, "emitters": [{ "launch": { "sweep": {}, "points": {}, "shape_offset": [1, 0, 0] },
        "modules": [{ "type": "collider", "shape": { "type": "mesh", "resolution": 4 } }],
        "renderer": { "texture": null,
            "flipbook": { "columns": 2, "curve": [{ "t": 0, "value": 0.5 }, { "t": 1, "value": 1 }] } } }] }"#;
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
    effect
}

fn layout_of(effect: &Effect) -> Layout {
    Layout::new(&Program::compile(effect).unwrap_or_else(|error| panic!("{error}")))
}

fn distinct_kernels() -> Vec<Kernel> {
    let (layout, mut seen) = (layout_of(&everything(1)), HashSet::new());
    let rare = [Task::Count(0), Task::Inspect(0)].into_iter().chain(BucketPass::ALL.map(|pass| Task::Bucket(0, pass)));
    let kernels = layout.tasks().into_iter().chain(rare).map(|task| (task, layout.kernel(task)));
    let distinct = kernels.filter(|(_, kernel)| seen.insert(kernel.source.clone()));
    // The shared form is made alike for every kernel of a kind, so the first of each will do.
    let mut kinds = HashSet::new();
    let with_shared = |(task, kernel)| {
        let is_first = kinds.insert(std::mem::discriminant(&task)) || matches!(task, Task::Bucket(..));
        [kernel].into_iter().chain(is_first.then(|| layout.shared_kernel(task)))
    };
    let large = layout_of(&everything(70_000));
    let specialised = [large.kernel(Task::Pack(0)), large.shared_kernel(Task::Step(0))];
    assert!(specialised.iter().all(|kernel| kernel.source.contains("fn fixed_")));
    let others = [layout.shared_kernel(Task::Zero), large::whole_frame(&large::childless())];
    distinct.flat_map(with_shared).chain(others).chain(specialised).collect()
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
        let both = [
            ("Values", &kernel.offsets, kernel.value_bytes),
            ("Constants", &kernel.constant_offsets, 4 * kernel.constants.len()),
        ];
        for (kind, offsets, bytes) in both.into_iter().filter(|(.., bytes)| *bytes > 0) {
            let found = shader.0.types.iter().find(|(_, found)| found.name.as_deref() == Some(kind)).unwrap();
            let naga::TypeInner::Struct { members, span } = &found.1.inner else { panic!("not a struct") };
            let written: Vec<_> = offsets.iter().map(|&(name, offset)| (name.to_owned(), offset)).collect();
            assert_eq!(leaves(&shader.0, members, 0), written);
            assert_eq!(span.next_multiple_of(16) as usize, bytes);
        }
    }
}

#[test]
fn a_shader_that_fails_is_an_error_and_is_not_kept() {
    let gpu = &*GPU;
    let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
    assert!(
        simulator.pipeline("fn broken(".into(), false).unwrap_err().to_string().contains("the graphics device failed")
    );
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
    member(&both[0].instance).unwrap().page.buffers().store(Store::Pool(0)).destroy();
    let mut data = AnyDrawData::new();
    data.fill(&mut both[..1], &View::default());
    data.submit();
    data.fill(&mut both[..1], &View::default());
    assert!(both[0].fallback().unwrap().to_string().contains("destroyed"));
    let [moved, expected] = both.map(|mut instance| instance.read_particles().unwrap());
    assert!(!moved.is_empty() && moved.len() == data.on_cpu().particles().len());
    assert_eq!(moved, expected);
}

#[test]
fn a_managers_effect_whose_device_fails_goes_on_on_the_cpu() {
    let program = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 100 } }] }"#).unwrap();
    let (mut manager, mut data) = (Manager::new(), AnyDrawData::new());
    GpuSimulator::new(&GPU.device, &GPU.queue).attach_with(&mut manager, |_| true);
    let handle = manager.play(&program, &Play::default()).unwrap();
    manager.update(0.25, &[]);
    member(manager.all_shown(1).next().unwrap()).unwrap().page.buffers().store(Store::Pool(0)).destroy();
    data.fill_manager(&mut manager, &View::default(), 1);
    data.submit();
    for live in [25, 50] {
        data.fill_manager(&mut manager, &View::default(), 1);
        assert_eq!((data.on_cpu().particles().len(), manager.get(handle).unwrap().is_on_gpu()), (live, false));
        manager.update(0.25, &[]);
    }
}

#[test]
fn an_instance_that_a_page_cannot_grow_for_gets_one_of_its_own() {
    let program = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 100 } }] }"#).unwrap();
    let simulator = GpuSimulator::new(&GPU.device, &GPU.queue);
    let first = simulator.instance(&program).unwrap();
    member(&first.instance).unwrap().page.buffers().store(Store::Pool(0)).destroy();
    let mut second = simulator.instance(&program).unwrap();
    second.advance(0.25);
    assert_eq!((second.read_particles().unwrap().len(), second.on_cpu().is_none()), (25, true));
}

#[test]
fn only_large_effects_that_lose_nothing_there_suit_a_card() {
    let suits = |rate: u32, module: &str, device| {
        let file = format!(
            r#"{{ "version": 1, "emitters": [{{ "emission": {{ "rate": {rate} }}, "lifetime": 1, "modules": [{module}] }}] }}"#
        );
        super::manager::suits(&Program::load(file.as_bytes()).unwrap(), device)
    };
    let card = wgpu::DeviceType::IntegratedGpu;
    assert!(suits(10_000, "", card) && !suits(9000, "", card) && !suits(10_000, "", wgpu::DeviceType::Cpu));
    assert!(!suits(10_000, r#"{ "type": "light" }"#, card));
    assert!(suits(10_000, r#"{ "type": "light", "follow": "emitter" }"#, card));
    let with_part = |modules: &str| {
        let file = format!(
            r#"{{ "version": 1, "embedded": [{{ "type": "effect", "looping": false, "cues": [{{ "time": 0, "name": "hit" }}] }}],
                "emitters": [{{ "emission": {{ "rate": 10000 }}, "lifetime": 1 }}, {{ "modules": [{modules}] }},
                    {{ "type": "effect", "file": "embedded:0", "name": "Hit" }}] }}"#
        );
        super::manager::suits(&Program::load(file.as_bytes()).unwrap(), card)
    };
    assert!(with_part("") && !with_part(r#"{ "type": "sub_emitter", "emitter": "Hit" }"#));
}

/// The records of an instance's first layer, as the card leaves them.
fn records(instance: &mut AnyInstance) -> Vec<Particle> {
    let bytes = 8 * instance.read_stats().unwrap()[0].live as u64;
    let reading = member(&instance.instance).unwrap().read(Store::Records(0), 0..bytes).unwrap();
    reading.finish(bytemuck::pod_collect_to_vec).unwrap()
}

#[test]
fn a_layer_that_is_sorted_in_buckets_has_the_cpus_order_however_its_depths_lie() {
    let simulator = GpuSimulator::new(&GPU.device, &GPU.queue);
    // All depths apart, and all tied. Nothing moves, so both processors have nearly the same floats.
    for (depth, copies) in [(1000, 1), (0, 2)] {
        let file = format!(
            r#"{{ "version": 1, "emitters": [{{ "emission": {{ "rate": 30000, "bursts": [{{ "time": 0.1, "count": 9000 }}] }},
                "lifetime": {{ "min": 0.1, "max": 1 }}, "speed": 0, "shape": {{ "type": "box", "size": [1, 1, {depth}] }} }}] }}"#
        );
        let (program, mut data) = (Program::load(file.as_bytes()).unwrap(), AnyDrawData::new());
        let mut all = vec![AnyInstance::from(Instance::new(&program).unwrap())];
        all.extend((0..copies).map(|_| simulator.instance(&program).unwrap()));
        // The second sort finds the counts as the first left them.
        for time in [0.4, 0.45] {
            all.iter_mut().for_each(|instance| instance.advance_to(time));
            data.fill(&mut all, &View::default());
            let (expected, found) = (data.on_cpu().particles(), records(&mut all[copies]));
            assert!(found.len() == expected.len() && found.len() > 15_000, "{}", found.len());
            let misplaced = found.iter().zip(expected).filter(|(own, other)| own.random != other.random).count();
            assert!(misplaced <= depth / 100, "{misplaced} are out of place");
            assert!(found.is_sorted_by(|a, b| a.position[2] <= b.position[2] + 1e-4));
        }
    }
}

#[test]
fn a_frames_simulation_is_submitted_with_its_drawing_or_before_whatever_needs_it() {
    let (simulator, mut data) = (GpuSimulator::new(&GPU.device, &GPU.queue), AnyDrawData::new());
    let program = Program::load(br#"{ "version": 1, "emitters": [{ "emission": { "rate": 100 } }] }"#).unwrap();
    let (mut instance, mut renderer) =
        (simulator.instance(&program).unwrap(), crate::Renderer::new(&GPU.device, &GPU.queue).unwrap());
    let (viewpoint, target) =
        (Viewpoint::orbit(&Default::default(), [8; 2]), Target::new(wgpu::TextureFormat::Rgba8Unorm));
    let is_waiting = || simulator.shared.recorded.lock().unwrap().is_some();
    for way in 0..5 {
        instance.advance(0.1);
        data.fill([&mut instance], &View::default());
        let pending = (way < 2).then(|| renderer.prepare_any_pending(&data, &viewpoint, &target).unwrap());
        assert!(is_waiting());
        match way {
            0 => pending.unwrap().submit([]).unwrap(),
            1 => drop(pending),
            2 => renderer.prepare_any(&data, &viewpoint, &target).unwrap(),
            3 => data.submit(),
            _ => assert_eq!(records(&mut instance).iter().filter(|own| own.size > 0.0).count(), 50),
        }
        assert!(!is_waiting(), "{way}");
    }
}

#[test]
fn only_the_shaders_that_were_used_last_are_kept() {
    let gpu = &*GPU;
    let simulator = GpuSimulator::new(&gpu.device, &gpu.queue);
    let get =
        |number| simulator.pipeline(format!("@compute @workgroup_size(1) fn main() {{}} // {number}"), false).unwrap();
    let (held, forgotten) = (get(0), Arc::downgrade(&get(1)));
    let room = if gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu { 32 } else { 256 };
    assert!((2..=room).all(|number| get(number) != held));
    assert_eq!(simulator.shader_count(), room);
    assert!(get(0) == held && forgotten.upgrade().is_none());
}
