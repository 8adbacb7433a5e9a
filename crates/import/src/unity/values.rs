//! Unity's MinMaxCurve and MinMaxGradient, in their old and new layouts.

use motefx_effect::{Channel, Components, Interpolation, Key, Profile, Track, Value, limits};

use super::node::Field;
use crate::curves::{self, Band};
use crate::span::Span;

/// The pieces that follow a span whose handles are weighted.
const WEIGHTED_PIECES: u16 = 12;
const GRADIENT_SLOTS: i64 = 8;

/// A MinMaxCurve, or the plain number that it was in old files.
pub fn band(field: Field, default: f32) -> Band {
    if !field.get("scalar").exists() {
        return Band::steady(Span::exactly(if field.text().is_empty() { default } else { field.number(default) }));
    }
    let scalar = field.get("scalar").number(default);
    let [low, high] = ["minCurve", "maxCurve"].map(|key| move || curves::rescaled(&curve(field.get(key)), scalar, 0.0));
    let first = |track: Track| track.keys[0].value[0];
    match field.get("minMaxState").whole(0) {
        1 => Band { low: high(), high: high() },
        2 => Band { low: low(), high: high() },
        3 if field.get("minScalar").exists() => Band::steady(Span::new(field.get("minScalar").number(0.0), scalar)),
        3 => Band::steady(Span::new(first(low()), first(high()))),
        _ => Band::steady(Span::exactly(scalar)),
    }
}

/// An AnimationCurve over 0 to 1. It has at least one key.
fn curve(field: Field) -> Track {
    let mut written: Vec<_> = field.get("m_Curve").items().take(limits::KEYS).collect();
    let time = |key: &Field| key.get("time").number(0.0);
    written.sort_by(|one, other| time(one).total_cmp(&time(other)));
    let mut keys: Vec<Key> = Vec::new();
    for (index, own) in written.iter().enumerate() {
        let key = Key::new(time(own), own.get("value").number(0.0));
        let (Some(&last), Some(before)) = (keys.last(), written.get(index.wrapping_sub(1))) else {
            keys.push(key);
            continue;
        };
        let slopes = [before.get("outSlope").slope(), own.get("inSlope").slope()];
        let weight = |key: &Field, bit: i64, name: &str| {
            (key.get("weightedMode").whole(0) & bit != 0).then(|| key.get(name).number(0.0).clamp(0.0, 1.0))
        };
        keys.pop();
        keys.extend(span(last, key, slopes, [weight(before, 2, "outWeight"), weight(own, 1, "inWeight")]));
    }
    let track = if keys.is_empty() { curves::flat(0.0) } else { Track::new(keys) };
    let is_inside = track.keys.iter().all(|key| (0.0..=1.0).contains(&key.t));
    if is_inside && track.keys.len() <= limits::KEYS { track } else { curves::traced(|t| curves::at(&track, t)) }
}

/// The keys that lead from one of Unity's to the next, both included.
fn span(mut from: Key, mut to: Key, slopes: [f32; 2], weights: [Option<f32>; 2]) -> Vec<Key> {
    let (width, rise) = (to.t - from.t, to.value[0] - from.value[0]);
    if !slopes.iter().all(|slope| slope.abs() < 1e9) {
        from.interpolation = Interpolation::Step;
    } else if slopes.iter().all(|slope| (slope * width - rise).abs() < 1e-4) {
        from.interpolation = Interpolation::Linear;
    } else if weights == [None; 2] {
        from.interpolation = Interpolation::Bezier;
        [from.slope_out, to.slope_in] = slopes.map(|slope| Some([slope, 0.0, 0.0, 0.0]));
    } else {
        let [leaving, arriving] = weights.map(|weight| weight.unwrap_or(1.0 / 3.0) * width);
        let inner = (1..WEIGHTED_PIECES).map(|step| {
            let u = f32::from(step) / f32::from(WEIGHTED_PIECES);
            let bezier = |[a, b, c]: [f32; 3]| 3.0 * u * (1.0 - u) * ((1.0 - u) * a + u * b) + u.powi(3) * c;
            let value = bezier([leaving * slopes[0], rise - arriving * slopes[1], rise]);
            Key::new(from.t + bezier([leaving, width - arriving, width]), from.value[0] + value)
        });
        return [from].into_iter().chain(inner).chain([to]).collect();
    }
    vec![from, to]
}

pub fn mean(band: &Band) -> f32 {
    if band.changes() { band.mean().middle() } else { band.at(0.0).middle() }
}

/// The largest magnitude that it reaches.
pub fn peak(band: &Band) -> f32 {
    curves::peak(|t| curves::at(&band.low, t)).max(curves::peak(|t| curves::at(&band.high, t)))
}

/// Without its sign, for a quantity to which that makes no difference.
pub fn magnitude(band: &Band) -> Band {
    if !band.changes() {
        let span = band.at(0.0);
        let least = if span.low * span.high < 0.0 { 0.0 } else { span.low.abs().min(span.high.abs()) };
        return Band::steady(Span::new(least, span.low.abs().max(span.high.abs())));
    }
    let [low, high] = [&band.low, &band.high].map(|track| {
        let is_negative = track.keys.iter().any(|key| key.value[0] < 0.0);
        if is_negative { curves::traced(|t| curves::at(track, t).abs()) } else { track.clone() }
    });
    Band { low, high }
}

/// The same for every particle: half way between its two tracks.
pub fn middle(band: &Band) -> Band {
    match (band.varies(), band.changes()) {
        (false, _) => band.clone(),
        (true, false) => Band::steady(Span::exactly(mean(band))),
        (true, true) => Band::product(Span::exactly(1.0), &curves::traced(|t| band.at(t).middle())),
    }
}

