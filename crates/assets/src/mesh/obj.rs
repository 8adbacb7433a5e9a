//! Wavefront OBJ. Its materials are not read.

use glam::{Vec2, Vec3, Vec4};
use motefx_effect::{Mesh, limits};

use super::check_count;
use super::part::Part;
use super::polygon::triangulate;
use crate::srgb;

/// Where faces come among the counts of positions, texture coordinates, normals, objects and faces.
const FACES: usize = 4;

pub(super) fn load(bytes: &[u8]) -> Result<Mesh, String> {
    // Only names and comments can be anything but ASCII, and neither is read.
    let (mut text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains("\\\n") || text.contains("\\\r\n") {
        // A backslash joins two lines, unless it ends a comment, as a Windows folder's name does.
        let joined = |line| uncommented(line).strip_suffix('\\').map_or([line, "\n"], |start| [start, " "]);
        text = text.lines().flat_map(joined).collect::<String>().into();
    }
    let (geometry, colors) = geometry_lines(&text)?;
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
            colors: vectors(&mesh.vertex_color)
                .iter()
                .filter_map(|place| colors.get(place.x as usize).copied())
                .collect(),
            triangles,
        })?;
    }
    whole.into_mesh()
}

/// The lines that shape the mesh, counted first so that a huge one is refused before any room is made for it. Each is
/// put in the one form that the parser reads.
///
/// The parser has no alpha, so it is given each vertex's place in the list of colours where that colour was.
fn geometry_lines(text: &str) -> Result<(String, Vec<Vec4>), String> {
    let lines = || text.split(['\n', '\r']).map(uncommented);
    let mut counts = [0; 5];
    for line in lines() {
        let Some((counter, amount)) = cost(line) else { continue };
        counts[counter] += amount;
        check_count(counts[counter])?;
        if counter == FACES && !line.split_whitespace().skip(1).all(|corner| in_reach(corner, counts)) {
            return Err("the OBJ file is damaged (a face names data that is not there); export it again".into());
        }
    }
    let (mut geometry, mut colors) = (String::new(), Vec::new());
    for line in lines().filter(|line| cost(line).is_some()) {
        match line.split_whitespace().take(9).collect::<Vec<_>>()[..] {
            ["v", x, y, z, ref color @ ..] => {
                geometry += &format!("v {x} {y} {z} {} 0 0\n", colors.len());
                colors.push(color_of(color)?);
            }
            ["vt", u] => geometry += &format!("vt {u} 0\n"),
            _ => geometry.extend([line, "\n"]),
        }
    }
    // Scanners write bytes, which nothing but their size tells from shares.
    let whole = if colors.iter().flatten().flatten().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
    let linear = |color: &Option<Vec<f32>>| {
        let channel = |index: usize| color.as_ref().and_then(|color| color.get(index)).map_or(1.0, |own| own / whole);
        Vec3::new(channel(0), channel(1), channel(2)).map(srgb::decode).extend(channel(3))
    };
    Ok((geometry, colors.iter().map(linear).collect()))
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

/// The red, green, blue and perhaps alpha among the words after a position. One word alone is a weight.
fn color_of(words: &[&str]) -> Result<Option<Vec<f32>>, String> {
    let channel = |word: &&str| word.parse().ok().filter(|number: &f32| number.is_finite());
    let channels: Option<Vec<_>> = words.iter().map(channel).collect();
    match channels.as_deref() {
        Some([] | [_]) => Ok(None),
        Some([_, _, _] | [_, _, _, _]) => Ok(channels),
        _ => Err("the OBJ file is damaged (a vertex's colour is not three or four numbers); export it again".into()),
    }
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
