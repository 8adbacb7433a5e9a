//! How large each pool must be so that nothing authored is ever dropped.

use motefx_effect::model::Trigger;

use super::Plan;
use crate::modules::SubEmitter;
use crate::time::Calendar;

/// The most distinct chains of sub-emitters in an effect. Each is followed to size the pool at its end.
pub const MOST_CHAINS: u64 = 4096;

/// How many chains of sub-emitters there are, given the plans' places in an order with parents first.
pub fn count_chains(plans: &[Plan], order: &[usize]) -> u64 {
    let mut chains = vec![0_u64; plans.len()];
    for &parent in order {
        let through_parent = chains[parent].max(1);
        for link in &plans[parent].children {
            chains[link.child] = chains[link.child].saturating_add(through_parent);
        }
    }
    chains.into_iter().fold(0, u64::saturating_add)
}

/// The capacity of each pool, when births are dealt out among this many shards, and children keep their slots for
/// `slack` units longer than they need.
pub fn capacities(plans: &[Plan], calendar: &Calendar, shards: usize, slack: i64) -> Vec<f64> {
    let mut parents = vec![Vec::new(); plans.len()];
    for plan in plans {
        plan.children.iter().for_each(|link| parents[link.child].push((plan, link)));
    }
    let sizer = Sizer { parents, calendar, shards: shards as f64 };
    let capacity = |plan: &Plan| {
        let all_alive = sizer.most_births(plan, plan.stay(calendar) + if plan.is_child { slack } else { 0 });
        match plan.cap {
            // The retired stay to the end of the tick, since it can be drawn at any time within.
            Some(cap) => {
                all_alive.min(libm::ceil(f64::from(cap) / sizer.shards) + sizer.most_births(plan, calendar.tick))
            }
            None => all_alive,
        }
    };
    plans.iter().map(capacity).collect()
}

struct Sizer<'a> {
    parents: Vec<Vec<(&'a Plan, &'a SubEmitter)>>,
    calendar: &'a Calendar,
    shards: f64,
}

impl Sizer<'_> {
    /// The most that one shard sees born within any stretch of time as long as `window`.
    fn most_births(&self, plan: &Plan, window: i64) -> f64 {
        if plan.emits {
            let by_game = f64::from(plan.budget) * ((window - 1) / plan.stay(self.calendar) + 1) as f64;
            return libm::ceil(
                (plan.schedule.most_births(window, self.calendar) + by_game + by_game.min(1.0)) / self.shards,
            );
        }
        let from_each = self.parents[plan.index].iter().map(|(parent, link)| {
            let [shortest, longest] = parent.lifetimes;
            // How far the event can lie from the parent's birth varies by this much, and it can happen this often.
            let (spread, events) = match link.trigger {
                Trigger::Birth => (0, 1),
                Trigger::Death if parent.columns.life.is_none() => (longest - shortest, 1),
                Trigger::Death => (longest, 1),
                Trigger::Collision if parent.colliders.is_empty() => (0, 0),
                Trigger::Collision => (longest, i64::from(link.collisions)),
                _ => (longest, (longest / link.interval).min(window / link.interval + 1)),
            };
            self.most_births(parent, window + spread + 1) * events as f64 * f64::from(link.count)
        });
        from_each.sum()
    }
}
