//! The tree of emitters, groups and parts, in the order that they draw.

mod drop;
mod row;

use egui::{Align2, Id, Key, Popup, Rect, Response, Ui, vec2};

use self::drop::PendingLink;
use super::cost::Warning;
use crate::commands::Command;
use crate::document::Document;
use crate::language::tr;
use crate::outline::{ItemKind, Outline, toggle};
use crate::preview::Playback;
use crate::requests::Requests;
use crate::tab::TabId;
use crate::{icons, menus, theme, widgets};

/// What the tree reads and changes.
pub struct TreeContext<'a> {
    pub tab: TabId,
    pub document: &'a mut Document,
    pub outline: &'a Outline,
    /// The rows of the outline that show.
    pub visible: &'a [usize],
    pub playback: &'a mut Playback,
    pub warnings: &'a [Warning],
    pub requests: &'a mut Requests,
}

#[derive(Default)]
pub struct EmitterTree {
    /// The item whose name is being typed, and whether its field has been given the keyboard.
    renaming: Option<(u32, bool)>,
    /// A drop on an emitter that waits to be told what kind of link to make.
    linking: Option<PendingLink>,
    /// The tab, its primary item and that one's row when it was last brought into view.
    seen: Option<(TabId, u32, usize)>,
    /// Whether Escape has abandoned the drag in progress.
    abandoned: bool,
    /// The item whose row is being dragged or has the keyboard, and so is built even out of view.
    in_use: Option<u32>,
}

impl EmitterTree {
    pub fn rename(&mut self, id: Option<u32>) {
        self.renaming = id.map(|id| (id, false));
    }

    pub fn header(&self, ui: &mut Ui, document: &mut Document, requests: &mut Requests) {
        let mut buttons = widgets::title_bar(ui, "Emitters");
        let add = egui::Button::new(format!("{} {}", icons::ADD, tr("Add")));
        let add = buttons.add(add).accessible_name(Command::AddEmitter.label());
        if add.clicked() {
            requests.command_from(&add, Command::AddEmitter);
        }
        buttons.add_enabled_ui(document.selection.primary().is_some(), |ui| {
            widgets::command_button(ui, icons::GROUP, Command::Group, false, requests)
        });
        let rect = widgets::full_row(ui, theme::ROW + 6.0).shrink2(vec2(theme::GAP, 0.0));
        let mut line = widgets::line_in(ui, Id::unique("emitter filter"), rect.with_min_y(rect.top() + 6.0), true);
        line.spacing_mut().interact_size.y = theme::ROW;
        let search = widgets::search_field(&mut line, &mut document.rows.filter, "Filter by name or module");
        if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            document.rows.filter.clear();
        }
        if search.changed() || search.lost_focus() {
            // The timeline was drawn before this.
            ui.ctx().request_repaint();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &mut TreeContext) {
        ui.add_space(4.0);
        settings_row(ui, context.document);
        let (outline, visible) = (context.outline, context.visible);
        let primary = context.document.selection.primary();
        let place =
            primary.and_then(|id| Some((context.tab, id, visible.iter().position(|&at| outline.rows[at].id == id)?)));
        // It waits for the pointer to be let go, so that no row moves under a press.
        let is_new = !ui.input(|input| input.pointer.any_down()) && std::mem::replace(&mut self.seen, place) != place;
        let area = widgets::full_row(ui, theme::ROW * visible.len() as f32);
        let first = area.with_max_y(area.top() + theme::ROW).shrink2(vec2(4.0, 0.0));
        let rows =
            visible.iter().zip(0..).map(|(&index, at)| (index, first.translate(vec2(0.0, theme::ROW * at as f32))));
        let (rows, in_view): (Vec<(usize, Rect)>, _) =
            (rows.collect(), widgets::in_view(ui, area, theme::ROW, visible.len()));
        let (kept, mut held) = ([self.in_use.take(), self.renaming.map(|(id, _)| id)], None);
        for (at, &(index, rect)) in rows.iter().enumerate() {
            let item = &outline.rows[index];
            if is_new && primary == Some(item.id) {
                ui.scroll_to_rect(rect, None);
            }
            if !in_view.contains(&at) && !kept.contains(&Some(item.id)) {
                continue;
            }
            let row = self.row(ui, rect, context, item);
            if row.gained_focus() {
                row.scroll_to_me(None);
            }
            if row.is_pointer_button_down_on() || row.has_focus() && self.in_use.is_none() {
                self.in_use = Some(item.id);
            }
            self.interact(&row, context, index, visible);
            if context.document.selection.contains(item.id) {
                Popup::context_menu(&row).show(|ui| menus::items(ui, &menus::of_item(item), context.requests));
                held = (row.dragged() || row.drag_stopped()).then_some(row).or(held);
            }
        }
        if visible.is_empty() && !outline.rows.is_empty() {
            ui.add_space(theme::GAP);
            ui.vertical_centered(|ui| ui.weak(tr("Nothing here matches the filter")));
        }
        self.follow_drag(ui, context, &rows, held.as_ref());
        self.link_menu(ui, context);
    }

