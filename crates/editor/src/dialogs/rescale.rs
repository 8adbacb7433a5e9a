//! Scales and retimes the whole effect, which follows in the viewport.

use egui::Context;
use motefx_effect::Effect;

use super::{Dialog, Place, buttons, row, window};
use crate::Editor;
use crate::edits::rescale::rescaled;
use crate::tab::{Tab, TabId};
use crate::widgets::{NumberField, short_number};

pub struct Rescale {
    tab: TabId,
    original: Effect,
    /// Of lengths and of times.
    factors: [f64; 2],
}

impl Rescale {
    pub fn new(tab: &Tab) -> Self {
        Self { tab: tab.id, original: tab.document.effect.clone(), factors: [1.0; 2] }
    }
}

impl Dialog for Rescale {
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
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
            ui.weak(format!("A cycle lasts {} s.", short_number(f64::from(self.original.duration) * self.factors[1])));
            pressed = buttons(ui, &["Apply", "Cancel"]);
        });
        let Some(tab) = editor.tab_by_id(self.tab) else { return false };
        if dismissed || pressed == Some(1) {
            tab.document.effect = self.original.clone();
        } else if self.factors != before {
            tab.document.effect = rescaled(&self.original, self.factors[0], self.factors[1]);
            tab.document.describe("Scale or retime effect");
        }
        !dismissed && pressed.is_none()
    }

    fn holds_step(&self) -> bool {
        true
    }
}
