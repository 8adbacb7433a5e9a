//! Moving, turning and scaling several items as one body.

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};
use motefx_effect::model::{Emitter, Frame, Item};
use motefx_effect::param::{Choice as _, Param, Record, walk};
use motefx_effect::{Path, Value};

use super::links::with_descendants;
use crate::working_copy::WorkingCopy;

/// Angles in degrees about X, then Y, then Z.
pub fn rotation(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::ZYX, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

/// An item's transform at one time.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub angles: Vec3,
    pub scale: Vec3,
}

impl Placement {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, rotation(self.angles), self.position)
    }
}

/// Those of `ids` that are born of another of them, however remotely. Their births follow their parents' particles,
/// and their own positions are offsets from those.
pub fn carried(effect: &WorkingCopy, ids: &[u32]) -> Vec<u32> {
    let is_selected = |id| effect.outline().lineage(id).any(|row| ids.contains(&row.id));
    let parents = effect.all_emitters().filter(|it| it.children().next().is_some() && is_selected(it.id));
    let mut family = with_descendants(effect, &parents.flat_map(Emitter::children).collect::<Vec<_>>());
    family.retain(|id| ids.contains(id));
    family
}

/// The item whose position stands for that of all of `ids`: the last that shows, and moves with none of the others.
pub fn leader<'a>(effect: &'a WorkingCopy, ids: &[u32]) -> Option<&'a Item> {
    let (carried, outermost) = (carried(effect, ids), effect.outline().outermost(ids));
    let free = ids.iter().rev().filter(|id| outermost.contains(id) && !carried.contains(id));
    let mut free = free.filter_map(|&id| effect.item(id));
    free.clone().find(|item| item.enabled()).or_else(|| free.next())
}

/// The change that takes the item with the gizmo from one placement to another.
pub struct Change {
    points: Affine3A,
    turn: Quat,
    /// What was added to the angles, which says which way round the turn went.
    angles: Vec3,
    growth: Vec3,
}

impl Change {
    pub fn between(from: Placement, to: Placement) -> Self {
        let (axes, angles) = (rotation(from.angles), to.angles - from.angles);
        let turn = if angles == Vec3::ZERO { Quat::IDENTITY } else { rotation(to.angles) * axes.inverse() };
        let growth = Vec3::select(from.scale.cmpeq(Vec3::ZERO), Vec3::ONE, to.scale / from.scale);
        let axes = if growth == Vec3::splat(growth.x) { Mat3::IDENTITY } else { Mat3::from_quat(axes) };
        let linear = Mat3::from_quat(turn) * axes * Mat3::from_diagonal(growth) * axes.transpose();
        Self {
            points: Affine3A::from_mat3_translation(linear, to.position - linear * from.position),
            turn,
            angles,
            growth,
        }
    }

    /// The same change in other coordinates, which `to_these` takes to the present ones.
    pub fn seen_through(&self, to_these: Affine3A) -> Self {
        if to_these.abs_diff_eq(Affine3A::IDENTITY, 1e-5) {
            return Self { ..*self };
        }
        let axes = to_these.to_scale_rotation_translation().1.normalize();
        Self { points: to_these.inverse() * self.points * to_these, turn: axes.inverse() * self.turn * axes, ..*self }
    }

    /// Where another item of the body ends up.
    pub fn apply(&self, own: Placement, is_carried: bool) -> Placement {
        let moved = if is_carried { Affine3A::transform_vector3 } else { Affine3A::transform_point3 };
        Placement {
            position: moved(&self.points, own.position),
            angles: angles_near(self.turn * rotation(own.angles), own.angles + self.angles),
            scale: own.scale * self.growth,
        }
    }

    /// How far the places that a carried emitter measures from itself must move, in its axes once it is at `placed`.
    /// The emitter stays behind while its births move, and an attractor or an orbit must keep up with them.
    pub fn lag(&self, placed: Placement) -> Vec3 {
        rotation(placed.angles).inverse() * Vec3::from(self.points.translation) / placed.scale
    }
}

/// Of all the angles that give `turn`, those nearest to `expected`, so that keys turn the way that they were dragged.
fn angles_near(turn: Quat, expected: Vec3) -> Vec3 {
    if rotation(expected).dot(turn).abs() > 1.0 - 1e-6 {
        return expected;
    }
    let (z, y, x) = turn.to_euler(EulerRot::ZYX);
    let plain = Vec3::new(x, y, z).map(f32::to_degrees);
    let flipped = Vec3::new(plain.x + 180.0, 180.0 - plain.y, plain.z + 180.0);
    let [first, second] = [plain, flipped].map(|angles| angles + ((expected - angles) / 360.0).round() * 360.0);
    let nearer = if first.distance(expected) <= second.distance(expected) { first } else { second };
    (nearer * 100.0).round() / 100.0
}

/// Calls `visitor` with each place that an emitter's modules and its beam measure from the emitter.
pub fn for_each_own_place(emitter: &mut Emitter, mut visitor: impl FnMut(&mut Value)) {
    let modules = emitter.modules.iter_mut().map(|module| module as &mut dyn Record);
    for record in modules.chain([&mut emitter.renderer as &mut dyn Record]) {
        // A frame is declared before the places that are measured from it.
        let mut from_emitter = false;
        walk(record, &Path::default(), &mut |_, info, param| match (info.name, param) {
            ("frame", Param::Choice(frame)) => from_emitter = frame.selected() == Frame::Emitter.selected(),
            ("position" | "end", Param::Value(place)) if from_emitter => visitor(place),
            _ => {}
        });
    }
}
