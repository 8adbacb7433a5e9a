//! Forces, and other ways to move particles.

use super::super::prelude::*;
use super::Frame;

const STRENGTH: Info = number(Unit::ACCELERATION, -20.0, 20.0).each_tick().random();
const AXIS: Info = DIRECTION.each_tick();
const REACH: Info = number(Unit::METRES, 0.0, 10.0).each_tick();

record! {
    /// A steady acceleration.
    pub struct Gravity {
        /// In the world's axes, or the effect's for an emitter in local space.
        acceleration: Value = value([0.0, -9.81, 0.0]) => vector(Unit::ACCELERATION, 20.0).each_tick().random().always_saved(),
    }

    /// An acceleration that changes over life.
    pub struct Force {
        /// What its axes and its position are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// Uses the axes that each particle starts with instead, which its orientation can take from the shape or the launch.
        own_axes: bool = false => field(),
        /// The acceleration.
        acceleration: Value = value([0.0, 2.0, 0.0]) => vector(Unit::ACCELERATION, 20.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
        /// Draws a random acceleration afresh in every tick, which makes particles tremble.
        redraw: bool = false => field(),
        /// The distance from the position at which it has halved. At 0 it is the same everywhere.
        range: Value = value(0.0) => REACH,
        /// Where it is strongest.
        position: Value = value(ORIGIN) => POINT,
    }

    /// Resistance in proportion to speed.
    pub struct Drag {
        /// The k in dv/dt = -k v.
        coefficient: Value = value(1.0) => number(Unit::PER_SECOND, 0.0, 10.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE.limit(0.0, 1000.0),
        /// Multiplies it by the area, in square metres, of a disc as wide as the particle was born.
        by_size: bool = false => field(),
        /// Multiplies it by the speed in metres a second, as air resists fast things most.
        by_speed: bool = false => field(),
    }

    /// Moving air.
    pub struct Wind {
        /// The air's velocity, in the world's axes, or the effect's for an emitter in local space.
        velocity: Value = value([1.0, 0.0, 0.0]) => vector(Unit::SPEED, 10.0).each_tick().random().always_saved(),
        /// How quickly particles take it on: the k in dv/dt = k (wind - v).
        grip: Value = value(1.0) => number(Unit::PER_SECOND, 0.0, 10.0).each_tick().random(),
    }

    /// A smooth random vector at every place and time.
    pub struct NoiseField {
        /// The width of its largest swirls.
        scale: f32 = 1.0 => number(Unit::METRES, 0.05, 10.0).limit(0.001, 1e6),
        /// How often it changes.
        frequency: f32 = 0.3 => number(Unit::PER_SECOND, 0.0, 3.0).limit(0.0, 100.0),
        /// Layers of ever finer detail.
        octaves: u32 = 1 => number(Unit::NONE, 1.0, 4.0).bounded(),
        /// Multiplies it along each axis. Set Z to 0 for a 2D effect.
        axes: Value = value([1.0; 3]) => vector(Unit::NONE, 1.0).limit(-100.0, 100.0).each_tick(),
    }

