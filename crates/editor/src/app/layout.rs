//! Where the panels go.

use egui::{Align2, CentralPanel, CursorIcon, Frame, Id, Panel, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::Editor;
use crate::commands::Command;
use crate::graph::GraphPanel;
use crate::inspector::{Inspected, Inspector};
use crate::language::tr;
use crate::notices::Notices;
use crate::panels;
use crate::panels::menu_bar::{MenuBar, MenuChoice};
use crate::panels::project::{Browsed, ProjectPanel};
use crate::panels::status::StatusBar;
use crate::panels::tabs::{self, TabClick};
use crate::panels::tree::EmitterTree;
use crate::preview::Preview;
use crate::requests::Requests;
use crate::settings::Pane;
use crate::timeline::Timeline;
use crate::viewport::Viewport;
use crate::{theme, widgets};

const TOP_HEIGHT: f32 = 34.0;
/// The least room that the panels leave for the viewport. A panel that cannot leave it is not shown.
const VIEWPORT_ROOM: Vec2 = vec2(240.0, 120.0);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// The project's panel, which is left of the left one.
    Outer,
    Left,
    Right,
    Bottom,
}

/// What each panel keeps from one frame to the next.
pub struct Panels {
    pub viewport: Viewport,
    pub timeline: Timeline,
    pub graph: GraphPanel,
    pub inspector: Inspector,
    pub tree: EmitterTree,
    pub project: ProjectPanel,
    pub notices: Notices,
}

impl Panels {
    pub fn new(viewport: Viewport) -> Self {
        let (timeline, graph, inspector, tree, project, notices) = Default::default();
        Self { viewport, timeline, graph, inspector, tree, project, notices }
    }
}

impl Editor {
    /// The menus, the tabs and the status bar.
    fn show_bars(&mut self, ui: &mut Ui) {
        let frame = Frame::NONE.fill(theme::PANEL);
        let mut requests = std::mem::take(&mut self.requests);
        let (is_enabled, is_ticked) = (&|command| self.is_enabled(command), &|command| self.is_on(command));
        let top = Panel::top("menus").resizable(false).exact_size(TOP_HEIGHT).frame(frame).show(ui, |ui| {
            let (rect, tab) = (ui.max_rect(), self.tab());
            let menus = MenuBar {
                document: &tab.document,
                steps: self.workspace.next_steps(),
                recent: &self.settings.recent,
                language: (self.settings.language, &self.language),
                is_enabled,
                is_ticked,
            };
            let (start, choice) = menus.ui(ui, &mut requests);
            (choice, tabs::bar(ui, rect.with_min_x(start), self.workspace.tabs(), tab.id, is_enabled, &mut requests))
        });
        self.requests = requests;
        let (choice, click) = top.inner;
        match choice {
            Some(MenuChoice::OpenFile(path)) => self.open(&path),
            Some(MenuChoice::OpenPreset(preset)) => self.workspace.open_copy(&preset.effect, None),
            Some(MenuChoice::Language(chosen)) => self.choose_language(chosen),
            Some(MenuChoice::Undo(steps)) => (0..steps).for_each(|_| self.workspace.undo_in_tab()),
            None => {}
        }
        match click {
            Some(TabClick::Show(id)) => _ = self.workspace.activate(id),
            Some(TabClick::Close(id)) => self.workspace.close_tab(id),
            None => {}
        }
        let status = StatusBar {
            document: &self.workspace.tab().document,
            live: self.tab().preview.stats.live(),
            adapter: &self.graphics.adapter,
            is_exporting: self.workspace.is_exporting(),
            live_link: self.workspace.tab().live_link.as_ref(),
            autosave_fails: self.workspace.autosave_fails(),
        };
        Panel::bottom("status")
            .resizable(false)
            .exact_size(theme::ROW)
            .frame(frame)
            .show(ui, |ui| status.ui(ui, &mut self.requests));
    }

