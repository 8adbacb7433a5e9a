//! Direct manipulation: selecting items, and dragging their gizmos and handles.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{CursorIcon, PointerButton, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo};
use glam::Vec3;
use motefx_effect::UnusedSettings;
use motefx_sim::Program;

use super::builder::{Handle, HandleStyle, OverlayBuilder};
use super::frames::{Frames, Origins};
use super::grab::{Grab, follow_arrows, grab};
use super::handles::{REACH, paint_line};
use super::projector::Projector;
use super::settings::{Tool, ViewSettings};
use super::splines;
use crate::document::Selection;
use crate::edits::transforms::leader;
use crate::language::tr;
use crate::outline::{ItemKind, Row};
use crate::preview::{ParticleSample, Playback};
use crate::tab::{Editing, TabId};
use crate::theme;
use crate::widgets::{FocusTarget, paint_pointer_note};

/// The pointer must move this far, in points, before a press on a handle changes anything.
const DEAD_ZONE: f32 = 2.0;
const MOST_OUTLINED: usize = 24;
const OUTLINED_IN_A_CROWD: usize = 4;
/// A marker has a widget while the pointer is within this many points of it.
const NEARBY: f32 = 16.0;

/// What the picture under the overlay was drawn from.
pub struct Shown {
    pub projector: Projector,
    pub playback: Playback,
    pub program: Option<Arc<Program>>,
    /// The middle of each item's particles.
    pub centres: HashMap<u32, Vec3>,
}

#[derive(Default)]
pub struct Overlay {
    grab: Option<Grab>,
    /// Where the children of this tab were last put.
    origins: (TabId, Origins),
    /// The place of each marker in the last frame, and its item.
    markers: Vec<(Rect, u32)>,
}

impl Overlay {
    /// The item whose marker was at `pointer`, for a click that came too quickly for that to have a widget. It forgets
    /// them all, so that none is found once they are hidden.
    pub fn take_marked(&mut self, pointer: Option<Pos2>) -> Option<u32> {
        let markers = std::mem::take(&mut self.markers);
        pointer.and_then(|pointer| markers.iter().rfind(|(place, _)| place.contains(pointer))).map(|&(_, id)| id)
    }

    /// The frames of the picture, with each child where its particles are.
    fn frames(&mut self, ui: &Ui, shown: &Shown, editing: &Editing) -> Frames {
        let mut frames = Frames::new(editing.effect, &shown.playback);
        let (playing, (tab, origins)) = (editing.playback.is_playing(), &mut self.origins);
        if std::mem::replace(tab, editing.tab) != editing.tab || !playing && self.grab.is_none() {
            origins.clear();
        }
        // A gizmo holds still while it is dragged or the pointer is after it.
        let holds_still = self.grab.is_some() || playing && ui.rect_contains_pointer(shown.projector.rect);
        let mut found = frames.origins(&shown.centres);
        found.retain(|id, _| !(holds_still && origins.contains_key(id)));
        origins.extend(found);
        frames.move_children(origins, &shown.centres);
        frames
    }

