//! The preset browser.

use std::path::{Path, PathBuf};

use egui::{
    Align2, Color32, Context, Id, Key, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use motefx_bake::THUMBNAIL_SIZE;

use super::frame::{Place, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::language::tr;
use crate::presets::{self, OWN_CATEGORY, Preset};
use crate::{icons, theme, widgets};

const SIDEBAR: f32 = 160.0;
pub const NARROWEST_CARD: f32 = 176.0;
const FOOTER: f32 = 40.0;

pub struct Library {
    presets: Vec<Preset>,
    /// The user's folder, and why some of its files are not listed.
    folder: PathBuf,
    faults: Vec<String>,
    category: Option<String>,
    query: String,
    selected: Option<Id>,
    is_new: bool,
    /// Whether the list is another than in the last frame, so that the selection may be out of view.
    has_changed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Open,
    Add,
    Variant,
    Close,
}

impl Library {
    pub fn new(folder: &Path) -> Self {
        let (mut presets, faults) = presets::own(folder);
        presets.extend_from_slice(presets::built_in());
        Self {
            presets,
            folder: folder.to_owned(),
            faults,
            category: None,
            query: String::new(),
            selected: None,
            is_new: true,
            has_changed: false,
        }
    }

    fn listed(&self) -> Vec<Preset> {
        let listed = self.presets.iter().filter(|preset| match self.query.trim() {
            "" => self.category.as_ref().is_none_or(|category| *category == preset.category),
            query => widgets::matches_search(
                query,
                &format!("{} {} {} {}", preset.title, preset.category, tr(&preset.category), preset.effect.description),
            ),
        });
        listed.cloned().collect()
    }

    fn sidebar(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().interact_size.y = theme::ROW;
        let search = widgets::search_field(ui, &mut self.query, "Find a preset");
        if self.is_new && !ui.is_sizing_pass() {
            self.is_new = false;
            search.request_focus();
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(4.0);
        let mut categories = vec![None, Some(OWN_CATEGORY.to_owned())];
        categories.extend(presets::built_in().iter().map(|preset| Some(preset.category.clone())));
        categories.dedup();
        ScrollArea::vertical().show(ui, |ui| {
            for category in categories {
                let name = category.as_deref().unwrap_or("All");
                let count = self.presets.iter().filter(|preset| category.is_none() || preset.category == name).count();
                let (rect, row) = ui.allocate_exact_size(vec2(SIDEBAR, theme::ROW), Sense::click());
                let selected = self.category == category && self.query.trim().is_empty();
                row.widget_info(|| WidgetInfo::selected(Role::Tab, true, selected, tr(name)));
                widgets::paint_state(ui, &row, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
                let text = rect.shrink2(vec2(theme::GAP, 0.0));
                widgets::paint_line(
                    ui,
                    text.with_max_x(text.right() - 20.0),
                    tr(name),
                    theme::body(),
                    theme::TEXT_STRONG,
                );
                ui.painter().text(text.right_center(), Align2::RIGHT_CENTER, count, theme::small(), theme::TEXT_WEAK);
                if row.clicked() {
                    (self.category, self.query, self.has_changed) = (category, String::new(), true);
                }
            }
        });
        search.changed()
    }

    /// Moves the selection by the arrow keys. Left and Right belong to the search while it has words in it.
    fn step(&mut self, ui: &Ui, listed: &[Preset], columns: usize) -> bool {
        let sideways = isize::from(self.query.is_empty());
        let keys = [
            (Key::ArrowLeft, -sideways),
            (Key::ArrowRight, sideways),
            (Key::ArrowUp, -(columns as isize)),
            (Key::ArrowDown, columns as isize),
        ];
        let by: isize = keys.iter().map(|&(key, by)| by * ui.input(|input| input.num_presses(key)) as isize).sum();
        if by != 0 {
            let place = listed.iter().position(|preset| Some(preset.id) == self.selected);
            let next = place.map_or(0, |place| place.saturating_add_signed(by));
            self.selected = listed.get(next).or(listed.last()).map(|preset| preset.id);
        }
        by != 0
    }

    fn grid(&mut self, ui: &mut Ui, context: &mut DialogContext, listed: &[Preset]) -> Option<Choice> {
        let mut action = None;
        let room = ui.available_width() - theme::GAP;
        let columns = ((room / NARROWEST_CARD) as usize).max(1);
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        let follows = self.step(ui, listed, columns) | std::mem::take(&mut self.has_changed);
        for line in listed.chunks(columns) {
            ui.horizontal(|ui| {
                for preset in line {
                    let (width, selected) = ((room / columns as f32).floor(), self.selected == Some(preset.id));
                    let card = card(ui, context, &preset.title, Shown::Effect(preset), width, selected);
                    if follows && selected {
                        card.scroll_to_me(None);
                    }
                    if card.double_clicked() && self.selected == Some(preset.id) {
                        action = Some(Choice::Open);
                    } else if card.clicked() {
                        self.selected = Some(preset.id);
                    }
                }
            });
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add_space(theme::GAP);
        if self.category.as_deref() == Some(OWN_CATEGORY) {
            ui.weak(tr!(
                "Presets > Save to my presets puts an effect here. They are kept in {folder}",
                folder = self.folder.display()
            ));
            self.faults.iter().for_each(|fault| _ = ui.colored_label(theme::WARNING, fault));
        } else if listed.is_empty() {
            ui.weak(tr("No preset matches"));
        }
        action
    }

    fn footer(ui: &mut Ui, rect: Rect, preset: Option<&Preset>) -> Option<Choice> {
        let mut line = widgets::line_in(ui, Id::unique("library footer"), rect, true);
        line.spacing_mut().item_spacing.x = theme::GAP;
        let choices = [
            (Choice::Open, "Open"),
            (Choice::Add, "Add to my effect"),
            (Choice::Variant, "Make a variant"),
            (Choice::Close, "Close"),
        ];
        let clicked = choices.into_iter().filter(|&(action, label)| {
            let button = |ui: &mut Ui| widgets::text_button(ui, label, action == Choice::Open);
            // A variant names its base, and one of the user's presets has no name that a teammate's editor would find.
            let fits = preset.is_some_and(|preset| action != Choice::Variant || preset.folder.is_none());
            line.add_enabled_ui(fits || action == Choice::Close, button).inner.clicked()
        });
        let action = clicked.last().map(|(action, _)| action);
        let text = preset.map_or(tr("Point at a preset to play it, and double-click to open it."), |preset| {
            &preset.effect.description
        });
        widgets::paint_line(
            ui,
            rect.with_max_x(line.min_rect().left() - theme::PADDING),
            text,
            theme::body(),
            theme::TEXT,
        );
        action
    }
}

/// What a card has a picture of.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Effect(&'a Preset),
    Fault(&'a str),
    Nothing,
}

pub fn card(
    ui: &mut Ui,
    context: &mut DialogContext,
    title: &str,
    shown: Shown<'_>,
    width: f32,
    selected: bool,
) -> Response {
    let picture_size = vec2(width - 12.0, (width - 12.0) * THUMBNAIL_SIZE[1] as f32 / THUMBNAIL_SIZE[0] as f32).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, picture_size.y + 34.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, selected, title));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    widgets::paint_state(ui, &response, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
    let frame = Rect::from_min_size(rect.min + vec2(6.0, 6.0), picture_size);
    ui.painter().rect_filled(frame, theme::RADIUS, theme::GROUND);
    let picture = match shown {
        Shown::Effect(preset) => {
            context.gpu.and_then(|gpu| context.memory.thumbnails.get(ui.ctx(), gpu, preset, response.hovered()))
        }
        Shown::Fault(why) => Some(Err(why.to_owned())),
        Shown::Nothing => None,
    };
    match picture {
        Some(Ok(picture)) => egui::Image::new(&picture).corner_radius(theme::RADIUS).paint_at(ui, frame),
        Some(Err(why)) => {
            ui.painter().text(frame.center(), Align2::CENTER_CENTER, icons::WARNING, theme::heading(), theme::WARNING);
            response.clone().on_hover_text(why);
        }
        None => {
            _ = ui.painter().text(
                frame.center(),
                Align2::CENTER_CENTER,
                icons::EFFECT,
                theme::heading(),
                theme::LINE_STRONG,
            )
        }
    }
    if selected {
        ui.painter().rect_stroke(frame, theme::RADIUS, Stroke::new(1.0, theme::ACCENT), StrokeKind::Outside);
    }
    let caption = rect.shrink2(vec2(theme::GAP, 0.0)).with_min_y(frame.bottom());
    widgets::paint_line(ui, caption, title, theme::body(), theme::TEXT_STRONG);
    response
}

impl Dialog for Library {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        let size = (ctx.content_rect().size() - vec2(120.0, 150.0)).clamp(vec2(280.0, 120.0), vec2(1320.0, 800.0));
        let mut action = None;
        let mut chosen = None;
        window(ctx, "Presets", size.x, Place::Middle, |ui| {
            let rect = widgets::full_row(ui, size.y);
            let body = rect.with_max_y(rect.bottom() - FOOTER);
            let searched = self
                .sidebar(&mut ui.new_child(
                    UiBuilder::new().id_salt("categories").max_rect(body.with_max_x(body.left() + SIDEBAR)),
                ));
            let listed = self.listed();
            if searched {
                (self.selected, self.has_changed) = (listed.first().map(|preset| preset.id), true);
            }
            let mut cards = ui.new_child(
                UiBuilder::new().id_salt("cards").max_rect(body.with_min_x(body.left() + SIDEBAR + theme::GAP)),
            );
            let area = ScrollArea::vertical().id_salt((&self.category, self.query.is_empty())).auto_shrink(false);
            action = area.show(&mut cards, |ui| self.grid(ui, context, &listed)).inner;
            chosen = listed.into_iter().find(|preset| Some(preset.id) == self.selected);
            action = Self::footer(ui, rect.with_min_y(rect.bottom() - 26.0), chosen.as_ref()).or(action);
        });
        let pressed = |key| ctx.input(|input| input.key_pressed(key));
        let by_key = (pressed(Key::Enter) && chosen.is_some()).then_some(Choice::Open);
        let action = action.or(by_key).or(pressed(Key::Escape).then_some(Choice::Close));
        match action {
            Some(Choice::Open) => Outcome::Closed(chosen.map(Action::OpenPreset)),
            Some(Choice::Add) => Outcome::Closed(chosen.map(Action::AddPreset)),
            Some(Choice::Variant) => Outcome::Closed(chosen.map(Action::VariantOfPreset)),
            Some(Choice::Close) => Outcome::Closed(None),
            None => Outcome::Open(None),
        }
    }

    fn hides_viewport(&self) -> bool {
        true
    }
}
