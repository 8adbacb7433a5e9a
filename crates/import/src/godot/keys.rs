//! From the keys of Godot's tracks to tracks of ours, and from those to an effect's keyed values.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec4};
use motefx_effect::{Interpolation, Key, Track, Value, limits};

use super::animation::Animated;
use crate::error::Result;
use crate::fields::{Datum, Fields};

/// The straight lines that an eased or curved piece becomes.
const PIECES: usize = 16;
/// How long a jump takes, in seconds.
const JUMP: f32 = 0.001;

/// How a track goes from one key to the next.
#[derive(Clone, Copy)]
pub struct Blending {
    /// Godot's `interp`.
    pub interpolation: i32,
    /// The time at which the last key goes on to the first.
    pub wraps_at: Option<f32>,
}

/// A time, Godot's easing from there, and a value.
type Point = (f32, f32, Vec4);

fn padded(numbers: &[f32]) -> Vec4 {
    Vec4::from(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0)))
}

/// The properties that a track sets, each with its values and whether they are single numbers. A property whose values
/// are not numbers has no keys, and a name that nothing reads.
pub fn read(
    animation: &Fields,
    index: usize,
    property: &str,
    blending: Blending,
) -> Result<Vec<(String, Track, bool)>> {
    let key = format!("tracks/{index}/keys");
    let packed = |name: &str, stride: usize, values: std::ops::Range<usize>| -> Result<_> {
        let rows = animation.numbers(&key)?.unwrap_or_default().chunks_exact(stride).take(limits::KEYS);
        let points = rows.map(|row| (row[0], row[1], padded(&row[values.clone()]))).collect();
        Ok((name.to_owned(), joined(points, blending, name == "quaternion"), false))
    };
    let mut tracks = match animation.text(&format!("tracks/{index}/type"))? {
        "position_3d" => vec![packed("position", 5, 2..5)?],
        "rotation_3d" => vec![packed("quaternion", 6, 2..6)?],
        "scale_3d" => vec![packed("scale", 5, 2..5)?],
        "transform" => {
            vec![packed("position", 12, 2..5)?, packed("quaternion", 12, 5..9)?, packed("scale", 12, 9..12)?]
        }
        kind => match (kind, animation.record(&key)?) {
            ("value", Some(keys)) => vec![values(keys, property, blending)?],
            ("bezier", Some(keys)) => vec![(property.to_owned(), bezier(keys)?, true)],
            ("method", Some(keys)) => vec![("emitting".to_owned(), calls(keys)?, true)],
            _ => Vec::new(),
        },
    };
    tracks.retain(|(_, track, _)| !track.keys.is_empty());
    Ok(tracks)
}

fn times(keys: &Fields) -> Result<&[f32]> {
    let times = keys.numbers("times")?.unwrap_or_default();
    if times.len() > limits::KEYS {
        return Err(keys.error("times", format!("a track may have up to {} keys", limits::KEYS)));
    }
    Ok(times)
}

fn values(keys: &Fields, property: &str, mut blending: Blending) -> Result<(String, Track, bool)> {
    let (values, easings) = (keys.list("values")?, keys.numbers("transitions")?.unwrap_or_default());
    if keys.whole("update", 0)? == 1 || matches!(values.first(), Some(Datum::Flag(_))) {
        blending.interpolation = 0;
    }
    let point = |(index, (&time, value)): (usize, (&f32, &Datum))| {
        let value = match value {
            Datum::Numbers(numbers) => Some(padded(numbers)).filter(|it| numbers.len() <= 4 && it.is_finite())?,
            other => Vec4::X * other.as_number()?,
        };
        Some((time, easings.get(index).copied().unwrap_or(1.0), value))
    };
    Ok(match times(keys)?.iter().zip(values).enumerate().map(point).collect() {
        Some(points) => {
            let is_scalar = !matches!(values.first(), Some(Datum::Numbers(_)));
            (property.to_owned(), joined(points, blending, property == "quaternion"), is_scalar)
        }
        None => (format!("{property}:value"), Track::linear([(0.0, 0.0)]), false),
    })
}

/// Godot's `ease`, whose curve is a power, or below 0 a power at both ends.
fn ease(share: f32, curve: f32) -> f32 {
    match curve {
        1.0.. => share.powf(curve),
        _ if curve > 0.0 => 1.0 - (1.0 - share).powf(1.0 / curve),
        0.0 => 0.0,
        _ if share < 0.5 => (2.0 * share).powf(-curve) / 2.0,
        _ => 1.0 - (2.0 - 2.0 * share).powf(-curve) / 2.0,
    }
}

