//! Uploading each camera's draw list, and binding it.

use bevy::core_pipeline::core_3d::Transparent3d;
use bevy::core_pipeline::tonemapping::{Tonemapping, TonemappingLuts, get_lut_bindings};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{CachedTexture, FallbackImage, GpuImage, TextureCache};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget, ViewUniformOffset, ViewUniforms};
use bytemuck::cast_slice;

use super::pipeline::{records_layout, view_layout};
use super::scene::texture_for_copy;
use super::uniforms::{BATCH_BYTES, write_batches};
use super::{ViewDraws, Views};

/// What a camera keeps from frame to frame.
#[derive(Default)]
pub(super) struct Buffers {
    scene: Option<Buffer>,
    batches: Option<Buffer>,
    particles: Option<Buffer>,
    strip_points: Option<Buffer>,
    details: Option<Buffer>,
    sampler: Option<Sampler>,
    batch_bytes: Vec<u8>,
    pub(super) batch_offsets: Vec<u32>,
}

/// What a camera binds in this frame.
pub(super) struct Frame {
    pub(super) view: BindGroup,
    pub(super) view_offset: u32,
    pub(super) particles: BindGroup,
    pub(super) strip_points: BindGroup,
    pub(super) depth: CachedTexture,
    pub(super) color: CachedTexture,
}

/// The most bytes of each kind of record that a camera can bind.
pub(super) fn most_record_bytes(device: &RenderDevice) -> u64 {
    let limits = device.limits();
    limits.max_buffer_size.min(limits.max_storage_buffer_binding_size) & !15
}

pub(super) fn prepare_frames(
    mut views: ResMut<Views>,
    mut textures: ResMut<TextureCache>,
    cameras: Query<(&ExtractedView, &ViewTarget, &ViewDepthTexture, &ViewUniformOffset, Option<&Tonemapping>)>,
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
    (images, tables, fallback): (Res<RenderAssets<GpuImage>>, Res<TonemappingLuts>, Res<FallbackImage>),
    (view_uniforms, phases): (Res<ViewUniforms>, Res<ViewSortedRenderPhases<Transparent3d>>),
) {
    let most_bytes = most_record_bytes(&device);
    let upload = |buffer: &mut Option<Buffer>, bytes: &[u8], usage: BufferUsages| {
        let bytes = &bytes[..most_bytes.min(bytes.len() as u64) as usize];
        buffer.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = buffer.get_or_insert_with(|| {
            let size = (bytes.len() as u64).max(256).next_power_of_two().min(most_bytes);
            let usage = usage | BufferUsages::COPY_DST;
            device.create_buffer(&BufferDescriptor { label: Some("motefx"), size, usage, mapped_at_creation: false })
        });
        queue.write_buffer(buffer, 0, bytes);
        buffer.clone()
    };

    for (&entity, ViewDraws { data, uniform, buffers, copies, frame, .. }) in views.0.iter_mut() {
        *frame = None;
        let (Ok((view, target, depth, view_offset, tonemapping)), Some(bevy_view), false) =
            (cameras.get(entity), view_uniforms.uniforms.binding(), data.batches().is_empty())
        else {
            continue;
        };
        let Some(phase) = phases.get(&view.retained_view_entity) else { continue };
        copies.plan(phase, data);
        write_batches(data, &mut buffers.batch_bytes, &mut buffers.batch_offsets);
        let scene = upload(&mut buffers.scene, bytemuck::bytes_of(&*uniform), BufferUsages::UNIFORM);
        let batches = upload(&mut buffers.batches, &buffers.batch_bytes, BufferUsages::UNIFORM);
        let details = upload(&mut buffers.details, cast_slice(data.details()), BufferUsages::STORAGE);
        let layout = cache.get_bind_group_layout(&records_layout());
        let records = |buffer: &mut Option<Buffer>, bytes: &[u8]| {
            let records = upload(buffer, bytes, BufferUsages::STORAGE);
            let entries = BindGroupEntries::sequential((records.as_entire_binding(), details.as_entire_binding()));
            device.create_bind_group("motefx_records", &layout, &entries)
        };
        let particles = records(&mut buffers.particles, cast_slice(data.particles()));
        let strip_points = records(&mut buffers.strip_points, cast_slice(data.strip_points()));

        let states = || data.batches().iter().map(|batch| batch.layer().shader.variant.state());
        let (is_soft, distorts) =
            (states().any(|state| state.reads_scene_depth), states().any(|state| state.reads_scene_color));
        let depth = texture_for_copy(&depth.texture, is_soft, &device, &mut textures);
        let color = texture_for_copy(target.main_texture(), distorts, &device, &mut textures);
        let sampler = buffers.sampler.get_or_insert_with(|| {
            let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
            device.create_sampler(&SamplerDescriptor { mag_filter, min_filter, ..default() })
        });
        let tonemapping = tonemapping.unwrap_or(&Tonemapping::None);
        let (table, table_sampler) = get_lut_bindings(&images, &tables, tonemapping, &fallback);
        let entries = BindGroupEntries::sequential((
            scene.as_entire_binding(),
            BufferBinding { buffer: &batches, offset: 0, size: BufferSize::new(BATCH_BYTES as u64) },
            bevy_view,
            &depth.default_view,
            &color.default_view,
            &*sampler,
            table,
            table_sampler,
        ));
        let layout = cache.get_bind_group_layout(&view_layout(depth.texture.sample_count()));
        let view = device.create_bind_group("motefx_view", &layout, &entries);
        *frame = Some(Frame { view, view_offset: view_offset.offset, particles, strip_points, depth, color });
    }
}
