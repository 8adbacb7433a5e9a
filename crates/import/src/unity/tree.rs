//! Where each object is, and which of them lead to a particle system. From here on Z is negated, to be right-handed.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, DQuat, EulerRot, Quat, Vec3};

use super::node::Field;
use super::scene::{OTHER_COMPONENTS, Object, Scene, class};
use crate::error::{Error, Result};
use crate::report::plain;

/// Objects, one inside another.
const MOST_DEPTH: usize = 256;

pub fn mirrored(vector: Vec3) -> Vec3 {
    vector * Vec3::new(1.0, 1.0, -1.0)
}

/// Unity's three angles, in degrees.
pub fn turn_of(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, -y, -x, z)
}

/// The angles about X, then Y, then Z, in degrees.
pub fn angles_of(turn: Quat) -> [f32; 3] {
    let (z, y, x) = DQuat::normalize(turn.as_dquat()).to_euler(EulerRot::ZYX);
    let angles = if (y.abs().to_degrees() - 90.0).abs() < 0.01 {
        // Only the sum or the difference of the other two counts here, and rounding would pick them at random.
        let rest = DQuat::from_rotation_y(-y) * turn.as_dquat();
        [2.0 * (rest.x / rest.w).atan(), y, 0.0]
    } else {
        [x, y, z]
    };
    angles.map(|angle| ((angle.to_degrees() * 100.0).round() / 100.0) as f32 + 0.0)
}

/// Drops what is only the rounding of a turn.
pub fn rounded(vector: Vec3) -> [f32; 3] {
    let least = 1e-5 * vector.abs().max_element().max(0.1);
    vector.to_array().map(|part| if part.abs() < least { 0.0 } else { part })
}

/// A place in the effect.
#[derive(Clone, Copy)]
pub struct Pose {
    pub matrix: Affine3A,
    pub rotation: Quat,
    pub own_scale: Vec3,
}

impl Pose {
    pub const ORIGIN: Self = Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY, own_scale: Vec3::ONE };

    pub fn position(&self) -> Vec3 {
        self.matrix.translation.into()
    }

    /// The scale of the whole hierarchy, along its own axes.
    pub fn scale(&self) -> Vec3 {
        Vec3::from(Vec3::AXES.map(|axis| self.matrix.transform_vector3(axis).dot(self.rotation * axis)))
    }

    fn of_child(&self, transform: Field, is_placed: bool) -> Self {
        let turn = transform.get("m_LocalRotation");
        let turn = (-mirrored(turn.vector(Vec3::ZERO))).extend(turn.get("w").number(1.0));
        let turn = turn.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let position =
            if is_placed { mirrored(transform.get("m_LocalPosition").vector(Vec3::ZERO)) } else { Vec3::ZERO };
        let own_scale = transform.get("m_LocalScale").vector(Vec3::ONE);
        // A mirrored parent reverses its children's turns.
        let [x, y, z] = self.scale().signum().to_array();
        let seen = Quat::from_xyzw(turn.x * y * z, turn.y * x * z, turn.z * x * y, turn.w);
        let matrix = self.matrix * Affine3A::from_scale_rotation_translation(own_scale, turn, position);
        Self { matrix, rotation: (self.rotation * seen).normalize(), own_scale }
    }
}

/// An active particle system.
pub struct Source<'a> {
    pub name: String,
    pub system: &'a Object,
    pub renderer: Option<&'a Object>,
    pub pose: Pose,
    pub has_systems_below: bool,
}

/// An object that has a system, or leads to one.
pub struct Branch {
    pub name: String,
    pub pose: Pose,
    /// Its place among the sources.
    pub source: Option<usize>,
    pub children: Vec<Branch>,
}

