//! The models of a backdrop: meshes with colours, skins and animations.

mod animation;
mod cache;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use motefx_effect::Mesh;

pub use animation::Animation;
pub(crate) use animation::{Channel, Interpolation, Property};
pub use cache::{BUILTIN_MODELS, ModelCache, read_model};

/// The most nodes, and the most joints of all skins together, that a model may have.
pub const MODEL_NODES: usize = 65_536;

/// Four of a model's [joints](Model::joints), and the share of each in moving a vertex.
pub type Influence = ([u32; 4], [f32; 4]);

/// What a vertex that nothing animates has. The first joint never moves.
pub(crate) const STILL: Influence = ([0; 4], [1.0, 0.0, 0.0, 0.0]);

/// A character, a prop or a level.
#[derive(Debug)]
pub struct Model {
    /// Its triangles, by material.
    pub surfaces: Vec<Surface>,
    /// In the order of the file. Each has a name of its own.
    pub animations: Vec<Animation>,
    /// What it is shown without, and why.
    pub warnings: Vec<String>,
    /// A parent comes before its children.
    pub(crate) bones: Vec<Bone>,
    /// Each joint after the first: its bone, and the bone's coordinates from the mesh's.
    pub(crate) joints: Vec<(usize, Affine3A)>,
}

/// The triangles of a model that share a material.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Its vertices, before their joints move them.
    pub mesh: Arc<Mesh>,
    /// One for each vertex.
    pub influences: Arc<[Influence]>,
    /// In linear light. It multiplies the image and the vertices' colours.
    pub color: [f32; 4],
    /// A PNG or a JPEG.
    pub image: Option<Arc<[u8]>>,
    /// Where alpha is below this, there is a hole.
    pub cutoff: f32,
}

/// A node of a model, whether or not a skin uses it.
#[derive(Debug)]
pub(crate) struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Affine3A,
    /// The scale, rotation and translation of `rest`, which animations replace one by one.
    pub parts: (Vec3, Quat, Vec3),
    /// Whether a skin uses it.
    pub is_joint: bool,
}

/// An animation of a model, and the seconds since its start. With none, the model stands as its file has it.
pub type Moment<'a> = Option<(&'a Animation, f32)>;

impl Model {
    /// One white surface, with no bones.
    pub(crate) fn of_mesh(mesh: Mesh) -> Self {
        let influences = vec![STILL; mesh.positions().len()].into();
        let surface = Surface { mesh: mesh.into(), influences, color: [1.0; 4], image: None, cutoff: 0.0 };
        let surfaces = vec![surface];
        Self { surfaces, animations: Vec::new(), warnings: Vec::new(), bones: Vec::new(), joints: Vec::new() }
    }

    /// Whether any of it is skinned.
    pub fn has_skin(&self) -> bool {
        self.bones.iter().any(|bone| bone.is_joint)
    }

    /// The names of its bones, and then of its other nodes.
    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        let those = |joints: bool| self.bones.iter().filter(move |bone| bone.is_joint == joints);
        those(true).chain(those(false)).map(|bone| bone.name.as_str())
    }

    /// The number of the bone with this name. A skin's comes before any other node so named.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        let among = |joints: bool| self.bones.iter().position(|bone| bone.is_joint == joints && bone.name == name);
        among(true).or_else(|| among(false))
    }

    /// The model's coordinates from those of a bone that [`Self::find_bone`] gave.
    pub fn bone(&self, bone: usize, moment: Moment<'_>) -> Affine3A {
        let chain = std::iter::successors(Some(bone), |&own| self.bones.get(own)?.parent);
        chain.fold(Affine3A::IDENTITY, |below, own| self.local(own, moment) * below)
    }

    /// What each joint does to the vertices that it moves.
    pub fn joints(&self, moment: Moment<'_>) -> Vec<Affine3A> {
        let mut posed: Vec<Affine3A> = Vec::new();
        for (index, bone) in self.bones.iter().enumerate().filter(|_| !self.joints.is_empty()) {
            let local = self.local(index, moment);
            posed.push(bone.parent.map_or(local, |parent| posed[parent] * local));
        }
        let moving = self.joints.iter().map(|&(bone, from_mesh)| posed[bone] * from_mesh);
        std::iter::once(Affine3A::IDENTITY).chain(moving).collect()
    }

    fn local(&self, bone: usize, moment: Moment<'_>) -> Affine3A {
        let Some(own) = self.bones.get(bone) else { return Affine3A::IDENTITY };
        moment.and_then(|(animation, time)| animation.pose(bone, own.parts, time)).unwrap_or(own.rest)
    }
}

impl Surface {
    /// What moves this vertex, given the [joints](Model::joints) of its model.
    pub fn skin(&self, vertex: usize, joints: &[Affine3A]) -> Affine3A {
        let (numbers, weights) = self.influences[vertex];
        let mut sum = Affine3A::ZERO;
        for (joint, weight) in numbers.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
            let own = &joints[joint as usize];
            sum.matrix3 += own.matrix3 * weight;
            sum.translation += own.translation * weight;
        }
        sum
    }

    /// Where its vertices are, given the [joints](Model::joints) of its model.
    pub fn places<'a>(&'a self, joints: &'a [Affine3A]) -> impl Iterator<Item = Vec3> + 'a {
        let each = self.mesh.positions().iter().enumerate();
        each.map(|(vertex, &position)| self.skin(vertex, joints).transform_point3(position.into()))
    }
}
