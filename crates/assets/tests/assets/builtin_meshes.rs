//! The built-in meshes against geometry.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;
use motefx_assets::{BUILTIN_MESHES, Loader};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Mesh};

fn builtin(name: &str) -> Arc<Mesh> {
    match Loader::new(&[], ".").load(&Asset::builtin(name), Kind::Mesh) {
        Ok(Asset::Mesh(mesh)) => mesh,
        other => panic!("{name}: {other:?}"),
    }
}

fn triangles(mesh: &Mesh, of: &[[f32; 3]]) -> Vec<[Vec3; 3]> {
    mesh.indices().as_chunks().0.iter().map(|triangle| triangle.map(|index| of[index as usize].into())).collect()
}

#[test]
fn each_is_centred_and_one_unit_long_with_normals_that_face_front() {
    for name in BUILTIN_MESHES {
        let mesh = builtin(name);
        let points = || mesh.positions().iter().copied().map(Vec3::from);
        let (low, high) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
        assert!((low + high).length() < 1e-5 && ((high - low).max_element() - 1.0).abs() < 1e-5, "{name}");
        for ([a, b, c], normals) in triangles(&mesh, mesh.positions()).into_iter().zip(triangles(&mesh, mesh.normals()))
        {
            let face = (b - a).cross(c - a).normalize();
            assert!(normals.iter().all(|normal| normal.is_normalized() && normal.dot(face) > 0.85), "{name}");
        }
        for axis in 0..2 {
            let along = || mesh.uvs().iter().map(|uv| uv[axis]);
            assert!(along().fold(1.0, f32::min) == 0.0 && along().fold(0.0, f32::max) == 1.0, "{name}");
        }
    }
}

#[test]
fn solids_are_closed_and_hold_their_volume() {
    let solids = [
        ("cube", 1.0..1.0),
        ("sphere", PI / 6.0..PI / 6.0),
        ("cone", PI / 12.0..PI / 12.0),
        ("cylinder", PI / 4.0..PI / 4.0),
        ("octahedron", 1.0 / 6.0..1.0 / 6.0),
        ("tetrahedron", 0.117_85..0.117_85),
        ("torus", 0.11..2.0 * PI * PI * 0.375 * 0.125 * 0.125),
        ("rock", 0.2..0.6),
        ("shard", 0.005..0.05),
        ("crystal", 0.02..0.1),
        ("coin", 0.05..0.1),
    ];
    for (name, expected) in solids {
        let mesh = builtin(name);
        let faces = triangles(&mesh, mesh.positions());
        let opening: Vec3 = faces.iter().map(|&[a, b, c]| (b - a).cross(c - a)).sum();
        let volume: f32 = faces.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!(opening.length() < 1e-4, "{name} has a hole");
        assert!((expected.start * 0.97..expected.end * 1.001).contains(&volume), "{name} holds {volume}");
    }
}

#[test]
fn a_texture_is_upright_and_unmirrored_from_the_front() {
    let quad = builtin("quad");
    for (&[x, y, _], &uv) in quad.positions().iter().zip(quad.uvs()) {
        assert_eq!(uv, [x + 0.5, 0.5 - y]);
    }
    assert_eq!(quad.normals()[0], [0.0, 0.0, 1.0]);
}
