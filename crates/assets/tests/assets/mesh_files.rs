//! OBJ, glTF and GLB.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Vec3;
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Mesh};
use serde_json::{Value as Json, json};

use crate::support::{Folder, assert_fails, damaged_copies, effect, peak_bytes};

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
const OBJ: &str = "mtllib gone.mtl\no Square\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nvn 0 0 2\n\
                   usemtl red\nf 1/1/1 2/2/1 3/2/1 -1/1/1 # a quad\n";

fn load(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> Result<Arc<Mesh>, motefx_effect::Error> {
    folder.write(name, bytes);
    match folder.loader("").load(&Asset::File(name.into()), Kind::Mesh)? {
        Asset::Mesh(mesh) => Ok(mesh),
        other => panic!("{other} is not a mesh"),
    }
}

/// The square's positions, then its first triangle as 16-bit indices.
fn buffer() -> Vec<u8> {
    SQUARE.as_flattened().iter().flat_map(|number| number.to_le_bytes()).chain([0, 0, 1, 0, 2, 0, 0, 0]).collect()
}

fn gltf() -> Json {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 56 }],
        "buffers": [{ "byteLength": 56, "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(buffer())) }],
    })
}

fn glb() -> Vec<u8> {
    let mut json = gltf();
    json["buffers"] = json!([{ "byteLength": 56 }]);
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let chunks = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF\x02\0\0\0".as_slice(), &(chunks.len() as u32 + 12).to_le_bytes(), &chunks].concat()
}

fn changed(change: impl FnOnce(&mut Json)) -> Result<Arc<Mesh>, motefx_effect::Error> {
    let mut json = gltf();
    change(&mut json);
    load(&Folder::new(), "model.gltf", json.to_string())
}

fn corners(mesh: &Mesh) -> Vec<[f32; 3]> {
    mesh.indices().iter().map(|&index| mesh.positions()[index as usize]).collect()
}

