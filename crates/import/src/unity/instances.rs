//! Nested prefabs and their overrides.

use std::collections::HashMap;
use std::rc::Rc;

use super::files::Files;
use super::node::{Data, Field, Node};
use super::project::has_extension;
use super::scene::{Object, Scene, class, unsigned};
use crate::error::Result;

/// The longest list that an override may make, and the most steps in its path.
const LONGEST_LIST: usize = 4096;
const MOST_STEPS: usize = 32;

/// The ids of the two objects that stand in for a model, whose own are not read.
const STAND_IN_OBJECT: i64 = 1;
const STAND_IN_TRANSFORM: i64 = 2;

/// A reference of the outer file, as an object with this mask must hold it.
fn reference_for(mask: i64, outer: Field) -> Node {
    match outer.reference() {
        Some(reference) if reference.guid.is_none() => pointer(unsigned(reference.id) ^ mask),
        _ => outer.0.cloned().unwrap_or_else(|| pointer(0)),
    }
}

fn pointer(id: i64) -> Node {
    Node::map([("fileID", Node::text(&id.to_string()))])
}

/// Sets the value at the end of `steps`, copying only what leads to it. Returns about how many values that made.
fn set(node: &mut Rc<Node>, steps: &[&str], value: Node) -> usize {
    let Some((&step, rest)) = steps.split_first() else {
        *node = value.into();
        return 1;
    };
    let is_shared = Rc::strong_count(node) > 1;
    let data = &mut Rc::make_mut(node).data;
    if let Data::Text(_) = data {
        *data = if step == "Array" { Data::List(Vec::new()) } else { Data::Map(Vec::new()) };
    }
    match (data, rest) {
        (Data::List(items), [next, rest @ ..]) if step == "Array" => {
            let index = next.strip_prefix("data[").and_then(|index| index.strip_suffix(']')?.parse::<usize>().ok());
            let length = match index {
                Some(index) => items.len().max(index.saturating_add(1)),
                None => value.field().whole(0).max(0) as usize,
            };
            if length <= LONGEST_LIST {
                // As in Unity, a new item starts as a copy of the last.
                items.resize(length, items.last().cloned().unwrap_or_else(|| Node::text("").into()));
            }
            items.len() / 8 + index.and_then(|index| items.get_mut(index)).map_or(0, |item| set(item, rest, value))
        }
        (Data::Map(entries), _) => {
            let place = entries.iter().position(|(key, _)| **key == *step).unwrap_or_else(|| {
                entries.push((step.into(), Node::text("").into()));
                entries.len() - 1
            });
            entries.len() / if is_shared { 2 } else { 64 } + set(&mut entries[place].1, rest, value)
        }
        _ => 0,
    }
}

/// One object and its transform, which take the overrides that an instance always gives its root.
fn stand_in(changes: Field) -> Scene {
    let mut scene = Scene::default();
    let bodies = [
        (class::GAME_OBJECT, STAND_IN_OBJECT, Node::map([("m_Name", Node::text("Model"))])),
        (class::TRANSFORM, STAND_IN_TRANSFORM, Node::map([("m_GameObject", pointer(STAND_IN_OBJECT))])),
    ];
    for (class, id, body) in bodies {
        scene.add(Object { class, id, body: body.into(), mask: 0, file: None });
    }
    let target = |path: &str| changes.items().find(|change| change.get("propertyPath").text() == path);
    for (place, change) in [(0, target("m_Name")), (1, target("m_RootOrder").or(target("m_LocalPosition.x")))] {
        let id = change.and_then(|change| change.get("target").reference()).map(|target| unsigned(target.id));
        scene.places.extend(id.map(|id| (id, place)));
    }
    scene
}