    /// A random force.
    pub struct Noise {
        /// Its typical size.
        strength: Value = value(3.0) => STRENGTH.always_saved(),
        /// Its pattern.
        field: NoiseField = NoiseField::default() => field().flattened(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// A random flow.
    pub struct CurlNoise {
        /// Its typical speed.
        speed: Value = value(0.5) => number(Unit::SPEED, 0.0, 5.0).each_tick().random().always_saved(),
        /// Its pattern.
        field: NoiseField = NoiseField::default() => field().flattened(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// Roaming that is each particle's own.
    pub struct Wander {
        /// The furthest that it strays along each axis, either side of the middle of its roaming.
        reach: Value = value([0.3; 3]) => number(Unit::METRES, 0.0, 2.0).kind(Kind::Vector).each_tick().random().always_saved(),
        /// About how often it turns back.
        frequency: Value = value(1.0) => number(Unit::PER_SECOND, 0.0, 5.0).limit(0.0, 100.0).each_tick().random(),
    }

    /// A pull towards a point.
    pub struct Attractor {
        /// What the position is measured from.
        frame: Frame = Frame::Emitter => field(),
        /// The point.
        position: Value = value(UP) => POINT,
        /// The pull. Below 0 it pushes.
        strength: Value = value(5.0) => STRENGTH.always_saved(),
        /// The distance at which the pull has halved. At 0 it never weakens.
        range: Value = value(0.0) => REACH,
        /// How it weakens far beyond that.
        falloff: Falloff = Falloff::Square => field(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// A whirl round an axis.
    pub struct Vortex {
        /// What the position and axis are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// A point on the axis.
        position: Value = value(ORIGIN) => POINT,
        /// The axis.
        axis: Value = value(UP) => AXIS,
        /// The push round the axis, anticlockwise as seen from its tip.
        swirl: Value = value(5.0) => STRENGTH.always_saved(),
        /// The pull towards the axis.
        pull: Value = value(5.0) => STRENGTH,
        /// The push along the axis.
        lift: Value = value(0.0) => STRENGTH,
        /// The distance from the axis at which all three have halved. At 0 they never weaken.
        range: Value = value(0.0) => REACH,
    }

    /// A push away from a point.
    pub struct RadialAcceleration {
        /// What the position is measured from.
        frame: Frame = Frame::Emitter => field(),
        /// The point.
        position: Value = value(ORIGIN) => POINT,
        /// The push. Below 0 it pulls.
        acceleration: Value = value(2.0) => STRENGTH.always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// A push round an axis.
    pub struct TangentialAcceleration {
        /// What the position and axis are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// A point on the axis.
        position: Value = value(ORIGIN) => POINT,
        /// The axis. For a 2D effect it is +Z.
        axis: Value = value(UP) => AXIS,
        /// The push, anticlockwise as seen from the axis's tip.
        acceleration: Value = value(2.0) => STRENGTH.always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// A push along the velocity.
    pub struct Thrust {
        /// The push. Below 0 it brakes.
        acceleration: Value = value(2.0) => STRENGTH.always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// Steering towards a target.
    pub struct Homing {
        /// What the position is measured from.
        frame: Frame = Frame::Effect => field(),
        /// The target. Bind it to a vector parameter, in the `world` frame, to chase something in the game.
        position: Value = value([0.0, 3.0, 0.0]) => POINT.always_saved(),
        /// The fastest that a particle turns towards it. Turning costs no speed.
        turn_rate: Value = value(360.0) => number(Unit::TURN_RATE, 0.0, 1440.0).each_tick().random().always_saved(),
        /// The speed that a particle works up to, or slows down to.
        speed: Value = value(3.0) => number(Unit::SPEED, 0.0, 20.0).each_tick().random().always_saved(),
        /// How quickly it takes on that speed. At 0 it only steers.
        acceleration: Value = value(10.0) => number(Unit::ACCELERATION, 0.0, 50.0).each_tick().random(),
        /// Within this distance the speed falls with the distance, so that it settles on the target. At 0 it flies through.
        arrival: Value = value(1.0) => REACH,
        /// Multiplies the turn rate and the acceleration over life. Start it at 0 to let particles fan out first.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE.limit(0.0, 1000.0),
        /// An attached child is left behind when its parent moves, so that it has to chase it. The target moves with the parent.
        chases_parent: bool = false => field(),
    }

    /// Circling round an axis.
    pub struct Orbit {
        /// What the position and axis are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// A point on the axis.
        position: Value = value(ORIGIN) => POINT,
        /// The axis. For a 2D effect it is +Z.
        axis: Value = value(UP) => AXIS,
        /// The rate of turn, anticlockwise as seen from the axis's tip.
        speed: Value = value(90.0) => number(Unit::TURN_RATE, -720.0, 720.0).each_tick().random().always_saved(),
        /// A speed round the axis that is added to that, and that is the same at any distance.
        tangential: Value = value(0.0) => number(Unit::SPEED, -5.0, 5.0).each_tick().random(),
        /// How fast the circle widens. Below 0 it closes in, and stops at the axis.
        outward: Value = value(0.0) => number(Unit::SPEED, -5.0, 5.0).each_tick().random(),
        /// The distance from the axis at which the rate of turn has halved. At 0 all turn together.
        range: Value = value(0.0) => REACH,
        /// Multiplies the rate of turn over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
        /// Widens or narrows the circle in proportion to this, over life. Ending at 0 spirals in to the axis at death.
        radius: Profile = Profile::flat(1.0) => FACTOR_CURVE.limit(0.0, 1000.0),
        /// Turns a particle's own velocity too, so that one that was thrown outwards keeps going outwards.
        turns_velocity: bool = true => field(),
    }

    /// A factor on movement.
    pub struct SpeedOverLife {
        /// The factor, over life.
        curve: Profile = Profile::ramp(1.0, 0.0) => FACTOR_CURVE.always_saved(),
    }

    /// An added velocity.
    pub struct VelocityOverLife {
        /// What its axes are measured from.
        frame: Frame = Frame::Emitter => field(),
        /// Uses the axes that each particle starts with instead, which its orientation can take from the shape or the launch.
        own_axes: bool = false => field(),
        /// The velocity.
        velocity: Value = value(UP) => vector(Unit::SPEED, 10.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::ramp(0.0, 1.0) => FACTOR_CURVE.always_saved(),
    }

    /// An added velocity away from a point.
    pub struct RadialVelocity {
        /// What the position is measured from.
        frame: Frame = Frame::Emitter => field(),
        /// The point.
        position: Value = value(ORIGIN) => POINT,
        /// The speed away from it. Below 0 particles close in, and stop there.
        speed: Value = value(1.0) => number(Unit::SPEED, -5.0, 5.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }

    /// A top speed.
    pub struct SpeedLimit {
        /// The fastest that forces can make a particle go.
        limit: Value = value(2.0) => number(Unit::SPEED, 0.0, 20.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE.limit(0.0, 1000.0),
        /// The time in which about two thirds of any excess speed is lost. At 0 the limit is hard.
        softness: Value = value(0.0) => number(Unit::SECONDS, 0.0, 1.0).each_tick(),
        /// What it limits. Use one module for each axis.
        axis: LimitAxis = LimitAxis::All => field(),
        /// What that axis is measured from.
        frame: Frame = Frame::Emitter => field(),
        /// Uses the axes that each particle starts with instead, which its orientation can take from the shape or the launch.
        own_axes: bool = false => field(),
    }

    /// Braking that is the same at any speed.
    pub struct Damping {
        /// The speed lost in a second.
        deceleration: Value = value(1.0) => number(Unit::ACCELERATION, 0.0, 20.0).each_tick().random().always_saved(),
        /// Multiplies it over life.
        curve: Profile = Profile::flat(1.0) => FACTOR_CURVE,
    }
}

choice! {
    /// How a pull weakens far away.
    pub enum Falloff {
        /// With the square of the distance, as gravity does.
        Square = "square",
        /// With the distance.
        Distance = "distance",
    }

    /// The part of a velocity that a limit holds.
    pub enum LimitAxis {
        /// The whole speed.
        All = "all",
        /// The speed along X.
        X = "x",
        /// The speed along Y.
        Y = "y",
        /// The speed along Z.
        Z = "z",
    }
}
