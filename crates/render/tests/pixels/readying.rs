//! An effect that has been readied makes nothing more while it plays.

use motefx_render::{AnyDrawData, Canvas, GpuSimulator, Renderer, Stage, Target, Viewpoint};
use motefx_sim::DrawData;
use serde_json::json;

use crate::support::*;

/// Five materials, with two images and two sets of ramps between them, which start one after another.
fn staggered() -> Shot {
    let renderers = [
        json!({ "lighting": 1, "soft_distance": 1 }),
        json!({ "type": "point" }),
        json!({ "type": "mesh", "solid": true, "erosion": {} }),
        json!({ "type": "beam", "gradient_map": {} }),
        json!({ "distortion": 0.1 }),
    ];
    let delayed = (1..).zip(renderers).map(|(delay, renderer)| one(json!({ "timing": { "delay": delay } }), renderer));
    let mut shot = Shot::of(delayed).texture(quarters());
    shot.effect.emitters[0].as_emitter_mut().unwrap().renderer.material_mut().unwrap().texture = plain([9; 4]);
    shot
}

#[test]
fn a_readied_effect_makes_no_pipeline_and_uploads_no_texture() {
    let (shot, mut renderer) = (staggered(), Renderer::new(&GPU.device, &GPU.queue).unwrap());
    let (mut instance, scene) = (shot.instance(), Canvas::new(&GPU.device, shot.size).unwrap());
    let mut target = Target::new(wgpu::TextureFormat::Rgba16Float);
    renderer.ready(instance.program(), &target).unwrap();
    let readied = renderer.counts();
    // Points have one pipeline for a pixel scale of 1, and one for any other. One more is for indirect draws.
    assert_eq!((readied.pipelines, readied.textures), (7, 4));

    let mut viewpoint = Viewpoint::orbit(&shot.scene.camera, shot.size);
    (0..200).for_each(|_| renderer.prepare(&DrawData::new(), &viewpoint, &target).unwrap());
    target.scene_color = Some(scene.view());
    for second in 0..7 {
        instance.advance(0.9);
        viewpoint.pixel_scale = [1.0, 1.5][second % 2];
        renderer.prepare(&shot.data_of(&instance), &viewpoint, &target).unwrap();
    }
    assert_eq!(((0..5).map(|batch| renderer.draw_calls(batch)).sum::<u32>(), renderer.counts()), (5, readied));
}

#[test]
fn readying_covers_an_instance_on_the_gpu() {
    let crowd = json!({ "emission": { "rate": 0, "bursts": [{ "count": 2000 }] } });
    let shot = Shot::single(crowd, json!({ "type": "point", "blend": "additive" }));
    let (program, mut stage) = (shot.instance().program().clone(), Stage::new(&GPU.device, &GPU.queue).unwrap());
    stage.ready(&program, &shot.scene).unwrap();
    let readied = stage.renderer().counts();

    let mut instance = GpuSimulator::new(&GPU.device, &GPU.queue).instance(&program).unwrap();
    let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&GPU.device, shot.size).unwrap());
    instance.seek(0.5);
    data.fill([&mut instance], &Default::default());
    stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
    assert_eq!((readied.pipelines, stage.renderer().counts()), (4, readied));
}

#[test]
fn another_thread_can_compile_for_a_stage() {
    let (shot, mut stage) = (staggered(), Stage::new(&GPU.device, &GPU.queue).unwrap());
    let mut instance = shot.instance();
    let job = stage.shader_job(instance.program(), &shot.scene);
    assert_eq!((job.is_empty(), stage.renderer().counts().pipelines), (false, 0));
    std::thread::spawn(|| job.run()).join().unwrap().unwrap();
    assert!(stage.shader_job(instance.program(), &shot.scene).is_empty());

    for time in [1.5, 6.0] {
        instance.seek(time);
        shot.draw_on(&mut stage, &GPU.device, &shot.data_of(&instance));
        assert_eq!(stage.renderer().counts().pipelines, 6);
    }
}
