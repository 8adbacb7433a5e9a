//! Bringing back the few particles that carry lights.

use std::ops::Range;

use super::access::{Shown, recorder};
use super::layers::{self, Packed};
use super::layout::CarriedLight;
use super::parts::RingView;
use super::record::Recorder;
use super::{CARRIER_WORDS, Task};
use crate::compile::Plan;
use crate::draw::{Carrier, Oldest, add_light};
use crate::values::writer::Writer;
use crate::{Instance, Light};

const _: () = assert!(size_of::<Carrier>() == 4 * CARRIER_WORDS);

/// The counts that hold an instance's carriers once its layers are packed, if it can have any now.
pub fn carrier_counts(instance: &Instance) -> Option<Range<u32>> {
    let recorder = recorder(instance).filter(|_| instance.shown_tick().is_some())?;
    let is_occupied = |own: &CarriedLight| recorder.is_occupied(&instance.program.plans[own.emitter]);
    recorder.layout.carried.iter().any(is_occupied).then(|| recorder.layout.carrier_counts())
}

/// Adds an instance's lights to `lights` and to its packed layers. `counts` are what [`carrier_counts`] asked for. If
/// they are empty, there are only the lights that follow emitters.
pub fn add_lights(
    instance: &Instance,
    counts: &[u32],
    (layers, extra_rows): (&[Packed], &mut [[f32; 4]]),
    lights: &mut Vec<Light>,
) {
    let Some(Recorder { layout, .. }) = recorder(instance) else { return };
    let first = layout.carrier_counts().start;
    let mut find = |plan: &Plan, light: usize, oldest: &mut Oldest| {
        let own = layout.carried_light(plan.index, light);
        if let Some(&count) = counts.get((own.counter - first) as usize) {
            let words = &counts[(own.first_word - first) as usize..][..count.min(own.room) as usize * CARRIER_WORDS];
            bytemuck::cast_slice(words).iter().for_each(|&carrier| oldest.offer(carrier));
        }
    };
    instance.lights_with(&mut find, &mut |light| {
        lights.push(light);
        layers.iter().for_each(|own| {
            add_light(&instance.program.layer_plans[own.layer], light, &mut extra_rows[own.extra_rows.clone()])
        });
    });
}

/// Has the card list the carriers of every light.
pub(super) fn find_carriers(recorder: &mut Recorder, shown: Shown<'_>) {
    for index in 0..recorder.layout.carried.len() {
        let own = recorder.layout.carried[index];
        let Some(ring_view) = shown.ring(recorder, own.emitter) else { continue };
        recorder.run_deferred(ring_view.plan, ring_view.state);
        let write = |out: &mut _| write_choice(&ring_view, own, out);
        recorder.add(Task::FindCarriers(own.emitter, own.light), ring_view.dispatch(), write);
    }
}

pub(super) fn write_choice<'a>(ring_view: &RingView<'a>, own: CarriedLight, out: &mut Writer<'a>) {
    let light = &ring_view.plan.lights[own.light];
    layers::write_inspection(ring_view, out);
    out.record("choice", "Choice", |out| {
        out.whole("stride", light.stride).whole("period", light.period).whole("room", own.room);
        out.whole("counter", own.counter).whole("first_word", own.first_word)
    });
}
