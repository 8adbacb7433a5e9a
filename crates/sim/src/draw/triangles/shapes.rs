//! Where the corners of each kind of record are. The vertex shaders put them in the same places.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};
use motefx_effect::model::{Facing, Sizing};

use super::lens::unit_or;
use super::paint::Paint;
use super::strips::Strip;
use super::{Lens, Triangles, Vertex};
use crate::{Batch, Detail, DrawData, Geometry, Particle, PlayError, Shading, StripPoint};

const CORNERS: [Vec2; 4] = [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.5)];
const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
const NO_DETAIL: Detail = Detail { orientation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], age: 0.0 };

pub(super) fn expand(data: &DrawData, batch: &Batch, paint: &Paint<'_>, out: &mut Triangles) -> Result<(), PlayError> {
    let (geometry, records) = (&batch.layer().geometry, batch.records.start as usize..batch.records.end as usize);
    let details = batch.first_detail.map_or(&[][..], |first| &data.details()[first as usize..]);
    if let Geometry::Strip { face_camera } = geometry {
        let (normal, mut first) = ((!face_camera).then(|| batch.shading.normal.into()), 0);
        let tint = batch.program.layer_plans[batch.layer_index].form.strip().and_then(|strip| strip.fine_tint.as_ref());
        for points in data.strip_points()[records].split_inclusive(|point| point.ends & StripPoint::LAST != 0) {
            Strip { points, normal, tint: tint.map(|tint| (&tint.min, &details[first..])) }.add_to(paint, out)?;
            first += points.len();
        }
        return Ok(());
    }
    for (index, particle) in data.particles()[records].iter().enumerate() {
        let detail = details.get(index).unwrap_or(&NO_DETAIL);
        let style = paint.particle_style(particle);
        if let Geometry::Mesh { mesh, .. } = geometry {
            let (turn, size) = (Quat::from_array(detail.orientation), Vec3::from(detail.scale) * particle.size);
            let first = out.vertices.len() as u32;
            out.vertices.extend(mesh.positions().iter().zip(mesh.uvs()).enumerate().map(|(index, (&own, &uv))| {
                let vertex = paint.vertex(Vec3::from(particle.position) + turn * (Vec3::from(own) * size), uv, &style);
                let tinted = |&color| (Vec4::from(vertex.color) * Vec4::from(color)).into();
                Vertex { color: mesh.colors().get(index).map_or(vertex.color, tinted), ..vertex }
            }));
            let mirrored = size.cmplt(Vec3::ZERO).bitmask().count_ones() % 2 == 1;
            let faces = mesh.indices().as_chunks::<3>().0.iter();
            let faces =
                faces.map(|&[a, b, c]| (if mirrored { [a, c, b] } else { [a, b, c] }).map(|index| first + index));
            add_faces(faces, batch.layer().shader.variant.orders_faces().then_some(paint.lens), out);
        } else {
            let places = quad(geometry, particle, detail, &batch.shading, paint.lens);
            let mut corners = [0, 1, 2, 3].map(|corner| paint.vertex(places[corner], CORNER_UVS[corner], &style));
            if matches!(geometry, Geometry::Line) {
                (corners[0].color[3], corners[1].color[3]) = (0.0, 0.0);
            }
            out.add_quad(corners);
        }
    }
    Ok(())
}

/// With a lens, those that face away from it go first.
fn add_faces(faces: impl Iterator<Item = [u32; 3]> + Clone, lens: Option<&Lens>, out: &mut Triangles) {
    let Some(lens) = lens else { return out.indices.extend(faces.flatten()) };
    let faces_camera = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|index| Vec3::from(out.vertices[index as usize].position));
        (b - a).cross(c - a).dot(lens.toward(a)) > 0.0
    };
    out.indices.extend(faces.clone().filter(|face| !faces_camera(face)).chain(faces.filter(faces_camera)).flatten());
}

fn quad(geometry: &Geometry, particle: &Particle, detail: &Detail, shading: &Shading, lens: &Lens) -> [Vec3; 4] {
    let (position, along) = (Vec3::from(particle.position), Vec3::from_slice(&detail.orientation));
    let mut size = Vec2::from_slice(&detail.scale) * particle.size;
    let (mut right, mut up, mut origin, mut rotation) = (lens.right, lens.up, Vec2::ZERO, particle.rotation);
    let mut stretch = (Vec3::ZERO, 0.0);
    match *geometry {
        Geometry::Line => return line(position, position - along * shading.stretch, lens),
        Geometry::Sprite { sizing: Sizing::Pixels, .. } => size *= lens.metres_per_pixel(position),
        Geometry::Sprite { pixels, .. } => {
            let [least, most] = pixels.map(|pixels| pixels * lens.metres_per_pixel(position));
            size = size.map(|side| if side == 0.0 { 0.0 } else { side.abs().max(least).min(most).copysign(side) });
        }
        Geometry::Billboard { facing, pivot } => {
            (origin, size.y) = (pivot.into(), size.y / shading.aspect);
            let (heading, toward) = (unit_or(along, lens.up), lens.toward(position));
            if facing == Facing::Velocity {
                // The quad itself faces the camera, so that only its stretch is foreshortened.
                let aside = heading.cross(toward);
                right = unit_or(if aside.length_squared() > 1e-10 { aside } else { lens.up.cross(toward) }, lens.right);
                (up, stretch) = (toward.cross(right), (heading, along.length() * shading.stretch));
            } else if facing == Facing::Axis {
                (up, right) = (heading, unit_or(heading.cross(toward), unit_or(lens.up.cross(heading), lens.right)));
            } else if facing == Facing::Plane {
                let turn = Quat::from_array(detail.orientation);
                (right, up) = (turn * Vec3::X, turn * Vec3::Y);
            }
        }
        Geometry::Point => (size, rotation) = (Vec2::splat(lens.metres_per_pixel(position)), 0),
        Geometry::Strip { .. } | Geometry::Mesh { .. } => {}
    }
    let (sine, cosine) = libm::sincosf(f32::from(rotation) * (TAU / 65536.0));
    let across = (right * cosine + up * sine) * size.x;
    let upward = (up * cosine - right * sine) * size.y + (stretch.0 * cosine - right * sine) * stretch.1;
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
