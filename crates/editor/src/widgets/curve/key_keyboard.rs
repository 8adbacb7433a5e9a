//! Selecting, moving, tilting and adding keys with the keyboard.

use egui::{Id, Key, Modifiers, Pos2, Response, Ui};

use super::axis::{round_to, tidy_time};
use super::editable::{EditableCurve, key_like_neighbour, select_none, shift_selected};
use super::key_editor::tilt;
use super::key_layout::{Heights, KeyIndex, KeyLayout};
use crate::widgets::{FocusTarget, nudge};

const TILT_DEGREES: f32 = 5.0;

/// If the keyboard has been sent to the keys, gives it to a selected one, or else the first of the selected item's.
pub(super) fn take_focus(ui: &Ui, id: Id, shown: &[(KeyIndex, Pos2)], curves: &[EditableCurve]) {
    if FocusTarget::Keys.take(ui.ctx()) {
        let rank = |index: &KeyIndex| (!curves[index.curve].selected.contains(&index.key), !curves[index.curve].linked);
        if let Some(index) = shown.iter().map(|(index, _)| *index).min_by_key(rank) {
            ui.memory_mut(|memory| memory.request_focus(id.with(index)));
        }
    }
}

/// Acts for the key that has the keyboard, whose widget is `response`. Returns the name of the edit, if it made one.
pub(super) fn follow(
    ui: &Ui,
    id: Id,
    (response, index, at): (&Response, KeyIndex, Pos2),
    layout: &KeyLayout,
    curves: &mut [EditableCurve],
) -> Option<&'static str> {
    let values = if let Heights::Values(values) = layout.heights { Some(values) } else { None };
    let steps = nudge(ui, ui.painter(), response, at, values.is_some());
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
    let (turns, adds) = (presses(Key::PageUp) - presses(Key::PageDown), presses(Key::Insert) + presses(Key::I) > 0.0);
    // The pointer selects by itself, and takes over.
    let is_pointed = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    if is_pointed {
        response.surrender_focus();
        return None;
    } else if !curves[index.curve].selected.contains(&index.key) {
        select_none(curves);
        curves[index.curve].selected.insert(index.key);
        ui.ctx().request_repaint();
    }
    let mut rank = curves[index.curve].selected.range(..index.key).count();
    let edit = match (steps, values) {
        (Some(steps), _) => {
            let rise = values.map_or(0.0, |values| steps.y * values.key_step());
            for curve in curves.iter_mut().filter(|_| rise != 0.0) {
                curve.edit_selected(|key| {
                    key.value[index.component] = round_to(key.value[index.component] + rise, 1e-5)
                });
            }
            shift_selected(curves, steps.x * layout.snap.axis.key_step());
            "Move keys"
        }
        _ if adds => {
            add_after(curves, index);
            rank = 0;
            "Add key"
        }
        (_, Some(values)) if turns != 0.0 && curves[index.curve].cubic_sides(index.key).contains(&true) => {
            let (curve, diagonal) =
                (&mut curves[index.curve], (values.per_point() / layout.snap.axis.per_point()).abs());
            let (arriving, leaving) = curve.track.slopes(index.key);
            let slope = if curve.cubic_sides(index.key)[1] { leaving } else { arriving }[index.component];
            let degrees = ((slope / diagonal).atan().to_degrees() + turns * TILT_DEGREES).clamp(-85.0, 85.0);
            tilt(curve, index, round_to(degrees.to_radians().tan() * diagonal, 1e-3), [true; 2]);
            "Tilt tangent"
        }
        _ => return None,
    };
    // A key that passes another has a new place in its track, and the keyboard goes with it.
    if let Some(&key) = curves[index.curve].selected.iter().nth(rank) {
        ui.memory_mut(|memory| memory.request_focus(id.with(KeyIndex { key, ..index })));
    }
    ui.ctx().request_repaint();
    Some(edit)
}

/// Adds a key on the curve, half way to the next key or, from the last, to the one before.
fn add_after(curves: &mut [EditableCurve], index: KeyIndex) {
    select_none(curves);
    let curve = &mut curves[index.curve];
    let (keys, from) = (&curve.track.keys, curve.track.keys[index.key].t);
    let neighbour = keys.get(index.key + 1).or(index.key.checked_sub(1).map(|before| &keys[before]));
    let time = tidy_time(from.midpoint(neighbour.map_or(if from > 0.0 { 0.0 } else { 1.0 }, |key| key.t)));
    let value = curve.track.sample(time).map(|number| round_to(number, 1e-4));
    curve.insert([key_like_neighbour(&curve.track, time, value)]);
}
