//! The controls that lie along the top of the viewport.

use egui::{Align, Frame, Layout, Popup, PopupCloseBehavior, Rect, RectAlign, Response, Sense, Ui, UiBuilder, vec2};
use motefx_effect::model::{Camera, Projection};
use motefx_effect::{Color, Effect, IntoComponents};
use motefx_render::ViewMode;

use super::{Tool, Viewport};
use crate::commands::Command;
use crate::language::tr;
use crate::preview::{Detail, PathShape, Processor, TestPath};
use crate::requests::Requests;
use crate::tab::Editing;
use crate::widgets::{
    NumberField, color_picker, command_button, command_item, divider, dropdown, icon_button, icon_toggle, menu_item,
};
use crate::{icons, theme};

/// Narrower than this, the choices of view are folded into icons.
const ROOMY: f32 = 608.0;
/// Narrower than this, the tools go on a line of their own.
pub const ONE_LINE: f32 = 374.0;
const MENU_WIDTH: f32 = 200.0;

const PROJECTIONS: [(Projection, &str); 3] =
    [(Projection::Perspective, "Perspective"), (Projection::Orthographic, "Orthographic"), (Projection::Flat, "2D")];

/// A row of controls on a plate that takes the pointer from the view behind it.
pub(super) fn plate(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.scope_builder(UiBuilder::new().sense(Sense::CLICK | Sense::DRAG), |ui| {
        Frame::NONE.fill(theme::OVERLAY).corner_radius(theme::POPUP_RADIUS).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            contents(ui);
        });
    });
}

/// A menu that stays open while its switches are tried.
fn panel(button: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::menu(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .align(RectAlign::BOTTOM_END)
        .gap(6.0)
        .width(MENU_WIDTH)
        .show(contents);
}

/// A line of a menu with a field at its right.
fn field_line(ui: &mut Ui, label: &str, field: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_min_height(theme::ROW);
        ui.add_space(theme::ROW);
        ui.label(egui::RichText::new(tr(label)).color(theme::TEXT_STRONG));
        ui.with_layout(Layout::right_to_left(Align::Center), field);
    });
}

