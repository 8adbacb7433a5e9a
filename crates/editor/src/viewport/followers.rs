//! The other selected emitters, which follow the one whose gizmo is dragged.

use glam::Vec3;
use motefx_effect::model::Emitter;
use motefx_effect::param::Kind;
use motefx_effect::{Components, Effect, Value};

use crate::edits::transforms::{Change, Placement, carried, for_each_own_place};
use crate::preview::Playback;
use crate::timeline::field::visit_values;
use crate::timeline::{local_time, set_at};
use crate::widgets::curve::axis::round_to;
use crate::widgets::curve::editable::within_limits;

/// The selection as it was when the drag began. Each frame of the drag starts again from it.
pub struct Followers {
    leader: Emitter,
    /// Each with whether it is born of another selected emitter.
    others: Vec<(Emitter, bool)>,
}

impl Followers {
    pub fn new(effect: &Effect, selected: &[u32], leader: &Emitter) -> Self {
        let carried = carried(effect, selected);
        let others = effect.emitters.iter().filter(|other| other.id != leader.id && selected.contains(&other.id));
        Self { leader: leader.clone(), others: others.map(|it| (it.clone(), carried.contains(&it.id))).collect() }
    }

    /// Whether following can set a key.
    pub fn are_keyed(&self) -> bool {
        let mut transforms = self.others.iter().map(|(emitter, _)| &emitter.transform);
        transforms.any(|own| own.position.is_keyed() || own.rotation.is_keyed() || own.scale.is_keyed())
    }

    /// Moves, turns and scales them as the leader has been, about the leader.
    pub fn follow(&self, effect: &mut Effect, playback: &Playback) {
        let Some(leader) = effect.emitter_index(self.leader.id).map(|index| &effect.emitters[index]) else { return };
        let change =
            Change { from: placement(effect, playback, &self.leader), to: placement(effect, playback, leader) };
        for (before, is_carried) in &self.others {
            let (time, from) = (local_time(effect, before, playback), placement(effect, playback, before));
            let (to, mut emitter) = (change.apply(from, *is_carried), before.clone());
            let shift = |value: &mut Value, by: Vec3, limit: &dyn Fn(Components) -> Components| {
                shift_at(value, time, by, factor(effect, playback, value), limit);
            };
            visit_values(&mut emitter, &mut |found| {
                let by = match found.path {
                    ["transform", "position"] => to.position - from.position,
                    ["transform", "rotation"] => to.angles - from.angles,
                    ["transform", "scale"] => Vec3::X * (to.scale - from.scale),
                    _ => return,
                };
                shift(found.value, by, &|moved| within_limits(found.info, moved));
            });
            if *is_carried {
                let farthest = |moved: Components| moved.map(|metres| metres.clamp(-1e6, 1e6));
                for_each_own_place(&mut emitter, |place| shift(place, change.lag(to), &farthest));
            }
            if let Some(index) = effect.emitter_index(before.id) {
                effect.emitters[index] = emitter;
            }
        }
    }
}

/// What a named parameter multiplies a value by in the preview.
pub fn factor(effect: &Effect, playback: &Playback, value: &Value) -> Vec3 {
    let parameter = effect.parameters.iter().find(|parameter| Some(&parameter.name) == value.parameter.as_ref());
    parameter.map_or(Vec3::ONE, |parameter| {
        let set = playback.inputs.parameters.get(&parameter.name).copied().unwrap_or(parameter.kind.default_value());
        if parameter.kind.kind() == Kind::Number { Vec3::splat(set[0]) } else { Vec3::from_slice(&set) }
    })
}

fn placement(effect: &Effect, playback: &Playback, emitter: &Emitter) -> Placement {
    let (time, own) = (local_time(effect, emitter, playback), &emitter.transform);
    let read = |value: &Value| Vec3::from_slice(&value.min.sample(time)) * factor(effect, playback, value);
    Placement { position: read(&own.position), angles: read(&own.rotation), scale: read(&own.scale).x }
}

/// Adds `by` to what a value comes to at `time`, without the noise of the sum. A value that does not move gets no key.
fn shift_at(value: &mut Value, time: f32, by: Vec3, factor: Vec3, limit: &dyn Fn(Components) -> Components) {
    let moves = |&axis: &usize| by[axis].abs() >= 5e-5 && factor[axis] != 0.0;
    for channel in value.channels_mut().filter(|_| (0..3).any(|axis| moves(&axis))) {
        let mut moved = channel.sample(time);
        (0..3).filter(moves).for_each(|axis| moved[axis] = round_to(moved[axis] + by[axis] / factor[axis], 1e-4));
        set_at(channel, time, limit(moved));
    }
}
