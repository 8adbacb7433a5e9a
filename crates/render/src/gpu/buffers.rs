//! The buffers and the kernels of a page, for a certain number of instances.

use std::collections::HashMap;
use std::sync::Arc;

use motefx_sim::Program;
use motefx_sim::gpu::{JOB_HEADER_WORDS, Layout, Store, Task};
use wgpu::{BindingResource, BufferUsages};

use super::GpuSimulator;
use crate::particles::draw::{Place, RECORD_BYTES};
use crate::{Error, resources};

/// Enough for a few frames of one instance of most effects.
const FIRST_VALUE_BYTES: u64 = 1 << 15;

#[derive(Debug)]
pub(super) struct Buffers {
    /// The instances that each store has a part for. With more than one, the kernels are of the shared form.
    pub(super) capacity: u32,
    pub(super) values: wgpu::Buffer,
    /// Bound where a kernel uses nothing.
    unused: wgpu::Buffer,
    stores: HashMap<Store, wgpu::Buffer>,
    pub(super) kernels: HashMap<Task, Prepared>,
    pub(super) outputs: Arc<Outputs>,
}

/// A kernel that is ready to run.
#[derive(Debug)]
pub(super) struct Prepared {
    pub(super) pipeline: Arc<wgpu::ComputePipeline>,
    pub(super) group: wgpu::BindGroup,
    /// Its tables and its constants.
    fixed: [wgpu::Buffer; 2],
    /// What each job takes of the values, with its header if it has one.
    pub(super) job_bytes: u64,
    /// What a job's values take without their last rows.
    pub(super) least_bytes: usize,
    /// The words of one instance's part of each of its stores.
    pub(super) part_words: [u32; 6],
}

/// The buffers that are drawn from.
#[derive(Debug)]
pub(super) struct Outputs {
    pub(super) program: Arc<Program>,
    capacity: u32,
    counts: wgpu::Buffer,
    /// The records and the details of each layer.
    layers: Vec<[wgpu::Buffer; 2]>,
}

impl Outputs {
    /// Where an instance's records of a layer are, their details, and one of its counts.
    pub(super) fn places(&self, member: u32, layer: usize, counter: u32) -> [Place; 3] {
        let place = |buffer: &wgpu::Buffer, element: u64, offset: u32| {
            let part = buffer.size() / u64::from(self.capacity) / element;
            Place { buffer: buffer.clone(), first: member * part as u32 + offset }
        };
        let [records, details] = &self.layers[layer];
        [place(records, RECORD_BYTES, 0), place(details, RECORD_BYTES, 0), place(&self.counts, 4, counter)]
    }
}

impl Buffers {
    /// Makes all that playing needs, so that what can fail does so now.
    pub(super) fn new(simulator: &GpuSimulator, layout: &Layout, capacity: u32) -> Result<Self, Error> {
        let unused = resources::buffer(&simulator.device, "unused", 16, BufferUsages::STORAGE);
        let outputs =
            |counts, layers| Arc::new(Outputs { program: layout.program().clone(), capacity, counts, layers });
        let mut own = Self {
            capacity,
            values: value_buffer(&simulator.device, FIRST_VALUE_BYTES),
            outputs: outputs(unused.clone(), Vec::new()),
            unused,
            stores: HashMap::new(),
            kernels: HashMap::new(),
        };
        own.add_store(simulator, layout, Store::Counts)?;
        let mut tasks = layout.tasks().into_iter().chain(own.is_shared().then_some(Task::Zero));
        tasks.try_for_each(|task| own.prepare(simulator, layout, task))?;
        let drawn = |layer| [Store::Records(layer), Store::Details(layer)].map(|store| own.store(store).clone());
        let layers = (0..layout.program().layers().len()).map(drawn).collect();
        own.outputs = outputs(own.store(Store::Counts).clone(), layers);
        Ok(own)
    }

