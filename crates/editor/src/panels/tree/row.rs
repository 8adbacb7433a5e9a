//! One row of the tree: its name, what starts it, what is wrong with it, and its switches.

use egui::{Align2, Color32, Id, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_effect::model::Item;

use super::{EmitterTree, TreeContext, fold};
use crate::document::Document;
use crate::language::tr;
use crate::outline::{ItemKind, Row, toggle};
use crate::panels::cost::Warning;
use crate::{icons, theme, widgets};

pub const INDENT: f32 = 14.0;

pub fn list_row(ui: &Ui, rect: Rect, id: Id, name: &str, selected: bool) -> Response {
    let row = ui.interact(rect, id, Sense::click_and_drag());
    row.widget_info(|| {
        WidgetInfo::selected(Role::TreeItem, true, selected, if name.trim().is_empty() { "Unnamed" } else { name })
    });
    widgets::paint_state(ui, &row, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
    row
}

/// The gravest warning about an item or, while it is folded, about any of its members.
fn warning_of<'a>(context: &TreeContext<'a>, row: &Row) -> Option<&'a Warning> {
    let is_folded = context.document.rows.folded.contains(&row.id);
    let is_meant = |id| id == row.id || is_folded && context.outline.lineage(id).any(|above| above.id == row.id);
    context.warnings.iter().filter(|it| it.item.is_some_and(is_meant)).min_by_key(|it| !it.is_error)
}

impl EmitterTree {
    pub(super) fn row(&mut self, ui: &mut Ui, rect: Rect, context: &mut TreeContext, row: &Row) -> Response {
        let (id, selected) = (Id::unique(("emitter row", row.id)), context.document.selection.contains(row.id));
        let response = list_row(ui, rect, id, &row.name, selected);
        if !ui.is_rect_visible(rect) && self.renaming.is_none_or(|(renamed, _)| renamed != row.id) {
            return response;
        }
        if is_overridden(context.document, row.id) {
            let mark = rect.with_min_x(rect.left() - 4.0).with_max_x(rect.left() - 1.0).shrink2(vec2(0.0, 2.0));
            ui.painter().rect_filled(mark, 1, theme::OVERRIDE);
        }
        let start = |depth: usize| rect.left() + 9.0 + depth as f32 * INDENT;
        for x in (0..row.depth).map(|depth| ui.painter().round_to_pixel_center(start(depth))) {
            ui.painter().vline(x, rect.y_range(), (1.0, theme::LINE_STRONG.gamma_multiply(0.6)));
        }
        let lead = pos2(start(row.depth), rect.center().y);
        if row.kind == ItemKind::Group {
            let open = !context.document.rows.folded.contains(&row.id);
            let caret =
                ui.interact(Rect::from_center_size(lead, vec2(18.0, theme::ROW)), id.with("fold"), Sense::CLICK);
            let name = tr!("Fold {name}", name = row.name);
            caret.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, &name));
            widgets::paint_caret(ui, lead, open);
            if caret.clicked() {
                fold(ui, context, row.id);
            }
        } else if row.link.is_some() {
            ui.painter().text(lead, Align2::CENTER_CENTER, icons::CHILD, theme::body(), theme::TEXT_WEAK);
        }
        let left_out = left_out(context, row);
        let lineage = context.outline.lineage(row.id).map(|above| above.id);
        let lit = row.enabled && left_out.is_none() && context.playback.visibility.is_shown(lineage);
        let color = theme::emitter_color(row.id).gamma_multiply(if lit { 1.0 } else { 0.35 });
        widgets::paint_item_icon(ui, lead + vec2(INDENT, 0.0), row.kind.icon(), color);

        let mut buttons = widgets::line_in(ui, id.with("buttons"), rect.shrink2(vec2(2.0, 0.0)), true);
        buttons.spacing_mut().item_spacing.x = 0.0;
        switches(&mut buttons, context, row, response.contains_pointer() && ui.ctx().dragged_id().is_none());
        let warning = warning_of(context, row);
        if let Some(warning) = warning {
            let icon = buttons.colored_label(warning.color(), warning.icon()).on_hover_text(&warning.text);
            icon.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {}", row.name, warning.cause)));
        }
        let text = rect.with_min_x(lead.x + INDENT + 12.0).with_max_x(buttons.min_rect().left() - 4.0);
        if self.renaming.is_some_and(|(renamed, _)| renamed == row.id) {
            self.name_field(ui, id, text, context, row);
            return response;
        }
        let color = match (lit, selected) {
            (false, _) => theme::TEXT_WEAK,
            (true, true) => theme::TEXT_STRONG,
            (true, false) => theme::TEXT,
        };
        let used = widgets::paint_line(ui, text, &row.name, theme::body(), color);
        let error = warning.filter(|it| it.is_error).map(|it| (it.cause.clone(), theme::ERROR));
        let note = left_out.map(str::to_owned).or_else(|| context.outline.started_by(row));
        if let Some((note, color)) =
            error.or(note.map(|it| (it, theme::TEXT_WEAK))).filter(|_| used + 40.0 < text.width())
        {
            widgets::paint_line(ui, text.with_min_x(text.left() + used + theme::GAP), &note, theme::small(), color);
        }
        response
    }

    fn name_field(&mut self, ui: &mut Ui, id: Id, text: Rect, context: &mut TreeContext, row: &Row) {
        let Some((_, started)) = &mut self.renaming else { return };
        let (place, mut name) = (text.with_min_x(text.left() - 4.0), row.name.clone());
        let mut line = widgets::line_in(ui, id.with("name"), place, false);
        let field = widgets::text_field(&mut line, &mut name, "Emitter name", place.width());
        if let Some(item) = field.changed().then(|| context.document.effect.item_mut(row.id)).flatten() {
            *item.name_mut() = name;
            context.document.describe(tr!("Rename {noun}", noun = tr(row.kind.noun())));
        }
        if !std::mem::replace(started, true) {
            field.request_focus();
            field.scroll_to_me(None);
        } else if ui.memory(|memory| !memory.has_focus(field.id)) {
            self.renaming = None;
        }
    }
}

