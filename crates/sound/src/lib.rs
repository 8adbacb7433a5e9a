//! The sounds on the cues of MoteFX effects, for the editor and for videos. Games play their own.
//!
//! What is heard is a function of the effect's time, as the picture is, so seeking equals playing.
//!
//! ```
//! use motefx_sound::{Hit, Sound, mix};
//!
//! let (_, file) = motefx_sound::BUILTIN_SOUNDS[0];
//! let hit = Hit { time: 0.5, sound: Sound::decode(file)?.into(), volume: 1.0 };
//! let mut second = vec![[0.0; 2]; 48_000];
//! mix(&[hit], 0.0, 1.0 / 48_000.0, &mut second);
//! assert!(second[..24_000].iter().all(|frame| *frame == [0.0; 2]));
//! # Ok::<(), String>(())
//! ```

mod decode;
mod mixer;
mod output;
mod sound;
mod vorbis_headers;

pub use mixer::{Hit, Mixer, Transport, mix};
pub use output::Output;
pub use sound::{Frame, MOST_FRAMES, Sound};

/// The endings of the sound files that can be used.
pub const SOUND_EXTENSIONS: &[&str] = &["wav", "ogg", "oga"];

/// The names that follow `builtin:` for a sound, and their files, which `scripts/sounds` writes.
pub const BUILTIN_SOUNDS: &[(&str, &[u8])] = &[
    ("charge", include_bytes!("../sounds/charge.wav")),
    ("impact", include_bytes!("../sounds/impact.wav")),
    ("whoosh", include_bytes!("../sounds/whoosh.wav")),
];