    /// Takes over the instances of smaller buffers, which keep their places.
    pub(super) fn copy_from(&mut self, simulator: &GpuSimulator, layout: &Layout, old: &Self) -> Result<(), Error> {
        let mut encoder = simulator.device.create_command_encoder(&Default::default());
        for (&store, buffer) in &old.stores {
            self.add_store(simulator, layout, store)?;
            encoder.copy_buffer_to_buffer(buffer, 0, self.store(store), 0, buffer.size());
        }
        simulator.queue.submit([encoder.finish()]);
        Ok(())
    }

    pub(super) fn is_shared(&self) -> bool {
        self.capacity > 1
    }

    /// A buffer that a job has used.
    pub(super) fn store(&self, store: Store) -> &wgpu::Buffer {
        self.stores.get(&store).unwrap_or(&self.unused)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.stores.values().chain([&self.values]).map(wgpu::Buffer::size).sum()
    }

    /// Makes a task's kernel and its stores, unless it has them.
    pub(super) fn prepare(&mut self, simulator: &GpuSimulator, layout: &Layout, task: Task) -> Result<(), Error> {
        if self.kernels.contains_key(&task) {
            return Ok(());
        }
        let (mut kernel, header_bytes) = if self.is_shared() {
            (layout.shared_kernel(task), 4 * JOB_HEADER_WORDS)
        } else {
            (layout.kernel(task), 0)
        };
        kernel.stores.into_iter().flatten().try_for_each(|store| self.add_store(simulator, layout, store))?;
        // A binding cannot be empty.
        kernel.tables.push([0; 4]);
        kernel.constants.extend([0; 4]);
        let GpuSimulator { device, queue, .. } = simulator;
        let fixed = [(kernel.tables.as_flattened(), BufferUsages::STORAGE), (&kernel.constants, BufferUsages::UNIFORM)]
            .map(|(words, usage)| {
                resources::filled_buffer(device, queue, "simulation tables", bytemuck::cast_slice(words), usage)
            });
        let job_bytes = (header_bytes + kernel.value_bytes) as u64;
        self.reserve_values(simulator, layout, job_bytes * u64::from(self.capacity));
        let prepared = Prepared {
            pipeline: simulator.pipeline(kernel.source, self.is_shared())?,
            group: self.group(simulator, kernel.stores, &fixed, job_bytes),
            part_words: kernel.stores.map(|store| store.map_or(0, |store| (layout.bytes(store) / 4) as u32)),
            fixed,
            least_bytes: kernel.least_bytes,
            job_bytes,
        };
        self.kernels.insert(task, prepared);
        Ok(())
    }

    /// Makes sure that the buffer of values is this large.
    pub(super) fn reserve_values(&mut self, simulator: &GpuSimulator, layout: &Layout, bytes: u64) {
        if bytes > self.values.size() {
            self.values = value_buffer(&simulator.device, bytes.next_power_of_two());
            let mut kernels = std::mem::take(&mut self.kernels);
            for (&task, own) in &mut kernels {
                own.group = self.group(simulator, layout.stores(task), &own.fixed, own.job_bytes);
            }
            self.kernels = kernels;
        }
    }

    fn add_store(&mut self, simulator: &GpuSimulator, layout: &Layout, store: Store) -> Result<(), Error> {
        let bytes = layout.bytes(store) * u64::from(self.capacity);
        simulator.check_size(bytes)?;
        let mut usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        usage.set(BufferUsages::INDIRECT, store == Store::Arguments);
        self.stores.entry(store).or_insert_with(|| resources::buffer(&simulator.device, "particles", bytes, usage));
        Ok(())
    }

    fn group(
        &self,
        simulator: &GpuSimulator,
        stores: [Option<Store>; 6],
        [tables, constants]: &[wgpu::Buffer; 2],
        job_bytes: u64,
    ) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(job_bytes * u64::from(self.capacity));
        let values = BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.values, offset: 0, size });
        let stores = stores.map(|store| store.map_or(&self.unused, |store| self.store(store)).as_entire_binding());
        let bound =
            [values, tables.as_entire_binding()].into_iter().chain(stores).chain([constants.as_entire_binding()]);
        resources::group(&simulator.device, simulator.layout(self.is_shared()), bound)
    }
}

fn value_buffer(device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
    resources::buffer(device, "simulation values", bytes, BufferUsages::UNIFORM | BufferUsages::STORAGE)
}
