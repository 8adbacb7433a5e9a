//! Addresses of an emitter's values that survive renaming and reordering.

use motefx_effect::model::Emitter;
use motefx_effect::param::{Info, Param, Record};
use motefx_effect::{Effect, Path, UnusedSettings, Value};

/// A value of an emitter, or of the module with this id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub module: Option<u32>,
    /// Its keys in the file, such as `["transform", "position"]`.
    pub path: Vec<&'static str>,
}

/// A value that [`visit_values`] has come to.
pub struct FoundValue<'a> {
    /// The id and the type of the module that it is in.
    pub module: Option<(u32, &'static str)>,
    pub path: &'a [&'static str],
    pub info: &'static Info,
    pub value: &'a mut Value,
}

/// Calls `visitor` with every value of the emitter and of its modules.
pub fn visit_values(emitter: &mut Emitter, visitor: &mut dyn FnMut(FoundValue)) {
    let path = &mut Vec::new();
    visit_record(emitter, None, path, visitor);
    for module in &mut emitter.modules {
        let owner = Some((module.id, module.kind.tag()));
        visit_record(module, owner, path, visitor);
    }
}

fn visit_record(
    record: &mut dyn Record,
    module: Option<(u32, &'static str)>,
    path: &mut Vec<&'static str>,
    visitor: &mut dyn FnMut(FoundValue),
) {
    record.visit(&mut |info, param| {
        let depth = path.len();
        path.extend((!info.flattened).then_some(info.name));
        match param {
            Param::Value(value) => visitor(FoundValue { module, path, info, value }),
            Param::Group(group) => visit_record(group, module, path, visitor),
            Param::Optional(optional) => {
                optional.item(0).into_iter().for_each(|group| visit_record(group, module, path, visitor))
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

    /// What the user knows it as, such as "Position" or "Gravity acceleration".
    pub fn name(&self) -> String {
        let telling = self.path.iter().copied().filter(|key| !["transform", "emission", "renderer"].contains(key));
        let words: Vec<&str> = self.module.map(|(_, tag)| tag).into_iter().chain(telling).collect();
        crate::widgets::sentence_case(&words.join("_"))
    }
}

impl Field {
    pub fn new(module: Option<u32>, path: &[&'static str]) -> Self {
        Self { module, path: path.to_vec() }
    }

    /// Why this value of `emitter` can do nothing, or `None` if it can act.
    pub fn why_unused(&self, effect: &Effect, emitter: &Emitter) -> Option<&'static str> {
        let module = self.module.and_then(|id| emitter.modules.iter().position(|module| module.id == id));
        let path = self.path.iter().fold(Path::default(), |path, &key| path.key(key));
        UnusedSettings::of_emitter(effect, emitter).reason(module, &path)
    }

    /// Calls `visitor` with the value, if the emitter has it.
    pub fn visit(&self, emitter: &mut Emitter, mut visitor: impl FnMut(&'static Info, &mut Value)) {
        visit_values(emitter, &mut |found| {
            if found.module.map(|(id, _)| id) == self.module && found.path == self.path {
                visitor(found.info, found.value);
            }
        });
    }
}
