//! Lines and splines that particles follow.
//!
//! A particle remembers where its path last put it, and each step adds the difference to its move. So it keeps up with
//! points that move, and forces and colliders act on it as ever.

mod measure;
#[cfg(feature = "gpu")]
mod write;

use motefx_effect::model::{PathModule, Spacing};

use super::Ordinal;
use super::prelude::*;
use crate::random::{mix as mix_bits, uniform_lanes};

#[derive(Clone, Debug)]
pub struct PathPlan {
    /// What its points are measured from, unless they are offsets along each particle's starting axes.
    pub frame: Option<Frame>,
    /// At least two.
    points: Vec<Field>,
    smooth: bool,
    closed: bool,
    /// The place, counted in points, at each share of its length.
    by_length: Option<Curve>,
    start: Field,
    spread: Number,
    /// What the place within the spread draws for, or 0 if the places are evenly spaced.
    spread_purpose: u32,
    travel: Field,
    curve: Curve,
    duration: Duration,
    pub circling: Option<Circling>,
    /// The first column of a particle's [`PathState`]: three for its place, one for its start, and three for its side.
    pub column: usize,
}

/// Going round a path.
#[derive(Clone, Debug)]
pub struct Circling {
    radius: Field,
    curve: Curve,
    angle: Field,
    spin: Field,
}

/// What particles remember of a path.
#[derive(Clone, Copy)]
pub struct PathState<S: Simd> {
    /// Where it has put them, in pool space.
    pub place: V3<S>,
    /// The share of it at which they started.
    pub start: F<S>,
    /// The unit vector from its middle towards them. It is carried along, so it never flips as a fixed "up" would.
    pub side: V3<S>,
}

/// A moment of particles' lives.
#[derive(Clone, Copy)]
pub struct PathMoment<S: Simd> {
    pub key: U<S>,
    /// The share of their lives that has passed, their ages, and the seconds since their state was made.
    pub t: F<S>,
    pub age: F<S>,
    pub elapsed: F<S>,
}

impl PathPlan {
    pub fn new(path: &PathModule, spacing: Spacing, columns: &mut Columns, fields: &mut Fields<'_>) -> Option<Self> {
        let mut points = Vec::new();
        for (index, point) in path.points.iter().enumerate() {
            let mut field = fields.stream("position", 1).vector(&point.position);
            field.purpose = if field.purpose == 0 { 0 } else { mix_bits(field.purpose, index as u32) | 1 };
            points.push(field);
        }
        points.resize(points.len().max(2), *points.first()?);
        let by_length = measure::by_length(path, &points, &fields.slots).map(|profile| Curve::new(&profile, fields));
        let circling = Circling {
            radius: fields.stream("radius", 6).number(&path.radius, POSITIVE),
            curve: Curve::new(&path.radius_curve, fields.stream("radius_curve", 7)),
            angle: fields.stream("angle", 8).number(&path.angle, SIGNED),
            spin: fields.stream("spin", 9).number(&path.spin, SIGNED),
        };
        let (column, spread_purpose) =
            (columns.add(if path.has_radius() { 7 } else { 4 }), fields.stream("spread", 3).take_purpose());
        columns.path_places.extend((!path.relative).then_some(column));
        Some(Self {
            frame: (!path.relative).then_some(path.frame),
            points,
            smooth: path.smooth,
            closed: path.closed,
            by_length,
            start: fields.stream("start", 2).number(&path.start, SHARE),
            spread: Number::new(&path.spread, SHARE, fields),
            spread_purpose: if spacing == Spacing::Random { spread_purpose } else { 0 },
            travel: fields.stream("travel", 4).number(&path.travel, [-1e3, 1e3]),
            curve: Curve::new(&path.curve, fields.stream("curve", 5)),
            duration: Duration::new(path.duration),
            circling: path.has_radius().then_some(circling),
            column,
        })
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    fn segments(&self) -> usize {
        self.points.len() - usize::from(!self.closed)
    }

    /// The state of newborn particles, whose starting axes are `axes`.
    #[inline(always)]
    pub fn at_birth<S: Simd>(
        &self,
        scene: &Scene<'_>,
        key: U<S>,
        ordinal: Ordinal<S>,
        axes: &[V3<S>; 3],
    ) -> PathState<S> {
        let (zero, nowhere) = (splat(key.simd, 0.0), V3::splat(key.simd, Vec3::ZERO));
        let within = match self.spread_purpose {
            0 => {
                to_float(ordinal.number.bitcast()) / ordinal.count.saturating_sub(u32::from(!self.closed)).max(1) as f32
            }
            purpose => uniform_lanes(key, purpose),
        };
        let start = self.start.number(scene.slots, key) + within * self.spread.get(scene.slots);
        let moment = PathMoment { key, t: zero, age: zero, elapsed: zero };
        self.advance(scene, &PathState { place: nowhere, start, side: nowhere }, &moment, Some(axes))
    }

    /// The state at a later moment. Particles with no side yet are given one.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &self,
        scene: &Scene<'_>,
        state: &PathState<S>,
        &PathMoment { key, t, age, elapsed }: &PathMoment<S>,
        axes: Option<&[V3<S>; 3]>,
    ) -> PathState<S> {
        let (simd, slots) = (key.simd, scene.slots);
        kernel!(simd, {
            let t = self.duration.place(t, age);
            let (mut place, mut tangent) = self.locate(slots, key, state.start, self.curve.number(t, key));
            if let Some(frame) = self.frame {
                let pose = scene.spaces.pool_from(frame);
                (place, tangent) = (place.turned(pose.axes()) + pose.position, tangent.turned(pose.axes()));
            } else if let Some(&axes) = axes {
                (place, tangent) = (place.along(axes), tangent.along(axes));
            }
            let mut side = state.side;
            if let Some(Circling { radius, curve, angle, spin }) = &self.circling {
                let tangent = tangent.within(FARTHEST).direction();
                let (carried, length) = (side - tangent * side.dot(tangent)).split_length();
                let is_new = length.simd_lt(1e-3);
                let degrees = is_new.select(angle.number(slots, key), spin.number(slots, key) * elapsed);
                side = V3::select(is_new, tangent.basis()[0], carried)
                    .about(tangent, sine_cosine(degrees * (1.0 / 360.0)));
                place += side * (radius.number(slots, key) * curve.number(t, key) * scene.scale());
            }
            PathState { place: place.within(FARTHEST), start: state.start, side }
        })
    }

