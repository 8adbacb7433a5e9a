//! One file of a project, with its picture.

use eframe::egui_wgpu::RenderState;
use egui::{Align2, Color32, Id, Rect, Response, Stroke, StrokeKind, TextureHandle, Ui, vec2};
use motefx_assets::{FileKind, Loader, Project, ProjectFile};
use motefx_effect::Asset;

use super::listing::last_name;
use crate::thumbnails::{EffectThumbnails, Subject, TextureThumbnails};
use crate::{icons, theme, widgets};

/// The room under the picture, for the name and a line.
pub const CAPTION: f32 = 38.0;
pub const MARGIN: f32 = 5.0;

/// What draws the cards' pictures.
pub struct Pictures<'a> {
    pub gpu: Option<&'a RenderState>,
    pub effects: &'a mut EffectThumbnails,
    pub textures: &'a mut TextureThumbnails,
    pub loader: &'a Loader,
}

impl Pictures<'_> {
    fn of(
        &mut self,
        ui: &Ui,
        project: &Project,
        file: &ProjectFile,
        plays: bool,
    ) -> Option<Result<TextureHandle, String>> {
        let subject = match file.kind {
            FileKind::Texture => {
                let asset = Asset::File(file.path.to_string_lossy().into_owned());
                return self.textures.get(ui.ctx(), self.loader, &asset).transpose();
            }
            FileKind::Mesh => Subject::Mesh as fn(_) -> _,
            kind if kind.is_effect() => Subject::File,
            _ => return None,
        };
        let id = Id::unique((&file.path, project.version_of(file)));
        self.effects.get_with(ui.ctx(), self.gpu?, id, plays, || subject(file.path.clone()))
    }
}

fn icon(kind: FileKind) -> &'static str {
    match kind {
        FileKind::Part => icons::PART,
        FileKind::Texture => icons::IMAGE,
        FileKind::Mesh => icons::MESH,
        FileKind::Sound => icons::SOUND,
        FileKind::Other => icons::FILE,
        FileKind::Effect | FileKind::Material => icons::EFFECT,
    }
}

pub fn paint(
    ui: &Ui,
    card: &Response,
    project: &Project,
    (file, note): &(ProjectFile, String),
    selected: bool,
    pictures: &mut Pictures,
) {
    widgets::paint_state(ui, card, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
    let frame = card.rect.shrink(MARGIN).with_max_y(card.rect.bottom() - CAPTION);
    let painter = ui.painter();
    painter.rect_filled(frame, theme::RADIUS, theme::GROUND);
    let plays = card.hovered() && ui.ctx().dragged_id().is_none();
    match ui.is_rect_visible(frame).then(|| pictures.of(ui, project, file, plays)).flatten() {
        Some(Ok(picture)) if file.kind == FileKind::Texture => {
            let size = picture.resolution_vec2();
            let place =
                Rect::from_center_size(frame.center(), size * ((frame.size() - vec2(8.0, 8.0)) / size).min_elem());
            // Dark smoke would not show on the ground alone.
            widgets::paint_chequers(painter, place, 8.0);
            egui::Image::new(&picture).paint_at(ui, place);
        }
        Some(Ok(picture)) => egui::Image::new(&picture).corner_radius(theme::RADIUS).paint_at(ui, frame),
        Some(Err(why)) => {
            painter.text(frame.center(), Align2::CENTER_CENTER, icons::WARNING, theme::heading(), theme::WARNING);
            card.clone().on_hover_text(why);
        }
        None => {
            let font = egui::FontId::proportional(26.0);
            painter.text(frame.center(), Align2::CENTER_CENTER, icon(file.kind), font, theme::LINE_STRONG);
        }
    }
    if file.is_variant() {
        let corner = frame.right_top() + vec2(-12.0, 12.0);
        painter.circle_filled(corner, 9.0, theme::OVERLAY);
        painter.text(corner, Align2::CENTER_CENTER, icons::VARIANT, theme::body(), theme::OVERRIDE);
    }
    if selected {
        painter.rect_stroke(frame, theme::RADIUS, Stroke::new(1.0, theme::ACCENT), StrokeKind::Outside);
    }
    let name = last_name(&file.name);
    let name = name.rsplit_once('.').filter(|_| file.kind.is_effect()).map_or(name, |(stem, _)| stem);
    let line = |top: f32| {
        Rect::from_x_y_ranges(frame.x_range().shrink(1.0), frame.bottom() + top..=frame.bottom() + top + 16.0)
    };
    widgets::paint_line(ui, line(3.0), name, theme::body(), theme::TEXT_STRONG);
    widgets::paint_line(ui, line(18.0), note, theme::small(), if selected { theme::TEXT } else { theme::TEXT_WEAK });
}
