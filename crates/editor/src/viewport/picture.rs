//! Shows the preview's pictures as an egui texture.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Painter, Rect, TextureId, pos2, vec2};
use wgpu::{FilterMode, TextureView};

pub struct PictureTexture {
    gpu: RenderState,
    /// Holding the texture keeps the preview from drawing on it.
    shown: Option<(TextureId, Arc<TextureView>)>,
    /// How many pictures it has been given.
    pub pictures: u64,
}

impl PictureTexture {
    pub fn new(gpu: &RenderState) -> Self {
        Self { gpu: gpu.clone(), shown: None, pictures: 0 }
    }

    /// Another, on the same device.
    pub fn beside(other: &Self) -> Self {
        Self::new(&other.gpu)
    }

    /// A picture from before a resize is scaled to the height of `rect`, as the camera's view is.
    pub fn paint(&mut self, painter: &Painter, rect: Rect, view: &Arc<TextureView>) {
        let RenderState { device, renderer, .. } = &self.gpu;
        let id = match &self.shown {
            Some((id, shown)) if Arc::ptr_eq(shown, view) => *id,
            Some((id, _)) => {
                self.pictures += 1;
                renderer.write().update_egui_texture_from_wgpu_texture(device, view, FilterMode::Nearest, *id);
                *id
            }
            None => {
                self.pictures += 1;
                renderer.write().register_native_texture(device, view, FilterMode::Nearest)
            }
        };
        self.shown = Some((id, view.clone()));
        let aspect = view.texture().width() as f32 / view.texture().height() as f32;
        let place = Rect::from_center_size(rect.center(), vec2(rect.height() * aspect, rect.height()));
        painter.image(id, place, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}

impl Drop for PictureTexture {
    fn drop(&mut self) {
        self.shown.iter().for_each(|(id, _)| self.gpu.renderer.write().free_texture(id));
    }
}
