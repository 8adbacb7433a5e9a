//! One instance's buffers, and running its jobs.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use motefx_sim::gpu::{self, BATCH_BYTES, Batch, Dispatch, Layout, Store, Task};
use wgpu::{BindingResource, BufferUsages};

use super::GpuSimulator;
use crate::error::guarded;
use crate::read_back::ReadBack;
use crate::{Error, resources};

#[derive(Debug)]
pub(super) struct WgpuBackend {
    simulator: GpuSimulator,
    /// Once there is one, nothing more is run.
    pub(super) failure: Option<Error>,
    values: wgpu::Buffer,
    /// Bound where a kernel uses nothing.
    unused: wgpu::Buffer,
    stores: HashMap<Store, wgpu::Buffer>,
    kernels: HashMap<Task, (Arc<wgpu::ComputePipeline>, wgpu::BindGroup)>,
}

impl WgpuBackend {
    /// Makes all that playing needs, so that what can fail does so now.
    pub(super) fn open(simulator: &GpuSimulator, layout: &Layout) -> Result<Self, Error> {
        simulator.check_compute()?;
        let device = &simulator.device;
        guarded(device, || {
            let mut backend = Self {
                simulator: simulator.clone(),
                failure: None,
                values: resources::buffer(device, "simulation values", BATCH_BYTES as u64, BufferUsages::UNIFORM),
                unused: resources::buffer(device, "unused", 16, BufferUsages::STORAGE),
                stores: HashMap::new(),
                kernels: HashMap::new(),
            };
            layout.tasks().into_iter().try_for_each(|task| backend.prepare(layout, task))?;
            Ok(backend)
        })
    }

    /// A buffer that a job has used.
    pub(super) fn store(&self, store: Store) -> &wgpu::Buffer {
        self.stores.get(&store).unwrap_or(&self.unused)
    }

    /// Starts to bring words back. Playing never does, and drawing does only for lights.
    pub(super) fn read(&self, store: Store, words: Range<u64>) -> Result<ReadBack, Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let (GpuSimulator { device, queue, .. }, bytes) = (&self.simulator, 4 * (words.end - words.start));
        guarded(device, || {
            let buffer = resources::buffer(device, "read-back", bytes.max(4), BufferUsages::MAP_READ);
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(self.store(store), 4 * words.start, &buffer, 0, bytes);
            queue.submit([encoder.finish()]);
            Ok(ReadBack::start(device, &buffer))
        })
    }

    pub(super) fn allocated_bytes(&self) -> u64 {
        self.stores.values().chain([&self.values]).map(wgpu::Buffer::size).sum()
    }

    fn prepare(&mut self, layout: &Layout, task: Task) -> Result<(), Error> {
        if self.kernels.contains_key(&task) {
            return Ok(());
        }
        let (mut kernel, GpuSimulator { device, queue, .. }) = (layout.kernel(task), &self.simulator);
        for store in kernel.stores.into_iter().flatten() {
            self.simulator.check_size(layout.bytes(store))?;
            let usage = BufferUsages::STORAGE
                | if store == Store::Arguments { BufferUsages::INDIRECT } else { BufferUsages::COPY_SRC };
            self.stores
                .entry(store)
                .or_insert_with(|| resources::buffer(device, "particles", layout.bytes(store), usage));
        }
        // A binding cannot be empty.
        kernel.tables.push([0; 4]);
        let tables = bytemuck::cast_slice(&kernel.tables);
        let tables = resources::filled_buffer(device, queue, "simulation tables", tables, BufferUsages::STORAGE);
        let size = wgpu::BufferSize::new(kernel.value_bytes as u64);
        let values = BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.values, offset: 0, size });
        let stores =
            kernel.stores.map(|store| store.map_or(&self.unused, |store| self.store(store)).as_entire_binding());
        let pipeline = self.simulator.pipeline(kernel.source)?;
        let bound = [values, tables.as_entire_binding()].into_iter().chain(stores);
        self.kernels.insert(task, (pipeline, resources::group(device, self.simulator.layout(), bound)));
        Ok(())
    }

    fn submit(&mut self, layout: &Layout, Batch { zeroed, points, values, jobs }: &Batch) -> Result<(), Error> {
        jobs.iter().try_for_each(|job| self.prepare(layout, job.task))?;
        let GpuSimulator { device, queue, timestamps, .. } = &self.simulator;
        queue.write_buffer(self.store(Store::Counts), 4 * u64::from(zeroed.start), &vec![0; 4 * zeroed.len()]);
        queue.write_buffer(self.store(Store::Points), 0, bytemuck::cast_slice(points));
        queue.write_buffer(&self.values, 0, bytemuck::cast_slice(values));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = resources::compute_pass(&mut encoder, timestamps.as_ref(), 0);
        for job in jobs {
            let (pipeline, group) = &self.kernels[&job.task];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[job.offset]);
            match job.dispatch {
                Dispatch::Direct([x, y]) => pass.dispatch_workgroups(x, y, 1),
                Dispatch::Indirect(offset) => pass.dispatch_workgroups_indirect(self.store(Store::Arguments), offset),
            }
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl gpu::ComputeBackend for WgpuBackend {
    fn run(&mut self, layout: &Layout, batch: &Batch) {
        if self.failure.is_none() {
            self.failure = guarded(&self.simulator.device.clone(), || self.submit(layout, batch)).err();
        }
    }
}
