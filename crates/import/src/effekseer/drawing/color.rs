//! Colours, and the fades at each end of life.

use std::array::from_fn;

use motefx_effect::model::{ColorOverLife, Emitter, ModuleKind, OpacityOverLife, Palette};
use motefx_effect::{Components, Profile, Track, Value};

use crate::curves;
use crate::effekseer::easing;
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;
use crate::report::Report;
use crate::span::Span;

pub const WHITE: Components = [1.0; 4];
const CHANNELS: [&str; 4] = ["R", "G", "B", "A"];
const MODES: [&str; 5] = ["Fixed", "Random", "Easing", "FCurve", "Gradient"];

/// A colour over a particle's lifetime. Each channel is drawn by itself between the two tracks.
#[derive(Clone, PartialEq)]
pub struct Tint {
    low: Track,
    high: Track,
    /// Multiplies them: the colours of a range of hues.
    palette: Option<Track>,
}

/// The two ends of a colour's range, and its hues if that is a range of them.
fn range(field: Field<'_>, default: Components) -> ([Components; 2], Option<Track>) {
    let spans: [Span; 4] = from_fn(|at| field.at(CHANNELS[at]).random(default[at] * 255.0).span.times(1.0 / 255.0));
    let at = |share: f32| spans.map(|span| (span.low + share * (span.high - span.low)).clamp(0.0, 1.0));
    field.skip();
    if field.at("ColorSpace").choice(0, 2) == 0 {
        return ([at(0.0), at(1.0)], None);
    }
    let rgb = |share: f32| {
        let [hue, saturation, value, alpha] = at(share);
        let sector = hue * 255.0 / 42.0;
        let part = |turn: f32| value * (1.0 - saturation * (2.0 - ((turn + sector) % 6.0 - 2.0).abs()).clamp(0.0, 1.0));
        [part(5.0), part(3.0), part(1.0), alpha]
    };
    if !spans[..3].iter().any(|span| span.varies()) {
        return ([rgb(0.0), rgb(1.0)], None);
    }
    let with_alpha = |[red, green, blue, _]: Components, alpha: f32| [red, green, blue, alpha];
    let ends = [0.0, 1.0].map(|share| with_alpha(WHITE, at(share)[3]));
    (ends, Some(curves::traced(|share| with_alpha(rgb(share), 1.0))))
}

pub fn fixed(field: Field<'_>, default: Components) -> Components {
    range(field, default).0[0]
}

impl Tint {
    /// The colour in `new` or, in a file from before that was used, the one called `name` in `old`.
    pub fn read(new: Field<'_>, old: Field<'_>, name: &str, life: &Life) -> Self {
        if !new.exists() {
            return Self::beside(old, name, WHITE, life);
        }
        old.mode_beside(name, &MODES).1.skip();
        let mode = new.at("Type").choice(0, MODES.len());
        Self::of_mode(mode, new.branch(&MODES, mode), WHITE, life)
    }

    /// One whose branches are beside its mode.
    pub fn beside(holder: Field<'_>, name: &str, default: Components, life: &Life) -> Self {
        let (mode, field) = holder.mode_beside(name, &MODES);
        Self::of_mode(mode, field, if mode == 0 { default } else { WHITE }, life)
    }

    fn of_mode(mode: usize, field: Field<'_>, default: Components, life: &Life) -> Self {
        let both = |track: Track| Self { low: track.clone(), high: track, palette: None };
        match mode {
            0 | 1 => {
                let ([low, high], palette) = range(field, default);
                Self { low: curves::flat(low), high: curves::flat(high), palette }
            }
            2 => {
                let [(mut start, first), (mut end, last)] = ["Start", "End"].map(|name| range(field.at(name), default));
                if first != last {
                    field.approximate("its colour eases between the middles of its ranges of hue");
                    for (ends, hues) in [(&mut start, &first), (&mut end, &last)] {
                        let middle = hues.as_ref().map_or(WHITE, |hues| hues.sample(0.5));
                        *ends = ends.map(|color| from_fn(|at| color[at] * middle[at]));
                    }
                }
                let curve = easing::by_speeds(field);
                let [low, high] = [0, 1].map(|edge| {
                    let (start, end) = (start[edge], end[edge]);
                    let mixed = |share: f32| -> Components { from_fn(|at| start[at] + (end[at] - start[at]) * share) };
                    life.fit(curves::traced(|t| mixed(curves::at(&curve, t).clamp(0.0, 1.0))))
                });
                Self { low, high, palette: first.filter(|first| Some(first) == last.as_ref()) }
            }
            3 => {
                let channels = CHANNELS.map(|channel| easing::f_curve(field, channel, 255.0, life));
                let [low, high] = [|span: Span| span.low, |span: Span| span.high].map(|pick| {
                    let level = |(curve, offset): &(Track, Span), t| (curves::at(curve, t) + pick(*offset)) / 255.0;
                    let times = channels.iter().flat_map(|(curve, _)| curve.keys.iter().map(|key| key.t));
                    at_times(times, |t| channels.each_ref().map(|channel| level(channel, t)))
                });
                Self { low, high, palette: None }
            }
            _ => both(life.fit(gradient(field))),
        }
    }

    pub fn mean(&self) -> Components {
        let hue = self.palette.as_ref().map_or(WHITE, |hues| hues.sample(0.5));
        from_fn(|at| hue[at] * curves::mean(|t| self.low.sample(t)[at].midpoint(self.high.sample(t)[at])))
    }

    pub fn constant(&self) -> Option<Components> {
        curves::constant(&self.low).filter(|_| self.low == self.high && self.palette.is_none())
    }

