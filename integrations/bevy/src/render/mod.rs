//! Drawing the manager's draw list in each 3D camera's transparent pass.

mod draw;
mod extract;
mod materials;
mod pipeline;
mod prepare;
mod scene;
mod uniforms;

use bevy::core_pipeline::core_3d::{Transparent3d, extract_core_3d_camera_phases, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::pbr::main_transmissive_pass_3d;
use bevy::prelude::*;
use bevy::render::render_phase::DrawFunctions;
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{ExtractSchedule, GpuResourceAppExt, Render, RenderApp, RenderSystems};
use motefx_sim::DrawData;

use crate::MoteFxSystems;

/// What each camera draws, by its entity in the render world.
#[derive(Resource, Default)]
struct Views(EntityHashMap<ViewDraws>);

#[derive(Default)]
struct ViewDraws {
    data: DrawData,
    uniform: uniforms::Scene,
    /// The camera's scale along its Z, which Bevy's sorting distances are divided by.
    scale: f32,
    buffers: prepare::Buffers,
    copies: scene::Copies,
    /// There is none while it has nothing to draw.
    frame: Option<prepare::Frame>,
}

pub(crate) fn build(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let Some(functions) = render_app.world().get_resource::<DrawFunctions<Transparent3d>>() else { return };
    functions.write().add(draw::DrawBatch);
    render_app
        .init_gpu_resource::<Views>()
        .init_gpu_resource::<materials::Materials>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipeline::Particles>>()
        .add_systems(
            ExtractSchedule,
            (materials::extract, extract::fill_draw_lists.before(extract_core_3d_camera_phases)),
        )
        .add_systems(
            Render,
            (
                materials::prepare.in_set(RenderSystems::PrepareAssets),
                scene::allow_depth_copies.in_set(RenderSystems::PrepareViews),
                draw::queue.in_set(RenderSystems::Queue),
                prepare::prepare_frames.in_set(RenderSystems::PrepareBindGroups),
            ),
        )
        .add_systems(
            Core3d,
            (
                (scene::draw_and_copy, scene::skip_drawn)
                    .chain()
                    .after(main_transmissive_pass_3d)
                    .before(main_transparent_pass_3d),
                scene::restore_skipped.after(main_transparent_pass_3d),
            )
                .in_set(Core3dSystems::MainPass),
        );
    app.init_resource::<pipeline::Shaders>().add_systems(PostUpdate, pipeline::add_shaders.after(MoteFxSystems));
}
