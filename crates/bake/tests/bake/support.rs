//! Small effects whose pictures have a closed form, and ways to bake them.

use std::path::Path;
use std::sync::LazyLock;

use image::RgbaImage;
use motefx_bake::{
    Baked, Depth, Destination, Error, Framing, Playback, RenderFraming, RenderSettings, Settings, bake, render,
};
use motefx_effect::Effect;
use motefx_render::Gpu;
use motefx_sim::Program;
use serde_json::{Value as Json, json};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("an adapter"));

/// `base` with `keys` in place of its own.
pub fn with(mut base: Json, keys: Json) -> Json {
    keys.as_object().into_iter().flatten().for_each(|(key, value)| base[key] = value.clone());
    base
}

/// An emitter of one still, plain square, 1 m wide, that lives for 1 s. `keys` replace its own.
pub fn emitter(keys: Json) -> Json {
    let plain = json!({
        "emission": { "bursts": [{ "count": 1 }] },
        "shape": { "type": "cone", "angle": 0 },
        "lifetime": 1, "speed": 0, "size": 1,
        "renderer": { "texture": null },
    });
    with(plain, keys)
}

/// An effect of 1 s that does not loop, in a flat view 2 m high, with one [`emitter`] for each set of keys.
pub fn squares<const N: usize>(keys: [Json; N]) -> Json {
    let camera = json!({ "target": [0, 0, 0], "distance": 1, "field_of_view": 90, "projection": "2d" });
    json!({ "version": 1, "duration": 1, "looping": false, "camera": camera, "emitters": keys.map(emitter).to_vec() })
}

pub fn square(keys: Json) -> Json {
    squares([keys])
}

/// A square a quarter of the view wide that rises through a quarter of it each quarter of a second.
pub fn rising() -> Json {
    square(json!({ "size": 0.5, "speed": 2, "transform": { "position": [0, -0.75, 0] }, "color": "#ff0000" }))
}

/// Soft smoke that noise stirs, under a glow.
pub fn smoke_and_glow() -> Json {
    let smoke = json!({
        "emission": { "rate": 12.4 }, "shape": { "type": "sphere", "radius": 0.3 }, "lifetime": 1.3, "speed": 0.3,
        "color": "#a09080", "opacity": 0.5, "modules": [{ "type": "noise" }], "renderer": {},
    });
    squares([smoke, json!({ "size": 1.6, "color": "#c06010", "renderer": { "blend": "additive" } })])
}

/// Four small frames, with everything else as it is by default.
pub fn small() -> Settings {
    Settings { frames: 4, size: [32, 32], supersample: Some(1), ..Settings::default() }
}

/// The same from the saved camera, which shows 16 pixels a metre.
pub fn saved() -> Settings {
    Settings { framing: Some(Framing::Saved), ..small() }
}

pub fn parsed(effect: &Json) -> Effect {
    let effect = Effect::parse(effect.to_string().as_bytes()).expect("it parses").effect;
    motefx_presets::loader(None).embed(&effect).expect("its textures are built in")
}

pub fn try_bake(effect: &Json, settings: &Settings, progress: &mut dyn FnMut(f32) -> bool) -> Result<Baked, Error> {
    bake(&GPU.device, &GPU.queue, &parsed(effect), settings, progress)
}

pub fn baked(effect: &Json, settings: Settings) -> Baked {
    try_bake(effect, &settings, &mut |_| true).expect("it bakes")
}

/// A transparent picture of 32 by 32 pixels from the saved camera.
pub fn picture(times: &[f64]) -> RenderSettings {
    RenderSettings {
        times: times.to_vec(),
        columns: None,
        size: [32, 32],
        framing: RenderFraming::Saved,
        background: None,
        hdr: true,
        depth: Depth::Eight,
        playback: Playback::default(),
    }
}

pub fn rendered(effect: &Json, settings: RenderSettings) -> RgbaImage {
    let program = Program::compile(&parsed(effect)).expect("it compiles");
    render(&GPU.device, &GPU.queue, &program, &settings).expect("it is drawn").image
}

pub fn render_to(effect: &Json, settings: RenderSettings, path: &Path) {
    let program = Program::compile(&parsed(effect)).expect("it compiles");
    let drawn = render(&GPU.device, &GPU.queue, &program, &settings).expect("it is drawn");
    drawn.write(&Destination::new(path)).expect("it is written");
}

pub fn write(baked: &Baked, path: &Path) -> Result<(), Error> {
    baked.write(&Destination::new(path), &mut |_| true).map(drop)
}

/// The `meta` of the atlas that a sheet is written with.
pub fn atlas_meta(baked: &Baked) -> Json {
    let folder = tempfile::tempdir().expect("a temporary folder");
    write(baked, &folder.path().join("a.png")).expect("it is written");
    let atlas = std::fs::read(folder.path().join("a.atlas.json")).expect("there is an atlas");
    serde_json::from_slice::<Json>(&atlas).expect("it is JSON")["meta"].take()
}

/// The left, top, right and bottom of the pixels that pass a test.
pub fn box_of(image: &RgbaImage, test: impl Fn([u8; 4]) -> bool) -> Option<[u32; 4]> {
    let boxes = image.enumerate_pixels().filter(|(_, _, pixel)| test(pixel.0)).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(union)
}

pub fn union(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// The box of the pixels that are not transparent.
pub fn seen_box(image: &RgbaImage) -> Option<[u32; 4]> {
    box_of(image, |pixel| pixel[3] > 8)
}

/// How many frames have an opaque pixel of this colour.
pub fn frames_with(baked: &Baked, [red, green, blue]: [u8; 3]) -> usize {
    baked.frames.iter().filter(|frame| frame.pixels().any(|pixel| pixel.0 == [red, green, blue, 255])).count()
}

pub fn seconds(baked: &Baked) -> f64 {
    baked.frame_seconds * baked.frames.len() as f64
}
