//! The game's own drawing, with the particles drawn into it.

use std::sync::Arc;

use motefx_render::{Gpu, Renderer, Target, Viewpoint};
use motefx_sim::DrawData;
use wgpu::{BufferUsages, CurrentSurfaceTexture, LoadOp, TextureFormat, TextureUsages, TextureView};
use winit::window::Window;

use crate::Result;
use crate::game::Game;

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The ground and six pillars, as scenery.wgsl places them.
const BOXES: u32 = 7;

pub struct Painter {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    format: TextureFormat,
    /// The depth buffer, and a copy of it for soft particles to read. There are none until the surface is configured.
    depths: Option<[TextureView; 2]>,
    scenery: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
    renderer: Renderer,
    data: DrawData,
}

impl Painter {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let gpu = Gpu::new()?;
        let surface = gpu.instance.create_surface(window)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = formats.into_iter().find(TextureFormat::is_srgb).ok_or("the window has no sRGB format")?;
        let scenery = scenery_pipeline(&gpu.device, format);
        let uniform = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[[f32; 4]; 6]>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &scenery.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        let renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        Ok(Self { gpu, surface, format, depths: None, scenery, uniform, group, renderer, data: DrawData::new() })
    }

    pub fn paint(&mut self, game: &Game, viewpoint: &Viewpoint) -> Result {
        let [width, height] = viewpoint.size.map(|side| side.max(1));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let fitting = self.depths.take().filter(|[depth, _]| depth.texture().size() == size);
        let [depth, depth_copy] = fitting.map_or_else(|| self.configure(size), Ok)?;
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return Ok(());
        };
        let color = frame.texture.create_view(&Default::default());

        let mut target = Target::new(self.format);
        (target.depth_format, target.scene_depth) = (Some(DEPTH), Some(&depth_copy));
        self.data.fill(game.effects(), &viewpoint.sort_view());
        self.renderer.prepare(&self.data, viewpoint, &target)?;

        let numbers = viewpoint.clip_from_world().into_iter().chain(game.lights()).flatten();
        self.gpu.queue.write_buffer(&self.uniform, 0, &numbers.flat_map(f32::to_ne_bytes).collect::<Vec<_>>());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, (&color, LoadOp::Clear(wgpu::Color::BLACK)), (&depth, LoadOp::Clear(1.0)));
        pass.set_pipeline(&self.scenery);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..36, 0..BOXES);
        drop(pass);

        // Without soft particles there would be no copy, and `draw` could go in the pass above.
        encoder.copy_texture_to_texture(depth.texture().as_image_copy(), depth_copy.texture().as_image_copy(), size);
        self.renderer.draw(&mut begin(&mut encoder, (&color, LoadOp::Load), (&depth, LoadOp::Load)));

        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
        self.depths = Some([depth, depth_copy]);
        Ok(())
    }

    fn configure(&self, size: wgpu::Extent3d) -> Result<[TextureView; 2]> {
        let Gpu { adapter, device, .. } = &self.gpu;
        let usual = self.surface.get_default_config(adapter, size.width, size.height).ok_or("no surface")?;
        let present_mode = wgpu::PresentMode::AutoVsync;
        self.surface.configure(device, &wgpu::SurfaceConfiguration { format: self.format, present_mode, ..usual });
        let usages = [
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        ];
        Ok(usages.map(|usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("depth"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH,
                usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        }))
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: (&TextureView, LoadOp<wgpu::Color>),
    depth: (&TextureView, LoadOp<f32>),
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: color.1, ..Default::default() };
    let depth_ops = Some(wgpu::Operations { load: depth.1, ..Default::default() });
    let color = wgpu::RenderPassColorAttachment { view: color.0, depth_slice: None, resolve_target: None, ops };
    let depth = wgpu::RenderPassDepthStencilAttachment { view: depth.0, depth_ops, stencil_ops: None };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    })
}

fn scenery_pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("scenery.wgsl"));
    let compilation_options = Default::default;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("scenery"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &[Some(format.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
