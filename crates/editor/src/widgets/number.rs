//! A number to drag or type.

use egui::accesskit::{Action, ActionData};
use egui::emath::Numeric;
use egui::{
    Align2, Color32, CursorIcon, Frame, Id, Key, Modifiers, Rect, Response, Role, Sense, Stroke, StrokeKind, TextEdit,
    Ui, Widget, WidgetInfo, vec2,
};
use motefx_effect::param::Info;

use super::{keep_typing, paint_line, paint_state, select_all, take_typing};
use crate::language::tr;
use crate::theme;

const LONGEST_TEXT: usize = 64;

/// A field that is dragged sideways, or clicked and typed in. Being drawn never changes its value.
pub struct NumberField<'a, N> {
    value: &'a mut N,
    label: &'a str,
    unit: &'a str,
    limit: [f64; 2],
    slider: Option<[f64; 2]>,
    width: f32,
    tag: Option<Color32>,
    color: Color32,
    /// What was typed in this frame, if it was a sum on the value.
    sum: Option<Arithmetic>,
}

/// A sum that is typed to change a value: `*2`, `/2`, `+=2` or `-=2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arithmetic {
    pub factor: f64,
    term: f64,
}

impl Arithmetic {
    fn parse(text: &str) -> Option<Self> {
        let text = text.replace('−', "-").replace('×', "*").replace("*=", "*").replace("/=", "/");
        let text = text.trim_start();
        match text.split_at_checked(1)? {
            // It is the sum that the same text makes after any number, so `*2+1` is one too.
            ("*" | "/", _) => {
                let [term, one] = ["0", "1"].map(|number| parse_number(&format!("{number}{text}")));
                Some(Self { factor: one? - term?, term: term? })
            }
            ("+", rest) => Some(Self { factor: 1.0, term: parse_number(rest.strip_prefix('=')?)? }),
            ("-", rest) => Some(Self { factor: 1.0, term: -parse_number(rest.strip_prefix('=')?)? }),
            _ => None,
        }
    }

    pub fn apply(self, value: f64) -> f64 {
        value * self.factor + self.term
    }
}

/// The sum that was typed in a [`NumberField`] in this frame, whether or not it changed that field's value.
pub fn typed_sum(field: &Response) -> Option<Arithmetic> {
    let (id, pass, sum): (Id, u64, Arithmetic) = field.ctx.data(|data| data.get_temp(Id::unique("typed sum")))?;
    (id == field.id && pass == field.ctx.cumulative_pass_nr()).then_some(sum)
}

impl<'a, N: Numeric> NumberField<'a, N> {
    /// `label` is its accessible name, and is not drawn.
    pub fn new(value: &'a mut N, label: &'a str) -> Self {
        let limit = [N::MIN.to_f64().max(-1e9), N::MAX.to_f64().min(u32::MAX.into())];
        Self {
            value,
            label,
            unit: "",
            limit,
            slider: None,
            width: 60.0,
            tag: None,
            color: theme::TEXT_STRONG,
            sum: None,
        }
    }

