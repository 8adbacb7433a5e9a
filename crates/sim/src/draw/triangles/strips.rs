//! Trails, ribbons and beams as quads, cut finely enough to carry their colours.

use glam::{Vec3, Vec4};
use motefx_shader::linear_from_srgb;

use super::paint::Paint;
use super::path::Path;
use super::{Triangles, Vertex};
use crate::PlayError;
use crate::compile::StripPlan;

/// How far in sRGB a quad's colours may stray from the strip's, because an engine mixes them as light.
const TOLERANCE: f32 = 1.5 / 255.0;
/// A stretch between two keys is halved at most this many times.
const MOST_HALVINGS: u32 = 6;

/// A line across a strip.
#[derive(Clone, Copy)]
struct Section {
    /// Those that show the texture's bottom and top.
    edges: [Vec3; 2],
    /// In sRGB, before any tint that is read at each place.
    color: Vec4,
    region: Vec4,
    /// Its place along the strip, its U and its life.
    numbers: Vec3,
}

impl Section {
    fn toward(&self, other: &Self, share: f32) -> Self {
        Self {
            edges: [0, 1].map(|side| self.edges[side].lerp(other.edges[side], share)),
            color: self.color + (other.color - self.color) * share,
            region: self.region.lerp(other.region, share),
            numbers: self.numbers.lerp(other.numbers, share),
        }
    }
}

/// A straight part of a strip, between two values of V. Places on it run from 0 to 1.
struct Piece<'a> {
    ends: [Section; 2],
    /// From the one nearer the texture's bottom.
    band: [f32; 2],
    frame: u8,
    plan: &'a StripPlan,
    paint: &'a Paint<'a>,
}

pub(super) fn add_strip(path: &Path<'_>, paint: &Paint<'_>, out: &mut Triangles) -> Result<(), PlayError> {
    let plan = path.plan;
    let section = |index: usize| {
        let (point, details) = (&path.points[index], path.details_of(index));
        let color = match details.first().filter(|_| plan.fine_tint.is_some()) {
            Some(detail) => detail.orientation.into(),
            None => Vec4::from(point.color.map(f32::from)) / 65535.0,
        };
        let numbers = Vec3::new(details.first().map_or(0.0, |detail| detail.scale[0]), point.u, point.life.into());
        Section { edges: [Vec3::ZERO; 2], color, region: paint.region(details), numbers }
    };
    for start in 0..path.points.len() - 1 {
        let (first, last) = (section(start), section(start + 1));
        let at = |step: u32| {
            let t = step as f32 / plan.smoothing as f32;
            Some(Section { edges: path.edges(start, t)?, ..first.toward(&last, t) })
        };
        for step in 0..plan.smoothing {
            let (Some(near), Some(far)) = (at(step), at(step + 1)) else { break };
            for band in plan.bands.windows(2) {
                let (band, frame) = ([band[1], band[0]], path.points[start].frame);
                Piece { ends: [near, far], band, frame, plan, paint }.add_to(out)?;
            }
        }
    }
    Ok(())
}

impl Piece<'_> {
    /// Cuts it at each key of the tint.
    fn add_to(&self, out: &mut Triangles) -> Result<(), PlayError> {
        let (mut from, [first, last]) = (0.0, self.ends.map(|end| end.numbers.x));
        if let Some(tint) = &self.plan.fine_tint {
            let later = &tint.min.keys[tint.min.keys.partition_point(|key| key.t <= first)..];
            for key in later.iter().take_while(|key| key.t < last) {
                let to = (key.t - first) / (last - first);
                if to > from {
                    self.add_span([from, to], MOST_HALVINGS, out)?;
                }
                from = to;
            }
        }
        self.add_span([from, 1.0], MOST_HALVINGS, out)
    }

    fn add_span(&self, [from, to]: [f32; 2], halvings: u32, out: &mut Triangles) -> Result<(), PlayError> {
        // Just inside each end, so that a step there gives this side's colour.
        let colors = [0, 1].map(|side| [self.color(from, 1e-6, side), self.color(to, -1e-6, side)]);
        let is_tinted = self.plan.fine_tint.is_some() || self.plan.across.is_some();
        let strays = |side: usize, share: f32| {
            let ([start, end], wanted) = (colors[side], self.color(from + (to - from) * share, 0.0, side));
            let mixed = light(start).lerp(light(end), share);
            mixed.cmplt(light(wanted - TOLERANCE)).any() || mixed.cmpgt(light(wanted + TOLERANCE)).any()
        };
        let is_plain = !is_tinted && colors[0][0].truncate() == colors[0][1].truncate();
        let mut sides = 0..1 + usize::from(self.plan.across.is_some());
        if halvings > 0 && !is_plain && sides.any(|side| strays(side, 0.25) || strays(side, 0.75)) {
            let middle = (from + to) * 0.5;
            self.add_span([from, middle], halvings - 1, out)?;
            return self.add_span([middle, to], halvings - 1, out);
        }
        out.make_room(4, 6)?;
        let corner = |corner: usize| self.vertex([from, to][corner % 2], corner / 2, colors[corner / 2][corner % 2]);
        out.add_quad([0, 1, 2, 3].map(corner));
        Ok(())
    }

    /// In sRGB, on one side of the band. The tint is read `nudge` further along.
    fn color(&self, place: f32, nudge: f32, side: usize) -> Vec4 {
        let Section { mut color, numbers, .. } = self.ends[0].toward(&self.ends[1], place);
        let read = |track: &motefx_effect::Track, t: f32| Vec4::from(track.sample(t)).clamp(Vec4::ZERO, Vec4::ONE);
        if let Some(tint) = &self.plan.fine_tint {
            color *= read(&tint.min, numbers.x + nudge);
        }
        if let Some(across) = &self.plan.across {
            let v = self.band[side] + [-1e-6, 1e-6][side];
            color *= read(&across.middle.min, v).lerp(read(&across.ends.min, v), (2.0 * numbers.x - 1.0).abs());
        }
        color
    }

    fn vertex(&self, place: f32, side: usize, color: Vec4) -> Vertex {
        let (Section { edges, region, numbers, .. }, v) = (self.ends[0].toward(&self.ends[1], place), self.band[side]);
        let color = (color * 65535.0 + 0.5).to_array().map(|channel| channel as u16);
        let style = self.paint.style(color, numbers.z as u16, self.frame.into(), region);
        self.paint.vertex(edges[1].lerp(edges[0], v), [numbers.y, v], &style)
    }
}

fn light(color: Vec4) -> Vec4 {
    color.truncate().map(linear_from_srgb).extend(color.w)
}
