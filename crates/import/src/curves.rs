//! Quantities that change over a particle's life.

use motefx_effect::{Components, Interpolation, IntoComponents, Key, Profile, Track};

use crate::span::Span;

const SAMPLES: usize = 128;

fn moments() -> impl Iterator<Item = f32> {
    (0..=SAMPLES).map(|step| step as f32 / SAMPLES as f32)
}

pub fn flat(value: impl IntoComponents) -> Track {
    Track::linear([(0.0, value)])
}

pub fn at(track: &Track, t: f32) -> f32 {
    track.sample(t)[0]
}

/// The mean of a function over 0 to 1.
pub fn mean(function: impl Fn(f32) -> f32) -> f32 {
    (0..SAMPLES).map(|step| function((step as f32 + 0.5) / SAMPLES as f32)).sum::<f32>() / SAMPLES as f32
}

/// The largest magnitude of a function over 0 to 1.
pub fn peak(function: impl Fn(f32) -> f32) -> f32 {
    moments().map(|t| function(t).abs()).fold(0.0, f32::max)
}

/// What the track always is, if it never changes.
pub fn constant(track: &Track) -> Option<Components> {
    let (low, high) = track.extent();
    (low == high).then_some(low)
}

/// `offset + factor * track`, for a track of numbers.
pub fn rescaled(track: &Track, factor: f32, offset: f32) -> Track {
    let mut track = track.clone();
    for key in &mut track.keys {
        key.value[0] = offset + factor * key.value[0];
        key.slope_in.iter_mut().chain(&mut key.slope_out).for_each(|slope| slope[0] *= factor);
    }
    track
}

/// Changes the value at each key. Given slopes are not changed.
pub fn mapped<T: IntoComponents>(track: &Track, change: impl Fn(Components) -> T) -> Track {
    let mut track = track.clone();
    track.keys.iter_mut().for_each(|key| key.value = change(key.value).into_components());
    track
}

pub fn joined_by(mut track: Track, interpolation: Interpolation) -> Track {
    track.keys.iter_mut().for_each(|key| key.interpolation = interpolation);
    track
}

/// Straight lines that follow a function over 0 to 1 to within half a percent of its peak.
pub fn traced<T: IntoComponents>(function: impl Fn(f32) -> T) -> Track {
    let samples: Vec<Key> = moments().map(|t| Key::new(t, function(t))).collect();
    let tolerance = 0.005 * samples.iter().flat_map(|key| key.value).map(f32::abs).fold(0.0, f32::max);
    let straight = |from: usize, to: usize| {
        let line = Track::new([samples[from], samples[to]]);
        let near = |key: &Key| line.sample(key.t).iter().zip(key.value).all(|(a, b)| (a - b).abs() <= tolerance);
        samples[from + 1..to].iter().all(near)
    };
    let (mut keys, mut from) = (vec![samples[0]], 0);
    while from < SAMPLES {
        from = (from + 2..=SAMPLES).take_while(|&to| straight(from, to)).last().unwrap_or(from + 1);
        keys.push(samples[from]);
    }
    Track::new(keys)
}

/// A number over life. Each particle follows its own mix of two tracks.
#[derive(Clone)]
pub struct Band {
    pub low: Track,
    pub high: Track,
}

impl Band {
    pub fn steady(value: Span) -> Self {
        Self { low: flat(value.low), high: flat(value.high) }
    }

    pub fn ramp(start: Span, end: Span) -> Self {
        let line = |start: f32, end: f32| Track::linear([(0.0, start), (1.0, end)]);
        Self { low: line(start.low, end.low), high: line(start.high, end.high) }
    }

    /// One curve, multiplied by each particle's draw.
    pub fn product(factor: Span, curve: &Track) -> Self {
        Self { low: rescaled(curve, factor.low, 0.0), high: rescaled(curve, factor.high, 0.0) }
    }

    pub fn at(&self, t: f32) -> Span {
        Span::new(at(&self.low, t), at(&self.high, t))
    }

    pub fn mean(&self) -> Span {
        Span::new(mean(|t| at(&self.low, t)), mean(|t| at(&self.high, t)))
    }

    pub fn times(&self, factor: f32) -> Self {
        Self { low: rescaled(&self.low, factor, 0.0), high: rescaled(&self.high, factor, 0.0) }
    }

    pub fn changes(&self) -> bool {
        constant(&self.low).is_none() || constant(&self.high).is_none()
    }

    pub fn varies(&self) -> bool {
        self.low != self.high
    }

    pub fn is_zero(&self) -> bool {
        !self.changes() && self.at(0.0) == Span::ZERO
    }

    pub fn profile(self) -> Profile {
        if self.varies() { Profile::between(self.low, self.high) } else { self.low.into() }
    }

    /// The same as a starting value and a curve that multiplies it, which is how an artist would have made it.
    pub fn split(&self) -> (Span, Option<Profile>) {
        let largest = |track: &Track| {
            let keys = track.keys.iter().map(|key| (key.t, key.value[0]));
            keys.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or_default()
        };
        let low_leads = largest(&self.low).1.abs() > largest(&self.high).1.abs();
        let (leader, other) = if low_leads { (&self.low, &self.high) } else { (&self.high, &self.low) };
        let (when, top) = largest(leader);
        if !self.changes() || top == 0.0 {
            return (self.at(0.0), None);
        }
        let ratio = at(other, when) / top;
        let mut times = leader.keys.iter().chain(&other.keys).map(|key| key.t);
        if times.all(|t| (at(leader, t) * ratio - at(other, t)).abs() <= 1e-4 * top.abs()) {
            (Span::new(top * ratio, top), Some(rescaled(leader, 1.0 / top, 0.0).into()))
        } else {
            (Span::exactly(top), Some(self.times(1.0 / top).profile()))
        }
    }
}