    /// Takes the unit and both ranges from a declaration.
    pub fn info(self, info: &Info) -> Self {
        self.unit(info.unit.symbol).limit(info.limit[0], info.limit[1]).slider(info.slider[0], info.slider[1])
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// The range that it cannot leave.
    pub fn limit(self, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { limit: [low.into(), high.into()], ..self }
    }

    /// The range that is usually wanted, which sets the speed of a drag.
    pub fn slider(self, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { slider: Some([low.into(), high.into()]), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Marks its left edge, as with an axis's colour.
    pub fn tag(self, tag: Option<Color32>) -> Self {
        Self { tag, ..self }
    }

    pub fn text_color(self, color: Color32) -> Self {
        Self { color, ..self }
    }

    /// The change for one point of dragging. Open-ended amounts go faster as they grow, so that one field serves
    /// both 0.02 and 2,000.
    fn speed(&self, value: f64) -> f64 {
        let [low, high] = self.slider.unwrap_or([0.0, 10.0]);
        let even = self.limit[1] - self.limit[0] <= (high - low) * 1.01 || self.unit.starts_with('°');
        let speed = if even { (high - low) / 250.0 } else { ((high - low) / 1000.0).max(value.abs() / 100.0) };
        speed.max(if N::INTEGRAL { 0.05 } else { 1e-6 })
    }

    fn set(&mut self, value: f64) {
        let value = if N::INTEGRAL { value.round() } else { value };
        if value.is_finite() {
            // Adding zero turns -0 into 0.
            *self.value = N::from_f64(value.max(self.limit[0]).min(self.limit[1]) + 0.0);
        }
    }

    fn exact_text(&self) -> String {
        if N::INTEGRAL { self.value.to_f64().to_string() } else { (self.value.to_f64() as f32).to_string() }
    }

    fn take_typed(&mut self, text: &str) {
        self.sum = Arithmetic::parse(text.trim().trim_end_matches(self.unit));
        if let Some(sum) = self.sum {
            self.set(if N::INTEGRAL {
                sum.apply(self.value.to_f64())
            } else {
                rounded(sum.apply(self.value.to_f64()))
            });
        } else if text != self.exact_text()
            && let Some(value) = parse_number(text.trim().trim_end_matches(self.unit))
        {
            self.set(value);
        }
    }

    fn typing(&mut self, ui: &mut Ui, id: Id, rect: Rect, typed: Option<String>) -> Response {
        let fresh = typed.is_none();
        let mut text = typed.unwrap_or_else(|| self.exact_text());
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
        let steps = presses(Key::ArrowUp) - presses(Key::ArrowDown);
        if steps != 0.0 {
            self.take_typed(&text);
            let value = self.value.to_f64();
            let step = if N::INTEGRAL { 1.0 } else { decade(self.speed(value) * 10.0) };
            self.set((value / step + steps).round() * step);
            text = self.exact_text();
        }
        if fresh || steps != 0.0 {
            select_all(ui, id, &text);
        }
        ui.painter().rect(rect, theme::RADIUS, theme::GROUND, Stroke::new(1.0, theme::ACCENT), StrokeKind::Inside);
        let edit = TextEdit::singleline(&mut text).id(id).frame(Frame::NONE).char_limit(LONGEST_TEXT);
        let edit = edit.align(Align2::LEFT_CENTER).text_color(theme::TEXT_STRONG);
        let mut response = ui.place(rect.shrink2(vec2(6.0, 0.0)), edit).accessible_name(tr(self.label));
        response.flags.remove(egui::response::Flags::CHANGED);
        if ui.memory(|memory| memory.has_focus(id)) {
            keep_typing(ui, id, text);
        } else {
            self.take_typed(&text);
        }
        response
    }

    fn dragging(&mut self, ui: &Ui, id: Id, rect: Rect) -> Response {
        let response = ui.interact(rect, id, Sense::click_and_drag());
        if response.clicked() {
            response.request_focus();
        } else if response.dragged() && response.drag_delta().x != 0.0 {
            // The value shown is rounded, so the drag keeps its own.
            let kept = ui.data(|data| data.get_temp::<f64>(id));
            let exact = kept.unwrap_or(self.value.to_f64());
            let speed = self.speed(exact) * if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 };
            let exact = (exact + f64::from(response.drag_delta().x) * speed).max(self.limit[0]).min(self.limit[1]);
            ui.data_mut(|data| data.insert_temp(id, exact));
            let step = decade(speed * 3.0);
            self.set((exact / step).round() * step);
        } else if !response.dragged() {
            ui.data_mut(|data| data.remove::<f64>(id));
        }
        ui.input(|input| {
            for request in input.accesskit_action_requests(id, Action::SetValue) {
                if let Some(ActionData::NumericValue(value)) = request.data {
                    self.set(value);
                }
            }
        });
        response.widget_info(|| WidgetInfo {
            value: Some(self.value.to_f64()),
            ..WidgetInfo::labeled(Role::SpinButton, ui.is_enabled(), tr(self.label))
        });
        ui.ctx().accesskit_node_builder(id, |node| node.add_action(Action::SetValue));
        if ui.is_rect_visible(rect) {
            self.paint(ui, &response);
        }
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let (rect, value) = (response.rect, self.value.to_f64());
        paint_state(ui, response, theme::FIELD);
        let part = |right: f32, color| {
            ui.painter().with_clip_rect(rect.with_max_x(right)).rect_filled(rect, theme::RADIUS, color);
        };
        match (self.tag, self.slider) {
            (Some(tag), _) => part(rect.left() + 2.0, tag),
            (None, Some([low, high])) if low >= 0.0 && high > low && !(N::INTEGRAL && high <= 1.0) => {
                let share = ((value - low) / (high - low)).clamp(0.0, 1.0) as f32;
                part(rect.left() + share * rect.width(), theme::ACCENT.gamma_multiply(0.14));
            }
            _ => {}
        }
        let text = rect.with_min_x(rect.left() + 6.0).with_max_x(rect.right() - 2.0);
        let used = paint_line(ui, text, &short_number(value), theme::body(), self.color);
        let unit = ui.painter().layout_no_wrap(self.unit.to_owned(), theme::small(), theme::TEXT_WEAK);
        if used + unit.size().x + 7.0 < text.width() {
            let corner = rect.right_center() - vec2(unit.size().x + 5.0, unit.size().y / 2.0);
            ui.painter().galley(corner, unit, theme::TEXT_WEAK);
        }
    }
}

impl<N: Numeric> Widget for NumberField<'_, N> {
    fn ui(mut self, ui: &mut Ui) -> Response {
        let before = *self.value;
        let (place, rect) = ui.allocate_space(vec2(self.width, theme::CONTROL));
        let id = place.with("number");
        let focused = ui.is_enabled()
            && ui.memory_mut(|memory| {
                memory.interested_in_focus(id, ui.layer_id());
                memory.has_focus(id)
            });
        let typed = take_typing(ui, id);
        // Either branch must use up the same ids, or the next field would change its own.
        let mut response = if focused {
            self.typing(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), id, rect, typed)
        } else {
            if let Some(text) = typed.filter(|_| !ui.input(|input| input.key_pressed(Key::Escape))) {
                self.take_typed(&text);
            }
            ui.skip_ahead_auto_ids(1);
            self.dragging(ui, id, rect)
        };
        if let Some(sum) = self.sum {
            let typed = (response.id, ui.ctx().cumulative_pass_nr(), sum);
            ui.data_mut(|data| data.insert_temp(Id::unique("typed sum"), typed));
        }
        if *self.value != before {
            response.mark_changed();
        }
        response
    }
}

