//! Direct manipulation: selecting emitters, and dragging their gizmos and handles.

use std::sync::Arc;

use egui::{
    Align2, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2,
};
use glam::Vec3;
use motefx_effect::{Channel, Components, Value};
use motefx_sim::Program;

use super::builder::{Handle, HandleStyle, OverlayBuilder};
use super::drag::HandleDrag;
use super::followers::Followers;
use super::handles::{REACH, paint_line};
use super::projector::Projector;
use super::settings::{Tool, ViewSettings};
use crate::document::Selection;
use crate::edits::transforms::leader;
use crate::preview::{ParticleSample, Playback};
use crate::tab::Editing;
use crate::theme;
use crate::timeline::{local_time, set_at};
use crate::widgets::curve::axis::round_to;
use crate::widgets::curve::editable::within_limits;
use crate::widgets::short_number;

/// The pointer must move this far, in points, before a press on a handle changes anything.
const DEAD_ZONE: f32 = 2.0;

struct Grab {
    widget: Id,
    handle: Handle,
    drag: HandleDrag,
    moved: bool,
    /// The emitter that the handle belongs to, and the value that it had.
    before: (u32, Value),
    /// The rest of the selection, if the handle is part of an emitter's gizmo.
    followers: Option<Followers>,
    /// The value reached, to show by the pointer.
    readout: String,
}

/// What the picture under the overlay was drawn from.
pub struct Shown {
    pub projector: Projector,
    pub playback: Playback,
    pub program: Option<Arc<Program>>,
}

#[derive(Default)]
pub struct Overlay {
    grab: Option<Grab>,
}

impl Overlay {
    pub fn ui(&mut self, ui: &Ui, shown: &Shown, tool: Tool, editing: &mut Editing) {
        let projector = &shown.projector;
        let (mut handles, mut gizmo_is_taken) = (Vec::new(), false);
        let leader = leader(editing.effect, &editing.selection.emitters).map(|emitter| emitter.id);
        // The primary emitter goes first, since a module of its own takes the gizmo from the selection.
        let selected = editing.selection.emitters.iter().rev().filter_map(|&id| editing.effect.emitter_index(id));
        for emitter in selected.map(|index| &editing.effect.emitters[index]).filter(|emitter| emitter.enabled) {
            let mut builder = OverlayBuilder::new(projector, editing.effect, &shown.playback, emitter);
            let primary = editing.selection.primary() == Some(emitter.id);
            builder.shape(shown.program.as_deref());
            builder.path();
            builder.handles.retain(|_| primary);
            let module = primary.then(|| builder.forces(editing.selection.module())).flatten();
            let leads = leader == Some(emitter.id) && !gizmo_is_taken;
            if let Some(target) = module.or_else(|| leads.then(|| builder.emitter_target())) {
                builder.gizmo(tool, &target);
                gizmo_is_taken = true;
            }
            builder.handles.retain(|handle| handle.field.why_unused(editing.effect, emitter).is_none());
            handles.append(&mut builder.handles);
            for (points, color) in &builder.lines {
                paint_line(
                    ui.painter(),
                    projector,
                    points,
                    Stroke::new(1.0, color.gamma_multiply(if primary { 0.85 } else { 0.6 })),
                );
            }
        }
        for emitter in editing.effect.emitters.iter().filter(|it| it.enabled && !editing.effect.is_child(it.id)) {
            let origin =
                OverlayBuilder::new(projector, editing.effect, &shown.playback, emitter).space.translation.into();
            marker(ui, projector, origin, emitter, editing.selection);
        }
        self.handles(ui, projector, &handles, editing);
    }

