//! A pipeline for each variant and target. Any thread can compile one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use motefx_shader::{BlendFactor, LayerShader, Output};
use motefx_sim::Program;
use wgpu::{BindGroupLayout, BufferBindingType, Device, PrimitiveTopology, RenderPipeline, ShaderStages};

use super::geometry::MESH_VERTEX;
use super::half::{self, HalfPipelines};
use super::indirect::Arguments;
use super::variant::{Variant, Writes};
use crate::gpu::splat::{Formats, SplatPipelines};
use crate::recent::Recent;
use crate::{Target, resources};

/// The records and their details.
pub(super) const RECORD_BINDINGS: usize = 2;

/// All that a pipeline depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    variant: Variant,
    color: wgpu::TextureFormat,
    samples: u32,
    depth: Option<wgpu::TextureFormat>,
    reversed_z: bool,
    multisampled_scene_depth: bool,
}

impl Key {
    pub(super) fn new(variant: Variant, target: &Target) -> Self {
        Self {
            variant,
            color: target.color_format,
            samples: target.samples,
            depth: target.depth_format,
            reversed_z: target.reversed_z,
            multisampled_scene_depth: has_multisampled_scene_depth(target),
        }
    }
}

fn has_multisampled_scene_depth(target: &Target) -> bool {
    target.scene_depth.is_some_and(|view| view.texture().sample_count() > 1)
}

#[derive(Debug)]
pub(crate) struct Pipelines {
    pub(crate) device: Device,
    pub(super) records_layout: BindGroupLayout,
    /// For a single-sampled and for a multisampled scene depth.
    frame_layouts: [BindGroupLayout; 2],
    /// Never locked while a pipeline compiles.
    store: Mutex<Store>,
}

#[derive(Debug)]
struct Store {
    compiled: Recent<Key, RenderPipeline>,
    /// Those of readied programs, which must not give way to others while the program lives.
    held: Vec<(Weak<Program>, Arc<RenderPipeline>)>,
    /// These two are for instances on the GPU.
    arguments: Option<Arguments>,
    splats: HashMap<Formats, SplatPipelines>,
    halves: HashMap<half::Formats, HalfPipelines>,
    made: usize,
}

impl Store {
    fn empty(device: &Device, made: usize) -> Self {
        Self {
            compiled: Recent::shaders_of(device),
            held: Vec::new(),
            arguments: None,
            splats: HashMap::new(),
            halves: HashMap::new(),
            made,
        }
    }
}

/// For a layer with this many textures.
pub(super) fn material_layout(device: &Device, textures: usize) -> BindGroupLayout {
    resources::group_layout(
        device,
        ShaderStages::VERTEX_FRAGMENT,
        &[resources::SHEET, resources::SAMPLER].repeat(textures),
    )
}

