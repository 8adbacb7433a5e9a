//! The reference page: every field, as Markdown tables.

use serde_json::Value as Json;

use super::{default_of, limit, reset_fields, variants_of};
use crate::Effect;
use crate::param::{Choice, Info, Kind, Param, Read, Record, Variant};

const INTRODUCTION: &str = "# Field reference

Every key of an effect file. [The format](format.md) explains `version` and `embedded`, and how values, curves and
assets are written. `scripts/generate` writes this page from the declarations in `crates/effect/src/model`.

- A field marked *birth* or *tick* can be keyed and bound to a named parameter. A particle keeps what a *birth* field
  was when it was born, and a *tick* field acts on all live particles at once.
- A field marked *random* also takes a `min` and a `max`.
- Where no other limit is given, a number lies within ±1,000,000.
- A row whose key is … stands for the keys of another table, which go in the same object.
";

/// The limit that the introduction gives once.
const USUAL_LIMIT: f64 = 1e6;

/// The reference page, in Markdown.
pub fn reference() -> String {
    let mut page = Page::default();
    page.describe(&mut Effect::default(), "effect");
    let contents: Vec<_> = page.sections.iter().map(|(name, _)| format!("[{name}](#{name})")).collect();
    let opening = format!("{INTRODUCTION}\n{}\n", contents.join(" · "));
    page.sections.iter().fold(opening, |page, (_, text)| page + "\n" + text)
}

