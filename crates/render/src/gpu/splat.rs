//! Draws crowds of additive points with a compute shader, which is much faster at that than a rasteriser.

use bytemuck::{Pod, Zeroable};
use motefx_shader::{Feature, Output};
use motefx_sim::gpu::{GROUP_THREADS, ROW_GROUPS};
use wgpu::{BufferUsages, Device, Queue, TextureFormat};

use crate::particles::draw::{Draw, LARGEST_BINDING};
use crate::particles::pipelines::Pipelines;
use crate::particles::variant::{Variant, Writes, constants};
use crate::{Target, Viewpoint, color, resources};

/// With more pixels than this for each point, clearing and adding the sums costs more than it saves.
const MOST_PIXELS_PER_POINT: u64 = 8;
const BYTES_PER_PIXEL: u64 = 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Splat {
    pub(crate) view_from_world: [[f32; 4]; 4],
    pub(crate) clip_from_view: [[f32; 4]; 4],
    pub(crate) size: [u32; 2],
    pub(crate) counter: u32,
    pub(crate) intensity: f32,
    pub(crate) first_record: u32,
    padding: [u32; 3],
}

pub(crate) fn source() -> String {
    constants([("GROUP_THREADS", GROUP_THREADS), ("ROW_GROUPS", ROW_GROUPS)]) + color::WGSL + include_str!("splat.wgsl")
}

/// The sums of one draw, ready to be added to the target.
pub(crate) struct Sums {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Sums {
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// The formats of a target's colour and of its depth.
pub(crate) type Formats = (TextureFormat, Option<TextureFormat>);

#[derive(Clone, Debug)]
pub(crate) struct SplatPipelines {
    summing: wgpu::ComputePipeline,
    adding: wgpu::RenderPipeline,
}

impl SplatPipelines {
    pub(crate) fn new(device: &Device, formats: Formats) -> Self {
        let module = resources::shader(device, "splat", &source());
        let summing = resources::compute_pipeline(device, "splat", &module, None);
        Self { summing, adding: adding_pipeline(device, &module, formats) }
    }
}

/// Whether splatting can give the rasteriser's picture of this variant, where nothing hides it.
pub(crate) fn can_splat(Variant { shader, bare_points, writes, .. }: Variant, target: &Target) -> bool {
    bare_points
        && writes == Writes::Light
        && shader.output == Output::Shaded
        && shader.has_only(Feature::Additive)
        && target.samples == 1
}

#[derive(Default)]
pub(crate) struct Splatter {
    /// The uniform and the sums of each of the frame's splatted draws, and those of the last frame that are left.
    used: Vec<[wgpu::Buffer; 2]>,
    spare: Vec<[wgpu::Buffer; 2]>,
}

impl Splatter {
    pub(crate) fn end_frame(&mut self) {
        self.spare = std::mem::take(&mut self.used);
    }

    /// Records the summing of a draw, if that pays and gives the rasteriser's picture. It cannot test depth.
    pub(crate) fn sum(
        &mut self,
        (pipelines, queue): (&Pipelines, &Queue),
        (draw, variant): (&Draw, Variant),
        viewpoint: &Viewpoint,
        target: &Target,
    ) -> Option<(Sums, wgpu::CommandBuffer)> {
        let device = &pipelines.device;
        let (live, pixels) = (draw.live.as_ref()?, u64::from(viewpoint.size[0]) * u64::from(viewpoint.size[1]));
        let bytes = pixels.saturating_mul(BYTES_PER_PIXEL);
        let fits = |limits: wgpu::Limits| {
            bytes <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_BINDING)
        };
        let suits = can_splat(variant, target)
            && (target.depth_format.is_none() || target.depth_is_empty)
            && (1..=u64::from(draw.count) * MOST_PIXELS_PER_POINT).contains(&pixels)
            && fits(device.limits());
        if !suits {
            return None;
        }
        let [uniform, sums] = self.spare.pop().filter(|[_, sums]| sums.size() == bytes).unwrap_or_else(|| {
            let uniform = resources::buffer(device, "splat", size_of::<Splat>() as u64, BufferUsages::UNIFORM);
            [uniform, resources::buffer(device, "splat sums", bytes, BufferUsages::STORAGE)]
        });
        let Viewpoint { view_from_world, clip_from_view, size, .. } = *viewpoint;
        let splat = Splat {
            view_from_world,
            clip_from_view,
            size,
            counter: live.first,
            intensity: draw.shading.intensity,
            first_record: draw.records.first,
            padding: [0; 3],
        };
        queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&splat));

        let SplatPipelines { summing, adding: pipeline } = pipelines.splat((target.color_format, target.depth_format));
        let bound = [&uniform, &sums, &draw.records.buffer, &live.buffer].map(wgpu::Buffer::as_entire_binding);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&sums, 0, None);
        let (mut pass, groups) = (encoder.begin_compute_pass(&Default::default()), draw.count.div_ceil(GROUP_THREADS));
        pass.set_pipeline(&summing);
        pass.set_bind_group(0, &resources::group(device, &summing.get_bind_group_layout(0), bound.clone()), &[]);
        pass.dispatch_workgroups(groups.min(ROW_GROUPS), groups.div_ceil(ROW_GROUPS), 1);
        drop(pass);

        let group = resources::group(device, &pipeline.get_bind_group_layout(0), bound.into_iter().take(2));
        self.used.push([uniform, sums]);
        Some((Sums { pipeline, group }, encoder.finish()))
    }
}

fn adding_pipeline(device: &Device, module: &wgpu::ShaderModule, (color, depth): Formats) -> wgpu::RenderPipeline {
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let always = |format| resources::depth_state(format, wgpu::CompareFunction::Always, false);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("splat"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: Default::default(),
        depth_stencil: depth.map(always),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..color.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
