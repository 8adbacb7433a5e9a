//! The rows that choose a texture or a mesh.

use egui::{
    Color32, Popup, PopupCloseBehavior, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};
use motefx_assets::BUILTIN_MESHES;
use motefx_effect::Asset;
use motefx_effect::model::Flipbook;
use motefx_effect::param::{Info, Kind, Param, Record};

use super::FileWanted;
use super::form::Form;
use super::row::Row;
use crate::edits::fields::with_field;
use crate::edits::textures::{grid_in_name, short_name};
use crate::language::tr;
use crate::widgets::{self, sentence_case};
use crate::{icons, theme};

const TILE: Vec2 = vec2(76.0, 88.0);
const COLUMNS: usize = 5;
const SHEET_HEIGHT: f32 = 96.0;

/// The flipbook beside the texture field `info`, if the record has one.
pub fn sheet_of(record: &mut dyn Record, info: &Info) -> Option<Flipbook> {
    if info.kind != Kind::Texture {
        return None;
    }
    let integer = |param: Param<'_>| if let Param::Integer(number) = param { *number } else { 0 };
    with_field(record, "flipbook", |param| {
        let Param::Optional(optional) = param else { return None };
        let group = optional.item(0)?;
        let mut sheet = Flipbook::default();
        [sheet.columns, sheet.rows, sheet.frames] =
            ["columns", "rows", "frames"].map(|name| with_field(group, name, integer).unwrap_or(0));
        Some(sheet)
    })?
}

pub fn display_name(asset: &Asset) -> String {
    match (asset, short_name(asset)) {
        (Asset::File(path), _) => path.rsplit('/').next().unwrap_or(path).to_owned(),
        (_, Some(name)) => sentence_case(name),
        (Asset::None, _) => tr("None").to_owned(),
        _ => sentence_case(&asset.to_string()),
    }
}

impl Form<'_> {
    pub fn asset(&mut self, ui: &mut Ui, row: &mut Row, info: &Info, asset: &mut Asset, sheet: Option<Flipbook>) {
        let button = row.dropdown(&display_name(asset));
        if !info.kind.takes_mesh() {
            let picture = self.thumbnails.get(ui.ctx(), self.loader, asset);
            let room = row.buttons.max_rect();
            let swatch = Rect::from_center_size(room.left_center() + vec2(14.0, 0.0), Vec2::splat(theme::CONTROL));
            match &picture {
                Err(why) => {
                    let icon = egui::RichText::new(icons::WARNING).font(theme::icon_font()).color(theme::WARNING);
                    ui.place(swatch, egui::Label::new(icon)).on_hover_text(why);
                }
                Ok(picture) => {
                    _ = paint_picture(
                        ui,
                        swatch,
                        picture.as_ref(),
                        sheet.as_ref().map(|sheet| [sheet.columns, sheet.rows]),
                    )
                }
            }
            if let (Some(sheet), Ok(picture)) = (&sheet, &picture) {
                let rect = widgets::full_row(ui, SHEET_HEIGHT + 4.0).shrink2(vec2(0.0, 2.0));
                paint_sheet(ui, Rect::from_x_y_ranges(button.rect.x_range(), rect.y_range()), picture.as_ref(), sheet);
            }
        }
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let chosen = popup.align(egui::RectAlign::BOTTOM_END).gap(2.0).show(|ui| {
            ui.reset_style();
            let chosen = self.chooser(ui, row, info, asset, button.clicked());
            if chosen.is_some() || self.outcome.file_wanted.is_some() {
                ui.close();
            }
            chosen
        });
        if let Some(chosen) = chosen.and_then(|chosen| chosen.inner) {
            *asset = chosen;
            self.describe("Change", &row.label);
        }
    }

    fn chooser(&mut self, ui: &mut Ui, row: &Row, info: &Info, current: &Asset, just_opened: bool) -> Option<Asset> {
        let is_mesh = info.kind.takes_mesh();
        ui.set_width(if is_mesh { 240.0 } else { TILE.x * COLUMNS as f32 + theme::GAP });
        let id = row.response.id.with("query");
        let mut query: String = ui.data(|data| data.get_temp(id)).filter(|_| !just_opened).unwrap_or_default();
        let mut chosen = None;
        let mut entered = false;
        let bar = widgets::full_row(ui, theme::ROW);
        let mut line = widgets::line_in(ui, id, bar, true);
        line.spacing_mut().item_spacing.x = 4.0;
        line.spacing_mut().interact_size.y = theme::ROW;
        if line.button(tr("From file…")).clicked() {
            self.outcome.file_wanted = Some(FileWanted { field: row.key, kind: info.kind });
        }
        let is_optional = info.kind == Kind::VectorField || info.kind == Kind::Texture || info.name == "texture";
        if is_optional && line.button(tr("None")).clicked() {
            chosen = Some(Asset::None);
        }
        let search =
            widgets::search_field(&mut line, &mut query, if is_mesh { "Find a mesh" } else { "Find a texture" });
        if search.lost_focus() {
            entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        } else if query.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            search.request_focus();
        }
        let mut assets = self.own_assets(info.kind);
        match is_mesh {
            true => assets.extend(BUILTIN_MESHES.iter().map(|name| Asset::builtin(name))),
            false => assets.extend(motefx_presets::TEXTURES.iter().map(|(name, _)| Asset::builtin(name))),
        }
        assets.retain(|asset| widgets::matches_search(&query, &display_name(asset)));
        // Enter takes the first, which should be the one whose name was typed.
        assets.sort_by_key(|asset| !display_name(asset).to_lowercase().starts_with(&query.trim().to_lowercase()));
        ui.data_mut(|data| data.insert_temp(id, query));
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        ScrollArea::vertical().min_scrolled_height(TILE.y * 3.5).max_height(TILE.y * 3.5).auto_shrink(false).show(
            ui,
            |ui| {
                for line in assets.chunks(if is_mesh { 1 } else { COLUMNS }) {
                    let mut offer = |ui: &mut Ui| {
                        for asset in line {
                            let response = match is_mesh {
                                true => widgets::menu_item(ui, &display_name(asset), "", asset == current),
                                false => self.tile(ui, asset, asset == current),
                            };
                            if response.clicked() {
                                chosen = Some(asset.clone());
                            }
                        }
                    };
                    if is_mesh { offer(ui) } else { ui.horizontal(offer).inner }
                }
            },
        );
        chosen.or(assets.into_iter().next().filter(|_| entered))
    }

    /// The files and embedded data of this kind that the effect already uses.
    pub fn own_assets(&self, kind: Kind) -> Vec<Asset> {
        let mut own = Vec::new();
        motefx_effect::param::walk(&mut self.effect.clone(), &Default::default(), &mut |_, info, param| match param {
            Param::Asset(Asset::None | Asset::Builtin(_)) => {}
            Param::Asset(asset) if info.kind == kind && !own.contains(asset) => own.push(asset.clone()),
            _ => {}
        });
        own
    }

    fn tile(&mut self, ui: &mut Ui, asset: &Asset, selected: bool) -> Response {
        let name = display_name(asset);
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, selected, &name));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        widgets::paint_state(ui, &response, if selected { theme::SELECTION } else { Color32::TRANSPARENT });
        let picture = self.thumbnails.get(ui.ctx(), self.loader, asset).unwrap_or_default();
        let inner = rect.shrink(4.0);
        let grid = short_name(asset).and_then(grid_in_name);
        paint_picture(ui, inner.with_max_y(inner.top() + inner.width()), picture.as_ref(), grid);
        widgets::paint_line(
            ui,
            inner.with_min_y(inner.bottom() - 10.0),
            &name,
            egui::FontId::proportional(10.0),
            theme::TEXT,
        );
        response.on_hover_ui(|ui| {
            let rect = ui.allocate_space(Vec2::splat(160.0)).1;
            paint_picture(ui, rect, picture.as_ref(), None);
            ui.label(name);
        })
    }
}

