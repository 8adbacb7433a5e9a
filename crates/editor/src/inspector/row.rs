//! The one row that every setting is shown in, and the headings above rows.

use egui::{Color32, Id, Popup, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use motefx_effect::param::Info;

use super::form::Form;
use crate::edits::arithmetic::{End, Typed};
use crate::language::tr;
use crate::widgets::{self, NumberField};
use crate::{icons, theme};

/// Room at the right for the random and key buttons.
const BUTTONS_WIDTH: f32 = 2.0 * theme::CONTROL + 10.0;
/// Rows further than this from the view only take up their room. Nearer ones can be tabbed to.
const MARGIN_BUILT: f32 = 400.0;

/// A label, and places for controls and for buttons.
pub struct Row {
    pub label: String,
    pub key: Id,
    pub controls: Ui,
    /// Filled from the right.
    pub buttons: Ui,
    /// The end of the label's column, for buttons that show under the pointer.
    pub extras: Ui,
    pub hovered: bool,
    /// Weak where the selected emitters differ.
    pub text_color: Color32,
    /// Whether the user asked for the default.
    pub reset: bool,
    /// Whether it is disabled because its setting can do nothing. It can still be reset.
    pub is_unused: bool,
    /// The label, which also has the row's menu.
    pub response: Response,
}

impl Row {
    pub fn width(&self) -> f32 {
        self.controls.max_rect().width()
    }

    pub fn dropdown(&mut self, shown: &str) -> Response {
        let width = self.width();
        widgets::dropdown(&mut self.controls, &self.label, shown, width)
    }

    /// One to three fields side by side. Their names end with `suffix` and their axis.
    pub fn numbers(&mut self, info: &Info, numbers: &mut [f32], suffix: &str, width: f32) -> bool {
        let count = numbers.len();
        let each = (width - 4.0 * (count - 1) as f32) / count as f32;
        let mut changed = false;
        for (axis, number) in numbers.iter_mut().enumerate() {
            let name = format!("{}{suffix}{}", self.label, if count > 1 { [" X", " Y", " Z"][axis % 3] } else { "" });
            let field = NumberField::new(number, &name).info(info).width(each).text_color(self.text_color);
            let response = self.controls.add(field.tag((count > 1).then_some(theme::AXES[axis % 3])));
            if response.gained_focus() {
                response.scroll_to_me(None);
            }
            self.note_sum(&response, (count > 1).then_some(axis), suffix, info.limit);
            changed |= response.changed();
        }
        changed
    }

    /// Keeps a sum such as `*0.5` that was typed in one of its fields, for [`take_typed`].
    pub fn note_sum(&self, field: &Response, axis: Option<usize>, suffix: &str, limit: [f64; 2]) {
        if let Some(sum) = widgets::typed_sum(field) {
            let end = match suffix {
                "" => End::Both,
                " min" => End::Low,
                _ => End::High,
            };
            let typed = (Typed { row: self.key, axis, end, sum, limit }, field.ctx.cumulative_pass_nr());
            field.ctx.data_mut(|data| data.insert_temp(Id::unique("typed in a row"), typed));
        }
    }

    /// Draws a line where the controls would be, which makes the row a small heading.
    pub fn rule(&self) {
        let rect = self.controls.max_rect();
        let across = rect.left()..=rect.right() + theme::CONTROL;
        self.controls.painter().hline(across, rect.center().y, Stroke::new(1.0, theme::LINE));
    }
}

/// The sum that was typed in a row in this frame, if any was.
pub fn take_typed(ui: &Ui) -> Option<Typed> {
    let (typed, pass): (Typed, u64) = ui.data(|data| data.get_temp(Id::unique("typed in a row")))?;
    (pass == ui.ctx().cumulative_pass_nr()).then_some(typed)
}

/// The mark at the left of whatever a variant has changed.
pub fn paint_override(ui: &Ui, rect: Rect) {
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0).shrink2(vec2(0.0, 2.0)), 1, theme::OVERRIDE);
}

