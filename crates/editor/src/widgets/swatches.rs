//! The colour picker's swatches: some that effects often need, and those that the user has kept.

use egui::{Context, Id, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use motefx_effect::{Color, IntoComponents};

use crate::language::tr;
use crate::{icons, theme};

/// Fire, smoke, water and magic.
const USUAL: [u32; 12] = [
    0xffffff, 0xfff1b8, 0xffc23d, 0xff7a1a, 0xe0301e, 0xff6bb5, 0xa66bff, 0x4d8dff, 0x6be4ff, 0x6bdb6b, 0x777777,
    0x000000,
];
/// With the button that adds one, they fill three rows.
const MOST_KEPT: usize = 3 * USUAL.len() - 1;

fn kept(ctx: &Context) -> Vec<Color> {
    ctx.data(|data| data.get_temp(Id::unique("swatches"))).unwrap_or_default()
}

fn keep(ctx: &Context, mut colors: Vec<Color>) {
    colors.drain(..colors.len().saturating_sub(MOST_KEPT));
    ctx.data_mut(|data| data.insert_temp(Id::unique("swatches"), colors));
}

/// The user's swatches as hex codes, to save.
pub fn own_swatches(ctx: &Context) -> Vec<String> {
    kept(ctx).iter().map(Color::to_string).collect()
}

pub fn set_own_swatches(ctx: &Context, codes: &[String]) {
    keep(ctx, codes.iter().filter_map(|code| Color::from_hex(code)).collect());
}

fn swatch(ui: &mut Ui, color: Color, name: &str, width: f32, is_current: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::ICON), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let is_lit = is_current || response.hovered() || response.has_focus();
    let outline = Stroke::new(1.0, if is_lit { theme::TEXT_STRONG } else { theme::LINE_STRONG });
    ui.painter().rect(rect, 3, super::to_color32(color.into_components()), outline, StrokeKind::Inside);
    response
}

/// Returns the one that was clicked, with the alpha of `current`.
pub(super) fn swatches(ui: &mut Ui, current: Color, room: f32) -> Option<Color> {
    let with_alpha = |Color([red, green, blue, _]), alpha| Color([red, green, blue, alpha]);
    let (width, opaque) = ((room + 4.0) / USUAL.len() as f32 - 4.0, with_alpha(current, 255));
    let (before, mut picked) = (kept(ui.ctx()), None);
    let mut own = before.clone();
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = theme::ICON;
    ui.horizontal(|ui| {
        for color in USUAL.map(|hex| Color((hex << 8 | 0xff).to_be_bytes())) {
            picked =
                swatch(ui, color, &color.to_string(), width, color == opaque).clicked().then_some(color).or(picked);
        }
    });
    let places: Vec<_> = before.iter().copied().map(Some).chain([None]).collect();
    for line in places.chunks(USUAL.len()) {
        ui.horizontal(|ui| {
            for place in line {
                let Some(color) = *place else {
                    let (rect, add) = ui.allocate_exact_size(vec2(width, theme::ICON), Sense::click());
                    add.widget_info(|| WidgetInfo::labeled(Role::Button, true, tr("Keep this colour")));
                    super::paint_state(ui, &add, theme::FIELD);
                    ui.painter().text(
                        rect.center(),
                        egui::Align2::CENTER_CENTER,
                        icons::ADD,
                        theme::small(),
                        theme::TEXT,
                    );
                    own.extend(
                        (add.on_hover_text(tr("Keep this colour")).clicked() && !before.contains(&opaque))
                            .then_some(opaque),
                    );
                    continue;
                };
                let response = swatch(ui, color, &tr!("Kept colour {color}", color), width, color == opaque);
                let response = response.on_hover_text(tr("Right-click to remove it"));
                picked = response.clicked().then_some(color).or(picked);
                own.retain(|other| *other != color || !response.secondary_clicked());
            }
        });
    }
    if own != before {
        keep(ui.ctx(), own);
    }
    picked.map(|color| with_alpha(color, current.0[3]))
}
