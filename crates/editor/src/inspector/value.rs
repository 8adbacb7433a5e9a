//! The rows of values, which may be random, keyed and bound to a named parameter, and of curves.

use egui::{Align2, Color32, Popup, Response, Role, Sense, Ui, Vec2, WidgetInfo};
use motefx_effect::param::{Info, Kind, Read};
use motefx_effect::{Channel, Color, Components, IntoComponents, Profile, Value};

use super::form::Form;
use super::row::{Row, extra_button};
use crate::edits::{parameters, tidy};
use crate::language::tr;
use crate::timeline::{self, KeyState};
use crate::widgets::NumberField;
use crate::widgets::curve::curve_field;
use crate::widgets::curve::editable::within_limits;
use crate::widgets::gradient::gradient_field;
use crate::{icons, theme, widgets};

const BINDING_DOC: &str = "A named parameter multiplies this, so a game can change it while the effect plays.";

impl Form<'_> {
    pub fn value(&mut self, ui: &mut Ui, row: &mut Row, info: &Info, value: &mut Value) {
        if value.is_keyed() {
            row.text_color = theme::KEY;
        }
        let width = row.width();
        let side_by_side = value.max.is_some() && info.kind != Kind::Vector;
        let each = if side_by_side { (width - 4.0) / 2.0 } else { width };
        let suffix = if value.max.is_some() { " min" } else { "" };
        let is_even = info.uniform && self.evenly(ui, row, value);
        // An even vector shows as one number, which sets all three axes.
        let (declared, mut shown) = (info, *info);
        shown.kind = if is_even { Kind::Number } else { info.kind };
        let info = &shown;
        let low = self.channel(row, info, &mut value.min, suffix, each);
        let high = match &mut value.max {
            Some(max) if side_by_side => self.channel(row, info, max, " max", each),
            Some(max) => self.sub_row(ui, row, "to", info.doc).and_then(|mut second| {
                (second.label, second.text_color, second.key) = (row.label.clone(), row.text_color, row.key);
                self.channel(&mut second, info, max, " max", each)
            }),
            None => None,
        };
        if let (Kind::Number, Some(max)) = (info.kind, &mut value.max) {
            // Either end pushes the other along.
            if let Some(low) = low.filter(|low| low[0] > max.sample(self.time)[0]) {
                timeline::set_at(max, self.time, low);
            } else if let Some(high) = high.filter(|high| high[0] < value.min.sample(self.time)[0]) {
                timeline::set_at(&mut value.min, self.time, high);
            }
        }
        if info.read == Read::Once {
            row.buttons.add_space(theme::CONTROL + 2.0);
        } else {
            self.key_button(row, declared, value);
            self.binding(ui, row, info.name, declared.kind, &mut value.parameter);
        }
        if info.random {
            self.random_button(row, info, value);
        }
    }

    /// A curve or a gradient. One that stands for a setting, and is level, can be typed as a number or a colour too.
    pub fn profile(&mut self, row: &mut Row, info: &Info, profile: &mut Profile) -> bool {
        let (before, room) = (profile.min.sample(0.0), row.controls.max_rect());
        let is_level = profile.max.is_none() && profile.min.extent() == (before, before);
        let (width, name) = ((room.width() * 0.7).round(), tr!("{name} throughout", name = row.label));
        // Made in either case, so that the open editor keeps its id when the curve stops being level.
        let mut line = widgets::line_in(&mut row.controls, row.response.id.with("level"), room, false);
        let mut level = before;
        if is_level && !info.name.ends_with("curve") && info.name != "gradient" {
            let response = match info.kind {
                Kind::Color => widgets::color_field(&mut line, &mut level, &name, width),
                _ => line.add(NumberField::new(&mut level[0], &name).info(info).width(width)),
            };
            row.note_sum(&response, None, "", info.limit);
            row.controls.add_space(width + 4.0);
        }
        if level != before {
            profile.min.keys.iter_mut().for_each(|key| key.value = within_limits(info, level));
        }
        let field = if info.kind == Kind::Color { gradient_field } else { curve_field };
        field(&mut row.controls, &row.label, info, profile, self.requests).changed() || level != before
    }

    /// The switch between one number and three, for a vector that may be either. Returns whether one shows.
    fn evenly(&mut self, ui: &Ui, row: &mut Row, value: &mut Value) -> bool {
        let id = row.response.id.with("axes");
        let [x, y, z, _] = value.min.sample(self.time);
        let split = x != y || x != z || ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let place = row.buttons.max_rect().with_max_x(row.buttons.max_rect().left() + theme::CONTROL + 2.0);
        let (mut line, name) =
            (widgets::line_in(&mut row.buttons, id, place, true), tr!("{name} each axis", name = row.label));
        let button = quiet_button(&mut line, icons::SCALE, &name, split.then_some(theme::ACCENT), false);
        let clicked = button
            .on_hover_text(tr(if split { "Make all three axes the same" } else { "Set each axis by itself" }))
            .clicked();
        if clicked && (x != y || x != z) {
            timeline::set_at(&mut value.min, self.time, [x; 3].into_components());
            self.describe("Even out", &row.label);
        }
        ui.data_mut(|data| data.insert_temp(id, split != clicked));
        split == clicked
    }

    fn sub_row(&mut self, ui: &mut Ui, row: &Row, label: &str, doc: &str) -> Option<Row> {
        self.place.indent += theme::PADDING;
        let sub_row = self.any_row(ui, row.key.with(label), label, doc, None);
        self.place.indent -= theme::PADDING;
        sub_row
    }

    /// Edits one channel at the playhead. Returns its new value, if it was changed.
    fn channel(
        &mut self,
        row: &mut Row,
        info: &Info,
        channel: &mut Channel,
        suffix: &str,
        width: f32,
    ) -> Option<Components> {
        let mut shown = channel.sample(self.time);
        let changed = match info.kind {
            Kind::Color => {
                widgets::color_field(&mut row.controls, &mut shown, &format!("{}{suffix}", row.label), width).changed()
            }
            kind => row.numbers(info, &mut shown[..kind.components()], suffix, width),
        };
        changed.then(|| {
            if info.uniform && info.kind == Kind::Number {
                shown = [shown[0]; 3].into_components();
            }
            timeline::set_at(channel, self.time, shown);
            self.outcome.keyed |= matches!(channel, Channel::Keyed(_));
            self.describe("Change", &row.label);
            shown
        })
    }

    fn key_button(&mut self, row: &mut Row, info: &Info, value: &mut Value) {
        let (color, filled, hint) = match timeline::key_state(value, self.time) {
            KeyState::Constant => (None, false, "Animate this: set a key at the playhead"),
            KeyState::Between => {
                (Some(theme::KEY), false, "Set a key at the playhead. Right-click to remove all keys.")
            }
            KeyState::OnKey => (Some(theme::KEY), true, "Remove this key. Right-click to remove all keys."),
        };
        let name = tr!("Key {name}", name = row.label.to_lowercase());
        let button = quiet_button(&mut row.buttons, icons::KEY, &name, color, filled).on_hover_text(tr(hint));
        let mut changed = button.clicked();
        if changed {
            timeline::toggle_key(value, self.time);
            self.describe(if filled { "Remove key from" } else { "Key" }, &row.label);
        }
        if value.is_keyed() {
            Popup::context_menu(&button).show(|ui| {
                if widgets::menu_item(ui, "Remove all keys", "", false).clicked() {
                    timeline::clear_keys(value, self.time);
                    self.describe("Remove keys from", &row.label);
                    changed = true;
                }
            });
        }
        if changed {
            self.outcome.keyed = true;
            settle(info, value);
        }
    }

    fn random_button(&mut self, row: &mut Row, info: &Info, value: &mut Value) {
        let on = value.max.is_some();
        let name = tr!("Random {name}", name = row.label.to_lowercase());
        let hint =
            if on { "Give every particle the same value" } else { "Give each particle a random value between two" };
        let button = quiet_button(&mut row.buttons, icons::RANDOM, &name, on.then_some(theme::ACCENT), false);
        if button.on_hover_text(tr(hint)).clicked() {
            toggle_range(info, value);
            self.describe(if on { "Fix" } else { "Randomise" }, &row.label);
        }
    }

    /// The choice of a named parameter to multiply the field called `field`.
    pub fn binding(&mut self, ui: &mut Ui, row: &mut Row, field: &str, kind: Kind, bound: &mut Option<String>) {
        let menu_id = row.response.id.with("binding");
        let button = if let Some(name) = bound {
            self.sub_row(ui, row, "times", BINDING_DOC).map(|mut second| {
                second.label = tr!("{name} parameter", name = row.label);
                second.buttons.add_space(theme::ROW);
                second.buttons.label(egui::RichText::new(icons::BIND).font(theme::icon_font()).color(theme::BOUND));
                second.dropdown(name)
            })
        } else {
            let name = tr!("Bind {name} to a named parameter", name = row.label.to_lowercase());
            (row.hovered && !row.is_unused || Popup::is_id_open(ui.ctx(), menu_id))
                .then(|| extra_button(&mut row.extras, icons::BIND, &name))
        };
        let Some(button) = button else { return };
        let before = bound.clone();
        Popup::menu(&button).id(menu_id).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let fitting = self.effect.parameters.iter().filter(|parameter| parameter.kind.fits(kind));
            for name in std::iter::once(None).chain(fitting.map(|parameter| Some(&parameter.name))) {
                if widgets::name_item(ui, name.map_or(tr("Not bound"), |name| name), "", name == before.as_ref())
                    .clicked()
                {
                    *bound = name.cloned();
                }
            }
            if let Some(parameter) = parameters::for_field(&self.effect.parameters, field, kind)
                && widgets::menu_item(ui, "New parameter", "", false).on_hover_text(tr(BINDING_DOC)).clicked()
            {
                *bound = Some(parameter.name.clone());
                self.outcome.new_parameter = Some(parameter);
            }
        });
        if *bound != before {
            self.describe("Bind", &row.label);
        }
    }
}

