//! Rings, arcs and cones.

use super::prelude::*;
use super::{Facing, Material};

const RADIUS: Info = number(Unit::NONE, 0.0, 1.0).limit(-1000.0, 1000.0).random();
const OFFSET: Info = number(Unit::NONE, -1.0, 1.0).limit(-1000.0, 1000.0).random();
const ANGLE: Info = number(Unit::DEGREES, -180.0, 360.0).limit(-36000.0, 36000.0).random();
const FADE: Info = number(Unit::DEGREES, 0.0, 180.0).limit(0.0, 36000.0).random();
const GRADIENT: Info = color().random();
const CLEAR: Color = Color([255, 255, 255, 0]);

record! {
    /// A band through three circles round each particle's own Z. Its lengths are in sizes of the particle, and each curve
    /// runs over the particle's life. The texture's U runs round it, and V from the outer circle to the inner.
    pub struct Ring {
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
        /// Which way it faces.
        facing: Facing = Facing::Plane => field(),
        /// The normal of the plane that it lies in, or the axis that it stands along, in the emitter's axes.
        axis: Value = value(UP) => DIRECTION.each_tick(),
        /// The straight pieces that it is made of.
        segments: u32 = 48 => number(Unit::NONE, 3.0, 128.0).limit(1.0, 1024.0),
        /// The radius of its inner circle. At 0 it is a disc.
        inner_radius: Profile = Profile::flat(0.25) => RADIUS,
        /// The radius of its outer circle.
        outer_radius: Profile = Profile::flat(0.5) => RADIUS,
        /// How far its inner circle is lifted.
        inner_height: Profile = Profile::flat(0.0) => OFFSET,
        /// How far its outer circle is lifted. Unequal heights make a cone, or with equal radii a tube.
        outer_height: Profile = Profile::flat(0.0) => OFFSET,
        /// Where its middle circle is, from 0 at the inner one to 1 at the outer.
        middle: Profile = Profile::flat(0.5) => FRACTION.random(),
        /// Added to the middle circle's radius, to make it bulge.
        middle_radius: Profile = Profile::flat(0.0) => OFFSET,
        /// Added to the middle circle's height, to give it a crest.
        middle_height: Profile = Profile::flat(0.0) => OFFSET,
        /// Multiplies the colour at its inner circle.
        inner_color: Profile = Profile::flat(CLEAR) => GRADIENT,
        /// Multiplies the colour at its middle circle.
        middle_color: Profile = Profile::flat(Color::WHITE) => GRADIENT,
        /// Multiplies the colour at its outer circle.
        outer_color: Profile = Profile::flat(CLEAR) => GRADIENT,
        /// Where it begins, anticlockwise from the particle's own Y.
        start_angle: Profile = Profile::flat(0.0) => ANGLE,
        /// Where it ends. Less than a turn from the start makes an arc.
        end_angle: Profile = Profile::flat(360.0) => ANGLE,
        /// The angle over which it fades in from its start.
        start_fade: Profile = Profile::flat(0.0) => FADE,
        /// The angle over which it fades out before its end.
        end_fade: Profile = Profile::flat(0.0) => FADE,
    }
}
