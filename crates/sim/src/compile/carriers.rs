//! Which births carry lights, and how long an emitter's own light lasts.

use motefx_effect::Components;

use super::Plan;
use crate::time::{Time, Timebase};

/// Spaces the lit births so that no more than each light's count are alive together.
pub fn choose_carriers(plan: &mut Plan, capacity: usize, timebase: &Timebase, parameters: &[Components]) {
    let mut alive = capacity as f64;
    let mut period = u32::MAX;
    if plan.emits && !plan.lights.is_empty() {
        // A pool has slack, which would leave every other flash of a repeating effect dark.
        let life = (plan.lifetimes[1] - plan.lifetimes[1] / 500_000 - Time::UNIT * 3).max(Time::ZERO);
        alive = alive.min(plan.schedule.most_births(life, timebase) + f64::from(plan.budget));
        period =
            plan.schedule.births_per_loop(parameters).map_or(period, |births| births.clamp(1, period.into()) as u32);
    }
    let alive = plan.cap.map_or(alive as u32, |cap| cap.min(alive as u32));
    // Every start is lit, since it has only the one light.
    let alive = if plan.marker.is_some() { 1 } else { alive };
    for light in &mut plan.lights {
        (light.stride, light.period) = (alive.div_ceil(light.count as u32).clamp(1, period), period);
    }
}

/// Whether the emitter has a light of its own that is on at `moment`, or has yet to come on.
pub fn has_own_light_left(plan: &Plan, timebase: &Timebase, stop: Option<Time>, moment: Time) -> bool {
    let schedule = &plan.schedule;
    let end = |(start, end): (Time, Time)| if schedule.repeats { end } else { end.min(start + schedule.length) };
    plan.emits
        && plan.lights.iter().any(|light| light.follows_emitter)
        && schedule.span(timebase, stop, schedule.delays.most()).is_none_or(|span| moment < end(span))
}
