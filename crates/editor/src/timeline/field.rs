//! Addresses of an item's values that survive renaming and reordering.

use motefx_effect::model::Item;
use motefx_effect::param::{Info, Param, Record};
use motefx_effect::{Path, UnusedSettings, Value};

use crate::edits::fields::{OWN_PANELS, record_of};
use crate::language::{Language, tr};
use crate::widgets::sentence_case;
use crate::working_copy::WorkingCopy;

/// One step of the way to a value: a key of a record, or a place in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(&'static str),
    Index(usize),
}

impl std::fmt::Display for Step {
    /// A place in a list counts from 1, as in the inspector.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Key(key) => out.write_str(key),
            Self::Index(index) => write!(out, "{}", index + 1),
        }
    }
}

/// A value of an item, or of the module with this id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub module: Option<u32>,
    pub path: Vec<Step>,
}

/// A value that [`visit_values`] has come to.
pub struct FoundValue<'a> {
    /// The id and the type of the module that it is in.
    pub module: Option<(u32, &'static str)>,
    pub path: &'a [Step],
    pub info: &'static Info,
    pub value: &'a mut Value,
}

/// Calls `visitor` with every value of the item and of its modules, but with none of a group's members.
pub fn visit_values(item: &mut Item, visitor: &mut dyn FnMut(FoundValue)) {
    let path = &mut Vec::new();
    visit_record(record_of(item), None, path, visitor);
    for module in item.as_emitter_mut().into_iter().flat_map(|emitter| &mut emitter.modules) {
        let owner = Some((module.id, module.kind.tag()));
        visit_record(module, owner, path, visitor);
    }
}

fn visit_record(
    record: &mut dyn Record,
    module: Option<(u32, &'static str)>,
    path: &mut Vec<Step>,
    visitor: &mut dyn FnMut(FoundValue),
) {
    record.visit(&mut |info, param| {
        let depth = path.len();
        if !info.flattened {
            path.push(Step::Key(info.name));
        }
        match param {
            Param::Value(value) => visitor(FoundValue { module, path, info, value }),
            Param::Group(group) => visit_record(group, module, path, visitor),
            Param::Optional(optional) => {
                optional.item(0).into_iter().for_each(|group| visit_record(group, module, path, visitor))
            }
            Param::List(list) if !OWN_PANELS.contains(&info.name) => {
                for index in 0..list.count() {
                    path.push(Step::Index(index));
                    list.item(index).into_iter().for_each(|item| visit_record(item, module, path, visitor));
                    path.pop();
                }
            }
            _ => {}
        }
        path.truncate(depth);
    });
}

impl FoundValue<'_> {
    pub fn field(&self) -> Field {
        Field { module: self.module.map(|(id, _)| id), path: self.path.to_vec() }
    }

    pub fn is(&self, field: &Field) -> bool {
        self.module.map(|(id, _)| id) == field.module && self.path == field.path
    }

    /// What the user knows it as, such as "Position", "Gravity acceleration" or "Path point 2 position".
    pub fn name(&self) -> String {
        let mut words: Vec<String> = self.module.iter().map(|(_, tag)| tag.to_string()).collect();
        for step in self.path.iter().filter(|step| !matches!(step, Step::Key("transform" | "emission" | "renderer"))) {
            if let (Step::Index(_), Some(list)) = (step, words.last_mut()) {
                list.truncate(list.trim_end_matches('s').len());
            }
            words.push(step.to_string());
        }
        if Language::current() == Language::English {
            return sentence_case(&words.join("_"));
        }
        words.iter().map(|word| tr(&sentence_case(word)).to_owned()).collect::<Vec<_>>().join(" ")
    }
}

impl Field {
    pub fn new(module: Option<u32>, keys: &[&'static str]) -> Self {
        Self { module, path: keys.iter().copied().map(Step::Key).collect() }
    }

    /// Its place in a list, if it is in one.
    pub fn index(&self) -> Option<usize> {
        self.path.iter().find_map(|step| if let Step::Index(index) = step { Some(*index) } else { None })
    }

    /// Whether it is part of the item's own transform.
    pub fn is_transform(&self) -> bool {
        self.module.is_none() && self.path.first() == Some(&Step::Key("transform"))
    }

    /// Why this value of `item`, which has these `unused` settings, can do nothing, or `None` if it can act.
    pub fn why_unused(&self, unused: &UnusedSettings, item: &Item) -> Option<&'static str> {
        let module = self.module.and_then(|id| item.as_emitter()?.modules.iter().position(|module| module.id == id));
        let path = self.path.iter().fold(Path::default(), |path, step| match *step {
            Step::Key(key) => path.key(key),
            Step::Index(index) => path.index(index),
        });
        unused.reason(module, &path)
    }

    /// Calls `visitor` with the value, if the item with this id has it.
    pub fn visit(&self, effect: &mut WorkingCopy, id: u32, mut visitor: impl FnMut(&'static Info, &mut Value)) {
        let Some(item) = effect.item_mut(id) else { return };
        visit_values(item, &mut |found| {
            if found.is(self) {
                visitor(found.info, found.value);
            }
        });
    }
}
