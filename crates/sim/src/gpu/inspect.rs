//! Questions about the particles on a card, for tests and tools.

use std::ops::Range;

use super::parts::RingView;
use super::{ComputeBackend, INSPECTED_WORDS, Recorder, Task, layers};
use crate::time::Time;
use crate::values::writer::Writer;
use crate::{EmitterStats, Instance, ParticleState};

/// Has the card count each emitter's live particles. Returns which of its counts will hold them.
pub fn count<C: ComputeBackend>(instance: &mut Instance<Recorder<C>>) -> Range<u32> {
    let (program, shown) = (instance.program.clone(), instance.shown_tick().map(|tick| (tick, instance.moment())));
    let shard = &mut instance.shards[0];
    let first = shard.pools.layout.live_counters().start;
    let counters = first..first + program.listed_plans().len() as u32;
    program.plans.iter().for_each(|plan| shard.pools.run_deferred(plan));
    shard.pools.flush();
    shard.pools.batch.zeroed = counters.clone();
    for ((plan, state), counter) in program.plans.iter().zip(&shard.scheduler.emitters).zip(counters.clone()) {
        if let Some(ring_view) = shard.pools.shown(plan, state, shown) {
            shard.pools.add(Task::Count(plan.index), ring_view.dispatch(), |out| write_count(&ring_view, counter, out));
        }
    }
    shard.pools.flush();
    counters
}

pub(super) fn write_count(ring_view: &RingView<'_>, counter: u32, out: &mut Writer<'_>) {
    ring_view.write_pool(out);
    out.member("counter", "u32", |out| out.whole("counter", counter));
}

/// What an emitter costs, given how many of its particles are alive.
pub fn stats<C>(instance: &Instance<Recorder<C>>, emitter: usize, live: u32) -> EmitterStats {
    let dropped = instance.shards[0].scheduler.emitters[emitter].budget_use.refused_births();
    EmitterStats { live: live as usize, capacity: instance.program.capacities[emitter], dropped, nanoseconds: 0 }
}

/// Has the card list an emitter's live particles in its inspection buffer.
pub fn list_particles<C: ComputeBackend>(instance: &mut Instance<Recorder<C>>, emitter: usize) {
    let (program, shown) = (instance.program.clone(), instance.shown_tick().map(|tick| (tick, instance.moment())));
    let shard = &mut instance.shards[0];
    if let Some(ring_view) = shard.pools.shown(&program.plans[emitter], &shard.scheduler.emitters[emitter], shown) {
        shard.pools.run_deferred(ring_view.plan);
        shard.pools.flush();
        shard.pools.batch.zeroed = 0..1;
        shard.pools.add(Task::Inspect(emitter), ring_view.dispatch(), |out| layers::write_inspection(&ring_view, out));
        shard.pools.flush();
    }
}

/// One particle of that list.
pub fn inspected<C>(instance: &Instance<Recorder<C>>, emitter: usize, words: [u32; INSPECTED_WORDS]) -> ParticleState {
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