    /// The project's panel, if there is room for it beside the others.
    fn show_project(&mut self, ui: &mut Ui) -> Option<(Side, Rect)> {
        let (project, layout, mut action) = (self.workspace.project()?, &self.settings.layout, None);
        let others = if layout.inspector.shown { 290.0 } else { 0.0 } + if layout.emitters.shown { 200.0 } else { 0.0 };
        let size = layout.project.size.min(ui.available_width() - VIEWPORT_ROOM.x - others);
        let shown = pane(ui, Side::Outer, Pane { size, ..layout.project }, 180.0, |ui| {
            let browsed = Browsed {
                folder: &project.folder,
                files: project.files.as_ref(),
                gpu: self.graphics.gpu.as_ref(),
                thumbnails: &mut self.dialogs.memory.thumbnails,
                loader: &self.workspace.tab().preview.loader,
                requests: &mut self.requests,
            };
            action = self.panels.project.ui(ui, browsed);
        });
        action.into_iter().for_each(|action| self.act_on_project(action));
        shown
    }

    /// Draws every panel, and returns the viewport's place.
    pub(super) fn show_panels(&mut self, ui: &mut Ui) -> Rect {
        self.show_bars(ui);
        self.panels.viewport.other_tabs = self.other_tabs();
        let mut splitters = Vec::from_iter(self.show_project(ui));
        let Panels { viewport, timeline, graph, inspector, tree, .. } = &mut self.panels;
        let (layout, folds) = (&mut self.settings.layout, &mut self.settings.folds);
        let (tab, requests) = (self.workspace.tab_mut(), &mut self.requests);
        let mut file_wanted = None;
        splitters.extend(pane(ui, Side::Right, layout.inspector, 290.0, |ui| {
            let node = graph.node(tab);
            let Preview { playback, loader, compiled, .. } = &mut tab.preview;
            let shown = Inspected { tab: tab.id, document: &mut tab.document, playback, loader, compiled, folds };
            file_wanted = match node {
                Some(node) => inspector.node(ui, shown, node, requests),
                None => inspector.ui(ui, shown, requests),
            };
        }));
        if layout.graph.shown {
            let gpu = self.graphics.gpu.as_ref();
            splitters.extend(pane(ui, Side::Bottom, layout.graph, 110.0, |ui| graph.ui(ui, tab, gpu, requests)));
        } else {
            graph.hide();
            splitters.extend(pane(ui, Side::Bottom, layout.timeline, 110.0, |ui| {
                tab.edit(requests, |editing| timeline.ui(ui, editing))
            }));
        }
        splitters.extend(pane(ui, Side::Left, layout.emitters, 200.0, |ui| {
            panels::sidebar(ui, tree, tab, (folds, &mut self.settings.budget), requests)
        }));
        let centre = CentralPanel::no_frame().show(ui, |ui| {
            let rect = ui.max_rect();
            viewport.ui(ui, tab, requests);
            // It would hide a character that was added first.
            if tab.document.effect.emitters.is_empty() && tab.document.effect.backdrop.models.is_empty() {
                invitation(ui, rect, requests);
            }
            rect
        });
        let mut resized = false;
        for (side, rect) in splitters {
            resized |= match side {
                Side::Outer => splitter(ui, side, rect, &mut layout.project, "Project width"),
                Side::Left => splitter(ui, side, rect, &mut layout.emitters, "Emitter list width"),
                Side::Right => splitter(ui, side, rect, &mut layout.inspector, "Inspector width"),
                Side::Bottom if layout.graph.shown => splitter(ui, side, rect, &mut layout.graph, "Graph height"),
                Side::Bottom => splitter(ui, side, rect, &mut layout.timeline, "Timeline height"),
            };
        }
        if resized {
            self.save_settings();
        }
        file_wanted.into_iter().for_each(|wanted| self.workspace.ask_for_asset(wanted));
        self.panels.inspector.take_override_edit().into_iter().for_each(|edit| self.workspace.edit_overrides(edit));
        drop_hint(ui);
        centre.inner
    }
}

