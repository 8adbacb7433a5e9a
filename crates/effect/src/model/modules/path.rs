//! Paths that particles follow.

use std::array::from_fn;

use super::super::prelude::*;
use super::Frame;

record! {
    /// A line or a spline that particles follow. It adds to whatever else moves them.
    pub struct PathModule {
        /// The points that it goes through.
        points: Vec<PathPoint> = vec![ORIGIN.into(), [0.0, 2.0, 0.0].into()] => field().at_most(limits::PATH_POINTS).always_saved(),
        /// Whether its points are offsets from where each particle is born, along the axes that it starts with.
        relative: bool = true => field(),
        /// Otherwise, what its points are measured from. The shape then scatters particles about the path.
        frame: Frame = Frame::Effect => field(),
        /// Whether it curves through its points. Otherwise straight lines join them.
        smooth: bool = true => field(),
        /// Whether its last point joins its first, so that particles can go round and round.
        closed: bool = false => field(),
        /// Whether places along it go by distance. Otherwise each point is an equal share further than the last.
        even_speed: bool = true => field(),
        /// How far along it a particle starts, from 0 to 1.
        start: Value = value(0.0) => FRACTION.at_birth().random(),
        /// The share of it, from there on, that particles are spread over: at random or evenly, as the launch's spacing says.
        spread: Value = value(0.0) => FRACTION.at_birth(),
        /// The share of it that a particle covers. Below 0 it goes backwards. It stops at the ends of an open path.
        travel: Value = value(1.0) => number(Unit::NONE, -2.0, 2.0).limit(-1000.0, 1000.0).each_tick().random(),
        /// How much of that travel is done, over life. Beyond 0 and 1 it overshoots, straight on past an end.
        curve: Profile = Profile::ramp(0.0, 1.0) => FACTOR_CURVE,
        /// The time that the curves take, after which they hold. At 0 they take the particle's life.
        duration: f32 = 0.0 => TIME,
        /// How far to the side of it a particle keeps.
        radius: Value = value(0.0) => number(Unit::METRES, 0.0, 2.0).each_tick().random(),
        /// Multiplies that radius over life.
        radius_curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
        /// The side that a particle starts on, as an angle round the path.
        angle: Value = Value::range(0.0, 360.0) => number(Unit::DEGREES, -360.0, 360.0).at_birth().random(),
        /// How fast a particle circles the path, anticlockwise as seen from ahead.
        spin: Value = value(0.0) => number(Unit::TURN_RATE, -720.0, 720.0).each_tick().random(),
    }

    /// A point of a path.
    pub struct PathPoint {
        /// Where it is. With a range, each particle has a path of its own. Bind it to a parameter to end on a target.
        position: Value = value(ORIGIN) => POINT.random().always_saved(),
    }
}

impl From<[f32; 3]> for PathPoint {
    fn from(position: [f32; 3]) -> Self {
        Self { position: value(position) }
    }
}

impl PathModule {
    /// How many stretches join its points.
    pub fn segments(&self) -> usize {
        if self.closed { self.points.len() } else { self.points.len().saturating_sub(1) }
    }

    /// Whether particles keep to the side of it.
    pub fn has_radius(&self) -> bool {
        self.radius.as_constant() != Some([0.0; 4])
    }

    /// Whether it can be measured, to go along it at an even speed. A parameter could put a point anywhere.
    pub fn has_known_length(&self) -> bool {
        self.points.iter().all(|point| point.position.parameter.is_none())
    }

    /// Where it is at `place`, if its points are at `points`. Point `n` is at the place `n`, so the whole path runs from
    /// 0 to [`Self::segments`]. With no points it is the origin.
    ///
    /// A smooth path is a Catmull-Rom spline, which has no bend at an open end.
    pub fn point_at(&self, points: &[[f32; 3]], place: f32) -> [f32; 3] {
        let count = points.len();
        if count < 2 {
            return points.first().copied().unwrap_or(ORIGIN);
        }
        let last = count - 1 - usize::from(!self.closed);
        let segment = (place as usize).min(last);
        let (u, is_first, is_last) =
            (place - segment as f32, !self.closed && segment == 0, !self.closed && segment == last);
        from_fn(|axis| {
            let [before, from, to, after] = from_fn(|offset| points[(segment + count + offset - 1) % count][axis]);
            let (chord, leaving, arriving) = (to - from, (to - before) * 0.5, (after - from) * 0.5);
            let (leaving, arriving) = match (is_first || !self.smooth, is_last || !self.smooth) {
                (true, true) => (chord, chord),
                (true, false) => (chord * 1.5 - arriving * 0.5, arriving),
                (false, true) => (leaving, chord * 1.5 - leaving * 0.5),
                (false, false) => (leaving, arriving),
            };
            let (square, cube) = (chord * 3.0 - leaving * 2.0 - arriving, leaving + arriving - chord * 2.0);
            from + u * (leaving + u * (square + u * cube))
        })
    }
}