    fn interact(&mut self, response: &Response, context: &mut TreeContext, index: usize, visible: &[usize]) {
        let (outline, Document { selection, rows, .. }) = (context.outline, &mut *context.document);
        let row = &outline.rows[index];
        if !(response.clicked() || response.drag_started() || response.secondary_clicked()) {
            return;
        }
        if let Some(lock) = outline.locked_by(row.id, rows) {
            return context.requests.hint(tr!("{name} is locked. Click its padlock to change it.", name = lock.name));
        }
        let modifiers = response.ctx.input(|input| input.modifiers);
        let anchor = selection.items.first().and_then(|&first| outline.index(first));
        if response.clicked() && modifiers.command {
            selection.toggle(row.id);
        } else if let Some(anchor) = anchor.filter(|_| response.clicked() && modifiers.shift) {
            let between = visible.iter().filter(|at| (anchor.min(index)..=anchor.max(index)).contains(at));
            let mut span: Vec<u32> = between.map(|&at| outline.rows[at].id).collect();
            if index < anchor {
                span.reverse();
            }
            selection.select(span);
        } else if response.double_clicked() && selection.items == [row.id] {
            match row.kind {
                ItemKind::Part => context.requests.command(Command::OpenPart),
                ItemKind::Emitter | ItemKind::Group => self.rename(Some(row.id)),
            }
        } else if response.clicked() || !selection.contains(row.id) {
            selection.select([row.id]);
        } else if response.secondary_clicked() {
            selection.select_module(None);
        }
    }
}

/// Folds or unfolds a group. With Alt held, every group inside it goes the same way.
fn fold(ui: &Ui, context: &mut TreeContext, id: u32) {
    let (outline, folded) = (context.outline, &mut context.document.rows.folded);
    toggle(folded, id);
    let Some(index) = outline.index(id).filter(|_| ui.input(|input| input.modifiers.alt)) else { return };
    for inner in outline.rows[index + 1..outline.rows[index].end].iter().filter(|row| row.kind == ItemKind::Group) {
        if folded.contains(&inner.id) != folded.contains(&id) {
            toggle(folded, inner.id);
        }
    }
}

fn settings_row(ui: &mut Ui, document: &mut Document) {
    let rect = widgets::full_row(ui, theme::ROW).shrink2(vec2(4.0, 0.0));
    let row = row::list_row(ui, rect, Id::unique("effect row"), "Effect settings", document.selection.items.is_empty());
    let place = row.rect.left_center() + vec2(14.0, 0.0);
    ui.painter().text(place, Align2::CENTER_CENTER, icons::SETTINGS, theme::icon_font(), theme::TEXT_WEAK);
    widgets::paint_line(ui, row.rect.with_min_x(place.x + 14.0), tr("Effect settings"), theme::body(), theme::TEXT);
    if row.clicked() {
        document.selection.select([]);
    }
}
