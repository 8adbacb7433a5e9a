//! The colliders that a game gives, and how it is moving them.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::compile::{Plan, Program};
use crate::error::PlayError;
use crate::modules::ColliderKind;
use crate::pose::{Pose, Transform};
use crate::time::Time;

/// The most of a game's colliders that one effect meets at a time. It takes those that are nearest to it.
pub const MOST_GAME_COLLIDERS: usize = 16;

/// Something in the game's world that particles hit, if their emitter has a `game_colliders` module.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameCollider {
    /// The game's own name for it. One that comes again with the same id has moved, and hits at that speed.
    pub id: u64,
    /// Its form and size.
    pub shape: ColliderShape,
    /// Its centre, or a point on the plane.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It need not be of unit length.
    pub rotation: [f32; 4],
    /// Whether it has jumped to this place, and so hits nothing on the way.
    pub teleported: bool,
}

/// The form of a [`GameCollider`], in its own axes. Sizes are from 0 to 1e9 metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColliderShape {
    /// Everything below a plane whose normal is +Y.
    Plane,
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A cylinder along Y with round ends.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Its full height, ends included.
        height: f32,
    },
    /// A box.
    Box {
        /// Its full extent along each axis.
        size: [f32; 3],
    },
}

impl GameCollider {
    /// A collider at `position` that is not turned.
    pub fn new(id: u64, shape: ColliderShape, position: [f32; 3]) -> Self {
        Self { id, shape, position, rotation: [0.0, 0.0, 0.0, 1.0], teleported: false }
    }

    pub(crate) fn checked(&self) -> Result<CheckedCollider, PlayError> {
        let (kind, size) = match self.shape {
            ColliderShape::Plane => (ColliderKind::Plane, Vec3::ZERO),
            ColliderShape::Sphere { radius } => (ColliderKind::Sphere, Vec3::splat(2.0 * radius)),
            ColliderShape::Capsule { radius, height } => {
                (ColliderKind::Capsule, Vec3::splat(2.0 * radius).with_y(height))
            }
            ColliderShape::Box { size } => (ColliderKind::Box, size.into()),
        };
        let in_range = size.cmpge(Vec3::ZERO).all() && size.cmple(Vec3::splat(2e9)).all();
        let pose = Pose::checked(Transform { position: self.position, rotation: self.rotation, scale: 1.0 });
        let pose = pose.filter(|_| in_range).ok_or(PlayError::BadCollider(self.id))?;
        let reach = if kind == ColliderKind::Capsule { size.max(Vec3::splat(size.x)) } else { size } / 2.0;
        Ok(CheckedCollider { id: self.id, kind, reach, pose, teleported: self.teleported })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckedCollider {
    id: u64,
    pub(super) kind: ColliderKind,
    /// Half the box round it.
    pub(super) reach: Vec3,
    pose: Pose,
    teleported: bool,
}

impl CheckedCollider {
    pub fn shift(&mut self, offset: Vec3) {
        self.pose = self.pose.moved(offset);
    }

    /// How far a point is from the plane, or from the box round any other shape.
    fn distance(&self, point: Vec3) -> f32 {
        let own = self.pose.turn.inverse().apply(point - self.pose.position);
        if self.kind == ColliderKind::Plane {
            own.y.max(0.0)
        } else {
            (own.abs() - self.reach).max(Vec3::ZERO).length()
        }
    }
}

/// The game's colliders that an instance meets. Each keeps its place, since particles that stick remember that.
#[derive(Clone, Debug)]
pub struct GameColliders {
    /// Empty if no emitter hits them.
    places: Vec<Place>,
    /// When they were last looked at, and how long it had been since the look before.
    moment: Time,
    interval: Time,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    collider: Option<CheckedCollider>,
    /// It rises whenever the place is emptied or taken.
    serial: u32,
    /// The pose at the last two looks.
    poses: [Pose; 2],
}

impl GameColliders {
    pub fn new(program: &Program) -> Self {
        let count = if program.plans.iter().any(Plan::hits_game) { MOST_GAME_COLLIDERS } else { 0 };
        let empty = Place { collider: None, serial: 0, poses: [Pose::IDENTITY; 2] };
        Self { places: vec![empty; count], moment: Time::ZERO, interval: Time::UNIT }
    }

    /// Takes those of `all` that are nearest to `origin`. Returns whether that changed anything.
    pub fn set(&mut self, all: impl Iterator<Item = CheckedCollider>, origin: Vec3) -> bool {
        if self.places.is_empty() {
            return false;
        }
        let (mut new, mut changed) = (nearest(all, origin), false);
        for place in &mut self.places {
            let Some(old) = place.collider else { continue };
            let same = new.iter().position(|(_, own)| (own.id, own.kind) == (old.id, old.kind));
            place.collider = same.map(|index| new.remove(index).1);
            changed |= place.collider != Some(old);
            match place.collider {
                None => place.serial = place.serial.wrapping_add(1),
                Some(own) if own.teleported => place.poses = [own.pose; 2],
                Some(_) => {}
            }
        }
        for (place, (_, own)) in self.places.iter_mut().filter(|place| place.collider.is_none()).zip(new) {
            *place = Place { collider: Some(own), serial: place.serial.wrapping_add(1), poses: [own.pose; 2] };
            changed = true;
        }
        changed
    }

    pub fn iter(&self) -> impl Iterator<Item = CheckedCollider> {
        self.places.iter().filter_map(|place| place.collider)
    }

    /// Moves them all with the game's world, which gives them no speed.
    pub fn shift(&mut self, offset: Vec3) {
        for place in &mut self.places {
            place.collider.iter_mut().for_each(|collider| collider.shift(offset));
            place.poses = place.poses.map(|pose| pose.moved(offset));
        }
    }

    /// Has each stand still where it is at `moment`.
    pub fn reset(&mut self, moment: Time) {
        for place in &mut self.places {
            place.poses = [place.collider.map_or(Pose::IDENTITY, |own| own.pose); 2];
        }
        self.moment = moment;
    }

    /// Takes note that they are at their present poses at `moment`.
    #[inline]
    pub fn observe(&mut self, moment: Time) {
        if moment > self.moment {
            self.interval = moment - std::mem::replace(&mut self.moment, moment);
            for place in &mut self.places {
                place.poses = [place.poses[1], place.collider.map_or(Pose::IDENTITY, |own| own.pose)];
            }
        }
    }

    /// Each place's serial, and its collider with the pose that it has at a moment near the present.
    pub(super) fn at(&self, moment: Time) -> impl Iterator<Item = (u32, Option<(CheckedCollider, Pose)>)> {
        let share = 1.0 + (moment - self.moment).units() as f32 / self.interval.units() as f32;
        self.places.iter().map(move |Place { collider, serial, poses }| {
            (*serial, collider.map(|own| (own, poses[0].towards(&poses[1], share))))
        })
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.places.as_slice())
    }
}

fn nearest(
    all: impl Iterator<Item = CheckedCollider>,
    origin: Vec3,
) -> ArrayVec<(f32, CheckedCollider), MOST_GAME_COLLIDERS> {
    let mut nearest = ArrayVec::<(f32, CheckedCollider), MOST_GAME_COLLIDERS>::new();
    for collider in all {
        let distance = collider.distance(origin);
        let rank = nearest.partition_point(|&(other, _)| other <= distance);
        if rank < MOST_GAME_COLLIDERS {
            nearest.truncate(MOST_GAME_COLLIDERS - 1);
            nearest.insert(rank, (distance, collider));
        }
    }
    nearest
}
