//! The bake dialog's preview, which plays a small bake of the frames themselves.

use egui::{Align2, Color32, ColorImage, Context, Pos2, Rect, RichText, TextureHandle, TextureOptions, Ui, Vec2, pos2};
use motefx_bake::{Alpha, Error, Settings};

use super::choices::Choices;
use super::job::{BakeInput, BakeJob};
use crate::language::tr;
use crate::theme;
use crate::widgets::{paint_chequers, short_number};

pub const SIDE: f32 = 320.0;
const MOST_PIXELS: u32 = 192;
const MOST_FRAMES: u32 = 64;

struct Frames {
    textures: Vec<TextureHandle>,
    seconds: f64,
    notes: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Default)]
pub struct BakePreview {
    /// What `frames` shows, or will when `job` is done.
    choices: Option<Choices>,
    job: Option<BakeJob<Frames>>,
    frames: Option<Result<Frames, Error>>,
}

impl BakePreview {
    /// Bakes again if the choices have changed.
    pub fn follow(&mut self, ctx: &Context, input: &BakeInput, choices: &Choices) {
        if self.choices.as_ref() == Some(choices) {
            return;
        }
        let mut small = self.choices.insert(choices.clone()).clone();
        let settings = &mut small.fields;
        let longest = settings.size[0].max(settings.size[1]).max(MOST_PIXELS);
        settings.size = settings.size.map(|side| (side * MOST_PIXELS / longest).max(1));
        (settings.frames, settings.columns, settings.supersample) = (settings.frames.min(MOST_FRAMES), None, Some(1));
        let context = ctx.clone();
        self.job = Some(input.start(ctx, &small, None, move |baked, _| {
            let read = match baked.alpha() {
                Alpha::Premultiplied => ColorImage::from_rgba_premultiplied,
                Alpha::Straight => ColorImage::from_rgba_unmultiplied,
            };
            let images =
                baked.frames.iter().map(|frame| read([frame.width() as usize, frame.height() as usize], frame));
            let textures = images.map(|image| context.load_texture("baked frame", image, TextureOptions::LINEAR));
            let seconds = (baked.frame_seconds * baked.frames.len() as f64).max(1e-3);
            Ok(Frames { textures: textures.collect(), seconds, notes: baked.notes, warnings: baked.warnings })
        }));
    }

    /// Leaves the device to the real bake.
    pub fn interrupt(&mut self) {
        if self.job.take().is_some() {
            self.choices = None;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, settings: &Settings) {
        self.frames = BakeJob::take(&mut self.job).or(self.frames.take());
        let (rect, painter) = (ui.allocate_space(Vec2::splat(SIDE)).1, ui.painter().clone());
        let size = Vec2::from(settings.size.map(|side| side.max(1) as f32));
        let cell = Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem());
        painter.rect_filled(rect, theme::RADIUS, theme::GROUND);
        paint_chequers(&painter, cell, 16.0);
        painter.rect_filled(cell, 0, theme::BACKDROP);
        match &self.frames {
            Some(Ok(Frames { textures, seconds, notes, warnings })) if !textures.is_empty() => {
                let each = seconds / textures.len() as f64;
                let shown = &textures[(ui.ctx().time() / each) as usize % textures.len()];
                painter.image(shown.id(), cell, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
                ui.ctx().request_repaint_after_secs(each as f32);
                let rate = f64::from(settings.frames) / seconds;
                ui.weak(tr!(
                    "{seconds} s at {rate} frames a second",
                    seconds = short_number(*seconds),
                    rate = short_number(rate)
                ));
                notes.iter().for_each(|note| _ = ui.label(RichText::new(note).small().weak()));
                warnings.iter().for_each(|warning| _ = ui.label(RichText::new(warning).small().color(theme::WARNING)));
            }
            Some(Err(why)) => _ = ui.colored_label(theme::ERROR, why.to_string()),
            _ => {
                _ = painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    tr("Drawing the frames…"),
                    theme::body(),
                    theme::TEXT,
                )
            }
        }
        if let Some(job) = &self.job {
            let bar = rect.with_min_y(rect.bottom() - 3.0);
            painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * job.share()), 0, theme::ACCENT);
        }
    }
}
