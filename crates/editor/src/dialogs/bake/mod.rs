//! The dialog that bakes the effect to sprites.

mod choices;
mod oven;
mod reel;

use std::path::PathBuf;

use egui::{Context, Id, ProgressBar, Rect, ScrollArea, Ui, UiBuilder, vec2};

use self::choices::{Choices, View};
use self::oven::{Baking, Oven};
use self::reel::Reel;
use super::{Dialog, Place, Prompt, buttons, window};
use crate::chooser::Request;
use crate::{Editor, theme};
use motefx_bake::Format;

pub struct BakeDialog {
    oven: Oven,
    /// The files that must not be overwritten.
    inputs: Vec<PathBuf>,
    choices: Choices,
    reel: Reel,
    /// Gives the files that were written, and the warnings.
    writing: Option<Baking<(Vec<PathBuf>, Vec<String>)>>,
}

fn chosen_file() -> Id {
    Id::unique("bake to")
}

impl BakeDialog {
    pub fn open(editor: &mut Editor) {
        let Some(gpu) = editor.graphics.gpu.clone() else { return };
        let kept = editor.ctx.data(|data| data.get_temp::<Choices>(Id::NULL));
        editor.ctx.data_mut(|data| data.remove::<Option<PathBuf>>(chosen_file()));
        let tab = editor.tab_mut();
        let effect = match tab.preview.loader.embed(&tab.document.effect) {
            Ok(effect) => effect,
            Err(why) => return editor.show(Prompt::new("Cannot bake this effect", why.to_string())),
        };
        let mut choices = kept.unwrap_or_default();
        (choices.settings.looped, choices.settings.start, choices.settings.end) =
            (effect.looping || effect.seamless, None, None);
        if choices.view == View::Saved && effect.camera.is_none() {
            choices.view = View::Automatic;
        }
        let (inputs, oven) = (tab.files(), Oven { effect, editor_camera: tab.preview.camera.clone(), gpu });
        editor.show(Self { oven, inputs, choices, reel: Reel::default(), writing: None });
    }

    /// The preview, and beside it the choices.
    fn body(&mut self, ui: &mut Ui, enabled: bool) {
        ui.set_min_width(ui.available_width().max(reel::SIDE + 260.0));
        let right = ui.max_rect().with_min_x(ui.max_rect().left() + reel::SIDE + 20.0);
        let mut options = ui.new_child(UiBuilder::new().id_salt("options").max_rect(right));
        options.add_enabled_ui(enabled, |ui| self.choices.ui(ui, &self.oven.effect));
        ui.vertical(|ui| {
            ui.set_width(reel::SIDE);
            ui.set_min_height(options.min_rect().height().max(reel::SIDE + 52.0));
            self.reel.ui(ui, &self.choices.settings);
        });
    }

    fn ask_where(&self, editor: &mut Editor) {
        let settings = self.choices.settings.clone();
        let mut request =
            Request::save("Bake to", settings.format.label(), &editor.file_stem(), settings.format.extension());
        request.filter.1.extend((settings.format == Format::Apng).then_some("png"));
        editor.choose_file(request, move |editor, path| {
            // The file dialog knows only of the name that was typed, and not of the atlas or the numbered frames.
            let outputs = settings.outputs(&path);
            let confirmed = path.exists() && outputs.contains(&path);
            let unasked = outputs.into_iter().find(|file| !confirmed && file.exists());
            let begin =
                |editor: &mut Editor, _| editor.ctx.data_mut(|data| _ = data.insert_temp(chosen_file(), Some(path)));
            editor.confirm_replace(unasked.unwrap_or_default(), Box::new(begin));
        });
    }

    /// Returns whether the files are written.
    fn poll(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        if let Some(path) = ctx.data_mut(|data| data.remove_temp::<Option<PathBuf>>(chosen_file())).flatten() {
            let inputs = self.inputs.clone();
            self.reel.interrupt();
            self.writing = Some(self.oven.start(ctx, self.choices.clone(), move |baked, progress| {
                Ok((baked.write(&path, &inputs, progress)?, baked.warnings))
            }));
        }
        let settled = self.writing.is_none() && !ctx.input(|input| input.pointer.any_down());
        if settled && self.choices.settings.check().is_ok() {
            self.reel.follow(ctx, &self.oven, &self.choices);
        }
        match Baking::take(&mut self.writing) {
            Some(Ok((files, warnings))) => {
                let first = files.first().and_then(|file| file.file_name()).unwrap_or_default().to_string_lossy();
                let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
                warnings.into_iter().for_each(|warning| editor.requests.warning(warning));
                editor.requests.info(format!("Baked {first}{more}"));
                return true;
            }
            Some(Err(why)) => editor.show(Prompt::new("Cannot bake", why)),
            None => {}
        }
        false
    }
}

impl Dialog for BakeDialog {
    fn show(&mut self, ctx: &Context, editor: &mut Editor) -> bool {
        let mut pressed = None;
        let mut dismissed = window(ctx, "Bake sprites", reel::SIDE + 340.0, Place::Middle, |ui| {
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
        if pressed == Some(0) && self.choices.settings.check().is_ok() {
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
