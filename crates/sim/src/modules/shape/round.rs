//! Cones, cylinders, balls and rings.

use motefx_effect::model::Fill;

use super::common::{Draws, angle_on_arc, at_least, stand, within_cone};
use crate::modules::prelude::*;
use crate::random::{component, draws, uniform_lanes};

shape! {
    /// A disc that sprays.
    pub struct Cone(shape: &model::Cone; fields) {
        angle: Number = Number::new(&shape.angle, POSITIVE, fields);
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        thickness: Number = Number::new(&shape.thickness, SHARE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        length: Number = Number::new(&shape.length, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let turns = min(own.angle, 180.0) / 360.0;
        let rim = own.surface != 0u;
        let hole = 1.0 - own.thickness;
        var spot: Spot;
        if is_flat() {
            let across = select(draws.along * 2.0 - 1.0, select(1.0, -1.0, draws.level < 0.5), rim);
            let side = at_least(hole, abs(across)) * select(1.0, -1.0, across < 0.0);
            spot = Spot(vec3f(side * own.radius, 0.0, 0.0), vec3f(sine_cosine(side * turns), 0.0));
        } else {
            let shares = area_and_arc(draws, own.arc);
            let share = select(at_least(hole * hole, shares.x), 1.0, rim);
            let around = angle_on_arc(own.arc, select(shares.y, along_arc(draws, own.arc), rim));
            spot = Spot(vec3f(around.y, 0.0, -around.x) * (sqrt(share) * own.radius), within_cone(turns, share, around));
        }
        return Spot(spot.position + spot.heading * (draws.third * own.length), spot.heading);
    ";
}

impl Cone {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.radius.0) + ranges.most(self.length.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        let (zero, one) = (splat(draws.level.simd, 0.0), splat(draws.level.simd, 1.0));
        let (turns, radius) = (self.angle.get(slots).min(180.0) / 360.0, self.radius.get(slots));
        let (hole, arc, length) = (1.0 - self.thickness.get(slots), self.arc.get(slots), self.length.get(slots));
        let (place, heading) = if flat {
            let across =
                if self.surface { draws.level.simd_lt(0.5).select(-one, one) } else { draws.along * 2.0 - 1.0 };
            let side = at_least(hole, across.abs()).copysign(across);
            let (sine, cosine) = sine_cosine(side * turns);
            (V3::new(side * radius, zero, zero), V3::new(sine, cosine, zero))
        } else {
            let (area, along) = draws.area_and_arc(arc);
            let (share, along) =
                if self.surface { (one, draws.along_arc(arc)) } else { (at_least(hole * hole, area), along) };
            let around = angle_on_arc(arc, along);
            (V3::new(around.1, zero, -around.0) * (share.sqrt() * radius), within_cone(turns, share, around))
        };
        (if length > 0.0 { place + heading * (draws.third * length) } else { place }, heading)
    }
}

shape! {
    /// A cylinder, or with no height a circle. `thickness` is that of a ball that is flattened to one.
    pub struct Cylinder(shape: &model::Cylinder, thickness: &Value; fields) {
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        inner_radius: Number = Number::new(&shape.inner_radius, POSITIVE, fields);
        thickness: Number = Number::new(thickness, SHARE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        height: Number = Number::new(&shape.height, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let radius = own.radius;
        let inner = max(own.inner_radius, radius * (1.0 - own.thickness));
        let wall = own.surface != 0u || inner == radius;
        let shares = area_and_arc(draws, own.arc);
        let outward = on_arc(own.arc, select(shares.y, along_arc(draws, own.arc), wall));
        let away = select(sqrt(max(inner * inner + shares.x * (radius * radius - inner * inner), 0.0)), radius, wall);
        let rise = (select(draws.third, draws.second, wall) - 0.5) * own.height;
        return Spot(stand(outward * away + UP * rise), stand(outward));
    ";
}

impl Cylinder {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        Vec3::new(
            ranges.most(self.radius.0).max(ranges.most(self.inner_radius.0)),
            ranges.most(self.height.0) / 2.0,
            0.0,
        )
        .length()
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        let radius = self.radius.get(slots);
        let inner = self.inner_radius.get(slots).max(radius * (1.0 - self.thickness.get(slots)));
        let measures = [radius, inner, self.arc.get(slots), self.height.get(slots)];
        let (place, outward) = kernel!(draws.key.simd, cylinder(measures, self.surface, draws));
        (stand(place, flat), stand(outward, flat))
    }
}

/// The unit direction in XZ a share of the way along an arc.
#[inline(always)]
fn on_arc<S: Simd>(degrees: f32, share: F<S>) -> V3<S> {
    let (sine, cosine) = angle_on_arc(degrees, share);
    V3::new(cosine, splat(share.simd, 0.0), -sine)
}

#[inline(always)]
fn cylinder<S: Simd>([radius, inner, arc, height]: [f32; 4], wall: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (along, distance, rise) = if wall || inner == radius {
        (draws.along_arc(arc), splat(draws.level.simd, radius), draws.second)
    } else {
        let (area, along) = draws.area_and_arc(arc);
        (along, (inner * inner + area * (radius * radius - inner * inner)).max(0.0).sqrt(), draws.third)
    };
    let outward = on_arc(arc, along);
    (V3 { y: (rise - 0.5) * height, ..outward * distance }, outward)
}

shape! {
    /// A ball or a part of one, or with no radius a point. It ends `lowest` degrees from +Y at the most.
    pub struct Sphere(shape: &model::Sphere, lowest: f32; fields) {
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        thickness: Number = Number::new(&shape.thickness, SHARE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        min_angle: Number = Number::new(&shape.min_angle, [0.0, lowest], fields);
        max_angle: Number = Number::new(&shape.max_angle, [0.0, lowest], fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let top = min(own.min_angle, own.max_angle) / 360.0;
        let bottom = max(own.min_angle, own.max_angle) / 360.0;
        let gap = sine(top * 0.5) / max(sine(bottom * 0.5), TINY);
        let shares = area_and_arc(draws, own.arc);
        let outward = within_cone(bottom, at_least(gap * gap, shares.x), angle_on_arc(own.arc, shares.y));
        let hole = 1.0 - own.thickness;
        var depth = largest(vec3f(random_vector(draws.key, DRAW_DEPTH).xy, draws.third));
        if hole > 0.0 {
            depth = pow(max(at_least(hole * hole * hole, draws.third), TINY), 1.0 / 3.0);
        }
        return Spot(outward * (select(depth, 1.0, own.surface != 0u) * own.radius), outward);
    ";
}

impl Sphere {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.radius.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        kernel!(draws.key.simd, {
            let (simd, radius, arc) = (draws.key.simd, self.radius.get(slots), self.arc.get(slots));
            let (one, other) = (self.min_angle.get(slots) / 360.0, self.max_angle.get(slots) / 360.0);
            let ((mut area, along), top, bottom) = (draws.area_and_arc(arc), one.min(other), one.max(other));
            if top > 0.0 {
                let gap = sine(splat(simd, top * 0.5))[0] / sine(splat(simd, bottom * 0.5))[0].max(TINY);
                area = at_least(gap * gap, area);
            }
            let outward = within_cone(bottom, area, angle_on_arc(arc, along));
            let depth = if self.surface { splat(simd, 1.0) } else { depth(1.0 - self.thickness.get(slots), draws) };
            (outward * (depth * radius), outward)
        })
    }
}

/// A share of a ball's radius, spread evenly by volume outside a hole of that share.
#[inline(always)]
fn depth<S: Simd>(hole: f32, draws: &Draws<S>) -> F<S> {
    if hole == 0.0 {
        // The largest of three even numbers is spread as a cube root is.
        let second = uniform_lanes(draws.key, draws::DEPTH);
        return draws.third.max(second).max(uniform_lanes(draws.key, component(draws::DEPTH, 1)));
    }
    // Each round leaves a quarter of the error in the cube root.
    let (cube, mut root) = (at_least(hole * hole * hole, draws.third), splat(draws.key.simd, 1.0));
    for _ in 0..9 {
        root = (cube * root).sqrt().sqrt();
    }
    root
}

shape! {
    /// A ring-shaped tube.
    pub struct Torus(shape: &model::Torus; fields) {
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        tube_radius: Number = Number::new(&shape.tube_radius, POSITIVE, fields);
        thickness: Number = Number::new(&shape.thickness, SHARE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let radius = own.radius;
        let hole = 1.0 - own.thickness;
        let ring = on_arc(own.arc, along_arc(draws, own.arc));
        let away = select(sqrt(at_least(hole * hole, draws.third)), 1.0, own.surface != 0u) * own.tube_radius;
        let lean = min(away / max(radius, TINY), 1.0) * (1.0 / TAU);
        let angle = sine_cosine(draws.second - lean * sine(draws.second));
        let outward = ring * angle.y + UP * angle.x;
        return Spot(stand(ring * radius + outward * away), stand(outward));
    ";
}

impl Torus {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.radius.0) + ranges.most(self.tube_radius.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        let hole = 1.0 - self.thickness.get(slots);
        let measures = [self.radius.get(slots), self.tube_radius.get(slots), hole, self.arc.get(slots)];
        let (place, outward) = kernel!(draws.key.simd, torus(measures, self.surface, draws));
        (stand(place, flat), stand(outward, flat))
    }
}

#[inline(always)]
fn torus<S: Simd>([radius, tube, hole, arc]: [f32; 4], surface: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let ring = on_arc(arc, draws.along_arc(arc));
    let distance = if surface { splat(ring.x.simd, tube) } else { at_least(hole * hole, draws.third).sqrt() * tube };
    // The outer side of the tube has more room, so the angle round it is drawn that way, to first order.
    let lean = (distance / radius.max(TINY)).min(1.0) * (1.0 / std::f32::consts::TAU);
    let (sine, cosine) = sine_cosine(draws.second - lean * sine(draws.second));
    let outward = V3 { y: sine, ..ring * cosine };
    (ring * radius + outward * distance, outward)
}
