//! Decoding, filtering and flipbooks.

use image::ImageFormat;
use motefx_effect::Asset;
use motefx_render::Stage;
use serde_json::json;

use crate::support::*;

fn textured(texture: Asset) -> Shot {
    Shot::single(json!({ "name": "Sparks" }), json!({})).texture(texture)
}

#[test]
fn png_of_any_depth_jpeg_and_tga_all_load() {
    let rgb = image::RgbImage::from_pixel(8, 8, image::Rgb([150; 3]));
    let files = [
        encoded(image::GrayImage::from_pixel(3, 5, image::Luma([150])), ImageFormat::Png),
        encoded(
            image::ImageBuffer::from_pixel(4, 4, image::Rgba([150u16 * 257, 150 * 257, 150 * 257, 65535])),
            ImageFormat::Png,
        ),
        encoded(rgb.clone(), ImageFormat::Jpeg),
        encoded(rgb, ImageFormat::Tga),
    ];
    for file in files {
        let picture = textured(file).draw();
        assert_near(picture.middle(), [linear(150); 3]);
        assert!(picture.warnings.is_empty());
    }
}

#[test]
fn a_texture_that_cannot_be_used_shows_as_a_chequer_with_a_warning() {
    let Asset::Image(whole) = quarters() else { unreachable!() };
    let cases = [
        (Asset::Image(whole[..whole.len() / 2].into()), "damaged"),
        (Asset::Image(b"not an image".as_slice().into()), "PNG, JPEG or TGA"),
        (png(8193, 1, |_, _| [255; 4]), "8192"),
        (Asset::File("lost.png".into()), "lost.png"),
    ];
    for (texture, cause) in cases {
        let picture = textured(texture).draw();
        assert_near(picture.at(20, 20), [1.0, 0.0, 1.0]);
        let [warning] = &picture.warnings[..] else { panic!("{:?}", picture.warnings) };
        assert!(warning.contains("Sparks") && warning.contains(cause), "{warning}");
    }
}

#[test]
fn a_host_supplies_and_replaces_pixels() {
    let asset = Asset::File("supplied.png".into());
    let shot = textured(asset.clone());
    let data = shot.data();
    assert_eq!(shot.draw_data(&data).warnings.len(), 1);
    for (texel, expected) in [([255, 0, 0, 255], RED), ([0, 0, 255, 255], BLUE)] {
        stage().renderer().supply_texture(&asset, [1, 1], &texel).unwrap();
        let picture = shot.draw_data(&data);
        assert_eq!((picture.middle(), picture.warnings.len()), (expected, 0));
    }
    let error = stage().renderer().supply_texture(&asset, [2, 2], &[0; 4]).unwrap_err();
    assert!(error.to_string().contains("16 bytes"), "{error}");
}

#[test]
fn mipmaps_average_in_linear_light_by_alpha() {
    let small = |texture| Shot::single(json!({ "size": 0.25 }), json!({})).texture(texture).draw().middle();
    assert_near(small(png(64, 64, |x, _| if x % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] })), [0.25; 3]);
    assert_near(
        small(png(64, 64, |x, _| if x % 4 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] })),
        [0.25, 0.0, 0.0],
    );
    let odd = png(7, 7, |x, _| if x == 6 { [255; 4] } else { [0, 0, 0, 255] });
    let speck = Shot::single(json!({ "size": 0.05, "transform": { "position": [0.03, -0.03, 0] } }), json!({}));
    assert_near(speck.texture(odd).draw().middle(), [1.0 / 7.0; 3]);
}

#[test]
fn smooth_filtering_mixes_texels_and_nearest_does_not() {
    let ramp = || png(2, 1, |x, _| [255 * x as u8, 0, 0, 255]);
    let smooth = textured(ramp()).draw();
    assert_within([16, 28, 32, 47].map(|x| smooth.at(x, 32)[0]), [0.0, 4.5 / 16.0, 8.5 / 16.0, 1.0], 0.01);
    let sharp = Shot::single(json!({}), json!({ "filter": "nearest" })).texture(ramp()).draw();
    assert_eq!([31, 32].map(|x| sharp.at(x, 32)[0]), [0.0, 1.0]);
}

/// Cells of an awkward size, each with a red of its own.
pub fn numbered_sheet(columns: u32, rows: u32) -> Asset {
    png(columns * 11, rows * 7, |x, y| [cell_red(y / 7 * columns + x / 11), 0, 0, 255])
}

pub fn cell_red(cell: u32) -> u8 {
    (cell * 101 % 256) as u8
}

