//! What is known of one emitter while it plays, besides its particles.

use motefx_effect::Components;

use super::births::{BudgetUse, Counter};
use super::calm::Calm;
use super::game_colliders::MOST_GAME_COLLIDERS;
use super::key_times::KeyedValues;
use super::living::Living;
use super::pool_motion::PoolMotion;
use super::scales::ScaleHistory;
use super::tick_births::TickBirths;
use super::{CurrentValues, SizeScale, Tick};
use crate::compile::{Plan, Program};
use crate::modules::ColliderPath;
use crate::pose::Pose;
use crate::time::{BirthNumber, TickNumber, Time};

/// A scene has thousands, and the cache is what they cost. So what every tick reads comes first, up to the middle of
/// `current`.
#[repr(C)]
#[derive(Clone, Debug)]
pub struct EmitterState {
    /// After a seek, the ticks before this have no bearing on the result.
    pub(super) first_tick: TickNumber,
    pub(super) calm: Calm,
    /// The sum of its random delays.
    pub delay: Time,
    pub counter: Counter,
    /// The instance's seed, mixed with the emitter's salt.
    pub seed: u32,
    /// What levels of detail go by in this tick.
    pub quality: f32,
    pub distance: f32,
    /// For one on its own clock, how much of its largest rate the parameters give.
    pub rate_share: u32,
    /// The game's scale, if `scales` has only that.
    pub(super) only_scale: Option<f32>,
    /// Whether the game held its emission at zero in the latest tick.
    pub(super) silenced: bool,
    /// Whether a parent may give it births in this tick.
    pub(super) has_parents: bool,
    /// For the tick before the latest and for that, whether its colliders and forces were those of the tick before.
    pub(super) unchanged: [bool; 2],
    pub(super) collider_paths: Vec<ColliderPath>,
    pub current: CurrentValues,
    pub(super) living: Living,
    pub(super) keyed: KeyedValues,
    pub budget_use: BudgetUse,
    pub(super) births: TickBirths,
    /// The effect's pose, if the colliders stood still in the latest tick.
    pub(super) colliders_rest_at: Option<Pose>,
    /// Only an emitter whose particles leave a wake has it.
    pub(super) pool_motion: Option<Box<PoolMotion>>,
    pub(super) scales: ScaleHistory,
}

impl EmitterState {
    /// How much of its start is read in every frame.
    pub const BUSY_BYTES: usize = std::mem::offset_of!(Self, current.spaces.pool_from_part);

    pub(super) fn new(program: &Program, plan: &Plan, most_requests: usize) -> Self {
        Self {
            current: CurrentValues::new(plan),
            seed: 0,
            delay: Time::ZERO,
            counter: Counter::default(),
            living: Living::new(plan.birth_limit, program.capacities[plan.index]),
            keyed: KeyedValues::new(program, plan),
            rate_share: 0,
            quality: 1.0,
            distance: 0.0,
            budget_use: BudgetUse::new(plan),
            births: TickBirths::new(program, plan, most_requests),
            calm: Calm::NONE,
            has_parents: false,
            unchanged: [false; 2],
            only_scale: None,
            silenced: false,
            first_tick: TickNumber::FIRST,
            collider_paths: vec![
                ColliderPath::default();
                plan.colliders.len() + if plan.hits_game() { MOST_GAME_COLLIDERS - 1 } else { 0 }
            ],
            colliders_rest_at: None,
            scales: ScaleHistory::default(),
            pool_motion: plan.columns.travel.map(|_| Box::new(PoolMotion::STILL)),
        }
    }

    /// The number of the next birth, as it stands this long before the end of the latest tick.
    #[inline]
    pub fn next_serial(&self, back: Time) -> BirthNumber {
        self.counter.serial - self.births.unborn(back)
    }

    /// A child's values at the key time with this number, and its place in its frame then and at the next.
    pub fn at_key_time(&self, index: usize) -> (&CurrentValues, [Pose; 2]) {
        let at = |index: usize| self.keyed.at(index).unwrap_or(&self.current);
        let outer = &self.current.child_spaces().frame_from_outer;
        (at(index), [index, index + 1].map(|index| outer.after(&at(index).child_spaces().outer_from_emitter)))
    }

    pub fn pool_motion(&self) -> &PoolMotion {
        self.pool_motion.as_deref().unwrap_or(&PoolMotion::STILL)
    }

    /// The end of the last tick in which it has nothing to do for its own part, if the effect is not stopped or scaled.
    #[inline]
    pub(super) fn idle_until(&self, plan: &Plan) -> Time {
        if plan.role.attached_to.is_some() || !(plan.local || self.only_scale.is_some()) {
            return Time::LONG_AGO;
        }
        if plan.emits { self.calm.idle_until() } else { Time::NEVER }
    }

    /// Takes note of the game's scale in a tick.
    #[inline]
    pub(super) fn record_scale(&mut self, program: &Program, plan: &Plan, tick: &Tick) {
        if tick.poses.iter().any(|pose| Some(pose.scale) != self.only_scale) {
            self.scales.record(tick, plan.stay(&program.timebase));
            self.only_scale = if let &[(_, only)] = self.scales.keys() { Some(only) } else { None };
        }
    }

    /// Moves its values to the middle of the tick.
    #[inline]
    pub(super) fn update_for_step(
        &mut self,
        program: &Program,
        plan: &Plan,
        parameters: &[Components],
        stop: Option<Time>,
        tick: &Tick,
    ) {
        let clock = || plan.schedule.clock(&program.timebase, stop, self.delay, tick.middle());
        self.current.groups.moment = tick.middle();
        self.current.update(plan, parameters, &tick.poses[1], clock);
        if plan.role.own_clock {
            self.rate_share = plan.schedule.rate_share(parameters);
            self.keyed.update(plan, parameters, &self.current);
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        size_of_val(self)
            + size_of_val(&self.collider_paths[..])
            + self.current.allocated_bytes()
            + self.births.allocated_bytes()
            + self.budget_use.allocated_bytes()
            + self.living.allocated_bytes()
            + self.keyed.allocated_bytes()
            + self.pool_motion.as_deref().map_or(0, size_of_val)
    }

    #[inline]
    pub fn size_scale(&self, plan: &Plan) -> SizeScale<'_> {
        let own = self.current.spaces.own_scale;
        match (plan.columns.birth_scale, self.only_scale) {
            _ if plan.sized_in_pixels => SizeScale::Shared(1.0),
            (Some(column), _) => SizeScale::Column(column, self.current.spaces.world_from_pool.scale),
            (None, Some(only)) => SizeScale::Shared(only * own),
            (None, None) if plan.local || self.scales.keys().is_empty() => {
                SizeScale::Shared(self.current.spaces.world_from_emitter.scale)
            }
            (None, None) => SizeScale::AtBirth(&self.scales, own),
        }
    }
}
