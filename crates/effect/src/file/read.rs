//! From JSON values to records, guided by their declarations.

use serde_json::{Map, Value as Json};

use super::{embedded, read_values};
use crate::model::EmitterRef;
use crate::param::{Choice, Info, Kind, Param, Record};
use crate::problem::{excerpt, suggest};
use crate::{Asset, Error, Path, Problem, edit, limits, validate};

pub(super) type Object = Map<String, Json>;

/// Fills `record` from a whole document, and checks every value against its limits.
pub(super) fn read_document(record: &mut dyn Record, mut document: Object) -> Result<(), Error> {
    let embedded = embedded::read_table(document.shift_remove(embedded::TABLE_KEY))?;
    let mut reader = Reader { embedded, emitters: emitter_directory(&document), problems: Vec::new() };
    reader.record(record, &Json::Object(document), &Path::default())?;
    reader.problems.extend(validate::check_limits(record));
    Error::check(reader.problems).map(drop)
}

/// The name of each emitter and the id that it will have, so that a reference can come before its target.
fn emitter_directory(document: &Object) -> Vec<(String, u32)> {
    let emitters = document.get("emitters").and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
    let emitters = &emitters[..emitters.len().min(limits::EMITTERS)];
    let mut ids: Vec<u32> = emitters.iter().map(|emitter| emitter["id"].as_u64().unwrap_or(0) as u32).collect();
    edit::fill_ids(&mut ids, edit::id_by_position);
    emitters
        .iter()
        .map(|emitter| short_text(&emitter["name"], &Path::default()).unwrap_or("Emitter").to_owned())
        .zip(ids)
        .collect()
}

struct Reader {
    embedded: Vec<Asset>,
    emitters: Vec<(String, u32)>,
    problems: Vec<Problem>,
}

impl Reader {
    /// Enough to fill a report. Reading on would only spend time on a file that is refused anyway.
    const ENOUGH_PROBLEMS: usize = 32;

    fn record(&mut self, record: &mut dyn Record, json: &Json, path: &Path) -> Result<(), Problem> {
        let object = json.as_object().ok_or_else(|| expected(path, "an object, in { }", json))?;
        let mut known = Vec::new();
        self.fields(record, object, path, &mut known, true)?;
        for key in object.keys().filter(|key| !known.contains(&key.as_str())).take(Self::ENOUGH_PROBLEMS) {
            self.problems.push(unknown_key(path, key, &known));
        }
        Ok(())
    }

    /// Reads the fields of `record` and of the groups flattened into it. Those keep the defaults that their owner gave.
    fn fields(
        &mut self,
        record: &mut dyn Record,
        object: &Object,
        path: &Path,
        known: &mut Vec<&'static str>,
        reset_absent: bool,
    ) -> Result<(), Problem> {
        if let Some(choice) = record.as_choice() {
            known.push("type");
            if let Some(tag) = object.get("type") {
                select(choice, tag, &path.key("type"))?;
            }
        }
        let (mut absent, mut result) = (Vec::new(), Ok(()));
        record.visit(&mut |info, param| match param {
            Param::Group(group) if info.flattened => {
                result = result.clone().and(self.fields(group, object, path, known, false))
            }
            param => {
                known.push(info.name);
                match object.get(info.name) {
                    Some(json) => {
                        let outcome = self.param(info, param, json, &path.key(info.name));
                        self.problems.extend(outcome.err());
                    }
                    None => absent.push(info.name),
                }
            }
        });
        absent.iter().filter(|_| reset_absent).for_each(|name| record.reset(name));
        result
    }

