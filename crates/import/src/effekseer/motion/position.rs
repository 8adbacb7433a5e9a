//! A particle's own motion, from where it is born.

use std::array::from_fn;

use glam::Vec3;
use motefx_effect::model::{Aim, Cuboid, Emitter, Force, ModuleKind, PathModule, PathPoint, Shape, VelocityOverLife};
use motefx_effect::{Profile, Track, Value};

use super::forces::Resistance;
use super::spawn::Spawn;
use crate::curves;
use crate::effekseer::animation::{Animation, normalised};
use crate::effekseer::easing;
use crate::effekseer::life::Life;
use crate::effekseer::read::{Field, Random, vector_value};
use crate::report::Report;
use crate::span::Span;

pub struct Position {
    pub axes: [Animation; 3],
    /// The three points and the curve of an easing with a middle, which take the place of `axes`.
    spline: Option<([[Random; 3]; 3], Track)>,
}

impl Position {
    pub fn read(node: Field<'_>, life: &Life, report: &mut Report) -> Self {
        let values = node.at("LocationValues");
        let mode = values.at("Type").choice(0, 6);
        let field = values.branch(&["Fixed", "PVA", "Easing", "LocationFCurve", "NurbsCurve", "ViewOffset"], mode);
        let axes = match mode {
            0 => Animation::fixed(field.at("Location"), [0.0; 3]),
            1 => Animation::moving(field, "Location", [0.0; 3]),
            2 => Animation::eased(field, [0.0; 3], life),
            3 => Animation::keyed(field, ["X", "Y", "Z"], 0.0, life),
            _ => {
                field.skip();
                let what = if mode == 4 { "its NURBS path" } else { "its place in front of the camera" };
                report.left_out(format!("{what}; it stays where it is born"));
                from_fn(|_| Animation::still(Random::ZERO))
            }
        };
        let has_middle = mode == 2 && field.at("IsMiddleEnabled").flag(false);
        let spline = (has_middle && !field.at("IsIndividualTypeEnabled").flag(false)).then(|| {
            (["Start", "Middle", "End"].map(|name| field.at(name).vector([0.0; 3])), life.fit(easing::curve(field, 0)))
        });
        Self { axes, spline }
    }

    pub fn apply(
        &self,
        spawn: &Spawn,
        resistance: Resistance,
        life: &Life,
        emitter: &mut Emitter,
        report: &mut Report,
    ) {
        let axes = spawn.convert(self.axes.clone(), Animation::times);
        let mut start = [Random::ZERO; 3];
        let (mut velocities, mut accelerations) = (start, start);
        let mut paths: Vec<([[Random; 3]; 2], Track)> = Vec::new();
        for (axis, animation) in axes.into_iter().enumerate().filter(|_| self.spline.is_none()) {
            let (ends, curve) = match animation {
                Animation::Moving { start: place, velocity, acceleration } => {
                    (start[axis], velocities[axis], accelerations[axis]) = (place, velocity, acceleration);
                    continue;
                }
                Animation::Eased { start, end, curve } => ([start, end], curve),
                Animation::Keyed { curve, offset } => {
                    let (curve, range) = normalised(&curve);
                    start[axis] = offset.into();
                    ([range.low, range.high].map(Random::exactly), curve)
                }
            };
            let index = paths.iter().position(|(_, other)| *other == curve).unwrap_or(paths.len());
            if index == paths.len() {
                paths.push(([[Random::ZERO; 3]; 2], curve));
            }
            (paths[index].0[0][axis], paths[index].0[1][axis]) = ends.into();
        }
        for offset in [spawn.offset, start] {
            shift(offset, spawn, emitter);
        }
        for (points, curve) in paths {
            let path = make!(PathModule { points: path_points(&points), smooth: false, even_speed: false });
            add_path(path, curve, emitter);
        }
        if let Some((points, curve)) = &self.spline {
            let points = points.map(|point| spawn.convert(point, |axis, sign| axis.times(sign)));
            add_path(make!(PathModule { points: path_points(&points) }), curve.clone(), emitter);
        }
        launch(velocities, spawn, resistance, life, emitter, report);
        if !accelerations.iter().all(|axis| axis.is_zero()) {
            let force = make!(Force { own_axes: spawn.own_axes, acceleration: vector_value(accelerations) });
            emitter.modules.push(ModuleKind::Force(force).into());
        }
    }
}

