//! Godot's simple meshes, with its layout of their textures.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Vec2, Vec3};
use motefx_assets::MeshData;

use crate::error::Result;
use crate::fields::Fields;

/// More divisions than this round a mesh do not show at the size of a particle.
const MOST_SEGMENTS: i32 = 24;

/// Adds a flat face. Its corners are the top left, top right, bottom left and bottom right as it is seen from outside.
fn face(mesh: &mut MeshData, corners: [Vec3; 4], uvs: [Vec2; 4]) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(corners);
    mesh.normals.extend([(corners[2] - corners[0]).cross(corners[3] - corners[2]).normalize_or_zero(); 4]);
    mesh.uvs.extend(uvs);
    mesh.triangles.extend([[0, 2, 3], [0, 3, 1]].map(|triangle| triangle.map(|corner| first + corner)));
}

const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// The corners of a cell in a texture that is three cells wide and two high.
fn cell(index: usize) -> [Vec2; 4] {
    CORNERS.map(|corner| (corner + Vec2::new((index % 3) as f32, (index / 3) as f32)) / Vec2::new(3.0, 2.0))
}

fn rectangle(centre: Vec3, right: Vec3, up: Vec3) -> [Vec3; 4] {
    CORNERS.map(|corner| centre + right * (corner.x - 0.5) + up * (0.5 - corner.y))
}

/// `facing` is 0, 1 or 2 for X, Y or Z.
pub fn plane(size: Vec2, facing: i32, centre: Vec3) -> MeshData {
    let (right, up) = match facing {
        0 => (Vec3::NEG_Z, Vec3::Y),
        1 => (Vec3::X, Vec3::NEG_Z),
        _ => (Vec3::X, Vec3::Y),
    };
    let mut mesh = MeshData::default();
    face(&mut mesh, rectangle(centre, right * size.x, up * size.y), CORNERS);
    mesh
}

pub fn cuboid(size: Vec3) -> MeshData {
    let ([x, y, z], mut mesh) = (Vec3::AXES, MeshData::default());
    for (index, (right, up)) in [(x, y), (-z, y), (-x, y), (z, y), (-x, z), (x, z)].into_iter().enumerate() {
        face(&mut mesh, rectangle(right.cross(up) * size / 2.0, right * size, up * size), cell(index));
    }
    mesh
}

/// `apex` is how far across its ridge is, from 0 to 1.
pub fn prism(size: Vec3, apex: f32) -> MeshData {
    let at = |x: f32, y: f32, z: f32| (Vec3::new(x, y, z) - 0.5) * size;
    let (front, back, mut mesh) = (at(apex, 1.0, 1.0), at(apex, 1.0, 0.0), MeshData::default());
    let pointed = |index, across: f32| {
        let [left, right, bottom_left, bottom_right] = cell(index);
        [left.lerp(right, across), left.lerp(right, across), bottom_left, bottom_right]
    };
    let [near_left, near_right, far_left, far_right] = CORNERS.map(|corner| at(corner.x, 0.0, 1.0 - corner.y));
    face(&mut mesh, [front, front, near_left, near_right], pointed(0, apex));
    face(&mut mesh, [front, back, near_right, far_right], cell(1));
    face(&mut mesh, [back, back, far_right, far_left], pointed(2, 1.0 - apex));
    face(&mut mesh, [back, front, far_left, near_left], cell(3));
    face(&mut mesh, [near_left, near_right, far_left, far_right], cell(5));
    mesh
}

/// One circle of a round mesh: its radius and height, its normal outwards and upwards, and its V.
type Circle = (Vec2, Vec2, f32);

/// Adds the surface through circles that run down its outside. U starts at +Z.
fn lathe(mesh: &mut MeshData, circles: impl IntoIterator<Item = Circle>, segments: u32) {
    for (row, (place, normal, v)) in circles.into_iter().enumerate() {
        for step in 0..=segments {
            let (u, here) = (step as f32 / segments as f32, mesh.positions.len() as u32);
            let (x, z) = (u * TAU).sin_cos();
            let turned = |flat: Vec2| Vec3::new(flat.x * x, flat.y, flat.x * z);
            mesh.positions.push(turned(place));
            mesh.normals.push(turned(normal));
            mesh.uvs.push(Vec2::new(u, v));
            if row > 0 && step > 0 {
                let above = here - segments - 1;
                mesh.triangles.extend([[above - 1, here - 1, here], [above - 1, here, above]]);
            }
        }
    }
}

