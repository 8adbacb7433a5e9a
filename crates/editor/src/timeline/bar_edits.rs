//! Carries out what was done to a bar or a burst, on the whole selection.

use egui::Ui;
use motefx_effect::model::{Burst, Item};
use motefx_effect::{Effect, limits};

use super::bars::Action;
use super::clock::Clock;
use super::drag::{BurstSelection, Drag, Grab, matching_burst, seconds};
use super::{Focused, Timeline, TimelineContext};

impl Timeline {
    /// `action` was done to the bar of the item with this id.
    pub(super) fn act_on_bar(&mut self, ui: &Ui, context: &mut TimelineContext, id: u32, action: Action) {
        // Shift with Tab or an arrow means something else.
        let adding =
            !matches!(action, Action::Focus(_)) && ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let was_selected = context.selection.contains(id);
        (context.deselect_keys, self.cue) = (true, None);
        if !was_selected && adding {
            context.selection.toggle(id);
        } else if !was_selected {
            context.selection.select([id]);
        }
        match action {
            Action::Click => {
                self.bursts.clear();
                if adding && was_selected {
                    context.selection.toggle(id);
                }
            }
            Action::Focus(burst) => {
                self.focused = Some(Focused::Bar(id));
                let is_new = burst.map_or(!self.bursts.is_empty(), |index| !self.bursts.contains(&(id, index)));
                if is_new || !was_selected {
                    self.bursts = burst.map(|index| (id, index)).into_iter().collect();
                    ui.ctx().request_repaint();
                }
            }
            Action::OpenMenu => self.bursts.clear(),
            Action::Grab(grab) => {
                self.bursts.clear();
                self.begin_drag(ui, context, grab);
            }
            Action::FillCycle => {
                for (before, _) in selected_with_clocks(context).into_iter().filter(|(_, clock)| clock.has_bar) {
                    if let Some(timing) = context.effect.item_mut(before.id()).map(Item::timing_mut) {
                        (timing.delay, timing.length) = (0.0, 0.0);
                    }
                }
                context.edit = Some("Trim");
            }
            Action::AddBurst(time) => self.add_bursts(context, time),
            Action::ClickBurst(index) => {
                if !adding {
                    self.bursts.clear();
                }
                if !self.bursts.remove(&(id, index)) {
                    self.bursts.insert((id, index));
                }
            }
            Action::OpenBurstMenu(index) if !self.bursts.contains(&(id, index)) => self.bursts = [(id, index)].into(),
            Action::OpenBurstMenu(_) => {}
            Action::GrabBurst(index, grab) => {
                if !self.bursts.contains(&(id, index)) {
                    let others = selected_with_clocks(context).into_iter().filter(|(other, _)| other.id() != id);
                    let matching = others.filter(|(_, clock)| clock.has_bar).filter_map(|(other, clock)| {
                        Some((other.id(), matching_burst(other.as_emitter()?, clock, grab.from, index)?))
                    });
                    self.bursts = matching.chain([(id, index)]).collect();
                }
                self.begin_drag(ui, context, grab);
            }
            Action::SetBurstCount(count) => {
                for &(id, index) in &self.bursts {
                    let burst = context.effect.emitter_mut(id).and_then(|it| it.emission.bursts.get_mut(index));
                    burst.into_iter().for_each(|burst| burst.count = count);
                }
                context.edit = Some("Change burst count");
            }
            Action::DeleteBursts => {
                context.edit = Some(delete_bursts(context.effect, std::mem::take(&mut self.bursts)))
            }
        }
    }

    fn begin_drag(&mut self, ui: &Ui, context: &mut TimelineContext, grab: Grab) {
        let drag = Drag::new(grab, context.effect, selected_with_clocks(context), self.bursts.clone());
        match grab.nudge {
            Some(seconds) => context.edit = Some(drag.shift(seconds, context.effect)),
            None => self.drag = Some(drag),
        }
        self.follow_drag(ui, context);
    }

    pub(super) fn follow_drag(&mut self, ui: &Ui, context: &mut TimelineContext) {
        self.drag.take_if(|drag| !drag.is_held(ui.ctx()));
        let edit = self.drag.as_ref().and_then(|drag| drag.follow(ui.ctx(), &context.snap, context.effect));
        context.edit = edit.or(context.edit);
    }

    /// Gives each selected emitter a burst at `time` on the ruler, and selects those.
    fn add_bursts(&mut self, context: &mut TimelineContext, time: f32) {
        self.bursts.clear();
        for (before, clock) in selected_with_clocks(context) {
            let emitter = context.effect.emitter_mut(before.id()).filter(|_| clock.has_bar);
            let Some(emitter) = emitter.filter(|it| it.emission.bursts.len() < limits::BURSTS) else { continue };
            self.bursts.insert((emitter.id, emitter.emission.bursts.len()));
            emitter.emission.bursts.push_mut(Burst::default()).time = seconds(time - clock.start).min(clock.active);
            context.edit = Some("Add burst");
        }
    }
}

/// Returns the name of the edit.
pub fn delete_bursts(effect: &mut Effect, bursts: BurstSelection) -> &'static str {
    for (id, index) in bursts.into_iter().rev() {
        if let Some(emitter) = effect.emitter_mut(id).filter(|emitter| index < emitter.emission.bursts.len()) {
            emitter.emission.bursts.remove(index);
        }
    }
    "Delete burst"
}

fn selected_with_clocks(context: &TimelineContext) -> Vec<(Item, Clock)> {
    let selected = context.effect.all_items().filter(|item| context.selection.contains(item.id()));
    selected.map(|item| (item.clone(), context.clocks.get(item.id()))).collect()
}
