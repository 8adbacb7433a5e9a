//! The stage's own shaders, each of which covers the screen with one triangle.

use std::collections::HashMap;

use wgpu::{BindingResource, BlendFactor, BlendState, CompareFunction, LoadOp, ShaderStages, TextureView};

use super::canvas::DEPTH;
use super::setting::{Setting, Switches};
use crate::{color, resources};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Surroundings,
    Figure,
    Extract,
    Shrink,
    Enlarge,
    FinishHdr,
    FinishLinear,
    FinishSrgb,
}

impl Pass {
    /// Those of `all` that it reads, so that no other makes it compile again.
    fn switches(self, all: Switches) -> Switches {
        let none = Switches { srgb: all.srgb, ..Switches::default() };
        match self {
            Self::Surroundings => Switches {
                image: all.image,
                sky: all.sky,
                grid: all.grid,
                floor: all.floor,
                lights: all.lights,
                ..none
            },
            Self::Extract => Switches { image: all.image, sky: all.sky, ..none },
            Self::FinishLinear | Self::FinishSrgb => Switches { grid: false, floor: false, lights: false, ..all },
            Self::FinishHdr => Switches { grid: false, floor: false, lights: false, filmic: false, ..all },
            Self::Figure | Self::Shrink | Self::Enlarge => none,
        }
    }
}

pub(crate) fn source() -> String {
    [color::WGSL, include_str!("setting.wgsl"), include_str!("scenery.wgsl"), include_str!("post.wgsl")].concat()
}

/// With the format and the samples of the target.
type Key = (Pass, Switches, wgpu::TextureFormat, u32);

pub(super) struct Passes {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    setting_layout: wgpu::BindGroupLayout,
    sources_layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    sampler: wgpu::Sampler,
    setting: Option<wgpu::BindGroup>,
    switches: Switches,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
}

impl Passes {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let uniform = resources::buffer_binding(wgpu::BufferBindingType::Uniform, false);
        let layout = |types: &[_]| resources::group_layout(device, ShaderStages::FRAGMENT, types);
        Self {
            device: device.clone(),
            module: resources::shader(device, "stage", &source()),
            setting_layout: layout(&[uniform, resources::SHEET, resources::SAMPLER]),
            sources_layout: layout(&[resources::PICTURE; 2]),
            uniform: resources::buffer(device, "setting", size_of::<Setting>() as u64, wgpu::BufferUsages::UNIFORM),
            sampler: resources::sampler(device, true, [false; 2]),
            setting: None,
            switches: Switches::default(),
            pipelines: HashMap::new(),
        }
    }

    /// Sets what every pass of the next submission sees.
    pub(super) fn set(&mut self, queue: &wgpu::Queue, setting: &Setting, switches: Switches, image: &TextureView) {
        self.switches = switches;
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(setting));
        let bound = [
            self.uniform.as_entire_binding(),
            BindingResource::TextureView(image),
            BindingResource::Sampler(&self.sampler),
        ];
        self.setting = Some(resources::group(&self.device, &self.setting_layout, bound));
    }

    /// Draws into a render pass that is already open.
    pub(super) fn draw(&mut self, open: &mut wgpu::RenderPass, pass: Pass, target: &TextureView) {
        let key = (pass, pass.switches(self.switches), target.texture().format(), target.texture().sample_count());
        if !self.pipelines.contains_key(&key) {
            self.pipelines.insert(key, self.compile(key));
        }
        open.set_pipeline(&self.pipelines[&key]);
        open.set_bind_group(0, self.setting.as_ref(), &[]);
        open.draw(0..3, 0..1);
    }

    /// Makes `target` from `sources`, keeping the share `kept` of what it holds.
    pub(super) fn filter(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pass: Pass,
        sources: [&TextureView; 2],
        target: &TextureView,
        kept: f64,
    ) {
        let sources = resources::group(&self.device, &self.sources_layout, sources.map(BindingResource::TextureView));
        let load = if kept > 0.0 { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::TRANSPARENT) };
        let mut open = begin(encoder, target, load, None);
        open.set_blend_constant(wgpu::Color { r: kept, g: kept, b: kept, a: kept });
        open.set_bind_group(1, &sources, &[]);
        self.draw(&mut open, pass, target);
    }

    fn compile(&self, (pass, switches, format, count): Key) -> wgpu::RenderPipeline {
        let (src_factor, dst_factor) = (BlendFactor::OneMinusConstant, BlendFactor::Constant);
        let mix = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        let (entry_point, blend, depth_test) = match pass {
            Pass::Surroundings => ("surroundings", None, Some(CompareFunction::Always)),
            Pass::Figure => ("figure", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), Some(CompareFunction::Greater)),
            Pass::Extract => ("extract", None, None),
            Pass::Shrink => ("shrink", None, None),
            Pass::Enlarge => ("enlarge", Some(BlendState { color: mix, alpha: mix }), None),
            Pass::FinishHdr => ("finish_hdr", None, None),
            Pass::FinishLinear => ("finish_linear", None, None),
            Pass::FinishSrgb => ("finish_srgb", None, None),
        };
        let constants = [&switches.overrides()[..], &[("MULTISAMPLED", f64::from(count > 1))]].concat();
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let groups = [&self.setting_layout, &self.sources_layout];
        let is_scenery = depth_test.is_some();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&resources::pipeline_layout(&self.device, if is_scenery { &groups[..1] } else { &groups })),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("whole_screen"),
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: depth_test.map(|compare| resources::depth_state(DEPTH, compare, true)),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Opens a render pass. Depth is cleared to the far plane whenever colour is cleared.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &TextureView,
    load: LoadOp<wgpu::Color>,
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let depth_load = if matches!(load, LoadOp::Load) { LoadOp::Load } else { LoadOp::Clear(0.0) };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("stage"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: depth_load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Copies `source` to `copy`, averaging its samples if that has only one.
pub(super) fn copy(encoder: &mut wgpu::CommandEncoder, source: &TextureView, copy: &TextureView) {
    let (from, to) = (source.texture(), copy.texture());
    if from.sample_count() == to.sample_count() {
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        return;
    }
    let ops = wgpu::Operations { load: LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view: source, depth_slice: None, resolve_target: Some(copy), ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
}
