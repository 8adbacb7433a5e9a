//! How large each pool must be so that nothing authored is ever dropped.

use motefx_effect::model::Trigger;
use motefx_effect::{Path, Problem, limits};

use super::{Layer, LayerPlan, Plan};
use crate::modules::SubEmitter;
use crate::time::{Time, Timebase};

/// The most distinct chains of sub-emitters in an effect. Each is followed to size the pool at its end.
const MOST_CHAINS: u64 = 4096;

/// The most births in a tick and in a cycle that can be counted without being made. Birth numbers are compared in 32
/// bits, and a cycle's emission is added up in 64 with a fraction.
const MOST_SKIPPED: [f64; 2] = [(1_u64 << 29) as f64, (1_u64 << 42) as f64];

/// The most births in a tick, beyond its cap, that an emitter may have to make only to retire them.
const MOST_RETIRED: f64 = 65_536.0;

/// The capacity of each pool, unless together they are past the limit. It also settles how each cap acts. `order` has
/// the plans' places with parents first.
pub fn size_pools(
    plans: &mut [Plan],
    order: &[usize],
    timebase: &Timebase,
    layers: &[Layer],
    layer_plans: &[LayerPlan],
) -> Result<Vec<usize>, Problem> {
    if count_chains(plans, order) > MOST_CHAINS {
        let message = format!("the sub-emitters form more chains than the limit of {MOST_CHAINS}");
        return Err(Problem::error(&Path::default().key("emitters"), message));
    }
    for plan in plans.iter_mut() {
        plan.skips_retired = can_skip_retired(plan, timebase);
    }
    check_retired(plans, timebase)?;
    let capacities = capacities(plans, timebase, 1, Time::ZERO);
    for (plan, &capacity) in plans.iter_mut().zip(&capacities).filter(|(plan, _)| plan.is_child) {
        // Children are numbered only for a cap that they can reach.
        plan.cap = plan.cap.filter(|&cap| f64::from(cap) < capacity);
        if plan.cap.is_some() {
            plan.columns.birth_number = plan.columns.add(1);
        }
    }
    let mut weights = capacities.clone();
    for (layer, plan) in layers.iter().zip(layer_plans) {
        weights[layer.emitter] += capacities[layer.emitter] * (plan.records_per_particle - 1) as f64;
    }
    let total: f64 = weights.iter().sum();
    if total > limits::PARTICLES as f64 {
        let heaviest = (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
        let message = format!(
            "the effect can have {total:.3e} particles at once, most of them here, which is over the limit of {} \
             (each point of a trail or beam counts); lower a rate, a count or a lifetime",
            limits::PARTICLES
        );
        return Err(Problem::error(&plans[heaviest].place.key("emission"), message));
    }
    Ok(capacities.into_iter().map(|capacity| capacity as usize).collect())
}

/// Refuses an emitter whose cap cannot spare it a flood of births. An effect that fits the limit on particles with no
/// help from a cap on its children is let through, since the first release played those.
fn check_retired(plans: &[Plan], timebase: &Timebase) -> Result<(), Problem> {
    let in_tick = |plan: &Plan| own_births(plan, timebase.tick, timebase);
    let floods = |plan: &&Plan| plan.cap.is_some_and(|cap| in_tick(plan) > f64::from(cap) + MOST_RETIRED);
    let Some(plan) =
        plans.iter().filter(|plan| plan.emits && !plan.skips_retired && !plan.children.is_empty()).find(floods)
    else {
        return Ok(());
    };
    let sizer = Sizer { uses_caps: false, ..Sizer::new(plans, timebase, 1) };
    let held = |plan: &Plan| {
        let most = plan.cap.filter(|_| plan.emits).map_or(f64::INFINITY, |cap| f64::from(cap) + in_tick(plan));
        sizer.most_births(plan, plan.stay(timebase)).min(most)
    };
    if plans.iter().map(held).sum::<f64>() <= limits::PARTICLES as f64 {
        return Ok(());
    }
    let message = format!(
        "it can have {:.3e} births in a tick, which is over the limit of {MOST_RETIRED} more than its cap; all must be made, \
         since each may have children at once; lower its rate or its bursts",
        in_tick(plan)
    );
    Err(Problem::error(&plan.place.key("emission"), message))
}

/// Takes the firings of one start of `child` out of `room`.
pub fn take_room(room: &mut usize, firings: usize, child: &Plan) -> Result<(), Problem> {
    *room = room.checked_sub(firings.max(1)).ok_or_else(|| {
        let message = format!(
            "what events start has more steady births and bursts than the limit of {}, counting one start of each; \
             lower this rate, or the time that it emits for",
            limits::STARTED_BIRTHS
        );
        Problem::error(&child.place.key("emission"), message)
    })?;
    Ok(())
}

fn count_chains(plans: &[Plan], order: &[usize]) -> u64 {
    let mut chains = vec![0_u64; plans.len()];
    for &parent in order {
        let through_parent = chains[parent].max(1);
        for link in &plans[parent].children {
            chains[link.child] = chains[link.child].saturating_add(through_parent);
        }
    }
    chains.into_iter().fold(0, u64::saturating_add)
}

/// Whether a tick can have births that the cap retires before anything comes of them, and not too many to count.
fn can_skip_retired(plan: &Plan, timebase: &Timebase) -> bool {
    let Some(cap) = plan.cap.filter(|_| plan.emits) else { return false };
    let [in_tick, in_cycle] = [timebase.tick, plan.schedule.period].map(|window| own_births(plan, window, timebase));
    in_tick > 2.0 * f64::from(cap)
        && in_tick <= MOST_SKIPPED[0]
        && in_cycle <= MOST_SKIPPED[1]
        && plan.children.iter().all(|link| earliest_event(plan, link) > timebase.tick && !link.attach)
}

/// The least age at which a particle can fire the link.
fn earliest_event(parent: &Plan, link: &SubEmitter) -> Time {
    match link.trigger {
        Trigger::Death if parent.columns.life.is_none() => parent.lifetimes[0],
        Trigger::Collision if parent.colliders.is_empty() => Time::NEVER,
        Trigger::Path => link.interval,
        Trigger::Birth | Trigger::Death | Trigger::Collision => Time::ZERO,
    }
}

/// The most that an emitter's schedule and the game give it within any stretch of time as long as `window`.
fn own_births(plan: &Plan, window: Time, timebase: &Timebase) -> f64 {
    let by_game = f64::from(plan.budget) * ((window - Time::UNIT) / plan.stay(timebase) + 1) as f64;
    plan.schedule.most_births(window, timebase) + by_game + by_game.min(1.0)
}

/// The capacity of each pool, when births are dealt out among this many shards, and children keep their slots for
/// `slack` longer than they need.
pub fn capacities(plans: &[Plan], timebase: &Timebase, shards: usize, slack: Time) -> Vec<f64> {
    let sizer = Sizer::new(plans, timebase, shards);
    let capacity = |plan: &Plan| {
        let all_alive = sizer.most_births(plan, plan.stay(timebase) + if plan.is_child { slack } else { Time::ZERO });
        let Some(cap) = sizer.cap(plan) else { return all_alive };
        // The retired stay to the end of the tick, since it can be drawn at any time within.
        let in_tick = sizer.most_births(plan, timebase.tick);
        all_alive.min(cap + if plan.skips_retired || plan.is_child { in_tick.min(2.0 * cap) } else { in_tick })
    };
    plans.iter().map(capacity).collect()
}

struct Sizer<'a> {
    parents: Vec<Vec<(&'a Plan, &'a SubEmitter)>>,
    timebase: &'a Timebase,
    shards: f64,
    uses_caps: bool,
}