    pub fn profile(&self) -> Profile {
        let hues = [0.0, 1.0].map(|end| self.palette.as_ref().map_or(WHITE, |hues| hues.sample(end)));
        let [low, high] = [(&self.low, hues[0]), (&self.high, hues[1])]
            .map(|(track, hue)| curves::mapped(track, |color| -> Components { from_fn(|at| color[at] * hue[at]) }));
        between(low, high)
    }

    /// Each channel that is drawn gets a factor of its own, since one colour's range is only a line.
    pub fn apply(&self, emitter: &mut Emitter) {
        let is_steady = curves::constant(&self.low).is_some() && curves::constant(&self.high).is_some();
        let times = || self.low.keys.iter().chain(&self.high.keys).map(|key| key.t);
        let is_drawn = |at: usize| times().any(|t| (self.low.sample(t)[at] - self.high.sample(t)[at]).abs() > 0.012);
        let drawn: Vec<usize> = (0..4).filter(|&at| is_drawn(at)).collect();
        for factor in 0..drawn.len().max(1) {
            let holds = |at: usize| drawn.iter().position(|&other| other == at).unwrap_or(0) == factor;
            let only = |color: Components| -> Components { from_fn(|at| if holds(at) { color[at] } else { 1.0 }) };
            let low = curves::mapped(&self.low, only);
            let high = if drawn.is_empty() { low.clone() } else { curves::mapped(&self.high, only) };
            let (first, last) = (low.keys[0].value, high.keys[0].value);
            match (is_steady, factor) {
                (false, _) => {
                    let module = make!(ColorOverLife { gradient: between(low, high) });
                    emitter.modules.push(ModuleKind::ColorOverLife(module).into());
                }
                (true, 0) => emitter.color = Value::range(first, last),
                (true, _) if drawn[factor] == 3 => emitter.opacity = Value::range(first[3], last[3]),
                (true, _) => add_palette(Profile::ramp(first, last), emitter),
            }
        }
        if let Some(hues) = &self.palette {
            add_palette(hues.clone().into(), emitter);
        }
    }
}

fn between(low: Track, high: Track) -> Profile {
    if low == high { low.into() } else { Profile::between(low, high) }
}

fn add_palette(gradient: Profile, emitter: &mut Emitter) {
    emitter.modules.push(ModuleKind::Palette(make!(Palette { gradient })).into());
}

fn at_times(times: impl Iterator<Item = f32>, color: impl Fn(f32) -> Components) -> Track {
    let mut times: Vec<f32> = times.map(|t| t.clamp(0.0, 1.0)).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let color = |t: f32| color(t).map(|channel| channel.clamp(0.0, 1.0));
    if times.len() > 128 { curves::traced(color) } else { Track::linear(times.into_iter().map(|t| (t, color(t)))) }
}

fn gradient(field: Field<'_>) -> Track {
    field.skip();
    let track = |name: &str, read: &dyn Fn(Field<'_>) -> Components| {
        let track = Track::linear(field.at(name).children().map(|key| (key.at("Position").number(0.0), read(key))));
        if track.keys.is_empty() { curves::flat(WHITE) } else { track }
    };
    let colors = track("ColorMarkers", &|key| {
        ["ColorR", "ColorG", "ColorB", "Alpha"].map(|name| key.at(name).number(1.0) * key.at("Intensity").number(1.0))
    });
    let alphas = track("AlphaMarkers", &|key| [key.at("Alpha").number(1.0); 4]);
    let times = colors.keys.iter().chain(&alphas.keys).map(|key| key.t);
    at_times(times, |t| from_fn(|at| if at < 3 { &colors } else { &alphas }.sample(t)[at]))
}

/// The fades in and out are frames, each with its easing from 0 to 1.
pub fn add_fades(fades: [(f32, Track); 2], life: &Life, emitter: &mut Emitter, report: &mut Report) {
    let frames = life.frames.middle();
    let [(rise, rising), (fall, falling)] = fades.map(|(length, curve)| (length.max(0.0) / frames, curve));
    if rise == 0.0 && fall == 0.0 {
        return;
    }
    let alpha = |t: f32| {
        let up = if t < rise { curves::at(&rising, t / rise) } else { 1.0 };
        let down = if t > 1.0 - fall { 1.0 - curves::at(&falling, (t - 1.0 + fall) / fall) } else { 1.0 };
        (up * down).clamp(0.0, 1.0)
    };
    let is_straight = |curve: &Track| curve.keys[0].slope_out.is_none();
    let curve = if rise + fall <= 1.0 && is_straight(&rising) && is_straight(&falling) {
        let mut times = vec![0.0, rise, 1.0 - fall, 1.0];
        times.dedup();
        Track::linear(times.into_iter().map(|t| (t, alpha(t))))
    } else {
        curves::traced(alpha)
    };
    if life.frames.varies() {
        report.nearly("its fades take a share of each particle's life, where they took the same time in all");
    }
    emitter.modules.push(ModuleKind::OpacityOverLife(make!(OpacityOverLife { curve: life.fit(curve).into() })).into());
}

pub fn fades(shading: Field<'_>, life: &Life, emitter: &mut Emitter, report: &mut Report) {
    let kinds = [shading.at("FadeInType").choice(0, 2), shading.at("FadeOutType").choice(0, 3)];
    let fades = [0, 1].map(|end| {
        let fade = shading.at(["FadeIn", "FadeOut"][end]);
        (fade.at("Frame").number(1.0) * f32::from(kinds[end] > 0), easing::by_speeds(fade))
    });
    // A fade after removal ends with the whole lifetime, which it has lengthened.
    let whole = Life { frames: life.frames.times(1.0 / life.share), share: 1.0, ..*life };
    add_fades(fades, if kinds[1] == 2 { &whole } else { life }, emitter, report);
}