/// A button that every row has, so it stays dim until it is lit or pointed at.
fn quiet_button(ui: &mut Ui, icon: &str, name: &str, lit: Option<Color32>, filled: bool) -> Response {
    // Tab goes from field to field without stopping here.
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(theme::CONTROL), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), lit.is_some(), name));
    widgets::paint_state(ui, &response, Color32::TRANSPARENT);
    let idle = if response.hovered() { theme::TEXT_STRONG } else { theme::TEXT_WEAK.gamma_multiply(0.75) };
    let font = egui::FontId { size: 13.0, ..if filled { theme::filled_icon_font() } else { theme::icon_font() } };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, font, lit.unwrap_or(idle));
    response
}

/// Makes a value that was sampled between keys one that a file can hold.
fn settle(info: &Info, value: &mut Value) {
    let settled = |components: &mut Components| match info.kind {
        Kind::Color => *components = Color::from_components(*components).into_components(),
        kind => (components[..kind.components()].iter_mut())
            .for_each(|number| *number = number.clamp(info.limit[0] as f32, info.limit[1] as f32)),
    };
    for channel in value.channels_mut() {
        match channel {
            Channel::Constant(constant) => settled(constant),
            Channel::Keyed(track) => track.keys.iter_mut().for_each(|key| settled(&mut key.value)),
        }
    }
    if let (Kind::Number, Channel::Constant(min), Some(Channel::Constant(max))) =
        (info.kind, &mut value.min, &mut value.max)
        && min[0] > max[0]
    {
        std::mem::swap(min, max);
    }
}

/// Opens a number out into a range about itself, or closes a range on its middle.
fn toggle_range(info: &Info, value: &mut Value) {
    match (info.kind, value.min.clone(), value.max.take()) {
        (Kind::Number, Channel::Constant([min, ..]), Some(Channel::Constant([max, ..]))) => {
            value.min = Channel::Constant(tidy(f64::from(min + max) / 2.0).into_components());
        }
        (_, _, Some(_)) => {}
        (Kind::Number, Channel::Constant([middle, ..]), None) => {
            let reach = match info.unit.symbol {
                "°" if middle == 0.0 => 180.0,
                _ if middle == 0.0 => f64::from(info.slider[1]) / 4.0,
                _ => f64::from(middle.abs()) / 4.0,
            };
            let end = |side: f64| Channel::Constant(tidy(f64::from(middle) + side * reach).into_components());
            let lowest = if middle == 0.0 && info.slider[0] >= 0.0 { 0.0 } else { -1.0 };
            (value.min, value.max) = (end(lowest), Some(end(1.0)));
            settle(info, value);
        }
        (_, only, None) => value.max = Some(only),
    }
}
