//! What effects tell the game.

use std::sync::Arc;

use bevy::prelude::*;
use motefx_sim::{Event as SimEvent, EventKind};

/// An effect's last particle has gone. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectFinished {
    /// The entity that played it. A one-shot is despawned after its observers have run.
    pub entity: Entity,
}

/// An effect has played through a cue on its timeline. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectCue {
    /// The entity that plays it.
    pub entity: Entity,
    /// The cue's name.
    pub name: Arc<str>,
}

/// A message that a particle died or collided. It needs [`MoteFxPlugin::particle_events`](crate::MoteFxPlugin).
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleEvent {
    /// The entity that plays the effect.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// The particle's id.
    pub id: u64,
    /// Where, in the world.
    pub position: Vec3,
    /// The particle's velocity: after a bounce, and otherwise as it arrived.
    pub velocity: Vec3,
    /// The unit normal of the surface at a collision, and otherwise zero.
    pub normal: Vec3,
}

impl ParticleEvent {
    pub(crate) fn new(
        entity: Entity,
        &SimEvent { kind, emitter, id, position, velocity, normal, .. }: &SimEvent,
    ) -> Self {
        Self { entity, kind, emitter, id, position: position.into(), velocity: velocity.into(), normal: normal.into() }
    }
}
