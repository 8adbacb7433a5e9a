//! Each batch as an item of Bevy's transparent phase.

use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::entity::EntityGeneration;
use bevy::log::error_once;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctions, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::{
    IndexFormat, PipelineCache, SpecializedRenderPipelines, TextureFormatFeatureFlags, TextureUsages,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::{ExtractedView, ViewTarget};
use motefx_sim::{Batch, Geometry, Particle};

use super::Views;
use super::materials::Materials;
use super::pipeline::{Particles, Target};
use super::prepare::most_record_bytes;
use super::scene::MOST_COPIES;

/// Bevy knows an item by an entity, but a batch is of many. An item's index is twice its batch's number, plus its
/// pass. It has this generation, so that Bevy does not take it for a mesh.
const BATCH_GENERATION: EntityGeneration = EntityGeneration::FIRST.after_versions(u32::MAX);

/// The place in its camera's list of the batch that an item draws, unless it is one of Bevy's own.
pub(super) fn batch_number(item: &Transparent3d) -> Option<usize> {
    (item.entity.0.generation() == BATCH_GENERATION).then(|| item.entity.0.index_u32() as usize / 2)
}

pub(super) fn queue(
    mut views: ResMut<Views>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
    mut pipelines: ResMut<SpecializedRenderPipelines<Particles>>,
    cameras: Query<(&ExtractedCamera, &ExtractedView, &ViewTarget, &Msaa, Option<&Tonemapping>)>,
    unsorted: Query<(), With<OrderIndependentTransparencySettings>>,
    functions: Res<DrawFunctions<Transparent3d>>,
    materials: Res<Materials>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
) {
    let (draw_function, most_bytes) = (functions.read().id::<DrawBatch>(), most_record_bytes(&device));
    for (&entity, draws) in views.0.iter_mut() {
        let Ok((camera, view, view_target, msaa, tonemapping)) = cameras.get(entity) else { continue };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let needs = TextureFormatFeatureFlags::BLENDABLE | TextureFormatFeatureFlags::FILTERABLE;
        if !view.target_format.guaranteed_format_features(device.features()).flags.contains(needs) {
            draws.data.retain(|_| false);
            continue;
        }
        let target = Target {
            format: view.target_format,
            samples: msaa.samples(),
            tonemapping: tonemapping.copied().filter(|_| !camera.hdr),
            is_foggy: draws.uniform.fog.is_visible(),
            is_mirrored: view.invert_culling,
        };
        // Pipelines compile in the background, so a short effect would be over if they waited for it to play.
        for shader in materials.shaders() {
            for &pass in shader.passes(target) {
                pipelines.specialize(&cache, &Particles, (shader.clone(), target, pass));
            }
        }

        let can_copy_color = view_target.main_texture().usage().contains(TextureUsages::COPY_SRC);
        draws.data.retain(|batch| (can_copy_color || !distorts(batch)) && fits(batch, most_bytes));
        // With order-independent transparency, only Bevy knows when its phase may be drawn.
        draws.copies.most = if unsorted.contains(entity) { 0 } else { MOST_COPIES };
        let mut distortions_left = draws.data.batches().iter().filter(|batch| distorts(batch)).count();
        for (batch, number) in draws.data.batches().iter().zip(0..) {
            // The nearest distortions each get a copy of what is behind them. The others share one that holds nothing
            // translucent, so they go first. Bevy's sort is stable.
            let goes_first = distorts(batch) && distortions_left > draws.copies.most;
            distortions_left -= usize::from(distorts(batch));
            let Some(material) = materials.of(batch) else { continue };
            let distance = if goes_first { f32::MIN } else { -batch.depth / draws.scale };
            let mesh_center = view.world_from_view.translation();
            for (&pass, item) in
                material.shader.passes(target).iter().zip((2 * number..).map_while(Entity::from_raw_u32))
            {
                let entity = Entity::from_index_and_generation(item.index(), BATCH_GENERATION);
                phase.add_transient(Transparent3d {
                    sorting_info: TransparentSortingInfo3d::Sorted { mesh_center, depth_bias: distance },
                    distance,
                    pipeline: pipelines.specialize(&cache, &Particles, (material.shader.clone(), target, pass)),
                    entity: (entity, entity.into()),
                    draw_function,
                    batch_range: 0..1,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: true,
                });
            }
        }
    }
}

fn distorts(batch: &Batch) -> bool {
    batch.layer().shader.variant.state().reads_scene_color
}

fn fits(batch: &Batch, most_bytes: u64) -> bool {
    // Details and strip points are of a particle's size.
    let most = most_bytes / size_of::<Particle>() as u64;
    let details = batch.records.len() * batch.layer().shader.variant.details_per_record();
    let fits = u64::from(batch.records.end).max(u64::from(batch.first_detail.unwrap_or(0)) + details as u64) <= most;
    if !fits {
        error_once!("this device draws at most {most} particles for a camera, and emitters past that are left out");
    }
    fits
}

pub(super) struct DrawBatch;

impl Draw<Transparent3d> for DrawBatch {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &Transparent3d,
    ) -> Result<(), DrawError> {
        let draws = world.resource::<Views>().0.get(&view).ok_or(DrawError::ViewEntityNotFound)?;
        let (Some(frame), Some(number)) = (&draws.frame, batch_number(item)) else { return Ok(()) };
        let Some(batch) = draws.data.batches().get(number) else { return Ok(()) };
        let pipeline = world.resource::<PipelineCache>().get_render_pipeline(item.pipeline);
        let (Some(pipeline), Some(material)) = (pipeline, world.resource::<Materials>().of(batch)) else {
            return Ok(());
        };
        let is_strip = matches!(batch.layer().geometry, Geometry::Strip { .. });
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &frame.view, &[draws.buffers.batch_offsets[number], frame.view_offset]);
        pass.set_bind_group(1, &material.textures, &[]);
        pass.set_bind_group(2, if is_strip { &frame.strip_points } else { &frame.particles }, &[]);
        pass.set_vertex_buffer(0, material.vertices.slice(..));
        pass.set_index_buffer(material.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..material.index_count, 0, 0..batch.records.len() as u32);
        Ok(())
    }
}