    fn handles(&mut self, ui: &Ui, projector: &Projector, handles: &[Handle], editing: &mut Editing) {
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
            let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * REACH)), id, Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, handle.name));
            if response.drag_started_by(PointerButton::Primary) {
                self.grab = grab(&response, handle, editing);
            }
            if matches!(handle.style, HandleStyle::Diamond)
                && response.contains_pointer()
                && ui.input(|input| input.pointer.primary_pressed())
            {
                editing.selection.select_module(handle.field.module);
            }
            let held = self.grab.as_ref().map(|grab| grab.widget);
            if held.is_none_or(|held| held == id) || !matches!(handle.style, HandleStyle::Dot | HandleStyle::Tile(_)) {
                handle.paint(ui.painter(), projector, response.hovered() || held == Some(id));
            }
            response.on_hover_cursor(CursorIcon::Grab).on_hover_text(handle.name);
        }
        if let (Some(grab), Some(pointer)) = (self.grab.as_ref().filter(|grab| grab.moved), ui.pointer_hover_pos()) {
            let text = ui.painter().layout_no_wrap(grab.readout.clone(), theme::body(), theme::TEXT_STRONG);
            let rect = Align2::LEFT_TOP.anchor_size(pointer + vec2(22.0, 18.0), text.size());
            ui.painter().rect_filled(rect.expand2(vec2(6.0, 3.0)), theme::RADIUS, theme::OVERLAY);
            ui.painter().galley(rect.min, text, theme::TEXT_STRONG);
        }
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
        // A running clock would scatter keys, or carry the handle away.
        if grab.before.1.is_keyed() || grab.followers.as_ref().is_some_and(Followers::are_keyed) {
            editing.playback.set_playing(false);
        } else if editing.playback.inputs.path.moves() {
            editing.playback.hold();
        }
        grab.moved |= pointer.distance(grab.drag.from) > DEAD_ZONE;
        let (start, factor) = (grab.handle.value, grab.handle.factor);
        let reached = grab.drag.value(projector, pointer, snap).filter(|_| grab.moved)?;
        let change = Vec3::select(factor.cmpeq(Vec3::ZERO), Vec3::ZERO, (reached - start) / factor);
        let (id, before) = &grab.before;
        let index = editing.effect.emitter_index(*id)?;
        let t = local_time(editing.effect, &editing.effect.emitters[index], editing.playback);
        grab.handle.field.visit(&mut editing.effect.emitters[index], |info, value| {
            value.clone_from(before);
            for channel in value.channels_mut() {
                let moved = within_limits(info, shifted(channel, t, change));
                set_at(channel, t, moved);
                let numbers = moved[..info.kind.components()].iter().map(|&number| short_number(number.into()));
                grab.readout = format!("{} {}", numbers.collect::<Vec<_>>().join("  "), info.unit.symbol);
            }
        });
        grab.followers.iter().for_each(|followers| followers.follow(editing.effect, editing.playback));
        Some(grab.handle.name)
    }
}

/// The channel's value at `t` plus `change`, without the noise of the sum.
fn shifted(channel: &Channel, t: f32, change: Vec3) -> Components {
    let mut value = channel.sample(t);
    for axis in (0..3).filter(|&axis| change[axis] != 0.0) {
        value[axis] = round_to(value[axis] + change[axis], 1e-4);
    }
    value
}

/// A gizmo on an emitter moves every selected one. Any other handle belongs to the primary alone.
fn grab(response: &Response, handle: &Handle, editing: &mut Editing) -> Option<Grab> {
    let (primary, from) = (editing.selection.primary()?, response.ctx.input(|input| input.pointer.press_origin())?);
    let together = handle.field.path.first() == Some(&"transform");
    let selected = &editing.selection.emitters;
    let leader = leader(editing.effect, selected).filter(|_| together);
    let followers = leader.map(|leader| Followers::new(editing.effect, selected, leader));
    let id = leader.map_or(primary, |leader| leader.id);
    let (index, mut before) = (editing.effect.emitter_index(id)?, None);
    handle.field.visit(&mut editing.effect.emitters[index], |_, value| before = Some((id, value.clone())));

    let drag = HandleDrag { mode: handle.mode, at: handle.at, start: handle.value, from, turned: 0.0 };
    let (handle, readout) = (handle.clone(), String::new());
    Some(Grab { widget: response.id, handle, drag, moved: false, before: before?, followers, readout })
}

/// A dot where an emitter is, which selects it.
fn marker(
    ui: &Ui,
    projector: &Projector,
    origin: Vec3,
    emitter: &motefx_effect::model::Emitter,
    selection: &mut Selection,
) {
    let Some(at) = projector.project(origin) else { return };
    let id = ui.make_persistent_id(("marker", emitter.id));
    let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * REACH)), id, Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, selection.contains(emitter.id), format!("{} marker", emitter.name))
    });
    // They would spoil the picture, so they show only while the pointer is there to click them.
    if ui.rect_contains_pointer(projector.rect) {
        let radius = if response.hovered() { 5.0 } else { 3.5 };
        ui.painter().circle(at, radius, theme::emitter_color(emitter.id), (1.0, theme::GROUND));
    }
    if response.on_hover_text(&emitter.name).clicked() {
        choose(ui, Some(emitter.id), is_adding(ui), selection);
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