    fn param(&mut self, info: &Info, param: Param<'_>, json: &Json, path: &Path) -> Result<(), Problem> {
        match param {
            Param::Flag(flag) => *flag = json.as_bool().ok_or_else(|| expected(path, "true or false", json))?,
            Param::Integer(integer) => *integer = read_values::integer(info, json, path)?,
            Param::Numbers(numbers) => read_values::numbers(numbers, json, path)?,
            Param::Color(color) => *color = read_values::color(json, path)?,
            Param::Text(text) => *text = short_text(json, path)?.to_owned(),
            Param::Choice(choice) => select(choice, json, path)?,
            Param::Value(value) => *value = read_values::value(info, json, path)?,
            Param::Profile(profile) => *profile = read_values::profile(info, json, path)?,
            Param::Asset(asset) => *asset = self.asset(info.kind, json, path)?,
            Param::Emitter(emitter) => *emitter = self.emitter(json, path)?,
            Param::Group(group) => self.record(group, json, path)?,
            Param::Optional(_) if json.is_null() => {}
            Param::Optional(optional) => self.record(optional.add(), json, path)?,
            Param::List(list) => {
                let items = json.as_array().ok_or_else(|| expected(path, "a list, in [ ]", json))?;
                validate::check_length(info, items.len(), path)?;
                (0..list.count()).rev().for_each(|default| list.delete(default));
                for (index, item) in items.iter().enumerate() {
                    let outcome = self.record(list.add(), item, &path.index(index));
                    self.problems.extend(outcome.err());
                    if self.problems.len() > Self::ENOUGH_PROBLEMS {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn asset(&self, kind: Kind, json: &Json, path: &Path) -> Result<Asset, Problem> {
        let text = if json.is_null() { "" } else { string(json, path)? };
        if text.is_empty() {
            Ok(Asset::None)
        } else if let Some(name) = text.strip_prefix("builtin:") {
            validate::check_text(name, path).map(|()| Asset::builtin(name))
        } else if let Some(index) = text.strip_prefix(embedded::PREFIX) {
            let found = index.parse().ok().and_then(|index: usize| self.embedded.get(index));
            let missing = || Problem::error(path, format!("the \"embedded\" list has no item {}", excerpt(index)));
            found.cloned().ok_or_else(missing)
        } else if text.starts_with("data:") && kind != Kind::Mesh {
            embedded::read_image(text, path)
        } else {
            validate::check_text(text, path).and_then(|()| file_path(text, path))
        }
    }

    fn emitter(&self, json: &Json, path: &Path) -> Result<EmitterRef, Problem> {
        let Some(name) = json.as_str() else {
            let id = json.as_u64().and_then(|id| u32::try_from(id).ok());
            let valid = id.is_some() || json.is_null();
            return valid.then_some(EmitterRef(id)).ok_or_else(|| expected(path, "an emitter's name or id", json));
        };
        let mut named = self.emitters.iter().filter(|(known, _)| known == name);
        let shown = excerpt(name);
        match (named.next(), named.next()) {
            (Some((_, id)), None) => Ok(EmitterRef(Some(*id))),
            (Some(_), Some(_)) => {
                Err(Problem::error(path, format!("several emitters are called \"{shown}\"; give the id")))
            }
            (None, _) => {
                let advice = suggest(name, self.emitters.iter().map(|(known, _)| known.as_str()));
                Err(Problem::error(path, format!("no emitter is called \"{shown}\"; {advice}")))
            }
        }
    }
}

fn file_path(text: &str, path: &Path) -> Result<Asset, Problem> {
    if text.contains(['\u{8}', '\u{c}', '\n', '\r', '\t']) {
        let cause = "JSON reads a \\ before t, n, r, b or f as a control character";
        let message = format!("{}: {cause}; in a path, write / in place of \\", excerpt(text));
        return Err(Problem::error(path, message));
    }
    Ok(Asset::File(text.replace('\\', "/")))
}

pub(super) fn select(choice: &mut dyn Choice, json: &Json, path: &Path) -> Result<(), Problem> {
    let tag = string(json, path)?;
    if choice.select(tag) {
        return Ok(());
    }
    let advice = suggest(tag, choice.variants().iter().map(|variant| variant.tag));
    Err(Problem::error(path, format!("unknown value \"{}\"; {advice}", excerpt(tag))))
}

pub(super) fn string<'a>(json: &'a Json, path: &Path) -> Result<&'a str, Problem> {
    json.as_str().ok_or_else(|| expected(path, "text, in quotes", json))
}

/// Checked before it is copied, since it could be most of the file.
pub(super) fn short_text<'a>(json: &'a Json, path: &Path) -> Result<&'a str, Problem> {
    string(json, path).and_then(|text| validate::check_text(text, path).map(|()| text))
}

pub(super) fn only_keys(object: &Object, known: &[&str], path: &Path) -> Result<(), Problem> {
    object.keys().find(|key| !known.contains(&key.as_str())).map_or(Ok(()), |key| Err(unknown_key(path, key, known)))
}

pub(super) fn required<'a>(object: &'a Object, key: &'static str, path: &Path) -> Result<(&'a Json, Path), Problem> {
    let json = object.get(key).ok_or_else(|| Problem::error(path, format!("\"{key}\" is missing")))?;
    Ok((json, path.key(key)))
}

fn unknown_key(path: &Path, key: &str, known: &[&str]) -> Problem {
    Problem::error(&path.key(excerpt(key)), format!("unknown key; {}", suggest(key, known.iter().copied())))
}

pub(super) fn expected(path: &Path, wanted: &str, found: &Json) -> Problem {
    Problem::error(path, format!("expected {wanted}, found {}", describe(found)))
}

pub(super) fn describe(json: &Json) -> String {
    match json {
        Json::String(text) => format!("the text \"{}\"", excerpt(text)),
        Json::Array(items) => format!("a list of {}", items.len()),
        Json::Object(_) => "an object".into(),
        scalar => scalar.to_string(),
    }
}
