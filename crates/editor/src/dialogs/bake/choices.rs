//! What the bake dialog asks.

use egui::Ui;
use motefx_bake::{Alpha, Depth, Format, Framing, Settings, is_continuous};
use motefx_effect::{Color, Effect, IntoComponents};

use crate::dialogs::frame::{choice_row, row};
use crate::language::tr;
use crate::theme;
use crate::widgets::{self, NumberField};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CameraChoice {
    /// Fitted, unless the effect is meant to fill the frame.
    #[default]
    Automatic,
    Fit,
    Viewport,
    Saved,
}

/// Kept from one opening of the dialog to the next.
#[derive(Clone, PartialEq)]
pub struct Choices {
    /// What the controls hold, including those that are disabled for the present format.
    pub fields: Settings,
    pub camera: CameraChoice,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            fields: Settings { frames: 36, padding: Some(0), ..Settings::default() },
            camera: CameraChoice::default(),
        }
    }
}

impl Choices {
    /// Resets the choices that depend on the effect. Only one that never pauses starts as a loop, which keeps pauses.
    pub fn suited_to(mut self, effect: &Effect) -> Self {
        (self.fields.looped, self.fields.start, self.fields.end) = (is_continuous(effect), None, None);
        if self.camera == CameraChoice::Saved && effect.camera.is_none() {
            self.camera = CameraChoice::Automatic;
        }
        self
    }