pub struct Tree<'a> {
    pub scene: &'a Scene,
    pub sources: Vec<Source<'a>>,
    /// The names of the systems that are switched off.
    pub inactive: Vec<String>,
    /// The kinds of active things that are not particles.
    pub others: BTreeSet<&'static str>,
    /// Both go by the id of a game object.
    poses: HashMap<i64, Pose>,
    components: HashMap<i64, Vec<&'a Object>>,
    /// By the id of a transform.
    children: HashMap<Option<i64>, Vec<&'a Object>>,
    wakes_all: bool,
}

impl<'a> Tree<'a> {
    /// With `wakes_all`, inactive objects count as active.
    pub fn new(scene: &'a Scene, wakes_all: bool) -> Result<(Self, Vec<Branch>)> {
        let (sources, inactive, others, poses, components, children) = Default::default();
        let mut tree = Self { scene, sources, inactive, others, poses, components, children, wakes_all };
        for object in &scene.objects {
            let Some(owner) = scene.owner(object) else { continue };
            tree.components.entry(owner.id).or_default().push(object);
            if object.is_transform() {
                // One whose parent is gone becomes a root, as it does in Unity.
                let parent = scene.follow(object, object.get("m_Father")).map(|parent| parent.id);
                tree.children.entry(parent).or_default().push(object);
            }
        }
        let roots = tree.children.remove(&None).unwrap_or_default();
        // A prefab's one root is wherever its author left it, and is often switched off until a game wants it.
        let is_alone = roots.len() == 1;
        let branches = roots.iter().map(|root| tree.visit(root, &Pose::ORIGIN, true, usize::from(!is_alone)));
        let branches = branches.filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok((tree, branches))
    }

    fn visit(&mut self, transform: &'a Object, parent: &Pose, is_active: bool, depth: usize) -> Result<Option<Branch>> {
        let scene = self.scene;
        let Some(owner) = scene.owner(transform) else { return Ok(None) };
        if depth > MOST_DEPTH {
            return Err(Error::over_limit(MOST_DEPTH, "objects inside one another"));
        }
        let is_active = is_active && (owner.get("m_IsActive").flag(true) || depth == 0 || self.wakes_all);
        let (name, pose) = (plain(owner.get("m_Name").text()), parent.of_child(transform.body.field(), depth > 0));
        if self.poses.insert(owner.id, pose).is_some() {
            return Ok(None);
        }
        let mut source = None;
        match self.component(owner, class::SYSTEM) {
            Some(system) if is_active => {
                source = Some(self.sources.len());
                let renderer = self.component(owner, class::SYSTEM_RENDERER);
                self.sources.push(Source { name: name.clone(), system, renderer, pose, has_systems_below: false });
            }
            Some(_) => self.inactive.push(name.clone()),
            None => {}
        }
        for (class, kind) in OTHER_COMPONENTS {
            if is_active && self.component(owner, class).is_some_and(|other| other.get("m_Enabled").flag(true)) {
                self.others.insert(kind);
            }
        }
        let listed = transform.get("m_Children").items().filter_map(|child| scene.follow(transform, child));
        let order: HashMap<i64, usize> = listed.map(|child| child.id).zip(0..).collect();
        let mut below = self.children.remove(&Some(transform.id)).unwrap_or_default();
        below.sort_by_key(|child| order.get(&child.id).copied().unwrap_or(usize::MAX));
        let mut children = Vec::new();
        for child in below {
            children.extend(self.visit(child, &pose, is_active, depth + 1)?);
        }
        if let Some(source) = source {
            self.sources[source].has_systems_below = !children.is_empty();
        }
        Ok((source.is_some() || !children.is_empty()).then_some(Branch { name, pose, source, children }))
    }

    pub fn component(&self, owner: &Object, class: u32) -> Option<&'a Object> {
        self.components.get(&owner.id)?.iter().find(|component| component.class == class).copied()
    }

    /// Where the object is that carries a component.
    pub fn pose_of(&self, component: &Object) -> Option<Pose> {
        self.poses.get(&self.scene.owner(component)?.id).copied()
    }
}
