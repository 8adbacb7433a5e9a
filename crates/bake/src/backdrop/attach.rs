//! What a bone carries is put in a group whose keys follow that bone.

use glam::{Affine3A, EulerRot, Mat3A, Quat, Vec3};
use motefx_effect::model::{Emitter, Group, Item};
use motefx_effect::{Effect, Track, Value, limits};
use motefx_sim::Program;

use super::Backdrop;

/// A long animation has fewer, to keep within the limit on keys.
const KEYS_A_SECOND: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Attached {
    /// The id of an item whose groups, if it has any, neither move nor time it. Without one it is the whole effect.
    pub item: Option<u32>,
    /// Its place among the models that could be read.
    pub model: usize,
    pub bone: usize,
    pub turn: bool,
}

impl Backdrop {
    /// The world's coordinates from those that the item with this id is placed in, or the effect's own if there is no
    /// id. It is `None` unless that is itself attached to a bone.
    pub fn carrier(&self, item: Option<u32>, program: &Program, time: f64) -> Option<Affine3A> {
        let own = self.attachments.iter().find(|own| own.item == item)?;
        Some(self.bone(own, program, self.models[own.model].clock(program, time)))
    }

    /// A bone's scale is left out, since a character that was modelled in centimetres has a hundredth in every bone.
    fn bone(&self, own: &Attached, program: &Program, clock: f64) -> Affine3A {
        let model = &self.models[own.model];
        let bone = model.place * model.model.bone(own.bone, model.moment(program, clock));
        let up = bone.matrix3.y_axis.normalize();
        let across = up.cross(bone.matrix3.z_axis).normalize();
        let turn = Some(Mat3A::from_cols(across, up, across.cross(up))).filter(|turn| own.turn && turn.is_finite());
        let translation = Some(bone.translation).filter(|place| place.is_finite()).unwrap_or_default();
        Affine3A { matrix3: turn.unwrap_or(Mat3A::IDENTITY), translation }
    }

    /// `effect` is a copy of the program's.
    pub(super) fn attach(&self, effect: &mut Effect, program: &Program) {
        let whole = self.attachments.first().filter(|own| own.item.is_none());
        if self.attachments.iter().any(|own| self.models[own.model].own_cycle(program).is_some()) {
            keep_periods(effect, self);
        }
        for own in self.attachments.iter().rev() {
            let within = whole.filter(|_| own.item.is_some());
            let mut group = self.group(own, within, program);
            let place = own.item.and_then(|id| effect.position_of(id));
            let Some(list) = effect.list_mut(place.and_then(|(parent, _)| parent)) else { continue };
            let members = match (own.item, place) {
                (None, _) => 0..list.len(),
                (Some(_), Some((_, at))) => at..at + 1,
                (Some(_), None) => continue,
            };
            group.emitters = list.drain(members.clone()).collect();
            list.insert(members.start, group.into());
        }
    }

    /// An empty group that follows a bone, as seen from the bone that it is `within`.
    fn group(&self, own: &Attached, within: Option<&Attached>, program: &Program) -> Group {
        let (model, mut group) = (&self.models[own.model], Group::default());
        let (cycle, repeats) = (model.own_cycle(program), model.period(program).is_some());
        let last =
            cycle.map(f64::from).or(program.end_time()).unwrap_or(program.duration()).min(limits::SECONDS.into());
        let delay = f64::from(model.declared.delay);
        let [from, to] = if repeats { [0.0, last] } else { [delay.min(last), (delay + model.seconds()).min(last)] };
        let steps = (((to - from) * KEYS_A_SECOND).ceil() as usize).min(limits::KEYS - 1);
        let (mut places, mut angles, mut before) = (Vec::new(), Vec::new(), Vec3::ZERO);
        for step in 0..=steps {
            let time = from + (to - from) * step as f64 / steps.max(1) as f64;
            // At the very end of a repeat the animation would be back at its start, and a walk far behind.
            let clock = if repeats { time.min(to * (1.0 - 1e-6)) } else { time };
            let outer = within.map_or(Affine3A::IDENTITY, |whole| self.bone(whole, program, clock));
            let pose = outer.inverse() * self.bone(own, program, clock);
            before = angles_near(Quat::from_mat3a(&pose.matrix3).normalize(), before);
            places.push((time as f32, pose.translation.to_array()));
            angles.push((time as f32, before.to_array()));
        }
        (group.transform.position, group.transform.rotation) = (value(places), value(angles));
        (group.timing.period, group.own_frame) = (cycle.unwrap_or(0.0), own.item.is_none());
        group
    }
}

fn value(keys: Vec<(f32, [f32; 3])>) -> Value {
    match keys.first() {
        Some(&(_, first)) if keys.iter().all(|(_, own)| *own == first) => Value::constant(first),
        _ => Value::keyed(Track::linear(keys)),
    }
}

/// Of all the degrees about X, then Y, then Z that make a turn, those nearest to `near`.
fn angles_near(turn: Quat, near: Vec3) -> Vec3 {
    // In 32 bits, the angles of a turn that is nearly a right angle about Y would be a degree out.
    let (z, y, x) = turn.as_dquat().normalize().to_euler(EulerRot::ZYX);
    let found = Vec3::from([x, y, z].map(|angle| angle.to_degrees() as f32));
    let other = Vec3::new(found.x + 180.0, 180.0 - found.y, found.z + 180.0);
    let [found, other] = [found, other].map(|own| own + ((near - own) / 360.0).round() * 360.0);
    if found.distance(near) <= other.distance(near) { found } else { other }
}

/// Gives each item that will be in a group its period outright, so that it does not take on an animation's.
fn keep_periods(effect: &mut Effect, backdrop: &Backdrop) {
    let has_own_clock = |item: &Item| {
        let mut links = effect.all_emitters().flat_map(Emitter::active_links);
        let is_clocked = links.any(|link| link.own_clock && link.emitter.0 == Some(item.id()));
        is_clocked || item.as_emitter().is_none() && effect.is_child(item.id())
    };
    let is_carried = |item: &&Item| {
        let is_outermost = || effect.emitters.iter().any(|own| own.id() == item.id());
        backdrop.attachments.iter().any(|own| own.item.map_or_else(is_outermost, |id| id == item.id()))
    };
    let carried = effect.all_items().filter(is_carried).filter(|item| item.timing().period == 0.0);
    let (ids, duration): (Vec<_>, _) =
        (carried.filter(|item| !has_own_clock(item)).map(Item::id).collect(), effect.duration);
    effect.for_each_item_mut(|item| {
        if ids.contains(&item.id()) {
            item.timing_mut().period = duration;
        }
    });
}
