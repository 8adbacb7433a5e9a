//! The manager, which plays a scene's effects.

use std::sync::Arc;

use motefx_sim::{Manager, ManagerEvent, Options, Play, Transform, Viewer};

use crate::effect::MotefxEffect;
use crate::inspect::MotefxEvent;
use crate::instance::{MotefxTransform, check_seconds};
use crate::pointers::{array, exclusive, free, give, give_sized, shared, sized};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// A flag of a play: it uses the `seed` that is given. Otherwise each play gets another.
pub const MOTEFX_PLAY_SEEDED: u32 = 1;
/// A flag of a play: its time stands still.
pub const MOTEFX_PLAY_PAUSED: u32 = 2;
/// A flag of a play: it stays once it has finished, to be restarted or scrubbed, until the game removes it.
pub const MOTEFX_PLAY_KEEP: u32 = 4;

/// Plays any number of effects, with pooling, culling and one draw list. It belongs to one thread at a time.
pub struct MotefxManager {
    pub(crate) manager: Manager,
    /// Those that it has pools for.
    pub(crate) effects: Vec<Arc<MotefxEffect>>,
    viewers: Vec<Viewer>,
}

/// How to play an effect. Start from `motefx_play_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxPlay {
    /// Where it starts.
    pub transform: MotefxTransform,
    /// Any of the `MOTEFX_PLAY_` flags.
    pub flags: u32,
    /// Its seed, with `MOTEFX_PLAY_SEEDED`.
    pub seed: u32,
    /// How fast its time runs, from 0 to 1,000.
    pub speed: f32,
    /// A bit for each layer of the game's that it is on.
    pub layers: u32,
    /// Over the particle budget, the effects of the lowest priority are thinned first.
    pub priority: i32,
    /// It is culled while its origin is further than this from every viewer.
    pub max_distance: f32,
}

/// A camera that effects are culled for. It never grows, so it is passed without a size.
#[repr(C)]
pub struct MotefxViewer {
    /// Its projection times its view, column by column.
    pub clip_from_world: [[f32; 4]; 4],
    /// Its place in the world.
    pub position: [f32; 3],
    /// It sees the effects that share a bit with this.
    pub layers: u32,
}

/// How a manager stands now.
#[repr(C)]
pub struct MotefxManagerInfo {
    /// Effects that have not ended.
    pub playing: usize,
    /// Those of them that are simulated and drawn.
    pub shown: usize,
    /// Events of the last update, for `motefx_manager_event`.
    pub event_count: usize,
}

/// What can happen in an update. Later versions may add more.
#[repr(i32)]
pub enum MotefxManagerEventKind {
    /// The effect is over. Unless it is kept, its handle now names nothing.
    Finished = 0,
    /// One of its particles died or collided.
    Particle = 1,
    /// Its prewarm or its seek would have taken too long, so it plays on with what was born before left out.
    Refused = 2,
}

/// Something that happened to an effect.
#[repr(C)]
pub struct MotefxManagerEvent {
    /// The play that it happened to.
    pub handle: u64,
    /// What happened.
    pub kind: MotefxManagerEventKind,
    /// What happened to the particle, or else zeros. It stays last, since it is how this struct grows.
    pub particle: MotefxEvent,
}

impl From<&MotefxPlay> for Play {
    fn from(given: &MotefxPlay) -> Self {
        let (mut play, has) = (Self::at((&given.transform).into()), |flag| given.flags & flag != 0);
        play.seed = has(MOTEFX_PLAY_SEEDED).then_some(given.seed);
        (play.paused, play.keep) = (has(MOTEFX_PLAY_PAUSED), has(MOTEFX_PLAY_KEEP));
        (play.speed, play.layers, play.priority) = (given.speed, given.layers, given.priority);
        play.max_distance = given.max_distance;
        play
    }
}

impl MotefxManager {
    /// Keeps an effect for as long as its instances, since batches name it.
    ///
    /// # Safety
    /// `effect` is null or a live handle.
    unsafe fn hold(&mut self, effect: *const MotefxEffect) -> Result<Arc<MotefxEffect>, Failure> {
        // SAFETY: the caller vouches for the handle.
        let effect = unsafe { MotefxEffect::share(effect) }?;
        if !self.effects.iter().any(|held| Arc::ptr_eq(held, &effect)) {
            self.effects.push(effect.clone());
        }
        Ok(effect)
    }
}

/// # Safety
/// `manager` is null, or a live handle that nothing else is using.
pub(crate) unsafe fn manage(
    manager: *mut MotefxManager,
    act: impl FnOnce(&mut MotefxManager) -> Result<(), Failure>,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle.
    guarded(|| act(unsafe { exclusive(manager, "manager") }?))
}

/// Makes a manager. One update reports up to `event_capacity` deaths and collisions for each effect; at 0 none are
/// looked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_create(event_capacity: usize, out: *mut *mut MotefxManager) -> MotefxStatus {
    let create = || {
        let mut options = Options::default();
        options.event_capacity = event_capacity;
        let (manager, viewers) = (Manager::with_options(&options), Vec::with_capacity(8));
        Ok(Box::into_raw(Box::new(MotefxManager { manager, effects: Vec::new(), viewers })))
    };
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give(out, create) })
}

/// Frees a manager and all that it plays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_free(manager: *mut MotefxManager) {
    // SAFETY: every handle is a box, which the caller gives up.
    unsafe { free(manager) }
}

/// Makes sure that `count` copies of an effect can play at once with nothing being allocated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_preload(
    manager: *mut MotefxManager,
    effect: *const MotefxEffect,
    count: usize,
) -> MotefxStatus {
    // SAFETY: the caller vouches for both handles.
    unsafe {
        manage(manager, |own| {
            let effect = own.hold(effect)?;
            Ok(own.manager.preload(&effect.program, count)?)
        })
    }
}

