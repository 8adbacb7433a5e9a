//! Finds the colours of a palette that look most like another.

use std::collections::HashMap;

use glam::{Mat3, Vec3};

use crate::linear_image::linear;

/// Past this many, the answers that are remembered are forgotten.
const MOST_REMEMBERED: usize = 1 << 16;

/// Two of a palette's colours that another lies between.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub nearest: [u8; 3],
    pub second: [u8; 3],
    /// How much of the second would make up the difference, from 0 to a half.
    pub share: f32,
}

pub(super) struct Palette {
    colors: Vec<([u8; 3], Vec3)>,
    remembered: HashMap<[u8; 3], Match>,
}

impl Palette {
    /// With no colours, every colour matches itself.
    pub fn new(colors: Vec<[u8; 3]>) -> Self {
        Self { colors: colors.into_iter().map(|color| (color, oklab(color))).collect(), remembered: HashMap::new() }
    }

    pub fn find(&mut self, color: [u8; 3]) -> Match {
        if self.remembered.len() > MOST_REMEMBERED {
            self.remembered.clear();
        }
        let closest = |to: Vec3, but: Option<[u8; 3]>| {
            let others = self.colors.iter().filter(|(own, _)| Some(*own) != but);
            others.min_by(|(_, a), (_, b)| a.distance_squared(to).total_cmp(&b.distance_squared(to))).copied()
        };
        *self.remembered.entry(color).or_insert_with(|| {
            let wanted = oklab(color);
            let (nearest, from) = closest(wanted, None).unwrap_or((color, wanted));
            let (second, to) = closest(2.0 * wanted - from, Some(nearest)).unwrap_or((nearest, from));
            let share = (wanted - from).dot(to - from) / from.distance_squared(to).max(1e-9);
            Match { nearest, second, share: share.clamp(0.0, 0.5) }
        })
    }
}

/// The colour in Björn Ottosson's Oklab, where equal distances look about equally different.
fn oklab(color: [u8; 3]) -> Vec3 {
    const CONES: Mat3 = Mat3::from_cols_array(&[
        0.412_221, 0.211_903, 0.088_302, 0.536_333, 0.680_700, 0.281_719, 0.051_446, 0.107_397, 0.629_979,
    ]);
    const LAB: Mat3 = Mat3::from_cols_array(&[
        0.210_454, 1.977_998, 0.025_904, 0.793_618, -2.428_592, 0.782_772, -0.004_072, 0.450_594, -0.808_676,
    ]);
    LAB * (CONES * Vec3::from(color.map(|byte| linear(f32::from(byte) / 255.0)))).map(f32::cbrt)
}
