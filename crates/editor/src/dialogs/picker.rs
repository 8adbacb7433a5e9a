//! A list to search and pick from: commands, emitters to add, and modules.

use egui::{
    Align2, Color32, Context, Frame, Id, Key, Modal, Modifiers, Pos2, Response, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};
use motefx_effect::Asset;
use motefx_effect::graph::{NODE_TYPES, Node, NodeType};
use motefx_effect::model::{Group, ModuleKind, Parameter, Part};

use super::{Action, Dialog, DialogContext, Outcome};
use crate::commands::Command;
use crate::edits::templates;
use crate::language::{tr, tr_choice, tr_command};
use crate::menus;
use crate::presets::Preset;
use crate::widgets::{self, matches_search, sentence_case};
use crate::{presets, theme};

const WIDTH: f32 = 440.0;
const HEIGHT: f32 = 480.0;
const PICTURE: egui::Vec2 = vec2(80.0, 60.0);

struct Entry {
    section: String,
    /// In the current language.
    label: String,
    /// The label in English, which a search also finds.
    english: String,
    /// Shown under the label.
    doc: &'static str,
    /// Shown at the right.
    shortcut: String,
    action: Action,
    /// What its picture shows, if it has one.
    preview: Option<Preset>,
}

pub struct Picker {
    hint: &'static str,
    entries: Vec<Entry>,
    /// Its top left corner, when a button opened it.
    corner: Option<Pos2>,
    query: String,
    /// A place among the entries that match.
    highlighted: usize,
}

fn entry(section: &str, label: &str, doc: &'static str, action: Action) -> Entry {
    Entry {
        section: section.into(),
        label: tr(label).into(),
        english: label.into(),
        doc,
        shortcut: String::new(),
        action,
        preview: None,
    }
}

fn emitter_entries() -> impl Iterator<Item = Entry> {
    templates::all().iter().map(|template| {
        let (title, effect) = (template.item.name().to_owned(), template.preview.clone());
        let entry = entry(template.section, &title, template.doc, Action::AddItem(Box::new(template.item.clone())));
        let id = Id::unique(("template", &title));
        Entry { preview: Some(Preset { id, title, category: String::new(), effect, folder: None }), ..entry }
    })
}

fn module_entries() -> impl Iterator<Item = Entry> {
    ModuleKind::VARIANTS.iter().filter_map(|variant| {
        let (module, name) = (Box::new(ModuleKind::from_tag(variant.tag)?.into()), sentence_case(variant.tag));
        let action = Action::AddModule(module, tr!("Add {name}", name = tr(&name).to_lowercase()));
        Some(entry(variant.section, &name, variant.doc, action))
    })
}

pub fn emitters(corner: Option<Pos2>) -> Picker {
    let doc = "An empty group, to move, time and hide several emitters as one.";
    let group = entry("Structure", "Group", doc, Action::AddItem(Box::new(Group::default().into())));
    let doc = "Another effect, which stays in its own file. Editing it there changes it here.";
    let file = entry("Structure", "Part from a file…", doc, Action::Run(Command::AddPart));
    let parts = presets::parts().map(|(name, preset)| {
        let mut part = Part::default();
        (part.name, part.file) = (preset.title.clone(), Asset::builtin(name));
        let label = tr!("Part: {name}", name = preset.title);
        let action = Action::AddItem(Box::new(part.into()));
        let preview = Some(Preset { id: Id::unique(("part", name)), ..preset });
        Entry { preview, ..entry("Structure", &label, "A part that comes with the editor.", action) }
    });
    Picker::new(corner, "Find an emitter", emitter_entries().chain([group, file]).chain(parts).collect())
}

pub fn modules(corner: Option<Pos2>) -> Picker {
    Picker::new(corner, "Find a module", module_entries().collect())
}

