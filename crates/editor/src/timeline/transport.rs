//! The bar above the timeline: playback, the time, and the timeline's own switches.

use egui::{Align, Layout, Popup, Rangef, Ui};
use motefx_effect::Effect;

use super::Timeline;
use crate::commands::Command;
use crate::language::tr;
use crate::preview::Playback;
use crate::requests::Requests;
use crate::widgets::curve::editable::{EditableCurve, any_selected};
use crate::widgets::curve::fields;
use crate::widgets::{NumberField, command_button, divider, dropdown, icon_button, icon_toggle, menu_item};
use crate::{icons, theme};

const SPEEDS: [f32; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// The room that a group of three switches needs. In a narrow window a group is left out.
const SWITCHES_WIDTH: f32 = 78.0;
/// The room that the interpolation buttons need.
const INTERPOLATION_WIDTH: f32 = 208.0;

impl Timeline {
    /// Returns whether it changed the selected keys.
    pub(super) fn transport(
        &mut self,
        ui: &mut Ui,
        effect: &Effect,
        playback: &mut Playback,
        keys: &mut [EditableCurve],
        requests: &mut Requests,
    ) -> bool {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut send = |icon, command| command_button(ui, icon, command, false, requests);
        send(icons::TO_START, Command::Restart);
        send(icons::STEP_BACK, Command::StepBack);
        send(if playback.is_playing() { icons::PAUSE } else { icons::PLAY }, Command::TogglePlay);
        send(icons::STEP_FORWARD, Command::StepForward);
        send(icons::TO_END, Command::GoToEnd);
        divider(ui);
        time_and_speed(ui, playback);
        if ui.available_width() >= 2.0 * SWITCHES_WIDTH {
            divider(ui);
            loop_switches(ui, effect, playback, requests);
        }
        if ui.available_width() < SWITCHES_WIDTH - theme::GAP {
            return false;
        }

        let right_side = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add_enabled_ui(playback.zoom.is_some(), |ui| icon_button(ui, icons::FIT, "Show the whole timeline"))
                .inner
                .clicked()
            {
                playback.zoom = None;
            }
            command_button(ui, icons::GRAPH, Command::ToggleGraph, self.graph_view, requests);
            if ui.available_width() >= 2.0 * theme::ROW {
                command_button(ui, icons::CUE, Command::AddCue, false, requests);
            }
            if super::waveform::has_sounds(effect) && ui.available_width() >= 2.0 * theme::ROW {
                let icon = if self.silent { icons::MUTE } else { icons::SOUND };
                command_button(ui, icon, Command::ToggleSound, !self.silent, requests);
            }
            let snap = icon_toggle(ui, icons::SNAP, "Snap in time", !self.free);
            self.free ^= snap.on_hover_text(tr("Hold Ctrl while dragging to do the opposite.")).clicked();
            if any_selected(keys) && ui.available_width() >= INTERPOLATION_WIDTH {
                divider(ui);
                let size = egui::vec2(INTERPOLATION_WIDTH - 16.0, theme::CONTROL);
                let layout = Layout::left_to_right(Align::Center);
                return ui.allocate_ui_with_layout(size, layout, |ui| fields::interpolation_buttons(ui, keys)).inner;
            }
            false
        });
        right_side.inner
    }
}

fn time_and_speed(ui: &mut Ui, playback: &mut Playback) {
    let mut playhead = playback.playhead();
    let field = NumberField::new(&mut playhead, "Time").unit("s").limit(0.0, 1e6).slider(0.0, playback.span().seconds);
    let response = ui.add(field.width(66.0));
    if response.changed() {
        playback.set_playhead(playhead);
    }
    if response.dragged() || response.has_focus() {
        playback.set_playing(false);
    }
    let speed =
        dropdown(ui, "Playback speed", &format!("{}×", playback.speed), 62.0).on_hover_text(tr("Playback speed"));
    Popup::menu(&speed).show(|ui| {
        for speed in SPEEDS {
            if menu_item(ui, &format!("{speed}×"), "", playback.speed == speed).clicked() {
                playback.speed = speed;
            }
        }
    });
}

fn loop_switches(ui: &mut Ui, effect: &Effect, playback: &mut Playback, requests: &mut Requests) {
    command_button(ui, icons::LOOP, Command::ToggleLoop, playback.looping, requests);
    let region = icon_toggle(ui, icons::REGION, "Loop a region", playback.region.is_some());
    if region.on_hover_text(tr("Or hold Shift and drag along the ruler.")).clicked() {
        let seconds = playback.span().seconds as f32;
        playback.region = playback.region.xor(Some(Rangef::new(0.25 * seconds, 0.75 * seconds)));
        playback.looping |= playback.region.is_some();
    }
    let stop = icon_toggle(ui, icons::STOP, "Preview stopping", playback.stop_time().is_some());
    if stop.on_hover_text(tr("Stops the effect at a marker, as a game would, and plays its stop emitters.")).clicked() {
        let looping = effect.looping || effect.seamless;
        playback.set_stop_time(playback.stop_time().xor(Some(effect.duration * if looping { 1.0 } else { 0.5 })));
    }
}
