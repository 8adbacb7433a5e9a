//! Dragging a bar, one of its ends or a burst. Everything that is selected moves by the same time.

use std::collections::BTreeSet;

use egui::{Context, Id, LayerId, Order, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use motefx_effect::model::{Emitter, Item};
use motefx_effect::{Effect, Path, UnusedSettings, limits};

use super::clock::Clock;
use super::keys::SAME_TIME;
use crate::edits::transforms::carried;
use crate::widgets::curve::axis::{Axis, Snap, tidy_time};
use crate::widgets::nudge;
use crate::working_copy::WorkingCopy;

/// The shortest that a bar can be trimmed to, in seconds.
const SHORTEST: f32 = 0.01;

/// Bursts, each as its emitter's id and its index there.
pub type BurstSelection = BTreeSet<(u32, usize)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Bar,
    Start,
    End,
    Burst,
}

/// A handle that the pointer has taken hold of, or that an arrow has moved.
#[derive(Clone, Copy)]
pub struct Grab {
    pub widget: Id,
    pub handle: Handle,
    /// Where it lay on the ruler.
    pub from: f32,
    /// The seconds that the arrow moves it by.
    pub nudge: Option<f32>,
}

/// Each frame of a drag starts again from `before`, so that what stopped at a limit comes back.
pub struct Drag {
    grab: Grab,
    before: Vec<(Item, Clock)>,
    bursts: BurstSelection,
}

/// Something painted on the timeline that can be clicked, dragged and tabbed to.
pub fn handle(ui: &Ui, rect: Rect, id: Id, name: &str) -> Response {
    let response = ui.interact(if rect.is_positive() { rect } else { Rect::ZERO }, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

/// Rings a handle at `at` while it has the keyboard, and returns the seconds that the arrows move it by.
pub fn nudged(ui: &Ui, response: &Response, at: Pos2, axis: Axis) -> Option<f32> {
    if !response.has_focus() {
        return None;
    } else if ui.input(|input| input.pointer.any_down()) {
        // The pointer selects by itself, and takes over.
        response.surrender_focus();
        return None;
    }
    // Over whatever is painted after it.
    let above = ui.painter().clone().with_layer_id(LayerId::new(Order::Middle, response.id));
    Some(nudge(ui, &above, response, at, false)?.x * axis.key_step())
}

/// A time that a file can hold.
pub fn seconds(time: f32) -> f32 {
    tidy_time(time).clamp(0.0, limits::SECONDS)
}

/// Whether the setting `group.key` of an item can act.
fn can_act(effect: &Effect, item: &Item, group: &'static str, key: &'static str) -> bool {
    UnusedSettings::of_item(effect, item).reason(None, &Path::default().key(group).key(key)).is_none()
}

/// The burst of `emitter` that goes with another's: the one at the same time, or else at the same place in its list.
pub fn matching_burst(emitter: &Emitter, clock: Clock, time: f32, index: usize) -> Option<usize> {
    let bursts = &emitter.emission.bursts;
    let together = bursts.iter().position(|burst| (clock.start + burst.time - time).abs() < SAME_TIME);
    together.or((index < bursts.len()).then_some(index))
}

impl Drag {
    /// `items` holds the selected items with their clocks. Those in which the handle can do nothing stay still.
    pub fn new(grab: Grab, effect: &WorkingCopy, mut items: Vec<(Item, Clock)>, bursts: BurstSelection) -> Self {
        let (group, key) = match grab.handle {
            Handle::Bar => ("timing", "delay"),
            Handle::Start | Handle::End => ("timing", "length"),
            Handle::Burst => ("emission", "bursts"),
        };
        if matches!(grab.handle, Handle::Bar | Handle::Start) {
            // A member moves with its group, and what an event starts moves with that event.
            let ids: Vec<u32> = items.iter().map(|(item, _)| item.id()).collect();
            let (outermost, carried) = (effect.outline().outermost(&ids), carried(effect, &ids));
            items.retain(|(it, clock)| outermost.contains(&it.id()) && !(clock.has_bar && carried.contains(&it.id())));
        }
        items.retain(|(item, _)| can_act(effect, item, group, key));
        Self { grab, before: items, bursts }
    }

    pub fn is_held(&self, ctx: &Context) -> bool {
        ctx.is_being_dragged(self.grab.widget)
    }

    /// Moves the selection to where the pointer is. Returns the name of the edit.
    pub fn follow(&self, ctx: &Context, snap: &Snap, effect: &mut WorkingCopy) -> Option<&'static str> {
        let moved = ctx.input(|input| input.pointer.total_drag_delta())?;
        Some(self.shift(snap.apply(self.grab.from + moved.x * snap.axis.per_point()) - self.grab.from, effect))
    }

    /// Moves the selection by `seconds`, or as far as it can go. Returns the name of the edit.
    pub fn shift(&self, seconds: f32, effect: &mut WorkingCopy) -> &'static str {
        let shift = self.limited(seconds);
        for (before, clock) in &self.before {
            effect.item_mut(before.id()).into_iter().for_each(|item| self.apply(before, *clock, shift, item));
        }
        match self.grab.handle {
            Handle::Bar => "Move in time",
            Handle::Start | Handle::End => "Trim",
            Handle::Burst => "Move burst",
        }
    }

    /// What moves keeps its spacing, so all stop when the first meets a limit. Each trimmed end stops by itself.
    fn limited(&self, mut shift: f32) -> f32 {
        // The delay of a child with no bar times only its keys, which is no reason to stop the rest.
        for (item, clock) in self.before.iter().filter(|(_, clock)| clock.has_bar) {
            match self.grab.handle {
                Handle::Bar => shift = shift.max(-item.timing().delay).min(limits::SECONDS - item.timing().delay),
                Handle::Burst => {
                    for (_, time) in self.held_bursts(item) {
                        shift = shift.max(-time).min((clock.active - time).max(0.0));
                    }
                }
                Handle::Start | Handle::End => {}
            }
        }
        shift
    }

    /// The indices and times of an emitter's selected bursts.
    fn held_bursts(&self, item: &Item) -> impl Iterator<Item = (usize, f32)> {
        let times =
            item.as_emitter().into_iter().flat_map(|it| &it.emission.bursts).map(|burst| burst.time).enumerate();
        times.filter(|&(index, _)| self.bursts.contains(&(item.id(), index)))
    }

    fn apply(&self, before: &Item, clock: Clock, shift: f32, item: &mut Item) {
        let timing = item.timing_mut();
        let undelayed = clock.start - before.timing().delay;
        // A bar that reaches as far as it can has no length of its own, so that it follows the duration.
        let length = |from: f32, to: f32| {
            if to >= (from + clock.cycle).min(clock.until) - 1e-4 { 0.0 } else { seconds(to - from).max(SHORTEST) }
        };
        match self.grab.handle {
            Handle::Bar => timing.delay = seconds(before.timing().delay + shift),
            Handle::Start => {
                timing.delay = seconds((clock.start + shift).min(clock.end() - SHORTEST) - undelayed);
                timing.length = length(undelayed + timing.delay, clock.end());
            }
            Handle::End => timing.length = length(clock.start, clock.end() + shift),
            Handle::Burst => {
                for (index, time) in self.held_bursts(before) {
                    item.as_emitter_mut()
                        .and_then(|it| it.emission.bursts.get_mut(index))
                        .into_iter()
                        .for_each(|it| it.time = seconds(time + shift));
                }
            }
        }
    }
}
