//! The manager that plays every effect, and keeping it in step with the loaded assets.

use std::sync::{Arc, Weak};

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use motefx_sim::{Handle as PlayHandle, Instance, Manager, Options, Playing, Program, Viewer};

use crate::Effect;

/// The scene's effects. Use it to preload, to ask how an entity's effect is getting on, and to reach the [`Manager`].
#[derive(Resource)]
pub struct Effects {
    pub(crate) manager: Manager,
    pub(crate) loaded: HashMap<AssetId<Effect>, Loaded>,
    pub(crate) plays: EntityHashMap<EntityPlay>,
    pub(crate) entities: HashMap<PlayHandle, Entity>,
    pub(crate) viewers: Vec<Viewer>,
    /// The different `RenderLayers` that cameras have. Each is one bit of the manager's layers.
    pub(crate) camera_layers: Vec<RenderLayers>,
    pub(crate) most_lights: usize,
    preloads: Vec<(Handle<Effect>, usize)>,
}

pub(crate) struct Loaded {
    /// The version that plays.
    pub(crate) effect: Effect,
    /// The latest version, which differs if the manager refused it.
    latest: Weak<Program>,
}

pub(crate) struct EntityPlay {
    pub(crate) asset: AssetId<Effect>,
    /// The version that its parameters were given to.
    pub(crate) program: Weak<Program>,
    /// There is none if the manager refused to play it.
    pub(crate) handle: Option<PlayHandle>,
    /// Whether the manager took the entity's transform, which it does not for a scale of 0.
    pub(crate) is_placed: bool,
}

impl Effects {
    pub(crate) fn new(event_capacity: usize) -> Self {
        let mut options = Options::default();
        options.event_capacity = event_capacity;
        Self {
            manager: Manager::with_options(&options),
            loaded: default(),
            plays: default(),
            entities: default(),
            viewers: default(),
            camera_layers: default(),
            most_lights: 16,
            preloads: default(),
        }
    }

    /// Makes `count` instances of an effect once it has loaded, so that playing that many causes no hitch. They last
    /// for as long as the game keeps a handle to the effect.
    pub fn preload(&mut self, effect: &Handle<Effect>, count: usize) {
        self.preloads.push((effect.clone(), count));
    }

    /// Sets how many of the effects' lights become `PointLight`s. It is 16 at first.
    pub fn set_light_limit(&mut self, lights: usize) {
        self.most_lights = lights;
    }

    /// An entity's effect, once it has started: its time, and whether it is shown or finished.
    pub fn playing(&self, entity: Entity) -> Option<&Playing> {
        self.manager.get(self.plays.get(&entity)?.handle?)
    }

    /// An entity's effect, to have it emit particles or to give it points. Its place and settings follow the entity.
    pub fn playing_mut(&mut self, entity: Entity) -> Option<&mut Playing> {
        self.manager.get_mut(self.plays.get(&entity)?.handle?)
    }

    /// The particles of an entity's effect, while it is shown.
    pub fn instance(&self, entity: Entity) -> Option<&Instance> {
        self.manager.instance(self.plays.get(&entity)?.handle?)
    }

    /// The manager, to list what it plays.
    pub fn manager(&self) -> &Manager {
        &self.manager
    }

    /// The manager, to set the particle budget, the quality or the game's colliders, or to shift the origin.
    pub fn manager_mut(&mut self) -> &mut Manager {
        &mut self.manager
    }

    /// The manager's layers for a camera that has these.
    pub(crate) fn camera_bit(&self, layers: &RenderLayers) -> u32 {
        self.camera_layers.iter().position(|known| known == layers).map_or(0, |index| 1 << index)
    }

    /// The manager's layers for an entity that has these.
    pub(crate) fn entity_bits(&self, layers: &RenderLayers) -> u32 {
        self.camera_layers.iter().enumerate().map(|(index, seen)| u32::from(seen.intersects(layers)) << index).sum()
    }

    /// Ends the plays that `keep` refuses.
    pub(crate) fn retain_plays(&mut self, mut keep: impl FnMut(Entity, &EntityPlay) -> bool) {
        self.plays.retain(|&entity, play| {
            let is_kept = keep(entity, play) && play.handle.is_none_or(|handle| self.manager.contains(handle));
            if let (false, Some(handle)) = (is_kept, play.handle) {
                self.manager.remove(handle);
                self.entities.remove(&handle);
            }
            is_kept
        });
    }
}

/// What the log calls an effect.
pub(crate) fn name_of(id: AssetId<Effect>, server: &AssetServer) -> String {
    server.get_path(id).map_or_else(|| id.to_string(), |path| path.to_string())
}

/// A file that fails to load again leaves its asset as it was, so the last good version plays on.
pub(crate) fn follow_assets(mut effects: ResMut<Effects>, assets: Res<Assets<Effect>>, server: Res<AssetServer>) {
    let Effects { manager, loaded, preloads, .. } = &mut *effects;
    for (id, effect) in assets.iter() {
        let latest = Arc::downgrade(effect.program());
        let known = loaded.entry(id).or_insert_with(|| Loaded { effect: effect.clone(), latest: latest.clone() });
        if !known.latest.ptr_eq(&latest) {
            known.latest = latest;
            match manager.replace(known.effect.program(), effect.program()) {
                Ok(()) => known.effect = effect.clone(),
                Err(cause) => error!("{} plays on as it was: {cause}", name_of(id, &server)),
            }
        }
    }
    loaded.retain(|&id, known| {
        let is_kept = assets.contains(id);
        if !is_kept {
            manager.unload(known.effect.program());
        }
        is_kept
    });
    preloads.retain(|(effect, count)| {
        let Some(known) = loaded.get(&effect.id()) else { return true };
        if let Err(cause) = manager.preload(known.effect.program(), *count) {
            error!("cannot preload {}: {cause}", name_of(effect.id(), &server));
        }
        false
    });
}
