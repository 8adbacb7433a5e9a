//! Decoding, limits and stencils.

use image::{GrayAlphaImage, GrayImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, RgbImage, Rgba, RgbaImage};
use motefx_assets::decode_image;
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use crate::support::{Folder, assert_fails, damaged_copies, encode, image, peak_bytes, png, textured};

fn claiming(width: u32, height: u32) -> Vec<u8> {
    let mut file = png(1);
    file.splice(16..24, [width.to_be_bytes(), height.to_be_bytes()].concat());
    file
}

fn photo() -> RgbImage {
    RgbImage::from_fn(24, 24, |x, y| Rgb([x as u8 * 10, y as u8 * 10, 90]))
}

#[test]
fn every_format_and_depth_decodes_to_rgba() {
    let files = [
        (encode(GrayImage::from_pixel(2, 1, Luma([7])), ImageFormat::Png), [7, 7, 7, 255]),
        (encode(GrayAlphaImage::from_pixel(2, 1, LumaA([7, 9])), ImageFormat::Png), [7, 7, 7, 9]),
        (encode(ImageBuffer::from_pixel(2, 1, Rgba([0_u16, 257, 65535, 32896])), ImageFormat::Png), [0, 1, 255, 128]),
        (encode(RgbaImage::from_pixel(2, 1, Rgba([1, 2, 3, 4])), ImageFormat::Tga), [1, 2, 3, 4]),
        (encode(GrayImage::from_pixel(2, 1, Luma([128])), ImageFormat::Jpeg), [128, 128, 128, 255]),
    ];
    for (file, pixel) in files {
        assert_eq!(decode_image(&file), Ok(RgbaImage::from_pixel(2, 1, Rgba(pixel))));
    }
}

#[test]
fn every_grey_decodes_as_the_image_crate_converts_it() {
    let clear = GrayAlphaImage::from_fn(256, 3, |x, y| LumaA([x as u8, (x * 7 + y) as u8]));
    let opaque = GrayImage::from_fn(256, 3, |x, y| Luma([(x + y) as u8]));
    for file in [encode(clear, ImageFormat::Png), encode(opaque, ImageFormat::Png)] {
        assert_eq!(decode_image(&file), Ok(image::load_from_memory(&file).unwrap().into_rgba8()));
        let image = decode_image(&file).unwrap();
        assert!((0..=255).all(|grey| image[(grey.into(), 0)].0[..3] == [grey; 3]));
    }
}

#[test]
fn a_side_of_8192_is_the_most() {
    assert!(decode_image(&encode(GrayImage::new(8192, 1), ImageFormat::Png)).is_ok());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga] {
        assert_fails(decode_image(&encode(GrayImage::new(1, 8193), format)), "1x8193, over the limit of 8192");
    }
}

#[test]
fn a_tiny_file_that_claims_a_huge_size_is_refused_from_its_header() {
    let peak = peak_bytes(|| {
        assert_fails(decode_image(&claiming(u32::MAX, u32::MAX)), "over the limit of 8192");
        assert_fails(decode_image(&claiming(8192, 8192)), "cannot hold 8192x8192 pixels");
        assert_fails(decode_image(&claiming(0, 4)), "damaged");
    });
    assert!(peak < 1 << 20, "{peak} bytes");
}

#[test]
fn files_that_are_not_images_are_not_kept_in_memory() {
    let (folder, names) = (Folder::new(), ["0.png", "1.png", "2.png", "3.png"]);
    names.iter().for_each(|name| drop(folder.write(name, vec![b'x'; 4 << 20])));
    let peak = peak_bytes(|| assert_eq!(folder.loader("").embed_lenient(&textured(&names)).1.len(), 4));
    assert!(peak < 5 << 20, "{peak} bytes");
}

#[test]
fn many_large_images_are_refused_together_before_any_is_decoded() {
    let (folder, names) = (Folder::new(), ["0.png", "1.png", "2.png", "3.png", "4.png"]);
    for name in names {
        folder.write(name, [claiming(8192, 8192), vec![0; 9000]].concat());
    }
    let problems = folder.loader("").embed_lenient(&textured(&names)).1;
    let messages: Vec<_> = problems.iter().map(ToString::to_string).collect();
    assert!(matches!(&messages[..], [only] if only.contains("over the limit of 268435456 pixels")), "{messages:?}");
}

#[test]
fn an_image_that_is_cut_short_is_refused_and_no_damage_panics() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga] {
        let file = encode(photo(), format);
        assert_fails(decode_image(&file[..file.len() - 40]), "save it again");
        assert!(damaged_copies(&file, 400).filter(|copy| decode_image(copy).is_err()).count() > 0);
    }
}

#[test]
fn a_stencil_is_the_alpha_within_its_size_limit() {
    let stencil = |width: u32, height| {
        let left_half = RgbaImage::from_fn(width, height, |x, _| Rgba([9, 9, 9, if x < width / 2 { 200 } else { 0 }]));
        match Folder::new().loader("").load(&image(encode(left_half, ImageFormat::Png)), Kind::Stencil) {
            Ok(Asset::Stencil(stencil)) => (stencil.size(), stencil.alpha().to_vec()),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(stencil(2, 2), ([2, 2], vec![200, 0, 200, 0]));
    assert_eq!(stencil(2048, 1), ([512, 1], [[200; 256], [0; 256]].concat()));
}
