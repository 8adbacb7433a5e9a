//! Scales and retimes the whole effect, which follows in the viewport.

use egui::Context;
use motefx_effect::Effect;

use super::frame::{Place, buttons, row, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::edits::groups;
use crate::edits::rescale::rescaled;
use crate::language::tr;
use crate::tab::{Tab, TabId};
use crate::theme;
use crate::widgets::{NumberField, short_number};

pub struct Rescale {
    tab: TabId,
    original: Effect,
    /// The same with its parts unpacked, if it has any. Only then can their times be changed.
    unpacked: Option<Result<Effect, String>>,
    /// Of lengths and of times.
    factors: [f64; 2],
}

impl Rescale {
    pub fn new(tab: &mut Tab) -> Self {
        let original = tab.document.effect.clone();
        let has_parts = original.all_items().any(|item| item.as_part().is_some());
        let unpacked = has_parts.then(|| groups::unpacked(&original, &mut tab.preview.loader));
        Self { tab: tab.id, original, unpacked, factors: [1.0; 2] }
    }

    fn result(&self) -> Effect {
        let unpacked = self.unpacked.iter().flatten().find(|_| self.factors[1] != 1.0);
        rescaled(unpacked.unwrap_or(&self.original), self.factors[0], self.factors[1])
    }
}

impl Dialog for Rescale {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        let before = self.factors;
        let mut pressed = None;
        let dismissed = window(ctx, "Scale or retime", 300.0, Place::Aside, |ui| {
            let rows = [
                ("Size factor", "Multiplies every length, speed and force. The motion keeps its shape."),
                ("Time factor", "Multiplies every time. At 2 the effect takes twice as long."),
            ];
            for ((label, hint), factor) in rows.into_iter().zip(&mut self.factors) {
                let field = NumberField::new(factor, label).unit("×").limit(0.001, 1000).slider(0, 4);
                row(ui, label, hint, |ui, width| ui.add(field.width(width)));
            }
            ui.weak(tr!(
                "A cycle lasts {factors} s.",
                factors = short_number(f64::from(self.original.duration) * self.factors[1])
            ));
            match self.unpacked.as_ref().filter(|_| self.factors[1] != 1.0) {
                Some(Ok(_)) => _ = ui.weak(tr("Its parts become groups, so that their own files stay as they are.")),
                Some(Err(why)) => {
                    _ = ui.colored_label(theme::WARNING, tr!("Its parts keep their own speed. {why}", why))
                }
                None => {}
            }
            pressed = buttons(ui, &["Apply", "Cancel"]);
        });
        let effect = if dismissed || pressed == Some(1) {
            Some(self.original.clone())
        } else {
            (self.factors != before).then(|| self.result())
        };
        let set =
            |effect| Action::SetEffect { tab: self.tab, effect: Box::new(effect), label: "Scale or retime effect" };
        Outcome::new(dismissed || pressed.is_some(), effect.map(set))
    }

    fn holds_step(&self) -> bool {
        true
    }
}
