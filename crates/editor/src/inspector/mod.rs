//! The inspector. Every row is made from a field's declaration, so a new field or module needs no code here.

mod asset;
mod backdrop;
mod form;
mod lists;
mod modules;
mod node;
mod overrides;
mod palette;
mod part;
mod rare;
mod row;
mod sections;
mod unused;
mod value;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Id, IdSet, ScrollArea, Ui, UiBuilder, vec2};
use motefx_assets::Loader;
use motefx_effect::model::Item;
use motefx_effect::param::Kind;
use motefx_effect::{Effect, Severity};

use self::form::Form;
pub use self::overrides::OverrideEdit;
use self::overrides::Overrides;
use self::unused::UnusedRows;
use super::commands::Command;
use super::document::{Document, WorkingCopy};
use super::edits::arithmetic::Typed;
use super::edits::{fields, items, links, parameters, textures, transforms};
use super::preview::{Compiled, Playback};
use super::requests::Requests;
use super::tab::TabId;
use super::thumbnails::TextureThumbnails;
use super::timeline::local_time;
use super::{icons, theme, widgets};
use crate::language::tr;

/// A field that is waiting for the user to choose a file.
#[derive(Clone, Copy)]
pub struct FileWanted {
    pub field: Id,
    pub kind: Kind,
}

/// What the inspector reads and changes.
pub struct Inspected<'a> {
    pub tab: TabId,
    pub document: &'a mut Document,
    /// Gives the time of any key that is set, and is paused by that.
    pub playback: &'a mut Playback,
    pub loader: &'a Loader,
    pub compiled: &'a Compiled,
    /// The sections that the user has opened or closed against their default.
    pub folds: &'a mut BTreeSet<String>,
}

#[derive(Default)]
pub struct Inspector {
    query: String,
    focus_search: bool,
    /// The rarely used rows that were shown because they are set. They stay while the selection does, so that none
    /// vanishes under the pointer.
    revealed: IdSet,
    /// The scope that `revealed` belongs to.
    shown: Option<Id>,
    /// The effect and the selection that `differing` and `unused` were worked out for.
    compared: Option<(Arc<Effect>, Vec<u32>)>,
    differing: IdSet,
    unused: UnusedRows,
    overrides: Overrides,
    /// Brings the last module into view once it is drawn.
    scroll_to_modules: bool,
    thumbnails: TextureThumbnails,
}

impl Inspector {
    pub fn focus_search(&mut self) {
        self.focus_search = true;
    }

    /// What the user has just asked to be done with a variant's overrides.
    pub fn take_override_edit(&mut self) -> Option<OverrideEdit> {
        self.overrides.asked.take()
    }

