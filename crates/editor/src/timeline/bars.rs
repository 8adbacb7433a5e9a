//! An item's bar: when it emits and repeats and, for an emitter, its bursts and how long its particles linger.

use egui::{
    Align2, Color32, CursorIcon, Id, Mesh, Painter, PointerButton, Popup, PopupCloseBehavior, Rangef, Rect, Response,
    Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use motefx_effect::limits;
use motefx_effect::model::{Burst, Emitter, Item, Phase};

use super::clock::Clock;
use super::drag::{BurstSelection, Grab, Handle, handle, nudged};
use crate::edits::greatest;
use crate::language::tr;
use crate::preview::Playback;
use crate::widgets::NumberField;
use crate::widgets::curve::axis::{Axis, Snap, tidy_time};
use crate::{icons, theme};

/// Repeats closer than this on screen are painted as one band.
const CLOSEST_REPEATS: f32 = 4.0;

/// One item's row, right of the names.
pub struct Bar<'a> {
    pub row: Rect,
    pub snap: &'a Snap,
    pub selected: bool,
    pub bursts: &'a BurstSelection,
    pub clock: Clock,
    /// Whether it is neither hidden nor muted.
    pub plays: bool,
    /// What starts it, if a sub-emitter names it.
    pub started_by: Option<String>,
    /// Whether the keyboard has just been sent to it.
    pub gets_focus: bool,
}

/// What the user did to a bar. Bursts are given by their indices.
#[derive(Clone, Copy)]
pub enum Action {
    Click,
    OpenMenu,
    /// It has the keyboard, or the burst with this index has.
    Focus(Option<usize>),
    Grab(Grab),
    FillCycle,
    /// At this time on the ruler.
    AddBurst(f32),
    ClickBurst(usize),
    OpenBurstMenu(usize),
    GrabBurst(usize, Grab),
    SetBurstCount(u32),
    DeleteBursts,
}

fn burst_times(burst: &Burst) -> impl Iterator<Item = f32> {
    (0..=burst.repeats).map(|repeat| burst.time + repeat as f32 * burst.interval)
}

