//! Effects' lights as Bevy's own, so that they light the game's scene.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::prelude::*;
use motefx_sim::{Light, View};

use crate::Effects;

/// Marks a `PointLight` that the plug-in has spawned to show one of the effects' lights.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectLight;

/// Shows the lights that matter most to the first camera.
pub(crate) fn follow_lights(
    mut commands: Commands,
    effects: Res<Effects>,
    cameras: Query<(&Camera, &GlobalTransform, Option<&Exposure>), (With<Camera3d>, Without<EffectLight>)>,
    mut pool: Query<(Entity, &mut PointLight, &mut Transform, &mut GlobalTransform), With<EffectLight>>,
    mut lights: Local<Vec<Light>>,
) {
    lights.clear();
    let camera = cameras.iter().filter(|(camera, ..)| camera.is_active).min_by_key(|(camera, ..)| camera.order);
    if let Some((_, place, _)) = camera {
        let view = View::new(place.translation().into(), place.forward().as_vec3().into());
        for instance in effects.manager.shown(u32::MAX).filter(|instance| instance.program().has_lights()) {
            instance.each_light(&mut |light| lights.push(light));
        }
        Light::sort(&mut lights, &view);
        lights.truncate(effects.most_lights);
    }
    // A white matt surface a metre away then shows the light's intensity, as it does in the editor.
    let lumens = 4.0 * PI * PI / camera.and_then(|(.., exposure)| exposure.copied()).unwrap_or_default().exposure();
    let mut wanted = lights.iter().map(|light| {
        let color = LinearRgba::from_f32_array_no_alpha(light.color).into();
        let point = PointLight { color, intensity: light.intensity * lumens, range: light.range, ..default() };
        (point, Transform::from_translation(light.position.into()))
    });
    for (entity, mut light, mut place, mut global) in &mut pool {
        match wanted.next() {
            Some((point, at)) => (*light, *place, *global) = (point, at, at.into()),
            None => commands.entity(entity).try_despawn(),
        }
    }
    for (point, at) in wanted {
        // Transforms and visibility have been propagated already, and a flash may last only this frame.
        commands.spawn((EffectLight, point, at, GlobalTransform::from(at), InheritedVisibility::VISIBLE));
    }
}
