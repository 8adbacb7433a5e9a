//! What the timeline does for the editor's commands, and the pop-up of the selected keys.

use egui::{Context, Popup, PopupAnchor, PopupCloseBehavior, SetOpenCommand, Ui};
use motefx_effect::Effect;

use super::Timeline;
use super::bar_edits::delete_bursts;
use super::clock::Clocks;
use super::keys::SAME_TIME;
use super::lanes::Lanes;
use crate::commands::Command;
use crate::icons;
use crate::language::tr;
use crate::preview::Playback;
use crate::requests::Requests;
use crate::tab::Editing;
use crate::widgets::curve::clip::KeyClip;
use crate::widgets::curve::editable::{EditableCurve, any_selected, select_all};
use crate::widgets::curve::fields;
use crate::widgets::icon_button;

impl Timeline {
    /// Whether keys, bursts or a cue are selected, so that the editing commands mean them and not an item.
    pub fn has_key_focus(&self) -> bool {
        !self.selected.is_empty() || !self.bursts.is_empty() || self.cue.is_some()
    }

    /// Whether [`Self::run`] is the place for this command at the moment.
    pub fn takes(&self, command: Command) -> bool {
        use Command::*;
        match command {
            Cut | Copy | Duplicate | Delete => self.has_key_focus(),
            SelectAll => self.has_key_focus() && self.cue.is_none(),
            Rename => self.cue.is_some(),
            TogglePlay | Restart | GoToEnd | StepBack | StepForward | PreviousKey | NextKey | ToggleLoop
            | ToggleGraph | AddCue => true,
            _ => false,
        }
    }

    /// Carries out a command. Returns the name of the edit, if it made one.
    pub fn run(
        &mut self,
        ctx: &Context,
        command: Command,
        Editing { effect, rows, playback, requests, .. }: Editing,
    ) -> Option<&'static str> {
        let (outline, clocks) = (effect.outline().clone(), Clocks::of(effect, playback));
        let (mut lanes, time) = (self.lanes.keyed(effect, &clocks, &self.selected, false), playback.time());
        match command {
            Command::AddCue => {
                playback.set_playing(false);
                return self.add_cue(effect, playback.playhead(), requests);
            }
            Command::Cut | Command::Copy | Command::Duplicate | Command::Delete | Command::Rename
                if self.cue.is_some() =>
            {
                return self.run_on_cue(command, effect, playback, requests);
            }
            Command::TogglePlay => playback.toggle_playing(),
            Command::Restart => playback.restart(),
            Command::GoToEnd => playback.go_to_end(),
            Command::StepBack => playback.step_frames(-1),
            Command::StepForward => playback.step_frames(1),
            Command::PreviousKey => go_to_key(effect, &clocks, &lanes, playback, -1.0),
            Command::NextKey => go_to_key(effect, &clocks, &lanes, playback, 1.0),
            Command::ToggleLoop => playback.looping = !playback.looping,
            Command::ToggleGraph => {
                self.graph_view = !self.graph_view;
                self.graphed = lanes.ids.into_iter().filter(|id| self.selected.contains_key(id)).collect();
            }
            Command::SelectAll => {
                lanes.split_off(|id| outline.locked_by(id.item, rows).is_some());
                select_all(&mut lanes.curves);
                (self.selected, self.bursts) = (lanes.selection(), Default::default());
            }
            Command::Delete if !self.bursts.is_empty() => {
                return Some(delete_bursts(effect, std::mem::take(&mut self.bursts)));
            }
            Command::Duplicate if !self.bursts.is_empty() => return self.duplicate_bursts(effect, &clocks, playback),
            Command::Cut | Command::Copy if !self.bursts.is_empty() => {
                requests.hint("A burst cannot go on the clipboard. Duplicate puts a copy at the playhead.");
            }
            Command::Copy => lanes.copy_selected()?.copy(ctx),
            Command::Duplicate => {
                self.selected = Lanes::paste(effect, playback, &lanes.copy_selected()?, None);
                return Some("Duplicate keys");
            }
            Command::Cut | Command::Delete => {
                if command == Command::Cut {
                    lanes.copy_selected()?.copy(ctx);
                }
                lanes.delete_selected(effect);
                self.selected.clear();
                return Some(if command == Command::Cut { "Cut keys" } else { "Delete keys" });
            }
            _ => {}
        }
        // A playhead that was sent out of a zoomed view is followed.
        if let Some(zoom) = playback.zoom.filter(|zoom| playback.time() != time && !zoom.contains(playback.playhead()))
        {
            let start = (playback.playhead() - zoom.span() / 2.0).max(0.0);
            playback.zoom = Some((start..=start + zoom.span()).into());
        }
        None
    }

    /// Copies the selected bursts so that the first of them falls at the playhead, and selects the copies.
    fn duplicate_bursts(&mut self, effect: &mut Effect, clocks: &Clocks, playback: &Playback) -> Option<&'static str> {
        let originals = std::mem::take(&mut self.bursts).into_iter().filter_map(|(id, burst)| {
            Some((id, clocks.get(id), effect.emitter(id)?.emission.bursts.get(burst)?.clone()))
        });
        let originals: Vec<_> = originals.collect();
        let first = originals.iter().map(|(_, clock, burst)| clock.start + burst.time).min_by(f32::total_cmp)?;
        for (id, clock, mut burst) in originals {
            let emitter = effect.emitter_mut(id)?;
            burst.time = clock.local(playback.playhead() + clock.start + burst.time - first).min(clock.active);
            if emitter.emission.bursts.len() < motefx_effect::limits::BURSTS {
                self.bursts.insert((emitter.id, emitter.emission.bursts.len()));
                emitter.emission.bursts.push(burst);
            }
        }
        Some("Duplicate burst")
    }

    /// Pastes keys at the playhead. Returns false, having done nothing, if `text` does not hold keys.
    pub fn paste(&mut self, text: &str, Editing { effect, selection, rows, playback, requests, .. }: Editing) -> bool {
        let Some(clip) = KeyClip::parse(text) else { return false };
        self.selected = Lanes::paste(effect, playback, &clip, selection.primary());
        self.bursts.clear();
        rows.folded.retain(|&id| self.selected.keys().all(|lane| lane.item != id));
        if self.selected.is_empty() {
            requests.hint("The selected item has no setting like the one that those keys were copied from.");
        }
        true
    }
}

