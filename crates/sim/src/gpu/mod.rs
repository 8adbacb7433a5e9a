//! Pools that live on a graphics card. This is the half that knows the simulation: it writes the kernels, and records
//! what to dispatch with which values. `motefx-render` gives it a [`ComputeBackend`] to run them on.
//!
//! A pool is a ring. Its capacity is the most that can be born while one particle stays, so the slot that a birth
//! takes is always free, and nothing is ever moved. A kernel's source depends on which modules an emitter has, and not
//! on their numbers.

mod access;
mod batch;
mod buckets;
mod carriers;
mod child_cap;
mod constants;
mod counts;
mod deferred;
mod drawing;
mod extras;
mod inherit;
mod inspect;
mod kernels;
mod layers;
mod layout;
mod parts;
mod record;
mod ring;
mod sharing;
mod sort;
mod specialise;

pub use access::{backend, instance, moved_to_cpu, recorded, reports_all_cues, submit, waits_for_lights};
pub use batch::{Batch, ComputeBackend, Dispatch, Job};
pub use buckets::BucketPass;
pub use carriers::{add_lights, carrier_counts};
pub use drawing::pack;
pub use inspect::{count, inspected, list_particles, stats};
pub use kernels::Kernel;
pub use layers::Packed;
pub use layout::{Layout, Store, Task};
pub use sharing::JOB_HEADER_WORDS;

pub use crate::instance::DeviceMaker;

/// Threads in a workgroup, and workgroups in a row of a dispatch.
pub const GROUP_THREADS: u32 = 256;
pub const ROW_GROUPS: u32 = 256;
const CHILDREN_PER_THREAD: u32 = 32;

/// The words that the `inspect` kernel of pack.wgsl writes for each particle.
pub const INSPECTED_WORDS: usize = 16;

/// The words that carriers.wgsl writes for each particle.
const CARRIER_WORDS: usize = 12;

/// The most bytes of values that one instance's batch holds. The limit on modules keeps one job's under half of it.
pub const BATCH_BYTES: usize = 128 << 10;