#[derive(Default)]
struct Page {
    /// Each section's name and text. A group that several records hold is described once.
    sections: Vec<(&'static str, String)>,
    /// The choices that have been explained, each with its section.
    explained: Vec<(&'static [Variant], String)>,
    anchor: String,
}

impl Page {
    fn describe(&mut self, record: &mut dyn Record, name: &'static str) {
        if self.sections.iter().any(|(known, _)| *known == name) {
            return;
        }
        let (index, outer) = (self.sections.len(), std::mem::replace(&mut self.anchor, name.into()));
        self.sections.push((name, String::new()));
        let variants = variants_of(record, None);
        let mut text = format!("## {name}\n\n");
        if let Some(first) = variants.first() {
            let links: Vec<_> = variants.iter().map(|one| format!("[`{0}`](#{name}-{0})", one.tag)).collect();
            text += &format!("`type` is one of {}. The default is `{}`.\n", links.join(", "), first.tag);
            if record.as_choice().is_none() {
                text += &self.table(record, false);
            }
        } else {
            text += &format!("{}\n{}", record.doc(), self.table(record, true));
        }
        for variant in variants {
            variants_of(record, Some(variant.tag));
            self.anchor = format!("{name}-{}", variant.tag);
            text += &format!("\n### {name}: {}\n\n{}\n", variant.tag, variant.doc);
            if record.as_choice().is_some() {
                text += &self.table(record, true);
            } else {
                record.visit(&mut |info, param| {
                    if let (Param::Group(group), true) = (param, info.flattened) {
                        text += &self.table(group, true);
                    }
                });
            }
        }
        (self.sections[index].1, self.anchor) = (text, outer);
    }

    fn table(&mut self, record: &mut dyn Record, with_flattened: bool) -> String {
        let mut rows = String::new();
        record.visit(&mut |info, param| {
            if with_flattened || !info.flattened {
                rows += &self.row(info, param);
            }
        });
        if rows.is_empty() { rows } else { format!("\n| Key | Holds | Default | Meaning |\n|---|---|---|---|\n{rows}") }
    }

    fn row(&mut self, info: &Info, param: Param<'_>) -> String {
        let options = if let Param::Choice(choice) = &param { self.options(*choice) } else { String::new() };
        let (holds, default) = match param {
            Param::Group(group) => {
                let own = reset_fields(group).into_iter().map(|(key, json)| format!("`{key}` is {}", show(&json)));
                let own = own.collect::<Vec<_>>().join(", ");
                (self.link(info, group, if info.flattened { "the keys of " } else { "" }), own)
            }
            Param::Optional(optional) => (self.link(info, optional.add(), "optional "), String::new()),
            Param::List(list) => (self.link(info, list.add(), &format!("up to {} ", info.limit[1])), String::new()),
            leaf => (holds(info, &leaf), default_of(info, leaf).map_or(String::new(), |json| show(&json))),
        };
        let key = if info.flattened { "…".to_owned() } else { format!("`{}`", info.name) };
        format!("| {key} | {holds} | {default} | {}{options} |\n", info.doc)
    }

    fn link(&mut self, info: &Info, record: &mut dyn Record, form: &str) -> String {
        // An emitter's shape and a collider's share a key.
        let solid = variants_of(record, None).first().is_some_and(|first| first.tag == "plane");
        let name = if solid { "solid" } else { info.name };
        self.describe(record, name);
        format!("{form}[{name}](#{name})")
    }

    /// What each word means, or a link to where that was said.
    fn options(&mut self, choice: &dyn Choice) -> String {
        let variants = choice.variants();
        let same_words = |(known, _): &&(&[Variant], String)| *known == variants;
        if let Some((_, anchor)) = self.explained.iter().find(same_words) {
            let words: Vec<_> = variants.iter().map(|one| format!("`{}`", one.tag)).collect();
            return format!(" One of {}, [as above](#{anchor}).", words.join(", "));
        }
        self.explained.push((variants, self.anchor.clone()));
        variants.iter().map(|one| format!("<br>`{}`: {}", one.tag, one.doc)).collect()
    }
}

fn show(json: &Json) -> String {
    match json.as_array() {
        Some(keys) if keys.iter().all(Json::is_object) => {
            let values = keys.iter().map(|key| show(key.get("value").unwrap_or(&key["color"])));
            values.collect::<Vec<_>>().join(" to ")
        }
        _ => format!("`{}`", json.to_string().replace(',', ", ")),
    }
}

fn holds(info: &Info, param: &Param<'_>) -> String {
    let unit = if info.unit.symbol.is_empty() { String::new() } else { format!(" in {}", info.unit.symbol) };
    let range = match info.limit {
        [low, USUAL_LIMIT] if low == -USUAL_LIMIT => unit,
        [low, USUAL_LIMIT] => format!("{unit}, from {}", limit(low)),
        [low, high] => format!("{unit}, {} to {}", limit(low), limit(high)),
    };
    let base = match (param, info.kind) {
        (Param::Flag(_), _) => "flag".into(),
        (Param::Text(_), _) => "text".into(),
        (Param::Choice(_), _) => "word".into(),
        (Param::Emitter(_), _) => "name or id".into(),
        (Param::Settings(_), _) => "values by name".into(),
        (Param::Asset(_), Kind::Effect) => "effect".into(),
        (Param::Asset(_), Kind::Mesh | Kind::DistanceField) => "mesh".into(),
        (Param::Asset(_), Kind::VectorField) => "`.fga` file or mesh".into(),
        (Param::Asset(_), Kind::Model) => "model".into(),
        (Param::Asset(_), Kind::Palette) => "palette".into(),
        (Param::Asset(_), Kind::Sound) => "sound".into(),
        (Param::Asset(_), _) => "image".into(),
        (Param::Integer(_), _) => format!("whole number{range}"),
        (Param::Profile(_), Kind::Color) => "gradient".into(),
        (Param::Profile(_), _) => format!("curve{range}"),
        (_, Kind::Color) => "colour".into(),
        (_, Kind::Vector) if info.uniform => format!("number or vector{range}"),
        (_, Kind::Vector) => format!("vector{range}"),
        (Param::Numbers([_, _]), _) => format!("pair{range}"),
        _ => format!("number{range}"),
    };
    let read = match info.read {
        Read::Once => "",
        Read::Birth => ", *birth*",
        Read::Tick => ", *tick*",
    };
    format!("{base}{read}{}", if info.random { ", *random*" } else { "" })
}
