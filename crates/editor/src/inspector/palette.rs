//! The row that chooses the palette of pixel art.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Color32, Id, Rect, Sense, Ui, vec2};
use motefx_assets::{BUILTIN_PALETTES, Loader, find_file, palette_colors};
use motefx_effect::Asset;
use motefx_effect::param::Kind;

use super::FileWanted;
use super::form::Form;
use super::row::Row;
use crate::language::tr;
use crate::stamp::Stamp;
use crate::theme;
use crate::widgets::{self, sentence_case};

const SWATCH: f32 = 10.0;

type Colors = Result<Vec<[u8; 3]>, String>;
type Key = (Asset, Option<Stamp>, Option<PathBuf>);

impl Form<'_> {
    pub fn palette(&mut self, ui: &mut Ui, row: &mut Row, palette: &mut Asset) {
        let name = super::asset::display_name(palette);
        let button = row.dropdown(if matches!(palette, Asset::File(_)) { &name } else { tr(&name) });
        let chosen = widgets::dropdown_menu(&button, |ui| {
            if widgets::menu_item(ui, "From file…", "", matches!(palette, Asset::File(_))).clicked() {
                self.outcome.file_wanted = Some(FileWanted { field: row.key, kind: Kind::Palette });
            }
            let mut chosen =
                widgets::menu_item(ui, "None", "", *palette == Asset::None).clicked().then_some(Asset::None);
            ui.set_min_width(260.0);
            for (name, codes) in BUILTIN_PALETTES {
                let item = widgets::menu_item(ui, &sentence_case(name), "", *palette == Asset::builtin(name));
                let strip = item.rect.with_min_x(item.rect.right() - 136.0).shrink2(vec2(4.0, 6.0));
                let width = strip.width() / codes.len() as f32;
                for (index, [_, red, green, blue]) in codes.iter().map(|code| code.to_be_bytes()).enumerate() {
                    let swatch = strip.with_min_x(strip.left() + index as f32 * width);
                    ui.painter().rect_filled(swatch, 0, Color32::from_rgb(red, green, blue));
                }
                chosen = item.clicked().then(|| Asset::builtin(name)).or(chosen);
            }
            chosen
        });
        if let Some(chosen) = chosen.flatten() {
            *palette = chosen;
            self.describe("Change", "Palette");
        }
        let colors = colors_of(ui, self.loader, palette);
        swatches(ui, button.rect, &colors);
    }
}

/// A palette is read again only when it is another, or its file has changed.
fn colors_of(ui: &Ui, loader: &Loader, palette: &Asset) -> Colors {
    let file = if let Asset::File(written) = palette { Some(find_file(loader.folder(), written)) } else { None };
    let (id, key) = (Id::unique("palette colours"), (palette.clone(), file.as_deref().map(Stamp::of), file));
    let known = ui.data(|data| data.get_temp::<Arc<(Key, Colors)>>(id)).filter(|known| known.0 == key);
    known.map(|known| known.1.clone()).unwrap_or_else(|| {
        let loaded = Loader::new(&[], loader.folder()).load(palette, Kind::Palette);
        let colors = loaded.map_err(|error| error.to_string()).and_then(|loaded| palette_colors(&loaded));
        ui.data_mut(|data| data.insert_temp(id, Arc::new((key, colors.clone()))));
        colors
    })
}

/// The colours, in rows under `field`, or why they cannot be read.
fn swatches(ui: &mut Ui, field: Rect, colors: &Colors) {
    let colors = match colors {
        Ok(colors) if colors.is_empty() => return,
        Ok(colors) => colors,
        Err(why) => {
            let rect = widgets::full_row(ui, theme::CONTROL).with_min_x(field.left());
            widgets::paint_line(ui, rect, why, theme::small(), theme::WARNING);
            ui.interact(rect, ui.scope_id().with("palette fault"), Sense::hover()).on_hover_text(why);
            return;
        }
    };
    let across = ((field.width() / SWATCH) as usize).clamp(1, 16);
    let side = vec2((field.width() / across as f32).floor(), SWATCH);
    let rect = widgets::full_row(ui, colors.len().div_ceil(across) as f32 * SWATCH + 4.0).with_min_x(field.left());
    for (index, &[red, green, blue]) in colors.iter().enumerate() {
        let corner = rect.min + vec2((index % across) as f32, (index / across) as f32) * side + vec2(0.0, 2.0);
        ui.painter().rect_filled(Rect::from_min_size(corner, side), 0, Color32::from_rgb(red, green, blue));
    }
}