    /// Returns the name of the edit that it made, if any.
    pub fn ui(&mut self, ui: &Ui, shown: &Shown, tool: Tool, editing: &mut Editing) -> Option<&'static str> {
        let (projector, frames) = (&shown.projector, self.frames(ui, shown, editing));
        let (effect, selection, outline) = (&*editing.effect, &*editing.selection, &frames.outline);
        let (mut handles, mut insertions, mut gizmo_is_taken) = (Vec::new(), Vec::new(), false);
        let leader = leader(effect, &selection.items).map(|item| item.id());
        let groups = outline.outermost(&selection.items).into_iter().filter_map(|id| outline.index(id));
        let members = groups.flat_map(|index| &outline.rows[index + 1..outline.rows[index].end]);
        let members = members.map(|row| row.id).filter(|&id| !selection.contains(id));
        // The primary item goes first, since a module of its own takes the gizmo from the selection.
        let shown_ids = selection.items.iter().rev().copied().chain(members);
        // A crowd of outlines cannot be told apart, and would take most of a frame. The rest keep their markers.
        let most = if shown_ids.clone().count() <= MOST_OUTLINED { MOST_OUTLINED } else { OUTLINED_IN_A_CROWD };
        let shown_ids = shown_ids.enumerate().filter(|&(at, id)| at < most || leader == Some(id)).map(|(_, id)| id);
        for item in
            shown_ids.filter(|&id| outline.row(id).is_some_and(|row| row.enabled)).filter_map(|id| effect.item(id))
        {
            let mut builder = OverlayBuilder::new(projector, effect, &shown.playback, item, frames.get(item.id()));
            let primary = selection.primary() == Some(item.id());
            item.as_emitter().into_iter().for_each(|emitter| builder.shape(emitter, shown.program.as_deref()));
            builder.path();
            builder.handles.retain(|_| primary);
            builder.point = selection.point();
            let module = item
                .as_emitter()
                .filter(|_| primary)
                .and_then(|it| builder.forces(it, shown.program.as_deref(), selection.module()));
            let leads = leader == Some(item.id()) && !gizmo_is_taken;
            if let Some(target) = module.or_else(|| leads.then(|| builder.item_target())) {
                builder.gizmo(tool, &target);
                gizmo_is_taken = true;
            }
            if !builder.handles.is_empty() {
                let unused = UnusedSettings::of_item(effect, item);
                builder.handles.retain(|handle| handle.field.why_unused(&unused, item).is_none());
            }
            handles.append(&mut builder.handles);
            insertions.append(&mut builder.insertions);
            let strength = if primary {
                0.85
            } else if selection.contains(item.id()) {
                0.6
            } else {
                0.35
            };
            for (points, color) in &builder.lines {
                paint_line(ui.painter(), projector, points, Stroke::new(1.0, color.gamma_multiply(strength)));
            }
        }
        // They would spoil the picture, so they show only while the pointer is there to click them.
        let are_shown = ui.rect_contains_pointer(projector.rect);
        let (pointer, mut dots) = (ui.pointer_hover_pos(), Vec::new());
        let is_read_aloud = ui.ctx().has_accesskit_node(egui::accesskit_root_id());
        self.markers.reserve(outline.rows.len());
        for (row, own) in outline.rows.iter().zip(&frames.rows) {
            // A child with no particles would only hide its parent's marker.
            let is_child = std::iter::successors(Some(row), |row| row.parent.map(|at| &outline.rows[at]))
                .any(|above| above.link.is_some());
            let is_free = outline.locked_by(row.id, editing.rows).is_none();
            let Some(at) = projector.project(own.own.translation.into()).filter(|&at| {
                let has_marker = row.enabled && is_free && (!is_child || shown.centres.contains_key(&row.id));
                has_marker && projector.rect.expand(REACH).contains(at)
            }) else {
                continue;
            };
            // A group's is a wider ring, since a member is often at the same place.
            let reach = if row.kind == ItemKind::Group { REACH + 4.0 } else { REACH };
            let place = Rect::from_center_size(at, Vec2::splat(2.0 * reach));
            self.markers.push((place, row.id));
            // Hundreds of widgets would take much of a frame, so only those that the pointer is near have one.
            let is_live = is_read_aloud || pointer.is_some_and(|pointer| place.expand(NEARBY).contains(pointer));
            let is_hovered = is_live && marker(ui, place, row, editing.selection);
            if are_shown {
                paint_marker(&mut dots, at, row, is_hovered);
            }
        }
        ui.painter().extend(dots);
        let added = splines::insertion_marks(ui, projector, &insertions, editing);
        self.handles(ui, projector, &handles, editing).or(added)
    }

    fn handles(
        &mut self,
        ui: &Ui,
        projector: &Projector,
        handles: &[Handle],
        editing: &mut Editing,
    ) -> Option<&'static str> {
        let (mut edit, mut wants_focus) = (None, FocusTarget::Handles.take(ui.ctx()));
        let has_gizmo = handles.iter().any(|handle| handle.field.is_transform());
        let pointer = ui.pointer_hover_pos().filter(|_| ui.ctx().dragged_id().is_none());
        let distances = pointer
            .into_iter()
            .flat_map(|at| handles.iter().map(move |handle| handle.distance(projector, at)).enumerate());
        let nearest = distances
            .filter(|(_, distance)| *distance < REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index);
        // The nearest goes last, so that it is on top, and its widget goes to wherever on it the pointer is.
        for index in (0..handles.len()).filter(|&index| Some(index) != nearest).chain(nearest) {
            let handle = &handles[index];
            let Some(at) = pointer.filter(|_| Some(index) == nearest).or(projector.project(handle.at)) else {
                continue;
            };
            let namesakes = handles[..index]
                .iter()
                .filter(|other| (other.name, &other.field) == (handle.name, &handle.field))
                .count();
            let id = ui.make_persistent_id((handle.name, &handle.field, namesakes));
            let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * REACH)), id, Sense::drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, handle.label()));
            if response.drag_started_by(PointerButton::Primary) {
                self.grab =
                    ui.input(|input| input.pointer.press_origin()).and_then(|from| grab(id, from, handle, editing));
            }
            if (handle.field.is_transform() || !has_gizmo) && std::mem::take(&mut wants_focus) {
                response.request_focus();
            }
            if response.has_focus() {
                edit = follow_arrows(ui, &response, projector, handle, editing).or(edit);
            }
            let pressed =
                |button| response.contains_pointer() && ui.input(|input| input.pointer.button_pressed(button));
            let removes = pressed(PointerButton::Secondary);
            match (handle.field.module, handle.field.index()) {
                (Some(module), Some(point)) if removes || pressed(PointerButton::Primary) => {
                    editing.selection.select_point(module, point);
                    edit = removes.then(|| splines::remove_selected(editing)).flatten().or(edit);
                }
                (module, _) if matches!(handle.style, HandleStyle::Diamond) && pressed(PointerButton::Primary) => {
                    editing.selection.select_module(module)
                }
                _ => {}
            }
            let held = self.grab.as_ref().map(|grab| grab.widget);
            if held.is_none_or(|held| held == id) || !matches!(handle.style, HandleStyle::Dot | HandleStyle::Tile(_)) {
                handle.paint(ui.painter(), projector, response.hovered() || response.has_focus() || held == Some(id));
            }
            response.on_hover_cursor(CursorIcon::Grab).on_hover_text(handle.label());
        }
        if let (Some(grab), Some(pointer)) = (self.grab.as_ref().filter(|grab| grab.moved), ui.pointer_hover_pos()) {
            paint_pointer_note(ui, pointer, &grab.readout);
        }
        edit
    }

    /// Carries on a drag of a handle. Returns the name of the edit that it made, if any.
    pub fn follow_pointer(
        &mut self,
        ui: &Ui,
        projector: &Projector,
        settings: &ViewSettings,
        editing: &mut Editing,
    ) -> Option<&'static str> {
        let snap = settings.snap != ui.input(|input| input.modifiers.command);
        self.grab.take_if(|grab| !ui.ctx().is_being_dragged(grab.widget));
        let (grab, pointer) = (self.grab.as_mut()?, ui.pointer_interact_pos()?);
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        grab.hold_clock(editing);
        grab.moved |= pointer.distance(grab.drag.from) > DEAD_ZONE;
        let reached = grab.drag.value(projector, pointer, snap).filter(|_| grab.moved)?;
        Some(grab.set(reached, editing))
    }
}

