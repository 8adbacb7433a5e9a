//! Rings as quads. `ring` in the shaders' quad.wgsl puts their vertices in the same places.

use glam::{Vec2, Vec3, Vec4};
use motefx_shader::{DetailRow, linear_from_srgb};

use super::Triangles;
use super::paint::{Paint, Style, row};
use crate::Detail;

/// `axes` are the particle's own, each as long as its size along it.
pub(super) fn add_ring(
    (position, axes): (Vec3, [Vec3; 3]),
    segments: u32,
    details: &[Detail],
    (paint, style): (&Paint<'_>, &Style),
    out: &mut Triangles,
) {
    let [edges, form, angles] =
        [DetailRow::RingEdges, DetailRow::Form, DetailRow::RingAngles].map(|own| row(details, own, 0));
    // Each circle is a radius and a height.
    let (inner, outer) = (Vec2::new(edges.x, edges.y), Vec2::new(edges.z, edges.w));
    let circles = [inner, inner.lerp(outer, form.x) + Vec2::new(form.y, form.z), outer];
    let colors = [0, 1, 2].map(|circle| {
        let color = row(details, DetailRow::RingColors, circle).clamp(Vec4::ZERO, Vec4::ONE);
        color.truncate().map(linear_from_srgb).extend(color.w)
    });
    let spoke = |segment: u32| {
        let u = segment as f32 / segments as f32;
        let (sine, cosine) = libm::sincosf((angles.x + (angles.y - angles.x) * u).to_radians());
        let faded = |share: f32, fade: f32| if fade > 0.0 { (angles.y - angles.x).abs() * share / fade } else { 1.0 };
        let alpha = faded(u, angles.z).min(faded(1.0 - u, angles.w)).min(1.0);
        [0, 1, 2].map(|circle| {
            let place =
                position + (axes[1] * cosine - axes[0] * sine) * circles[circle].x + axes[2] * circles[circle].y;
            let mut vertex = paint.vertex(place, [u, 1.0 - 0.5 * circle as f32], style);
            vertex.color = (Vec4::from(vertex.color) * colors[circle] * Vec4::new(1.0, 1.0, 1.0, alpha)).into();
            vertex
        })
    };
    let mut last = spoke(0);
    for segment in 1..=segments {
        let next = spoke(segment);
        for band in 0..2 {
            out.add_quad([next[band + 1], next[band], last[band + 1], last[band]]);
        }
        last = next;
    }
}
