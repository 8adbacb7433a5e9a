//! Short messages that appear over the viewport.

use egui::{Align2, Area, Context, Frame, Id, Label, Margin, Order, Rect, RichText, vec2};

use crate::language::tr;
use crate::requests::Level;
use crate::{icons, theme, widgets};

const SECONDS_SHOWN: f64 = 4.0;
const MOST_SHOWN: usize = 4;

/// Whether a notice waits to be dismissed.
fn stays(level: Level) -> bool {
    matches!(level, Level::Warning | Level::Error)
}

struct Notice {
    level: Level,
    text: String,
    /// When it was first drawn.
    shown_at: Option<f64>,
    /// Where in the stack it was last drawn.
    place: Option<usize>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn push(&mut self, level: Level, text: String) {
        log::log!(if stays(level) { log::Level::Warn } else { log::Level::Info }, "{text}");
        self.0.retain(|notice| notice.text != text && stays(notice.level));
        self.0.push(Notice { level, text, shown_at: None, place: None });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn withdraw(&mut self, text: &str) {
        self.0.retain(|notice| notice.text != text);
    }

    /// Draws them along the bottom of `area`.
    pub fn show(&mut self, ctx: &Context, area: Rect) {
        let now = ctx.time();
        self.0.retain_mut(|notice| {
            let left = *notice.shown_at.get_or_insert(now) + SECONDS_SHOWN - now;
            if !stays(notice.level) && left > 0.0 {
                ctx.request_repaint_after_secs(left as f32);
            }
            stays(notice.level) || left > 0.0
        });
        let width = (area.width() - 120.0).clamp(160.0, 440.0);
        let (mut anchor, mut place) = (area.center_bottom() - vec2(0.0, theme::PADDING), 0);
        self.0.retain_mut(|notice| {
            let (icon, color) = match notice.level {
                Level::Info => (icons::CHECK, theme::GOOD),
                Level::Hint => (icons::INFO, theme::ACCENT),
                Level::Warning => (icons::WARNING, theme::WARNING),
                Level::Error => (icons::ERROR, theme::ERROR),
            };
            let area = Area::new(Id::unique(("notice", place))).order(Order::Foreground).default_width(width + 80.0);
            // egui keeps an area's state for ever, so the notices share a few areas, and each is measured as it moves in.
            let area = area.sizing_pass(notice.place.replace(place) != Some(place));
            let shown = area.pivot(Align2::CENTER_BOTTOM).fixed_pos(anchor).show(ctx, |ui| {
                let frame = Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 8));
                let row = |ui: &mut egui::Ui| {
                    ui.label(RichText::new(icon).font(theme::icon_font()).color(color));
                    let text =
                        ui.painter().layout(tr(&notice.text).to_owned(), theme::body(), theme::TEXT_STRONG, width);
                    ui.add(Label::new(text));
                    stays(notice.level) && widgets::icon_button(ui, icons::CLOSE, "Dismiss").clicked()
                };
                frame.show(ui, |ui| ui.horizontal(row).inner).inner
            });
            anchor.y -= shown.response.rect.height() + theme::GAP;
            place += 1;
            !shown.inner
        });
    }
}
