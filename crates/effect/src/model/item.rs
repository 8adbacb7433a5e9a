//! What an effect's list holds: emitters, groups of them, and other effects.

use super::prelude::*;
use super::{Emitter, Timing, Transform};
use crate::Components;

const DISTANCE: Info = number(Unit::METRES, 0.0, 200.0);

tagged! {
    /// An item of a list of emitters. One with no `type` is an emitter.
    pub enum Item {
        /// A source of particles of one kind.
        Emitter(Emitter) = "emitter",
        /// Items that are moved, timed and hidden together.
        Group(Group) = "group",
        /// Another effect, used as a part of this one.
        Part(Part) = "effect",
    }
}

record! {
    /// Items that are moved, timed and hidden together.
    pub struct Group {
        /// Identifies it to sub-emitters. One is given on load if it is missing or 0.
        id: u32 = 0 => ANY_INTEGER.internal(),
        /// What it is called.
        name: String = "Group".into() => field().always_saved(),
        /// Whether it plays. A hidden group is saved, costs nothing, and is left out of exports.
        enabled: bool = true => field(),
        /// When it plays. Its delay adds to its members', and they stop emitting when its length is over.
        timing: Timing = Timing::default() => field(),
        /// Where it is. Its members are placed within it.
        transform: Transform = Transform::default() => field(),
        /// Makes it the `effect` frame for its members, so that their colliders and targets move with it.
        own_frame: bool = false => field(),
        /// How its members thin out or switch off, far away and at low quality.
        lod: Lod = Lod::default() => field(),
        /// Its members.
        emitters: Vec<Item> = Vec::new() => field().at_most(limits::EMITTERS).always_saved(),
    }

    /// Another effect, used as a part of this one.
    pub struct Part {
        /// Identifies it to sub-emitters and keys its randomness. One is given on load if it is missing or 0.
        id: u32 = 0 => ANY_INTEGER.internal(),
        /// What it is called.
        name: String = "Part".into() => field().always_saved(),
        /// Whether it plays. A hidden part is saved, costs nothing, and is left out of exports.
        enabled: bool = true => field(),
        /// The effect's file. A change to that file shows wherever it is used.
        file: Asset = Asset::None => field().kind(Kind::Effect).always_saved(),
        /// Rerolls this part's randomness alone.
        seed: u32 = 0 => ANY_INTEGER,
        /// When it plays. Its delay adds to its emitters', and they stop emitting when its length is over.
        timing: Timing = Timing::default() => field(),
        /// Where its origin is.
        transform: Transform = Transform::default() => field(),
        /// Values for its parameters. Each may be multiplied by a parameter of this effect.
        set: Settings = Settings::default() => field().limit(-1e6, 1e6),
        /// Changes to its colours, in order, for this use alone. An export holds the colours that result.
        #[cfg(not(web_package))]
        recolor: Vec<super::Recolor> = Vec::new() => field().at_most(limits::RECOLORS),
        /// How its emitters thin out or switch off, far away and at low quality.
        lod: Lod = Lod::default() => field(),
    }

    /// Levels of detail: how much is born, by the game's quality setting and by the distance from the camera.
    pub struct Lod {
        /// It is off below this quality. A phone might use 0, and a desktop 1.
        min_quality: f32 = 0.0 => FRACTION,
        /// It is off above this quality, so that it can be a cheap stand-in for something else.
        max_quality: f32 = 1.0 => FRACTION,
        /// The share of its particles that are born at quality 0. It rises evenly to all of them at quality 1.
        low_density: f32 = 1.0 => FRACTION,
        /// It is off when the camera is nearer than this, so that it can be a distant stand-in for something else.
        min_distance: f32 = 0.0 => DISTANCE,
        /// It is off when the camera is this far away or further. At 0 no distance is too far.
        max_distance: f32 = 0.0 => DISTANCE,
        /// Beyond this distance it thins out: twice as far away, half as many are born. At 0 it does not.
        thin_distance: f32 = 0.0 => DISTANCE,
    }

