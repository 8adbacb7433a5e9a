//! Where a particle starts and which way it leaves, in the emitter's own axes.

use motefx_effect::model::{Aim, Emitter, Spacing};

use super::prelude::*;
use super::shape::{Draws, Shape};
use crate::random::{GOLDEN, component, draws, fraction, uniform_lanes};

/// 2³² over the plastic number, whose multiples are evenly spread beside the golden ratio's.
const PLASTIC: u32 = 0xc13f_a9a9;

/// Which of how many evenly spaced places each particle takes.
#[derive(Clone, Copy)]
pub struct Ordinal<S: Simd> {
    pub number: U<S>,
    pub count: u32,
}

/// How particles start, in the emitter's own axes.
#[derive(Clone, Copy)]
pub struct Launched<S: Simd> {
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// The unit direction that the shape gives there, and the one that they leave in.
    pub normal: V3<S>,
    pub heading: V3<S>,
}

parameters! {
    /// Where particles start, and how they leave.
    pub struct Launch(emitter: &Emitter, shape: Shape; fields) {
        shape: Shape = shape;
        /// The places that a steady rate goes round, if they are evenly spaced.
        steps: Option<u32> = (emitter.launch.spacing == Spacing::Even).then_some(emitter.launch.steps);
        /// Whether `direction` takes the place of the shape's own.
        aimed: bool = emitter.launch.aim == Aim::Given;
        direction: Vector = Vector::new(&emitter.launch.direction, SIGNED, fields);
        scatters: bool = emitter.launch.spread.as_constant() != Some([0.0; 4]);
        spread: Number = Number::new(&emitter.launch.spread, [0.0, 180.0], fields);
        speed: Field, stream 14 = fields.number(&emitter.speed, SIGNED);
        flat: bool = emitter.launch.flat;
    }
    wgsl = concat!(include_str!("launch.wgsl"), include_str!("shape/common.wgsl"));
}

impl Launch {
    /// What a particle that is turned by its direction keeps its +Z nearest to: the axis that round shapes turn about.
    pub fn pole(&self) -> Vec3 {
        if self.flat { Vec3::Z } else { Vec3::Y }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, slots: &[Slot], key: U<S>, ordinal: Ordinal<S>) -> Launched<S> {
        let simd = key.simd;
        let (mut position, mut heading) = self.shape.sample(slots, &self.draws(key, ordinal), self.flat);
        let normal = heading;
        if self.aimed {
            heading = V3::splat(simd, direction(self.direction.get(slots)));
        }
        if self.flat {
            position.z = splat(simd, 0.0);
            heading = V3 { z: position.z, ..heading }.direction();
        }
        if self.scatters {
            heading = kernel!(simd, scatter(heading, key, self.spread.get(slots) / 360.0, self.flat));
        }
        Launched { position, velocity: heading * self.speed.number(slots, key), normal, heading }
    }

    #[inline(always)]
    fn draws<S: Simd>(&self, key: U<S>, Ordinal { number, count }: Ordinal<S>) -> Draws<S> {
        if self.steps.is_none() {
            let first = uniform_lanes(key, draws::PLACE);
            let (second, third) =
                (uniform_lanes(key, component(draws::PLACE, 1)), uniform_lanes(key, component(draws::PLACE, 2)));
            return Draws { key, around: first, along: first, level: first, second, third };
        }
        let (place, places) = (to_float(number.bitcast()), count as f32);
        Draws {
            key,
            around: place / places,
            along: if count > 1 { place / (places - 1.0) } else { splat(key.simd, 0.5) },
            level: (place + 0.5) / places,
            second: fraction(number * GOLDEN),
            third: fraction(number * PLASTIC),
        }
    }
}

/// Turns each heading at random, evenly within a cone or a fan whose half angle is `turns`.
#[inline(always)]
fn scatter<S: Simd>(heading: V3<S>, key: U<S>, turns: f32, flat: bool) -> V3<S> {
    let first = uniform_lanes(key, draws::SPREAD);
    if flat {
        return heading.about(V3::splat(key.simd, Vec3::Z), sine_cosine((first * 2.0 - 1.0) * turns));
    }
    let around = sine_cosine(uniform_lanes(key, component(draws::SPREAD, 1)));
    super::shape::within_cone(turns, first, around).along(heading.basis())
}
