//! The objects of a file, with those of the prefabs that it instances.

use std::collections::HashMap;
use std::rc::Rc;

use super::node::{Field, Node};

/// Unity's numbers for its classes.
pub mod class {
    pub const GAME_OBJECT: u32 = 1;
    pub const TRANSFORM: u32 = 4;
    pub const MATERIAL: u32 = 21;
    pub const MESH_RENDERER: u32 = 23;
    pub const MESH_FILTER: u32 = 33;
    pub const MESH: u32 = 43;
    pub const BOX_COLLIDER: u32 = 65;
    pub const ANIMATOR: u32 = 95;
    pub const TRAIL_RENDERER: u32 = 96;
    pub const LIGHT: u32 = 108;
    pub const ANIMATION: u32 = 111;
    pub const SCRIPT: u32 = 114;
    pub const LINE_RENDERER: u32 = 120;
    pub const SPHERE_COLLIDER: u32 = 135;
    pub const SKINNED_MESH_RENDERER: u32 = 137;
    pub const WIND_ZONE: u32 = 182;
    pub const SYSTEM: u32 = 198;
    pub const SYSTEM_RENDERER: u32 = 199;
    pub const SPRITE_RENDERER: u32 = 212;
    pub const RECT_TRANSFORM: u32 = 224;
    pub const FORCE_FIELD: u32 = 330;
    pub const INSTANCE: u32 = 1001;
    pub const VISUAL_EFFECT: u32 = 2_083_052_967;
}

/// What else an object may carry that shows, or that changes how particles do.
pub const OTHER_COMPONENTS: [(u32, &str); 11] = [
    (class::MESH_RENDERER, "meshes"),
    (class::SKINNED_MESH_RENDERER, "meshes"),
    (class::SPRITE_RENDERER, "sprites"),
    (class::LINE_RENDERER, "line renderers"),
    (class::TRAIL_RENDERER, "trail renderers"),
    (class::LIGHT, "lights"),
    (class::ANIMATOR, "animations"),
    (class::ANIMATION, "animations"),
    (class::WIND_ZONE, "wind zones"),
    (class::FORCE_FIELD, "force fields"),
    (class::VISUAL_EFFECT, "VFX Graph effects"),
];

/// Ids are compared without their sign bit, which instancing drops.
pub fn unsigned(id: i64) -> i64 {
    id & i64::MAX
}

#[derive(Clone)]
pub struct Object {
    pub class: u32,
    pub id: i64,
    pub body: Rc<Node>,
    /// What turns the ids in its body into those of the scene, by exclusive or.
    pub mask: i64,
    /// The name of its file, unless that is the one being imported.
    pub file: Option<Rc<str>>,
}

impl Object {
    pub fn get(&self, key: &str) -> Field<'_> {
        self.body.field().get(key)
    }

    pub fn is_transform(&self) -> bool {
        matches!(self.class, class::TRANSFORM | class::RECT_TRANSFORM)
    }
}

#[derive(Clone, Default)]
pub struct Scene {
    pub objects: Vec<Object>,
    /// Each id's place in the list. An object of an instance may have a second id, which the outer file gives it.
    pub places: HashMap<i64, usize>,
    pub has_scripts: bool,
    /// Whether something hangs on a part of a model, or of a missing prefab, whose place is not known.
    pub has_unknown_parents: bool,
    /// Why some instanced prefabs could not be had, and whether each is known to hold particles.
    pub missing: Vec<(String, bool)>,
}

impl Scene {
    pub fn add(&mut self, object: Object) {
        self.places.insert(object.id, self.objects.len());
        self.objects.push(object);
    }

    pub fn object(&self, id: i64) -> Option<&Object> {
        self.places.get(&unsigned(id)).map(|&place| &self.objects[place])
    }

    /// The object of this scene that a field of `from` points to.
    pub fn follow(&self, from: &Object, field: Field) -> Option<&Object> {
        self.object(field.reference().filter(|reference| reference.guid.is_none())?.id ^ from.mask)
    }

    /// The game object that carries a component.
    pub fn owner(&self, component: &Object) -> Option<&Object> {
        self.follow(component, component.get("m_GameObject"))
    }

    pub fn of_class(&self, class: u32) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(move |object| object.class == class)
    }
}