#[test]
fn an_obj_is_triangulated_with_v_from_the_top() {
    let folder = Folder::new();
    let mesh = load(&folder, "square.OBJ", OBJ).unwrap();
    assert_eq!(corners(&mesh), [0, 1, 3, 0, 3, 2].map(|index| SQUARE[index]));
    assert_eq!((&mesh.uvs()[..2], mesh.normals()), (&[[0.0, 1.0], [1.0, 0.75]][..], &[[0.0, 0.0, 1.0]; 4][..]));
    let marked = format!("\u{feff}{}", OBJ.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for untidy in [utf16, marked.into_bytes(), [b"# caf\xe9\n", OBJ.as_bytes()].concat()] {
        assert_eq!(load(&folder, "untidy.obj", untidy), Ok(mesh.clone()));
    }
}

#[test]
fn a_concave_face_covers_its_own_area_from_any_corner_in_any_plane() {
    let dart = vec![[0, 0], [2, 1], [4, 0], [2, 3]];
    let cup = vec![[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let frame = vec![[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let folder = Folder::new();
    for (outline, area) in [(dart, 4.0), (cup, 7.0), (frame, 8.0)] {
        for (right, up) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::X), (Vec3::Z, Vec3::new(0.6, 0.8, 0.0))] {
            let points = outline.iter().map(|&[x, y]| right * x as f32 + up * y as f32);
            let vertices: String = points.map(|point| format!("v {} {} {}\n", point.x, point.y, point.z)).collect();
            for first in 0..outline.len() {
                let face: String =
                    (0..outline.len()).map(|at| format!(" {}", (first + at) % outline.len() + 1)).collect();
                let mesh = load(&folder, "a.obj", format!("{vertices}f{face}")).unwrap();
                let corners: Vec<_> = corners(&mesh).into_iter().map(Vec3::from).collect();
                let areas =
                    corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).dot(right.cross(up)) / 2.0);
                let covered: f32 = areas.clone().map(f32::abs).sum();
                assert!((covered - area).abs() < 1e-4 && areas.clone().all(|area| area > -1e-5), "{vertices}f{face}");
            }
        }
    }
}

#[test]
fn what_a_gltf_holds_besides_its_triangles_does_not_matter() {
    let pointer =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/nodes/0/scale" } } });
    let additions = [
        json!({ "scenes": [{ "nodes": [0] }, { "name": "Empty" }] }),
        json!({ "scenes": [{}, { "nodes": [0] }], "scene": 0 }),
        json!({ "scenes": [{ "nodes": [] }] }),
        json!({ "extras": "a note", "nodes": [{ "mesh": 0, "extras": [1, "two"] }] }),
        json!({ "animations": [{ "channels": [{ "sampler": 0, "target": pointer }], "samplers": [] }] }),
        json!({ "extensionsRequired": ["EXT_texture_webp"], "textures": [{ "extensions": { "EXT_texture_webp": {} } }] }),
        json!({ "cameras": [{ "type": "fisheye" }], "materials": [{ "alphaMode": 3 }] }),
    ];
    for addition in additions {
        let mesh = changed(|json| json.as_object_mut().unwrap().extend(addition.as_object().unwrap().clone()));
        assert_eq!(mesh, changed(|_| {}), "{addition}");
    }
}

/// Gives the square one more attribute, in a buffer of its own.
fn add_attribute(json: &mut Json, name: &str, (shape, component): (&str, u32), bytes: &[u8]) {
    let mut push = |list: &str, item: Json| json[list].as_array_mut().expect("a list").push(item);
    push("buffers", json!({ "uri": format!("data:;base64,{}", STANDARD.encode(bytes)) }));
    push("bufferViews", json!({ "buffer": 1, "byteLength": bytes.len() }));
    push(
        "accessors",
        json!({ "bufferView": 1, "componentType": component, "normalized": true, "count": 4, "type": shape }),
    );
    json["meshes"][0]["primitives"][0]["attributes"][name] = 2.into();
}

#[test]
fn a_texture_transform_scales_turns_and_then_moves_the_coordinates() {
    let mesh = changed(|json| {
        add_attribute(json, "TEXCOORD_1", ("VEC2", 5121), &[0, 0, 255, 0, 0, 255, 255, 255]);
        let transform =
            json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1 });
        let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
        json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": texture } }]);
        json["meshes"][0]["primitives"][0]["material"] = 0.into();
    });
    // As in the extension's own example, a quarter turn from the bottom left corner stays within the image.
    for (uv, wanted) in mesh.unwrap().uvs().iter().zip([[0.0, 1.0], [0.0, 0.5], [0.25, 1.0]]) {
        assert!(glam::Vec2::from(*uv).abs_diff_eq(wanted.into(), 1e-6), "{uv:?}");
    }
}

