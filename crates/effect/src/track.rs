//! Keys joined by steps, lines or cubics: the one type behind tracks, curves and gradients.

use std::array::from_fn;

use crate::{Color, Interpolation};

/// A number (in the first place), a vector (the first three) or an sRGB colour from 0 to 1. The rest are zero.
pub type Components = [f32; 4];

/// Something that a key or a value can hold.
pub trait IntoComponents {
    /// Widens it to four components.
    fn into_components(self) -> Components;
}

impl IntoComponents for f32 {
    fn into_components(self) -> Components {
        [self, 0.0, 0.0, 0.0]
    }
}

impl IntoComponents for [f32; 3] {
    fn into_components(self) -> Components {
        [self[0], self[1], self[2], 0.0]
    }
}

impl IntoComponents for Components {
    fn into_components(self) -> Components {
        self
    }
}

impl IntoComponents for Color {
    fn into_components(self) -> Components {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

/// A value at a moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// Seconds in a track; from 0 to 1 in a curve or gradient.
    pub t: f32,
    /// The value there.
    pub value: Components,
    /// How it joins the next key.
    pub interpolation: Interpolation,
    /// The slope at which a cubic arrives. Without one, a slope is chosen that does not overshoot.
    pub slope_in: Option<Components>,
    /// The slope at which a cubic leaves, likewise.
    pub slope_out: Option<Components>,
}

impl Key {
    /// A key that joins the next by a line.
    pub fn new(t: f32, value: impl IntoComponents) -> Self {
        let value = value.into_components();
        Self { t, value, interpolation: Interpolation::Linear, slope_in: None, slope_out: None }
    }
}

/// The stretch between two keys, or a part of an eased one, as `start + u * (linear + u * (square + u * cube))` with `u` from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Where it begins.
    pub from: f32,
    /// Where it ends. A step begins and ends at one place.
    pub to: f32,
    /// The value at the beginning.
    pub start: Components,
    /// The coefficients of `u`, `u²` and `u³`.
    pub coefficients: [Components; 3],
}

impl Piece {
    /// Its value at a time within it.
    #[inline]
    pub fn at(&self, t: f32) -> Components {
        let Self { from, to, start, coefficients: [linear, square, cube] } = *self;
        let u = if to > from { (t - from) / (to - from) } else { 0.0 };
        from_fn(|c| start[c] + u * (linear[c] + u * (square[c] + u * cube[c])))
    }
}

/// Keys in order of time. Two at one time make a step; the first and last hold beyond the ends.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// At least one key.
    pub keys: Vec<Key>,
}

