//! The least and the most that an emitter's values can be, at any time and for any particle.

use glam::{Vec3, Vec4};
use motefx_effect::{Channel, Components, Piece, Profile, Track};

use super::fields::Source;
use super::{Field, Slot};

/// An emitter's values, with its parameters as they are now.
#[derive(Clone, Copy)]
pub struct Ranges<'a> {
    pub slots: &'a [Slot],
    pub animated: &'a [Source],
    pub parameters: &'a [Components],
}

impl Ranges<'_> {
    fn source(&self, field: Field) -> Option<&Source> {
        let found = self.animated.binary_search_by_key(&(field.slot as usize), |source| source.slot);
        found.ok().map(|index| &self.animated[index])
    }

    /// Its least and greatest, on each axis.
    pub fn ends(&self, field: Field) -> [Vec3; 2] {
        let slots = self.source(field).map_or([self.slots[field.slot as usize]; 2], |source| {
            let reads = [|channel: &Channel| channel.extent().0, |channel: &Channel| channel.extent().1];
            reads.map(|read: fn(&Channel) -> Components| source.sample_with(read, |index| self.parameters[index]))
        });
        let ends =
            slots.into_iter().flat_map(|Slot { min, range }| [Vec4::from(min), Vec4::from(min) + Vec4::from(range)]);
        ends.map(Vec4::truncate).fold([Vec3::MAX, Vec3::MIN], |[least, most], end| [least.min(end), most.max(end)])
    }

    pub fn least(&self, field: Field) -> f32 {
        self.ends(field)[0].x
    }

    /// Its greatest size along each axis.
    pub fn extent(&self, field: Field) -> Vec3 {
        let [least, most] = self.ends(field);
        least.abs().max(most.abs())
    }

    /// The greatest size of a number.
    pub fn most(&self, field: Field) -> f32 {
        self.extent(field).x
    }

    /// The greatest length of a vector.
    pub fn longest(&self, field: Field) -> f32 {
        self.extent(field).length()
    }

    /// Whether its keys change it.
    pub fn changes(&self, field: Field) -> bool {
        self.source(field)
            .is_some_and(|source| source.channels().any(|channel| channel.extent().0 != channel.extent().1))
    }

    /// The most that a vector changes in a second, where a step takes `instant` seconds.
    pub fn fastest(&self, field: Field, instant: f32) -> f32 {
        let steepest = |channel: &Channel| {
            let Channel::Keyed(track) = channel else { return [0.0; 4] };
            track.pieces().map(|piece| slope(&piece, instant)).fold(Vec4::ZERO, Vec4::max).into()
        };
        let of = |source: &Source| source.sample_with(steepest, |index| self.parameters[index]).min;
        self.source(field).map_or(0.0, |source| Vec3::from_slice(&of(source)).length())
    }
}

/// The control points of a piece, which lies within them.
fn hull(&Piece { start, coefficients, .. }: &Piece) -> [Vec4; 4] {
    let (start, [linear, square, cube]) = (Vec4::from(start), coefficients.map(Vec4::from));
    [start, start + linear / 3.0, start + (2.0 * linear + square) / 3.0, start + linear + square + cube]
}

fn slope(piece: &Piece, instant: f32) -> Vec4 {
    let [a, b, c, d] = hull(piece);
    (b - a).abs().max((c - b).abs()).max((d - c).abs()) * 3.0 / (piece.to - piece.from).max(instant)
}

/// What the first component of a curve stays within.
#[derive(Clone, Copy, Debug)]
pub struct CurveRange {
    pub least: f32,
    pub most: f32,
    /// The most that a value can be of an earlier one, if none counts as less than a millionth.
    pub growth: f32,
}

impl CurveRange {
    pub fn new(profile: &Profile) -> Self {
        let mut range = Self { least: f32::MAX, most: f32::MIN, growth: 1.0 };
        std::iter::once(&profile.min).chain(&profile.max).for_each(|track| range.include(track));
        if profile.max.is_some() && range.least < 0.0 {
            // A mix of two tracks can pass through 0 where neither does, and rise again.
            range.growth = range.growth.max(range.most / 1e-6);
        }
        range
    }

    fn include(&mut self, track: &Track) {
        let (least, most) = track.extent();
        (self.least, self.most) = (self.least.min(least[0]), self.most.max(most[0]));
        let mut lowest = f32::MAX;
        for point in track.pieces().flat_map(|piece| hull(&piece)) {
            lowest = lowest.min(point.x.max(1e-6));
            self.growth = self.growth.max(point.x / lowest);
        }
    }
}
