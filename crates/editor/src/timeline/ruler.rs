//! The ruler and the plot under it: scrubbing, the loop region and the stop marker.

use egui::{
    Align2, CursorIcon, Mesh, Painter, PointerButton, Rangef, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, remap_clamp, vec2,
};
use motefx_effect::limits;

use super::drag::handle;
use crate::language::tr;
use crate::preview::{Playback, Stats};
use crate::theme;
use crate::widgets::curve::axis::{Axis, Snap, round_to};
use crate::widgets::{grouped, paint_line};

pub const RULER_HEIGHT: f32 = 22.0;
pub const PLOT_HEIGHT: f32 = 24.0;
/// Ticks begin to carry a label when they are this far apart.
const LABEL_SPACING: f32 = 38.0;
/// The least and the most seconds that the ruler can show.
const ZOOM_LIMITS: Rangef = Rangef { min: 0.05, max: 3.0 * limits::SECONDS };

/// Zooms about the pointer and pans. The plain wheel zooms only if `wheel_zooms`, since elsewhere it scrolls the rows.
pub fn navigate(ui: &Ui, area: Rect, wheel_zooms: bool, axis: Axis, playback: &mut Playback) {
    let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
    let (zoom, pan) = ui.input(|input| {
        let wheel = input.smooth_scroll_delta();
        let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
        (input.zoom_delta() * if wheel_zooms { (wheel.y / 200.0).exp() } else { 1.0 }, wheel.x + dragged)
    });
    if zoom != 1.0 || pan != 0.0 {
        let span = ZOOM_LIMITS.clamp(axis.range.span() / zoom);
        let pivot = axis.value(pointer.x);
        let start = pivot - (pivot - axis.range.min) * span / axis.range.span() - pan * axis.per_point();
        let start = start.clamp(0.0, ZOOM_LIMITS.max);
        playback.zoom = Some(Rangef::new(start, start + span));
        ui.ctx().request_repaint();
    }
}

/// Handles and paints `rect`, which is the ruler above the plot. Scrubbing is drawn to the times in `keys`.
pub fn ui(ui: &Ui, rect: Rect, snap: &Snap, keys: impl Iterator<Item = f32>, playback: &mut Playback, stats: &Stats) {
    let (ruler, plot) = rect.split_top_bottom_at_y(rect.top() + RULER_HEIGHT);
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, playback.playhead().into(), tr("Playhead")));
    scrub(ui, &response, snap, keys, playback);

    let painter = ui.painter_at(rect);
    paint_counts(&painter, plot, snap.axis, stats);
    loop_region(ui, &painter, ruler, snap, playback);
    paint_ticks(&painter, ruler, snap.axis);
    stop_marker(ui, &painter, plot, snap, playback);
}

fn scrub(ui: &Ui, response: &Response, snap: &Snap, keys: impl Iterator<Item = f32>, playback: &mut Playback) {
    // A tap on a touchpad is pressed and released within one frame.
    let held = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    let pressed = held || response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    let Some(pointer) = response.interact_pointer_pos().filter(|_| pressed) else { return };
    let (axis, time) = (snap.axis, |x: f32| snap.axis.value(response.rect.x_range().clamp(x)).max(0.0));
    let (shift, origin) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
    if shift {
        let Some(ends) = origin.map(|origin| [origin.x, pointer.x].map(|x| snap.apply(time(x)))) else { return };
        if ends[0] != ends[1] {
            (playback.region, playback.looping) = (Some(Rangef::new(ends[0], ends[1]).as_positive()), true);
        }
        return;
    }
    let time = time(pointer.x);
    let labelled = axis.ticks(axis.screen).filter(|tick| tick.spacing >= LABEL_SPACING).map(|tick| tick.value);
    let near = keys
        .chain(labelled)
        .chain([playback.span().seconds as f32])
        .find(|target| (axis.place(*target) - pointer.x).abs() < 4.0);
    playback.set_playhead(if snap.on {
        near.unwrap_or_else(|| round_to(time, playback.span().frame))
    } else {
        axis.round(time)
    });
    playback.set_playing(false);
}

