//! Bars, and lists whose rows can be dragged into another order.

use std::cell::RefCell;
use std::sync::Arc;

use egui::{
    Align, Align2, CursorIcon, Id, Layout, Rect, Response, Role, Sense, Stroke, Style, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::paint_line;
use crate::language::tr;
use crate::{icons, theme};

/// A line of controls inside `rect` that takes no room from `ui`. Their ids depend on `id` alone.
pub fn line_in(ui: &mut Ui, id: Id, rect: Rect, from_right: bool) -> Ui {
    let layout = if from_right { Layout::right_to_left(Align::Center) } else { Layout::left_to_right(Align::Center) };
    let style = spaced(ui.style(), if from_right { 2.0 } else { 4.0 });
    ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(layout).style(style))
}

/// `style` with this much room between controls. A style is slow to copy, so the rows of a list share the last few.
fn spaced(style: &Arc<Style>, gap: f32) -> Arc<Style> {
    thread_local!(static KNOWN: RefCell<Vec<[Arc<Style>; 2]>> = const { RefCell::new(Vec::new()) });
    KNOWN.with_borrow_mut(|known| {
        let is_it = |[from, made]: &&[Arc<Style>; 2]| Arc::ptr_eq(from, style) && made.spacing.item_spacing.x == gap;
        known.iter().find(is_it).map(|[_, made]| made.clone()).unwrap_or_else(|| {
            let mut made = Style::clone(style);
            made.spacing.item_spacing.x = gap;
            known.truncate(3);
            known.insert(0, [style.clone(), made.into()]);
            known[0][1].clone()
        })
    })
}

/// Takes the full width of `ui` for one row.
pub fn full_row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// Which of `count` rows of one height, which fill `area`, are in view. The next on each side is among them, so that the
/// keyboard can go there.
pub fn in_view(ui: &Ui, area: Rect, height: f32, count: usize) -> std::ops::Range<usize> {
    let [top, bottom] =
        [ui.clip_rect().top(), ui.clip_rect().bottom()].map(|y| ((y - area.top()) / height).max(0.0) as usize);
    top.saturating_sub(1).min(count)..bottom.saturating_add(2).min(count)
}

/// A panel's title. Returns a line for buttons at its right.
pub fn title_bar(ui: &mut Ui, title: &str) -> Ui {
    name_bar(ui, tr(title))
}

/// The same for a name that the user gave, which is not translated.
pub fn name_bar(ui: &mut Ui, title: &str) -> Ui {
    let rect = full_row(ui, theme::HEADER);
    ui.painter().rect_filled(rect, 0, theme::RAISED);
    paint_line(ui, rect.shrink2(vec2(theme::PADDING, 0.0)), title, theme::strong(), theme::TEXT_STRONG);
    line_in(ui, ui.scope_id().with(title), rect.shrink2(vec2(6.0, 0.0)), true)
}

/// A heading that folds what is under it, with `detail` at its right. The caller flips `open` when it is clicked.
pub fn fold_bar(ui: &mut Ui, title: &str, detail: &str, open: bool) -> Response {
    let rect = full_row(ui, theme::HEADER - 2.0);
    let response = ui.interact(rect, ui.scope_id().with(("fold", title)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, tr(title)));
    let lit = response.hovered() || response.has_focus();
    ui.painter().rect_filled(rect.with_max_y(rect.bottom() - 1.0), 0, if lit { theme::FIELD } else { theme::RAISED });
    paint_caret(ui, rect.left_center() + vec2(theme::PADDING + 4.0, 0.0), open);
    paint_line(ui, rect.with_min_x(rect.left() + 28.0), tr(title), theme::strong(), theme::TEXT_STRONG);
    let end = rect.right_center() - vec2(theme::PADDING, 0.0);
    ui.painter().text(end, Align2::RIGHT_CENTER, tr(detail), theme::small(), theme::TEXT_WEAK);
    response
}

pub fn paint_caret(ui: &Ui, centre: egui::Pos2, open: bool) {
    let caret = if open { icons::EXPANDED } else { icons::COLLAPSED };
    ui.painter().text(centre, Align2::CENTER_CENTER, caret, theme::small(), theme::TEXT_WEAK);
}

/// An item's icon, or the dot that stands for an emitter.
pub fn paint_item_icon(ui: &Ui, centre: egui::Pos2, icon: Option<&str>, color: egui::Color32) {
    match icon {
        Some(icon) => _ = ui.painter().text(centre, Align2::CENTER_CENTER, icon, theme::filled_icon_font(), color),
        None => _ = ui.painter().circle_filled(centre, 4.0, color),
    }
}

/// A few words beside the pointer, over everything, for as long as it drags something.
pub fn paint_pointer_note(ui: &Ui, pointer: egui::Pos2, text: &str) {
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, Id::unique("pointer note")));
    let text = painter.layout_no_wrap(text.to_owned(), theme::body(), theme::TEXT_STRONG);
    let rect = Align2::LEFT_TOP.anchor_size(pointer + vec2(22.0, 18.0), text.size());
    let plate = rect.expand2(vec2(6.0, 3.0));
    painter.rect(plate, theme::RADIUS, theme::RAISED, (1.0, theme::LINE_STRONG), egui::StrokeKind::Inside);
    painter.galley(rect.min, text, theme::TEXT_STRONG);
}

/// Scrolls a list while something is dragged to its top or its bottom.
pub fn scroll_towards(ui: &Ui, pointer: egui::Pos2) {
    let beyond = pointer.y - pointer.y.max(ui.clip_rect().top() + theme::GAP).min(ui.clip_rect().bottom() - theme::GAP);
    if beyond != 0.0 {
        ui.scroll_with_delta(vec2(0.0, -beyond.clamp(-12.0, 12.0)));
    }
}

/// Follows the rows of a list through one frame, to say where one of them was dropped.
#[derive(Default)]
pub struct Reorder {
    rows: Vec<Rect>,
    /// The row being dragged, and whether it has been let go.
    dragged: Option<(usize, bool)>,
}

impl Reorder {
    /// Adds the next row, which covers `rect` and is dragged by `handle`.
    pub fn row(&mut self, rect: Rect, handle: &Response) {
        if handle.dragged() || handle.drag_stopped() {
            self.dragged = Some((self.rows.len(), handle.drag_stopped()));
        }
        self.rows.push(rect);
    }

    /// Marks where the dragged row would land. On a drop, returns its index and that of the row to put it before.
    pub fn finish(self, ui: &Ui) -> Option<(usize, usize)> {
        let (from, dropped) = self.dragged?;
        let pointer = ui.ctx().pointer_interact_pos()?;
        let to = self.rows.partition_point(|row| row.center().y < pointer.y);
        let y = self.rows.get(to).map_or(self.rows.last()?.bottom(), Rect::top);
        ui.painter().hline(self.rows[from].x_range().shrink(4.0), y, Stroke::new(2.0, theme::ACCENT));
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        scroll_towards(ui, pointer);
        dropped.then_some((from, to))
    }
}
