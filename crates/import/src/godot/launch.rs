//! Where Godot's particles are born, and which way they leave.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};
use motefx_effect::model::{Aim, Cone, Cuboid, Cylinder, Fill, MeshShape, Shape, Sphere};
use motefx_effect::{Asset, Mesh, Value};

use super::color::decoded;
use super::layout::{Place, transform_through};
use super::values::{range, rounded, vector};
use super::{Converter, Source};
use crate::curves::mean;
use crate::draft::Draft;
use crate::error::Result;
use crate::shapes;
use crate::span::Span;

/// Points beyond this many are thinned out, since each adds a triangle to the file.
const MOST_POINTS: usize = 4096;

fn angles(rotation: Quat) -> Value {
    transform_through(&[(0.0, Place::of(Affine3A::from_quat(rotation)))]).rotation
}

/// The half angle of the round cone that is on average as wide as Godot's spread, which draws two angles apart.
fn round_spread(degrees: f32, flatness: f32, on_cpu: bool) -> f32 {
    let (across, up) = (degrees.to_radians(), degrees.to_radians() * (1.0 - flatness));
    let ahead = mean(|share| {
        let (aside, ahead) = (share * up).sin_cos();
        let ahead = if on_cpu { ahead } else { ahead.abs().sqrt().copysign(ahead) };
        ahead / ahead.hypot(aside)
    });
    let cosine = ahead * mean(|share| (share * across).cos());
    ((2.0 * cosine - 1.0).clamp(-1.0, 1.0).acos().to_degrees() * 10.0).round() / 10.0
}

impl Converter<'_, '_> {
    pub(super) fn launch(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let mut direction = vector(process, "direction", Vec3::X)? * source.signs;
        if source.planar {
            direction.z = 0.0;
        }
        let direction = direction.normalize_or(if source.planar { Vec3::X } else { Vec3::Z });
        let (spread, flatness) = (process.number("spread", 45.0)?.abs().min(180.0), process.number("flatness", 0.0)?);
        let speed = range(process, "initial_velocity", 0.0)?;
        draft.emitter.speed = speed.into();
        draft.emitter.inherit_velocity = Value::constant(process.number("inherit_velocity_ratio", 0.0)?);
        let launch = &mut draft.emitter.launch;
        (launch.flat, launch.aim, launch.direction) = (source.planar, Aim::Given, Value::constant(rounded(direction)));
        let offset = vector(process, "emission_shape_offset", Vec3::ZERO)? * source.signs;
        launch.shape_offset = Value::constant(if source.planar { offset.with_z(0.0) } else { offset }.to_array());
        launch.spread =
            Value::constant(if source.planar { spread } else { round_spread(spread, flatness, source.on_cpu) });
        let is_point = process.whole("emission_shape", 0)? == 0;
        let is_spread = !source.planar && speed != Span::ZERO && spread > 0.0;
        if is_spread && flatness > 0.0 && is_point {
            flattened_spray(direction, round_spread(spread, 0.0, source.on_cpu), flatness, draft);
            self.job.report.approximated("Godot's oblong spread becomes a flattened cone");
        } else if is_spread && flatness > 0.0 {
            self.job.report.approximated("the spread becomes a round cone, without its flatness");
        } else if is_spread {
            self.job.report.nearly("Godot's squarish spread becomes a round cone that is as wide on average");
        }
        self.shape(source, direction, draft)
    }

