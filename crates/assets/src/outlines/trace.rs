//! Tracing the outlines of each frame of an image.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use image::RgbaImage;
use motefx_shader::{Outlines, linear_from_srgb};

use crate::decode_image;

/// The threshold that keeps even texels of 1, but only as far out as filtering leaves them this strong.
const FRINGE: f32 = 0.25;
/// No level but those of erosion leaves out more than this part of a frame's strongest texel.
const FAINT_SHARE: u16 = 32;
/// Outlines that keep more of their frames than this are not worth their vertices.
const MOST_KEPT: f32 = 0.92;
/// Nor is a hole with a smaller radius than this, in 255ths of a frame.
const LEAST_HOLE: u8 = 40;
/// A device may skip frames of a longer flipbook, and show others than were traced.
const MOST_FRAMES: u32 = 256;
/// Past this many, the outlines that are remembered are all forgotten.
const MOST_REMEMBERED: usize = 2048;
/// How much storing a dim texel in sRGB bytes can add to its light, in 255ths.
const ROUNDING: f32 = 0.04;

/// What makes a texel show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shows {
    Alpha,
    /// Its colour can glow with no alpha.
    AlphaOrColor,
    /// It only adds light or takes that away, so black is clear too.
    AlphaAndColor,
}

/// What the levels after the first are for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Levels {
    None,
    Faint,
    /// Four are for faint particles, and four for eroded ones.
    Eroded,
}

impl Levels {
    /// The greatest byte that each level leaves out, if there is `room` for so many.
    fn thresholds(self, room: usize) -> &'static [f32] {
        let all: &[f32] = match self {
            Self::None => &[0.0],
            Self::Faint if room > 8 => &[0.0, FRINGE, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0],
            Self::Faint => &[0.0, FRINGE, 1.0, 2.0, 4.0, 8.0],
            Self::Eroded => &[0.0, 1.0, 2.0, 4.0, 8.0, 24.0, 56.0, 96.0, 160.0],
        };
        &all[..all.len().min(room)]
    }
}

/// How an image is cut and read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    pub grid: [u32; 2],
    pub frames: u32,
    pub shows: Shows,
    pub levels: Levels,
}

/// The parts of [`Outlines`] that follow from the image.
pub(super) struct Traced {
    pub size: [u32; 2],
    pub levels: usize,
    pub sharing: usize,
    pub alphas: [u8; 8],
    pub lights: [u8; 8],
    /// What each level leaves out of the texels that `alphas` and `lights` describe.
    pub shares: [f32; 8],
    pub holes: [u8; 8],
    pub cuts: Vec<[u8; 8]>,
    pub bevels: Vec<[u8; 8]>,
}

/// The cuts and the bevels of one outline.
type Outline = [[u8; 8]; 2];

/// The most alpha and light of some texels, in 255ths.
#[derive(Clone, Copy, Default)]
struct Most {
    alpha: u8,
    light: f32,
}

impl Most {
    fn with(self, other: Self) -> Self {
        Self { alpha: self.alpha.max(other.alpha), light: self.light.max(other.light) }
    }
}

