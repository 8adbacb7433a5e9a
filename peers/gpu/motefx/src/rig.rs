//! A device, a target like Bevy's HDR one, and timestamps.

use std::sync::{Arc, Mutex};

use motefx_render::{DispatchWatcher, GpuSimulator, Renderer, Target, wgpu};
use motefx_sim::gpu::Task;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Outcome;

pub const SIZE: [u32; 2] = [1920, 1080];
const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The stamps of every frame, and the most that follow them for its dispatches.
const STAMPS: usize = 5;
const MOST_DISPATCHES: usize = 256;

/// Writes a timestamp after each dispatch.
#[derive(Debug)]
struct Passes {
    stamps: wgpu::QuerySet,
    tasks: Mutex<Vec<Task>>,
}

impl DispatchWatcher for Passes {
    fn dispatched(&self, pass: &mut wgpu::ComputePass, task: Task) {
        if let Some(mut tasks) = self.tasks.lock().ok().filter(|tasks| tasks.len() < MOST_DISPATCHES) {
            pass.write_timestamp(&self.stamps, (STAMPS + tasks.len()) as u32);
            tasks.push(task);
        }
    }
}

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub description: String,
    /// The beginning and the end of the simulation's pass and of the draw. Then the end of the filler.
    stamps: wgpu::QuerySet,
    passes: Option<Arc<Passes>>,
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
    pub fn new(filler_rounds: u32, times_passes: bool) -> Outcome<Self> {
        let descriptor = motefx_render::instance_descriptor();
        let flags = descriptor.flags;
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()))?;
        let mut required_features = wgpu::Features::TIMESTAMP_QUERY;
        required_features.set(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES, times_passes);
        let wanted = wgpu::DeviceDescriptor { required_features, ..motefx_render::device_descriptor(&adapter) };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        let count = (STAMPS + MOST_DISPATCHES) as u32;
        let stamps =
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count });
        Ok(Self {
            description: format!("{} {flags:?}", adapter.get_info().name),
            passes: times_passes.then(|| Arc::new(Passes { stamps: stamps.clone(), tasks: Mutex::default() })),
            stamps,
            color: attachment(&device, COLOR),
            depth: attachment(&device, DEPTH),
            filler: filler(&device, filler_rounds),
            device,
            queue,
        })
    }

    /// Has a simulator write its timestamps.
    pub fn watch(&self, simulator: GpuSimulator) -> GpuSimulator {
        let simulator = simulator.with_timestamps(&self.stamps);
        self.passes.iter().fold(simulator, |simulator, passes| simulator.with_watcher(passes.clone()))
    }

    pub fn wait(&self) -> Outcome<()> {
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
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
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(4),
        });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(&self.filler.0);
        pass.set_bind_group(0, &self.filler.1, &[]);
        pass.dispatch_workgroups(4096, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Bevy too clears its target in an earlier pass, which is not timed.
    pub fn clear(&self, target: &Target) {
        self.queue.submit([self.pass(target, None)]);
    }

    pub fn draw(&self, renderer: &Renderer, target: &Target) -> wgpu::CommandBuffer {
        self.pass(target, Some(renderer))
    }

    fn pass(&self, target: &Target, renderer: Option<&Renderer>) -> wgpu::CommandBuffer {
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
                beginning_of_pass_write_index: Some(2),
                end_of_pass_write_index: Some(3),
            }),
            ..Default::default()
        });
        renderer.into_iter().for_each(|renderer| renderer.draw(&mut pass));
        drop(pass);
        encoder.finish()
    }

    /// The time of each stamp since the first, and how long each dispatch took.
    pub fn milliseconds(&self) -> Outcome<([f64; STAMPS], Vec<(String, f64)>)> {
        let tasks = self.passes.as_ref().and_then(|passes| Some(std::mem::take(&mut *passes.tasks.lock().ok()?)));
        let tasks = tasks.unwrap_or_default();
        let count = (STAMPS + tasks.len()) as u32;
        let bytes = 8 * u64::from(count);
        let resolved = buffer(&self.device, bytes, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let ticks: Vec<u64> = self.read(bytes, |encoder, staging| {
            encoder.resolve_query_set(&self.stamps, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, bytes);
        })?;
        let per_tick = f64::from(self.queue.get_timestamp_period()) / 1e6;
        let at = |stamp: usize| ticks[stamp].wrapping_sub(ticks[0]) as i64 as f64 * per_tick;
        let took = |place: usize| at(STAMPS + place) - if place == 0 { 0.0 } else { at(STAMPS + place - 1) };
        let dispatches = tasks.iter().enumerate().map(|(place, task)| (format!("{task:?}"), took(place)));
        Ok((std::array::from_fn(at), dispatches.collect()))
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
        self.wait()?;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
    }
}
