//! Effekseer's easings and F-curves, as tracks.

use motefx_effect::{Interpolation, Key, Track};

use super::life::Life;
use super::read::Field;
use crate::curves;
use crate::span::Span;

/// The most samples in one pass of an F-curve, and the most with its repeats.
const MOST_SAMPLES: usize = 250;
const MOST_POINTS: usize = 500;

/// The cubic from 0 to 1 that the two speeds give.
pub fn by_speeds(easing: Field<'_>) -> Track {
    let speeds = ["StartSpeed", "EndSpeed"].map(|name| easing.at(name).number(0.0).clamp(-44.0, 44.0));
    let mut keys = [Key::new(0.0, 0.0), Key::new(1.0, 1.0)];
    if speeds != [0.0; 2] {
        let [leaving, arriving] = speeds.map(|speed| Some([(45.0 + speed).to_radians().tan(), 0.0, 0.0, 0.0]));
        (keys[0].interpolation, keys[0].slope_out, keys[1].slope_in) = (Interpolation::Bezier, leaving, arriving);
    }
    Track::new(keys)
}

/// The curve from 0 to 1 of one axis of an easing.
pub fn curve(easing: Field<'_>, axis: usize) -> Track {
    use Interpolation::*;
    const NAMED: [[Interpolation; 3]; 6] = [
        [QuadraticIn, QuadraticOut, QuadraticInOut],
        [CubicIn, CubicOut, CubicInOut],
        [QuarticIn, QuarticOut, QuarticInOut],
        [QuinticIn, QuinticOut, QuinticInOut],
        [BackIn, BackOut, BackInOut],
        [BounceIn, BounceOut, BounceInOut],
    ];
    let (shared, own) = (easing.at("Type").choice(0, 70), easing.at(["TypeX", "TypeY", "TypeZ"][axis]).choice(1, 70));
    let (by_speeds, line) = (by_speeds(easing), Track::linear([(0.0, 0.0), (1.0, 1.0)]));
    match if easing.at("IsIndividualTypeEnabled").flag(false) { own } else { shared } {
        0 => by_speeds,
        1..10 => line,
        named => curves::joined_by(line, NAMED[named / 10 - 1][(named % 10).min(2)]),
    }
}

/// One channel of an F-curve over a particle's lifetime, and the shift that each particle draws.
pub fn f_curve(mut holder: Field<'_>, channel: &str, default: f32, life: &Life) -> (Track, Span) {
    holder.skip();
    while holder.at("FCurve").exists() {
        holder = holder.at("FCurve");
    }
    let (curve, is_old) = (holder.at("Keys").at(channel), holder.document.version < 1.5);
    let offset = Span::new(curve.at("OffsetMin").number(0.0), curve.at("OffsetMax").number(0.0));
    let mut keys: Vec<_> = curve.children().filter(|key| key.name().starts_with("Key")).map(CurveKey::read).collect();
    keys.sort_by(|a, b| a.place[0].total_cmp(&b.place[0]));
    let [first, .., last] = &keys[..] else {
        return (curves::flat(keys.first().map_or(default, |key| key.place[1])), offset);
    };
    let (start, end) = (first.place[0], last.place[0]);
    let step = curve.at("Sampling").number(if is_old { 5.0 } else { 10.0 }).max(1.0);
    let step = step.max((end - start) / MOST_SAMPLES as f32);
    let places = (0..=MOST_SAMPLES).map(|index| start + index as f32 * step).take_while(|&place| place < end);
    let pass: Vec<_> = places.chain([end]).map(|place| (place, sample(&keys, place))).collect();

    let in_percent = holder.at("Keys/Timeline").or(holder.at("Timeline")).choice(usize::from(!is_old), 2) == 1;
    let whole = if in_percent { 100.0 / life.share } else { life.frames.middle() / life.share };
    if !in_percent && life.frames.reach() > 0.15 * life.frames.middle() {
        holder.approximate("an F-curve in frames is stretched over each particle's own life");
    }
    let mut points = pass.clone();
    for (setting, way) in [("EndType", 1.0), ("StartType", -1.0)] {
        let (repeat, mut shift) = (curve.at(setting).choice(0, 3), 0.0_f32);
        while repeat > 0 && end > start && (if way > 0.0 { end + shift < whole } else { start + shift > 0.0 }) {
            if points.len() > MOST_POINTS {
                holder.approximate("an F-curve repeats more often than a curve has keys for, and then holds");
                break;
            }
            shift += way * (end - start);
            let mut copy = pass.clone();
            if repeat == 2 {
                copy = copy.into_iter().rev().map(|(place, value)| (start + end - place, value)).collect();
            }
            let at = if way > 0.0 { points.len() } else { 0 };
            points.splice(at..at, copy.into_iter().map(|(place, value)| (place + shift, value)));
        }
    }
    let all = Track::linear(points.iter().map(|&(place, value)| (place / whole, value)));
    let inside = all.keys.iter().filter(|key| key.t > 0.0 && key.t < 1.0).map(|key| (key.t, key.value[0]));
    let ends = [0.0, 1.0].map(|t: f32| (t, curves::at(&all, t.min(1.0 - f32::EPSILON))));
    (Track::linear(inside.chain(ends)), offset)
}

struct CurveKey {
    place: [f32; 2],
    left: [f32; 2],
    right: [f32; 2],
    is_straight: bool,
}

impl CurveKey {
    fn read(key: Field<'_>) -> Self {
        let place = ["Frame", "Value"].map(|name| key.at(name).number(0.0));
        let handle = |names: [&str; 2]| [0, 1].map(|axis| key.at(names[axis]).number(place[axis]));
        let (left, right) = (handle(["LeftX", "LeftY"]), handle(["RightX", "RightY"]));
        Self { place, left, right, is_straight: key.at("InterpolationType").choice(0, 2) == 1 }
    }
}

/// `keys` are at least two, in order.
fn sample(keys: &[CurveKey], place: f32) -> f32 {
    let next = keys.partition_point(|key| key.place[0] <= place).max(1);
    let Some(to) = keys.get(next) else { return keys[next - 1].place[1] };
    let from = &keys[next - 1];
    let (leaving, arriving) = if from.is_straight { (from.place, to.place) } else { (from.right, to.left) };
    let along = |axis: usize, u: f32| {
        let v = 1.0 - u;
        v * v * (v * from.place[axis] + 3.0 * u * leaving[axis])
            + u * u * (3.0 * v * arriving[axis] + u * to.place[axis])
    };
    if place <= from.place[0] {
        return from.place[1];
    }
    let (mut low, mut high) = (0.0_f32, 1.0_f32);
    for _ in 0..24 {
        let middle = low.midpoint(high);
        *(if along(0, middle) < place { &mut low } else { &mut high }) = middle;
    }
    along(1, low)
}
