//! Shows a document beside another version, under a wipe, or in a grid of seeds.

use egui::emath::GuiRounding;
use egui::{Align2, CursorIcon, Key, Pos2, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::Viewport;
use super::picture::PictureTexture;
use crate::commands::Command;
use crate::language::tr;
use crate::preview::{Against, Other, Review, SEEDS_ACROSS, Source, other_seeds};
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::widgets::{command_item, icon_button, menu_item, name_item};
use crate::{icons, theme};

/// The room between two pictures.
const GUTTER: f32 = 2.0;
/// How far an arrow key moves the wipe.
const WIPE_STEP: f32 = 0.02;

/// A tab that the one on show can be compared with.
pub struct OtherTab {
    pub id: TabId,
    pub title: String,
    pub source: Source,
}

/// A picture besides the document's own.
pub(super) struct Pane {
    pub other: Other,
    label: String,
    rect: Rect,
}

/// How the viewport is shared out. All its pictures are of one size.
pub(super) struct Panes {
    /// Where the document itself is.
    pub own: Rect,
    pub others: Vec<Pane>,
    /// Where the wipe is across the screen, if there is one.
    wipe: Option<f32>,
}

impl Panes {
    /// The seed of the grid's cell at `pointer`, where the document has `own`. There is none unless there is a grid.
    pub fn seed_at(&self, pointer: Pos2, own: u32) -> Option<u32> {
        let seed = |pane: &Pane| if let Other::Seed(seed) = pane.other { Some(seed) } else { None };
        seed(self.others.first()?)?;
        self.others.iter().find(|pane| pane.rect.contains(pointer)).map_or(Some(own), seed)
    }

    pub fn is_grid(&self) -> bool {
        self.others.len() > 1
    }

    /// The part of the screen in which the document itself shows.
    pub fn shown(&self) -> Rect {
        self.wipe.map_or(self.own, |wipe| self.own.with_min_x(wipe))
    }
}

impl Viewport {
    /// Carries out a command, if it is a review's.
    pub(super) fn run_review(&mut self, command: Command, tab: &mut Tab) {
        let Tab { document, preview, .. } = tab;
        let against = match command {
            Command::CompareWithSaved => Against::Saved,
            Command::CompareWithSnapshot => Against::Snapshot,
            Command::ShowSeeds => Against::Seeds(document.effect.seed.wrapping_add(1)),
            Command::TakeSnapshot => {
                preview.review.snapshot = Some((document.snapshot(), preview.loader.folder().to_owned()));
                preview.review.against = Some(Against::Snapshot);
                return;
            }
            Command::ToggleWipe => return preview.review.wipe = preview.review.wipe.xor(Some(0.5)),
            _ => return,
        };
        preview.review.against = Some(against).filter(|_| !preview.review.is_on(command));
    }

    /// Shares `rect` out. A review of what is no longer there is ended.
    pub(super) fn panes(&self, ui: &Ui, rect: Rect, tab: &mut Tab) -> Panes {
        let (review, seed, folder) = (&mut tab.preview.review, tab.document.effect.seed, tab.preview.loader.folder());
        let cell = |index: u32, across: u32, down: u32| {
            let room = (rect.size() - vec2(across as f32 - 1.0, down as f32 - 1.0) * GUTTER)
                / vec2(across as f32, down as f32);
            let size =
                (room.max(vec2(1.0, 1.0)) * ui.pixels_per_point()).floor().max(vec2(1.0, 1.0)) / ui.pixels_per_point();
            let corner =
                rect.min + vec2((index % across) as f32, (index / across) as f32) * (size + vec2(GUTTER, GUTTER));
            Rect::from_min_size(corner.round_to_pixels(ui.pixels_per_point()), size)
        };
        let other = match review.against {
            Some(Against::Seeds(first)) => {
                let pane = |(index, seed)| Pane {
                    other: Other::Seed(seed),
                    label: tr!("Seed {seed}", seed),
                    rect: cell(index, SEEDS_ACROSS, SEEDS_ACROSS),
                };
                let others = (1..).zip(other_seeds(first, seed)).map(pane).collect();
                return Panes { own: cell(0, SEEDS_ACROSS, SEEDS_ACROSS), others, wipe: None };
            }
            Some(Against::Saved) => {
                tab.document.saved().map(|saved| (Other::Version(saved.clone(), folder.into()), tr("Saved").into()))
            }
            Some(Against::Snapshot) => {
                review.snapshot.clone().map(|(effect, folder)| (Other::Version(effect, folder), tr("Snapshot").into()))
            }
            Some(Against::Tab(id)) => {
                let found = self.other_tabs.iter().find(|other| other.id == id);
                found.map(|other| (Other::Tab(other.source.clone()), other.title.clone()))
            }
            None => None,
        };
        let Some((other, label)) = other else {
            review.against = None;
            return Panes { own: rect, others: Vec::new(), wipe: None };
        };
        let [left, own] = if review.wipe.is_some() { [rect; 2] } else { [0, 1].map(|index| cell(index, 2, 1)) };
        let wipe = review.wipe.map(|share| rect.lerp_inside(vec2(share, 0.0)).x.round_to_pixels(ui.pixels_per_point()));
        Panes { own, others: vec![Pane { other, label, rect: left }], wipe }
    }

    /// Paints the pictures besides the document's own, over that.
    pub(super) fn paint_others(&mut self, ui: &Ui, panes: &Panes, tab: &Tab) {
        let pictures = tab.preview.picture().map_or(&[][..], |picture| &picture.others);
        let Some(own) = &self.texture else { return };
        self.other_textures.resize_with(panes.others.len(), || PictureTexture::beside(own));
        for ((pane, picture), texture) in panes.others.iter().zip(pictures).zip(&mut self.other_textures) {
            let painter = ui.painter_at(panes.wipe.map_or(pane.rect, |wipe| pane.rect.with_max_x(wipe)));
            match (&picture.fault, &picture.texture) {
                (None, Some(view)) => texture.paint(&painter, pane.rect, view),
                (fault, _) => {
                    let (shown, text) = (painter.clip_rect(), fault.as_deref().and_then(|text| text.lines().next()));
                    let text = tr(text.unwrap_or_default()).to_owned();
                    let galley = painter.layout(text, theme::body(), theme::WARNING, (shown.width() - 24.0).max(40.0));
                    painter.rect_filled(shown, 0, theme::GROUND);
                    painter.galley(shown.center() - galley.size() / 2.0, galley, theme::WARNING);
                }
            }
        }
    }

    /// The names of the pictures, and the wipe. `pointer` is where the view is pointed at.
    pub(super) fn review_controls(&self, ui: &mut Ui, panes: &Panes, pointer: Option<Pos2>, tab: &mut Tab) {
        let Some(first) = panes.others.first() else { return };
        let own = match panes.is_grid() {
            true => tr!("Seed {seed}, in use", seed = tab.document.effect.seed),
            false => tr("Now").to_owned(),
        };
        if let Some(wipe) = panes.wipe {
            let top = panes.own.top() + 2.0 * theme::HEADER;
            label(ui, pos2(wipe - theme::GAP, top), Align2::RIGHT_TOP, &first.label);
            label(ui, pos2(wipe + theme::GAP, top), Align2::LEFT_TOP, &own);
            return wipe_handle(ui, panes.own, wipe, &mut tab.preview.review);
        }
        for (rect, name) in panes.others.iter().map(|pane| (pane.rect, &pane.label)).chain([(panes.own, &own)]) {
            let inset = vec2(theme::GAP, -theme::GAP);
            match panes.is_grid() {
                true => label(ui, rect.left_bottom() + inset, Align2::LEFT_BOTTOM, name),
                false => label(ui, rect.center_top() + vec2(0.0, 2.0 * theme::HEADER), Align2::CENTER_TOP, name),
            }
            if panes.is_grid() && pointer.is_some_and(|pointer| rect.contains(pointer)) {
                ui.painter().rect_stroke(rect, 0, (2.0, theme::ACCENT), StrokeKind::Inside);
                ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            }
        }
    }

    /// The buttons of a review that is under way.
    pub(super) fn review_buttons(ui: &mut Ui, review: &mut Review, requests: &mut Requests) {
        match &mut review.against {
            None => return,
            Some(Against::Seeds(first)) => {
                if icon_button(ui, icons::DICE, "More seeds").clicked() {
                    *first = first.wrapping_add(SEEDS_ACROSS * SEEDS_ACROSS - 1);
                }
            }
            Some(_) => {
                _ = crate::widgets::command_button(
                    ui,
                    icons::WIPE,
                    Command::ToggleWipe,
                    review.wipe.is_some(),
                    requests,
                )
            }
        }
        if icon_button(ui, icons::CLOSE, "End the review").clicked() {
            review.against = None;
        }
    }

    pub(super) fn review_menu(&self, ui: &mut Ui, tab: &mut Tab, requests: &mut Requests) {
        let review = &mut tab.preview.review;
        let commands = [
            (Command::CompareWithSaved, tab.document.saved().is_some()),
            (Command::TakeSnapshot, true),
            (Command::CompareWithSnapshot, review.snapshot.is_some()),
        ];
        for (command, enabled) in commands {
            ui.add_enabled_ui(enabled, |ui| {
                command_item(ui, command, command.label(), review.is_on(command), requests)
            });
        }
        if self.other_tabs.is_empty() {
            ui.add_enabled_ui(false, |ui| menu_item(ui, Command::CompareWithTab.label(), "", false));
        }
        for OtherTab { id, title, .. } in &self.other_tabs {
            let (against, name) = (Some(Against::Tab(*id)), tr!("Compare with {title}", title));
            if name_item(ui, &name, "", review.against == against).clicked() {
                review.against = against.filter(|_| review.against != against);
            }
        }
        ui.separator();
        for command in [Command::ShowSeeds, Command::WriteVideo] {
            command_item(ui, command, command.label(), review.is_on(command), requests);
        }
    }
}

impl Review {
    /// Whether a menu ticks a command.
    pub(crate) fn is_on(&self, command: Command) -> bool {
        match (command, self.against) {
            (Command::ToggleWipe, _) => self.wipe.is_some(),
            (Command::CompareWithSaved, Some(Against::Saved))
            | (Command::CompareWithSnapshot, Some(Against::Snapshot))
            | (Command::CompareWithTab, Some(Against::Tab(_)))
            | (Command::ShowSeeds, Some(Against::Seeds(_))) => true,
            _ => false,
        }
    }
}

fn label(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::body(), theme::TEXT_STRONG);
    let plate = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    ui.painter().rect_filled(plate, theme::RADIUS, theme::OVERLAY);
    ui.painter().galley(plate.center() - galley.size() / 2.0, galley, theme::TEXT_STRONG);
    let id = ui.make_persistent_id(("pane", at.x.to_bits(), at.y.to_bits()));
    ui.interact(plate, id, Sense::hover()).widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

fn wipe_handle(ui: &mut Ui, view: Rect, x: f32, review: &mut Review) {
    let line = Rect::from_x_y_ranges(x - 5.0..=x + 5.0, view.y_range());
    let handle = ui.interact(line, ui.make_persistent_id("wipe"), Sense::drag());
    handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, tr("Wipe")));
    let mut share = (x - view.left()) / view.width();
    if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
        share = (pointer.x - view.left()) / view.width();
    } else if handle.has_focus() {
        let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(handle.id, arrows));
        let [left, right] = [Key::ArrowLeft, Key::ArrowRight]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key)) as f32);
        share += (right - left) * WIPE_STEP;
    }
    if share != (x - view.left()) / view.width() {
        review.wipe = Some(share.clamp(0.01, 0.99));
        ui.ctx().request_repaint();
    }
    let is_lit = handle.hovered() || handle.dragged() || handle.has_focus();
    let color = if is_lit { theme::ACCENT } else { theme::TEXT_STRONG };
    let knob = pos2(x, view.bottom() - 0.25 * view.height());
    ui.painter().vline(x, view.y_range(), (1.0, color));
    ui.painter().rect_filled(Rect::from_center_size(knob, vec2(8.0, 36.0)), 4, color);
    handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
}