impl Track {
    /// A track through `keys`, which it sorts.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        let mut track = Self { keys: keys.into_iter().collect() };
        track.sort();
        track
    }

    /// A track of straight lines through `(t, value)` pairs.
    pub fn linear<T: IntoComponents>(points: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self::new(points.into_iter().map(|(t, value)| Key::new(t, value)))
    }

    /// Restores the order after keys were moved. Keys at one time keep their order.
    pub fn sort(&mut self) {
        crate::sort_compactly(&mut self.keys, |a, b| a.t.total_cmp(&b.t));
    }

    /// The value at `t`. At a step it is the later value.
    pub fn sample(&self, t: f32) -> Components {
        let next = self.keys.partition_point(|key| key.t <= t);
        if next == 0 || next == self.keys.len() {
            return self.keys.get(next.saturating_sub(1)).map_or([0.0; 4], |key| key.value);
        }
        self.pieces_after(next - 1).find(|piece| piece.to > t).map_or(self.keys[next].value, |piece| piece.at(t))
    }

    /// The stretches between neighbouring keys. An easing may be made of several.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> + '_ {
        (0..self.keys.len().saturating_sub(1)).flat_map(|index| self.pieces_after(index))
    }

    /// The slopes at which a cubic arrives at the key at `index` and leaves it, chosen ones included.
    pub fn slopes(&self, index: usize) -> (Components, Components) {
        let Some(key) = self.keys.get(index) else { return Default::default() };
        let smooth = match (self.keys.get(index.wrapping_sub(1)), self.keys.get(index + 1)) {
            (Some(before), Some(after)) => from_fn(|c| {
                let arriving = (key.value[c] - before.value[c]) / (key.t - before.t);
                let leaving = (after.value[c] - key.value[c]) / (after.t - key.t);
                // The harmonic mean is zero at a peak and never steep enough to overshoot.
                let mean = 2.0 * arriving * leaving / (arriving + leaving);
                if arriving * leaving > 0.0 && mean.is_finite() { mean } else { 0.0 }
            }),
            _ => [0.0; 4],
        };
        (key.slope_in.unwrap_or(smooth), key.slope_out.unwrap_or(smooth))
    }

    /// Bounds on each component that hold at every time. They are exact unless a cubic overshoots its keys.
    pub fn extent(&self) -> (Components, Components) {
        let first = self.keys.first().map_or([0.0; 4], |key| key.value);
        let handles = self.pieces().flat_map(|Piece { start, coefficients: [linear, square, _], .. }| {
            [from_fn(|c| start[c] + linear[c] / 3.0), from_fn(|c| start[c] + (2.0 * linear[c] + square[c]) / 3.0)]
        });
        self.keys.iter().map(|key| key.value).chain(handles).fold((first, first), |(low, high), value| {
            (from_fn(|c| low[c].min(value[c])), from_fn(|c| high[c].max(value[c])))
        })
    }

    fn pieces_after(&self, index: usize) -> impl Iterator<Item = Piece> + '_ {
        (0..).map_while(move |number| self.piece(index, number))
    }

    /// The piece with this number among those from the key at `index` to the next.
    fn piece(&self, index: usize, number: usize) -> Option<Piece> {
        let (first, last) = (&self.keys[index], &self.keys[index + 1]);
        let (rise, width): (Components, _) = (from_fn(|c| last.value[c] - first.value[c]), last.t - first.t);
        if let Some([[left, low, leaving], [right, high, arriving]]) = first.interpolation.span(number) {
            let time = |share: f32| if share < 1.0 { (first.t + width * share).min(last.t) } else { last.t };
            let shares = [high - low, leaving * (right - left), arriving * (right - left)];
            let [own_rise, leaving, arriving] = shares.map(|share| rise.map(|whole| whole * share));
            let (start, coefficients) =
                (from_fn(|c| first.value[c] + rise[c] * low), hermite(own_rise, leaving, arriving));
            return Some(Piece { from: time(left), to: time(right), start, coefficients });
        }
        if number > 0 {
            return None;
        }
        let from = if first.interpolation == Interpolation::Step { last.t } else { first.t };
        let mut piece = Piece { from, to: last.t, start: first.value, coefficients: [rise, [0.0; 4], [0.0; 4]] };
        if first.interpolation == Interpolation::Bezier {
            let slopes = [self.slopes(index).1, self.slopes(index + 1).0];
            let [leaving, arriving] = slopes.map(|slopes| slopes.map(|slope| slope * width));
            piece.coefficients = hermite(rise, leaving, arriving);
        }
        Some(piece)
    }
}

/// The coefficients of the cubic that rises so far from 0 to 1, with these slopes at its ends.
fn hermite(rise: Components, leaving: Components, arriving: Components) -> [Components; 3] {
    [
        leaving,
        from_fn(|c| 3.0 * rise[c] - 2.0 * leaving[c] - arriving[c]),
        from_fn(|c| leaving[c] + arriving[c] - 2.0 * rise[c]),
    ]
}

/// A curve or gradient over 0 to 1. With two tracks, each particle follows its own mix of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The only track, or one end of the range.
    pub min: Track,
    /// The other end of the range.
    pub max: Option<Track>,
}

impl Profile {
    /// The same value throughout.
    pub fn flat(value: impl IntoComponents) -> Self {
        Track::linear([(0.0, value)]).into()
    }

    /// A straight line from `start` to `end`.
    pub fn ramp<T: IntoComponents>(start: T, end: T) -> Self {
        Track::linear([(0.0, start), (1.0, end)]).into()
    }

    /// A random mix of two tracks.
    pub fn between(min: Track, max: Track) -> Self {
        Self { min, max: Some(max) }
    }

    /// Its one or two tracks.
    pub fn tracks_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        std::iter::once(&mut self.min).chain(&mut self.max)
    }
}

impl From<Track> for Profile {
    fn from(min: Track) -> Self {
        Self { min, max: None }
    }
}
