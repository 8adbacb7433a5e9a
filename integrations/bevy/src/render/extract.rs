//! Filling each camera's draw list, and noting its matrices, light and fog.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::log::error_once;
use bevy::pbr::DistanceFog;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::RetainedViewEntity;
use motefx_sim::View;

use super::draw::batch_number;
use super::uniforms::{Fog, Scene};
use super::{ViewDraws, Views};
use crate::Effects;

/// The manager stays in the main world, so the lists are filled before Bevy queues this frame's translucent things.
/// Batches are split where those were in the last frame, and Bevy then sorts them against where they are now.
pub(super) fn fill_draw_lists(
    mut views: ResMut<Views>,
    phases: Res<ViewSortedRenderPhases<Transparent3d>>,
    effects: Extract<Res<Effects>>,
    cameras: Extract<
        Query<
            (
                (Entity, RenderEntity, &Camera, &GlobalTransform),
                (Option<&RenderLayers>, Option<&Exposure>, Option<&AmbientLight>, Option<&DistanceFog>),
            ),
            With<Camera3d>,
        >,
    >,
    lights: Extract<Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility, Option<&RenderLayers>)>>,
    global_ambient: Extract<Option<Res<GlobalAmbientLight>>>,
    mut active: Local<Vec<Entity>>,
    mut others: Local<Vec<f32>>,
) {
    active.clear();
    for ((entity, render_entity, camera, transform), (layers, exposure, ambient, fog)) in cameras.iter() {
        let Some(size) = camera.physical_viewport_size().filter(|_| camera.is_active) else { continue };
        active.push(render_entity);
        let ViewDraws { data, uniform, scale: depth_scale, .. } = views.0.entry(render_entity).or_default();
        let (layers, is_perspective) = (layers.unwrap_or_default(), camera.clip_from_view().w_axis.w == 0.0);
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        let forward = rotation * Vec3::NEG_Z;
        *depth_scale = scale.z;

        others.clear();
        let phase = phases.get(&RetainedViewEntity::new(entity.into(), None, 0));
        for item in phase.iter().flat_map(|phase| phase.items.values()).filter(|item| batch_number(item).is_none()) {
            if let TransparentSortingInfo3d::Sorted { mesh_center, depth_bias } = item.sorting_info {
                others.push((mesh_center - position).dot(forward) - depth_bias * scale.z);
            }
        }
        let mut view = View::new(position.into(), forward.into());
        view.perspective = Some(is_perspective);
        // The shaders read the scroll that this puts in the records.
        data.set_particle_scroll(true);
        data.fill_around(effects.manager.shown(effects.camera_bit(layers)), &view, &others);
        if let Some(cause) = data.failure() {
            error_once!("cannot draw the effects: {cause}");
        }

        let exposure = exposure.copied().unwrap_or_default().exposure();
        let exposed = |color: Color, strength: f32| (color.to_linear().to_vec4() * strength * exposure).to_array();
        let lit =
            lights.iter().filter(|(.., visibility, on)| visibility.get() && on.unwrap_or_default().intersects(layers));
        let sun = lit.max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance));
        let toward_sun = sun.map_or(Vec3::Y, |(_, transform, ..)| *transform.back());
        let global_ambient = global_ambient.as_ref().map(|light| exposed(light.color, light.brightness));
        // The shaders take a view that does not scale, so the camera's scale goes into the projection.
        let rescale = Mat4::from_scale(scale.recip()) * if is_perspective { scale.z } else { 1.0 };
        *uniform = Scene {
            view_from_world: Mat4::from_rotation_translation(rotation, position).inverse().to_cols_array(),
            clip_from_view: (camera.clip_from_view() * rescale).to_cols_array(),
            size: size.as_vec2().into(),
            pixel_scale: camera.target_scaling_factor().unwrap_or(1.0),
            perspective: is_perspective.into(),
            light_direction: (rotation.inverse() * toward_sun).extend(0.0).into(),
            // A white particle that faces the light is then as bright as a white matt surface.
            light_color: sun.map(|(light, ..)| exposed(light.color, light.illuminance / PI)).unwrap_or_default(),
            ambient: ambient.map(|light| exposed(light.color, light.brightness)).or(global_ambient).unwrap_or_default(),
            fog: fog.map(Fog::new).unwrap_or_default(),
        };
    }
    views.0.retain(|entity, _| active.contains(entity));
}
