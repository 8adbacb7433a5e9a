//! Wavefront OBJ. Its materials are not read.

use glam::{Vec2, Vec3};
use motefx_effect::Mesh;

use super::check_count;
use super::part::Part;

pub(super) fn load(bytes: &[u8]) -> Result<Mesh, String> {
    // Older exporters write names and comments in the local code page.
    let text = motefx_effect::decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    let geometry = geometry_lines(&text)?;
    let options = tobj::LoadOptions { single_index: true, triangulate: true, ignore_points: true, ignore_lines: true };
    let (models, _) = tobj::load_obj_buf(&mut geometry.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| format!("the OBJ file is damaged ({error}); export it again"))?;
    let mut whole = Part::default();
    for tobj::Model { mesh, .. } in models {
        let vectors = |numbers: &[f32]| numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
        whole.append(Part {
            positions: vectors(&mesh.positions),
            normals: vectors(&mesh.normals),
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
            triangles: mesh.indices.as_chunks().0.to_vec(),
        })?;
    }
    whole.into_mesh()
}

/// The lines that shape the mesh, counted so that a huge one is refused before the parser makes room for it.
fn geometry_lines(text: &str) -> Result<String, String> {
    let (mut kept, mut counts) = (String::new(), [0; 5]);
    for line in text.split(['\n', '\r']) {
        let line = line.split('#').next().unwrap_or_default();
        let mut words = line.split_whitespace();
        let (counter, amount) = match words.next() {
            Some("v") => (0, 1),
            Some("vt") => (1, 1),
            Some("vn") => (2, 1),
            Some("o") => (3, 10),
            Some("f") => (4, words.count().max(3) - 2),
            _ => continue,
        };
        counts[counter] += amount;
        check_count(counts[counter])?;
        kept.extend([line, "\n"]);
    }
    Ok(kept)
}
