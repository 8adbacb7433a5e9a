//! The bake dialog's preview, which plays a small bake of the frames themselves.

use egui::{
    Align2, Button, Color32, ColorImage, Context, Painter, Pos2, Rect, RichText, TextureHandle, TextureOptions, Ui,
    Vec2, pos2, vec2,
};
use motefx_bake::{Alpha, Baked, Error, Format, Settings, bake};
use motefx_effect::Effect;

use super::job::{BakeInput, BakeJob};
use crate::language::tr;
use crate::theme;
use crate::widgets::{paint_chequers, short_number};

pub const SIDE: f32 = 320.0;
const MOST_PIXELS: u32 = 192;
const MOST_FRAMES: u32 = 64;

/// Which of a bake's images is shown.
#[derive(Clone, Copy, Default, PartialEq)]
enum Image {
    #[default]
    Color,
    Normals,
    Motion,
}

struct Frames {
    /// Those of every direction.
    textures: Vec<TextureHandle>,
    frame_seconds: f64,
    /// How long one direction lasts.
    seconds: f64,
    /// The frames that each direction of the real bake has.
    count: u32,
    /// That of the real bake, if it is known.
    sheet: Option<[u32; 2]>,
    pivot: Option<[f32; 2]>,
    is_pixel_art: bool,
    notes: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Default)]
pub struct BakePreview {
    image: Image,
    /// What `frames` shows, or will when `job` is done.
    shown: Option<(Settings, Image)>,
    job: Option<BakeJob<Frames>>,
    frames: Option<Result<Frames, Error>>,
}

/// Settings that give the same picture sooner. Pixel art keeps its size, since each of its pixels matters.
fn reduced(settings: &Settings, effect: &Effect, image: Image) -> Settings {
    let mut small = settings.clone();
    if effect.pixel_art.is_none() {
        let longest = small.size[0].max(small.size[1]).max(MOST_PIXELS);
        small.size = small.size.map(|side| (side * MOST_PIXELS / longest).max(1));
    }
    let seconds = settings.end.map_or(effect.duration.into(), |end| end - settings.start.unwrap_or(0.0));
    small.frames = small.frames.min(MOST_FRAMES);
    if small.frame_rate.take_if(|rate| *rate * seconds > f64::from(2 * MOST_FRAMES)).is_some() {
        small.frames = MOST_FRAMES;
    }
    Settings { supersample: Some(1), normals: image == Image::Normals, motion_vectors: image == Image::Motion, ..small }
}

