//! The settings of any format as one kind of tree, which remembers what was read so that the rest can be reported.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use motefx_effect::{Path, parse_json};
use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::report::plain;
use crate::span::Span;

/// One value from a file. Clones share their contents.
#[derive(Clone)]
pub enum Datum {
    Null,
    Flag(bool),
    Number(f32),
    Text(Rc<str>),
    Numbers(Rc<[f32]>),
    List(Rc<[Datum]>),
    Record(Rc<Fields>),
    Link(Rc<Link>),
}

/// Another file, as a file names it.
pub struct Link {
    pub written: String,
    /// The folder of the file that names it.
    pub folder: Option<std::path::PathBuf>,
}

impl Datum {
    /// Far more than any emitter holds, and few enough to parse at once.
    const JSON_MARKS: usize = 100_000;

    pub fn parse_json(text: &str) -> Result<Self> {
        if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).nth(Self::JSON_MARKS).is_some() {
            return Err(Error::over_limit(Self::JSON_MARKS, "JSON values"));
        }
        Ok(Self::from_json(parse_json(text.as_bytes()).map_err(Error::first_of)?, &Path::default()))
    }

    fn from_json(json: Json, path: &Path) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Flag(flag),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or_default() as f32),
            Json::String(text) => Self::Text(text.into()),
            Json::Array(items) => {
                let items = items.into_iter().enumerate();
                Self::List(items.map(|(index, item)| Self::from_json(item, &path.index(index))).collect())
            }
            Json::Object(object) => {
                let mut fields = Fields { path: path.clone(), ..Fields::default() };
                for (key, item) in object {
                    fields.set(&key, Self::from_json(item, &path.key(key.clone())), None);
                }
                Self::Record(fields.into())
            }
        }
    }

    /// Numbers that were saved as text or as flags count too.
    pub fn as_number(&self) -> Option<f32> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Flag(flag) => f32::from(*flag),
            Self::Text(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    pub fn as_record(&self) -> Option<&Fields> {
        if let Self::Record(fields) = self { Some(fields) } else { None }
    }

    fn describe(&self) -> String {
        match self {
            Self::Null => "nothing".into(),
            Self::Flag(flag) => flag.to_string(),
            Self::Number(number) if number.is_finite() => number.to_string(),
            Self::Number(_) => "a number that is too large".into(),
            Self::Text(text) if text.contains(',') && plain(text).replacen(',', ".", 1).parse::<f32>().is_ok() => {
                format!("\"{}\"; write a decimal with a point, and no separators in thousands", plain(text))
            }
            Self::Text(text) => format!("\"{}\"", plain(text)),
            Self::Numbers(numbers) => format!("{} numbers", numbers.len()),
            Self::List(_) => "a list".into(),
            Self::Record(_) => "a group of settings".into(),
            Self::Link(_) => "the name of a file".into(),
        }
    }
}

#[derive(Clone)]
struct Entry {
    key: Rc<str>,
    datum: Datum,
    line: Option<usize>,
    order: usize,
    read: Cell<bool>,
}

/// Named settings. A null counts as absent.
#[derive(Clone, Default)]
pub struct Fields {
    /// The class of a Godot node or resource.
    pub class: Rc<str>,
    pub line: Option<usize>,
    path: Path,
    ignores_case: bool,
    entries: HashMap<Rc<str>, Entry>,
}

impl Fields {
    pub fn ignoring_case() -> Self {
        Self { ignores_case: true, ..Self::default() }
    }

    /// Settings that errors place under `name`.
    pub fn section(name: &str, line: usize) -> Self {
        Self { path: Path::default().key(plain(name)), line: Some(line), ..Self::default() }
    }

