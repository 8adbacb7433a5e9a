//! Selecting, adding and dragging keys with the pointer, on a graph or along rows.

use egui::{CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo};

use super::axis::{Axis, Snap, round_to};
use super::editable::{EditableCurve, select_none, select_with_linked, shift_selected};
use super::key_keyboard;
use super::key_layout::{Heights, KeyIndex, KeyLayout, REACH};
use crate::language::tr;
use crate::theme;

/// The length of a tangent handle on screen.
const HANDLE_LENGTH: f32 = 36.0;

/// A key for the caller to paint.
pub struct Marker {
    pub index: KeyIndex,
    pub at: Pos2,
    pub selected: bool,
    pub hovered: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// The name of the edit that was made.
    pub edit: Option<&'static str>,
    pub markers: Vec<Marker>,
    /// Each tangent handle's key and tip, and whether it is hovered.
    pub tangents: Vec<([Pos2; 2], bool)>,
    /// A key was clicked with the secondary button, and is now selected.
    pub secondary_click: bool,
    /// A key was double-clicked, and is now selected.
    pub double_click: bool,
}

#[derive(Clone, Copy)]
enum DragTarget {
    Key(KeyIndex),
    Tangent { index: KeyIndex, leaving: bool },
    Marquee,
}

/// Each frame of a drag starts again from `before`, so that keys can cross each other and come back.
#[derive(Clone)]
struct Drag {
    widget: Id,
    origin: Pos2,
    before: Vec<EditableCurve>,
    target: DragTarget,
    /// The value axis when it began. The one on show grows to keep the keys in view.
    values: Option<Axis>,
}

/// The drag in progress, if any.
#[derive(Clone, Default)]
pub struct KeyEditor {
    drag: Option<Drag>,
}

impl KeyEditor {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Handles the keys that lie over `background`, which must sense clicks and drags.
    pub fn ui(&mut self, ui: &Ui, background: &Response, layout: &KeyLayout, curves: &mut [EditableCurve]) -> Outcome {
        let mut outcome = Outcome::default();
        let adding = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if !matches!(layout.heights, Heights::Bars(_)) {
            if (background.clicked() || background.drag_started_by(PointerButton::Primary)) && !adding {
                select_none(curves);
            }
            self.begin(background, DragTarget::Marquee, curves);
        }
        if let Some(pointer) = background.interact_pointer_pos().filter(|_| background.double_clicked()) {
            outcome.edit = layout.add_key(curves, pointer).map(|()| "Add key");
        }
        outcome.edit = self.follow_pointer(ui, layout, curves).or(outcome.edit);

        let visible = background.rect.intersect(ui.clip_rect()).expand(REACH);
        let (shown, mut focused) = (layout.keys_within(curves, visible), None);
        key_keyboard::take_focus(ui, background.id, &shown, curves);
        let with_keyboard = ui.memory(|memory| memory.focused());
        for (index, at) in shown {
            let response = self.key(ui, background.id, index, at, curves, adding);
            outcome.secondary_click |= response.secondary_clicked();
            outcome.double_click |= response.double_clicked();
            outcome.markers.push(Marker { index, at, selected: false, hovered: response.hovered() });
            focused = (with_keyboard == Some(response.id)).then_some((response, index, at)).or(focused);
        }
        // Tab may have just taken the keyboard on.
        if let Some((response, index, at)) = focused.filter(|_| ui.memory(|memory| memory.focused()) == with_keyboard) {
            outcome.edit =
                key_keyboard::follow(ui, background.id, (&response, index, at), layout, curves).or(outcome.edit);
        }
        for marker in &mut outcome.markers {
            marker.selected = curves[marker.index.curve].selected.contains(&marker.index.key);
        }
        if let Heights::Values(values) = layout.heights {
            for marker in outcome.markers.iter().filter(|marker| marker.selected) {
                let scale = values.per_point() / layout.snap.axis.per_point();
                outcome.tangents.extend(self.tangents(ui, background.id, marker, scale, curves));
            }
        }
        outcome
    }

    fn begin(&mut self, response: &Response, target: DragTarget, curves: &[EditableCurve]) {
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = response.ctx.input(|input| input.pointer.press_origin())
        {
            self.drag = Some(Drag { widget: response.id, origin, before: curves.to_vec(), target, values: None });
            response.ctx.request_repaint();
        }
    }

