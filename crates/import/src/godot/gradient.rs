//! Godot's gradients, in each of the ways and spaces that they blend in.

use glam::{Mat3, Vec4};
use motefx_effect::{Interpolation, Track, limits};

use super::color::{decoded, encoded};
use crate::curves;
use crate::error::Result;
use crate::fields::Fields;

/// From linear light to Oklab's three cone responses, row by row.
const CONES: [[f32; 3]; 3] = [
    [0.412_221_5, 0.536_332_5, 0.051_446],
    [0.211_903_5, 0.680_699_5, 0.107_397],
    [0.088_302_5, 0.281_718_8, 0.629_978_7],
];

pub struct Gradient {
    /// The points as they are written.
    points: Track,
    /// Godot's `interpolation_mode` and `interpolation_color_space`.
    mode: i32,
    space: i32,
    /// Whether it is kept in a texture of eight bits, which holds nothing above white.
    is_clamped: bool,
}

impl Gradient {
    pub fn read(fields: &Fields, is_clamped: bool) -> Result<Self> {
        let offsets = fields.numbers("offsets")?.unwrap_or(&[0.0, 1.0]);
        let colors = fields.numbers("colors")?.unwrap_or(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]).as_chunks::<4>().0;
        if !(1..=limits::KEYS).contains(&offsets.len().min(colors.len())) {
            return Err(fields.error("colors", format!("a gradient must have from 1 to {} points", limits::KEYS)));
        }
        let (mode, space) = (fields.whole("interpolation_mode", 0)?, fields.whole("interpolation_color_space", 0)?);
        let points = Track::linear(offsets.iter().copied().zip(colors.iter().copied()));
        Ok(Self { points, mode, space, is_clamped })
    }

    pub fn at(&self, offset: f32) -> Vec4 {
        let (keys, cones) = (&self.points.keys, Mat3::from_cols_array_2d(&CONES).transpose());
        let next = keys.partition_point(|key| key.t <= offset);
        let written = |index: usize| Vec4::from(keys[index.min(keys.len() - 1)].value);
        let color = if next == 0 || next == keys.len() || self.mode == 1 {
            written(next.saturating_sub(1))
        } else {
            let [before, from, to, after] =
                [next.saturating_sub(2), next - 1, next, next + 1].map(written).map(|it| match self.space {
                    1 => decoded(it),
                    2 => (cones * decoded(it).truncate()).map(f32::cbrt).extend(it.w),
                    _ => it,
                });
            let share = (offset - keys[next - 1].t) / (keys[next].t - keys[next - 1].t);
            let (square, cube) = (2.0 * before - 5.0 * from + 4.0 * to - after, 3.0 * (from - to) + after - before);
            let curved = from + 0.5 * share * (to - before + share * (square + share * cube));
            let mixed = if self.mode == 2 { curved } else { from.lerp(to, share) };
            match self.space {
                1 => encoded(mixed),
                2 => encoded((cones.inverse() * mixed.truncate().map(|root| root.powi(3))).extend(mixed.w)),
                _ => mixed,
            }
        };
        if self.is_clamped { color.clamp(Vec4::ZERO, Vec4::ONE) } else { color.max(Vec4::ZERO) }
    }

    /// Whether straight lines between its points are exact.
    fn is_straight(&self) -> bool {
        let within_white = !self.is_clamped || Vec4::from(self.points.extent().1).max_element() <= 1.0;
        self.mode == 0
            && self.space == 0
            && within_white
            && self.points.keys.iter().all(|key| (0.0..=1.0).contains(&key.t))
    }

    /// A track of its colours after a change. It keeps its own points if it is stepped, or if the change is `linear`.
    pub fn track(&self, linear: bool, change: impl Fn(Vec4) -> Vec4) -> Track {
        let held = |color: [f32; 4]| if self.is_clamped { Vec4::from(color).min(Vec4::ONE) } else { color.into() };
        let points = || curves::mapped(&self.points, |color| change(held(color).max(Vec4::ZERO)).to_array());
        match self.mode {
            1 => curves::joined_by(points(), Interpolation::Step),
            _ if linear && self.is_straight() => points(),
            _ => curves::traced(|t| change(self.at(t)).to_array()),
        }
    }
}
