//! A document's values, flattened into numbered slots that kernels read.

use std::array::from_fn;

use glam::Vec3;
use motefx_effect::model::{Parameter, ParameterKind};
use motefx_effect::param::Kind;
use motefx_effect::{Channel, Components, Piece, Track, Value};

use crate::lanes::*;
use crate::random::{component, purpose, uniform, uniform_lanes};

/// A value at one moment: `min + range * random`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub min: Components,
    pub range: Components,
}

/// Where a value is among its emitter's slots.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub slot: u32,
    /// What its random number is drawn for, or 0 if all particles share it.
    pub purpose: u32,
}

impl Field {
    /// The number that all particles share.
    #[inline(always)]
    pub fn shared(self, slots: &[Slot]) -> f32 {
        slots[self.slot as usize].min[0]
    }

    /// The vector that all particles share.
    #[inline(always)]
    pub fn shared_vector(self, slots: &[Slot]) -> Vec3 {
        Vec3::from_slice(&slots[self.slot as usize].min)
    }

    /// One component, for the particle with this key.
    #[inline]
    pub fn one(self, slots: &[Slot], key: u32, index: usize) -> f32 {
        let slot = &slots[self.slot as usize];
        if self.purpose == 0 && slot.range[index] == 0.0 {
            return slot.min[index] + 0.0;
        }
        slot.min[index] + slot.range[index] * uniform(key, component(self.purpose, index))
    }

    #[cfg_attr(not(web_package), inline(always))]
    fn lanes<S: Simd>(self, slots: &[Slot], key: U<S>, index: usize) -> F<S> {
        let slot = &slots[self.slot as usize];
        if self.purpose == 0 {
            return splat(key.simd, slot.min[index]);
        }
        slot.min[index] + slot.range[index] * uniform_lanes(key, component(self.purpose, index))
    }

    #[inline(always)]
    pub fn number<S: Simd>(self, slots: &[Slot], key: U<S>) -> F<S> {
        self.lanes(slots, key, 0)
    }

    #[cfg_attr(not(web_package), inline(always))]
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn vector<S: Simd>(self, slots: &[Slot], key: U<S>) -> V3<S> {
        V3::new(self.lanes(slots, key, 0), self.lanes(slots, key, 1), self.lanes(slots, key, 2))
    }

    /// A colour lies on the line between its two ends, so its channels share one random number.
    #[cfg_attr(not(web_package), inline(always))]
    pub fn color<S: Simd>(self, slots: &[Slot], key: U<S>) -> [F<S>; 4] {
        let Slot { min, range } = slots[self.slot as usize];
        let share = if self.purpose == 0 { splat(key.simd, 0.0) } else { uniform_lanes(key, self.purpose) };
        [min[0] + range[0] * share, min[1] + range[1] * share, min[2] + range[2] * share, min[3] + range[3] * share]
    }
}

/// The range that a value is held to after keys and parameters have had their say.
pub type Limit = [f32; 2];
pub const SIGNED: Limit = [-1e6, 1e6];
pub const POSITIVE: Limit = [0.0, 1e6];
pub const SHARE: Limit = [0.0, 1.0];

/// A value as it can change, with what is needed to refresh its slot.
#[derive(Clone, Debug)]
pub struct Source {
    pub slot: usize,
    min: Channel,
    max: Option<Channel>,
    /// Those of `min`, which take longer to work out than to read.
    pieces: Vec<Piece>,
    /// The parameter's place, and whether it is a single number.
    parameter: Option<(usize, bool)>,
    kind: Kind,
    limit: Limit,
}

impl Source {
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        std::iter::once(&self.min).chain(&self.max)
    }

    pub fn sample(&self, seconds: f32, parameters: &[Components]) -> Slot {
        let read = |channel: &Channel| match channel {
            Channel::Keyed(track) if cfg!(not(web_package)) && std::ptr::eq(channel, &self.min) => {
                sample_pieces(track, &self.pieces, seconds)
            }
            other => other.sample(seconds),
        };
        self.sample_with(read, |index| parameters[index])
    }

    /// Its slot, where `read` gives the value of a channel and `parameter` that of the parameter at some place.
    pub fn sample_with(&self, read: impl Fn(&Channel) -> Components, parameter: impl Fn(usize) -> Components) -> Slot {
        let factor = match self.parameter {
            // A number dims a colour and leaves its alpha.
            Some((index, true)) => {
                from_fn(|c| if c == 3 && self.kind == Kind::Color { 1.0 } else { parameter(index)[0] })
            }
            Some((index, false)) => parameter(index),
            None => [1.0; 4],
        };
        let end = |channel: &Channel| -> Components {
            let value = read(channel);
            from_fn(|c| (value[c] * factor[c]).clamp(self.limit[0], self.limit[1]))
        };
        let min = end(&self.min);
        let max = self.max.as_ref().map_or(min, end);
        Slot { min, range: from_fn(|c| max[c] - min[c]) }
    }
}

