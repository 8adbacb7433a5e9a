//! The reference page: every field, as Markdown tables.

use serde_json::Value as Json;

use super::{default_of, limit, variants_of};
use crate::Effect;
use crate::param::{Info, Kind, Param, Read, Record};

const INTRODUCTION: &str = "# Field reference

Generated from the declarations in `crates/effect/src/model` by `scripts/generate`; edit those, not this page.
[The format](format.md) explains how values, curves and assets are written.

A field marked *birth* or *tick* can be keyed and bound to a named parameter. A particle keeps what a *birth* field was
when it was born, and a *tick* field acts on all live particles at once. One marked *random* also takes a `min` and a
`max`.
";

/// The reference page, in Markdown.
pub fn reference() -> String {
    let mut sections = Vec::new();
    describe(&mut Effect::default(), "effect", &mut sections);
    sections.iter().fold(INTRODUCTION.to_owned(), |page, (_, text)| page + "\n" + text)
}

/// Each section's name and text. A group that several records hold is described once.
type Sections = Vec<(String, String)>;

fn describe(record: &mut dyn Record, name: &str, sections: &mut Sections) {
    if sections.iter().any(|(known, _)| known == name) {
        return;
    }
    let index = sections.len();
    sections.push((name.to_owned(), String::new()));
    let variants = variants_of(record, None);
    let mut text = format!("## {name}\n\n");
    if let Some(first) = variants.first() {
        text += &format!("`type` is one of the following; the default is `{}`.\n", first.tag);
        if record.as_choice().is_none() {
            text += &table(record, false, sections);
        }
    } else {
        text += &format!("{}\n{}", record.doc(), table(record, true, sections));
    }
    for variant in variants {
        variants_of(record, Some(variant.tag));
        text += &format!("\n### {name}: {}\n\n{}\n", variant.tag, variant.doc);
        if record.as_choice().is_some() {
            text += &table(record, true, sections);
        } else {
            record.visit(&mut |info, param| {
                if let (Param::Group(group), true) = (param, info.flattened) {
                    text += &table(group, true, sections);
                }
            });
        }
    }
    sections[index].1 = text;
}

fn table(record: &mut dyn Record, with_flattened: bool, sections: &mut Sections) -> String {
    let mut rows = String::new();
    record.visit(&mut |info, param| {
        if with_flattened || !info.flattened {
            rows += &row(info, param, sections);
        }
    });
    if rows.is_empty() { rows } else { format!("\n| Key | Holds | Default | Meaning |\n|---|---|---|---|\n{rows}") }
}

fn row(info: &Info, param: Param<'_>, sections: &mut Sections) -> String {
    let mut link = |record: &mut dyn Record, form: &str| {
        // An emitter's shape and a collider's share a key.
        let solid = variants_of(record, None).first().is_some_and(|first| first.tag == "plane");
        let name = if solid { "solid" } else { info.name };
        describe(record, name, sections);
        (format!("{form}[{name}](#{name})"), String::new(), String::new())
    };
    let (holds, default, options) = match param {
        Param::Group(group) if info.flattened => {
            let mut shared = String::new();
            group.visit(&mut |inner, param| {
                if inner.name == "texture" {
                    shared = default_of(inner, param).map_or(String::new(), |json| format!("texture {}", show(&json)));
                }
            });
            (link(group, "the keys of ").0, shared, String::new())
        }
        Param::Group(group) => link(group, ""),
        Param::Optional(optional) => link(optional.add(), "optional "),
        Param::List(list) => link(list.add(), &format!("up to {} ", info.limit[1])),
        leaf => {
            let options = match &leaf {
                Param::Choice(choice) => {
                    choice.variants().iter().map(|one| format!("<br>`{}`: {}", one.tag, one.doc)).collect()
                }
                _ => String::new(),
            };
            (holds(info, &leaf), default_of(info, leaf).map_or(String::new(), |json| show(&json)), options)
        }
    };
    let key = if info.flattened { "…".to_owned() } else { format!("`{}`", info.name) };
    format!("| {key} | {holds} | {default} | {}{options} |\n", info.doc)
}

fn show(json: &Json) -> String {
    match json.as_array() {
        Some(keys) if keys.iter().all(Json::is_object) => {
            let values = keys.iter().map(|key| show(key.get("value").unwrap_or(&key["color"])));
            values.collect::<Vec<_>>().join(" to ")
        }
        _ => format!("`{json}`"),
    }
}

fn holds(info: &Info, param: &Param<'_>) -> String {
    let range = format!("{} to {} {}", limit(info.limit[0]), limit(info.limit[1]), info.unit.symbol);
    let base = match (param, info.kind) {
        (Param::Flag(_), _) => "flag".into(),
        (Param::Text(_), _) => "text".into(),
        (Param::Choice(_), _) => "word".into(),
        (Param::Emitter(_), _) => "name or id".into(),
        (Param::Asset(_), Kind::Mesh) => "mesh".into(),
        (Param::Asset(_), _) => "image".into(),
        (Param::Integer(_), _) => format!("whole number, {range}"),
        (Param::Profile(_), Kind::Color) => "gradient".into(),
        (Param::Profile(_), _) => format!("curve, {range}"),
        (_, Kind::Color) => "colour".into(),
        (_, Kind::Vector) => format!("vector, {range}"),
        (Param::Numbers([_, _]), _) => format!("pair, {range}"),
        _ => range,
    };
    let read = match info.read {
        Read::Once => "",
        Read::Birth => ", *birth*",
        Read::Tick => ", *tick*",
    };
    format!("{}{read}{}", base.trim_end(), if info.random { ", *random*" } else { "" })
}
