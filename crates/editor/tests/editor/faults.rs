//! Things that go wrong while the editor is in use.

use std::path::PathBuf;

use eframe::App as _;
use egui::accesskit::Role;
use egui::{Key, Modifiers, RawInput, ViewportCommand, ViewportEvent, ViewportId, vec2};
use motefx_editor::commands::Command;
use motefx_effect::Value;

use super::session::{CTRL, Session, sample, window};

pub fn autosaves(session: &Session) -> Vec<PathBuf> {
    let files = std::fs::read_dir(session.host.recovery_folder()).into_iter().flatten().flatten();
    files.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|ending| ending == "json")).collect()
}

pub fn edited() -> Session {
    let mut session = Session::with(&sample());
    session.type_in("Size", "3");
    session
}

fn another(session: &Session) -> Session {
    Session::start(session.folder.clone(), Some("effect.json"), window())
}

/// Ends an editor without letting it ask or tidy up, and starts the next.
pub fn crash(session: Session) -> Session {
    let folder = session.folder.clone();
    drop(session);
    Session::start(folder, Some("effect.json"), window())
}

#[test]
fn unsaved_work_is_offered_after_a_crash_until_it_is_saved() {
    let mut session = crash(edited());
    session.click("Later");
    let mut session = crash(session);
    session.click("Recover");
    assert_eq!(session.emitter(0).size, Value::constant(3.0));
    assert_eq!((session.document().path(), session.editor().tabs().len()), (Some(&*session.path("effect.json")), 1));

    let mut session = crash(session);
    session.click("Recover");
    session.press(CTRL, Key::S);
    let session = crash(session);
    assert!(!session.has(Role::Button, "Recover") && autosaves(&session).is_empty());
    assert_eq!(session.emitter(0).size, Value::constant(3.0));
}

#[test]
fn an_edit_is_autosaved_with_no_further_frame_and_is_not_offered_to_a_second_editor() {
    let first = edited();
    let written = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        !autosaves(&first).is_empty()
    });
    assert!(written);
    let second = another(&first);
    assert!(!second.has(Role::Button, "Recover"));
    assert_eq!(autosaves(&second).len(), 1);
}

#[test]
fn discarded_work_is_not_offered_again() {
    let mut session = edited();
    session.press(CTRL, Key::W);
    session.click("Don't save");
    assert!(!crash(session).has(Role::Button, "Recover"));

    let mut session = crash(edited());
    session.click("Discard");
    assert!(autosaves(&session).is_empty());
}