/// Paints a picture as large as fits in `rect`, or of a sheet one early cell. Returns what it covers.
fn paint_picture(ui: &Ui, rect: Rect, picture: Option<&TextureHandle>, grid: Option<[u32; 2]>) -> Rect {
    ui.painter().rect_filled(rect, theme::RADIUS, theme::GROUND);
    let Some(picture) = picture else { return rect };
    let [columns, rows] = grid.unwrap_or([1, 1]).map(|cells| cells.max(1));
    let cell = vec2(1.0 / columns as f32, 1.0 / rows as f32);
    let uv = Rect::from_min_size(pos2(0.0, (rows / 3) as f32 * cell.y), cell);
    let size = picture.resolution_vec2() * cell;
    let fitted = Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem());
    ui.painter().image(picture.id(), fitted, uv, Color32::WHITE);
    fitted
}

/// Paints a texture under its flipbook's grid, with the unused cells dimmed.
fn paint_sheet(ui: &Ui, rect: Rect, picture: Option<&TextureHandle>, sheet: &Flipbook) {
    let covered = paint_picture(ui, rect, picture, None);
    let [columns, rows] = [sheet.columns.max(1), sheet.rows.max(1)];
    let cell = covered.size() / vec2(columns as f32, rows as f32);
    let line = Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.45));
    (1..columns)
        .for_each(|column| _ = ui.painter().vline(covered.left() + column as f32 * cell.x, covered.y_range(), line));
    (1..rows).for_each(|row| _ = ui.painter().hline(covered.x_range(), covered.top() + row as f32 * cell.y, line));
    ui.painter().rect_stroke(covered, 0, line, StrokeKind::Inside);
    for unused in sheet.frame_count()..columns * rows {
        let corner = covered.min + cell * vec2((unused % columns) as f32, (unused / columns) as f32);
        ui.painter().rect_filled(Rect::from_min_size(corner, cell), 0, theme::OVERLAY);
    }
}
