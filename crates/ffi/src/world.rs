//! What a game tells effects about its world: what there is to hit, and where to emit.

use std::cell::RefCell;

use motefx_sim::{ColliderShape, EmitFrom, GameCollider};

use crate::instance::{MotefxInstance, change};
use crate::manager::{MotefxManager, manage};
use crate::playing::steer;
use crate::pointers::{array, give, shared};
use crate::status::{Failure, MotefxStatus, guarded};

/// Everything below a plane whose normal is the collider's +Y. Its size is not read.
pub const MOTEFX_COLLIDER_PLANE: u32 = 0;
/// A ball whose radius is `size[0]`.
pub const MOTEFX_COLLIDER_SPHERE: u32 = 1;
/// A capsule along Y whose radius is `size[0]` and whose full height, ends included, is `size[1]`.
pub const MOTEFX_COLLIDER_CAPSULE: u32 = 2;
/// A box whose full extent along each axis is `size`.
pub const MOTEFX_COLLIDER_BOX: u32 = 3;
/// A collider's flag: it has jumped to its place, and so hits nothing on the way.
pub const MOTEFX_COLLIDER_TELEPORTED: u32 = 1;

/// Something in the game's world that particles hit, if their emitter has a `game_colliders` module. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxCollider {
    /// The game's own name for it. One that comes again with the same id has moved, and hits at that speed.
    pub id: u64,
    /// `MOTEFX_COLLIDER_PLANE`, `_SPHERE`, `_CAPSULE` or `_BOX`.
    pub shape: u32,
    /// 0 or `MOTEFX_COLLIDER_TELEPORTED`.
    pub flags: u32,
    /// Its centre, or a point on the plane.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It need not be of unit length.
    pub rotation: [f32; 4],
    /// Its shape says what these mean.
    pub size: [f32; 3],
}

/// Where particles are born, in the game's world. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxEmitFrom {
    /// It takes the place of the effect's origin.
    pub position: [f32; 3],
    /// It takes the place of the effect's rotation. A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// It is added to each particle's own, in metres a second.
    pub velocity: [f32; 3],
}

impl From<&MotefxEmitFrom> for EmitFrom {
    fn from(given: &MotefxEmitFrom) -> Self {
        let mut from = Self::at(given.position);
        (from.rotation, from.velocity) = (given.rotation, given.velocity);
        from
    }
}

/// Calls `act` with the colliders as Rust has them. It allocates only for a longer list than this thread has had.
fn with_colliders(
    given: &[MotefxCollider],
    act: impl FnOnce(&[GameCollider]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    thread_local!(static LIST: RefCell<Vec<GameCollider>> = const { RefCell::new(Vec::new()) });
    LIST.with_borrow_mut(|list| {
        list.clear();
        for &MotefxCollider { id, shape, flags, position, rotation, size } in given {
            let shape = match shape {
                MOTEFX_COLLIDER_PLANE => ColliderShape::Plane,
                MOTEFX_COLLIDER_SPHERE => ColliderShape::Sphere { radius: size[0] },
                MOTEFX_COLLIDER_CAPSULE => ColliderShape::Capsule { radius: size[0], height: size[1] },
                MOTEFX_COLLIDER_BOX => ColliderShape::Box { size },
                _ => {
                    return Err(Failure::bad_argument(format!(
                        "collider {id} has the shape {shape}, and shapes are from 0 to 3"
                    )));
                }
            };
            let collider = list.push_mut(GameCollider::new(id, shape, position));
            (collider.rotation, collider.teleported) = (rotation, flags & MOTEFX_COLLIDER_TELEPORTED != 0);
        }
        act(list)
    })
}

/// Replaces the colliders that the instance's particles can hit. It takes the 16 that are nearest to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_colliders(
    instance: *mut MotefxInstance,
    colliders: *const MotefxCollider,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for `count` colliders.
    unsafe {
        change(instance, |playing| {
            with_colliders(array(colliders, count, "colliders")?, |all| Ok(playing.set_colliders(all)?))
        })
    }
}

/// Replaces the colliders of the game's world. Each update gives every effect the 16 that are nearest to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_set_colliders(
    manager: *mut MotefxManager,
    colliders: *const MotefxCollider,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for `count` colliders.
    unsafe {
        manage(manager, |own| {
            with_colliders(array(colliders, count, "colliders")?, |all| Ok(own.manager.set_colliders(all)?))
        })
    }
}

/// As `motefx_instance_emit`, as if the effect were somewhere else, and with a velocity added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_emit_from(
    instance: *mut MotefxInstance,
    emitter: usize,
    count: u32,
    from: *const MotefxEmitFrom,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the place.
    unsafe { change(instance, |playing| Ok(playing.emit_from(emitter, count, &shared(from, "from")?.into())?)) }
}

/// As `motefx_instance_emit_from`. The effect is not culled until those particles are gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_emit_from(
    manager: *mut MotefxManager,
    handle: u64,
    emitter: usize,
    count: u32,
    from: *const MotefxEmitFrom,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and the place.
    unsafe { steer(manager, handle, |playing| Ok(playing.emit_from(emitter, count, &shared(from, "from")?.into())?)) }
}

/// A radius about the effect's origin, before its scale, that holds all that it can ever draw with its present
/// parameters. It is infinite where the file sets no bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_reach(instance: *const MotefxInstance, out: *mut f32) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || shared(instance, "instance").map(|own| own.playing.reach())) })
}
