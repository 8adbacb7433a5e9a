//! One particle node, with what it takes from the nodes above it.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use glam::{Affine3A, Mat3A, Vec3};

use super::Converter;
use super::layout::Layout;
use super::schedule::Windows;
use super::values::vector;
use crate::error::Result;
use crate::fields::Fields;
use crate::report::plain;
use crate::span::Span;

const EARTH: Vec3 = Vec3::new(0.0, -9.8, 0.0);

pub struct Source<'a> {
    pub layout: &'a Layout<'a>,
    pub index: usize,
    /// What the report calls it.
    pub label: String,
    /// Its places in the list of drafts.
    pub drafts: Range<usize>,
    pub node: &'a Fields,
    /// The process material, or for particles on the CPU, the node again.
    pub process: Rc<Fields>,
    pub on_cpu: bool,
    pub two_d: bool,
    /// Whether particles keep to the XY plane.
    pub planar: bool,
    /// Whether particles live in the node's own space.
    pub local: bool,
    /// Multiplies Godot's axes to give the effect's.
    pub signs: Vec3,
    /// In the effect's directions.
    pub gravity: Vec3,
    /// The seconds that particles live at most.
    pub lifetime: f32,
    pub time_scale: f32,
    /// Where it is at rest, in the effect's axes.
    pub place: Affine3A,
    /// What the transforms above an emitter multiply its sizes and forces by.
    pub scale: f32,
    /// Whether an animation moves it.
    pub moves: bool,
    pub windows: Windows,
    /// Whether its emitter has been given keys.
    pub keyed: Cell<bool>,
}

impl Source<'_> {
    /// Converts a turn that Godot measures from its +Y towards its +X.
    pub fn turn(&self, degrees: Span) -> Span {
        degrees.times(-self.signs.y)
    }

    /// Multiplies a force or an added speed. Outside a node's own space, Godot's are not enlarged with the node.
    pub fn unscaled(&self) -> f32 {
        if self.local { 1.0 } else { 1.0 / self.scale }
    }

    /// Whether its axes ever point other ways than the effect's.
    pub fn is_turned(&self) -> bool {
        let axes = self.place.matrix3;
        let units = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.normalize_or_zero());
        self.moves || !Mat3A::from_cols(units[0], units[1], units[2]).abs_diff_eq(Mat3A::IDENTITY, 1e-4)
    }

    /// The length of each of its axes.
    pub fn stretch(&self) -> Vec3 {
        Vec3::from(Vec3::AXES.map(|axis| self.place.transform_vector3(axis).length()))
    }

    pub fn is_even(&self) -> bool {
        self.stretch().abs_diff_eq(Vec3::splat(self.scale), 1e-3 * self.scale)
    }

    pub fn is_mirrored(&self) -> bool {
        self.place.matrix3.determinant() < 0.0
    }

    /// A direction of the space that Godot simulates it in, in the emitter's axes.
    pub fn direction(&self, direction: Vec3) -> [f32; 3] {
        let own = if self.local { direction } else { self.place.matrix3.inverse() * direction };
        super::values::rounded(own.normalize_or(direction))
    }
}

impl Converter<'_, '_> {
    pub(super) fn source<'a>(&mut self, layout: &'a Layout<'a>, index: usize, label: String) -> Result<Source<'a>> {
        let node = &layout.scene.nodes[index].fields;
        let (on_cpu, two_d) = (node.class.starts_with("CPU"), node.class.ends_with("2D"));
        let process = if on_cpu { Rc::new(node.clone()) } else { self.process_material(node) };
        let signs = self.signs(two_d);
        let mut planar = process.flag("particle_flag_disable_z", false)? || (two_d && on_cpu);
        let mut gravity = vector(&process, "gravity", if two_d && on_cpu { Vec3::Y * 980.0 } else { EARTH })?;
        // A 2D node takes a material with the 3D defaults to be new, and gives it its own.
        if two_d && !planar && gravity == EARTH {
            (planar, gravity) = (true, Vec3::Y * 98.0);
        }
        let gravity = signs * if planar { gravity.with_z(0.0) } else { gravity };
        let lifetime = node.number("lifetime", 1.0)?.max(0.001);
        let mut time_scale = node.number("speed_scale", 1.0)?;
        if time_scale <= 0.0 {
            self.job.report.assumed("speed_scale stops it, so it is taken as 1");
            time_scale = 1.0;
        }
        let local = node.flag("local_coords", false)?;
        let lineage = || layout.lineage(index);
        self.project.budget.spend(lineage().count())?;
        if !local && lineage().any(|at| layout.animations.of(at, "scale").next().is_some()) {
            self.job.report.approximated("sizes and forces follow the animated scale, where Godot's do not");
        }
        if lineage().any(|at| layout.scene.nodes[at].fields.get("script").is_some()) {
            let emitter = self.job.report.emitter.take();
            self.job.report.assumed("the scene's scripts, which are not run, leave it as it was saved");
            self.job.report.emitter = emitter;
        }
        let windows = self.windows(layout, index, lifetime, time_scale)?;
        Ok(Source {
            place: layout.in_scene(index, signs, two_d, None),
            scale: lineage().map(|at| layout.local(at, signs, two_d, None).middle_scale()).product::<f32>().max(1e-4),
            moves: lineage().any(|at| layout.moving(at).next().is_some()),
            drafts: 0..0,
            keyed: Cell::new(false),
            layout,
            index,
            label,
            node,
            process,
            on_cpu,
            two_d,
            planar,
            local,
            signs,
            gravity,
            lifetime,
            time_scale,
            windows,
        })
    }

    pub(super) fn signs(&self, two_d: bool) -> Vec3 {
        Vec3::new(1.0, if two_d { self.job.axes(false).point(0.0, 1.0)[1] } else { 1.0 }, 1.0)
    }

    fn process_material(&mut self, node: &Fields) -> Rc<Fields> {
        let cause = match self.project.resource(node, "process_material") {
            Some(Ok(material)) if &*material.class == "ParticleProcessMaterial" => return material,
            Some(Ok(material)) if &*material.class == "ShaderMaterial" => return self.shader_motion(&material).into(),
            Some(Ok(material)) => format!("the process material is a {}", plain(&material.class)),
            Some(Err(cause)) => format!("process_material: {cause}"),
            None => "the node has no process material".into(),
        };
        self.job.report.stand_in(format!("{cause}; a new material's motion takes its place"));
        Rc::default()
    }
}
