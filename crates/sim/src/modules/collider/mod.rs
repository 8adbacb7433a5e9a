//! Colliders and kill volumes. Each step's move is swept against them, so nothing tunnels.
//!
//! A collider may move, turn or grow during a tick. The start of a particle's move is then carried along with it to
//! the end of the tick, which leaves a move relative to a collider that stands still.

mod bound;
mod placement;
mod response;
mod surfaces;
#[cfg(feature = "gpu")]
mod write;

pub use bound::push_out;
use motefx_effect::model::{Response, Solid, Volume};
pub use placement::ColliderPath;
use placement::Placement;
pub use response::{Contacts, Obstacles};
use surfaces::{Touch, hollow_box, plane, solid_box, sphere};

use super::prelude::*;
use crate::pose::Quat;

#[derive(Clone, Copy, Debug)]
enum Form {
    Plane,
    Sphere { radius: Number },
    Box { size: Vector },
}

parameters! {
    /// What a collider's surface does to a particle.
    pub struct Surface(module: &model::Collider; fields) {
        bounce: Field, stream 3 = fields.number(&module.bounce, SHARE);
        friction: Field, stream 4 = fields.number(&module.friction, [0.0, 100.0]);
        sticks: bool = module.response == Response::Stick;
        kills: bool = module.response == Response::Die;
    }
}

#[derive(Clone, Debug)]
pub struct Collider {
    form: Form,
    hollow: bool,
    frame: Frame,
    position: Point,
    rotation: Vector,
    margin: Length,
    /// A kill volume is not something to hit.
    solid: bool,
    surface: Surface,
}

impl Collider {
    pub fn solid(module: &model::Collider, fields: &mut Fields<'_>) -> Self {
        let Volume { shape, frame, position, rotation, hollow, .. } = &module.volume;
        Self {
            form: match shape {
                Solid::Plane(_) => Form::Plane,
                Solid::Sphere(sphere) => Form::Sphere { radius: Number::new(&sphere.radius, POSITIVE, fields) },
                Solid::Box(cuboid) => Form::Box { size: Vector::new(&cuboid.size, SIGNED, fields) },
            },
            hollow: *hollow,
            frame: *frame,
            position: Point::new(*frame, position, fields),
            rotation: Vector::new(rotation, SIGNED, fields),
            margin: Length::new(&module.margin, fields),
            solid: true,
            surface: Surface::new(module, fields),
        }
    }

    pub fn kill_volume(module: &model::KillVolume, fields: &mut Fields<'_>) -> Self {
        let mut deadly = model::Collider::default();
        (deadly.volume, deadly.response) = (module.volume.clone(), Response::Die);
        Self { solid: false, ..Self::solid(&deadly, fields) }
    }

    /// Whether particles live on after they meet it.
    pub fn spares(&self) -> bool {
        !self.surface.kills
    }

    pub fn bounces(&self) -> bool {
        !self.surface.kills && !self.surface.sticks
    }

    /// Where it is in pool space, with the values and spaces of `scene`.
    pub fn place(&self, scene: &Scene<'_>) -> Placement {
        let (slots, pose, margin) = (scene.slots, scene.spaces.pool_from(self.frame), self.margin.get(scene));
        let mut axes = pose.turn.after(Quat::from_angles(self.rotation.get(slots))).axes();
        let grown =
            |reach: Vec3| (reach * pose.scale + if self.hollow { -margin } else { margin }).clamp(Vec3::ZERO, FARTHEST);
        let reach = match self.form {
            Form::Plane => Vec3::Y * margin.min(FARTHEST.y),
            Form::Sphere { radius } => grown(Vec3::splat(radius.get(slots))),
            Form::Box { size } => grown(size.get(slots).abs() * 0.5),
        };
        if let (Form::Plane, true) = (self.form, self.hollow) {
            axes[1] = -axes[1];
        }
        Placement { origin: self.position.get(scene), axes, reach }
    }

    /// How far `points` go if they are carried with it from one placement to another.
    #[inline(always)]
    pub fn carry<S: Simd>(&self, from: &Placement, to: &Placement, points: V3<S>) -> V3<S> {
        let own = from.in_own_axes(points - from.origin);
        // The surface moves by the whole change in reach, and what is within it by its share.
        let outward = match self.form {
            Form::Sphere { .. } => own * (1.0 / own.length().max(from.reach.x.max(TINY))),
            Form::Plane | Form::Box { .. } => (own * from.reach.max(Vec3::splat(TINY)).recip()).within(Vec3::ONE),
        };
        own.turned(from.turn_to(to)) + (outward * (to.reach - from.reach)).turned(to.axes) + (to.origin - from.origin)
    }

    /// The first contact from `start` to `end` with it as it is at the end of the tick, in pool space. A particle
    /// that starts inside is put out at once.
    #[inline(always)]
    fn sweep<S: Simd>(&self, path: &ColliderPath, start: V3<S>, end: V3<S>) -> Option<Touch<S>> {
        let (simd, placed) = (start.x.simd, &path.end);
        let (from, to) = (placed.in_own_axes(start - placed.origin), placed.in_own_axes(end - placed.origin));
        let touch = match (self.form, self.hollow) {
            // A kill volume also takes a particle that starts under its plane and leaves.
            (Form::Plane, _) if !self.solid => plane(from, V3::select(from.y.simd_lt(0.0), from, to), 0.0)?,
            (Form::Plane, _) => plane(from, to, placed.reach.y)?,
            (Form::Sphere { .. }, hollow) => kernel!(simd, sphere(from, to, placed.reach.x, hollow))?,
            (Form::Box { .. }, false) => kernel!(simd, solid_box(from, to, placed.reach))?,
            (Form::Box { .. }, true) => kernel!(simd, hollow_box(from, to, placed.reach, path.skin))?,
        };
        let normal = touch.normal.turned(placed.axes);
        let position = touch.position.turned(placed.axes) + placed.origin + normal * path.skin;
        Some(Touch { share: touch.share, position, normal })
    }
}