    pub fn show_last_module(&mut self) {
        self.query.clear();
        self.scroll_to_modules = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, shown: Inspected, requests: &mut Requests) -> Option<FileWanted> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_dragging = ui.input(|input| input.pointer.any_down());
        self.overrides.follow(shown.document, is_dragging);
        let jump = self.header(ui, shown.document, requests);
        let scope = Id::unique(("inspector", shown.tab, shown.document.selection.primary()));
        if self.shown.replace(scope) != Some(scope) {
            self.revealed.clear();
        }
        self.compare_selected(shown.document, is_dragging);
        let area = ScrollArea::vertical().id_salt(shown.document.selection.primary().is_some()).auto_shrink(false);
        let body = |ui: &mut Ui| self.body(ui, shown, jump, requests);
        area.show(ui, |ui| ui.scope_builder(UiBuilder::new().scope_id(scope), body).inner).inner
    }

    /// Returns the section that the user asked to see.
    fn header(&mut self, ui: &mut Ui, document: &Document, requests: &mut Requests) -> Option<&'static str> {
        let title = match (document.selection.items.len(), document.primary()) {
            (1, Some(item)) => item.name().to_owned(),
            (0, _) => tr("Effect settings").to_owned(),
            (count, _) => tr!("{count} {noun}", count, noun = document.selection_noun()),
        };
        let mut buttons = widgets::name_bar(ui, &title);
        let has_emitter = document.primary_emitter().is_some();
        if has_emitter {
            let add = buttons.button(format!("{} {}", icons::ADD, tr("Module"))).accessible_name(tr("Add a module"));
            let add = add.on_hover_text(tr("Add a force, a change over life, a trail or a collider"));
            if add.clicked() {
                requests.command_from(&add, Command::AddModule);
            }
            if buttons
                .button(tr("Graph"))
                .accessible_name(tr("Show the graph"))
                .on_hover_text(tr("Shade it with nodes"))
                .clicked()
            {
                requests.command(Command::ToggleMaterialGraph);
            }
        }
        widgets::command_button(&mut buttons, icons::DICE, Command::Reroll, false, requests);
        // One child of `ui` whatever it holds, so that the rows under it keep their ids.
        ui.scope(|ui| self.overrides.bar(ui, requests));
        let rect = widgets::full_row(ui, theme::ROW + theme::PADDING).shrink2(vec2(theme::GAP, 6.0));
        let mut line = widgets::line_in(ui, Id::unique("inspector search"), rect, true);
        line.spacing_mut().interact_size.y = theme::ROW;
        let search = widgets::search_field(&mut line, &mut self.query, "Find a setting");
        if std::mem::take(&mut self.focus_search) {
            search.request_focus();
            widgets::select_all(ui, search.id, &self.query);
        }
        if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.query.clear();
        }
        let jump = has_emitter.then(|| sections::shortcuts(ui)).flatten();
        if jump.is_some() {
            self.query.clear();
        }
        jump
    }

    fn compare_selected(&mut self, document: &Document, is_dragging: bool) {
        let (effect, ids) = (document.last_snapshot(), &document.selection.items);
        // Comparing many items in each frame would slow a drag, so they wait for its end.
        let waits = is_dragging && ids.len() > 8;
        if self.compared.as_ref().is_some_and(|known| (waits || Arc::ptr_eq(&known.0, effect)) && known.1 == *ids) {
            return;
        }
        let selected = ids.iter().rev().filter(|_| ids.len() > 1).filter_map(|&id| effect.item(id));
        self.differing = fields::differing(&selected.cloned().collect::<Vec<_>>());
        (self.unused, self.compared) = (UnusedRows::new(effect, ids), Some((effect.clone(), ids.clone())));
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        Inspected { document, playback, loader, compiled, folds, .. }: Inspected,
        jump: Option<&str>,
        requests: &mut Requests,
    ) -> Option<FileWanted> {
        let selected = document.selection.items.clone();
        let mut primary = document.primary().cloned();
        // A child or a member of another selected item moves with that one, so its own position is not shown or set.
        let mut carried = transforms::carried(&document.effect, &selected);
        let outermost = items::outermost(document);
        carried.extend(selected.iter().filter(|id| outermost.len() < selected.len() && !outermost.contains(id)));
        if let Some(primary) = primary.as_mut().filter(|primary| carried.contains(&primary.id()))
            && let Some(leader) = transforms::leader(&document.effect, &selected)
        {
            primary.transform_mut().position = leader.transform().position.clone();
        }
        let id = primary.as_ref().map(Item::id);
        errors(ui, document, compiled);
        let scroll = id.is_some() && std::mem::take(&mut self.scroll_to_modules);
        let settings = id.is_none().then(|| document.effect.inspect(own_settings));
        let mut form = self.form(&document.effect, id, (playback, loader, folds), requests);
        (form.jump, form.part) = (jump, id.and_then(|id| compiled.parts.get(&id)).map(|part| &**part));
        let outcome = if let Some(before) = &primary {
            let mut item = before.clone();
            sections::item(&mut form, ui, &mut item, &mut document.selection, scroll);
            let outcome = form.finish(ui);
            if let Some(typed) = row::take_typed(ui).filter(|_| selected.len() > 1) {
                change_each(document, &typed, &carried);
            } else if item != *before {
                change_selected(document, before, item, &carried);
            }
            outcome
        } else {
            let before = settings.unwrap_or_default();
            let mut effect = before.clone();
            sections::effect(&mut form, ui, &mut effect);
            let outcome = form.finish(ui);
            if effect != before {
                effect.emitters = std::mem::take(&mut document.effect.emitters);
                *document.effect = effect;
            }
            if before.parameters != document.effect.parameters {
                parameters::reconcile(&before.parameters, &mut document.effect);
            }
            outcome
        };
        if let Some((parent, module)) = id.zip(outcome.child_for)
            && let Err(message) = links::add_child(document, parent, module)
        {
            requests.error(message);
        }
        outcome.carry_out(document, playback)
    }

    /// A form for the item with this id, or for the effect's own settings.
    fn form<'a>(
        &'a mut self,
        effect: &'a WorkingCopy,
        item: Option<u32>,
        (playback, loader, folds): (&Playback, &'a Loader, &'a mut BTreeSet<String>),
        requests: &'a mut Requests,
    ) -> Form<'a> {
        Form {
            query: self.query.trim(),
            jump: None,
            effect,
            item,
            part: None,
            time: item.map_or(0.0, |id| local_time(effect, id, playback)),
            differing: &self.differing,
            overrides: &self.overrides,
            unused: &self.unused,
            revealed: &mut self.revealed,
            folds,
            thumbnails: &mut self.thumbnails,
            loader,
            requests,
            place: Default::default(),
            outcome: Default::default(),
        }
    }
}