#[test]
fn a_damaged_autosave_is_set_aside_and_the_others_are_offered() {
    let session = edited();
    let cut_short = &session.effect().to_json()[..60];
    session.write("config/recovery/1.json", cut_short);
    session.write("config/recovery/1.origin", r#"{ "path": "art/smoke.json" }"#);
    session.write("config/recovery/2.json", r#"{ "version": 1, "name": "Stray" }"#);
    session.write("config/recovery/2.origin", "\0\0");
    let mut session = crash(session);
    assert!(session.shows("The autosave of smoke.json cannot be read") && session.shows("1.damaged"));
    assert_eq!(session.read("config/recovery/1.damaged"), cut_short);
    session.click("Recover");
    let mut titles: Vec<_> = session.editor().tabs().iter().map(|tab| tab.document.title()).collect();
    titles.sort();
    assert_eq!(titles, ["Stray", "effect"]);
    assert!(!crash(session).shows("cannot be read"));
}

#[test]
fn work_that_cannot_play_is_recovered_too() {
    let mut session = edited();
    session.harness.state_mut().tab_mut().document.effect.emitter_mut(1).unwrap().timing.period = 0.001;
    session.settle();
    let mut session = crash(session);
    session.click("Recover");
    assert!(session.shows("This effect cannot play") && session.emitter(0).timing.period == 0.001);
}

#[test]
fn an_autosave_that_would_not_open_does_not_replace_the_last() {
    let mut session = edited();
    session.wait_until("it is autosaved", |session| !autosaves(session).is_empty());
    session.harness.state_mut().tab_mut().document.effect.emitter_mut(1).unwrap().size = Value::constant(-1.0);
    session.wait_until("it says so", |session| session.shows("Autosave is not working"));
    let mut session = crash(session);
    session.click("Recover");
    assert_eq!(session.emitter(0).size, Value::constant(3.0));
}

/// All that eframe runs of a window that is minimised.
fn tick_minimised(session: &mut Session, events: Vec<ViewportEvent>) -> Vec<ViewportCommand> {
    let mut input = RawInput::default();
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    (window.minimized, window.events) = (Some(true), events);
    let ctx = session.harness.ctx.clone();
    let logic = |ctx: &_| session.harness.state_mut().logic(ctx, &mut eframe::Frame::_new_kittest());
    let mut output = ctx.run_logic(&input, logic);
    output.viewport_commands.remove(&ViewportId::ROOT).unwrap_or_default()
}

#[test]
fn a_minimised_editor_autosaves_and_rests_and_comes_back_to_ask_before_it_closes() {
    let mut session = Session::with(&sample());
    session.press(Modifiers::NONE, Key::Space);
    let time = session.editor().tab().preview.playback.time();
    session.harness.state_mut().tab_mut().document.effect.duration = 7.0;
    let at_rest = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        tick_minimised(&mut session, Vec::new());
        !autosaves(&session).is_empty() && !session.harness.ctx.has_requested_repaint()
    });
    assert!(at_rest);
    let preview = &session.editor().tab().preview;
    assert!(preview.playback.is_playing() && preview.playback.time() == time);

    let asked = tick_minimised(&mut session, vec![ViewportEvent::Close]);
    assert_eq!(asked, [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)]);
    session.settle();
    assert!(session.shows("Save changes to effect?"));
    let mut session = crash(session);
    session.click("Recover");
    assert_eq!(session.effect().duration, 7.0);
}