fn paint_ticks(painter: &Painter, ruler: Rect, axis: Axis) {
    for tick in axis.ticks(ruler.x_range()).filter(|tick| tick.value >= 0.0) {
        let x = painter.round_to_pixel_center(tick.at);
        let height = remap_clamp(tick.spacing, 6.0..=2.0 * LABEL_SPACING, 2.0..=8.0);
        let color = theme::TEXT_WEAK.gamma_multiply(remap_clamp(tick.spacing, 4.0..=LABEL_SPACING, 0.15..=0.9));
        painter.vline(x, ruler.bottom() - height..=ruler.bottom(), (1.0, color));
        if tick.spacing >= LABEL_SPACING {
            let color =
                theme::TEXT.gamma_multiply(remap_clamp(tick.spacing, LABEL_SPACING..=4.0 * LABEL_SPACING, 0.5..=1.0));
            let label = painter.layout_no_wrap(tick.value.to_string(), theme::small(), color);
            if x + 4.0 + label.size().x <= ruler.right() {
                painter.galley(pos2(x + 4.0, ruler.top() + 3.0), label, color);
            }
        }
    }
}

fn paint_counts(painter: &Painter, plot: Rect, axis: Axis, stats: &Stats) {
    let counts = &stats.counts;
    let Some(&peak) = counts.live.iter().max().filter(|&&peak| peak > 0) else { return };
    let heights = Axis::new(0.0..=peak as f32, plot.bottom() - 1.0..=plot.top() + 4.0);
    let step = counts.seconds / (counts.live.len() - 1) as f32;
    let points = counts
        .live
        .iter()
        .enumerate()
        .map(|(index, &live)| pos2(axis.place(index as f32 * step), heights.place(live as f32)));
    let mut area = Mesh::default();
    for point in points.clone() {
        area.colored_vertex(point, theme::GOOD.gamma_multiply(0.2));
        area.colored_vertex(pos2(point.x, plot.bottom()), theme::GOOD.gamma_multiply(0.04));
    }
    (0..area.vertices.len() as u32 - 2).for_each(|first| area.add_triangle(first, first + 1, first + 2));
    painter.add(area);
    painter.line(points.collect(), (1.0, theme::GOOD.gamma_multiply(0.7)));
}

fn loop_region(ui: &Ui, painter: &Painter, ruler: Rect, snap: &Snap, playback: &mut Playback) {
    let (Some(mut region), frame) = (playback.region, playback.span().frame as f32) else { return };
    let on_screen = |region: Rangef| Rangef::new(snap.axis.place(region.min), snap.axis.place(region.max));
    let x = on_screen(region);
    let handle = |x: Rangef, height: f32, name: &str, cursor| {
        let rect = Rect::from_x_y_ranges(x, ruler.top()..=ruler.top() + height).intersect(ruler);
        handle(ui, rect, ui.make_persistent_id(name), name).on_hover_and_drag_cursor(cursor)
    };
    let body = handle(x, 6.0, "Loop region", CursorIcon::Grab);
    let [start, end] = [(x.min, "Loop start"), (x.max, "Loop end")]
        .map(|(x, name)| handle(Rangef::point(x).expand(5.0), RULER_HEIGHT, name, CursorIcon::ResizeHorizontal));
    if let Some(time) = dragged_to(&body, snap, region.min) {
        region = Rangef::new(time.max(0.0), time.max(0.0) + region.span());
    } else if let Some(time) = dragged_to(&start, snap, region.min) {
        region.min = time.min(region.max - frame).max(0.0);
    } else if let Some(time) = dragged_to(&end, snap, region.max) {
        region.max = time.max(region.min + frame);
    }
    playback.region = Some(region);

    let color = if playback.looping { theme::ACCENT } else { theme::TEXT_WEAK };
    let band = Rect::from_x_y_ranges(on_screen(region), ruler.y_range());
    painter.rect_filled(band, 0, color.gamma_multiply(0.16));
    painter.rect_filled(
        band.with_max_y(band.top() + 3.0),
        0,
        color.gamma_multiply(if body.hovered() { 1.0 } else { 0.7 }),
    );
    for (x, response) in [(band.left(), start), (band.right(), end)] {
        painter.vline(x, band.y_range(), (if response.hovered() { 3.0 } else { 1.5 }, color));
    }
}

fn stop_marker(ui: &Ui, painter: &Painter, plot: Rect, snap: &Snap, playback: &mut Playback) {
    let Some(time) = playback.stop_time() else { return };
    let flag = |time: f32| Rect::from_min_size(pos2(snap.axis.place(time), plot.top() + 3.0), vec2(34.0, 15.0));
    let response = handle(ui, flag(time).expand(3.0).intersect(plot), ui.make_persistent_id("stop"), "Stop marker");
    let time = dragged_to(&response, snap, time).map_or(time, |time| time.max(0.0));
    playback.set_stop_time(Some(time));
    let corners = egui::CornerRadius { nw: 0, sw: 0, ne: 3, se: 3 };
    painter.rect_filled(flag(time), corners, theme::ERROR.gamma_multiply(if response.hovered() { 1.0 } else { 0.85 }));
    painter.text(flag(time).center(), Align2::CENTER_CENTER, tr("Stop"), theme::small(), theme::GROUND);
    response
        .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
        .on_hover_text(tr("When the game stops the effect. It is not saved."));
}

