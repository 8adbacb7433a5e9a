//! Recolours the effect or the selection, which follows in the viewport.

use egui::{Color32, Context, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use motefx_assets::{ColorMapping, Loader, Recolored, palettes};
use motefx_effect::model::Recolor;
use motefx_effect::param::{Kind, Param, Record};
use motefx_effect::{Components, Effect, Path, Profile};

use super::frame::{Place, buttons, choice_row, row, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::{Tab, TabId};
use crate::widgets::gradient::{gradient_field, paint_gradient};
use crate::widgets::{self, NumberField, sentence_case};
use crate::workspace::Workspace;
use crate::{presets, theme};

const COLUMNS: usize = 4;
const MOST_SAMPLES: usize = 24;

pub struct RecolorDialog {
    tab: TabId,
    original: Effect,
    loader: Loader,
    selection: Vec<u32>,
    only_selection: bool,
    recolor: Recolor,
    result: Option<Recolored>,
    /// Some of the effect's colours, from dark to light.
    samples: Vec<Components>,
    /// Whether the effect has a file or is a preset, so that a variant can name it.
    can_be_base: bool,
}

fn samples(effect: &mut Effect) -> Vec<Components> {
    let mut found: Vec<Components> = Vec::new();
    effect.walk_with_parts(&Path::default(), &mut |_, info, param| match param {
        _ if info.kind != Kind::Color => {}
        Param::Value(value) => found.extend(value.channels().map(|channel| channel.sample(0.0))),
        Param::Profile(profile) => found.extend(profile.min.keys.iter().map(|key| key.value)),
        _ => {}
    });
    found.retain(|[red, green, blue, _]| red != green || green != blue);
    found.iter_mut().for_each(|color| color[3] = 1.0);
    let brightness = |[red, green, blue, _]: &Components| 0.3 * red + 0.6 * green + 0.1 * blue;
    found.sort_by(|a, b| brightness(a).total_cmp(&brightness(b)));
    found.dedup();
    found.iter().copied().step_by(found.len().div_ceil(MOST_SAMPLES).max(1)).collect()
}

impl RecolorDialog {
    pub fn new(tab: &Tab, only_selection: bool) -> Self {
        let (document, loader) = (&tab.document, tab.preview.loader.clone());
        let mut whole = tab.preview.compiled.program.as_ref().map_or(&*document.effect, |it| it.effect()).clone();
        Self {
            tab: tab.id,
            original: document.effect.clone(),
            loader,
            selection: document.selection.items.clone(),
            only_selection,
            recolor: Recolor::default(),
            result: None,
            samples: samples(&mut whole),
            can_be_base: document.path().is_some() || document.saved().and_then(presets::name_of).is_some(),
        }
    }

    fn palettes(&mut self, ui: &mut Ui) {
        let all: Vec<_> = [("its own", Recolor::default().palette)].into_iter().chain(palettes()).collect();
        let size = vec2(ui.available_width() / COLUMNS as f32, 46.0);
        let area = widgets::full_row(ui, size.y * all.len().div_ceil(COLUMNS) as f32);
        for (index, (name, palette)) in all.into_iter().enumerate() {
            let rect =
                Rect::from_min_size(area.min + size * vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32), size);
            let (title, selected) = (sentence_case(name), self.recolor.palette == palette);
            let chip = ui.interact(rect.shrink(1.0), ui.scope_id().with(name), Sense::click());
            chip.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, selected, tr(&title)));
            widgets::paint_state(ui, &chip, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
            let bar = rect.shrink(5.0).with_max_y(rect.top() + 23.0);
            if index == 0 {
                strip(ui, bar, self.samples.iter().copied());
            } else {
                paint_gradient(ui.painter(), bar, &palette.min);
            }
            let outline = Stroke::new(1.0, if selected { theme::ACCENT } else { theme::LINE_STRONG });
            ui.painter().rect_stroke(bar, 2, outline, StrokeKind::Outside);
            widgets::paint_line(
                ui,
                rect.shrink(5.0).with_min_y(bar.bottom() + 2.0),
                tr(&title),
                theme::small(),
                theme::TEXT_STRONG,
            );
            if chip.clicked() {
                self.recolor.palette = palette;
            }
        }
    }

    fn settings(&mut self, ui: &mut Ui, requests: &mut Requests) {
        if !self.selection.is_empty() {
            let options = [(false, "The whole effect"), (true, "The selection")];
            choice_row(ui, "Change", "A selected group takes its members along.", &mut self.only_selection, &options);
            ui.add_space(4.0);
        }
        self.palettes(ui);
        ui.add_space(4.0);
        self.recolor.visit(&mut |info, param| {
            let label = sentence_case(info.name);
            row(ui, &label, info.doc, |ui, width| match param {
                Param::Profile(palette) => _ = gradient_field(ui, tr(&label), info, palette as &mut Profile, requests),
                Param::Numbers([number]) => _ = ui.add(NumberField::new(number, tr(&label)).info(info).width(width)),
                _ => {}
            });
        });
        ui.add_space(4.0);
        let mapping = ColorMapping::new(&self.recolor);
        let mut after = self.samples.iter().map(|&color| mapping.color(color));
        let rows: [(_, &mut dyn ExactSizeIterator<Item = _>); 2] =
            [("Before", &mut self.samples.iter().copied()), ("After", &mut after)];
        for (label, colors) in rows {
            row(ui, label, "Some of the effect's colours. Each stays as light as it was.", |ui, _| {
                strip(ui, ui.max_rect(), colors)
            });
        }
        if let Some(result) = &self.result {
            if !result.shared_parameters.is_empty() {
                let names = result.shared_parameters.join(", ");
                ui.weak(tr!("These parameters stay as they are, since other items use them too: {names}", names));
            }
            if result.copied_material {
                ui.weak(tr("A shared material is copied here, so that its file stays as it is."));
            }
        }
    }
}

