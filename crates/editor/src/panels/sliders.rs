//! Sets the named parameters as a game would. Only the preview sees these values.

use std::collections::BTreeMap;

use egui::{Ui, vec2};
use motefx_effect::Components;
use motefx_effect::model::{Parameter, ParameterKind};

use crate::language::tr;
use crate::widgets::{self, NumberField};
use crate::{icons, theme};

pub fn ui(ui: &mut Ui, parameters: &[Parameter], values: &mut BTreeMap<String, Components>) {
    for (index, parameter) in parameters.iter().enumerate() {
        let rect = widgets::full_row(ui, theme::ROW).shrink2(vec2(theme::PADDING, 0.0));
        let split = rect.left() + (rect.width() * 0.32).round();
        widgets::paint_line(ui, rect.with_max_x(split - 4.0), &parameter.name, theme::body(), theme::TEXT);
        let mut line = widgets::line_in(ui, ui.scope_id().with(("slider", index)), rect.with_min_x(split), false);
        let width = rect.right() - split - theme::CONTROL;
        let set = values.get(&parameter.name).copied();
        let before = set.unwrap_or(parameter.kind.default_value());
        let (mut value, label) = (before, tr!("Try {name}", name = parameter.name));
        match &parameter.kind {
            ParameterKind::Number(range) => {
                let field =
                    NumberField::new(&mut value[0], &label).limit(range.min, range.max).slider(range.min, range.max);
                line.add(field.width(width));
            }
            ParameterKind::Color(_) => _ = widgets::color_field(&mut line, &mut value, &label, width),
            ParameterKind::Vector(_) => _ = widgets::vector_fields(&mut line, &mut value[..3], &label, width),
        }
        if value != before {
            values.insert(parameter.name.clone(), value);
        }
        if set.is_some()
            && widgets::icon_button(&mut line, icons::RESET, &tr!("Reset {name}", name = parameter.name)).clicked()
        {
            values.remove(&parameter.name);
        }
    }
}
