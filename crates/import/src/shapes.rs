//! Spawn shapes. Those with no counterpart become meshes, whose surface emits evenly by area.

use std::sync::Arc;

use glam::Vec3;
use motefx_effect::model::{Circle, Fill, MeshShape, Rectangle, Shape};
use motefx_effect::{Asset, Mesh, Value};

use crate::span::Span;

/// A point where it has no extent.
pub fn rectangle(width: f32, height: f32) -> Shape {
    if width == 0.0 && height == 0.0 {
        return Shape::Point(Default::default());
    }
    Shape::Rectangle(make!(Rectangle { width: Value::constant(width.abs()), depth: Value::constant(height.abs()) }))
}

/// A ring, or a part of one that runs anticlockwise from +X.
pub fn ring(radius: Span, arc: f32) -> Shape {
    let mut circle = make!(Circle { radius: Value::constant(radius.high), arc: Value::constant(arc.min(360.0)) });
    if radius.varies() {
        circle.inner_radius = Value::constant(radius.low);
    } else {
        circle.fill = Fill::Surface;
    }
    Shape::Circle(circle)
}

/// Triangles, each with the direction that particles leave it in. None if they cover nothing or are out of range.
pub fn surface(triangles: impl IntoIterator<Item = ([Vec3; 3], Vec3)>) -> Option<Shape> {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for ([a, b, c], normal) in triangles {
        if (b - a).cross(c - a).length() > 0.0 {
            positions.extend([a, b, c].map(|corner| corner.to_array()));
            normals.extend([normal.normalize_or(Vec3::Y).to_array(); 3]);
        }
    }
    let count = positions.len();
    let mesh = Mesh::new(positions, normals, vec![[0.0; 2]; count], (0..count as u32).collect()).ok()?;
    Some(Shape::Mesh(make!(MeshShape { mesh: Asset::Mesh(Arc::new(mesh)) })))
}

/// A width too small to see, and large enough to survive rounding at these coordinates.
fn hair(points: impl Iterator<Item = Vec3>) -> f32 {
    1e-3 * points.map(|point| point.abs().max_element()).fold(1.0, f32::max)
}

/// Segments in the XY plane that emit evenly by length. Particles leave away from the origin.
pub fn outline(segments: &[[Vec3; 2]]) -> Option<Shape> {
    let width = hair(segments.iter().flatten().copied());
    surface(segments.iter().flat_map(|&[from, to]| {
        let side = Vec3::Z.cross(to - from).normalize_or_zero() * width / 2.0;
        let outward = from + to;
        [([from - side, to - side, to + side], outward), ([from - side, to + side, from + side], outward)]
    }))
}

/// Places that are equally likely, each with the direction that particles leave it in.
pub fn points(places: &[(Vec3, Vec3)]) -> Option<Shape> {
    let width = hair(places.iter().map(|place| place.0));
    surface(places.iter().map(|&(at, normal)| ([at, at + Vec3::X * width, at + Vec3::Y * width], normal)))
}
