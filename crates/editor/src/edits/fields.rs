//! Fields matched by name between two records, so that a change to one item can be repeated on others.

use std::cell::RefCell;

use egui::{Id, IdMap, IdSet};
use motefx_effect::model::{Item, Module, ModuleKind, Setting};
use motefx_effect::param::{Info, Kind, Param, Record};
use motefx_effect::{Asset, Channel, Color, Profile, Value};

/// The key of a whole record. A field's key is its record's, salted with its name.
pub const ROOT: Id = Id::NULL;

/// The lists whose entries are not rows of a form, but have a panel or a section of their own.
pub(crate) const OWN_PANELS: [&str; 2] = ["emitters", "modules"];

/// A copy of one field.
#[derive(Clone, PartialEq)]
enum Field {
    Flag(bool),
    Integer(u32),
    Numbers(Vec<f32>),
    Color(Color),
    Tag(&'static str),
    Value(Kind, Value),
    Profile(Kind, Profile),
    Asset(Kind, Asset),
    Count(usize),
    Settings(Vec<Setting>),
}

pub(crate) fn field_key(record: Id, info: &Info) -> Id {
    if info.flattened { record } else { record.with(info.name) }
}

/// The key of the row that sets a part's parameter.
pub(crate) fn setting_key(settings: Id, name: &str) -> Id {
    settings.with(name)
}

/// The record inside an item, whose type no form offers to change.
pub(crate) fn record_of(item: &mut Item) -> &mut dyn Record {
    match item {
        Item::Emitter(emitter) => emitter,
        Item::Group(group) => group,
        Item::Part(part) => part,
    }
}

/// The key of a tagged record's type.
pub(crate) fn type_key(record: Id) -> Id {
    record.with("type")
}

/// The second drag of one emitter matches the second drag of another, wherever they are in the lists.
pub(crate) fn module_key(modules: &[Module], index: usize) -> Id {
    let tag = modules[index].kind.tag();
    ROOT.with((tag, modules[..index].iter().filter(|other| other.kind.tag() == tag).count()))
}

/// Calls `action` with the field called `name`.
pub(crate) fn with_field<R>(record: &mut dyn Record, name: &str, action: impl FnOnce(Param<'_>) -> R) -> Option<R> {
    let (mut action, mut result) = (Some(action), None);
    record.visit(&mut |info, param| {
        if let Some(action) = action.take_if(|_| info.name == name) {
            result = Some(action(param));
        }
    });
    result
}

pub(super) type Visitor<'a> = &'a mut dyn FnMut(Id, Kind, Param<'_>);

/// Is told as a walk comes to each record and leaves it, and says whether it should go in.
type Gate<'a> = &'a mut dyn FnMut(Passage) -> bool;

enum Passage {
    Enter(Id),
    Leave,
}

fn walk(record: &mut dyn Record, key: Id, visitor: Visitor) {
    walk_some(record, key, &mut |_| true, visitor);
}

fn walk_some(record: &mut dyn Record, key: Id, gate: Gate, visitor: Visitor) {
    if !gate(Passage::Enter(key)) {
        return;
    }
    if let Some(choice) = record.as_choice() {
        visitor(type_key(key), Kind::Number, Param::Choice(choice));
    }
    record.visit(&mut |info, param| {
        let key = field_key(key, info);
        match param {
            _ if info.internal => {}
            Param::List(_) if OWN_PANELS.contains(&info.name) => {}
            Param::Group(group) => walk_some(group, key, gate, visitor),
            Param::Optional(list) | Param::List(list) => {
                visitor(key, info.kind, Param::List(list));
                for index in 0..list.count() {
                    if let Some(item) = list.item(index) {
                        walk_some(item, key.with(index), gate, visitor);
                    }
                }
            }
            leaf => visitor(key, info.kind, leaf),
        }
    });
    gate(Passage::Leave);
}

pub(super) fn walk_item(item: &mut Item, visitor: Visitor) {
    walk_some_of_item(item, &mut |_| true, visitor);
}

fn walk_some_of_item(item: &mut Item, gate: Gate, visitor: Visitor) {
    walk_some(record_of(item), ROOT, gate, visitor);
    let Some(emitter) = item.as_emitter_mut() else { return };
    for index in 0..emitter.modules.len() {
        let key = module_key(&emitter.modules, index);
        walk_some(&mut emitter.modules[index], key, gate, visitor);
    }
}

/// Copies the fields that a walk visits. Names and references belong to one emitter alone, and are left out.
fn capture(walk: impl FnOnce(Visitor)) -> IdMap<Field> {
    let mut fields = IdMap::default();
    walk(&mut |key, kind, param| {
        let field = match param {
            Param::Flag(flag) => Field::Flag(*flag),
            Param::Integer(integer) => Field::Integer(*integer),
            Param::Numbers(numbers) => Field::Numbers(numbers.to_vec()),
            Param::Color(color) => Field::Color(*color),
            Param::Choice(choice) => Field::Tag(choice.selected()),
            Param::Value(value) => Field::Value(kind, value.clone()),
            Param::Profile(profile) => Field::Profile(kind, profile.clone()),
            Param::Asset(asset) => Field::Asset(kind, asset.clone()),
            Param::Settings(settings) => Field::Settings(settings.0.clone()),
            Param::List(list) => Field::Count(list.count()),
            _ => return,
        };
        fields.insert(key, field);
    });
    fields
}

fn capture_item(item: &Item) -> IdMap<Field> {
    capture(|visitor| walk_item(&mut item.clone(), visitor))
}

/// Makes in one field the change that lies between two copies.
fn repeat(before: Option<&Field>, after: Option<&Field>, kind: Kind, param: Param<'_>) {
    let Some(after) = after.filter(|_| after != before) else { return };
    match (param, after) {
        (Param::Flag(flag), Field::Flag(new)) => *flag = *new,
        (Param::Integer(integer), Field::Integer(new)) => *integer = *new,
        (Param::Numbers(numbers), Field::Numbers(new)) if numbers.len() == new.len() => numbers.copy_from_slice(new),
        (Param::Color(color), Field::Color(new)) => *color = *new,
        (Param::Choice(choice), Field::Tag(tag)) => _ = choice.select(tag),
        (Param::Value(value), Field::Value(new_kind, new)) if kind == *new_kind => match before {
            Some(Field::Value(Kind::Vector, old)) => repeat_axes(old, new, value),
            _ => value.clone_from(new),
        },
        (Param::Profile(profile), Field::Profile(new_kind, new)) if kind == *new_kind => profile.clone_from(new),
        (Param::Asset(asset), Field::Asset(new_kind, new)) if kind == *new_kind => asset.clone_from(new),
        (Param::Settings(own), Field::Settings(new)) => {
            let old = if let Some(Field::Settings(old)) = before { &old[..] } else { &[] };
            let changed = || old.iter().chain(new).filter(|setting| old.contains(setting) != new.contains(setting));
            own.0.retain(|setting| changed().all(|other| other.name != setting.name));
            own.0.extend(new.iter().filter(|setting| !old.contains(setting)).cloned());
        }
        (Param::List(list), &Field::Count(count)) => {
            (count..list.count()).rev().for_each(|index| list.delete(index));
            (list.count()..count).for_each(|_| _ = list.add());
        }
        _ => {}
    }
}

/// Raising several emitters must not also line them up along X and Z.
fn repeat_axes(old: &Value, new: &Value, value: &mut Value) {
    match (old.as_constant(), new.as_constant(), value.as_constant()) {
        (Some(old), Some(new), Some(own)) => {
            value.min = Channel::Constant(std::array::from_fn(|i| if old[i] == new[i] { own[i] } else { new[i] }));
        }
        _ => value.clone_from(new),
    }
}

/// The changes that turned one item into another.
pub(crate) struct Changes {
    before: IdMap<Field>,
    /// Only the fields that changed.
    after: IdMap<Field>,
    /// The keys of the records that those are in, at any depth.
    records: IdSet,
}

impl Changes {
    pub fn between(before: &Item, item: &Item) -> Self {
        let [before, mut after] = [before, item].map(capture_item);
        after.retain(|key, field| before.get(key) != Some(field));
        let (above, mut records) = (RefCell::new(Vec::new()), IdSet::default());
        let mut follow = |passage| {
            match passage {
                Passage::Enter(key) => above.borrow_mut().push(key),
                Passage::Leave => _ = above.borrow_mut().pop(),
            }
            true
        };
        walk_some_of_item(&mut item.clone(), &mut follow, &mut |key, _, _| {
            if after.contains_key(&key) {
                records.extend(above.borrow().iter().copied());
            }
        });
        Self { before, after, records }
    }

    /// Makes them in another item, as far as it has the same fields.
    pub fn repeat_in(&self, other: &mut Item) {
        let mut has_changes = |passage| matches!(passage, Passage::Enter(key) if self.records.contains(&key));
        walk_some_of_item(other, &mut has_changes, &mut |key, kind, param| {
            if let Some(after) = self.after.get(&key) {
                repeat(self.before.get(&key), Some(after), kind, param);
            }
        });
    }
}

/// The keys of the first item's fields that have another value in any of the rest.
pub(crate) fn differing(items: &[Item]) -> IdSet {
    let mut all = items.iter().map(capture_item);
    let first = all.next().unwrap_or_default();
    let others = all.flatten().filter(|(key, field)| first.get(key).is_some_and(|own| own != field));
    let mut keys = IdSet::default();
    for (key, field) in others {
        keys.insert(key);
        if let (Some(Field::Settings(own)), Field::Settings(its)) = (first.get(&key), &field) {
            let unshared = own.iter().chain(its).filter(|setting| own.contains(setting) != its.contains(setting));
            keys.extend(unshared.map(|setting| setting_key(key, &setting.name)));
        }
    }
    keys
}

/// Changes a tagged record's type, and keeps whatever was set in the fields that both types have.
pub fn change_type(record: &mut dyn Record, tag: &str) {
    let Some(old_tag) = record.as_choice().map(|choice| choice.selected()).filter(|old| *old != tag) else { return };
    let select = |record: &mut dyn Record, tag| record.as_choice().map(|choice| choice.select(tag));
    let set = capture(|visitor| walk(record, ROOT, visitor));
    select(record, tag);
    select(record, old_tag);
    let defaults = capture(|visitor| walk(record, ROOT, visitor));
    select(record, tag);
    walk(record, ROOT, &mut |key, kind, param| repeat(defaults.get(&key), set.get(&key), kind, param));
    // A field of the same name may allow less in the new type.
    motefx_effect::param::walk(record, &Default::default(), &mut |_, info, param| {
        if let Param::Integer(integer) = param {
            *integer = (*integer).clamp(info.limit[0] as u32, info.limit[1] as u32);
        }
    });
}

/// The key of a node of the graph of an emitter's particles or, given its place among the modules, of its trail.
pub(crate) fn node_key(trail: Option<usize>, node: usize) -> Id {
    ROOT.with(("node", trail, node))
}

/// Puts `asset` in the field of the effect's own settings that has this key, if there is still one.
pub(crate) fn set_own_asset(effect: &mut motefx_effect::Effect, field: Id, asset: &Asset) {
    let items = std::mem::take(&mut effect.emitters);
    walk(effect, ROOT, &mut |key, _, param| match param {
        Param::Asset(old) if key == field => old.clone_from(asset),
        _ => {}
    });
    effect.emitters = items;
}

/// Puts `asset` in the field with this key, if the item still has it.
pub(crate) fn set_asset(item: &mut Item, field: Id, asset: &Asset) {
    let set: Visitor = &mut |key, _, param| match param {
        Param::Asset(old) if key == field => old.clone_from(asset),
        _ => {}
    };
    walk_item(item, set);
    let Some(emitter) = item.as_emitter_mut() else { return };
    let trails = emitter.modules.iter_mut().enumerate().filter_map(|(at, module)| {
        if let ModuleKind::Trail(trail) = &mut module.kind { Some((Some(at), &mut trail.material)) } else { None }
    });
    for (trail, material) in trails.chain(emitter.renderer.material_mut().map(|own| (None, own))) {
        for (index, node) in material.graph.iter_mut().flat_map(|graph| &mut graph.nodes).enumerate() {
            walk(node, node_key(trail, index), set);
        }
    }
}
