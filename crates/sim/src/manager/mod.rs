//! A scene's effects: handles, pooling, culling, a particle budget and one draw list.

mod budget;
#[cfg(feature = "gpu")]
mod device;
mod play;
mod playing;
mod pool;
mod space;
mod turn;
mod update;
mod viewer;

use std::sync::Arc;

use budget::Shares;
pub use play::{Handle, MOST_CUES, ManagerEvent, Play};
pub use playing::Playing;
use pool::InstancePool;
pub use viewer::Viewer;

use crate::compile::{CueEvent, Program};
use crate::draw::{DrawData, View};
use crate::error::PlayError;
use crate::instance::{Instance, Options};
use crate::play::{CheckedCollider, GameCollider};
use crate::random::GOLDEN;
use crate::time::{Time, UNITS_PER_SECOND};

/// The most instances that one manager holds, playing or idle.
const MOST_INSTANCES: usize = 1 << 16;

/// Plays any number of effects for a game. [`play`](Self::play) one and forget it, or keep its [`Handle`] to steer it.
///
/// ```
/// use motefx_sim::{DrawData, Manager, Play, Program, Transform, View};
///
/// let spark = Program::load(br#"{ "version": 1, "looping": false, "duration": 1, "emitters": [{}] }"#)?;
/// let (mut manager, mut data) = (Manager::new(), DrawData::new());
/// manager.preload(&spark, 8)?;
///
/// let handle = manager.play(&spark, &Play::at(Transform::at([2.0, 0.0, 0.0])))?;
/// while manager.contains(handle) {
///     manager.update(1.0 / 60.0, &[]);
///     manager.fill(&mut data, &View::default(), u32::MAX);
/// }
/// assert!(manager.get_mut(handle).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Manager {
    options: Options,
    pools: Vec<InstancePool>,
    slots: Vec<Slot>,
    free_slots: Vec<u32>,
    events: Vec<ManagerEvent>,
    cues: Vec<(Handle, CueEvent)>,
    quality: Option<f32>,
    budget: Option<usize>,
    colliders: Vec<CheckedCollider>,
    shares: Shares,
    /// The effects in the order that they are simulated in. It is empty between updates, and kept for its memory.
    turns: Vec<(usize, &'static mut Playing)>,
    /// The steps that each update gives to the present backlog.
    catch_up_pace: u64,
    plays: u32,
}

#[derive(Debug)]
struct Slot {
    generation: u32,
    playing: Option<Playing>,
}

impl Manager {
    /// A manager that reports no particle events.
    pub fn new() -> Self {
        Self::default()
    }

    /// A manager whose instances are all made with these options. With [`Options::threads`] it also shares its effects
    /// out among that many threads, with the same result.
    pub fn with_options(options: &Options) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// Makes sure that `count` copies of an effect can play at once with nothing being allocated.
    pub fn preload(&mut self, program: &Arc<Program>, count: usize) -> Result<(), PlayError> {
        let pool = self.pool_of(program);
        self.grow(pool, count)
    }

    /// Sizes `data` for all that has been preloaded, so that [`Self::fill`] need not allocate either. It is left empty.
    pub fn reserve_draw_data(&self, data: &mut DrawData) {
        let threads = data.set_threads(self.options.threads);
        let idle = self.pools.iter().flat_map(|pool| &pool.idle);
        let all = idle.chain(self.iter().map(|(_, playing)| &playing.instance));
        data.fill(all.filter(|instance| !instance.is_on_gpu()), &View::default());
        data.retain(|_| false);
        data.set_threads(threads);
    }

    /// Removes every play of an effect, and frees its instances.
    pub fn unload(&mut self, program: &Arc<Program>) {
        for slot in 0..self.slots.len() {
            let playing = self.slots[slot].playing.as_ref();
            if playing.is_some_and(|playing| Arc::ptr_eq(playing.instance.program(), program)) {
                self.release(slot);
            }
        }
        self.pools.retain(|pool| !pool.plays(program));
    }