    /// The point and the tangent in the path's own space, where particles have done this share of their travel.
    #[inline(always)]
    fn locate<S: Simd>(&self, slots: &[Slot], key: U<S>, start: F<S>, done: F<S>) -> (V3<S>, V3<S>) {
        let (travel, segments) = (self.travel.number(slots, key), self.segments() as f32);
        let mut share = start + travel * done;
        if self.closed {
            share = wrap(share - 0.5) + 0.5;
        } else {
            // Travel stops at an end, and only a curve that overshoots goes past it.
            let stop = start + travel * clamp(done, 0.0, 1.0);
            share -= stop - clamp(stop, 0.0, 1.0);
        }
        let held = clamp(share, 0.0, 1.0);
        let place = match &self.by_length {
            Some(curve) => curve.number(held, key),
            None => held * segments,
        };
        let (point, tangent) = self.spline(slots, key, place);
        ((point + tangent * ((share - held) * segments)).within(FARTHEST), tangent)
    }

    /// [`PathModule::point_at`] through each particle's own points, with its tangent.
    #[inline(always)]
    fn spline<S: Simd>(&self, slots: &[Slot], key: U<S>, place: F<S>) -> (V3<S>, V3<S>) {
        let (simd, count, last) = (key.simd, self.points.len() as i32, self.segments() as i32 - 1);
        let segment = to_whole(place).max(0).min(last);
        let mut four = [V3::splat(simd, Vec3::ZERO); 4];
        let beyond = i32::from(self.closed);
        for index in -beyond..count + 2 * beyond {
            let slot = index + 1 - segment;
            if (slot.simd_ge(0) & slot.simd_lt(4)).any_true() {
                let point = self.points[index.rem_euclid(count) as usize].vector(slots, key);
                for (number, kept) in (0..).zip(&mut four) {
                    *kept = V3::select(slot.simd_eq(number), point, *kept);
                }
            }
        }
        let ([before, from, to, after], u) = (four, place - to_float(segment));
        let (chord, leaving, arriving) = (to - from, (to - before) * 0.5, (after - from) * 0.5);
        let (open, straight) = (Mask::splat(simd, !self.closed), Mask::splat(simd, !self.smooth));
        let (is_first, is_last) = (straight | open & segment.simd_eq(0), straight | open & segment.simd_eq(last));
        let (leaving, arriving) = (
            V3::select(is_first, V3::select(is_last, chord, chord * 1.5 - arriving * 0.5), leaving),
            V3::select(is_last, V3::select(is_first, chord, chord * 1.5 - leaving * 0.5), arriving),
        );
        let (square, cube) = (chord * 3.0 - leaving * 2.0 - arriving, leaving + arriving - chord * 2.0);
        (from + (leaving + (square + cube * u) * u) * u, leaving + (square * 2.0 + cube * (u * 3.0)) * u)
    }

    /// The furthest that it can put a particle: from the effect's origin if it has a frame, and else from its birthplace.
    pub fn bound(&self, setting: &Setting<'_>) -> f32 {
        let (ranges, curve, bends) = (setting.ranges, self.curve.range, self.smooth && self.segments() > 1);
        let furthest = self.points.iter().map(|&point| ranges.longest(point)).fold(0.0, f32::max);
        // The sizes of a spline's weights add up to less than 1.5, and at an end those of its tangent's to 3.
        let overshoot = if self.closed { 0.0 } else { (curve.most - 1.0).max(-curve.least).max(0.0) };
        let beyond = 3.0 * self.segments() as f32 * overshoot * ranges.most(self.travel);
        let extent = furthest * (if bends { 1.5 } else { 1.0 } + beyond);
        let aside = self.circling.as_ref().map_or(0.0, |own| setting.scaled_over_life(own.radius, &own.curve));
        aside + self.frame.map_or(extent * setting.scale, |frame| setting.distance(frame, extent))
    }
}
