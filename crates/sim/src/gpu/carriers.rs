//! Bringing back the few particles that carry lights.

use super::access::{Shown, recorder};
use super::parts::RingView;
use super::{CARRIER_WORDS, ComputeBackend, Store, Task, layers};
use crate::compile::{LightPlan, Plan};
use crate::draw::{Carrier, Oldest};
use crate::values::writer::Writer;
use crate::{Instance, Light};

const _: () = assert!(size_of::<Carrier>() == 4 * CARRIER_WORDS);

/// Finds the instance's lights as they are now. `read` waits for the first words of a buffer, and is called only for
/// lights that follow particles.
pub fn update_lights<C: ComputeBackend, E>(
    instance: &mut Instance,
    read: impl Fn(&C, Store, u64) -> Result<Vec<u32>, E>,
) -> Result<(), E> {
    let Some((recorder, shown)) = Shown::of(instance) else { return Ok(()) };
    recorder.lights.clear();
    let mut found = Vec::new();
    for plan in &shown.program.plans {
        for (index, light) in plan.lights.iter().enumerate().filter(|(_, light)| !light.follows_emitter) {
            let Some(ring_view) = shown.ring(recorder, plan.index) else { continue };
            let room = recorder.layout.carrier_room(plan.index, index);
            recorder.run_deferred(plan, ring_view.state);
            recorder.flush();
            recorder.batch.zeroed = 0..1;
            let write = |out: &mut _| write_choice(&ring_view, light, room, out);
            recorder.add(Task::FindCarriers(plan.index, index), ring_view.dispatch(), write);
            recorder.flush();
            let Some(backend) = recorder.backend_as() else { continue };
            let count = read(backend, Store::Counts, 1)?[0].min(room);
            if count > 0 {
                let words = u64::from(count) * CARRIER_WORDS as u64;
                found.push(((plan.index, index), read(backend, Store::Carriers(plan.index, index), words)?));
            }
        }
    }
    let mut lights = Vec::new();
    let mut find = |plan: &Plan, light: usize, oldest: &mut Oldest| {
        for (_, words) in found.iter().filter(|(own, _)| *own == (plan.index, light)) {
            bytemuck::cast_slice(words).iter().for_each(|&carrier| oldest.offer(carrier));
        }
    };
    instance.lights_with(&mut find, &mut |light| lights.push(light));
    if let Some((recorder, _)) = Shown::of(instance) {
        recorder.lights = lights;
    }
    Ok(())
}

/// What [`update_lights`] last found.
pub fn lights(instance: &Instance) -> &[Light] {
    recorder(instance).map_or(&[], |recorder| &recorder.lights)
}

pub(super) fn write_choice<'a>(ring_view: &RingView<'a>, light: &LightPlan, room: u32, out: &mut Writer<'a>) {
    layers::write_inspection(ring_view, out);
    out.record("choice", "Choice", |out| {
        out.whole("stride", light.stride).whole("period", light.period).whole("room", room)
    });
}
