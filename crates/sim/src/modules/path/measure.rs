//! Measuring a path, so that particles can go along it at an even speed.

use motefx_effect::model::PathModule;
use motefx_effect::{Interpolation, Key, Profile, Track};

use super::super::prelude::*;

/// The chords that a curved segment is measured by, unless there are very many segments.
const CHORDS: usize = 32;
const MOST_CHORDS: usize = 1024;

/// The place, counted in points, at each share of the path's length. It is measured through the middles of the points'
/// ranges, as they are at the start. There is none where the place can go by the share alone.
pub fn by_length(path: &PathModule, points: &[Field], slots: &[Slot]) -> Option<Profile> {
    let segments = path.segments();
    if segments < 2 || !path.even_speed || !path.has_known_length() {
        return None;
    }
    let middle = |field: &Field| {
        let Slot { min, range } = slots[field.slot as usize];
        [0, 1, 2].map(|axis| min[axis] + range[axis] * 0.5)
    };
    let middles: Vec<_> = points.iter().map(middle).collect();
    let chords = if path.smooth { (MOST_CHORDS / segments).clamp(1, CHORDS) } else { 1 };
    let (mut track, mut length, mut last) = (Track::default(), 0.0, Vec3::from(middles[0]));
    for step in 0..=segments * chords {
        let place = step as f32 / chords as f32;
        let point = Vec3::from(path.point_at(&middles, place));
        (length, last) = (length + point.distance(last), point);
        track.keys.push(Key::new(length, place));
    }
    if length < TINY {
        return None;
    }
    track.keys.iter_mut().for_each(|key| key.t /= length);
    // Cubics keep the speed from jumping at each chord. Their slope would be 0 at the ends, so lines serve there.
    if let [_, inner @ .., _, _] = &mut track.keys[..]
        && path.smooth
    {
        inner.iter_mut().for_each(|key| key.interpolation = Interpolation::Bezier);
    }
    Some(track.into())
}
