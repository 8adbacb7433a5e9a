//! Bakes the effect to sprites, with a preview that plays the frames themselves.

mod choices;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{
    Align2, Color32, ColorImage, Context, Id, ProgressBar, Rect, TextureHandle, TextureOptions, Ui, UiBuilder, vec2,
};
use motefx_effect::Effect;
use motefx_effect::model::Camera;

use self::choices::{Choices, View};
use super::{Dialog, Place, Prompt, buttons, window};
use crate::bake::{self, Alpha, BakeError, Baked, Format, Framing, Settings};
use crate::editor::chooser::Request;
use crate::editor::job::Job;
use crate::editor::{Editor, notices, theme, widgets};

const PREVIEW_SIDE: f32 = 320.0;
const MOST_PREVIEW_PIXELS: u32 = 192;
const MOST_PREVIEW_FRAMES: u32 = 64;

/// A bake on another thread. Dropping it cancels it.
struct Baking<T> {
    job: Job<Result<T, BakeError>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

struct Frames {
    textures: Vec<TextureHandle>,
    seconds: f64,
    warnings: Vec<String>,
}

pub struct BakeDialog {
    effect: Effect,
    editor_camera: Option<Camera>,
    inputs: Vec<PathBuf>,
    gpu: RenderState,
    choices: Choices,
    /// What `frames` shows, or will when `previewing` is done.
    previewed: Option<Choices>,
    previewing: Option<Baking<Frames>>,
    frames: Option<Result<Frames, String>>,
    writing: Option<Baking<(Vec<PathBuf>, Vec<String>)>>,
}

impl<T> Drop for Baking<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Relaxed);
    }
}

impl<T: Send + 'static> Baking<T> {
    fn take(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let result = slot.as_mut()?.job.take()?;
        *slot = None;
        Some(result.and_then(|baked| baked.map_err(|error| error.to_string())))
    }

    fn share(&self) -> f32 {
        self.progress.thousandths.load(Relaxed) as f32 / 1000.0
    }
}

fn chosen_file() -> Id {
    Id::unique("bake to")
}

impl BakeDialog {
    pub fn open(editor: &mut Editor) {
        let Some(gpu) = editor.gpu.clone() else { return };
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
        let inputs = tab
            .preview
            .loader
            .files(&tab.document.effect)
            .into_iter()
            .chain(tab.document.path().map(Path::to_owned))
            .collect();
        let editor_camera = tab.preview.camera.clone();
        editor.show(Self {
            effect,
            editor_camera,
            inputs,
            gpu,
            choices,
            previewed: None,
            previewing: None,
            frames: None,
            writing: None,
        });
    }

