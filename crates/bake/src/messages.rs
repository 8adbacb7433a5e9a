//! What a bake tells its user. A warning always names a setting that would do better.

use motefx_effect::model::{Blend, Phase};
use motefx_sim::Program;

use crate::output::SHORTEST_GIF_FRAME;
use crate::timing::root_emitters;
use crate::{Alpha, Baked, Depth, Format};

pub(crate) const CROPPED: &str = "part of the effect is sized in pixels and does not fit the frame; use a larger size";

pub(crate) fn pixels_cropped([width, height]: [u32; 2], frame: [u32; 2], pixels_per_metre: f32) -> String {
    let share = (frame[0] as f32 / width as f32).min(frame[1] as f32 / height as f32).min(1.0);
    let fitting = (pixels_per_metre * share * 9.5).floor() / 10.0;
    format!(
        "the effect covers {width}x{height} pixels, and is cut off; use a larger size, or {fitting} pixels per metre"
    )
}

pub(crate) fn notes(baked: &Baked, asked_rate: Option<f64>) -> Vec<String> {
    let length = baked.loop_cycles.filter(|&cycles| cycles > 1).map(|cycles| {
        let seconds = (baked.frame_seconds * f64::from(baked.settings.frames) * 1e3).round() / 1e3;
        format!("the loop is {cycles} durations long, {seconds} s, so that every emitter keeps its timing and its rate")
    });
    let alpha = (baked.settings.alpha.is_none() && baked.settings.depth != Depth::Exr && baked.alpha() == Alpha::Premultiplied).then(|| {
        "the frames have premultiplied alpha, which keeps their glow; for an image viewer or normal blending, bake with \
         straight alpha"
            .to_owned()
    });
    let rate = baked.frame_seconds.recip();
    let changed_rate = asked_rate.filter(|asked| (asked - rate).abs() > 1e-4 * rate).map(|asked| {
        format!("the loop is no whole number of frames at {asked} a second, so it has {rate:.3} a second")
    });
    length.into_iter().chain(changed_rate).chain(alpha).collect()
}

pub(crate) fn missed(program: &Program, emitter: usize) -> String {
    format!("{:?} shows only between frames; bake more of them", program.emitter_name(emitter))
}

/// The emitters that play only as the effect starts or stops, which a loop does neither.
pub(crate) fn left_out_of_loop(program: &Program) -> impl Iterator<Item = String> {
    root_emitters(program.emitters()).filter(|(_, emitter)| emitter.timing.phase != Phase::Loop).map(|(_, emitter)| {
        format!(
            "{:?} plays only as the effect starts or stops, so a loop leaves it out; bake with no loop to keep it",
            emitter.name
        )
    })
}

/// What the format, the alpha or the lack of a background could not keep.
pub(crate) fn losses(baked: &Baked, program: &Program, adds_light: bool) -> Vec<String> {
    let (transparent, format) = (baked.settings.background.is_none(), baked.settings.format);
    let approximates = adds_light && baked.alpha() == Alpha::Straight;
    let multiplies = program.layers().iter().any(|layer| layer.material.blend == Blend::Multiply);
    let subtracts = program.layers().iter().any(|layer| layer.material.blend == Blend::Subtract);
    let distorts = program.layers().iter().any(|layer| layer.distorts);
    let corner = baked.frames[0][(0, 0)];
    let is_blank = (!transparent || corner.0 == [0; 4])
        && baked.frames.iter().all(|frame| frame.pixels().all(|pixel| *pixel == corner));
    let cases = [
        (
            approximates && !format.is_animation(),
            "straight alpha can only approximate added light, which will look paler over a bright background; \
             premultiplied alpha keeps it exactly",
        ),
        (
            approximates && format == Format::Apng,
            "an APNG can only approximate added light, which will look paler over a bright background; \
             give it a background, or bake a sheet",
        ),
        (
            transparent
                && format == Format::Gif
                && !program.effect().pixel_art.as_ref().is_some_and(|art| art.hard_alpha),
            "a GIF has no translucency, so soft edges are cut; give it a background, or use APNG",
        ),
        (transparent && multiplies, "multiply blending can only darken, not tint, until the bake has a background"),
        (transparent && subtracts, "subtractive blending can only darken, not tint, until the bake has a background"),
        (
            transparent && distorts,
            "distortion shifts what is behind it, so it is left out until the bake has a background",
        ),
        (
            format == Format::Gif && baked.frame_seconds < SHORTEST_GIF_FRAME * (1.0 - 1e-6),
            "a GIF plays at most 50 frames a second, so this one runs slow; bake fewer frames",
        ),
        (is_blank, "nothing shows in any frame; check the camera and the time range"),
    ];
    cases.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.to_owned()).collect()
}
