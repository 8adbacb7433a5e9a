//! The dialog that bakes the effect to sprites.

mod choices;
mod job;
mod preview;

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::{Context, ProgressBar, Rect, ScrollArea, Ui, UiBuilder, vec2};
use motefx_bake::{Destination, Error};

pub use self::choices::Choices;
use self::job::{BakeInput, BakeJob};
use self::preview::BakePreview;
use super::frame::{Place, buttons, window};
use super::prompt::Prompt;
use super::{Action, Dialog, DialogContext, Memory, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::Tab;
use crate::theme;
use crate::workspace::already_exists;

pub struct BakeDialog {
    input: BakeInput,
    /// The files that must not be overwritten.
    source_files: Vec<PathBuf>,
    choices: Choices,
    preview: BakePreview,
    /// Gives the files that were written, and the warnings.
    writing: Option<BakeJob<(Vec<PathBuf>, Vec<String>)>>,
    /// The name that the last bake was asked to write to.
    chosen: PathBuf,
    /// The name to suggest.
    stem: String,
    /// Where the user has agreed to write, until the bake begins.
    agreed: Option<Destination>,
    /// Shown in the dialog's place. With a destination, its first button agrees to that.
    prompt: Option<(Prompt, Option<Destination>)>,
}

impl BakeDialog {
    pub fn new(tab: &mut Tab, gpu: RenderState, memory: &Memory) -> Result<Self, motefx_effect::Error> {
        let effect = tab.preview.loader.embed(&tab.document.effect)?;
        Ok(Self {
            choices: memory.bake.clone().suited_to(&effect),
            input: BakeInput { effect, viewport_camera: tab.preview.camera.clone(), gpu },
            source_files: tab.files(),
            preview: BakePreview::default(),
            chosen: PathBuf::new(),
            writing: None,
            stem: tab.document.file_stem(),
            agreed: None,
            prompt: None,
        })
    }

    fn ask_to_replace(&mut self, why: String, destination: Destination) {
        self.prompt = Some((Prompt::new("Replace the file?", why, &["Replace", "Cancel"]), Some(destination)));
    }

    /// The preview, and beside it the choices.
    fn body(&mut self, ui: &mut Ui, enabled: bool) {
        ui.set_min_width(ui.available_width().max(preview::SIDE + 260.0));
        let right = ui.max_rect().with_min_x(ui.max_rect().left() + preview::SIDE + 20.0);
        let mut options = ui.new_child(UiBuilder::new().id_salt("options").max_rect(right));
        options.add_enabled_ui(enabled, |ui| self.choices.ui(ui, &self.input.effect));
        ui.vertical(|ui| {
            ui.set_width(preview::SIDE);
            ui.set_min_height(options.min_rect().height().max(preview::SIDE + 52.0));
            self.preview.ui(ui, &self.choices.fields);
        });
    }

    fn file_request(&self) -> FileRequest {
        let settings = self.choices.settings();
        FileRequest::save("Bake to", settings.format.label(), &self.stem, settings.format.extensions(settings.depth))
    }

    /// Returns whether the files are written.
    fn poll(&mut self, ctx: &Context, requests: &mut Requests) -> bool {
        if let Some(agreed) = self.agreed.take() {
            let destination = Destination { inputs: self.source_files.clone(), ..agreed };
            self.chosen.clone_from(&destination.path);
            self.preview.interrupt();
            let job = self.input.start(ctx, &self.choices, Some(destination.clone()), move |baked, progress| {
                Ok((baked.write(&destination, progress)?, baked.warnings))
            });
            self.writing = Some(job);
        }
        let settled = self.writing.is_none() && !ctx.input(|input| input.pointer.any_down());
        if settled && self.choices.settings().check().is_ok() {
            self.preview.follow(ctx, &self.input, &self.choices);
        }
        match BakeJob::take(&mut self.writing) {
            Some(Ok((files, warnings))) => {
                let first = files.first().and_then(|file| file.file_name()).unwrap_or_default().to_string_lossy();
                let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
                warnings.into_iter().for_each(|warning| requests.warning(warning));
                requests.info(tr!("Baked {first}{more}", first, more));
                return true;
            }
            // The file dialog knows only of the name that was typed, and not of the atlas or the numbered frames.
            Some(Err(error @ Error::ForeignFile(_))) => {
                let forced = Destination { force: true, ..Destination::new(&self.chosen) };
                self.ask_to_replace(format!("{error}."), forced);
            }
            Some(Err(error)) => self.prompt = Some((Prompt::new("Cannot bake", error.to_string(), &["Close"]), None)),
            None => {}
        }
        false
    }
}

impl Dialog for BakeDialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        if let Some((prompt, _)) = &mut self.prompt {
            if let Some(pressed) = prompt.show(ctx) {
                self.agreed = self.prompt.take().and_then(|(_, destination)| destination).filter(|_| pressed == 0);
                ctx.request_repaint();
            }
            return Outcome::Open(None);
        }
        let mut pressed = None;
        let mut dismissed = window(ctx, "Bake sprites", preview::SIDE + 340.0, Place::Middle, |ui| {
            let height = (ctx.content_rect().height() - 130.0).max(40.0);
            let area = ScrollArea::both().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| self.body(ui, self.writing.is_none()));
            pressed = match &self.writing {
                Some(writing) => {
                    let bar = Rect::from_min_size(
                        ui.cursor().min + vec2(0.0, 17.0),
                        vec2(ui.available_width() - 100.0, 16.0),
                    );
                    ui.place(
                        bar,
                        ProgressBar::new(writing.share())
                            .fill(theme::PRIMARY)
                            .corner_radius(theme::RADIUS)
                            .show_percentage(),
                    );
                    buttons(ui, &["Stop"]).map(|_| 1)
                }
                None => buttons(ui, &["Bake…", "Close"]),
            };
        });
        dismissed |= pressed == Some(1);
        if dismissed && self.writing.take().is_some() {
            context.requests.hint("Stopped baking");
            return Outcome::Open(None);
        }
        context.memory.bake = self.choices.clone();
        let asks = pressed == Some(0) && self.choices.settings().check().is_ok();
        let action = asks.then(|| Action::ChooseFile(self.file_request()));
        Outcome::new(dismissed || self.poll(ctx, context.requests), action)
    }

    fn take_file(&mut self, ChosenFile { path, is_taken }: ChosenFile) {
        if is_taken {
            self.ask_to_replace(already_exists(&path), Destination::new(path));
        } else {
            self.agreed = Some(Destination::new(path));
        }
    }

    fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
