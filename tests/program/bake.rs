//! Baking, through the library and the command line.

use std::io::Cursor;
use std::sync::LazyLock;

use image::RgbaImage;
use image::imageops::crop_imm;
use motefx_bake::{Alpha, BakeError, Baked, Format, Settings, bake};
use motefx_effect::{Color, Effect};
use motefx_render::Gpu;
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// One still, plain square, 1 m wide, that lives for the effect's 1 s, in a flat view 2 m high. `keys` replace its own.
pub fn square(keys: Json) -> Json {
    let mut emitter = json!({
        "emission": { "bursts": [{ "count": 1 }] },
        "shape": { "type": "cone", "angle": 0 },
        "lifetime": 1, "speed": 0, "size": 1,
        "renderer": { "texture": null },
    });
    keys.as_object().into_iter().flatten().for_each(|(key, value)| emitter[key] = value.clone());
    let camera = json!({ "target": [0, 0, 0], "distance": 1, "field_of_view": 90, "projection": "2d" });
    json!({ "version": 1, "duration": 1, "looping": false, "camera": camera, "emitters": [emitter] })
}

/// The left, top, right and bottom of the pixels that are not transparent.
pub fn seen_box(image: &RgbaImage) -> Option<[u32; 4]> {
    let boxes = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 8).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// A square a quarter of the view wide that rises through a quarter of it each quarter of a second.
fn rising() -> Json {
    square(json!({ "size": 0.5, "speed": 2, "transform": { "position": [0, -0.75, 0] }, "color": "#ff0000" }))
}

/// Soft smoke that noise stirs, under a glow.
fn smoke_and_glow() -> Json {
    let mut effect = square(json!({
        "emission": { "rate": 12.4 }, "shape": { "type": "sphere", "radius": 0.3 }, "lifetime": 1.3, "speed": 0.3,
        "color": "#a09080", "opacity": 0.5, "modules": [{ "type": "noise" }], "renderer": {},
    }));
    let glow = square(json!({ "size": 1.6, "color": "#c06010", "renderer": { "blend": "additive" } }));
    effect["emitters"] = json!([effect["emitters"][0], glow["emitters"][0]]);
    effect
}

fn small() -> Settings {
    Settings { frames: 4, size: [32, 32], supersample: 1, ..Settings::default() }
}

fn try_bake(
    effect: &Json,
    settings: &Settings,
    progress: &mut dyn FnMut(u32, u32) -> bool,
) -> Result<Baked, BakeError> {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("an adapter"));
    let effect = Effect::parse(effect.to_string().as_bytes()).expect("it parses").effect;
    let effect = motefx_presets::loader(None).embed(&effect).expect("its textures are built in");
    bake(&GPU.device, &GPU.queue, &effect, settings, progress)
}

fn baked(effect: &Json, settings: Settings) -> Baked {
    try_bake(effect, &settings, &mut |_, _| true).expect("it bakes")
}

