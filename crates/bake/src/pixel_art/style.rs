//! From light to the pixels of pixel art: hard alpha, the palette, dithering and the outline.

use image::{Rgba, RgbaImage};
use motefx_effect::model::{BlendSpace, PixelArt, PixelOutline};

use super::palette::Palette;
use super::view::PixelView;
use crate::linear_image::srgb;

/// Bayer's order for the pixels of a square.
const DITHER_ORDER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// `light` is premultiplied, as a stage reads it back, and has a pixel for each of `view`'s.
pub(super) fn apply(
    light: &[[f32; 4]],
    view: &PixelView,
    space: BlendSpace,
    art: &PixelArt,
    palette: &mut Palette,
) -> RgbaImage {
    let ([width, height], corner) = (view.size(), view.corner());
    let mut image = RgbaImage::new(width, height);
    let mut solid = Vec::new();
    for (index, &pixel) in (0..).zip(light).filter(|(_, pixel)| **pixel != [0.0; 4]) {
        let (x, y) = (index % width, index / width);
        // The pattern starts at the origin, so it stays still as the view moves.
        let order = DITHER_ORDER[(corner.y + i64::from(y)) as usize % 4][(corner.x + i64::from(x)) as usize % 4];
        let level = (f32::from(order) + 0.5) / 16.0;
        let (color, strength) = color_and_strength(pixel, space, art.hard_alpha);
        let is_solid = strength + 1e-3 >= art.alpha_threshold + (level - art.alpha_threshold) * art.dither;
        let alpha = if art.hard_alpha { if is_solid { u8::MAX } else { 0 } } else { byte(strength) };
        if alpha > 0 {
            let found = palette.find(color.map(byte));
            let [red, green, blue] = if level < found.share * art.dither { found.second } else { found.nearest };
            image[(x, y)] = Rgba([red, green, blue, alpha]);
            solid.extend(is_solid.then_some((x, y)));
        }
    }
    if let Some(outline) = &art.outline {
        draw_outline(&mut image, &solid, outline, palette);
    }
    image
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// A pixel's sRGB colour, and how strongly it shows: by its alpha where it covers, and by its brightness where it adds
/// light. If it is to be solid, added light keeps the colour that it has over black, so a glow darkens to its edge.
fn color_and_strength([red, green, blue, alpha]: [f32; 4], space: BlendSpace, is_hard: bool) -> ([f32; 3], f32) {
    let encode_first = |light| if space == BlendSpace::Srgb { srgb(light) } else { light };
    let encode_last = |light| if space == BlendSpace::Srgb { light } else { srgb(light) };
    let blended = [red, green, blue].map(encode_first);
    let added = (1.0 - alpha) * encode_last((blended.into_iter().fold(0.0, f32::max) - alpha).max(0.0));
    let strength = (alpha + added).max(1e-6);
    let added_share = added / strength;
    let cover = (alpha + (1.0 - alpha) * added_share).max(1e-6);
    let dimming = if is_hard { 1.0 } else { 1.0 + (strength - 1.0) * added_share };
    (blended.map(|light| encode_last(light / cover) / dimming), strength)
}

fn draw_outline(image: &mut RgbaImage, solid: &[(u32, u32)], outline: &PixelOutline, palette: &mut Palette) {
    const NEIGHBOURS: [(i32, i32); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
    let [red, green, blue, _] = outline.color.0;
    let [red, green, blue] = palette.find([red, green, blue]).nearest;
    let place = |x: u32, y: u32| y as usize * image.width() as usize + x as usize;
    let mut is_solid = vec![false; place(0, image.height())];
    solid.iter().for_each(|&(x, y)| is_solid[place(x, y)] = true);
    let (width, height) = image.dimensions();
    for &(x, y) in solid {
        for (across, down) in &NEIGHBOURS[..if outline.corners { 8 } else { 4 }] {
            let (x, y) = (x.wrapping_add_signed(*across), y.wrapping_add_signed(*down));
            if x < width && y < height && !is_solid[y as usize * width as usize + x as usize] {
                image[(x, y)] = Rgba([red, green, blue, u8::MAX]);
            }
        }
    }
}
