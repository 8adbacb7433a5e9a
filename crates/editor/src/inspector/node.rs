//! The settings of the node that is selected in a material's graph.

use egui::{Id, IdSet, ScrollArea, Ui, UiBuilder};

use super::form::Form;
use super::unused::UnusedRows;
use super::{FileWanted, Inspected, Inspector};
use crate::edits::fields::node_key;
use crate::graph::{self, Site};
use crate::language::{tr, tr_choice};
use crate::requests::Requests;
use crate::{theme, widgets};

impl Inspector {
    pub fn node(
        &mut self,
        ui: &mut Ui,
        shown: Inspected,
        (site, index): (Site, usize),
        requests: &mut Requests,
    ) -> Option<FileWanted> {
        let Inspected { tab, document, playback, loader, folds, .. } = shown;
        self.overrides.follow(document, ui.input(|input| input.pointer.any_down()));
        let before = site.graph(&document.effect)?.nodes.get(index)?.clone();
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::title_bar(ui, &tr!("{name} node", name = tr_choice(&graph::title(before.tag()))));
        egui::Frame::NONE.inner_margin(theme::PADDING as i8).show(ui, |ui| ui.weak(tr(before.node_type().variant.doc)));
        let (differing, unused) = (IdSet::default(), UnusedRows::default());
        let form = self.form(&document.effect, Some(site.emitter), (playback, loader, folds), requests);
        let mut form = Form { query: "", differing: &differing, unused: &unused, ..form };
        form.place.shows_all = true;
        let (mut node, scope) =
            (before.clone(), UiBuilder::new().scope_id(Id::unique(("node inspector", tab, site, index))));
        ScrollArea::vertical().id_salt("node").auto_shrink(false).show(ui, |ui| {
            ui.scope_builder(scope, |ui| form.each_field(ui, &mut node, node_key(site.trail, index)));
        });

        let outcome = form.outcome;
        if node != before {
            let graph = site.graph_mut(&mut document.effect)?;
            let typed = std::mem::replace(&mut node.name, before.name.clone());
            graph.nodes[index] = node;
            if typed != before.name {
                graph::edits::rename(graph, index, &typed);
            }
        }
        outcome.carry_out(document, playback)
    }
}
