//! Tracks drawn as curves of value against time, with keys and tangents to drag.

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Response, Shape, Stroke, Ui, Vec2, pos2, remap_clamp, vec2};
use motefx_effect::param::Kind;
use motefx_effect::{Interpolation, Track};

use super::axis::{Axis, Snap, decimal_step};
use super::editable::EditableCurve;
use super::key_editor::{KeyEditor, Marker, Outcome};
use super::key_layout::{Heights, KeyLayout};
use crate::theme;

/// Room above the highest value and below the lowest, so that keys there are whole.
const MARGIN: f32 = 12.0;

/// The room that labels need left of the curves. With less they go to the right, where keys are rare.
const GUTTER: f32 = 30.0;

#[derive(Clone, Default)]
pub struct Graph {
    keys: KeyEditor,
    /// The values in view. They fit the curves, but never shrink during a drag.
    values: Option<Rangef>,
}

impl Graph {
    pub fn is_dragging(&self) -> bool {
        self.keys.is_dragging()
    }

    /// Shows `curves` over `background`, which must sense clicks and drags. The values in `always` stay in view.
    pub fn ui(
        &mut self,
        ui: &Ui,
        background: &Response,
        snap: &Snap,
        always: Rangef,
        curves: &mut [EditableCurve],
    ) -> Outcome {
        let rect = background.rect;
        let held = self.values.filter(|_| self.keys.is_dragging());
        let range = value_range(curves.iter().map(|curve| (&curve.track, curve.info.kind)), held.unwrap_or(always));
        self.values = Some(range);
        let values = Axis::new(range, rect.bottom() - MARGIN..=rect.top() + MARGIN);
        let painter = ui.painter_at(rect);
        let labels_on_left = snap.axis.screen.min - rect.left() >= GUTTER;
        let drawn = if labels_on_left { snap.axis.screen } else { Rangef::new(rect.left(), rect.right() - GUTTER) };
        paint_levels(&painter, rect, values, labels_on_left);

        let outcome = self.keys.ui(ui, background, &KeyLayout { snap, heights: Heights::Values(values) }, curves);
        if held.is_some() && !self.keys.is_dragging() {
            ui.ctx().request_repaint();
        }
        for (index, curve) in curves.iter().enumerate() {
            let local = |x: f32| snap.axis.value(x) - curve.start;
            let time = Axis::new(local(drawn.min)..=local(drawn.max), drawn);
            for component in 0..curve.info.kind.components() {
                let stroke = Stroke::new(1.5, curve_color(curve.info.kind, index, component));
                painter.line(trace(&curve.track, component, time, values), stroke);
            }
        }
        for &([key, tip], lit) in &outcome.tangents {
            painter.line_segment([key, tip], (1.0, theme::TEXT_WEAK));
            painter.circle(tip, 3.0, if lit { theme::TEXT_STRONG } else { theme::GROUND }, (1.0, theme::TEXT_STRONG));
        }
        for marker in &outcome.markers {
            let curve = &curves[marker.index.curve];
            let color = curve_color(curve.info.kind, marker.index.curve, marker.index.component);
            paint_key(&painter, marker, curve.track.keys[marker.index.key].interpolation, color);
        }
        outcome
    }
}

fn is_curved(interpolation: Interpolation) -> bool {
    interpolation == Interpolation::Bezier || interpolation.is_easing()
}

/// Round values that hold the tracks and `always`.
pub fn value_range<'a>(tracks: impl IntoIterator<Item = (&'a Track, Kind)>, always: Rangef) -> Rangef {
    const SAMPLES: usize = 16;
    let mut range = always;
    for (track, kind) in tracks {
        let cubics = track.keys.windows(2).filter(|pair| is_curved(pair[0].interpolation));
        let between = cubics.flat_map(|pair| {
            (1..SAMPLES).map(|step| track.sample(egui::lerp(pair[0].t..=pair[1].t, step as f32 / SAMPLES as f32)))
        });
        for value in track.keys.iter().map(|key| key.value).chain(between) {
            for &number in &value[..kind.components()] {
                range = Rangef::new(range.min.min(number), range.max.max(number));
            }
        }
    }
    if range.span() < 1e-6 {
        return Rangef::new(range.min, range.min + range.min.abs().max(1.0));
    }
    let step = decimal_step(range.span()) as f32 / 2.0;
    Rangef::new((range.min / step + 1e-3).floor() * step, (range.max / step - 1e-3).ceil() * step)
}

