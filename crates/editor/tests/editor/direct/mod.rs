//! Direct manipulation: the preview, the timeline, the curve editors and the viewport.

mod backdrops;
mod cues;
mod curves;
mod groups;
mod keyboard;
mod preview;
mod review;
mod selection;
mod timeline;
mod viewport;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use motefx_editor::Editor;
use motefx_editor::preview::{ParticleSample, Playback, Preview};
use motefx_effect::{Effect, Track};
use serde_json::Value as Json;

use super::session::Session;

/// The seconds that the timeline shows, and the points that it leaves either side of them.
const SHOWN: f32 = 5.0;
const MARGIN: f32 = 14.0;
const FRAME_RATE: f32 = 60.0;

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

fn points(track: &Track) -> Vec<(f32, f32)> {
    track.keys.iter().map(|key| (key.t, key.value[0])).collect()
}

fn window() -> HarnessBuilder<Editor> {
    Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / FRAME_RATE).with_render_cursor(false)
}

/// The editor, paused at the start of an effect.
fn open(effect: Json) -> Session {
    open_in(effect, window())
}

fn open_with_gpu(effect: Json) -> Session {
    open_in(effect, window().wgpu())
}

fn open_in(mut effect: Json, window: HarnessBuilder<Editor>) -> Session {
    effect["version"] = 1.into();
    let mut session = Session::with_in(&effect, window);
    session.playback_mut().zoom = Some((0.0..=SHOWN).into());
    session.settle();
    session
}

impl Session {
    fn preview(&self) -> &Preview {
        &self.editor().tab().preview
    }

    fn playback(&self) -> &Playback {
        &self.preview().playback
    }

    fn playback_mut(&mut self) -> &mut Playback {
        &mut self.harness.state_mut().tab_mut().preview.playback
    }

    /// Changes the effect, and runs one frame.
    fn edit(&mut self, change: impl FnOnce(&mut Effect)) {
        change(&mut self.harness.state_mut().tab_mut().document.effect);
        self.harness.step();
    }

    /// Where the topmost thing with this name is.
    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("nothing is called {label:?}")).rect()
    }

    #[track_caller]
    fn centre(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    fn tap(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Acts with modifier keys held.
    fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        act(self);
        self.send(Event::ModifiersChanged(Modifiers::NONE));
    }

    fn button(&self, button: PointerButton, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    fn clicks_at(&mut self, at: Pos2, count: usize) {
        // A second passes, so that this does not join the click before.
        self.harness.input_mut().time = Some(self.harness.ctx.time() + 1.0);
        self.harness.step();
        self.harness.input_mut().time = None;
        self.harness.hover_at(at);
        [true, false].repeat(count).into_iter().for_each(|pressed| self.button(PointerButton::Primary, at, pressed));
        self.settle();
    }

    /// Clicks whatever has this name, be it a control or not.
    #[track_caller]
    fn click_on(&mut self, label: &str) {
        self.clicks_at(self.centre(label), 1);
    }

    fn drag_to(&mut self, from: Pos2, to: Pos2) {
        self.drag(from, to - from);
    }

    fn zoom_at(&mut self, at: Pos2, factor: f32) {
        self.harness.hover_at(at);
        self.send(Event::Zoom(factor));
    }

    fn paste_text(&mut self, text: &str) {
        self.send(Event::Paste(text.to_owned()));
    }

    fn x_at(&self, seconds: f32) -> f32 {
        egui::lerp(self.rect("Playhead").x_range().shrink(MARGIN), seconds / SHOWN)
    }

    fn scrub(&mut self, seconds: f32) {
        self.clicks_at(pos2(self.x_at(seconds), self.rect("Playhead").top() + 12.0), 1);
    }

    #[track_caller]
    fn drag_in_time(&mut self, label: &str, seconds: f32) {
        self.drag(self.centre(label), vec2(self.x_at(seconds) - self.x_at(0.0), 0.0));
    }

    /// Plays for `seconds` of the window's clock.
    fn play_for(&mut self, seconds: f32) {
        self.playback_mut().set_playing(true);
        self.harness.run_steps(1 + (seconds * FRAME_RATE).round() as usize);
        self.playback_mut().set_playing(false);
        self.settle();
    }

    fn drawn(&mut self) -> Vec<ParticleSample> {
        self.preview().drawn_particles()
    }
}