    /// Bakes with `settings`, and then lets `finish` make something of the frames.
    fn start<T: Send + 'static>(
        &self,
        ctx: &Context,
        mut settings: Settings,
        finish: impl FnOnce(Baked, &mut dyn FnMut(u32, u32) -> bool) -> Result<T, BakeError> + Send + 'static,
    ) -> Baking<T> {
        let mut effect = self.effect.clone();
        settings.framing = if self.choices.view == View::Automatic { Framing::Automatic } else { Framing::Saved };
        if self.choices.view == View::Editor {
            effect.camera.clone_from(&self.editor_camera);
        }
        let progress = Arc::new(Progress::default());
        let (shared, context, device, queue) =
            (progress.clone(), ctx.clone(), self.gpu.device.clone(), self.gpu.queue.clone());
        let job = Job::start(ctx, move || {
            let began = Instant::now();
            let report = |from: u32, span: u32, done: u32, total: u32| {
                shared
                    .thousandths
                    .store(from + (u64::from(span) * u64::from(done) / u64::from(total.max(1))) as u32, Relaxed);
                // On a slow adapter, a repaint for every frame would take longer than the bake.
                context.request_repaint_after_secs(
                    (5.0 * began.elapsed().as_secs_f32() / done.max(1) as f32).clamp(0.05, 1.5),
                );
                !shared.cancelled.load(Relaxed)
            };
            let baked =
                bake::bake(&device, &queue, &effect, &settings, &mut |done, total| report(0, 900, done, total))?;
            finish(baked, &mut |done, total| report(900, 100, done, total))
        });
        Baking { job, progress }
    }

    fn start_preview(&mut self, ctx: &Context) {
        let mut settings = self.choices.settings.clone();
        let longest = settings.size[0].max(settings.size[1]).max(MOST_PREVIEW_PIXELS);
        settings.size = settings.size.map(|side| (side * MOST_PREVIEW_PIXELS / longest).max(1));
        (settings.frames, settings.columns, settings.supersample) = (settings.frames.min(MOST_PREVIEW_FRAMES), None, 1);
        let (context, premultiplied) = (ctx.clone(), settings.alpha == Alpha::Premultiplied);
        self.previewed = Some(self.choices.clone());
        self.previewing = Some(self.start(ctx, settings, move |baked, _| {
            let read =
                if premultiplied { ColorImage::from_rgba_premultiplied } else { ColorImage::from_rgba_unmultiplied };
            let textures = baked.frames.iter().map(|frame| {
                context.load_texture(
                    "baked frame",
                    read([frame.width() as usize, frame.height() as usize], frame),
                    TextureOptions::LINEAR,
                )
            });
            Ok(Frames {
                textures: textures.collect(),
                seconds: baked.frame_seconds * baked.frames.len() as f64,
                warnings: baked.warnings,
            })
        }));
    }

    fn preview(&self, ui: &mut Ui) {
        let rect = ui.allocate_space(vec2(PREVIEW_SIDE, PREVIEW_SIDE)).1;
        let size = egui::Vec2::from(self.choices.settings.size.map(|side| side.max(1) as f32));
        let cell = Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem());
        ui.painter().rect_filled(rect, theme::RADIUS, theme::GROUND);
        widgets::paint_chequers(ui.painter(), cell, 16.0);
        ui.painter().rect_filled(cell, 0, theme::BACKDROP);
        match &self.frames {
            Some(Ok(frames)) if !frames.textures.is_empty() => {
                let count = frames.textures.len();
                let index = (ui.ctx().time() / frames.seconds.max(1e-3) * count as f64) as usize % count;
                let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
                ui.painter().image(frames.textures[index].id(), cell, whole, Color32::WHITE);
                ui.ctx().request_repaint_after_secs((frames.seconds / count as f64) as f32);
                let rate = f64::from(self.choices.settings.frames) / frames.seconds.max(1e-3);
                ui.weak(format!(
                    "{} s at {} frames a second",
                    widgets::short_number(frames.seconds),
                    widgets::short_number(rate)
                ));
                frames
                    .warnings
                    .iter()
                    .for_each(|warning| _ = ui.label(egui::RichText::new(warning).small().color(theme::WARNING)));
            }
            Some(Err(why)) => _ = ui.colored_label(theme::ERROR, why),
            _ => {
                _ = ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    "Drawing the frames…",
                    theme::body(),
                    theme::TEXT,
                )
            }
        }
        if let Some(previewing) = &self.previewing {
            let bar = rect.with_min_y(rect.bottom() - 3.0);
            ui.painter().rect_filled(bar.with_max_x(bar.left() + bar.width() * previewing.share()), 0, theme::ACCENT);
        }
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
            if self.previewing.take().is_some() {
                self.previewed = None;
            }
            self.writing = Some(self.start(ctx, self.choices.settings.clone(), move |baked, progress| {
                Ok((baked.write(&path, &inputs, progress)?, baked.warnings))
            }));
        }
        self.frames = Baking::take(&mut self.previewing).or(self.frames.take());
        let settled = self.writing.is_none() && !ctx.input(|input| input.pointer.any_down());
        if settled && self.previewed.as_ref() != Some(&self.choices) && self.choices.settings.check().is_ok() {
            self.start_preview(ctx);
        }
        match Baking::take(&mut self.writing) {
            Some(Ok((files, warnings))) => {
                let first = files.first().and_then(|file| file.file_name()).unwrap_or_default().to_string_lossy();
                let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
                warnings.into_iter().for_each(|warning| notices::warning(ctx, warning));
                notices::info(ctx, format!("Baked {first}{more}"));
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
        let mut dismissed = window(ctx, "Bake sprites", PREVIEW_SIDE + 340.0, Place::Middle, |ui| {
            ui.set_min_width(PREVIEW_SIDE + 260.0);
            let top = ui.cursor().min;
            let right = Rect::from_min_max(
                top + vec2(PREVIEW_SIDE + 20.0, 0.0),
                egui::pos2(ui.max_rect().right(), f32::INFINITY),
            );
            let mut options =
                ui.new_child(UiBuilder::new().id_salt("options").max_rect(right.with_max_y(top.y + 600.0)));
            options.add_enabled_ui(self.writing.is_none() && !editor.is_busy(), |ui| self.choices.ui(ui, &self.effect));
            ui.vertical(|ui| {
                ui.set_width(PREVIEW_SIDE);
                ui.set_min_height(options.min_rect().height().max(PREVIEW_SIDE + 52.0));
                self.preview(ui);
            });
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
            notices::info(ctx, "Stopped baking");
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
