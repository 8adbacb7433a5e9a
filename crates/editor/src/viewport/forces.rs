//! The outlines and handles of forces, colliders, kill volumes and beams.

use glam::{Affine3A, Quat, Vec3, vec3};
use motefx_effect::model::{Emitter, Frame, ModuleKind, Renderer, Solid, Space, Volume};
use motefx_effect::param::{Choice, Param, Record};
use motefx_effect::{Grid, Value};
use motefx_sim::Program;

use super::builder::{HandleStyle, OverlayBuilder};
use super::gizmo::GizmoTarget;
use super::grids::baked_grid;
use crate::edits::transforms::rotation;
use crate::theme;

/// The metres of arrow that stand for 1 m/s² and for 1 m/s.
const PER_ACCELERATION: f32 = 0.08;
const PER_SPEED: f32 = 0.4;
/// The size on screen of things that have none in the world, in points.
const SYMBOL: f32 = 44.0;

impl OverlayBuilder<'_> {
    /// Draws every module that has a place or a direction. Returns what a gizmo would move for the one that is `chosen`.
    pub fn forces(&mut self, emitter: &Emitter, program: Option<&Program>, chosen: Option<u32>) -> Option<GizmoTarget> {
        let mut target = None;
        for module in emitter.active_modules() {
            (self.module, self.color) = (Some(module.id), theme::BOUND);
            let grid = program.and_then(|program| baked_grid(program, emitter.id, module.id));
            target = self.module(emitter, &module.kind, grid).filter(|_| chosen == Some(module.id)).or(target);
        }
        self.module = None;
        if let Renderer::Beam(beam) = &emitter.renderer {
            let start = self.frame(Frame::Emitter).translation.into();
            (self.space, self.color) = (self.frame(beam.frame), theme::ACCENT);
            let end = self.read(&["renderer", "end"], &beam.end);
            self.line([self.space.inverse().transform_point3(start), end.value]);
            self.vector("Beam end", &end, Vec3::ZERO, 1.0, HandleStyle::Diamond);
        }
        target
    }

    fn module(&mut self, emitter: &Emitter, kind: &ModuleKind, grid: Option<&Grid>) -> Option<GizmoTarget> {
        let outer = if emitter.space == Space::Local { Frame::Effect } else { Frame::World };
        match kind {
            ModuleKind::Gravity(it) => {
                self.direction_arrow("Gravity", outer, "acceleration", &it.acceleration, PER_ACCELERATION)
            }
            ModuleKind::Wind(it) => self.direction_arrow("Wind", outer, "velocity", &it.velocity, PER_SPEED),
            ModuleKind::VelocityOverLife(it) => {
                self.direction_arrow("Velocity over life", it.frame, "velocity", &it.velocity, PER_SPEED)
            }
            ModuleKind::Force(it) => {
                self.direction_arrow("Force", it.frame, "acceleration", &it.acceleration, PER_ACCELERATION);
                (self.read(&[], &it.range).value.x > 0.0).then(|| {
                    let target = self.place("Force position", it.frame, &it.position);
                    let range = self.range("Force range", &it.range);
                    self.ball(Vec3::ZERO, range, 360.0);
                    target
                })
            }
            ModuleKind::Path(path) => self.spline(path),
            ModuleKind::Homing(it) => {
                let target = self.place("Homing target", it.frame, &it.position);
                let (arrival, reach) = (self.read(&["arrival"], &it.arrival), self.on_screen(Vec3::ZERO, SYMBOL / 2.0));
                Vec3::AXES.into_iter().for_each(|axis| self.line([axis * -reach, axis * reach]));
                if arrival.value.x > 0.0 {
                    self.ball(Vec3::ZERO, arrival.value.x, 360.0);
                    self.length("Homing arrival", &arrival, 0, Vec3::ZERO, Vec3::NEG_X);
                }
                Some(target)
            }
            ModuleKind::RadialVelocity(it) => {
                let target = self.place("Radial velocity position", it.frame, &it.position);
                self.rays(self.read(&[], &it.speed).value.x >= 0.0);
                Some(target)
            }
            ModuleKind::Attractor(it) => {
                let target = self.place("Attractor position", it.frame, &it.position);
                self.rays(self.read(&[], &it.strength).value.x < 0.0);
                let range = self.range("Attractor range", &it.range);
                self.ball(Vec3::ZERO, range, 360.0);
                Some(target)
            }
            ModuleKind::RadialAcceleration(it) => {
                let target = self.place("Radial acceleration position", it.frame, &it.position);
                self.rays(self.read(&[], &it.acceleration).value.x >= 0.0);
                Some(target)
            }
            ModuleKind::Vortex(it) => {
                let target = self.place("Vortex position", it.frame, &it.position);
                self.rotation_axis("Vortex axis", &it.axis, &it.swirl, Some(("Vortex range", &it.range)));
                Some(target)
            }
            ModuleKind::TangentialAcceleration(it) => {
                let target = self.place("Tangential acceleration position", it.frame, &it.position);
                self.rotation_axis("Tangential acceleration axis", &it.axis, &it.acceleration, None);
                Some(target)
            }
            ModuleKind::Orbit(it) => {
                let target = self.place("Orbit position", it.frame, &it.position);
                self.rotation_axis("Orbit axis", &it.axis, &it.speed, Some(("Orbit range", &it.range)));
                Some(target)
            }
            ModuleKind::VectorField(it) => {
                let target = self.place("Vector field position", it.frame, &it.position);
                let angles = self.read(&["rotation"], &it.rotation);
                self.space *= Affine3A::from_quat(rotation(angles.value));
                self.grid("Vector field size", &self.read(&["size"], &it.size), grid);
                Some(GizmoTarget { rotation: Some(angles), ..target })
            }
            ModuleKind::Collider(it) => {
                self.color = theme::GOOD;
                Some(self.volume(["Collider position", "Collider size"], &it.volume, grid))
            }
            ModuleKind::KillVolume(it) => {
                self.color = theme::ERROR;
                Some(self.volume(["Kill volume position", "Kill volume size"], &it.volume, grid))
            }
            other => self.declared_position(other),
        }
    }

    /// A module with no outline of its own still gets a handle, if it declares a `position`.
    fn declared_position(&mut self, kind: &ModuleKind) -> Option<GizmoTarget> {
        let (mut frame, mut position) = (Frame::default(), None);
        kind.clone().visit(&mut |info, param| match (info.name, param) {
            ("frame", Param::Choice(chosen)) => _ = frame.select(chosen.selected()),
            ("position", Param::Value(value)) => position = Some(value.clone()),
            _ => {}
        });
        Some(self.place("Module position", frame, &position?))
    }

    /// An arrow from the emitter, in the axes of `frame`. It has no place of its own for a gizmo to move.
    fn direction_arrow(
        &mut self,
        name: &'static str,
        frame: Frame,
        key: &'static str,
        value: &Value,
        per_unit: f32,
    ) -> Option<GizmoTarget> {
        self.space = Affine3A { translation: self.frames.own.translation, ..self.frame(frame) };
        let reading = self.read(&[key], value);
        self.arrow(Vec3::ZERO, reading.value * per_unit);
        self.vector(name, &reading, Vec3::ZERO, per_unit, HandleStyle::Dot);
        None
    }

    /// Adds a handle for a module's position, and moves the builder there.
    fn place(&mut self, name: &'static str, frame: Frame, position: &Value) -> GizmoTarget {
        let (parent, position) = (self.frame(frame), self.read(&["position"], position));
        self.space = parent;
        self.vector(name, &position, Vec3::ZERO, 1.0, HandleStyle::Diamond);
        self.space *= Affine3A::from_translation(position.value);
        GizmoTarget { parent, position, rotation: None, scale: None }
    }

    fn rays(&mut self, outward: bool) {
        let reach = self.on_screen(Vec3::ZERO, SYMBOL);
        for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let [from, to] = if outward { [0.4, 1.0] } else { [1.0, 0.4] };
            self.arrow(axis * reach * from, axis * reach * to);
        }
    }

    /// Adds a handle for a range, unless it has no end, and returns it.
    fn range(&mut self, name: &'static str, range: &Value) -> f32 {
        let range = self.read(&["range"], range);
        if range.value.x > 0.0 {
            self.length(name, &range, 0, Vec3::ZERO, Vec3::NEG_X);
        }
        range.value.x
    }

    fn rotation_axis(&mut self, name: &'static str, axis: &Value, turn: &Value, range: Option<(&'static str, &Value)>) {
        let (axis, radius) = (self.read(&["axis"], axis), self.on_screen(Vec3::ZERO, SYMBOL));
        let per_unit = 3.0 * radius / axis.value.length().max(1e-3);
        self.line([axis.value * per_unit * -0.3, axis.value * per_unit]);
        self.vector(name, &axis, Vec3::ZERO, per_unit, HandleStyle::Dot);
        self.space *= Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, axis.value.normalize_or(Vec3::Y)));
        self.circle(Vec3::ZERO, radius, 360.0);
        let onward = Vec3::NEG_Z * self.read(&[], turn).value.x.signum() * radius * 0.3;
        for side in [1.0, -1.0] {
            self.arrow((Vec3::X * radius - onward) * side, Vec3::X * radius * side);
        }
        if let Some((name, range)) = range {
            let range = self.range(name, range);
            self.circle(Vec3::ZERO, range, 360.0);
        }
    }

    fn volume(
        &mut self,
        [place_name, size_name]: [&'static str; 2],
        volume: &Volume,
        grid: Option<&Grid>,
    ) -> GizmoTarget {
        let target = self.place(place_name, volume.frame, &volume.position);
        let angles = self.read(&["rotation"], &volume.rotation);
        self.space *= Affine3A::from_quat(rotation(angles.value));
        match &volume.shape {
            Solid::Sphere(ball) => {
                let radius = self.read(&["shape", "radius"], &ball.radius);
                self.ball(Vec3::ZERO, radius.value.x, 360.0);
                self.length(size_name, &radius, 0, Vec3::ZERO, Vec3::NEG_X);
            }
            Solid::Box(cuboid) => self.box_size(size_name, &self.read(&["shape", "size"], &cuboid.size)),
            Solid::Mesh(mesh) => self.grid(size_name, &self.read(&["shape", "size"], &mesh.size), grid),
            Solid::Plane(_) => {
                let side = self.on_screen(Vec3::ZERO, 5.0 * SYMBOL);
                self.cuboid(Vec3::ZERO, vec3(side, 0.0, side));
                self.arrow(Vec3::ZERO, Vec3::Y * side * if volume.hollow { -0.15 } else { 0.15 });
            }
        }
        GizmoTarget { rotation: Some(angles), ..target }
    }
}
