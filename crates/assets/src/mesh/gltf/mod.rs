//! glTF 2 and GLB: every triangle of the default scene, where its node puts it.

mod accessors;
mod document;
mod model;
mod rig;

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use motefx_effect::{Mesh, parse_json};
use serde::Deserialize;
use serde_json::Value as Json;

use super::part::Part;
use super::{ReadFile, check_count};
use accessors::Accessors;
use document::{Document, Node, Primitive, Scene, TextureTransform, damaged, item};
pub(super) use model::load_model;

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// A mesh has one set of texture coordinates, which follows the first of these that its material has.
const MAIN_TEXTURES: [&str; 3] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    "/emissiveTexture",
];

/// A mesh, where it is, and the node that puts it there.
type Placed = (usize, Affine3A, Option<usize>);

/// A file's JSON, what that says of meshes, and its binary chunk.
fn open(bytes: &[u8]) -> Result<(Json, Document, Option<&[u8]>), String> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let json = parse_json(json).map_err(damaged)?;
    if json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
        return Err(VERSION_1.into());
    }
    let document = Document::deserialize(&json).map_err(damaged)?;
    if let Some(name) = document.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(format!("it is compressed with {name}; export it without compression"));
    }
    Ok((json, document, binary))
}

pub(super) fn load(bytes: &[u8], folder: &Path, read: &mut ReadFile<'_>) -> Result<Mesh, String> {
    let (_, document, binary) = open(bytes)?;
    let mut accessors = Accessors::new(&document, binary, folder, read);
    let (mut whole, mut primitives) = (Part::default(), 0);
    for (mesh, transform, _) in placed_meshes(&document)? {
        for primitive in &item(&document.meshes, mesh)?.primitives {
            primitives += 1;
            check_count(primitives)?;
            whole.append(part(&document, primitive, &mut accessors)?.transformed(transform))?;
        }
    }
    whole.into_mesh()
}

const VERSION_1: &str = "it is glTF 1, which is not read; export it as glTF 2";

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    if bytes.get(4) == Some(&1) {
        return Err(VERSION_1.into());
    }
    let (json, rest) = bytes.get(12..).and_then(chunk).ok_or_else(|| damaged("it is cut short"))?;
    Ok((json, chunk(rest).map(|(binary, _)| binary)))
}

/// Those of the default scene. If that has none, those of the first scene that has any, or else all as they are.
fn placed_meshes(document: &Document) -> Result<Vec<Placed>, String> {
    let mut seen = vec![None; document.nodes.len()];
    let scenes = document.scenes.get(document.scene).into_iter().chain(&document.scenes);
    for (pass, scene) in scenes.enumerate() {
        let placed = meshes_of(scene, &document.nodes, &mut seen, pass)?;
        if !placed.is_empty() {
            return Ok(placed);
        }
    }
    Ok((0..document.meshes.len()).map(|mesh| (mesh, Affine3A::IDENTITY, None)).collect())
}

/// `seen` has the pass that reached each node. Those of earlier passes led to no mesh.
fn meshes_of(scene: &Scene, nodes: &[Node], seen: &mut [Option<usize>], pass: usize) -> Result<Vec<Placed>, String> {
    let mut pending: Vec<_> = scene.nodes.iter().rev().map(|&node| (node, Affine3A::IDENTITY)).collect();
    let mut placed = Vec::new();
    while let Some((index, scene_from_parent)) = pending.pop() {
        let node = item(nodes, index)?;
        match seen[index].replace(pass) {
            Some(earlier) if earlier == pass => return Err(damaged(format!("node {index} has more than one parent"))),
            Some(_) => continue,
            None => {}
        }
        let scene_from_node = scene_from_parent * parent_from_node(node);
        placed.extend(node.mesh.map(|mesh| (mesh, scene_from_node, Some(index))));
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, scene_from_node)));
    }
    Ok(placed)
}

fn parent_from_node(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn part(document: &Document, primitive: &Primitive, accessors: &mut Accessors<'_, '_>) -> Result<Part, String> {
    let attribute = |name: &str| primitive.attributes.get(name).copied();
    let mode @ (TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN) = primitive.mode.unwrap_or(TRIANGLES) else {
        return Ok(Part::default());
    };
    let vector = |numbers: [f64; 3]| Vec3::from(numbers.map(|number| number as f32));
    let positions = accessors.items(attribute("POSITION"), vector)?;
    let indices = match primitive.indices {
        None => (0..positions.len() as u32).collect(),
        accessor => accessors.items(accessor, |[index]| index as u32)?,
    };
    let windows = indices.array_windows();
    let triangles = match mode {
        TRIANGLE_STRIP => {
            windows.enumerate().map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        TRIANGLE_FAN => windows.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };
    let normals = accessors.items(attribute("NORMAL"), vector)?;

    let material = primitive.material.and_then(|index| document.materials.get(index));
    let texture = MAIN_TEXTURES.iter().find_map(|place| material?.pointer(place)).unwrap_or(&Json::Null);
    let transform = Option::<TextureTransform>::deserialize(&texture["extensions"]["KHR_texture_transform"]);
    let transform = transform.map_err(damaged)?;
    let set = transform.as_ref().and_then(|transform| transform.tex_coord).or(texture["texCoord"].as_u64());
    let uvs = set.and_then(|set| attribute(&format!("TEXCOORD_{set}"))).or(attribute("TEXCOORD_0"));
    let uvs = accessors.items(uvs, |[u, v]| {
        let uv = Vec2::new(u as f32, v as f32);
        transform.as_ref().map_or(uv, |transform| transformed(uv, transform))
    })?;

    let colors = match attribute("COLOR_0") {
        Some(index) if item(&document.accessors, index)?.shape == "VEC3" => {
            accessors.items(Some(index), |rgb| vector(rgb).extend(1.0))?
        }
        index => accessors.items(index, |rgba: [f64; 4]| Vec4::from(rgba.map(|channel| channel as f32)))?,
    };
    Ok(Part { positions, normals, uvs, colors, triangles })
}

/// It scales, then turns anticlockwise as seen with V running down, and then moves.
fn transformed(uv: Vec2, transform: &TextureTransform) -> Vec2 {
    let (sin, cos) = libm::sincosf(transform.rotation);
    Vec2::new(cos, -sin).rotate(uv * transform.scale.map_or(Vec2::ONE, Vec2::from)) + Vec2::from(transform.offset)
}
