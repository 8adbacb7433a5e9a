//! Pages: the instances of one program that share buffers, and so dispatches.
//!
//! A page starts with room for one, and doubles as others join it. A large instance has a page to itself.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use motefx_sim::Program;
use motefx_sim::gpu::{Layout, ROW_GROUPS, Store};
use wgpu::BufferUsages;

use super::buffers::Buffers;
use super::{GpuSimulator, STORAGE_BINDINGS};
use crate::error::guarded;
use crate::read_back::ReadBack;
use crate::{Error, resources};

/// A page stops growing here, which also bounds the room that stands unused. Instances that are too large to share one
/// keep a card busy by themselves.
const MOST_PAGE_BYTES: u64 = 32 << 20;

/// Every page that has an instance.
pub(super) type Pages = Mutex<Vec<Weak<Page>>>;

#[derive(Debug)]
pub(super) struct Page {
    pub(super) layout: Arc<Layout>,
    /// The most instances that it may grow to.
    room: AtomicU32,
    /// Once there is one, nothing more is run.
    pub(super) failure: OnceLock<Error>,
    /// Whether each place has an instance. It is held while the page grows.
    taken: Mutex<Vec<bool>>,
    buffers: Mutex<Buffers>,
}

/// An instance's place in a page.
#[derive(Debug)]
pub(super) struct Member {
    pub(super) simulator: GpuSimulator,
    pub(super) page: Arc<Page>,
    pub(super) number: u32,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Page {
    fn new(simulator: &GpuSimulator, program: &Arc<Program>, most: u32) -> Result<Self, Error> {
        let layout = Layout::new(program);
        let buffers = guarded(&simulator.device, || Buffers::new(simulator, &layout, 1))?;
        let used = layout.tasks().into_iter().flat_map(|task| layout.stores(task)).flatten();
        let stores: HashSet<_> = used.chain((0..program.emitters().len()).map(Store::Inspected)).collect();
        let bytes = stores.into_iter().map(|store| layout.bytes(store)).sum::<u64>().max(1);
        // Shared kernels have their values in one more storage buffer.
        let can_share = simulator.device.limits().max_storage_buffers_per_shader_stage > STORAGE_BINDINGS;
        let most = if can_share { most.into() } else { 1 };
        Ok(Self {
            layout: Arc::new(layout),
            room: AtomicU32::new((MOST_PAGE_BYTES.min(simulator.largest_buffer()) / bytes).clamp(1, most) as u32),
            failure: OnceLock::new(),
            taken: Mutex::new(vec![true]),
            buffers: Mutex::new(buffers),
        })
    }

    pub(super) fn buffers(&self) -> MutexGuard<'_, Buffers> {
        lock(&self.buffers)
    }

    /// Takes a place, unless it is full. One that cannot grow counts as full from then on.
    fn take_place(&self, simulator: &GpuSimulator) -> Option<u32> {
        let (mut taken, room) = (lock(&self.taken), self.room.load(Relaxed));
        let place = taken.iter().position(|&is_taken| !is_taken).unwrap_or(taken.len());
        if place == room as usize || self.failure.get().is_some() {
            return None;
        }
        if place == taken.len() {
            let capacity = room.min(2 * place as u32);
            if let Err(cause) = self.grow(simulator, capacity) {
                log::warn!("no more than {place} instances of an effect will share dispatches, since {cause}");
                self.room.store(place as u32, Relaxed);
                return None;
            }
            taken.resize(capacity as usize, false);
        }
        taken[place] = true;
        Some(place as u32)
    }

    fn grow(&self, simulator: &GpuSimulator, capacity: u32) -> Result<(), Error> {
        // Its instances play on while shaders are compiled.
        let mut larger = guarded(&simulator.device, || Buffers::new(simulator, &self.layout, capacity))?;
        let (_queue, mut buffers) = (simulator.lock_queue(), self.buffers());
        guarded(&simulator.device, || larger.copy_from(simulator, &self.layout, &buffers))?;
        *buffers = larger;
        Ok(())
    }
}

impl Member {
    /// Joins a page of the program that has room, or else starts one.
    pub(super) fn new(simulator: &GpuSimulator, program: &Arc<Program>) -> Result<Self, Error> {
        simulator.check_compute()?;
        let member = |page, number| Self { simulator: simulator.clone(), page, number };
        let pages: Vec<_> = lock(&simulator.shared.pages).iter().filter_map(Weak::upgrade).collect();
        // One dimension of a dispatch is sure to hold this many.
        let mut most = ROW_GROUPS;
        for page in pages.into_iter().filter(|page| Arc::ptr_eq(page.layout.program(), program)) {
            if let Some(number) = page.take_place(simulator) {
                return Ok(member(page, number));
            }
            most = most.min(page.room.load(Relaxed));
        }
        let (page, mut pages) = (Arc::new(Page::new(simulator, program, most)?), lock(&simulator.shared.pages));
        pages.retain(|page| page.strong_count() > 0);
        pages.push(Arc::downgrade(&page));
        Ok(member(page, 0))
    }

    pub(super) fn failure(&self) -> Option<&Error> {
        self.page.failure.get()
    }

    /// The byte at which its part of a store begins.
    pub(super) fn start_of(&self, store: Store) -> u64 {
        self.page.layout.bytes(store) * u64::from(self.number)
    }

    /// A key that sorts those of a simulator together, and within them those of a page.
    pub(super) fn order(&self) -> [usize; 2] {
        [Arc::as_ptr(&self.simulator.shared).addr(), Arc::as_ptr(&self.page).addr()]
    }

    /// Starts to bring words back, for tests and tools.
    pub(super) fn read(&self, store: Store, words: Range<u64>) -> Result<ReadBack, Error> {
        let _queue = self.simulator.lock_queue();
        self.failure().cloned().map_or(Ok(()), Err)?;
        let (GpuSimulator { device, queue, .. }, bytes) = (&self.simulator, 4 * (words.end - words.start));
        let source = self.page.buffers().store(store).clone();
        guarded(device, || {
            let buffer = resources::buffer(device, "read-back", bytes.max(4), BufferUsages::MAP_READ);
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&source, self.start_of(store) + 4 * words.start, &buffer, 0, bytes);
            queue.submit([encoder.finish()]);
            Ok(ReadBack::start(device, &buffer))
        })
    }

    /// Its share of all that the page holds.
    pub(super) fn allocated_bytes(&self) -> u64 {
        let members = lock(&self.page.taken).iter().filter(|&&is_taken| is_taken).count();
        self.page.buffers().bytes() / members as u64
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        lock(&self.page.taken)[self.number as usize] = false;
    }
}
