//! glTF 2 and GLB: every triangle of the default scene, where its node puts it.
//!
//! The `gltf` crate supplies the document's types. Its accessor readers trust the file, so the data is read here.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::buffer::View;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Node, Root};
use motefx_effect::{Mesh, limits, parse_json};

use super::part::Part;
use super::{ReadFile, check_count};
use crate::find_file;
use crate::paths::canonical;

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the glTF file is damaged ({cause}); export it again")
}

fn item<T>(list: &[T], index: Index<T>) -> Result<&T, String> {
    list.get(index.value()).ok_or_else(|| damaged(format!("it names item {index} of a list of {}", list.len())))
}

pub(super) fn load(bytes: &[u8], folder: &Path, read: &mut ReadFile<'_>) -> Result<Mesh, String> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let root: Root = gltf::json::deserialize::from_value(parse_json(json).map_err(damaged)?.0).map_err(damaged)?;
    if let Some(name) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(format!("it is compressed with {name}; export it without compression"));
    }
    let mut data = Data { root: &root, binary, folder, read, buffers: HashMap::new(), bytes_read: 0, numbers_read: 0 };
    let (mut whole, mut primitives) = (Part::default(), 0);
    for (mesh, transform) in placed_meshes(&root)? {
        for primitive in &mesh.primitives {
            primitives += 1;
            check_count(primitives)?;
            whole.append(data.part(primitive)?.transformed(transform))?;
        }
    }
    whole.into_mesh()
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = bytes.get(12..).and_then(chunk).ok_or_else(|| damaged("it is cut short"))?;
    Ok((json, chunk(rest).map(|(binary, _)| binary)))
}

fn placed_meshes(root: &Root) -> Result<Vec<(&gltf::json::Mesh, Affine3A)>, String> {
    if root.scenes.is_empty() {
        return Ok(root.meshes.iter().map(|mesh| (mesh, Affine3A::IDENTITY)).collect());
    }
    let scene = item(&root.scenes, root.scene.unwrap_or(Index::new(0)))?;
    let mut pending: Vec<_> = scene.nodes.iter().rev().map(|&node| (node, Affine3A::IDENTITY)).collect();
    let (mut placed, mut seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, scene_from_parent)) = pending.pop() {
        let node = item(&root.nodes, index)?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(damaged(format!("node {index} has more than one parent")));
        }
        let scene_from_node = scene_from_parent * parent_from_node(node);
        if let Some(mesh) = node.mesh {
            placed.push((item(&root.meshes, mesh)?, scene_from_node));
        }
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, scene_from_node)));
    }
    Ok(placed)
}

