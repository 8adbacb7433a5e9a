//! Another tool's effect plays in a new tab, beside the options and the report of what was changed.

use std::cmp::Reverse;
use std::path::PathBuf;

use egui::{Context, Label, ScrollArea, Ui};
use motefx_assets::IMAGE_EXTENSIONS;
use motefx_effect::Effect;
use motefx_import::{Impact, Import, Note, Options, PIXELS_PER_METRE, import_file};

use super::frame::{Place, buttons, row, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::language::tr;
use crate::tab::TabId;
use crate::theme;
use crate::widgets::{self, NumberField};

pub struct ImportDialog {
    path: PathBuf,
    tab: TabId,
    options: Options,
    /// The options that `import` was made with.
    applied: Options,
    import: Import,
    failure: Option<String>,
}

impl ImportDialog {
    /// Imports the file. `show` is given the effect and the files that it was made from, and returns its new tab.
    pub fn new(path: PathBuf, show: impl FnOnce(Effect, Vec<PathBuf>) -> TabId) -> Result<Self, motefx_import::Error> {
        let options = Options::default();
        let import = import_file(&path, &options)?;
        let tab = show(import.effect.clone(), import.inputs.clone());
        Ok(Self { path, tab, applied: options.clone(), options, import, failure: None })
    }

    /// Imports the file again with the present options.
    fn reimport(&mut self) -> Action {
        self.applied = self.options.clone();
        let imported = import_file(&self.path, &self.options).map(|import| self.import = import);
        self.failure = imported.err().map(|why| why.to_string());
        let (effect, inputs) = (Box::new(self.import.effect.clone()), self.import.inputs.clone());
        Action::ShowImport { tab: self.tab, effect, inputs }
    }

    /// Returns whether the user asked to choose a texture.
    fn options(&mut self, ui: &mut Ui) -> bool {
        if self.import.flat {
            let field =
                NumberField::new(&mut self.options.pixels_per_metre, "Pixels per metre").unit("px").slider(0, 500);
            let field = field.limit(*PIXELS_PER_METRE.start(), *PIXELS_PER_METRE.end());
            row(ui, "Pixels per metre", "How many of the file's pixels make one metre.", |ui, width| {
                ui.add(field.width(width))
            });
            let flip = |ui: &mut Ui, _| widgets::checkbox(ui, &mut self.options.flip, "Flip");
            row(ui, "Flip", "Mirrors the effect from top to bottom.", flip);
        }
        let name = self.options.texture.as_ref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
        let button = egui::Button::new(name.as_deref().unwrap_or(tr("Choose…"))).truncate();
        let hint = "An image for the emitters whose own is not named or cannot be found.";
        row(ui, "Missing textures", hint, |ui, width| ui.add_sized([width, theme::CONTROL], button).clicked())
    }

    fn report(&self, ui: &mut Ui) {
        ui.add_space(theme::GAP);
        ui.label(egui::RichText::new(tr("Report")).font(theme::strong()).color(theme::TEXT_STRONG));
        self.failure.iter().for_each(|why| _ = ui.colored_label(theme::ERROR, why));
        let area = ScrollArea::vertical().max_height((ui.ctx().content_rect().height() - 340.0).max(60.0));
        area.show(ui, |ui| notes(ui, &self.import.report));
    }
}

/// An import's report, with the differences that show first.
pub fn notes(ui: &mut Ui, report: &[Note]) {
    if report.is_empty() {
        ui.colored_label(theme::GOOD, tr("Everything was carried over."));
    } else if report.iter().all(|note| note.impact == Impact::Harmless) {
        ui.colored_label(theme::GOOD, tr("Nothing that shows was lost."));
    }
    let mut report: Vec<_> = report.iter().collect();
    report.sort_by_key(|note| Reverse(note.impact));
    for note in report {
        let heading = tr(&widgets::sentence_case(&note.kind.to_string())).to_owned();
        let heading =
            note.emitter.as_ref().map_or(heading.clone(), |emitter| tr!("{heading} in {emitter}", heading, emitter));
        let color = if note.impact == Impact::Harmless { theme::TEXT_WEAK } else { theme::WARNING };
        ui.label(egui::RichText::new(heading).small().color(color));
        ui.add_space(-3.0);
        ui.add(Label::new(&note.message).wrap().selectable(true));
    }
}

impl Dialog for ImportDialog {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        let (mut pressed, mut wants_texture) = (None, false);
        let dismissed = window(ctx, "Import", 312.0, Place::Aside, |ui| {
            ui.weak(format!("{}: {}", self.import.format, self.path.file_name().unwrap_or_default().to_string_lossy()));
            ui.add_space(4.0);
            wants_texture = self.options(ui);
            self.report(ui);
            pressed = buttons(ui, &["Import", "Cancel"]);
        });
        let action = if dismissed || pressed == Some(1) {
            Some(Action::DiscardTab(self.tab))
        } else if self.options != self.applied && !ctx.input(|input| input.pointer.any_down()) {
            Some(self.reimport())
        } else {
            wants_texture.then(|| Action::ChooseFile(FileRequest::open("Choose an image", "Images", IMAGE_EXTENSIONS)))
        };
        Outcome::new(dismissed || pressed.is_some(), action)
    }

    fn take_file(&mut self, file: ChosenFile) {
        self.options.texture = Some(file.path);
    }
}
