//! Saving an effect with the comments and `$schema` that its file had.
//!
//! Each comment is tied to the value that it was beside. A save finds that value in the changed effect, and prints the
//! canonical text with the comment beside it again.

mod follow;
mod matching;
mod print;
mod regroup;
mod scan;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Effect, Error, decode_text, parse_json, pretty_json};
use serde_json::Value as Json;

use crate::disk::cannot_write;
use crate::paths::{absolute, relative_path, same_file};
use crate::save::readable_text;
use crate::variant::Contents;
use crate::{Variant, folder_of, write_file};

const SCHEMA_KEY: &str = "$schema";

/// What people typed in an effect's file besides the effect: its comments and its `$schema`.
///
/// Keep the one that was read when the file was opened, and use it for every save.
///
/// ```
/// use motefx_assets::Comments;
/// use motefx_effect::Effect;
///
/// let file = b"{ \"version\": 1, \"duration\": 2 // One bar of the music.\n }";
/// let (mut effect, comments) = (Effect::parse(file)?.effect, Comments::read(file, ".".as_ref()));
/// effect.duration = 4.0;
/// assert!(comments.apply(&effect, ".".as_ref()).text.contains("\"duration\": 4, // One bar of the music."));
/// # Ok::<(), motefx_effect::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comments(Option<Arc<Original>>);

/// The text of an effect with its comments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The whole file.
    pub text: String,
    /// The names of the parts that had comments and are gone. Their comments are kept, under a line that says so.
    pub orphans: Vec<String>,
}

#[derive(Debug)]
struct Original {
    /// The effect as it was read, with every id and default spelt out.
    document: Json,
    root: Node,
    /// The comments on the lines after the last brace.
    footer: Vec<String>,
    schema: Option<Schema>,
}

#[derive(Debug)]
struct Schema {
    value: Json,
    /// The top-level keys that came before it.
    follows: Vec<String>,
    /// The folder that it starts from, if it is a relative path.
    folder: PathBuf,
}

/// The comments around one value and within it. Each is as it was typed, with its `//` or `/* */`.
#[derive(Clone, Debug, Default, PartialEq)]
struct Node {
    /// On the lines above it.
    above: Vec<String>,
    /// Between its key and the value.
    after_key: Vec<String>,
    /// On the line of its opening bracket.
    after_open: Vec<String>,
    /// Those of its members or items that have comments.
    children: Vec<(Step, Node)>,
    /// On the lines above its closing bracket.
    above_close: Vec<String>,
    /// After it, on its last line.
    trailing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    Key(String),
    Index(usize),
}

impl Comments {
    /// Reads those of an effect file that is in `folder`. A file that is no effect has none.
    pub fn read(file: &[u8], folder: &Path) -> Self {
        Self(Original::read(file, folder).map(Arc::new))
    }

    /// The text that [`Comments::save`] would write in `folder`.
    pub fn apply(&self, effect: &Effect, folder: &Path) -> Saved {
        self.apply_as(effect, None, folder)
    }

    /// The text that [`Comments::save_as`] would write in `folder`.
    pub fn apply_as(&self, effect: &Effect, variant: Option<&Variant>, folder: &Path) -> Saved {
        let overrides = variant.map(|variant| variant.file(effect).to_document());
        let spell =
            |keep: &dyn Fn(&motefx_effect::Path) -> bool| overrides.clone().unwrap_or_else(|| effect.to_document(keep));
        let Some(original) = &self.0 else {
            return Saved { text: pretty_json(&spell(&|_| false)), orphans: Vec::new() };
        };
        let with_schema = |mut document: Json| {
            original.schema.iter().for_each(|schema| schema.insert(&mut document, folder));
            document
        };
        let (whole, mut orphans) = (with_schema(spell(&|_| true)), Vec::new());
        let root = regroup::follow_document(&original.root, &original.document, &whole, &mut orphans);
        // A value that has a comment is written even at its default.
        let mut commented = HashSet::new();
        root.collect_places(Default::default(), &mut commented);
        let document = with_schema(spell(&|place| commented.contains(place)));
        Saved { text: print::document(&document, &root, &original.footer), orphans }
    }

