//! The outline and the handles of each shape that emits.

use glam::{Affine3A, Quat, Vec3, vec3};
use motefx_effect::model::{Emitter, Shape};
use motefx_effect::{Asset, Value};
use motefx_sim::Program;

use super::builder::{FieldValue, OverlayBuilder, arc};
use crate::edits::transforms::rotation;

/// How long a cone's sides are drawn, in points.
const CONE_LENGTH: f32 = 110.0;
/// A mesh's box is taken from no more vertices than this.
const MESH_SAMPLES: usize = 2048;

impl OverlayBuilder<'_> {
    fn shape_value(&self, name: &'static str, value: &Value) -> FieldValue {
        self.read(&["shape", name], value)
    }

    /// Adds a handle on the -X side, and returns the radius.
    fn radius(&mut self, name: &'static str, value: &Value) -> f32 {
        let radius = self.shape_value("radius", value);
        self.length(name, &radius, 0, Vec3::ZERO, Vec3::NEG_X);
        radius.value.x
    }

    /// Adds the handles of a hole and an arc, and returns the hole's radius and the arc.
    fn hole_and_arc(&mut self, inner: Option<&Value>, sweep: &Value, radius: f32) -> (f32, f32) {
        let sweep = self.shape_value("arc", sweep);
        let arm = radius + self.on_screen(Vec3::ZERO, 14.0);
        self.angle("Shape arc", &sweep, Vec3::ZERO, Vec3::Y, Vec3::X * arm);
        let inner = inner.map(|inner| self.shape_value("inner_radius", inner));
        if let Some(inner) = &inner {
            self.length("Shape inner radius", inner, 0, Vec3::ZERO, Vec3::NEG_Z);
        }
        (inner.map_or(0.0, |inner| inner.value.x), sweep.value.x)
    }

    fn sector(&mut self, centre: Vec3, [inner, outer]: [f32; 2], degrees: f32) {
        self.circle(centre, outer, degrees);
        self.circle(centre, inner, degrees);
        for edge in [0.0, degrees].into_iter().filter(|_| degrees < 360.0) {
            let outward = Quat::from_rotation_y(edge.to_radians()) * Vec3::X;
            self.line([centre + outward * inner, centre + outward * outer]);
        }
    }

    /// The part of a ball between two angles down from +Y, and within an arc.
    fn ball_part(&mut self, radius: f32, [top, bottom]: [f32; 2], degrees: f32) {
        for angle in [top, 90.0_f32.max(top).min(bottom), bottom] {
            let (sine, cosine) = angle.to_radians().sin_cos();
            self.circle(Vec3::Y * radius * cosine, radius * sine, degrees);
        }
        let (sine, cosine) = top.to_radians().sin_cos();
        for side in quarters(degrees) {
            let (first, second) = (Vec3::Y * cosine + side * sine, side * cosine - Vec3::Y * sine);
            self.line(arc(Vec3::ZERO, first * radius, second * radius, bottom - top));
        }
    }

    /// `program` has the shape's mesh or image, once that is loaded.
    pub fn shape(&mut self, emitter: &Emitter, program: Option<&Program>) {
        let has_asset = matches!(emitter.shape, Shape::Mesh(_) | Shape::Image(_));
        let embedded = program.filter(|_| has_asset).and_then(|program| program.effect().emitter(emitter.id));
        let embedded = embedded.map(|emitter| &emitter.shape);
        let (shape, emitter_space) = (&emitter.shape, self.space);
        let launch = &emitter.launch;
        let [scale, angles, offset] =
            [&launch.shape_scale, &launch.shape_rotation, &launch.shape_offset].map(|own| self.read(&[], own).value);
        // The handles need a space that can be inverted.
        let scale = scale.abs().max(Vec3::splat(1e-3)).copysign(scale);
        self.space *= Affine3A::from_scale_rotation_translation(scale, rotation(angles), offset);
        if launch.flat {
            if matches!(shape, Shape::Rectangle(_) | Shape::Circle(_) | Shape::Cylinder(_) | Shape::Torus(_)) {
                self.space *= Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2);
            } else {
                self.space *= Affine3A::from_scale(vec3(1.0, 1.0, 0.0));
            }
        }
        match shape {
            Shape::Cone(cone) => {
                let (radius, angle) =
                    (self.radius("Shape radius", &cone.radius), self.shape_value("angle", &cone.angle));
                let [filled, degrees, thickness] =
                    [&cone.length, &cone.arc, &cone.thickness].map(|own| self.read(&[], own).value.x);
                let length = if filled > 0.0 { filled } else { self.on_screen(Vec3::ZERO, CONE_LENGTH) };
                let (sine, cosine) = angle.value.x.to_radians().sin_cos();
                let (top, top_radius) = (Vec3::Y * length * cosine, radius + length * sine);
                self.sector(Vec3::ZERO, [radius * (1.0 - thickness), radius], degrees);
                self.circle(top, top_radius, degrees);
                for side in quarters(degrees) {
                    self.line([side * radius, top + side * top_radius]);
                }
                self.angle("Cone angle", &angle, Vec3::NEG_X * radius, Vec3::Z, Vec3::Y * length);
            }
            Shape::Line(line) => {
                let length = self.shape_value("length", &line.length);
                self.cuboid(Vec3::ZERO, Vec3::X * length.value.x);
                self.length("Shape length", &length, 0, Vec3::ZERO, Vec3::X * -0.5);
            }
            Shape::Rectangle(rectangle) => {
                let [width, depth] =
                    [self.shape_value("width", &rectangle.width), self.shape_value("depth", &rectangle.depth)];
                self.cuboid(Vec3::ZERO, vec3(width.value.x, 0.0, depth.value.x));
                self.length("Shape width", &width, 0, Vec3::ZERO, Vec3::X * -0.5);
                self.length("Shape depth", &depth, 0, Vec3::ZERO, Vec3::Z * -0.5);
            }
            Shape::Circle(circle) => {
                let radius = self.radius("Shape radius", &circle.radius);
                let (inner, degrees) = self.hole_and_arc(Some(&circle.inner_radius), &circle.arc, radius);
                self.sector(Vec3::ZERO, [inner, radius], degrees);
            }
            Shape::Sphere(ball) | Shape::Hemisphere(ball) => {
                let radius = self.radius("Shape radius", &ball.radius);
                let lowest = if matches!(shape, Shape::Sphere(_)) { 180.0 } else { 90.0 };
                let [one, other] =
                    [&ball.min_angle, &ball.max_angle].map(|own| self.read(&[], own).value.x.min(lowest));
                let [degrees, thickness] = [&ball.arc, &ball.thickness].map(|own| self.read(&[], own).value.x);
                for radius in [radius, radius * (1.0 - thickness)].into_iter().filter(|&radius| radius > 0.0) {
                    self.ball_part(radius, [one.min(other), one.max(other)], degrees);
                }
            }
            Shape::Box(cuboid) => self.box_size("Shape size", &self.shape_value("size", &cuboid.size)),
            Shape::Cylinder(cylinder) => {
                let (radius, height) =
                    (self.radius("Shape radius", &cylinder.radius), self.shape_value("height", &cylinder.height));
                let (inner, degrees) = self.hole_and_arc(Some(&cylinder.inner_radius), &cylinder.arc, radius);
                let top = Vec3::Y * height.value.x / 2.0;
                self.sector(top, [inner, radius], degrees);
                self.sector(-top, [inner, radius], degrees);
                for side in quarters(degrees) {
                    self.line([side * radius + top, side * radius - top]);
                }
                self.length("Shape height", &height, 0, Vec3::ZERO, Vec3::Y * -0.5);
            }
            Shape::Torus(torus) => {
                let (radius, tube) =
                    (self.radius("Shape radius", &torus.radius), self.shape_value("tube_radius", &torus.tube_radius));
                let (_, degrees) = self.hole_and_arc(None, &torus.arc, radius + tube.value.x);
                self.circle(Vec3::ZERO, radius + tube.value.x, degrees);
                self.circle(Vec3::ZERO, radius - tube.value.x, degrees);
                for side in quarters(degrees) {
                    self.line(arc(side * radius, side * tube.value.x, Vec3::Y * tube.value.x, 360.0));
                }
                self.length("Shape tube radius", &tube, 0, Vec3::NEG_X * radius, Vec3::NEG_X);
            }
            Shape::Mesh(mesh) => {
                let size = self.shape_value("size", &mesh.size);
                let (low, high) = mesh_bounds(embedded).unwrap_or((Vec3::splat(-0.5), Vec3::splat(0.5)));
                self.cuboid((low + high) / 2.0 * size.value.x, (high - low) * size.value.x);
                self.length("Shape size", &size, 0, Vec3::ZERO, Vec3::X * low.x.min(-0.1));
            }
            Shape::Image(image) => {
                let width = self.shape_value("width", &image.width);
                self.cuboid(Vec3::ZERO, vec3(1.0, image_height(embedded).unwrap_or(1.0), 0.0) * width.value.x);
                self.length("Shape width", &width, 0, Vec3::ZERO, Vec3::X * -0.5);
            }
            Shape::Point(_) => {}
        }
        self.space = emitter_space;
    }
}

fn mesh_bounds(embedded: Option<&Shape>) -> Option<(Vec3, Vec3)> {
    let Shape::Mesh(shape) = embedded? else { return None };
    let Asset::Mesh(mesh) = &shape.mesh else { return None };
    let points = mesh.positions().iter().step_by(mesh.positions().len().div_ceil(MESH_SAMPLES));
    points
        .map(|&point| (Vec3::from(point), Vec3::from(point)))
        .reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))
}

/// An image shape's height over its width.
fn image_height(embedded: Option<&Shape>) -> Option<f32> {
    let Shape::Image(shape) = embedded? else { return None };
    let Asset::Stencil(stencil) = &shape.image else { return None };
    Some(stencil.size()[1] as f32 / stencil.size()[0] as f32)
}

/// The directions that split an arc about Y into four.
fn quarters(degrees: f32) -> impl Iterator<Item = Vec3> {
    (0..=4).map(move |quarter| Quat::from_rotation_y(degrees.to_radians() * quarter as f32 / 4.0) * Vec3::X)
}
