//! What an effect's document says about its time.

use motefx_effect::model::{Emitter, Phase};
use motefx_effect::{Effect, FlatEmitter, limits};
use motefx_sim::Program;

use crate::steady_time;

/// The emitters that follow a clock of their own, and not a parent's events, with their places in the effect's list.
pub(crate) fn root_emitters(emitters: &[FlatEmitter]) -> impl Iterator<Item = (usize, &Emitter)> {
    emitters.iter().enumerate().filter(|(_, flat)| flat.emits()).map(|(index, flat)| (index, &flat.emitter))
}

/// Whether an effect runs on with no beginning, end or pause, as a fire does, so that a loop suits it.
pub fn is_continuous(effect: &Effect) -> bool {
    let never_pauses = |emitter: &Emitter| {
        let longest_life = emitter.lifetime.channels().map(|life| life.extent().1[0]).fold(0.0, f32::max);
        emitter.timing.length == 0.0 && emitter.emission.rate.min.extent().0[0] * longest_life >= 1.0
    };
    let emitters = effect.flatten().unwrap_or_default().emitters;
    effect.seamless
        || effect.looping
            && !has_stages(&emitters)
            && root_emitters(&emitters).any(|(_, emitter)| never_pauses(emitter))
}

/// Whether it has emitters that play only as it starts or stops.
fn has_stages(emitters: &[FlatEmitter]) -> bool {
    root_emitters(emitters).any(|(_, emitter)| emitter.timing.phase != Phase::Loop)
}

/// When to stop a looping effect that has stages, so that one play shows them all.
pub(crate) fn stop_time(program: &Program) -> Option<f64> {
    let effect = program.effect();
    let until_all_have_played = first_periods_end(program, |phase| phase != Phase::Stop);
    (effect.looping && !effect.seamless && has_stages(program.emitters()))
        .then(|| whole_cycles(program, until_all_have_played))
}

/// The time by which an effect that ends, or is stopped, is surely over.
pub(crate) fn sure_end(program: &Program, stop_time: Option<f64>) -> Option<f64> {
    let stopping = first_periods_end(program, |phase| phase == Phase::Stop);
    program.end_time().or(stop_time.map(|stop| stop + stopping + program.linger()))
}

/// How long a looping effect takes to show all that it does: its duration, its longest period, or the longest wait for
/// a steady birth.
pub(super) fn repeat_length(program: &Program) -> f64 {
    let repeat = |emitter: &Emitter| {
        let rate = emitter.emission.rate.channels().map(|rate| rate.extent().1[0]).fold(0.0, f32::max);
        let wait = Some(rate.recip()).filter(|&wait| wait <= limits::SECONDS && emitter.timing.phase == Phase::Loop);
        f64::from(emitter.timing.period.max(wait.unwrap_or(0.0)))
    };
    match program.effect().seamless {
        true => program.loop_duration(),
        false => program.duration().max(latest(program, repeat)),
    }
}

/// From time 0 until the effect is over or, if it loops, has been full for one repeat.
pub(super) fn life(program: &Program) -> [f64; 2] {
    [0.0, program.end_time().unwrap_or_else(|| steady_time(program) + repeat_length(program))]
}

/// The end of a play that shows all of an effect at its fullest, when to stop it if it has emitters that play as it stops,
/// and the length of a repeat if it goes on.
pub(crate) fn whole_play(program: &Program) -> (f64, Option<f64>, Option<f64>) {
    let [_, full] = life(program);
    let stop = stop_time(program).map(|stop| stop.max(whole_cycles(program, full)));
    let end = sure_end(program, stop);
    (end.unwrap_or(full), stop, end.is_none().then(|| repeat_length(program)))
}

/// How long the emitters of some phases take to play one period each, with their delays.
fn first_periods_end(program: &Program, counts: impl Fn(Phase) -> bool) -> f64 {
    latest(program, |Emitter { timing, .. }| {
        let period = if timing.period > 0.0 { timing.period.into() } else { program.duration() };
        if counts(timing.phase) { f64::from(timing.delay) + period } else { 0.0 }
    })
}

fn latest(program: &Program, time: impl Fn(&Emitter) -> f64) -> f64 {
    root_emitters(program.emitters()).map(|(_, emitter)| time(emitter)).fold(0.0, f64::max)
}

/// The allowance keeps a time that was rounded to 32 bits from spilling into another cycle.
fn whole_cycles(program: &Program, seconds: f64) -> f64 {
    (seconds / program.duration() * (1.0 - 1e-6)).ceil().max(1.0) * program.duration()
}
