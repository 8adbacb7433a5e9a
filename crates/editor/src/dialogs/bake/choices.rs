//! What the bake dialog asks.

use egui::Ui;
use motefx_bake::{Format, Settings, is_continuous};
use motefx_effect::model::{Bake, BakeAlpha, BakeDepth, BakeFormat, BakePivot, BakeSpan, Camera, Framing};
use motefx_effect::{Color, Effect, IntoComponents};

use crate::dialogs::frame::{choice_row, row};
use crate::language::tr;
use crate::theme;
use crate::widgets::{self, NumberField};

/// The settings of a bake that is not saved, which are kept from one opening of the dialog to the next.
#[derive(Clone, Default)]
pub struct Choices(pub Bake);

impl Choices {
    /// Resets the choices that depend on the effect. Only one that never pauses starts as a loop, which keeps pauses.
    pub fn suited_to(self, effect: &Effect) -> Bake {
        let mut bake = self.0;
        (bake.seamless, bake.span) = (is_continuous(effect), None);
        if bake.camera.take().is_some() || effect.camera.is_none() {
            bake.framing = Framing::Automatic;
        }
        bake
    }
}

/// The rows for one bake of `effect`. `view` is the viewport's camera.
pub fn ui(ui: &mut Ui, bake: &mut Bake, effect: &Effect, view: Option<&Camera>) {
    format_row(ui, bake, effect);
    let settings = Settings::of(bake, effect);
    let (is_sheet, is_still) = (settings.format == Format::Sheet, !settings.format.is_animation());
    time_rows(ui, bake, &settings, effect);
    ui.add_space(theme::GAP);
    size_row(ui, bake, effect);
    camera_row(ui, bake, effect, view);
    let hint = "How many sides the effect is seen from, at equal angles. A 2D effect is turned in the picture.";
    count_row(ui, "Directions", hint, &mut bake.directions, [1, 64], "");
    ui.add_space(theme::GAP);
    ui.add_enabled_ui(is_sheet, |ui| sheet_rows(ui, bake, &settings));
    ui.add_enabled_ui(is_still, |ui| {
        let hint = "Also writes the frames' normals, for an engine that lights sprites.";
        flag_row(ui, "Normals", hint, &mut bake.normals);
        let hint = "Also writes how each part of a frame moves by the next, for an engine that blends frames.";
        flag_row(ui, "Motion vectors", hint, &mut bake.motion_vectors);
    });
    ui.add_space(theme::GAP);
    picture_rows(ui, bake, is_still, effect);
}

fn format_row(ui: &mut Ui, bake: &mut Bake, effect: &Effect) {
    let was_gif = bake.format == BakeFormat::Gif;
    let formats = [
        (BakeFormat::Sheet, Format::Sheet.label()),
        (BakeFormat::Sequence, Format::Sequence.label()),
        (BakeFormat::Gif, Format::Gif.label()),
        (BakeFormat::Apng, Format::Apng.label()),
    ];
    choice_row(ui, "Format", "What is written.", &mut bake.format, &formats);
    // A GIF has no translucency, so choosing it gives the bake the effect's background, and leaving it takes that away.
    let is_soft = !effect.pixel_art.as_ref().is_some_and(|art| art.hard_alpha);
    match (was_gif, bake.format == BakeFormat::Gif) {
        (false, true) if is_soft && bake.background.0[3] == 0 => bake.background = opaque(effect.display.background),
        (true, false) if bake.background == opaque(effect.display.background) => bake.background = Color([0; 4]),
        _ => {}
    }
}

fn opaque(Color([red, green, blue, _]): Color) -> Color {
    Color([red, green, blue, u8::MAX])
}