/// Removes every play of an effect, and frees its instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_unload(
    manager: *mut MotefxManager,
    effect: *const MotefxEffect,
) -> MotefxStatus {
    // SAFETY: the caller vouches for both handles.
    unsafe {
        manage(manager, |own| {
            let effect = MotefxEffect::share(effect)?;
            own.manager.unload(&effect.program);
            own.effects.retain(|held| !Arc::ptr_eq(held, &effect));
            Ok(())
        })
    }
}

/// Has every play of `old_effect` go on as `new_effect`, for a file that has changed. Each keeps its handle, time, seed
/// and place, and the parameters that it was given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_replace(
    manager: *mut MotefxManager,
    old_effect: *const MotefxEffect,
    new_effect: *const MotefxEffect,
) -> MotefxStatus {
    // SAFETY: the caller vouches for all three handles.
    unsafe {
        manage(manager, |own| {
            let (old, new) = (MotefxEffect::share(old_effect)?, own.hold(new_effect)?);
            own.manager.replace(&old.program, &new.program)?;
            own.effects.retain(|held| !Arc::ptr_eq(held, &old) || Arc::ptr_eq(held, &new));
            Ok(())
        })
    }
}

/// As `motefx_instance_shift_origin`, for every effect and for the game's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_shift_origin(manager: *mut MotefxManager, offset: *const f32) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for 3 floats.
    unsafe { manage(manager, |own| Ok(own.manager.shift_origin(*shared(offset.cast(), "offset")?)?)) }
}

/// Thins births so that the effects in view hold about this many particles at most. `SIZE_MAX` lifts the limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_set_budget(manager: *mut MotefxManager, particles: usize) -> MotefxStatus {
    let act = |own: &mut MotefxManager| {
        own.manager.set_budget((particles != usize::MAX).then_some(particles));
        Ok(())
    };
    // SAFETY: the caller vouches for the handle.
    unsafe { manage(manager, act) }
}

/// Sets the quality that every effect's levels of detail go by, from 0 for the slowest device to 1, the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_set_quality(manager: *mut MotefxManager, quality: f32) -> MotefxStatus {
    let act = |own: &mut MotefxManager| {
        own.manager.set_quality(quality);
        Ok(())
    };
    // SAFETY: the caller vouches for the handle.
    unsafe { manage(manager, act) }
}

/// The usual way to play: at the origin, at full speed, on the first layer and with a new seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_play_default(out: *mut MotefxPlay, size: usize) -> MotefxStatus {
    let Play { transform: Transform { position, rotation, scale }, speed, layers, priority, max_distance, .. } =
        Play::default();
    let transform = MotefxTransform { position, rotation, scale };
    let play = MotefxPlay { transform, flags: 0, seed: 0, speed, layers, priority, max_distance };
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give_sized(out, size, || Ok(play)) })
}

/// Starts an effect, and gives a handle for the `motefx_playing_` functions, which is never 0. It shows from the next
/// update. If all its preloaded instances are playing, another is made. `size` is that of `play`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_play(
    manager: *mut MotefxManager,
    effect: *const MotefxEffect,
    play: *const MotefxPlay,
    size: usize,
    out: *mut u64,
) -> MotefxStatus {
    // SAFETY: the caller vouches for both handles, for `out`, and for `play`, which holds only numbers.
    unsafe {
        manage(manager, |own| {
            let (play, effect) = (Play::from(&sized(play, size, "play")?), own.hold(effect)?);
            give(out, || Ok(own.manager.play(&effect.program, &play)?.to_bits()))
        })
    }
}

/// Moves every effect on. Those that none of the viewers can see are not simulated, and seek when they return. With no
/// viewers, nothing is culled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_update(
    manager: *mut MotefxManager,
    seconds: f64,
    viewers: *const MotefxViewer,
    viewer_count: usize,
) -> MotefxStatus {
    let viewer = |given: &MotefxViewer| Viewer::new(given.position, given.clip_from_world).with_layers(given.layers);
    // SAFETY: the caller vouches for the handle, and for `viewer_count` viewers.
    unsafe {
        manage(manager, |own| {
            check_seconds(seconds)?;
            own.viewers.clear();
            own.viewers.extend(array(viewers, viewer_count, "viewers")?.iter().map(viewer));
            own.manager.update(seconds, &own.viewers);
            Ok(())
        })
    }
}

/// Says how a manager stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_info(
    manager: *const MotefxManager,
    out: *mut MotefxManagerInfo,
    size: usize,
) -> MotefxStatus {
    let info = |manager: &Manager| MotefxManagerInfo {
        playing: manager.iter().count(),
        shown: manager.iter().filter(|(_, playing)| playing.is_shown()).count(),
        event_count: manager.events().len(),
    };
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { give_sized(out, size, || Ok(info(&shared(manager, "manager")?.manager))) })
}

/// Something that happened in the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_manager_event(
    manager: *const MotefxManager,
    index: usize,
    out: *mut MotefxManagerEvent,
    size: usize,
) -> MotefxStatus {
    let describe = |event: &ManagerEvent| {
        let (handle, kind, particle) = match event {
            ManagerEvent::Finished(handle) => (handle, MotefxManagerEventKind::Finished, MotefxEvent::default()),
            ManagerEvent::Particle(handle, event) => (handle, MotefxManagerEventKind::Particle, event.into()),
            ManagerEvent::Refused(handle, _) => (handle, MotefxManagerEventKind::Refused, MotefxEvent::default()),
        };
        MotefxManagerEvent { handle: handle.to_bits(), kind, particle }
    };
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe {
        give_sized(out, size, || item(shared(manager, "manager")?.manager.events(), index, "event").map(describe))
    })
}
