//! Where the corners of each kind of record are. The vertex shaders put them in the same places.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};
use motefx_effect::model::{Facing, Sizing};

use super::lens::unit_or;
use super::paint::Paint;
use super::path::Path;
use super::ring::add_ring;
use super::strips::add_strip;
use super::{Lens, Triangles, Vertex};
use crate::{Batch, Detail, DrawData, Geometry, Particle, PlayError, Shading, StripPoint};

const CORNERS: [Vec2; 4] = [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.5)];
const CORNER_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
const NO_DETAIL: Detail = Detail { orientation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], age: 0.0 };

pub(super) fn expand(data: &DrawData, batch: &Batch, paint: &Paint<'_>, out: &mut Triangles) -> Result<(), PlayError> {
    let (geometry, records) = (&batch.layer().geometry, batch.records.start as usize..batch.records.end as usize);
    let details = batch.first_detail.map_or(&[][..], |first| &data.details()[first as usize..]);
    let plan = &batch.program.layer_plans[batch.layer_index];
    let stride = plan.details;
    if let (Geometry::Strip { face_camera }, Some(plan)) = (geometry, plan.form.strip()) {
        let (normal, mut first) = ((!face_camera).then(|| batch.shading.normal.into()), 0);
        for points in data.strip_points()[records].split_inclusive(|point| point.ends & StripPoint::LAST != 0) {
            let path = Path { points, details: &details[first * stride..], stride, plan, normal, lens: paint.lens };
            add_strip(&path, paint, out)?;
            first += points.len();
        }
        return Ok(());
    }
    let trimmer = super::trim::Trimmer::new(batch);
    let is_detailed = plan.form.has_details();
    for (index, particle) in data.particles()[records].iter().enumerate() {
        let details = &details[index * stride..][..stride];
        let (detail, style) =
            (if is_detailed { &details[0] } else { &NO_DETAIL }, paint.particle_style(particle, details));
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
        } else if let &Geometry::Ring { facing, segments, .. } = geometry {
            let ([right, up], size) =
                (facing_axes(facing, particle, detail, paint.lens), Vec3::from(detail.scale) * particle.size);
            let (sine, cosine) = sine_cosine(particle.rotation);
            let axes = [
                (right * cosine + up * sine) * size.x,
                (up * cosine - right * sine) * size.y,
                right.cross(up) * size.z,
            ];
            add_ring((particle.position.into(), axes), segments, details, (paint, &style), out);
        } else {
            let places = quad(geometry, particle, detail, &batch.shading, paint.lens);
            if trimmer.as_ref().is_some_and(|own| own.add((particle, details), places, (paint, &style), out)) {
                continue;
            }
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
    let (mut stretch, mut places) = ((Vec3::ZERO, 0.0), CORNERS);
    match *geometry {
        Geometry::Line => return line(position, position - along * shading.stretch, lens),
        Geometry::Sprite { sizing: Sizing::Pixels, .. } => size *= lens.metres_per_pixel(position),
        Geometry::Sprite { pixels, .. } => {
            let [least, most] = pixels.map(|pixels| pixels * lens.metres_per_pixel(position));
            size = size.map(|side| if side == 0.0 { 0.0 } else { side.abs().max(least).min(most).copysign(side) });
        }
        Geometry::Billboard { facing, pivot, corners, screen_sizes } => {
            (origin, size.y, places) = (pivot.into(), size.y / shading.aspect, corners.map(Vec2::from));
            [right, up] = facing_axes(facing, particle, detail, lens);
            if facing == Facing::Velocity {
                stretch = (unit_or(along, lens.up), along.length() * shading.stretch);
            }
            if let Some(shares) = screen_sizes {
                let [least, most] = shares.map(|share| share * lens.height_pixels * lens.metres_per_pixel(position));
                let longer = size.abs().max_element().max(1e-20);
                size *= longer.max(least).min(most) / longer;
            }
        }
        Geometry::Point => (size, rotation) = (Vec2::splat(lens.metres_per_pixel(position)), 0),
        Geometry::Strip { .. } | Geometry::Mesh { .. } | Geometry::Ring { .. } => {}
    }
    let (sine, cosine) = sine_cosine(rotation);
    let across = (right * cosine + up * sine) * size.x;
    let upward = (up * cosine - right * sine) * size.y + (stretch.0 * cosine - right * sine) * stretch.1;
    places.map(|corner| position + across * (corner.x - origin.x) + upward * (corner.y - origin.y))
}

fn sine_cosine(rotation: u16) -> (f32, f32) {
    libm::sincosf(f32::from(rotation) * (TAU / 65536.0))
}

/// A particle's own X and Y, before its rotation.
fn facing_axes(facing: Facing, particle: &Particle, detail: &Detail, lens: &Lens) -> [Vec3; 2] {
    let turned = || [Vec3::X, Vec3::Y].map(|axis| Quat::from_array(detail.orientation) * axis);
    let heading = || unit_or(Vec3::from_slice(&detail.orientation), lens.up);
    match facing {
        Facing::Camera => [lens.right, lens.up],
        // The quad itself faces the camera, so that only its stretch is foreshortened.
        Facing::Velocity | Facing::CameraPosition => {
            let toward = lens.toward(particle.position.into());
            let aside = if facing == Facing::Velocity { heading() } else { lens.up }.cross(toward);
            let right = unit_or(if aside.length_squared() > 1e-10 { aside } else { lens.up.cross(toward) }, lens.right);
            [right, toward.cross(right)]
        }
        Facing::Axis | Facing::OwnAxis => {
            let (up, toward) = (heading(), lens.toward(particle.position.into()));
            [unit_or(up.cross(toward), unit_or(lens.up.cross(up), lens.right)), up]
        }
        Facing::Plane => turned(),
        Facing::CameraTilted => {
            turned().map(|own| lens.right * own.x + lens.up * own.y + lens.right.cross(lens.up) * own.z)
        }
    }
}

/// One pixel wide, and half a pixel longer at each end.
fn line(head: Vec3, tail: Vec3, lens: &Lens) -> [Vec3; 4] {
    let along = lens.across_screen(tail, head);
    CORNERS.map(|corner| {
        let end = if corner.y > 0.0 { head } else { tail };
        end + (along * corner.y + lens.right_of(along) * corner.x) * lens.metres_per_pixel(end)
    })
}