    fn shape(&mut self, source: &Source<'_>, direction: Vec3, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        let mut stretch = vector(process, "emission_shape_scale", Vec3::ONE)?;
        let radius = process.number("emission_sphere_radius", 1.0)?.abs();
        draft.emitter.shape = match process.whole("emission_shape", 0)? {
            0 => return Ok(()),
            // Godot draws the distance from the centre evenly, as a cone's length does and a sphere's volume does not.
            1 => {
                let is_projected = source.planar && !(source.on_cpu && source.two_d);
                let scatters =
                    [&draft.emitter.speed, &draft.emitter.launch.spread].iter().all(|it| **it != Value::constant(0.0));
                if is_projected && scatters {
                    self.job.report.nearly("the sphere becomes a disc that is about as wide on average");
                } else if is_projected {
                    (draft.emitter.launch.flat, stretch.z) = (false, 0.0);
                }
                let length = Value::constant(if is_projected && scatters { 0.9 * radius } else { radius });
                Shape::Cone(make!(Cone { angle: Value::constant(180.0), length }))
            }
            // A flat sphere would be a circle, where a flat mesh is seen through as Godot's sphere is.
            2 if source.planar => {
                Shape::Mesh(make!(MeshShape { mesh: Asset::builtin("sphere"), size: Value::constant(2.0 * radius) }))
            }
            2 => Shape::Sphere(make!(Sphere { radius: Value::constant(radius), fill: Fill::Surface })),
            3 => {
                let key = if source.on_cpu && source.two_d { "emission_rect_extents" } else { "emission_box_extents" };
                let size = (2.0 * vector(process, key, Vec3::ONE)? * std::mem::replace(&mut stretch, Vec3::ONE)).abs();
                if source.planar {
                    shapes::rectangle(size.x, size.y)
                } else {
                    Shape::Box(make!(Cuboid { size: Value::constant(size.to_array()) }))
                }
            }
            kind @ (4 | 5) => {
                let stretch = std::mem::replace(&mut stretch, Vec3::ONE);
                let Some(shape) = self.points(source, stretch, (kind == 5).then_some(direction))? else {
                    self.job.report.left_out("the emission points, which are missing or out of range");
                    return Ok(());
                };
                if kind == 5 {
                    (draft.emitter.launch.aim, draft.emitter.launch.direction) =
                        (Aim::Shape, Value::constant([0.0, 1.0, 0.0]));
                }
                shape
            }
            6 => self.ring(source, &mut stretch, draft)?,
            _ => return Err(process.expected("emission_shape", "a shape's number, from 0 to 6")),
        };
        draft.emitter.launch.shape_scale = Value::constant(stretch.to_array());
        Ok(())
    }

    /// Leaves in `stretch` what the shape is stretched by before it is turned.
    fn ring(&mut self, source: &Source<'_>, stretch: &mut Vec3, draft: &mut Draft) -> Result<Shape> {
        let process = &*source.process;
        let length = |key, default| process.number(key, default).map(f32::abs);
        let inner = length("emission_ring_inner_radius", if source.on_cpu && source.two_d { 0.8 } else { 0.0 })?;
        let (radius, height) =
            (Span::new(inner, length("emission_ring_radius", 1.0)?), length("emission_ring_height", 1.0)?);
        let axis = vector(process, "emission_ring_axis", Vec3::Z)?.normalize_or(Vec3::Z) * source.signs;
        if process.number("emission_ring_cone_angle", 90.0)? != 90.0 && height > 0.0 {
            self.job.report.approximated("the ring's cone becomes a cylinder");
        }
        if source.planar {
            if axis.z.abs() < 0.99 {
                self.job.report.approximated("the ring faces the view, whatever its axis");
            }
            return Ok(shapes::ring(radius, 360.0));
        }
        let turn = Quat::from_rotation_arc(Vec3::Y, axis);
        if axis.abs().max_element() < 0.999 && *stretch != Vec3::splat(stretch.x) {
            self.job.report.approximated("emission_shape_scale stretches the ring along its own axes");
        }
        *stretch = Vec3::from(rounded(Vec3::AXES.map(|own| (*stretch * (turn * own)).length()).into()));
        draft.emitter.launch.shape_rotation = angles(turn);
        let mut cylinder = make!(Cylinder { radius: Value::constant(radius.high), height: Value::constant(height) });
        if radius.varies() {
            cylinder.inner_radius = Value::constant(radius.low);
        } else {
            cylinder.fill = Fill::Surface;
        }
        Ok(Shape::Cylinder(cylinder))
    }