/// Every loader of a program shares these, since a built-in texture would otherwise be decoded for each effect.
pub(super) fn remembered(file: &[u8], checksum: u32, reading: Reading) -> Option<Arc<Traced>> {
    type Known = HashMap<(usize, u32, Reading), Option<Arc<Traced>>>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    let (key, known) = ((file.len(), checksum, reading), || KNOWN.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(traced) = known().get(&key) {
        return traced.clone();
    }
    let traced = trace(file, reading).map(Arc::new);
    let mut known = known();
    if known.len() >= MOST_REMEMBERED {
        known.clear();
    }
    known.insert(key, traced.clone());
    traced
}

fn trace(file: &[u8], Reading { grid: [columns, rows], frames, shows, levels: kind }: Reading) -> Option<Traced> {
    let sharing = Some(frames)
        .filter(|&frames| frames <= MOST_FRAMES)
        .map(|frames| (frames as usize).div_ceil(Outlines::MOST))?;
    let thresholds = kind.thresholds(Outlines::MOST / (frames as usize).div_ceil(sharing));
    let levels = thresholds.len();
    let is_eroded = |level: usize| kind == Levels::Eroded && level > 4;
    let image = decode_image(file).ok()?;
    let size = [image.width().checked_div(columns)?, image.height().checked_div(rows)?];
    if size.contains(&0) {
        return None;
    }
    // Plain triangles cut a sheet that does not divide evenly up to a texel away from where the shaders do.
    let margin = if size[0] * columns == image.width() && size[1] * rows == image.height() { 0.5 } else { 1.5 };
    let mut outlines = vec![[[u8::MAX; 8]; 2]; (frames as usize).div_ceil(sharing) * levels];
    let (mut left_out, mut holes) = (vec![Most::default(); levels], [u8::MAX / 2; 8]);
    for frame in 0..frames {
        let corner = [frame % columns * image.width() / columns, frame / columns * image.height() / rows];
        let (strengths, by_strength) = strengths(&image, corner, size, shows);
        let faint = f32::from((u16::from(strengths.iter().copied().max().unwrap_or(0)) + 1) / FAINT_SHARE);
        let threshold = |level: usize| if is_eroded(level) { thresholds[level] } else { thresholds[level].min(faint) };
        for (level, shared) in outlines[frame as usize / sharing * levels..][..levels].iter_mut().enumerate() {
            let mut hold = |threshold, faded| {
                let own = enclose(&strengths, size, threshold, faded, margin);
                shared
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(own.as_flattened())
                    .for_each(|(cut, own)| *cut = *own.min(cut));
            };
            hold(threshold(level).ceil() as u8, 0.0);
            if threshold(level) == FRINGE {
                hold(0, FRINGE.into());
            }
            let weaker = by_strength[..=threshold(level).ceil() as usize].iter().copied();
            left_out[level] = weaker.fold(left_out[level], Most::with);
        }
        for (level, hole) in holes.iter_mut().enumerate() {
            *hole = clear_radius(&strengths, size, threshold(level.min(levels - 1)) as u8, margin, *hole);
        }
    }
    let holes = if holes[4] < LEAST_HOLE { [0; 8] } else { holes };
    // Rounding to sRGB bytes can lift a strong texel by a step, and a level that is not there is never reached.
    let alphas = std::array::from_fn(|place| {
        let rounding = u8::from(is_eroded(1 + place));
        left_out.get(1 + place).map_or(u8::MAX, |most| most.alpha.saturating_add(rounding))
    });
    let lights = std::array::from_fn(|place| {
        left_out.get(1 + place).map_or(255.0, |most| (255.0 * (most.light + ROUNDING) / f32::from(most.alpha)).ceil())
            as u8
    });
    // Neighbouring texels can add a little to each other's fringes.
    let shares =
        std::array::from_fn(|place| if thresholds.get(1 + place) == Some(&FRINGE) { 1.2 * FRINGE } else { 1.0 });
    let (cuts, bevels): (Vec<_>, Vec<_>) = outlines.into_iter().map(|[cuts, bevels]| (cuts, bevels)).unzip();
    let kept = cuts.iter().skip(levels - 1).step_by(levels).map(area).sum::<f32>() / (cuts.len() / levels) as f32;
    let hole = std::f32::consts::PI * (f32::from(holes[4]) / 255.0).powi(2);
    (kept - hole <= MOST_KEPT).then_some(Traced { size, levels, sharing, alphas, lights, shares, holes, cuts, bevels })
}

/// How much each texel of a frame shows, row by row, and the most that a texel of each such strength holds.
fn strengths(
    image: &RgbaImage,
    [left, top]: [u32; 2],
    [width, height]: [u32; 2],
    shows: Shows,
) -> (Vec<u8>, [Most; 256]) {
    static LIGHT: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));
    let (texels, mut strengths) = (image.as_raw().as_chunks::<4>().0, Vec::with_capacity((width * height) as usize));
    let (linear, mut by_strength) = (&*LIGHT, [Most::default(); 256]);
    for y in top..top + height {
        let row = texels[(y * image.width() + left) as usize..][..width as usize].iter();
        strengths.extend(row.map(|&[red, green, blue, alpha]| {
            let color = red.max(green).max(blue);
            let (strength, alpha, scale) = match shows {
                Shows::Alpha => (alpha, alpha, alpha),
                Shows::AlphaOrColor => (alpha.max(color), alpha.max(color), u8::MAX),
                Shows::AlphaAndColor => (alpha.min(color), alpha, alpha),
            };
            let most = &mut by_strength[usize::from(strength)];
            *most = most.with(Most { alpha, light: linear[usize::from(color)] * f32::from(scale) });
            strength
        }));
    }
    (strengths, by_strength)
}

