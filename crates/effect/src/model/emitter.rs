//! When particles are born, and what they start with.

use super::prelude::*;
use super::{Launch, Lod, Module, Orientation, Renderer, Shape};

const COUNT: Info = number(Unit::NONE, 0.0, 1000.0).limit(0.0, limits::PARTICLES as f64);

record! {
    /// A source of particles of one kind.
    pub struct Emitter {
        /// Identifies it to sub-emitters and keys its randomness. One is given on load if it is missing or 0.
        id: u32 = 0 => ANY_INTEGER.internal(),
        /// What it is called.
        name: String = "Emitter".into() => field().always_saved(),
        /// Whether it emits. A hidden emitter is saved, costs nothing, and is left out of exports.
        enabled: bool = true => field(),
        /// Rerolls this emitter's randomness alone.
        seed: u32 = 0 => ANY_INTEGER,
        /// When it is active.
        timing: Timing = Timing::default() => field(),
        /// Where it is in the effect.
        transform: Transform = Transform::default() => field(),
        /// How it thins out or switches off, far away and at low quality.
        lod: Lod = Lod::default() => field(),
        /// Whether particles follow it once they are born.
        space: Space = Space::World => field(),
        /// How many are born. An emitter that a sub-emitter names uses it only if that starts its own clock.
        emission: Emission = Emission { rate: value(20.0), ..Emission::default() } => field().always_saved(),
        /// Where they are born.
        shape: Shape = Shape::default() => field().always_saved(),
        /// How they are spread over the shape, and which way they leave it.
        launch: Launch = Launch::default() => field(),
        /// How long a particle lives.
        lifetime: Value = value(1.5) => TIME.at_birth().random().always_saved(),
        /// How fast it leaves.
        speed: Value = value(1.0) => number(Unit::SPEED, 0.0, 20.0).limit(-1e6, 1e6).at_birth().random().always_saved(),
        /// The share of the emitter's own velocity that it takes along, in world space.
        inherit_velocity: Value = value(0.0) => number(Unit::NONE, 0.0, 1.0).limit(-10.0, 10.0).at_birth().random(),
        /// Its full width.
        size: Value = value(0.2) => number(Unit::METRES, 0.0, 3.0).at_birth().random().always_saved(),
        /// Multiplies the size along each of its own axes. Billboards use X and Y, meshes all three.
        size_axes: Value = value([1.0; 3]) => number(Unit::NONE, 0.0, 4.0).kind(Kind::Vector).limit(0.0, 1000.0).at_birth().random(),
        /// Its angle, anticlockwise as seen from the front.
        rotation: Value = value(0.0) => number(Unit::DEGREES, -180.0, 360.0).at_birth().random(),
        /// How fast that angle changes.
        spin: Value = value(0.0) => number(Unit::TURN_RATE, -360.0, 360.0).at_birth().random(),
        /// Its angles about X, Y and Z, for meshes and for billboards that lie in a plane.
        tilt: Value = value(ORIGIN) => ANGLES.at_birth().random(),
        /// How fast those angles change.
        tumble: Value = value(ORIGIN) => vector(Unit::TURN_RATE, 360.0).at_birth().random(),
        /// What its angles are measured from, and the axis that it spins about.
        orientation: Orientation = Orientation::default() => field(),
        /// Its colour, which tints the texture.
        color: Value = value(Color::WHITE) => color().at_birth().random().always_saved(),
        /// Multiplies its alpha.
        opacity: Value = value(1.0) => FRACTION.at_birth().random(),
        /// What acts on particles while they live. Their order does not matter.
        modules: Vec<Module> = Vec::new() => field().at_most(limits::MODULES),
        /// How particles are drawn.
        renderer: Renderer = Renderer::default() => field().always_saved(),
    }

    /// An emitter's own clock. Its bursts and keys are timed from the start of each of its cycles.
    pub struct Timing {
        /// The part of the effect that it belongs to.
        phase: Phase = Phase::Loop => field(),
        /// The wait before its first cycle.
        delay: f32 = 0.0 => TIME,
        /// It waits up to this much longer. That is drawn once for each seed, or each time that an event starts it.
        random_delay: f32 = 0.0 => TIME,
        /// How long it emits in each cycle. At 0 it emits throughout.
        length: f32 = 0.0 => TIME,
        /// The length of its own cycle, at least 0.01. At 0 it takes the effect's duration.
        period: f32 = 0.0 => TIME,
    }

    /// A place in the effect.
    pub struct Transform {
        /// Its offset from the origin of its group, or of the effect.
        position: Value = value(ORIGIN) => POINT,
        /// Its angles. It turns about X, then Y, then Z.
        rotation: Value = value(ORIGIN) => ANGLES.each_tick(),
        /// Enlarges its shape, speeds, sizes and forces together. Three numbers stretch it, and a negative one mirrors it.
        scale: Value = value([1.0; 3]) => number(Unit::NONE, 0.1, 4.0).limit(-1000.0, 1000.0).uniform().each_tick(),
    }

    /// How many particles are born, and when.
    pub struct Emission {
        /// Particles a second.
        rate: Value = value(0.0) => number(Unit::PER_SECOND, 0.0, 500.0).limit(0.0, 1e9).each_tick().always_saved(),
        /// Particles for each metre that the emitter moves: by its keys, by the game, or with the particle that starts it.
        per_metre: f32 = 0.0 => number(Unit::PER_METRE, 0.0, 100.0),
        /// Groups born at one moment.
        bursts: Vec<Burst> = Vec::new() => field().at_most(limits::BURSTS),
        /// The most alive at once. At 0 there is no cap.
        cap: u32 = 0 => COUNT,
        /// What happens to a birth past the cap.
        when_full: WhenFull = WhenFull::RetireOldest => field(),
        /// Extra room in the pool for births that the game causes, by moving the effect or by emitting at will. At 0,
        /// an emitter that goes by distance has room to be moved at 20 m/s.
        budget: u32 = 0 => COUNT,
    }

    /// Particles born together.
    pub struct Burst {
        /// When, from the start of the emitter's cycle.
        time: f32 = 0.0 => TIME.always_saved(),
        /// How many.
        count: u32 = 30 => COUNT.always_saved(),
        /// Up to this many more, drawn each time that it fires.
        random_count: u32 = 0 => COUNT,
        /// The chance that it fires each time.
        probability: f32 = 1.0 => FRACTION,
        /// How many more times it fires in each cycle.
        repeats: u32 = 0 => number(Unit::NONE, 0.0, 20.0).at_most(limits::BURSTS),
        /// The wait between repeats.
        interval: f32 = 0.1 => number(Unit::SECONDS, 0.0, 2.0).limit(0.0, limits::SECONDS as f64),
        /// Each wait is up to this much longer.
        random_interval: f32 = 0.0 => number(Unit::SECONDS, 0.0, 2.0).limit(0.0, limits::SECONDS as f64),
    }
}

choice! {
    /// The part of an effect that an emitter belongs to.
    pub enum Phase {
        /// It repeats until the effect stops.
        Loop = "loop",
        /// It plays one cycle when the effect starts.
        Start = "start",
        /// It plays one cycle when the effect is stopped, or when one that does not loop reaches its duration.
        Stop = "stop",
    }

    /// What an emitter does at its cap.
    pub enum WhenFull {
        /// Each birth retires the oldest particle.
        RetireOldest = "retire_oldest",
        /// Nothing is born until a particle dies.
        StopBirths = "stop_births",
    }

    /// What particles move with.
    pub enum Space {
        /// They stay behind when the emitter moves.
        World = "world",
        /// They move, turn and scale with the emitter.
        Local = "local",
    }
}