#[test]
fn vertex_colours_are_read_in_linear_light_with_their_alpha() {
    let colors =
        |format, bytes: &[u8]| changed(|json| add_attribute(json, "COLOR_0", format, bytes)).unwrap().colors().to_vec();
    let fading = [255, 0, 0, 255, 0, 51, 0, 51, 0, 0, 255, 0, 0, 0, 0, 0];
    assert_eq!(colors(("VEC4", 5121), &fading), [[1.0, 0.0, 0.0, 1.0], [0.0, 0.2, 0.0, 0.2], [0.0, 0.0, 1.0, 0.0]]);
    assert_eq!(colors(("VEC3", 5126), &buffer()), [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    assert!(colors(("VEC4", 5123), &[255; 32]).is_empty(), "white costs nothing");
    let obj = load(&Folder::new(), "a.obj", "v 0 0 0 0.5 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3").unwrap();
    assert!(glam::Vec4::from(obj.colors()[0]).abs_diff_eq([0.214, 0.0, 0.0, 1.0].into(), 1e-3));
}

#[test]
fn missing_normals_keep_sharp_edges_and_smooth_gentle_ones() {
    let fold = |height: f32| {
        let file = format!("v 0 0 0\nv 0 1 0\nv 1 0 {height}\nv -1 0 {height}\nf 1 3 2\nf 1 2 4\n");
        load(&Folder::new(), "fold.obj", file).unwrap()
    };
    let (gentle, sharp) = (fold(0.1), fold(1.0));
    assert_eq!((gentle.normals().len(), gentle.normals()[0]), (4, [0.0, 0.0, 1.0]));
    assert_eq!(sharp.normals().len(), 6);
    assert!(Vec3::from(sharp.normals()[0]).abs_diff_eq(Vec3::new(-1.0, 0.0, 1.0).normalize(), 1e-6));
}

#[test]
fn a_gltf_is_the_same_with_its_data_inside_beside_or_in_a_glb() {
    let (folder, inside) = (Folder::new(), changed(|_| {}).unwrap());
    assert_eq!((corners(&inside), inside.uvs()), (SQUARE[..3].to_vec(), &[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]][..]));
    assert_eq!(load(&folder, "model.glb", glb()), Ok(inside.clone()));

    let mut json = gltf();
    json["buffers"][0]["uri"] = "data/my%20square.bin".into();
    folder.write("data/my square.bin", buffer());
    assert_eq!(load(&folder, "model.gltf", json.to_string()), Ok(inside));

    let (mut loader, effect) =
        (folder.loader(""), effect(json!([{ "renderer": { "type": "mesh", "mesh": "model.gltf" } }])));
    loader.embed(&effect).unwrap();
    assert!(loader.files(&effect).iter().any(|file| file.ends_with("my square.bin")));
    folder.write("data/my square.bin", "");
    assert!(loader.refresh());
}

#[test]
fn nodes_place_their_meshes_and_a_mirror_keeps_the_front() {
    let half = 0.5_f32.sqrt();
    let nodes = json!([{ "translation": [0, 0, 5], "rotation": [0, 0, half, half], "children": [1] }, { "scale": [-2, 1, 1], "mesh": 0 }]);
    let mesh = changed(|json| json["nodes"] = nodes).unwrap();
    for (corner, expected) in corners(&mesh).into_iter().zip([[0.0, 0.0, 5.0], [-1.0, 0.0, 5.0], [0.0, -2.0, 5.0]]) {
        assert!(Vec3::from(corner).abs_diff_eq(expected.into(), 1e-5), "{corner:?}");
    }
    assert!(mesh.normals().iter().all(|normal| normal[2] > 0.999));
}

#[test]
fn strips_fans_and_sparse_accessors_are_read() {
    let in_mode = |mode: u8| {
        changed(|json| json["meshes"][0]["primitives"] = json!([{ "attributes": { "POSITION": 0 }, "mode": mode }]))
    };
    assert_eq!(corners(&in_mode(5).unwrap()), [0, 1, 2, 1, 3, 2].map(|index| SQUARE[index]));
    assert_eq!(corners(&in_mode(6).unwrap()), [1, 2, 0, 2, 3, 0].map(|index| SQUARE[index]));
    assert_fails(in_mode(1), "no whole triangles");
    let sparse = json!({ "count": 1, "indices": { "bufferView": 0, "byteOffset": 48, "componentType": 5123 },
        "values": { "bufferView": 0, "byteOffset": 36 } });
    assert_eq!(corners(&changed(|json| json["accessors"][0]["sparse"] = sparse).unwrap())[0], SQUARE[3]);
}

#[test]
fn a_gltf_cannot_carry_off_a_file_from_outside_its_folder() {
    let (folder, mut json) = (Folder::new(), gltf());
    let secret = folder.write("secret.bin", buffer());
    for uri in ["../secret.bin", "%2e%2e/secret.bin", secret.to_str().unwrap(), "file:///secret.bin"] {
        json["buffers"][0]["uri"] = uri.into();
        assert_fails(load(&folder, "models/model.gltf", json.to_string()), "outside the model's folder");
    }
}

#[test]
fn a_broken_or_huge_mesh_is_refused_by_name() {
    assert_fails(changed(|json| json["accessors"][0]["count"] = 1_000_000_000_000_u64.into()), "limit of 500000");
    assert_fails(changed(|json| json["accessors"][0]["count"] = 5.into()), "cut short");
    assert_fails(changed(|json| json["accessors"][0]["count"] = 2.into()), "vertex that is not there");
    assert_fails(changed(|json| json["nodes"][0]["children"] = json!([0])), "more than one parent");
    assert_fails(
        changed(|json| json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
        "without compression",
    );
    let folder = Folder::new();
    assert_fails(load(&folder, "a.obj", "v 0 0 0\nf 1 2 3\n"), "damaged");
    assert_fails(load(&folder, "a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), "not a number");
    assert_fails(load(&folder, "a.obj", format!("v 0 0 0\nf{}", " 1".repeat(500_003))), "limit of 500000");
    assert_fails(load(&folder, "a.obj", "Dear diary"), "no whole triangles");
}

#[test]
fn an_obj_index_that_would_overflow_is_refused() {
    for corner in ["2/-9/1", "2/2/-9", "2/2/6148914691236517206"] {
        assert_fails(load(&Folder::new(), "a.obj", OBJ.replace("2/2/1", corner)), "names data that is not there");
    }
}

#[test]
fn an_obj_past_the_limit_takes_little_more_memory_than_its_file() {
    let (folder, file) = (Folder::new(), "v 0.000001 0.000001 0.000001\n".repeat(500_001));
    let peak = peak_bytes(|| assert_fails(load(&folder, "a.obj", &file), "limit of 500000"));
    assert!(peak < file.len() as u64 + (1 << 20), "{peak} bytes");
}

#[test]
fn no_damage_panics() {
    let folder = Folder::new();
    for (name, file) in
        [("a.obj", OBJ.as_bytes().to_vec()), ("a.gltf", gltf().to_string().into_bytes()), ("a.glb", glb())]
    {
        let read = damaged_copies(&file, 1500).filter(|copy| load(&folder, name, copy).is_ok()).count();
        assert!((1..1500).contains(&read), "{name}: the damage should sometimes matter, and sometimes not");
    }
}

#[test]
fn every_usual_way_to_write_an_obj_vertex_is_read() {
    let folder = Folder::new();
    let shares = "v 0 0 0 1 0 0 0.2\nv 1 0 0 \\\r\n 0 1 0\nv 0 1 0 1.0\nvt 0.25\nf 1/1 2/1 \\\n3/1\n";
    let bytes = shares.replace("1 0 0 0.2", "255 0 0 51").replace(" 0 1 0\n", " 0 255 0\n");
    for (name, text) in [("shares.obj", shares), ("bytes.obj", &bytes)] {
        let mesh = load(&folder, name, text).unwrap();
        assert_eq!((mesh.positions(), mesh.uvs()), (&SQUARE[..3], &[[0.25, 1.0]; 3][..]));
        assert_eq!(mesh.colors(), [[1.0, 0.0, 0.0, 0.2], [0.0, 1.0, 0.0, 1.0], [1.0; 4]]);
    }
    assert_fails(load(&folder, "bad.obj", "v 0 0 0 1 red 0\n"), "a vertex's colour");
}

#[test]
fn an_obj_comment_that_ends_in_a_backslash_keeps_the_next_line() {
    let text = "# C:\\art\\\r\nv 0 0 0 # first\\\nv 1 0 0\nv 0 1 0\nf 1 2 \\\n3\n";
    assert_eq!(load(&Folder::new(), "a.obj", text).unwrap().positions(), &SQUARE[..3]);
}
