//! What drawing an instance asks of the card, and what it is told in return.

use super::access::Shown;
use super::carriers::find_carriers;
use super::layers::Packed;
use super::parts::RingView;
use crate::compile::Form;
use crate::cpu::PoolView;
use crate::draw::{add_extra_rows, shading};
use crate::{Instance, View};

/// Records the work that writes the records of every layer that may have any, as they are now, and that lists the
/// particles that carry lights. The work must then be run.
///
/// Those layers are added to `packed`, and their materials' rows to `extra_rows`.
pub fn pack(instance: &mut Instance, view: &View, packed: &mut Vec<Packed>, extra_rows: &mut Vec<[f32; 4]>) {
    let Some((recorder, shown)) = Shown::of(instance) else { return };
    let timebase = &shown.program.timebase;
    // A clearing may still be waiting to zero the rings' counts, which come just before the layers'.
    let first = if recorder.batch.zeroed.is_empty() { recorder.layout.layer_counter(0) } else { 0 };
    recorder.batch.zeroed = first..recorder.layout.carrier_counts().start + recorder.layout.carried.len() as u32;
    for (index, (layer, layer_plan)) in shown.program.layers().iter().zip(&shown.program.layer_plans).enumerate() {
        let Some(mut ring_view) = shown.ring(recorder, layer.emitter) else { continue };
        if matches!(layer_plan.form, Form::Trail { .. }) {
            ring_view.after_death = ring_view.plan.after_death();
        }
        match layer_plan.form.strip() {
            Some(_) => recorder.pack_strips(index, layer_plan, &ring_view, view),
            None => recorder.pack_particles(index, layer_plan, &ring_view, view),
        }
        let RingView { plan, state, ring, tick_end, tick_length, back, .. } = ring_view;
        let (pool_view, first_row) =
            (PoolView::new(plan, state, (0, &[]), tick_end, tick_length, back), extra_rows.len());
        add_extra_rows(layer_plan, &pool_view, timebase, extra_rows);
        packed.push(Packed {
            layer: index,
            shading: shading(layer_plan, &pool_view, timebase),
            extra_rows: first_row..extra_rows.len(),
            has_details: layer_plan.details > 0,
            most: ring.used * layer_plan.records_per_particle as u32,
            record_counter: recorder.layout.layer_counter(index) + u32::from(layer_plan.form.strip().is_some()),
        });
    }
    find_carriers(recorder, shown);
}
