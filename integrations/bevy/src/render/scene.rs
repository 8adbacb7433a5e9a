//! Copies of the opaque scene's depth and colour, for soft and distorting particles. They are made only in the frames
//! that need them, and need nothing added to the camera.

use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Texture, TextureDescriptor, TextureDimension, TextureUsages};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::render::view::{ViewDepthTexture, ViewTarget};

use super::Views;

/// Where one of a camera's textures is copied to.
pub(super) struct SceneCopy {
    pub(super) cached: CachedTexture,
    is_needed: bool,
}

impl SceneCopy {
    /// One that is not needed is a single texel, to have something to bind.
    pub(super) fn new(source: &Texture, is_needed: bool, device: &RenderDevice, cache: &mut TextureCache) -> Self {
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
        Self { cached: cache.get(device, descriptor), is_needed }
    }
}

pub(super) fn allow_depth_copies(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        camera.depth_texture_usages.0 |= TextureUsages::COPY_SRC.bits();
    }
}

pub(super) fn copy(view: ViewQuery<(&ViewTarget, &ViewDepthTexture)>, views: Res<Views>, mut context: RenderContext) {
    let Some(frame) = views.0.get(&view.entity()).and_then(|draws| draws.frame.as_ref()) else { return };
    let (target, depth) = view.into_inner();
    for (source, copy) in [(&depth.texture, &frame.depth), (target.main_texture(), &frame.color)] {
        if copy.is_needed {
            let destination = copy.cached.texture.as_image_copy();
            context.command_encoder().copy_texture_to_texture(source.as_image_copy(), destination, source.size());
        }
    }
}
