//! Copies of the scene's depth and colour, for soft and distorting particles. They are made only in the frames that
//! need them, and need nothing added to the camera.
//!
//! A texture cannot be copied within a pass. So the transparent phase is drawn here as far as its last copy, and Bevy's
//! own pass draws the rest.

use std::ops::Range;

use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::core_pipeline::core_3d::Transparent3d;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{SortedRenderPhase, ViewSortedRenderPhases};
use bevy::render::render_resource::{
    Extent3d, RenderPassDescriptor, StoreOp, Texture, TextureDescriptor, TextureDimension, TextureUsages,
};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use motefx_sim::DrawData;

use super::Views;
use super::draw::batch_number;

/// The most times that each texture is copied again within a camera's transparent phase.
pub(super) const MOST_COPIES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Copied {
    Depth,
    Color,
}

/// When a camera's textures are copied in this frame.
#[derive(Default)]
pub(super) struct Copies {
    /// The most that may come after the phase's start, of each texture.
    pub(super) most: usize,
    /// Each comes before the item at this place, and they are in order.
    places: Vec<(usize, Copied)>,
    /// The instances of the items before the last copy, while Bevy's pass is to skip them.
    skipped: Vec<Range<u32>>,
}

impl Copies {
    pub(super) fn plan(&mut self, phase: &SortedRenderPhase<Transparent3d>, data: &DrawData) {
        self.places.clear();
        let (mut depth_changed_at, mut depth_copies, mut color_changed) = (Some(0), 0, true);
        for (place, item) in phase.items.values().enumerate() {
            let batch = batch_number(item).and_then(|number| data.batches().get(number));
            let Some(state) = batch.map(|batch| batch.layer().shader.variant.state()) else {
                color_changed = true;
                continue;
            };
            if let Some(changed_at) = depth_changed_at.take_if(|_| state.reads_scene_depth) {
                self.places.push((changed_at, Copied::Depth));
                depth_copies += usize::from(changed_at > 0);
            }
            if state.reads_scene_color && color_changed {
                self.places.push((place, Copied::Color));
            }
            color_changed = !state.reads_scene_color;
            if state.writes_depth && depth_copies < self.most {
                depth_changed_at = Some(place + 1);
            }
        }
        self.places.sort_by_key(|&(place, _)| place);
    }
}

/// Where one of a camera's textures is copied to. One that is not needed is a single texel, to have something to bind.
pub(super) fn texture_for_copy(
    source: &Texture,
    is_needed: bool,
    device: &RenderDevice,
    cache: &mut TextureCache,
) -> CachedTexture {
    let descriptor = TextureDescriptor {
        label: Some("motefx_scene_copy"),
        size: if is_needed { source.size() } else { Extent3d::default() },
        mip_level_count: 1,
        sample_count: source.sample_count(),
        dimension: TextureDimension::D2,
        format: source.format(),
        usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    cache.get(device, descriptor)
}

pub(super) fn allow_depth_copies(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= TextureUsages::COPY_SRC.bits();
    }
}

pub(super) fn draw_and_copy(
    world: &World,
    view: ViewQuery<(
        (&ExtractedCamera, &ExtractedView, Option<&MainPassResolutionOverride>),
        (&ViewTarget, &ViewDepthTexture),
    )>,
    (views, phases): (Res<Views>, Res<ViewSortedRenderPhases<Transparent3d>>),
    mut context: RenderContext,
) {
    let entity = view.entity();
    let ((camera, view, resolution), (target, depth)) = view.into_inner();
    let (Some(draws), Some(phase)) = (views.0.get(&entity), phases.get(&view.retained_view_entity)) else { return };
    let (Some(frame), mut drawn) = (&draws.frame, 0) else { return };
    for &(place, copied) in &draws.copies.places {
        if drawn < place {
            let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                label: Some("motefx_transparent_pass"),
                color_attachments: &[Some(target.get_color_attachment())],
                depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
                ..default()
            });
            if let Some(viewport) = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution) {
                pass.set_camera_viewport(&viewport);
            }
            if let Err(cause) = phase.render_range(&mut pass, world, entity, drawn..place) {
                error!("cannot draw the transparent phase: {cause}");
            }
            drawn = place;
        }
        let (source, copy) = match copied {
            Copied::Depth => (&depth.texture, &frame.depth.texture),
            Copied::Color => (target.main_texture(), &frame.color.texture),
        };
        context.command_encoder().copy_texture_to_texture(source.as_image_copy(), copy.as_image_copy(), source.size());
    }
}

/// Takes the instances from the items that are drawn already, so that Bevy skips them.
pub(super) fn skip_drawn(
    view: ViewQuery<&ExtractedView>,
    mut views: ResMut<Views>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    let Some(draws) = views.0.get_mut(&view.entity()).filter(|draws| draws.frame.is_some()) else { return };
    let Some(phase) = phases.get_mut(&view.into_inner().retained_view_entity) else { return };
    let drawn = phase.items.values_mut().take(draws.copies.places.last().map_or(0, |&(place, _)| place));
    draws.copies.skipped.extend(drawn.map(|item| std::mem::take(&mut item.batch_range)));
}

/// Gives them back, since Bevy keeps its items from frame to frame.
pub(super) fn restore_skipped(
    view: ViewQuery<&ExtractedView>,
    mut views: ResMut<Views>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    let Some(draws) = views.0.get_mut(&view.entity()) else { return };
    let Some(phase) = phases.get_mut(&view.into_inner().retained_view_entity) else { return };
    for (item, instances) in phase.items.values_mut().zip(draws.copies.skipped.drain(..)) {
        item.batch_range = instances;
    }
}
