//! The points that a game gives an effect to emit from.

use std::cell::RefCell;

use motefx_sim::{GamePoint, PlayError};

use crate::instance::{MotefxInstance, change};
use crate::manager::MotefxManager;
use crate::playing::steer;
use crate::pointers::array;
use crate::status::{Failure, MotefxStatus};

/// A place to emit from, in the effect's own space, for emitters that have `launch.points`. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxPoint {
    /// Where particles are born.
    pub position: [f32; 3],
    /// The way that they leave, at any length. Zero stands for +Y.
    pub normal: [f32; 3],
    /// How fast it moves within the effect, in metres a second.
    pub velocity: [f32; 3],
    /// Its sRGB colour with straight alpha, from 0 to 1.
    pub color: [f32; 4],
}

/// Calls `act` with the points as Rust has them. It allocates only for a longer list than this thread has had.
fn with_points(given: &[MotefxPoint], act: impl FnOnce(&[GamePoint]) -> Result<(), PlayError>) -> Result<(), Failure> {
    thread_local!(static LIST: RefCell<Vec<GamePoint>> = const { RefCell::new(Vec::new()) });
    LIST.with_borrow_mut(|list| {
        list.clear();
        for own in given {
            let point = list.push_mut(GamePoint::at(own.position));
            (point.normal, point.velocity, point.color) = (own.normal, own.velocity, own.color);
        }
        Ok(act(list)?)
    })
}

/// Replaces the points that the instance emits from. Of a long list it takes 16,384, spread evenly through it. With
/// none, its emitters use their shapes again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_set_points(
    instance: *mut MotefxInstance,
    points: *const MotefxPoint,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for `count` points.
    unsafe { change(instance, |playing| with_points(array(points, count, "points")?, |all| playing.set_points(all))) }
}

/// As `motefx_instance_set_points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_playing_set_points(
    manager: *mut MotefxManager,
    handle: u64,
    points: *const MotefxPoint,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for `count` points.
    unsafe {
        steer(manager, handle, |playing| with_points(array(points, count, "points")?, |all| playing.set_points(all)))
    }
}