impl Files {
    /// Adds the objects of each instance to `scene`, and then the other ids that the file knows some of them by.
    pub fn expand(&mut self, scene: &mut Scene, instances: &[Object], aliases: &[Object]) -> Result<()> {
        let mut masks = HashMap::new();
        for instance in instances.iter().filter(|instance| !instance.get("m_IsPrefabParent").flag(false)) {
            let old_source = instance.get("m_ParentPrefab");
            let source = instance.get("m_SourcePrefab").or(old_source).reference();
            let Some(guid) = source.and_then(|source| source.guid) else { continue };
            let changes = instance.get("m_Modification").get("m_Modifications");
            let source = self
                .find(guid, "prefab")
                .and_then(|path| has_extension(&path, &["prefab"]).then(|| self.scene(&path)).transpose());
            if let Err(cause) = &source {
                // A limit that a nested file broke holds for the whole import.
                self.reader.spend(0)?;
                let has_particles = changes.items().any(|it| it.get("propertyPath").text().contains("Module."));
                scene.missing.push((cause.clone(), has_particles || self.find(guid, "prefab").is_ok()));
            }
            let source = source.ok().flatten();
            // Old scenes have small ids, which an exclusive or alone would mix up.
            let spread = if old_source.exists() { 0x1e37_79b9_7f4a_7c15 } else { 1 };
            let mask = unsigned(instance.id.wrapping_mul(spread));
            masks.insert(instance.id, (mask, source.is_some()));
            let inner = source.map_or_else(|| stand_in(changes), |source| Scene::clone(&source));
            self.add_instance(scene, instance, inner, mask)?;
        }
        for alias in aliases {
            let id_in =
                |keys: [&str; 2]| alias.get(keys[0]).or(alias.get(keys[1])).reference().map(|it| unsigned(it.id));
            let instance = id_in(["m_PrefabInstance", "m_PrefabInternal"]).and_then(|id| masks.get(&id));
            let source = id_in(["m_CorrespondingSourceObject", "m_PrefabParentObject"]);
            let (Some(&(mask, is_read)), Some(source)) = (instance, source) else { continue };
            let mut place = scene.places.get(&(source ^ mask)).copied();
            if place.is_none() && !is_read && (alias.is_transform() || alias.class == class::GAME_OBJECT) {
                scene.has_unknown_parents |= alias.is_transform();
                let id = if alias.is_transform() { STAND_IN_TRANSFORM } else { STAND_IN_OBJECT };
                place = scene.places.get(&(id ^ mask)).copied();
            }
            scene.places.extend(place.map(|place| (alias.id, place)));
        }
        Ok(())
    }

    fn add_instance(&mut self, scene: &mut Scene, instance: &Object, mut inner: Scene, mask: i64) -> Result<()> {
        self.reader.spend(inner.places.len() + inner.missing.len())?;
        let modification = instance.get("m_Modification");
        let place_of = |target: Field| inner.places.get(&unsigned(target.reference()?.id)).copied();
        for object in &mut inner.objects {
            object.mask ^= mask;
            object.id ^= mask;
            if object.is_transform() && object.get("m_Father").reference().is_none() {
                set(&mut object.body, &["m_Father"], reference_for(object.mask, modification.get("m_TransformParent")));
            }
        }
        for change in modification.get("m_Modifications").items() {
            let steps: Vec<_> = change.get("propertyPath").text().split('.').take(MOST_STEPS).collect();
            let Some(place) = place_of(change.get("target")) else { continue };
            let (object, text) = (&mut inner.objects[place], change.get("value"));
            let value = match text.0 {
                Some(value) if !text.text().is_empty() => value.clone(),
                _ => reference_for(object.mask, change.get("objectReference")),
            };
            self.reader.spend(set(&mut object.body, &steps, value))?;
        }
        let mut is_removed = vec![false; inner.objects.len()];
        for target in
            ["m_RemovedComponents", "m_RemovedGameObjects"].iter().flat_map(|key| modification.get(key).items())
        {
            place_of(target).into_iter().for_each(|place| is_removed[place] = true);
        }
        let mut places = Vec::new();
        for (object, is_removed) in inner.objects.into_iter().zip(is_removed) {
            places.push((!is_removed).then_some(scene.objects.len()));
            scene.objects.extend((!is_removed).then_some(object));
        }
        scene.places.extend(inner.places.iter().filter_map(|(id, &place)| Some((id ^ mask, places[place]?))));
        scene.has_scripts |= inner.has_scripts;
        scene.has_unknown_parents |= inner.has_unknown_parents;
        scene.missing.extend(inner.missing);
        Ok(())
    }
}
