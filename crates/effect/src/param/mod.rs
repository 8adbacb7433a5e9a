//! A view of any part of an effect as a list of described parameters.

mod info;

pub use info::{Info, Kind, Needs, Read, Unit, Variant};
pub(crate) use info::{color, field, kept_doc, number, vector};

use crate::model::{EmitterRef, Settings};
use crate::{Asset, Color, Path, Profile, Value};

pub(crate) use sealed::Sealed;

/// Keeps the traits below for this crate's own types, so that they can gain methods.
mod sealed {
    pub trait Sealed {}

    impl<T: Sealed> Sealed for Vec<T> {}
    impl<T: Sealed> Sealed for Option<T> {}
}

/// One parameter, borrowed so that it can be read or changed.
#[non_exhaustive]
pub enum Param<'a> {
    /// On or off.
    Flag(&'a mut bool),
    /// A whole number.
    Integer(&'a mut u32),
    /// One to three numbers that hold for the whole effect.
    Numbers(&'a mut [f32]),
    /// A colour that holds for the whole effect.
    Color(&'a mut Color),
    /// Plain text.
    Text(&'a mut String),
    /// One of a few words.
    Choice(&'a mut dyn Choice),
    /// A number, vector or colour that can be random, keyed or bound, as [`Info`] allows.
    Value(&'a mut Value),
    /// A curve, or a gradient if the kind is [`Kind::Color`].
    Profile(&'a mut Profile),
    /// An image, a mesh or another effect.
    Asset(&'a mut Asset),
    /// Another emitter, a group or a part of the effect.
    Emitter(&'a mut EmitterRef),
    /// Values for a part's parameters.
    Settings(&'a mut Settings),
    /// More parameters.
    Group(&'a mut dyn Record),
    /// A group that may be absent: a list of at most one.
    Optional(&'a mut dyn List),
    /// Groups of one type.
    List(&'a mut dyn List),
}

/// A struct, or tagged enum of structs, whose fields are parameters.
pub trait Record: Sealed {
    /// What it is for, in a sentence or two.
    fn doc(&self) -> &'static str;
    /// Calls `visitor` with each field, in the order that they are saved in.
    fn visit(&mut self, visitor: &mut dyn FnMut(&'static Info, Param<'_>));
    /// Whether the field called `name` has its default.
    fn is_default(&self, name: &str) -> bool;
    /// Gives the field called `name` its default.
    fn reset(&mut self, name: &str);
    /// Gives every field its default. A tagged enum keeps its `"type"`.
    fn reset_all(&mut self);
    /// The `"type"` of a tagged enum.
    fn as_choice(&mut self) -> Option<&mut dyn Choice> {
        None
    }
    /// Itself, if it is a node of a graph, whose inputs change their kind.
    fn as_node(&mut self) -> Option<&mut crate::graph::Node> {
        None
    }
}

/// Begins a method that only writers and editors call. A record's methods are all linked as soon as one is, so this
/// keeps the rest of its code out of the web package, which only reads and plays.
#[inline(always)]
pub(crate) fn only_for_editing() {
    if cfg!(web_package) {
        unreachable!("the web package edits nothing");
    }
}

/// A selection among named variants.
pub trait Choice: Sealed {
    /// All that can be selected.
    fn variants(&self) -> &'static [Variant];
    /// The tag of the selected variant.
    fn selected(&self) -> &'static str;
    /// Selects by tag. Returns false, and changes nothing, if there is no such variant.
    fn select(&mut self, tag: &str) -> bool;
}

/// A sequence of records of one type.
pub trait List: Sealed {
    /// How many there are.
    fn count(&self) -> usize;
    /// The record at `index`.
    fn item(&mut self, index: usize) -> Option<&mut dyn Record>;
    /// Appends a record with its defaults, and returns it.
    fn add(&mut self) -> &mut dyn Record;
    /// Removes the record at `index`, if there is one.
    fn delete(&mut self, index: usize);
    /// Exchanges the record at `index` with the one before it, if there are both.
    fn move_up(&mut self, _index: usize) {}
}

impl<T: Record + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&mut self, index: usize) -> Option<&mut dyn Record> {
        Some(self.get_mut(index)?)
    }

    fn add(&mut self) -> &mut dyn Record {
        self.push_mut(T::default())
    }

    fn delete(&mut self, index: usize) {
        if index < self.len() {
            self.remove(index);
        }
    }

    fn move_up(&mut self, index: usize) {
        if (1..self.len()).contains(&index) {
            self.swap(index - 1, index);
        }
    }
}

impl<T: Record + Default> List for Option<T> {
    fn count(&self) -> usize {
        usize::from(self.is_some())
    }

    fn item(&mut self, index: usize) -> Option<&mut dyn Record> {
        Some(self.as_mut().filter(|_| index == 0)?)
    }

    fn add(&mut self) -> &mut dyn Record {
        self.insert(T::default())
    }

    fn delete(&mut self, index: usize) {
        self.take_if(|_| index == 0);
    }
}

/// Calls `visitor` with every parameter under `record` and its place in the file. A list is visited before its items;
/// groups are entered, not visited.
pub fn walk(record: &mut dyn Record, path: &Path, visitor: &mut dyn FnMut(&Path, &'static Info, Param<'_>)) {
    record.visit(&mut |info, param| {
        let here = if info.flattened { path.clone() } else { path.key(info.name) };
        match param {
            Param::Group(group) => walk(group, &here, visitor),
            Param::Optional(optional) => {
                if let Some(group) = optional.item(0) {
                    walk(group, &here, visitor);
                }
            }
            Param::List(list) => {
                visitor(&here, info, Param::List(list));
                for index in 0..list.count() {
                    if let Some(item) = list.item(index) {
                        walk(item, &here.index(index), visitor);
                    }
                }
            }
            leaf => visitor(&here, info, leaf),
        }
    });
}

/// Maps a field's Rust type to its kind of parameter.
pub(crate) trait AsParam {
    fn as_param(&mut self) -> Param<'_>;
}

macro_rules! as_param {
    ($($type:ty => $variant:ident),+) => {$(
        impl AsParam for $type {
            fn as_param(&mut self) -> Param<'_> {
                Param::$variant(self)
            }
        }
    )+};
}

as_param!(bool => Flag, u32 => Integer, [f32; 2] => Numbers, [f32; 3] => Numbers, Color => Color, String => Text);
as_param!(Value => Value, Profile => Profile, Asset => Asset, EmitterRef => Emitter, Settings => Settings);

impl AsParam for f32 {
    fn as_param(&mut self) -> Param<'_> {
        Param::Numbers(std::slice::from_mut(self))
    }
}

impl<T: Record + Default> AsParam for Vec<T> {
    fn as_param(&mut self) -> Param<'_> {
        Param::List(self)
    }
}

impl<T: Record + Default> AsParam for Option<T> {
    fn as_param(&mut self) -> Param<'_> {
        Param::Optional(self)
    }
}