#[test]
fn a_flipbook_steps_through_its_cells_and_none_bleeds() {
    let flipbook = json!({ "flipbook": { "columns": 3, "rows": 3, "frames": 7 } });
    for (cell, size) in [(0, 2.0), (2, 2.0), (3, 0.125), (6, 0.25)] {
        let shot = Shot::single(json!({ "lifetime": 7, "size": size }), flipbook.clone());
        let picture = shot.texture(numbered_sheet(3, 3)).at(f64::from(cell) + 0.9).over([0, 0, 255]).draw();
        let inside: Vec<_> = picture.linear.iter().filter(|pixel| pixel[2] == 0.0).collect();
        assert_eq!(inside.len() as f32, size * size * 256.0);
        inside.iter().for_each(|pixel| assert_near([pixel[0]], [linear(cell_red(cell))]));
    }
}

#[test]
fn the_last_frame_holds_or_blends_into_the_first() {
    let red = |cycles: f64| {
        let flipbook = json!({ "flipbook": { "columns": 2, "rows": 2, "cycles": cycles, "blend_frames": true } });
        Shot::single(json!({ "lifetime": 4 }), flipbook).texture(numbered_sheet(2, 2)).at(3.5 / cycles).draw().middle()
            [0]
    };
    assert_near([red(1.0), red(2.0)], [linear(cell_red(3)), 0.5 * (linear(cell_red(3)) + linear(cell_red(0)))]);
}

#[test]
fn a_small_device_thins_frames_and_halves_textures() {
    let (device, queue) =
        small_device(|limits| (limits.max_texture_array_layers, limits.max_texture_dimension_2d) = (4, 256));
    let mut stage = Stage::new(&device, &queue).unwrap();
    let flipbook = json!({ "flipbook": { "columns": 4, "rows": 2 } });
    let shot = Shot::single(json!({ "lifetime": 8 }), flipbook).texture(numbered_sheet(4, 2)).at(5.5);
    let picture = shot.draw_on(&mut stage, &device, &shot.data());
    assert_near([picture.middle()[0]], [linear(cell_red(4))]);
    assert!(picture.warnings[0].contains("only 4 of its frames"));

    let shot = textured(png(600, 2, |_, _| [0, 255, 0, 255]));
    assert_near(shot.draw_on(&mut stage, &device, &shot.data()).middle(), GREEN);
}

/// [`quarters`] on a quad 32 pixels wide, under a warp with this image.
fn warped(warp: serde_json::Value, image: Asset) -> Shot {
    let mut shot = Shot::single(json!({}), json!({ "filter": "nearest", "warp": warp })).texture(quarters());
    shot.material().warp.as_mut().unwrap().texture = image;
    shot
}

/// How many pixels of a row are red, and how many of the first column.
fn red_corner(picture: &Picture, row: u32) -> [usize; 2] {
    let reds = |at: &dyn Fn(u32) -> [f32; 3]| (16..48).filter(|&step| at(step) == RED).count();
    [reds(&|x| picture.at(x, row)), reds(&|y| picture.at(16, y))]
}

#[test]
fn a_warp_moves_the_texture_by_its_strength_and_its_alpha() {
    let cases = [
        ([128, 128, 0, 255], [16, 16]),
        ([255, 128, 0, 255], [24, 16]),
        ([128, 255, 0, 255], [16, 8]),
        ([1, 1, 0, 255], [8, 24]),
        ([255, 255, 0, 128], [20, 12]),
    ];
    for (texel, corner) in cases {
        let picture = warped(json!({ "strength": 0.25 }), plain(texel)).draw();
        assert_eq!((picture.extent(), red_corner(&picture, 16)), ([16, 16, 32, 32], corner), "{texel:?}");
    }
    let rising = json!({ "strength": { "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 0.5 }] } });
    assert_eq!(red_corner(&warped(rising, plain([255, 128, 0, 255])).at(1.0).draw(), 16), [20, 16]);
}

#[test]
fn a_warp_tiles_and_slides_by_itself() {
    // Bands that move the texture right and left by turns, each 4 pixels high, and that slide down 2 pixels a second.
    let bands = png(1, 2, |_, y| [[255, 128, 0, 255], [1, 128, 0, 255]][y as usize]);
    let shot = warped(json!({ "strength": 0.25, "tiling": [1, 4], "scroll": [0, 0.25] }), bands);
    let [before, after] = [0.0, 1.0].map(|time| {
        let picture = shot.clone().at(time).draw();
        (16..32).map(|row| red_corner(&picture, row)[0]).collect::<Vec<_>>()
    });
    assert!(
        before.iter().zip(&before[4..]).all(|(row, lower)| row + lower == 32 && row.abs_diff(*lower) == 16),
        "{before:?}"
    );
    assert_eq!(before[..14], after[2..]);
}
