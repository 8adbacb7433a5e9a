//! An emitter's modules, each under a bar that selects it, switches it off and drags it.

use egui::{Button, Id, Popup, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use motefx_effect::model::Module;
use motefx_effect::param::Record;

use super::form::Form;
use crate::commands::Command;
use crate::document::Selection;
use crate::edits::fields::module_key;
use crate::edits::move_before;
use crate::language::tr;
use crate::requests::Requests;
use crate::widgets::{self, Reorder, sentence_case};
use crate::{icons, menus, theme};

impl Form<'_> {
    pub fn modules(&mut self, ui: &mut Ui, modules: &mut Vec<Module>, selection: &mut Selection, scroll: bool) {
        let searching = !self.query.is_empty();
        let mut reorder = Reorder::default();
        for index in 0..modules.len() {
            let key = module_key(modules, index);
            let module = &mut modules[index];
            let id = ui.scope_id().with(("module", module.id));
            let title = sentence_case(module.kind.tag());
            let top = ui.cursor().top();
            let bar = (!searching).then(|| self.module_bar(ui, (id, key), module, &title, selection));
            if searching || is_open(ui, id) {
                self.place.module = Some((module.id, key));
                ui.scope_builder(UiBuilder::new().scope_id(id.with("rows")), |ui| {
                    ui.multiply_opacity(if module.enabled { 1.0 } else { 0.45 });
                    self.block(ui, id, &title, |form, ui| form.fields(ui, &mut module.kind, key));
                });
            }
            if let Some(bar) = bar {
                reorder.row(Rect::from_x_y_ranges(bar.rect.x_range(), top..=ui.cursor().top()), &bar);
            }
        }
        self.place.module = None;
        if let Some((from, to)) = reorder.finish(ui) {
            let id = modules[from].id;
            move_before(modules, to, |module| module.id == id);
            self.describe("Move", "Module");
        }
        if !searching {
            add_button(ui, scroll, self.requests);
        }
    }

    fn module_bar(
        &mut self,
        ui: &mut Ui,
        (id, key): (Id, Id),
        module: &mut Module,
        title: &str,
        selection: &mut Selection,
    ) -> Response {
        let title = tr(title);
        let rect = widgets::full_row(ui, theme::ROW + 2.0).shrink2(vec2(4.0, 0.0));
        let rect = rect.with_min_y(rect.top() + 2.0);
        let bar = ui.interact(rect, id, Sense::click_and_drag()).on_hover_text(tr(module.kind.doc()));
        let selected = selection.module() == Some(module.id);
        bar.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, selected, title));
        widgets::paint_state(ui, &bar, if selected { theme::SELECTION } else { theme::RAISED });
        if self.overrides.has(key) {
            super::row::paint_override(ui, rect);
        }

        let mut open = is_open(ui, id);
        let caret = ui.interact(rect.with_max_x(rect.left() + 22.0), id.with("caret"), Sense::CLICK);
        caret.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, tr!("Fold {title}", title)));
        widgets::paint_caret(ui, rect.left_center() + vec2(theme::PADDING, 0.0), open);
        if caret.clicked() || bar.double_clicked() {
            open = !open;
            ui.data_mut(|data| data.insert_temp(id, open));
        }
        let mut left = widgets::line_in(ui, id.with("left"), rect.with_min_x(caret.rect.right() + 2.0), false);
        if widgets::checkbox(&mut left, &mut module.enabled, &tr!("{title} on", title)).changed() {
            self.describe(if module.enabled { "Switch on" } else { "Switch off" }, title);
        }
        let color = if module.enabled { theme::TEXT_STRONG } else { theme::TEXT_WEAK };
        widgets::paint_line(
            ui,
            rect.with_min_x(rect.left() + 46.0).with_max_x(rect.right() - 48.0),
            title,
            theme::body(),
            color,
        );

        let mut right = widgets::line_in(ui, id.with("right"), rect.shrink2(vec2(2.0, 0.0)), true);
        let more = widgets::icon_button(&mut right, icons::MORE, &tr!("{title} menu", title));
        let delete = ui.rect_contains_pointer(rect)
            && widgets::icon_button(&mut right, icons::DELETE, &tr!("Delete {name}", name = title.to_lowercase()))
                .clicked();
        if bar.clicked() || bar.secondary_clicked() || bar.drag_started() || more.clicked() || delete {
            selection.select_module(Some(module.id));
        }
        if delete {
            self.requests.command(Command::Delete);
        }
        for menu in [Popup::menu(&more), Popup::context_menu(&bar)] {
            menu.show(|ui| {
                menus::items(ui, menus::MODULE, self.requests);
                self.overrides.menu(ui, key);
            });
        }
        bar
    }
}

fn is_open(ui: &Ui, id: Id) -> bool {
    ui.data(|data| data.get_temp(id)).unwrap_or(true)
}

fn add_button(ui: &mut Ui, scroll: bool, requests: &mut Requests) {
    let rect = widgets::full_row(ui, theme::ROW + 14.0).shrink2(vec2(theme::PADDING, 7.0));
    let text = format!("{} {}", icons::ADD, tr(Command::AddModule.label()));
    let button = ui.place(rect, Button::new(text)).accessible_name(tr(Command::AddModule.label()));
    if button.clicked() {
        requests.command_from(&button, Command::AddModule);
    }
    if scroll {
        ui.scroll_to_rect(rect.expand(theme::GAP), None);
    }
}
