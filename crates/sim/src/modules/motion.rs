//! What a module that moves particles is given, and what it acts on.

use glam::Vec3;

use super::envelope::{Envelope, Setting};
use crate::lanes::*;
use crate::time::Timebase;
use crate::values::{Curve, Field, Slot, Spaces};

/// What compiling a module may need besides its own fields.
pub struct Context<'a> {
    /// Sets the module's pattern apart from that of every other module and emitter.
    pub salt: u32,
    pub timebase: &'a Timebase,
    /// For each id that a sub-emitter names, that emitter's place in the list unless it is hidden.
    pub children: &'a [(u32, usize)],
    /// How the emitter's launch picks places.
    pub spacing: motefx_effect::model::Spacing,
}

/// What a kernel can see besides its particles.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub slots: &'a [Slot],
    pub spaces: &'a Spaces,
    pub seed: u32,
    pub phase_time: u32,
}

impl Scene<'_> {
    /// What the emitter's lengths are multiplied by in pool space.
    #[inline(always)]
    pub fn scale(&self) -> f32 {
        self.spaces.pool_from_emitter.scale
    }
}

/// Particles in the middle of a step.
pub struct Motion<'a, S: Simd> {
    pub key: U<S>,
    /// The share of their lives that has passed, half way through the step, and the share that the step takes.
    pub t: F<S>,
    pub t_span: F<S>,
    /// Their ages when the step begins, and how long it is. It is shorter for those that are born or die in it.
    pub age: F<S>,
    pub time: F<S>,
    pub start: V3<S>,
    /// How far they move. Forces see the move that the velocity alone would make; the rest see it as it stands.
    pub shift: V3<S>,
    /// At the start for forces, and at the end for the rest.
    pub velocity: V3<S>,
    pub acceleration: V3<S>,
    pub drag: F<S>,
    /// The size that they were born with, and the axes that they started with, if any module reads them.
    pub size: Option<&'a F<S>>,
    pub axes: Option<&'a [V3<S>; 3]>,
}

impl<S: Simd> Motion<'_, S> {
    /// Where they are half way. Forces taken there make the step a leapfrog, whose orbits neither grow nor decay.
    #[inline(always)]
    pub fn middle(&self) -> V3<S> {
        self.start + self.shift * 0.5
    }

    /// A vector in pool space, before the emitter's scale. It is given along `axes`, or else along particles' own.
    #[inline(always)]
    pub fn directed(&self, scene: &Scene<'_>, given: V3<S>, axes: [Vec3; 3], own_axes: bool) -> V3<S> {
        match self.axes {
            Some(own) if own_axes => kernel!(self.key.simd, given.along(*own) * (1.0 / scene.scale())),
            _ => given.turned(axes),
        }
    }

    /// A speed or an acceleration, times its curve over life and the emitter's scale.
    #[inline(always)]
    pub fn scaled_over_life(&self, scene: &Scene<'_>, amount: Field, curve: &Curve) -> F<S> {
        amount.number(scene.slots, self.key) * curve.number(self.t, self.key) * scene.scale()
    }
}

/// When in a step a module acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It adds to the acceleration or the drag.
    Force,
    /// It changes the velocity that those led to, and the move with it.
    Velocity,
    /// It multiplies the move, and leaves the velocity.
    Scale,
    /// It adds to the move, and leaves the velocity.
    Offset,
    /// It turns the end of the move about an axis.
    Rotate,
}

/// The CPU kernel of a module that moves particles.
pub trait Move {
    const STAGE: Stage;

    /// Acts on sixteen particles. It must be `#[inline(always)]`, to be compiled with the caller's vector instructions.
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>);

    /// Adds the most that it can do to any particle, for [`Instance::reach`](crate::Instance::reach).
    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope);

    /// The acceleration and drag that it adds, if a path under it has a closed form while its fields are constant.
    fn steady_force(&self, _: &[Slot]) -> Option<(Vec3, f32)> {
        None
    }
}

/// 1 at no distance and a half at `range`, falling with the square beyond. With no range it is always 1.
#[inline(always)]
pub fn falloff<S: Simd>(distance: F<S>, range: f32) -> F<S> {
    if range > 1e-6 { (range * range) / (range * range + distance * distance) } else { splat(distance.simd, 1.0) }
}

/// The offsets of `points` at right angles from the line through `origin` along the unit `axis`.
#[inline(always)]
pub fn offsets_from_line<S: Simd>(points: V3<S>, origin: Vec3, axis: V3<S>) -> V3<S> {
    let offset = points - origin;
    offset - axis * offset.dot(axis)
}
