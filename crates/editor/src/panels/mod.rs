//! The bars round the window, and the panel at its left.

mod cost;
pub mod menu_bar;
pub mod project;
mod sliders;
pub mod status;
pub mod tabs;
pub mod tree;

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui};

use self::tree::{EmitterTree, TreeContext};
use crate::outline::Outline;
use crate::requests::Requests;
use crate::tab::Tab;
use crate::{theme, widgets};

/// The tree of emitters, and under it the warnings, the named parameters and the cost.
pub fn sidebar(
    ui: &mut Ui,
    tree: &mut EmitterTree,
    tab: &mut Tab,
    folds: &mut BTreeSet<String>,
    requests: &mut Requests,
) {
    let Tab { id, document, preview, .. } = tab;
    ui.spacing_mut().item_spacing.y = 0.0;
    let warnings = cost::warnings(document, &preview.compiled.warnings, &preview.stats);
    let outline = Outline::of(&document.effect);
    tree.header(ui, document, requests);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let playback = &mut preview.playback;
        tree.ui(
            ui,
            &mut TreeContext { tab: *id, document, outline: &outline, playback, warnings: &warnings, requests },
        );
        let mut section = |ui: &mut Ui, title: &str, detail: &str| {
            let open = !folds.contains(title);
            ui.add_space(if open { theme::GAP } else { 0.0 });
            if widgets::fold_bar(ui, title, detail, open).clicked() && !folds.remove(title) {
                folds.insert(title.to_owned());
            }
            ui.add_space(if open { 4.0 } else { 0.0 });
            open
        };
        if !warnings.is_empty() && section(ui, "Warnings", &warnings.len().to_string()) {
            cost::warning_list(ui, &warnings, document);
        }
        if !document.effect.parameters.is_empty() && section(ui, "Try parameters", "Not saved") {
            sliders::ui(ui, &document.effect.parameters, &mut preview.playback.inputs.parameters);
        }
        if !document.effect.emitters.is_empty() && section(ui, "Cost", "") {
            cost::table(ui, document, &outline, &preview.stats);
        }
    });
}
