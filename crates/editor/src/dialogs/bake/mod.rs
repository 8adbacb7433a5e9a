//! The dialog that bakes the effect to sprites.

mod choices;
mod job;
mod preview;
mod saved;

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::{Context, ProgressBar, Rect, ScrollArea, Ui, UiBuilder, vec2};
use motefx_bake::{Destination, Error, Settings, saved_path};
use motefx_effect::model::Bake;

pub use self::choices::Choices;
use self::job::{BakeInput, BakeJob, Order};
use self::preview::BakePreview;
use self::saved::SavedBakes;
use super::frame::{Place, buttons, window};
use super::prompt::Prompt;
use super::{Action, Dialog, DialogContext, Memory, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::theme;
use crate::viewport::camera_to_save;
use crate::workspace::already_exists;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    BakeSaved,
    BakeAll,
    ChooseFile,
    Close,
}

pub struct BakeDialog {
    tab: TabId,
    /// The effect's own file, which saved bakes are written beside.
    file: Option<PathBuf>,
    input: BakeInput,
    /// The files that must not be overwritten.
    source_files: Vec<PathBuf>,
    bakes: SavedBakes,
    /// The saved bakes as the document has them.
    in_document: Vec<Bake>,
    preview: BakePreview,
    writing: Option<(BakeJob<motefx_bake::SavedBakes>, Order)>,
    /// The name to suggest.
    stem: String,
    /// Whether the file dialog is yet to be asked for.
    wants_file: bool,
    /// What the user has agreed to write, until the bake begins.
    agreed: Option<Order>,
    /// Shown in the dialog's place. With an order, its first button agrees to that.
    prompt: Option<(Prompt, Option<Order>)>,
}

impl BakeDialog {
    pub fn new(tab: &mut Tab, gpu: RenderState, memory: &Memory) -> Result<Self, motefx_effect::Error> {
        let effect = tab.preview.loader.embed(&tab.document.effect)?;
        let in_document = tab.document.effect.bakes.clone();
        Ok(Self {
            tab: tab.id,
            file: tab.document.path().map(Into::into),
            bakes: SavedBakes::new(in_document.clone(), memory.bake.clone().suited_to(&effect)),
            in_document,
            input: BakeInput { effect, viewport_camera: tab.preview.camera.as_ref().map(camera_to_save), gpu },
            source_files: tab.files(),
            preview: BakePreview::default(),
            writing: None,
            stem: tab.document.file_stem(),
            wants_file: false,
            agreed: None,
            prompt: None,
        })
    }

    fn settings(&self) -> Settings {
        Settings::of(self.bakes.shown(), &self.input.effect)
    }

    fn destination(&self, path: PathBuf) -> Destination {
        Destination { inputs: self.source_files.clone(), ..Destination::new(path) }
    }

    /// Where a saved bake goes, if the effect has a file.
    fn job(&self, bake: &Bake) -> Option<Result<(Settings, Destination), Error>> {
        let settings = Settings::of(bake, &self.input.effect);
        Some(saved_path(bake, &settings, self.file.as_ref()?).map(|path| (settings, self.destination(path))))
    }

    fn ask_to_replace(&mut self, why: String, order: Order) {
        self.prompt = Some((Prompt::new("Replace the file?", why, &["Replace", "Cancel"]), Some(order)));
    }

    fn fail(&mut self, error: &Error) {
        self.prompt = Some((Prompt::new("Cannot bake", error.to_string(), &["Close"]), None));
    }