    /// With a `direction`, each point launches that way in the axes of its own normal.
    fn points(&mut self, source: &Source<'_>, stretch: Vec3, direction: Option<Vec3>) -> Result<Option<Shape>> {
        let process = &*source.process;
        let mut read = |array: &str, texture: &str, width: usize| -> Result<Vec<Vec4>> {
            let (numbers, width) = match process.numbers(array)? {
                Some(numbers) => (numbers.to_vec(), width),
                None => self.float_pixels(process, texture)?.unwrap_or((Vec::new(), width)),
            };
            let part = |parts: &[f32], at: usize| parts.get(at).copied().unwrap_or(f32::from(at == 3));
            Ok(numbers.chunks_exact(width).map(|parts| Vec4::from(std::array::from_fn(|at| part(parts, at)))).collect())
        };
        let width = if source.two_d { 2 } else { 3 };
        let places = read("emission_points", "emission_point_texture", width)?;
        let normals = read("emission_normals", "emission_normal_texture", width)?;
        let colors = read("emission_colors", "emission_color_texture", 4)?;
        let count = places.len().min(process.number("emission_point_count", f32::MAX)? as usize);
        let kept = count.min(MOST_POINTS);
        if kept < count {
            self.job.report.nearly(format!("{kept} of the {count} emission points are kept"));
        }
        let indices = || (0..kept).map(|index| (index as u64 * count as u64 / kept as u64) as usize);
        let flatten = if source.planar { source.signs.with_z(0.0) } else { source.signs };
        let heading = |index: usize| {
            let own = direction? * source.signs;
            let Some(normal) = normals.get(index).map(|normal| normal.truncate()) else { return direction };
            let axes = if source.planar {
                Mat3::from_cols(normal, Vec3::new(normal.y, -normal.x, 0.0), Vec3::ZERO)
            } else {
                let tangent =
                    (if normal.z.abs() < 0.999 { Vec3::Z } else { Vec3::Y }).cross(normal).normalize_or_zero();
                Mat3::from_cols(tangent, tangent.cross(normal).normalize_or_zero(), normal)
            };
            Some(axes * own * flatten)
        };
        let point = |index: usize| (places[index].truncate() * flatten * stretch, heading(index).unwrap_or(Vec3::Y));
        let mut shape = shapes::points(&indices().map(point).collect::<Vec<_>>());
        if let Some(Shape::Mesh(shape)) = shape.as_mut().filter(|_| colors.len() >= count)
            && let Asset::Mesh(mesh) = &shape.mesh
        {
            let is_linear = self.settings.is_linear(source.two_d);
            let light = |color: Vec4| if is_linear { color } else { decoded(color) }.clamp(Vec4::ZERO, Vec4::ONE);
            let corners = indices().flat_map(|index| [light(colors[index]).to_array(); 3]).collect();
            if let Ok(colored) = Mesh::clone(mesh).with_colors(corners) {
                (shape.mesh, shape.use_color) = (Asset::Mesh(Arc::new(colored)), true);
            }
        }
        Ok(shape)
    }
}

/// A spray from a point, pressed towards the plane that Godot's flatness leaves.
fn flattened_spray(direction: Vec3, degrees: f32, flatness: f32, draft: &mut Draft) {
    let across = Vec3::Y.cross(direction).try_normalize().unwrap_or(Vec3::Z);
    draft.emitter.shape = Shape::Cone(make!(Cone { angle: Value::constant(degrees) }));
    let (launch, wide) = (&mut draft.emitter.launch, degrees.clamp(0.1, 70.0).to_radians());
    (launch.aim, launch.direction, launch.spread) =
        (Aim::Shape, Value::constant([0.0, 1.0, 0.0]), Value::constant(0.0));
    launch.shape_scale = Value::constant([1.0, 1.0, (wide * (1.0 - flatness).max(0.0)).tan() / wide.tan()]);
    launch.shape_rotation = angles(Quat::from_mat3(&Mat3::from_cols(across, direction, across.cross(direction))));
}
