//! The viewport: the effect's picture, the camera, and the controls that lie over them.

mod followers;
mod forces;
mod gizmo;
mod handles;
mod legend;
mod lens;
mod motion;
mod navigation;
mod overlay;
mod picture;
mod settings;
mod shapes;
mod sketch;
mod status;
mod toolbar;

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::emath::GuiRounding;
use egui::{Color32, Context, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use glam::Vec3;
use motefx_effect::Effect;
use motefx_effect::model::{Camera, Projection};
use motefx_render::ViewMode;

use self::lens::Lens;
use self::navigation::COMPASS_RADIUS;
use self::overlay::Overlay;
use self::picture::{Picture, Request};
pub use self::settings::{Tool, ViewSettings};
use crate::commands::Command;
use crate::preview::{Preview, Speck};
use crate::tab::Editing;
use crate::{notices, theme};

/// The yaw and pitch that an effect with no saved view is first seen from.
const FIRST_ANGLES: [f32; 2] = [30.0, 15.0];

pub struct Viewport {
    pub settings: ViewSettings,
    pub mode: ViewMode,
    /// The picture, or why there can be none.
    picture: Result<Picture, String>,
    overlay: Overlay,
    wants_framing: bool,
    /// The background image that the picture has been given.
    background: Option<PathBuf>,
    /// Whether the last press came while a pop-up was open, and so only closes that.
    dismissing: bool,
}

impl Viewport {
    pub fn new(gpu: Option<&RenderState>) -> Self {
        let no_adapter = || "There is no graphics adapter to draw with. Run `motefx info` to see why.".to_owned();
        Self {
            settings: ViewSettings::default(),
            mode: ViewMode::Shaded,
            picture: gpu.ok_or_else(no_adapter).and_then(|gpu| Picture::new(gpu).map_err(|error| error.to_string())),
            overlay: Overlay::default(),
            wants_framing: false,
            background: None,
            dismissing: false,
        }
    }

    /// How many times the effect has been drawn.
    pub fn renders(&self) -> u64 {
        self.picture.as_ref().map_or(0, |picture| picture.renders)
    }

    /// Whether a command of the viewport's is switched on, for a menu's tick.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::ToggleGrid => self.settings.grid,
            Command::ToggleGizmos => self.settings.gizmos,
            _ => Tool::of(command) == Some(self.settings.tool),
        }
    }

    /// Carries out a command, if it is the viewport's. Returns the name of the edit, if it made one.
    pub fn run(&mut self, command: Command, effect: &mut Effect, preview: &mut Preview) -> Option<&'static str> {
        if let Some(tool) = Tool::of(command) {
            (self.settings.tool, self.settings.gizmos) = (tool, true);
        }
        match (command, &mut preview.camera) {
            (Command::FrameAll, _) => self.wants_framing = true,
            (Command::ToggleGrid, _) => self.settings.grid = !self.settings.grid,
            (Command::ToggleGizmos, _) => self.settings.gizmos = !self.settings.gizmos,
            (Command::ViewSide, Some(camera)) => navigation::look_from(camera, 0),
            (Command::ViewTop, Some(camera)) => navigation::look_from(camera, 1),
            (Command::ViewFront, Some(camera)) => navigation::look_from(camera, 2),
            (Command::ToggleProjection, Some(Camera { projection, .. })) => {
                *projection = if *projection == Projection::Perspective {
                    Projection::Orthographic
                } else {
                    Projection::Perspective
                };
            }
            (Command::SaveCamera, Some(camera)) => {
                effect.camera = Some(navigation::rounded(camera));
                return Some("Save view");
            }
            _ => {}
        }
        None
    }

    /// Fills `ui`. Returns the name of the edit that it made to `effect`, if any.
    pub fn ui(&mut self, ui: &mut Ui, Editing { effect, selection, preview }: Editing) -> Option<&'static str> {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        if rect.size().min_elem() < 2.0 {
            return None;
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("viewport").max_rect(rect));
        ui.shrink_clip_rect(rect);
        let view = ui.interact(rect, ui.make_persistent_id("view"), Sense::CLICK | Sense::DRAG);
        view.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));

        let mut camera = self.camera(effect, preview, rect);
        let pixels_per_point = ui.pixels_per_point();
        let lens_of = |camera: &Camera| Lens::new(camera, rect, pixels_per_point);
        navigation::navigate(ui, &view, &lens_of(&camera), &mut camera);
        let lens = lens_of(&camera);
        let drawn_with = (camera.clone(), self.settings.clone(), self.mode, preview.swing());
        let fault = self.paint_picture(ui, &lens, &camera, effect, preview).err();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.dismissing = egui::Popup::is_any_open(ui.ctx());
        }
        if let Some(pointer) = view.interact_pointer_pos().filter(|_| view.clicked() && !self.dismissing) {
            preview.draw_data(&lens.viewpoint.sort_view());
            overlay::choose(ui, overlay::emitter_at(&lens, pointer, preview), selection);
        }

        let editing = &mut Editing { effect, selection, preview };
        let mut edit = self.settings.gizmos.then(|| self.overlay.ui(ui, &lens, &self.settings, editing)).flatten();
        if rect.height() > 4.0 * COMPASS_RADIUS && rect.width() >= toolbar::ONE_LINE {
            let inset = COMPASS_RADIUS + theme::GAP;
            navigation::compass(ui, rect.right_top() + vec2(-inset, inset + theme::HEADER + 4.0), &lens, &mut camera);
        }
        edit = self.toolbar(ui, rect, &mut camera, editing).or(edit);
        if self.mode == ViewMode::Overdraw {
            legend::overdraw(ui, rect);
        }
        status::ui(ui, rect, preview, fault);
        if edit.is_some() || drawn_with != (camera.clone(), self.settings.clone(), self.mode, preview.swing()) {
            ui.ctx().request_repaint();
        }
        preview.camera = Some(camera);
        edit
    }

    /// The document's camera: at first its saved view, or one that frames it.
    fn camera(&mut self, effect: &Effect, preview: &Preview, rect: Rect) -> Camera {
        let known = preview.camera.as_ref().or(effect.camera.as_ref()).cloned();
        let wants_framing = std::mem::take(&mut self.wants_framing) || known.is_none();
        let camera = known.unwrap_or_else(|| {
            let mut camera = Camera::default();
            [camera.yaw, camera.pitch] = FIRST_ANGLES;
            camera
        });
        if !wants_framing {
            return camera;
        }
        let mut specks = preview.survey();
        if specks.is_empty() {
            // Room for the first emitter that is added.
            specks.push(Speck { emitter: 0, position: Vec3::Y, radius: 1.5 });
        }
        navigation::framing(&camera, &Lens::new(&camera, rect, 1.0), &specks)
    }

    fn paint_picture(
        &mut self,
        ui: &Ui,
        lens: &Lens,
        camera: &Camera,
        effect: &Effect,
        preview: &mut Preview,
    ) -> Result<(), String> {
        ui.painter().rect_filled(lens.rect, 0, theme::GROUND);
        self.follow_background(ui.ctx());
        if preview.set_processor(self.settings.processor, self.picture.as_ref().ok().map(|picture| &picture.simulator))
        {
            ui.ctx().request_repaint();
        }
        let request = Request {
            revision: preview.revision(),
            size: lens.viewpoint.size,
            camera: camera.clone(),
            display: effect.display.clone(),
            mode: self.mode,
            grid: self.settings.grid,
            figure: self.settings.figure,
        };
        let picture = self.picture.as_mut().map_err(|reason| reason.clone())?;
        let texture = picture.texture(request, lens, preview).map_err(|error| error.to_string())?;
        ui.painter().image(texture, lens.rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        picture.warning().or_else(|| preview.fallback()).map_or(Ok(()), Err)
    }

    fn follow_background(&mut self, ctx: &Context) {
        let (Ok(picture), true) = (&mut self.picture, self.background != self.settings.background) else { return };
        let file = self.settings.background.as_deref().map(motefx_assets::read_file).transpose();
        match file.and_then(|file| picture.set_background(file.as_deref()).map_err(|error| error.to_string())) {
            Ok(()) => self.background.clone_from(&self.settings.background),
            Err(cause) => {
                let path =
                    std::mem::replace(&mut self.settings.background, self.background.clone()).unwrap_or_default();
                notices::error(ctx, format!("{} cannot be the background: {cause}", path.display()));
            }
        }
    }
}
