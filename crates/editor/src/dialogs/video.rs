//! The dialog that writes a video.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use eframe::egui_wgpu::RenderState;
use egui::{Context, ProgressBar, Ui};
use motefx_assets::Loader;
use motefx_bake::{BackdropLoader, Container, Destination, Error, Ffmpeg, Playback, SoundLoader, VideoSettings, video};
use motefx_effect::Effect;
use motefx_effect::model::Camera;

use super::frame::{Place, buttons, choice_row, row, window};
use super::prompt::Prompt;
use super::{Action, Dialog, DialogContext, Memory, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::job::Job;
use crate::language::tr;
use crate::tab::Tab;
use crate::theme;
use crate::widgets::{self, NumberField};
use crate::workspace::already_exists;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Viewport,
    Saved,
    Fit,
}

/// Kept from one opening of the dialog to the next.
#[derive(Clone)]
pub struct Choices {
    container: Container,
    size: [u32; 2],
    fps: u32,
    view: View,
    backdrop: bool,
    sound: bool,
}

impl Default for Choices {
    fn default() -> Self {
        let VideoSettings { container, size, fps, .. } = VideoSettings::default();
        Self { container, size, fps: fps as u32, view: View::Viewport, backdrop: true, sound: true }
    }
}

/// A video that is being made. The work stops once nothing else holds its count of thousandths.
struct Writing {
    /// Gives the warnings.
    job: Job<Result<Vec<String>, Error>>,
    thousandths: Arc<AtomicU32>,
    path: PathBuf,
}

pub struct VideoDialog {
    effect: Effect,
    loader: Loader,
    gpu: RenderState,
    viewport_camera: Option<Camera>,
    /// With the quality and the parameters that the preview is trying.
    playback: Playback,
    /// The files that must not be overwritten.
    inputs: Vec<PathBuf>,
    stem: String,
    choices: Choices,
    looped: bool,
    span: Option<[f64; 2]>,
    search: Option<Job<Result<Ffmpeg, Error>>>,
    /// Why there is no ffmpeg, once it has been looked for.
    missing: Option<String>,
    writing: Option<Writing>,
    /// Where the user has agreed to write, until the work begins.
    agreed: Option<PathBuf>,
    /// Shown in the dialog's place. With a path, its first button agrees to that.
    prompt: Option<(Prompt, Option<PathBuf>)>,
}

impl VideoDialog {
    pub fn new(ctx: &Context, tab: &Tab, gpu: RenderState, memory: &Memory) -> Self {
        let (effect, playback, mut choices) = (&tab.document.effect, &tab.preview.playback, memory.video.clone());
        if choices.view == View::Saved && effect.camera.is_none() {
            choices.view = View::Viewport;
        }
        Self {
            effect: Effect::clone(effect),
            loader: tab.preview.loader.clone(),
            gpu,
            viewport_camera: tab.preview.camera.clone(),
            playback: playback.inputs.for_bake(effect),
            inputs: tab.files(),
            stem: tab.document.file_stem(),
            choices,
            looped: false,
            span: playback.region.map(|region| [region.min, region.max].map(f64::from)),
            search: Some(Job::start(ctx, Ffmpeg::find)),
            missing: None,
            writing: None,
            agreed: None,
            prompt: None,
        }
    }

    /// With no backdrop and no sounds, which are read on the job's thread.
    fn settings(&self) -> VideoSettings {
        let (Choices { container, size, fps, view, .. }, span) =
            (self.choices.clone(), self.span.filter(|_| !self.looped));
        let camera = match view {
            View::Viewport => self.viewport_camera.clone(),
            View::Saved => self.effect.camera.clone(),
            View::Fit => None,
        };
        let (start, end, playback) = (span.map(|span| span[0]), span.map(|span| span[1]), self.playback.clone());
        VideoSettings {
            container,
            size,
            fps: fps.into(),
            start,
            end,
            looped: self.looped,
            camera,
            playback,
            ..Default::default()
        }
    }

