//! An emitter's bar: when it emits, its repeats, how long its particles linger, and its bursts.

use egui::{
    Align2, Color32, CursorIcon, Id, Mesh, Painter, Rangef, Rect, Response, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};
use motefx_effect::model::{Burst, Emitter, Phase};
use motefx_effect::{Effect, limits};

use super::clock::Clock;
use super::{dragged_to, grip};
use crate::edits::greatest;
use crate::preview::Preview;
use crate::theme;
use crate::widgets::NumberField;
use crate::widgets::curve::axis::{Axis, Snap, tidy_time};

/// The shortest that a bar can be trimmed to, in seconds.
const SHORTEST: f32 = 0.01;
/// Repeats closer than this on screen are painted as one band.
const CLOSEST_REPEATS: f32 = 4.0;

/// One emitter's row, right of the names.
pub struct Bar<'a> {
    pub row: Rect,
    pub snap: &'a Snap,
    pub selected: bool,
    /// The emitter and the index of the burst that is selected, in this row or another.
    pub burst: &'a mut Option<(u32, usize)>,
    /// Set when the bar or a burst is taken hold of.
    pub touched: bool,
    pub edit: Option<&'static str>,
}

fn seconds(time: f32) -> f32 {
    tidy_time(time).clamp(0.0, limits::SECONDS)
}

fn burst_times(burst: &Burst) -> impl Iterator<Item = f32> {
    (0..=burst.repeats).map(|repeat| burst.time + repeat as f32 * burst.interval)
}