/// [`Track::sample`], given the track's pieces.
#[inline]
fn sample_pieces(track: &Track, pieces: &[Piece], t: f32) -> Components {
    let has_begun = track.keys.first().is_some_and(|first| first.t <= t);
    match pieces.get(pieces.partition_point(|piece| piece.to <= t)) {
        Some(piece) if has_begun => piece.at(t),
        _ => track.sample(t),
    }
}

#[cfg(test)]
thread_local! {
    /// The module id, the field's name and the number of every stream that this thread has compiled.
    pub static DECLARED_STREAMS: std::cell::RefCell<Vec<(u32, &'static str, u32)>> = const { std::cell::RefCell::new(Vec::new()) };
}

/// Collects an emitter's slots as its parts are compiled.
pub struct Fields<'a> {
    parameters: &'a [Parameter],
    defaults: &'a [Components],
    /// Every slot as it is at the start.
    pub slots: Vec<Slot>,
    /// The values that are keyed or bound.
    pub animated: Vec<Source>,
    module: u32,
    /// What the next field draws for, or 0 if it was given no stream.
    purpose: u32,
    constant: bool,
}

impl<'a> Fields<'a> {
    pub fn new(parameters: &'a [Parameter], defaults: &'a [Components]) -> Self {
        Self { parameters, defaults, slots: Vec::new(), animated: Vec::new(), module: 0, purpose: 0, constant: true }
    }

    /// Starts on the fields of the module with this id.
    pub fn enter(&mut self, module: u32) {
        (self.module, self.constant) = (module, true);
    }

    /// Whether none of the module's values so far is random, keyed or bound.
    pub fn are_constant(&self) -> bool {
        self.constant
    }

    /// Has the next field, which docs/formulas.md lists as `name`, draw from the module's stream of this number.
    pub fn stream(&mut self, name: &'static str, number: u32) -> &mut Self {
        #[cfg(test)]
        DECLARED_STREAMS.with_borrow_mut(|streams| streams.push((self.module, name, number)));
        debug_assert!(self.purpose == 0, "the stream before that of {name} was not used");
        self.purpose = purpose(self.module, number);
        self
    }

    /// What the stream that was just declared draws for.
    pub fn take_purpose(&mut self) -> u32 {
        std::mem::take(&mut self.purpose)
    }

    pub fn number(&mut self, value: &Value, limit: Limit) -> Field {
        self.add(value, Kind::Number, limit)
    }

    /// A number, unless it is always 0.
    pub fn unless_zero(&mut self, value: &Value, limit: Limit) -> Option<Field> {
        if value.as_constant() != Some([0.0; 4]) {
            return Some(self.number(value, limit));
        }
        self.take_purpose();
        None
    }

    pub fn vector(&mut self, value: &Value) -> Field {
        self.add(value, Kind::Vector, SIGNED)
    }

    pub fn add(&mut self, value: &Value, kind: Kind, limit: Limit) -> Field {
        let parameter = self.parameter(value).map(|index| (index, self.parameters[index].kind.kind() == Kind::Number));
        let pieces = match &value.min {
            Channel::Keyed(track) if cfg!(not(web_package)) => track.pieces().collect(),
            _ => Vec::new(),
        };
        let (min, max) = (value.min.clone(), value.max.clone());
        let source = Source { slot: self.slots.len(), min, max, pieces, parameter, kind, limit };
        let purpose = self.take_purpose();
        self.constant &= value.as_constant().is_some();
        let field = Field { slot: source.slot as u32, purpose: if value.max.is_some() { purpose } else { 0 } };
        self.slots.push(source.sample(0.0, self.defaults));
        if value.is_animated() {
            self.animated.push(source);
        }
        field
    }

    pub fn parameter(&self, value: &Value) -> Option<usize> {
        self.parameters.iter().position(|parameter| Some(&parameter.name) == value.parameter.as_ref())
    }

    pub fn is_bound_to_vector(&self, value: &Value) -> bool {
        self.parameter(value).is_some_and(|index| self.parameters[index].kind.kind() == Kind::Vector)
    }

    /// The least and the most that the parameter bound to a number can multiply it by.
    pub fn gains(&self, value: &Value) -> [f32; 2] {
        match self.parameter(value).map(|index| &self.parameters[index].kind) {
            Some(ParameterKind::Number(number)) => [number.min, number.max],
            _ => [1.0; 2],
        }
    }

    /// The least and the most that a number can ever be.
    pub fn extent(&self, value: &Value, [low, high]: Limit) -> [f32; 2] {
        let ends = value.channels().flat_map(|channel| <[Components; 2]>::from(channel.extent()));
        let products = ends.flat_map(|end| self.gains(value).map(|gain| (end[0] * gain).clamp(low, high)));
        products.fold([high, low], |[least, most], product| [least.min(product), most.max(product)])
    }
}