fn strip(ui: &Ui, rect: Rect, colors: impl ExactSizeIterator<Item = Components>) {
    ui.painter().rect_filled(rect, 0, theme::FIELD);
    let (width, mut mesh) = (rect.width() / colors.len() as f32, egui::Mesh::default());
    for (index, color) in colors.enumerate() {
        let left = rect.left() + width * index as f32;
        mesh.add_colored_rect(rect.with_min_x(left).with_max_x(left + width), widgets::to_color32(color));
    }
    ui.painter().add(mesh);
}

impl Dialog for RecolorDialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        let (before, mut pressed) = ((self.recolor.clone(), self.only_selection), None);
        let labels: &[_] = if self.can_be_base { &["Apply", "Cancel", "Make a variant"] } else { &["Apply", "Cancel"] };
        let dismissed = window(ctx, "Recolour", 320.0, Place::Aside, |ui| {
            self.settings(ui, context.requests);
            pressed = buttons(ui, labels);
        });
        let tab = self.tab;
        let set = |effect: &Effect| Action::SetEffect { tab, effect: Box::new(effect.clone()), label: "Recolour" };
        if dismissed || pressed == Some(1) {
            return Outcome::Closed(Some(set(&self.original)));
        }
        let is_new = before != (self.recolor.clone(), self.only_selection);
        if is_new {
            let ids = if self.only_selection { &self.selection[..] } else { &[] };
            self.result = Some(self.loader.recolor(&self.original, ids, &self.recolor));
        }
        let result = self.result.as_ref().map(|result| &result.effect);
        if pressed == Some(2) {
            let (original, result) = (self.original.clone(), result.cloned());
            return Outcome::Closed(Some(Action::Answer(Box::new(move |workspace: &mut Workspace| {
                if workspace.activate(tab) {
                    *workspace.tab_mut().document.effect = original;
                    workspace.new_variant(result);
                }
            }))));
        }
        Outcome::new(pressed.is_some(), result.filter(|_| is_new).map(set))
    }

    fn holds_step(&self) -> bool {
        true
    }
}