/// `band` times the middle of `factor`.
pub fn product(band: &Band, factor: &Band) -> Band {
    if !factor.changes() || band.is_zero() {
        return band.times(mean(factor));
    }
    let [low, high] =
        [&band.low, &band.high].map(|track| curves::traced(|t| curves::at(track, t) * factor.at(t).middle()));
    Band { low, high }
}

/// A value that each particle draws, and the curve that multiplies it.
pub fn split(band: &Band) -> (Value, Profile) {
    let (value, curve) = band.split();
    (value.into(), curve.unwrap_or_else(|| Profile::flat(1.0)))
}

/// A value between two tracks that run over a cycle of `length` seconds.
pub fn timed(tracks: [Track; 2], length: f32) -> Value {
    let [min, max] = tracks.map(|mut track| match curves::constant(&track) {
        Some(constant) => Channel::Constant(constant),
        None => {
            track.keys.iter_mut().for_each(|key| key.t *= length);
            Channel::Keyed(track)
        }
    });
    let mut value = Value::constant(0.0);
    value.max = Some(max).filter(|max| *max != min);
    value.min = min;
    value
}

/// A number that goes by the place in the system's cycle.
pub fn over_cycle(band: &Band, length: f32) -> Value {
    if !band.changes() {
        return band.at(0.0).into();
    }
    timed([&band.low, &band.high].map(|track| curves::traced(|t| curves::at(track, t))), length)
}

/// Three of those as a vector.
pub fn vector_over_cycle(bands: &[Band; 3], length: f32) -> Value {
    let ends = |end: fn(Span) -> f32| {
        let at = |t: f32| bands.each_ref().map(|band| end(band.at(t)));
        if bands.iter().any(Band::changes) { curves::traced(at) } else { curves::flat(at(0.0)) }
    };
    timed([ends(|span| span.low), ends(|span| span.high)], length)
}

/// Multiplies a number whose keys, if it has any, are joined by lines.
pub fn scale(value: &mut Value, factor: f32) {
    change(value, |components| components[0] *= factor);
}

/// Changes each of a value's constants and keys.
pub fn change(value: &mut Value, change: impl Fn(&mut Components)) {
    value.channels_mut().for_each(|channel| match channel {
        Channel::Constant(constant) => change(constant),
        Channel::Keyed(track) => track.keys.iter_mut().for_each(|key| change(&mut key.value)),
    });
}

pub fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A MinMaxGradient.
pub struct Colors {
    /// Each particle takes its own mix of the two.
    pub tracks: [Track; 2],
    /// Whether a particle instead takes one random place on them.
    pub is_palette: bool,
}

impl Colors {
    /// With `is_light`, the numbers are linear light and not sRGB.
    pub fn read(field: Field, is_light: bool) -> Self {
        let plain = |key: &str| curves::flat(field.get(key).color());
        let graded = |key: &str| gradient(field.get(key));
        let state = field.get("minMaxState").whole(0);
        let tracks = match state {
            1 | 4 => [graded("maxGradient"), graded("maxGradient")],
            2 => [plain("minColor"), plain("maxColor")],
            3 => [graded("minGradient"), graded("maxGradient")],
            _ => [plain("maxColor"), plain("maxColor")],
        };
        // A vertex holds a byte for each channel, so Unity cuts off what is brighter too.
        let shown = |color: Components| {
            let [red, green, blue, alpha] = color.map(|channel| channel.min(1.0));
            let [red, green, blue] = [red, green, blue].map(|it| if is_light { encode_srgb(it) } else { it });
            [red, green, blue, alpha]
        };
        Self { tracks: tracks.map(|track| curves::mapped(&track, shown)), is_palette: state == 4 }
    }

    pub fn profile(self) -> Profile {
        let [one, other] = self.tracks;
        if one == other { one.into() } else { Profile::between(one, other) }
    }

    pub fn at(&self, t: f32) -> Components {
        let [one, other] = self.tracks.each_ref().map(|track| track.sample(t));
        std::array::from_fn(|channel| one[channel].midpoint(other[channel]))
    }

    pub fn changes(&self) -> bool {
        self.tracks.iter().any(|track| curves::constant(track).is_none())
    }
}

/// Its colours and its alphas have keys of their own, which share its slots.
fn gradient(field: Field) -> Track {
    let keys = |count: &str, times: &str| {
        let slots = 0..field.get(count).whole(2).clamp(1, GRADIENT_SLOTS);
        Track::linear(slots.map(|slot| {
            let time = field.get(&format!("{times}{slot}")).number(0.0) / 65535.0;
            ((time.clamp(0.0, 1.0) * 1e4).round() / 1e4, field.get(&format!("key{slot}")).color())
        }))
    };
    let (colors, alphas) = (keys("m_NumColorKeys", "ctime"), keys("m_NumAlphaKeys", "atime"));
    let is_stepped = field.get("m_Mode").whole(0) == 1;
    let mut times: Vec<f32> = colors.keys.iter().chain(&alphas.keys).map(|key| key.t).collect();
    times.extend(is_stepped.then_some(0.0));
    times.sort_by(f32::total_cmp);
    times.dedup();
    let at = |track: &Track, t: f32| {
        // A step shows the next key.
        let next = track.keys.iter().find(|key| is_stepped && key.t > t);
        next.map_or_else(|| track.sample(t), |key| key.value)
    };
    let track = Track::linear(times.into_iter().map(|t| {
        let [red, green, blue, _] = at(&colors, t);
        (t, [red, green, blue, at(&alphas, t)[3]])
    }));
    if is_stepped { curves::joined_by(track, Interpolation::Step) } else { track }
}
