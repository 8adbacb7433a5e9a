//! The JSON Schema and the reference page, both generated from the declarations.

mod reference;
mod schema;

pub use reference::reference;
pub use schema::schema;

use serde_json::Value as Json;

use crate::file::Writer;
use crate::param::{Info, Param, Record, Variant};

/// A field's default as a file would spell it, unless it is a group or a list.
fn default_of(info: &Info, param: Param<'_>) -> Option<Json> {
    match param {
        Param::Group(_) | Param::Optional(_) | Param::List(_) => None,
        leaf => Some(Writer::default().param(info, leaf, &Default::default())),
    }
}

/// The tagged enum that `record` is or has flattened into it, switched to `tag` if one is given. Returns its variants.
fn variants_of(record: &mut dyn Record, tag: Option<&str>) -> &'static [Variant] {
    if let Some(choice) = record.as_choice() {
        if let Some(tag) = tag {
            choice.select(tag);
        }
        return choice.variants();
    }
    let mut variants: &[Variant] = &[];
    record.visit(&mut |info, param| {
        if let (Param::Group(group), true, []) = (param, info.flattened, variants) {
            variants = variants_of(group, tag);
        }
    });
    variants
}

/// Visits the fields of `record`, with those of flattened groups in their place.
fn each_field(record: &mut dyn Record, visitor: &mut dyn FnMut(&'static Info, Param<'_>)) {
    record.visit(&mut |info, param| match param {
        Param::Group(group) if info.flattened => each_field(group, visitor),
        param => visitor(info, param),
    });
}

/// Gives a group the defaults that its keys have in a file, which its owner's default for the whole group may not be.
/// Returns the keys that this changed, with what they were.
fn reset_fields(record: &mut dyn Record) -> Vec<(&'static str, Json)> {
    let mut fields = Vec::new();
    record.visit(&mut |info, param| fields.extend(default_of(info, param).map(|json| (info.name, json))));
    fields.retain(|(name, _)| !record.is_default(name));
    fields.iter().for_each(|(name, _)| record.reset(name));
    fields
}

/// A limit as the shortest JSON number.
fn limit(number: f64) -> Json {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}