fn linear(byte: u8) -> f32 {
    let encoded = f32::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn nearest_byte(light: f32) -> u8 {
    (0..=255).min_by(|&a, &b| (linear(a) - light).abs().total_cmp(&(linear(b) - light).abs())).unwrap_or_default()
}

#[test]
fn a_sheet_runs_row_by_row_and_its_atlas_says_where() {
    let sandbox = Sandbox::with(&rising());
    let run =
        sandbox.run("bake effect.json -o up.png --frames 4 --columns 3 --size 48x32 --padding 2 --start 0 --end 1");
    let run = run.succeeds();
    assert!(run.stdout == "up.png\nup.atlas.json\n" && !run.stderr.contains("warning"), "{run:?}");
    let (sheet, atlas) =
        (sandbox.image("up.png"), serde_json::from_slice::<Json>(&sandbox.read("up.atlas.json")).unwrap());
    assert_eq!((sheet.dimensions(), &atlas["meta"]["size"]), ((156, 72), &json!({ "w": 156, "h": 72 })));
    assert_eq!((&atlas["meta"]["image"], &atlas["meta"]["frameRate"]), (&json!("up.png"), &json!(4.0)));
    assert_eq!(atlas["animations"], json!({ "up": ["up_000.png", "up_001.png", "up_002.png", "up_003.png"] }));
    for (frame, [x, y]) in (0..).zip([[2, 2], [54, 2], [106, 2], [2, 38]]) {
        let entry = &atlas["frames"][format!("up_00{frame}.png")];
        assert_eq!(entry["frame"], json!({ "x": x, "y": y, "w": 48, "h": 32 }));
        assert_eq!(
            seen_box(&crop_imm(&sheet, x, y, 48, 32).to_image()),
            Some([20, 24 - 8 * frame, 28, 32 - 8 * frame])
        );
    }
    assert_eq!(sheet[(26, 35)].0, [255, 0, 0, 255], "padding repeats the edge");
}

#[test]
fn a_premultiplied_frame_over_any_background_matches_a_direct_render() {
    let effect = smoke_and_glow();
    let settings = Settings { frames: 1, start: Some(0.9), alpha: Alpha::Premultiplied, ..small() };
    let (baked, sandbox) = (baked(&effect, settings), Sandbox::with(&effect));
    assert_eq!(baked.warnings, [""; 0]);
    assert!(baked.frames[0].pixels().any(|pixel| pixel[3] == 0 && pixel[0] > 20), "some light covers nothing");
    for grey in [0, 128, 255] {
        let background = Color([grey, grey, grey, 255]);
        sandbox
            .run(&format!("render effect.json --time 0.9 -o direct.png --size 32x32 --background {background}"))
            .succeeds();
        for (sprite, direct) in baked.frames[0].pixels().zip(sandbox.image("direct.png").pixels()) {
            let over =
                |channel| nearest_byte(linear(sprite[channel]) + linear(grey) * (1.0 - f32::from(sprite[3]) / 255.0));
            assert!(
                (0..3).all(|channel| over(channel).abs_diff(direct[channel]) <= 2),
                "{sprite:?} on {grey}: {direct:?}"
            );
        }
    }
}

#[test]
fn straight_alpha_keeps_added_light_with_no_dark_fringe_and_says_that_it_approximates() {
    let glow = square(json!({ "size": 1.5, "color": "#ff8000", "renderer": { "blend": "additive" } }));
    let straight = baked(&glow, small());
    let on_black = baked(&glow, Settings { background: Some(Color([0, 0, 0, 255])), ..small() });
    assert!(matches!(&straight.warnings[..], [only] if only.contains("approximate added light")));
    assert!(on_black.warnings.is_empty() && on_black.frames[0][(16, 16)][0] > 200);
    for (sprite, direct) in straight.frames[0].pixels().zip(on_black.frames[0].pixels()) {
        let over_black = |channel| (u32::from(sprite[channel]) * u32::from(sprite[3]) / 255) as u8;
        assert!((0..3).all(|channel| over_black(channel).abs_diff(direct[channel]) <= 2), "{sprite:?}, {direct:?}");
        assert!(sprite[3] == 0 || sprite[0] == 255, "{sprite:?} is darker than the glow");
    }
}

#[test]
fn smoke_in_front_of_a_glow_has_no_pale_outline() {
    let mut effect =
        square(json!({ "size": 2, "color": "#804000", "renderer": { "texture": null, "blend": "additive" } }));
    let smoke = square(json!({ "size": 2, "color": "#606060", "renderer": {} }));
    effect["emitters"] = json!([effect["emitters"][0], smoke["emitters"][0]]);
    let frame = baked(&effect, small()).frames.remove(0);
    let alphas: Vec<_> = (0..16).map(|x| frame[(x, 16)][3]).collect();
    assert!(
        alphas[0].abs_diff(0x80) <= 1 && alphas[15] > 220 && alphas.iter().all(|&alpha| alpha > 0x70),
        "{alphas:?}"
    );
}

#[test]
fn translucent_and_supersampled_edges_keep_their_colour_and_so_do_the_clear_pixels_beside_them() {
    // The square's edges fall in the middle of pixels.
    let effect = square(json!({ "size": 1.0625, "color": "#40c0ff80" }));
    let baked = baked(&effect, Settings { supersample: 4, ..small() });
    assert_eq!(baked.warnings, [""; 0]);
    for (x, alpha) in [(16, 128), (7, 64), (6, 0), (4, 0)] {
        let pixel = baked.frames[0][(x, 16)].0;
        assert!(
            pixel.iter().zip([0x40, 0xc0, 0xff, alpha]).all(|(found, wanted)| found.abs_diff(wanted) <= 1),
            "{x}: {pixel:?}"
        );
    }
}

#[test]
fn a_loop_closes_exactly() {
    let mut effect = smoke_and_glow();
    effect["looping"] = true.into();
    effect["emitters"][0]["renderer"]["sort"] = "none".into();
    effect["emitters"][0]["color"] = json!({ "min": "#ff0000", "max": "#0000ff" });
    let from = |start: f64, looped| baked(&effect, Settings { start: Some(start), looped, ..small() }).frames;
    let (first, shifted) = (from(0.0, true), from(0.25, true));
    assert!(first[0] != first[1] && shifted[..3] == first[1..]);
    assert!(shifted[3] == first[0], "the frame after the last is the first");
    assert!(from(2.25, false)[3] != from(2.0, false)[0], "without the option, cycles differ");
}

#[test]
fn by_default_a_burst_is_baked_over_its_life_and_a_loop_once_it_is_full() {
    let mut effect = square(json!({ "lifetime": 0.4 }));
    effect["duration"] = 30.into();
    let burst = baked(&effect, small());
    assert!((burst.frame_seconds - 0.1).abs() < 0.005 && burst.frames.iter().all(|frame| seen_box(frame).is_some()));

    let mut jet = square(json!({ "emission": { "rate": 200 }, "size": 0.1, "speed": 0.3, "lifetime": 2.5 }));
    jet["looping"] = true.into();
    let steady = baked(&jet, small());
    assert!(steady.frame_seconds == 0.25 && steady.frames.iter().all(|frame| seen_box(frame) == Some([15, 3, 17, 17])));
}

#[test]
fn automatic_framing_fills_the_cell_with_what_shows() {
    let mut effect = square(json!({ "speed": 1, "transform": { "position": [50, 9, 0] }, "renderer": {} }));
    effect["camera"].take();
    let frames = baked(&effect, Settings { size: [64, 64], ..small() }).frames;
    let ([left, _, right, foot], [_, top, ..]) = (seen_box(&frames[0]).unwrap(), seen_box(&frames[3]).unwrap());
    assert!((1..=6).contains(&top) && (58..64).contains(&foot) && (left + right).abs_diff(64) <= 2, "{top} {foot}");
}

#[test]
fn a_sequence_a_gif_and_an_apng_hold_the_frames_and_their_timing() {
    let (sandbox, times) =
        (Sandbox::with(&rising()), Settings { frames: 3, start: Some(0.0), end: Some(1.0), ..small() });
    let frames = baked(&rising(), times).frames;
    for output in ["up.png --format sequence", "up.gif --background transparent", "up.apng"] {
        sandbox
            .run(&format!("bake effect.json --frames 3 --size 32x32 --supersample 1 --start 0 --end 1 -o {output}"))
            .succeeds();
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(Cursor::new(sandbox.read("up.gif"))).unwrap();
    let mut apng = png::Decoder::new(Cursor::new(sandbox.read("up.apng"))).read_info().unwrap();
    for (index, (frame, (hundredths, thousandths))) in frames.iter().zip([(33, 333), (34, 334), (33, 333)]).enumerate()
    {
        assert!(sandbox.image(&format!("up_00{index}.png")) == *frame);
        let cut_out: Vec<_> = frame.pixels().flat_map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel.0 }).collect();
        let gif_frame = gif.read_next_frame().unwrap().unwrap();
        assert!(gif_frame.buffer == cut_out && gif_frame.delay == hundredths);
        let mut pixels = vec![0; frame.len()];
        apng.next_frame(&mut pixels).unwrap();
        let control = apng.info().frame_control.unwrap();
        assert!(pixels == **frame && (control.delay_num, control.delay_den) == (thousandths, 1000));
    }
    assert!(gif.read_next_frame().unwrap().is_none() && gif.repeat() == gif::Repeat::Infinite);
}

#[test]
fn progress_counts_up_and_a_cancel_writes_nothing() {
    let (mut steps, settings) = (Vec::new(), Settings { format: Format::Sequence, ..small() });
    let finished = try_bake(&rising(), &settings, &mut |done, total| {
        steps.push((done, total));
        true
    });
    assert_eq!(steps, [(1, 4), (2, 4), (3, 4), (4, 4)]);
    assert_eq!(try_bake(&rising(), &settings, &mut |done, _| done < 2).err(), Some(BakeError::Cancelled));
    let sandbox = Sandbox::with(&rising());
    assert_eq!(
        finished.unwrap().write(&sandbox.path("up.png"), &[], &mut |done, _| done < 3),
        Err(BakeError::Cancelled)
    );
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn what_a_transparent_frame_cannot_keep_is_said() {
    let cases = [
        (square(json!({ "renderer": { "blend": "multiply" } })), "multiply blending"),
        (square(json!({ "renderer": { "distortion": 0.1 } })), "distortion"),
        (square(json!({ "transform": { "position": [99, 0, 0] } })), "nothing shows"),
    ];
    for (effect, words) in cases {
        assert!(baked(&effect, small()).warnings.iter().any(|warning| warning.contains(words)), "{words}");
    }
}