/// A copy of the effect without its items.
fn own_settings(effect: &mut Effect) -> Effect {
    let items = std::mem::take(&mut effect.emitters);
    let settings = effect.clone();
    effect.emitters = items;
    settings
}

/// Puts `after` in the place of the primary item, and makes the same changes in the rest of the selection. The items
/// `carried` keep their positions.
fn change_selected(document: &mut Document, before: &Item, mut after: Item, carried: &[u32]) {
    if let Some((before, after)) = before.as_emitter().zip(after.as_emitter_mut()) {
        textures::adapt_materials(before, after);
    }
    let changes = (document.selection.items.len() > 1).then(|| fields::Changes::between(before, &after));
    let mut after = Some(after);
    // The primary goes first, since it may be a group that holds some of the others.
    for &id in document.selection.items.iter().rev() {
        let Some(item) = document.effect.item_mut(id) else { continue };
        let position = carried.contains(&id).then(|| item.transform().position.clone());
        match after.take() {
            Some(after) => *item = after,
            None => changes.iter().for_each(|changes| changes.repeat_in(item)),
        }
        position.into_iter().for_each(|position| item.transform_mut().position = position);
    }
}

/// Does a sum in each selected item. The items `carried` keep their positions.
fn change_each(document: &mut Document, typed: &Typed, carried: &[u32]) {
    items::change_selected(document, |item| {
        let position = item.transform().position.clone();
        typed.apply(item);
        if carried.contains(&item.id()) {
            item.transform_mut().position = position;
        }
    });
    document.describe("Change each value");
}

/// Says what keeps the primary item from playing, such as a file that is missing.
fn errors(ui: &mut Ui, document: &Document, compiled: &Compiled) {
    let errors = compiled.warnings.iter().filter(|problem| problem.severity == Severity::Error);
    let is_primary = |item: &Item| document.selection.primary() == Some(item.id());
    // One child of `ui` whatever it holds, so that the rows under it keep their ids.
    ui.scope(|ui| {
        for problem in errors.filter(|problem| document.effect.item_at(&problem.path).is_some_and(is_primary)) {
            egui::Frame::NONE.inner_margin(theme::PADDING as i8).show(ui, |ui| {
                ui.colored_label(theme::ERROR, format!("{}  {}", icons::ERROR, problem.message));
            });
        }
    });
}
