//! Where keys lie on screen, on a graph or along rows.

use egui::{Pos2, Rect, Vec2, pos2};

use super::axis::{Axis, Snap, round_to, tidy_time};
use super::editable::{EditableCurve, key_like_neighbour, select_none};
use crate::theme;

/// How near the pointer must be to a key, a handle or a curve to take it.
pub(super) const REACH: f32 = 7.0;

/// Where keys lie on screen.
pub struct KeyLayout<'a> {
    /// The time axis, and where dragged keys rest along it.
    pub snap: &'a Snap,
    pub heights: Heights<'a>,
}

#[derive(Clone, Copy)]
pub enum Heights<'a> {
    /// Each component of each key is as high as its value.
    Values(Axis),
    /// Each curve keeps to its own row, whose middle is given.
    Rows(&'a [f32]),
    /// As in rows, each under a bar of its own that reaches up to the row before. Keys cannot be boxed.
    Bars(&'a [f32]),
}

/// One component of one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyIndex {
    pub curve: usize,
    pub key: usize,
    pub component: usize,
}

impl KeyLayout<'_> {
    fn components(&self, curve: &EditableCurve) -> usize {
        if matches!(self.heights, Heights::Values(_)) { curve.info.kind.components() } else { 1 }
    }

    fn height(&self, curve: usize, value: f32) -> f32 {
        match self.heights {
            Heights::Values(axis) => axis.place(value),
            Heights::Rows(rows) | Heights::Bars(rows) => rows[curve],
        }
    }

    pub(super) fn place(&self, curves: &[EditableCurve], index: KeyIndex) -> Pos2 {
        let key = &curves[index.curve].track.keys[index.key];
        pos2(
            self.snap.axis.place(curves[index.curve].start + key.t),
            self.height(index.curve, key.value[index.component]),
        )
    }

    pub(super) fn keys_within(&self, curves: &[EditableCurve], within: Rect) -> Vec<(KeyIndex, Pos2)> {
        let all = curves.iter().enumerate().flat_map(|(index, curve)| {
            (0..curve.track.keys.len()).flat_map(move |key| {
                (0..self.components(curve)).map(move |component| KeyIndex { curve: index, key, component })
            })
        });
        all.map(|index| (index, self.place(curves, index))).filter(|(_, at)| within.contains(*at)).collect()
    }

    /// Adds a key to the curve nearest the pointer: on its curve if the pointer is, and else at the pointer.
    pub(super) fn add_key(&self, curves: &mut [EditableCurve], pointer: Pos2) -> Option<()> {
        let time = self.snap.apply(self.snap.axis.value(pointer.x));
        let pointer =
            if matches!(self.heights, Heights::Bars(_)) { pointer + Vec2::DOWN * 2.0 * REACH } else { pointer };
        let candidates = curves.iter().enumerate().flat_map(|(index, curve)| {
            let value = curve.track.sample(time - curve.start);
            (0..self.components(curve))
                .map(move |c| ((self.height(index, value[c]) - pointer.y).abs(), index, c, value))
        });
        let (distance, index, component, mut value) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        value = value.map(|number| round_to(number, 1e-4));
        match self.heights {
            Heights::Values(axis) if distance > REACH => value[component] = axis.round(axis.value(pointer.y)),
            Heights::Rows(_) if distance > theme::ROW / 2.0 => return None,
            _ => {}
        }
        select_none(curves);
        let curve = &mut curves[index];
        curve.insert([key_like_neighbour(&curve.track, tidy_time(time - curve.start), value)]);
        Some(())
    }
}
