//! What is heard at each time of an effect, and a clock that follows the picture's.

use std::sync::Arc;

use crate::{Frame, Sound};

/// The sound runs on by its own clock until that is this many seconds from the picture's, and then jumps.
const MOST_DRIFT: f64 = 0.08;
/// What is cut off by a pause or a jump fades out over this many seconds, so that it does not click.
const FADE: f64 = 0.004;
/// The most sounds that are heard at once. The latest are kept.
const MOST_VOICES: usize = 64;

/// A sound that starts at a moment of an effect.
#[derive(Clone, Debug)]
pub struct Hit {
    /// In seconds since the effect began.
    pub time: f64,
    /// What is heard.
    pub sound: Arc<Sound>,
    /// Multiplies its samples.
    pub volume: f32,
}

impl Hit {
    /// When it is over.
    pub fn end(&self) -> f64 {
        self.time + self.sound.seconds()
    }
}

/// Adds to `out` what `hits`, which are in order of time, sound like from `start` on, with `step` seconds a frame.
pub fn mix(hits: &[Hit], start: f64, step: f64, out: &mut [Frame]) {
    let end = start + step * out.len() as f64;
    let begun = &hits[..hits.partition_point(|hit| hit.time < end)];
    for hit in begun.iter().rev().filter(|hit| hit.end() > start).take(MOST_VOICES) {
        // A hit begins on the nearest frame, so that a sound at the output's own rate comes through unchanged.
        let (first, pace) = (((hit.time - start) / step).round(), step * f64::from(hit.sound.rate()));
        for (index, frame) in out.iter_mut().enumerate().skip(first as usize) {
            let [left, right] = hit.sound.at((index as f64 - first) * pace);
            *frame = [frame[0] + left * hit.volume, frame[1] + right * hit.volume];
        }
    }
}

/// Where playback is, and how it goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transport {
    /// The effect's time, in seconds.
    pub time: f64,
    /// The effect's seconds in each real one. Pitch follows it, as on a tape.
    pub speed: f64,
    /// On reaching the second of these times, it goes back to the first.
    pub repeat: Option<[f64; 2]>,
}

impl Transport {
    /// The same, this many real seconds later.
    pub fn later(self, seconds: f64) -> Self {
        let time = self.time + seconds * self.speed;
        match self.repeat {
            Some([from, to]) if time >= to && to > from => Self { time: from + (time - from) % (to - from), ..self },
            _ => Self { time, ..self },
        }
    }

    /// The seconds of the effect between this and another time, by the shorter way round.
    fn distance(&self, time: f64) -> f64 {
        let apart = (self.time - time).abs();
        self.repeat.map_or(apart, |[from, to]| apart.min((to - from - apart).abs()))
    }
}

/// Makes a stream of frames that keeps in step with a picture.
pub struct Mixer {
    rate: f64,
    hits: Arc<[Hit]>,
    /// At the next frame. There is none while it is paused.
    transport: Option<Transport>,
    /// What is left of the fade of what was cut off, with the next frame last.
    fading: Vec<Frame>,
}

impl Mixer {
    /// A paused one, which makes `rate` frames a second.
    pub fn new(rate: u32) -> Self {
        Self { rate: rate.max(1).into(), hits: Arc::new([]), transport: None, fading: Vec::new() }
    }

    /// Tells it what there is to hear, in order of time, and where the picture is. With no transport it pauses.
    pub fn follow(&mut self, hits: &Arc<[Hit]>, picture: Option<Transport>) {
        self.transport = match (self.transport, picture) {
            (Some(own), Some(picture)) if picture.distance(own.time) <= MOST_DRIFT * picture.speed => {
                Some(Transport { time: own.time, ..picture })
            }
            _ => {
                self.fade_out();
                picture
            }
        };
        self.hits = hits.clone();
    }

    fn fade_out(&mut self) {
        let Some(Transport { time, speed, .. }) = self.transport else { return };
        let count = (FADE * self.rate) as usize;
        self.fading.clear();
        self.fading.resize(count, [0.0; 2]);
        // What would begin only after the cut is never heard.
        let begun = &self.hits[..self.hits.partition_point(|hit| hit.time < time - speed / self.rate)];
        mix(begun, time, speed / self.rate, &mut self.fading);
        self.fading.reverse();
        for (left, frame) in self.fading.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * left as f32 / count as f32);
        }
    }

    /// Writes the next frames.
    pub fn fill(&mut self, mut out: &mut [Frame]) {
        while !out.is_empty() {
            let step = self.transport.map_or(0.0, |own| own.speed / self.rate);
            let repeat = self.transport.and_then(|own| Some((own.time, own.repeat?)));
            let repeat = repeat.filter(|(_, [from, to])| to - from > step);
            let until_repeat = repeat.map_or(usize::MAX, |(time, [_, to])| ((to - time) / step).round() as usize);
            let (now, later) = out.split_at_mut(until_repeat.min(out.len()));
            now.fill_with(|| self.fading.pop().unwrap_or_default());
            if let Some(own) = &mut self.transport {
                mix(&self.hits, own.time, step, now);
                own.time += step * now.len() as f64;
            }
            now.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
            if let Some((_, [from, to])) = repeat.filter(|_| now.len() == until_repeat) {
                self.fade_out();
                // The part of a frame that is over or short is kept, so that the repeats do not drift.
                let back = |own: Transport| Transport { time: from + (own.time - to).min(step / 2.0), ..own };
                self.transport = self.transport.map(back);
            }
            out = later;
        }
    }
}
