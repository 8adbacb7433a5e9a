//! Where a particle starts and which way it leaves, in the emitter's own axes.

use std::sync::Arc;

use motefx_effect::model::{Aim, Emitter, Spacing, SweepMode};

use super::prelude::*;
use super::shape::{Colors, Draws, GamePoint, GamePoints, Ordinal, PlaceSweep, PointList, Shape, ShapeTransform};
use crate::random::{GOLDEN, component, draws, fraction, uniform_lanes};
use crate::time::Timebase;

/// 2³² over the plastic number, whose multiples are evenly spread beside the golden ratio's.
const PLASTIC: u32 = 0xc13f_a9a9;
/// The places of a sequence that is given no number of steps, on a shape with no number of its own.
const SEQUENCE_LENGTH: u32 = 16;

/// What a launch goes by, besides the emitter's values.
#[derive(Clone, Debug, Default)]
pub struct LaunchInput {
    /// The time that a sweep counts from, wrapped.
    pub sweep_start: i32,
    pub points: Option<Arc<PointList>>,
}

impl LaunchInput {
    fn points(&self) -> &[GamePoint] {
        self.points.as_ref().map_or(&[], |list| &list.points)
    }
}

/// How particles start, in the emitter's own axes.
#[derive(Clone, Copy)]
pub struct Launched<S: Simd> {
    pub position: V3<S>,
    pub velocity: V3<S>,
    /// The unit direction that they leave in, and the shape's own at that place.
    pub heading: V3<S>,
    pub normal: V3<S>,
    /// The colour of the shape there.
    pub color: Colors<S>,
}

parameters! {
    /// Where particles start, and how they leave.
    pub struct Launch(emitter: &Emitter, shape: Shape, timebase: &Timebase; fields) {
        shape: Shape = shape;
        transform: Option<ShapeTransform> = ShapeTransform::new(&emitter.launch, fields);
        points: Option<GamePoints> = emitter.launch.points.as_ref().map(|own| GamePoints::new(own, fields));
        sweep: Option<PlaceSweep> = emitter.launch.sweep.as_ref().map(|own| PlaceSweep::new(own, timebase, fields));
        /// The places that a steady rate goes round, if they are evenly spaced.
        steps: Option<u32> =
            (emitter.launch.spacing == Spacing::Even && emitter.launch.sweep.is_none()).then_some(emitter.launch.steps);
        jitter: Number = Number::new(&emitter.launch.jitter, POSITIVE, fields);
        jitter_draw: u32, stream 40 = fields.take_purpose();
        /// Whether `direction` takes the place of the shape's own.
        aimed: bool = emitter.launch.aim == Aim::Given;
        direction: Vector = Vector::new(&emitter.launch.direction, SIGNED, fields);
        spherical_direction: Number = Number::new(&emitter.launch.spherical_direction, SHARE, fields);
        random_direction: Number = Number::new(&emitter.launch.random_direction, SHARE, fields);
        direction_draw: u32, stream 41 = fields.take_purpose();
        scatters: bool = emitter.launch.spread.as_constant() != Some([0.0; 4]);
        spread: Number = Number::new(&emitter.launch.spread, [0.0, 180.0], fields);
        speed: Field, stream 14 = fields.number(&emitter.speed, SIGNED);
        flat: bool = emitter.launch.flat;
    }
    wgsl = concat!(include_str!("launch.wgsl"), include_str!("shape/common.wgsl"));
}

impl Launch {
    /// What a particle that is turned by its direction keeps its +Z nearest to: the axis that round shapes turn about.
    pub fn pole(&self) -> Vec3 {
        if self.flat { Vec3::Z } else { Vec3::Y }
    }

    /// The same, as the shape's own rotation turns it.
    pub fn shape_pole(&self, slots: &[Slot]) -> Vec3 {
        self.transform.as_ref().filter(|_| !self.flat).map_or(self.pole(), |transform| transform.axes(slots)[1])
    }

    /// Whether an emitter's particles take a colour from where they are born.
    pub fn gives_color(emitter: &Emitter) -> bool {
        matches!(&emitter.shape, model::Shape::Mesh(mesh) if mesh.use_color)
            || matches!(&emitter.shape, model::Shape::Image(image) if image.use_color)
            || emitter.launch.points.as_ref().is_some_and(|points| points.use_color)
    }

    /// The furthest that a particle starts from the emitter, and its greatest speed.
    pub fn bound(&self, ranges: &Ranges<'_>, points: Option<&PointList>) -> (f32, f32) {
        let (mut radius, mut speed) = (self.shape.radius(ranges), ranges.most(self.speed));
        if let Some(transform) = &self.transform {
            radius = transform.radius(ranges, radius);
        }
        if let (Some(own), Some(list)) = (&self.points, points) {
            (radius, speed) = (radius.max(list.radius), speed + list.speed * ranges.most(own.inherit_velocity.0));
        }
        (radius + ranges.most(self.jitter.0), speed)
    }

    /// The number of places that a run's births go round, by their birth numbers. With none, they count from 0.
    #[inline]
    pub fn places(&self, input: &LaunchInput, burst: bool) -> Option<u32> {
        let Some(sweep) = &self.sweep else { return self.steps.filter(|_| !burst) };
        let in_sequence = sweep.mode == SweepMode::Sequence || (sweep.mode == SweepMode::Burst && !burst);
        in_sequence.then(|| self.sequence_length(input))
    }

