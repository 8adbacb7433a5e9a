//! The panel that edits a material's graph of nodes.

mod canvas;
mod card;
pub mod edits;
mod previews;
mod site;
mod wires;

use std::collections::BTreeSet;

use eframe::egui_wgpu::RenderState;
use egui::{Align2, Context, Id, Pos2, Rect, Ui, Vec2, vec2};
use motefx_assets::graph::arrange;
use motefx_effect::Asset;
use motefx_effect::graph::{Graph, Node};

use self::canvas::{Canvas, Drag};
use self::previews::Previews;
pub use self::site::Site;
use self::wires::Pin;
use crate::commands::Command;
use crate::document::Document;
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::timeline::local_time;
use crate::{icons, theme, widgets};

#[derive(Default)]
pub struct GraphPanel {
    /// The material that was shown last. The view stays until another is.
    shown: Option<(TabId, Site)>,
    is_open: bool,
    /// Places in the graph's list of nodes.
    selected: BTreeSet<usize>,
    /// Whether the last press was on it, so that editing commands are for its nodes.
    has_focus: bool,
    /// The middle of the view and how much it is enlarged. Without one, the next frame shows the whole graph.
    view: Option<(Pos2, f32)>,
    drag: Option<Drag>,
    /// Where a new node goes, and the pin that it is to be linked to.
    target: (Pos2, Option<Pin>),
    previews: Previews,
}

impl GraphPanel {
    /// Call in each frame that does not show it.
    pub fn hide(&mut self) {
        (self.is_open, self.has_focus, self.selected) = Default::default();
    }

    /// The one node that is selected, for the inspector.
    pub fn node(&self, tab: &Tab) -> Option<(Site, usize)> {
        let site = Site::of(&tab.document).filter(|site| self.shown == Some((tab.id, *site)))?;
        let index = *self.selected.first().filter(|_| self.selected.len() == 1)?;
        (index < site.graph(&tab.document.effect)?.nodes.len()).then_some((site, index))
    }

    /// How many pictures of nodes are on show.
    pub fn previews_shown(&self) -> usize {
        self.previews.count()
    }

    /// Whether a command is for its nodes, and not for the emitters.
    pub fn takes(&self, command: Command) -> bool {
        use Command::*;
        self.has_focus && matches!(command, Cut | Copy | Duplicate | Delete | SelectAll | FrameAll)
    }

    /// Carries out a command that it [takes](Self::takes).
    pub fn run(&mut self, ctx: &Context, command: Command, tab: &mut Tab) -> Result<String, String> {
        let site = Site::of(&tab.document).ok_or("No material is selected.")?;
        let folder = tab.preview.loader.folder().to_owned();
        let effect = &mut tab.document.effect;
        let copied = edits::copy(effect, site, &self.selected, &folder);
        if matches!(command, Command::Cut | Command::Copy) && !self.selected.is_empty() {
            ctx.copy_text(copied.clone());
        }
        let graph = site.graph_mut(effect).ok_or("The material has no graph.")?;
        if command == Command::SelectAll {
            self.selected = (0..graph.nodes.len()).collect();
        } else if command == Command::FrameAll {
            self.view = None;
        } else if matches!(command, Command::Cut | Command::Delete) {
            edits::delete(graph, &std::mem::take(&mut self.selected));
        } else if command == Command::Duplicate {
            self.selected = edits::paste(effect, site, &copied, None, &folder).unwrap_or(Ok(BTreeSet::new()))?;
        }
        Ok(tr!("{verb} nodes", verb = tr(command.label())))
    }

    /// Adds the nodes that `text` holds. Returns nothing if it holds none.
    pub fn paste(&mut self, text: &str, tab: &mut Tab) -> Option<Result<String, String>> {
        if !edits::holds_nodes(text) {
            return None;
        }
        let Some(site) = Site::of(&tab.document).filter(|_| self.is_open) else {
            return Some(Err("The clipboard holds nodes. Open a material's graph to paste them.".into()));
        };
        let folder = tab.preview.loader.folder().to_owned();
        let added = edits::paste(&mut tab.document.effect, site, text, Some(self.target.0), &folder)?;
        Some(added.map(|added| (self.selected, self.has_focus) = (added, true)).map(|()| "Paste nodes".into()))
    }

    /// Adds a node where the user asked for one.
    pub fn add(&mut self, node: Node, document: &mut Document) -> Result<String, String> {
        let label =
            tr!("Add {name}", name = crate::language::tr_choice(&widgets::sentence_case(node.tag())).to_lowercase());
        let graph = Site::of(document).and_then(|site| site.graph_mut(&mut document.effect));
        let index = edits::add(graph.ok_or("The material has no graph.")?, node, self.target.0, self.target.1.take())?;
        (self.selected, self.has_focus) = ([index].into(), true);
        Ok(label)
    }

