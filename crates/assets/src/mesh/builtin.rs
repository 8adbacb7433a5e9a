//! The meshes that come with the editor. Each is centred, and one unit along its longest side.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use motefx_effect::Mesh;

use super::part::Part;

const SEGMENTS: u32 = 32;

macro_rules! meshes {
    ($($name:literal => [$($part:expr),+],)+) => {
        /// The names that follow `builtin:` for a mesh. Each is centred, and one unit along its longest side.
        pub const BUILTIN_MESHES: &[&str] = &[$($name),+];

        pub(crate) fn builtin(name: &str) -> Option<Result<Mesh, String>> {
            match name {
                $($name => Some(fitted([$($part),+])),)+
                _ => None,
            }
        }
    };
}

meshes! {
    "cube" => [side(Vec3::X, Vec3::Y), side(-Vec3::X, Vec3::Y), side(Vec3::Z, Vec3::Y), side(-Vec3::Z, Vec3::Y),
               side(Vec3::X, Vec3::Z), side(Vec3::X, -Vec3::Z)],
    "sphere" => [arc(16, PI, 0.0, 0.5)],
    "hemisphere" => [arc(8, PI / 2.0, 0.0, 0.5)],
    "cone" => [wall([0.0, 0.5], [0.5, -0.5]), lid([0.5, -0.5], [0.0, -0.5])],
    "cylinder" => [lid([0.0, 0.5], [0.5, 0.5]), wall([0.5, 0.5], [0.5, -0.5]), lid([0.5, -0.5], [0.0, -0.5])],
    "tube" => [wall([0.5, 0.5], [0.5, -0.5])],
    "funnel" => [wall([0.5, 0.5], [0.1, -0.5])],
    "torus" => [arc(12, TAU, 0.375, 0.125)],
    "ring" => [wall([0.3, 0.0], [0.5, 0.0])],
    "disc" => [lid([0.0, 0.0], [0.5, 0.0])],
    "plane" => [side(Vec3::X, -Vec3::Z)],
    "quad" => [side(Vec3::X, Vec3::Y)],
    "tetrahedron" => [spindle(3, &[[0.0, 0.816_497], [0.577_350, 0.0], [0.0, 0.0]], 0.0)],
    "octahedron" => [spindle(4, &[[0.0, 0.5], [0.5, 0.0], [0.0, -0.5]], 0.0)],
    "rock" => [spindle(7, &[[0.0, 0.4], [0.3, 0.33], [0.5, 0.08], [0.44, -0.2], [0.22, -0.36], [0.0, -0.38]], 0.17)],
    "shard" => [spindle(4, &[[0.0, 0.5], [0.15, -0.15], [0.0, -0.5]], 0.13)],
    "crystal" => [spindle(6, &[[0.0, 0.5], [0.18, 0.26], [0.15, -0.3], [0.0, -0.5]], 0.0)],
    "coin" => [lid([0.0, 0.035], [0.41, 0.035]), wall([0.41, 0.035], [0.43, 0.06]), wall([0.43, 0.06], [0.5, 0.06]),
               wall([0.5, 0.06], [0.5, -0.06]), wall([0.5, -0.06], [0.43, -0.06]), wall([0.43, -0.06], [0.41, -0.035]),
               lid([0.41, -0.035], [0.0, -0.035])],
    "leaf" => [leaf()],
}

fn fitted<const N: usize>(parts: [Part; N]) -> Result<Mesh, String> {
    let mut whole = Part::default();
    parts.into_iter().try_for_each(|part| whole.append(part))?;
    let (low, high) = whole.bounds();
    whole.positions.iter_mut().for_each(|point| *point = (*point - low.midpoint(high)) / (high - low).max_element());
    whole.into_mesh()
}

/// The system's sine differs between platforms, and a mesh that emits decides where particles are born.
fn sin_cos(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    vec2(sin, cos)
}

/// A point given as a radius and a height, turned about Y by a share of a full turn. The seam is at the back.
fn turned(point: Vec2, share: f32) -> Vec3 {
    let around = sin_cos(share.fract() * TAU) * -point.x;
    vec3(around.x, point.y, around.y)
}