/// A dot where an item is, which selects it. Returns whether the pointer is on it.
fn marker(ui: &Ui, place: Rect, row: &Row, selection: &mut Selection) -> bool {
    let response = ui.interact(place, ui.make_persistent_id(("marker", row.id)), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, selection.contains(row.id), tr!("{name} marker", name = row.name))
    });
    let is_hovered = response.hovered();
    if (is_hovered || response.clicked()) && response.on_hover_text(&row.name).clicked() {
        choose(ui, Some(row.id), is_adding(ui), selection);
    }
    is_hovered
}

fn paint_marker(shapes: &mut Vec<Shape>, at: Pos2, row: &Row, is_hovered: bool) {
    let (radius, color) = (if is_hovered { 5.0 } else { 3.5 }, theme::emitter_color(row.id));
    if row.kind == ItemKind::Group {
        shapes.push(Shape::circle_stroke(at, radius + 5.0, (1.5, color)));
    } else {
        // Two discs take a tenth of the triangles of one with an outline.
        shapes.extend([Shape::circle_filled(at, radius + 1.0, theme::GROUND), Shape::circle_filled(at, radius, color)]);
    }
}

/// Whether a click adds to the selection, or takes from it, rather than replacing it.
pub fn is_adding(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.command || input.modifiers.shift)
}

pub fn choose(ui: &Ui, clicked: Option<u32>, add: bool, selection: &mut Selection) {
    match (clicked, add) {
        (Some(id), true) => selection.toggle(id),
        (Some(id), false) => selection.select([id]),
        (None, false) => selection.select([]),
        (None, true) => {}
    }
    ui.ctx().request_repaint();
}

/// The emitter of the particle that the pointer is most squarely on.
pub fn emitter_at(projector: &Projector, pointer: Pos2, samples: &[ParticleSample]) -> Option<u32> {
    let hits = samples.iter().filter_map(|sample| {
        let distance = projector.project(sample.position)?.distance(pointer);
        (distance < (sample.radius / projector.metres_per_point(sample.position)).max(REACH))
            .then_some((sample.emitter, distance))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}
