//! Steering one of a manager's effects. A handle whose effect has ended is no error, and nothing is done.

use std::ffi::c_char;

use motefx_sim::{Handle, Instance, Playing};

use crate::instance::{MotefxTransform, check_seconds};
use crate::manager::{MotefxManager, manage};
use crate::pointers::{array, give, give_sized, shared, text};
use crate::status::{Failure, MotefxStatus, guarded};

/// How one of a manager's effects stands now. It is all zeros once the effect has ended.
#[repr(C)]
pub struct MotefxPlayingInfo {
    /// Seconds since it began, whether or not it has been in view.
    pub time: f64,
    /// Its particles that are alive, while it is shown.
    pub live: usize,
    /// The seed that it was given.
    pub seed: u32,
    /// Whether the handle still names it.
    pub exists: bool,
    /// Whether it is simulated and drawn.
    pub shown: bool,
    /// Whether it is over, and has been kept.
    pub finished: bool,
}

/// # Safety
/// `manager` is null, or a live handle that nothing else is using.
pub(crate) unsafe fn steer(
    manager: *mut MotefxManager,
    handle: u64,
    act: impl FnOnce(&mut Playing) -> Result<(), Failure>,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { manage(manager, |own| own.manager.get_mut(Handle::from_bits(handle)).map_or(Ok(()), act)) }
}

/// As [`steer`], for what cannot fail.
///
/// # Safety
/// As there.
unsafe fn tell(manager: *mut MotefxManager, handle: u64, act: impl FnOnce(&mut Playing)) -> MotefxStatus {
    let act = |playing: &mut Playing| {
        act(playing);
        Ok(())
    };
    // SAFETY: the caller vouches for the handle.
    unsafe { steer(manager, handle, act) }
}

/// Says how one of a manager's effects stands. A handle whose effect has ended is no error to any `motefx_playing_`
/// function: those that steer it do nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_info(
    manager: *const MotefxManager,
    handle: u64,
    out: *mut MotefxPlayingInfo,
    size: usize,
) -> MotefxStatus {
    let info = |MotefxManager { manager, .. }: &MotefxManager| {
        let (playing, instance) = (manager.get(Handle::from_bits(handle)), manager.instance(Handle::from_bits(handle)));
        MotefxPlayingInfo {
            time: playing.map_or(0.0, Playing::time),
            live: instance.map_or(0, Instance::live),
            seed: playing.and_then(|playing| playing.settings().seed).unwrap_or(0),
            exists: playing.is_some(),
            shown: instance.is_some(),
            finished: playing.is_some_and(Playing::is_finished),
        }
    };
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give_sized(out, size, || shared(manager, "manager").map(info)) })
}

/// As `motefx_instance_hash`, or 0 unless it is shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_hash(
    manager: *const MotefxManager,
    handle: u64,
    out: *mut u64,
) -> MotefxStatus {
    let hash = |own: &MotefxManager| own.manager.instance(Handle::from_bits(handle)).map_or(0, Instance::hash);
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || shared(manager, "manager").map(hash)) })
}

/// Ends it at once, with no event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_remove(manager: *mut MotefxManager, handle: u64) -> MotefxStatus {
    let act = |own: &mut MotefxManager| {
        own.manager.remove(Handle::from_bits(handle));
        Ok(())
    };
    // SAFETY: the caller vouches for the handle.
    unsafe { manage(manager, act) }
}

/// As `motefx_instance_stop`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_stop(manager: *mut MotefxManager, handle: u64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, Playing::stop) }
}

/// As `motefx_instance_restart`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_restart(manager: *mut MotefxManager, handle: u64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, Playing::restart) }
}

/// As `motefx_instance_seek`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_seek(manager: *mut MotefxManager, handle: u64, seconds: f64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { steer(manager, handle, |playing| check_seconds(seconds).map(|()| playing.seek(seconds))) }
}

/// As `motefx_instance_set_transform`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_transform(
    manager: *mut MotefxManager,
    handle: u64,
    transform: *const MotefxTransform,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the transform.
    unsafe { steer(manager, handle, |playing| Ok(playing.set_transform(shared(transform, "transform")?.into())?)) }
}

/// As `motefx_instance_teleport`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_teleport(
    manager: *mut MotefxManager,
    handle: u64,
    transform: *const MotefxTransform,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the transform.
    unsafe { steer(manager, handle, |playing| Ok(playing.teleport(shared(transform, "transform")?.into())?)) }
}

/// As `motefx_instance_set_matrix`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_matrix(
    manager: *mut MotefxManager,
    handle: u64,
    matrix: *const f32,
    teleport: bool,
) -> MotefxStatus {
    let place = if teleport { Playing::teleport_matrix } else { Playing::set_matrix };
    // SAFETY: the caller vouches for the handle, and for 16 floats.
    unsafe { steer(manager, handle, |playing| Ok(place(playing, *shared(matrix.cast(), "matrix")?)?)) }
}

/// As `motefx_instance_set_parameter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_parameter(
    manager: *mut MotefxManager,
    handle: u64,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, that the name ends with a zero, and for `count` values.
    unsafe {
        steer(manager, handle, |playing| {
            Ok(playing.set_parameter(text(name, "name")?, array(values, count, "values")?)?)
        })
    }
}

/// As `motefx_instance_emit`. The effect is not culled until those particles are gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_emit(
    manager: *mut MotefxManager,
    handle: u64,
    emitter: usize,
    count: u32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { steer(manager, handle, |playing| Ok(playing.emit(emitter, count)?)) }
}

/// As `motefx_instance_set_seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_seed(manager: *mut MotefxManager, handle: u64, seed: u32) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_seed(seed)) }
}

/// Holds its time still, or lets it run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_paused(
    manager: *mut MotefxManager,
    handle: u64,
    paused: bool,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_paused(paused)) }
}

/// Sets how fast its time runs. A speed outside 0 to 1,000 becomes the nearer of those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_speed(
    manager: *mut MotefxManager,
    handle: u64,
    speed: f32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_speed(speed)) }
}

/// Sets the game's layers that it is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_layers(
    manager: *mut MotefxManager,
    handle: u64,
    layers: u32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_layers(layers)) }
}

/// Sets its priority for the particle budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_priority(
    manager: *mut MotefxManager,
    handle: u64,
    priority: i32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_priority(priority)) }
}

/// Sets how far from every viewer it is culled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_max_distance(
    manager: *mut MotefxManager,
    handle: u64,
    max_distance: f32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(manager, handle, |playing| playing.set_max_distance(max_distance)) }
}
