//! Moving, turning and scaling several emitters as one body.

use glam::{EulerRot, Quat, Vec3};
use motefx_effect::model::{Emitter, Frame};
use motefx_effect::param::{Choice as _, Param, Record, walk};
use motefx_effect::{Effect, Path, Value};

use super::emitters::with_descendants;

/// Angles in degrees about X, then Y, then Z.
pub fn rotation(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::ZYX, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

/// An emitter's transform at one time.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub angles: Vec3,
    pub scale: f32,
}

/// The change that takes the emitter with the gizmo from one placement to another.
pub struct Change {
    pub from: Placement,
    pub to: Placement,
}

/// Those of `ids` that are born of another of them, however remotely. Their births follow their parents' particles,
/// and their own positions are offsets from those.
pub fn carried(effect: &Effect, ids: &[u32]) -> Vec<u32> {
    let parents = effect.emitters.iter().filter(|emitter| ids.contains(&emitter.id));
    let mut family = with_descendants(effect, &parents.flat_map(Emitter::children).collect::<Vec<_>>());
    family.retain(|id| ids.contains(id));
    family
}

/// The emitter whose position stands for that of all of `ids`: the last that shows and is not carried.
pub fn leader<'a>(effect: &'a Effect, ids: &[u32]) -> Option<&'a Emitter> {
    let carried = carried(effect, ids);
    let free = ids.iter().filter(|id| !carried.contains(id)).filter_map(|&id| effect.emitter_index(id));
    free.map(|index| &effect.emitters[index]).max_by_key(|emitter| emitter.enabled)
}

impl Change {
    fn turn(&self) -> Quat {
        if self.to.angles == self.from.angles {
            return Quat::IDENTITY;
        }
        rotation(self.to.angles) * rotation(self.from.angles).inverse()
    }

    fn growth(&self) -> f32 {
        if self.from.scale > 0.0 { self.to.scale / self.from.scale } else { 1.0 }
    }

    fn vector(&self, vector: Vec3) -> Vec3 {
        self.turn() * vector * self.growth()
    }

    fn point(&self, point: Vec3) -> Vec3 {
        self.to.position + self.vector(point - self.from.position)
    }

    /// Where another emitter of the body ends up.
    pub fn apply(&self, own: Placement, is_carried: bool) -> Placement {
        let expected = own.angles + (self.to.angles - self.from.angles);
        Placement {
            position: if is_carried { self.vector(own.position) } else { self.point(own.position) },
            angles: angles_near(self.turn() * rotation(own.angles), expected),
            scale: own.scale * self.growth(),
        }
    }

    /// How far the places that a carried emitter measures from itself must move, in its axes once it is at `placed`.
    /// The emitter stays behind while its births move, and an attractor or an orbit must keep up with them.
    pub fn lag(&self, placed: Placement) -> Vec3 {
        rotation(placed.angles).inverse() * self.point(Vec3::ZERO) / placed.scale.max(f32::MIN_POSITIVE)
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
