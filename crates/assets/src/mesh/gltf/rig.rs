//! The nodes, skins and animations of a glTF file.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;

use super::accessors::Accessors;
use super::document::{Document, damaged, item};
use super::parent_from_node;
use crate::model::{Animation, Bone, Channel, Interpolation, MODEL_NODES, Property};

/// What a model needs of a document, beyond what a mesh does.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Rig {
    pub nodes: Vec<RigNode>,
    pub skins: Vec<Skin>,
    animations: Vec<Clip>,
}

#[derive(Deserialize)]
pub(super) struct RigNode {
    name: Option<String>,
    pub skin: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Clip {
    name: Option<String>,
    channels: Vec<ClipChannel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct ClipChannel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    interpolation: Option<String>,
}

/// The nodes of a document, with each parent before its children.
pub(super) struct Skeleton {
    pub bones: Vec<Bone>,
    /// The bone of each node.
    pub bone_of: Vec<usize>,
}

impl Skeleton {
    pub fn new(document: &Document, rig: &Rig) -> Result<Self, String> {
        let nodes = &document.nodes;
        if nodes.len() > MODEL_NODES {
            return Err(format!("it is over the limit of {MODEL_NODES} nodes; join some, or export less"));
        }
        let children = |node: usize| nodes[node].children.iter().flatten().copied();
        let mut parents = vec![None; nodes.len()];
        for (parent, child) in (0..nodes.len()).flat_map(|node| children(node).map(move |child| (node, child))) {
            item(nodes, child)?;
            if parents[child].replace(parent).is_some() {
                return Err(damaged(format!("node {child} has more than one parent, or is its own ancestor")));
            }
        }
        let mut pending: Vec<usize> = (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
        let mut own = Self { bones: Vec::new(), bone_of: vec![usize::MAX; nodes.len()] };
        while let Some(index) = pending.pop() {
            let (node, rest) = (&nodes[index], parent_from_node(&nodes[index]));
            if !rest.is_finite() {
                return Err(damaged(format!("the transform of node {index} is too large")));
            }
            let parts = match node.matrix {
                Some(_) if rest.matrix3.determinant() != 0.0 => rest.to_scale_rotation_translation(),
                _ => (
                    node.scale.map_or(Vec3::ONE, Vec3::from),
                    node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
                    rest.translation.into(),
                ),
            };
            let name = rig.nodes.get(index).and_then(|node| plain_name(node.name.as_deref()));
            let name = name.unwrap_or_else(|| format!("node {index}"));
            let parent = parents[index].map(|parent| own.bone_of[parent]);
            own.bone_of[index] = own.bones.len();
            own.bones.push(Bone { name, parent, rest, parts, is_joint: false });
            pending.extend(children(index).rev());
        }
        match own.bone_of.iter().position(|&bone| bone == usize::MAX) {
            Some(node) => Err(damaged(format!("the parents of node {node} go round in a circle"))),
            None => Ok(own),
        }
    }

    /// Each joint of a skin: its bone, and the bone's coordinates from the mesh's.
    pub fn joints(&mut self, skin: &Skin, accessors: &mut Accessors<'_, '_>) -> Result<Vec<(usize, Affine3A)>, String> {
        let matrix = |cells: [f64; 16]| Affine3A::from_mat4(Mat4::from_cols_array(&cells.map(|cell| cell as f32)));
        let mut inverses = accessors.items(skin.inverse_bind_matrices, matrix)?;
        if skin.inverse_bind_matrices.is_none() {
            inverses = vec![Affine3A::IDENTITY; skin.joints.len()];
        }
        if inverses.len() < skin.joints.len() || !inverses.iter().all(Affine3A::is_finite) {
            return Err(damaged("a skin lacks a matrix for one of its joints"));
        }
        let joint = |(&node, inverse)| {
            let bone = *item(&self.bone_of, node)?;
            self.bones[bone].is_joint = true;
            Ok((bone, inverse))
        };
        skin.joints.iter().zip(inverses).map(joint).collect()
    }

    /// Those of morph targets are left out, and `has_morphs` is then set.
    pub fn animations(
        &self,
        rig: &Rig,
        accessors: &mut Accessors<'_, '_>,
        has_morphs: &mut bool,
    ) -> Result<Vec<Animation>, String> {
        let (mut animations, mut names) = (Vec::new(), std::collections::HashSet::new());
        let mut known_times = HashMap::new();
        for (index, clip) in rig.animations.iter().enumerate() {
            let mut name = plain_name(clip.name.as_deref()).unwrap_or_else(|| format!("animation {}", index + 1));
            if !names.insert(name.clone()) {
                name = format!("{name} ({})", index + 1);
            }
            let animation = animations.push_mut(Animation { name, length: 0.0, channels: HashMap::new() });
            for ClipChannel { sampler, target } in &clip.channels {
                let (node, property) = match (target.node, target.path.as_str()) {
                    (Some(node), "translation") => (node, Property::Translation),
                    (Some(node), "rotation") => (node, Property::Rotation),
                    (Some(node), "scale") => (node, Property::Scale),
                    (_, path) => {
                        *has_morphs |= path == "weights";
                        continue;
                    }
                };
                let channel = channel(item(&clip.samplers, *sampler)?, property, accessors, &mut known_times)?;
                animation.length = channel.times.last().map_or(0.0, |&last| last).max(animation.length);
                let own = animation.channels.entry(*item(&self.bone_of, node)?).or_default();
                own.retain(|other| other.property != property);
                own.push(channel);
            }
        }
        Ok(animations)
    }
}

/// A name that an effect's file and a menu can hold.
fn plain_name(name: Option<&str>) -> Option<String> {
    let plain: String = name?.chars().filter(|letter| !letter.is_control()).take(200).collect();
    Some(plain).filter(|name| !name.is_empty())
}

/// `known_times` has the times of the accessors that have been read, which channels mostly share.
fn channel(
    sampler: &Sampler,
    property: Property,
    accessors: &mut Accessors<'_, '_>,
    known_times: &mut HashMap<usize, Arc<[f32]>>,
) -> Result<Channel, String> {
    let (interpolation, each_key) = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(_) => return Err(damaged("an animation's interpolation is unknown")),
    };
    let times = match known_times.get(&sampler.input) {
        Some(known) => known.clone(),
        None => {
            let times = accessors.items(Some(sampler.input), |[time]| time as f32)?;
            if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.abs() <= 1e6) {
                return Err(damaged("an animation's keys are not in order of time"));
            }
            known_times.entry(sampler.input).or_insert(times.into()).clone()
        }
    };
    let values = match property {
        Property::Rotation => accessors.items(Some(sampler.output), |own| Vec4::from(own.map(|part| part as f32)))?,
        _ => accessors.items(Some(sampler.output), |own| Vec3::from(own.map(|part| part as f32)).extend(0.0))?,
    };
    if values.len() != times.len() * each_key || !values.iter().all(|value| value.is_finite()) {
        return Err(damaged("an animation lacks a number for one of its keys"));
    }
    Ok(Channel { property, interpolation, times, values })
}
