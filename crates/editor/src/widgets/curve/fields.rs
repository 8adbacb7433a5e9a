//! Typed values and buttons for the selected keys.

use egui::{Button, Grid, Popup, Ui};
use motefx_effect::param::{Choice as _, Kind};
use motefx_effect::{Interpolation, Key};

use super::editable::{EditableCurve, any_selected, shift_selected};
use crate::language::tr;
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
            if ui.add_enabled(enabled, Button::selectable(current, tr(name))).on_hover_text(tr(hint)).clicked() {
                changed = true;
                for curve in curves.iter_mut() {
                    curve.set_interpolation(interpolation);
                    if current || interpolation != Interpolation::Bezier {
                        curve.edit_selected(|key| (key.slope_in, key.slope_out) = (None, None));
                    }
                }
            }
        }
        changed |= easing_menu(ui, curves);
    });
    changed
}

/// The ready-made eases, a line for each family. Returns whether one was chosen.
fn easing_menu(ui: &mut Ui, curves: &mut [EditableCurve]) -> bool {
    let current = lead(curves).map(|(_, key)| key.interpolation).filter(|own| own.is_easing());
    let button = ui.add_enabled(any_selected(curves), Button::selectable(current.is_some(), tr("Ease")));
    let button = button.on_hover_text(tr("Join the next key by a ready-made ease, such as a bounce"));
    // Its own flag, since egui keeps one pop-up open at a time and this one often lies over another.
    let mut open = ui.data(|data| data.get_temp(button.id)).unwrap_or(false) != button.clicked();
    let mut chosen = None;
    Popup::from_response(&button).open_bool(&mut open).accessible_name(tr("Eases")).gap(4.0).show(|ui| {
        let eases = Interpolation::default().variants().iter().filter_map(|variant| {
            let mut ease = Interpolation::default();
            (ease.select(variant.tag) && ease.is_easing()).then_some((ease, variant))
        });
        Grid::new("eases").spacing([2.0, 2.0]).show(ui, |ui| {
            for (index, (ease, variant)) in eases.enumerate() {
                let choice =
                    Button::selectable(current == Some(ease), tr(&widgets::sentence_case(variant.tag)).to_owned());
                chosen = ui.add(choice).on_hover_text(tr(variant.doc)).clicked().then_some(ease).or(chosen);
                if index % 3 == 2 {
                    ui.end_row();
                }
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(button.id, open));
    for (curve, ease) in curves.iter_mut().zip(chosen.into_iter().cycle()) {
        curve.set_interpolation(ease);
        curve.edit_selected(|key| (key.slope_in, key.slope_out) = (None, None));
    }
    chosen.is_some()
}
