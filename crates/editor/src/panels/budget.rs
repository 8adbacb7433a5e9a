//! The head of the cost panel: the chosen budget, whether the effect keeps to it, and how full each limit is.

use egui::{Align2, Color32, Id, Label, Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use motefx_bake::budget::{Budget, Costs, Device, Measure};
use motefx_effect::Effect;
use serde::{Deserialize, Serialize};

use crate::language::tr;
use crate::preview::Preview;
use crate::{theme, widgets};

const METER_HEIGHT: f32 = 26.0;
/// All that [`ui`] shows.
pub const HEIGHT: f32 = theme::ROW + 2.0 * METER_HEIGHT;
/// From this share of a limit on, its bar warns.
const NEARLY_FULL: f64 = 0.8;

/// The budget that the editor counts against.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BudgetChoice {
    phone: bool,
    half_resolution: bool,
}

impl BudgetChoice {
    fn budget(self) -> Budget {
        let device = if self.phone { Device::Phone } else { Device::Desktop };
        Budget { half_resolution: self.half_resolution, ..device.budget() }
    }
}

fn device_name(device: Device) -> &'static str {
    match device {
        Device::Phone => tr("Phone"),
        Device::Desktop => tr("Desktop"),
    }
}

fn measure_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Pixels => tr("Pixels"),
        Measure::Particles => tr("Particles"),
        Measure::Triangles => tr("Triangles"),
        Measure::DrawCalls => tr("Draws"),
    }
}

/// Shows the choice, the verdict and the four meters, and has the preview count for that choice.
pub fn ui(ui: &mut Ui, choice: &mut BudgetChoice, effect: &Effect, preview: &mut Preview) {
    let row = widgets::full_row(ui, theme::ROW).shrink2(vec2(theme::PADDING, 0.0));
    let mut line = widgets::line_in(ui, Id::unique("budget"), row, false);
    line.spacing_mut().item_spacing.x = theme::GAP;
    choose(&mut line, choice, preview);
    if let Some(program) = &preview.compiled.program {
        preview.budget.follow(ui.ctx(), (program, &effect.camera), choice.budget(), &preview.playback.inputs);
    }
    let area = widgets::full_row(ui, 2.0 * METER_HEIGHT).shrink2(vec2(theme::PADDING, 0.0));
    match &preview.budget.counted {
        Some(Ok(counted)) => {
            if let Some(time) = verdict(&mut line, &counted.costs, preview.budget.is_counting()) {
                preview.playback.set_playing(false);
                preview.playback.seek(time);
            }
            let size = vec2((area.width() - theme::PADDING) / 2.0, METER_HEIGHT);
            for (index, measure) in Measure::ALL.into_iter().enumerate() {
                let place = vec2((index % 2) as f32 * (size.x + theme::PADDING), (index / 2) as f32 * size.y);
                meter(
                    ui,
                    Rect::from_min_size(area.min + place, size),
                    &counted.costs,
                    measure,
                    preview.playback.time(),
                );
            }
        }
        Some(Err(cause)) => {
            let text = RichText::new(cause).font(theme::small()).color(theme::WARNING);
            ui.new_child(egui::UiBuilder::new().max_rect(area)).add(Label::new(text).wrap());
        }
        None => _ = line.label(RichText::new(tr("Counting…")).font(theme::small()).color(theme::TEXT_WEAK)),
    }
}

/// Choosing a device also shows the effect at that device's quality.
fn choose(ui: &mut Ui, choice: &mut BudgetChoice, preview: &mut Preview) {
    let button = widgets::dropdown(ui, "Cost budget", device_name(choice.budget().device), 84.0);
    widgets::dropdown_menu(&button, |ui| {
        for device in [Device::Phone, Device::Desktop] {
            let Budget { size: [width, height], quality, .. } = device.budget();
            let detail = tr!("{width}×{height}, quality {quality}", width, height, quality);
            if widgets::name_item(ui, device_name(device), &detail, choice.budget().device == device).clicked() {
                choice.phone = device == Device::Phone;
                preview.playback.inputs.detail.quality = quality;
            }
        }
        ui.separator();
        let item = widgets::menu_item(ui, "Count half resolution", "", choice.half_resolution);
        let help = tr("Only a game that draws with MoteFX's wgpu renderer saves those pixels.");
        choice.half_resolution ^= item.on_hover_text(help).clicked();
    });
}