impl Bar<'_> {
    pub fn ui(&mut self, ui: &Ui, effect: &mut Effect, index: usize, preview: &Preview) {
        let painter = ui.painter_at(self.row);
        let id = effect.emitters[index].id;
        if let Some(parent) = effect.emitters.iter().find(|parent| parent.children().any(|child| child == id)) {
            let at = pos2(self.snap.axis.screen.min + 4.0, self.row.center().y);
            painter.text(
                at,
                Align2::LEFT_CENTER,
                format!("Born from {}", parent.name),
                theme::small(),
                theme::TEXT_WEAK,
            );
            return;
        }
        let widget = ui.make_persistent_id(("bar", id));
        let clock = Clock::of(effect, &effect.emitters[index], preview);
        let hovered = self.handles(ui, widget, &mut effect.emitters[index], clock);

        let clock = Clock::of(effect, &effect.emitters[index], preview);
        let waits_for_stop = preview.span().endless && effect.emitters[index].timing.phase == Phase::Stop;
        let emitter = &mut effect.emitters[index];
        let sounding = emitter.enabled && preview.is_shown(id) && !waits_for_stop;
        let color = if sounding { theme::emitter_color(id) } else { theme::TEXT_WEAK.gamma_multiply(0.7) };
        self.paint(&painter, emitter, clock, color, hovered);
        self.bursts(ui, &painter, widget, emitter, clock);
    }

    fn body(&self, from: f32, to: f32) -> Rect {
        let (left, right) = (self.snap.axis.place(from), self.snap.axis.place(to));
        Rect::from_x_y_ranges(left..=right.max(left + 3.0), self.row.y_range().shrink(5.0))
    }

    /// Returns whether the pointer is over the body, the start and the end.
    fn handles(&mut self, ui: &Ui, id: Id, emitter: &mut Emitter, clock: Clock) -> [bool; 3] {
        let body = self.body(clock.start, clock.end());
        let inward = (body.width() / 4.0).min(4.0);
        let parts = [
            (body.x_range(), "bar", CursorIcon::Grab),
            (Rangef::new(body.left() - 4.0, body.left() + inward), "start", CursorIcon::ResizeHorizontal),
            (Rangef::new(body.right() - inward, body.right() + 4.0), "end", CursorIcon::ResizeHorizontal),
        ];
        let parts = parts.map(|(x, part, cursor)| {
            let rect = Rect::from_x_y_ranges(x, body.y_range().expand(2.0)).intersect(self.row);
            grip(ui, rect, id.with(part), &format!("{} {part}", emitter.name)).on_hover_and_drag_cursor(cursor)
        });
        let [whole, start, end] = &parts;
        if parts.iter().any(|part| part.clicked() || part.drag_started() || part.secondary_clicked()) {
            (self.touched, *self.burst) = (true, None);
        }

        let timing = &mut emitter.timing;
        let base = clock.start - timing.delay;
        // A bar that reaches as far as it can has no length of its own, so that it follows the duration.
        let length = |from: f32, to: f32| {
            if to >= (from + clock.cycle).min(clock.until) - 1e-4 { 0.0 } else { seconds(to - from).max(SHORTEST) }
        };
        if let Some(time) = dragged_to(whole, self.snap, clock.start) {
            timing.delay = seconds(time - base);
            self.edit = Some("Move emitter in time");
        } else if let Some(time) = dragged_to(start, self.snap, clock.start) {
            timing.delay = seconds(time.min(clock.end() - SHORTEST) - base);
            timing.length = length(base + timing.delay, clock.end());
            self.edit = Some("Trim emitter");
        } else if let Some(time) = dragged_to(end, self.snap, clock.end()) {
            timing.length = length(clock.start, time);
            self.edit = Some("Trim emitter");
        }
        self.bar_menu(whole, emitter, clock);
        parts.each_ref().map(|part| part.hovered() || part.dragged())
    }

    fn bar_menu(&mut self, bar: &Response, emitter: &mut Emitter, clock: Clock) {
        let pointed = bar.interact_pointer_pos().map(|pointer| self.snap.apply(self.snap.axis.value(pointer.x)));
        let clicked_at = bar.ctx.data_mut(|data| {
            let remembered = data.get_temp_mut_or_default::<f32>(bar.id.with("clicked at"));
            *remembered = pointed.unwrap_or(*remembered);
            *remembered
        });
        let mut add_burst = bar.double_clicked();
        bar.context_menu(|ui| {
            add_burst |= ui.button("Add burst here").clicked();
            if ui.button("Emit for the whole cycle").clicked() {
                (emitter.timing.delay, emitter.timing.length) = (0.0, 0.0);
                self.edit = Some("Trim emitter");
            }
        });
        if add_burst && emitter.emission.bursts.len() < limits::BURSTS {
            *self.burst = Some((emitter.id, emitter.emission.bursts.len()));
            emitter.emission.bursts.push_mut(Burst::default()).time =
                seconds(clicked_at - clock.start).min(clock.active);
            self.edit = Some("Add burst");
        }
        let (from, to) = (tidy_time(clock.start), tidy_time(clock.end()));
        bar.clone().on_hover_text_at_pointer(format!("Emits from {from} to {to} s. Double-click to add a burst."));
    }

    fn paint(&self, painter: &Painter, emitter: &Emitter, clock: Clock, color: Color32, hovered: [bool; 3]) {
        let axis = self.snap.axis;
        let steady = greatest(&emitter.emission.rate) > 0.0 || emitter.emission.per_metre > 0.0;
        let strength = if steady { 1.0 } else { 0.3 };
        let bursts = emitter.emission.bursts.iter().flat_map(burst_times).filter(|&time| time <= clock.active);
        let last_birth = if steady { Some(clock.active) } else { bursts.max_by(f32::total_cmp) };
        let tail = |start: f32| {
            if let Some(from) = last_birth.map(|last| (start + last).min(clock.until)).filter(|&from| from >= start) {
                paint_tail(painter, self.body(from, from + greatest(&emitter.lifetime)).shrink2(vec2(0.0, 4.0)), color);
            }
        };
        for (start, end) in repeats(clock, axis) {
            painter.rect_filled(
                self.body(start, end).shrink2(vec2(0.5, 1.0)),
                3,
                color.gamma_multiply(0.22 * strength),
            );
            tail(end - (end - start).min(clock.active));
        }

        let body = self.body(clock.start, clock.end());
        let fill = theme::GROUND.lerp_to_gamma(color, strength * if hovered[0] || self.selected { 0.75 } else { 0.55 });
        let outline = if self.selected { theme::TEXT_STRONG.gamma_multiply(0.8) } else { color.gamma_multiply(0.7) };
        painter.rect(body, 3, fill, (1.0, outline), StrokeKind::Inside);
        tail(clock.start);
        for (x, lit) in [(body.left() + 3.5, hovered[1]), (body.right() - 3.5, hovered[2])] {
            if hovered.contains(&true) && body.width() > 14.0 {
                painter.vline(
                    x,
                    body.y_range().shrink(3.0),
                    (2.0, theme::TEXT_STRONG.gamma_multiply(if lit { 1.0 } else { 0.4 })),
                );
            }
        }
    }

    fn bursts(&mut self, ui: &Ui, painter: &Painter, id: Id, emitter: &mut Emitter, clock: Clock) {
        let (axis, top) = (self.snap.axis, self.row.top());
        let mut deleted = None;
        for (index, burst) in emitter.emission.bursts.iter_mut().enumerate() {
            let reach = Rect::from_center_size(pos2(axis.place(clock.start + burst.time), top + 7.0), vec2(14.0, 14.0));
            let (widget, name) = (id.with(index), format!("{} burst {}", emitter.name, index + 1));
            let response = grip(ui, reach.intersect(self.row), widget, &name)
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            if response.clicked() || response.drag_started() || response.secondary_clicked() {
                (self.touched, *self.burst) = (true, Some((emitter.id, index)));
            }
            if let Some(time) = dragged_to(&response, self.snap, clock.start + burst.time) {
                burst.time = seconds(time - clock.start).min(clock.active);
                self.edit = Some("Move burst");
            }
            let menu =
                egui::Popup::context_menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            menu.show(|ui| {
                ui.horizontal(|ui| {
                    ui.label("Count");
                    let count = NumberField::new(&mut burst.count, "Burst count").limit(0.0, limits::PARTICLES as f64);
                    if ui.add(count.slider(0.0, 200.0).width(64.0)).changed() {
                        self.edit = Some("Change burst count");
                    }
                });
                if ui.button("Delete burst").clicked() {
                    deleted = Some(index);
                    ui.close();
                }
            });

            let selected = *self.burst == Some((emitter.id, index));
            let color = match () {
                () if selected => theme::ACCENT,
                () if burst.time > clock.active => theme::WARNING,
                () => theme::TEXT_STRONG.gamma_multiply(if response.hovered() { 1.0 } else { 0.85 }),
            };
            let fired =
                burst_times(burst).take_while(|&time| time <= clock.active).map(|time| axis.place(clock.start + time));
            for x in fired.filter(|&x| self.row.x_range().contains(x)) {
                painter.vline(painter.round_to_pixel_center(x), self.row.y_range().shrink(5.0), (1.0, color));
            }
            let tip = pos2(painter.round_to_pixel_center(axis.place(clock.start + burst.time)), top + 11.0);
            let corners = vec![tip, tip + vec2(-5.5, -9.0), tip + vec2(5.5, -9.0)];
            painter.add(Shape::convex_polygon(corners, color, Stroke::new(1.0, theme::GROUND)));
            response.on_hover_text(format!("Burst of {} at {} s", burst.count, burst.time));
        }
        if let Some(index) = deleted {
            emitter.emission.bursts.remove(index);
            (*self.burst, self.edit) = (None, Some("Delete burst"));
        }
    }
}

