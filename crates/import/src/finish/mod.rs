//! From drafts in their sources' units to one effect that is known to play.

mod first_birth;
mod framing;
mod numbers;

use motefx_effect::model::{Emitter, Phase};
use motefx_effect::{Channel, Effect, limits};

use crate::Format;
use crate::draft::{Draft, Schedule};
use crate::error::{Error, Result};
use crate::job::Job;

/// The shortest cycle that an effect or an emitter may have.
const SHORTEST: f32 = 0.01;

pub fn assemble(format: Format, mut drafts: Vec<Draft>, job: &mut Job) -> Result<Effect> {
    let flat = drafts.iter().all(|draft| draft.flat);
    let mut effect = make!(Effect { name: job.name.clone(), description: format!("Imported from a {format}.") });
    effect.looping = drafts.iter().any(|draft| draft.schedule.is_endless());
    effect.prewarm = effect.looping && drafts.iter().any(|draft| draft.prewarm);
    for draft in &mut drafts {
        set_timing(draft, effect.looping);
        let metres = if draft.flat { 1.0 / job.options.pixels_per_metre } else { 1.0 };
        numbers::convert_units(&mut draft.emitter, metres, 1.0 / draft.time_scale);
        // With one emitter, its name would only repeat the file's.
        job.report.emitter = (format == Format::Godot || format == Format::LibGdx).then(|| draft.emitter.name.clone());
        numbers::hold_to_limits(&mut draft.emitter, &mut job.report);
        let timing = &mut draft.emitter.timing;
        if timing.period > 0.0 {
            timing.period = timing.period.max(SHORTEST);
        }
        if effect.prewarm && !draft.prewarm && draft.schedule.is_endless() {
            job.report.approximated("it starts already full, since other emitters of the effect do");
        }
    }
    job.report.emitter = None;
    let schedules: Vec<_> = drafts.iter().map(|draft| draft.schedule).collect();
    effect.emitters = drafts.into_iter().map(|draft| draft.emitter.into()).collect();
    effect.duration = numbers::tidy(duration(&effect)).clamp(SHORTEST, limits::SECONDS);
    let cycle = effect.duration;
    for (emitter, schedule) in effect.all_emitters_mut().zip(schedules) {
        // Cocos waits one interval, as a rate does. libGDX emits one extra particle as it starts, and not in each cycle.
        if format != Format::Cocos && (format != Format::LibGdx || schedule == Schedule::Steady) {
            first_birth::start_at_zero(emitter, schedule, cycle);
        }
    }
    effect.assign_ids();
    let unplayable = |error| Error::new(format!("the effect cannot be played here: {}", Error::first_of(error)));
    effect.camera = Some(framing::camera(&effect, flat).map_err(unplayable)?);
    Ok(effect)
}

fn set_timing(draft: &mut Draft, looping: bool) {
    let timing = &mut draft.emitter.timing;
    match draft.schedule {
        Schedule::Steady | Schedule::Child => {}
        Schedule::Repeating { delay, length, period } => {
            (timing.delay, timing.period) = (delay, period);
            timing.length = if length < period { length } else { 0.0 };
        }
        Schedule::Once { delay, length } => {
            (timing.delay, timing.length) = (delay, length.max(1e-4));
            if looping {
                (timing.phase, timing.period) = (Phase::Start, timing.length);
            }
        }
    }
}

fn longest_life(emitter: &Emitter) -> f32 {
    emitter.lifetime.channels().map(Channel::extent).map(|(_, high)| high[0]).fold(0.0, f32::max)
}

fn duration(effect: &Effect) -> f32 {
    let longest = |measure: fn(&Emitter) -> f32| effect.all_emitters().map(measure).fold(0.0, f32::max);
    if !effect.looping {
        return longest(|emitter| emitter.timing.delay + emitter.timing.length);
    }
    // Long enough to watch a particle's whole life, and a whole number of the longest cycle.
    let cycle = longest(|emitter| if emitter.timing.phase == Phase::Loop { emitter.timing.period } else { 0.0 });
    let cycle = if cycle > 0.0 { cycle } else { 1.0 };
    (longest(longest_life).max(2.0) / cycle).ceil() * cycle
}