fn path_points(points: &[[Random; 3]]) -> Vec<PathPoint> {
    points.iter().map(|&point| make!(PathPoint { position: vector_value(point) })).collect()
}

fn add_path(mut path: PathModule, curve: Track, emitter: &mut Emitter) {
    path.curve = curve.into();
    emitter.modules.push(ModuleKind::Path(path).into());
}

/// Moves particles by an offset that each keeps: through the shape where that can say it, or else as a path of one point.
fn shift(offset: [Random; 3], spawn: &Spawn, emitter: &mut Emitter) {
    if offset.iter().all(|axis| axis.is_zero()) {
        return;
    }
    let is_fixed = offset.iter().all(|axis| axis.constant().is_some());
    let fills_box = matches!(emitter.shape, Shape::Point(_)) && offset.iter().all(|axis| axis.bound.is_none());
    if spawn.faces_outward || !(is_fixed || fills_box) {
        let path = make!(PathModule { points: path_points(&[offset]) });
        return emitter.modules.push(ModuleKind::Path(path).into());
    }
    if !is_fixed {
        emitter.shape = Shape::Box(make!(Cuboid { size: Value::constant(offset.map(|axis| 2.0 * axis.span.reach())) }));
    }
    let before = emitter.launch.shape_offset.min.sample(0.0);
    let after: [f32; 3] = from_fn(|axis| before[axis] + offset[axis].span.middle());
    emitter.launch.shape_offset = Value::constant(after);
}

fn launch(
    velocity: [Random; 3],
    spawn: &Spawn,
    resistance: Resistance,
    life: &Life,
    emitter: &mut Emitter,
    report: &mut Report,
) {
    let moving: Vec<usize> = (0..3).filter(|&axis| !velocity[axis].is_zero()).collect();
    let mean = Vec3::from(velocity.map(|axis| axis.span.middle()));
    let reach = Vec3::from(velocity.map(|axis| axis.span.reach()));
    let mut aim = |direction: Vec3, speed: Random| {
        (emitter.launch.aim, emitter.launch.direction) = (Aim::Given, Value::constant(direction.to_array()));
        emitter.speed = speed.into();
    };
    match (&moving[..], spawn.faces_outward) {
        ([], _) => {}
        ([1], true) => emitter.speed = velocity[1].into(),
        (&[axis], false) => aim(Vec3::AXES[axis], velocity[axis]),
        (_, false) if velocity.iter().all(|axis| axis.constant().is_some()) => {
            aim(mean.normalize_or(Vec3::Y), Random::exactly(mean.length()));
        }
        // Only a launch bounces, and that cannot draw each axis by itself.
        (_, false) if resistance.collides => {
            let direction = mean.normalize_or(Vec3::Y);
            let along = reach.dot(direction.abs());
            let across = (reach.length_squared() - along * along).max(0.0).sqrt() * 0.8;
            let (slowest, fastest) = ((mean.length() - along).max(0.0), (mean.length() + along).hypot(across));
            aim(direction, Span::new(slowest.hypot(across / 2.0), fastest).into());
            let spread = if along >= mean.length() { 180.0 - 90.0 * mean.length() / along.max(1e-9) } else { 0.0 };
            emitter.launch.spread = Value::constant(across.atan2(mean.length()).to_degrees().max(spread));
            report.nearly("its velocities fill a cone, where they filled a box, so that they can bounce");
        }
        _ => {
            if resistance.collides {
                report.approximated("the velocity that it starts with does not bounce");
            }
            let slowing = resistance.drag * life.seconds.middle();
            let curve =
                if slowing > 0.0 { curves::traced(|t| (-slowing * t).exp()).into() } else { Profile::flat(1.0) };
            let added = make!(VelocityOverLife { own_axes: spawn.own_axes, velocity: vector_value(velocity), curve });
            emitter.modules.push(ModuleKind::VelocityOverLife(added).into());
        }
    }
}
