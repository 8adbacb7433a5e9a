//! Where the edges of a strip are. The shaders' strip.wgsl puts them in the same places.

use glam::Vec3;
use motefx_shader::{DetailRow, SHARPEST_JOIN, STRIP_LOOKAHEAD};

use super::Lens;
use super::lens::unit_or;
use super::paint::row;
use crate::compile::StripPlan;
use crate::{Detail, StripPoint};

/// One strip of a batch.
pub(super) struct Path<'a> {
    pub points: &'a [StripPoint],
    /// Those of its points, each of which has `stride`.
    pub details: &'a [Detail],
    pub stride: usize,
    pub plan: &'a StripPlan,
    /// Without one it faces the camera.
    pub normal: Option<Vec3>,
    pub lens: &'a Lens,
}

impl Path<'_> {
    pub fn details_of(&self, point: usize) -> &[Detail] {
        &self.details[point * self.stride..][..self.stride]
    }

    /// The edges that show the texture's bottom and top, at `t` of the way from the point `start` to the next. There
    /// are none if that piece is not drawn.
    pub fn edges(&self, start: usize, t: f32) -> Option<[Vec3; 2]> {
        if self.plan.twist.is_some() {
            return Some([-0.5, 0.5].map(|across| self.on_twist(start, t, across - self.plan.pivot)));
        }
        let (first, last) = (&self.points[start], &self.points[start + 1]);
        let along = direction(first, [last])?;
        let before = direction(first, self.points[..start].iter().rev()).map(|back| -back);
        let after = direction(last, &self.points[start + 2..]);
        let facing = |position: Vec3| self.normal.unwrap_or_else(|| self.lens.toward(position));
        let (middle, side) = if self.plan.smoothing > 1 {
            let [middle, heading] = curved(before, [first.position.into(), last.position.into()], after, t);
            (middle, unit_or(facing(middle).cross(unit_or(heading, along)), self.lens.up))
        } else {
            let (middle, beyond) =
                if t > 0.5 { (last.position.into(), after) } else { (first.position.into(), before) };
            let side = unit_or(facing(middle).cross(along), self.lens.up);
            (middle, mitre(side, beyond.map_or(side, |beyond| unit_or(facing(middle).cross(beyond), side))))
        };
        let edge = side * (first.width.abs() * (1.0 - t) + last.width.abs() * t) * 0.5;
        Some([middle - edge, middle + edge])
    }

    fn on_twist(&self, start: usize, t: f32, widths: f32) -> Vec3 {
        let edge = |index: usize| {
            let point = self.points.get(index)?;
            let (position, mut side) =
                (Vec3::from(point.position), row(self.details_of(index), DetailRow::Form, 0).truncate());
            if self.normal.is_none() {
                side =
                    unit_or(side.cross(self.lens.toward(position)), unit_or(self.lens.up.cross(side), self.lens.right));
            }
            Some(position + side * (widths * point.width.abs()))
        };
        let [first, last] = [start, start + 1].map(|index| edge(index).unwrap_or_default());
        let before = edge(start.wrapping_sub(1)).and_then(|other| (first - other).try_normalize());
        let after = edge(start + 2).and_then(|other| (other - last).try_normalize());
        curved(before, [first, last], after, t)[0]
    }
}

/// The place and the heading at `t` on a cubic between two points, given the directions of the pieces before and after.
fn curved(before: Option<Vec3>, [start, end]: [Vec3; 2], after: Option<Vec3>, t: f32) -> [Vec3; 2] {
    let (chord, rest) = (end - start, 1.0 - t);
    let own = unit_or(chord, Vec3::ZERO);
    let between = |other: Vec3| unit_or(own + other, own);
    let [leaving, arriving] = [(before, after), (after, before)].map(|(near, far)| {
        let far = between(far.unwrap_or_default());
        near.map_or(2.0 * own.dot(far) * own - far, between) * chord.length() - chord
    });
    [
        start.lerp(end, t) + (leaving * rest - arriving * t) * (t * rest),
        chord + leaving * (rest * (rest - 2.0 * t)) + arriving * (t * (t - 2.0 * rest)),
    ]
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