impl<'a> Sizer<'a> {
    fn new(plans: &'a [Plan], timebase: &'a Timebase, shards: usize) -> Self {
        let mut parents = vec![Vec::new(); plans.len()];
        for plan in plans {
            plan.children.iter().for_each(|link| parents[link.child].push((plan, link)));
        }
        Self { parents, timebase, shards: shards as f64, uses_caps: true }
    }

    /// One shard's share of the cap.
    fn cap(&self, plan: &Plan) -> Option<f64> {
        plan.cap.filter(|_| self.uses_caps).map(|cap| libm::ceil(f64::from(cap) / self.shards))
    }

    /// The most that one shard adds to its pool within any stretch of time as long as `window`.
    fn most_births(&self, plan: &Plan, window: Time) -> f64 {
        if plan.emits {
            let (all, shortest) =
                (libm::ceil(own_births(plan, window, self.timebase) / self.shards), plan.lifetimes[0]);
            return match plan.birth_limit.filter(|_| shortest > Time::ZERO) {
                Some(limit) => all.min(f64::from(limit.cap) * (window / shortest + 1) as f64),
                None => all,
            };
        }
        let from_each = self.parents[plan.index].iter();
        let all = from_each.map(|(parent, link)| self.most_children(parent, link, window)).sum();
        self.cap(plan).map_or(all, |cap| f64::min(all, cap * self.ticks(window)))
    }

    fn most_children(&self, parent: &Plan, link: &SubEmitter, window: Time) -> f64 {
        match link.clock.as_ref().filter(|clock| clock.runs_with_parent) {
            Some(clock) => {
                let spread = clock.span().min(parent.lifetimes[1]) + parent.wait;
                self.most_births(parent, window + spread + Time::UNIT) * clock.firings.most_within(window, None)
            }
            None => self.most_events(parent, link, window) * f64::from(link.count),
        }
    }

    fn most_events(&self, parent: &Plan, link: &SubEmitter, window: Time) -> f64 {
        let [shortest, longest] = parent.lifetimes;
        // How far the event can lie from the parent's birth varies by this much, and it can happen this often.
        let (spread, events) = match link.trigger {
            Trigger::Birth => (Time::ZERO, 1),
            Trigger::Death if parent.columns.life.is_none() => (longest - shortest, 1),
            Trigger::Death => (longest, 1),
            Trigger::Collision if parent.colliders.is_empty() => (Time::ZERO, 0),
            Trigger::Collision => (longest, i64::from(link.collisions)),
            Trigger::Path => (longest, (longest / link.interval).min(window / link.interval + 1)),
        };
        let all = self.most_births(parent, window + spread + parent.wait + Time::UNIT) * events as f64;
        // Those that fire within a span this long were all in the pool as its first tick began, and fire once.
        let span = earliest_event(parent, link) - self.timebase.tick;
        match self.cap(parent) {
            Some(cap) if span > Time::ZERO => all.min(cap * self.ticks(window).min((window / span + 1) as f64)),
            _ => all,
        }
    }

    /// The most ticks that a stretch of time can touch.
    fn ticks(&self, window: Time) -> f64 {
        (window / self.timebase.tick + 2) as f64
    }
}
