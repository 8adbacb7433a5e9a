//! A pipeline for each variant and target, compiled when it is first needed.

use std::sync::Arc;

use motefx_sim::DrawShape;
use wgpu::{BlendComponent, BlendFactor, BlendState, BufferBindingType, Device, PrimitiveTopology, ShaderStages};

use super::geometry::MESH_VERTEX;
use super::variant::{self, Feature, Output, Variant};
use crate::recent::Recent;
use crate::{Target, resources};

/// The shader and its layouts, for one kind of scene depth.
pub(super) struct Pipelines {
    pub(super) frame_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    compiled: Recent<(Variant, Formats), wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq)]
struct Formats {
    color: wgpu::TextureFormat,
    samples: u32,
    depth: Option<wgpu::TextureFormat>,
    reversed_z: bool,
}

/// The records and their details.
pub(super) const RECORD_BINDINGS: usize = 2;

pub(super) fn records_layout(device: &Device) -> wgpu::BindGroupLayout {
    let storage = resources::buffer_binding(BufferBindingType::Storage { read_only: true }, false);
    resources::group_layout(device, ShaderStages::VERTEX, &[storage; RECORD_BINDINGS])
}

impl Pipelines {
    pub(super) fn new(
        device: &Device,
        multisampled_depth: bool,
        [material, records]: [&wgpu::BindGroupLayout; 2],
    ) -> Self {
        let types = [
            resources::buffer_binding(BufferBindingType::Uniform, false),
            resources::buffer_binding(BufferBindingType::Uniform, true),
            resources::texture_binding(wgpu::TextureViewDimension::D2, false, multisampled_depth),
            resources::PICTURE,
            resources::SAMPLER,
        ];
        let frame_layout = resources::group_layout(device, ShaderStages::VERTEX_FRAGMENT, &types);
        Self {
            layout: resources::pipeline_layout(device, &[&frame_layout, material, records]),
            frame_layout,
            module: resources::shader(device, "particles", &variant::source(multisampled_depth)),
            compiled: Recent::shaders_of(device),
        }
    }

    pub(super) fn get(&mut self, device: &Device, variant: Variant, target: &Target) -> Arc<wgpu::RenderPipeline> {
        let formats = Formats {
            color: target.color_format,
            samples: target.samples,
            depth: target.depth_format,
            reversed_z: target.reversed_z,
        };
        let key = (variant, formats);
        let make = || compile(device, &self.module, &self.layout, variant, formats);
        self.compiled.get(&key).unwrap_or_else(|| self.compiled.insert(key, make()))
    }
}

fn compile(
    device: &Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    variant: Variant,
    formats: Formats,
) -> wgpu::RenderPipeline {
    let solid = variant.has(Feature::Solid);
    let topology = match (variant.bare_points, variant.output) {
        (true, _) => PrimitiveTopology::PointList,
        (_, Output::Wire) => PrimitiveTopology::LineList,
        _ => PrimitiveTopology::TriangleList,
    };
    let mut blend = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
    if variant.output == Output::Filter {
        blend.color = BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::Src, ..blend.color };
    }
    let write_mask = if variant.output == Output::Shift { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
    let nearer =
        if formats.reversed_z { wgpu::CompareFunction::GreaterEqual } else { wgpu::CompareFunction::LessEqual };
    let constants = variant.overrides();
    let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("particles"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(variant.entry_point()),
            compilation_options: compilation_options.clone(),
            buffers: if variant.shape == DrawShape::Mesh { &[Some(MESH_VERTEX)] } else { &[] },
        },
        primitive: wgpu::PrimitiveState {
            topology,
            cull_mode: solid.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: formats.depth.map(|format| resources::depth_state(format, nearer, solid)),
        multisample: wgpu::MultisampleState { count: formats.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options,
            targets: &[Some(wgpu::ColorTargetState { format: formats.color, blend: Some(blend), write_mask })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
