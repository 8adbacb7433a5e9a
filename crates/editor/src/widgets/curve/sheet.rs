//! Selecting, adding and dragging keys with the pointer, on a graph or along rows.

use egui::{CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, pos2};

use super::axis::{Axis, Snap, round_to, tidy_time};
use super::strand::{Strand, key_like_neighbour, select_none, shift_selected};
use crate::theme;

/// How near the pointer must be to a key, a handle or a curve to take it.
const REACH: f32 = 7.0;
/// The length of a tangent handle on screen.
const HANDLE_LENGTH: f32 = 36.0;

/// Where keys lie on screen.
pub struct Sheet<'a> {
    /// The time axis, and where dragged keys rest along it.
    pub snap: &'a Snap,
    pub heights: Heights<'a>,
}

#[derive(Clone, Copy)]
pub enum Heights<'a> {
    /// Each component of each key is as high as its value.
    Values(Axis),
    /// Each strand keeps to its own row, whose middle is given.
    Rows(&'a [f32]),
    /// As in rows, each under a bar of its own that reaches up to the row before. Keys cannot be boxed.
    Bars(&'a [f32]),
}

/// One component of one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub strand: usize,
    pub key: usize,
    pub component: usize,
}

/// A key for the caller to paint.
pub struct Marker {
    pub spot: Spot,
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
enum Grip {
    Key(Spot),
    Tangent { spot: Spot, leaving: bool },
    Marquee,
}

/// Each frame of a drag starts again from `before`, so that keys can cross each other and come back.
#[derive(Clone)]
struct Drag {
    widget: Id,
    origin: Pos2,
    before: Vec<Strand>,
    grip: Grip,
    /// The value axis when it began. The one on show grows to keep the keys in view.
    values: Option<Axis>,
}

/// The drag in progress on a sheet.
#[derive(Clone, Default)]
pub struct KeyEditor {
    drag: Option<Drag>,
}

impl Sheet<'_> {
    fn components(&self, strand: &Strand) -> usize {
        if matches!(self.heights, Heights::Values(_)) { strand.info.kind.components() } else { 1 }
    }

    fn height(&self, strand: usize, value: f32) -> f32 {
        match self.heights {
            Heights::Values(axis) => axis.place(value),
            Heights::Rows(rows) | Heights::Bars(rows) => rows[strand],
        }
    }

    fn place(&self, strands: &[Strand], spot: Spot) -> Pos2 {
        let key = &strands[spot.strand].track.keys[spot.key];
        pos2(
            self.snap.axis.place(strands[spot.strand].start + key.t),
            self.height(spot.strand, key.value[spot.component]),
        )
    }

    fn spots(&self, strands: &[Strand], within: Rect) -> Vec<(Spot, Pos2)> {
        let all = strands.iter().enumerate().flat_map(|(index, strand)| {
            (0..strand.track.keys.len()).flat_map(move |key| {
                (0..self.components(strand)).map(move |component| Spot { strand: index, key, component })
            })
        });
        all.map(|spot| (spot, self.place(strands, spot))).filter(|(_, at)| within.contains(*at)).collect()
    }

    /// Adds a key to the strand nearest the pointer: on its curve if the pointer is, and else at the pointer.
    fn add_key(&self, strands: &mut [Strand], pointer: Pos2) -> Option<()> {
        let time = self.snap.apply(self.snap.axis.value(pointer.x));
        let pointer =
            if matches!(self.heights, Heights::Bars(_)) { pointer + Vec2::DOWN * 2.0 * REACH } else { pointer };
        let candidates = strands.iter().enumerate().flat_map(|(index, strand)| {
            let value = strand.track.sample(time - strand.start);
            (0..self.components(strand))
                .map(move |c| ((self.height(index, value[c]) - pointer.y).abs(), index, c, value))
        });
        let (distance, index, component, mut value) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        value = value.map(|number| round_to(number, 1e-4));
        match self.heights {
            Heights::Values(axis) if distance > REACH => value[component] = axis.round(axis.value(pointer.y)),
            Heights::Rows(_) if distance > theme::ROW / 2.0 => return None,
            _ => {}
        }
        select_none(strands);
        let strand = &mut strands[index];
        strand.insert([key_like_neighbour(&strand.track, tidy_time(time - strand.start), value)]);
        Some(())
    }
}