/// Every type of node, and a node for each of the effect's named parameters.
pub fn nodes(corner: Option<Pos2>, parameters: &[Parameter]) -> Picker {
    let named = parameters.iter().filter_map(|parameter| {
        let action = Action::AddNode(Box::new(crate::graph::edits::parameter_node(parameter)?));
        let doc = "The value that a game gives this named parameter.";
        Some(Entry { label: parameter.name.clone(), ..entry("Parameters", &parameter.name, doc, action) })
    });
    let types = NODE_TYPES.iter().filter_map(|NodeType { variant, .. }| {
        let action = Action::AddNode(Box::new(Node::new(variant.tag, "")?));
        let name = crate::graph::title(variant.tag);
        Some(Entry { label: tr_choice(&name).into(), ..entry(variant.section, &name, variant.doc, action) })
    });
    Picker::new(corner, "Find a node", types.chain(named).collect())
}

/// A list of names, which are not translated.
pub fn names(hint: &'static str, section: &str, names: impl IntoIterator<Item = (String, Action)>) -> Picker {
    let entries =
        names.into_iter().map(|(name, action)| Entry { label: name.clone(), ..entry(section, &name, "", action) });
    Picker::new(None, hint, entries.collect())
}

/// Every command that can be run now, and everything that can be added or opened.
pub fn palette(ctx: &Context, is_enabled: impl Fn(Command) -> bool) -> Picker {
    let mut entries = Vec::new();
    for (title, menu) in menus::BAR {
        let commands =
            menu.iter().copied().flatten().filter(|&&command| command != Command::Palette && is_enabled(command));
        entries.extend(commands.map(|&command| Entry {
            shortcut: command.shortcut_text(ctx),
            label: tr_command(command.label()).into(),
            ..entry(title, command.label(), "", Action::Run(command))
        }));
    }
    let relabel = |section: &'static str| {
        move |entry: Entry| Entry {
            section: section.into(),
            label: format!("{}: {}", tr(section), entry.label),
            english: format!("{section}: {}", entry.english),
            doc: "",
            preview: None,
            ..entry
        }
    };
    entries.extend(emitter_entries().map(relabel("Add emitter")));
    entries.extend(module_entries().map(relabel("Add module")).filter(|_| is_enabled(Command::AddModule)));
    let presets =
        presets::built_in().iter().map(|preset| entry("", &preset.title, "", Action::OpenPreset(preset.clone())));
    entries.extend(presets.map(relabel("Open preset")));
    Picker::new(None, "Type a command", entries)
}

impl Picker {
    fn new(corner: Option<Pos2>, hint: &'static str, entries: Vec<Entry>) -> Self {
        Self { hint, entries, corner, query: String::new(), highlighted: 0 }
    }

