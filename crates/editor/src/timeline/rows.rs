//! The rows of the timeline: each item that the tree shows, and under it its keyed values.

use egui::{Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use motefx_effect::param::Kind;
use motefx_effect::{Effect, UnusedSettings};

use super::bars::Bar;
use super::keys::key_at;
use super::lanes::{LaneId, Lanes};
use super::{Focused, Timeline, TimelineContext, ruler, toggle_key};
use crate::language::tr;
use crate::outline::{ItemKind, Row, toggle};
use crate::widgets::curve::editable::{EditableCurve, select_none};
use crate::widgets::curve::graph::paint_key;
use crate::widgets::curve::key_layout::{Heights, KeyLayout};
use crate::widgets::{icon_button, icon_toggle, line_in, paint_item_icon, paint_line, to_color32};
use crate::{icons, theme};

const INDENT: f32 = 12.0;

impl Timeline {
    /// The names, and unless the graph has their place, the bars and keys beside them.
    pub(super) fn rows(&mut self, ui: &mut Ui, context: &mut TimelineContext, lanes: &mut Lanes, folded: &Lanes) {
        let count = context.visible.len() + lanes.ids.len();
        let height = (count as f32 * theme::ROW).max(ui.available_height());
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let lanes_rect = Rect::from_x_y_ranges(context.lanes_x, whole.y_range());
        let background = (!self.graph_view)
            .then(|| ui.interact(lanes_rect, ui.make_persistent_id("keys"), Sense::CLICK | Sense::DRAG));
        let mut places = (0..).map(|index| whole.top() + index as f32 * theme::ROW).map(|top| top..=top + theme::ROW);
        let mut next_row = || Rect::from_x_y_ranges(whole.x_range(), places.next().unwrap_or(0.0..=0.0));
        let mut middles = Vec::new();

        let (outline, visible) = (context.outline, context.visible);
        let mut lane = 0;
        for (place, &index) in visible.iter().enumerate() {
            let (item, row) = (&outline.rows[index], next_row());
            let id = item.id;
            let [had_focus, gets_focus] =
                [context.had_focus, context.gets_focus].map(|it| it == Some(Focused::Bar(id)));
            if gets_focus || context.selection.primary() == Some(id) && self.seen.0 != Some(id) {
                ui.scroll_to_rect(row, None);
            }
            // The rows next to those in view are built too, so that the keyboard can go there.
            if had_focus || gets_focus || ui.is_rect_visible(row.expand(theme::ROW)) {
                // The row stands for its own folded keys, and for those of the members that do not show.
                let covered = index..visible.get(place + 1).map_or(item.end, |&next| next.min(item.end));
                let is_covered = |lane: &LaneId| outline.index(lane.item).is_some_and(|row| covered.contains(&row));
                let has_keys = lanes.ids.iter().chain(&folded.ids).any(|lane| lane.item == id);
                self.item_row(ui, row, context, item, has_keys);
                for (_, curve) in folded.iter().filter(|(lane, _)| is_covered(lane) && !self.graph_view) {
                    for key in &curve.track.keys {
                        let at = pos2(context.snap.axis.place(curve.start + key.t), row.bottom() - 5.0);
                        ui.painter_at(lanes_rect).circle(at, 2.5, theme::KEY, (1.0, theme::GROUND));
                    }
                }
            }
            while lanes.ids.get(lane).is_some_and(|lane| lane.item == id) {
                let row = next_row();
                middles.push(row.center().y);
                if self.seen.0 == Some(id)
                    && lanes.ids.len() > self.seen.1.len()
                    && !self.seen.1.contains(&lanes.ids[lane])
                {
                    ui.scroll_to_rect(row, None);
                }
                if ui.is_rect_visible(row) {
                    self.lane_row(ui, row, context, &lanes.ids[lane], &mut lanes.curves, lane);
                }
                lane += 1;
            }
        }
        self.seen.0 = context.selection.primary();
        if self.seen.1 != lanes.ids {
            self.seen.1.clone_from(&lanes.ids);
        }
        if let Some(background) = background {
            let mut ui = ui.new_child(UiBuilder::new().max_rect(lanes_rect));
            ui.shrink_clip_rect(lanes_rect);
            self.keys_in_rows(&ui, &background, context, &middles, &mut lanes.curves);
        }
    }

    fn item_row(&mut self, ui: &mut Ui, row: Rect, context: &mut TimelineContext, item: &Row, has_keys: bool) {
        let (name, lane) = row.split_left_right_at_x(context.lanes_x.min);
        let (id, selected) = (item.id, context.selection.contains(item.id));
        let is_locked = context.outline.locked_by(id, context.rows).is_some();
        let plays = item.enabled && context.playback.visibility.is_shown(context.outline.lineage(id).map(|it| it.id));
        let response = name_cell(ui, name, ("emitter", id), &tr!("{name} track", name = item.name), selected);
        Self::item_name(ui, name, context, item, has_keys, plays);
        match response.clicked() && !is_locked {
            true if ui.input(|input| input.modifiers.command || input.modifiers.shift) => context.selection.toggle(id),
            true => context.selection.select([id]),
            false => {}
        }
        self.cue.take_if(|_| response.clicked());
        if self.graph_view {
            return;
        }
        if selected {
            ui.painter().rect_filled(lane, 0, theme::SELECTION.gamma_multiply(0.22));
        }
        context.deselect_keys |= response.clicked();
        let Some(own) = context.effect.item(id) else { return };
        let mut clock = context.clocks.get(id);
        if let Some(part) = context.parts.get(&id).filter(|part| !part.looping && !part.seamless) {
            clock.active = clock.active.min(part.duration);
        }
        let started_by = context.outline.started_by(item);
        let gets_focus = context.gets_focus == Some(Focused::Bar(id));
        let bar = Bar {
            row: lane,
            snap: &context.snap,
            selected,
            bursts: &self.bursts,
            clock,
            plays,
            started_by,
            gets_focus,
        };
        let mut ui = ui.new_child(UiBuilder::new().id_salt(("lane", id)).max_rect(lane));
        if is_locked {
            ui.disable();
        }
        for action in bar.ui(&ui, own, context.playback, &mut self.menu_time) {
            self.act_on_bar(&ui, context, id, action);
        }
    }

    fn item_name(ui: &mut Ui, cell: Rect, context: &mut TimelineContext, item: &Row, has_keys: bool, lit: bool) {
        let (id, name, playback) = (item.id, &item.name, &mut *context.playback);
        let cell = cell.with_min_x(cell.left() + indent(cell, item));
        if has_keys || item.kind == ItemKind::Group {
            let is_folded = context.rows.folded.contains(&id);
            let (icon, verb) = if is_folded { (icons::COLLAPSED, "Show") } else { (icons::EXPANDED, "Hide") };
            let contents = if item.kind == ItemKind::Group { "members" } else { "keys" };
            let mut ui = buttons(ui, cell, ("fold", id), false);
            if icon_button(
                &mut ui,
                icon,
                &tr!("{verb} the {contents} of {name}", verb = tr(verb), contents = tr(contents), name),
            )
            .clicked()
            {
                toggle(&mut context.rows.folded, id);
                ui.ctx().request_repaint();
            }
        }
        let color = theme::emitter_color(id).gamma_multiply(if lit { 1.0 } else { 0.35 });
        paint_item_icon(ui, cell.left_center() + vec2(31.0, 0.0), item.kind.icon(), color);
        let text = cell.with_min_x(cell.left() + 42.0).with_max_x(cell.right() - 50.0);
        paint_line(ui, text, name, theme::body(), if lit { theme::TEXT_STRONG } else { theme::TEXT_WEAK });

        let hovered = ui.rect_contains_pointer(cell);
        let mut ui = buttons(ui, cell, ("switches", id), true);
        let mut switch = |icon, verb, on| {
            ui.set_opacity(if on || hovered { 1.0 } else { 0.4 });
            icon_toggle(&mut ui, icon, &tr!("{verb} {noun}", verb = tr(verb), noun = name), on).clicked()
        };
        if switch(icons::SOLO, "Solo", playback.visibility.is_solo(id)) {
            playback.visibility.toggle_solo(id);
        }
        if switch(icons::MUTE, "Mute", playback.visibility.is_muted(id)) {
            playback.visibility.toggle_mute(id);
        }
    }

    fn lane_row(
        &mut self,
        ui: &mut Ui,
        row: Rect,
        context: &mut TimelineContext,
        id: &LaneId,
        curves: &mut [EditableCurve],
        lane: usize,
    ) {
        let cell = row.with_max_x(context.lanes_x.min);
        let Some((item, own)) = context.outline.row(id.item).zip(context.effect.item(id.item)) else { return };
        let label = format!("{} {}", item.name, curves[lane].name);
        let marked = if self.graph_view { self.graphed.contains(id) } else { !curves[lane].selected.is_empty() };
        let response = name_cell(ui, cell, id, &tr!("{name} track", name = label), false);
        let text = cell.with_min_x(cell.left() + indent(cell, item) + 42.0).with_max_x(cell.right() - 28.0);
        let unused = id.field.why_unused(&UnusedSettings::of_item(context.effect, own), own);
        let idle = if unused.is_some() { theme::TEXT_WEAK } else { theme::TEXT };
        paint_line(ui, text, &curves[lane].name, theme::body(), if marked { theme::KEY } else { idle });
        if response.clicked() {
            if !ui.input(|input| input.modifiers.command || input.modifiers.shift) {
                select_none(curves);
                self.graphed.clear();
            }
            self.graphed.push(id.clone());
            curves[lane].selected.extend((0..curves[lane].track.keys.len()).filter(|_| !self.graph_view));
            if !context.selection.contains(id.item) {
                context.selection.select([id.item]);
            }
        }

        if let Some(reason) = unused {
            let mut ui = buttons(ui, cell, ("key", id), true);
            let note = tr!("These keys do nothing: {reason}", reason = tr(reason));
            let icon = ui.colored_label(theme::WARNING, icons::WARNING).on_hover_text(&note);
            icon.widget_info(|| WidgetInfo::labeled(Role::Label, true, &note));
            return;
        }
        let t = context.clocks.local_time(id.item, context.playback);
        let on_key = key_at(&curves[lane].track, t).is_some();
        let mut ui = buttons(ui, cell, ("key", id), true);
        let button = icon_button(
            &mut ui,
            "",
            &if on_key { tr!("Remove a key on {label}", label) } else { tr!("Set a key on {label}", label) },
        );
        let font = egui::FontId { size: 12.0, ..if on_key { theme::filled_icon_font() } else { theme::icon_font() } };
        ui.painter().text(button.rect.center(), egui::Align2::CENTER_CENTER, icons::KEY, font, theme::KEY);
        if button.clicked() {
            id.field.visit(context.effect, id.item, |_, value| toggle_key(value, t));
            context.edit = Some(if on_key { "Remove key" } else { "Set key" });
            context.deselect_keys = true;
        }
    }

    fn keys_in_rows(
        &mut self,
        ui: &Ui,
        background: &Response,
        context: &mut TimelineContext,
        middles: &[f32],
        curves: &mut [EditableCurve],
    ) {
        ruler::name_canvas(background, "Keys");
        if background.clicked() {
            (self.bursts, self.cue) = Default::default();
        }
        let outcome =
            self.keys.ui(ui, background, &KeyLayout { snap: &context.snap, heights: Heights::Rows(middles) }, curves);
        for (curve, &y) in curves.iter().zip(middles).filter(|&(_, &y)| ui.clip_rect().y_range().contains(y)) {
            for pair in curve.track.keys.windows(2).filter(|pair| pair[0].value != pair[1].value) {
                let [from, to] = [0, 1].map(|end| context.snap.axis.place(curve.start + pair[end].t));
                ui.painter().hline(from..=to, y, (2.0, theme::KEY.gamma_multiply(0.25)));
            }
        }
        for marker in &outcome.markers {
            let curve = &curves[marker.index.curve];
            let key = &curve.track.keys[marker.index.key];
            let [red, green, blue, _] = key.value;
            let fill = if curve.info.kind == Kind::Color { to_color32([red, green, blue, 1.0]) } else { theme::KEY };
            paint_key(ui.painter(), marker, key.interpolation, fill);
        }
        context.take(&outcome);
    }
}

/// What to say where the effect has nothing to show on the timeline.
pub fn empty_hint(effect: &Effect, graph_view: bool, lanes: &Lanes) -> Option<&'static str> {
    if effect.emitters.is_empty() {
        Some("Add an emitter to see its timing here")
    } else {
        (graph_view && lanes.ids.is_empty())
            .then_some("Click the diamond beside a setting to key it, and its curve shows here")
    }
}

/// Deep rows stop moving right before their names run out of room.
fn indent(cell: Rect, item: &Row) -> f32 {
    (item.depth as f32 * INDENT).min(cell.width() / 4.0)
}

fn name_cell(ui: &Ui, cell: Rect, salt: impl egui::AsIdSalt, label: &str, selected: bool) -> Response {
    let response = ui.interact(cell, ui.make_persistent_id(salt), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, selected, label));
    if selected || response.contains_pointer() {
        ui.painter().rect_filled(cell, 0, if selected { theme::SELECTION.gamma_multiply(0.6) } else { theme::RAISED });
    }
    response
}

/// A place for buttons over a name.
fn buttons(ui: &mut Ui, cell: Rect, salt: impl egui::AsIdSalt, from_right: bool) -> Ui {
    line_in(ui, ui.make_persistent_id(salt), cell.shrink2(vec2(4.0, 0.0)), from_right)
}