fn time_rows(ui: &mut Ui, bake: &mut Bake, settings: &Settings, effect: &Effect) {
    let hint = "How many pictures are taken from each direction. At 0 the frame rate decides.";
    let unit = if bake.frames == 0 { tr("by the rate") } else { "" };
    count_row(ui, "Frames", hint, &mut bake.frames, [0, 4096], unit);
    ui.add_enabled_ui(bake.frames == 0, |ui| {
        let mut rate = settings.frame_rate.map_or(bake.frame_rate, |rate| rate as f32);
        let field = NumberField::new(&mut rate, "Frame rate").unit("/s").limit(0, 1000).slider(1, 60);
        let hint = "The frames in a second. Their number then follows from the time that is baked.";
        if row(ui, "Frame rate", hint, |ui, width| ui.add(field.width(width))).changed() {
            bake.frame_rate = rate;
        }
    });
    let hint = "Makes every cycle the same, so that the frame after the last is the first.";
    flag_row(ui, "Seamless loop", hint, &mut bake.seamless);
    let hint = "Bakes the time between these. Without it, the frames span what can be seen.";
    ui.add_enabled_ui(!bake.seamless, |ui| {
        row(ui, "Time span", hint, |ui, width| {
            let mut on = settings.start.is_some();
            if widgets::checkbox(ui, &mut on, "Time span").changed() {
                bake.span = on.then(BakeSpan::default);
                bake.span.iter_mut().for_each(|span| span.end = effect.duration);
            }
            let Some(BakeSpan { start, end, .. }) = bake.span.as_mut().filter(|_| on) else { return };
            for (time, label) in [(start, "Start"), (end, "End")] {
                ui.add(NumberField::new(time, label).unit("s").limit(0, 3600).width((width - theme::ICON) / 2.0 - 4.0));
            }
        });
    });
}

fn size_row(ui: &mut Ui, bake: &mut Bake, effect: &Effect) {
    let (is_pixel_art, usual) = (effect.pixel_art.is_some(), Settings::default().size[0]);
    let hint = "The width and height of one frame. For pixel art, 0 is just enough to hold the effect.";
    row(ui, "Frame size", hint, |ui, width| {
        for (side, label) in [(&mut bake.width, "Frame width"), (&mut bake.height, "Frame height")] {
            let mut shown = if *side == 0 && !is_pixel_art { usual } else { *side };
            let unit = if shown == 0 { tr("fitted") } else { "px" };
            let field = NumberField::new(&mut shown, label).unit(unit).limit(u32::from(!is_pixel_art), 8192);
            if ui.add(field.slider(0, 1024).width(width / 2.0 - 2.0)).changed() {
                *side = shown;
            }
        }
    });
}

fn camera_row(ui: &mut Ui, bake: &mut Bake, effect: &Effect, view: Option<&Camera>) {
    let mut options = vec![((Framing::Automatic, None), "Automatic"), ((Framing::Fit, None), "Fit the effect")];
    if let Some(view) = view {
        options.push(((Framing::Fit, Some(view.clone())), "Fit, from the viewport's side"));
        options.push(((Framing::Fill, Some(view.clone())), "As in the viewport"));
    }
    options.extend(effect.camera.is_some().then_some(((Framing::Fill, None), "The saved camera")));
    let mut chosen = (bake.framing, bake.camera.clone());
    if options.iter().all(|(option, _)| *option != chosen) {
        options.push((chosen.clone(), "This bake's own view"));
    }
    let hint = "Automatic fits all of the effect, unless it is meant to fill the frame, as rain is.";
    choice_row(ui, "Camera", hint, &mut chosen, &options);
    (bake.framing, bake.camera) = chosen;
}

