//! What moves Godot's particles once they are born.

use glam::{EulerRot, Quat, Vec3};
use motefx_effect::model::{
    Aim, Damping, Drag, Frame, Gravity, ModuleKind, Noise, Orbit, RadialAcceleration, Space, SpeedLimit,
    TangentialAcceleration, Thrust,
};
use motefx_effect::{Track, Value};

use super::values::{range, vector};
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::Result;
use crate::span::Span;

const EARTH: Vec3 = Vec3::new(0.0, -9.8, 0.0);

/// Takes the node's axes and origin into the emitter's, which are set where the node's shape is.
struct Local {
    rotation: Quat,
    origin: Vec3,
}

impl Local {
    fn new(source: &Source<'_>, draft: &Draft) -> Self {
        let constant = |value: &Value| Vec3::from_slice(&value.as_constant().unwrap_or_default());
        let transform = &draft.emitter.transform;
        let [x, y, z] = constant(&transform.rotation).to_array().map(f32::to_radians);
        let into_emitter = Quat::from_euler(EulerRot::ZYX, z, y, x).inverse();
        let origin = into_emitter * (source.place.position - constant(&transform.position));
        Self { rotation: into_emitter * source.place.rotation, origin: origin / constant(&transform.scale).x }
    }

    fn direction(&self, direction: Vec3) -> [f32; 3] {
        (self.rotation * direction).to_array().map(|part| (part * 1e4).round() / 1e4)
    }

    fn point(&self, point: Vec3) -> Value {
        Value::constant((self.origin + self.rotation * point).to_array())
    }
}

fn gravity(source: &Source<'_>) -> Result<Vec3> {
    let default = if source.two_d && source.on_cpu { Vec3::Y * 980.0 } else { EARTH };
    let mut gravity = vector(&source.process, "gravity", default)?;
    // A 2D node takes a material with the 3D default to be new, and gives it its own.
    if source.two_d && gravity == EARTH && !source.process.flag("particle_flag_disable_z", false)? {
        gravity = Vec3::Y * 98.0;
    }
    Ok(source.signs * if source.planar { gravity.with_z(0.0) } else { gravity })
}

impl Converter<'_, '_> {
    pub(super) fn motion(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (process, local, gravity) = (&*source.process, Local::new(source, draft), gravity(source)?);
        // With local coordinates, gravity turns with the node.
        let pull = if draft.emitter.space == Space::Local { source.place.rotation * gravity } else { gravity };
        if pull != Vec3::ZERO {
            draft.add(ModuleKind::Gravity(make!(Gravity { acceleration: Value::constant(pull.to_array()) })));
        }
        if let Some((push, curve)) = self.quantity(process, "linear_accel")? {
            draft.add(ModuleKind::Thrust(make!(Thrust { acceleration: push.into(), curve: curve.into() })));
        }
        if let Some((push, curve)) = self.quantity(process, "radial_accel")? {
            let (position, acceleration, curve) = (local.point(Vec3::ZERO), push.into(), curve.into());
            draft.add(ModuleKind::RadialAcceleration(make!(RadialAcceleration { position, acceleration, curve })));
        }
        if let Some((push, curve)) = self.quantity(process, "tangential_accel")? {
            let up = source.place.rotation.inverse() * (-pull).normalize_or(Vec3::Y);
            let (axis, push) = if source.planar { (Vec3::Z, push.times(source.signs.y)) } else { (up, push) };
            let (position, axis) = (local.point(Vec3::ZERO), Value::constant(local.direction(axis)));
            let (acceleration, curve) = (push.into(), curve.into());
            let module = make!(TangentialAcceleration { position, axis, acceleration, curve });
            draft.add(ModuleKind::TangentialAcceleration(module));
        }
        let launch = range(process, "initial_velocity", 0.0)?.middle().abs();
        let typical_speed = launch + gravity.length() * source.lifetime / 4.0;
        self.damping(source, typical_speed, draft)?;
        self.orbit(source, &local, draft)?;
        self.added_velocities(source, &local, draft)?;
        self.turbulence(source, typical_speed, draft)
    }