impl Pipelines {
    pub(super) fn new(device: &Device) -> Self {
        let frame_layouts = [false, true].map(|multisampled| {
            let types = [
                resources::buffer_binding(BufferBindingType::Uniform, false),
                resources::buffer_binding(BufferBindingType::Uniform, true),
                resources::texture_binding(wgpu::TextureViewDimension::D2, false, multisampled),
                resources::PICTURE,
                resources::SAMPLER,
                resources::buffer_binding(BufferBindingType::Uniform, true),
            ];
            resources::group_layout(device, ShaderStages::VERTEX_FRAGMENT, &types)
        });
        let storage = resources::buffer_binding(BufferBindingType::Storage { read_only: true }, false);
        Self {
            device: device.clone(),
            records_layout: resources::group_layout(device, ShaderStages::VERTEX, &[storage; RECORD_BINDINGS]),
            frame_layouts,
            store: Mutex::new(Store::empty(device, 0)),
        }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn frame_layout(&self, target: &Target) -> &BindGroupLayout {
        &self.frame_layouts[usize::from(has_multisampled_scene_depth(target))]
    }

    /// How many have ever been compiled.
    pub(super) fn made(&self) -> usize {
        self.store().made
    }

    pub(super) fn find(&self, key: Key) -> Option<Arc<RenderPipeline>> {
        self.store().compiled.get(&key)
    }

    /// Compiles it if it is not there.
    pub(super) fn get(&self, key: Key, layer: &LayerShader) -> Arc<RenderPipeline> {
        self.find(key).unwrap_or_else(|| self.insert(key, self.compile(key, layer)))
    }

    /// If another thread was first, its pipeline stays.
    pub(super) fn insert(&self, key: Key, pipeline: RenderPipeline) -> Arc<RenderPipeline> {
        let mut store = self.store();
        store.made += 1;
        store.compiled.get(&key).unwrap_or_else(|| store.compiled.insert(key, pipeline))
    }

    pub(super) fn has_arguments(&self) -> bool {
        self.store().arguments.is_some()
    }

    pub(super) fn arguments(&self) -> Arguments {
        let known = self.store().arguments.clone();
        known.unwrap_or_else(|| {
            let (made, mut store) = (Arguments::new(&self.device), self.store());
            store.made += 1;
            store.arguments.insert(made).clone()
        })
    }

    pub(super) fn has_splat(&self, formats: Formats) -> bool {
        self.store().splats.contains_key(&formats)
    }

    pub(crate) fn splat(&self, formats: Formats) -> SplatPipelines {
        let known = self.store().splats.get(&formats).cloned();
        known.unwrap_or_else(|| {
            let (made, mut store) = (SplatPipelines::new(&self.device, formats), self.store());
            store.made += 2;
            store.splats.entry(formats).or_insert(made).clone()
        })
    }

    pub(super) fn has_half(&self, formats: half::Formats) -> bool {
        self.store().halves.contains_key(&formats)
    }

    pub(super) fn half(&self, formats: half::Formats) -> HalfPipelines {
        let known = self.store().halves.get(&formats).cloned();
        known.unwrap_or_else(|| {
            let (made, mut store) = (HalfPipelines::new(&self.device, formats), self.store());
            store.made += 2;
            store.halves.entry(formats).or_insert(made).clone()
        })
    }

    /// Keeps `pipeline` for as long as `program` lives.
    pub(super) fn hold(&self, program: &Arc<Program>, pipeline: Arc<RenderPipeline>) {
        let (program, held) = (Arc::downgrade(program), &mut self.store().held);
        if !held.iter().any(|known| known.0.ptr_eq(&program) && Arc::ptr_eq(&known.1, &pipeline)) {
            held.push((program, pipeline));
        }
    }

    pub(super) fn end_frame(&self) {
        self.store().held.retain(|(program, _)| program.strong_count() > 0);
    }

    pub(super) fn clear(&self) {
        let mut store = self.store();
        *store = Store::empty(&self.device, store.made);
    }

    pub(super) fn compile(&self, key: Key, layer: &LayerShader) -> RenderPipeline {
        let (device, variant, state) = (&self.device, key.variant, key.variant.shader.state());
        let module = &resources::shader(device, "particles", &variant.source(layer, key.multisampled_scene_depth));
        let frame = &self.frame_layouts[usize::from(key.multisampled_scene_depth)];
        let layouts = [frame, &material_layout(device, layer.textures.len()), &self.records_layout];
        let topology = if variant.bare_points {
            PrimitiveTopology::PointList
        } else if variant.shader.output == Output::Wire && !variant.is_clamping() {
            PrimitiveTopology::LineList
        } else {
            PrimitiveTopology::TriangleList
        };
        let draws = !variant.is_clamping();
        let nearer = match (draws && state.tests_depth, key.reversed_z) {
            (false, _) => wgpu::CompareFunction::Always,
            (true, true) => wgpu::CompareFunction::GreaterEqual,
            (true, false) => wgpu::CompareFunction::LessEqual,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("particles"),
            layout: Some(&resources::pipeline_layout(device, &layouts)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(variant.entry_point()),
                compilation_options: Default::default(),
                buffers: if draws && variant.shader.reads_base_vertices() { &[Some(MESH_VERTEX)] } else { &[] },
            },
            primitive: wgpu::PrimitiveState {
                topology,
                cull_mode: (draws && state.culls_back_faces).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: key.depth.map(|format| resources::depth_state(format, nearer, draws && state.writes_depth)),
            multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(variant.fragment_entry_point()),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(blend(variant)), ..key.color.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend(variant: Variant) -> wgpu::BlendState {
    use BlendFactor::{One, Zero};
    use wgpu::BlendOperation::{Add, Max, Min, ReverseSubtract};
    let state = variant.shader.state();
    let (color, alpha) = match variant.writes {
        Writes::Black => (component([One; 2], Max), [Zero, One]),
        Writes::White => (component([One; 2], Min), [Zero, One]),
        Writes::Normal => return wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Writes::Light | Writes::Srgb | Writes::SaturatedSrgb => {
            (component(state.color_blend, if state.subtracts { ReverseSubtract } else { Add }), state.alpha_blend)
        }
    };
    wgpu::BlendState { color, alpha: component(alpha, Add) }
}

fn component(factors: [BlendFactor; 2], operation: wgpu::BlendOperation) -> wgpu::BlendComponent {
    let [src_factor, dst_factor] = factors.map(|factor| match factor {
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::SourceColor => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::OneMinusSourceColor => wgpu::BlendFactor::OneMinusSrc,
    });
    wgpu::BlendComponent { src_factor, dst_factor, operation }
}
