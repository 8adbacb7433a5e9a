//! The modules, shapes and looks: how each is compiled, and its kernels for the CPU and the GPU.

#[macro_use]
mod declare;

mod appearance;
mod attractor;
mod brake;
mod collider;
mod drift;
mod embedded;
mod envelope;
mod force;
mod grid;
mod growth;
mod homing;
mod launch;
mod looks;
mod motion;
mod noise;
mod orbit;
mod orientation;
mod path;
mod prelude;
mod shape;
mod shared;
mod steady;
mod sub_emitter;
mod turning;
#[cfg(feature = "gpu")]
mod uniform;
mod vector_field;
mod vortex;

pub use appearance::{Appearance, Drawn, Speeds};
pub use collider::{Collider, ColliderKind, ColliderPath, Contacts, Obstacles, push_out};
pub use embedded::not_embedded;
pub use envelope::{Envelope, PartBounds, Setting};
pub use grid::check_grids;
pub use launch::{Launch, LaunchInput, Launched};
pub use looks::Looks;
use motefx_effect::model::{Emitter, ModuleKind};
pub use motion::{Motion, Scene, Stage};
pub use orientation::Orientation;
pub use path::{PathMoment, PathPlan, PathState};
use prelude::*;
pub use shape::{GamePoint, MOST_GAME_POINTS, Ordinal, PointList, Shape};
pub use sub_emitter::SubEmitter;
pub use turning::{Progress, Turning};
#[cfg(feature = "gpu")]
pub use uniform::Uniform;

use crate::time::Timebase;

/// Lists the modules that move particles. One that is neither here nor in `Modules::add` fails the build.
macro_rules! movers {
    ($($file:ident::$name:ident,)+) => {
        /// A module that moves particles.
        #[derive(Clone, Debug)]
        #[allow(clippy::large_enum_variant, reason = "an emitter has few, and a box would cost each step a load")]
        pub enum Mover {
            $($name($file::$name),)+
        }

        impl Mover {
            #[inline(always)]
            pub fn stage(&self) -> Stage {
                match self {
                    $(Self::$name(_) => $file::$name::STAGE,)+
                }
            }

            #[inline(always)]
            pub fn apply<S: Simd>(&self, simd: S, scene: &Scene<'_>, block: &mut [Motion<'_, S>]) {
                match self {
                    $(Self::$name(own) => kernel!(simd, for motion in block { own.apply(scene, motion) }),)+
                }
            }

            /// See [`Move::bound`].
            pub fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
                match self {
                    $(Self::$name(own) => own.bound(setting, envelope),)+
                }
            }

            /// See [`Move::steady_force`].
            pub fn steady_force(&self, slots: &[Slot]) -> Option<(Vec3, f32)> {
                match self {
                    $(Self::$name(own) => own.steady_force(slots),)+
                }
            }

            /// Writes its values, and the line of WGSL that applies it.
            #[cfg(feature = "gpu")]
            pub fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
                match self {
                    $(Self::$name(own) => {
                        out.call(concat!("apply_", stringify!($name)), "", |name, out| own.write_as(name, scene, out))
                    })+
                }
            }

            #[cfg(test)]
            pub fn formula(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $file::$name::FORMULA,)+
                }
            }
        }

        impl Modules {
            fn add(&mut self, kind: &ModuleKind, context: &Context<'_>, columns: &mut Columns, fields: &mut Fields<'_>) {
                use ModuleKind::*;
                match kind {
                    $($name(own) => self.movers.push(Mover::$name($file::$name::new(own, context, fields))),)+
                    SizeOverLife(own) => self.appearance.push(Appearance::size_over_life(own, fields)),
                    ColorOverLife(own) => self.appearance.push(Appearance::color_over_life(own, fields)),
                    OpacityOverLife(own) => self.appearance.push(Appearance::opacity_over_life(own, fields)),
                    RotationOverLife(own) => self.turnings.push(Turning::rotation_over_life(own, fields)),
                    SpinOverLife(own) => self.turnings.push(Turning::spin_over_life(own, fields)),
                    SpinBySpeed(own) => self.turnings.push(Turning::spin_by_speed(own, columns, fields)),
                    SizeBySpeed(own) => self.appearance.push(Appearance::size_by_speed(own, fields)),
                    ColorBySpeed(own) => self.appearance.push(Appearance::color_by_speed(own, fields)),
                    Palette(own) => self.appearance.push(Appearance::palette(own, fields)),
                    Path(own) => self.paths.extend(PathPlan::new(own, context.spacing, columns, fields)),
                    Collider(own) => self.colliders.push(collider::Collider::solid(own, fields)),
                    GameColliders(own) => self.colliders.push(collider::Collider::of_game(own, fields)),
                    KillVolume(own) => self.colliders.push(collider::Collider::kill_volume(own, fields)),
                    SubEmitter(own) => self.children.extend(sub_emitter::SubEmitter::all(own, context, fields)),
                    // These are compiled with the drawing.
                    Trail(_) | CustomData(_) | Light(_) => {}
                }
            }
        }
    };
}

movers! {
    steady::Gravity,
    force::Force,
    steady::Drag,
    steady::Wind,
    noise::Noise,
    noise::CurlNoise,
    attractor::Attractor,
    attractor::RadialAcceleration,
    vector_field::VectorField,
    vortex::Vortex,
    vortex::TangentialAcceleration,
    brake::Thrust,
    brake::Damping,
    brake::SpeedLimit,
    homing::Homing,
    drift::SpeedOverLife,
    drift::VelocityOverLife,
    drift::RadialVelocity,
    drift::Wander,
    orbit::Orbit,
}

/// An emitter's modules, compiled and sorted by what they do.
#[derive(Default)]
pub struct Modules {
    pub movers: Vec<Mover>,
    pub paths: Vec<PathPlan>,
    pub colliders: Vec<Collider>,
    pub appearance: Vec<Appearance>,
    pub turnings: Vec<Turning>,
    pub children: Vec<SubEmitter>,
    /// Whether every mover is a force that is the same for all particles at all times.
    pub steady: bool,
}

impl Modules {
    /// `children` is as in [`Context`].
    pub fn new(
        emitter: &Emitter,
        salt: u32,
        children: &[(u32, usize)],
        timebase: &Timebase,
        columns: &mut Columns,
        fields: &mut Fields<'_>,
    ) -> Self {
        // Sums round by their order, so the order in the file must not reach them.
        let mut sorted: Vec<_> = emitter.active_modules().filter(|_| emitter.enabled).collect();
        motefx_effect::sort_compactly(&mut sorted, |a, b| (a.kind.tag(), a.id).cmp(&(b.kind.tag(), b.id)));
        let mut all = Self { steady: true, ..Self::default() };
        for module in sorted {
            let (context, known) = (
                Context {
                    salt: crate::random::mix(salt, module.id),
                    timebase,
                    children,
                    spacing: emitter.launch.spacing,
                },
                all.movers.len(),
            );
            fields.enter(module.id);
            all.add(&module.kind, &context, columns, fields);
            if let Some(mover) = all.movers.get(known) {
                all.steady &= fields.are_constant() && mover.steady_force(&fields.slots).is_some();
            }
        }
        all.steady &= all.paths.is_empty();
        // Drag by speed looks at what the other forces have added.
        let rank = |mover: &Mover| (mover.stage(), matches!(mover, Mover::Drag(drag) if drag.by_speed));
        motefx_effect::sort_compactly(&mut all.movers, |a, b| rank(a).cmp(&rank(b)));
        motefx_effect::sort_compactly(&mut all.colliders, |a, b| a.is_games().cmp(&b.is_games()));
        all
    }
}
