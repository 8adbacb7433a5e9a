//! How Godot's particles are drawn: their passes, geometry, size and turn.

use glam::{Vec2, Vec3};
use motefx_effect::model::{
    Billboard, Blend, EmitterRef, Faces, Facing, Inherit, MeshRenderer, ModuleKind, OrientationBase, Pixel,
    PointSprite, Region, Renderer, RotationOverLife, SizeAxis, SizeBySpeed, Sizing, Sort, SubEmitter, Trail, Trigger,
};
use motefx_effect::{Asset, Profile, Track, Value};

use super::color::Tint;
use super::material::Surface;
use super::meshes::Geometry;
use super::values::range;
use super::{Converter, Source};
use crate::curves;
use crate::draft::{Draft, Schedule};
use crate::error::Result;
use crate::span::Span;

/// One mesh and material that each particle is drawn with.
pub struct Pass {
    pub geometry: Geometry,
    pub surface: Surface,
}

/// How a node turns its particles, before a billboard material has its say.
#[derive(Clone, Copy)]
struct Turning {
    /// Godot's `transform_align`.
    alignment: i32,
    along_velocity: bool,
    about_y: bool,
    /// Whether particles have the node's axes. Otherwise they have the world's.
    with_node: bool,
}

impl Turning {
    fn of(source: &Source<'_>) -> Result<Self> {
        let alignment = source.node.whole("transform_align", 0)?;
        let about_y = source.process.flag("particle_flag_rotate_y", false)? && !source.planar;
        let along_velocity =
            (source.process.flag("particle_flag_align_y", false)? && !about_y) || matches!(alignment, 2 | 3);
        Ok(Self { alignment, along_velocity, about_y, with_node: source.local || !(source.planar || about_y) })
    }
}

