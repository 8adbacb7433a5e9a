//! A sound in memory.

/// The left and the right sample of one moment, from -1 to 1.
pub type Frame = [f32; 2];

/// The most frames that a sound may have, which is nearly three minutes at 48 kHz.
pub const MOST_FRAMES: usize = 1 << 23;

/// Each level of peaks has one for this many of the level below.
const BRANCHES: usize = 16;

/// A sound that has been decoded.
#[derive(PartialEq)]
pub struct Sound {
    rate: u32,
    frames: Vec<Frame>,
    /// The loudest of every 16 frames, of every 256, and so on, so that a waveform costs the same at any zoom.
    peaks: Vec<Vec<f32>>,
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} frames at {} Hz", self.frames.len(), self.rate)
    }
}

fn loudest(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

impl Sound {
    /// A sound with `rate` frames a second.
    pub fn new(rate: u32, frames: Vec<Frame>) -> Self {
        let finest = frames.as_flattened().chunks(2 * BRANCHES).map(loudest).collect();
        let coarser = |level: &Vec<f32>| (level.len() > 1).then(|| level.chunks(BRANCHES).map(loudest).collect());
        Self { rate: rate.max(1), frames, peaks: std::iter::successors(Some(finest), coarser).collect() }
    }

    /// Its frames in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// All of it.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    /// The loudest sample between two times, for drawing. It may look a little beyond either.
    pub fn peak(&self, from: f64, to: f64) -> f32 {
        let [mut first, mut last] = [from, to].map(|time| (time * f64::from(self.rate)) as usize / BRANCHES);
        for level in self.peaks.iter().filter(|_| to > 0.0) {
            if last.saturating_sub(first) < 4 * BRANCHES || level.len() == 1 {
                return loudest(level.get(first..last.saturating_add(1).min(level.len())).unwrap_or_default());
            }
            (first, last) = (first / BRANCHES, last / BRANCHES);
        }
        0.0
    }

    /// The sound at a place among its frames, by a Catmull-Rom spline. Before and after them it is silent.
    pub(crate) fn at(&self, place: f64) -> Frame {
        let (index, share) = (place.floor() as isize, (place - place.floor()) as f32);
        let frame = |offset: isize| self.frames.get(index.saturating_add(offset) as usize).copied().unwrap_or_default();
        let around = [-1, 0, 1, 2].map(frame);
        [0, 1].map(|side| {
            let [a, b, c, d] = around.map(|frame| frame[side]);
            b + 0.5 * share * (c - a + share * (2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a)))
        })
    }
}
