//! Trails, ribbons and beams as quads. The shaders' strip.wgsl puts their edges in the same places.

use glam::{Vec3, Vec4};
use motefx_effect::Track;
use motefx_shader::{SHARPEST_JOIN, STRIP_LOOKAHEAD, linear_from_srgb};

use super::lens::unit_or;
use super::paint::Paint;
use super::{Triangles, Vertex};
use crate::{Detail, PlayError, StripPoint};

/// How far in sRGB a quad's colours may stray from the strip's, because an engine mixes them as light.
const TOLERANCE: f32 = 1.5 / 255.0;
/// A stretch between two keys is halved at most this many times.
const MOST_HALVINGS: u32 = 6;

/// One strip of a batch.
pub(super) struct Strip<'a> {
    pub points: &'a [StripPoint],
    /// Without one it faces the camera.
    pub normal: Option<Vec3>,
    /// The tint and a detail for each point, if it is not simply mixed from one point to the next.
    pub tint: Option<(&'a Track, &'a [Detail])>,
}

/// From one point to the next. Places on it run from 0 to 1.
struct Piece<'a> {
    ends: [&'a StripPoint; 2],
    /// From each end's middle to its edge.
    edges: [Vec3; 2],
    colors: [Vec4; 2],
    /// The tint, and each end's place along it.
    tint: Option<(&'a Track, [f32; 2])>,
    paint: &'a Paint<'a>,
}

impl Strip<'_> {
    pub fn add_to(&self, paint: &Paint<'_>, out: &mut Triangles) -> Result<(), PlayError> {
        for start in 0..self.points.len() - 1 {
            let ends = [&self.points[start], &self.points[start + 1]];
            let Some(along) = direction(ends[0], [ends[1]]) else { continue };
            let before = direction(ends[0], self.points[..start].iter().rev()).map(|back| -back);
            let after = direction(ends[1], &self.points[start + 2..]);
            let edges = [(ends[0], before), (ends[1], after)].map(|(point, beyond)| {
                let facing = self.normal.unwrap_or_else(|| paint.lens.toward(point.position.into()));
                let side = unit_or(facing.cross(along), paint.lens.up);
                mitre(side, beyond.map_or(side, |beyond| unit_or(facing.cross(beyond), side))) * point.width.abs() * 0.5
            });
            let details = self.tint.map(|(tint, details)| (tint, [&details[start], &details[start + 1]]));
            let colors = match details {
                Some((_, details)) => details.map(|detail| detail.orientation.into()),
                None => ends.map(|point| Vec4::from(point.color.map(f32::from)) / 65535.0),
            };
            let tint = details.map(|(tint, details)| (tint, details.map(|detail| detail.scale[0])));
            Piece { ends, edges, colors, tint, paint }.add_to(out)?;
        }
        Ok(())
    }
}

impl Piece<'_> {
    /// Cuts it at each key of the tint.
    fn add_to(&self, out: &mut Triangles) -> Result<(), PlayError> {
        let mut from = 0.0;
        if let Some((tint, [first, last])) = self.tint {
            let later = &tint.keys[tint.keys.partition_point(|key| key.t <= first)..];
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
        let (start, end) = (self.color(from, 1e-6), self.color(to, -1e-6));
        let is_plain = self.tint.is_none() && start.truncate() == end.truncate();
        let strays = |share: f32| {
            let wanted = self.color(from + (to - from) * share, 0.0);
            let mixed = light(start).lerp(light(end), share);
            mixed.cmplt(light(wanted - TOLERANCE)).any() || mixed.cmpgt(light(wanted + TOLERANCE)).any()
        };
        if halvings > 0 && !is_plain && (strays(0.25) || strays(0.75)) {
            let middle = (from + to) * 0.5;
            self.add_span([from, middle], halvings - 1, out)?;
            return self.add_span([middle, to], halvings - 1, out);
        }
        out.make_room(4, 6)?;
        let (near, far) = (self.across(from, start), self.across(to, end));
        out.add_quad([near[0], far[0], near[1], far[1]]);
        Ok(())
    }

    /// In sRGB. The tint is read `nudge` further along.
    fn color(&self, place: f32, nudge: f32) -> Vec4 {
        let own = self.colors[0] + (self.colors[1] - self.colors[0]) * place;
        self.tint.map_or(own, |(tint, [first, last])| {
            own * Vec4::from(tint.sample(first + (last - first) * place + nudge)).clamp(Vec4::ZERO, Vec4::ONE)
        })
    }

    /// The two vertices at a place.
    fn across(&self, place: f32, color: Vec4) -> [Vertex; 2] {
        let ([first, last], mix) = (self.ends, |first: f32, last: f32| first * (1.0 - place) + last * place);
        let (middle, edge) =
            (Vec3::from(first.position).lerp(last.position.into(), place), self.edges[0].lerp(self.edges[1], place));
        let color = (color * 65535.0 + 0.5).to_array().map(|channel| channel as u16);
        let style = self.paint.style(color, mix(first.life.into(), last.life.into()) as u16, first.frame.into());
        let u = mix(first.u, last.u);
        [self.paint.vertex(middle - edge, [u, 1.0], &style), self.paint.vertex(middle + edge, [u, 0.0], &style)]
    }
}

fn light(color: Vec4) -> Vec4 {
    color.truncate().map(linear_from_srgb).extend(color.w)
}

/// Both pieces at a join reach the same mitre, so there is no crack and neither narrows. A hairpin is left open, or it
/// would grow a spike.
fn mitre(side: Vec3, other: Vec3) -> Vec3 {
    let cosine = side.dot(other);
    if cosine > SHARPEST_JOIN { (side + other) / (1.0 + cosine) } else { side }
}

/// The unit vector to the first of `others` that rounding can tell apart from `from`.
fn direction<'a>(from: &StripPoint, others: impl IntoIterator<Item = &'a StripPoint>) -> Option<Vec3> {
    let here = Vec3::from(from.position);
    let mut steps = others.into_iter().take(STRIP_LOOKAHEAD as usize).map(|point| Vec3::from(point.position) - here);
    steps.find(|step| step.length_squared() > 1e-13 * here.length_squared() + 1e-20)?.try_normalize()
}
