//! Typed values and buttons for the selected keys.

use egui::{Button, Ui};
use motefx_effect::param::Kind;
use motefx_effect::{Interpolation, Key};

use super::editable::{EditableCurve, any_selected, shift_selected};
use crate::theme;
use crate::widgets::{self, NumberField};

const FIELD_WIDTH: f32 = 58.0;

/// The first selected key, which the fields show, and its curve.
fn lead(curves: &[EditableCurve]) -> Option<(&EditableCurve, Key)> {
    curves.iter().find_map(|curve| Some((curve, *curve.selected_keys().next()?)))
}

/// The time of the first selected key. The others move with it.
pub fn time_field(ui: &mut Ui, unit: &'static str, curves: &mut [EditableCurve]) -> bool {
    let Some((curve, key)) = lead(curves) else { return false };
    let mut time = key.t;
    let field = NumberField::new(&mut time, "Key time").unit(unit).limit(0.0, curve.last_time).slider(0.0, 1.0);
    let changed = ui.add(field.width(FIELD_WIDTH)).changed();
    if changed {
        shift_selected(curves, time - key.t);
    }
    changed
}

/// The value of the first selected key. What is entered goes to every selected key of its kind.
pub fn value_fields(ui: &mut Ui, curves: &mut [EditableCurve]) -> bool {
    let Some((curve, key)) = lead(curves) else { return false };
    let (info, mut value) = (curve.info, key.value);
    let names: &[&str] = match info.kind {
        Kind::Number => &["Key value"],
        Kind::Vector => &["Key X", "Key Y", "Key Z"],
        _ => &[],
    };
    for ((number, name), axis) in value.iter_mut().zip(names).zip(theme::AXES) {
        let tag = (info.kind == Kind::Vector).then_some(axis);
        ui.add(NumberField::new(number, name).info(&info).tag(tag).width(FIELD_WIDTH));
    }
    if info.kind == Kind::Color {
        widgets::color_picker(ui, &mut value);
    }
    for component in (0..4).filter(|&component| value[component] != key.value[component]) {
        for curve in curves.iter_mut().filter(|curve| curve.info.kind == info.kind) {
            curve.edit_selected(|key| key.value[component] = value[component]);
        }
    }
    value != key.value
}

/// How the selected keys join the next. Choosing Bezier again returns their tangents to automatic.
pub fn interpolation_buttons(ui: &mut Ui, curves: &mut [EditableCurve]) -> bool {
    let choices = [
        (Interpolation::Step, "Step", "Hold the value until the next key"),
        (Interpolation::Linear, "Linear", "Join the next key by a straight line"),
        (Interpolation::Bezier, "Bezier", "Join the next key by a smooth curve. Click again to reset the tangents."),
    ];
    let (enabled, mut changed) = (any_selected(curves), false);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (interpolation, name, hint) in choices {
            let current = enabled
                && curves.iter().flat_map(EditableCurve::selected_keys).all(|key| key.interpolation == interpolation);
            if ui.add_enabled(enabled, Button::selectable(current, name)).on_hover_text(hint).clicked() {
                changed = true;
                for curve in curves.iter_mut() {
                    curve.set_interpolation(interpolation);
                    if current || interpolation != Interpolation::Bezier {
                        curve.edit_selected(|key| (key.slope_in, key.slope_out) = (None, None));
                    }
                }
            }
        }
    });
    changed
}
