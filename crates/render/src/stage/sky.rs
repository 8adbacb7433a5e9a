//! The colours of the skies, and the light that each gives to a backdrop's models.

use crate::Background;

/// Everything is in linear light.
pub(super) struct Sky {
    /// Overhead, at the horizon, and below it.
    pub colors: [[f32; 3]; 3],
    pub sun: [f32; 3],
    /// What reaches a surface that faces up, and one that faces down.
    pub ambient: [[f32; 3]; 2],
}

/// The way to the sun or the moon.
pub(super) const TO_SUN: [f32; 3] = [0.48, 0.64, 0.6];

const NIGHT: Sky = Sky {
    colors: [[0.001, 0.002, 0.008], [0.012, 0.02, 0.045], [0.003, 0.004, 0.008]],
    sun: [0.075, 0.1, 0.17],
    ambient: [[0.022, 0.03, 0.06], [0.006, 0.007, 0.012]],
};

const DAY: Sky = Sky {
    colors: [[0.11, 0.27, 0.68], [0.56, 0.68, 0.82], [0.22, 0.21, 0.17]],
    sun: [0.78, 0.72, 0.6],
    ambient: [[0.3, 0.36, 0.46], [0.17, 0.15, 0.12]],
};

/// A dim, even light, in front of a colour or an image.
const STUDIO: Sky =
    Sky { colors: [[0.0; 3]; 3], sun: [0.36, 0.35, 0.34], ambient: [[0.14, 0.15, 0.17], [0.04, 0.04, 0.045]] };

impl Background {
    pub(super) fn is_sky(self) -> bool {
        matches!(self, Self::Night | Self::Day)
    }

    pub(super) fn sky(self) -> &'static Sky {
        match self {
            Self::Night => &NIGHT,
            Self::Day => &DAY,
            _ => &STUDIO,
        }
    }
}