pub fn curve_color(kind: Kind, curve: usize, component: usize) -> Color32 {
    match kind {
        Kind::Number => [theme::KEY, theme::BOUND, theme::GOOD][curve % 3],
        _ => theme::AXES.get(component).copied().unwrap_or(theme::TEXT),
    }
}

/// The line of one component across the time axis, with corners exactly on its keys.
pub fn trace(track: &Track, component: usize, time: Axis, values: Axis) -> Vec<Pos2> {
    let point = |t: f32, value: f32| pos2(time.place(t), values.place(value));
    let sampled = |t: f32| point(t, track.sample(t)[component]);
    let mut points = vec![sampled(time.range.min)];
    for (index, key) in track.keys.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &track.keys[index]);
        if let Some(before) = before.filter(|before| is_curved(before.interpolation)) {
            let seen = Rangef::new(before.t, key.t).intersection(time.range);
            let steps = (seen.span() / time.per_point() / 3.0).ceil() as i32;
            points.extend((1..steps).map(|step| sampled(egui::lerp(seen, step as f32 / steps as f32))));
        }
        if time.range.contains(key.t) {
            let held = before.filter(|before| before.interpolation == Interpolation::Step);
            points.extend(held.map(|before| point(key.t, before.value[component])));
            points.push(point(key.t, key.value[component]));
        }
    }
    points.push(sampled(time.range.max));
    points.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
    points
}

fn paint_levels(painter: &Painter, rect: Rect, values: Axis, on_left: bool) {
    let (x, align) =
        if on_left { (rect.left() + 4.0, Align2::LEFT_CENTER) } else { (rect.right() - 6.0, Align2::RIGHT_CENTER) };
    for tick in values.ticks(rect.y_range()).filter(|tick| tick.spacing >= 14.0) {
        let color = if tick.value == 0.0 { theme::LINE_STRONG } else { theme::LINE };
        let strength = remap_clamp(tick.spacing, 10.0..=60.0, 0.2..=1.0);
        let labelled =
            Rangef::new(rect.left() + f32::from(on_left) * GUTTER, rect.right() - f32::from(!on_left) * GUTTER);
        painter.hline(labelled, painter.round_to_pixel_center(tick.at), (1.0, color.gamma_multiply(strength)));
        if tick.spacing >= 22.0 && rect.y_range().shrink(6.0).contains(tick.at) {
            painter.text(pos2(x, tick.at), align, tick.value, theme::small(), theme::TEXT_WEAK);
        }
    }
}

/// A key whose shape tells how it joins the next: a diamond by a line, a square by a step, a disc by a cubic.
pub fn paint_key(painter: &Painter, marker: &Marker, interpolation: Interpolation, fill: Color32) {
    let radius = if marker.hovered || marker.selected { 6.0 } else { 5.0 };
    let stroke = if marker.selected { Stroke::new(1.5, theme::TEXT_STRONG) } else { Stroke::new(1.0, theme::GROUND) };
    let corners =
        |arm: Vec2| [arm, arm.rot90(), -arm, -arm.rot90()].map(|arm| marker.at + arm).into_iter().rev().collect();
    painter.add(match interpolation {
        Interpolation::Step => Shape::convex_polygon(corners(Vec2::splat(radius * 0.75)), fill, stroke),
        _ if is_curved(interpolation) => {
            egui::epaint::CircleShape { center: marker.at, radius: radius * 0.8, fill, stroke }.into()
        }
        _ => Shape::convex_polygon(corners(vec2(radius, 0.0)), fill, stroke),
    });
}
