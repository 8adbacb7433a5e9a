//! Lines, rectangles and boxes.

use motefx_effect::model::{BoxFill, Fill};

use super::common::{Draws, stand};
use crate::modules::prelude::*;

shape! {
    /// A line along X.
    pub struct Line(shape: &model::Line; fields) {
        length: Number = Number::new(&shape.length, POSITIVE, fields);
    }
    wgsl = "
        return Spot(vec3f((draws.along - 0.5) * own.length, 0.0, 0.0), UP);
    ";
}

impl Line {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.length.0) / 2.0
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        let zero = splat(draws.key.simd, 0.0);
        (V3::new((draws.along - 0.5) * self.length.get(slots), zero, zero), V3::splat(zero.simd, Vec3::Y))
    }
}

shape! {
    /// A rectangle in XZ.
    pub struct Rectangle(shape: &model::Rectangle; fields) {
        width: Number = Number::new(&shape.width, POSITIVE, fields);
        depth: Number = Number::new(&shape.depth, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let size = vec2f(own.width, own.depth);
        var place = (vec2f(draws.level, draws.second) - 0.5) * size;
        if own.surface != 0u {
            let back = draws.around >= 0.5;
            let travelled = select(draws.around, draws.around - 0.5, back) * (2.0 * (size.x + size.y));
            place = (vec2f(min(travelled, size.x), max(travelled - size.x, 0.0)) - size * 0.5) * select(1.0, -1.0, back);
        }
        return Spot(stand(vec3f(place.x, 0.0, place.y)), UP);
    ";
}

impl Rectangle {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        Vec3::new(ranges.most(self.width.0), 0.0, ranges.most(self.depth.0)).length() / 2.0
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        let simd = draws.key.simd;
        let place = kernel!(simd, rectangle(self.width.get(slots), self.depth.get(slots), self.surface, draws));
        (stand(place, flat), V3::splat(simd, Vec3::Y))
    }
}

#[inline(always)]
fn rectangle<S: Simd>(width: f32, depth: f32, edge: bool, draws: &Draws<S>) -> V3<S> {
    let zero = splat(draws.level.simd, 0.0);
    if !edge {
        return V3::new((draws.level - 0.5) * width, zero, (draws.second - 0.5) * depth);
    }
    // The second half of the way round is the first, turned about.
    let back = draws.around.simd_ge(0.5);
    let travelled = back.select(draws.around - 0.5, draws.around) * (2.0 * (width + depth));
    let place = V3::new(travelled.min(width) - width * 0.5, zero, (travelled - width).max(0.0) - depth * 0.5);
    V3::select(back, -place, place)
}

shape! {
    /// A box.
    pub struct Cuboid(shape: &model::Cuboid; fields) {
        size: Vector = Vector::new(&shape.size, POSITIVE, fields);
        surface: bool = shape.fill == BoxFill::Surface;
        edges: bool = shape.fill == BoxFill::Edges;
    }
    wgsl = "
        let size = own.size;
        if own.edges != 0u {
            let travelled = draws.level * (size.x + size.y + size.z);
            let sides = select(vec2f(1.0), vec2f(-1.0), vec2f(draws.second, draws.third) < vec2f(0.5));
            var outward = vec3f(sides, 0.0);
            if travelled < size.x {
                outward = vec3f(0.0, sides);
            } else if travelled < size.x + size.y {
                outward = vec3f(sides.x, 0.0, sides.y);
            }
            let along = travelled - vec3f(0.0, size.x, size.x + size.y) - size * 0.5;
            return Spot(select(outward * size * 0.5, along, outward == vec3f(0.0)), outward * sqrt(0.5));
        }
        let centred = vec3f(draws.level, draws.second, draws.third) - 0.5;
        if own.surface == 0u {
            return Spot(centred * size, UP);
        }
        let areas = size.yxx * size.zzy;
        let area = (draws.level * 2.0 - 1.0) * (areas.x + areas.y + areas.z);
        let side = select(0.5, -0.5, area < 0.0);
        if abs(area) < areas.x {
            return Spot(vec3f(side, centred.yz) * size, vec3f(2.0 * side, 0.0, 0.0));
        }
        if abs(area) > areas.x + areas.y {
            return Spot(vec3f(centred.yz, side) * size, vec3f(0.0, 0.0, 2.0 * side));
        }
        return Spot(vec3f(centred.y, side, centred.z) * size, vec3f(0.0, 2.0 * side, 0.0));
    ";
}

impl Cuboid {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.longest(self.size.0) / 2.0
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        let size = self.size.get(slots);
        kernel!(draws.key.simd, if self.edges { box_edges(size, draws) } else { cuboid(size, self.surface, draws) })
    }
}

/// `level` goes along an edge of each axis in turn, and the other two numbers pick among the four of that axis.
#[inline(always)]
fn box_edges<S: Simd>(size: Vec3, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (zero, one) = (splat(draws.level.simd, 0.0), splat(draws.level.simd, 1.0));
    let (u, v) = (one.copysign(draws.second - 0.5), one.copysign(draws.third - 0.5));
    let travelled = draws.level * (size.x + size.y + size.z);
    let (x, z) = (travelled.simd_lt(size.x), travelled.simd_ge(size.x + size.y));
    let outward = V3::select(x, V3::new(zero, u, v), V3::select(z, V3::new(u, v, zero), V3::new(u, zero, v)));
    let along = V3::new(travelled, travelled - size.x, travelled - (size.x + size.y)) - size * 0.5;
    let free = V3::new(one, one, one) - outward.abs();
    (outward * (size * 0.5) + along * free, outward * std::f32::consts::FRAC_1_SQRT_2)
}

#[inline(always)]
fn cuboid<S: Simd>(size: Vec3, faces: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let simd = draws.level.simd;
    let (u, v) = (draws.second - 0.5, draws.third - 0.5);
    if !faces {
        return (V3::new(draws.level - 0.5, u, v) * size, V3::splat(simd, Vec3::Y));
    }
    let areas = [size.y * size.z, size.x * size.z, size.x * size.y];
    let signed = (draws.level * 2.0 - 1.0) * (areas[0] + areas[1] + areas[2]);
    let (zero, side) = (splat(simd, 0.0), signed.simd_lt(0.0).select(splat(simd, -1.0), splat(simd, 1.0)));
    let (x, z) = (signed.abs().simd_lt(areas[0]), signed.abs().simd_gt(areas[0] + areas[1]));
    let normal = V3::new(x.select(side, zero), (x | z).select(zero, side), z.select(side, zero));
    let on_face = V3::select(x, V3::new(zero, u, v), V3::select(z, V3::new(u, v, zero), V3::new(u, zero, v)));
    ((on_face + normal * 0.5) * size, normal)
}