impl Form<'_> {
    /// Starts a row, unless a search leaves it out or it is far from view. With `is_default`, it can be reset.
    pub fn row(&mut self, ui: &mut Ui, key: Id, label: &str, doc: &str, is_default: Option<bool>) -> Option<Row> {
        if !self.query.is_empty() {
            let names = self.place.headings.iter().map(String::as_str).chain([label]);
            let names: Vec<_> = names.flat_map(|name| [name, tr(name)]).collect();
            if !widgets::matches_search(self.query, &names.join(" ")) {
                return None;
            }
            if let Some(heading) = self.place.waiting_heading.take() {
                ui.add_space(if self.place.rows == 0 { 0.0 } else { 4.0 });
                widgets::title_bar(ui, &heading);
                ui.add_space(4.0);
            }
        }
        self.place.rows += 1;
        let reason = self.why_unused();
        if let Some(reason) = reason.filter(|_| self.place.last_reason != reason) {
            self.explain(ui, key, reason);
        }
        self.place.last_reason = reason;
        self.any_row(ui, key, label, doc, is_default)
    }

    fn why_unused(&self) -> Option<&'static str> {
        self.unused.reason(self.place.module.map(|(_, key)| key), &self.place.path)
    }

    /// A line that says why the rows under it are disabled.
    fn explain(&self, ui: &mut Ui, key: Id, reason: &str) {
        let rect = widgets::full_row(ui, 18.0);
        let rect = rect.with_min_x(rect.left() + theme::PADDING + self.place.indent).translate(vec2(0.0, 2.0));
        let text = tr!("Not used: {reason}", reason = tr(reason));
        widgets::paint_line(ui, rect, &text, theme::small(), theme::TEXT_WEAK);
        let line = ui.interact(rect, ui.scope_id().with((key, "unused")), Sense::hover());
        line.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    }

    /// Starts a row whatever is being searched for.
    pub fn any_row(&self, ui: &mut Ui, key: Id, label: &str, doc: &str, is_default: Option<bool>) -> Option<Row> {
        self.named_row(ui, key, tr(label), doc, is_default)
    }

    /// Starts a row whose label is not translated, since the user gave it.
    pub fn named_row(&self, ui: &mut Ui, key: Id, label: &str, doc: &str, is_default: Option<bool>) -> Option<Row> {
        let rect = widgets::full_row(ui, theme::ROW);
        if !ui.clip_rect().expand(MARGIN_BUILT).intersects(rect) {
            return None;
        }
        let id = ui.scope_id().with(key);
        let hovered = ui.rect_contains_pointer(rect) && ui.ctx().dragged_id().is_none();
        if hovered {
            ui.painter().rect_filled(rect, 0, theme::RAISED.gamma_multiply(0.7));
        }
        let split = rect.left() + (rect.width() * 0.35).clamp(96.0, 170.0).round();
        let column = rect.with_min_x(rect.left() + theme::PADDING + self.place.indent).with_max_x(split - 2.0);
        let (differs, unused) = (self.differing.contains(&key), self.why_unused());
        let is_overridden = self.overrides.has(key);
        let response = ui.interact(column, id, Sense::CLICK).on_hover_ui(|ui| {
            ui.label(egui::RichText::new(label).font(theme::strong()).color(theme::TEXT_STRONG));
            ui.label(tr(doc));
            if let Some(reason) = unused {
                ui.colored_label(theme::WARNING, tr!("Not used: {reason}.", reason = tr(reason)));
            } else if differs {
                ui.weak(tr("The selected items differ here. A change sets them all."));
            }
            if is_overridden {
                ui.colored_label(
                    theme::OVERRIDE,
                    tr("It overrides the base. Right-click to revert it or to push it there."),
                );
            }
        });
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, label));
        let end = rect.right() - BUTTONS_WIDTH;
        let mut row = Row {
            label: label.to_owned(),
            key,
            extras: widgets::line_in(ui, id.with("extras"), column, true),
            controls: widgets::line_in(
                ui,
                id.with("controls"),
                rect.with_min_x(split).with_max_x(end.max(split + 30.0)),
                false,
            ),
            buttons: widgets::line_in(
                ui,
                id.with("buttons"),
                rect.with_min_x(end).with_max_x(rect.right() - 6.0),
                true,
            ),
            hovered: hovered && response.contains_pointer(),
            text_color: if differs { theme::TEXT_WEAK } else { theme::TEXT_STRONG },
            reset: false,
            is_unused: unused.is_some(),
            response,
        };
        if row.is_unused {
            row.controls.disable();
            row.buttons.disable();
        }
        let shown = if differs { format!("{label} ≠") } else { label.to_owned() };
        let color = if row.is_unused {
            theme::TEXT_WEAK.gamma_multiply(0.8)
        } else if is_overridden {
            theme::OVERRIDE
        } else if is_default == Some(true) && !hovered {
            theme::TEXT_WEAK.lerp_to_gamma(theme::TEXT, 0.4)
        } else {
            theme::TEXT
        };
        widgets::paint_line(ui, column, &shown, theme::body(), color);
        if is_overridden {
            paint_override(ui, rect);
            let name = tr!("Revert {name} to the base", name = label.to_lowercase());
            if row.hovered && extra_button(&mut row.extras, icons::RESET, &name).clicked() {
                self.overrides.ask(key, false);
            }
        } else if row.hovered && is_default == Some(false) {
            let name = tr!("Reset {name}", name = label.to_lowercase());
            row.reset = extra_button(&mut row.extras, icons::RESET, &name).clicked();
        }
        if is_overridden || is_default.is_some() {
            Popup::context_menu(&row.response).show(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                self.overrides.menu(ui, key);
                let item = |ui: &mut Ui| widgets::menu_item(ui, "Reset to default", "", false);
                row.reset |= ui.add_enabled_ui(is_default == Some(false), item).inner.clicked();
            });
        }
        Some(row)
    }

    /// A section's heading. Returns whether its rows are wanted.
    pub fn section(&mut self, ui: &mut Ui, title: &str, detail: &str, open_at_first: bool) -> bool {
        if !self.query.is_empty() {
            return true;
        }
        let open = open_at_first != self.folds.contains(title);
        let bar = widgets::fold_bar(ui, title, detail, open);
        let jumped_to = self.jump == Some(title);
        if jumped_to {
            ui.scroll_to_rect(bar.rect, Some(egui::Align::TOP));
        }
        if (bar.clicked() || (jumped_to && !open)) && !self.folds.remove(title) {
            self.folds.insert(title.to_owned());
        }
        open
    }

    /// The rows of one section or module, then a way to show those that are hidden.
    pub fn block(&mut self, ui: &mut Ui, id: Id, title: &str, rows: impl FnOnce(&mut Self, &mut Ui)) {
        let searching = !self.query.is_empty();
        self.place.headings = vec![title.to_owned()];
        self.place.waiting_heading = Some(title.to_owned());
        self.place.last_reason = None;
        ui.add_space(if searching { 0.0 } else { 4.0 });
        self.with_more(ui, id, title, rows);
        ui.add_space(if searching { 0.0 } else { 5.0 });
    }
}

/// A button at the end of the label's column. It hides whatever part of the label is under it.
pub fn extra_button(extras: &mut Ui, icon: &str, label: &str) -> Response {
    let room = extras.available_rect_before_wrap();
    let plate =
        Rect::from_center_size(room.right_center() - vec2(theme::CONTROL / 2.0, 0.0), vec2(22.0, theme::CONTROL));
    extras.painter().rect_filled(plate, theme::RADIUS, theme::RAISED);
    widgets::icon_button(extras, icon, label)
}
