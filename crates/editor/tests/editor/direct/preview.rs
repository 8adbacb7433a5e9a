//! The preview shows what a game would, and rests when nothing changes.

use std::collections::BTreeSet;

use egui::{Key, Modifiers};
use motefx_editor::preview::{FIRST_SLICE, PathShape, TestPath};
use motefx_effect::{Effect, Value};
use motefx_sim::{Instance, Program};
use serde_json::json;

use super::{Session, assert_near, open, open_with_gpu};

/// 100 births a second that each live 2 s.
fn steady() -> serde_json::Value {
    json!({ "name": "Jet", "emission": { "rate": 100 }, "lifetime": 2, "renderer": { "type": "point" } })
}

fn hash_in_a_game(effect: &Effect, time: f64) -> u64 {
    let mut instance = Instance::new(&Program::compile(effect).expect("it compiles")).expect("it fits in memory");
    instance.advance_to(time);
    instance.hash()
}

fn drawn_emitters(session: &mut Session) -> Vec<u32> {
    BTreeSet::from_iter(session.drawn().iter().map(|sample| sample.emitter)).into_iter().collect()
}

#[test]
fn scrubbing_backwards_shows_what_a_game_shows() {
    let mut session = open(json!({ "emitters": [steady()] }));
    session.scrub(3.0);
    assert_near(session.preview().stats.live() as f32, 200.0, 1.0);
    session.scrub(0.5);
    assert_eq!(session.playback().time(), 0.5);
    assert_near(session.preview().stats.live() as f32, 50.0, 1.0);
    assert_eq!(session.preview().hash(), Some(hash_in_a_game(session.effect(), 0.5)));
}

#[test]
fn an_edit_shows_at_the_playhead() {
    let mut session = open(json!({ "emitters": [steady()] }));
    session.scrub(1.0);
    session.edit(|effect| effect.emitter_mut(1).unwrap().emission.rate = Value::constant(700.0));
    assert_eq!(session.playback().time(), 1.0);
    assert_near(session.preview().stats.live() as f32, 700.0, 1.0);
    assert_eq!(session.preview().hash(), Some(hash_in_a_game(session.effect(), 1.0)));
}

#[test]
fn an_effect_that_cannot_play_keeps_the_last_picture_and_says_why() {
    let mut session = open(json!({ "emitters": [steady()] }));
    session.scrub(1.0);
    let good = session.preview().hash();
    session.edit(|effect| effect.emitter_mut(1).unwrap().speed = Value::range(5.0, 1.0));
    assert_eq!(session.preview().hash(), good);
    assert!(session.preview().compiled.error.as_deref().unwrap().contains("min 5 is above max 1"));
    assert!(session.shows("This effect cannot play"));
    session.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(session.preview().compiled.error.as_deref(), None);
    assert!(!session.shows("This effect cannot play"));
}

#[test]
fn a_looping_effect_runs_on_into_its_next_pass() {
    let mut session = open(json!({ "duration": 1, "emitters": [steady()] }));
    session.play_for(2.5);
    assert_near(session.playback().time() as f32, 2.5, 0.05);
    assert_near(session.playback().playhead(), 0.5, 0.05);
    session.scrub(0.2);
    assert_near(session.playback().time() as f32, 2.2, 1e-4);
    session.tap(Key::Home);
    assert_eq!(session.playback().time(), 0.0);
}

#[test]
fn a_one_shot_plays_until_its_last_particle_is_gone() {
    let mut session = open(json!({ "duration": 1, "looping": false, "emitters": [steady()] }));
    session.play_for(3.5);
    assert_near(session.playback().time() as f32, 0.5, 0.05);
    session.tap(Key::L);
    session.tap(Key::Space);
    session.harness.run_steps(200);
    assert!(!session.playback().is_playing());
    assert_near(session.playback().time() as f32, 3.0, 0.02);
    assert_eq!(session.preview().stats.live(), 0);
}

#[test]
fn frames_step_and_speed_scales_the_clock() {
    let mut session = open(json!({ "tick_rate": 20, "emitters": [steady()] }));
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft] {
        session.tap(key);
    }
    assert_near(session.playback().time() as f32, 0.1, 1e-6);
    session.click_on("Playback speed");
    session.click_on("0.25×");
    session.play_for(2.0);
    assert_near(session.playback().time() as f32, 0.6, 0.02);
}

