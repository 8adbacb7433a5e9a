//! Where a layer's records are in the picture.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::bounds::Extent;
use super::{Detail, Particle, Shading, View};
use crate::compile::{LayerSummary, Outreach};
use crate::lanes::*;

/// A rectangle around something, as each kind of projection shows it: perspective, and then parallel.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Footprint(pub [[Vec2; 2]; 2]);

/// A view's place, and what takes the world's X, Y and Z to its right, its up and its depth.
#[derive(Clone, Copy)]
pub struct Eye {
    position: Vec3,
    axes: [Vec3; 3],
}

/// How far a vertex can be from its record.
pub struct Reach {
    per_size: f32,
    margin: f32,
    /// A share of the distance across all the records.
    bulge: f32,
}

impl Eye {
    pub fn new(view: &View) -> Self {
        let forward = Vec3::from(view.forward).normalize_or(Vec3::NEG_Z);
        // Worlds are upright, so this keeps the rectangles tight.
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = right.cross(forward);
        let axes = [0, 1, 2].map(|axis| Vec3::new(right[axis], up[axis], forward[axis]));
        Self { position: view.position.into(), axes }
    }
}

impl Reach {
    /// That of a layer whose records have these details. `margin` is what its material adds.
    pub fn new(layer: &LayerSummary, shading: &Shading, details: &[Detail], margin: f32) -> Self {
        if let Outreach::Strip(per_size, bulge) = layer.outreach {
            return Self { per_size, margin, bulge };
        }
        let (mut velocity, mut scale) = (Vec4::ZERO, if details.is_empty() { Vec4::ONE } else { Vec4::ZERO });
        for detail in details.iter().step_by(layer.details.max(1)) {
            let [first, second]: [[f32; 4]; 2] = bytemuck::cast(*detail);
            (velocity, scale) = (velocity.max(Vec4::from(first).abs()), scale.max(Vec4::from(second).abs()));
        }
        let streak = velocity.xyz().length() * shading.stretch;
        let (per_size, streak) = match layer.outreach {
            Outreach::Quad([across, up]) => {
                (Vec2::new(scale.x * across, scale.y / shading.aspect * up).length(), streak * up)
            }
            Outreach::Ball(radius) => (scale.xyz().max_element() * radius, 0.0),
            Outreach::Strip(..) | Outreach::Streak => (0.0, streak),
        };
        Self { per_size, margin: margin + streak, bulge: 0.0 }
    }
}

impl Footprint {
    pub const EVERYWHERE: Self = Self([[Vec2::NEG_INFINITY, Vec2::INFINITY]; 2]);

    /// That of the first `count` records, which must be followed by room for the rest of their group. They may be strip
    /// points, which also begin with a position and a size.
    pub fn of<S: Simd>(simd: S, records: &[Particle], count: usize, reach: &Reach, eye: &Eye) -> Self {
        let [low, high] = kernel!(simd, {
            let mut extent = Extent::new(simd);
            for (first, group) in (0..count).step_by(LANES).zip(records.as_chunks::<LANES>().0) {
                let [x, y, z, size, ..]: [U<S>; 8] = load_records(simd, bytemuck::cast_slice(group));
                let seen = (V3::new(x.bitcast(), y.bitcast(), z.bitcast()) - eye.position).turned(eye.axes);
                extent.include(first_lanes(simd, count - first), seen, size.bitcast::<F<S>>().abs() * reach.per_size);
            }
            extent.corners()
        });
        let margin = reach.margin + if reach.bulge > 0.0 { reach.bulge * (high - low).length() } else { 0.0 };
        let (low, high) = (low - margin, high + margin);
        if !(low + high).is_finite() {
            return Self::EVERYWHERE;
        }
        let sides = Vec4::new(low.x, low.y, high.x, high.y);
        let (near, far) = (sides / low.z, sides / high.z);
        let perspective = match (low.z > 0.0, high.z > 0.0) {
            (true, _) => [near.min(far).xy(), near.max(far).zw()],
            (false, true) => Self::EVERYWHERE.0[0],
            (false, false) => [Vec2::INFINITY, Vec2::NEG_INFINITY],
        };
        Self([perspective, [low.xy(), high.xy()]])
    }
}
