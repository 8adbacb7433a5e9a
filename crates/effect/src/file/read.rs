//! From JSON values to records, guided by their declarations.

use serde_json::{Map, Value as Json};

use super::directory::Directory;
use super::{embedded, read_values};
use crate::param::{Choice, Info, Kind, Param, Record};
use crate::problem::{excerpt, suggest};
use crate::validate::{self, Size};
use crate::{Asset, Effect, Error, Path, Problem};

pub(super) type Object = Map<String, Json>;

/// Reads a whole document, and checks every value against its limits.
pub(super) fn read_document(mut document: Object) -> Result<Effect, Error> {
    let mut size = Size::default();
    // The web package plays a file that was not exported as if it had been.
    #[cfg(web_package)]
    for key in ["backdrop", "pixel_art", "bakes"] {
        document.shift_remove(key);
    }
    let embedded = embedded::read_table(document.shift_remove(embedded::TABLE_KEY), &mut size)?;
    read_effect(document, &embedded, &mut size)
}

/// Reads a file's own effect, or one that is embedded in it. `size` counts the items of all of them.
pub(super) fn read_effect(document: Object, embedded: &[Asset], size: &mut Size) -> Result<Effect, Error> {
    let (mut effect, root) = (Effect::default(), Path::default());
    let directory = Directory::new(document.get("emitters"), &root, size)?;
    let mut reader = Reader { embedded, directory, problems: Vec::new() };
    reader.record(&mut effect, &Json::Object(document), &root)?;
    reader.problems.extend(validate::check_limits(&mut effect));
    Error::check(reader.problems)?;
    validate::check_size(&effect)?;
    let mut ids = reader.directory.ids();
    effect.for_each_item_mut(|item| *item.id_mut() = ids.next().unwrap_or_default());
    effect.assign_ids();
    Ok(effect)
}

struct Reader<'a> {
    embedded: &'a [Asset],
    directory: Directory,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    /// Enough to fill a report. Reading on would only spend time on a file that is refused anyway.
    const ENOUGH_PROBLEMS: usize = 32;

    fn record(&mut self, record: &mut dyn Record, json: &Json, path: &Path) -> Result<(), Problem> {
        let object = json.as_object().ok_or_else(|| expected(path, "an object, in { }", json))?;
        let mut known = Vec::new();
        self.fields(record, object, path, &mut known)?;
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
    ) -> Result<(), Problem> {
        if let Some(choice) = record.as_choice() {
            known.push("type");
            if let Some(tag) = object.get("type") {
                select(choice, tag, &path.key("type"))?;
            }
        }
        if let Some(node) = record.as_node() {
            super::read_nodes::choose_kinds(node, object);
        }
        let mut result = Ok(());
        record.visit(&mut |info, param| match param {
            Param::Group(group) if info.flattened => {
                result = result.clone().and(self.fields(group, object, path, known))
            }
            param => {
                known.push(info.name);
                if let Some(json) = object.get(info.name) {
                    let outcome = self.param(info, param, json, &path.key(info.name));
                    self.problems.extend(outcome.err());
                }
            }
        });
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
            Param::Emitter(emitter) => *emitter = self.directory.find(json, path)?,
            Param::Settings(settings) => *settings = read_values::settings(json, path)?,
            Param::Group(group) => {
                // What its owner starts it with holds only where the file leaves the whole group out.
                group.reset_all();
                self.record(group, json, path)?;
            }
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
        } else if text.starts_with("data:") && matches!(kind, Kind::Texture | Kind::Stencil | Kind::Palette) {
            embedded::read_image(text, path)
        } else {
            validate::check_text(text, path).and_then(|()| file_path(text, path))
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
        // Printing it as JSON would link a second way of printing numbers.
        Json::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Json::Bool(flag) => flag.to_string(),
        Json::Null => "null".into(),
    }
}
