//! What moves Godot's particles once they are born.

use std::f32::consts::TAU;

use glam::Vec3;
use motefx_effect::model::{
    Damping, Drag, Force, Frame, Gravity, ModuleKind, Noise, Orbit, RadialAcceleration, RadialVelocity, Shape,
    SpeedLimit, TangentialAcceleration, Thrust,
};
use motefx_effect::{Profile, Track, Value};

use super::values::{range, vector};
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::Result;
use crate::span::Span;

impl Converter<'_, '_> {
    pub(super) fn motion(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (process, gravity) = (&*source.process, source.gravity);
        let acceleration = Value::constant((gravity * source.unscaled()).to_array());
        if gravity != Vec3::ZERO && source.local && (source.is_turned() || !source.is_even()) {
            draft.add(ModuleKind::Force(make!(Force { acceleration })));
        } else if gravity != Vec3::ZERO {
            draft.add(ModuleKind::Gravity(make!(Gravity { acceleration })));
        }
        if let Some((acceleration, curve)) = self.strength(source, "linear_accel", 1.0)? {
            draft.add(ModuleKind::Thrust(make!(Thrust { acceleration, curve })));
        }
        if let Some((acceleration, curve)) = self.strength(source, "radial_accel", 1.0)? {
            draft.add(ModuleKind::RadialAcceleration(make!(RadialAcceleration { acceleration, curve })));
        }
        let (axis, way) = match source.planar {
            true => (Vec3::Z, source.signs.y),
            false => ((-gravity).normalize_or(Vec3::Y * source.signs), source.signs.y),
        };
        // On the CPU in 3D, there is nothing to turn about without gravity.
        let turns = source.planar || !source.on_cpu || gravity != Vec3::ZERO;
        if let Some((acceleration, curve)) = self.strength(source, "tangential_accel", way)?.filter(|_| turns) {
            let axis = Value::constant(source.direction(axis));
            draft.add(ModuleKind::TangentialAcceleration(make!(TangentialAcceleration { axis, acceleration, curve })));
        }
        self.damping(source, draft)?;
        self.orbit(source, draft)?;
        self.added_velocities(source, draft)?;
        let launch = range(process, "initial_velocity", 0.0)?.middle().abs();
        self.turbulence(source, launch + gravity.length() * source.unscaled() * source.lifetime / 4.0, draft)
    }

    /// An acceleration or a speed, and its curve.
    fn strength(&mut self, source: &Source<'_>, name: &str, sign: f32) -> Result<Option<(Value, Profile)>> {
        let quantity = self.quantity(&source.process, name)?;
        Ok(quantity.map(|(strength, curve)| (strength.times(sign * source.unscaled()).into(), curve.into())))
    }

    fn damping(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        if !process.flag("particle_flag_damping_as_friction", false)? {
            if let Some((deceleration, curve)) = self.strength(source, "damping", 1.0)? {
                draft.add(ModuleKind::Damping(make!(Damping { deceleration, curve })));
            }
        } else if let Some((loss, curve)) = self.quantity(process, "damping")? {
            // It is a loss for each unit of distance, which the conversion of units takes for one in each second.
            let per_metre = if source.two_d { self.job.options.pixels_per_metre } else { 1.0 };
            let coefficient = loss.times(0.05 * per_metre / source.unscaled() / source.time_scale).into();
            draft.add(ModuleKind::Drag(make!(Drag { coefficient, curve: curve.into(), by_speed: true })));
        }
        if let Some(curve) = self.curve(process, "velocity_limit_curve")? {
            let top = curves::peak(|t| curves::at(&curve, t)).max(1e-6);
            let curve = curves::traced(|t| curves::at(&curve, t).abs() / top);
            let rises = curve.keys.array_windows().any(|[before, after]| after.value[0] > before.value[0]);
            if rises || source.gravity != Vec3::ZERO {
                self.job.report.approximated("the speed over the limit is lost, where Godot only holds it back");
            }
            let limit = Value::constant(top * source.unscaled());
            draft.add(ModuleKind::SpeedLimit(make!(SpeedLimit { limit, curve: curve.into() })));
        }
        Ok(())
    }

    fn orbit(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let Some((turns, curve)) = self.quantity(process, "orbit_velocity")? else { return Ok(()) };
        let by_axis = self.curves_by_axis(process, "orbit_velocity_curve")?;
        if source.planar {
            return self.planar_orbit(source, turns, by_axis.map_or(curve, |[.., z]| z), draft);
        }
        // In 3D it needs a curve on the GPU, and a plain one turns about every axis.
        let has_curve = process.has("orbit_velocity_curve") && !source.on_cpu;
        let curves = by_axis.unwrap_or_else(|| [curve.clone(), curve.clone(), curve]);
        let pivot = vector(process, "velocity_pivot", Vec3::ZERO)? * source.signs;
        let way = if source.is_mirrored() && !source.local { -source.signs.y } else { source.signs.y };
        for (axis, curve) in Vec3::AXES.into_iter().zip(curves).filter(|_| has_curve) {
            if curves::constant(&curve) != Some([0.0; 4]) {
                let (position, axis) =
                    (Value::constant(pivot.to_array()), Value::constant((axis * source.signs).to_array()));
                let (speed, curve) = (turns.times(360.0 * way).into(), curve.into());
                draft.add(ModuleKind::Orbit(make!(Orbit { position, axis, speed, curve, turns_velocity: false })));
            }
        }
        Ok(())
    }

