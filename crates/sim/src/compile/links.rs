//! What sub-emitters make of the emitters that they name: their roles, and the births that each event starts.

use motefx_effect::model::{Frame, Inherit, ModuleKind, Phase, Renderer, SubEmitter as Written, Trigger, WhenFull};
use motefx_effect::{Problem, limits};

use super::capacity::take_room;
use super::flatten::FlatEmitter;
use super::key_times::KeyTimes;
use super::{Plan, Schedule, wakes};
use crate::modules::SubEmitter;
use crate::time::{Time, Timebase};
use crate::values::{ChildClock, Fields, FiringDetail, RandomDelays, Role, TimedBurst};

/// The role of the emitter at this place.
pub fn role(all: &[FlatEmitter<'_>], child: usize) -> Role {
    let (own, mut role) = (&all[child], Role::default());
    for parent in all {
        let names_it =
            |link: &&Written| parent.children.iter().any(|&(id, at)| at == child && Some(id) == link.emitter.0);
        for link in parent.emitter.active_links().filter(names_it) {
            let mut all_parts = link.inheritance();
            take_from_start(&mut all_parts, parent.starts_with(own));
            let [position, rotation, scale] = all_parts;
            role.own_clock |= link.own_clock || own.source.on_own_clock;
            role.turns |= rotation != Inherit::Never;
            role.inherits_frame |= rotation != Inherit::Never && !link.align;
            role.scales |= scale != Inherit::Never;
            role.inherits_frame |= position == Inherit::Never || matches!(own.emitter.renderer, Renderer::Ribbon(_));
            if link.attach {
                role.attached_to = Some(parent.index);
                role.start_is_frame = parent.hands_on(own, link.inheritance()).map(|hands_on| !hands_on);
                role.follows = all_parts.contains(&Inherit::Always) || link.follow_color;
                (role.follows_color, role.ends_with_parent) = (link.follow_color, link.end_with_parent);
            }
        }
    }
    role.inherits_frame |= role.own_clock || role.scales || role.attached_to.is_some() || own.keeps_start;
    role.turns &= role.inherits_frame;
    role.keeps_origin = role.own_clock && role.attached_to.is_none() && acts_about_itself(own);
    role
}

/// Has a child take the rotation and the scale that its group was started with, where it takes none from its parent.
/// Returns which of the two it now does.
fn take_from_start(inherit: &mut [Inherit; 3], started_with: [bool; 2]) -> [bool; 2] {
    [0, 1].map(|part| {
        let takes = started_with[part] && inherit[part + 1] == Inherit::Never;
        inherit[part + 1] = if takes { Inherit::Birth } else { inherit[part + 1] };
        takes
    })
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
    for child in order.iter().map(|&index| &all[index]) {
        if plans[child.index].role.own_clock {
            let is_parent = |plan: &&Plan| plan.children.iter().any(|link| link.child == child.index);
            let lives = plans.iter().filter(is_parent).map(|plan| plan.lifetimes[1]);
            let span = lives.fold(duration_after_event(child, timebase), Time::max);
            let plan = &mut plans[child.index];
            plan.key_times = KeyTimes::new(&plan.animated, &plan.nesting, child, span.seconds() as f32);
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
            } else if flat.source.has_own_clock(link.own_clock) {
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
            link.own_clock = flat.source.has_own_clock(link.own_clock);
            link.clock = clock;
            if flat.is_wake_of(link.trigger, link.own_clock) {
                let (life, link) = (plans[parent].lifetimes[1], &plans[parent].children[number]);
                let speed = wakes::assumed_speed(all[parent].emitter, fields);
                let wake = wakes::link(link, (flat, &plans[flat.index]), (life, speed), timebase, &mut room)?;
                match link.count {
                    0 => plans[parent].children[number] = wake,
                    _ => plans[parent].children.push(wake),
                }
            }
        }
    }
    Ok(())
}

/// Gives a link what follows from the groups that its two ends are in. Returns whether the child is in the `stop` phase of
/// a clock that a birth starts, which comes as the parent dies.
fn settle(link: &mut SubEmitter, parent: &FlatEmitter<'_>, child: &FlatEmitter<'_>) -> bool {
    link.hands_on = parent.hands_on(child, link.inherit);
    link.takes_from_start = take_from_start(&mut link.inherit, link.hands_on);
    let unshared = child.source.above.iter().take(child.most_shared).skip(parent.shared_with(child));
    link.lods = unshared.map(|level| level.lod.clone()).collect();
    let has_clock = child.source.has_own_clock(link.own_clock);
    let waits_for_death = has_clock && link.trigger == Trigger::Birth && child.clock.phase == Phase::Stop;
    if waits_for_death {
        link.trigger = Trigger::Death;
    }
    waits_for_death
}

/// How long a clock runs for that any event but a birth starts.
fn duration_after_event(flat: &FlatEmitter<'_>, timebase: &Timebase) -> Time {
    flat.source.part_duration.map_or(timebase.duration, Time::from_file).max(flat.clock.length.unwrap_or_default())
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
    let duration = life.unwrap_or(duration_after_event(flat, timebase));
    let once = Timebase { duration, looping: false, seamless: false, ..*timebase };
    let schedule = Schedule::new(flat, &once, fields);
    let (gain, period) = (schedule.largest_gain(), schedule.period);
    let start = schedule.delay + if schedule.phase == Phase::Stop && !has_stopped { once.duration } else { Time::ZERO };
    let end = life.unwrap_or(start + once.duration.max(period));
    let refuse = |message: String| Err(Problem::error(&child.place.key("emission"), message));

    let (mut firings, mut steady, mut cycle) = (Vec::new(), 0, 0);
    while start + period * cycle < end && (cycle == 0 || schedule.repeats) {
        let (begins, before) = (start + period * cycle, gain.per_cycle * cycle);
        let emitted = (before + schedule.emitted_by(end - begins, &gain)) >> super::BIRTH_BITS;
        let bursts = schedule.bursts.all.iter().filter(|timed| timed.count > 0 && begins + timed.time <= end);
        take_room(room, (emitted - steady) as usize + bursts.clone().count(), child)?;
        let mut add = |timed: TimedBurst, steady: Option<u32>| {
            let key_place = child.key_times.place((begins - start).seconds() as f32, timed.time.seconds() as f32);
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
