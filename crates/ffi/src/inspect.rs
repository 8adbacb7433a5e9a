//! Questions about an instance at its present time.

use motefx_sim::{Event, EventKind, Instance};

use crate::instance::MotefxInstance;
use crate::pointers::{give_sized, shared};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// How an instance stands now.
#[repr(C)]
pub struct MotefxInstanceInfo {
    /// Seconds since the effect began.
    pub time: f64,
    /// Events of the last advance that did not fit.
    pub missed_events: u64,
    /// Particles that are alive.
    pub live: usize,
    /// Events of the last advance, for `motefx_instance_event`.
    pub event_count: usize,
    /// Whether nothing is left to draw and nothing more will be born. A looping effect must be stopped first.
    pub finished: bool,
}

/// A box along the world's axes.
#[repr(C)]
pub struct MotefxBounds {
    /// Its least corner.
    pub min: [f32; 3],
    /// Its greatest corner.
    pub max: [f32; 3],
    /// Whether there is nothing to draw, and both corners are zero.
    pub empty: bool,
}

/// What can happen to a particle. Later versions may add more.
#[repr(i32)]
#[derive(Default)]
pub enum MotefxEventKind {
    /// It died of age, on a collider or in a kill volume.
    #[default]
    Death = 0,
    /// It hit a collider.
    Collision = 1,
}

/// Something that happened to a particle.
#[repr(C)]
#[derive(Default)]
pub struct MotefxEvent {
    /// The particle's id.
    pub id: u64,
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// What happened.
    pub kind: MotefxEventKind,
    /// Where, in the world.
    pub position: [f32; 3],
    /// The particle's velocity: after a bounce, and otherwise as it arrived.
    pub velocity: [f32; 3],
    /// The unit normal of the surface at a collision, and otherwise zero.
    pub normal: [f32; 3],
}

impl From<&Event> for MotefxEvent {
    fn from(event: &Event) -> Self {
        Self {
            id: event.id,
            emitter: event.emitter,
            kind: if event.kind == EventKind::Death { MotefxEventKind::Death } else { MotefxEventKind::Collision },
            position: event.position,
            velocity: event.velocity,
            normal: event.normal,
        }
    }
}

/// # Safety
/// `instance` is null or a live handle, and `out` is null or `size` bytes that can be written.
unsafe fn answer<T>(
    instance: *const MotefxInstance,
    out: *mut T,
    size: usize,
    ask: impl FnOnce(&Instance) -> Result<T, Failure>,
) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give_sized(out, size, || ask(&shared(instance, "instance")?.playing)) })
}

/// Says how an instance stands. It counts the live particles, so ask once a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_info(
    instance: *const MotefxInstance,
    out: *mut MotefxInstanceInfo,
    size: usize,
) -> MotefxStatus {
    let ask = |playing: &Instance| {
        Ok(MotefxInstanceInfo {
            time: playing.time(),
            missed_events: playing.missed_events(),
            live: playing.live(),
            event_count: playing.events().len(),
            finished: playing.is_finished(),
        })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size, ask) }
}

/// A box that holds every vertex now, from any view. It costs about as much as filling draw data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_bounds(
    instance: *const MotefxInstance,
    out: *mut MotefxBounds,
    size: usize,
) -> MotefxStatus {
    let ask = |playing: &Instance| {
        let empty = MotefxBounds { min: [0.0; 3], max: [0.0; 3], empty: true };
        Ok(playing.bounds().map_or(empty, |bounds| MotefxBounds { min: bounds.min, max: bounds.max, empty: false }))
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size, ask) }
}

/// A death or a collision of the last advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_event(
    instance: *const MotefxInstance,
    index: usize,
    out: *mut MotefxEvent,
    size: usize,
) -> MotefxStatus {
    let ask = |playing: &Instance| item(playing.events(), index, "event").map(MotefxEvent::from);
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size, ask) }
}

/// A hash of the live particles, which is the same in every runtime and from `motefx sim`. It is for tests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_hash(instance: *const MotefxInstance, out: *mut u64) -> MotefxStatus {
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size_of::<u64>(), |playing| Ok(playing.hash())) }
}