fn sheet_rows(ui: &mut Ui, bake: &mut Bake, settings: &Settings) {
    ui.add_enabled_ui(!settings.trim, |ui| {
        let hint = "The frames across a sheet. At 0 it is about square, or has a row for each direction.";
        let unit = if bake.columns == 0 { tr("automatic") } else { "" };
        count_row(ui, "Columns", hint, &mut bake.columns, [0, 4096], unit);
    });
    count_row(ui, "Padding", "Pixels round each frame that repeat its edge.", &mut bake.padding, [0, 64], "px");
    ui.add_enabled_ui(settings.background.is_none(), |ui| {
        let hint = "Cuts the empty border off each frame of a sheet, and packs what is left.";
        flag_row(ui, "Trim frames", hint, &mut bake.trim);
    });
    let pivots = [
        (BakePivot::Origin, "The effect's origin"),
        (BakePivot::Center, "Centre"),
        (BakePivot::Bottom, "Bottom"),
        (BakePivot::Custom, "Custom"),
        (BakePivot::None, "None"),
    ];
    let hint = "The point of each frame that the atlas tells an engine to place the sprite by.";
    choice_row(ui, "Pivot", hint, &mut bake.pivot, &pivots);
    if bake.pivot == BakePivot::Custom {
        row(ui, "Pivot point", "A custom pivot, in shares of the frame from its top left.", |ui, width| {
            for (share, label) in bake.pivot_point.iter_mut().zip(["Pivot X", "Pivot Y"]) {
                ui.add(NumberField::new(share, label).limit(-100, 100).slider(0, 1).width(width / 2.0 - 2.0));
            }
        });
    }
}

fn picture_rows(ui: &mut Ui, bake: &mut Bake, is_still: bool, effect: &Effect) {
    ui.add_enabled_ui(effect.pixel_art.is_none(), |ui| {
        let qualities = [(0, "Automatic"), (1, "Off"), (2, "2 × 2"), (3, "3 × 3"), (4, "4 × 4")];
        let hint = "Draws larger and scales down, for smoother edges. Automatic is 2 × 2, and off for pixel art.";
        choice_row(ui, "Supersampling", hint, &mut bake.supersample, &qualities);
    });
    ui.add_enabled_ui(is_still, |ui| {
        let alphas = [
            (BakeAlpha::Automatic, "Automatic"),
            (BakeAlpha::Straight, "Straight"),
            (BakeAlpha::Premultiplied, "Premultiplied"),
        ];
        let hint = "Automatic is premultiplied if the effect glows, which keeps its light exactly. Straight suits \
                    image viewers and normal blending, and is what an animated image always has.";
        ui.add_enabled_ui(bake.depth != BakeDepth::Exr, |ui| choice_row(ui, "Alpha", hint, &mut bake.alpha, &alphas));
        let depths = [(BakeDepth::Eight, "8-bit PNG"), (BakeDepth::Sixteen, "16-bit PNG"), (BakeDepth::Exr, "EXR")];
        let hint = "More bits keep faint gradients smooth. An EXR also keeps light that is brighter than white.";
        choice_row(ui, "Bit depth", hint, &mut bake.depth, &depths);
    });
    row(ui, "Background", "Without one, the frames are transparent.", |ui, width| {
        let mut on = bake.background.0[3] > 0;
        let mut color = if on { bake.background } else { effect.display.background }.into_components();
        let mut changed = widgets::checkbox(ui, &mut on, "Background").changed();
        changed |= on && widgets::color_field(ui, &mut color, "Background colour", width - theme::ICON - 4.0).changed();
        if changed {
            bake.background = if on { opaque(Color::from_components(color)) } else { Color([0; 4]) };
        }
    });
    let hint = "Applies the effect's bloom and tone mapping. Without it, light is cut off at white.";
    flag_row(ui, "Bloom and tone", hint, &mut bake.hdr);
}

fn flag_row(ui: &mut Ui, label: &str, hint: &str, on: &mut bool) {
    row(ui, label, hint, |ui, _| widgets::checkbox(ui, on, label));
}

fn count_row(ui: &mut Ui, label: &str, hint: &str, count: &mut u32, [least, most]: [u32; 2], unit: &str) {
    let field = NumberField::new(count, label).unit(unit).limit(least, most).slider(0, most.min(128));
    row(ui, label, hint, |ui, width| ui.add(field.width(width)));
}