    /// The entries that match, with those whose names do first.
    fn matching(&self) -> Vec<usize> {
        let query = self.query.trim().to_lowercase();
        let names = |entry: &Entry| [entry.label.to_lowercase(), entry.english.to_lowercase()];
        let rank = |entry: &Entry| match () {
            () if names(entry).contains(&query) => Some(-1),
            () if names(entry).iter().any(|name| name.starts_with(&query)) => Some(0),
            () if matches_search(&query, &names(entry).join(" ")) => Some(1),
            () => {
                let words =
                    [&entry.section, tr(&entry.section), &entry.label, &entry.english, entry.doc, tr(entry.doc)];
                matches_search(&query, &words.join(" ")).then_some(2)
            }
        };
        let mut found: Vec<_> =
            self.entries.iter().enumerate().filter_map(|(index, entry)| Some((rank(entry)?, index))).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// Returns the entry that was picked.
    fn contents(&mut self, ui: &mut Ui, context: &mut DialogContext) -> Option<usize> {
        let window = ui.ctx().content_rect();
        ui.set_width(WIDTH.min(window.width() - 32.0).max(120.0));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        ui.spacing_mut().interact_size.y = theme::HEADER;
        let search = widgets::search_field(ui, &mut self.query, self.hint);
        if !search.has_focus() {
            search.request_focus();
        }
        let found = self.matching();
        let kept = if search.changed() { 0 } else { (self.highlighted + down).saturating_sub(up) };
        self.highlighted = kept.min(found.len().saturating_sub(1));
        let mut picked = found.get(self.highlighted).copied().filter(|_| enter > 0);
        let follow = up + down > 0 || search.changed();
        let height = HEIGHT.min(window.height() - 120.0).max(40.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink([false, true]);
        if ui.is_sizing_pass() || search.gained_focus() {
            area = area.vertical_scroll_offset(0.0);
        }
        area.show(ui, |ui| {
            let mut section = "";
            for (place, &index) in found.iter().enumerate() {
                let entry = &self.entries[index];
                if self.query.trim().is_empty() && std::mem::replace(&mut section, &entry.section) != entry.section {
                    let rect = widgets::full_row(ui, theme::ROW).translate(vec2(theme::GAP, 2.0));
                    widgets::paint_line(ui, rect, tr(section), theme::small(), theme::ACCENT);
                }
                let response = line(ui, context, entry, place == self.highlighted);
                if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                    self.highlighted = place;
                }
                if follow && place == self.highlighted {
                    response.scroll_to_me(None);
                }
                picked = response.clicked().then_some(index).or(picked);
            }
            if found.is_empty() {
                let rect = widgets::full_row(ui, 40.0).translate(vec2(theme::GAP, 0.0));
                widgets::paint_line(ui, rect, tr("Nothing matches"), theme::body(), theme::TEXT_WEAK);
            }
        });
        picked
    }
}

fn line(ui: &mut Ui, context: &mut DialogContext, entry: &Entry, highlighted: bool) -> Response {
    let words = if entry.doc.is_empty() { theme::ROW } else { 38.0 };
    let height = if entry.preview.is_some() { PICTURE.y + 6.0 } else { words };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::MenuItem, true, highlighted, &entry.label));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if highlighted { theme::SELECTION } else { Color32::TRANSPARENT },
        );
        let mut text = rect.shrink2(vec2(theme::GAP, (height - words) / 2.0));
        if let Some(preview) = &entry.preview {
            let frame = egui::Rect::from_min_size(rect.min + vec2(4.0, 3.0), PICTURE);
            ui.painter().rect_filled(frame, theme::RADIUS, theme::GROUND);
            let thumbnails = &mut context.memory.thumbnails;
            if let Some(Ok(picture)) =
                context.gpu.and_then(|gpu| thumbnails.get(ui.ctx(), gpu, preview, response.hovered()))
            {
                egui::Image::new(&picture).corner_radius(theme::RADIUS).paint_at(ui, frame);
            }
            text.min.x = frame.right() + 10.0;
        }
        widgets::paint_line(
            ui,
            text.with_max_y(text.top() + theme::ROW),
            &entry.label,
            theme::body(),
            theme::TEXT_STRONG,
        );
        let weak = if highlighted { theme::TEXT } else { theme::TEXT_WEAK };
        widgets::paint_line(ui, text.with_min_y(text.top() + 16.0), tr(entry.doc), theme::small(), weak);
        ui.painter().text(text.right_center(), Align2::RIGHT_CENTER, &entry.shortcut, theme::body(), weak);
    }
    response
}

impl Dialog for Picker {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        let id = Id::unique(self.hint);
        let window = ctx.content_rect();
        let size = vec2(WIDTH, HEIGHT + theme::HEADER) + vec2(24.0, 24.0);
        let corner = self
            .corner
            .unwrap_or(window.center_top() + vec2(-WIDTH / 2.0, 60.0))
            .min(window.max - size)
            .max(window.min);
        let area = Modal::default_area(id).anchor(Align2::LEFT_TOP, corner.to_vec2());
        let modal =
            Modal::new(id).area(area).frame(Frame::menu(&ctx.global_style())).backdrop_color(Color32::TRANSPARENT);
        let shown = modal.show(ctx, |ui| self.contents(ui, context));
        let closed = shown.inner.is_some() || shown.should_close();
        if closed {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        Outcome::new(closed, shown.inner.map(|index| self.entries.swap_remove(index).action))
    }
}