impl KeyEditor {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Handles the keys that lie over `ground`, which must sense clicks and drags.
    pub fn ui(&mut self, ui: &Ui, ground: &Response, sheet: &Sheet, strands: &mut [Strand]) -> Outcome {
        let mut outcome = Outcome::default();
        let adding = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if !matches!(sheet.heights, Heights::Bars(_)) {
            if (ground.clicked() || ground.drag_started_by(PointerButton::Primary)) && !adding {
                select_none(strands);
            }
            self.begin(ground, Grip::Marquee, strands);
        }
        if let Some(pointer) = ground.interact_pointer_pos().filter(|_| ground.double_clicked()) {
            outcome.edit = sheet.add_key(strands, pointer).map(|()| "Add key");
        }
        outcome.edit = self.follow_pointer(ui, sheet, strands).or(outcome.edit);

        let visible = ground.rect.intersect(ui.clip_rect()).expand(REACH);
        for (spot, at) in sheet.spots(strands, visible) {
            let response = self.key(ui, ground.id, spot, at, strands, adding);
            outcome.secondary_click |= response.secondary_clicked();
            outcome.double_click |= response.double_clicked();
            outcome.markers.push(Marker { spot, at, selected: false, hovered: response.hovered() });
        }
        for marker in &mut outcome.markers {
            marker.selected = strands[marker.spot.strand].selected.contains(&marker.spot.key);
        }
        if let Heights::Values(values) = sheet.heights {
            for marker in outcome.markers.iter().filter(|marker| marker.selected) {
                let scale = values.per_point() / sheet.snap.axis.per_point();
                outcome.tangents.extend(self.tangents(ui, ground.id, marker, scale, strands));
            }
        }
        outcome
    }

    fn begin(&mut self, response: &Response, grip: Grip, strands: &[Strand]) {
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = response.ctx.input(|input| input.pointer.press_origin())
        {
            self.drag = Some(Drag { widget: response.id, origin, before: strands.to_vec(), grip, values: None });
            response.ctx.request_repaint();
        }
    }

