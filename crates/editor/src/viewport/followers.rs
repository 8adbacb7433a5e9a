//! The other selected items, which follow the one whose gizmo is dragged.

use glam::{Affine3A, Vec3};
use motefx_effect::model::{Item, Transform};
use motefx_effect::param::{Param, Record};
use motefx_effect::{Components, Value};

use super::frames::{Frames, factor, placement};
use crate::edits::transforms::{Change, carried, for_each_own_place};
use crate::preview::Playback;
use crate::timeline::{Clocks, set_at};
use crate::widgets::curve::axis::round_to;
use crate::widgets::curve::editable::within_limits;
use crate::working_copy::WorkingCopy;

struct Follower {
    before: Item,
    /// Whether it is born of another selected item.
    is_carried: bool,
    /// The coordinates that the leader's position is in, from those that its own is in.
    to_leader: Affine3A,
}

/// The selection as it was when the drag began. Each frame of the drag starts again from it.
pub struct Followers {
    leader: (u32, Transform),
    others: Vec<Follower>,
}

impl Followers {
    pub fn new(effect: &WorkingCopy, playback: &Playback, selected: &[u32], leader: &Item) -> Self {
        let (frames, carried) = (Frames::new(effect, playback), carried(effect, selected));
        let from_world = frames.get(leader.id()).parent.inverse();
        // A member of a selected group moves with that.
        let others = frames.outline.outermost(selected).into_iter().filter(|&id| id != leader.id()).filter_map(|id| {
            let (before, is_carried) = (effect.item(id)?.clone(), carried.contains(&id));
            Some(Follower { before, is_carried, to_leader: from_world * frames.get(id).parent })
        });
        Self { leader: (leader.id(), leader.transform().clone()), others: others.collect() }
    }

    /// Whether following can set a key.
    pub fn are_keyed(&self) -> bool {
        let mut transforms = self.others.iter().map(|other| other.before.transform());
        transforms.any(|own| own.position.is_keyed() || own.rotation.is_keyed() || own.scale.is_keyed())
    }

    /// Moves, turns and scales them as the leader has been, about the leader.
    pub fn follow(&self, effect: &mut WorkingCopy, playback: &Playback) {
        let (clocks, (id, before)) = (Clocks::of(effect, playback), &self.leader);
        let Some(leader) = effect.item(*id) else { return };
        let [from, to] =
            [before, leader.transform()].map(|it| placement(effect, playback, it, clocks.local_time(*id, playback)));
        let change = Change::between(from, to);
        for Follower { before, is_carried, to_leader } in &self.others {
            let (time, change) = (clocks.local_time(before.id(), playback), change.seen_through(*to_leader));
            let from = placement(effect, playback, before.transform(), time);
            let (to, mut transform) = (change.apply(from, *is_carried), before.transform().clone());
            let shift = |value: &mut Value, by: Vec3, limit: &dyn Fn(Components) -> Components| {
                shift_at(value, time, by, factor(effect, playback, value), limit);
            };
            let moves = [
                ("position", to.position - from.position),
                ("rotation", to.angles - from.angles),
                ("scale", to.scale - from.scale),
            ];
            transform.visit(&mut |info, param| {
                if let (Param::Value(value), Some((_, by))) = (param, moves.iter().find(|own| own.0 == info.name)) {
                    shift(value, *by, &|moved| within_limits(info, moved));
                }
            });
            // Nothing but its transform changes in any other.
            let mut whole = before.as_emitter().filter(|_| *is_carried).map(|it| Box::new(it.clone()));
            if let Some(emitter) = &mut whole {
                let farthest = |moved: Components| moved.map(|metres| metres.clamp(-1e6, 1e6));
                for_each_own_place(emitter, |place| shift(place, change.lag(to), &farthest));
            }
            if let Some(item) = effect.item_mut(before.id()) {
                whole.into_iter().for_each(|emitter| *item = Item::Emitter(*emitter));
                *item.transform_mut() = transform;
            }
        }
    }
}

/// Adds `by` to what a value comes to at `time`, without the noise of the sum. A value that does not move gets no key.
fn shift_at(value: &mut Value, time: f32, by: Vec3, factor: Vec3, limit: &dyn Fn(Components) -> Components) {
    let moves = |&axis: &usize| by[axis].is_finite() && by[axis].abs() >= 5e-5 && factor[axis] != 0.0;
    for channel in value.channels_mut().filter(|_| (0..3).any(|axis| moves(&axis))) {
        let mut moved = channel.sample(time);
        (0..3).filter(moves).for_each(|axis| moved[axis] = round_to(moved[axis] + by[axis] / factor[axis], 1e-4));
        set_at(channel, time, limit(moved));
    }
}