fn joined(mut points: Vec<Point>, Blending { interpolation, wraps_at }: Blending, is_turn: bool) -> Track {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let (Some(length), &[first, .., last], true) = (wraps_at, &points[..], interpolation != 0) {
        points.extend((last.0 < length).then_some((first.0 + length, first.1, first.2)));
        points.splice(..0, (first.0 > 0.0).then_some((last.0 - length, last.1, last.2)));
    }
    let mut keys = Vec::new();
    for index in 0..points.len() {
        // These two kinds turn the short way round.
        if index + 1 < points.len() && matches!(interpolation, 3 | 4) {
            let (from, to) = (points[index].2, points[index + 1].2);
            points[index + 1].2 = from + (to - from).map(|turn| (turn + PI).rem_euclid(TAU) - PI);
        }
        let (time, easing, value) = points[index];
        let mut key = Key::new(time, value.to_array());
        key.interpolation = match interpolation {
            0 => Interpolation::Step,
            2 | 4 if easing == 1.0 && !is_turn => Interpolation::Bezier,
            _ => Interpolation::Linear,
        };
        keys.push(key);
        let Some(&(end, _, next)) = points.get(index + 1).filter(|_| interpolation != 0) else { continue };
        for step in (1..PIECES).filter(|_| easing != 1.0 || is_turn) {
            let share = step as f32 / PIECES as f32;
            let between = match [value, next].map(|turn| Quat::from_vec4(turn.normalize_or(Vec4::W))) {
                [from, to] if is_turn => from.slerp(to, ease(share, easing)).into(),
                _ => value.lerp(next, ease(share, easing)),
            };
            keys.push(Key::new(time + share * (end - time), between.to_array()));
        }
    }
    // A quaternion and its negative are one turn, and a line from one to the other is none.
    for index in (1..keys.len()).filter(|_| is_turn) {
        let [before, own] = [index - 1, index].map(|at| Vec4::from(keys[at].value));
        keys[index].value = (own * before.dot(own).signum()).into();
    }
    Track::new(keys)
}

fn bezier(keys: &Fields) -> Result<Track> {
    let points = keys.numbers("points")?.unwrap_or_default().as_chunks::<5>().0;
    let handles: Vec<[Vec2; 3]> = std::iter::zip(times(keys)?, points)
        .map(|(&time, &[value, in_t, in_v, out_t, out_v])| {
            [Vec2::new(in_t, in_v), Vec2::ZERO, Vec2::new(out_t, out_v)].map(|offset| Vec2::new(time, value) + offset)
        })
        .collect();
    let pieces = handles.array_windows().flat_map(|&[[_, from, leaving], [arriving, to, _]]| {
        (0..PIECES).map(move |step| cubic([from, leaving, arriving, to].map(|it| it.extend(0.0)), step, PIECES))
    });
    let last = handles.last().map(|[_, last, _]| last.extend(0.0));
    Ok(Track::linear(pieces.chain(last).filter(|point| point.is_finite()).map(|point| (point.x, point.y))))
}

/// The place on a Bézier curve after `step` of `steps`.
pub fn cubic([a, b, c, d]: [glam::Vec3; 4], step: usize, steps: usize) -> glam::Vec3 {
    let t = step as f32 / steps as f32;
    let u = 1.0 - t;
    a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
}

/// The calls that start and stop a node, as values of `emitting`. A restart is 2.
fn calls(keys: &Fields) -> Result<Track> {
    let mut found = Vec::new();
    for (&time, call) in times(keys)?.iter().zip(keys.records("values")?) {
        let value = match (call.text("method")?, call.list("args")?) {
            ("restart", _) => 2.0,
            ("set_emitting", [on]) => on.as_number().unwrap_or(1.0).min(1.0),
            _ => continue,
        };
        found.push((time, value));
    }
    Ok(crate::curves::joined_by(Track::linear(found), Interpolation::Step))
}

/// A track that plays to `length` and then back.
pub fn there_and_back(track: &Track, length: f32) -> Track {
    let there = track.keys.iter().copied().filter(|key| key.t <= length);
    let back = there.clone().filter(|key| key.t < length || key.interpolation == Interpolation::Step).map(|mut key| {
        if key.interpolation == Interpolation::Step {
            key.value = track.sample(key.t - JUMP);
        }
        key.t = 2.0 * length - key.t;
        key
    });
    Track::new(there.chain(back))
}

/// The moments from 0 to `end` at which the tracks must be looked at to follow them, with those of `edges`.
pub fn moments(tracks: &[&Animated], edges: &[f32], end: f32) -> Vec<f32> {
    let steps = (30.0 * end).clamp(1.0, 300.0) as usize;
    let mut moments: Vec<f32> = (0..=steps).map(|step| end * step as f32 / steps as f32).collect();
    moments.extend(edges.iter().flat_map(|&time| [time - JUMP, time]));
    for key in tracks.iter().flat_map(|animated| &animated.track.keys) {
        moments.push(key.t);
        moments.extend((key.interpolation == Interpolation::Step).then_some(key.t - JUMP));
    }
    moments.retain(|time| (0.0..=end).contains(time));
    moments.sort_by(f32::total_cmp);
    moments.dedup();
    let stride = moments.len().div_ceil(limits::KEYS).max(1);
    moments.into_iter().step_by(stride).collect()
}

/// The fewest keys whose lines pass close to each of the samples, which are in order of time.
pub fn through(samples: &[(f32, Vec4)]) -> Value {
    let (low, high) = samples.iter().fold((Vec4::MAX, Vec4::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
    let tolerance = 0.002 * (high - low).max_element();
    if samples.len() < 2 || tolerance.is_nan() || tolerance < 1e-8 {
        return Value::constant(samples.first().map_or([0.0; 4], |first| first.1.into()));
    }
    let straight = |from: usize, to: usize| {
        let ((start, first), (end, last)) = (samples[from], samples[to]);
        let near = |it: &(f32, Vec4)| first.lerp(last, (it.0 - start) / (end - start)).abs_diff_eq(it.1, tolerance);
        samples[from + 1..to].iter().all(near)
    };
    let (mut keys, mut from) = (vec![samples[0]], 0);
    while from + 1 < samples.len() {
        from = (from + 2..samples.len()).take_while(|&to| straight(from, to)).last().unwrap_or(from + 1);
        keys.push(samples[from]);
    }
    Value::keyed(Track::linear(keys.into_iter().map(|(time, value)| (time, value.to_array()))))
}