/// The lines and shades that run down through every row.
pub fn paint_grid(painter: &Painter, rect: Rect, axis: Axis, playback: &Playback) {
    let (pass, _) = rect.split_left_right_at_x(rect.x_range().clamp(axis.place(playback.span().seconds as f32)));
    painter.rect_filled(rect, 0, theme::GROUND.lerp_to_gamma(theme::PANEL, 0.6));
    painter.rect_filled(pass.with_min_x(rect.x_range().clamp(axis.place(0.0))), 0, theme::GROUND);
    for tick in axis.ticks(rect.x_range()).filter(|tick| tick.spacing >= LABEL_SPACING && tick.value >= 0.0) {
        let strength = remap_clamp(tick.spacing, LABEL_SPACING..=4.0 * LABEL_SPACING, 0.3..=0.9);
        painter.vline(
            painter.round_to_pixel_center(tick.at),
            rect.y_range(),
            (1.0, theme::LINE.gamma_multiply(strength)),
        );
    }
}

/// The playhead, and the other marks that lie over the rows. `rect` takes in the ruler.
pub fn paint_marks(painter: &Painter, rect: Rect, axis: Axis, duration: f32, playback: &Playback) {
    let x = |time: f32| painter.round_to_pixel_center(axis.place(time));
    let below_ruler = Rangef::new(rect.top() + RULER_HEIGHT, rect.bottom());
    let ends = [pos2(x(duration), below_ruler.min), pos2(x(duration), below_ruler.max)];
    painter.extend(Shape::dashed_line(&ends, (1.0, theme::TEXT_WEAK.gamma_multiply(0.6)), 3.0, 3.0));
    if let Some(stop) = playback.stop_time() {
        painter.vline(x(stop), below_ruler.min + 3.0..=below_ruler.max, (1.0, theme::ERROR));
    }
    let tip = pos2(x(playback.playhead()), below_ruler.min);
    painter.vline(tip.x, below_ruler, (1.0, theme::TEXT_STRONG));
    let head = [(0.0, 1.0), (-5.0, -4.0), (-5.0, -9.0), (5.0, -9.0), (5.0, -4.0)].map(|offset| tip + offset.into());
    painter.add(Shape::convex_polygon(head.to_vec(), theme::TEXT_STRONG, Stroke::NONE));
}

/// The frame, the pass and the live count, left of the ruler and the plot.
pub fn paint_readout(ui: &Ui, names: Rect, playback: &Playback, stats: &Stats) {
    let span = playback.span();
    let line = |top: f32, height: f32, left: &str, right: &str| {
        let rect = Rect::from_x_y_ranges(names.x_range().shrink(theme::GAP + 4.0), top..=top + height);
        let taken =
            ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, right, theme::small(), theme::TEXT_WEAK);
        paint_line(ui, rect.with_max_x(taken.left() - 4.0), left, theme::small(), theme::TEXT);
    };
    let pass = (playback.origin() / span.seconds).round() + 1.0;
    let frame = tr!("Frame {frame}", frame = format!("{:.0}", f64::from(playback.playhead()) / span.frame));
    line(names.top(), RULER_HEIGHT, &frame, &if pass > 1.0 { tr!("Pass {pass}", pass) } else { String::new() });
    let peak = stats.counts.live.iter().max().map(|&peak| tr!("Peak {peak}", peak = grouped(peak))).unwrap_or_default();
    line(names.top() + RULER_HEIGHT, PLOT_HEIGHT, &tr!("{count} live", count = grouped(stats.live())), &peak);
}

/// Names a surface for screen readers and tests.
pub fn name_canvas(response: &Response, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr(name)));
}

/// The time that a marker is being dragged to. `now` is where it is.
pub fn dragged_to(marker: &Response, snap: &Snap, now: f32) -> Option<f32> {
    let moved = marker.total_drag_delta().filter(|_| marker.dragged_by(PointerButton::Primary))?;
    let began = marker.drag_started();
    let from = marker.ctx.data_mut(|data| {
        let from = data.get_temp_mut_or(marker.id, now);
        *from = if began { now } else { *from };
        *from
    });
    Some(snap.apply(from + moved.x * snap.axis.per_point()))
}
