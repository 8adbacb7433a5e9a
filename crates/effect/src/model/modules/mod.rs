//! What acts on particles while they live.

mod appearance;
mod children;
mod collision;
mod custom_data;
mod light;
mod motion;
mod path;
mod turning;
mod vector_field;

pub use appearance::*;
pub use children::*;
pub use collision::*;
pub use custom_data::*;
pub use light::*;
pub use motion::*;
pub use path::*;
pub use turning::*;
pub use vector_field::*;

use super::prelude::*;

record! {
    /// One influence on an emitter's particles.
    pub struct Module {
        /// What it does.
        kind: ModuleKind = ModuleKind::default() => field().flattened(),
        /// Keys its randomness. One is given on load if it is missing or 0.
        id: u32 = 0 => ANY_INTEGER.internal(),
        /// Whether it acts.
        enabled: bool = true => field(),
    }
}

tagged! {
    /// What a module does.
    pub enum ModuleKind {
        /// Accelerates particles in one direction.
        Gravity(Gravity) = "gravity" in "Forces",
        /// Accelerates particles along any axes, more or less as they age.
        Force(Force) = "force" in "Forces",
        /// Slows particles in proportion to their speed.
        Drag(Drag) = "drag" in "Forces",
        /// Draws particles towards the velocity of moving air.
        Wind(Wind) = "wind" in "Forces",
        /// Pushes particles about with a smooth random field.
        Noise(Noise) = "noise" in "Forces",
        /// Pulls particles towards a point.
        Attractor(Attractor) = "attractor" in "Forces",
        /// Whirls particles round an axis, drawing them in and along it.
        Vortex(Vortex) = "vortex" in "Forces",
        /// Accelerates particles away from a point, equally at any distance.
        RadialAcceleration(RadialAcceleration) = "radial_acceleration" in "Forces",
        /// Accelerates particles round an axis, equally at any distance.
        TangentialAcceleration(TangentialAcceleration) = "tangential_acceleration" in "Forces",
        /// Accelerates particles the way that they are going.
        Thrust(Thrust) = "thrust" in "Forces",
        /// Steers particles towards a target, as a missile turns.
        Homing(Homing) = "homing" in "Forces",
        /// Pushes or carries particles by vectors from an `.fga` file, or towards or around a mesh.
        VectorField(VectorField) = "vector_field" in "Forces",
        /// Carries particles along a swirling flow that neither gathers nor scatters them.
        CurlNoise(CurlNoise) = "curl_noise" in "Motion",
        /// Makes each particle roam about its own path, never far from it.
        Wander(Wander) = "wander" in "Motion",
        /// Carries particles in circles round an axis.
        Orbit(Orbit) = "orbit" in "Motion",
        /// Multiplies how fast particles move as they age.
        SpeedOverLife(SpeedOverLife) = "speed_over_life" in "Motion",
        /// Adds a velocity that changes as particles age.
        VelocityOverLife(VelocityOverLife) = "velocity_over_life" in "Motion",
        /// Carries particles away from a point, or towards it.
        RadialVelocity(RadialVelocity) = "radial_velocity" in "Motion",
        /// Carries particles along a line or a spline, or spreads them over it.
        Path(PathModule) = "path" in "Motion",
        /// Keeps particles under a speed.
        SpeedLimit(SpeedLimit) = "speed_limit" in "Motion",
        /// Takes a fixed amount off the speed each second, until particles stop.
        Damping(Damping) = "damping" in "Motion",
        /// Multiplies size as particles age.
        SizeOverLife(SizeOverLife) = "size_over_life" in "Appearance",
        /// Multiplies colour and alpha as particles age.
        ColorOverLife(ColorOverLife) = "color_over_life" in "Appearance",
        /// Multiplies alpha as particles age.
        OpacityOverLife(OpacityOverLife) = "opacity_over_life" in "Appearance",
        /// Adds to the angle as particles age.
        RotationOverLife(RotationOverLife) = "rotation_over_life" in "Appearance",
        /// Turns particles at a rate that changes as they age.
        SpinOverLife(SpinOverLife) = "spin_over_life" in "Appearance",
        /// Turns particles at a rate that goes by how fast they move.
        SpinBySpeed(SpinBySpeed) = "spin_by_speed" in "Appearance",
        /// Multiplies size by how fast particles move.
        SizeBySpeed(SizeBySpeed) = "size_by_speed" in "Appearance",
        /// Multiplies colour by how fast particles move.
        ColorBySpeed(ColorBySpeed) = "color_by_speed" in "Appearance",
        /// Gives each particle a colour drawn from a gradient.
        Palette(Palette) = "palette" in "Appearance",
        /// Draws a strip along the path behind each particle.
        Trail(Trail) = "trail" in "Appearance",
        /// Gives each particle a number for its material to use.
        CustomData(CustomData) = "custom_data" in "Appearance",
        /// Lights the scene from the emitter, or from a few of its particles.
        Light(LightModule) = "light" in "Appearance",
        /// A plane, sphere, box or mesh that particles hit.
        Collider(Collider) = "collider" in "Events",
        /// Makes particles hit the colliders that a game gives.
        GameColliders(GameColliders) = "game_colliders" in "Events",
        /// A region that ends any particle in it.
        KillVolume(KillVolume) = "kill_volume" in "Events",
        /// Makes particles give birth to another emitter's.
        SubEmitter(SubEmitter) = "sub_emitter" in "Events",
    }
}

choice! {
    /// What a module's places and axes are measured from.
    pub enum Frame {
        /// The emitter, so that they follow its transform.
        Emitter = "emitter",
        /// The effect, so that they follow where the game puts it. In a part, it is that part.
        Effect = "effect",
        /// The game's world. Bind a place to a named parameter to follow something there.
        World = "world",
    }
}

impl ModuleKind {
    /// Whether it acts along the axes that each particle starts with.
    pub fn uses_starting_axes(&self) -> bool {
        matches!(
            self,
            Self::Force(Force { own_axes: true, .. })
                | Self::VelocityOverLife(VelocityOverLife { own_axes: true, .. })
                | Self::SpeedLimit(SpeedLimit { own_axes: true, axis: LimitAxis::X | LimitAxis::Y | LimitAxis::Z, .. })
                | Self::Path(PathModule { relative: true, .. })
        )
    }

    /// Whether it is something that particles hit.
    pub fn is_collider(&self) -> bool {
        matches!(self, Self::Collider(_) | Self::GameColliders(_))
    }
}

impl From<ModuleKind> for Module {
    fn from(kind: ModuleKind) -> Self {
        Self { kind, ..Self::default() }
    }
}
