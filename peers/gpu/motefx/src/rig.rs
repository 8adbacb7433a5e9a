//! A device, a target like Bevy's HDR one, and timestamps.

use motefx_render::{Renderer, Target, wgpu};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Outcome;

pub const SIZE: [u32; 2] = [1920, 1080];
const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub description: String,
    /// The beginning and the end of the simulation's pass, of the pass that makes the draw's arguments, and of the draw.
    pub stamps: wgpu::QuerySet,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    filler: (wgpu::ComputePipeline, wgpu::BindGroup),
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn attachment(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn filler(device: &wgpu::Device, rounds: u32) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let source = include_str!("../../filler.wgsl").replace("ROUNDS", &rounds.to_string());
    let module = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(module),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let sink = buffer(device, 4, BufferUsages::STORAGE);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: sink.as_entire_binding() }];
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
    (pipeline, group)
}

impl Rig {
    pub fn new(filler_rounds: u32) -> Outcome<Self> {
        let descriptor = motefx_render::instance_descriptor();
        let flags = descriptor.flags;
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()))?;
        let required_features = wgpu::Features::TIMESTAMP_QUERY;
        let wanted = wgpu::DeviceDescriptor { required_features, ..motefx_render::device_descriptor(&adapter) };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        Ok(Self {
            description: format!("{} {flags:?}", adapter.get_info().name),
            stamps: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 6,
            }),
            color: attachment(&device, COLOR),
            depth: attachment(&device, DEPTH),
            filler: filler(&device, filler_rounds),
            device,
            queue,
        })
    }

    pub fn target(with_depth: bool) -> Target<'static> {
        let mut target = Target::new(COLOR);
        (target.depth_format, target.reversed_z) = (with_depth.then_some(DEPTH), true);
        target
    }

    /// Keeps the card from clocking down, and lets the frame's submissions queue up behind it. The timestamps then
    /// hold the card's work, and not its waiting for the CPU.
    pub fn keep_busy(&self) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.filler.0);
        pass.set_bind_group(0, &self.filler.1, &[]);
        pass.dispatch_workgroups(4096, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Bevy too clears its target in an earlier pass, which is not timed.
    pub fn clear(&self, target: &Target) {
        self.pass(target, None);
    }

    pub fn draw(&self, renderer: &Renderer, target: &Target) {
        self.pass(target, Some(renderer));
    }

    fn pass(&self, target: &Target, renderer: Option<&Renderer>) {
        fn operations<T: Default>(keep: bool) -> wgpu::Operations<T> {
            let load = if keep { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(T::default()) };
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: operations(renderer.is_some()),
            })],
            depth_stencil_attachment: target.depth_format.map(|_| wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(operations(renderer.is_some())),
                stencil_ops: None,
            }),
            timestamp_writes: renderer.map(|_| wgpu::RenderPassTimestampWrites {
                query_set: &self.stamps,
                beginning_of_pass_write_index: Some(4),
                end_of_pass_write_index: Some(5),
            }),
            ..Default::default()
        });
        renderer.into_iter().for_each(|renderer| renderer.draw(&mut pass));
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// The time of each stamp since the first.
    pub fn milliseconds(&self) -> Outcome<[f64; 6]> {
        let resolved = buffer(&self.device, 48, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let ticks: Vec<u64> = self.read(48, |encoder, staging| {
            encoder.resolve_query_set(&self.stamps, 0..6, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, 48);
        })?;
        let per_tick = f64::from(self.queue.get_timestamp_period()) / 1e6;
        Ok(std::array::from_fn(|stamp| ticks[stamp].wrapping_sub(ticks[0]) as i64 as f64 * per_tick))
    }

    /// The linear light of each pixel.
    pub fn picture(&self) -> Outcome<Vec<[f32; 3]>> {
        let texture = self.color.texture();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * SIZE[0]), rows_per_image: None };
        let pixels: Vec<[u16; 4]> = self.read((8 * SIZE[0] * SIZE[1]).into(), |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        Ok(pixels
            .iter()
            .map(|pixel| std::array::from_fn(|channel| half::f16::from_bits(pixel[channel]).into()))
            .collect())
    }

    fn read<T: bytemuck::Pod>(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Outcome<Vec<T>> {
        let staging = buffer(&self.device, bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
    }
}
