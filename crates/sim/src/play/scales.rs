//! The scale that each particle's size goes by. One that stays behind in the world keeps the scale it was born at.
//!
//! An emitter whose own scale is keyed or bound stores that in a column. But a game may scale any effect, and few do
//! while it plays. So rather than have every particle store it, an emitter remembers how the game's scale has changed.

use arrayvec::ArrayVec;

use super::Tick;
use crate::time::Time;

/// Past this many changes of slope within one lifetime, those that matter least are forgotten.
pub const MOST_SCALE_KEYS: usize = 32;

/// What sizes are multiplied by in the world.
#[derive(Clone, Copy)]
pub enum SizeScale<'a> {
    Shared(f32),
    /// The scale at birth within pool space, and that of pool space.
    Column(usize, f32),
    /// The game's scale at the particle's birth, times the emitter's own.
    AtBirth(&'a ScaleHistory, f32),
}

impl SizeScale<'_> {
    /// The part that is left to apply after a particle has been evaluated.
    #[inline(always)]
    pub fn shared(self) -> f32 {
        match self {
            Self::Shared(scale) | Self::Column(_, scale) => scale,
            Self::AtBirth(..) => 1.0,
        }
    }
}

/// The game's scale as straight lines between keys, whose times are in units and wrap. It is empty for local space.
#[derive(Clone, Debug, Default)]
pub struct ScaleHistory(ArrayVec<(i32, f32), MOST_SCALE_KEYS>);

impl ScaleHistory {
    #[inline]
    pub fn keys(&self) -> &[(i32, f32)] {
        &self.0
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a tick, and forgets what is more than `stay` older.
    #[inline]
    pub fn record(&mut self, tick: &Tick, stay: Time) {
        let (start, end) = (tick.start().wrapped(), tick.end.wrapped());
        if self.0.len() < 2 {
            let scale = self.0.pop().map_or(tick.poses[0].scale, |(_, scale)| scale);
            self.0.push((start, scale));
        }
        // A scale that differs at the start of the tick is a teleport's.
        self.change(start, start.wrapping_add(1), tick.poses[0].scale);
        self.change(start, end, tick.poses[1].scale);
        let oldest = start.wrapping_sub(stay.wrapped());
        while let [first, second, ..] = self.0[..]
            && oldest.wrapping_sub(first.0) > 0
        {
            if oldest.wrapping_sub(second.0) < 0 {
                self.0[0] = (oldest, between(first, second, oldest));
            } else {
                self.0.remove(0);
            }
        }
    }

    /// Holds the last scale until `from`, and goes on to `scale` at `to`.
    #[inline]
    fn change(&mut self, from: i32, to: i32, scale: f32) {
        // A scale that a game takes from a turning matrix flickers in its last digits.
        let Some(&(time, last)) = self.0.last().filter(|(_, last)| (scale - last).abs() > last * 1e-5) else { return };
        if from.wrapping_sub(time) > 0 {
            self.push((from, last));
        }
        self.push((to, scale));
    }

    fn push(&mut self, key: (i32, f32)) {
        if self.0.is_full() {
            let error = |&index: &usize| {
                let (before, (time, scale), after) = (self.0[index - 1], self.0[index], self.0[index + 1]);
                let span = after.0.wrapping_sub(before.0) as f32;
                ((between(before, after, time) - scale).abs() / scale * span).to_bits()
            };
            let least = (1..MOST_SCALE_KEYS - 1).min_by_key(error).unwrap_or(1);
            self.0.remove(least);
        }
        self.0.push(key);
    }

    /// Each line as its first and last time, counted from `now`, and its first and last scale, times `factor`.
    #[inline(always)]
    pub fn lines(&self, now: i32, factor: f32) -> impl Iterator<Item = [f32; 4]> {
        self.0.windows(2).map(move |pair| {
            let [from, to] = [pair[0].0, pair[1].0].map(|time| time.wrapping_sub(now) as f32);
            [from, to, pair[0].1 * factor, pair[1].1 * factor]
        })
    }
}

fn between(first: (i32, f32), second: (i32, f32), time: i32) -> f32 {
    first.1 + (second.1 - first.1) * (time.wrapping_sub(first.0) as f32 / second.0.wrapping_sub(first.0).max(1) as f32)
}