/// Says how near the worst moment comes to a limit. Returns that moment's time if it is clicked.
fn verdict(ui: &mut Ui, costs: &Costs, is_old: bool) -> Option<f64> {
    let (measure, is_over) = (costs.tightest(), costs.over().next().is_some());
    let moment = costs.peak(measure);
    let share = 100.0 * costs.budget.share(moment.total, measure);
    let (percent, time) = (if is_over { share.ceil() } else { share.floor() }, format!("{:.2}", moment.time));
    let (text, color) = match is_over {
        true => (tr!("Over: {percent}% at {time} s", percent, time), theme::ERROR),
        false => (tr!("Fits: {percent}% at {time} s", percent, time), theme::GOOD),
    };
    let text = RichText::new(text).font(theme::small()).color(if is_old { theme::TEXT_WEAK } else { color });
    let label = ui.add(Label::new(text).truncate().sense(Sense::CLICK)).on_hover_cursor(egui::CursorIcon::PointingHand);
    let help = tr!(
        "The worst moment, through the saved camera. {limit} come nearest to their limit. Click to go there.",
        limit = measure_name(measure)
    );
    label.on_hover_text(help).clicked().then_some(moment.time)
}

/// How much of one limit is in use at `time`, with a mark at the most that ever is.
fn meter(ui: &Ui, rect: Rect, costs: &Costs, measure: Measure, time: f64) {
    let (now, peak, budget) = (costs.at(time).total, costs.peak(measure), &costs.budget);
    let line = Rect::from_x_y_ranges(rect.x_range(), rect.top() + 4.0..=rect.bottom() - 6.0);
    let figure = format!("{}/{}", compact(now[measure]), compact(budget.limits[measure]));
    let written = ui.painter().text(line.right_center(), Align2::RIGHT_CENTER, figure, theme::small(), theme::TEXT);
    widgets::paint_line(
        ui,
        line.with_max_x(written.left() - 2.0),
        measure_name(measure),
        theme::small(),
        theme::TEXT_WEAK,
    );
    let track = Rect::from_min_max(pos2(rect.left(), line.bottom()), pos2(rect.right(), line.bottom() + 3.0));
    let [share, most] = [now, peak.total].map(|cost| budget.share(cost, measure));
    bar(ui, track, share, share_color(share));
    let mark = track.left() + 1.0 + most.min(1.0) as f32 * (track.width() - 2.0);
    ui.painter().rect_filled(
        Rect::from_center_size(pos2(mark, track.center().y), vec2(2.0, 5.0)),
        0,
        share_color(most),
    );

    let [now, limit, most] = [now, budget.limits, peak.total].map(|cost| widgets::grouped(cost[measure] as usize));
    let (name, time) = (measure_name(measure), format!("{:.2}", peak.time));
    let text = tr!("{name}: {now} of {limit} now, and {most} at {time} s", name, now, limit, most, time);
    let response = ui.interact(rect, ui.scope_id().with(("meter", measure as u8)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    response.on_hover_text(text);
}

pub fn share_color(share: f64) -> Color32 {
    match share {
        ..NEARLY_FULL => theme::GOOD,
        ..=1.0 => theme::WARNING,
        _ => theme::ERROR,
    }
}

/// Fills `track` from the left.
pub fn bar(ui: &Ui, track: Rect, share: f64, color: Color32) {
    ui.painter().rect_filled(track, 1, theme::HOVER);
    ui.painter().rect_filled(track.with_max_x(track.left() + share.min(1.0) as f32 * track.width()), 1, color);
}

/// A count in at most four characters or so.
pub fn compact(count: u64) -> String {
    let (scaled, unit) = match count {
        0..1000 => return count.to_string(),
        1000..999_500 => (count as f64 / 1e3, "k"),
        _ => (count as f64 / 1e6, "M"),
    };
    let digits = if scaled < 9.95 { format!("{scaled:.1}") } else { format!("{scaled:.0}") };
    format!("{}{unit}", digits.trim_end_matches(".0"))
}