impl Frames {
    fn new(ctx: &Context, baked: Baked, [real, small]: [&Settings; 2], is_pixel_art: bool) -> Self {
        let read = match baked.alpha() {
            Alpha::Premultiplied => ColorImage::from_rgba_premultiplied,
            Alpha::Straight => ColorImage::from_rgba_unmultiplied,
        };
        let images =
            [&baked.normals, &baked.motion_vectors].into_iter().find(|map| !map.is_empty()).unwrap_or(&baked.frames);
        let images = images.iter().map(|frame| read([frame.width() as usize, frame.height() as usize], frame));
        let filter = if is_pixel_art { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let seconds = (baked.frame_seconds * baked.times.len() as f64).max(1e-3);
        let count = real.frame_rate.map_or(real.frames, |rate| (seconds * rate).round().max(1.0) as u32);
        let size = if is_pixel_art { baked.frames[0].dimensions().into() } else { real.size };
        let sheet = match real.trim {
            true => (small.size == real.size && count as usize == baked.times.len()).then(|| baked.sheet_size()),
            false => Some(Settings { frames: count, frame_rate: None, size, ..real.clone() }.sheet_size()),
        };
        Self {
            textures: images.map(|image| ctx.load_texture("baked frame", image, filter)).collect(),
            frame_seconds: seconds / baked.times.len() as f64,
            seconds,
            count,
            sheet: sheet.filter(|_| real.format == Format::Sheet),
            pivot: baked.pivot(),
            is_pixel_art,
            notes: baked.notes,
            warnings: baked.warnings,
        }
    }

    fn paint(&self, painter: &Painter, rect: Rect) {
        let shown = &self.textures[(painter.ctx().time() / self.frame_seconds) as usize % self.textures.len()];
        let (size, points) = (shown.resolution_vec2(), painter.pixels_per_point());
        let fitting = (rect.size() / size).min_elem();
        // Each of its pixels then covers a whole number of the screen's.
        let scale =
            if self.is_pixel_art && fitting * points >= 1.0 { (fitting * points).floor() / points } else { fitting };
        let cell = Rect::from_min_size(((rect.center() - size * scale / 2.0) * points).round() / points, size * scale);
        paint_chequers(painter, cell, 16.0);
        painter.rect_filled(cell, 0, theme::BACKDROP);
        painter.image(shown.id(), cell, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        if let Some(pivot) = self.pivot.map(|share| cell.lerp_inside(Vec2::from(share))) {
            for arm in [vec2(6.0, 0.0), vec2(0.0, 6.0)] {
                painter.with_clip_rect(rect).line_segment([pivot - arm, pivot + arm], (1.0, theme::ACCENT));
            }
        }
        painter.ctx().request_repaint_after_secs(self.frame_seconds as f32);
    }

    fn describe(&self, ui: &mut Ui) {
        let (seconds, rate) = (short_number(self.seconds), short_number(f64::from(self.count) / self.seconds));
        ui.weak(tr!("{seconds} s at {rate} frames a second", seconds, rate));
        if let ([width, height], true) = (self.textures[0].resolution(), self.is_pixel_art) {
            ui.weak(tr!("Each frame is {width} × {height} pixels", width, height));
        }
        if let Some([width, height]) = self.sheet {
            ui.weak(tr!("A sheet of {width} × {height} pixels, with a JSON atlas", width, height));
        }
        self.notes.iter().for_each(|note| _ = ui.label(RichText::new(tr(note)).small().weak()));
        self.warnings.iter().for_each(|warning| _ = ui.label(RichText::new(tr(warning)).small().color(theme::WARNING)));
    }
}

impl BakePreview {
    /// Bakes again if the settings have changed.
    pub fn follow(&mut self, ctx: &Context, input: &BakeInput, settings: &Settings) {
        let wanted = Some((settings.clone(), self.image));
        if self.shown == wanted {
            return;
        }
        self.shown = wanted;
        let (context, real, small) = (ctx.clone(), settings.clone(), reduced(settings, &input.effect, self.image));
        self.job = Some(input.start(ctx, move |gpu, effect, report| {
            let baked = bake(&gpu.device, &gpu.queue, effect, &small, report)?;
            Ok(Frames::new(&context, baked, [&real, &small], effect.pixel_art.is_some()))
        }));
    }

    /// Leaves the device to the real bake.
    pub fn interrupt(&mut self) {
        if self.job.take().is_some() {
            self.shown = None;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, settings: &Settings) {
        self.frames = BakeJob::take(&mut self.job).or(self.frames.take());
        let (rect, painter) = (ui.allocate_space(Vec2::splat(SIDE)).1, ui.painter().clone());
        painter.rect_filled(rect, theme::RADIUS, theme::GROUND);
        self.choose_image(ui, settings);
        match (settings.check(), &self.frames) {
            (Err(why), _) => _ = ui.colored_label(theme::ERROR, tr(&why)),
            (_, Some(Err(why))) => _ = ui.colored_label(theme::ERROR, why.to_string()),
            (_, Some(Ok(frames))) => {
                frames.paint(&painter, rect);
                frames.describe(ui);
            }
            (_, None) => {
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    tr("Drawing the frames…"),
                    theme::body(),
                    theme::TEXT,
                );
            }
        }
        if let Some(job) = &self.job {
            let bar = rect.with_min_y(rect.bottom() - 3.0);
            painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * job.share()), 0, theme::ACCENT);
        }
    }

    fn choose_image(&mut self, ui: &mut Ui, settings: &Settings) {
        let mut images = vec![(Image::Color, "Colour")];
        images.extend(settings.normals.then_some((Image::Normals, "Normal map")));
        images.extend(settings.motion_vectors.then_some((Image::Motion, "Motion map")));
        if images.iter().all(|(image, _)| *image != self.image) {
            self.image = Image::Color;
        }
        if images.len() > 1 {
            ui.horizontal(|ui| {
                for (image, name) in images {
                    if ui.add(Button::selectable(self.image == image, tr(name))).clicked() {
                        self.image = image;
                    }
                }
            });
        }
    }
}
