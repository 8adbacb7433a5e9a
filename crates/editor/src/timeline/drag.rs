//! Dragging a bar, one of its ends or a burst. Everything that is selected moves by the same time.

use std::collections::BTreeSet;

use egui::{Context, Id, Rect, Response, Role, Sense, Ui, WidgetInfo};
use motefx_effect::model::Emitter;
use motefx_effect::{Effect, Path, UnusedSettings, limits};

use super::clock::Clock;
use super::keys::SAME_TIME;
use crate::widgets::curve::axis::{Snap, tidy_time};

/// The shortest that a bar can be trimmed to, in seconds.
const SHORTEST: f32 = 0.01;

/// Bursts, each as its emitter's id and its index there.
pub type BurstSelection = BTreeSet<(u32, usize)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Bar,
    Start,
    End,
    Burst,
}

/// A part that the pointer has taken hold of.
#[derive(Clone, Copy)]
pub struct Grab {
    pub widget: Id,
    pub part: Part,
    /// Where it lay on the ruler.
    pub from: f32,
}

/// Each frame of a drag starts again from `before`, so that what stopped at a limit comes back.
pub struct Drag {
    grab: Grab,
    before: Vec<(Emitter, Clock)>,
    bursts: BurstSelection,
    /// The children among them. Their delays time only their keys, which is no reason to stop the rest.
    children: Vec<u32>,
}

/// Something painted on the timeline that can be clicked and dragged.
pub fn handle(ui: &Ui, rect: Rect, id: Id, name: &str) -> Response {
    let response = ui.interact(if rect.is_positive() { rect } else { Rect::ZERO }, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response
}

/// A time that a file can hold.
pub fn seconds(time: f32) -> f32 {
    tidy_time(time).clamp(0.0, limits::SECONDS)
}

/// Whether the setting `group.key` of an emitter can act.
pub fn can_act(effect: &Effect, emitter: &Emitter, group: &'static str, key: &'static str) -> bool {
    UnusedSettings::of_emitter(effect, emitter).reason(None, &Path::default().key(group).key(key)).is_none()
}

/// The burst of `emitter` that goes with another's: the one at the same time, or else at the same place in its list.
pub fn matching_burst(emitter: &Emitter, clock: Clock, time: f32, index: usize) -> Option<usize> {
    let bursts = &emitter.emission.bursts;
    let together = bursts.iter().position(|burst| (clock.start + burst.time - time).abs() < SAME_TIME);
    together.or((index < bursts.len()).then_some(index))
}

impl Drag {
    /// `emitters` holds the selected emitters with their clocks. Those in which the part can do nothing stay still.
    pub fn new(grab: Grab, effect: &Effect, mut emitters: Vec<(Emitter, Clock)>, bursts: BurstSelection) -> Self {
        let (group, key) = match grab.part {
            Part::Bar => ("timing", "delay"),
            Part::Start | Part::End => ("timing", "length"),
            Part::Burst => ("emission", "bursts"),
        };
        emitters.retain(|(emitter, _)| can_act(effect, emitter, group, key));
        let children = emitters.iter().map(|(emitter, _)| emitter.id).filter(|&id| effect.is_child(id)).collect();
        Self { grab, before: emitters, bursts, children }
    }

    pub fn is_held(&self, ctx: &Context) -> bool {
        ctx.is_being_dragged(self.grab.widget)
    }

    /// Moves the selection to where the pointer is. Returns the name of the edit.
    pub fn follow(&self, ctx: &Context, snap: &Snap, effect: &mut Effect) -> Option<&'static str> {
        let moved = ctx.input(|input| input.pointer.total_drag_delta())?;
        let shift = self.limited(snap.apply(self.grab.from + moved.x * snap.axis.per_point()) - self.grab.from);
        for (before, clock) in &self.before {
            let Some(emitter) = effect.emitters.iter_mut().find(|emitter| emitter.id == before.id) else { continue };
            self.apply(before, *clock, shift, emitter);
        }
        Some(match self.grab.part {
            Part::Bar => "Move emitter in time",
            Part::Start | Part::End => "Trim emitter",
            Part::Burst => "Move burst",
        })
    }

    /// What moves keeps its spacing, so all stop when the first meets a limit. Each trimmed end stops by itself.
    fn limited(&self, mut shift: f32) -> f32 {
        for (emitter, clock) in self.before.iter().filter(|(emitter, _)| !self.children.contains(&emitter.id)) {
            match self.grab.part {
                Part::Bar => shift = shift.max(-emitter.timing.delay).min(limits::SECONDS - emitter.timing.delay),
                Part::Burst => {
                    for (_, time) in self.held_bursts(emitter) {
                        shift = shift.max(-time).min((clock.active - time).max(0.0));
                    }
                }
                Part::Start | Part::End => {}
            }
        }
        shift
    }

    /// The indices and times of an emitter's selected bursts.
    fn held_bursts(&self, emitter: &Emitter) -> impl Iterator<Item = (usize, f32)> {
        let times = emitter.emission.bursts.iter().map(|burst| burst.time).enumerate();
        times.filter(|&(index, _)| self.bursts.contains(&(emitter.id, index)))
    }

    fn apply(&self, before: &Emitter, clock: Clock, shift: f32, emitter: &mut Emitter) {
        let timing = &mut emitter.timing;
        let undelayed = clock.start - before.timing.delay;
        // A bar that reaches as far as it can has no length of its own, so that it follows the duration.
        let length = |from: f32, to: f32| {
            if to >= (from + clock.cycle).min(clock.until) - 1e-4 { 0.0 } else { seconds(to - from).max(SHORTEST) }
        };
        match self.grab.part {
            Part::Bar => timing.delay = seconds(before.timing.delay + shift),
            Part::Start => {
                timing.delay = seconds((clock.start + shift).min(clock.end() - SHORTEST) - undelayed);
                timing.length = length(undelayed + timing.delay, clock.end());
            }
            Part::End => timing.length = length(clock.start, clock.end() + shift),
            Part::Burst => {
                for (index, time) in self.held_bursts(before) {
                    emitter.emission.bursts.get_mut(index).into_iter().for_each(|it| it.time = seconds(time + shift));
                }
            }
        }
    }
}
