//! The effects of another tool's project, as thumbnails that play, each with its report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align2, Context, Id, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use motefx_import::{Folder, Format, Impact, Note, Options};

use super::frame::{Place, window};
use super::import::notes;
use super::library::{NARROWEST_CARD, Shown, card};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::job::Job;
use crate::language::tr;
use crate::presets::Preset;
use crate::{icons, theme, widgets};

const REPORT_WIDTH: f32 = 300.0;
const LINE: f32 = 26.0;

struct Preview {
    preset: Preset,
    format: Format,
    impact: Impact,
    report: Vec<Note>,
}

type Previewed = Result<Preview, String>;

pub struct FolderBrowser {
    path: PathBuf,
    /// Nothing until it has been looked through.
    folder: Option<Result<Arc<Folder>, String>>,
    search: Option<Job<Result<Folder, String>>>,
    /// One for each entry. An effect is imported when it first comes into view, one at a time.
    previews: Vec<Option<Previewed>>,
    importing: Option<(usize, Job<Previewed>)>,
    query: String,
    selected: Option<usize>,
    is_new: bool,
}

fn preview(folder: &Folder, index: usize, id: Id) -> Previewed {
    let import = folder.import(&folder.entries[index], &Options::default()).map_err(|why| why.to_string())?;
    let (format, impact, title) = (import.format, import.impact(), import.effect.name.clone());
    let preset = Preset { id, title, category: String::new(), effect: import.effect.into(), folder: None };
    Ok(Preview { preset, format, impact, report: import.report })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl FolderBrowser {
    pub fn new(ctx: &Context, path: PathBuf) -> Self {
        let root = path.clone();
        let search = Some(Job::start(ctx, move || Folder::open(&root).map_err(|why| why.to_string())));
        let (previews, query) = Default::default();
        Self { path, folder: None, search, previews, importing: None, query, selected: None, is_new: true }
    }

    fn take_results(&mut self) {
        if let Some(found) = self.search.as_mut().and_then(Job::take).map(Result::flatten) {
            self.previews.resize_with(found.as_ref().map_or(0, |folder| folder.entries.len()), || None);
            (self.folder, self.search) = (Some(found.map(Arc::new)), None);
        }
        if let Some((index, job)) = &mut self.importing
            && let Some(previewed) = job.take()
        {
            self.previews[*index] = Some(previewed.flatten());
            self.importing = None;
        }
    }

    fn want(&mut self, ctx: &Context, folder: &Arc<Folder>, index: usize) {
        if self.importing.is_none() && self.previews[index].is_none() {
            // Its thumbnail must not be one that was drawn before its files last changed.
            let (folder, id) = (folder.clone(), Id::unique((&folder.entries[index].path, ctx.cumulative_pass_nr())));
            self.importing = Some((index, Job::start(ctx, move || preview(&folder, index, id))));
        }
    }

    /// Returns whether a card was double-clicked.
    fn grid(&mut self, ui: &mut Ui, context: &mut DialogContext, folder: &Arc<Folder>, listed: &[usize]) -> bool {
        let (room, mut opens) = (ui.available_width() - theme::GAP, false);
        let columns = ((room / NARROWEST_CARD) as usize).max(1);
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        for line in listed.chunks(columns) {
            ui.horizontal(|ui| {
                for &index in line {
                    let shown = match &self.previews[index] {
                        Some(Ok(preview)) => Shown::Effect(&preview.preset),
                        Some(Err(why)) => Shown::Fault(why),
                        None => Shown::Nothing,
                    };
                    let (title, selected) = (file_name(&folder.entries[index].path), self.selected == Some(index));
                    let card = card(ui, context, &title, shown, (room / columns as f32).floor(), selected);
                    if matches!(&self.previews[index], Some(Ok(preview)) if preview.impact == Impact::Visible) {
                        let corner = card.rect.right_top() + vec2(-12.0, 10.0);
                        ui.painter().text(corner, Align2::RIGHT_TOP, icons::WARNING, theme::body(), theme::WARNING);
                    }
                    if ui.is_rect_visible(card.rect) {
                        self.want(ui.ctx(), folder, index);
                    }
                    opens |= card.double_clicked() && selected;
                    if card.clicked() {
                        self.selected = Some(index);
                    }
                }
            });
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        if listed.is_empty() {
            ui.weak(if folder.entries.is_empty() {
                tr("This holds no effect that can be imported.")
            } else {
                tr("No effect matches")
            });
        }
        folder.faults.iter().for_each(|fault| _ = ui.colored_label(theme::WARNING, fault));
        opens
    }

    fn report(&self, ui: &mut Ui, folder: &Folder) {
        let Some(index) = self.selected else {
            ui.weak(tr(
                "Select an effect to read its report. A warning sign marks one that looks different from its source.",
            ));
            return;
        };
        ui.label(RichText::new(&folder.entries[index].name).font(theme::strong()).color(theme::TEXT_STRONG));
        match &self.previews[index] {
            None => _ = ui.weak(tr("Importing…")),
            Some(Err(why)) => _ = ui.colored_label(theme::ERROR, why),
            Some(Ok(preview)) => {
                ui.weak(preview.format.to_string());
                ScrollArea::vertical().id_salt(index).show(ui, |ui| notes(ui, &preview.report));
            }
        }
    }

    /// Returns whether the selected effect is to be opened.
    fn body(&mut self, ui: &mut Ui, context: &mut DialogContext, rect: Rect, folder: &Arc<Folder>) -> bool {
        let split = rect.right() - REPORT_WIDTH.min(rect.width() / 3.0);
        let mut part = |name, rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
        let left = rect.with_max_x(split - theme::GAP);
        let search = widgets::search_field(&mut part("search", left), &mut self.query, "Find an effect");
        if self.is_new && !search.ctx.will_discard() && search.enabled() {
            self.is_new = false;
            search.request_focus();
        }
        let matches = |index: &usize| widgets::matches_search(self.query.trim(), &folder.entries[*index].name);
        let listed: Vec<_> = (0..folder.entries.len()).filter(matches).collect();
        if search.changed() {
            self.selected = listed.first().copied();
        }
        if let Some(index) = self.selected {
            self.want(&search.ctx, folder, index);
        }
        self.report(&mut part("report", rect.with_min_x(split)), folder);
        let mut cards = part("cards", left.with_min_y(search.rect.bottom() + theme::GAP));
        let area = ScrollArea::vertical().id_salt(self.query.is_empty()).auto_shrink(false);
        area.show(&mut cards, |ui| self.grid(ui, context, folder, &listed)).inner
    }
}

impl Dialog for FolderBrowser {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        self.take_results();
        let size = (ctx.content_rect().size() - vec2(120.0, 150.0)).clamp(vec2(280.0, 120.0), vec2(1320.0, 800.0));
        let (mut opens, mut closes, mut chosen) = (ctx.input(|input| input.key_pressed(egui::Key::Enter)), false, None);
        window(ctx, &tr!("Effects in {name}", name = file_name(&self.path)), size.x, Place::Middle, |ui| {
            let rect = widgets::full_row(ui, size.y);
            let (body, footer) =
                (rect.with_max_y(rect.bottom() - LINE - theme::PADDING), rect.with_min_y(rect.bottom() - LINE));
            let mut message = ui.new_child(UiBuilder::new().id_salt("message").max_rect(body));
            let mut hint = String::new();
            match self.folder.clone() {
                None => _ = message.weak(tr("Looking for effects…")),
                Some(Err(why)) => _ = message.colored_label(theme::ERROR, why),
                Some(Ok(folder)) => {
                    opens |= self.body(ui, context, body, &folder);
                    let usable = self.selected.filter(|&index| !matches!(self.previews[index], Some(Err(_))));
                    chosen = usable.map(|index| folder.entries[index].path.clone());
                    hint = tr!(
                        "{count} found. Point at an effect to play it, and double-click to open it.",
                        count = folder.entries.len()
                    );
                }
            }
            let mut line = widgets::line_in(ui, Id::unique("folder footer"), footer, true);
            line.spacing_mut().item_spacing.x = theme::GAP;
            opens |= line.add_enabled_ui(chosen.is_some(), |ui| widgets::text_button(ui, "Open", true)).inner.clicked();
            closes = widgets::text_button(&mut line, "Close", false).clicked();
            let room = footer.with_max_x(line.min_rect().left() - theme::PADDING);
            widgets::paint_line(ui, room, &hint, theme::body(), theme::TEXT);
        });
        match chosen.filter(|_| opens) {
            Some(path) => Outcome::Closed(Some(Action::Import(path))),
            None => Outcome::new(closes || ctx.input(|input| input.key_pressed(egui::Key::Escape)), None),
        }
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
