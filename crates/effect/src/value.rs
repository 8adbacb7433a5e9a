//! The grammar of values: a constant, a random range, a track and a binding, which compose.

use crate::{Components, IntoComponents, Track};

/// One end of a [`Value`]: fixed, or keyed over the emitter's cycle.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    /// The same at every time.
    Constant(Components),
    /// Keys timed in seconds from the start of the emitter's cycle.
    Keyed(Track),
}

impl Channel {
    /// The value at `seconds`.
    pub fn sample(&self, seconds: f32) -> Components {
        match self {
            Self::Constant(value) => *value,
            Self::Keyed(track) => track.sample(seconds),
        }
    }

    /// Bounds on each component that hold at every time.
    pub fn extent(&self) -> (Components, Components) {
        match self {
            Self::Constant(value) => (*value, *value),
            Self::Keyed(track) => track.extent(),
        }
    }
}

/// A number, vector or colour: `mix(min(t), max(t), random) * parameter`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    /// The only channel, or one end of the random range.
    pub min: Channel,
    /// The other end. Each particle draws its place between the two once; a vector draws once for each axis.
    pub max: Option<Channel>,
    /// The named parameter that multiplies it.
    pub parameter: Option<String>,
}

impl Value {
    /// The same for every particle at every time.
    pub fn constant(value: impl IntoComponents) -> Self {
        Self { min: Channel::Constant(value.into_components()), max: None, parameter: None }
    }

    /// Drawn evenly between `min` and `max`.
    pub fn range<T: IntoComponents>(min: T, max: T) -> Self {
        Self { max: Some(Channel::Constant(max.into_components())), ..Self::constant(min) }
    }

    /// Keyed over the emitter's cycle.
    pub fn keyed(track: Track) -> Self {
        Self { min: Channel::Keyed(track), max: None, parameter: None }
    }

    /// Its one or two channels.
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        std::iter::once(&self.min).chain(&self.max)
    }

    /// Its one or two channels, to change.
    pub fn channels_mut(&mut self) -> impl Iterator<Item = &mut Channel> {
        std::iter::once(&mut self.min).chain(&mut self.max)
    }

    /// Whether either channel has keys.
    pub fn is_keyed(&self) -> bool {
        self.channels().any(|channel| matches!(channel, Channel::Keyed(_)))
    }

    /// Whether it can change while the effect plays.
    pub fn is_animated(&self) -> bool {
        self.is_keyed() || self.parameter.is_some()
    }

    /// What it always is, unless it is random, keyed or bound.
    pub fn as_constant(&self) -> Option<Components> {
        match self {
            Self { min: Channel::Constant(value), max: None, parameter: None } => Some(*value),
            _ => None,
        }
    }
}