    fn damping(&mut self, source: &Source<'_>, typical_speed: f32, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        match (self.quantity(process, "damping")?, process.flag("particle_flag_damping_as_friction", false)?) {
            (Some((loss, curve)), true) => {
                let strength = 0.05 * typical_speed * curves::mean(|t| curves::at(&curve, t)) * source.lifetime;
                // The drag that leaves the same speed at the end of a life.
                let drag = |loss: f32| (loss * strength).max(0.0).ln_1p() / source.lifetime;
                let coefficient = Span::new(drag(loss.low), drag(loss.high)).into();
                draft.add(ModuleKind::Drag(make!(Drag { coefficient })));
                self.job.report.approximated("damping as friction becomes drag in proportion to speed");
            }
            (Some((loss, curve)), false) => {
                draft.add(ModuleKind::Damping(make!(Damping { deceleration: loss.into(), curve: curve.into() })));
            }
            (None, _) => {}
        }
        if let Some(curve) = self.curve(process, "velocity_limit_curve")? {
            let limit = Value::constant(curves::mean(|t| curves::at(&curve, t).abs()));
            draft.add(ModuleKind::SpeedLimit(make!(SpeedLimit { limit })));
            if curves::constant(&curve).is_none() {
                self.job.report.approximated("the speed limit keeps its average");
            }
        }
        Ok(())
    }

    fn orbit(&mut self, source: &Source<'_>, local: &Local, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let pivot = vector(process, "velocity_pivot", Vec3::ZERO)? * source.signs;
        let Some((turns, curve)) = self.quantity(process, "orbit_velocity")? else { return Ok(()) };
        let rate = turns.times(360.0);
        let orbits: Vec<(Vec3, Span, Track)> = match self.curves_by_axis(process, "orbit_velocity_curve")? {
            _ if source.planar => vec![(Vec3::Z, source.turn(rate), curve)],
            Some(curves) => Vec3::AXES.into_iter().zip(curves).map(|(axis, curve)| (axis, rate, curve)).collect(),
            // In 3D it needs a curve, and a plain one turns about every axis.
            None if process.has("orbit_velocity_curve") => Vec3::AXES.map(|axis| (axis, rate, curve.clone())).into(),
            None => Vec::new(),
        };
        for (axis, speed, curve) in orbits.into_iter().filter(|it| curves::constant(&it.2) != Some([0.0; 4])) {
            let (position, axis) = (local.point(pivot), Value::constant(local.direction(axis)));
            draft.add(ModuleKind::Orbit(make!(Orbit { position, axis, speed: speed.into(), curve: curve.into() })));
        }
        Ok(())
    }

    fn added_velocities(&mut self, source: &Source<'_>, local: &Local, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let radial = self.band(process, "radial_velocity")?;
        let launched = range(process, "initial_velocity", 0.0)? != Span::ZERO;
        if !radial.is_zero() && !launched && !source.planar {
            (draft.emitter.launch.aim, draft.emitter.launch.spread) = (Aim::Shape, Value::constant(0.0));
            draft.set_speed(&radial);
            self.job.report.approximated("radial_velocity becomes the speed at which particles leave the shape");
        } else if !radial.is_zero() {
            let pivot = vector(process, "velocity_pivot", Vec3::ZERO)? * source.signs;
            let axis = Value::constant(local.direction(if source.planar { Vec3::Z } else { Vec3::Y }));
            let (position, speed, outward) = (local.point(pivot), Value::constant(0.0), radial.mean().into());
            draft.add(ModuleKind::Orbit(make!(Orbit { position, axis, speed, outward })));
            if radial.changes() || !source.planar {
                self.job.report.approximated("radial_velocity becomes a steady drift away from an axis");
            }
        }
        let speed = range(process, "directional_velocity", 1.0)?;
        let curves = self.curves_by_axis(process, "directional_velocity_curve")?;
        for (axis, curve) in Vec3::AXES.into_iter().zip(curves.iter().flatten()).take(3 - usize::from(source.planar)) {
            draft.add_velocity(Frame::Emitter, local.direction(axis * source.signs), &Band::product(speed, curve));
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
        let coefficient = Value::constant(rate * curves::mean(|t| curves::at(&curve, t).max(0.0)));
        draft.add(ModuleKind::Drag(make!(Drag { coefficient })));
        let mut noise = make!(Noise { strength: Value::constant(rate * typical_speed), curve: curve.into() });
        noise.field.scale = (typical_speed * source.lifetime / 4.0).max(0.1);
        noise.field.axes = Value::constant([1.0, 1.0, f32::from(!source.planar)]);
        draft.add(ModuleKind::Noise(noise));
        self.job.report.approximated("turbulence becomes drag and a noise force with a pattern of its own");
        Ok(())
    }
}
