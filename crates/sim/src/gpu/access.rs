//! Making an instance on a card, and reaching its recorder.

use std::any::Any;
use std::sync::Arc;

use super::parts::RingView;
use super::record::Recorder;
use super::{Batch, ComputeBackend, Layout};
use crate::play::EmitterState;
use crate::time::{TickNumber, Time};
use crate::{Instance, PlayError, Program};

/// An instance at the origin, before its beginning, whose work `backend` runs.
pub fn instance(layout: &Arc<Layout>, backend: Box<dyn ComputeBackend>) -> Result<Instance, PlayError> {
    Instance::on_device(&layout.program, Box::new(Recorder::new(layout, backend)))
}

pub(super) fn recorder(instance: &Instance) -> Option<&Recorder> {
    (instance.shards[0].pools.device.as_deref()? as &dyn Any).downcast_ref()
}

impl Recorder {
    pub(super) fn backend_as<C: ComputeBackend>(&self) -> Option<&C> {
        (&*self.backend as &dyn Any).downcast_ref()
    }
}

/// What runs an instance's work, if it is on a card.
pub fn backend<C: ComputeBackend>(instance: &Instance) -> Option<&C> {
    recorder(instance)?.backend_as()
}

/// The same with the work that is waiting, for a backend to run together with that of others.
pub fn recorded<C: ComputeBackend>(instance: &mut Instance) -> Option<(&C, &mut Batch)> {
    let Recorder { backend, batch, .. } = Shown::of(instance)?.0;
    Some(((&**backend as &dyn Any).downcast_ref()?, batch))
}

/// Has the card start on the work that is recorded.
pub fn submit(instance: &mut Instance) {
    if let Some((recorder, _)) = Shown::of(instance) {
        recorder.flush();
    }
}

/// The same effect on the CPU, at the same time and with all that the game has set.
pub fn moved_to_cpu(instance: &Instance) -> Result<Instance, PlayError> {
    let mut moved = Instance::new(&instance.program)?;
    moved.follow(instance);
    Ok(moved)
}

/// Whether drawing it from a card must wait for particles that carry lights.
pub fn waits_for_lights(program: &Program) -> bool {
    program.plans.iter().flat_map(|plan| &plan.lights).any(|light| !light.follows_emitter)
}

/// Whether a game hears all of its cues from a card too. It does not hear those that particles start.
pub fn reports_all_cues(program: &Program) -> bool {
    program.cues.started.is_empty()
}

/// An instance's emitters as they are to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub program: &'a Program,
    pub emitters: &'a [EmitterState],
    /// The tick and the moment, if there is anything to show.
    pub time: Option<(TickNumber, Time)>,
}

impl<'a> Shown<'a> {
    /// With the recorder, if the instance is on a card.
    pub fn of(instance: &'a mut Instance) -> Option<(&'a mut Recorder, Self)> {
        let time = instance.shown_tick().map(|tick| (tick, instance.moment()));
        let shard = &mut instance.shards[0];
        let recorder = (shard.pools.device.as_deref_mut()? as &mut dyn Any).downcast_mut()?;
        Some((recorder, Self { program: &instance.program, emitters: &shard.scheduler.emitters, time }))
    }

    /// An emitter's pool, unless it is surely empty.
    pub fn ring(&self, recorder: &Recorder, emitter: usize) -> Option<RingView<'a>> {
        let (plan, state, timebase) = (&self.program.plans[emitter], &self.emitters[emitter], &self.program.timebase);
        let (tick, moment) = self.time.filter(|_| recorder.is_occupied(plan))?;
        let tick_end = timebase.end_of(tick);
        Some(RingView {
            plan,
            state,
            ring: recorder.rings[emitter],
            tick_end,
            tick_length: timebase.tick.wrapped(),
            back: (tick_end - moment).wrapped(),
            after_death: Time::ZERO,
            next_serial: state.next_serial(tick_end - moment),
        })
    }
}
