//! No slow work is done on the window's thread, and newer work takes the place of older.

use egui_kittest::kittest::Queryable;
use motefx_editor::commands::Command;
use motefx_effect::model::{ModuleKind, Renderer};
use motefx_effect::{Effect, Value};
use motefx_sim::{Instance, Program};
use serde_json::{Value as Json, json};

use super::window::Window;

/// wgpu's own trace messages.
const RENDER_PIPELINE: &str = "Device::create_render_pipeline";
const COMPUTE_PIPELINE: &str = "Device::create_compute_pipeline";
const SHADER: &str = "Device::create_shader_module";

/// 200 births a second that live an hour, and must be stepped all through it.
fn long_lived() -> Json {
    let emitter = json!({ "name": "Dust", "emission": { "rate": 200 }, "lifetime": 3600,
        "renderer": { "type": "point" }, "modules": [{ "type": "noise" }] });
    let mut effect = light();
    effect["emitters"] = json!([emitter]);
    effect
}

fn light() -> Json {
    json!({ "camera": { "target": [0, 0, 0], "distance": 5 }, "emitters": [
        { "name": "Dust", "emission": { "rate": 100 }, "lifetime": 2, "renderer": { "type": "point" } }] })
}

fn hash_in_a_game(effect: &Effect, time: f64) -> u64 {
    let mut instance = Instance::new(&Program::compile(effect).expect("it compiles")).expect("it fits in memory");
    instance.advance_to(time);
    instance.hash()
}

impl Window {
    fn effect(&mut self) -> &mut Effect {
        &mut self.editor().tab_mut().document.effect
    }

    /// With the preview's thread stopped, the window takes input, keeps its picture and says why.
    #[track_caller]
    fn assert_live_and_catching_up(&mut self) {
        self.harness.step();
        let pictures = self.editor().pictures_shown();
        self.assert_live();
        assert!(self.shows("Catching up"));
        assert!(pictures > 0 && self.editor().pictures_shown() == pictures);
    }
}

#[test]
fn a_long_seek_leaves_the_window_live_and_gives_way_to_the_next() {
    for processor in ["Cpu", "Gpu"] {
        let mut window = Window::open(long_lived(), processor);
        assert_eq!(window.preview().stats.on_gpu, processor == "Gpu");
        window.stop_at("still seeking to 200 s", |window| window.seek(200.0));
        window.assert_live_and_catching_up();
        window.seek(1.5);
        window.harness.step();
        window.probe.release();
        window.catch_up();
        assert_eq!(window.probe.count("still seeking to 200 s"), (0, 1), "no more of the old seek is done");
        assert!(window.preview().stats.live().abs_diff(300) <= 1 && !window.shows("Catching up"));
        if processor == "Cpu" {
            let expected = hash_in_a_game(window.effect(), 1.5);
            assert_eq!(window.preview().hash(), Some(expected));
        }
    }
}

#[test]
fn a_seek_that_camera_moves_interrupt_carries_on_and_ends_exact() {
    let mut window = Window::open(long_lived(), "Cpu");
    window.stop_at("still seeking to 50 s", |window| window.seek(50.0));
    let pictures = window.editor().pictures_shown();
    window.editor().run(Command::ViewTop);
    window.harness.step();
    window.probe.release();
    window.catch_up();
    assert!(window.editor().pictures_shown() > pictures);
    let expected = hash_in_a_game(window.effect(), 50.0);
    assert_eq!(window.preview().hash(), Some(expected));
}

#[test]
fn a_seek_past_the_limit_is_refused_in_words_and_the_next_works() {
    for processor in ["Cpu", "Gpu"] {
        let mut window = Window::open(long_lived(), processor);
        window.seek(3500.0);
        window.catch_up();
        let refusal = window.preview().failure().expect("it is refused").to_owned();
        assert!(refusal.contains("Dust") && window.shows(&refusal), "{refusal}");
        window.seek(1.0);
        window.catch_up();
        assert!(!window.shows(&refusal) && window.preview().stats.live().abs_diff(200) <= 1);
    }
}

