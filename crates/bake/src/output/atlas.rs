//! The atlas that describes a sheet, in TexturePacker's "hash" form.

use std::path::{Path, PathBuf};

use motefx_assets::read_file;
use motefx_effect::model::BlendSpace;
use motefx_effect::pretty_json;
use motefx_render::Viewpoint;
use serde_json::{Map, Value as Json, json};

use super::frame_suffix;
use crate::linear_image::Encoding;
use crate::{Alpha, Baked, Depth};

const APP: &str = "MoteFX";

/// The atlas of the sheet at `image`.
pub(crate) fn atlas_path(image: &Path) -> PathBuf {
    image.with_extension("atlas.json")
}

/// The atlas beside `image` if a bake wrote it, and the name of the sheet that it describes.
pub(super) fn earlier_atlas(image: &Path) -> Option<(PathBuf, String)> {
    let path = atlas_path(image);
    let atlas: Json = serde_json::from_slice(&read_file(&path).ok()?).ok()?;
    let sheet = atlas["meta"]["image"].as_str().filter(|_| atlas["meta"]["app"] == APP)?;
    Some((path, sheet.to_owned()))
}

/// The atlas of a sheet that is saved as `image`.
pub(super) fn atlas(baked: &Baked, image: &Path) -> String {
    let (settings, grid) = (&baked.settings, baked.settings.grid());
    let name = image.file_stem().unwrap_or_default().to_string_lossy();
    let ([w, h], [sheet_width, sheet_height]) = (grid.cell, grid.size());
    let frame = |index| {
        let [x, y] = grid.corner(index);
        let frame = json!({
            "frame": { "x": x, "y": y, "w": w, "h": h },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
            "sourceSize": { "w": w, "h": h },
            "duration": rounded(baked.frame_seconds * 1e3, 3),
        });
        (format!("{name}{}", frame_suffix(index, settings)), frame)
    };
    let frames: Map<_, _> = (0..settings.frames).map(frame).collect();
    let viewpoint = Viewpoint::orbit(&baked.camera, grid.cell);
    let origin = viewpoint.project([0.0; 3]).map(|[x, y]| json!({ "x": rounded(x, 2), "y": rounded(y, 2) }));
    let scale = origin.is_some().then(|| rounded(viewpoint.metres_per_pixel([0.0; 3]).recip(), 4));
    let is_srgb = baked.encoding == Encoding::StraightWithGlow || baked.blend_space == BlendSpace::Srgb;
    let blend_space = if is_srgb && settings.depth != Depth::Exr { "srgb" } else { "linear" };
    let format = match settings.depth {
        Depth::Eight => "RGBA8888",
        Depth::Sixteen => "RGBA16",
        Depth::Exr => "RGBA16F",
    };
    pretty_json(&json!({
        "frames": frames,
        "animations": { &*name: frames.keys().collect::<Vec<_>>() },
        "meta": {
            "app": APP,
            "version": env!("CARGO_PKG_VERSION"),
            "image": image.file_name().unwrap_or_default().to_string_lossy(),
            "format": format,
            "size": { "w": sheet_width, "h": sheet_height },
            "scale": "1",
            "frameRate": rounded(baked.frame_seconds.recip(), 6),
            "loop": baked.loop_cycles.is_some(),
            "loopDurations": baked.loop_cycles,
            "premultipliedAlpha": baked.alpha() == Alpha::Premultiplied,
            "blendSpace": blend_space,
            "origin": origin,
            "pixelsPerMetre": scale,
        },
    }))
}

fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    (number.into() * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}
