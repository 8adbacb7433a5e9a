//! A manager with effects on both processors.

use motefx_render::{AnyDrawData, Canvas, Viewpoint};
use motefx_sim::{Manager, ManagerEvent, Options, Play, View, Viewer};

use super::pictures::assert_alike;
use super::*;
use crate::support::{Shot, card, small_device, stage};

fn puff(looping: bool) -> Arc<Program> {
    let emitter = spray(json!({ "lifetime": 0.5, "renderer": { "texture": null } }));
    compile(json!({ "duration": 0.5, "looping": looping, "emitters": [emitter] }))
}

#[test]
fn a_manager_shows_the_same_scene_with_some_effects_on_the_gpu() {
    let (shot, [once, looping]) = (Shot::of([card("#fff", [0.0; 3], 1.0)]), [false, true].map(puff));
    let view = Viewpoint::orbit(&shot.scene.camera, shot.size).sort_view();
    let pictures = [false, true].map(|uses_gpu| {
        let (mut manager, mut data, chosen) = (Manager::new(), AnyDrawData::new(), once.clone());
        SIMULATOR.attach_with(&mut manager, move |program| uses_gpu && Arc::ptr_eq(program, &chosen));
        let play = |manager: &mut Manager, program, x: f32, layers| {
            let mut play = Play::at(Transform::at([x, -1.0, 2.0 * x]));
            (play.layers, play.max_distance) = (layers, 50.0);
            manager.play(program, &play).unwrap()
        };
        let (first, beside) = (play(&mut manager, &once, 0.0, 1), play(&mut manager, &looping, 0.2, 1));
        assert_eq!([first, beside].map(|handle| manager.get(handle).unwrap().is_on_gpu()), [uses_gpu, false]);
        assert_eq!(manager.instance(first).map(Instance::time), None);

        // The first ends within a tick or two of its last particle, and its instance is played again.
        while !manager.events().contains(&ManagerEvent::Finished(first)) {
            manager.update(0.05, &[]);
            data.fill_manager(&mut manager, &view, 1);
        }
        let ended = manager.get(beside).unwrap().time();
        assert!((0.99..1.11).contains(&ended), "{ended}");
        manager.remove(beside);
        for (program, x, layers) in [(&once, -0.8, 1), (&looping, 0.0, 1), (&once, 0.6, 1), (&once, 0.3, 2)] {
            play(&mut manager, program, x, layers);
        }
        // They are culled at first, and so must seek.
        manager.update(0.3, &[Viewer::new([0.0, 0.0, 100.0], glam::Mat4::IDENTITY.to_cols_array_2d())]);
        data.fill_manager(&mut manager, &view, 1);
        assert_eq!(data.layers().count(), 0);
        manager.update(0.1, &[]);
        data.fill_manager(&mut manager, &view, 1);
        assert_eq!(manager.shown(1).count(), if uses_gpu { 1 } else { 3 });
        let (mut stage, mut canvas) = (stage(), Canvas::new(&GPU.device, shot.size).unwrap());
        stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
        stage.read_linear(&canvas).unwrap()
    });
    assert_alike(&pictures, "a manager's scene");
}

#[test]
fn by_default_a_large_effect_is_on_a_card_unless_the_game_listens_for_events() {
    let rain = compile(json!({ "emitters": [spray(json!({ "emission": { "rate": 10_000 } }))] }));
    let is_card = GPU.adapter.get_info().device_type != wgpu::DeviceType::Cpu;
    for (program, event_capacity, on_gpu) in [(&rain, 0, is_card), (&rain, 8, false), (&puff(true), 0, false)] {
        let mut options = Options::default();
        options.event_capacity = event_capacity;
        let mut manager = Manager::with_options(&options);
        SIMULATOR.attach(&mut manager);
        let handle = manager.play(program, &Play::default()).unwrap();
        assert_eq!(manager.get(handle).unwrap().is_on_gpu(), on_gpu);
    }
}

#[test]
fn an_effect_that_the_device_cannot_play_is_on_the_cpu() {
    let (device, queue) = small_device(|limits| limits.max_compute_invocations_per_workgroup = 0);
    let (mut manager, mut data) = (Manager::new(), AnyDrawData::new());
    GpuSimulator::new(&device, &queue).attach_with(&mut manager, |_| true);
    manager.play(&puff(true), &Play::default()).unwrap();
    manager.update(0.01, &[]);
    data.fill_manager(&mut manager, &View::default(), u32::MAX);
    assert_eq!(data.on_cpu().particles().len(), 30);
}
