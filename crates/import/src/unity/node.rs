//! The values of a Unity file. They stay text until they are read, and remember whether they were and how that went.

use std::cell::Cell;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use crate::report::plain;

/// Infinite numbers are held to this, so that sums of them stay numbers.
const LARGEST: f32 = 1e9;

#[derive(Clone)]
pub enum Data {
    Text(Box<str>),
    List(Vec<Rc<Node>>),
    /// Old files repeat keys.
    Map(Vec<(Box<str>, Rc<Node>)>),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unread,
    Read,
    NotNumber,
}

#[derive(Clone)]
pub struct Node {
    pub data: Data,
    line: u32,
    mark: Cell<Mark>,
}

impl Node {
    pub fn new(data: Data, line: usize) -> Self {
        Self { data, line: line as u32, mark: Cell::new(Mark::Unread) }
    }

    pub fn text(text: &str) -> Self {
        Self::new(Data::Text(text.into()), 0)
    }

    pub fn map<const N: usize>(entries: [(&str, Node); N]) -> Self {
        Self::new(Data::Map(entries.into_iter().map(|(key, node)| (key.into(), node.into())).collect()), 0)
    }

    pub fn field(&self) -> Field<'_> {
        Field(Some(self))
    }
}

/// A pointer to an object: of the same file if it has no GUID.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub id: i64,
    pub guid: Option<&'a str>,
}

/// A value that may be absent, as those are that a file is too old to have.
#[derive(Clone, Copy)]
pub struct Field<'a>(pub Option<&'a Node>);

impl<'a> Field<'a> {
    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = match self.0 {
            Some(Node { data: Data::Map(entries), .. }) => &entries[..],
            _ => &[],
        };
        entries.iter().map(|(key, node)| (&**key, node.field()))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.0 {
            Some(Node { data: Data::List(items), .. }) => &items[..],
            _ => &[],
        };
        items.iter().map(|node| node.field())
    }

    pub fn get(self, key: &str) -> Self {
        let found = self.entries().find(|(own, _)| *own == key).and_then(|(_, field)| field.0);
        Self(found.inspect(|node| {
            if node.mark.get() == Mark::Unread {
                node.mark.set(Mark::Read);
            }
        }))
    }

    /// This, or what took its place in other versions.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    /// Empty if it is anything else.
    pub fn text(self) -> &'a str {
        match self.0 {
            Some(Node { data: Data::Text(text), .. }) => text,
            _ => "",
        }
    }

    /// What is there but is no number is kept for [`Self::fault`].
    fn parsed<T: std::str::FromStr>(self) -> Option<T> {
        let (node, number) = (self.0?, self.text().parse().ok());
        if number.is_none() {
            node.mark.set(Mark::NotNumber);
        }
        number
    }

    /// It may be infinite, or not a number.
    pub fn slope(self) -> f32 {
        self.parsed().unwrap_or_default()
    }

    pub fn number(self, default: f32) -> f32 {
        self.parsed::<f32>().filter(|number| !number.is_nan()).map_or(default, |it| it.clamp(-LARGEST, LARGEST))
    }

    pub fn whole(self, default: i64) -> i64 {
        self.parsed::<i128>().map(|whole| whole as i64).unwrap_or_else(|| {
            self.0.inspect(|node| node.mark.set(Mark::Read));
            self.parsed::<f64>().map_or(default, |number| number as i64)
        })
    }

    pub fn flag(self, default: bool) -> bool {
        self.whole(default.into()) != 0
    }

    pub fn pair(self, default: Vec2) -> Vec2 {
        self.vector(default.extend(0.0)).truncate()
    }

    pub fn vector(self, default: Vec3) -> Vec3 {
        Vec3::new(self.get("x").number(default.x), self.get("y").number(default.y), self.get("z").number(default.z))
    }

    /// White if it is absent. Old files pack it in four bytes.
    pub fn color(self) -> [f32; 4] {
        if self.get("rgba").exists() {
            return (self.get("rgba").whole(0) as u32).to_le_bytes().map(|byte| f32::from(byte) / 255.0);
        }
        ["r", "g", "b", "a"].map(|channel| self.get(channel).number(1.0).max(0.0))
    }

    pub fn reference(self) -> Option<Reference<'a>> {
        let guid = Some(self.get("guid").text()).filter(|guid| guid.bytes().any(|digit| digit != b'0'));
        Some(Reference { id: self.get("fileID").whole(0), guid }).filter(|reference| reference.id != 0)
    }

    /// The module of this name, if it is switched on.
    pub fn module(self, name: &str) -> Option<Self> {
        Some(self.get(name)).filter(|module| module.get("enabled").flag(false))
    }

    /// Marks keys, with spaces between them, that make no difference. A `*` at the end of one stands for anything.
    pub fn pass_over(self, names: &str) {
        for (key, _) in self.entries() {
            let matches = |name: &str| name.strip_suffix('*').map_or(name == key, |start| key.starts_with(start));
            if names.split_whitespace().any(matches) {
                self.get(key);
            }
        }
    }

    fn is_blank(self) -> bool {
        matches!(self.text(), "" | "0") && self.items().chain(self.entries().map(|(_, it)| it)).all(Self::is_blank)
    }

    /// The keys that nothing read and that hold more than zeros.
    pub fn unread(self) -> impl Iterator<Item = &'a str> {
        let is_unread = |field: &Self| field.0.is_some_and(|node| node.mark.get() == Mark::Unread) && !field.is_blank();
        self.entries().filter(move |(key, field)| *key != "serializedVersion" && is_unread(field)).map(|(key, _)| key)
    }

    /// The line, the keys and the text of the first value that was read as a number and is none.
    pub fn fault(self) -> Option<(usize, String, String)> {
        let node = self.0.filter(|node| node.mark.get() == Mark::NotNumber);
        if let Some(node) = node {
            return Some((node.line as usize, String::new(), plain(self.text())));
        }
        self.items().find_map(Self::fault).or_else(|| {
            let (key, (line, keys, text)) = self.entries().find_map(|(key, field)| Some((key, field.fault()?)))?;
            Some((line, if keys.is_empty() { plain(key) } else { format!("{}.{keys}", plain(key)) }, text))
        })
    }
}
