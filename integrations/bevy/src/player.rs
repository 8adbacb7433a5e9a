//! The component that plays an effect.

use bevy::prelude::*;

use crate::Effect;

/// Plays an effect at its entity. It follows the entity's `GlobalTransform`, `Visibility` and `RenderLayers`.
///
/// It starts as soon as the effect has loaded, and whatever was asked of it before then is done at that point.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct EffectPlayer {
    /// What it plays. Giving it another starts that one.
    pub effect: Handle<Effect>,
    /// Whether its time stands still. It is still drawn.
    pub paused: bool,
    /// How fast its time runs, from 0 to 1,000.
    pub speed: f32,
    /// Without one, each player gets another. Give the file's seed to see just what the editor shows.
    pub seed: Option<u32>,
    /// Over the particle budget, the effects of the lowest priority are thinned first.
    pub priority: i32,
    /// It is culled while it is further than this from every camera.
    pub max_distance: f32,
    /// Whether the entity is despawned when the effect finishes or fails to load. One that loops plays for one cycle.
    pub one_shot: bool,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) requests: Requests,
}

#[derive(Reflect, Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) value: ParameterValue,
    pub(crate) is_applied: bool,
}

/// What the next update does, in this order.
#[derive(Reflect, Clone, Debug, Default)]
pub(crate) struct Requests {
    pub(crate) teleport: bool,
    pub(crate) restart: bool,
    pub(crate) seek: Option<f64>,
    pub(crate) stop: bool,
}

impl EffectPlayer {
    /// Plays an effect from its start.
    pub fn new(effect: Handle<Effect>) -> Self {
        Self {
            effect,
            paused: false,
            speed: 1.0,
            seed: None,
            priority: 0,
            max_distance: f32::INFINITY,
            one_shot: false,
            parameters: Vec::new(),
            requests: Requests::default(),
        }
    }

    /// Plays an effect once, and then despawns its entity.
    pub fn once(effect: Handle<Effect>) -> Self {
        Self { one_shot: true, ..Self::new(effect) }
    }

    /// The same with a seed.
    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The same at another speed.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same with a parameter set.
    pub fn with_parameter(mut self, name: &str, value: impl Into<ParameterValue>) -> Self {
        self.set_parameter(name, value);
        self
    }

    /// The same, held still at a time in seconds.
    pub fn paused_at(mut self, seconds: f64) -> Self {
        self.seek(seconds);
        Self { paused: true, ..self }
    }

    /// Sets a named parameter to an `f32`, a `Vec3` or a `Color`. A wrong name or kind is an error in the log.
    pub fn set_parameter(&mut self, name: &str, value: impl Into<ParameterValue>) {
        let value = value.into();
        match self.parameters.iter_mut().find(|parameter| parameter.name == name) {
            Some(parameter) if parameter.value == value => {}
            Some(parameter) => (parameter.value, parameter.is_applied) = (value, false),
            None => self.parameters.push(Parameter { name: name.into(), value, is_applied: false }),
        }
    }

    /// Goes to a time in seconds, where it shows exactly what playing would have.
    pub fn seek(&mut self, seconds: f64) {
        self.requests.seek = Some(seconds);
    }

    /// Stops emitting. The effect finishes when its last particle has gone.
    pub fn stop(&mut self) {
        self.requests.stop = true;
    }

    /// Plays again from the start, even if it has stopped or finished.
    pub fn restart(&mut self) {
        self.requests = Requests { restart: true, teleport: self.requests.teleport, ..default() };
    }

    /// Takes this frame's change of place as a jump, so that nothing is born along the way and ribbons break.
    pub fn teleport(&mut self) {
        self.requests.teleport = true;
    }
}

/// What a named parameter can be set to.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum ParameterValue {
    /// A number, which is held to the parameter's range.
    Number(f32),
    /// A vector.
    Vector([f32; 3]),
    /// An sRGB colour with straight alpha.
    Color([f32; 4]),
}

impl ParameterValue {
    pub(crate) fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(vector) => vector,
            Self::Color(color) => color,
        }
    }
}

impl From<f32> for ParameterValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vec3> for ParameterValue {
    fn from(vector: Vec3) -> Self {
        Self::Vector(vector.into())
    }
}

impl From<Color> for ParameterValue {
    fn from(color: Color) -> Self {
        Self::Color(color.to_srgba().to_f32_array())
    }
}

/// Adds one-shots to `Commands`.
pub trait PlayEffect {
    /// Spawns an entity that plays an effect once at this place, and is then despawned.
    fn play_effect(&mut self, effect: Handle<Effect>, transform: Transform) -> EntityCommands<'_>;
}

impl PlayEffect for Commands<'_, '_> {
    fn play_effect(&mut self, effect: Handle<Effect>, transform: Transform) -> EntityCommands<'_> {
        self.spawn((EffectPlayer::once(effect), transform))
    }
}