/// Whether a variant has added the item or changed it. A group's members have rows of their own.
fn is_overridden(document: &Document, id: u32) -> bool {
    let Some(variant) = document.variant() else { return false };
    match (variant.base().effect.item(id), document.effect.item(id)) {
        (Some(Item::Group(old)), Some(Item::Group(new))) => {
            (&old.name, old.enabled, &old.timing, &old.transform, old.own_frame, &old.lod)
                != (&new.name, new.enabled, &new.timing, &new.transform, new.own_frame, &new.lod)
        }
        (old, new) => old != new,
    }
}

/// Why the level of detail that is being tried leaves an item out, if it does.
fn left_out(context: &TreeContext, row: &Row) -> Option<&'static str> {
    let mut lineage = context.outline.lineage(row.id).filter_map(|above| context.document.effect.item(above.id));
    lineage.find_map(|item| context.playback.inputs.detail.leaves_out(item.lod()))
}

/// Hide, lock and solo, from the right. The last two take room only while they are on or pointed at.
fn switches(ui: &mut Ui, context: &mut TreeContext, row: &Row, hovered: bool) {
    let document = &mut *context.document;
    let Some(item) = document.effect.item(row.id) else { return };
    let (icon, verb) = if item.enabled() { (icons::VISIBLE, "Hide") } else { (icons::HIDDEN, "Show") };
    ui.set_opacity(if hovered || !item.enabled() { 1.0 } else { 0.4 });
    if widgets::icon_button(ui, icon, &tr!("{verb} {noun}", verb = tr(verb), noun = row.name)).clicked() {
        document.effect.item_mut(row.id).into_iter().for_each(|item| *item.enabled_mut() ^= true);
        document.describe(tr!("{verb} {noun}", verb = tr(verb), noun = tr(row.kind.noun())));
    }
    ui.set_opacity(1.0);
    let (locked, solo) = (document.rows.locked.contains(&row.id), context.playback.visibility.is_solo(row.id));
    let mut switch = |icon: &str, label: String, on: bool| {
        (hovered || on) && ui.push_id(&label, |ui| widgets::icon_toggle(ui, icon, &label, on)).inner.clicked()
    };
    if switch(if locked { icons::LOCKED } else { icons::UNLOCKED }, tr!("Lock {name}", name = row.name), locked) {
        toggle(&mut document.rows.locked, row.id);
    }
    if switch(icons::SOLO, tr!("Show {name} alone", name = row.name), solo) {
        context.playback.visibility.toggle_solo(row.id);
    }
}
