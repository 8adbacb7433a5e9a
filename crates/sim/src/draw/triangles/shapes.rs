//! Where the corners of each kind of record are. The renderer's vertex shaders put them in the same places.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use motefx_effect::model::{Facing, Sizing};

use super::lens::unit_or;
use super::paint::Paint;
use super::{Lens, Triangles};
use crate::{Batch, Detail, DrawData, Geometry, Particle, Shading, StripPoint};

const CORNERS: [Vec2; 4] = [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.5)];
const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
const NO_DETAIL: Detail = Detail { orientation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], age: 0.0 };
/// Neighbouring pieces of a strip share an edge unless the cosine of their turn is below this.
const SHARPEST_JOIN: f32 = -0.2;
/// How many coinciding points are looked past for a strip's direction.
const LOOKAHEAD: usize = 4;

pub(super) fn expand(data: &DrawData, batch: &Batch, paint: &Paint<'_>, out: &mut Triangles) {
    let (geometry, records) = (&batch.layer().geometry, batch.records.start as usize..batch.records.end as usize);
    if let Geometry::Strip { face_camera } = geometry {
        let normal = (!face_camera).then(|| batch.shading.normal.into());
        for strip in data.strip_points()[records].split_inclusive(|point| point.ends & StripPoint::LAST != 0) {
            add_strip(strip, normal, paint, out);
        }
        return;
    }
    let details = batch.first_detail.map_or(&[][..], |first| &data.details()[first as usize..]);
    for (index, particle) in data.particles()[records].iter().enumerate() {
        let detail = details.get(index).unwrap_or(&NO_DETAIL);
        let coat = paint.coat(particle.color, particle.life, paint.frame_number(particle.frame));
        if let Geometry::Mesh { mesh, .. } = geometry {
            let (turn, size) = (Quat::from_array(detail.orientation), Vec3::from(detail.scale) * particle.size);
            let place = |own: [f32; 3]| Vec3::from(particle.position) + turn * (Vec3::from(own) * size);
            let vertices = mesh.positions().iter().zip(mesh.uvs());
            out.add(vertices.map(|(&own, &uv)| paint.vertex(place(own), uv, &coat)), mesh.indices());
        } else {
            let places = quad(geometry, particle, detail, &batch.shading, paint.lens);
            let mut corners = [0, 1, 2, 3].map(|corner| paint.vertex(places[corner], CORNER_UVS[corner], &coat));
            if matches!(geometry, Geometry::Line) {
                (corners[0].color[3], corners[1].color[3]) = (0.0, 0.0);
            }
            out.add_quad(corners);
        }
    }
}

fn quad(geometry: &Geometry, particle: &Particle, detail: &Detail, shading: &Shading, lens: &Lens) -> [Vec3; 4] {
    let (position, along) = (Vec3::from(particle.position), Vec3::from_slice(&detail.orientation));
    let mut size = Vec2::from_slice(&detail.scale) * particle.size;
    let (mut right, mut up, mut origin, mut rotation) = (lens.right, lens.up, Vec2::ZERO, particle.rotation);
    match *geometry {
        Geometry::Line => return line(position, position - along * shading.stretch, lens),
        Geometry::Sprite { sizing: Sizing::Pixels, .. } => size *= lens.metres_per_pixel(position),
        Geometry::Sprite { pixels, .. } => {
            let [least, most] = pixels.map(|pixels| pixels * lens.metres_per_pixel(position));
            size = size.map(|side| if side == 0.0 { 0.0 } else { side.abs().max(least).min(most).copysign(side) });
        }
        Geometry::Billboard { facing, pivot } => {
            (origin, size.y) = (pivot.into(), size.y / shading.aspect);
            if facing == Facing::Velocity {
                size.y += along.length() * shading.stretch;
            }
            if matches!(facing, Facing::Velocity | Facing::Axis) {
                up = unit_or(along, lens.up);
                right = unit_or(up.cross(lens.toward(position)), unit_or(lens.up.cross(up), lens.right));
            } else if facing == Facing::Plane {
                let turn = Quat::from_array(detail.orientation);
                (right, up) = (turn * Vec3::X, turn * Vec3::Y);
            }
        }
        _ => (size, rotation) = (Vec2::splat(lens.metres_per_pixel(position)), 0),
    }
    let (sine, cosine) = libm::sincosf(f32::from(rotation) * (TAU / 65536.0));
    let (across, upward) = ((right * cosine + up * sine) * size.x, (up * cosine - right * sine) * size.y);
    CORNERS.map(|corner| position + across * (corner.x - origin.x) + upward * (corner.y - origin.y))
}

/// One pixel wide, and half a pixel longer at each end.
fn line(head: Vec3, tail: Vec3, lens: &Lens) -> [Vec3; 4] {
    let along = lens.across_screen(tail, head);
    CORNERS.map(|corner| {
        let end = if corner.y > 0.0 { head } else { tail };
        end + (along * corner.y + lens.right_of(along) * corner.x) * lens.metres_per_pixel(end)
    })
}

/// A quad for each piece. Without a `normal` it faces the camera.
fn add_strip(points: &[StripPoint], normal: Option<Vec3>, paint: &Paint<'_>, out: &mut Triangles) {
    for start in 0..points.len() - 1 {
        let (first, second) = (&points[start], &points[start + 1]);
        let Some(along) = direction(first, [second]) else { continue };
        let before = direction(first, points[..start].iter().rev()).map(|back| -back);
        let after = direction(second, &points[start + 2..]);
        let [near, far] = [(first, before), (second, after)].map(|(point, beyond)| {
            let position = Vec3::from(point.position);
            let facing = normal.unwrap_or_else(|| paint.lens.toward(position));
            // Both pieces at a join reach the same side vector, so there is no crack. A hairpin is left open
            // instead, since a shared edge would pinch or twist it.
            let own = unit_or(facing.cross(along), paint.lens.up);
            let other = beyond.map_or(own, |beyond| unit_or(facing.cross(beyond), own));
            let side = if own.dot(other) > SHARPEST_JOIN { (own + other).normalize() } else { own };
            let (half, coat) =
                (side * point.width.abs() * 0.5, paint.coat(point.color, point.life, first.frame.into()));
            [paint.vertex(position - half, [point.u, 1.0], &coat), paint.vertex(position + half, [point.u, 0.0], &coat)]
        });
        out.add_quad([near[0], far[0], near[1], far[1]]);
    }
}

/// The unit vector to the first of `others` that rounding can tell apart from `from`.
fn direction<'a>(from: &StripPoint, others: impl IntoIterator<Item = &'a StripPoint>) -> Option<Vec3> {
    let here = Vec3::from(from.position);
    let mut steps = others.into_iter().take(LOOKAHEAD).map(|point| Vec3::from(point.position) - here);
    steps.find(|step| step.length_squared() > 1e-13 * here.length_squared() + 1e-20)?.try_normalize()
}
