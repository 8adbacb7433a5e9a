//! The modules: how each is compiled, and its kernel.

mod attractor;
mod brake;
mod collider;
mod drift;
mod launch;
mod noise;
mod orbit;
mod painter;
mod prelude;
mod shape;
mod steady;
mod sub_emitter;
#[cfg(feature = "gpu")]
mod twins;
mod vortex;

pub use collider::{Collider, Contacts, Placed, collide};
use glam::Vec3;
pub use launch::{Launch, Ordinal};
use motefx_effect::model::ModuleKind;
use motefx_effect::{Asset, Effect, Path, Problem};
pub use painter::Painter;
pub use sub_emitter::SubEmitter;

use crate::compile::{Fields, Plan, Slot};
use crate::lanes::*;
use crate::play::{EmitterState, Latched};
use crate::random::mix;
use crate::time::Calendar;

/// What a kernel can see besides its particles.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub slots: &'a [Slot],
    pub latched: &'a Latched,
    pub seed: u32,
    pub phase_time: u32,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn new(plan: &'a Plan, state: &'a EmitterState, phase_time: u32) -> Self {
        Self { slots: state.latched.slots(plan), latched: &state.latched, seed: state.seed, phase_time }
    }

    /// What the emitter's lengths are multiplied by in pool space.
    #[inline(always)]
    pub fn scale(&self) -> f32 {
        self.latched.pool_from_emitter.scale
    }
}

/// Particles in the middle of a step.
pub struct Motion<S: Simd> {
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
}

impl<S: Simd> Motion<S> {
    /// Where they are half way. Forces taken there make the step a leapfrog, whose orbits neither grow nor decay.
    #[inline(always)]
    pub fn middle(&self) -> V3<S> {
        self.start + self.shift * 0.5
    }
}

/// When in a step a mover acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It adds to the acceleration or the drag.
    Force,
    /// It lowers the velocity that those led to.
    Brake,
    /// It multiplies the move, and leaves the velocity.
    Pace,
    /// It adds to the move, and leaves the velocity.
    Carry,
}

macro_rules! movers {
    ($($variant:ident($type:ty),)+) => {
        /// Something that moves particles.
        #[derive(Clone, Debug)]
        pub enum Mover {
            $($variant($type),)+
        }

        impl Mover {
            #[inline(always)]
            pub fn stage(&self) -> Stage {
                match self {
                    $(Self::$variant(_) => <$type>::STAGE,)+
                }
            }

            #[inline(always)]
            pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
                match self {
                    $(Self::$variant(mover) => kernel!(motion.key.simd, mover.apply(scene, motion)),)+
                }
            }
        }
    };
}

movers! {
    Gravity(steady::Gravity),
    Wind(steady::Wind),
    Noise(noise::Noise),
    Attractor(attractor::Attractor),
    Vortex(vortex::Vortex),
    Thrust(brake::Thrust),
    Damping(brake::Damping),
    SpeedLimit(brake::SpeedLimit),
    Pace(drift::Pace),
    Drift(drift::Drift),
    Wander(drift::Wander),
    Curl(noise::Curl),
    Orbit(orbit::Orbit),
}

impl Mover {
    /// The acceleration and drag that it adds, if it is of a kind that a closed form can hold.
    pub fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
        match self {
            Self::Gravity(gravity) => Some((gravity.acceleration.shared_vector(slots), 0.0)),
            Self::Wind(wind) => {
                Some((wind.velocity.shared_vector(slots) * wind.grip.shared(slots), wind.grip.shared(slots)))
            }
            _ => None,
        }
    }
}

/// An emitter's modules, compiled and sorted by what they do.
#[derive(Default)]
pub struct Modules {
    pub movers: Vec<Mover>,
    pub colliders: Vec<Collider>,
    pub painters: Vec<Painter>,
    pub children: Vec<SubEmitter>,
    /// Whether every mover is a force that is the same for all particles at all times.
    pub steady: bool,
}

impl Modules {
    pub fn new(effect: &Effect, index: usize, salt: u32, calendar: &Calendar, fields: &mut Fields<'_>) -> Self {
        let emitter = &effect.emitters[index];
        // Sums round by their order, so the order in the file must not reach them.
        let mut sorted: Vec<_> = emitter.active_modules().filter(|_| emitter.enabled).collect();
        sorted.sort_by_key(|module| (module.kind.tag(), module.id));
        let mut all = Self { steady: true, ..Self::default() };
        for module in sorted {
            fields.enter(module.id);
            all.movers.extend(mover(&module.kind, mix(salt, module.id), calendar, fields));
            all.colliders.extend(Collider::new(&module.kind, fields));
            all.painters.extend(Painter::new(&module.kind, fields));
            all.children.extend(SubEmitter::new(&module.kind, effect, fields));
            all.steady &= steady::is_constant(&module.kind);
        }
        all.steady &= all.movers.iter().all(|mover| mover.steady_force(&fields.slots).is_some());
        all.movers.sort_by_key(|mover| (mover.stage(), matches!(mover, Mover::Orbit(_))));
        all
    }
}

fn mover(module: &ModuleKind, salt: u32, calendar: &Calendar, fields: &mut Fields<'_>) -> Option<Mover> {
    Some(match module {
        ModuleKind::Gravity(module) => Mover::Gravity(steady::Gravity::new(module, fields)),
        ModuleKind::Drag(module) => Mover::Wind(steady::Wind::still(module, fields)),
        ModuleKind::Wind(module) => Mover::Wind(steady::Wind::new(module, fields)),
        ModuleKind::Noise(module) => Mover::Noise(noise::Noise::new(module, salt, calendar, fields)),
        ModuleKind::CurlNoise(module) => Mover::Curl(noise::Curl::new(module, salt, calendar, fields)),
        ModuleKind::Attractor(module) => Mover::Attractor(attractor::Attractor::new(module, fields)),
        ModuleKind::RadialAcceleration(module) => Mover::Attractor(attractor::Attractor::radial(module, fields)),
        ModuleKind::Vortex(module) => Mover::Vortex(vortex::Vortex::new(module, fields)),
        ModuleKind::TangentialAcceleration(module) => Mover::Vortex(vortex::Vortex::tangential(module, fields)),
        ModuleKind::Thrust(module) => Mover::Thrust(brake::Thrust::new(module, fields)),
        ModuleKind::Damping(module) => Mover::Damping(brake::Damping::new(module, fields)),
        ModuleKind::SpeedLimit(module) => Mover::SpeedLimit(brake::SpeedLimit::new(module, fields)),
        ModuleKind::SpeedOverLife(module) => Mover::Pace(drift::Pace::new(module, fields)),
        ModuleKind::VelocityOverLife(module) => Mover::Drift(drift::Drift::new(module, fields)),
        ModuleKind::Wander(module) => Mover::Wander(drift::Wander::new(module, fields)),
        ModuleKind::Orbit(module) => Mover::Orbit(orbit::Orbit::new(module, fields)),
        _ => return None,
    })
}

/// 1 at no distance and a half at `range`, falling with the square beyond. With no range it is always 1.
#[inline(always)]
fn falloff<S: Simd>(distance: F<S>, range: f32) -> F<S> {
    if range > 1e-6 { (range * range) / (range * range + distance * distance) } else { splat(distance.simd, 1.0) }
}

pub fn not_embedded(asset: &Asset, path: &Path) -> Problem {
    match asset {
        Asset::None => Problem::error(path, "nothing is chosen here; pick a built-in or a file"),
        _ => {
            Problem::error(path, format!("{:?} is not embedded; export the effect, which embeds it", asset.to_string()))
        }
    }
}
