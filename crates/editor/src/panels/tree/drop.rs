//! Dragging rows: between others to reorder them, onto a group to join it, and onto an emitter to be its children.

use egui::{CursorIcon, Id, Key, Popup, PopupAnchor, PopupKind, Pos2, Rect, Response, Stroke, StrokeKind, Ui, vec2};
use motefx_effect::model::Trigger;

use super::row::INDENT;
use super::{EmitterTree, TreeContext};
use crate::edits::{groups, items, links};
use crate::language::tr;
use crate::outline::{ItemKind, Outline};
use crate::tab::TabId;
use crate::{theme, widgets};

/// The share of a row's height, at its top and at its bottom, that means "between the rows".
const EDGE: f32 = 0.3;

/// Each way to link: its name, its trigger, whether it attaches, and what it means.
const LINKS: [(&str, Trigger, bool, &str); 5] = [
    ("When a particle dies", Trigger::Death, false, "It starts where each particle ends, as a firework bursts."),
    ("When a particle is born", Trigger::Birth, false, "It starts with each particle."),
    (
        "When a particle hits",
        Trigger::Collision,
        false,
        "It starts at each collision. If there is no collider, a floor is added.",
    ),
    ("Along each particle's path", Trigger::Path, false, "It starts again and again behind each particle."),
    ("Attached to each particle", Trigger::Birth, true, "It moves and turns with each particle."),
];

pub struct PendingLink {
    tab: TabId,
    parent: u32,
    at: Pos2,
}

enum Target {
    /// A place in the list of a group, with the depth and the height to mark it at.
    Between {
        parent: Option<u32>,
        index: usize,
        depth: usize,
        y: f32,
    },
    Group(u32, Rect),
    Emitter(u32, Rect),
}

fn target(outline: &Outline, rows: &[(usize, Rect)], pointer: Pos2) -> Option<Target> {
    let Some(place) = rows.iter().position(|(_, row)| pointer.y < row.bottom()) else {
        return Some(Target::Between { parent: None, index: usize::MAX, depth: 0, y: rows.last()?.1.bottom() });
    };
    let (row, rect) = (&outline.rows[rows[place].0], rows[place].1);
    let share = (pointer.y - rect.top()) / rect.height();
    let is_open = rows.get(place + 1).is_some_and(|(next, _)| *next < row.end);
    let beside = |after: bool| Target::Between {
        parent: outline.parent_of(row.id),
        index: row.position + usize::from(after),
        depth: row.depth,
        y: if after { rect.bottom() } else { rect.top() },
    };
    Some(match (row.kind, (EDGE..1.0 - EDGE).contains(&share)) {
        (ItemKind::Group, true) => Target::Group(row.id, rect),
        (ItemKind::Emitter, true) => Target::Emitter(row.id, rect),
        _ if share > 0.5 && is_open => {
            Target::Between { parent: Some(row.id), index: 0, depth: row.depth + 1, y: rect.bottom() }
        }
        _ => beside(share > 0.5),
    })
}

