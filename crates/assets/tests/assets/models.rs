//! The models of backdrops: skins, animations, and what an export leaves out.

use std::f32::consts::FRAC_1_SQRT_2;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Vec3, vec3};
use motefx_assets::{Model, ModelCache, Packaging, Replace, read_model};
use motefx_effect::{Asset, Effect};
use serde_json::{Value as Json, json};

use crate::support::{Folder, assert_fails, damaged_copies, png};

/// An arm along +X with its elbow at 1 m, which bends a right angle about Z in 2 s. The vertices of its one triangle
/// belong to the shoulder, to the elbow, and half to each.
fn arm() -> Json {
    let unbind = |x: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -x, 0.0, 0.0, 1.0];
    let arrays: [(&str, &[f32]); 7] = [
        ("VEC3", &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 1.0]),
        ("VEC4", &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        ("VEC4", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 3.0, 3.0, 0.0, 0.0]),
        ("MAT4", &[unbind(0.0), unbind(1.0)].concat()),
        ("SCALAR", &[0.0, 2.0]),
        ("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]),
        // Two cubic keys of y = t² along Y.
        ("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, numbers) in arrays {
        let count = numbers.len()
            / [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4)].iter().find(|own| own.0 == shape).map_or(16, |own| own.1);
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": shape }),
        );
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let clip = |name: &str, node: u32, path: &str, output: u32, interpolation: &str| {
        let samplers = json!([{ "input": 4, "output": output, "interpolation": interpolation }]);
        json!({ "name": name, "samplers": samplers, "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }] })
    };
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [1, 2] }],
        "nodes": [
            { "name": "elbow", "translation": [1, 0, 0] },
            { "name": "shoulder", "children": [0] },
            { "mesh": 0, "skin": 0, "translation": [0, 0, 50] },
        ],
        "skins": [{ "joints": [1, 0], "inverseBindMatrices": 3 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1] } }],
        "animations": [
            clip("bend", 0, "rotation", 5, "LINEAR"),
            clip("snap", 0, "rotation", 5, "STEP"),
            clip("rise", 1, "translation", 6, "CUBICSPLINE"),
        ],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(&bytes)) }],
    })
}

fn changed(change: impl FnOnce(&mut Json)) -> Result<Model, String> {
    let mut json = arm();
    change(&mut json);
    read_model("gltf", json.to_string().as_bytes())
}

fn places(model: &Model, animation: usize, time: f32) -> Vec<Vec3> {
    model.surfaces[0].places(&model.joints(Some((&model.animations[animation], time)))).collect()
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[Vec3]) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.distance(*b) < 1e-4), "{found:?} is not {expected:?}");
}

#[test]
fn a_skin_follows_its_bones_by_the_shorter_way_and_ignores_its_own_node() {
    let model = changed(|_| {}).unwrap();
    for time in [-1.0_f32, 0.0, 0.5, 1.3, 2.0, 9.0] {
        let (sine, cosine) = (time.clamp(0.0, 2.0) * 45.0).to_radians().sin_cos();
        let bent = vec3(1.0 + cosine, sine, 0.0);
        assert_near(&places(&model, 0, time), &[Vec3::ZERO, bent, (bent + 2.0 * Vec3::X) / 2.0 + Vec3::Z]);
        let elbow = model.bone(model.find_bone("elbow").unwrap(), Some((&model.animations[0], time)));
        assert_near(&[elbow.transform_point3(Vec3::X)], &[bent]);
    }
    assert_eq!((model.animations[0].length, model.surfaces[0].color), (2.0, [0.5, 1.0, 1.0, 1.0]));
    assert_eq!(model.bone_names().collect::<Vec<_>>(), ["shoulder", "elbow", "node 2"]);
}

#[test]
fn steps_hold_and_cubics_keep_their_slopes() {
    let model = changed(|_| {}).unwrap();
    assert_near(&[places(&model, 1, 1.99)[1], places(&model, 1, 2.0)[1]], &[2.0 * Vec3::X, vec3(1.0, 1.0, 0.0)]);
    assert_near(&[0.5, 1.5].map(|time| places(&model, 2, time)[0]), &[0.25 * Vec3::Y, 2.25 * Vec3::Y]);
}

#[test]
fn a_mesh_with_no_skin_moves_with_its_node() {
    let model = changed(|json| (json["nodes"][0]["mesh"], json["nodes"][2]) = (json!(0), json!({}))).unwrap();
    let mut found = places(&model, 0, 2.0);
    found.sort_by(|a, b| (a.y + a.z).total_cmp(&(b.y + b.z)));
    assert_near(&found, &[Vec3::X, vec3(1.0, 2.0, 0.0), vec3(1.0, 2.0, 1.0)]);
}

