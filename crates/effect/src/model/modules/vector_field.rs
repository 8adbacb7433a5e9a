//! Flows that are given on a grid.

use super::super::prelude::*;
use super::Frame;

record! {
    /// A box of vectors, of which the longest has a length of 1.
    pub struct VectorField {
        /// An `.fga` file, or a mesh to bake the vectors from.
        field: Asset = Asset::None => field().kind(Kind::VectorField).always_saved(),
        /// Which way the vectors of a mesh point.
        flow: FieldFlow = FieldFlow::Towards => field(),
        /// The number of cells along the longest side of a mesh.
        resolution: u32 = 24 => number(Unit::NONE, 8.0, 64.0).limit(2.0, 512.0),
        /// What the vectors do to particles.
        mode: FieldMode = FieldMode::Force => field().always_saved(),
        /// What the longest vector gives: an acceleration in m/s² as a force, or a speed in m/s as a velocity.
        strength: Value = value(3.0) => number(Unit::NONE, -10.0, 10.0).each_tick().random().always_saved(),
        /// Multiplies the strength as particles age.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
        /// How quickly particles take up the velocity. With a high grip they follow it exactly.
        grip: Value = value(30.0) => number(Unit::PER_SECOND, 0.0, 100.0).each_tick().random(),
        /// What its position and rotation are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// The centre of an `.fga` file's box, or the origin of a mesh.
        position: Value = value(ORIGIN) => POINT,
        /// Its angles. It turns about X, then Y, then Z.
        rotation: Value = value(ORIGIN) => ANGLES.each_tick(),
        /// The length of the longest side of an `.fga` file's box, or of one unit of a mesh.
        size: Value = value(2.0) => LENGTH.each_tick().always_saved(),
        /// What it does beyond its box.
        outside: Outside = Outside::None => field(),
    }
}

choice! {
    /// Which way the vectors that are baked from a mesh point.
    pub enum FieldFlow {
        /// To the nearest place on its surface.
        Towards = "towards",
        /// Along its surface round its Y axis, and from further away towards it.
        Around = "around",
    }

    /// What a vector field does to particles.
    pub enum FieldMode {
        /// It accelerates them.
        Force = "force",
        /// It draws them to its own velocity, as a current does.
        Velocity = "velocity",
    }

    /// What a vector field does beyond its box.
    pub enum Outside {
        /// Nothing.
        None = "none",
        /// What it does at the nearest place in the box.
        Extend = "extend",
        /// The box repeats in every direction.
        Tile = "tile",
    }
}
