//! From drafts in their sources' units to one effect that is known to play.

mod first_birth;
mod framing;
mod numbers;

use motefx_effect::model::{BlendSpace, Camera, Emitter, Item, Phase, Projection};
use motefx_effect::{Channel, Effect, limits};

use crate::Format;
use crate::draft::{Draft, Schedule};
use crate::error::{Error, Result};
use crate::job::Job;

pub use numbers::{convert_units, hold_to_limits, tidy};

/// The shortest cycle that an effect or an emitter may have.
const SHORTEST: f32 = 0.01;

/// The last step of every import. It names the effect, rounds its numbers and holds them to their limits, gives ids to
/// the items that have none, and frames it. A camera that is already there gives the projection and the direction.
pub fn complete(format: Format, mut effect: Effect, job: &mut Job) -> Result<Effect> {
    effect.name.clone_from(&job.name);
    effect.description = format!("Imported from {}.", format.with_article());
    effect.duration = tidy(effect.duration).clamp(SHORTEST, limits::SECONDS);
    hold_items(&mut effect.emitters, job);
    job.report.emitter = None;
    effect.assign_ids();
    let unplayable = |error| Error::new(format!("the effect cannot be played here: {}", Error::first_of(error)));
    effect.camera = Some(framing::camera(&effect).map_err(unplayable)?);
    Ok(effect)
}

fn hold_items(items: &mut [Item], job: &mut Job) {
    for item in items {
        job.report.emitter = Some(item.name().to_owned());
        match item {
            Item::Emitter(emitter) => hold_to_limits(emitter, &mut job.report),
            Item::Part(part) => hold_to_limits(part, &mut job.report),
            Item::Group(group) => {
                let mut members = std::mem::take(&mut group.emitters);
                hold_to_limits(group, &mut job.report);
                hold_items(&mut members, job);
                group.emitters = members;
            }
        }
    }
}

pub fn assemble(format: Format, mut drafts: Vec<Draft>, job: &mut Job) -> Effect {
    job.flat = drafts.iter().any(|draft| draft.flat);
    let mut effect = Effect::default();
    if drafts.iter().all(|draft| draft.flat) {
        effect.camera = Some(make!(Camera { projection: Projection::Flat }));
        effect.display.blend_space = BlendSpace::Srgb;
    }
    effect.looping = drafts.iter().any(|draft| draft.schedule.is_endless());
    effect.prewarm = effect.looping && drafts.iter().any(|draft| draft.prewarm);
    for draft in &mut drafts {
        set_timing(draft, effect.looping);
        let metres = if draft.flat { 1.0 / job.options.pixels_per_metre } else { 1.0 };
        convert_units(&mut draft.emitter, metres, 1.0 / draft.time_scale);
        // With one emitter, its name would only repeat the file's.
        job.report.emitter = (format == Format::Godot || format == Format::LibGdx).then(|| draft.emitter.name.clone());
        hold_to_limits(&mut draft.emitter, &mut job.report);
        let timing = &mut draft.emitter.timing;
        if timing.period > 0.0 {
            timing.period = timing.period.max(SHORTEST);
        }
        if effect.prewarm && !draft.prewarm && draft.schedule.is_endless() {
            job.report.approximated("it starts already full, since other emitters of the effect do");
        }
    }
    job.report.emitter = None;
    let schedules: Vec<_> = drafts.iter().map(|draft| (draft.schedule, draft.first_birth_is_set)).collect();
    effect.emitters = drafts.into_iter().map(|draft| draft.emitter.into()).collect();
    effect.duration = tidy(duration(&effect)).clamp(SHORTEST, limits::SECONDS);
    let cycle = effect.duration;
    for (emitter, (schedule, is_set)) in effect.all_emitters_mut().zip(schedules) {
        // Cocos waits one interval, as a rate does.
        if !is_set && format != Format::Cocos {
            first_birth::start_at_zero(emitter, schedule, cycle);
        }
    }
    effect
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
    let cycle = longest(|Emitter { timing, .. }| {
        // The longest period that there is stands for never.
        if timing.phase == Phase::Loop && timing.period < limits::SECONDS { timing.period } else { 0.0 }
    });
    let cycle = if cycle > 0.0 { cycle } else { 1.0 };
    (longest(longest_life).max(2.0) / cycle).ceil() * cycle
}