    fn folded<'a>(&self, key: &'a str) -> Cow<'a, str> {
        if self.ignores_case { key.to_ascii_lowercase().into() } else { key.into() }
    }

    /// Returns what it replaced.
    pub fn set(&mut self, key: &str, datum: Datum, line: Option<usize>) -> Option<Datum> {
        let entry = Entry { key: key.into(), datum, line, order: self.entries.len(), read: Cell::new(false) };
        self.entries.insert(self.folded(key).into(), entry).map(|old| old.datum)
    }

    pub fn set_number(&mut self, key: &str, number: f32) {
        self.set(key, Datum::Number(number), None);
    }

    /// Gives the settings that have the first name of a pair the second.
    pub fn rename(&mut self, pairs: &[(&str, &str)]) {
        for &(old, new) in pairs {
            if let Some(entry) = self.entries.remove(old) {
                self.entries.insert(new.into(), Entry { key: new.into(), ..entry });
            }
        }
    }

    /// Lays the settings of `other` over its own.
    pub fn override_with(&mut self, other: &Self) {
        self.entries.extend(other.entries.clone());
    }

    /// About how much work it is to go through, counted in settings.
    pub fn weight(&self) -> usize {
        let length = |entry: &Entry| match &entry.datum {
            Datum::Numbers(numbers) => numbers.len(),
            Datum::Text(text) => text.len(),
            _ => 0,
        };
        self.entries.values().map(|entry| 1 + length(entry) / 512).sum()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(&*self.folded(key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|entry| !matches!(entry.datum, Datum::Null))
    }

    /// Where the key comes among the others.
    pub fn order(&self, key: &str) -> Option<usize> {
        self.entry(key).map(|entry| entry.order)
    }

    pub fn get(&self, key: &str) -> Option<&Datum> {
        let entry = self.entry(key)?;
        entry.read.set(true);
        Some(&entry.datum).filter(|datum| !matches!(datum, Datum::Null))
    }

    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        let line = self.entry(key).and_then(|entry| entry.line).or(self.line);
        Error::at(&self.path.key(key.to_owned()), line, message)
    }

    pub fn expected(&self, key: &str, what: &str) -> Error {
        let found = self.get(key).unwrap_or(&Datum::Null).describe();
        self.error(key, format!("expected {what}, found {found}"))
    }

    fn typed<'a, T>(&'a self, key: &str, what: &str, read: impl FnOnce(&'a Datum) -> Option<T>) -> Result<Option<T>> {
        self.get(key).map(|datum| read(datum).ok_or_else(|| self.expected(key, what))).transpose()
    }

    pub fn number(&self, key: &str, default: f32) -> Result<f32> {
        Ok(self.typed(key, "a number", Datum::as_number)?.unwrap_or(default))
    }

    pub fn required_number(&self, key: &str) -> Result<f32> {
        self.get(key).and_then(Datum::as_number).ok_or_else(|| self.expected(key, "a number"))
    }

    /// A count or the number of a choice, with any fraction cut off.
    pub fn whole(&self, key: &str, default: i32) -> Result<i32> {
        Ok(self.number(key, default as f32)? as i32)
    }

    pub fn span(&self, low: &str, high: &str) -> Result<Span> {
        Ok(Span::new(self.number(low, 0.0)?, self.number(high, 0.0)?))
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        let flag = self.typed(key, "true or false", |datum| match datum {
            Datum::Text(text) if text.trim().eq_ignore_ascii_case("true") => Some(true),
            Datum::Text(text) if text.trim().eq_ignore_ascii_case("false") => Some(false),
            _ => datum.as_number().map(|number| number != 0.0),
        });
        Ok(flag?.unwrap_or(default))
    }

    /// Empty if it is absent.
    pub fn text(&self, key: &str) -> Result<&str> {
        let text = self.typed(key, "text", |datum| if let Datum::Text(text) = datum { Some(&**text) } else { None });
        Ok(text?.unwrap_or_default())
    }

    /// Empty if it is absent.
    pub fn list(&self, key: &str) -> Result<&[Datum]> {
        let list = self.typed(key, "a list", |datum| if let Datum::List(list) = datum { Some(&**list) } else { None });
        Ok(list?.unwrap_or_default())
    }

    pub fn records(&self, key: &str) -> Result<Vec<&Fields>> {
        let records: Option<_> = self.list(key)?.iter().map(Datum::as_record).collect();
        records.ok_or_else(|| self.error(key, "expected each item of the list to be a group of settings, in { }"))
    }

    pub fn record(&self, key: &str) -> Result<Option<&Fields>> {
        self.typed(key, "a group of settings", Datum::as_record)
    }

    pub fn numbers(&self, key: &str) -> Result<Option<&[f32]>> {
        self.typed(key, "a vector or array of finite numbers", |datum| match datum {
            Datum::Numbers(numbers) if numbers.iter().all(|number| number.is_finite()) => Some(&**numbers),
            _ => None,
        })
    }

    /// Marks settings that do not change how the effect looks. A `*` at the end of a name stands for anything.
    pub fn pass_over(&self, names: &[&str]) {
        for name in names {
            let pass = |entry: &Entry| {
                entry.read.set(true);
                entry.datum.as_record().filter(|inner| inner.class.is_empty()).inspect(|inner| inner.pass_over(&["*"]));
            };
            match self.folded(name).strip_suffix('*') {
                Some(start) => self.entries.iter().filter(|(key, _)| key.starts_with(start)).for_each(|it| pass(it.1)),
                None => self.entry(name).into_iter().for_each(pass),
            }
        }
    }

    fn in_order(&self) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.entries.values().collect();
        entries.sort_by_key(|entry| (entry.order, &entry.key));
        entries
    }

    /// Every setting in the file's order, without marking any as read.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Datum)> {
        self.in_order().into_iter().map(|entry| (&*entry.key, &entry.datum))
    }

    /// The settings that were neither read nor passed over, here and in the plain groups inside.
    pub fn unread(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Entry { key, datum, read, .. } in self.in_order() {
            match datum {
                Datum::Null => {}
                _ if !read.get() => names.push(plain(key)),
                Datum::Record(inner) if inner.class.is_empty() => {
                    names.extend(inner.unread().iter().map(|name| plain(&format!("{}.{name}", plain(key)))));
                }
                _ => {}
            }
        }
        names
    }
}
