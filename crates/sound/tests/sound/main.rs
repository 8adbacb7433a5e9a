//! Reading, mixing and playing sounds.

#[cfg(target_os = "linux")]
mod alsa;
mod files;
mod mixing;

use std::sync::Arc;

use motefx_sound::{Frame, Hit, Sound};

const RATE: u32 = 48_000;

/// The frame of a ramp that tells its own number, from 1.
fn ramp_frame(index: usize) -> Frame {
    [1.0, -1.0].map(|side| side * (index + 1) as f32 / 32768.0)
}

fn ramp(time: f64, frames: usize) -> Hit {
    Hit { time, sound: Arc::new(Sound::new(RATE, (0..frames).map(ramp_frame).collect())), volume: 1.0 }
}
