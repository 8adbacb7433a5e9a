//! A glTF file as a backdrop's model: its triangles by material, with the joints that move them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::Deserialize;
use serde_json::Value as Json;

use super::accessors::Accessors;
use super::document::{Document, Primitive, damaged, item};
use super::rig::{Rig, Skeleton};
use super::{MAIN_TEXTURES, open, part, placed_meshes};
use crate::mesh::part::Part;
use crate::mesh::{ReadFile, check_count};
use crate::model::{Influence, MODEL_NODES, Model, STILL, Surface};
use crate::{TOTAL_PIXELS, count_pixels, portable_image};

const COLORS: [&str; 2] =
    ["/pbrMetallicRoughness/baseColorFactor", "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor"];

/// How the vertices of one node move.
enum Motion {
    Still(Affine3A),
    /// With this joint.
    Rigid(u32),
    /// With these joints of a skin.
    Skinned(std::ops::Range<u32>),
}

pub(in crate::mesh) fn load_model(bytes: &[u8], folder: &Path, read: &mut ReadFile<'_>) -> Result<Model, String> {
    let (json, document, binary) = open(bytes)?;
    let rig = Rig::deserialize(&json).map_err(damaged)?;
    let mut accessors = Accessors::new(&document, binary, folder, read);
    let mut skeleton = Skeleton::new(&document, &rig)?;
    let mut has_morphs = false;
    let animations = skeleton.animations(&rig, &mut accessors, &mut has_morphs)?;
    let mut moves = vec![false; skeleton.bones.len()];
    animations.iter().flat_map(|animation| animation.channels.keys()).for_each(|&bone| moves[bone] = true);
    for (index, bone) in skeleton.bones.iter().enumerate() {
        moves[index] |= bone.parent.is_some_and(|parent| moves[parent]);
    }

    let (mut joints, mut skins) = (Vec::new(), HashMap::new());
    let mut by_material = BTreeMap::<_, (Part, Vec<Influence>)>::new();
    let mut totals = [0; 3];
    for (mesh, transform, node) in placed_meshes(&document)? {
        let next = joints.len() as u32 + 1;
        let motion = match node.map(|node| (skeleton.bone_of[node], rig.nodes[node].skin)) {
            Some((_, Some(skin))) => {
                if !skins.contains_key(&skin) {
                    joints.extend(skeleton.joints(item(&rig.skins, skin)?, &mut accessors)?);
                }
                Motion::Skinned(skins.entry(skin).or_insert(next..joints.len() as u32 + 1).clone())
            }
            Some((bone, None)) if moves[bone] => {
                joints.push((bone, Affine3A::IDENTITY));
                Motion::Rigid(next)
            }
            _ => Motion::Still(transform),
        };
        if joints.len() > MODEL_NODES {
            return Err(format!("it is over the limit of {MODEL_NODES} joints; export less"));
        }
        for primitive in &item(&document.meshes, mesh)?.primitives {
            let (own, influences) = moving_part(&document, primitive, &motion, &mut accessors)?;
            for (total, more) in totals.iter_mut().zip([1, own.positions.len(), own.triangles.len()]) {
                *total += more;
                check_count(*total)?;
            }
            let (whole, all) = by_material.entry(primitive.material).or_default();
            whole.append(own)?;
            all.extend(influences);
        }
    }

    let mut images = Images { json: &json, accessors, known: HashMap::new(), pixels: 0, warnings: Vec::new() };
    let mut surfaces = Vec::new();
    for (material, (part, influences)) in by_material.into_iter().filter(|(_, own)| !own.0.triangles.is_empty()) {
        let material = material.and_then(|index| document.materials.get(index)).unwrap_or(&Json::Null);
        let color = COLORS.iter().find_map(|place| <[f32; 4]>::deserialize(material.pointer(place)?).ok());
        let cutoff = match material["alphaMode"].as_str() {
            Some("MASK" | "BLEND") => material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32,
            _ => 0.0,
        };
        let color = color.unwrap_or([1.0; 4]).map(|channel| channel.clamp(0.0, 1.0));
        let (mesh, image) = (part.into_mesh()?.into(), images.of(material));
        surfaces.push(Surface { mesh, influences: influences.into(), color, image, cutoff });
    }
    let mut warnings = images.warnings;
    warnings.extend(has_morphs.then(|| "its morph targets are not played; only its bones move".to_owned()));
    if surfaces.is_empty() && animations.is_empty() {
        return Err("it has no triangles and no animations; export it again with its mesh".into());
    }
    Ok(Model { surfaces, animations, warnings, bones: skeleton.bones, joints })
}