    pub fn ui(&mut self, ui: &mut Ui, tab: &mut Tab, gpu: Option<&RenderState>, requests: &mut Requests) {
        let site = Site::of(&tab.document);
        let shown = site.map(|site| (tab.id, site));
        self.is_open = true;
        if std::mem::replace(&mut self.shown, shown) != shown {
            (self.selected, self.view, self.drag) = Default::default();
            self.previews.clear();
        }
        let material = site.and_then(|site| site.material(&tab.document.effect));
        let is_shared = material.is_some_and(|material| material.file != Asset::None);
        let graph = material.and_then(|material| material.graph.clone()).filter(|_| !is_shared);
        if ui.input(|input| input.pointer.any_pressed()) && !ui.ctx().any_popup_open() && ui.is_enabled() {
            let (pressed, own) = (ui.input(|input| input.pointer.interact_pos()).unwrap_or_default(), ui.max_rect());
            // The menus act on the nodes, and the inspector shows the one that is selected.
            let is_for_nodes =
                pressed.y < theme::HEADER + theme::GAP || pressed.x > own.right() && self.selected.len() == 1;
            self.has_focus = own.contains(pressed) || self.has_focus && is_for_nodes;
            self.selected.retain(|_| self.has_focus);
        }
        self.has_focus &= graph.is_some();

        let name = site.map_or(String::new(), |site| format!(": {}", site.title(&tab.document.effect)));
        let arranges = self.header(ui, &name, graph.is_some(), requests);
        let (Some(site), Some(mut graph)) = (site, graph) else {
            return invitation(ui, site.is_some(), is_shared, requests);
        };
        self.selected.retain(|&index| index < graph.nodes.len());
        // A graph that was typed has no places. It is given them for show, and keeps them once it is edited.
        if graph.nodes.len() > 1 && graph.nodes.iter().all(|node| node.at == [0.0; 2]) {
            arrange(&mut graph);
        }
        let (before, playback) = (graph.clone(), &tab.preview.playback);
        if arranges {
            arrange(&mut graph);
            self.view = None;
        }
        let time = local_time(&tab.document.effect, site.emitter, playback);
        let analysis = graph.analyse();
        let mut canvas =
            Canvas { graph: &mut graph, analysis, time, requests, label: arranges.then_some("Arrange nodes") };
        let visible = self.canvas(ui, &mut canvas);
        if let Some(label) = canvas.label.filter(|_| *canvas.graph != before) {
            site.graph_mut(&mut tab.document.effect).into_iter().for_each(|own: &mut Graph| own.clone_from(&graph));
            tab.document.describe(label);
            ui.ctx().request_repaint();
        }
        if let Some(gpu) = gpu {
            self.previews.follow(ui.ctx(), gpu, tab, site, visible, time);
        }
    }

    /// Returns whether the user asked for the nodes to be arranged.
    fn header(&mut self, ui: &mut Ui, name: &str, has_graph: bool, requests: &mut Requests) -> bool {
        let mut buttons = widgets::title_bar(ui, &tr!("Material graph{name}", name));
        if widgets::icon_button(&mut buttons, icons::CLOSE, "Close the graph, and show the timeline").clicked() {
            requests.command(Command::ToggleMaterialGraph);
        }
        if !has_graph {
            return false;
        }
        buttons.spacing_mut().item_spacing.x = 6.0;
        if widgets::icon_button(&mut buttons, icons::FIT, "Show all nodes").clicked() {
            self.view = None;
        }
        for command in [Command::RemoveGraph, Command::SaveMaterial, Command::RenderTexture] {
            if buttons.button(tr(command.label())).clicked() {
                requests.command(command);
            }
        }
        let arranges =
            buttons.button(tr("Arrange")).on_hover_text(tr("Lay the nodes out from left to right")).clicked();
        let add = buttons.button(format!("{} {}", icons::ADD, tr("Node"))).accessible_name(tr("Add a node"));
        if add.on_hover_text(tr("Or right-click the background, or drag a wire onto it")).clicked() {
            self.target = (self.view.map_or(Pos2::ZERO, |(middle, _)| middle - vec2(90.0, 90.0)), None);
            requests.command_at(Command::AddNode, ui.max_rect().center_top());
        }
        arranges
    }
}

/// What a type of node, or an input, is called on the screen.
pub fn title(tag: &str) -> String {
    widgets::sentence_case(&tag.replace("clamp_u", "clamp_U").replace("clamp_v", "clamp_V"))
}

/// What shows in place of a graph.
fn invitation(ui: &mut Ui, has_material: bool, is_shared: bool, requests: &mut Requests) {
    let (text, commands): (_, &[Command]) = match (has_material, is_shared) {
        (false, _) => ("Select an emitter or a trail that draws a surface.", &[]),
        (true, true) => {
            ("This material is shared, and is kept in a file.", &[Command::OpenMaterial, Command::UnshareMaterial])
        }
        (true, false) => {
            ("This material has no graph. Its layers can become one that draws the same.", &[Command::ConvertToGraph])
        }
    };
    let rect = ui.available_rect_before_wrap();
    ui.painter().rect_filled(rect, 0, theme::GROUND);
    ui.painter().text(rect.center() - vec2(0.0, 20.0), Align2::CENTER_CENTER, tr(text), theme::body(), theme::TEXT);
    let row = Rect::from_center_size(rect.center() + vec2(0.0, 14.0), Vec2::new(150.0 * commands.len() as f32, 26.0));
    let mut line = widgets::line_in(ui, Id::unique("graph invitation"), row, false);
    for (index, &command) in commands.iter().enumerate() {
        if widgets::text_button(&mut line, command.label(), index == 0).clicked() {
            requests.command(command);
        }
    }
}
