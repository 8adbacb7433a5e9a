//! Colliders and kill volumes. Each step's move is swept against them, so nothing tunnels.

mod response;
mod surfaces;

use motefx_effect::model::{Response, Solid};
pub use response::{Contacts, collide};
use surfaces::{Touch, hollow_box, plane, solid_box, sphere};

use super::prelude::*;
use crate::pose::Turn;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Plane,
    Sphere { radius: Field },
    Box { size: Field },
}

#[derive(Clone, Debug)]
pub struct Collider {
    pub form: Form,
    pub hollow: bool,
    pub frame: Frame,
    pub position: Field,
    pub rotation: Field,
    /// `None` for a kill volume, which is not something to hit.
    pub response: Option<Response>,
    pub bounce: Field,
    pub friction: Field,
    pub margin: Field,
}

/// A collider in pool space at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed {
    pub origin: Vec3,
    pub axes: [Vec3; 3],
    /// The height of a plane, the radius of a sphere or the half size of a box, with the margin.
    pub reach: Vec3,
    /// How far clear of the surface a particle is left, so that rounding cannot put it inside.
    pub skin: f32,
}

impl Collider {
    pub fn new(module: &ModuleKind, fields: &mut Fields<'_>) -> Option<Self> {
        let zero = Value::constant(0.0);
        let (volume, response, [bounce, friction, margin]) = match module {
            ModuleKind::Collider(solid) => {
                (&solid.volume, Some(solid.response), [&solid.bounce, &solid.friction, &solid.margin])
            }
            ModuleKind::KillVolume(region) => (&region.volume, None, [&zero; 3]),
            _ => return None,
        };
        Some(Self {
            hollow: volume.hollow,
            frame: volume.frame,
            position: fields.vector(&volume.position),
            rotation: fields.vector(&volume.rotation),
            response,
            bounce: fields.number(bounce, SHARE),
            friction: fields.number(friction, [0.0, 100.0]),
            margin: fields.number(margin, POSITIVE),
            form: match &volume.shape {
                Solid::Sphere(sphere) => Form::Sphere { radius: fields.number(&sphere.radius, POSITIVE) },
                Solid::Box(cuboid) => Form::Box { size: fields.vector(&cuboid.size) },
                _ => Form::Plane,
            },
        })
    }

    pub fn place(&self, scene: &Scene<'_>) -> Placed {
        let (slots, pose) = (scene.slots, scene.latched.pool_from(self.frame));
        let origin = pose.point(self.position.shared_vector(slots)).clamp(-FARTHEST, FARTHEST);
        let mut axes = pose.turn.after(Turn::from_angles(self.rotation.shared_vector(slots))).axes();
        let margin = self.margin.shared(slots) * scene.scale();
        let grown =
            |reach: Vec3| (reach * pose.scale + if self.hollow { -margin } else { margin }).clamp(Vec3::ZERO, FARTHEST);
        let reach = match self.form {
            Form::Plane => Vec3::splat(margin.min(FARTHEST.x)),
            Form::Sphere { radius } => grown(Vec3::splat(radius.shared(slots))),
            Form::Box { size } => grown(size.shared_vector(slots).abs() * 0.5),
        };
        if let (Form::Plane, true) = (self.form, self.hollow) {
            axes[1] = -axes[1];
        }
        let skin = 5e-5 * scene.scale().min(1.0) + 1e-6 * (origin.abs().max_element() + reach.max_element());
        Placed { origin, axes, reach, skin }
    }

    /// The first contact from `start` to `end`, in pool space. A particle that starts inside is put out at once.
    #[inline(always)]
    fn sweep<S: Simd>(&self, placed: &Placed, start: V3<S>, end: V3<S>) -> Option<Touch<S>> {
        let simd = start.x.simd;
        let [x, y, z] = placed.axes;
        let into_own = [Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z)];
        let (from, to) = ((start - placed.origin).turned(into_own), (end - placed.origin).turned(into_own));
        let touch = match (self.form, self.hollow) {
            (Form::Plane, _) => plane(from, to, placed.reach.y)?,
            (Form::Sphere { .. }, hollow) => kernel!(simd, sphere(from, to, placed.reach.x, hollow))?,
            (Form::Box { .. }, false) => kernel!(simd, solid_box(from, to, placed.reach))?,
            (Form::Box { .. }, true) => kernel!(simd, hollow_box(from, to, placed.reach, placed.skin))?,
        };
        let normal = touch.normal.turned(placed.axes);
        let position = match self.response {
            Some(_) => touch.position.turned(placed.axes) + placed.origin + normal * placed.skin,
            None => start + (end - start) * touch.share,
        };
        Some(Touch { share: touch.share, position, normal })
    }
}