    /// Starts an effect. It shows from the next update. If all its preloaded instances are playing, another is made.
    pub fn play(&mut self, program: &Arc<Program>, play: &Play) -> Result<Handle, PlayError> {
        let pool = self.pool_of(program);
        if self.pools[pool].idle.is_empty() {
            self.grow(pool, self.pools[pool].made + 1)?;
        }
        let idle = &mut self.pools[pool].idle;
        let last = idle.len() - 1;
        idle[last].reset();
        idle[last].teleport(play.transform)?;
        let mut instance = idle.swap_remove(last);
        self.plays = self.plays.wrapping_add(1);
        let seed = play.seed.unwrap_or(program.effect().seed.wrapping_add(self.plays.wrapping_mul(GOLDEN)));
        instance.set_seed(seed);
        instance.set_quality(self.quality());

        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 1, playing: None });
            self.slots.len() as u32 - 1
        });
        let Slot { generation, playing } = &mut self.slots[slot as usize];
        *playing = Some(Playing::new(instance, Play { seed: Some(seed), ..*play }));
        Ok(Handle { slot, generation: *generation })
    }

    /// Whether the handle still names an effect.
    pub fn contains(&self, handle: Handle) -> bool {
        self.get(handle).is_some()
    }

    /// The effect that a handle names, unless it has ended.
    pub fn get(&self, handle: Handle) -> Option<&Playing> {
        self.slots.get(handle.slot as usize).filter(|slot| slot.generation == handle.generation)?.playing.as_ref()
    }

    /// The effect that a handle names, to steer it, unless it has ended.
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut Playing> {
        self.slots.get_mut(handle.slot as usize).filter(|slot| slot.generation == handle.generation)?.playing.as_mut()
    }

    /// The instance of an effect that is shown, to draw it alone or to look at its particles. One that plays on the
    /// GPU has none.
    pub fn instance(&self, handle: Handle) -> Option<&Instance> {
        self.get(handle).filter(|playing| playing.is_shown() && !playing.is_on_gpu()).map(|playing| &playing.instance)
    }

    /// Every effect that has not ended.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Playing)> + Clone {
        let slots = (0..).zip(&self.slots);
        slots.filter_map(|(slot, held)| Some((Handle { slot, generation: held.generation }, held.playing.as_ref()?)))
    }

    /// Ends an effect at once, with no event.
    pub fn remove(&mut self, handle: Handle) {
        if self.contains(handle) {
            self.release(handle.slot as usize);
        }
    }

    /// Thins births so that the effects in view hold about this many particles at most, or lifts the limit. Each effect
    /// counts as its [`Program::capacity`], less what its levels of detail leave out.
    pub fn set_budget(&mut self, particles: Option<usize>) {
        self.budget = particles;
        if particles.is_none() {
            playing_in(&mut self.slots).for_each(|playing| playing.instance.set_density(1.0));
        }
    }

    /// Sets the quality that every effect's levels of detail go by, from 0 for the slowest device to 1, the default.
    pub fn set_quality(&mut self, quality: f32) {
        self.quality = (!quality.is_nan()).then(|| quality.clamp(0.0, 1.0));
    }

    /// The quality that was set.
    pub fn quality(&self) -> f32 {
        self.quality.unwrap_or(1.0)
    }

    /// Replaces the colliders of the game's world, for every effect with a `game_colliders` module. Each update gives
    /// such an effect those that are nearest to it, as [`Instance::set_colliders`] does. It allocates only for a list
    /// that is longer than any before. After an error nothing has changed.
    pub fn set_colliders(&mut self, colliders: &[GameCollider]) -> Result<(), PlayError> {
        colliders.iter().try_for_each(|collider| collider.checked().map(drop))?;
        reserve(&mut self.colliders, colliders.len())?;
        self.colliders.clear();
        self.colliders.extend(colliders.iter().flat_map(GameCollider::checked));
        Ok(())
    }

    /// Has every play of `old` go on as `new`, for a file that has changed. Each keeps its handle, time, seed and
    /// place, and the parameters that it was given. After an error nothing has changed.
    pub fn replace(&mut self, old: &Arc<Program>, new: &Arc<Program>) -> Result<(), PlayError> {
        let Some(count) = self.pools.iter().find(|pool| pool.plays(old) && !pool.plays(new)).map(|pool| pool.made)
        else {
            return Ok(());
        };
        let pool = self.pool_of(new);
        let pool = &mut self.pools[pool];
        pool.grow_to(pool.made + count, &self.options)?;
        let plays = playing_in(&mut self.slots).filter(|playing| Arc::ptr_eq(playing.instance.program(), old));
        for (playing, mut instance) in plays.zip(std::iter::from_fn(|| pool.idle.pop())) {
            instance.reset();
            playing.replace(instance);
        }
        self.pools.retain(|pool| !pool.plays(old));
        Ok(())
    }

    /// What happened in the last update. Deaths and collisions need [`Options::event_capacity`], which is for each effect.
    pub fn events(&self) -> &[ManagerEvent] {
        &self.events
    }

    /// The cues that the last update played through, effect by effect and in order of time. Those of culled effects
    /// come too, but for those that their particles would have started. An effect's last cue can come in the update that it finishes in.
    pub fn cues(&self) -> &[(Handle, CueEvent)] {
        &self.cues
    }

    /// The instances that there are to draw on any of these layers, but for those on the GPU.
    pub fn shown(&self, layers: u32) -> impl Iterator<Item = &Instance> + Clone {
        let is_drawn = move |playing: &&Playing| {
            playing.is_shown() && playing.settings.layers & layers != 0 && !playing.is_on_gpu()
        };
        self.iter().map(|(_, playing)| playing).filter(is_drawn).map(|playing| &playing.instance)
    }

    /// Fills `data` with one draw list for the effects on any of these layers, as [`DrawData::fill`] does with
    /// [particle scroll](DrawData::set_particle_scroll) on, and with the manager's threads.
    pub fn fill(&self, data: &mut DrawData, view: &View, layers: u32) {
        self.fill_around(data, view, layers, &[]);
    }

    /// The same for a game that draws translucent things of its own among the effects: see [`DrawData::fill_around`].
    pub fn fill_around(&self, data: &mut DrawData, view: &View, layers: u32, others: &[f32]) {
        let (scroll, threads) = (data.set_particle_scroll(true), data.set_threads(self.options.threads));
        data.fill_around(self.shown(layers), view, others);
        data.set_particle_scroll(scroll);
        data.set_threads(threads);
    }

    /// The place of a program's pool, which is added if there is none.
    fn pool_of(&mut self, program: &Arc<Program>) -> usize {
        self.pools.iter().position(|pool| pool.plays(program)).unwrap_or_else(|| {
            self.pools.push(InstancePool::new(program));
            self.pools.len() - 1
        })
    }

    /// Grows a pool to `count` instances, and every list to what all the instances could need.
    fn grow(&mut self, pool: usize, count: usize) -> Result<(), PlayError> {
        let made: usize = self.pools.iter().map(|pool| pool.made).sum();
        let total = made.saturating_add(count.saturating_sub(self.pools[pool].made));
        if total > MOST_INSTANCES {
            return Err(PlayError::TooManyInstances { limit: MOST_INSTANCES });
        }
        reserve(&mut self.slots, total)?;
        reserve(&mut self.free_slots, total)?;
        reserve(&mut self.shares.claims, total)?;
        reserve(&mut self.turns, total)?;
        // An update can refuse twice and finish, besides the particles' events.
        reserve(&mut self.events, total.saturating_mul(self.options.event_capacity.saturating_add(3)))?;
        self.pools[pool].grow_to(count, &self.options)?;
        let second = Time::from_units(UNITS_PER_SECOND);
        let cues = |pool: &InstancePool| {
            pool.made * pool.program.cues.most_within(second, &pool.program.timebase).min(MOST_CUES)
        };
        reserve(&mut self.cues, self.pools.iter().map(cues).sum())
    }

    /// Frees a slot, and gives its instance back to the pool.
    fn release(&mut self, index: usize) {
        let slot = &mut self.slots[index];
        let Some(playing) = slot.playing.take() else { return };
        slot.generation = slot.generation.checked_add(1).unwrap_or(1);
        self.free_slots.push(index as u32);
        let pool = self.pool_of(playing.instance.program());
        self.pools[pool].idle.push(playing.instance);
    }
}

fn playing_in(slots: &mut [Slot]) -> impl Iterator<Item = &mut Playing> {
    slots.iter_mut().filter_map(|slot| slot.playing.as_mut())
}

/// Makes room for `total` items in all.
fn reserve<T>(list: &mut Vec<T>, total: usize) -> Result<(), PlayError> {
    let bytes = (total as u64).saturating_mul(size_of::<T>() as u64);
    list.try_reserve(total.saturating_sub(list.len())).map_err(|_| PlayError::OutOfMemory(bytes))
}