    /// The preview, and beside it the choices. Returns the name of what was done to the list of bakes.
    fn body(&mut self, ui: &mut Ui) -> Option<&'static str> {
        ui.set_min_width(ui.available_width().max(preview::SIDE + 260.0));
        let right = ui.max_rect().with_min_x(ui.max_rect().left() + preview::SIDE + 20.0);
        let mut options = ui.new_child(UiBuilder::new().id_salt("options").max_rect(right));
        let edit = options.add_enabled_ui(self.writing.is_none(), |ui| {
            let edit = self.bakes.ui(ui);
            choices::ui(ui, self.bakes.shown_mut(), &self.input.effect, self.input.viewport_camera.as_ref());
            edit
        });
        ui.vertical(|ui| {
            ui.set_width(preview::SIDE);
            ui.set_min_height(options.min_rect().height().max(preview::SIDE + 52.0));
            let settings = self.settings();
            self.preview.ui(ui, &settings);
            match self.bakes.is_saved().then(|| self.job(self.bakes.shown())) {
                Some(Some(Ok((_, to)))) => _ = ui.weak(tr!("It is written to {path}", path = to.path.display())),
                Some(Some(Err(why))) => _ = ui.colored_label(theme::ERROR, why.to_string()),
                Some(None) => _ = ui.weak(tr("Once the effect has a file, this bake is written beside that.")),
                None => {}
            }
        });
        edit.inner
    }

    fn footer(&self, ui: &mut Ui) -> Option<Button> {
        let offered: &[(Button, &str)] = match &self.writing {
            Some((writing, _)) => {
                let bar =
                    Rect::from_min_size(ui.cursor().min + vec2(0.0, 17.0), vec2(ui.available_width() - 100.0, 16.0));
                let progress = ProgressBar::new(writing.share()).fill(theme::PRIMARY).corner_radius(theme::RADIUS);
                ui.place(bar, progress.show_percentage());
                &[(Button::Close, "Stop")]
            }
            None if self.bakes.is_saved() && self.file.is_some() => &[
                (Button::BakeSaved, "Bake"),
                (Button::BakeAll, "Bake all"),
                (Button::ChooseFile, "Bake elsewhere…"),
                (Button::Close, "Close"),
            ],
            None => &[(Button::ChooseFile, "Bake…"), (Button::Close, "Close")],
        };
        buttons(ui, &offered.iter().map(|(_, label)| *label).collect::<Vec<_>>()).map(|index| offered[index].0)
    }

    fn file_request(&self) -> FileRequest {
        let settings = self.settings();
        FileRequest::save("Bake to", settings.format.label(), &self.stem, settings.format.extensions(settings.depth))
    }

    /// Returns whether the files are written.
    fn poll(&mut self, ctx: &Context, requests: &mut Requests) -> bool {
        if let Some(order) = self.agreed.take() {
            self.preview.interrupt();
            self.writing = Some((self.input.write(ctx, order.clone()), order));
        }
        let Some((job, order)) = self.writing.take() else {
            let settings = self.settings();
            if !ctx.input(|input| input.pointer.any_down()) && settings.check().is_ok() {
                self.preview.follow(ctx, &self.input, &settings);
            }
            return false;
        };
        let mut job = Some(job);
        match BakeJob::take(&mut job) {
            Some(Ok(done)) => {
                let name = done.files.first().and_then(|file| file.file_name()).unwrap_or_default().display();
                done.warnings.iter().for_each(|warning| requests.warning(warning));
                requests.info(match done.files.len() {
                    0 | 1 => tr!("Baked {name}", name),
                    files => tr!("Baked {name} and {count} more", name, count = files - 1),
                });
                return true;
            }
            // The file dialog knows only of the name that was typed, and not of the atlas or the numbered frames.
            Some(Err(Error::ForeignFile(path))) => {
                let why = tr!("{path} exists, and is not the work of an earlier bake.", path = path.display());
                self.ask_to_replace(why, order.forced());
            }
            Some(Err(error)) => self.fail(&error),
            None => self.writing = job.map(|job| (job, order)),
        }
        false
    }
}

impl Dialog for BakeDialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        if let Some((prompt, _)) = &mut self.prompt {
            if let Some(pressed) = prompt.show(ctx) {
                self.agreed = self.prompt.take().and_then(|(_, order)| order).filter(|_| pressed == 0);
                ctx.request_repaint();
            }
            return Outcome::Open(None);
        }
        let (mut pressed, mut edit) = (None, None);
        let mut dismissed = window(ctx, "Bake sprites", preview::SIDE + 360.0, Place::Middle, |ui| {
            let height = (ctx.content_rect().height() - 130.0).max(40.0);
            let area = ScrollArea::both().max_height(height).min_scrolled_height(height);
            edit = area.show(ui, |ui| self.body(ui)).inner;
            pressed = self.footer(ui);
        });
        dismissed |= pressed == Some(Button::Close);
        if dismissed && self.writing.take().is_some() {
            context.requests.hint("Stopped baking");
            return Outcome::Open(None);
        }
        context.memory.bake = Choices(self.bakes.unsaved.clone());
        self.wants_file |= pressed == Some(Button::ChooseFile) && self.settings().check().is_ok();
        let ordered = match pressed {
            Some(Button::BakeSaved) => std::slice::from_ref(self.bakes.shown()),
            Some(Button::BakeAll) => &self.bakes.all,
            _ => &[],
        };
        match ordered.iter().filter_map(|bake| self.job(bake)).collect::<Result<Vec<_>, _>>() {
            Ok(jobs) if jobs.is_empty() => {}
            Ok(jobs) => self.agreed = Some(Order::Saved(jobs)),
            Err(error) => self.fail(&error),
        }
        let action = if self.bakes.all != self.in_document {
            self.in_document.clone_from(&self.bakes.all);
            ctx.request_repaint();
            Some(Action::SetBakes {
                tab: self.tab,
                bakes: self.bakes.all.clone(),
                label: edit.unwrap_or("Change bake"),
            })
        } else {
            std::mem::take(&mut self.wants_file).then(|| Action::ChooseFile(self.file_request()))
        };
        Outcome::new(dismissed || self.poll(ctx, context.requests), action)
    }

    fn take_file(&mut self, ChosenFile { path, is_taken }: ChosenFile) {
        let order = Order::Chosen(Box::new((self.settings(), self.destination(path.clone()))));
        if is_taken {
            self.ask_to_replace(already_exists(&path), order);
        } else {
            self.agreed = Some(order);
        }
    }

    fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
