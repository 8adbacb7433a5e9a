//! The controls at the bottom right of the viewport: the sky, the models and their bones, and reviews.

use egui::{Align, Layout, Popup, PopupCloseBehavior, Rect, RectAlign, Response, ScrollArea, Ui, UiBuilder, vec2};
use motefx_bake::Backdrop;
use motefx_effect::model::{BackdropModel, Item, Sky};
use motefx_effect::{Asset, Effect};

use super::Viewport;
use super::toolbar::plate;
use crate::commands::Command;
use crate::edits::backdrop::{name_of, set_animation};
use crate::language::tr;
use crate::requests::Requests;
use crate::tab::Tab;
use crate::widgets::{self, command_button, command_item, divider, icon_toggle, menu_item, name_item};
use crate::{icons, theme};

const MENU_WIDTH: f32 = 250.0;
/// A viewport that is any smaller leaves these to the menus.
const LEAST_ROOM: egui::Vec2 = vec2(240.0, 150.0);

fn above(button: &Response) -> Popup<'_> {
    Popup::menu(button).align(RectAlign::TOP_END).gap(6.0).width(MENU_WIDTH)
}

impl Viewport {
    pub(super) fn backdrop_bar(&mut self, ui: &mut Ui, rect: Rect, tab: &mut Tab, requests: &mut Requests) {
        if rect.width() < LEAST_ROOM.x || rect.height() < LEAST_ROOM.y {
            return;
        }
        let strip = rect.shrink(theme::GAP);
        let strip = UiBuilder::new().id_salt("backdrop").max_rect(strip.with_min_y(strip.bottom() - theme::HEADER));
        plate(&mut ui.new_child(strip.layout(Layout::right_to_left(Align::Center))), |ui| {
            let before = (tab.preview.review.against, tab.preview.review.wipe);
            let review = icon_toggle(ui, icons::REVIEW, "Compare", before.0.is_some());
            above(&review).show(|ui| self.review_menu(ui, tab, requests));
            Self::review_buttons(ui, &mut tab.preview.review, requests);
            if before != (tab.preview.review.against, tab.preview.review.wipe) {
                ui.ctx().request_repaint();
            }
            divider(ui);

            let effect = &mut tab.document.effect;
            let (sky, has_image) = (effect.backdrop.sky, effect.backdrop.image != Asset::None);
            let image = icon_toggle(ui, icons::IMAGE, "Image behind the effect", sky == Sky::Image);
            if image.clicked() && !has_image && sky != Sky::Image {
                requests.command(Command::BackgroundImage);
            }
            let mut edit = (image.clicked() && (has_image || sky == Sky::Image)).then(|| {
                effect.backdrop.sky = if sky == Sky::Image { Sky::Color } else { Sky::Image };
                "Change background"
            });
            command_button(ui, icons::DAY, Command::DaySky, sky == Sky::Day, requests);
            command_button(ui, icons::NIGHT, Command::NightSky, sky == Sky::Night, requests);
            let models = icon_toggle(ui, icons::FIGURE, "Characters and levels", !effect.backdrop.models.is_empty());
            let loaded = tab.preview.compiled.staged.as_ref().map(|staged| &*staged.backdrop);
            above(&models).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                // With no least height it would keep to the size that it opened at, and hide what is added.
                let height = (ui.ctx().content_rect().height() * 0.6).max(80.0);
                let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
                edit = area.show(ui, |ui| models_menu(ui, effect, loaded, requests)).inner;
            });
            edit.into_iter().for_each(|label| tab.document.describe(label));
        });
    }
}

/// A heading with a button that removes what it names. Returns whether that was clicked.
fn heading(ui: &mut Ui, id: (&str, usize), name: &str) -> bool {
    let rect = widgets::full_row(ui, theme::ROW);
    let text = rect.with_min_x(rect.left() + theme::GAP).with_max_x(rect.right() - theme::ROW);
    widgets::paint_line(ui, text, name, theme::body(), theme::ACCENT);
    let mut line = widgets::line_in(ui, ui.scope_id().with(id), rect, true);
    widgets::icon_button(&mut line, icons::DELETE, &tr!("Remove {name}", name)).clicked()
}

/// A line of a menu that flips `on`. Returns whether it did.
fn switch(ui: &mut Ui, label: &str, hint: &str, on: &mut bool) -> bool {
    let clicked = menu_item(ui, label, "", *on).on_hover_text(tr(hint)).clicked();
    *on ^= clicked;
    clicked
}

/// Returns the name of the edit that it made, if any.
fn models_menu(
    ui: &mut Ui,
    effect: &mut Effect,
    loaded: Option<&Backdrop>,
    requests: &mut Requests,
) -> Option<&'static str> {
    let (mut edit, mut removed) = (None, None);
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, model) in effect.backdrop.models.iter_mut().enumerate() {
        removed = heading(ui, ("model", index), &name_of(&model.file)).then_some(index).or(removed);
        let animations = loaded.and_then(|own| own.model(index)).map_or(&[][..], |own| &own.animations);
        edit = ui.push_id(index, |ui| model_lines(ui, model, animations)).inner.or(edit);
        ui.separator();
    }
    if let Some(index) = removed {
        effect.backdrop.models.remove(index);
        if effect.backdrop.models.is_empty() {
            effect.backdrop.attachments.clear();
        }
        return Some("Remove model");
    }
    for index in 0..effect.backdrop.attachments.len() {
        let own = &effect.backdrop.attachments[index];
        let carried = own.item.0.map_or(tr("The effect"), |id| effect.item(id).map_or(tr("Nothing"), Item::name));
        if heading(ui, ("attachment", index), &tr!("{carried} on {bone}", carried, bone = own.bone)) {
            effect.backdrop.attachments.remove(index);
            return Some("Detach from a bone");
        }
        let (hint, turn) = ("Otherwise it only moves with the bone.", &mut effect.backdrop.attachments[index].turn);
        let flipped = ui.push_id(("turn", index), |ui| switch(ui, "Turn with the bone", hint, turn)).inner;
        edit = flipped.then_some("Change attachment").or(edit);
        ui.separator();
    }
    let with_models = [Command::AttachEffect, Command::AttachSelection, Command::EmitFromSkin, Command::EffectSettings];
    let with_models = with_models.into_iter().filter(|_| !effect.backdrop.models.is_empty());
    for command in with_models.chain([Command::AddMannequin, Command::AddModel, Command::AddLevel]) {
        command_item(ui, command, command.label(), false, requests);
        // The mannequin's animations then show here, to choose from.
        if requests.asks_for(command) && command != Command::AddMannequin {
            ui.close();
        }
    }
    edit
}

fn model_lines(
    ui: &mut Ui,
    model: &mut BackdropModel,
    animations: &[motefx_assets::Animation],
) -> Option<&'static str> {
    let mut edit = None;
    for (index, animation) in animations.iter().enumerate().take(1000) {
        let (is_on, length) = (model.animation == animation.name, format!("{:.1} s", animation.length));
        if ui.push_id(index, |ui| name_item(ui, &animation.name, &length, is_on)).inner.clicked() {
            set_animation(model, if is_on { "" } else { &animation.name });
            edit = Some("Change animation");
        }
    }
    let hint = "Otherwise it plays once in each cycle of the effect.";
    if !animations.is_empty() && switch(ui, "Repeat the animation", hint, &mut model.repeat) {
        edit = Some("Change animation");
    }
    let hint = "Particles hit it in place of their floor, and in place of the game's colliders.";
    if switch(ui, "Floor and collider", hint, &mut model.solid) {
        (model.gives_points, edit) = (!model.solid, Some("Change model"));
    }
    edit
}