    fn rows(&mut self, ui: &mut Ui) {
        let Choices { container, size, fps, view, backdrop, sound } = &mut self.choices;
        let formats = [(Container::Mp4, "MP4"), (Container::WebM, "WebM")];
        choice_row(ui, "Format", "MP4 plays everywhere. WebM suits web pages.", container, &formats);
        row(ui, "Size", "The width and the height, which are even.", |ui, width| {
            for (side, label) in size.iter_mut().zip(["Video width", "Video height"]) {
                let field = NumberField::new(side, label).unit("px").limit(16, 8192).slider(0, 3840);
                if ui.add(field.width(width / 2.0 - 2.0)).dragged() {
                    *side = side.next_multiple_of(2);
                }
            }
        });
        row(ui, "Frame rate", "The frames in a second.", |ui, width| {
            ui.add(NumberField::new(fps, "Frame rate").limit(1, 240).slider(0, 120).width(width))
        });
        let views =
            [(View::Viewport, "As in the viewport"), (View::Fit, "Fit the effect"), (View::Saved, "The saved camera")];
        choice_row(
            ui,
            "Camera",
            "Where it is seen from.",
            view,
            &views[..2 + usize::from(self.effect.camera.is_some())],
        );
        let switches = [
            ("Backdrop", "Shows the characters, the level and the sky.", backdrop),
            ("Sound", "Plays the sounds on the cues.", sound),
            (
                "Seamless loop",
                "Makes every cycle the same, so that the frame after the last is the first.",
                &mut self.looped,
            ),
        ];
        for (label, hint, on) in switches {
            row(ui, label, hint, |ui, _| widgets::checkbox(ui, on, label));
        }
        let (mut on, mut span) = (self.span.is_some(), self.span.unwrap_or([0.0, self.effect.duration.into()]));
        let hint = "Without it, the video runs until the effect and its sounds are over, or for a few cycles.";
        ui.add_enabled_ui(!self.looped, |ui| {
            row(ui, "Time span", hint, |ui, width| {
                widgets::checkbox(ui, &mut on, "Time span");
                for (time, label) in span.iter_mut().zip(["Start", "End"]).filter(|_| on) {
                    ui.add(
                        NumberField::new(time, label).unit("s").limit(0, 3600).width((width - theme::ICON) / 2.0 - 4.0),
                    );
                }
            })
        });
        self.span = on.then_some(span);
        if self.playback.quality.is_some_and(|quality| quality < 1.0) || !self.playback.parameters.is_empty() {
            ui.weak(tr("It has the quality and the parameters that you are trying."));
        }
    }

    fn start(&self, ctx: &Context, path: PathBuf) -> Writing {
        let (effect, mut loader, mut settings) = (self.effect.clone(), self.loader.clone(), self.settings());
        let (Choices { backdrop, sound, .. }, gpu, window) = (self.choices.clone(), self.gpu.clone(), ctx.clone());
        let (device, queue) = (gpu.device, gpu.queue);
        let to = Destination { inputs: self.inputs.clone(), ..Destination::new(&path) };
        let thousandths = Arc::new(AtomicU32::new(0));
        let (shared, began) = (Arc::downgrade(&thousandths), std::time::Instant::now());
        let job = Job::start(ctx, move || {
            to.check_video()?;
            let effect = loader.embed(&effect).map_err(|why| Error::Failed(why.to_string()))?;
            let backdrop = backdrop.then(|| BackdropLoader::default().load(&effect, loader.folder())).unzip();
            let sounds = sound.then(|| SoundLoader::default().load(&effect, loader.folder())).unzip();
            (settings.playback.backdrop, settings.sounds) = (backdrop.0, sounds.0.unwrap_or_default());
            let made = video((&device, &queue), &Ffmpeg::find()?, &effect, &settings, &mut |share| {
                // On a slow adapter, frequent repaints would take longer than the video.
                window.request_repaint_after_secs((began.elapsed().as_secs_f32() / 4.0).clamp(0.1, 1.5));
                shared.upgrade().map(|count| count.store((share * 1000.0) as u32, Relaxed)).is_some()
            })?;
            made.write(&to)?;
            let unread = [backdrop.1, sounds.1].into_iter().flatten().flatten().map(|problem| problem.message);
            Ok(unread.chain(made.warnings).collect())
        });
        Writing { job, thousandths, path }
    }

