//! Questions about the particles on a card, for tests and tools.

use std::ops::Range;

use super::access::Shown;
use super::parts::RingView;
use super::{INSPECTED_WORDS, Task, layers};
use crate::time::Time;
use crate::values::writer::Writer;
use crate::{EmitterStats, Instance, ParticleState};

/// Has the card count each emitter's live particles. Returns which of its counts will hold them.
pub fn count(instance: &mut Instance) -> Range<u32> {
    let Some((recorder, shown)) = Shown::of(instance) else { return 0..0 };
    let first = recorder.layout.live_counters().start;
    let counters = first..first + shown.program.listed_plans().len() as u32;
    shown.program.plans.iter().zip(shown.emitters).for_each(|(plan, state)| recorder.run_deferred(plan, state));
    recorder.flush();
    recorder.batch.zeroed = counters.clone();
    for (emitter, counter) in counters.clone().enumerate() {
        if let Some(ring_view) = shown.ring(recorder, emitter) {
            recorder.add(Task::Count(emitter), ring_view.dispatch(), |out| write_count(&ring_view, counter, out));
        }
    }
    recorder.flush();
    counters
}

pub(super) fn write_count(ring_view: &RingView<'_>, counter: u32, out: &mut Writer<'_>) {
    ring_view.write_pool(out);
    out.member("counter", "u32", |out| out.whole("counter", counter));
}

/// What an emitter costs, given how many of its particles are alive.
pub fn stats(instance: &Instance, emitter: usize, live: u32) -> EmitterStats {
    let dropped = instance.shards[0].scheduler.emitters[emitter].budget_use.refused_births();
    EmitterStats { live: live as usize, capacity: instance.program.capacities[emitter], dropped, nanoseconds: 0 }
}

/// Has the card list an emitter's live particles in its inspection buffer.
pub fn list_particles(instance: &mut Instance, emitter: usize) {
    if let Some((recorder, shown)) = Shown::of(instance)
        && let Some(ring_view) = shown.ring(recorder, emitter)
    {
        recorder.run_deferred(ring_view.plan, ring_view.state);
        recorder.flush();
        recorder.batch.zeroed = 0..1;
        recorder.add(Task::Inspect(emitter), ring_view.dispatch(), |out| layers::write_inspection(&ring_view, out));
        recorder.flush();
    }
}

/// One particle of that list.
pub fn inspected(instance: &Instance, emitter: usize, words: [u32; INSPECTED_WORDS]) -> ParticleState {
    let [key, serial, age, ..] = words;
    let [_, _, _, _, x, y, z, size, along_x, along_y, along_z, rotation, color @ ..] = words.map(f32::from_bits);
    let next_serial = instance.shards[0].scheduler.emitters[emitter].counter.serial;
    let id = match instance.program.plans[emitter].is_child {
        true => u64::from(key) << 32 | u64::from(serial),
        false => next_serial.latest_with(serial).0,
    };
    let (age, position, velocity) = (Time::from(age as i32).seconds(), [x, y, z], [along_x, along_y, along_z]);
    ParticleState { emitter, id, age, position, velocity, size, color, rotation }
}