/// A primitive with all that a mesh needs, and an influence for each of its vertices.
fn moving_part(
    document: &Document,
    primitive: &Primitive,
    motion: &Motion,
    accessors: &mut Accessors<'_, '_>,
) -> Result<(Part, Vec<Influence>), String> {
    let (mut own, mut whole) = (part(document, primitive, accessors)?, Part::default());
    let mut influences = Vec::new();
    match motion {
        Motion::Still(transform) => own = own.transformed(*transform),
        Motion::Rigid(_) => {}
        Motion::Skinned(joints) => {
            influences = skin(primitive, own.positions.len(), joints, accessors)?;
            // Working normals out in the usual way would split vertices, and part them from their influences.
            if own.normals.len() != own.positions.len() {
                own.normals = smooth_normals(&own);
            }
        }
    }
    whole.append(own)?;
    let each = if let Motion::Rigid(joint) = motion { ([*joint; 4], STILL.1) } else { STILL };
    influences.resize(whole.positions.len(), each);
    Ok((whole, influences))
}

fn smooth_normals(part: &Part) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; part.positions.len()];
    let is_whole = |triangle: &&[u32; 3]| triangle.iter().all(|&index| (index as usize) < part.positions.len());
    for &triangle in part.triangles.iter().filter(is_whole) {
        triangle.iter().for_each(|&index| normals[index as usize] += part.face(triangle));
    }
    normals
}

/// The four strongest joints of each vertex, of up to eight.
fn skin(
    primitive: &Primitive,
    vertices: usize,
    joints: &std::ops::Range<u32>,
    accessors: &mut Accessors<'_, '_>,
) -> Result<Vec<Influence>, String> {
    let mut all = vec![[(0, 0.0); 8]; vertices];
    for set in 0..2 {
        let attribute = |name: &str| primitive.attributes.get(&format!("{name}_{set}")).copied();
        let numbers = accessors.items(attribute("JOINTS"), |own: [f64; 4]| own.map(|joint| joint as u32))?;
        let weights = accessors.items(attribute("WEIGHTS"), |own: [f64; 4]| own.map(|weight| weight as f32))?;
        for ((own, numbers), weights) in all.iter_mut().zip(numbers).zip(weights) {
            for (at, (joint, weight)) in numbers.into_iter().zip(weights).enumerate().filter(|(_, own)| own.1 > 0.0) {
                if joint >= joints.end - joints.start {
                    return Err(damaged(format!("a vertex names joint {joint}, which its skin does not have")));
                }
                own[4 * set + at] = (joints.start + joint, weight.min(1e6));
            }
        }
    }
    let strongest = |mut own: [(u32, f32); 8]| {
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = own[..4].iter().map(|(_, weight)| weight).sum();
        let shared = (std::array::from_fn(|at| own[at].0), std::array::from_fn(|at| own[at].1 / total));
        if total > 0.0 { shared } else { STILL }
    };
    Ok(all.into_iter().map(strongest).collect())
}

/// The images of materials. One that fails leaves its surfaces plain.
struct Images<'a, 'r> {
    json: &'a Json,
    accessors: Accessors<'a, 'r>,
    known: HashMap<usize, Option<Arc<[u8]>>>,
    pixels: u64,
    warnings: Vec<String>,
}

impl Images<'_, '_> {
    fn of(&mut self, material: &Json) -> Option<Arc<[u8]>> {
        let index = |json: &Json| json.as_u64().and_then(|index| usize::try_from(index).ok());
        let texture = index(&MAIN_TEXTURES.iter().find_map(|place| material.pointer(place))?["index"])?;
        let texture = &self.json["textures"][texture];
        let image = index(&texture["source"]).or(index(&texture["extensions"]["EXT_texture_webp"]["source"]))?;
        if !self.known.contains_key(&image) {
            let source = &self.json["images"][image];
            let read = self.accessors.image(source["uri"].as_str(), index(&source["bufferView"])).and_then(|file| {
                self.pixels += count_pixels(&file)?;
                if self.pixels > TOTAL_PIXELS {
                    return Err(format!("together its images are over the limit of {TOTAL_PIXELS} pixels"));
                }
                portable_image(&file.into())
            });
            let read = read.map_err(|cause| self.warnings.push(format!("its image {image} is not shown: {cause}")));
            self.known.insert(image, read.ok());
        }
        self.known[&image].clone()
    }
}
