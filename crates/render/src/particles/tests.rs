//! What only the crate itself can feed the renderer, or see of it.

use std::sync::LazyLock;

use motefx_effect::Effect;
use motefx_effect::model::{Camera, Display, Projection};
use motefx_sim::{Instance, Program, StripPoint};

use super::draw::Place;
use super::*;
use crate::cache::IDLE_FRAMES;
use crate::{Canvas, Gpu, Scene, Stage};

const SIDE: u32 = 64;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

fn effect(emitter: &str) -> Effect {
    Effect::parse(format!(r#"{{ "version": 1, "emitters": [{emitter}] }}"#).as_bytes()).unwrap().effect
}

fn frame(effect: &Effect) -> DrawData {
    let mut instance = Instance::new(&Program::compile(effect).unwrap()).unwrap();
    instance.seek(1.0);
    let mut data = DrawData::new();
    data.fill([&instance], &Default::default());
    data
}

fn on_device(bytes: &[u8], first: u32) -> Place {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    Place { buffer: resources::filled_buffer(&GPU.device, &GPU.queue, "test", bytes, usage), first }
}

/// The red of each pixel, where a metre is 16 of them and the origin is in the middle.
fn reds(stage: &mut Stage, draws: &[Draw]) -> Vec<f32> {
    let mut scene = Scene::new(Camera::default(), Display::default());
    (scene.camera.target, scene.camera.projection) = ([0.0; 3], Projection::Flat);
    (scene.camera.distance, scene.camera.field_of_view) = (2.0, 90.0);
    scene.background = crate::Background::Transparent;
    let mut canvas = Canvas::new(&GPU.device, [SIDE; 2]).unwrap();
    stage.render_draws(&mut canvas, (draws, &[]), &[], &scene).unwrap();
    stage.read_linear(&canvas).unwrap().iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn a_count_on_the_device_draws_as_the_same_count_on_the_host_does() {
    let mut stage = Stage::new(&GPU.device, &GPU.queue).unwrap();
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 32 * 5000, ..GPU.device.limits() };
    stage.renderer().splitter = Splitter::new(&limits);
    // The near fade keeps the points from being splatted.
    for kind in ["point", "billboard", "ribbon"] {
        let data = frame(&effect(&format!(
            r#"{{ "emission": {{ "rate": 12000 }}, "shape": {{ "type": "point" }}, "size": 0.03, "speed": 0.6,
                 "renderer": {{ "type": "{kind}", "texture": null, "blend": "additive", "intensity": 0.001,
                                "near_fade": 0.01 }} }}"#
        )));
        for live in [0, 1, 4500, 7001, 50_000] {
            let mut draws = stage.renderer().upload(&data).unwrap();
            let capacity = draws[0].count;
            draws[0].live = Some(on_device(bytemuck::cast_slice(&[9u32, live]), 1));
            let indirect = reds(&mut stage, &draws);
            assert_eq!(stage.renderer().draw_calls(0), 3);
            (draws[0].live, draws[0].count) = (None, capacity.min(live));
            assert!(indirect == reds(&mut stage, &draws), "{live} of {kind}");
            assert!(live < 2 || indirect.iter().any(|&red| red > 0.0));
        }
    }
}

#[test]
fn a_draw_with_several_details_for_each_record_looks_the_same_when_it_is_split() {
    let mut stage = Stage::new(&GPU.device, &GPU.queue).unwrap();
    for kind in [r#""ring", "facing": "camera", "segments": 6"#, r#""ribbon", "twist": "full", "smoothing": 2"#] {
        let data = frame(&effect(&format!(
            r#"{{ "emission": {{ "rate": 300 }}, "size": 0.4, "spin": 200, "renderer": {{ "type": {kind} }} }}"#
        )));
        let [whole, split] = [1 << 20, 32 * 200].map(|max_storage_buffer_binding_size| {
            stage.renderer().splitter =
                Splitter::new(&wgpu::Limits { max_storage_buffer_binding_size, ..GPU.device.limits() });
            let draws = stage.renderer().upload(&data).unwrap();
            reds(&mut stage, &draws)
        });
        assert!(stage.renderer().draw_calls(0) > 4 && whole.iter().any(|&red| red > 0.0));
        assert!(whole == split, "{kind}");
    }
}