    /// What to bake.
    pub fn settings(&self) -> Settings {
        let (fields, is_sheet) = (self.fields.clone(), self.fields.format == Format::Sheet);
        Settings {
            columns: fields.columns.filter(|_| is_sheet),
            padding: fields.padding.filter(|_| is_sheet),
            alpha: fields.alpha.filter(|_| !fields.format.is_animation() && fields.depth != Depth::Exr),
            depth: if fields.format.is_animation() { Depth::Eight } else { fields.depth },
            framing: match self.camera {
                CameraChoice::Automatic => None,
                CameraChoice::Fit => Some(Framing::Fit),
                CameraChoice::Viewport | CameraChoice::Saved => Some(Framing::Saved),
            },
            ..fields
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, effect: &Effect) {
        let Choices { fields: settings, camera } = self;
        let was_gif = settings.format == Format::Gif;
        let formats: Vec<_> = Format::ALL.iter().map(|&format| (format, format.label())).collect();
        choice_row(ui, "Format", "What is written.", &mut settings.format, &formats);
        // A GIF has no translucency, so choosing it gives the bake the effect's background, and leaving it takes that away.
        let own_background = Some(effect.display.background);
        match (was_gif, settings.format == Format::Gif) {
            (false, true) => settings.background = settings.background.or(own_background),
            (true, false) if settings.background == own_background => settings.background = None,
            _ => {}
        }
        count_row(ui, "Frames", "How many pictures are taken.", &mut settings.frames, [1, 4096], "");
        row(ui, "Frame size", "The width and height of one frame.", |ui, width| {
            for (side, label) in settings.size.iter_mut().zip(["Frame width", "Frame height"]) {
                ui.add(
                    NumberField::new(side, label).unit("px").limit(1, 8192).slider(0, 1024).width(width / 2.0 - 2.0),
                );
            }
        });
        ui.add_enabled_ui(settings.format == Format::Sheet, |ui| {
            let mut columns = settings.columns.unwrap_or(0);
            let unit = if columns == 0 { "automatic" } else { "" };
            count_row(
                ui,
                "Columns",
                "Frames across the sheet. At 0 it is as near square as can be.",
                &mut columns,
                [0, 4096],
                unit,
            );
            settings.columns = Some(columns).filter(|&columns| columns > 0);
            let hint = "Pixels round each frame that repeat its edge.";
            count_row(ui, "Padding", hint, settings.padding.get_or_insert(0), [0, 64], "px");
        });
        ui.add_space(theme::GAP);
        let cameras = [
            (CameraChoice::Automatic, "Automatic"),
            (CameraChoice::Fit, "Fit the effect"),
            (CameraChoice::Viewport, "As in the viewport"),
            (CameraChoice::Saved, "The saved camera"),
        ];
        let hint = "Automatic fits all of the effect, unless it is meant to fill the frame, as rain is.";
        choice_row(ui, "Camera", hint, camera, &cameras[..if effect.camera.is_some() { 4 } else { 3 }]);
        let hint = "Makes every cycle the same, so that the frame after the last is the first.";
        row(ui, "Seamless loop", hint, |ui, _| widgets::checkbox(ui, &mut settings.looped, "Seamless loop"));
        time_row(ui, settings, effect.duration.into());
        ui.add_space(theme::GAP);
        let qualities =
            [(None, "Automatic"), (Some(1), "Off"), (Some(2), "2 × 2"), (Some(3), "3 × 3"), (Some(4), "4 × 4")];
        choice_row(
            ui,
            "Supersampling",
            "Draws larger and scales down, for smoother edges. Automatic is 2 × 2, and off for pixel art.",
            &mut settings.supersample,
            &qualities,
        );
        ui.add_enabled_ui(!settings.format.is_animation(), |ui| {
            let alphas = [
                (None, "Automatic"),
                (Some(Alpha::Straight), "Straight"),
                (Some(Alpha::Premultiplied), "Premultiplied"),
            ];
            let hint = "Automatic is premultiplied if the effect glows, which keeps its light exactly. Straight suits \
                        image viewers and normal blending, and is what an animated image always has.";
            ui.add_enabled_ui(settings.depth != Depth::Exr, |ui| {
                choice_row(ui, "Alpha", hint, &mut settings.alpha, &alphas)
            });
            let depths = [(Depth::Eight, "8-bit PNG"), (Depth::Sixteen, "16-bit PNG"), (Depth::Exr, "EXR")];
            let hint = "More bits keep faint gradients smooth. An EXR also keeps light that is brighter than white.";
            choice_row(ui, "Depth", hint, &mut settings.depth, &depths);
        });
        row(ui, "Background", "Without one, the frames are transparent.", |ui, width| {
            let mut on = settings.background.is_some();
            widgets::checkbox(ui, &mut on, "Background");
            let mut color = settings.background.unwrap_or(effect.display.background).into_components();
            if on {
                widgets::color_field(ui, &mut color, "Background colour", width - theme::ICON - 4.0);
            }
            settings.background = on.then(|| Color::from_components(color));
        });
        let hint = "Applies the effect's bloom and tone mapping. Without it, light is cut off at white.";
        row(ui, "Bloom and tone", hint, |ui, _| widgets::checkbox(ui, &mut settings.hdr, "Bloom and tone"));
        ui.add_space(4.0);
        let settings = self.settings();
        match (settings.check(), settings.format) {
            (Err(why), _) => _ = ui.colored_label(theme::ERROR, why),
            (Ok(()), Format::Sheet) => {
                let [width, height] = settings.sheet_size();
                ui.weak(tr!("A sheet of {width} × {height} pixels, with a JSON atlas", width, height));
            }
            _ => {}
        }
    }
}

fn count_row(ui: &mut Ui, label: &str, hint: &str, count: &mut u32, [least, most]: [u32; 2], unit: &str) {
    let field = NumberField::new(count, label).unit(unit).limit(least, most).slider(0, most.min(128));
    row(ui, label, hint, |ui, width| ui.add(field.width(width)));
}

fn time_row(ui: &mut Ui, settings: &mut Settings, duration: f64) {
    let hint = "Bakes the time between these. Without it, the frames span what can be seen.";
    let mut on = settings.start.is_some() && !settings.looped;
    let mut span = [settings.start.unwrap_or(0.0), settings.end.unwrap_or(duration)];
    ui.add_enabled_ui(!settings.looped, |ui| {
        row(ui, "Time span", hint, |ui, width| {
            widgets::checkbox(ui, &mut on, "Time span");
            for (time, label) in span.iter_mut().zip(["Start", "End"]).filter(|_| on) {
                ui.add(NumberField::new(time, label).unit("s").limit(0, 3600).width((width - theme::ICON) / 2.0 - 4.0));
            }
        });
    });
    [settings.start, settings.end] = span.map(|time| on.then_some(time));
}
