//! Making one item a child of another's particles.

use motefx_assets::add_module;
use motefx_effect::model::{Collider, EmitterRef, Item, Module, ModuleKind, Trigger};
use motefx_effect::{Effect, Value, limits};

use super::items::{insert, outermost};
use crate::document::Document;
use crate::language::tr;

/// The ids of `roots`, of their members, and of all that is born of any of those, however remotely.
pub fn with_descendants(effect: &Effect, roots: &[u32]) -> Vec<u32> {
    let mut family = roots.to_vec();
    let mut next = 0;
    while let Some(&id) = family.get(next) {
        for id in effect.item(id).into_iter().flat_map(directly_below) {
            if !family.contains(&id) {
                family.push(id);
            }
        }
        next += 1;
    }
    family
}

fn directly_below(item: &Item) -> impl Iterator<Item = u32> {
    item.members().iter().map(Item::id).chain(item.as_emitter().into_iter().flat_map(|emitter| emitter.children()))
}

/// Whether the emitter `parent` can start `children` without being started by them.
pub fn can_link(effect: &Effect, parent: u32, children: &[u32]) -> bool {
    effect.emitter(parent).is_some() && !with_descendants(effect, children).contains(&parent)
}

/// Has the particles of `parent` start the selected items, in place of any way in which they did before.
pub fn link(document: &mut Document, parent: u32, trigger: Trigger, attach: bool) -> Result<(), String> {
    let (children, mut effect) = (outermost(document), document.effect.clone());
    if !can_link(&effect, parent, &children) {
        return Err("An emitter cannot be born of itself or of its own children.".into());
    }
    for &child in children.iter().filter(|&&child| !document.effect.is_child(child)) {
        // Its position becomes an offset from each event, and where it stood alone is no such offset.
        let position = effect.item_mut(child).map(|item| &mut item.transform_mut().position);
        position.filter(|it| it.as_constant().is_some()).into_iter().for_each(|it| *it = Value::constant([0.0; 3]));
    }
    // An attached item has one parent and no other.
    let was_attached = |module: &Module| matches!(&module.kind, ModuleKind::SubEmitter(sub) if sub.attach);
    remove_links(&mut effect, &children, |emitter, module| emitter == parent || attach || was_attached(module));
    for child in children {
        let sub = effect.suggest_link(child, trigger, attach);
        effect
            .emitter_mut(parent)
            .into_iter()
            .for_each(|it| add_module(it, ModuleKind::SubEmitter(sub.clone()).into()));
    }
    let Some(emitter) = effect.emitter_mut(parent) else { return Ok(()) };
    if trigger == Trigger::Collision && !emitter.active_modules().any(|module| module.kind.is_collider()) {
        // With nothing to hit, the link would do nothing.
        add_module(emitter, ModuleKind::Collider(Collider::default()).into());
    }
    if emitter.modules.len() > limits::MODULES {
        return Err(tr!(
            "{name} has no room for this: the limit is {limit} modules.",
            name = emitter.name,
            limit = limits::MODULES
        ));
    }
    *document.effect = effect;
    Ok(())
}

/// Lets the selected items emit by themselves again.
pub fn unlink(document: &mut Document) {
    remove_links(&mut document.effect, &document.selection.items, |_, _| true);
}

fn remove_links(effect: &mut Effect, children: &[u32], is_unwanted: impl Fn(u32, &Module) -> bool) {
    for emitter in effect.all_emitters_mut() {
        let id = emitter.id;
        let names_one = |module: &Module| module.child().is_some_and(|child| children.contains(&child));
        emitter.modules.retain(|module| !(names_one(module) && is_unwanted(id, module)));
    }
}

/// Makes a new emitter for a sub-emitter module to give birth to.
pub fn add_child(document: &mut Document, parent: u32, module: u32) -> Result<(), String> {
    let Some((group, index)) = document.effect.position_of(parent) else { return Ok(()) };
    let mut child = super::templates::child();
    child.name = "Child".into();
    let ids = insert(document, group, index + 1, vec![child.into()])?;
    let parent = document.effect.emitter_mut(parent);
    let module = parent.and_then(|it| it.modules.iter_mut().find(|other| other.id == module));
    if let Some(ModuleKind::SubEmitter(sub)) = module.map(|module| &mut module.kind) {
        sub.emitter = EmitterRef(ids.first().copied());
    }
    Ok(())
}
