//! Says why the picture is not what the document describes.

use egui::{Align2, Color32, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use crate::preview::Preview;
use crate::{icons, theme};

fn message(preview: &Preview, fault: Option<String>) -> Option<(String, Color32)> {
    if let Some(error) = preview.error() {
        let shown = if preview.program().is_some() { " The last version that played is on show." } else { "" };
        let cause = error.lines().next().unwrap_or_default();
        Some((format!("{}  This effect cannot play.{shown}\n{cause}", icons::ERROR), theme::ERROR))
    } else if preview.is_catching_up() {
        Some(("Catching up…".to_owned(), theme::LINE_STRONG))
    } else {
        fault.map(|fault| (format!("{}  {fault}", icons::WARNING), theme::WARNING))
    }
}

/// `fault` is what went wrong in drawing the picture, which fills `rect`.
pub fn ui(ui: &Ui, rect: Rect, preview: &Preview, fault: Option<String>) {
    let Some((text, color)) = message(preview, fault) else { return };
    let width = (rect.width() - 48.0).clamp(80.0, 520.0);
    let galley = ui.painter().layout(text.clone(), theme::body(), theme::TEXT_STRONG, width);
    let place = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(18.0, -14.0), galley.size());
    let plate = place.expand2(vec2(10.0, 6.0));
    ui.painter().rect(plate, theme::POPUP_RADIUS, theme::OVERLAY, (1.0, color), StrokeKind::Inside);
    ui.painter().galley(place.min, galley, theme::TEXT_STRONG);
    ui.interact(place, ui.make_persistent_id("status"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Status, true, &text));
}
