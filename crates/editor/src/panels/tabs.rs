//! The tabs of open effects, and the buttons at the top right.

use egui::{Color32, Id, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use crate::commands::Command;
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::{icons, theme, widgets};

const WIDEST: f32 = 190.0;
const NARROWEST: f32 = 84.0;

/// What a click on a tab asks for.
pub enum TabClick {
    Show(TabId),
    Close(TabId),
}

pub fn bar(
    ui: &mut Ui,
    rect: Rect,
    tabs: &[Tab],
    active: TabId,
    is_enabled: &dyn Fn(Command) -> bool,
    requests: &mut Requests,
) -> Option<TabClick> {
    let mut rect = rect.shrink2(vec2(theme::GAP, 0.0));
    if rect.width() > 420.0 {
        rect.max.x = buttons(ui, rect, is_enabled, requests) - theme::GAP;
    }
    if rect.width() < NARROWEST {
        return None;
    }
    ui.painter().vline(rect.left(), rect.y_range().shrink(9.0), egui::Stroke::new(1.0, theme::LINE_STRONG));
    rect.min.x += theme::GAP;
    let widest = ((rect.width() - theme::HEADER) / tabs.len() as f32 - 4.0).clamp(NARROWEST, WIDEST);
    let shown_id = Id::unique("shown tab");
    let switched = ui.data(|data| data.get_temp(shown_id)) != Some(active);
    ui.data_mut(|data| data.insert_temp(shown_id, active));
    let mut clicked = None;
    let mut line = widgets::line_in(ui, Id::unique("tabs"), rect, false);
    line.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(
        &mut line,
        |ui| {
            for open in tabs {
                let active = open.id == active;
                clicked = tab(ui, open, active, active && switched, widest).or(clicked.take());
            }
            widgets::command_button(ui, icons::ADD, Command::New, false, requests);
        },
    );
    clicked
}

fn tab(ui: &mut Ui, tab: &Tab, active: bool, reveal: bool, widest: f32) -> Option<TabClick> {
    let title = tab.document.title();
    let text_width = ui.painter().layout_no_wrap(title.clone(), theme::body(), theme::TEXT).size().x;
    let rect = ui.allocate_space(vec2((text_width + 40.0).min(widest), theme::ROW)).1;
    let id = Id::unique(("tab", tab.id));
    let mut response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, active, &title));
    if let Some(path) = tab.document.path() {
        response = response.on_hover_text(path.display().to_string());
    }
    if reveal {
        response.scroll_to_me(None);
    }
    widgets::paint_state(ui, &response, if active { theme::FIELD } else { Color32::TRANSPARENT });
    let text = rect.with_min_x(rect.left() + 10.0).with_max_x(rect.right() - theme::ROW);
    widgets::paint_line(ui, text, &title, theme::body(), if active { theme::TEXT_STRONG } else { theme::TEXT_WEAK });
    let mut end = widgets::line_in(ui, id.with("close"), rect.shrink2(vec2(2.0, 0.0)), true);
    let modified = tab.document.was_modified();
    if !response.contains_pointer() {
        end.multiply_opacity(if active && !modified { 0.5 } else { 0.0 });
        if modified {
            ui.painter().circle_filled(rect.right_center() - vec2(12.0, 0.0), 3.5, theme::ACCENT);
        }
    }
    if widgets::icon_button(&mut end, icons::CLOSE, &tr!("Close {title}", title)).clicked() || response.middle_clicked()
    {
        Some(TabClick::Close(tab.id))
    } else {
        response.clicked().then_some(TabClick::Show(tab.id))
    }
}

/// Returns their left edge.
fn buttons(ui: &mut Ui, rect: Rect, is_enabled: &dyn Fn(Command) -> bool, requests: &mut Requests) -> f32 {
    let mut line = widgets::line_in(ui, Id::unique("top buttons"), rect, true);
    line.spacing_mut().item_spacing.x = 4.0;
    for (icon, text, command) in
        [(icons::EXPORT, "Export", Command::Export), (icons::LIBRARY, "Library", Command::BrowsePresets)]
    {
        let button = line
            .add(egui::Button::new(format!("{icon}  {}", tr(text))).min_size(vec2(0.0, theme::ROW)))
            .accessible_name(tr(text));
        if button.on_hover_text(tr(command.label())).clicked() {
            requests.command(command);
        }
    }
    line.add_space(theme::GAP);
    for (icon, command) in
        [(icons::SEARCH, Command::Palette), (icons::REDO, Command::Redo), (icons::UNDO, Command::Undo)]
    {
        line.add_enabled_ui(is_enabled(command), |ui| widgets::command_button(ui, icon, command, false, requests));
    }
    line.min_rect().left()
}