/// The spells of emission in view, other than the first cycle's.
fn repeats(clock: Clock, axis: Axis) -> Vec<(f32, f32)> {
    let last = clock.until.min(axis.range.max + clock.cycle);
    if !clock.repeats {
        return Vec::new();
    } else if clock.cycle / axis.per_point() < CLOSEST_REPEATS {
        return vec![(if clock.under_way { 0.0 } else { clock.start }, last)];
    }
    let first = ((axis.range.min - clock.start) / clock.cycle).floor() as i32;
    let cycles = (if clock.under_way { first } else { first.max(1) }..).filter(|&cycle| cycle != 0);
    let starts = cycles.map(|cycle| clock.start + cycle as f32 * clock.cycle).take_while(|&start| start < last);
    starts
        .map(|start| (start.max(0.0), (start + clock.active).min(clock.until)))
        .filter(|(start, end)| start < end)
        .collect()
}

/// A wedge that fades as the last particles die.
fn paint_tail(painter: &Painter, rect: Rect, color: Color32) {
    let mut mesh = Mesh::default();
    for (x, strength) in [(rect.left(), 0.55), (rect.right(), 0.06)] {
        mesh.colored_vertex(pos2(x, rect.top()), color.gamma_multiply(strength));
        mesh.colored_vertex(pos2(x, rect.bottom()), color.gamma_multiply(strength));
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    painter.add(mesh);
}