    /// A moment that the game is told of, for a sound or a shake of the screen.
    pub struct Cue {
        /// When, from the start of each cycle.
        time: f32 = 0.0 => TIME.always_saved(),
        /// What the game knows it by.
        name: String = "cue".into() => field().always_saved(),
        /// A built-in sound, or a WAV or Ogg Vorbis file, that the editor and videos play then. An export leaves it out.
        #[cfg(not(web_package))]
        sound: Asset = Asset::None => field().kind(Kind::Sound),
        /// Multiplies the sound's amplitude.
        #[cfg(not(web_package))]
        volume: f32 = 1.0 => number(Unit::NONE, 0.0, 2.0).limit(0.0, 16.0),
    }
}

/// Values for a part's parameters. A file writes them as an object, with each parameter's name as a key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<Setting>);

/// The value of one parameter of a part.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The name of the part's parameter.
    pub name: String,
    /// Whether `value` is a number, a vector or a colour.
    pub kind: Kind,
    /// What it is set to.
    pub value: Components,
    /// The parameter of the outer effect that multiplies `value`.
    pub parameter: Option<String>,
}

impl Lod {
    /// The share of births that it keeps, at a quality from 0 to 1 and a distance in metres.
    pub fn density(&self, quality: f32, distance: f32) -> f32 {
        let too_far = self.max_distance > 0.0 && distance >= self.max_distance;
        if quality < self.min_quality || quality > self.max_quality || distance < self.min_distance || too_far {
            return 0.0;
        }
        let thins = self.thin_distance > 0.0 && distance > self.thin_distance;
        (1.0 - (1.0 - self.low_density) * (1.0 - quality)) * if thins { self.thin_distance / distance } else { 1.0 }
    }
}

impl Transform {
    /// Whether any of it has keys.
    pub fn is_keyed(&self) -> bool {
        self.position.is_keyed() || self.rotation.is_keyed() || self.scale.is_keyed()
    }
}

impl Part {
    /// The effect, once it has been embedded.
    pub fn effect(&self) -> Option<&crate::Effect> {
        if let Asset::Effect(effect) = &self.file { Some(effect) } else { None }
    }
}

/// Gives `Item` the fields that all its variants have.
macro_rules! shared_fields {
    ($($field:ident, $field_mut:ident: $type:ty => $read:ty { $($borrow:tt)? },)+) => {
        impl Item {$(
            #[doc = concat!("Its `", stringify!($field), "`.")]
            pub fn $field(&self) -> $read {
                $($borrow)? *match self {
                    Self::Emitter(emitter) => &emitter.$field,
                    Self::Group(group) => &group.$field,
                    Self::Part(part) => &part.$field,
                }
            }

            #[doc = concat!("Its `", stringify!($field), "`, to change.")]
            pub fn $field_mut(&mut self) -> &mut $type {
                match self {
                    Self::Emitter(emitter) => &mut emitter.$field,
                    Self::Group(group) => &mut group.$field,
                    Self::Part(part) => &mut part.$field,
                }
            }
        )+}
    };
}

shared_fields! {
    id, id_mut: u32 => u32 {},
    name, name_mut: String => &str { & },
    enabled, enabled_mut: bool => bool {},
    timing, timing_mut: Timing => &Timing { & },
    transform, transform_mut: Transform => &Transform { & },
    lod, lod_mut: Lod => &Lod { & },
}

macro_rules! conversions {
    ($($variant:ident: $read:ident, $write:ident;)+) => {$(
        impl From<$variant> for Item {
            fn from(item: $variant) -> Self {
                Self::$variant(item)
            }
        }

        impl Item {
            #[doc = concat!("The [`", stringify!($variant), "`] that it is, if it is one.")]
            pub fn $read(&self) -> Option<&$variant> {
                if let Self::$variant(item) = self { Some(item) } else { None }
            }

            #[doc = concat!("The [`", stringify!($variant), "`] that it is, to change.")]
            pub fn $write(&mut self) -> Option<&mut $variant> {
                if let Self::$variant(item) = self { Some(item) } else { None }
            }
        }
    )+};
}

conversions! {
    Emitter: as_emitter, as_emitter_mut;
    Group: as_group, as_group_mut;
    Part: as_part, as_part_mut;
}

impl Item {
    /// A group's members. Other items have none.
    pub fn members(&self) -> &[Item] {
        self.as_group().map_or(&[], |group| &group.emitters)
    }
}
