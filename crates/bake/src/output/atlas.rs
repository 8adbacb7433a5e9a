//! The atlas that describes a sheet, in TexturePacker's "hash" form.

use std::path::{Path, PathBuf};

use motefx_assets::read_file;
use motefx_effect::model::BlendSpace;
use motefx_effect::pretty_json;
use motefx_render::Viewpoint;
use serde_json::{Map, Value as Json, json};

use super::frame_suffix;
use crate::directions::Direction;
use crate::layout::Place;
use crate::linear_image::Encoding;
use crate::{Alpha, Baked, Depth, maps};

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
    let (settings, layout) = (&baked.settings, &baked.layout);
    let name = image.file_stem().unwrap_or_default().to_string_lossy();
    let ([whole_width, whole_height], [sheet_width, sheet_height]) = (settings.size, layout.size);
    let pivot = baked.pivot().map(|[x, y]| json!({ "x": rounded(x, 6), "y": rounded(y, 6) }));
    let frame = |(&Place { corner: [x, y], offset: [left, top], size: [w, h] }, index)| {
        let mut frame = json!({
            "frame": { "x": x, "y": y, "w": w, "h": h },
            "rotated": false,
            "trimmed": (w, h) != (whole_width, whole_height),
            "spriteSourceSize": { "x": left, "y": top, "w": w, "h": h },
            "sourceSize": { "w": whole_width, "h": whole_height },
            "duration": rounded(baked.frame_seconds * 1e3, 3),
        });
        if let Some(pivot) = &pivot {
            // TexturePacker's own name for it, and the one that PixiJS reads.
            (frame["pivot"], frame["anchor"]) = (pivot.clone(), pivot.clone());
        }
        (format!("{name}{}", frame_suffix(index, settings.total_frames(), settings.depth)), frame)
    };
    let frames: Map<_, _> = layout.places.iter().zip(0..).map(frame).collect();
    let names: Vec<_> = frames.keys().collect();
    let animation = |(names, index)| match settings.directions {
        1 => (name.to_string(), json!(names)),
        _ => (format!("{name}_{index}"), json!(names)),
    };
    let animations: Map<_, _> = names.chunks(settings.frames as usize).zip(0_u32..).map(animation).collect();
    let viewpoint = Viewpoint::orbit(&baked.camera, settings.size);
    let origin = viewpoint.project([0.0; 3]).map(|[x, y]| json!({ "x": rounded(x, 2), "y": rounded(y, 2) }));
    let scale = origin.is_some().then(|| rounded(viewpoint.metres_per_pixel([0.0; 3]).recip(), 4));
    let is_srgb = baked.encoding == Encoding::StraightWithGlow || baked.blend_space == BlendSpace::Srgb;
    let blend_space = if is_srgb && settings.depth != Depth::Exr { "srgb" } else { "linear" };
    let format = match settings.depth {
        Depth::Eight => "RGBA8888",
        Depth::Sixteen => "RGBA16",
        Depth::Exr => "RGBA16F",
    };
    let mut atlas = json!({
        "frames": frames,
        "animations": animations,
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
    });
    let meta = &mut atlas["meta"];
    let file_name = |map: maps::Map| map.path(image).file_name().unwrap_or_default().to_string_lossy().into();
    if settings.directions > 1 {
        meta["directions"] = Direction::all(settings.directions).map(|one| rounded(one.degrees, 3)).collect();
    }
    if settings.normals {
        meta["normalMap"] = file_name(maps::Map::Normal);
    }
    if settings.motion_vectors {
        meta["motionMap"] = file_name(maps::Map::Motion);
        meta["motionStrength"] = rounded(baked.motion_strength, 4).into();
    }
    pretty_json(&atlas)
}

fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    (number.into() * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}