impl EmitterTree {
    /// Marks where the dragged rows would go, and puts them there when they are let go.
    pub(super) fn follow_drag(
        &mut self,
        ui: &Ui,
        context: &mut TreeContext,
        rows: &[(usize, Rect)],
        held: Option<&Response>,
    ) {
        let outline = context.outline;
        let Some((held, pointer)) = held.zip(ui.ctx().pointer_interact_pos()) else {
            self.abandoned = false;
            return;
        };
        self.abandoned |= ui.input(|input| input.key_pressed(Key::Escape));
        if self.abandoned || !ui.clip_rect().x_range().contains(pointer.x) {
            return;
        }
        widgets::scroll_towards(ui, pointer);
        let Some(target) = target(outline, rows, pointer) else { return };
        let dragged = items::outermost(context.document);
        let is_dragged = |id| outline.lineage(id).any(|row| dragged.contains(&row.id));
        let name = |id| outline.row(id).map_or("", |row| &row.name);
        let (Target::Between { parent: Some(onto), .. } | Target::Group(onto, _) | Target::Emitter(onto, _)) = target
        else {
            return self.land(ui, context, &target, held);
        };
        if is_dragged(onto) {
            return;
        }
        let refusal = match (outline.locked_by(onto, &context.document.rows), &target) {
            (Some(lock), _) => Some(tr!("{name} is locked", name = lock.name)),
            (None, Target::Emitter(..)) if !links::can_link(&context.document.effect, onto, &dragged) => {
                Some(tr!("{onto} is born of this already", onto = name(onto)))
            }
            (None, _) => None,
        };
        match (refusal, &target) {
            (Some(why), _) => {
                ui.ctx().set_cursor_icon(CursorIcon::NotAllowed);
                widgets::paint_pointer_note(ui, pointer, &why);
                if held.drag_stopped() {
                    context.requests.hint(why + ".");
                }
                return;
            }
            (None, Target::Emitter(..)) => {
                widgets::paint_pointer_note(ui, pointer, &tr!("Link to {onto}…", onto = name(onto)))
            }
            (None, _) => widgets::paint_pointer_note(ui, pointer, &tr!("Move into {onto}", onto = name(onto))),
        }
        self.land(ui, context, &target, held);
    }

    fn land(&mut self, ui: &Ui, context: &mut TreeContext, target: &Target, held: &Response) {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        let outline_row = |rect, color| ui.painter().rect_stroke(rect, theme::RADIUS, (2.0, color), StrokeKind::Inside);
        let (parent, index) = match *target {
            Target::Between { parent, index, depth, y } => {
                let across = held.rect.left() + 16.0 + depth as f32 * INDENT..=held.rect.right() - 4.0;
                ui.painter().hline(across, y, Stroke::new(2.0, theme::ACCENT));
                (parent, index)
            }
            Target::Group(group, rect) => {
                outline_row(rect, theme::ACCENT);
                (Some(group), usize::MAX)
            }
            Target::Emitter(parent, rect) => {
                outline_row(rect, theme::BOUND);
                if held.drag_stopped() {
                    self.linking =
                        Some(PendingLink { tab: context.tab, parent, at: rect.left_bottom() + vec2(24.0, 2.0) });
                }
                return;
            }
        };
        if held.drag_stopped() {
            let label = tr!("Move {noun}", noun = context.document.selection_noun());
            context.document.describe(label);
            match groups::move_to(context.document, parent, index) {
                Ok(true) => {}
                Ok(false) => {
                    context.requests.hint("It now goes by its new group, so its place or its time has changed.")
                }
                Err(why) => context.requests.error(why),
            }
        }
    }

    /// Asks what kind of link a drop is to make.
    pub(super) fn link_menu(&mut self, ui: &Ui, context: &mut TreeContext) {
        let Some(PendingLink { tab, parent, at }) = self.linking else { return };
        let source = context.outline.row(parent).filter(|_| tab == context.tab);
        let (mut open, mut chosen) = (source.is_some(), None);
        Popup::new(Id::unique("link menu"), ui.ctx().clone(), PopupAnchor::Position(at), ui.layer_id())
            .kind(PopupKind::Menu)
            .style(egui::containers::menu::menu_style)
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .accessible_name(tr("Kind of link"))
            .open_bool(&mut open)
            .show(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let title = tr!("Start from {name}", name = source.map_or("", |row| &row.name));
                ui.add_enabled_ui(false, |ui| widgets::menu_item(ui, &title, "", false));
                for (label, trigger, attach, meaning) in LINKS {
                    if widgets::menu_item(ui, label, "", false).on_hover_text(tr(meaning)).clicked() {
                        chosen = Some((trigger, attach));
                    }
                }
            });
        if let Some((trigger, attach)) = chosen {
            let label = tr!("Link {noun}", noun = context.document.selection_noun());
            match links::link(context.document, parent, trigger, attach) {
                Ok(()) => context.document.describe(label),
                Err(why) => context.requests.error(why),
            }
        }
        self.linking.take_if(|_| !open || chosen.is_some());
    }
}