    fn key(
        &mut self,
        ui: &Ui,
        id: Id,
        index: KeyIndex,
        at: Pos2,
        curves: &mut [EditableCurve],
        adding: bool,
    ) -> Response {
        let response = ui.interact(reach_of(at), id.with(index), Sense::click_and_drag());
        let selected = curves[index.curve].selected.contains(&index.key);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, key_name(curves, index)));
        let grabbed = response.drag_started_by(PointerButton::Primary) || response.secondary_clicked();
        if response.clicked() && adding && selected {
            curves[index.curve].selected.remove(&index.key);
        } else if response.clicked() || grabbed && !selected {
            if !adding {
                select_none(curves);
            }
            if response.drag_started() && !adding {
                select_with_linked(curves, index.curve, index.key);
            } else {
                curves[index.curve].selected.insert(index.key);
            }
        }
        self.begin(&response, DragTarget::Key(index), curves);
        response.on_hover_cursor(CursorIcon::Grab)
    }

    /// The handles either side of a selected key. `scale` is the slope that a line at 45 degrees on screen has.
    fn tangents(
        &mut self,
        ui: &Ui,
        id: Id,
        key: &Marker,
        scale: f32,
        curves: &[EditableCurve],
    ) -> Vec<([Pos2; 2], bool)> {
        let (index, curve) = (key.index, &curves[key.index.curve]);
        let (arriving, leaving) = curve.track.slopes(index.key);
        let sides = [(false, arriving, "in"), (true, leaving, "out")].into_iter().zip(curve.cubic_sides(index.key));
        let handles = sides.filter(|(_, cubic)| *cubic).map(|((leaving, slope, word), _)| {
            let along = Vec2::new(1.0, slope[index.component] / scale).normalized() * HANDLE_LENGTH;
            let tip = if leaving { key.at + along } else { key.at - along };
            let response = ui.interact(reach_of(tip), id.with((index, leaving)), Sense::DRAG);
            let name = || format!("{} tangent {word}", key_name(curves, index));
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
            self.begin(&response, DragTarget::Tangent { index, leaving }, curves);
            let lit = response.hovered() || response.dragged();
            response.on_hover_text(tr("Drag to tilt. Hold Alt to tilt this side alone."));
            ([key.at, tip], lit)
        });
        handles.collect()
    }

    fn follow_pointer(&mut self, ui: &Ui, layout: &KeyLayout, curves: &mut [EditableCurve]) -> Option<&'static str> {
        self.drag.take_if(|drag| !ui.ctx().is_being_dragged(drag.widget) || drag.before.len() != curves.len());
        let drag = self.drag.as_mut()?;
        let heights = match layout.heights {
            Heights::Values(values) => Heights::Values(*drag.values.get_or_insert(values)),
            rows => rows,
        };
        let layout = &KeyLayout { heights, ..*layout };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.interact_pos(), input.modifiers));
        let pointer = pointer?;
        curves.clone_from_slice(&drag.before);
        match drag.target {
            DragTarget::Marquee => {
                let area = Rect::from_two_pos(drag.origin, pointer);
                for (index, _) in layout.keys_within(curves, area.expand(2.0)) {
                    curves[index.curve].selected.insert(index.key);
                }
                ui.painter().rect(
                    area,
                    2,
                    theme::ACCENT.gamma_multiply(0.12),
                    (1.0, theme::ACCENT),
                    StrokeKind::Inside,
                );
                None
            }
            DragTarget::Key(index) => {
                let mut moved = pointer - drag.origin;
                if modifiers.shift && matches!(layout.heights, Heights::Values(_)) {
                    moved = moved * if moved.x.abs() > moved.y.abs() { Vec2::X } else { Vec2::Y };
                }
                move_keys(layout, curves, index, moved);
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                Some("Move keys")
            }
            DragTarget::Tangent { index, leaving } => {
                let Heights::Values(values) = layout.heights else { return None };
                let arm = (pointer - layout.place(curves, index)) * if leaving { 1.0 } else { -1.0 };
                let slope =
                    round_to(arm.y * values.per_point() / (arm.x.max(1.0) * layout.snap.axis.per_point()), 1e-3);
                tilt(&mut curves[index.curve], index, slope, [!leaving || !modifiers.alt, leaving || !modifiers.alt]);
                Some("Tilt tangent")
            }
        }
    }
}

fn reach_of(at: Pos2) -> Rect {
    Rect::from_center_size(at, Vec2::splat(2.0 * REACH))
}

fn key_name(curves: &[EditableCurve], index: KeyIndex) -> String {
    let component =
        if index.component == 0 { String::new() } else { tr!(" component {number}", number = index.component + 1) };
    tr!("{name} key {number}", name = curves[index.curve].name, number = index.key + 1) + &component
}

/// Moves the selection by as much as the key in hand moves once it has snapped.
fn move_keys(layout: &KeyLayout, curves: &mut [EditableCurve], index: KeyIndex, moved: Vec2) {
    let held = curves[index.curve].track.keys[index.key];
    if let Heights::Values(values) = layout.heights
        && moved.y != 0.0
    {
        let from = held.value[index.component];
        let to =
            Snap { axis: values, on: layout.snap.on, targets: Vec::new() }.apply(from + moved.y * values.per_point());
        for curve in curves.iter_mut() {
            curve.edit_selected(|key| {
                let value = &mut key.value[index.component];
                *value = if *value == from { to } else { round_to(*value + to - from, 1e-5) };
            });
        }
    }
    if moved.x != 0.0 {
        let from = curves[index.curve].start + held.t;
        shift_selected(curves, layout.snap.apply(from + moved.x * layout.snap.axis.per_point()) - from);
    }
}

/// Gives one component of a key a slope on the chosen sides, arriving and leaving.
pub(super) fn tilt(curve: &mut EditableCurve, index: KeyIndex, slope: f32, sides: [bool; 2]) {
    let (arriving, leaving) = curve.track.slopes(index.key);
    let key = &mut curve.track.keys[index.key];
    for ((saved, mut slopes), chosen) in
        [(&mut key.slope_in, arriving), (&mut key.slope_out, leaving)].into_iter().zip(sides)
    {
        if chosen {
            slopes[index.component] = slope;
            *saved = Some(slopes);
        }
    }
    curve.settle();
}