/// The radius round a frame's middle, in 255ths of it and up to `most`, that is `margin` texels clear of all that are
/// stronger than `threshold`.
fn clear_radius(strengths: &[u8], [width, height]: [u32; 2], threshold: u8, margin: f64, most: u8) -> u8 {
    let gap = |place: usize, side: u32| {
        ((place as f64 + 0.5 - f64::from(side) / 2.0).abs() - 0.5 - margin).max(0.0) * 255.0 / f64::from(side)
    };
    let (mut square, middle) = (f64::from(most).powi(2), width as usize / 2);
    for (y, row) in strengths.chunks(width as usize).enumerate() {
        let down = gap(y, height).powi(2);
        if down < square {
            let is_shown = |x: &usize| row[*x] > threshold;
            let nearest = (0..middle).rfind(is_shown).into_iter().chain((middle..row.len()).find(is_shown));
            square = nearest.map(|x| gap(x, width).powi(2) + down).fold(square, f64::min);
        }
    }
    square.sqrt() as u8
}

/// The tightest outline that is `margin` texels clear of all that are stronger than `threshold`. Filtering reaches half
/// a texel, and where it has `faded` a texel to under this share is left out.
fn enclose(strengths: &[u8], [width, height]: [u32; 2], threshold: u8, faded: f64, margin: f64) -> Outline {
    // What `x` and `y` are multiplied by in a corner's two sides, its cut and its two bevels.
    let directions = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 2.0], [2.0, 1.0]]
        .map(|[across, down]| [across / f64::from(width), down / f64::from(height)]);
    let mut least = [[f64::INFINITY; 4]; 5];
    for (y, row) in strengths.chunks(width as usize).enumerate() {
        let is_shown = |strength: &u8| *strength > threshold;
        let Some(before) = row.iter().position(is_shown) else { continue };
        let after = row.iter().rev().position(is_shown).unwrap_or(0);
        let [left, right, top, bottom] = [before, after, y, height as usize - 1 - y].map(|clear| clear as f64 - margin);
        for (least, [across, down]) in least.iter_mut().zip(directions) {
            for (least, (x, y)) in least.iter_mut().zip([(left, top), (right, top), (left, bottom), (right, bottom)]) {
                *least = least.min(across * x + down * y);
            }
        }
    }
    for (least, [across, down]) in least.iter_mut().zip(directions) {
        // Filtering weighs a texel by `u * v`. This is the least `across * u + down * v` at which that is `faded`.
        let (less, more) = (across.min(down), across.max(down));
        let inset = if less > more * faded { 2.0 * (less * more * faded).sqrt() } else { less + more * faded };
        *least = least.map(|own| own + inset);
    }
    let [x, y, cuts, flat, steep] = least;
    let sides = [x[0], y[0], x[1], y[2]];
    [([sides, cuts], 256.0), ([flat, steep], 170.0)]
        .map(|(rows, unit)| std::array::from_fn(|index| (rows.as_flattened()[index] * unit) as u8))
}

/// About the share of its frame that an outline with these cuts keeps.
fn area(outline: &[u8; 8]) -> f32 {
    let [left, top, right, bottom, corners @ ..] = outline.map(|cut| f32::from(cut) / 256.0);
    let insets = [left + top, right + top, left + bottom, right + bottom];
    let cut: f32 = corners.iter().zip(insets).map(|(cut, inset)| (cut - inset).max(0.0).powi(2) / 2.0).sum();
    ((1.0 - left - right).max(0.0) * (1.0 - top - bottom).max(0.0) - cut).max(0.0)
}
