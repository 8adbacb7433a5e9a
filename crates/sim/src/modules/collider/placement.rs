//! Where a collider is, and how that changes over a tick.

use crate::modules::prelude::*;

/// The form of a solid. The numbers are those of surfaces.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColliderKind {
    Plane = 0,
    Sphere = 1,
    Box = 2,
    /// It lies along Y. Its reach is that of the box round it.
    Capsule = 3,
    /// A place for one of the game's, which is empty.
    #[default]
    Absent = 4,
    /// Its reach is the radius of its distance field, with no margin.
    Mesh = 5,
}

/// A collider in pool space at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    pub axes: [Vec3; 3],
    /// The height of a plane, the radius of a sphere or the half size of a box, with the margin.
    pub reach: Vec3,
    /// That of a mesh.
    pub margin: f32,
}

impl Placement {
    #[inline(always)]
    pub fn in_own_axes<S: Simd>(&self, vectors: V3<S>) -> V3<S> {
        let [x, y, z] = self.axes;
        vectors.turned([Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z)])
    }

    /// Which of these places are under it, if it is a plane.
    #[inline(always)]
    pub fn under_plane<S: Simd>(&self, places: V3<S>) -> Mask<S> {
        self.in_own_axes(places - self.origin).y.simd_lt(self.reach.y)
    }

    /// How far the tip of each axis moves on the way to `other`. It is exactly zero if nothing turns.
    #[inline(always)]
    pub fn turn_to(&self, other: &Self) -> [Vec3; 3] {
        [other.axes[0] - self.axes[0], other.axes[1] - self.axes[1], other.axes[2] - self.axes[2]]
    }

    /// Directions that are fixed to it, as they are once it is at `other`.
    #[inline(always)]
    pub fn turn_along<S: Simd>(&self, other: &Self, directions: V3<S>) -> V3<S> {
        directions + self.in_own_axes(directions).turned(self.turn_to(other))
    }
}

/// A collider over one tick. It jumps from `before` to `start`, and then moves evenly to `end`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColliderPath {
    pub kind: ColliderKind,
    /// Which of the game's colliders it is. When that changes, what was stuck to it is released.
    serial: u32,
    pub releases: bool,
    pub before: Placement,
    pub start: Placement,
    pub end: Placement,
    pub jumped: bool,
    pub moves: bool,
    /// How far clear of the surface a particle is left, so that rounding cannot put it inside.
    pub skin: f32,
}

impl ColliderPath {
    /// Begins the next tick at `start`.
    pub fn begin(&mut self, kind: ColliderKind, serial: u32, start: Placement) {
        (self.kind, self.releases) = (kind, std::mem::replace(&mut self.serial, serial) != serial);
        (self.before, self.start, self.jumped) = (self.end, start, self.end != start);
    }

    /// How far `points` go if they are carried with it from one placement to another.
    #[inline(always)]
    pub fn carry<S: Simd>(&self, from: &Placement, to: &Placement, points: V3<S>) -> V3<S> {
        let own = from.in_own_axes(points - from.origin);
        // The surface moves by the whole change in reach, and what is within it by its share.
        let outward = match self.kind {
            ColliderKind::Sphere => own * (1.0 / own.length().max(from.reach.x.max(TINY))),
            ColliderKind::Plane
            | ColliderKind::Box
            | ColliderKind::Capsule
            | ColliderKind::Mesh
            | ColliderKind::Absent => (own * from.reach.max(Vec3::splat(TINY)).recip()).within(Vec3::ONE),
        };
        own.turned(from.turn_to(to)) + (outward * (to.reach - from.reach)).turned(to.axes) + (to.origin - from.origin)
    }

    /// Ends that tick at `end`, where the emitter has this scale.
    pub fn finish(&mut self, end: Placement, scale: f32) {
        (self.end, self.moves) = (end, self.start != end);
        self.skin = 5e-5 * scale.min(1.0) + 1e-6 * (end.origin.abs().max_element() + end.reach.max_element());
    }
}
