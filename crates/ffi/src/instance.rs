//! Playing an effect.

use std::ffi::c_char;
use std::sync::Arc;

use motefx_sim::{EventKind, Instance, Options, Transform};

use crate::effect::MotefxEffect;
use crate::pointers::{array, exclusive, free, give, give_sized, shared, text};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// One playing copy of an effect. It shows nothing until it is first advanced, so it can be placed before it fills in.
pub struct MotefxInstance {
    pub(crate) effect: Arc<MotefxEffect>,
    pub(crate) playing: Instance,
}

/// Where an effect is in the game's world.
#[repr(C)]
pub struct MotefxTransform {
    /// Its origin.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It need not be of unit length.
    pub rotation: [f32; 4],
    /// Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000.
    pub scale: f32,
}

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

/// What can happen to a particle.
#[repr(i32)]
pub enum MotefxEventKind {
    /// It died of age, on a collider or in a kill volume.
    Death = 0,
    /// It hit a collider.
    Collision = 1,
}

/// Something that happened to a particle.
#[repr(C)]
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

/// # Safety
/// `instance` is null, or a live handle that nothing else is using.
unsafe fn change(
    instance: *mut MotefxInstance,
    act: impl FnOnce(&mut Instance) -> Result<(), Failure>,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    guarded(|| act(&mut unsafe { exclusive(instance, "instance") }?.playing))
}

/// As [`change`], for what cannot fail.
///
/// # Safety
/// As there.
unsafe fn tell(instance: *mut MotefxInstance, act: impl FnOnce(&mut Instance)) -> MotefxStatus {
    let act = |playing: &mut Instance| {
        act(playing);
        Ok(())
    };
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, act) }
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

fn checked_seconds(seconds: f64) -> Result<f64, Failure> {
    let bad = || Failure::bad_argument("`seconds` must be a finite number that is not negative");
    Some(seconds).filter(|seconds| seconds.is_finite() && *seconds >= 0.0).ok_or_else(bad)
}

impl From<&MotefxTransform> for Transform {
    fn from(&MotefxTransform { position, rotation, scale }: &MotefxTransform) -> Self {
        Self { position, rotation, scale }
    }
}

/// Makes an instance at the origin, and allocates all that it will need. One advance reports up to `event_capacity`
/// deaths and collisions; at 0 none are looked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_create(
    effect: *const MotefxEffect,
    event_capacity: usize,
    out: *mut *mut MotefxInstance,
) -> MotefxStatus {
    let create = || {
        // SAFETY: the caller vouches for the handle.
        let effect = unsafe { MotefxEffect::share(effect) }?;
        let mut options = Options::default();
        options.event_capacity = event_capacity;
        let playing = Instance::with_options(&effect.program, &options)?;
        Ok(Box::into_raw(Box::new(MotefxInstance { effect, playing })))
    };
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give(out, create) })
}

/// Frees an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_free(instance: *mut MotefxInstance) {
    // SAFETY: every handle is a box, which the caller gives up.
    unsafe { free(instance) }
}

/// Plays on by any step. However long it is, it costs no more than a seek, and leaves no backlog of births.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_advance(instance: *mut MotefxInstance, seconds: f64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, |playing| checked_seconds(seconds).map(|step| playing.advance(step))) }
}

/// Jumps to a time, in either direction, and shows just what playing there would with the input as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_seek(instance: *mut MotefxInstance, seconds: f64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, |playing| checked_seconds(seconds).map(|time| playing.seek(time))) }
}

/// Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_restart(instance: *mut MotefxInstance) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, Instance::restart) }
}

/// Stops gently: emission ends, the emitters of the stop phase play, and particles live out their lives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_stop(instance: *mut MotefxInstance) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, Instance::stop) }
}

/// Stops at once: every particle is gone, and none is born until a seek or a restart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_clear(instance: *mut MotefxInstance) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, Instance::clear) }
}

/// Replaces the file's seed. From the next advance or seek, it is as if the instance had always had this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_seed(instance: *mut MotefxInstance, seed: u32) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, |playing| playing.set_seed(seed)) }
}

/// Thins the effect out for a slow device: only this share of births, from 0 to 1, happen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_density(instance: *mut MotefxInstance, share: f32) -> MotefxStatus {
    let bad = || Failure::bad_argument("`share` must be from 0 to 1");
    let act = |playing: &mut Instance| (0.0..=1.0).contains(&share).then(|| playing.set_density(share)).ok_or_else(bad);
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, act) }
}

/// Moves the effect there over the next advance, with births spread along the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_transform(
    instance: *mut MotefxInstance,
    transform: *const MotefxTransform,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the transform.
    unsafe { change(instance, |playing| Ok(playing.set_transform(shared(transform, "transform")?.into())?)) }
}

/// Moves the effect there with nothing born along the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_teleport(
    instance: *mut MotefxInstance,
    transform: *const MotefxTransform,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the transform.
    unsafe { change(instance, |playing| Ok(playing.teleport(shared(transform, "transform")?.into())?)) }
}

/// Sets a named parameter: one number, which is held to its range; three for a vector; or three or four for an sRGB
/// colour from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_parameter(
    instance: *mut MotefxInstance,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, that the name ends with a zero, and for `count` values.
    unsafe {
        change(instance, |playing| Ok(playing.set_parameter(text(name, "name")?, array(values, count, "values")?)?))
    }
}

/// Has the emitter at this place in the effect's list emit at the next tick, within its budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_emit(
    instance: *mut MotefxInstance,
    emitter: usize,
    count: u32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, |playing| Ok(playing.emit(emitter, count)?)) }
}

/// Says how an instance stands.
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
    let ask = |playing: &Instance| {
        let event = item(playing.events(), index, "event")?;
        Ok(MotefxEvent {
            id: event.id,
            emitter: event.emitter,
            kind: if event.kind == EventKind::Death { MotefxEventKind::Death } else { MotefxEventKind::Collision },
            position: event.position,
            velocity: event.velocity,
            normal: event.normal,
        })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size, ask) }
}

/// A hash of the live particles, which is the same in every runtime and from `motefx sim`. It is for tests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_hash(instance: *const MotefxInstance, out: *mut u64) -> MotefxStatus {
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(instance, out, size_of::<u64>(), |playing| Ok(playing.hash())) }
}
