//! Playing an effect.

use std::ffi::c_char;
use std::sync::Arc;

use motefx_sim::{Instance, Options, Transform};

use crate::effect::MotefxEffect;
use crate::pointers::{array, exclusive, free, give, shared, text};
use crate::status::{Failure, MotefxStatus, guarded};

/// One playing copy of an effect. It shows nothing until it is first advanced, so it can be placed before it fills in.
pub struct MotefxInstance {
    pub(crate) effect: Arc<MotefxEffect>,
    pub(crate) playing: Instance,
}

/// Where an effect is in the game's world. It never grows, so it is passed without a size.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxTransform {
    /// Its origin.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It need not be of unit length.
    pub rotation: [f32; 4],
    /// Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000.
    pub scale: f32,
}

/// # Safety
/// `instance` is null, or a live handle that nothing else is using.
pub(crate) unsafe fn change(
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

pub(crate) fn check_seconds(seconds: f64) -> Result<(), Failure> {
    let bad = || Failure::bad_argument("`seconds` must be a finite number that is not negative");
    (seconds.is_finite() && seconds >= 0.0).then_some(()).ok_or_else(bad)
}

/// Advances or seeks, and reports a refusal.
fn go(playing: &mut Instance, seconds: f64, how: fn(&mut Instance, f64)) -> Result<(), Failure> {
    check_seconds(seconds)?;
    how(playing, seconds);
    playing.refusal().map_or(Ok(()), |refusal| Err(refusal.into()))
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
    unsafe { change(instance, |playing| go(playing, seconds, Instance::advance)) }
}

/// Jumps to a time, in either direction, and shows just what playing there would with the input as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_seek(instance: *mut MotefxInstance, seconds: f64) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { change(instance, |playing| go(playing, seconds, Instance::seek)) }
}

/// Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_restart(instance: *mut MotefxInstance) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, Instance::restart) }
}

/// Sets the quality that its levels of detail go by, from 0 for the slowest device to 1, the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_quality(instance: *mut MotefxInstance, quality: f32) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, |playing| playing.set_quality(quality)) }
}

/// Says how many metres the camera is from it, for its levels of detail. The default is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_distance(instance: *mut MotefxInstance, metres: f32) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    unsafe { tell(instance, |playing| playing.set_distance(metres)) }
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

/// As `motefx_instance_set_transform`, or with `teleport` as `motefx_instance_teleport`, for a parent that may be
/// mirrored or scaled unevenly. `matrix` is 16 floats, column by column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_matrix(
    instance: *mut MotefxInstance,
    matrix: *const f32,
    teleport: bool,
) -> MotefxStatus {
    let place = if teleport { Instance::teleport_matrix } else { Instance::set_matrix };
    // SAFETY: the caller vouches for the handle, and for 16 floats.
    unsafe { change(instance, |playing| Ok(place(playing, *shared(matrix.cast(), "matrix")?)?)) }
}

/// Tells it that the game has moved everything in its world by the 3 floats of `offset`. The effect moves by that much at
/// once, with the particles that it has left behind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_shift_origin(
    instance: *mut MotefxInstance,
    offset: *const f32,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for 3 floats.
    unsafe { change(instance, |playing| Ok(playing.shift_origin(*shared(offset.cast(), "offset")?)?)) }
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