    /// Returns whether the video is written.
    fn poll(&mut self, ctx: &Context, context: &mut DialogContext) -> bool {
        if let Some(found) = self.search.as_mut().and_then(Job::take) {
            (self.search, self.missing) = (None, found.and_then(|own| own.map_err(|why| why.to_string())).err());
        }
        if let Some(path) = self.agreed.take() {
            self.writing = Some(self.start(ctx, path));
        }
        let Some(done) = self.writing.as_mut().and_then(|writing| writing.job.take()) else { return false };
        let path = self.writing.take().map(|writing| writing.path).unwrap_or_default();
        match done.map_err(Error::Failed).flatten() {
            Ok(warnings) => {
                warnings.into_iter().for_each(|warning| context.requests.warning(warning));
                context.requests.info(tr!("Wrote {name}", name = path.file_name().unwrap_or_default().display()));
                return true;
            }
            Err(why) => self.prompt = Some((Prompt::new("Cannot write the video", why.to_string(), &["Close"]), None)),
        }
        false
    }
}

impl Dialog for VideoDialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        if self.poll(ctx, context) {
            return Outcome::Closed(None);
        }
        if let Some((prompt, _)) = &mut self.prompt {
            if let Some(pressed) = prompt.show(ctx) {
                self.agreed = self.prompt.take().and_then(|(_, path)| path).filter(|_| pressed == 0);
                ctx.request_repaint();
            }
            return Outcome::Open(None);
        }
        let (mut pressed, mut fault) = (None, None);
        let dismissed = window(ctx, "Write a video", 360.0, Place::Middle, |ui| {
            ui.add_enabled_ui(self.writing.is_none(), |ui| self.rows(ui));
            fault = self.missing.clone().or(self.settings().check().err());
            if let Some(why) = &fault {
                let text = egui::RichText::new(why).color(theme::ERROR);
                ui.add(egui::Label::new(text).wrap().selectable(true));
            }
            pressed = match &self.writing {
                Some(writing) => {
                    let bar = ProgressBar::new(writing.thousandths.load(Relaxed) as f32 / 1000.0);
                    ui.add_space(theme::GAP);
                    ui.add(bar.fill(theme::PRIMARY).corner_radius(theme::RADIUS).show_percentage());
                    buttons(ui, &["Stop"]).map(|_| 1)
                }
                None => buttons(ui, &[if self.missing.is_some() { "Look again" } else { "Write…" }, "Close"]),
            };
        });
        let dismissed = dismissed || pressed == Some(1);
        if dismissed && self.writing.take().is_some() {
            context.requests.hint("Stopped the video");
            return Outcome::Open(None);
        }
        if pressed == Some(0) && self.missing.is_some() {
            self.search = Some(Job::start(ctx, Ffmpeg::find));
        }
        context.memory.video = self.choices.clone();
        let request =
            || FileRequest::save("Write the video to", "Videos", &self.stem, &[self.choices.container.extension()]);
        Outcome::new(dismissed, (pressed == Some(0) && fault.is_none()).then(|| Action::ChooseFile(request())))
    }

    fn take_file(&mut self, ChosenFile { path, is_taken }: ChosenFile) {
        match is_taken {
            true => {
                self.prompt =
                    Some((Prompt::new("Replace the file?", already_exists(&path), &["Replace", "Cancel"]), Some(path)))
            }
            false => self.agreed = Some(path),
        }
    }

    fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
