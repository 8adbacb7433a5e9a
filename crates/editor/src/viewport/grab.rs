//! A handle that the pointer or the keyboard has hold of, and the edit that moving it makes.

use egui::{Id, Pos2, Response, Ui};
use glam::Vec3;
use motefx_effect::{Channel, Components, Value};

use super::builder::Handle;
use super::drag::HandleDrag;
use super::followers::Followers;
use super::projector::Projector;
use crate::edits::transforms::leader;
use crate::tab::Editing;
use crate::timeline::{local_time, set_at};
use crate::widgets::curve::axis::round_to;
use crate::widgets::curve::editable::within_limits;
use crate::widgets::{nudge, paint_pointer_note, short_number};

pub struct Grab {
    pub widget: Id,
    handle: Handle,
    pub drag: HandleDrag,
    pub moved: bool,
    /// The item that the handle belongs to, and the value that it had.
    before: (u32, Value),
    /// The rest of the selection, if the handle is part of an item's gizmo.
    followers: Option<Followers>,
    /// The value reached, to show by the pointer.
    pub readout: String,
}

impl Grab {
    /// A running clock would scatter keys, or carry the handle away.
    pub fn hold_clock(&self, editing: &mut Editing) {
        if self.before.1.is_keyed() || self.followers.as_ref().is_some_and(Followers::are_keyed) {
            editing.playback.set_playing(false);
        } else if editing.playback.inputs.path.moves() || !editing.effect.backdrop.attachments.is_empty() {
            editing.playback.hold();
        }
    }

    /// Gives the handle's field the value `reached`. Returns the name of the edit.
    pub fn set(&mut self, reached: Vec3, editing: &mut Editing) -> &'static str {
        let (start, factor) = (self.handle.value, self.handle.factor);
        let change = Vec3::select(factor.cmpeq(Vec3::ZERO), Vec3::ZERO, (reached - start) / factor);
        let (id, before) = &self.before;
        let t = local_time(editing.effect, *id, editing.playback);
        self.handle.field.visit(editing.effect, *id, |info, value| {
            value.clone_from(before);
            for channel in value.channels_mut() {
                let moved = within_limits(info, shifted(channel, t, change));
                set_at(channel, t, moved);
                let numbers = moved[..info.kind.components()].iter().map(|&number| short_number(number.into()));
                self.readout = format!("{} {}", numbers.collect::<Vec<_>>().join("  "), info.unit.symbol);
            }
        });
        self.followers.iter().for_each(|followers| followers.follow(editing.effect, editing.playback));
        self.handle.name
    }
}

/// Moves the handle that has the keyboard, and names it. Returns the name of the edit, if it made one.
pub fn follow_arrows(
    ui: &Ui,
    response: &Response,
    projector: &Projector,
    handle: &Handle,
    editing: &mut Editing,
) -> Option<&'static str> {
    let at = projector.project(handle.at)?;
    paint_pointer_note(ui, at, &handle.label());
    let (steps, mut grab) = (nudge(ui, ui.painter(), response, at, true)?, grab(response.id, at, handle, editing)?);
    grab.hold_clock(editing);
    Some(grab.set(grab.drag.stepped(projector, steps), editing))
}

/// The channel's value at `t` plus `change`, without the noise of the sum.
fn shifted(channel: &Channel, t: f32, change: Vec3) -> Components {
    let mut value = channel.sample(t);
    for axis in (0..3).filter(|&axis| change[axis] != 0.0) {
        value[axis] = round_to(value[axis] + change[axis], 1e-4);
    }
    value
}

/// A gizmo on an item moves every selected one. Any other handle belongs to the primary alone.
pub fn grab(widget: Id, from: Pos2, handle: &Handle, editing: &mut Editing) -> Option<Grab> {
    let primary = editing.selection.primary()?;
    let together = handle.field.is_transform();
    let selected = &editing.selection.items;
    let leader = leader(editing.effect, selected).filter(|_| together);
    let followers = leader.map(|leader| Followers::new(editing.effect, editing.playback, selected, leader));
    let id = leader.map_or(primary, |leader| leader.id());
    let mut before = None;
    handle.field.visit(editing.effect, id, |_, value| before = Some((id, value.clone())));

    let drag = HandleDrag { mode: handle.mode, at: handle.at, start: handle.value, from, turned: 0.0 };
    let (handle, readout) = (handle.clone(), String::new());
    Some(Grab { widget, handle, drag, moved: false, before: before?, followers, readout })
}