fn segments(mesh: &Fields, key: &str) -> Result<u32> {
    Ok(mesh.whole(key, MOST_SEGMENTS)?.clamp(3, MOST_SEGMENTS) as u32)
}

/// Each share from 0 to 1, in this many steps.
fn shares(steps: i32) -> impl Iterator<Item = f32> {
    (0..=steps).map(move |step| step as f32 / steps as f32)
}

/// The unit vector at an angle down from the top.
fn from_top(radians: f32) -> Vec2 {
    radians.sin_cos().into()
}

pub fn sphere(fields: &Fields) -> Result<MeshData> {
    let is_half = fields.flag("is_hemisphere", false)?;
    let radii =
        Vec2::new(fields.number("radius", 0.5)?, fields.number("height", 1.0)? * if is_half { 1.0 } else { 0.5 });
    let circle = |v: f32| match from_top(v * PI) {
        unit if is_half && unit.y < -1e-6 => (Vec2::X * unit * radii, Vec2::NEG_Y, v),
        unit => (unit * radii, unit * Vec2::new(radii.y, radii.x), v),
    };
    let (rows, mut mesh) = (fields.whole("rings", 32)?.clamp(1, MOST_SEGMENTS / 2 - 1) + 1, MeshData::default());
    lathe(&mut mesh, shares(rows).map(circle), segments(fields, "radial_segments")?);
    Ok(mesh)
}

pub fn cylinder(fields: &Fields) -> Result<MeshData> {
    let (half, segments) = (fields.number("height", 2.0)? / 2.0, segments(fields, "radial_segments")?);
    let (top, bottom) =
        (Vec2::new(fields.number("top_radius", 0.5)?, half), Vec2::new(fields.number("bottom_radius", 0.5)?, -half));
    let (outward, mut mesh) = ((bottom - top).perp(), MeshData::default());
    lathe(&mut mesh, [(top, outward, 0.0), (bottom, outward, 0.5)], segments);
    for (key, rim, side) in [("cap_top", top, 1.0), ("cap_bottom", bottom, -1.0)] {
        if fields.flag(key, true)? && rim.x > 0.0 {
            let (first, ends) =
                (mesh.positions.len(), if side > 0.0 { [rim * Vec2::Y, rim] } else { [rim, rim * Vec2::Y] });
            lathe(&mut mesh, ends.map(|place| (place, Vec2::Y * side, 0.0)), segments);
            // The caps are two discs in the lower half of the texture.
            for (uv, place) in mesh.uvs[first..].iter_mut().zip(&mesh.positions[first..]) {
                *uv = Vec2::new(0.5 - 0.25 * side, 0.75) + Vec2::new(place.x, place.z * side) / (4.0 * rim.x);
            }
        }
    }
    Ok(mesh)
}

pub fn capsule(fields: &Fields) -> Result<MeshData> {
    let radius = fields.number("radius", 0.5)?;
    // Godot 3 gives the length of the straight part, and lays it along Z.
    let straight = fields.number("mid_height", fields.number("height", 2.0)? - 2.0 * radius)?;
    let end = |first_angle: f32, height: f32, first_v: f32| {
        shares(MOST_SEGMENTS / 4).map(move |share| {
            let unit = from_top(first_angle + share * FRAC_PI_2);
            (unit * radius + Vec2::Y * height, unit, first_v + share / 3.0)
        })
    };
    let circles = end(0.0, straight / 2.0, 0.0).chain(end(FRAC_PI_2, -straight / 2.0, 2.0 / 3.0));
    let mut mesh = MeshData::default();
    lathe(&mut mesh, circles, segments(fields, "radial_segments")?);
    Ok(mesh.transformed(if fields.has("mid_height") {
        Affine3A::from_rotation_x(FRAC_PI_2)
    } else {
        Affine3A::from_rotation_y(PI)
    }))
}

pub fn torus(fields: &Fields) -> Result<MeshData> {
    let (inner, outer) = (fields.number("inner_radius", 0.5)?, fields.number("outer_radius", 1.0)?);
    let circle = |v: f32| {
        let unit = from_top(v * TAU - FRAC_PI_2);
        (Vec2::X * inner.midpoint(outer) + unit * (outer - inner).abs() / 2.0, unit, v)
    };
    let (rows, mut mesh) = (fields.whole("ring_segments", 32)?.clamp(3, MOST_SEGMENTS / 2), MeshData::default());
    lathe(&mut mesh, shares(rows).map(circle), segments(fields, "rings")?);
    Ok(mesh.transformed(Affine3A::from_rotation_y(PI)))
}
