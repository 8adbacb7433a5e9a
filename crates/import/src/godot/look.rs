//! How Godot's particles are drawn: their geometry, size and turn.

use glam::{Vec2, Vec3};
use motefx_effect::model::{
    Billboard, Blend, Facing, MeshRenderer, ModuleKind, Pixel, Renderer, RotationOverLife, SizeAxis, SizeBySpeed, Sort,
    Trail,
};
use motefx_effect::{Profile, Track, Value};

use super::material::Surface;
use super::meshes::Geometry;
use super::values::range;
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::Result;
use crate::span::Span;

impl Converter<'_, '_> {
    pub(super) fn look(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (geometry, mut surface) = if source.two_d { self.look_2d(source)? } else { self.look_3d(source)? };
        surface.material.intensity = Value::constant(self.color(source, &surface.tint, draft)?);
        let order = source.node.whole("draw_order", 0)?;
        surface.material.sort = match (order, source.on_cpu) {
            _ if surface.material.blend != Blend::Alpha => Sort::Automatic,
            (2, false) => Sort::Oldest,
            _ if source.two_d || order == 1 => Sort::Newest,
            _ => Sort::Automatic,
        };
        source.process.pass_over(&["anim_*"]);
        let scale = self.scale(source, surface.scales, draft)?;
        let size = self.renderer(source, geometry, &surface, draft)?;
        draft.emitter.size = scale.times(size).into();
        self.rotation(source, &surface, draft)
    }

    /// Adds what changes the size over life, and returns the scale at birth.
    fn scale(&mut self, source: &Source<'_>, scales: bool, draft: &mut Draft) -> Result<Span> {
        let process = &*source.process;
        let name = if source.on_cpu { "scale_amount" } else { "scale" };
        let (scale, key) = (range(process, name, 1.0)?, format!("{name}_curve"));
        let (axes, mut curves) = ([SizeAxis::X, SizeAxis::Y, SizeAxis::Z], Vec::new());
        if process.flag("split_scale", false)? {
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
                self.job.report.left_out("scale, which Godot too ignores without billboard_keep_scale");
            }
            return Ok(Span::exactly(1.0));
        }
        curves.into_iter().for_each(|(axis, curve)| draft.size_over_life(axis, Some(curve.into())));
        if let Some(curve) = by_speed {
            let mut module = make!(SizeBySpeed { curve: curve.into() });
            (module.speeds.slow, module.speeds.fast) = (Value::constant(speeds.low), Value::constant(speeds.high));
            draft.add(ModuleKind::SizeBySpeed(module));
        }
        Ok(scale)
    }

    /// Returns the width of a particle whose scale is 1.
    fn renderer(
        &mut self,
        source: &Source<'_>,
        geometry: Geometry,
        surface: &Surface,
        draft: &mut Draft,
    ) -> Result<f32> {
        let (material, alignment) = (surface.material.clone(), source.node.whole("transform_align", 0)?);
        let align = source.process.flag("particle_flag_align_y", false)? || matches!(alignment, 2 | 3);
        let (renderer, width) = match geometry {
            Geometry::Quad { size, normal, centre } => {
                let size = size.max(Vec2::splat(1e-6));
                let (facing, axis) = match surface.billboard {
                    _ if align && (source.two_d || surface.billboard == 0 || alignment == 3) => {
                        (Facing::Velocity, Vec3::Y)
                    }
                    0 if alignment != 1 => (Facing::Plane, normal),
                    2 => (Facing::Axis, Vec3::Y),
                    _ => (Facing::Camera, Vec3::Y),
                };
                let (axis, aspect) = (Value::constant(axis.to_array()), Value::constant(size.x / size.y));
                let pivot = (-centre / size).into();
                (Renderer::Billboard(make!(Billboard { material, facing, axis, aspect, pivot })), size.x)
            }
            Geometry::Solid { mesh, size } => {
                let width = size.max_element().max(1e-6);
                draft.emitter.size_axes = Value::constant((size / width).to_array());
                (Renderer::Mesh(make!(MeshRenderer { mesh, material, align, solid: surface.tint.opaque })), width)
            }
            Geometry::Trail { width, along } => {
                let mut trail = make!(Trail { material, duration: source.node.number("trail_lifetime", 0.3)? });
                trail.strip.width = along.map_or(Profile::flat(1.0), Profile::from);
                draft.add(ModuleKind::Trail(trail));
                (Renderer::None(Default::default()), width)
            }
            Geometry::Point => (Renderer::Point(make!(Pixel { material })), 0.01),
        };
        draft.emitter.renderer = renderer;
        Ok(width)
    }

    fn rotation(&mut self, source: &Source<'_>, surface: &Surface, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let (angle, spin) = (self.quantity(process, "angle")?, self.quantity(process, "angular_velocity")?);
        if process.flag("particle_flag_rotate_y", false)? && surface.billboard == 0 && !source.planar {
            let about_y = |quantity: &Option<(Span, _)>| {
                let span = quantity.as_ref().map_or(Span::ZERO, |(span, curve)| Band::product(*span, curve).mean());
                Value::range([0.0, span.low, 0.0], [0.0, span.high, 0.0])
            };
            (draft.emitter.tilt, draft.emitter.tumble) = (about_y(&angle), about_y(&spin));
            if process.has("angle_curve") || process.has("angular_velocity_curve") {
                self.job.report.approximated("the turn about Y keeps its average angle and pace");
            }
            return Ok(());
        }
        // Otherwise only a particle billboard or a planar particle turns, and neither does along its velocity.
        let aligned = matches!(&draft.emitter.renderer, Renderer::Billboard(drawn) if drawn.facing == Facing::Velocity);
        if aligned && source.two_d {
            // There +Y, which leads, is the bottom of the image.
            draft.emitter.rotation = Value::constant(180.0);
        }
        if aligned || !(source.planar || surface.billboard == 3) {
            return Ok(());
        }
        let turn = |span: Span| source.turn(span);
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
