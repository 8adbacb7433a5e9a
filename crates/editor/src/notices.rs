//! Short messages that appear over the viewport.

use egui::{Align2, Area, Context, Frame, Id, Label, Margin, Order, Rect, RichText, vec2};

use super::{icons, theme, widgets};

const SECONDS_SHOWN: f64 = 4.0;
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Info,
    Hint,
    Warning,
    Error,
}

impl Level {
    fn stays(self) -> bool {
        matches!(self, Self::Warning | Self::Error)
    }
}

#[derive(Clone)]
struct Notice {
    level: Level,
    text: String,
    /// When it was first drawn.
    shown_at: Option<f64>,
}

/// Confirms something, and goes by itself.
pub fn info(ctx: &Context, text: impl Into<String>) {
    push(ctx, Level::Info, text.into());
}

/// Says why nothing was done, and goes by itself.
pub fn hint(ctx: &Context, text: impl Into<String>) {
    push(ctx, Level::Hint, text.into());
}

/// Stays until it is dismissed.
pub fn warning(ctx: &Context, text: impl Into<String>) {
    push(ctx, Level::Warning, text.into());
}

/// Stays until it is dismissed.
pub fn error(ctx: &Context, text: impl Into<String>) {
    push(ctx, Level::Error, text.into());
}

/// Removes a notice that is no longer true.
pub fn withdraw(ctx: &Context, text: &str) {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Vec<Notice>>(Id::NULL).retain(|notice| notice.text != text));
}

fn push(ctx: &Context, level: Level, text: String) {
    ctx.data_mut(|data| {
        let notices = data.get_temp_mut_or_default::<Vec<Notice>>(Id::NULL);
        notices.retain(|notice| notice.text != text && notice.level.stays());
        notices.push(Notice { level, text, shown_at: None });
        notices.drain(..notices.len().saturating_sub(MOST_SHOWN));
    });
    ctx.request_repaint();
}

/// Draws the notices along the bottom of `area`.
pub fn show(ctx: &Context, area: Rect) {
    let mut notices: Vec<Notice> = ctx.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
    let now = ctx.time();
    notices.retain_mut(|notice| {
        let left = *notice.shown_at.get_or_insert(now) + SECONDS_SHOWN - now;
        if !notice.level.stays() && left > 0.0 {
            ctx.request_repaint_after_secs(left as f32);
        }
        notice.level.stays() || left > 0.0
    });
    let width = (area.width() - 120.0).clamp(160.0, 440.0);
    let mut anchor = area.center_bottom() - vec2(0.0, theme::PADDING);
    notices.retain(|notice| {
        let (icon, color) = match notice.level {
            Level::Info => (icons::CHECK, theme::GOOD),
            Level::Hint => (icons::INFO, theme::ACCENT),
            Level::Warning => (icons::WARNING, theme::WARNING),
            Level::Error => (icons::ERROR, theme::ERROR),
        };
        let area = Area::new(Id::unique(("notice", &notice.text))).order(Order::Foreground).default_width(width + 80.0);
        let shown = area.pivot(Align2::CENTER_BOTTOM).fixed_pos(anchor).show(ctx, |ui| {
            let frame = Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 8));
            let row = |ui: &mut egui::Ui| {
                ui.label(RichText::new(icon).font(theme::icon_font()).color(color));
                let text = ui.painter().layout(notice.text.clone(), theme::body(), theme::TEXT_STRONG, width);
                ui.add(Label::new(text));
                notice.level.stays() && widgets::icon_button(ui, icons::CLOSE, "Dismiss").clicked()
            };
            frame.show(ui, |ui| ui.horizontal(row).inner).inner
        });
        anchor.y -= shown.response.rect.height() + theme::GAP;
        !shown.inner
    });
    ctx.data_mut(|data| data.insert_temp(Id::NULL, notices));
}
