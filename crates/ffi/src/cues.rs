//! Cues, which tell a game when to play a sound or shake the screen.

use std::ffi::c_char;
use std::sync::Arc;

use motefx_sim::{CueEvent, MOST_CUES};

use crate::effect::MotefxEffect;
use crate::instance::MotefxInstance;
use crate::manager::MotefxManager;
use crate::pointers::{give, give_sized, shared};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// A cue that has come.
#[repr(C)]
pub struct MotefxCue {
    /// The play that it belongs to, or 0 for an instance's.
    pub handle: u64,
    /// When it came, in seconds since the effect began.
    pub time: f64,
    /// What the file calls it. It lasts as long as the effect, and is empty if the manager has unloaded that since.
    pub name: *const c_char,
    /// Its place among the effect's cue names.
    pub index: usize,
}

fn describe<'a>(handle: u64, event: &CueEvent, mut effects: impl Iterator<Item = &'a Arc<MotefxEffect>>) -> MotefxCue {
    let is_its_own = |effect: &&Arc<MotefxEffect>| {
        effect.program.cue_names().get(event.cue).is_some_and(|name| Arc::ptr_eq(name, &event.name))
    };
    let name = effects.find(is_its_own).map_or(c"".as_ptr(), |effect| effect.cue_names[event.cue].as_ptr());
    MotefxCue { handle, time: event.time, name, index: event.cue }
}

/// How many names an effect's cues have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_cue_name_count(effect: *const MotefxEffect, out: *mut usize) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || Ok(shared(effect, "effect")?.cue_names.len())) })
}

/// One of the names that an effect's cues have. Each name is listed once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_cue_name(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut *const c_char,
) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || Ok(item(&shared(effect, "effect")?.cue_names, index, "cue")?.as_ptr())) })
}

/// How many cues the last advance played through, up to 4,096.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_cue_count(instance: *const MotefxInstance, out: *mut usize) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || Ok(shared(instance, "instance")?.playing.cues().take(MOST_CUES).count())) })
}

/// A cue that the last advance played through. They are in order of time, and each comes once. A seek has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_instance_cue(
    instance: *const MotefxInstance,
    index: usize,
    out: *mut MotefxCue,
    size: usize,
) -> MotefxStatus {
    let ask = |own: &MotefxInstance| {
        let event =
            own.playing.cues().nth(index).ok_or_else(|| Failure::bad_argument(format!("there is no cue {index}")))?;
        Ok(describe(0, &event, [&own.effect].into_iter()))
    };
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give_sized(out, size, || ask(shared(instance, "instance")?)) })
}

/// How many cues the last update played through.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_cue_count(manager: *const MotefxManager, out: *mut usize) -> MotefxStatus {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give(out, || Ok(shared(manager, "manager")?.manager.cues().len())) })
}

/// A cue that the last update played through. Those of culled effects come too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_cue(
    manager: *const MotefxManager,
    index: usize,
    out: *mut MotefxCue,
    size: usize,
) -> MotefxStatus {
    let ask = |own: &MotefxManager| {
        item(own.manager.cues(), index, "cue")
            .map(|(handle, event)| describe(handle.to_bits(), event, own.effects.iter()))
    };
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give_sized(out, size, || ask(shared(manager, "manager")?)) })
}
