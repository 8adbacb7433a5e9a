//! How particles are spread over a shape, and which way they leave it.

use super::prelude::*;

record! {
    /// How particles are spread over a shape, and which way they leave it.
    pub struct Launch {
        /// How places are picked.
        spacing: Spacing = Spacing::Random => field(),
        /// The number of evenly spaced places that a steady rate goes round. A burst takes one for each particle.
        steps: u32 = 16 => number(Unit::NONE, 1.0, 64.0).limit(1.0, 1e6),
        /// Takes the places in order round the shape, or keeps to a few of them.
        sweep: Option<Sweep> = None => field(),
        /// Emits from the points that a game gives, such as those of a character's skin. The shape serves while it gives none.
        points: Option<GamePoints> = None => field(),
        /// Stretches the shape and its directions along each of its axes. Sizes, speeds and forces stay as they are.
        shape_scale: Value = value([1.0; 3]) => number(Unit::NONE, 0.0, 4.0).kind(Kind::Vector).limit(-1000.0, 1000.0).at_birth(),
        /// Turns the shape within the emitter, about X, then Y, then Z.
        shape_rotation: Value = value(ORIGIN) => ANGLES.at_birth(),
        /// Moves the shape within the emitter.
        shape_offset: Value = value(ORIGIN) => POINT.at_birth(),
        /// Moves each place at random, by up to this far.
        jitter: Value = value(0.0) => number(Unit::METRES, 0.0, 1.0).at_birth(),
        /// What sets the direction.
        aim: Aim = Aim::Shape => field(),
        /// The direction, if it is given, in the emitter's axes.
        direction: Value = value(UP) => DIRECTION.at_birth(),
        /// How far each direction is turned to point away from the shape's centre.
        spherical_direction: Value = value(0.0) => FRACTION.at_birth(),
        /// How far each direction is turned towards a random one.
        random_direction: Value = value(0.0) => FRACTION.at_birth(),
        /// The half angle within which each direction is scattered.
        spread: Value = value(0.0) => number(Unit::DEGREES, 0.0, 180.0).bounded().at_birth(),
        /// Keeps places and directions in the emitter's XY plane, for 2D effects. Flat shapes stand up into it.
        flat: bool = false => field(),
    }

    /// Picks the angle on a round shape, the place along a line or an edge, or the vertex, edge or triangle of a mesh.
    pub struct Sweep {
        /// How it goes from one place to the next.
        mode: SweepMode = SweepMode::Loop => field().always_saved(),
        /// How many times a second it goes from one end to the other.
        speed: f32 = 1.0 => number(Unit::PER_SECOND, 0.0, 5.0).limit(0.0, 1000.0),
        /// How far on it is moved, where 1 is from one end to the other. With no speed, keys on this steer it.
        phase: Value = value(0.0) => number(Unit::NONE, 0.0, 1.0).limit(-1000.0, 1000.0).at_birth(),
        /// The number of evenly spaced places that it keeps to. At 0 it moves smoothly, and a sequence takes each vertex, edge, triangle or point, or else 16 places.
        steps: u32 = 0 => number(Unit::NONE, 0.0, 64.0),
        /// Goes the other way.
        reverse: bool = false => field(),
        /// Moves each place either way at random, by up to this share of the whole way.
        jitter: Value = value(0.0) => FRACTION.at_birth(),
    }

    /// What particles take from the points that a game gives.
    pub struct GamePoints {
        /// The share of a point's velocity that a particle takes along.
        inherit_velocity: Value = value(1.0) => number(Unit::NONE, 0.0, 1.0).limit(-10.0, 10.0).at_birth(),
        /// Multiplies a particle's colour by its point's.
        use_color: bool = true => field(),
    }
}

choice! {
    /// How a sweep goes from one place to the next.
    pub enum SweepMode {
        /// Round and round, at its speed.
        Loop = "loop",
        /// To and fro, at its speed.
        PingPong = "ping_pong",
        /// Each burst is spread evenly over the whole way. A steady rate goes in sequence.
        Burst = "burst",
        /// Each particle takes the next place.
        Sequence = "sequence",
        /// Each particle takes one of the places at random.
        Random = "random",
    }

    /// How places on a shape are picked.
    pub enum Spacing {
        /// At random.
        Random = "random",
        /// At equal steps.
        Even = "even",
    }

    /// What sets the direction that a particle leaves in.
    pub enum Aim {
        /// The shape's own direction at that place.
        Shape = "shape",
        /// One given direction.
        Given = "given",
    }
}
