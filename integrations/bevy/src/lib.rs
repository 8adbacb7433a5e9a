//! Plays MoteFX particle effects in Bevy.
//!
//! Add [`MoteFxPlugin`], load an export as an [`Effect`], and give an entity an [`EffectPlayer`]. Every 3D camera then
//! draws it in its transparent pass. The project's `docs/runtime-bevy.md` has the rest.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_motefx::{EffectPlayer, MoteFxPlugin, PlayEffect};
//!
//! App::new().add_plugins((DefaultPlugins, MoteFxPlugin::default())).add_systems(Startup, setup).run();
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.0, 5.0)));
//!     commands.spawn(EffectPlayer::new(assets.load("campfire.json")));
//!     commands.play_effect(assets.load("explosion.json"), Transform::from_xyz(2.0, 0.0, 0.0));
//! }
//! ```

mod asset;
mod effects;
mod events;
mod lights;
mod playback;
mod player;
mod render;
mod sheet;

use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::SimulationLightSystems;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuLimits;
pub use motefx_sim;

pub use crate::asset::Effect;
use crate::asset::{EXTENSIONS, EffectLoader};
pub use crate::effects::Effects;
pub use crate::events::{EffectCue, EffectFinished, ParticleEvent};
pub use crate::lights::EffectLight;
pub use crate::player::{EffectPlayer, ParameterValue, PlayEffect};

/// Loads, plays and draws effects. Add it after `DefaultPlugins`. With no renderer, effects still play and send events.
#[derive(Clone, Debug, Default)]
pub struct MoteFxPlugin {
    /// The most [`ParticleEvent`]s that each effect sends in a frame. At the default of 0 none are looked for.
    pub particle_events: usize,
}

/// The systems in `PostUpdate` that move the effects on and send their events.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoteFxSystems;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/runtime-bevy.md")]
struct Manual;

impl Plugin for MoteFxPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Effect>()
            .preregister_asset_loader::<EffectLoader>(EXTENSIONS)
            .register_type::<EffectPlayer>()
            .add_message::<EffectFinished>()
            .add_message::<EffectCue>()
            .add_message::<ParticleEvent>()
            .insert_resource(Effects::new(self.particle_events))
            .configure_sets(
                PostUpdate,
                MoteFxSystems
                    .after(TransformSystems::Propagate)
                    .after(VisibilitySystems::VisibilityPropagate)
                    .after(CameraUpdateSystems)
                    .before(SimulationLightSystems::UpdateLightFrusta)
                    .before(SimulationLightSystems::AssignLightsToClusters)
                    .before(VisibilitySystems::CalculateBounds),
            )
            .add_systems(
                PostUpdate,
                (
                    effects::follow_assets,
                    playback::follow_cameras,
                    playback::follow_players,
                    playback::advance,
                    lights::follow_lights,
                )
                    .chain()
                    .in_set(MoteFxSystems),
            );
        render::build(app);
    }

    fn finish(&self, app: &mut App) {
        let limits = app.world().get_resource::<RenderDevice>().map_or_else(WgpuLimits::default, RenderDevice::limits);
        app.register_asset_loader(EffectLoader::new(&limits));
    }
}
