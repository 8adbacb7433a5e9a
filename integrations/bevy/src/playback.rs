//! Each frame's work in the main world: telling the manager of cameras and players, and moving it on.

use std::sync::{Arc, Weak};

use bevy::camera::visibility::RenderLayers;
use bevy::log::error_once;
use bevy::prelude::*;
use motefx_sim::{ManagerEvent, Play, Playing, Viewer};

use crate::effects::{EntityPlay, name_of};
use crate::{EffectCue, EffectFinished, EffectPlayer, Effects, ParticleEvent};

pub(crate) fn follow_cameras(
    mut effects: ResMut<Effects>,
    cameras: Query<(&Camera, &GlobalTransform, Option<&RenderLayers>), With<Camera3d>>,
) {
    effects.viewers.clear();
    effects.camera_layers.clear();
    for (camera, transform, layers) in cameras.iter().filter(|(camera, ..)| camera.is_active) {
        let layers = layers.unwrap_or_default();
        if !effects.camera_layers.contains(layers) {
            if effects.camera_layers.len() == u32::BITS as usize {
                error_once!("the cameras have over 32 different RenderLayers, and those past that draw no effects");
                continue;
            }
            effects.camera_layers.push(layers.clone());
        }
        let clip_from_world = camera.clip_from_view() * Mat4::from(transform.affine().inverse());
        let viewer = Viewer::new(transform.translation().into(), clip_from_world.to_cols_array_2d());
        let viewer = viewer.with_layers(effects.camera_bit(layers));
        effects.viewers.push(viewer);
    }
}

pub(crate) fn follow_players(
    mut commands: Commands,
    mut effects: ResMut<Effects>,
    mut players: Query<(Entity, &mut EffectPlayer, Ref<GlobalTransform>, &InheritedVisibility, Option<&RenderLayers>)>,
    server: Res<AssetServer>,
) {
    let effects = &mut *effects;
    effects
        .retain_plays(|entity, play| players.get(entity).is_ok_and(|(_, player, ..)| player.effect.id() == play.asset));

    for (entity, mut player, transform, visibility, layers) in &mut players {
        // Taking its requests is no change that the game made.
        let player = player.bypass_change_detection();
        let (asset, layers) = (player.effect.id(), effects.entity_bits(layers.unwrap_or_default()));
        let Some(program) = effects.loaded.get(&asset).map(|loaded| loaded.effect.program()) else {
            if player.one_shot && server.load_state(asset).is_failed() {
                commands.entity(entity).try_despawn();
            }
            continue;
        };
        let unstarted = || EntityPlay { asset, program: Weak::new(), handle: None, is_placed: false };
        let play = effects.plays.entry(entity).or_insert_with(unstarted);

        if play.program.as_ptr() != Arc::as_ptr(program) {
            play.program = Arc::downgrade(program);
            player.parameters.iter_mut().for_each(|parameter| parameter.is_applied = false);
            if play.handle.is_none() {
                let started = effects.manager.play(program, &first_settings(player, &transform));
                play.handle =
                    started.inspect_err(|cause| error!("cannot play {}: {cause}", name_of(asset, &server))).ok();
                effects.entities.extend(play.handle.map(|handle| (handle, entity)));
            }
        }
        let Some(playing) = play.handle.and_then(|handle| effects.manager.get_mut(handle)) else {
            if player.one_shot {
                commands.entity(entity).try_despawn();
            }
            continue;
        };

        let matrix = transform.to_matrix().to_cols_array();
        if player.requests.teleport || !play.is_placed {
            play.is_placed = playing.teleport_matrix(matrix).is_ok();
        } else if transform.is_changed() {
            play.is_placed = playing.set_matrix(matrix).is_ok();
        }
        // Scaling to nothing hides it, as it does a mesh.
        playing.set_layers(if visibility.get() && play.is_placed { layers } else { 0 });
        for parameter in player.parameters.iter_mut().filter(|parameter| !parameter.is_applied) {
            parameter.is_applied = true;
            if let Err(cause) = playing.set_parameter(&parameter.name, parameter.value.numbers()) {
                error!("cannot set {:?} of {}: {cause}", parameter.name, name_of(asset, &server));
            }
        }
        steer(playing, player);
        if player.one_shot && program.end_time().is_none() && playing.time() >= program.duration() {
            playing.stop();
        }
    }
}

fn first_settings(player: &EffectPlayer, transform: &GlobalTransform) -> Play {
    let position = Some(transform.translation()).filter(|position| position.is_finite()).unwrap_or_default();
    let mut play = Play::at(motefx_sim::Transform::at(position.into()));
    (play.seed, play.keep) = (player.seed, true);
    play
}

fn steer(playing: &mut Playing, player: &mut EffectPlayer) {
    playing.set_paused(player.paused);
    playing.set_speed(player.speed);
    playing.set_priority(player.priority);
    playing.set_max_distance(player.max_distance);
    if let Some(seed) = player.seed.filter(|&seed| Some(seed) != playing.settings().seed) {
        playing.set_seed(seed);
    }
    let requests = std::mem::take(&mut player.requests);
    if requests.restart {
        playing.restart();
    }
    if let Some(seconds) = requests.seek {
        playing.seek(seconds);
    }
    if requests.stop {
        playing.stop();
    }
}

pub(crate) fn advance(
    mut commands: Commands,
    mut effects: ResMut<Effects>,
    mut finished: MessageWriter<EffectFinished>,
    mut cues: MessageWriter<EffectCue>,
    mut particles: MessageWriter<ParticleEvent>,
    players: Query<&EffectPlayer>,
    server: Res<AssetServer>,
    time: Res<Time>,
) {
    let Effects { manager, viewers, entities, .. } = &mut *effects;
    manager.update(time.delta_secs_f64(), viewers);
    for (handle, cue) in manager.cues() {
        let Some(&entity) = entities.get(handle) else { continue };
        let cue = EffectCue { entity, name: cue.name.clone() };
        cues.write(cue.clone());
        commands.trigger(cue);
    }
    for event in manager.events() {
        let (ManagerEvent::Finished(handle) | ManagerEvent::Particle(handle, _) | ManagerEvent::Refused(handle, _)) =
            event;
        let Some(&entity) = entities.get(handle) else { continue };
        let Ok(player) = players.get(entity) else { continue };
        match event {
            ManagerEvent::Finished(_) => {
                finished.write(EffectFinished { entity });
                commands.trigger(EffectFinished { entity });
                if player.one_shot {
                    commands.entity(entity).try_despawn();
                }
            }
            ManagerEvent::Particle(_, event) => {
                particles.write(ParticleEvent::new(entity, event));
            }
            ManagerEvent::Refused(_, cause) => error!("{}: {cause}", name_of(player.effect.id(), &server)),
        }
    }
}
