//! The bars round the window, and the panel at its left.

mod budget;
mod cost;
pub mod menu_bar;
pub mod project;
mod sliders;
pub mod status;
pub mod tabs;
pub mod tree;

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui};

pub use self::budget::BudgetChoice;
use self::tree::{EmitterTree, TreeContext};
use crate::requests::Requests;
use crate::tab::Tab;
use crate::{theme, widgets};

/// The share of the height that the cost keeps, however long the lists above it are.
const COST_SHARE: f32 = 0.45;

/// The tree of emitters, and under it the warnings, the named parameters and the cost.
pub fn sidebar(
    ui: &mut Ui,
    tree: &mut EmitterTree,
    tab: &mut Tab,
    (folds, choice): (&mut BTreeSet<String>, &mut BudgetChoice),
    requests: &mut Requests,
) {
    let Tab { id, document, preview, .. } = tab;
    ui.spacing_mut().item_spacing.y = 0.0;
    let warnings = cost::warnings(document, &preview.compiled.warnings, &preview.stats);
    let outline = document.effect.outline().clone();
    tree.header(ui, document, requests);
    let visible = outline.visible(&document.effect, &document.rows);
    // The cost lists those that are switched on.
    let costed: Vec<_> = visible.iter().copied().filter(|&index| outline.rows[index].enabled).collect();
    let (room, has_cost) = (ui.available_height(), !document.effect.emitters.is_empty());
    let head = theme::GAP + theme::HEADER + 4.0 + budget::HEIGHT;
    let kept = match has_cost {
        false => 0.0,
        true if folds.contains("Cost") => theme::HEADER,
        true => (head + cost::table_height(costed.len())).min(room * COST_SHARE),
    };
    ScrollArea::vertical().auto_shrink([false, true]).min_scrolled_height(0.0).max_height(room - kept).show(ui, |ui| {
        let playback = &mut preview.playback;
        tree.ui(
            ui,
            &mut TreeContext {
                tab: *id,
                document,
                outline: &outline,
                visible: &visible,
                playback,
                warnings: &warnings,
                requests,
            },
        );
        if !warnings.is_empty() && section(ui, folds, "Warnings", &warnings.len().to_string()) {
            cost::warning_list(ui, &warnings, document);
        }
        if !document.effect.parameters.is_empty() && section(ui, folds, "Try parameters", "Not saved") {
            sliders::ui(ui, &document.effect.parameters, &mut preview.playback.inputs.parameters);
        }
    });
    if has_cost && section(ui, folds, "Cost", "") {
        budget::ui(ui, choice, &document.effect, preview);
        cost::table(ui, document, &outline, &costed, preview);
    }
}

/// A heading that folds what is under it. Returns whether that is open.
fn section(ui: &mut Ui, folds: &mut BTreeSet<String>, title: &str, detail: &str) -> bool {
    let open = !folds.contains(title);
    ui.add_space(if open { theme::GAP } else { 0.0 });
    if widgets::fold_bar(ui, title, detail, open).clicked() && !folds.remove(title) {
        folds.insert(title.to_owned());
    }
    ui.add_space(if open { 4.0 } else { 0.0 });
    open
}
