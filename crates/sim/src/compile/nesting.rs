//! What the groups and parts above an emitter mean for it: their transforms, their clocks and their levels of detail.

use std::ops::Range;

use motefx_effect::model::{Lod, Phase};
use motefx_effect::param::Kind;
use motefx_effect::{Channel, Value};

use super::flatten::FlatEmitter;
use super::schedule::Schedule;
use crate::pose::SCALES;
use crate::time::{Time, Timebase};
use crate::values::{Field, Fields};

#[derive(Clone, Debug)]
pub struct Nesting {
    /// How many of its transforms, from the outermost, make up what its modules call the effect's frame.
    pub frame: usize,
    /// How many of them turn and scale a child without moving it from the event that it is born of.
    pub above_event: usize,
    /// How many of those are above its parents too.
    pub shared: usize,
    /// Whether a scale in the file can mirror it.
    pub may_mirror: bool,
    /// Of the keyed transforms whose clock is not the emitter's.
    pub clocks: Vec<GroupClock>,
    /// Those that can thin its births.
    pub lods: Vec<Lod>,
}

#[derive(Clone, Debug)]
pub struct GroupClock {
    /// The slots of the transform.
    pub slots: Range<usize>,
    pub schedule: Schedule,
    /// If the event that starts the emitter starts this clock too, how many seconds it is ahead of the emitter's.
    pub lead: Option<f32>,
    /// The period that it is given, in seconds, and otherwise infinity.
    pub own_period: f32,
}

impl Nesting {
    /// Also returns the position, rotation and scale of each transform, from the outermost to the emitter's own.
    pub fn new(flat: &FlatEmitter<'_>, timebase: &Timebase, fields: &mut Fields<'_>) -> (Self, Vec<[Field; 3]>) {
        let (source, own) = (flat.source, &flat.emitter.timing);
        let (mut transforms, mut clocks) = (Vec::new(), Vec::new());
        for (depth, transform) in flat.transforms.iter().enumerate() {
            let (first, values) = (fields.slots.len(), [&transform.position, &transform.rotation, &transform.scale]);
            transforms.push([fields.vector(values[0]), fields.vector(values[1]), scale(values[2], fields)]);
            let Some(level) = source.above.get(depth).filter(|_| transform.is_keyed()) else { continue };
            let with_event = source.on_own_clock && source.started.is_some_and(|at| depth >= at);
            if !source.shares_clock(depth) {
                let schedule = Schedule::new(&FlatEmitter::new(&source.level_as_emitter(depth)), timebase, fields);
                let lead = with_event.then_some(own.delay - level.timing.delay);
                let repeats = level.timing.phase == Phase::Loop && level.timing.period > 0.0;
                let own_period = if repeats { level.timing.period } else { f32::INFINITY };
                clocks.push(GroupClock { slots: first..fields.slots.len(), schedule, lead, own_period });
            }
        }
        let frame = source.above.iter().rposition(|level| level.is_frame).map_or(0, |depth| depth + 1);
        // A level that holds a parent has already thinned it, through that. The links of any others make up for this.
        let lods = source.above.iter().skip(flat.most_shared).map(|level| &level.lod).chain([&flat.emitter.lod]);
        let lods = lods.filter(|&lod| *lod != Lod::default()).cloned().collect();
        let (above_event, shared) = (source.started.unwrap_or(0), flat.shared_with_parents);
        let is_negative = |scale: &Value| scale.min.extent().0[..3].iter().any(|&axis| axis < 0.0);
        let may_mirror = flat.transforms.iter().any(|own| {
            !never_mirrors(&own.scale, fields) && (is_negative(&own.scale) || fields.is_bound_to_vector(&own.scale))
        });
        (Self { frame, above_event, shared, may_mirror, clocks, lods }, transforms)
    }

    /// The share of its births that happen.
    pub fn density(&self, quality: f32, distance: f32) -> f32 {
        self.lods.iter().map(|lod| lod.density(quality, distance)).product()
    }

    /// Which of its `clocks` the value in this slot goes by, unless that is the emitter's.
    #[inline]
    pub fn clock_of(&self, slot: usize) -> Option<usize> {
        self.clocks.iter().position(|clock| clock.slots.contains(&slot))
    }
}

/// A scale that is written as positive never mirrors, however far a curve overshoots or a number parameter falls.
fn never_mirrors(value: &Value, fields: &Fields<'_>) -> bool {
    let is_positive = |value: &[f32; 4]| value[..3].iter().all(|&axis| axis > 0.0);
    !fields.is_bound_to_vector(value)
        && match &value.min {
            Channel::Constant(constant) => is_positive(constant),
            Channel::Keyed(track) => track.keys.iter().all(|key| is_positive(&key.value)),
        }
}

fn scale(value: &Value, fields: &mut Fields<'_>) -> Field {
    let limit = if never_mirrors(value, fields) { SCALES } else { [-SCALES[1], SCALES[1]] };
    fields.add(value, Kind::Vector, limit)
}

impl GroupClock {
    /// The time on it at `moment`, if its first cycle begins at `start`.
    #[inline]
    pub fn seconds(&self, start: Option<Time>, moment: Time) -> f32 {
        let elapsed = start.map_or(Time::ZERO, |start| (moment - start).max(Time::ZERO));
        (if self.schedule.repeats { elapsed % self.schedule.period } else { elapsed }).seconds() as f32
    }

    /// The first moment from `from` on at which its transform jumps: at a step key, or as a new cycle begins.
    pub fn next_jump(&self, start: Time, from: Time) -> Time {
        let (schedule, elapsed) = (&self.schedule, (from - start).max(Time::ZERO));
        let cycle: i64 = if schedule.repeats { (elapsed - Time::UNIT).max(Time::ZERO) / schedule.period } else { 0 };
        let begins = schedule.period * cycle;
        let step = schedule.bursts.all.get(schedule.bursts.due_by(elapsed - begins - Time::UNIT)).map(|step| step.time);
        step.or(schedule.repeats.then_some(schedule.period)).map_or(Time::NEVER, |time| start + begins + time)
    }
}
