//! Says why the picture is not what the document describes.

use egui::{Align2, Color32, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use crate::language::tr;
use crate::preview::Preview;
use crate::{icons, theme};

/// A shorter wait for a picture than this, in seconds, is not worth a message.
const SHORT_WAIT: f64 = 0.25;

#[derive(Default)]
pub struct Status {
    /// Since when the preview has been working with nothing to show for it.
    waiting_since: Option<f64>,
}

fn message(preview: &Preview, is_slow: bool) -> Option<(String, Color32)> {
    if is_slow {
        Some((tr("Catching up…").to_owned(), theme::LINE_STRONG))
    } else if let Some(error) = &preview.compiled.error {
        let shown =
            if preview.compiled.program.is_some() { tr("The last version that played is on show.") } else { "" };
        let cause = error.lines().next().unwrap_or_default();
        Some((
            format!("{}  {}\n{cause}", icons::ERROR, [tr("This effect cannot play."), shown].join(" ").trim_end()),
            theme::ERROR,
        ))
    } else if let Some(failure) = preview.failure() {
        Some((
            format!("{}  {}\n{failure}", icons::ERROR, tr("This moment cannot be shown, so the last picture stays.")),
            theme::ERROR,
        ))
    } else {
        let picture = preview.picture()?;
        let fault = picture.texture.as_ref().err().or(picture.warning.as_ref())?;
        Some((format!("{}  {fault}", icons::WARNING), theme::WARNING))
    }
}

impl Status {
    /// The picture fills `rect`. `progress` is whether the preview finished anything in this frame.
    pub fn ui(&mut self, ui: &Ui, rect: Rect, preview: &Preview, progress: bool) {
        let now = ui.ctx().time();
        self.waiting_since = preview.is_catching_up().then(|| self.waiting_since.filter(|_| !progress).unwrap_or(now));
        let left = self.waiting_since.map(|since| since + SHORT_WAIT - now);
        if let Some(left) = left.filter(|&left| left > 0.0) {
            ui.ctx().request_repaint_after_secs(left as f32);
        }
        let Some((text, color)) = message(preview, left.is_some_and(|left| left <= 0.0)) else { return };
        let width = (rect.width() - 48.0).clamp(80.0, 520.0);
        let galley = ui.painter().layout(text.clone(), theme::body(), theme::TEXT_STRONG, width);
        let place = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(18.0, -14.0), galley.size());
        let plate = place.expand2(vec2(10.0, 6.0));
        ui.painter().rect(plate, theme::POPUP_RADIUS, theme::OVERLAY, (1.0, color), StrokeKind::Inside);
        ui.painter().galley(place.min, galley, theme::TEXT_STRONG);
        ui.interact(place, ui.make_persistent_id("status"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Status, true, &text));
    }
}
