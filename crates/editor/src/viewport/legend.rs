//! What the colours of the overdraw view mean.

use egui::{Align2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::language::tr;
use crate::theme;

const CELL: Vec2 = vec2(26.0, 8.0);

/// Draws it at the bottom right of `view`, above the backdrop's buttons.
pub fn overdraw(ui: &Ui, view: Rect) {
    let size = vec2(CELL.x * theme::HEAT.len() as f32, 40.0);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(view.right_bottom() - vec2(16.0, 20.0 + theme::HEADER), size);
    let painter = ui.painter();
    painter.rect_filled(rect.expand2(vec2(8.0, 6.0)), theme::POPUP_RADIUS, theme::OVERLAY);
    painter.text(rect.min, Align2::LEFT_TOP, tr("Layers drawn on a pixel"), theme::small(), theme::TEXT);
    for (index, color) in theme::HEAT.into_iter().enumerate() {
        let cell = Rect::from_min_size(rect.min + vec2(index as f32 * CELL.x, 17.0), CELL);
        let layers = format!("{}{}", 1 << index, if index + 1 == theme::HEAT.len() { "+" } else { "" });
        painter.rect_filled(cell, 0, color);
        painter.text(cell.center_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, &layers, theme::small(), theme::TEXT);
        ui.interact(cell, ui.make_persistent_id(("heat", index)), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, tr!("Overdraw of {layers}", layers)));
    }
}
