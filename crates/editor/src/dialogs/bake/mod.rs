//! The dialog that bakes the effect to sprites.

mod choices;
mod job;
mod preview;

use std::path::PathBuf;

use egui::{Context, Id, ProgressBar, Rect, ScrollArea, Ui, UiBuilder, vec2};
use motefx_bake::{Destination, Error};

use self::choices::Choices;
use self::job::{BakeInput, BakeJob};
use self::preview::BakePreview;
use super::{Dialog, Place, Prompt, buttons, window};
use crate::chooser::Request;
use crate::{Editor, theme};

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
}

/// Where the file dialog and the question about replacing leave the destination that was agreed.
fn chosen_file() -> Id {
    Id::unique("bake to")
}

fn begin(editor: &mut Editor, destination: Destination) {
    editor.ctx.data_mut(|data| _ = data.insert_temp(chosen_file(), Some(destination)));
}

impl BakeDialog {
    pub fn open(editor: &mut Editor) {
        let Some(gpu) = editor.graphics.gpu.clone() else { return };
        let kept = editor.ctx.data(|data| data.get_temp::<Choices>(Id::NULL));
        editor.ctx.data_mut(|data| data.remove::<Option<Destination>>(chosen_file()));
        let tab = editor.tab_mut();
        let effect = match tab.preview.loader.embed(&tab.document.effect) {
            Ok(effect) => effect,
            Err(why) => return editor.show(Prompt::new("Cannot bake this effect", why.to_string())),
        };
        let (choices, source_files) = (kept.unwrap_or_default().suited_to(&effect), tab.files());
        let input = BakeInput { effect, viewport_camera: tab.preview.camera.clone(), gpu };
        let preview = BakePreview::default();
        editor.show(Self { input, source_files, choices, preview, writing: None, chosen: PathBuf::new() });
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

    fn ask_where(&self, editor: &mut Editor) {
        let format = self.choices.fields.format;
        let mut request = Request::save("Bake to", format.label(), &editor.file_stem(), format.extensions()[0]);
        request.filter.1.extend(&format.extensions()[1..]);
        editor.choose_file(request, |editor, path| begin(editor, Destination::new(path)));
    }

    /// Returns whether the files are written.
    fn poll(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        if let Some(agreed) = ctx.data_mut(|data| data.remove_temp::<Option<Destination>>(chosen_file())).flatten() {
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
                warnings.into_iter().for_each(|warning| editor.requests.warning(warning));
                editor.requests.info(format!("Baked {first}{more}"));
                return true;
            }
            // The file dialog knows only of the name that was typed, and not of the atlas or the numbered frames.
            Some(Err(error @ Error::ForeignFile(_))) => {
                let forced = Destination { force: true, ..Destination::new(&self.chosen) };
                let prompt = Prompt::new("Replace the file?", format!("{error}."));
                editor.show(prompt.button("Replace", |editor| begin(editor, forced)).cancel("Cancel"));
            }
            Some(Err(error)) => editor.show(Prompt::new("Cannot bake", error.to_string())),
            None => {}
        }
        false
    }
}

impl Dialog for BakeDialog {
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        let mut pressed = None;
        let mut dismissed = window(ctx, "Bake sprites", preview::SIDE + 340.0, Place::Middle, |ui| {
            let height = (ctx.content_rect().height() - 130.0).max(40.0);
            let area = ScrollArea::both().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| self.body(ui, self.writing.is_none() && !editor.is_busy()));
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
            editor.requests.hint("Stopped baking");
            return true;
        }
        if pressed == Some(0) && self.choices.settings().check().is_ok() {
            self.ask_where(editor);
        }
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self.choices.clone()));
        !dismissed && !self.poll(ctx, editor)
    }

    fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