/// Shows a panel as near its remembered size as there is room for, so that a small window spoils no layout.
fn pane(ui: &mut Ui, side: Side, pane: Pane, least: f32, contents: impl FnOnce(&mut Ui)) -> Option<(Side, Rect)> {
    let spare = ui.available_size() - VIEWPORT_ROOM;
    let (panel, room) = match side {
        Side::Outer => (Panel::left("project"), spare.x),
        Side::Left => (Panel::left("emitters"), spare.x),
        Side::Right => (Panel::right("inspector"), spare.x),
        Side::Bottom => (Panel::bottom("timeline"), spare.y),
    };
    (pane.shown && room >= least).then(|| {
        let panel = panel.resizable(false).exact_size(pane.size.clamp(least, room).round());
        let shown = panel.frame(Frame::NONE.fill(theme::PANEL)).show(ui, |ui| {
            let rect = ui.max_rect();
            // Contents that are too large are clipped, and never push the panel out.
            contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
            ui.take_available_space();
        });
        (side, shown.response.rect)
    })
}

/// The edge that a panel is resized by. Returns whether a drag has just ended.
fn splitter(ui: &Ui, side: Side, panel: Rect, pane: &mut Pane, name: &str) -> bool {
    let (ends, cursor) = match side {
        Side::Outer | Side::Left => ([panel.right_top(), panel.right_bottom()], CursorIcon::ResizeHorizontal),
        Side::Right => ([panel.left_top(), panel.left_bottom()], CursorIcon::ResizeHorizontal),
        Side::Bottom => ([panel.left_top(), panel.right_top()], CursorIcon::ResizeVertical),
    };
    let edge = ui
        .interact(Rect::from_points(&ends).expand(2.0), Id::unique(name), Sense::DRAG)
        .on_hover_and_drag_cursor(cursor);
    edge.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, tr(name)));
    if let Some(pointer) = edge.interact_pointer_pos().filter(|_| edge.dragged()) {
        pane.size = match side {
            Side::Outer | Side::Left => pointer.x - panel.left(),
            Side::Right => panel.right() - pointer.x,
            Side::Bottom => panel.bottom() - pointer.y,
        };
    }
    if edge.hovered() || edge.dragged() {
        ui.painter().line_segment(ends, Stroke::new(2.0, theme::ACCENT));
    }
    edge.drag_stopped()
}

/// What an effect with no emitters shows.
fn invitation(ui: &mut Ui, viewport: Rect, requests: &mut Requests) {
    let card = Rect::from_center_size(viewport.center(), vec2(300.0, 124.0));
    let painter = ui.painter();
    painter.rect_filled(card, theme::POPUP_RADIUS, theme::OVERLAY);
    painter.text(
        card.center_top() + vec2(0.0, 28.0),
        Align2::CENTER_CENTER,
        tr("An empty effect"),
        theme::heading(),
        theme::TEXT_STRONG,
    );
    let advice = "Emitters make particles. Add one to begin.";
    painter.text(card.center_top() + vec2(0.0, 52.0), Align2::CENTER_CENTER, tr(advice), theme::body(), theme::TEXT);
    let row = Rect::from_center_size(card.center_bottom() - vec2(0.0, 34.0), vec2(246.0, 26.0));
    let mut line = widgets::line_in(ui, Id::unique("invitation"), row, false);
    line.spacing_mut().item_spacing.x = theme::GAP;
    let add = widgets::text_button(&mut line, "Add an emitter…", true);
    if add.clicked() {
        requests.command_from(&add, Command::AddEmitter);
    }
    if widgets::text_button(&mut line, "Browse presets…", false).clicked() {
        requests.command(Command::BrowsePresets);
    }
}

/// Says what will happen while a file is held over the window.
fn drop_hint(ui: &Ui) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, Id::unique("drop")));
        let window = ui.ctx().content_rect();
        painter.rect(window, 0, theme::BACKDROP, Stroke::new(2.0, theme::ACCENT), egui::StrokeKind::Inside);
        let text = "Drop an effect to open it, or an image or a mesh to use it";
        painter.text(window.center(), Align2::CENTER_CENTER, tr(text), theme::heading(), theme::TEXT_STRONG);
    }
}
