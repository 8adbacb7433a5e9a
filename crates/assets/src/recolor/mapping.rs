//! What a change of colours makes of one colour, and of a gradient.

use motefx_effect::model::Recolor;
use motefx_effect::param::{Kind, Param, Record, walk};
use motefx_effect::{Channel, Color, Components, Interpolation, IntoComponents, Key, Path, Profile, Track, limits};

use super::tone::Tone;

/// How many pieces a palette is read in.
const PIECES: usize = 48;
/// A line between two new keys may stray this far from the new colours along it, in any channel.
const MOST_STRAY: f32 = 0.1;

/// Palettes for the usual elements, each from dark to light.
const PALETTES: [(&str, [u32; 5]); 10] = [
    ("fire", [0x500400, 0xe02000, 0xff6a00, 0xffa820, 0xffe89a]),
    ("ice", [0x000f66, 0x0a5cff, 0x30a8ff, 0x78d8ff, 0xd8f8ff]),
    ("lightning", [0x1c0070, 0x5a30ff, 0x8c8cff, 0xb0c4ff, 0xe6f0ff]),
    ("poison", [0x003008, 0x148a00, 0x58c400, 0xa4e800, 0xeaff9c]),
    ("arcane", [0x2c0058, 0x8c14ff, 0xd060ff, 0xff9ef0, 0xffe0f6]),
    ("holy", [0x482400, 0xb06c00, 0xe8a400, 0xffd450, 0xfff6d0]),
    ("water", [0x002044, 0x0070b8, 0x00b0d0, 0x60e0e8, 0xd4fff8]),
    ("nature", [0x002c1c, 0x008848, 0x20c868, 0x88eca0, 0xe0ffe0]),
    ("blood", [0x380008, 0xb00018, 0xff2c38, 0xff9490, 0xffe0dc]),
    ("shadow", [0x140820, 0x503474, 0x8870a8, 0xb8a8d0, 0xece4f4]),
];

/// The name and the gradient of each palette that comes with MoteFX.
pub fn palettes() -> impl Iterator<Item = (&'static str, Profile)> {
    PALETTES
        .into_iter()
        .map(|(name, colors)| (name, palette_of(&colors.map(|hex| Color((hex << 8 | 0xff).to_be_bytes())))))
}

/// A gradient that has `colors` at even steps.
pub fn palette_of(colors: &[Color]) -> Profile {
    let last = colors.len().saturating_sub(1).max(1) as f32;
    Track::linear(colors.iter().enumerate().map(|(index, color)| (index as f32 / last, *color))).into()
}

/// A change of colours, ready to apply.
pub struct ColorMapping {
    /// From dark to light, or empty.
    palette: Vec<Tone>,
    turn: f32,
    saturation: f32,
}

impl ColorMapping {
    /// Prepares `recolor`.
    pub fn new(recolor: &Recolor) -> Self {
        let track = &recolor.palette.min;
        let is_unset = track.keys.iter().all(|key| key.value[..3] == [1.0; 3]);
        let samples = (0..=PIECES).filter(|_| !is_unset).map(|at| Tone::of(track.sample(at as f32 / PIECES as f32)));
        let mut palette: Vec<_> = samples.collect();
        palette.sort_by(|a, b| a.lightness.total_cmp(&b.lightness));
        Self { palette, turn: (recolor.hue % 360.0).to_radians(), saturation: recolor.saturation }
    }

    /// Whether it leaves every colour as it is.
    pub fn changes_nothing(&self) -> bool {
        self.palette.is_empty() && self.turn == 0.0 && self.saturation == 1.0
    }

    /// The palette's hue and vividness at a lightness. Its ends hold beyond them.
    fn palette_at(&self, lightness: f32) -> Option<(f32, f32)> {
        let next = self.palette.partition_point(|tone| tone.lightness < lightness);
        let (low, high) = (self.palette.get(next.saturating_sub(1))?, self.palette.get(next).or(self.palette.last())?);
        let share = ((lightness - low.lightness) / (high.lightness - low.lightness).max(1e-6)).clamp(0.0, 1.0);
        let [x, y] = [libm::cosf, libm::sinf]
            .map(|part| part(low.hue) * low.vividness * (1.0 - share) + part(high.hue) * high.vividness * share);
        Some((libm::atan2f(y, x), libm::hypotf(x, y)))
    }

    /// The new colour, in the eight bits that a file holds.
    pub fn color(&self, color: Components) -> Components {
        let mut tone = Tone::of(color);
        if tone.vividness == 0.0 || self.changes_nothing() {
            return color;
        }
        let (hue, vividness) = self.palette_at(tone.lightness).unwrap_or((tone.hue, 1.0));
        (tone.hue, tone.vividness) = (hue + self.turn, tone.vividness * vividness * self.saturation);
        Color::from_components(tone.with_alpha(color[3])).into_components()
    }

    /// A line from white to blue becomes one from white to red, which misses a fire's yellow. So keys are added.
    fn track(&self, track: &mut Track) {
        let old = track.clone();
        track.keys.iter_mut().for_each(|key| key.value = self.color(key.value));
        let can_split = !self.palette.is_empty() && 4 * old.keys.len() <= limits::KEYS;
        let is_line = |pair: &&[Key]| pair[0].interpolation == Interpolation::Linear && pair[1].t - pair[0].t > 0.02;
        for pair in old.keys.windows(2).filter(is_line).filter(|_| can_split) {
            for share in [0.5, 0.25, 0.75] {
                let t = ((pair[0].t + (pair[1].t - pair[0].t) * share) * 1000.0).round() / 1000.0;
                let wanted = Color::from_components(self.color(old.sample(t))).into_components();
                if wanted.iter().zip(track.sample(t)).any(|(wanted, has)| (wanted - has).abs() > MOST_STRAY) {
                    track.keys.insert(track.keys.partition_point(|key| key.t <= t), Key::new(t, wanted));
                }
            }
        }
    }

    /// Changes every colour and gradient in `record`.
    pub(super) fn record(&self, record: &mut dyn Record) {
        self.fields(record, &|_| true);
    }

    /// Changes those whose places in `record` are accepted.
    pub(super) fn fields(&self, record: &mut dyn Record, is_meant: &dyn Fn(&Path) -> bool) {
        walk(record, &Path::default(), &mut |path, info, param| match param {
            _ if info.kind != Kind::Color || !is_meant(path) => {}
            Param::Color(color) => *color = Color::from_components(self.color(color.into_components())),
            Param::Profile(profile) => profile.tracks_mut().for_each(|track| self.track(track)),
            Param::Value(value) => value.channels_mut().for_each(|channel| match channel {
                Channel::Constant(color) => *color = self.color(*color),
                Channel::Keyed(track) => track.keys.iter_mut().for_each(|key| key.value = self.color(key.value)),
            }),
            _ => {}
        });
    }
}