#[test]
fn a_broken_or_circular_model_is_refused_by_its_cause() {
    assert_fails(changed(|json| json["nodes"][0]["children"] = json!([1])), "circle");
    assert_fails(changed(|json| json["nodes"][2]["children"] = json!([0])), "more than one parent");
    assert_fails(changed(|json| json["skins"][0]["joints"] = json!([1])), "joint 1");
    assert_fails(changed(|json| json["skins"][0]["joints"] = json!([1, 0, 2])), "lacks a matrix");
    assert_fails(
        changed(|json| json["animations"][2]["samplers"][0]["interpolation"] = json!("STEP")),
        "lacks a number",
    );
    assert_fails(changed(|json| json["nodes"] = json!(vec![json!({}); 70_000])), "limit of 65536 nodes");
    let mut posed = 0;
    for copy in damaged_copies(arm().to_string().as_bytes(), 1000) {
        let Ok(model) = read_model("gltf", &copy) else { continue };
        for (animation, surface) in model.animations.iter().zip(&model.surfaces) {
            posed += surface.places(&model.joints(Some((animation, 1.0)))).count();
        }
    }
    assert!(posed > 100);
}

#[test]
fn an_image_that_is_missing_leaves_the_model_plain_until_it_appears() {
    let (folder, mut json, mut cache) = (Folder::new(), arm(), ModelCache::default());
    json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    (json["textures"], json["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "../art/my%20skin.png" }]));
    folder.write("models/arm.gltf", format!("\u{feff}{json}"));
    let load = |cache: &mut ModelCache| cache.model(&folder.path(""), &Asset::File("models/arm.gltf".into())).unwrap();
    assert!(load(&mut cache).warnings[0].contains("my skin.png: no such file"));
    folder.write("art/my skin.png", png(9));
    cache.refresh();
    let model = load(&mut cache);
    assert_eq!((model.surfaces[0].image.as_deref(), model.warnings.len()), (Some(&png(9)[..]), 0));
}

#[test]
fn the_mannequin_is_as_tall_as_it_says_and_its_animations_end_as_they_begin() {
    let model = ModelCache::default().model(".".as_ref(), &Asset::builtin("mannequin")).unwrap();
    let heights: Vec<_> = model.surfaces[0].places(&model.joints(None)).map(|place| place.y).collect();
    assert!((heights.iter().fold(0.0_f32, |a, b| a.max(*b)) - 1.8).abs() < 0.01 && heights.iter().all(|y| *y > -0.01));
    assert_eq!(model.animations.iter().map(|own| &own.name[..]).collect::<Vec<_>>(), ["idle", "cast", "run"]);
    for (index, animation) in model.animations.iter().enumerate() {
        assert_near(&places(&model, index, animation.length), &places(&model, index, 0.0));
    }
    let palm = model.bone(model.find_bone("palm_r").unwrap(), Some((&model.animations[1], 1.2)));
    assert!(palm.translation.z > 0.6 && palm.matrix3.z_axis.z > 0.9, "a cast ends with the palm thrust along +Z");
}

#[test]
fn an_export_is_the_same_with_no_backdrop_and_no_sounds_even_if_they_are_missing() {
    let folder = Folder::new();
    let exported = |dressed: bool, packaging: Packaging| {
        let mut json = json!({ "version": 1, "cues": [{ "name": "hit" }], "emitters": [{ "renderer": { "texture": "builtin:dot" } }] });
        if dressed {
            json["backdrop"] = json!({ "sky": "image", "image": "gone.png", "models": [{ "file": "gone.glb" }], "attachments": [{ "bone": "hand" }] });
            json["cues"][0] = json!({ "name": "hit", "sound": "gone.wav", "volume": 2 });
        }
        folder.write("part.json", json.to_string());
        json["emitters"].as_array_mut().unwrap().push(json!({ "type": "effect", "file": "part.json" }));
        let (effect, mut loader) = (Effect::parse(json.to_string().as_bytes()).unwrap().effect, folder.loader(""));
        assert_eq!(loader.files(&effect).len(), if dressed { 4 } else { 1 });
        loader.export(&effect, &folder.path("out.json"), packaging).unwrap().write(None, Replace::OwnOutput).unwrap();
        let text = std::fs::read_to_string(folder.path("out.json")).unwrap();
        std::fs::remove_file(folder.path("out.json")).unwrap();
        text
    };
    for packaging in [Packaging::SingleFile, Packaging::AssetsFolder, Packaging::Pack] {
        assert_eq!(exported(true, packaging), exported(false, packaging), "{packaging:?}");
    }
}
