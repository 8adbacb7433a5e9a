//! Frames pixel art. Its scale is set, so it is the frame that is fitted, and not the zoom.

use glam::{I64Vec2, UVec2};
use motefx_effect::model::Camera;

use super::enclosing_camera;
use super::fit::measure;
use crate::frame_renderer::{FrameOptions, FrameRenderer};
use crate::linear_image::Extent;
use crate::pixel_art::PixelView;
use crate::progress::Progress;
use crate::{Error, Settings, messages};

/// The sides of the square that the effect is looked for in, and the longest that a fitted frame has.
const SEARCHED_SIDES: [u32; 2] = [32, 2048];
/// Clear pixels round all that shows.
const MARGIN: i64 = 1;

/// The view that is centred where `camera` is. A fitted side is as long as that camera's view is high.
pub(crate) fn fixed_pixels(camera: &Camera, settings: &Settings, pixels_per_metre: f32) -> PixelView {
    let height = (PixelView::height_of(camera, pixels_per_metre).round() as u32).clamp(1, SEARCHED_SIDES[1]);
    PixelView::exact(camera, chosen_size(settings, [height; 2]), pixels_per_metre)
}

/// The view that is centred on all that shows at these times, and a warning if that does not fit in it.
pub(crate) fn fit_pixels(
    renderer: &mut FrameRenderer,
    (settings, pixels_per_metre): (&Settings, f32),
    options: &FrameOptions,
    times: &[f64],
    progress: &mut Progress<'_>,
) -> Result<(PixelView, Option<String>), Error> {
    let [least, most] = SEARCHED_SIDES;
    let enclosing = enclosing_camera(renderer, times, [1, 1], progress)?;
    let mut side = (PixelView::height_of(&enclosing, pixels_per_metre) as u32).saturating_add(8).clamp(least, most);
    let (searched, extent) = loop {
        let view = PixelView::exact(&enclosing, [side; 2], pixels_per_metre);
        let probe = FrameOptions { size: [side; 2], background: None, ..*options };
        let seen = measure(renderer, &view.camera(), &probe, times, progress)?;
        let extent = seen.into_iter().map(|(_, extent)| extent).reduce(Extent::union);
        // Bounds know nothing of what is sized in pixels.
        if side == most || !extent.is_some_and(Extent::touches_edge) {
            break (view, extent);
        }
        side = (side * 2).min(most);
    };
    let pixels = |extent: Extent| [extent.min, extent.max].map(|place| (place * side as f32).round().as_i64vec2());
    let [min, max] = extent.map_or([I64Vec2::splat(i64::from(side / 2)); 2], pixels);
    let size = chosen_size(settings, (max - min + 2 * MARGIN).as_uvec2().into());
    let (needed, room) = (max - min, UVec2::from(size).as_i64vec2());
    let is_cropped = needed.cmpgt(room).any() || extent.is_some_and(Extent::touches_edge);
    let warning = is_cropped.then(|| messages::pixels_cropped(needed.as_uvec2().into(), size, pixels_per_metre));
    Ok((searched.part(min + (needed - room).div_euclid(I64Vec2::splat(2)), size), warning))
}

fn chosen_size(settings: &Settings, fitted: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| if settings.fitted_sides[axis] { fitted[axis] } else { settings.size[axis] })
}