    fn key(&mut self, ui: &Ui, id: Id, spot: Spot, at: Pos2, strands: &mut [Strand], adding: bool) -> Response {
        let response = ui.interact(reach_of(at), id.with(spot), Sense::CLICK | Sense::DRAG);
        let selected = strands[spot.strand].selected.contains(&spot.key);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, key_name(strands, spot)));
        let grabbed = response.drag_started_by(PointerButton::Primary) || response.secondary_clicked();
        if response.clicked() && adding && selected {
            strands[spot.strand].selected.remove(&spot.key);
        } else if response.clicked() || grabbed && !selected {
            if !adding {
                select_none(strands);
            }
            strands[spot.strand].selected.insert(spot.key);
        }
        self.begin(&response, Grip::Key(spot), strands);
        response.on_hover_cursor(CursorIcon::Grab)
    }

    /// The handles either side of a selected key. `scale` is the slope that a line at 45 degrees on screen has.
    fn tangents(&mut self, ui: &Ui, id: Id, key: &Marker, scale: f32, strands: &[Strand]) -> Vec<([Pos2; 2], bool)> {
        let (spot, strand) = (key.spot, &strands[key.spot.strand]);
        let (arriving, leaving) = strand.track.slopes(spot.key);
        let sides = [(false, arriving, "in"), (true, leaving, "out")].into_iter().zip(strand.cubic_sides(spot.key));
        let handles = sides.filter(|(_, cubic)| *cubic).map(|((leaving, slope, word), _)| {
            let along = Vec2::new(1.0, slope[spot.component] / scale).normalized() * HANDLE_LENGTH;
            let tip = if leaving { key.at + along } else { key.at - along };
            let response = ui.interact(reach_of(tip), id.with((spot, leaving)), Sense::DRAG);
            let name = || format!("{} tangent {word}", key_name(strands, spot));
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
            self.begin(&response, Grip::Tangent { spot, leaving }, strands);
            let lit = response.hovered() || response.dragged();
            response.on_hover_text("Drag to tilt. Hold Alt to tilt this side alone.");
            ([key.at, tip], lit)
        });
        handles.collect()
    }

    fn follow_pointer(&mut self, ui: &Ui, sheet: &Sheet, strands: &mut [Strand]) -> Option<&'static str> {
        self.drag.take_if(|drag| !ui.ctx().is_being_dragged(drag.widget) || drag.before.len() != strands.len());
        let drag = self.drag.as_mut()?;
        let heights = match sheet.heights {
            Heights::Values(values) => Heights::Values(*drag.values.get_or_insert(values)),
            rows => rows,
        };
        let sheet = &Sheet { heights, ..*sheet };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.interact_pos(), input.modifiers));
        let pointer = pointer?;
        strands.clone_from_slice(&drag.before);
        match drag.grip {
            Grip::Marquee => {
                let area = Rect::from_two_pos(drag.origin, pointer);
                for (spot, _) in sheet.spots(strands, area.expand(2.0)) {
                    strands[spot.strand].selected.insert(spot.key);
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
            Grip::Key(spot) => {
                let mut moved = pointer - drag.origin;
                if modifiers.shift && matches!(sheet.heights, Heights::Values(_)) {
                    moved = moved * if moved.x.abs() > moved.y.abs() { Vec2::X } else { Vec2::Y };
                }
                move_keys(sheet, strands, spot, moved);
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                Some("Move keys")
            }
            Grip::Tangent { spot, leaving } => {
                let Heights::Values(values) = sheet.heights else { return None };
                let arm = (pointer - sheet.place(strands, spot)) * if leaving { 1.0 } else { -1.0 };
                let slope = round_to(arm.y * values.per_point() / (arm.x.max(1.0) * sheet.snap.axis.per_point()), 1e-3);
                tilt(&mut strands[spot.strand], spot, slope, [!leaving || !modifiers.alt, leaving || !modifiers.alt]);
                Some("Tilt tangent")
            }
        }
    }
}

fn reach_of(at: Pos2) -> Rect {
    Rect::from_center_size(at, Vec2::splat(2.0 * REACH))
}

fn key_name(strands: &[Strand], spot: Spot) -> String {
    let component = if spot.component == 0 { String::new() } else { format!(" component {}", spot.component + 1) };
    format!("{} key {}{component}", strands[spot.strand].name, spot.key + 1)
}

/// Moves the selection by as much as the key in hand moves once it has snapped.
fn move_keys(sheet: &Sheet, strands: &mut [Strand], spot: Spot, moved: Vec2) {
    let held = strands[spot.strand].track.keys[spot.key];
    if let Heights::Values(values) = sheet.heights
        && moved.y != 0.0
    {
        let from = held.value[spot.component];
        let to =
            Snap { axis: values, on: sheet.snap.on, targets: Vec::new() }.apply(from + moved.y * values.per_point());
        for strand in strands.iter_mut() {
            strand.edit_selected(|key| {
                let value = &mut key.value[spot.component];
                *value = if *value == from { to } else { round_to(*value + to - from, 1e-5) };
            });
        }
    }
    if moved.x != 0.0 {
        let from = strands[spot.strand].start + held.t;
        shift_selected(strands, sheet.snap.apply(from + moved.x * sheet.snap.axis.per_point()) - from);
    }
}

/// Gives one component of a key a slope on the chosen sides, arriving and leaving.
fn tilt(strand: &mut Strand, spot: Spot, slope: f32, sides: [bool; 2]) {
    let (arriving, leaving) = strand.track.slopes(spot.key);
    let key = &mut strand.track.keys[spot.key];
    for ((saved, mut slopes), chosen) in
        [(&mut key.slope_in, arriving), (&mut key.slope_out, leaving)].into_iter().zip(sides)
    {
        if chosen {
            slopes[spot.component] = slope;
            *saved = Some(slopes);
        }
    }
    strand.settle();
}