impl Viewport {
    /// Returns the name of the edit that it made, if any.
    pub(super) fn toolbar(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        camera: &mut Camera,
        editing: &mut Editing,
    ) -> Option<&'static str> {
        let strip = Rect::from_min_size(
            rect.min + vec2(theme::GAP, theme::GAP),
            vec2(rect.width() - 2.0 * theme::GAP, theme::HEADER),
        );
        let tools = strip.translate(vec2(0.0, if rect.width() < ONE_LINE { theme::HEADER + 4.0 } else { 0.0 }));
        let side = |ui: &mut Ui, salt, strip, layout| {
            ui.new_child(UiBuilder::new().id_salt(salt).max_rect(strip).layout(layout))
        };
        plate(&mut side(ui, "tools", tools, Layout::left_to_right(Align::Center)), |ui| {
            self.tools(ui, editing.requests)
        });
        let mut edit = None;
        plate(&mut side(ui, "view", strip, Layout::right_to_left(Align::Center)), |ui| {
            command_button(ui, icons::FRAME, Command::FrameAll, false, editing.requests);
            Popup::menu(&icon_button(ui, icons::CAMERA, "Camera"))
                .gap(6.0)
                .show(|ui| edit = camera_menu(ui, camera, editing));
            let moves = editing.playback.inputs.path.moves();
            panel(&icon_toggle(ui, icons::SWING, "Swing along a test path", moves), |ui| {
                path_menu(ui, &mut editing.playback.inputs.path)
            });
            panel(&icon_button(ui, icons::SCENE, "Scene"), |ui| edit = self.scene_menu(ui, editing));
            let detail = &mut editing.playback.inputs.detail;
            let is_reduced = detail.quality < 1.0 || detail.distance > 0.0;
            panel(&icon_toggle(ui, icons::DETAIL, "Try levels of detail", is_reduced), |ui| detail_menu(ui, detail));
            self.processor_menu(ui, editing.stats.on_gpu);
            divider(ui);
            self.view_choices(ui, camera, rect.width() >= ROOMY, editing.requests);
        });
        edit
    }

    fn tools(&mut self, ui: &mut Ui, requests: &mut Requests) {
        for (tool, icon, command) in Tool::ALL {
            command_button(ui, icon, command, self.settings.gizmos && self.settings.tool == tool, requests);
        }
        divider(ui);
        let snap = icon_toggle(ui, icons::SNAP, "Snap to 0.1 m and 15°", self.settings.snap);
        self.settings.snap ^= snap.on_hover_text(tr("Hold Ctrl while dragging to do the opposite.")).clicked();
        command_button(ui, icons::GIZMOS, Command::ToggleGizmos, self.settings.gizmos, requests);
    }

    fn view_choices(&mut self, ui: &mut Ui, camera: &mut Camera, roomy: bool, requests: &mut Requests) {
        let mut chooser = |label, icon, shown| {
            if roomy { dropdown(ui, label, tr(shown), 120.0) } else { icon_button(ui, icon, label) }
        };
        Popup::menu(&chooser("View mode", icons::VISIBLE, self.mode.label())).gap(6.0).show(|ui| {
            for &mode in ViewMode::ALL {
                if menu_item(ui, mode.label(), "", self.mode == mode).clicked() {
                    self.mode = mode;
                }
            }
        });
        let shown =
            PROJECTIONS.iter().find(|(projection, _)| *projection == camera.projection).map_or("", |(_, name)| name);
        Popup::menu(&chooser("View projection", icons::PROJECTION, shown)).gap(6.0).show(|ui| {
            for (projection, name) in PROJECTIONS {
                if menu_item(ui, name, "", camera.projection == projection).clicked() {
                    camera.projection = projection;
                }
            }
            ui.separator();
            for command in [Command::ViewFront, Command::ViewSide, Command::ViewTop] {
                command_item(ui, command, command.label(), false, requests);
            }
        });
    }

    /// The button is lit while the GPU simulates.
    fn processor_menu(&mut self, ui: &mut Ui, on_gpu: bool) {
        let button = icon_toggle(ui, icons::PROCESSOR, "Simulator", on_gpu);
        let button = button.on_hover_text(if on_gpu { "Simulating on the GPU." } else { "Simulating on the CPU." });
        Popup::menu(&button).gap(6.0).show(|ui| {
            for (processor, name, meaning) in Processor::ALL {
                if menu_item(ui, name, "", self.settings.processor == processor).on_hover_text(tr(meaning)).clicked() {
                    self.settings.processor = processor;
                }
            }
        });
    }

    /// The floor and the background colour are saved in the effect. The rest are the editor's own.
    fn scene_menu(&mut self, ui: &mut Ui, editing: &mut Editing) -> Option<&'static str> {
        let (Effect { display, backdrop, .. }, mut edit) = (&mut **editing.effect, None);
        command_item(ui, Command::ToggleGrid, Command::ToggleGrid.label(), self.settings.grid, editing.requests);
        if menu_item(ui, "Floor", "", display.floor).clicked() {
            display.floor = !display.floor;
            edit = Some("Change floor");
        }
        self.settings.figure ^= menu_item(ui, "Figure for scale", "", self.settings.figure).clicked();
        ui.separator();
        Frame::NONE.inner_margin(6).show(ui, |ui| {
            ui.weak(tr("Background colour"));
            let mut color = display.background.into_components();
            if color_picker(ui, &mut color) {
                (display.background, edit) = (Color::from_components(color), Some("Change background"));
                backdrop.sky = Default::default();
            }
        });
        edit
    }
}

fn camera_menu(ui: &mut Ui, camera: &mut Camera, editing: &mut Editing) -> Option<&'static str> {
    command_item(ui, Command::SaveCamera, Command::SaveCamera.label(), false, editing.requests);
    let saved = &mut editing.effect.camera;
    ui.add_enabled_ui(saved.is_some(), |ui| {
        if menu_item(ui, "Go to the saved view", "", false).clicked() {
            camera.clone_from(saved.as_ref()?);
        }
        menu_item(ui, "Forget the saved view", "", false).clicked().then(|| saved.take()).map(|_| "Forget view")
    })
    .inner
}

fn detail_menu(ui: &mut Ui, detail: &mut Detail) {
    for (name, quality) in [("High quality", 1.0), ("Medium quality", 0.5), ("Low quality", 0.0)] {
        if menu_item(ui, name, "", detail.quality == quality).clicked() {
            detail.quality = quality;
        }
    }
    field_line(ui, "Quality", |ui| {
        drop(ui.add(NumberField::new(&mut detail.quality, "Quality").limit(0.0, 1.0).slider(0.0, 1.0).width(72.0)))
    });
    ui.separator();
    let distance = if detail.distance > 0.0 { format!("{:.1} m", detail.distance) } else { String::new() };
    let follow = menu_item(ui, "By the camera's distance", &distance, detail.by_distance);
    detail.by_distance ^= follow.on_hover_text(tr("Switch this off to see the effect as it plays close up.")).clicked();
}

fn path_menu(ui: &mut Ui, path: &mut TestPath) {
    for (shape, name) in PathShape::ALL {
        if menu_item(ui, name, "", path.shape == shape).clicked() {
            path.shape = shape;
        }
    }
    ui.separator();
    for (label, value, unit) in [("Reach", &mut path.reach, "m"), ("Lap time", &mut path.lap, "s")] {
        field_line(ui, label, |ui| {
            drop(ui.add(NumberField::new(value, label).unit(unit).limit(0.1, 1000.0).slider(0.0, 10.0).width(72.0)))
        });
    }
}
