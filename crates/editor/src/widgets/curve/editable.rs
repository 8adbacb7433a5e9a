//! A working copy of a track: the edits that curves, gradients and the timeline share.

use std::array::from_fn;
use std::collections::BTreeSet;

use motefx_effect::param::{Info, Kind};
use motefx_effect::{Color, Components, Interpolation, IntoComponents, Key, Track, limits};

use super::axis::tidy_time;

/// Steep enough to look upright, and far inside what a file may hold.
const STEEPEST_SLOPE: f32 = 1e8;

/// A working copy of a track, and which of its keys are selected.
#[derive(Clone, Debug, PartialEq)]
pub struct EditableCurve {
    pub name: String,
    pub info: Info,
    pub track: Track,
    pub selected: BTreeSet<usize>,
    /// Where the track's time 0 lies on the time axis.
    pub start: f32,
    /// The latest time that a key may have.
    pub last_time: f32,
    /// Whether its emitter is selected, so that its keys are dragged along with their like in other linked tracks.
    pub linked: bool,
}

fn finite(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number }
}

/// The nearest value that a file may hold for this parameter.
pub fn within_limits(info: &Info, value: Components) -> Components {
    let [low, high] = info.limit.map(|limit| limit as f32);
    let used = info.kind.components();
    let value = from_fn(|c| if c < used { finite(value[c]).clamp(low, high) + 0.0 } else { 0.0 });
    if info.kind == Kind::Color { Color::from_components(value).into_components() } else { value }
}

/// A key at `t` that joins the next as its neighbour does.
pub fn key_like_neighbour(track: &Track, t: f32, value: Components) -> Key {
    let neighbour = track.keys.iter().rfind(|key| key.t <= t).or(track.keys.first());
    let mut key = Key::new(t, value);
    key.interpolation = neighbour.map(|key| key.interpolation).unwrap_or_default();
    key
}

impl EditableCurve {
    pub fn selected_keys(&self) -> impl Iterator<Item = &Key> {
        self.selected.iter().filter_map(|&index| self.track.keys.get(index))
    }

    /// Changes the selected keys, then restores the limits and the order.
    pub fn edit_selected(&mut self, mut edit: impl FnMut(&mut Key)) {
        let keys = self.track.keys.iter_mut().enumerate();
        keys.filter(|(index, _)| self.selected.contains(index)).for_each(|(_, key)| edit(key));
        self.settle();
    }

    /// Brings every key within limits and into order. The selection follows its keys.
    pub fn settle(&mut self) {
        let used = self.info.kind.components();
        let gentle = |slope: Components| {
            from_fn(|c| if c < used { finite(slope[c]).clamp(-STEEPEST_SLOPE, STEEPEST_SLOPE) + 0.0 } else { 0.0 })
        };
        let mut keys: Vec<(usize, Key)> = self.track.keys.drain(..).enumerate().take(limits::KEYS).collect();
        for (_, key) in &mut keys {
            key.t = finite(key.t).clamp(0.0, self.last_time) + 0.0;
            key.value = within_limits(&self.info, key.value);
            (key.slope_in, key.slope_out) = (key.slope_in.map(gentle), key.slope_out.map(gentle));
        }
        keys.sort_by(|(_, a), (_, b)| a.t.total_cmp(&b.t));
        self.selected = (0..keys.len()).filter(|&place| self.selected.contains(&keys[place].0)).collect();
        self.track.keys.extend(keys.into_iter().map(|(_, key)| key));
    }

    /// Adds keys, as many as there is room for, and selects them alone.
    pub fn insert(&mut self, keys: impl IntoIterator<Item = Key>) {
        let first = self.track.keys.len();
        self.track.keys.extend(keys);
        self.selected = (first..self.track.keys.len()).collect();
        self.settle();
    }

    /// Removes the selected keys, but never the last that is left. Returns whether all of them were asked for.
    pub fn remove_selected(&mut self) -> bool {
        let all = self.selected_keys().count() == self.track.keys.len();
        for index in std::mem::take(&mut self.selected).into_iter().rev() {
            if index < self.track.keys.len() && self.track.keys.len() > 1 {
                self.track.keys.remove(index);
            }
        }
        all
    }

    /// Sets how the selected keys join the next. The last key joins nothing, so it speaks for the one before it.
    pub fn set_interpolation(&mut self, interpolation: Interpolation) {
        let last = self.track.keys.len().saturating_sub(1);
        let before_last = (self.selected.contains(&last) && last > 0).then(|| last - 1);
        for index in self.selected.iter().copied().chain(before_last) {
            if let Some(key) = self.track.keys.get_mut(index) {
                key.interpolation = interpolation;
            }
        }
    }

    /// Whether a cubic arrives at the key at `index`, and whether one leaves it.
    pub fn cubic_sides(&self, index: usize) -> [bool; 2] {
        let keys = &self.track.keys;
        let cubic = |from: usize| from + 1 < keys.len() && keys[from].interpolation == Interpolation::Bezier;
        [index > 0 && cubic(index - 1), cubic(index)]
    }
}

pub fn any_selected(curves: &[EditableCurve]) -> bool {
    curves.iter().any(|curve| !curve.selected.is_empty())
}

pub fn select_all(curves: &mut [EditableCurve]) {
    curves.iter_mut().for_each(|curve| curve.selected = (0..curve.track.keys.len()).collect());
}

pub fn select_none(curves: &mut [EditableCurve]) {
    curves.iter_mut().for_each(|curve| curve.selected.clear());
}

/// Selects a key, and in each linked track of the same name the key at the same time or else at the same index.
pub fn select_with_linked(curves: &mut [EditableCurve], index: usize, key: usize) {
    let held = &mut curves[index];
    held.selected.insert(key);
    let (name, linked, time) = (held.name.clone(), held.linked, held.start + held.track.keys[key].t);
    for other in curves.iter_mut().filter(|other| linked && other.linked && other.name == name) {
        let keys = &other.track.keys;
        let together = keys.iter().position(|own| tidy_time(other.start + own.t) == tidy_time(time));
        if other.selected.is_empty() {
            other.selected.extend(together.or((key < keys.len()).then_some(key)));
        }
    }
}

/// Moves the selected keys together, stopping when the first of them meets an end of its track.
pub fn shift_selected(curves: &mut [EditableCurve], mut seconds: f32) {
    for curve in &*curves {
        curve.selected_keys().for_each(|key| seconds = seconds.max(-key.t).min(curve.last_time - key.t));
    }
    if seconds != 0.0 {
        curves.iter_mut().for_each(|curve| curve.edit_selected(|key| key.t = tidy_time(key.t + seconds)));
    }
}