/// Drops the noise that a sum leaves in a number's last digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// The greatest power of ten that is no more than `size`.
fn decade(size: f64) -> f64 {
    10_f64.powf(size.log10().floor())
}

/// A number to about four figures, with no trailing zeros.
pub fn short_number(value: f64) -> String {
    let magnitude = if value == 0.0 { 0.0 } else { value.abs().log10().floor() };
    let decimals = if magnitude < 0.0 { 2.0 - magnitude } else { 3.0 - magnitude };
    let text = format!("{:.*}", decimals.clamp(0.0, 6.0) as usize, value + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// Reads a number with either decimal mark, or a sum such as `1,5 * 2 + 1`.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = super::half_width(text)
        .replace([',', '。', '、'], ".")
        .replace(['−', 'ー'], "-")
        .replace('・', "/")
        .replace(char::is_whitespace, "");
    (text.len() <= LONGEST_TEXT).then(|| evaluate(&text))?.filter(|value| value.is_finite())
}

fn evaluate(text: &str) -> Option<f64> {
    for operators in [['+', '-'], ['*', '/']] {
        let follows_number = |at: usize| text[..at].ends_with(|last: char| last.is_ascii_digit() || last == '.');
        if let Some((at, operator)) = text.rmatch_indices(operators).find(|(at, _)| follows_number(*at)) {
            let (left, right) = (evaluate(&text[..at])?, evaluate(&text[at + 1..])?);
            return Some(match operator {
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left / right,
            });
        }
    }
    text.parse().ok()
}

/// X, Y and Z side by side. Returns whether any was changed.
pub fn vector_fields(ui: &mut Ui, vector: &mut [f32], label: &str, width: f32) -> bool {
    let mut changed = false;
    for ((number, axis), color) in vector.iter_mut().zip(["X", "Y", "Z"]).zip(theme::AXES) {
        let label = format!("{label} {axis}");
        let field = NumberField::new(number, &label).limit(-1e6, 1e6).tag(Some(color));
        changed |= ui.add(field.width((width - 8.0) / 3.0)).changed();
    }
    changed
}
