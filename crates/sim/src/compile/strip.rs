//! What trails, ribbons and beams share.

use glam::Vec3;
use motefx_effect::model::{Beam, Frame, Strip, TintAcross};
use motefx_effect::{Piece, Profile};

use crate::values::fields::POSITIVE;
use crate::values::{Curve, Field, Fields};

/// How many bands plain triangles have between two keys of the colours across a strip.
const BANDS_PER_KEY: u16 = 4;

#[derive(Clone, Debug)]
pub struct StripPlan {
    pub width: Curve,
    pub tint: Curve,
    /// The tint again, if mixing it from one point to the next would miss some of it. Each point then has a detail.
    pub fine_tint: Option<Profile>,
    pub across: Option<TintAcross>,
    /// The values of V at which plain triangles cut it lengthwise, from 0 to 1.
    pub bands: Vec<f32>,
    pub widest: f32,
    pub tile_length: f32,
    pub smoothing: u32,
    /// The particle's own axis that a ribbon twists with, and the place across it that sits on the particle.
    pub twist: Option<Vec3>,
    pub pivot: f32,
}

#[derive(Clone, Debug)]
pub struct BeamPlan {
    pub frame: Frame,
    pub end: Field,
    pub jitter: Field,
    pub segments: u32,
    pub jitter_rate: f32,
}

impl StripPlan {
    /// `many_colors` says whether the colour that the tint multiplies can differ from point to point.
    pub fn new(strip: &Strip, many_colors: bool, fields: &mut Fields<'_>) -> Self {
        let (width, tint) = (Curve::new(&strip.width, fields), Curve::new(&strip.tint, fields));
        let is_mixed = |piece: Piece| {
            !many_colors && piece.from <= 0.0 && piece.to >= 1.0 && piece.coefficients[1..] == [[0.0; 4]; 2]
        };
        let mut changes = strip.tint.min.pieces().filter(|piece| piece.coefficients != [[0.0; 4]; 3]);
        Self {
            width,
            tint,
            fine_tint: (!changes.all(is_mixed)).then(|| strip.tint.clone()),
            across: strip.across.clone(),
            bands: strip.across.as_ref().map_or(vec![0.0, 1.0], bands),
            widest: strip.width.min.extent().1[0],
            tile_length: strip.tile_length,
            smoothing: strip.smoothing,
            twist: None,
            pivot: 0.0,
        }
    }

    /// How far a vertex can be from its point, in sizes of the particle. A whole width leaves room for mitred corners.
    pub fn reach(&self) -> f32 {
        self.widest * (1.0 + self.pivot.abs())
    }

    /// How far a curve can stray from the straight line between two points, as a share of that line's length.
    pub fn bulge(&self) -> f32 {
        if self.smoothing > 1 { 0.25 } else { 0.0 }
    }
}

impl BeamPlan {
    pub fn new(beam: &Beam, fields: &mut Fields<'_>) -> Self {
        let end = fields.stream("end", 3).vector(&beam.end);
        let jitter = fields.stream("jitter", 4).number(&beam.jitter, POSITIVE);
        Self { frame: beam.frame, end, jitter, segments: beam.segments, jitter_rate: beam.jitter_rate }
    }
}

fn bands(across: &TintAcross) -> Vec<f32> {
    let mut bands = vec![0.0];
    while let Some(&from) = bands.last().filter(|&&from| from < 1.0) {
        let keys = across.ends.min.keys.iter().chain(&across.middle.min.keys);
        let to = keys.map(|key| key.t).filter(|&t| t > from).fold(1.0, f32::min);
        bands.extend((1..BANDS_PER_KEY).map(|band| from + (to - from) * f32::from(band) / f32::from(BANDS_PER_KEY)));
        bands.push(to);
    }
    bands
}