impl Bar<'_> {
    /// The start of a drag of a handle that lies at `from`, or a press of an arrow on it.
    fn grab(&self, ui: &Ui, response: &Response, handle: Handle, from: f32) -> Option<Grab> {
        let nudge = nudged(ui, response, response.rect.center(), self.snap.axis);
        let is_taken = nudge.is_some() || response.drag_started_by(PointerButton::Primary);
        is_taken.then_some(Grab { widget: response.id, handle, from, nudge })
    }

    /// `menu_time` keeps the time at which the bar's menu was opened.
    pub fn ui(&self, ui: &Ui, item: &Item, playback: &Playback, menu_time: &mut f32) -> Vec<Action> {
        let (painter, clock, mut actions) = (ui.painter_at(self.row), self.clock, Vec::new());
        if !clock.has_bar {
            let at = pos2(self.snap.axis.screen.min + 4.0, self.row.center().y);
            let text = self.started_by.as_ref().map(|how| tr!("Born {how}", how)).unwrap_or_default();
            painter.text(at, Align2::LEFT_CENTER, text, theme::small(), theme::TEXT_WEAK);
            return actions;
        }
        let widget = ui.make_persistent_id(("bar", item.id()));
        let handles = self.handles(ui, widget, item.name(), clock, &mut actions);
        self.menu(&handles[0], item, menu_time, &mut actions);

        let waits_for_stop = playback.span().endless && clock.phase == Phase::Stop && clock.event.is_none();
        let color = if self.plays && !waits_for_stop {
            theme::emitter_color(item.id())
        } else {
            theme::TEXT_WEAK.gamma_multiply(0.7)
        };
        self.paint(&painter, item, color, handles.map(|part| part.hovered() || part.dragged()));
        if let Some((at, how)) = clock.event.zip(self.started_by.as_ref()) {
            self.event(ui, widget, at, &tr!("{name} starts {how}", name = item.name(), how));
        }
        if let Some(emitter) = item.as_emitter() {
            (0..emitter.emission.bursts.len())
                .for_each(|index| self.burst(ui, widget, emitter, index, clock, &mut actions));
        }
        actions
    }

    /// The moment that its own clock counts from, joined to its bar.
    fn event(&self, ui: &Ui, bar: Id, at: f32, text: &str) {
        let (painter, x, y) = (ui.painter_at(self.row), self.snap.axis.place(at), self.row.center().y);
        let wait = [pos2(x, y), pos2(self.snap.axis.place(self.clock.start), y)];
        painter.extend(Shape::dashed_line(&wait, (1.0, theme::BOUND), 2.0, 2.0));
        painter.vline(painter.round_to_pixel_center(x), self.row.y_range().shrink(3.0), (1.0, theme::BOUND));
        let icon =
            painter.text(pos2(x - 1.0, y), Align2::RIGHT_CENTER, icons::EVENT, theme::filled_icon_font(), theme::BOUND);
        let response = ui.interact(icon, bar.with("event"), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
        response
            .on_hover_text(tr!("{text}. Each event starts a clock of its own, and one of them is shown here.", text));
    }

    fn body(&self, from: f32, to: f32) -> Rect {
        let (left, right) = (self.snap.axis.place(from), self.snap.axis.place(to));
        Rect::from_x_y_ranges(left..=right.max(left + 3.0), self.row.y_range().shrink(5.0))
    }

    /// Those of the body, the start and the end.
    fn handles(&self, ui: &Ui, id: Id, owner: &str, clock: Clock, actions: &mut Vec<Action>) -> [Response; 3] {
        let body = self.body(clock.start, clock.end());
        let inward = (body.width() / 4.0).min(4.0);
        let parts = [
            (body.x_range(), "bar", Handle::Bar, clock.start),
            (Rangef::new(body.left() - 4.0, body.left() + inward), "start", Handle::Start, clock.start),
            (Rangef::new(body.right() - inward, body.right() + 4.0), "end", Handle::End, clock.end()),
        ];
        parts.map(|(x, name, part, time)| {
            let rect = Rect::from_x_y_ranges(x, body.y_range().expand(2.0)).intersect(self.row);
            let label = match part {
                Handle::Start => tr!("{name} start", name = owner),
                Handle::End => tr!("{name} end", name = owner),
                _ => tr!("{name} bar", name = owner),
            };
            let response = handle(ui, rect, id.with(name), &label);
            if self.gets_focus && part == Handle::Bar {
                response.request_focus();
            }
            actions.extend(response.has_focus().then_some(Action::Focus(None)));
            actions.extend(response.clicked().then_some(Action::Click));
            actions.extend(response.secondary_clicked().then_some(Action::OpenMenu));
            actions.extend(self.grab(ui, &response, part, time).map(Action::Grab));
            let cursor = if part == Handle::Bar { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
            response.on_hover_and_drag_cursor(cursor)
        })
    }

    fn menu(&self, bar: &Response, item: &Item, clicked_at: &mut f32, actions: &mut Vec<Action>) {
        let (clock, is_emitter) = (self.clock, item.as_emitter().is_some());
        if let Some(pointer) = bar.interact_pointer_pos() {
            *clicked_at = self.snap.apply(self.snap.axis.value(pointer.x));
        }
        actions.extend((is_emitter && bar.double_clicked()).then_some(Action::AddBurst(*clicked_at)));
        bar.context_menu(|ui| {
            actions.extend(
                (is_emitter && ui.button(tr("Add burst here")).clicked()).then_some(Action::AddBurst(*clicked_at)),
            );
            actions.extend(ui.button(tr("Emit for the whole cycle")).clicked().then_some(Action::FillCycle));
        });
        if !bar.hovered() {
            return;
        }
        let [from, to] = [clock.start, clock.end()].map(|time| tidy_time(time - clock.event.unwrap_or(0.0)));
        let after = if clock.event.is_some() { tr(" after its event") } else { "" };
        let advice = tr(if is_emitter { "Double-click to add a burst." } else { "Drag it to move all that it holds." });
        bar.clone().on_hover_text_at_pointer(tr!(
            "Emits from {from} to {to} s{after}. {advice}",
            from,
            to,
            after,
            advice
        ));
    }

    fn paint(&self, painter: &Painter, item: &Item, color: Color32, hovered: [bool; 3]) {
        let (axis, clock, emitter) = (self.snap.axis, self.clock, item.as_emitter());
        let steady = emitter.is_some_and(|it| greatest(&it.emission.rate) > 0.0 || it.emission.per_metre > 0.0);
        let strength = if steady {
            1.0
        } else if emitter.is_some() {
            0.3
        } else {
            0.6
        };
        let bursts = emitter.into_iter().flat_map(|it| &it.emission.bursts).flat_map(burst_times);
        let last_birth = if steady {
            Some(clock.active)
        } else {
            bursts.filter(|&time| time <= clock.active).max_by(f32::total_cmp)
        };
        let life = emitter.map_or(0.0, |it| greatest(&it.lifetime));
        let tail = |start: f32| {
            if let Some(from) = last_birth.map(|last| (start + last).min(clock.until)).filter(|&from| from >= start) {
                paint_tail(painter, self.body(from, from + life).shrink2(vec2(0.0, 4.0)), color);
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
        if emitter.is_none() {
            // A bracket along the top, as on a bar that sums up others.
            painter.rect_filled(body.with_max_y(body.top() + 3.0), 1, color);
            let inside = painter.with_clip_rect(body.shrink2(vec2(4.0, 0.0)));
            let at = pos2(body.left().max(self.row.left()) + 8.0, body.center().y + 1.0);
            inside.text(at, Align2::LEFT_CENTER, item.name(), egui::FontId::proportional(10.0), theme::TEXT_STRONG);
        }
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

    fn burst(&self, ui: &Ui, bar: Id, emitter: &Emitter, index: usize, clock: Clock, actions: &mut Vec<Action>) {
        let (axis, top, burst) = (self.snap.axis, self.row.top(), &emitter.emission.bursts[index]);
        let time = clock.start + burst.time;
        let reach = Rect::from_center_size(pos2(axis.place(time), top + 7.0), vec2(14.0, 14.0)).intersect(self.row);
        let response =
            handle(ui, reach, bar.with(index), &tr!("{name} burst {number}", name = emitter.name, number = index + 1))
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        actions.extend(response.clicked().then_some(Action::ClickBurst(index)));
        actions.extend(response.secondary_clicked().then_some(Action::OpenBurstMenu(index)));
        actions.extend(response.has_focus().then_some(Action::Focus(Some(index))));
        actions.extend(self.grab(ui, &response, Handle::Burst, time).map(|grab| Action::GrabBurst(index, grab)));
        let menu = Popup::context_menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| burst_menu(ui, burst.count, actions));

        let color = match () {
            () if self.bursts.contains(&(emitter.id, index)) => theme::ACCENT,
            () if burst.time > clock.active => theme::WARNING,
            () => theme::TEXT_STRONG.gamma_multiply(if response.hovered() { 1.0 } else { 0.85 }),
        };
        let painter = ui.painter_at(self.row);
        let fired =
            burst_times(burst).take_while(|&time| time <= clock.active).map(|time| axis.place(clock.start + time));
        for x in fired.filter(|&x| self.row.x_range().contains(x)) {
            painter.vline(painter.round_to_pixel_center(x), self.row.y_range().shrink(5.0), (1.0, color));
        }
        let tip = pos2(painter.round_to_pixel_center(axis.place(time)), top + 11.0);
        let corners = vec![tip, tip + vec2(-5.5, -9.0), tip + vec2(5.5, -9.0)];
        painter.add(Shape::convex_polygon(corners, color, Stroke::new(1.0, theme::GROUND)));
        response.on_hover_text(tr!("Burst of {count} at {time} s", count = burst.count, time = burst.time));
    }
}

fn burst_menu(ui: &mut Ui, mut count: u32, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.label(tr("Count"));
        let field = NumberField::new(&mut count, "Burst count").limit(0.0, limits::PARTICLES as f64);
        if ui.add(field.slider(0.0, 200.0).width(64.0)).changed() {
            actions.push(Action::SetBurstCount(count));
        }
    });
    if ui.button(tr("Delete burst")).clicked() {
        actions.push(Action::DeleteBursts);
        ui.close();
    }
}

/// The periods of emission in view, other than the first cycle's.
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