/// A sheet whose front is the side from which U runs to the right and V runs down.
fn grid(columns: u32, rows: u32, place: impl Fn(Vec2) -> Vec3) -> Part {
    let shares = |count: u32| (0..=count).map(move |step| step as f32 / count as f32);
    let uvs: Vec<_> = shares(rows).flat_map(|v| shares(columns).map(move |u| vec2(u, v))).collect();
    let mut part = Part { positions: uvs.iter().copied().map(place).collect(), uvs, ..Part::default() };
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let halves = cells.flat_map(|at| [[at, at + columns + 1, at + columns + 2], [at, at + columns + 2, at + 1]]);
    part.triangles = halves.filter(|&triangle| part.face(triangle).length() > 1e-6).collect();
    part
}

/// The face of a unit cube that is seen with these directions to the right and up.
fn side(right: Vec3, up: Vec3) -> Part {
    grid(1, 1, |uv| right * (uv.x - 0.5) + up * (0.5 - uv.y) + right.cross(up) * 0.5)
}

/// A surface of revolution, with U around it. `profile` gives a point and its normal, as a radius and a height, at V.
fn lathe(rows: u32, profile: impl Fn(f32) -> (Vec2, Vec2)) -> Part {
    let mut part = grid(SEGMENTS, rows, |uv| turned(profile(uv.y).0, uv.x));
    part.normals = part.uvs.iter().map(|uv| turned(profile(uv.y).1, uv.x)).collect();
    part
}

fn arc(rows: u32, radians: f32, middle: f32, radius: f32) -> Part {
    lathe(rows, |v| (Vec2::X * middle + sin_cos(v * radians) * radius, sin_cos(v * radians)))
}

fn wall(from: [f32; 2], to: [f32; 2]) -> Part {
    let (from, to) = (Vec2::from(from), Vec2::from(to));
    // A texture bends at the diagonals of a tapering quad, and less so on short ones.
    let rows = if (from.x - to.x).abs() > 0.1 { 4 } else { 1 };
    lathe(rows, |v| (from.lerp(to, v), (to - from).perp()))
}

/// A flat disc with the texture laid on it.
fn lid(from: [f32; 2], to: [f32; 2]) -> Part {
    let (from, to) = (Vec2::from(from), Vec2::from(to));
    let mut part = lathe(1, |v| (from.lerp(to, v), (to - from).perp()));
    part.project_uvs();
    part
}

/// A closed, flat-faced solid through rings of a radius and a height, with its corners moved by up to `roughness`.
fn spindle(sides: u32, rings: &[[f32; 2]], roughness: f32) -> Part {
    let rows = rings.len() as u32 - 1;
    let smooth = grid(sides, rows, |uv| {
        let ring = Vec2::from(rings[(uv.y * rows as f32).round() as usize]);
        let point = turned(ring, uv.x);
        let scramble = |axis: Vec3| sin_cos(point.dot(axis) * 37.0).x;
        let offset = vec3(scramble(vec3(1.0, 2.3, 3.1)), scramble(vec3(2.9, 1.1, 1.7)), scramble(vec3(1.3, 3.7, 0.7)));
        point + offset * roughness * ring.x
    });
    let corners = || smooth.triangles.as_flattened().iter().map(|&index| index as usize);
    Part {
        positions: corners().map(|index| smooth.positions[index]).collect(),
        uvs: corners().map(|index| smooth.uvs[index]).collect(),
        triangles: (0..smooth.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect(),
        ..Part::default()
    }
}

/// A pointed blade that stands along Y, folded at its midrib and curled along its length.
fn leaf() -> Part {
    let mut blade = grid(2, 8, |uv| {
        let x = (uv.x - 0.5) * 0.56 * sin_cos(PI * uv.y * (0.6 + 0.4 * uv.y)).x;
        vec3(x, 0.5 - uv.y, 0.35 * x.abs() - 0.4 * (uv.y - 0.5) * (uv.y - 0.5))
    });
    blade.project_uvs();
    blade
}
