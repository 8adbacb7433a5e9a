//! The viewport: the effect's picture, the camera, and the controls that lie over them.

mod backdrop;
mod builder;
mod drag;
mod followers;
mod forces;
mod frames;
mod gizmo;
mod grab;
mod grids;
mod handles;
mod legend;
mod navigation;
mod overlay;
mod picture;
mod projector;
mod queries;
mod review;
mod settings;
mod shapes;
mod splines;
mod status;
mod toolbar;

use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use egui::emath::GuiRounding;
use egui::{Context, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use glam::Vec3;
use motefx_effect::model::{Camera, Projection};
use motefx_render::{Scene, ViewMode};

use self::navigation::COMPASS_RADIUS;
pub use self::navigation::camera_to_save;
use self::overlay::{Overlay, Shown};
use self::picture::PictureTexture;
use self::projector::Projector;
use self::queries::{Queries, Query};
pub use self::review::OtherTab;
pub use self::settings::{Tool, ViewSettings};
pub use self::splines::remove_selected as remove_selected_point;
use self::status::Status;
use crate::commands::Command;
use crate::language::tr;
use crate::preview::{Arrived, Detail, Other, ParticleSample, PictureSettings, Preview, TestPath, Wanted, Worker};
use crate::requests::Requests;
use crate::tab::{Editing, Tab};
use crate::theme;

/// The yaw and pitch that an effect with no saved view is first seen from.
const FIRST_ANGLES: [f32; 2] = [30.0, 15.0];

pub struct Viewport {
    pub settings: ViewSettings,
    /// Those that the tab on show can be compared with.
    pub other_tabs: Vec<OtherTab>,
    mode: ViewMode,
    worker: Worker,
    texture: Option<PictureTexture>,
    /// For the other pictures of a review.
    other_textures: Vec<PictureTexture>,
    overlay: Overlay,
    queries: Queries,
    status: Status,
    /// Whether the last press came while a pop-up was open, and so only closes that.
    dismissing: bool,
}

/// What the toolbar can change of the preview's inputs.
fn tried(tab: &Tab) -> (TestPath, Detail) {
    (tab.preview.playback.inputs.path, tab.preview.playback.inputs.detail)
}

impl Viewport {
    /// A frame waits as long as `picture_wait` for its picture.
    pub fn new(ctx: &Context, gpu: Option<&RenderState>, settings: ViewSettings, picture_wait: Duration) -> Self {
        Self {
            settings,
            other_tabs: Vec::new(),
            mode: ViewMode::Shaded,
            worker: Worker::start(ctx, gpu.map(|gpu| (gpu.device.clone(), gpu.queue.clone())), picture_wait),
            texture: gpu.map(PictureTexture::new),
            other_textures: Vec::new(),
            overlay: Overlay::default(),
            queries: Queries::default(),
            status: Status::default(),
            dismissing: false,
        }
    }

    /// How many pictures of effects it has shown.
    pub fn pictures(&self) -> u64 {
        self.texture.as_ref().map_or(0, |texture| texture.pictures)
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
    pub fn run(&mut self, command: Command, tab: &mut Tab) -> Option<&'static str> {
        if let Some(tool) = Tool::of(command) {
            (self.settings.tool, self.settings.gizmos) = (tool, true);
        }
        self.run_review(command, tab);
        match (command, &mut tab.preview.camera) {
            (Command::FrameAll, _) => self.queries.ask(tab.id, Query::Frame),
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
                tab.document.effect.camera = Some(camera_to_save(camera));
                return Some("Save view");
            }
            _ => {}
        }
        None
    }

    /// Fills `ui`, and brings the tab's preview up to date. Call it after the other panels that edit.
    pub fn ui(&mut self, ui: &mut Ui, tab: &mut Tab, requests: &mut Requests) {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        tab.preview.follow_saved_camera(&tab.document.effect);
        if rect.size().min_elem() < 2.0 {
            self.update_preview(ui.ctx(), tab, None, Vec::new());
            return;
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("viewport").max_rect(rect));
        ui.shrink_clip_rect(rect);
        ui.painter().rect_filled(rect, 0, theme::GROUND);
        let view = ui.interact(rect, ui.make_persistent_id("view"), Sense::CLICK | Sense::DRAG);
        view.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Viewport")));

        // A document is first seen through its saved view, or else one that frames it.
        let known = tab.preview.camera.as_ref().or(tab.document.effect.camera.as_ref()).cloned();
        let mut is_framed = known.is_some();
        let mut camera = known.unwrap_or_else(|| {
            self.queries.ask(tab.id, Query::Frame);
            let mut camera = Camera::default();
            [camera.yaw, camera.pitch] = FIRST_ANGLES;
            if tab.document.effect.is_flat() {
                camera.projection = Projection::Flat;
            }
            camera
        });
        let pixels_per_point = ui.pixels_per_point();
        let panes = self.panes(ui, rect, tab);
        let projector_of = |camera: &Camera| Projector::new(camera, panes.own, pixels_per_point);
        navigation::navigate(ui, &view, &projector_of(&camera), &mut camera);
        if ui.input(|input| input.pointer.any_pressed()) {
            self.dismissing = egui::Popup::is_any_open(ui.ctx());
        }
        let marked = self.overlay.take_marked(view.interact_pointer_pos());
        if let Some(pointer) = view.interact_pointer_pos().filter(|_| view.clicked() && !self.dismissing) {
            if let Some(seed) = panes.seed_at(pointer, tab.document.effect.seed) {
                (tab.document.effect.seed, tab.preview.review.against) = (seed, None);
                tab.document.describe("Pick a seed");
                ui.ctx().request_repaint();
            } else if panes.shown().contains(pointer) && marked.is_some() {
                overlay::choose(ui, marked, overlay::is_adding(ui), &mut tab.document.selection);
            } else if panes.shown().contains(pointer) {
                self.queries.ask(tab.id, Query::Pick { pointer, add: overlay::is_adding(ui) });
            }
        }
        // The overlay goes by the picture, which may be older than the camera and the playhead.
        let shown_of = |preview: &Preview, camera: &Camera| Shown {
            projector: projector_of(preview.picture().map_or(camera, |picture| &picture.settings.scene.camera)),
            playback: preview.picture().map_or(&preview.playback, |picture| &picture.playback).clone(),
            program: preview.compiled.program.clone(),
            centres: preview.picture().map(|picture| picture.centres.clone()).unwrap_or_default(),
        };
        let projector = shown_of(&tab.preview, &camera).projector;
        tab.edit(requests, |mut editing| self.overlay.follow_pointer(ui, &projector, &self.settings, &mut editing));

        let drawn_with = (camera.clone(), self.settings.clone(), self.mode, tried(tab));
        let settings = is_framed.then(|| self.picture_settings(ui.ctx(), tab, &camera, projector.viewpoint.size));
        let reviewed = panes.others.iter();
        let arrived = self.update_preview(ui.ctx(), tab, settings, reviewed.map(|pane| pane.other.clone()).collect());
        let shown = shown_of(&tab.preview, &camera);
        match arrived.samples.and_then(|samples| self.queries.answer(samples)) {
            Some((Query::Frame, mut samples)) => {
                if samples.is_empty() {
                    // Room for the first emitter that is added.
                    samples.push(ParticleSample { emitter: 0, position: Vec3::Y, radius: 1.5 });
                }
                (camera, is_framed) = (navigation::framing(&camera, &projector_of(&camera), &samples), true);
                ui.ctx().request_repaint();
            }
            Some((Query::Pick { pointer, add }, mut samples)) => {
                let outline = tab.document.effect.outline().clone();
                samples.retain(|sample| outline.locked_by(sample.emitter, &tab.document.rows).is_none());
                let clicked = overlay::emitter_at(&shown.projector, pointer, &samples);
                overlay::choose(ui, clicked, add, &mut tab.document.selection);
            }
            None => {}
        }
        let picture = tab.preview.picture().and_then(|picture| picture.texture.as_ref().ok());
        if let Some((texture, picture)) = self.texture.as_mut().zip(picture) {
            texture.paint(&ui.painter_at(panes.own), panes.own, picture);
        }
        self.paint_others(ui, &panes, tab);
        let (has_picture, clip) = (tab.preview.picture().is_some(), ui.clip_rect());
        tab.edit(requests, |mut editing| {
            let shows_gizmos = self.settings.gizmos && has_picture && !panes.is_grid();
            ui.shrink_clip_rect(panes.shown());
            let edit = shows_gizmos.then(|| self.overlay.ui(ui, &shown, self.settings.tool, &mut editing)).flatten();
            ui.set_clip_rect(clip);
            edit
        });
        self.review_controls(ui, &panes, view.hover_pos(), tab);
        let projector = Projector::new(&camera, rect, pixels_per_point);
        tab.edit(requests, |mut editing| self.controls(ui, &projector, &mut camera, &mut editing));
        self.backdrop_bar(ui, rect, tab, requests);
        self.status.ui(ui, rect, &tab.preview, arrived.progress);
        if drawn_with != (camera.clone(), self.settings.clone(), self.mode, tried(tab)) {
            ui.ctx().request_repaint();
        }
        tab.preview.camera = is_framed.then_some(camera);
    }

    /// The compass, the toolbar and the legend. Returns the name of the edit that they made, if any.
    fn controls(
        &mut self,
        ui: &mut Ui,
        projector: &Projector,
        camera: &mut Camera,
        editing: &mut Editing,
    ) -> Option<&'static str> {
        let rect = projector.rect;
        if rect.height() > 4.0 * COMPASS_RADIUS && rect.width() >= toolbar::ONE_LINE {
            let inset = COMPASS_RADIUS + theme::GAP;
            navigation::compass(ui, rect.right_top() + vec2(-inset, inset + theme::HEADER + 4.0), projector, camera);
        }
        if self.mode == ViewMode::Overdraw {
            legend::overdraw(ui, rect);
        }
        self.toolbar(ui, rect, camera, editing)
    }

    fn picture_settings(&self, ctx: &Context, tab: &Tab, camera: &Camera, size: [u32; 2]) -> PictureSettings {
        let mut scene = Scene::new(camera.clone(), tab.document.effect.display.clone());
        (scene.mode, scene.grid, scene.figure) = (self.mode, self.settings.grid, self.settings.figure);
        // The display's own scale counts, and the size that the user has chosen for the interface does not.
        scene.pixel_scale = ctx.native_pixels_per_point().unwrap_or(1.0);
        PictureSettings { size, scene }
    }

    fn update_preview(
        &mut self,
        ctx: &Context,
        tab: &mut Tab,
        picture: Option<PictureSettings>,
        others: Vec<Other>,
    ) -> Arrived {
        let wanted = Wanted {
            file: tab.document.path().map(Into::into),
            processor: self.settings.processor,
            picture,
            others,
            sampling: self.queries.sampling(tab.id),
        };
        let arrived = tab.preview.update(ctx, &mut self.worker, &tab.document.snapshot(), wanted);
        // The watcher then hears of the buffers that glTF files name.
        tab.reported.take_if(|_| arrived.loaded);
        arrived
    }
}
