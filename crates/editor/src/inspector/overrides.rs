//! Which rows of a variant differ from its base, and the bar that lists those overrides.

use std::cell::Cell;
use std::sync::Arc;

use egui::{Color32, Id, IdMap, Popup, PopupCloseBehavior, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use motefx_assets::{Variant, override_step};
use motefx_effect::model::Item;
use motefx_effect::param::{Param, Record};
use motefx_effect::{Asset, Effect, Problem, Severity};

use super::asset::display_name;
use crate::commands::Command;
use crate::document::{Document, Version};
use crate::edits::fields::{ROOT, field_key, module_key, node_key, record_of, setting_key, type_key, with_field};
use crate::language::tr;
use crate::requests::Requests;
use crate::widgets::{self, sentence_case};
use crate::{icons, theme};

const LIST_WIDTH: f32 = 340.0;

/// What the user asked to be done with some overrides.
pub struct OverrideEdit {
    /// Their keys, or nothing for all of them.
    pub keys: Option<Vec<String>>,
    /// Whether they go to the base. Otherwise they are dropped.
    pub pushes: bool,
}

/// The overrides of what the inspector shows.
#[derive(Default)]
pub struct Overrides {
    /// What they were found in.
    of: Option<(Version, Option<u32>)>,
    /// Whether that was a change in the drag that is going on.
    is_of_drag: bool,
    keys: Vec<String>,
    rows: IdMap<Vec<String>>,
    problems: Vec<Problem>,
    /// Those of the whole effect, once its list has been opened.
    all: Option<Vec<String>>,
    pub can_push: bool,
    pub asked: Cell<Option<OverrideEdit>>,
}

/// The key of the row that `steps` lead to in a record. `trail` is the place of the module that the record is in.
fn row_of(record: &mut dyn Record, key: Id, steps: &[&str], trail: Option<usize>) -> Option<Id> {
    let [step, rest @ ..] = steps else {
        return Some(if record.as_choice().is_some() { type_key(key) } else { key });
    };
    let mut found = None;
    record.visit(&mut |info, param| {
        let key = field_key(key, info);
        found = found.or(match (param, rest) {
            (Param::Group(group), _) if info.flattened => row_of(group, key, steps, trail),
            _ if info.name != *step => None,
            (Param::Group(group), _) => row_of(group, key, rest, trail),
            (Param::Optional(list), [_, ..]) => list.item(0).and_then(|it| row_of(it, key.with(0_usize), rest, trail)),
            (Param::Settings(_), [name]) => Some(setting_key(key, name)),
            (Param::List(list), [name, rest @ ..]) => {
                let name = name.trim_start_matches('+');
                let is_named = |it: Param<'_>| matches!(it, Param::Text(own) if override_step(own) == name);
                let named = (0..list.count())
                    .find(|&at| list.item(at).and_then(|it| with_field(it, "name", is_named)) == Some(true));
                match named.or(name.parse().ok()).and_then(|at| Some((at, list.item(at)?))) {
                    Some((at, node)) if info.name == "nodes" => row_of(node, node_key(trail, at), rest, trail),
                    Some((at, _)) if rest.is_empty() => Some(key.with(at)),
                    Some((at, entry)) => row_of(entry, key.with(at), rest, trail),
                    None => Some(key),
                }
            }
            _ => Some(key),
        });
    });
    found
}

fn row_in_item(item: &mut Item, steps: &[&str]) -> Option<Id> {
    let (Item::Emitter(emitter), ["modules", id, rest @ ..]) = (&mut *item, steps) else {
        return row_of(record_of(item), ROOT, steps, None);
    };
    let id: u32 = id.trim_start_matches('+').parse().ok()?;
    let at = emitter.modules.iter().position(|module| module.id == id)?;
    let key = module_key(&emitter.modules, at);
    if matches!(rest, [] | ["enabled"]) { Some(key) } else { row_of(&mut emitter.modules[at], key, rest, Some(at)) }
}

/// An override in words: the item that it is about, and what it changes there.
fn describe(key: &str, effect: &Effect, base: &Effect) -> (String, String) {
    let steps: Vec<_> = key.split('/').collect();
    let number = |step: &str| step.trim_start_matches('+').parse::<u32>().ok();
    let (id, rest) = match &steps[..] {
        ["emitters", id, rest @ ..] => (Some(*id), rest),
        rest => (None, rest),
    };
    let items = || [effect, base].into_iter().filter_map(|effect| effect.item(number(id?)?));
    let owner = id.map_or(tr("Effect settings"), |id| items().next().map_or(id, Item::name)).to_owned();
    let words =
        rest.iter().enumerate().filter(|(at, step)| !["modules", "renderer"].contains(step) || at + 1 == rest.len());
    let words = words.map(|(at, step)| match (at.checked_sub(1).map(|before| rest[before]), number(step)) {
        (Some("modules"), Some(id)) => {
            let module = items().filter_map(Item::as_emitter).flat_map(|it| &it.modules).find(|it| it.id == id);
            module.map_or(id.to_string(), |module| tr(&sentence_case(module.kind.tag())).to_owned())
        }
        (_, Some(index)) => index.saturating_add(1).to_string(),
        (_, None) => tr(&sentence_case(step.trim_start_matches('+'))).to_owned(),
    });
    let name = words.collect::<Vec<_>>().join(" › ");
    let has_module = |step: &str| {
        let own = id.and_then(number).and_then(|id| effect.emitter(id));
        own.is_some_and(|own| own.modules.iter().any(|module| Some(module.id) == number(step)))
    };
    let change = match rest {
        [] if id.is_some_and(|id| id.starts_with('+')) => tr("Added").to_owned(),
        [] => tr("Removed").to_owned(),
        [.., last] if last.starts_with('+') => tr!("{name}, added", name),
        ["modules", module] if !has_module(module) => tr!("{name}, removed", name),
        ["emitters" | "modules"] => tr!("Order of {name}", name = name.to_lowercase()),
        _ => name,
    };
    (owner, change)
}

impl Overrides {
    /// Finds those of the primary item, unless nothing has changed since the last time. A drag keeps to one setting, so
    /// they are found at its first change and at its end.
    pub fn follow(&mut self, document: &Document, is_dragging: bool) {
        let Some(variant) = document.variant().cloned() else { return *self = Self::default() };
        let (version, primary) = (document.last_version(), document.selection.primary());
        self.is_of_drag &= is_dragging;
        let is_known = |(known, id): &(Version, Option<u32>)| {
            let same_variant = known.variant.as_ref().is_some_and(|known| Arc::ptr_eq(known, &variant));
            *id == primary && same_variant && (self.is_of_drag || Arc::ptr_eq(&known.effect, &version.effect))
        };
        if self.of.as_ref().is_some_and(is_known) {
            return;
        }
        let (keys, mut rows) = (variant.keys_of(&version.effect, primary), IdMap::<Vec<String>>::default());
        let (mut item, mut settings) = (
            primary.and_then(|id| version.effect.item(id)).cloned(),
            primary.is_none().then(|| Effect::clone(&version.effect)),
        );
        for key in &keys {
            let steps: Vec<_> = key.split('/').collect();
            let row = match (&mut item, &mut settings) {
                (Some(item), _) => {
                    steps.get(2..).filter(|rest| !rest.is_empty()).and_then(|rest| row_in_item(item, rest))
                }
                (None, settings) => settings.as_mut().and_then(|settings| row_of(settings, ROOT, &steps, None)),
            };
            row.into_iter().for_each(|row| rows.entry(row).or_default().push(key.clone()));
        }
        let can_push = matches!(variant.base().file, Asset::File(_)) && variant.base().fault.is_none();
        let problems = variant.problems(&version.effect);
        let is_of_drag = is_dragging && self.of.as_ref().is_some_and(|(_, id)| *id == primary);
        *self = Self {
            of: Some((version, primary)),
            is_of_drag,
            keys,
            rows,
            problems,
            all: None,
            can_push,
            asked: Cell::default(),
        };
    }

    pub fn has(&self, row: Id) -> bool {
        self.rows.contains_key(&row)
    }

    pub fn ask(&self, row: Id, pushes: bool) {
        self.asked.set(self.rows.get(&row).map(|keys| OverrideEdit { keys: Some(keys.clone()), pushes }));
    }

    /// The lines of a row's menu that revert and push it, if it is overridden.
    pub fn menu(&self, ui: &mut Ui, row: Id) {
        for (label, pushes) in
            [("Revert to the base", false), ("Push to the base", true)].into_iter().filter(|_| self.has(row))
        {
            let item = |ui: &mut Ui| widgets::menu_item(ui, label, "", false);
            if ui.add_enabled_ui(!pushes || self.can_push, item).inner.clicked() {
                self.ask(row, pushes);
            }
        }
    }

    /// The bar that names the base and lists the overrides, and under it whatever is wrong with them.
    pub fn bar(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let Some((Version { effect, variant: Some(variant) }, primary)) = self.of.clone() else { return };
        let rect = widgets::full_row(ui, theme::HEADER);
        ui.painter().rect_filled(rect, 0, theme::OVERRIDE.gamma_multiply(0.13));
        let mut line = widgets::line_in(ui, Id::unique("variant bar"), rect.shrink2(vec2(6.0, 0.0)), true);
        let text = match (primary, self.keys.len()) {
            (None, _) => tr("Overrides").to_owned(),
            (_, 1) if self.keys[0].split('/').count() == 2 => tr("Added here").to_owned(),
            (_, count) => tr!("Overrides: {count}", count),
        };
        let button = line.button(format!("{text}  {}", icons::EXPANDED)).accessible_name(tr("List the overrides"));
        let (base, place) = (display_name(&variant.base().file), rect.with_max_x(button.rect.left() - 4.0));
        let link =
            ui.interact(place, Id::unique("base link"), Sense::click()).on_hover_text(tr(Command::OpenBase.label()));
        link.widget_info(|| WidgetInfo::labeled(Role::Link, true, tr!("Variant of {base}", base)));
        widgets::paint_item_icon(
            ui,
            rect.left_center() + vec2(theme::PADDING + 6.0, 0.0),
            Some(icons::VARIANT),
            theme::OVERRIDE,
        );
        let color = if link.hovered() || link.has_focus() { theme::TEXT_STRONG } else { theme::TEXT };
        widgets::paint_line(
            ui,
            place.with_min_x(rect.left() + 32.0),
            &tr!("Variant of {base}", base),
            theme::body(),
            color,
        );
        if link.clicked() {
            requests.command(Command::OpenBase);
        }
        let list = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(4.0);
        list.show(|ui| self.list(ui, &effect, &variant, primary.is_some()));
        ui.scope(|ui| self.faults(ui, &variant, requests));
    }

    fn faults(&self, ui: &mut Ui, variant: &Variant, requests: &mut Requests) {
        let Some(first) = self.problems.iter().min_by_key(|it| it.severity != Severity::Error) else { return };
        let (icon, color) = if first.severity == Severity::Error {
            (icons::ERROR, theme::ERROR)
        } else {
            (icons::WARNING, theme::WARNING)
        };
        egui::Frame::NONE.inner_margin(theme::PADDING as i8).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            let Some(fault) = &variant.base().fault else {
                let text = tr!(
                    "Overrides that no longer fit the base: {count}. They are kept until you drop them.",
                    count = self.problems.len()
                );
                let lines: Vec<_> = self.problems.iter().take(12).map(Problem::to_string).collect();
                ui.colored_label(color, format!("{icon}  {text}")).on_hover_text(lines.join("\n"));
                if ui.button(tr("Drop them")).clicked() {
                    let keys =
                        variant.faults().filter(|(_, it)| self.problems.contains(it)).map(|(key, _)| key.to_owned());
                    self.asked.set(Some(OverrideEdit { keys: Some(keys.collect()), pushes: false }));
                }
                return;
            };
            ui.colored_label(color, format!("{icon}  {}", tr!("The base cannot be read. {fault}", fault)));
            ui.weak(tr("You can go on editing, and saving keeps every override."));
            if ui.button(tr(Command::ChooseBase.label())).clicked() {
                requests.command(Command::ChooseBase);
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, effect: &Effect, variant: &Variant, of_item: bool) {
        ui.set_width(LIST_WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        let all = self.all.get_or_insert_with(|| variant.file(effect).keys().map(str::to_owned).collect());
        let (keys, mut asked) = (if of_item { &self.keys } else { &*all }, None);
        ScrollArea::vertical().max_height(14.5 * theme::ROW).show_rows(ui, theme::ROW, keys.len(), |ui, rows| {
            for key in &keys[rows] {
                let (rect, (owner, change)) =
                    (widgets::full_row(ui, theme::ROW), describe(key, effect, &variant.base().effect));
                let fill = if ui.rect_contains_pointer(rect) { theme::FIELD } else { Color32::TRANSPARENT };
                ui.painter().rect_filled(rect, theme::RADIUS, fill);
                let mut line = widgets::line_in(ui, Id::unique(("override", key)), rect.shrink2(vec2(2.0, 0.0)), true);
                let push =
                    |ui: &mut Ui| widgets::icon_button(ui, icons::PUSH, &tr!("Push to the base: {change}", change));
                let pushes = line.add_enabled_ui(self.can_push, push).inner.clicked();
                if pushes | widgets::icon_button(&mut line, icons::RESET, &tr!("Revert: {change}", change)).clicked() {
                    asked = Some(OverrideEdit { keys: Some(vec![key.clone()]), pushes });
                }
                let mut text = Rect::from_x_y_ranges(rect.left() + 6.0..=line.min_rect().left() - 4.0, rect.y_range());
                if !of_item {
                    widgets::paint_line(
                        ui,
                        text.with_max_x(text.left() + 92.0),
                        &owner,
                        theme::body(),
                        theme::TEXT_WEAK,
                    );
                    text.min.x += 100.0;
                }
                widgets::paint_line(ui, text, &change, theme::body(), theme::TEXT_STRONG);
            }
        });
        if keys.is_empty() {
            let rect = widgets::full_row(ui, theme::ROW).shrink2(vec2(6.0, 0.0));
            widgets::paint_line(ui, rect, tr("This is as the base has it."), theme::body(), theme::TEXT_WEAK);
            return;
        }
        ui.add_space(6.0);
        let rect = widgets::full_row(ui, 26.0);
        let mut line = widgets::line_in(ui, Id::unique("all overrides"), rect, true);
        line.spacing_mut().item_spacing.x = theme::GAP;
        for (label, pushes) in [("Push all to the base", true), ("Revert all", false)] {
            if line
                .add_enabled_ui(!pushes || self.can_push, |ui| widgets::text_button(ui, label, false))
                .inner
                .clicked()
            {
                asked = Some(OverrideEdit { keys: of_item.then(|| keys.clone()), pushes });
                ui.close();
            }
        }
        if asked.is_some() {
            self.asked.set(asked);
        }
    }
}
