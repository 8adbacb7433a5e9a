//! Wavefront OBJ. Its materials are not read.

use glam::{Vec2, Vec3};
use motefx_effect::{Mesh, limits};

use super::check_count;
use super::part::Part;
use super::polygon::triangulate;
use crate::srgb;

/// Where faces come among the counts of positions, texture coordinates, normals, objects and faces.
const FACES: usize = 4;

pub(super) fn load(bytes: &[u8]) -> Result<Mesh, String> {
    // Only names and comments can be anything but ASCII, and neither is read.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let geometry = geometry_lines(&text)?;
    let options = tobj::LoadOptions { single_index: true, triangulate: false, ignore_points: true, ignore_lines: true };
    let (models, _) = tobj::load_obj_buf(&mut geometry.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| format!("the OBJ file is damaged ({error}); export it again"))?;
    let mut whole = Part::default();
    for tobj::Model { mesh, .. } in models {
        let vectors = |numbers: &[f32]| numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect::<Vec<_>>();
        let positions = vectors(&mesh.positions);
        let (mut rest, mut triangles) = (&mesh.indices[..], Vec::new());
        for &corners in &mesh.face_arities {
            triangles.extend(triangulate(rest.split_off(..corners as usize).unwrap_or_default(), &positions)?);
        }
        // The parser lists no faces if all are triangles.
        triangles.extend(rest.as_chunks::<3>().0);
        whole.append(Part {
            positions,
            normals: vectors(&mesh.normals),
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
            colors: vectors(&mesh.vertex_color).iter().map(|color| color.map(srgb::decode).extend(1.0)).collect(),
            triangles,
        })?;
    }
    whole.into_mesh()
}

/// The lines that shape the mesh, counted first so that a huge one is refused before any room is made for it.
fn geometry_lines(text: &str) -> Result<String, String> {
    let lines = || text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
    let mut counts = [0; 5];
    for line in lines() {
        let Some((counter, amount)) = cost(line) else { continue };
        counts[counter] += amount;
        check_count(counts[counter])?;
        if counter == FACES && !line.split_whitespace().skip(1).all(|corner| in_reach(corner, counts)) {
            return Err("the OBJ file is damaged (a face names data that is not there); export it again".into());
        }
    }
    Ok(lines().filter(|line| cost(line).is_some()).flat_map(|line| [line, "\n"]).collect())
}

/// Whether the indices of a face's corner are small enough for the parser, whose arithmetic overflows on others.
fn in_reach(corner: &str, counts: [usize; 5]) -> bool {
    corner.split('/').zip(counts).all(|(index, so_far)| {
        let reach = -(so_far as i64)..=limits::MESH_TRIANGLES as i64;
        index.parse().ok().is_none_or(|index| reach.contains(&index))
    })
}

/// Which count a line adds to, and how much, if it shapes the mesh.
fn cost(line: &str) -> Option<(usize, usize)> {
    let mut words = line.split_whitespace();
    Some(match words.next()? {
        "v" => (0, 1),
        "vt" => (1, 1),
        "vn" => (2, 1),
        "o" => (3, 10),
        "f" => (FACES, words.count().max(3) - 2),
        _ => return None,
    })
}
