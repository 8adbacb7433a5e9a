//! Cones, cylinders, balls and rings.

use motefx_effect::model::Fill;

use super::common::{Draws, stand, within_cone};
use crate::modules::prelude::*;
use crate::random::{component, draws, uniform_lanes};

shape! {
    /// A disc that sprays.
    pub struct Cone(shape: &model::Cone; fields) {
        angle: Number = Number::new(&shape.angle, POSITIVE, fields);
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let turns = min(own.angle, 180.0) / 360.0;
        let rim = own.surface != 0u;
        if is_flat() {
            let side = select(draws.along * 2.0 - 1.0, select(1.0, -1.0, draws.level < 0.5), rim);
            return Spot(vec3f(side * own.radius, 0.0, 0.0), vec3f(sine_cosine(side * turns), 0.0));
        }
        let share = select(draws.level, 1.0, rim);
        let around = sine_cosine(select(draws.second, draws.around, rim));
        return Spot(vec3f(around.y, 0.0, -around.x) * (sqrt(share) * own.radius), within_cone(turns, share, around));
    ";
}

impl Cone {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.radius.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        cone(self.angle.get(slots).min(180.0) / 360.0, self.radius.get(slots), self.surface, flat, draws)
    }
}

#[inline(always)]
fn cone<S: Simd>(turns: f32, radius: f32, rim: bool, flat: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (zero, one) = (splat(draws.level.simd, 0.0), splat(draws.level.simd, 1.0));
    if flat {
        let side = if rim { draws.level.simd_lt(0.5).select(-one, one) } else { draws.along * 2.0 - 1.0 };
        let (sine, cosine) = sine_cosine(side * turns);
        return (V3::new(side * radius, zero, zero), V3::new(sine, cosine, zero));
    }
    let (share, around) =
        (if rim { one } else { draws.level }, sine_cosine(if rim { draws.around } else { draws.second }));
    (V3::new(around.1, zero, -around.0) * (share.sqrt() * radius), within_cone(turns, share, around))
}

shape! {
    /// A cylinder, or with no height a circle.
    pub struct Cylinder(shape: &model::Cylinder; fields) {
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        inner_radius: Number = Number::new(&shape.inner_radius, POSITIVE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        height: Number = Number::new(&shape.height, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let radius = own.radius;
        let inner = own.inner_radius;
        let arc = own.arc;
        let wall = own.surface != 0u || inner == radius;
        let outward = on_arc(arc, select(draws.second, select(draws.around, draws.along, arc < 360.0), wall));
        let away = select(sqrt(max(inner * inner + draws.level * (radius * radius - inner * inner), 0.0)), radius, wall);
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
        let measures =
            [self.radius.get(slots), self.inner_radius.get(slots), self.arc.get(slots), self.height.get(slots)];
        let (place, outward) = kernel!(draws.key.simd, cylinder(measures, self.surface, draws));
        (stand(place, flat), stand(outward, flat))
    }
}

/// The unit direction in XZ a share of the way along an arc.
#[inline(always)]
fn on_arc<S: Simd>(degrees: f32, share: F<S>) -> V3<S> {
    let (sine, cosine) = sine_cosine(share * (degrees.min(360.0) / 360.0));
    V3::new(cosine, splat(share.simd, 0.0), -sine)
}

#[inline(always)]
fn cylinder<S: Simd>([radius, inner, arc, height]: [f32; 4], wall: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (outward, distance, rise) = if wall || inner == radius {
        (
            on_arc(arc, if arc < 360.0 { draws.along } else { draws.around }),
            splat(draws.level.simd, radius),
            draws.second,
        )
    } else {
        (
            on_arc(arc, draws.second),
            (inner * inner + draws.level * (radius * radius - inner * inner)).max(0.0).sqrt(),
            draws.third,
        )
    };
    (V3 { y: (rise - 0.5) * height, ..outward * distance }, outward)
}

shape! {
    /// A ball or its upper half, or with no radius a point.
    pub struct Sphere(radius: &Value, fill: Fill, upper_half: bool; fields) {
        radius: Number = Number::new(radius, POSITIVE, fields);
        upper_half: bool = upper_half;
        surface: bool = fill == Fill::Surface;
    }
    wgsl = "
        let outward = within_cone(select(0.5, 0.25, own.upper_half != 0u), draws.level, sine_cosine(draws.second));
        let more = random_vector(draws.key, DRAW_DEPTH);
        let depth = select(largest(vec3f(more.xy, draws.third)), 1.0, own.surface != 0u);
        return Spot(outward * (depth * own.radius), outward);
    ";
}

impl Sphere {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        ranges.most(self.radius.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        kernel!(draws.key.simd, sphere(self.radius.get(slots), self.upper_half, self.surface, draws))
    }
}

#[inline(always)]
fn sphere<S: Simd>(radius: f32, half: bool, surface: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let outward = within_cone(if half { 0.25 } else { 0.5 }, draws.level, sine_cosine(draws.second));
    if surface {
        return (outward * radius, outward);
    }
    // The largest of three even numbers is spread as a cube root is.
    let depth = draws
        .third
        .max(uniform_lanes(draws.key, draws::DEPTH))
        .max(uniform_lanes(draws.key, component(draws::DEPTH, 1)));
    (outward * (depth * radius), outward)
}

shape! {
    /// A ring-shaped tube.
    pub struct Torus(shape: &model::Torus; fields) {
        radius: Number = Number::new(&shape.radius, POSITIVE, fields);
        tube_radius: Number = Number::new(&shape.tube_radius, POSITIVE, fields);
        arc: Number = Number::new(&shape.arc, POSITIVE, fields);
        surface: bool = shape.fill == Fill::Surface;
    }
    wgsl = "
        let radius = own.radius;
        let arc = own.arc;
        let ring = on_arc(arc, select(draws.around, draws.along, arc < 360.0));
        let away = select(sqrt(draws.third), 1.0, own.surface != 0u) * own.tube_radius;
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
        let measures = [self.radius.get(slots), self.tube_radius.get(slots), self.arc.get(slots)];
        let (place, outward) = kernel!(draws.key.simd, torus(measures, self.surface, draws));
        (stand(place, flat), stand(outward, flat))
    }
}

#[inline(always)]
fn torus<S: Simd>([radius, tube, arc]: [f32; 3], surface: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let ring = on_arc(arc, if arc < 360.0 { draws.along } else { draws.around });
    let distance = if surface { splat(ring.x.simd, tube) } else { draws.third.sqrt() * tube };
    // The outer side of the tube has more room, so the angle round it is drawn that way, to first order.
    let lean = (distance / radius.max(TINY)).min(1.0) * (1.0 / std::f32::consts::TAU);
    let (sine, cosine) = sine_cosine(draws.second - lean * sine(draws.second));
    let outward = V3 { y: sine, ..ring * cosine };
    (ring * radius + outward * distance, outward)
}