/// Draws strips half a metre wide that add a quarter to each pixel that they cover.
fn strips(stage: &mut Stage, paths: &[&[[f32; 3]]]) -> Vec<f32> {
    let data = frame(&effect(r#"{ "renderer": { "type": "ribbon", "blend": "additive", "intensity": 0.25 } }"#));
    let mut points = Vec::new();
    for path in paths {
        points.extend(path.iter().enumerate().map(|(index, &position)| {
            let ends = u8::from(index == 0) * StripPoint::FIRST + u8::from(index + 1 == path.len()) * StripPoint::LAST;
            StripPoint { position, width: 0.5, color: [u16::MAX; 4], ends, ..Default::default() }
        }));
    }
    let mut draws = stage.renderer().upload(&data).unwrap();
    (draws[0].records, draws[0].count) = (on_device(bytemuck::cast_slice(&points), 0), points.len() as u32);
    reds(stage, &draws)
}

#[test]
fn strips_survive_coincident_points_and_sharp_turns() {
    let stage = &mut Stage::new(&GPU.device, &GPU.queue).unwrap();
    let covered = |reds: &[f32], layers: f32| reds.iter().filter(|&&red| red == 0.25 * layers).count();
    let (left, middle, right, top) = ([-1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);

    let straight = strips(stage, &[&[left, right]]);
    assert_eq!(covered(&straight, 1.0), 32 * 8);
    assert!(straight == strips(stage, &[&[left, left, middle, middle, middle, middle, middle, middle, right, right]]));
    assert!(straight == strips(stage, &[&[top; 3], &[left, right], &[top]]), "strips do not join each other");

    let corner = strips(stage, &[&[left, middle, top]]);
    assert_eq!((covered(&corner, 1.0) + covered(&corner, 0.0), corner[(32 * SIDE + 32) as usize]), (64 * 64, 0.25));
    assert!(corner == strips(stage, &[&[left, middle, middle, middle, top]]));

    assert_eq!(covered(&strips(stage, &[&[left, right, left]]), 2.0), 32 * 8, "a hairpin keeps its width");
    let end_on = strips(stage, &[&[left, middle, [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]]]);
    assert_eq!(covered(&end_on, 1.0), 32 * 8, "a piece that points at the camera leaves no gap");
}

#[test]
fn a_new_program_reuses_textures_and_shaders_until_they_go_unused() {
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue).unwrap();
    let viewpoint = Viewpoint::orbit(&Camera::default(), [SIDE; 2]);
    let target = Target::new(wgpu::TextureFormat::Rgba16Float);
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(4, 4).write_to(&mut file, image::ImageFormat::Png).unwrap();
    let prepare = |renderer: &mut Renderer, lighting: f32| {
        let mut effect = effect(&format!(r#"{{ "renderer": {{ "type": "billboard", "lighting": {lighting} }} }}"#));
        effect.emitters[0].as_emitter_mut().unwrap().renderer.material_mut().unwrap().texture =
            Asset::Image(file.get_ref().as_slice().into());
        let data = frame(&effect);
        renderer.prepare(&data, &viewpoint, &target).unwrap();
        let program = renderer.materials.of(&GPU.device, &GPU.queue, &data.batches()[0].program);
        let pipeline = renderer.plan.as_ref().unwrap().steps[0].pipeline.clone();
        (program.layers[0].textures[0].view.clone(), pipeline, data)
    };
    let idle = |renderer: &mut Renderer| {
        (0..IDLE_FRAMES + 2).for_each(|_| renderer.prepare(&DrawData::new(), &viewpoint, &target).unwrap());
    };

    let (texture, pipeline, data) = prepare(&mut renderer, 0.3);
    idle(&mut renderer);
    drop(data);
    let (same_texture, same_pipeline, data) = prepare(&mut renderer, 0.4);
    assert!(texture == same_texture && pipeline == same_pipeline);
    drop(data);
    idle(&mut renderer);
    assert!(prepare(&mut renderer, 0.5).0 != texture);
}