    fn sequence_length(&self, input: &LaunchInput) -> u32 {
        let counts = [self.sweep.as_ref().map_or(0, |sweep| sweep.steps), input.points().len() as u32];
        counts.into_iter().find(|&count| count > 0).or(self.shape.element_count()).unwrap_or(SEQUENCE_LENGTH)
    }

    #[cfg(feature = "gpu")]
    pub fn write_with(&self, input: &LaunchInput, scene: &Scene<'_>, out: &mut Writer<'_>) {
        self.write("launch", scene, out);
        out.record("launch_input", "LaunchInput", |out| {
            out.signed("sweep_start", input.sweep_start).whole("sequence_length", self.sequence_length(input));
            out.index("point_count", input.points().len())
        });
    }

    /// `born` is in whole units, wrapped.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        slots: &[Slot],
        input: &LaunchInput,
        key: U<S>,
        ordinal: Ordinal<S>,
        born: I<S>,
    ) -> Launched<S> {
        let (simd, mut draws) = (key.simd, self.draws(key, ordinal));
        if let Some(sweep) = &self.sweep {
            let elapsed = born.bitcast::<U<S>>() - input.sweep_start as u32;
            draws = kernel!(simd, sweep.apply(slots, draws, ordinal, self.sequence_length(input), elapsed));
        }
        let (mut color, mut inherited) = ([splat(simd, 1.0); 4], None);
        let (mut position, mut normal);
        if let (Some(own), points @ [_, ..]) = (&self.points, input.points()) {
            let [place, outward, velocity] = kernel!(simd, own.sample(slots, points, &draws, &mut color));
            (position, normal, inherited) = (place, outward, Some(velocity));
        } else {
            (position, normal) = self.shape.sample(slots, &draws, self.flat, &mut color);
            if let Some(transform) = &self.transform {
                (position, normal) = kernel!(simd, transform.apply(slots, position, normal));
            }
        }
        let mut heading = if self.aimed { V3::splat(simd, direction(self.direction.get(slots))) } else { normal };
        if self.jitter.get(slots) + self.spherical_direction.get(slots) + self.random_direction.get(slots) > 0.0 {
            (position, heading) = kernel!(simd, self.vary(slots, key, position, heading));
        }
        if self.flat {
            position.z = splat(simd, 0.0);
            heading = V3 { z: position.z, ..heading }.direction();
        }
        if self.scatters {
            heading = kernel!(simd, scatter(heading, key, self.spread.get(slots) / 360.0, self.flat));
        }
        let mut velocity = heading * self.speed.number(slots, key);
        if let Some(inherited) = inherited {
            velocity += inherited * Vec3::new(1.0, 1.0, f32::from(!self.flat));
        }
        Launched { position, velocity, heading, normal, color }
    }

    #[inline(always)]
    fn draws<S: Simd>(&self, key: U<S>, Ordinal { number, count }: Ordinal<S>) -> Draws<S> {
        if self.steps.is_none() {
            let first = uniform_lanes(key, draws::PLACE);
            let (second, third) =
                (uniform_lanes(key, component(draws::PLACE, 1)), uniform_lanes(key, component(draws::PLACE, 2)));
            return Draws { key, around: first, along: first, level: first, second, third, swept: false };
        }
        let (place, second, third) =
            (to_float(number.bitcast()), fraction(number * GOLDEN), fraction(number * PLASTIC));
        Draws { key, around: place, along: place, level: place, second, third, swept: false }.at_place(place, count)
    }

    /// Jitters the place, and turns the heading outwards and at random.
    #[inline(always)]
    fn vary<S: Simd>(&self, slots: &[Slot], key: U<S>, position: V3<S>, heading: V3<S>) -> (V3<S>, V3<S>) {
        // The largest of three even numbers fills a ball evenly.
        let mut depth = splat(key.simd, 0.0);
        for index in 2..5 {
            depth = depth.max(uniform_lanes(key, component(self.jitter_draw, index)));
        }
        let position = position + any_direction(key, self.jitter_draw) * (depth * self.jitter.get(slots));
        let centre = self.transform.as_ref().map_or(Vec3::ZERO, |transform| transform.offset.get(slots));
        let (outward, _) = (position - centre).split_length();
        let heading = (heading + (outward - heading) * self.spherical_direction.get(slots)).direction();
        let change = (any_direction(key, self.direction_draw) - heading) * self.random_direction.get(slots);
        (position, (heading + change).direction())
    }
}

#[inline(always)]
fn any_direction<S: Simd>(key: U<S>, purpose: u32) -> V3<S> {
    kernel!(key.simd, {
        let around = sine_cosine(uniform_lanes(key, component(purpose, 1)));
        super::shape::within_cone(0.5, uniform_lanes(key, purpose), around)
    })
}

/// Turns each heading at random, evenly within a cone or a fan whose half angle is `turns`.
#[inline(always)]
fn scatter<S: Simd>(heading: V3<S>, key: U<S>, turns: f32, flat: bool) -> V3<S> {
    let first = uniform_lanes(key, draws::SPREAD);
    if flat {
        return heading.about(V3::splat(key.simd, Vec3::Z), sine_cosine((first * 2.0 - 1.0) * turns));
    }
    let around = sine_cosine(uniform_lanes(key, component(draws::SPREAD, 1)));
    super::shape::within_cone(turns, first, around).along(heading.basis())
}