fn parent_from_node(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

struct Data<'a, 'r> {
    root: &'a Root,
    binary: Option<&'a [u8]>,
    folder: &'a Path,
    read: &'a mut ReadFile<'r>,
    buffers: HashMap<usize, Vec<u8>>,
    bytes_read: usize,
    numbers_read: usize,
}

impl Data<'_, '_> {
    fn part(&mut self, primitive: &Primitive) -> Result<Part, String> {
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            return Ok(Part::default());
        };
        let vector = |numbers: [f64; 3]| Vec3::from(numbers.map(|number| number as f32));
        let positions = self.items(attribute(Semantic::Positions), vector)?;
        let indices = match primitive.indices {
            None => (0..positions.len() as u32).collect(),
            accessor => self.items(accessor, |[index]| index as u32)?,
        };
        let windows = indices.array_windows();
        let triangles = match mode {
            Mode::TriangleStrip => {
                windows.enumerate().map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
            }
            Mode::TriangleFan => windows.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        let normals = self.items(attribute(Semantic::Normals), vector)?;
        let uvs = self.items(attribute(Semantic::TexCoords(0)), |[u, v]| Vec2::new(u as f32, v as f32))?;
        Ok(Part { positions, normals, uvs, triangles })
    }

    /// An accessor's elements of `N` numbers each, or none if there is no accessor.
    fn items<const N: usize, T>(
        &mut self,
        index: Option<Index<Accessor>>,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, String> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = item(&self.root.accessors, index)?;
        let (Valid(GenericComponentType(component)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged(format!("accessor {index} has an unknown type")));
        };
        if shape.multiplicity() != N {
            return Err(damaged(format!("accessor {index} has the wrong type for its use")));
        }
        let count = self.allow::<N>(accessor.count.0)?;
        let format = Format { component, normalized: accessor.normalized };
        let mut items = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, format)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(component) = sparse.indices.component_type else { return Err(damaged("unknown index type")) };
            let (count, whole) =
                (self.allow::<N>(sparse.count.0)?, Format { component: component.0, normalized: false });
            let places = self.elements(sparse.indices.buffer_view, sparse.indices.byte_offset.0, count, whole)?;
            let values = self.elements(sparse.values.buffer_view, sparse.values.byte_offset.0, count, format)?;
            for ([place], value) in places.into_iter().zip(values) {
                *items.get_mut(place as usize).ok_or_else(|| damaged("a sparse index is out of range"))? = value;
            }
        }
        Ok(items.into_iter().map(convert).collect())
    }

    /// Checks a count against the limit, alone and with all that has been read, since nodes can share accessors.
    fn allow<const N: usize>(&mut self, count: u64) -> Result<usize, String> {
        const MOST_NUMBERS_PER_VERTEX: usize = 24;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        check_count(if N == 1 { count / 3 } else { count })?;
        self.numbers_read += count * N;
        check_count(self.numbers_read / MOST_NUMBERS_PER_VERTEX).map(|()| count)
    }

    fn elements<const N: usize>(
        &mut self,
        view: Index<View>,
        offset: u64,
        count: usize,
        format: Format,
    ) -> Result<Vec<[f64; N]>, String> {
        let view = item(&self.root.buffer_views, view)?;
        let size = format.component.size();
        let stride = view.byte_stride.map_or(size * N, |stride| stride.0);
        let buffer = self.buffer(view.buffer)?;
        let read = || {
            let bytes = buffer.get(usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?..)?;
            let bytes = bytes.get(usize::try_from(offset).ok()?..usize::try_from(view.byte_length.0).ok()?)?;
            let element = |index: usize| {
                let bytes = bytes.get(index.checked_mul(stride)?..)?.get(..size * N)?;
                Some(std::array::from_fn(|axis| format.number(&bytes[axis * size..][..size])))
            };
            (0..count).map(element).collect::<Option<_>>()
        };
        read().ok_or_else(|| damaged("its data is cut short"))
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<&[u8], String> {
        let Some(uri) = &item(&self.root.buffers, index)?.uri else {
            return self.binary.ok_or_else(|| damaged("its data is missing"));
        };
        let vacant = match self.buffers.entry(index.value()) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let bytes = match uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
            Some((_, data)) => STANDARD_PAD_INDIFFERENT.decode(data).map_err(damaged)?,
            None => read_beside(self.folder, uri, self.read)?,
        };
        self.bytes_read += bytes.len();
        if self.bytes_read > limits::FILE_BYTES {
            return Err(format!("its buffers are over the limit of {} MiB; simplify it", limits::FILE_BYTES >> 20));
        }
        Ok(vacant.insert(bytes))
    }
}

/// Any bytes can pass for vertices, so a model may not carry files from outside its own folder into an export.
fn read_beside(folder: &Path, uri: &str, read: &mut ReadFile<'_>) -> Result<Vec<u8>, String> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let shown: String = name.escape_debug().take(100).collect();
    let (folder, file) = (canonical(folder), canonical(&find_file(folder, &name)));
    if name.contains("://") || (file.exists() && !file.starts_with(folder)) {
        return Err(format!("its buffer {shown} is outside the model's folder; move it there, or export a .glb"));
    }
    read(&file).map_err(|cause| format!("its buffer {shown}: {cause}"))
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    normalized: bool,
}

impl Format {
    fn number(self, bytes: &[u8]) -> f64 {
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let (number, largest) = match self.component {
            ComponentType::F32 => return f32::from_bits(word).into(),
            ComponentType::U32 => return word.into(),
            ComponentType::U16 => (f64::from(word), 65535.0),
            ComponentType::U8 => (f64::from(word), 255.0),
            ComponentType::I16 => (f64::from(word as i16), 32767.0),
            ComponentType::I8 => (f64::from(word as i8), 127.0),
        };
        if self.normalized { (number / largest).max(-1.0) } else { number }
    }
}