impl Converter<'_, '_> {
    /// With several passes the draft draws nothing, and carries a child for each. Returns those.
    pub(super) fn look(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<Vec<Draft>> {
        let mut passes = if source.two_d { vec![self.pass_2d(source)?] } else { self.passes(source)? };
        let turning = Turning::of(source)?;
        let nodes = source.layout.lineage(source.index).map(|at| (at, &source.layout.scene.nodes[at].fields));
        let is_shown_later = |at| source.layout.animations.of(at, "visible").next().is_some();
        if nodes.filter(|(_, fields)| fields.flag("visible", true) == Ok(false)).any(|(at, _)| !is_shown_later(at)) {
            self.job.report.assumed("the node is hidden, and is shown here");
        }
        if passes.len() == 1 {
            let pass = passes.remove(0);
            let intensity = self.color(source, &pass.surface.tint, draft)?;
            let scale = self.scale(source, pass.surface.scales, draft)?;
            self.orient(source, turning, pass.surface.billboard, draft)?;
            let width = self.draw(source, turning, pass, intensity, false, draft)?;
            draft.emitter.size = scale.times(width).into();
            return Ok(Vec::new());
        }
        let tints = || passes.iter().map(|pass| pass.surface.tint).filter(|tint| tint.uses_particle);
        let decodes_particle = tints().next().is_some_and(|tint| tint.decodes_particle);
        let shared = Tint { uses_particle: tints().next().is_some(), decodes_particle, ..Tint::PLAIN };
        let intensity = self.color(source, &shared, draft)?;
        draft.emitter.size = self.scale(source, true, draft)?.into();
        draft.emitter.renderer = Renderer::None(Default::default());
        self.orient(source, turning, 0, draft)?;
        if turning.along_velocity {
            draft.emitter.orientation.from = OrientationBase::Velocity;
        }
        let mut children = Vec::new();
        for (number, pass) in (1..).zip(passes) {
            let Surface { tint, billboard, scales, .. } = pass.surface;
            let mut child = Draft::new(&format!("{} pass {number}", draft.emitter.name), false);
            (child.emitter.id, child.emitter.space) = (draft.emitter.id + number, draft.emitter.space);
            (child.schedule, child.time_scale) = (Schedule::Child, source.time_scale);
            child.emitter.lifetime = Value::constant(source.lifetime);
            let own = self.plain_color(source, &tint, &mut child) * if tint.uses_particle { intensity } else { 1.0 };
            if billboard != 0 {
                self.orient(source, turning, billboard, &mut child)?;
            }
            child.emitter.size = Value::constant(self.draw(source, turning, pass, own, true, &mut child)?);
            let inherit = |wanted| if wanted { Inherit::Always } else { Inherit::Never };
            draft.add(ModuleKind::SubEmitter(make!(SubEmitter {
                emitter: EmitterRef(Some(child.emitter.id)),
                trigger: Trigger::Birth,
                count: 1,
                attach: true,
                inherit_rotation: inherit(billboard == 0),
                inherit_scale: inherit(scales),
                follow_color: tint.uses_particle,
                end_with_parent: true,
            })));
            children.push(child);
        }
        Ok(children)
    }

    /// Adds what changes the size over life, and returns the scale at birth.
    fn scale(&mut self, source: &Source<'_>, scales: bool, draft: &mut Draft) -> Result<Span> {
        let process = &*source.process;
        let name = if source.on_cpu { "scale_amount" } else { "scale" };
        let (scale, key) = (range(process, name, 1.0)?, format!("{name}_curve"));
        let (axes, mut curves) = ([SizeAxis::X, SizeAxis::Y, SizeAxis::Z], Vec::new());
        if process.flag("split_scale", false)? {
            process.pass_over(&[&key]);
            for (axis, key) in axes.into_iter().zip(["scale_curve_x", "scale_curve_y", "scale_curve_z"]) {
                curves.extend(self.curve(process, key)?.map(|curve| (axis, curve)));
            }
        } else if let Some(by_axis) = self.curves_by_axis(process, &key)? {
            curves.extend(axes.into_iter().zip(by_axis).take(if source.two_d { 2 } else { 3 }));
        } else {
            curves.extend(self.curve(process, &key)?.map(|curve| (SizeAxis::All, curve)));
        }
        let by_speed = self.curve(process, "scale_over_velocity_curve")?;
        let speeds = range(process, "scale_over_velocity", 0.0)?;
        if !scales {
            if scale != Span::exactly(1.0) || !curves.is_empty() || by_speed.is_some() {
                self.job.report.not_needed("scale, which Godot too ignores without billboard_keep_scale");
            }
            return Ok(Span::exactly(1.0));
        }
        curves.into_iter().for_each(|(axis, curve)| draft.size_over_life(axis, Some(curve.into())));
        if let Some(curve) = by_speed {
            if self.curves_by_axis(process, "scale_over_velocity_curve")?.is_some_and(|[x, y, _]| x != y) {
                self.job.report.approximated("scale over velocity follows its X curve along every axis");
            }
            // The curve always starts from standing still, and a range that was never set is 5 wide.
            let top = if process.has("scale_over_velocity_max") { speeds.high } else { 5.0 };
            let mut module = make!(SizeBySpeed { curve: curve.into() });
            module.speeds.fast = Value::constant((top - speeds.low).max(1e-3) * source.unscaled());
            draft.add(ModuleKind::SizeBySpeed(module));
        }
        Ok(if scale.high <= 0.0 { scale.times(-1.0) } else { scale })
    }

    /// Sets the renderer, and returns the width of a particle whose scale is 1. One that `is_carried` is turned by its
    /// parent.
    fn draw(
        &mut self,
        source: &Source<'_>,
        turning: Turning,
        Pass { geometry, surface }: Pass,
        intensity: f32,
        is_carried: bool,
        draft: &mut Draft,
    ) -> Result<f32> {
        let Surface { mut material, billboard, scales, point_size, .. } = surface;
        let intensity = intensity * self.fade(source, &mut material)?;
        material.intensity = Value::constant(intensity);
        for layer in &mut material.layers {
            layer.strength = Value::constant(layer.strength.as_constant().unwrap_or_default()[0] / intensity);
        }
        material.sort = match (source.node.whole("draw_order", 0)?, source.on_cpu) {
            _ if !matches!(material.blend, Blend::Alpha | Blend::Premultiplied) => Sort::Automatic,
            (0 | 1, _) => Sort::Newest,
            (2, false) => Sort::Oldest,
            _ => Sort::Automatic,
        };
        let stretch = if source.local && scales { source.stretch() } else { Vec3::ONE } / source.scale;
        let aligned = turning.along_velocity && billboard == 0;
        let (renderer, width) = match geometry {
            Geometry::Quad { size, centre } => {
                let facing = match billboard {
                    0 if aligned && is_carried => Facing::OwnAxis,
                    0 if aligned => Facing::Velocity,
                    0 if source.two_d && !(turning.with_node && source.is_turned()) => Facing::Camera,
                    0 if turning.alignment != 1 => Facing::Plane,
                    2 => Facing::Axis,
                    _ => Facing::Camera,
                };
                if aligned && !source.planar && turning.alignment != 3 {
                    self.job
                        .report
                        .approximated("quads that point along their velocity also turn about it to the camera");
                }
                if billboard != 0 && source.is_mirrored() && material.faces == Faces::Front {
                    self.job.report.assumed("it is meant to show, though Godot culls a mirrored node's billboards");
                }
                if facing != Facing::Plane || source.is_mirrored() || material.faces == Faces::Both {
                    material.faces = Faces::Automatic;
                }
                let size = size.max(Vec2::splat(1e-6));
                let (pivot, size) = ((-centre / size + 0.0).into(), size * stretch.truncate().max(Vec2::splat(1e-6)));
                let axis = Value::constant(if facing == Facing::Plane { Vec3::Z } else { Vec3::Y }.to_array());
                let aspect = Value::constant(size.x / size.y);
                (Renderer::Billboard(make!(Billboard { material, facing, axis, aspect, pivot })), size.x)
            }
            Geometry::Solid { mesh, size } => {
                if billboard != 0 || matches!(turning.alignment, 1 | 3) {
                    self.job.report.approximated("the mesh does not turn to the camera");
                }
                let width = (size * stretch).max_element().max(1e-6);
                draft.emitter.size_axes = Value::constant((size * stretch / width).to_array());
                (Renderer::Mesh(make!(MeshRenderer { mesh, material, align: aligned && !is_carried })), width)
            }
            Geometry::Trail { width, along } => {
                material.faces = Faces::Automatic;
                // Godot's V runs along a trail.
                material.region = (material.texture != Asset::None).then(|| make!(Region { transpose: true }));
                let mut trail = make!(Trail { material, duration: source.node.number("trail_lifetime", 0.3)? });
                trail.strip.width = along.map_or(Profile::flat(1.0), Profile::from);
                draft.add(ModuleKind::Trail(trail));
                (Renderer::None(Default::default()), width * stretch.x)
            }
            Geometry::Point => {
                material.faces = Faces::Automatic;
                match point_size {
                    Some(pixels) => {
                        (Renderer::PointSprite(make!(PointSprite { material, sizing: Sizing::Pixels })), pixels)
                    }
                    None => (Renderer::Point(make!(Pixel { material })), 0.01),
                }
            }
        };
        draft.emitter.renderer = renderer;
        Ok(width)
    }

    /// Sets the axes, the angle and the mirroring of particles whose material has this `billboard_mode`.
    fn orient(&mut self, source: &Source<'_>, turning: Turning, billboard: i32, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let (angle, spin) = (self.quantity(process, "angle")?, self.quantity(process, "angular_velocity")?);
        let has_axes = billboard == 0 && turning.alignment != 1;
        if source.is_turned() && (billboard == 2 || (has_axes && !turning.with_node && !source.two_d)) {
            draft.emitter.orientation.from = OrientationBase::World;
        } else if source.moves && has_axes && turning.with_node && !source.local {
            draft.emitter.orientation.from = OrientationBase::Birth;
        }
        // A mirrored emitter mirrors all its particles here, but in Godot only those that turn with their node.
        let undoes_mirror = source.is_mirrored() && !(has_axes && turning.with_node);
        if undoes_mirror {
            draft.size_over_life(SizeAxis::X, Some(Profile::flat(-1.0)));
        }
        let way = match billboard {
            0 if turning.along_velocity => {
                // In 2D +Y, which leads, is the bottom of the image.
                draft.emitter.rotation = Value::constant(if source.two_d { 180.0 } else { 0.0 });
                return Ok(());
            }
            0 if turning.about_y && (angle.is_some() || spin.is_some()) => {
                draft.emitter.orientation.axis = Value::constant([0.0, 1.0, 0.0]);
                1.0
            }
            0 if source.planar => -source.signs.y,
            3 => -source.signs.y,
            _ => return Ok(()),
        };
        if source.local && !source.is_even() && has_axes && (angle.is_some() || spin.is_some()) {
            self.job.report.approximated("the node's uneven scale stretches particles along their own turning axes");
        }
        let turn = |span: Span| span.times(if undoes_mirror { -way } else { way });
        let over_life = |angle: Span, curve: Track| {
            ModuleKind::RotationOverLife(make!(RotationOverLife { angle: turn(angle).into(), curve: curve.into() }))
        };
        match angle {
            Some((angle, curve)) if process.has("angle_curve") => draft.add(over_life(angle, curve)),
            Some((angle, _)) => draft.emitter.rotation = turn(angle).into(),
            None => {}
        }
        match spin {
            // The angle is the age times the present rate, not the rate's integral.
            Some((rate, curve)) if process.has("angular_velocity_curve") => {
                draft.add(over_life(rate.times(source.lifetime), curves::traced(|t| t * curves::at(&curve, t))));
            }
            Some((rate, _)) => draft.emitter.spin = turn(rate).into(),
            None => {}
        }
        Ok(())
    }
}