/// Pauses on the nearest key, burst or cue that lies in `direction` from the playhead.
fn go_to_key(effect: &Effect, clocks: &Clocks, lanes: &Lanes, playback: &mut Playback, direction: f32) {
    let ahead = |time: &f32| (time - playback.playhead()) * direction;
    let times = lanes.key_times().chain(moments(effect, clocks));
    if let Some(time) = times.filter(|time| ahead(time) >= SAME_TIME).min_by(|a, b| ahead(a).total_cmp(&ahead(b))) {
        playback.set_playing(false);
        playback.set_playhead(time);
    }
}

/// Where each burst and each cue lies on the ruler.
pub(super) fn moments(effect: &Effect, clocks: &Clocks) -> Vec<f32> {
    let bursting = effect.all_emitters().filter(|it| !it.emission.bursts.is_empty() && clocks.get(it.id).has_bar);
    let bursts = bursting.flat_map(|it| it.emission.bursts.iter().map(|burst| clocks.get(it.id).start + burst.time));
    bursts.chain(effect.cues.iter().map(|cue| cue.time)).collect()
}

/// The selected keys' time, value and interpolation, at the pointer. Returns whether it changed them.
pub(super) fn key_popup(ui: &Ui, open: bool, curves: &mut [EditableCurve], requests: &mut Requests) -> bool {
    let wanted = if any_selected(curves) { open.then_some(true) } else { Some(false) };
    let popup =
        Popup::new(ui.make_persistent_id("key popup"), ui.ctx().clone(), PopupAnchor::PointerFixed, ui.layer_id())
            .open_memory(wanted.map(SetOpenCommand::Bool))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .accessible_name(tr("Selected keys"))
            .frame(egui::Frame::popup(ui.style()).inner_margin(10))
            .gap(8.0);
    let shown = popup.show(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 8.0);
        let mut changed = false;
        ui.horizontal(|ui| {
            ui.label(tr("Time"));
            changed |= fields::time_field(ui, "s", curves);
            ui.add_space(8.0);
            for (icon, label, command) in
                [(icons::DUPLICATE, "Copy keys", Command::Copy), (icons::DELETE, "Delete keys", Command::Delete)]
            {
                if icon_button(ui, icon, label).clicked() {
                    requests.command(command);
                    ui.close();
                }
            }
        });
        changed |= ui.horizontal(|ui| fields::value_fields(ui, curves)).inner;
        changed | ui.horizontal(|ui| fields::interpolation_buttons(ui, curves)).inner
    });
    shown.is_some_and(|shown| shown.inner)
}