    /// Saves `effect` with them, unless the file could not be opened again. On failure the old file is whole.
    pub fn save(&self, effect: &Effect, path: &Path) -> Result<Saved, Error> {
        self.save_as(effect, None, path)
    }

    /// As [`Comments::save`], but given a variant it saves only how `effect` differs from that one's base.
    pub fn save_as(&self, effect: &Effect, variant: Option<&Variant>, path: &Path) -> Result<Saved, Error> {
        let mut orphans = Vec::new();
        let text = readable_text(effect, || {
            let saved = self.apply_as(effect, variant, &folder_of(path));
            orphans = saved.orphans;
            saved.text
        });
        let text = text.map_err(|cause| cannot_write(path, &cause))?;
        write_file(path, text.as_bytes())?;
        Ok(Saved { text, orphans })
    }
}

impl Original {
    fn read(file: &[u8], folder: &Path) -> Option<Self> {
        let typed = parse_json(file).ok()?;
        let (mut root, footer) = scan::document(&decode_text(file).ok()?);
        let schema = typed.get(SCHEMA_KEY).map(|value| {
            let keys = typed.as_object().into_iter().flat_map(|object| object.keys());
            let follows = keys.take_while(|key| *key != SCHEMA_KEY).cloned().collect();
            Schema { value: value.clone(), follows, folder: absolute(folder) }
        });
        if root == Node::default() && footer.is_empty() && schema.is_none() {
            return None;
        }
        let mut document = match Contents::parse(file).ok()? {
            Contents::Effect(effect) => effect.to_document(&|_| true),
            Contents::Variant(_) => return Some(Self { document: typed, root, footer, schema }),
        };
        // Reading sorts the keys of curves and numbers the embedded data afresh, so both differ from what was typed.
        root.sort_by_time(&typed);
        document["embedded"] = typed["embedded"].clone();
        Some(Self { document, root, footer, schema })
    }
}

impl Schema {
    fn insert(&self, document: &mut Json, folder: &Path) {
        let Some(object) = document.as_object_mut() else { return };
        let previous = self.follows.iter().rev().find_map(|key| object.keys().position(|known| known == key));
        let value = self.moved_to(folder).map_or_else(|| self.value.clone(), Json::from);
        object.shift_insert(previous.map_or(0, |index| index + 1), SCHEMA_KEY.into(), value);
    }

    /// The new way to the schema, if it is a file that the old way would no longer reach.
    fn moved_to(&self, folder: &Path) -> Option<String> {
        let way = self.value.as_str().filter(|way| !way.starts_with(['/', '\\']) && !way.contains(':'))?;
        let file = self.folder.join(way);
        relative_path(folder, &file).filter(|_| file.is_file() && !same_file(&file, &folder.join(way)))
    }
}

impl Node {
    fn collect_places(&self, place: motefx_effect::Path, places: &mut HashSet<motefx_effect::Path>) {
        for (step, child) in &self.children {
            let below = match step {
                Step::Key(key) => place.key(key.clone()),
                Step::Index(index) => place.index(*index),
            };
            child.collect_places(below, places);
        }
        places.insert(place);
    }

    fn sort_by_time(&mut self, typed: &Json) {
        let items = typed.as_array().into_iter().flatten();
        let times: Vec<_> = items.filter_map(|key| Some(key["t"].as_f64()? as f32)).collect();
        for (step, child) in &mut self.children {
            child.sort_by_time(step.within(typed).unwrap_or_default());
            if let Step::Index(index) = step
                && let Some(&time) = times.get(*index)
            {
                *index = times.iter().enumerate().filter(|&(at, &other)| (other, at) < (time, *index)).count();
            }
        }
    }
}

impl Step {
    fn within<'a>(&self, json: &'a Json) -> Option<&'a Json> {
        match self {
            Self::Key(key) => json.get(key),
            Self::Index(index) => json.get(index),
        }
    }
}