#[test]
fn playback_keeps_to_the_loop_region() {
    let mut session = open(json!({ "duration": 4, "emitters": [steady()] }));
    session.click_on("Loop a region");
    session.drag_in_time("Loop end", -1.5);
    session.play_for(1.2);
    assert_eq!(session.playback().region, Some((1.0..=1.5).into()));
    assert_near(session.playback().playhead(), 1.2, 0.06);
}

#[test]
fn the_stop_marker_ends_the_loop_and_fires_stop_emitters() {
    let puff =
        json!({ "timing": { "phase": "stop" }, "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 30 }] } });
    let mut session = open(json!({ "duration": 4, "emitters": [steady(), puff] }));
    session.click_on("Preview stopping");
    session.drag_in_time("Stop marker", -3.0);
    assert_eq!(session.playback().stop_time(), Some(1.0));
    session.scrub(1.5);
    assert_near(session.preview().stats.emitters[0].live as f32, 100.0, 1.0);
    assert_eq!(session.preview().stats.emitters[1].live, 30);
    assert!(!session.document().is_modified());
}

#[test]
fn a_named_parameter_is_tried_without_changing_the_document() {
    let emitter = json!({ "emission": { "rate": { "value": 100, "parameter": "amount" } } });
    let mut session = open(json!({ "parameters": [{ "name": "amount", "type": "number" }], "emitters": [emitter] }));
    session.scrub(1.0);
    session.playback_mut().inputs.parameters.insert("amount".into(), [0.3, 0.0, 0.0, 0.0]);
    session.settle();
    assert_near(session.preview().stats.live() as f32, 30.0, 1.0);
    assert!(!session.document().is_modified());
}

#[test]
fn mute_and_solo_choose_what_is_drawn() {
    let named = |name: &str| json!({ "name": name, "emission": { "rate": 10 } });
    let mut session = open(json!({ "emitters": [named("A"), named("B"), named("C")] }));
    session.scrub(1.0);
    session.click_on("Mute A");
    assert_eq!(drawn_emitters(&mut session), [2, 3]);
    session.click_on("Solo C");
    assert_eq!(drawn_emitters(&mut session), [3]);
    session.click_on("Solo C");
    session.click_on("Mute A");
    assert_eq!(drawn_emitters(&mut session), [1, 2, 3]);
}

#[test]
fn scrubbing_a_swing_leaves_particles_along_its_path() {
    let emitter = json!({ "emission": { "rate": 60 }, "speed": 0, "lifetime": 1, "shape": { "type": "point" } });
    let mut session = open(json!({ "emitters": [emitter] }));
    session.playback_mut().inputs.path = TestPath { shape: PathShape::Circle, reach: 2.0, lap: 2.0 };
    session.scrub(4.0);
    session.scrub(3.0);
    // From 2 s to 3 s it goes half a lap, from +X through -Z to -X.
    let places = session.drawn();
    assert_near(places.len() as f32, 60.0, 1.0);
    for sample in &places {
        assert_near(sample.position.length(), 2.0, 0.01);
        assert!(sample.position.z < 0.01);
    }
    assert!([1.0, -1.0].iter().all(|side| places.iter().any(|sample| sample.position.x * side > 1.9)));
}

#[test]
fn the_live_count_is_plotted_again_after_an_edit() {
    let mut session = open(json!({ "duration": 4, "emitters": [steady()] }));
    session.wait_until("the work is done", |session| !session.preview().stats.counts.live.is_empty());
    let counts = &session.preview().stats.counts.live;
    assert_near(counts[counts.len() / 4] as f32, 100.0, 2.0);
    assert_near(counts[counts.len() - 1] as f32, 200.0, 1.0);
    session.edit(|effect| effect.emitter_mut(1).unwrap().lifetime = Value::constant(0.5));
    session.wait_until("the work is done", |session| {
        session.preview().stats.counts.live.last().is_some_and(|live| live.abs_diff(50) <= 1)
    });
}

#[test]
fn any_moment_of_any_preset_is_reached_within_one_frame() {
    assert!(!motefx_presets::PRESETS.is_empty());
    for (name, file) in motefx_presets::PRESETS {
        let mut loader = motefx_presets::loader(None);
        let effect = loader.open(file, None).and_then(|opened| loader.embed(&opened.effect)).unwrap();
        let program = Program::compile(&effect).unwrap();
        let end = program.end_time().unwrap_or(3600.0);
        for share in [0.1, 0.3, 0.6, 1.0] {
            assert!(Instance::new(&program).unwrap().seek_within(end * share, FIRST_SLICE), "{name} is too heavy");
        }
    }
}

#[test]
fn paused_and_untouched_nothing_is_drawn_again() {
    let mut session = open_with_gpu(json!({ "emitters": [steady()] }));
    session.scrub(1.0);
    session.wait_until("the work is done", |session| !session.preview().stats.counts.live.is_empty());
    session.wait_until("the cost is counted", |session| !session.preview().budget.is_counting());
    assert_eq!(session.preview().stats.emitters[0].draw_calls, 1);
    let renders = session.editor().pictures_shown();
    // This panics if the window keeps asking to be repainted.
    session.harness.remove_cursor();
    session.harness.run();
    session.harness.run_steps(5);
    assert_eq!(session.editor().pictures_shown(), renders);
    session.tap(Key::ArrowRight);
    assert_eq!(session.editor().pictures_shown(), renders + 1);
}

#[test]
fn the_simulator_is_chosen_in_the_toolbar_and_automatically_for_a_heavy_effect() {
    let mut session = open_with_gpu(json!({ "emitters": [steady()] }));
    session.scrub(1.0);
    let on_cpu = session.preview().stats.live();
    assert!(!session.preview().stats.on_gpu);
    let choose = |session: &mut Session, name| {
        session.click("Simulator");
        session.click(name);
        session.settle();
        session.preview().stats.on_gpu
    };
    assert!(choose(&mut session, "GPU"));
    assert_eq!((session.preview().stats.live(), session.preview().stats.emitters[0].draw_calls), (on_cpu, 1));
    session.tap(Key::Space);
    session.wait_until("the count follows playback", |session| session.preview().stats.live() > on_cpu + 10);
    session.tap(Key::Space);
    let time = session.playback().time();
    assert!(time > 1.1);
    assert_near(session.preview().stats.live() as f32, 100.0 * time.min(2.0) as f32, 1.0);
    assert!(!choose(&mut session, "Automatic"));

    session.scrub(0.25);
    session.edit(|effect| effect.emitter_mut(1).unwrap().emission.rate = Value::constant(100_000.0));
    assert!(session.preview().stats.on_gpu);
    assert_near(session.preview().stats.live() as f32, 25_000.0, 1.0);
    assert!(!choose(&mut session, "CPU"));
}

#[test]
fn every_preset_has_its_exports_hash_in_the_editor() {
    let mut session = open(json!({ "emitters": [{}] }));
    // Or each preset's cost would be counted too.
    session.click_on("Cost");
    for (name, file) in motefx_presets::PRESETS {
        let mut effect = motefx_presets::loader(None).open(file, None).unwrap().effect;
        // A character's bones and skin stand in for what a game would feed it, and pixel art holds the time back to a step.
        (effect.backdrop, effect.pixel_art) = Default::default();
        let tab = session.harness.state_mut().tab_mut();
        tab.document = motefx_editor::document::Document::new(effect, None);
        tab.preview.playback.seek(0.3);
        session.harness.run_steps(2);
        assert!(session.playback().time() > 0.1 && !session.document().is_modified(), "{name}");
        let export = motefx_presets::loader(None).embed(session.effect()).unwrap().to_json();
        let in_a_game = hash_in_a_game(&Effect::parse(export.as_bytes()).unwrap().effect, session.playback().time());
        assert_eq!(session.preview().hash(), Some(in_a_game), "{name}");
    }
}

#[test]
fn the_eyedropper_takes_the_colour_that_is_clicked_and_nothing_else_gets_that_click() {
    let emitter = json!({ "color": "#ffffff80", "emission": { "rate": 0 } });
    let mut session = open_with_gpu(json!({ "camera": {}, "emitters": [emitter] }));
    session.click("Colour");
    session.click("Pick a colour from the window");
    // The empty end of the row of the effect's settings, which is painted as any panel is.
    let row = session.rect("Effect settings");
    session.clicks_at(row.right_center() - egui::vec2(20.0, 0.0), 1);
    let [red, green, blue, _] = session.harness.ctx.global_style().visuals.panel_fill.to_array();
    assert_eq!(session.json()["emitters"][0]["color"], format!("#{red:02x}{green:02x}{blue:02x}80"));
    assert_eq!(session.document().selection.items, [1]);
}
