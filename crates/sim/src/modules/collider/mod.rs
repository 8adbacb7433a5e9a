//! Colliders and kill volumes. Each step's move is swept against them, so nothing tunnels.
//!
//! A collider may move, turn or grow during a tick. The start of a particle's move is then carried along with it to
//! the end of the tick, which leaves a move relative to a collider that stands still.

mod bound;
mod distance_field;
mod placement;
mod response;
mod surfaces;
#[cfg(feature = "gpu")]
mod write;

pub use bound::push_out;
use distance_field::DistanceField;
use motefx_effect::model::{Response, Solid, Volume};
use placement::Placement;
pub use placement::{ColliderKind, ColliderPath};
pub use response::{Contacts, Obstacles};
use surfaces::{SweepHit, capsule, hollow_box, plane, solid_box, sphere};

use super::prelude::*;
use crate::pose::{Pose, Quat};

#[derive(Clone, Copy, Debug)]
enum Form {
    Plane,
    Sphere {
        radius: Number,
    },
    Box {
        size: Vector,
    },
    Mesh {
        size: Number,
    },
    /// It stands for all of those that a game gives.
    Games,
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
    /// That of a mesh.
    field: Option<DistanceField>,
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
                Solid::Mesh(own) => Form::Mesh { size: Number::new(&own.size, POSITIVE, fields) },
            },
            field: if let Solid::Mesh(own) = shape { DistanceField::new(&own.mesh, *hollow) } else { None },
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

    pub fn of_game(module: &model::GameColliders, fields: &mut Fields<'_>) -> Self {
        let mut like = model::Collider::default();
        (like.volume.frame, like.response, like.margin) = (Frame::World, module.response, module.margin.clone());
        (like.bounce, like.friction) = (module.bounce.clone(), module.friction.clone());
        Self { form: Form::Games, ..Self::solid(&like, fields) }
    }

    pub fn is_solid(&self) -> bool {
        self.solid
    }

    pub fn is_games(&self) -> bool {
        matches!(self.form, Form::Games)
    }

    /// Whether particles live on after they meet it.
    pub fn spares(&self) -> bool {
        !self.surface.kills
    }

    pub fn bounces(&self) -> bool {
        !self.surface.kills && !self.surface.sticks
    }

    fn field_radius(&self) -> f32 {
        self.field.as_ref().map_or(0.0, |field| field.radius)
    }

    /// What it is and where, in pool space, with the values and spaces of `scene`. The game's are placed one by one.
    pub fn place(&self, scene: &Scene<'_>) -> (ColliderKind, Placement) {
        let (slots, pose) = (scene.slots, scene.spaces.pool_from(self.frame));
        let (kind, reach) = match self.form {
            Form::Plane => (ColliderKind::Plane, Vec3::ZERO),
            Form::Sphere { radius } => (ColliderKind::Sphere, Vec3::splat(radius.get(slots))),
            Form::Box { size } => (ColliderKind::Box, size.get(slots).abs() * 0.5),
            Form::Mesh { size } => (ColliderKind::Mesh, Vec3::splat(size.get(slots) * self.field_radius())),
            Form::Games => (ColliderKind::Absent, Vec3::ZERO),
        };
        let turned = pose.after(&Pose { turn: Quat::from_angles(self.rotation.get(slots)), ..Pose::IDENTITY });
        (kind, self.place_at(scene, kind, reach, &Pose { position: self.position.get(scene), ..turned }))
    }

    /// A solid of this kind and reach at `pose`, which is in pool space, with this module's margin.
    pub fn place_at(&self, scene: &Scene<'_>, kind: ColliderKind, reach: Vec3, pose: &Pose) -> Placement {
        let (mut axes, margin) = (pose.square_axes(), self.margin.get(scene));
        let origin = pose.position.clamp(-FARTHEST, FARTHEST);
        if kind == ColliderKind::Mesh {
            return Placement { origin, axes, reach: (reach * pose.scale).min(FARTHEST), margin };
        }
        let mut reach = (reach * pose.scale + if self.hollow { -margin } else { margin }).clamp(Vec3::ZERO, FARTHEST);
        if kind == ColliderKind::Plane {
            reach = Vec3::Y * margin.min(FARTHEST.y);
            axes[1] = if self.hollow { -axes[1] } else { axes[1] };
        }
        Placement { origin, axes, reach, margin: 0.0 }
    }

    /// The first contact from `start` to `end` with it as it is at the end of the tick, in pool space. A particle
    /// that starts inside is put out at once.
    #[inline(always)]
    fn sweep<S: Simd>(
        &self,
        (kind, solid): (ColliderKind, bool),
        path: &ColliderPath,
        start: V3<S>,
        end: V3<S>,
        active: Mask<S>,
    ) -> Option<SweepHit<S>> {
        let (simd, placed) = (start.x.simd, &path.end);
        let (from, to) = (placed.in_own_axes(start - placed.origin), placed.in_own_axes(end - placed.origin));
        let touch = match (kind, self.hollow) {
            (ColliderKind::Absent, _) => return None,
            (ColliderKind::Mesh, _) => kernel!(simd, self.field.as_ref()?.sweep(from, to, placed, active))?,
            (ColliderKind::Capsule, _) => kernel!(simd, capsule(from, to, placed.reach))?,
            // A kill volume also takes a particle that starts under its plane and leaves.
            (ColliderKind::Plane, _) if !solid => plane(from, V3::select(from.y.simd_lt(0.0), from, to), 0.0)?,
            (ColliderKind::Plane, _) => plane(from, to, placed.reach.y)?,
            (ColliderKind::Sphere, hollow) => kernel!(simd, sphere(from, to, placed.reach.x, hollow))?,
            (ColliderKind::Box, false) => kernel!(simd, solid_box(from, to, placed.reach))?,
            (ColliderKind::Box, true) => kernel!(simd, hollow_box(from, to, placed.reach, path.skin))?,
        };
        let normal = touch.normal.turned(placed.axes);
        let position = touch.position.turned(placed.axes) + placed.origin + normal * path.skin;
        Some(SweepHit { share: touch.share, position, normal })
    }
}
