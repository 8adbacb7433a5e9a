//! Timestamps, pixels and filler work on Bevy's device. Its wgpu is older than MoteFX's, so no code can be shared.

use wgpu::BufferUsages;

use crate::Outcome;

pub const SIZE: [u32; 2] = [1920, 1080];

pub struct Probe {
    pub stamps: wgpu::QuerySet,
    device: wgpu::Device,
    queue: wgpu::Queue,
    filler: wgpu::ComputePipeline,
}

impl Probe {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, filler_rounds: u32) -> Self {
        let source = include_str!("../../filler.wgsl").replace("ROUNDS", &filler_rounds.to_string());
        let module = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let filler = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(module),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let stamps = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 4 };
        Self { stamps: device.create_query_set(&stamps), device, queue, filler }
    }

    pub fn keep_busy(&self) {
        let (sink, layout) = (self.buffer(4, BufferUsages::STORAGE), &self.filler.get_bind_group_layout(0));
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: sink.as_entire_binding() }];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.filler);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(4096, 1, 1);
        });
    }

    pub fn wait(&self) -> Outcome<()> {
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    /// The time of each stamp since the first.
    pub fn milliseconds(&self) -> Outcome<[f64; 4]> {
        let resolved = self.buffer(32, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let bytes = self.read(32, |encoder, staging| {
            encoder.resolve_query_set(&self.stamps, 0..4, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, 32);
        })?;
        let ticks: Vec<_> = bytes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
        if !ticks.is_sorted() {
            return Err(format!("the timestamps are out of order: {ticks:?}").into());
        }
        let per_tick = f64::from(self.queue.get_timestamp_period()) / 1e6;
        Ok(std::array::from_fn(|stamp| (ticks[stamp] - ticks[0]) as f64 * per_tick))
    }

    /// The bytes of an RGBA texture.
    pub fn pixels(&self, texture: &wgpu::Texture) -> Outcome<Vec<u8>> {
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE[0]), rows_per_image: None };
        self.read((4 * SIZE[0] * SIZE[1]).into(), |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        })
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    fn read(&self, bytes: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Outcome<Vec<u8>> {
        let staging = self.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.submit(|encoder| copy(encoder, &staging));
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        Ok(staging.get_mapped_range(..).to_vec())
    }
}