    fn planar_orbit(&mut self, source: &Source<'_>, turns: Span, curve: Track, draft: &mut Draft) -> Result<()> {
        let turns = source.turn(turns);
        let mut orbit = make!(Orbit { axis: Value::constant(source.direction(Vec3::Z)), turns_velocity: false });
        // On the GPU each step of the orbit is put through the node's transform, so a turned node makes a spiral.
        let is_bent = !source.on_cpu && !source.local;
        let x_axis = if is_bent { source.place.transform_vector3(Vec3::X) } else { Vec3::X };
        orbit.speed = turns.times(360.0 * x_axis.x).into();
        if x_axis.y.abs() > 1e-3 {
            let so_far = |t: f32| t * source.lifetime * curves::mean(|share| curves::at(&curve, share * t));
            let growth = |turns: f32| curves::traced(|t| (-TAU * turns * x_axis.y * so_far(t)).exp().min(1000.0));
            orbit.radius = Band { low: growth(turns.low), high: growth(turns.high) }.profile();
        }
        if is_bent && (source.is_mirrored() || !source.is_even()) {
            self.job.report.approximated("the orbit stays round, where the node's scale distorts it in Godot");
        }
        orbit.curve = curve.into();
        draft.add(ModuleKind::Orbit(orbit));
        Ok(())
    }

    fn added_velocities(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let pivot = vector(process, "velocity_pivot", Vec3::ZERO)? * source.signs;
        if let Some((speed, curve)) = self.strength(source, "radial_velocity", 1.0)? {
            let emitter = &mut draft.emitter;
            let at_pivot = emitter.launch.shape_offset == Value::constant(pivot.to_array());
            // From the pivot itself, Godot sends each particle a random way.
            if at_pivot && matches!(emitter.shape, Shape::Point(_)) && emitter.speed == Value::constant(0.0) {
                emitter.launch.jitter = Value::constant(0.01);
            }
            let position = Value::constant(pivot.to_array());
            draft.add(ModuleKind::RadialVelocity(make!(RadialVelocity { position, speed, curve })));
        }
        let speed = range(process, "directional_velocity", 1.0)?.times(source.unscaled());
        let curves = self.curves_by_axis(process, "directional_velocity_curve")?;
        let frame = if source.local { Frame::Emitter } else { Frame::Effect };
        for (axis, curve) in Vec3::AXES.into_iter().zip(curves.iter().flatten()).take(3 - usize::from(source.planar)) {
            draft.add_velocity(frame, (axis * source.signs + 0.0).into(), &Band::product(speed, curve));
        }
        Ok(())
    }

    /// Godot turns the velocity a little towards a noise field at each step, which drag and a random force resemble.
    fn turbulence(&mut self, source: &Source<'_>, typical_speed: f32, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        if !process.flag("turbulence_enabled", false)? {
            return Ok(());
        }
        let steps = Some(source.node.number("fixed_fps", 30.0)?).filter(|&steps| steps > 0.0).unwrap_or(60.0);
        let influence = range(process, "turbulence_influence", 0.1)?.middle().clamp(0.0, 0.5);
        let curve = self.curve(process, "turbulence_influence_over_life")?.unwrap_or_else(|| curves::flat(1.0));
        let rate = -(-influence).ln_1p() * steps;
        let curve: Profile = curves::mapped(&curve, |[share, ..]| share.max(0.0)).into();
        draft.add(ModuleKind::Drag(make!(Drag { coefficient: Value::constant(rate), curve: curve.clone() })));
        let mut noise = make!(Noise { strength: Value::constant(rate * typical_speed), curve });
        // Godot turns the setting into a number of swirls in each unit, and a larger setting gives fewer.
        let swirls = 4.0 - 2.249 * process.number("turbulence_noise_scale", 9.0)?.clamp(0.0, 10.0).powf(0.25);
        noise.field.scale = source.unscaled() / swirls.max(0.001);
        noise.field.frequency = process.number("turbulence_noise_speed_random", 0.2)?.abs();
        noise.field.axes = Value::constant([1.0, 1.0, f32::from(!source.planar)]);
        draft.add(ModuleKind::Noise(noise));
        let displacement = range(process, "turbulence_initial_displacement", 0.0)?;
        if displacement != Span::ZERO {
            draft.emitter.launch.jitter = Value::constant(displacement.high.max(-displacement.low));
        }
        self.job.report.approximated("turbulence becomes drag and a noise force with a pattern of its own");
        Ok(())
    }
}
