//! One playing copy of an effect: its clock, a game's input, seeking, and questions about it.

mod advance;
mod cues;
mod input;
mod inspect;
mod options;
mod points;
mod prefetch;
mod reuse;
mod seek;
mod space;

use std::sync::Arc;

pub use inspect::{Bounds, EmitterStats, ParticleState, Shown, absorb_numbers};
#[cfg(feature = "gpu")]
pub use options::DeviceMaker;
pub use options::Options;
pub use prefetch::Depth;

use crate::compile::{Program, has_own_light_left};
use crate::cpu::CpuPools;
use crate::error::{MOST_REQUESTS, PlayError};
use crate::play::{CueWindow, Input, Pools, Scheduler};
use crate::pose::{Pose, Transform};
use crate::time::{Flicks, TickNumber, Time};

/// The most steps that one seek may take, unless [`Instance::set_seek_limit`] says otherwise. A step is one module acting
/// on one particle for one tick, and a core does a few hundred million in a second.
pub const SEEK_LIMIT: u64 = 1 << 32;

/// A share of an instance's particles. Particles do not act on each other, so shards never need to meet.
#[derive(Debug)]
pub struct Shard {
    pub scheduler: Scheduler,
    pub pools: CpuPools,
}

/// How far the pools have been simulated.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    Unstarted,
    /// To the end of this tick. They are whole from the tick `whole_from` on; before that a seek is still under way.
    At {
        tick: TickNumber,
        whole_from: TickNumber,
    },
    Cleared,
}

/// The work so far of a seek whose cost depends on how soon its particles die.
#[derive(Clone, Copy, Debug)]
struct Trial {
    spent: u64,
    last_tick: u64,
    heaviest: usize,
}

/// One playing copy of an effect.
///
/// It shows nothing until it is first advanced, so a game can place it before a prewarmed effect fills in. The
/// simulation runs to the end of the tick that holds the present time, and drawing goes back from there to the exact
/// time. So what a game sets takes hold at the next tick.
#[derive(Debug)]
pub struct Instance {
    pub(crate) program: Arc<Program>,
    pub(crate) shards: Vec<Shard>,
    input: Input,
    progress: Progress,
    time: Flicks,
    cue_window: CueWindow,
    /// The moments and the names of the cues that events started in the last step.
    started_cues: Vec<(Time, usize)>,
    /// Whether the pools are what a seek with the present input would make them.
    pure: bool,
    /// Whether the pools were filled with another seed. They are still shown, but cannot be played on from.
    reseeded: bool,
    pose: Pose,
    /// The middle of its emitters in the world, at the last advance or seek.
    pub(crate) middle: glam::Vec3,
    /// The pose at the end of the last tick.
    tick_pose: Pose,
    /// The moment and the pose that the game gave when that tick was run.
    last_pose: (Time, Pose),
    /// Whether the game has made it jump since then.
    teleported: bool,
    seek_limit: u64,
    trial: Option<Trial>,
    refusal: Option<PlayError>,
    /// The work of the last tick, and the least that pays for a thread.
    last_tick_steps: u64,
    steps_per_thread: u64,
}

impl Instance {
    pub(crate) fn from_pools(program: &Arc<Program>, pools: impl IntoIterator<Item = CpuPools>) -> Self {
        let most_requests = if program.plans.iter().any(|plan| plan.budget > 0) { MOST_REQUESTS } else { 0 };
        let shard = |pools| Shard { scheduler: Scheduler::new(program, most_requests), pools };
        let mut instance = Self {
            program: program.clone(),
            shards: pools.into_iter().map(shard).collect(),
            input: Input::new(program, most_requests),
            progress: Progress::Unstarted,
            time: Flicks::default(),
            cue_window: CueWindow::default(),
            started_cues: Vec::with_capacity(program.cues.most_started),
            pure: false,
            reseeded: false,
            pose: Pose::IDENTITY,
            middle: glam::Vec3::ZERO,
            tick_pose: Pose::IDENTITY,
            last_pose: (Time::ZERO, Pose::IDENTITY),
            teleported: false,
            seek_limit: SEEK_LIMIT,
            trial: None,
            refusal: None,
            last_tick_steps: 0,
            steps_per_thread: u64::MAX,
        };
        instance.find_middle();
        instance
    }

    /// The program that it plays.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Seconds since the effect began.
    pub fn time(&self) -> f64 {
        self.time.seconds()
    }

    /// Goes back to before the beginning, and undoes any stop. The seed, transform and parameters stay.
    pub fn restart(&mut self) {
        self.clear();
        (self.progress, self.time, self.input.stop) = (Progress::Unstarted, Flicks::default(), None);
        self.cue_window = CueWindow::default();
        self.started_cues.clear();
    }

    /// Stops at once: every particle is gone, and none is born until a seek or a restart.
    pub fn clear(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.pools.clear());
        self.input.requests.clear();
        self.progress = Progress::Cleared;
    }

    /// Where the emitter at this place in the list was in the world at the last advance or seek. If there is no
    /// such emitter, it is where the effect is.
    pub fn emitter_transform(&self, emitter: usize) -> Transform {
        self.shards[0]
            .scheduler
            .emitters
            .get(emitter)
            .map_or(self.pose, |state| state.current.spaces.world_from_emitter)
            .into()
    }

    /// Takes over another instance's input, and goes to where it is.
    #[cfg(feature = "gpu")]
    pub(crate) fn follow(&mut self, other: &Self) {
        self.input.parameters.clone_from(&other.input.parameters);
        self.input.colliders.clone_from(&other.input.colliders);
        self.copy_points(other);
        (self.input.seed, self.input.density, self.input.stop) =
            (other.input.seed, other.input.density, other.input.stop);
        (self.input.quality, self.input.distance) = (other.input.quality, other.input.distance);
        (self.pose, self.time, self.progress) = (other.pose, other.time, other.progress);
        self.seek_limit = other.seek_limit;
        if let Progress::At { .. } = other.progress {
            self.seek(other.time());
        }
        self.cue_window = other.cue_window;
    }

    /// The present time on the simulation's clock.
    #[inline]
    pub(crate) fn moment(&self) -> Time {
        self.program.timebase.moment(self.time)
    }

    /// When the game stopped it, on the simulation's clock.
    pub(crate) fn stop_time(&self) -> Option<Time> {
        self.input.stop
    }

    /// The tick that the pools are at the end of, if they hold something to show.
    #[inline]
    pub(crate) fn shown_tick(&self) -> Option<TickNumber> {
        match self.progress {
            Progress::At { tick, whole_from }
                if tick >= whole_from && self.program.timebase.end_of(tick) >= self.moment() =>
            {
                Some(tick)
            }
            Progress::At { .. } | Progress::Unstarted | Progress::Cleared => None,
        }
    }

    /// Whether no cue is to come and no more will be born, other than of the particles that there are.
    pub(crate) fn has_finished_emitting(&self) -> bool {
        let program = &self.program;
        let mut emitting = program.order.iter().map(|&index| &program.plans[index]).filter(|plan| plan.emits);
        let over =
            emitting.all(|plan| program.last_birth(plan, self.input.stop).is_some_and(|last| last <= self.moment()));
        let over = over && program.cues.last(&program.timebase, self.input.stop) <= self.moment();
        let over = over
            && !program
                .plans
                .iter()
                .any(|plan| has_own_light_left(plan, &program.timebase, self.input.stop, self.moment()));
        self.progress == Progress::Cleared || (over && self.shown_tick().is_some() && self.input.requests.is_empty())
    }
}