#[test]
fn edits_made_during_a_slow_compile_are_compiled_once_at_the_end() {
    let mut window = Window::open(light(), "Cpu");
    window.seek(1.0);
    window.catch_up();
    let set_rate =
        |window: &mut Window, rate: f32| window.effect().emitter_mut(1).unwrap().emission.rate = Value::constant(rate);
    window.stop_at("compiling the effect", |window| set_rate(window, 1.0));
    window.assert_live_and_catching_up();
    let before = window.probe.count("compiling the effect").1;
    for rate in [200.0, 300.0, 400.0] {
        set_rate(&mut window, rate);
        window.harness.step();
    }
    window.probe.release();
    window.catch_up();
    assert_eq!(window.probe.count("compiling the effect"), (0, before + 1));
    assert!(window.preview().stats.live().abs_diff(400) <= 1);
}

#[test]
fn the_overlay_keeps_to_the_picture_while_a_pipeline_is_compiled() {
    let mut effect = light();
    let keys = json!([{ "t": 0, "value": [0, 0, 0] }, { "t": 2, "value": [2, 0, 0] }]);
    effect["emitters"][0]["transform"] = json!({ "position": { "keys": keys } });
    let mut window = Window::open(effect, "Cpu");
    let marker = |window: &Window| window.harness.get_by_label("Dust marker").rect().center();
    let before = marker(&window);
    window.stop_at(RENDER_PIPELINE, |window| {
        window.effect().emitter_mut(1).unwrap().renderer =
            Renderer::from_tag("billboard").expect("there is such a renderer");
        window.editor().tab_mut().preview.camera.as_mut().expect("it has a camera").target[1] = 1.0;
        window.seek(1.0);
    });
    window.assert_live_and_catching_up();
    assert_eq!(marker(&window), before);
    window.probe.release();
    window.catch_up();
    let moved = marker(&window) - before;
    assert!(moved.x > 20.0 && moved.y > 20.0, "{moved:?}");
}

#[test]
fn framing_and_the_live_count_and_thumbnails_leave_the_window_live() {
    let mut window = Window::open(light(), "Cpu");
    window.stop_at("sampling a pass", |window| window.editor().run(Command::FrameAll));
    window.assert_live_and_catching_up();
    window.probe.release();
    window.catch_up();
    assert!(window.preview().camera.as_ref().is_some_and(|camera| camera.distance != 5.0));

    window.stop_at("counting live particles", |window| {
        window.effect().emitter_mut(1).unwrap().lifetime = Value::constant(0.5)
    });
    window.assert_live();
    window.probe.release();
    let is_plotted = |window: &Window| window.preview().stats.counts.live.last().is_some_and(|it| it.abs_diff(50) <= 1);
    window.run_until("the count is plotted", is_plotted);

    window.stop_at("drawing the thumbnail of", |window| window.editor().run(Command::BrowsePresets));
    window.harness.run_steps(5);
    assert!(window.shows("Add to my effect"));
    window.harness.key_press(egui::Key::Escape);
    window.harness.run_steps(5);
    window.assert_live();
}

#[test]
fn no_shader_or_pipeline_is_made_on_the_windows_thread() {
    let mut window = Window::open(light(), "Gpu");
    window.seek(1.0);
    window.catch_up();
    let made = |window: &Window| window.probe.count(RENDER_PIPELINE).1 + window.probe.count(COMPUTE_PIPELINE).1;
    let changes: [fn(&mut Window); 5] = [
        |window| {
            window
                .effect()
                .emitter_mut(1)
                .unwrap()
                .modules
                .push(ModuleKind::from_tag("noise").expect("it exists").into())
        },
        |window| window.effect().emitter_mut(1).unwrap().renderer = Renderer::from_tag("billboard").expect("it exists"),
        |window| window.effect().display.bloom += 1.0,
        |window| window.editor().run(Command::Bake),
        |window| window.editor().run(Command::BrowsePresets),
    ];
    for change in changes {
        let before = made(&window);
        change(&mut window);
        window.run_until("a pipeline is made", |window| made(window) > before);
        window.catch_up();
    }
    window.run_until("a thumbnail is drawn", |window| window.probe.count("drawing the thumbnail of").1 > 1);
    for message in [SHADER, RENDER_PIPELINE, COMPUTE_PIPELINE] {
        let (on_the_window, elsewhere) = window.probe.count(message);
        assert!(on_the_window == 0 && elsewhere > 0, "{message}: {on_the_window} and {elsewhere}");
    }
}