#[test]
fn one_editor_does_not_overwrite_anothers_save_unasked() {
    let mut first = edited();
    let mut second = another(&first);
    second.type_in("Size", "1.25");
    second.press(CTRL, Key::S);
    first.harness.state_mut().run(Command::Save);
    first.settle();
    assert!(first.shows("effect.json changed on disk"));
    assert!(first.read("effect.json").contains("1.25"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work() {
    let mut session = edited();
    session.write("blocked", "a file where a folder should be");
    session.will_choose("blocked/effect.json");
    session.run(Command::SaveAs);
    assert!(session.shows("Cannot save effect.json") && session.document().is_modified());
    assert_eq!(session.document().path(), Some(&*session.path("effect.json")));
    session.will_choose("safe.json");
    session.click("Save elsewhere…");
    assert!(session.path("safe.json").is_file() && !session.document().is_modified());
}

#[test]
fn an_autosave_that_cannot_be_written_is_reported() {
    let mut session = Session::with(&sample());
    session.write("config/recovery", "a file where a folder should be");
    session.type_in("Size", "3");
    session.wait_until("it says so", |session| session.shows("Autosave is not working"));
}

#[test]
fn the_layout_is_remembered_and_damaged_settings_are_set_aside() {
    let mut session = Session::with(&sample());
    let edge = session.control("Inspector width").rect().center();
    session.press(CTRL, Key::Minus);
    let scaled = session.harness.ctx.zoom_factor();
    session.run(Command::ZoomReset);
    session.drag(edge, vec2(-100.0, 0.0));
    assert_eq!((scaled, another(&session).control("Inspector width").rect().center().x), (0.9, edge.x - 100.0));

    session.write("config/settings.json", "{ \"scale\": \0\0");
    let next = another(&session);
    assert!(next.shows("The settings file was damaged"));
    assert_eq!(next.control("Inspector width").rect().center().x, edge.x);
    assert_eq!(next.read("config/settings.damaged.json"), "{ \"scale\": \0\0");
}

#[test]
fn a_tiny_window_spoils_neither_the_work_nor_the_layout() {
    let mut session = Session::with_in(&sample(), window().wgpu());
    session.type_in("Size", "3");
    let edge = session.control("Inspector width").rect();
    for size in [[1.0, 1.0], [90.0, 700.0], [700.0, 60.0], [560.0, 330.0]] {
        session.harness.set_size(size.into());
        for dialog in [
            Command::Palette,
            Command::BrowsePresets,
            Command::Shortcuts,
            Command::Bake,
            Command::Rescale,
            Command::CloseTab,
        ] {
            session.run(dialog);
            session.press(Modifiers::NONE, Key::Escape);
        }
    }
    session.harness.set_size(vec2(1400.0, 2000.0));
    session.settle();
    assert_eq!((session.control("Inspector width").rect(), session.steps()), (edge, vec!["Change size"]));
}

#[test]
fn a_first_window_that_would_overhang_the_screen_is_maximised() {
    for (screen, overhangs) in [(vec2(1366.0, 768.0), true), (vec2(1920.0, 1080.0), false)] {
        let mut session = Session::with_in(&sample(), window().with_size([1366.0, 768.0]));
        session.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().monitor_size = Some(screen);
        session.harness.step();
        let asked = &session.harness.output().viewport_output[&ViewportId::ROOT].commands;
        assert_eq!(asked.contains(&ViewportCommand::Maximized(true)), overhangs);
    }
}

#[test]
fn a_small_window_keeps_the_timelines_switches_apart_and_the_bake_button_in_view() {
    let mut session = Session::with_in(&sample(), window().with_size([600.0, 400.0]).wgpu());
    for width in (600..860).step_by(10) {
        session.harness.set_size(vec2(width as f32, 400.0));
        session.settle();
        let shown =
            ["Playback speed", "Preview stopping", "Snap in time"].into_iter().filter(|name| session.shows(name));
        let places: Vec<_> = shown.map(|name| session.control(name).rect()).collect();
        assert!(places.is_sorted_by(|a, b| a.right() <= b.left()), "{width}");
    }
    assert!(session.shows("Preview stopping"));
    session.run(Command::Bake);
    assert!(session.harness.ctx.content_rect().contains_rect(session.control("Bake…").rect()));
}

#[test]
fn an_emitter_is_dragged_in_a_list_too_low_to_show_it() {
    let mut session = Session::with_in(&sample(), window().with_size([1000.0, 600.0]));
    session.hold_drag(session.node(Role::TreeItem, "Rocket").rect().center(), vec2(0.0, 20.0));
    for height in (80..130).step_by(5) {
        session.harness.set_size(vec2(1000.0, height as f32));
        session.harness.step();
    }
    assert_eq!(session.names(), ["Rocket", "Stars", "Mist"]);
}

#[test]
fn a_lost_device_closes_the_window_and_keeps_the_work() {
    let gpu = motefx_render::Gpu::new().expect("there is an adapter");
    let device = gpu.device.clone();
    let motefx_render::Gpu { instance, adapter, queue, .. } = gpu;
    let setup = eframe::egui_wgpu::WgpuSetupExisting { instance, adapter, device: device.clone(), queue };
    let mut session = Session::with_in(&sample(), window().with_size([1000.0, 600.0]).wgpu_setup(setup.into()));
    session.type_in("Size", "3");
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).ok();
    session.harness.step();
    assert!(session.host.device_lost.get().is_some());
    assert!(session.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::Close));
    assert!(crash(session).has(Role::Button, "Recover"));
}

#[test]
fn paused_and_untouched_it_does_not_repaint() {
    let mut session = edited();
    session.harness.remove_cursor();
    let resting =
        |session: &Session| session.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay.as_secs() > 3600;
    session.wait_until("it rests", resting);
    session.press(Modifiers::NONE, Key::Space);
    assert!(!resting(&session));
}
