//! What sub-emitters make of the emitters that they name: their roles, and the births that each event starts.

use motefx_effect::model::{Frame, Inherit, ModuleKind, Phase, Renderer, SubEmitter as Written, Trigger, WhenFull};
use motefx_effect::{Channel, Problem, limits};

use super::flatten::FlatEmitter;
use super::{Plan, Schedule};
use crate::modules::SubEmitter;
use crate::time::{Time, Timebase};
use crate::values::fields::Source;
use crate::values::{ChildClock, Fields, FiringDetail, RandomDelays, Role, TimedBurst};

/// Keys on a child's own clock are read at this many equal steps, and at the times of as many bursts.
const KEY_STEPS: usize = 32;

/// The role of the emitter at this place.
pub fn role(all: &[FlatEmitter<'_>], child: usize) -> Role {
    let (own, mut role) = (&all[child], Role::default());
    for parent in all {
        let names_it =
            |link: &&Written| parent.children.iter().any(|&(id, at)| at == child && Some(id) == link.emitter.0);
        for link in parent.emitter.active_links().filter(names_it) {
            let all_parts @ [position, mut rotation, scale] = link.inheritance();
            if rotation == Inherit::Never && parent.passes_turn_to(own) {
                rotation = Inherit::Birth;
            }
            role.own_clock |= link.own_clock || own.source.on_own_clock;
            role.turns |= rotation != Inherit::Never;
            role.inherits_frame |= rotation != Inherit::Never && !link.align;
            role.scales |= scale != Inherit::Never;
            role.inherits_frame |= position == Inherit::Never || matches!(own.emitter.renderer, Renderer::Ribbon(_));
            if link.attach {
                role.attached_to = Some(parent.index);
                role.follows = all_parts.contains(&Inherit::Always) || link.follow_color;
                (role.follows_color, role.ends_with_parent) = (link.follow_color, link.end_with_parent);
            }
        }
    }
    role.inherits_frame |= role.own_clock || role.scales || role.attached_to.is_some();
    role.turns &= role.inherits_frame;
    role.keeps_origin = role.own_clock && role.attached_to.is_none() && acts_about_itself(own);
    role
}

/// Whether a module works about the emitter's own place, and nothing needs to know where a particle is in the world.
fn acts_about_itself(flat: &FlatEmitter<'_>) -> bool {
    // What a started part calls the effect is that part.
    let starts_frame = flat.source.above.iter().skip(flat.source.started.unwrap_or(0)).any(|level| level.is_frame);
    let kinds = || flat.emitter.active_modules().map(|module| &module.kind);
    let (mut own, mut world) =
        (false, kinds().any(|kind| kind.is_collider() || matches!(kind, ModuleKind::KillVolume(_))));
    let beam = if let Renderer::Beam(beam) = &flat.emitter.renderer { Some(beam.frame) } else { None };
    for frame in kinds().map(ModuleKind::frame_of_places).chain([beam]) {
        match frame {
            Some(Frame::Emitter) => own = true,
            Some(Frame::Effect) if starts_frame => own = true,
            Some(Frame::Effect | Frame::World) => world = true,
            None => {}
        }
    }
    own && !world
}

/// Gives each link whose child inherits a frame its clock. `order` has the plans' places with parents first.
pub fn plan_clocks(
    plans: &mut [Plan],
    all: &[FlatEmitter<'_>],
    order: &[usize],
    timebase: &Timebase,
    fields: &Fields<'_>,
) -> Result<(), Problem> {
    let mut room = limits::STARTED_BIRTHS;
    for &parent in order {
        if plans[parent].role.own_clock {
            plans[parent].key_times = key_times(&plans[parent], &all[parent]);
        }
    }
    for &parent in order {
        for number in 0..plans[parent].children.len() {
            let link = &mut plans[parent].children[number];
            let waits_for_death = settle(link, &all[parent], &all[link.child]);
            let link = &plans[parent].children[number];
            let (flat, child) = (&all[link.child], &plans[link.child]);
            let emission = &flat.emitter.emission;
            let stops = emission.cap > 0 && (child.role.own_clock || emission.when_full == WhenFull::StopBirths);
            let count = if stops { link.count.min(emission.cap) } else { link.count };
            let clock = if !child.role.inherits_frame {
                None
            } else if link.own_clock || flat.source.is_started_as_member() {
                let life = (link.trigger == Trigger::Birth).then_some(plans[parent].lifetimes[1]);
                Some(own_clock(flat, child, (life, waits_for_death), timebase, fields, &mut room)?)
            } else {
                let count = child.cap.map_or(count, |cap| count.min(cap));
                let (timed, detail) = (TimedBurst { count, ..TimedBurst::default() }, FiringDetail::default());
                Some(ChildClock::new(vec![timed], vec![detail], RandomDelays::default(), false))
            };
            let (local, wait) = (plans[parent].local, clock.as_ref().map_or(Time::ZERO, ChildClock::wait));
            let child = &mut plans[flat.index];
            child.wait = child.wait.max(wait);
            child.local = if child.role.attached_to.is_some() { local } else { child.local };
            let link = &mut plans[parent].children[number];
            link.count = clock.as_ref().map_or(count, |clock| clock.firings.most_by(Time::NEVER) as u32);
            link.own_clock |= flat.source.is_started_as_member();
            link.clock = clock;
        }
    }
    Ok(())
}

/// Gives a link what follows from the groups that its two ends are in. Returns whether the child is in the `stop` phase of
/// a clock that a birth starts, which comes as the parent dies.
fn settle(link: &mut SubEmitter, parent: &FlatEmitter<'_>, child: &FlatEmitter<'_>) -> bool {
    if link.inherit[1] == Inherit::Never && parent.passes_turn_to(child) {
        (link.inherit[1], link.passes_turn) = (Inherit::Birth, true);
    }
    let unshared = child.source.above.iter().take(child.most_shared).skip(parent.shared_with(child));
    link.lods = unshared.map(|level| level.lod.clone()).collect();
    let has_clock = link.own_clock || child.source.is_started_as_member();
    let waits_for_death = has_clock && link.trigger == Trigger::Birth && child.clock.phase == Phase::Stop;
    if waits_for_death {
        link.trigger = Trigger::Death;
    }
    waits_for_death
}

/// Whether the keys of a started group above it run on while its own period repeats.
pub fn outlasts_period(flat: &FlatEmitter<'_>) -> bool {
    let FlatEmitter { source, clock, .. } = flat;
    let mut levels = source.above.iter().skip(source.started.unwrap_or(usize::MAX));
    source.on_own_clock
        && clock.phase == Phase::Loop
        && clock.period.is_some()
        && levels.any(|level| level.transform.is_keyed() && level.timing.period != source.emitter.timing.period)
}

/// Whether its keys are read by the time since its first cycle began. One time must serve them all, so that can be only
/// if none of them repeats.
pub fn reads_keys_once(plan: &Plan, flat: &FlatEmitter<'_>) -> bool {
    let is_keyed = |source: &&Source| source.channels().any(|channel| matches!(channel, Channel::Keyed(_)));
    let mut levels = flat.source.above.iter().skip(flat.source.started.unwrap_or(0));
    outlasts_period(flat)
        && levels.all(|level| !level.transform.is_keyed() || level.timing.period == 0.0)
        && plan.animated.iter().filter(is_keyed).all(|source| plan.nesting.clock_of(source.slot).is_some())
}

/// The times on a child's own clock that its keys are read at, in seconds. There are none if it has no keys.
fn key_times(plan: &Plan, flat: &FlatEmitter<'_>) -> Vec<f32> {
    let last_key =
        |channel: &Channel| if let Channel::Keyed(track) = channel { track.keys.last().map(|key| key.t) } else { None };
    let channels = plan.animated.iter().flat_map(|source| source.channels());
    let Some(last) = channels.filter_map(last_key).reduce(f32::max) else { return Vec::new() };
    let emission = &flat.emitter.emission;
    let only_listed = !reads_keys_once(plan, flat)
        && emission.rate.as_constant() == Some([0.0; 4])
        && emission.per_metre == 0.0
        && emission.bursts.len() <= KEY_STEPS
        && emission.bursts.iter().all(|burst| burst.repeats == 0);
    let steps =
        (0..=if only_listed { 0 } else { KEY_STEPS }).map(|step| last.max(0.0) * step as f32 / KEY_STEPS as f32);
    let mut times: Vec<_> = steps.chain(emission.bursts.iter().take(KEY_STEPS).map(|burst| burst.time)).collect();
    motefx_effect::sort_compactly(&mut times, f32::total_cmp);
    times.dedup();
    times
}

/// The child's emission as it would be in an effect that does not loop, or over the `life` of a parent that starts it at
/// birth. `has_stopped` says whether the event itself begins the `stop` phase. The firings are taken out of `room`.
fn own_clock(
    flat: &FlatEmitter<'_>,
    child: &Plan,
    (life, has_stopped): (Option<Time>, bool),
    timebase: &Timebase,
    fields: &Fields<'_>,
    room: &mut usize,
) -> Result<ChildClock, Problem> {
    let of_effect = flat.source.part_duration.map_or(timebase.duration, Time::from_file);
    let duration = life.unwrap_or(of_effect.max(flat.clock.length.unwrap_or_default()));
    let once = Timebase { duration, looping: false, seamless: false, ..*timebase };
    let schedule = Schedule::new(flat, &once, fields);
    let (gain, period) = (schedule.largest_gain(), schedule.period);
    let start = schedule.delay + if schedule.phase == Phase::Stop && !has_stopped { once.duration } else { Time::ZERO };
    let end = life.unwrap_or(start + once.duration.max(period));
    let refuse = |message: String| Err(Problem::error(&child.place.key("emission"), message));
    let keys_run_on = reads_keys_once(child, flat);

    let (mut firings, mut steady, mut cycle) = (Vec::new(), 0, 0);
    while start + period * cycle < end && (cycle == 0 || schedule.repeats) {
        let (begins, before) = (start + period * cycle, gain.per_cycle * cycle);
        let emitted = (before + schedule.emitted_by(end - begins, &gain)) >> super::BIRTH_BITS;
        let bursts = schedule.bursts.all.iter().filter(|timed| timed.count > 0 && begins + timed.time <= end);
        let Some(left) = room.checked_sub(((emitted - steady) as usize + bursts.clone().count()).max(1)) else {
            let most = limits::STARTED_BIRTHS;
            return refuse(format!(
                "what events start has more steady births and bursts than the limit of {most}, counting one start of each; \
                 lower this rate, or the time that it emits for"
            ));
        };
        *room = left;
        let mut add = |timed: TimedBurst, steady: Option<u32>| {
            let key_time = if keys_run_on { begins - start + timed.time } else { timed.time };
            let key_place = key_place(&child.key_times, key_time.seconds() as f32);
            firings.push((TimedBurst { time: begins + timed.time, ..timed }, FiringDetail { steady, key_place }));
        };
        for number in steady..emitted {
            let time = schedule.time_of(((number + 1) << super::BIRTH_BITS) - before, &gain);
            add(TimedBurst { time, count: 1, ..TimedBurst::default() }, Some(number as u32));
        }
        bursts.for_each(|&timed| add(timed, None));
        (steady, cycle) = (emitted, cycle + 1);
    }
    motefx_effect::sort_compactly(&mut firings, |a, b| a.0.time.cmp(&b.0.time));
    let (mut timed, details): (Vec<_>, Vec<_>) = firings.into_iter().unzip();
    let longest = Time::from_seconds(fields.extent(&flat.emitter.lifetime, [0.0, limits::SECONDS])[1].into());
    if flat.emitter.emission.cap > 0 {
        hold_to_cap(&mut timed, flat.emitter.emission.cap, longest);
    }
    let clock = ChildClock::new(timed, details, schedule.delays, life.is_some());
    if clock.firings.most_by(Time::NEVER) > limits::PARTICLES {
        return refuse(format!("one start makes more particles than the limit of {}", limits::PARTICLES));
    }
    // Ages are held in 32 bits, from when a particle is made.
    let lasts = if life.is_some() { clock.delays.most() } else { clock.span() + longest };
    if lasts > Time::from_file(limits::SECONDS) {
        return refuse(format!(
            "from its event, its delays and lifetime are over the limit of {} s",
            limits::SECONDS as u32
        ));
    }
    Ok(clock)
}

fn key_place(times: &[f32], time: f32) -> f32 {
    // A burst's time has been rounded to a unit.
    let index = times.partition_point(|&own| own <= time + 2e-6).saturating_sub(1);
    let share = times.get(index + 1).map_or(0.0, |next| (time - times[index]) / (next - times[index]));
    index as f32 + share.clamp(0.0, 0.9999)
}

/// Cuts down each firing to the room that the earlier ones leave, if all live for as long as they can.
fn hold_to_cap(firings: &mut [TimedBurst], cap: u32, longest: Time) {
    let jitter = Time::from(firings.iter().map(|timed| timed.chance.jitter).max().unwrap_or(0) as i32);
    let (mut oldest, mut alive) = (0, 0);
    for index in 0..firings.len() {
        while oldest < index && firings[oldest].time + longest + jitter * 2 <= firings[index].time {
            alive -= firings[oldest].count;
            oldest += 1;
        }
        firings[index].limit(cap - alive);
        alive += firings[index].count;
    }
}
