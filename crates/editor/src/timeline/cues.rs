//! The row of cues: flags that are added, named, dragged and deleted, and that flash as the playhead passes.

use egui::{Align2, CornerRadius, CursorIcon, Id, Popup, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_effect::{Asset, Effect};

use super::drag::{nudged, seconds};
use super::{Focused, Timeline, TimelineContext, ruler, waveform};
use crate::commands::Command;
use crate::edits::backdrop::{add_cue, name_of};
use crate::language::tr;
use crate::preview::Playback;
use crate::requests::Requests;
use crate::{icons, theme, widgets};

/// How long a flag takes to fade, in seconds of the window's clock.
const FLASH: f32 = 0.35;
const NAME_WIDTH: f32 = 110.0;

/// The cue that is selected.
#[derive(Clone, Copy)]
pub struct CueSelection {
    pub index: usize,
    /// If its name is being typed, whether the field has been given the keyboard.
    renaming: Option<bool>,
}

/// How brightly a cue at `time` shines, from 0 to 1. Only playing passes through a cue, as in a game.
fn flash(time: f32, effect: &Effect, playback: &Playback) -> f32 {
    let mut since = playback.time() - f64::from(time);
    if (effect.looping || effect.seamless) && since >= 0.0 && time <= effect.duration {
        since %= f64::from(effect.duration);
    }
    let faded = since as f32 / playback.speed / FLASH;
    if playback.is_playing() && (0.0..1.0).contains(&faded) { 1.0 - faded } else { 0.0 }
}

impl Timeline {
    /// The index of the cue that is selected.
    pub fn selected_cue(&self) -> Option<usize> {
        self.cue.map(|cue| cue.index)
    }

    /// Adds a cue at `time` on the ruler, and starts naming it. Returns the name of the edit.
    pub(super) fn add_cue(&mut self, effect: &mut Effect, time: f32, requests: &mut Requests) -> Option<&'static str> {
        let index = add_cue(effect, time, "cue").map_err(|why| requests.error(why)).ok()?;
        (self.selected, self.bursts) = Default::default();
        self.cue = Some(CueSelection { index, renaming: Some(false) });
        Some("Add cue")
    }

    /// Carries out an editing command on the selected cue. Returns the name of the edit, if it made one.
    pub(super) fn run_on_cue(
        &mut self,
        command: Command,
        effect: &mut Effect,
        playback: &Playback,
        requests: &mut Requests,
    ) -> Option<&'static str> {
        let selection = self.cue.as_mut().filter(|selection| selection.index < effect.cues.len())?;
        match command {
            Command::Rename => selection.renaming = Some(false),
            Command::Delete => {
                effect.cues.remove(self.cue.take()?.index);
                return Some("Delete cue");
            }
            Command::Duplicate => {
                let mut original = effect.cues[selection.index].clone();
                self.add_cue(effect, playback.playhead(), requests)?;
                let copy = self.cue.as_mut()?;
                original.time = effect.cues[copy.index].time;
                (copy.renaming, effect.cues[copy.index]) = (None, original);
                return Some("Duplicate cue");
            }
            _ => requests.hint("A cue cannot go on the clipboard. Duplicate puts a copy at the playhead."),
        }
        None
    }

    pub(super) fn cue_row(&mut self, ui: &mut Ui, row: Rect, context: &mut TimelineContext) {
        let (name, lane) = row.split_left_right_at_x(context.lanes_x.min);
        let name = name.with_max_y(name.top() + theme::ROW.min(name.height()));
        let band = lane.with_min_y(name.bottom() - 2.0).with_max_y(lane.bottom() - 2.0);
        if band.height() > theme::GAP {
            waveform::paint(ui, band, context.snap.axis, context.effect, context.playback, self.selected_cue());
        }
        let icon = name.left_center() + vec2(theme::PADDING + 6.0, 0.0);
        ui.painter().text(icon, Align2::CENTER_CENTER, icons::CUE, theme::icon_font(), theme::CUE);
        widgets::paint_line(ui, name.with_min_x(icon.x + 14.0), tr("Cues"), theme::body(), theme::TEXT);
        let background = ui.interact(lane, ui.make_persistent_id("cues"), Sense::CLICK);
        ruler::name_canvas(&background, "Cue track");
        if let Some(pointer) = background.interact_pointer_pos().filter(|_| background.double_clicked()) {
            let time = context.snap.apply(context.snap.axis.value(pointer.x)).max(0.0);
            context.edit = self.add_cue(context.effect, time, context.requests).or(context.edit);
        } else if background.clicked() {
            self.cue = None;
        }
        let mut ui = ui.new_child(egui::UiBuilder::new().id_salt("cue flags").max_rect(lane));
        ui.shrink_clip_rect(lane);
        for index in 0..context.effect.cues.len() {
            self.flag(&mut ui, lane, context, index);
        }
    }

    fn flag(&mut self, ui: &mut Ui, lane: Rect, context: &mut TimelineContext, index: usize) {
        let (cue, axis) = (&context.effect.cues[index], context.snap.axis);
        let selection = self.cue.filter(|selection| selection.index == index);
        let x = ui.painter().round_to_pixel_center(axis.place(cue.time)) - 0.5;
        let gets_focus = context.gets_focus == Some(Focused::Cue) && index == 0;
        if selection.is_none() && !gets_focus && !lane.x_range().expand(NAME_WIDTH).contains(x) {
            return;
        }
        let (id, lit) = (ui.make_persistent_id(("cue", index)), flash(cue.time, context.effect, context.playback));
        let width = ui.painter().layout_no_wrap(cue.name.clone(), theme::small(), theme::TEXT).size().x;
        let flag = Rect::from_min_size(pos2(x, lane.top() + 4.0), vec2(width.min(NAME_WIDTH) + 12.0, 16.0));
        let response = ui.interact(flag.expand(2.0), id, Sense::click_and_drag());
        response
            .widget_info(|| WidgetInfo::selected(Role::Button, true, lit > 0.0, tr!("Cue {name}", name = cue.name)));
        let strength = if selection.is_some() || response.hovered() { 0.5 } else { 0.28 };
        let fill = theme::GROUND.lerp_to_gamma(theme::CUE, strength).lerp_to_gamma(theme::TEXT_STRONG, lit);
        let outline = (1.0, if selection.is_some() { theme::TEXT_STRONG } else { fill });
        let corners = CornerRadius { nw: 0, sw: 0, ne: 4, se: 4 };
        ui.painter().rect_filled(flag.expand(4.0 * lit), 4, theme::CUE.gamma_multiply(0.6 * lit));
        ui.painter().rect(flag, corners, fill, outline, egui::StrokeKind::Inside);
        ui.painter().vline(x + 0.5, flag.top()..=lane.bottom(), (1.0, theme::CUE));
        let ink = if lit > 0.4 { theme::GROUND } else { theme::TEXT_STRONG };
        widgets::paint_line(ui, flag.with_min_x(x + 6.0), &cue.name, theme::small(), ink);

        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        let response =
            response.on_hover_text(tr!("The game is told \"{name}\" at {time} s", name = cue.name, time = cue.time));
        if response.clicked() || response.drag_started() || response.secondary_clicked() {
            self.cue = Some(CueSelection { index, renaming: response.double_clicked().then_some(false) });
            (context.deselect_keys, self.bursts) = (true, Default::default());
        }
        if gets_focus {
            response.request_focus();
        }
        let nudged = nudged(ui, &response, flag.left_center() - vec2(3.0, 0.0), axis).map(|by| cue.time + by);
        if response.has_focus() {
            (self.focused, context.deselect_keys) = (Some(Focused::Cue), true);
            if self.selected_cue() != Some(index) {
                (self.cue, self.bursts) = (Some(CueSelection { index, renaming: None }), Default::default());
                ui.ctx().request_repaint();
            }
        }
        if let Some(time) = nudged.or_else(|| ruler::dragged_to(&response, &context.snap, cue.time)) {
            (context.effect.cues[index].time, context.edit) = (seconds(time), Some("Move cue"));
        }
        Popup::context_menu(&response).show(|ui| {
            for (command, label) in [(Command::Rename, "Rename cue"), (Command::Delete, "Delete cue")] {
                widgets::command_item(ui, command, label, false, context.requests);
            }
            let sound = &context.effect.cues[index].sound;
            let name = if *sound == Asset::None { String::new() } else { name_of(sound) };
            if widgets::menu_item(ui, Command::ChooseSound.label(), &name, false).clicked() {
                context.requests.command(Command::ChooseSound);
            }
        });
        self.cue_name(ui, id, flag, context, index);
    }

    fn cue_name(&mut self, ui: &mut Ui, id: Id, flag: Rect, context: &mut TimelineContext, index: usize) {
        let Some(selection) = self.cue.as_mut().filter(|selection| selection.index == index) else { return };
        let Some(started) = selection.renaming.as_mut() else { return };
        let left = flag.left().min(ui.max_rect().right() - NAME_WIDTH);
        let place = Rect::from_x_y_ranges(left..=left + NAME_WIDTH, flag.y_range().expand(4.0));
        let (mut line, cue) = (widgets::line_in(ui, id.with("name"), place, false), &mut context.effect.cues[index]);
        let mut name = cue.name.clone();
        let field = widgets::text_field(&mut line, &mut name, "Cue name", NAME_WIDTH);
        if field.changed() && !name.trim().is_empty() {
            (cue.name, context.edit) = (name.trim().to_owned(), Some("Rename cue"));
        }
        if !std::mem::replace(started, true) {
            field.request_focus();
        } else if ui.memory(|memory| !memory.has_focus(field.id)) {
            selection.renaming = None;
        }
    }
}
