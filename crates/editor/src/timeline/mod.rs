//! The timeline: the transport, a ruler, and the cues, and a row for each item and each keyed value.

mod actions;
mod bar_edits;
mod bars;
mod clock;
mod cues;
mod drag;
pub mod field;
mod keys;
mod lanes;
mod rows;
mod ruler;
mod transport;
mod waveform;

use egui::{Align, Align2, Layout, Order, Popup, Rangef, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use motefx_effect::Effect;

pub use self::clock::{Clocks, local_time};
use self::cues::CueSelection;
use self::drag::{BurstSelection, Drag};
pub use self::keys::{KeyState, clear_keys, key_state, set_at, toggle_key};
use self::lanes::{KeySelection, KnownLanes, LaneId, Lanes};
use self::ruler::{PLOT_HEIGHT, RULER_HEIGHT};
use crate::document::{Selection, WorkingCopy};
use crate::language::tr;
use crate::outline::{Outline, RowState};
use crate::preview::{Parts, Playback, Stats};
use crate::requests::Requests;
use crate::tab::{Editing, TabId};
use crate::theme;
use crate::widgets::FocusTarget;
use crate::widgets::curve::axis::{Axis, Snap};
use crate::widgets::curve::graph::Graph;
use crate::widgets::curve::key_editor::{KeyEditor, Outcome};

/// The width of the names, as a share of the panel's and within bounds.
const NAMES_SHARE: f32 = 0.22;
const NAMES_WIDTH: Rangef = Rangef { min: 150.0, max: 240.0 };
/// Room either side of the time axis, so that a key at either end is whole.
const MARGIN: f32 = 14.0;

#[derive(Default)]
pub struct Timeline {
    /// Whether keys show as curves rather than along rows.
    pub graph_view: bool,
    /// Whether dragged times follow the pointer rather than snapping.
    pub free: bool,
    /// Whether the cues' sounds are switched off.
    pub silent: bool,
    /// The tab that the selection belongs to.
    tab: TabId,
    lanes: KnownLanes,
    selected: KeySelection,
    bursts: BurstSelection,
    drag: Option<Drag>,
    /// The time on the ruler at which a bar's menu was opened.
    menu_time: f32,
    cue: Option<CueSelection>,
    graphed: Vec<LaneId>,
    /// The primary item and the lanes of the last frame. A new one of either is scrolled into view.
    seen: (Option<u32>, Vec<LaneId>),
    /// The seconds that show unless the user has zoomed. They hold still during a drag.
    fitted: f32,
    keys: KeyEditor,
    graph: Graph,
    pressed_outside: bool,
    /// What on the timeline had the keyboard in the last frame, other than a key.
    focused: Option<Focused>,
}

/// A cue, or the bar or a burst of the item with this id.
#[derive(Clone, Copy, PartialEq)]
enum Focused {
    Cue,
    Bar(u32),
}

/// What the parts of the timeline share during one frame.
struct TimelineContext<'a> {
    effect: &'a mut WorkingCopy,
    selection: &'a mut Selection,
    rows: &'a mut RowState,
    outline: &'a Outline,
    /// The rows of the outline that show.
    visible: &'a [usize],
    clocks: &'a Clocks,
    parts: &'a Parts,
    requests: &'a mut Requests,
    playback: &'a mut Playback,
    stats: &'a Stats,
    /// The screen's range right of the names.
    lanes_x: Rangef,
    snap: Snap,
    /// An edit that was made to the effect itself.
    edit: Option<&'static str>,
    /// An edit that was made to the working copies of the keys.
    key_edit: Option<&'static str>,
    deselect_keys: bool,
    /// What had the keyboard in the last frame, and what it has just been sent to.
    had_focus: Option<Focused>,
    gets_focus: Option<Focused>,
    open_key_popup: bool,
}

impl TimelineContext<'_> {
    fn take(&mut self, outcome: &Outcome) {
        self.key_edit = outcome.edit.or(self.key_edit);
        self.open_key_popup |= outcome.secondary_click || outcome.double_click;
    }
}

impl Timeline {
    /// Fills `ui`. Returns the name of the edit that it made to `effect`, if any.
    pub fn ui(&mut self, ui: &mut Ui, editing: Editing) -> Option<&'static str> {
        let Editing { tab, effect, selection, rows, parts, playback, stats, requests } = editing;
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        self.keep_focus(ui, whole, tab);
        let outline = effect.outline().clone();
        let (clocks, visible) = (Clocks::of(effect, playback), outline.visible(effect, rows));
        let mut lanes = self.lanes.keyed(effect, &clocks, &self.selected, ui.ctx().dragged_id().is_some());
        for (id, curve) in lanes.ids.iter().zip(&mut lanes.curves) {
            curve.linked = selection.contains(id.item);
        }
        let folded = lanes.split_off(|id| {
            let shows = outline.index(id.item).is_some_and(|row| visible.binary_search(&row).is_ok());
            !shows || rows.folded.contains(&id.item) || outline.locked_by(id.item, rows).is_some()
        });

        let (header, body) = whole.split_top_bottom_at_y(whole.top() + theme::HEADER);
        ui.painter().rect_filled(header, 0, theme::RAISED);
        let bar = UiBuilder::new()
            .max_rect(header.shrink2(vec2(theme::GAP, 0.0)))
            .layout(Layout::left_to_right(Align::Center));
        let interpolated = self.transport(&mut ui.new_child(bar), effect, playback, &mut lanes.curves, requests);

        let lanes_x = Rangef::new(body.left() + NAMES_WIDTH.clamp(NAMES_SHARE * body.width()).round(), body.right());
        let snap = self.snap(ui, lanes_x, effect, &clocks, playback, &lanes);
        let key_edit = interpolated.then_some("Change interpolation");
        let had_focus = self.focused.take();
        let gets_focus = FocusTarget::Bars.take(ui.ctx()).then(|| {
            let mut ids = selection.primary().into_iter().chain(visible.iter().map(|&row| outline.rows[row].id));
            let bar = ids.find(|&id| clocks.get(id).has_bar && outline.locked_by(id, rows).is_none());
            // From a bar the keyboard goes on to the cues, and from those back.
            let wants_cue = matches!(had_focus, Some(Focused::Bar(_))) || bar.is_none();
            if wants_cue && !effect.cues.is_empty() { Some(Focused::Cue) } else { bar.map(Focused::Bar) }
        });
        let mut context = TimelineContext {
            had_focus,
            gets_focus: gets_focus.flatten(),
            effect,
            selection,
            rows,
            outline: &outline,
            visible: &visible,
            clocks: &clocks,
            parts,
            requests,
            playback,
            stats,
            lanes_x,
            snap,
            edit: None,
            key_edit,
            deselect_keys: false,
            open_key_popup: false,
        };
        self.follow_drag(ui, &mut context);
        if lanes_x.span() > 3.0 * MARGIN && body.height() > RULER_HEIGHT + PLOT_HEIGHT {
            self.body(ui, body, &mut context, &mut lanes, &folded);
        }
        if actions::key_popup(ui, context.open_key_popup, &mut lanes.curves, context.requests) {
            context.key_edit = Some("Change keys");
        }
        if context.key_edit.is_some() {
            lanes.store(context.effect);
        }
        self.keep_selection(ui, &mut context, &lanes);
        context.key_edit.or(context.edit)
    }

    /// Lets go of the keys when the user turns to another document or another panel, though not to a menu.
    fn keep_focus(&mut self, ui: &Ui, rect: Rect, tab: TabId) {
        let (pressed_at, released) = ui.input(|input| {
            (input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()), input.pointer.any_released())
        });
        if let Some(at) = pressed_at {
            self.pressed_outside =
                !rect.contains(at) && ui.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background);
        }
        let left = released && self.pressed_outside && !Popup::is_any_open(ui.ctx());
        if std::mem::replace(&mut self.tab, tab) != tab || left {
            (self.selected, self.bursts, self.cue) = Default::default();
        }
    }

    fn keep_selection(&mut self, ui: &Ui, context: &mut TimelineContext, lanes: &Lanes) {
        let selected = if context.deselect_keys { KeySelection::new() } else { lanes.selection() };
        if selected != self.selected {
            if let Some(first) = lanes.ids.iter().find(|&id| selected.contains_key(id)) {
                (self.bursts, self.cue) = Default::default();
                if !selected.keys().any(|id| context.selection.contains(id.item)) {
                    context.selection.select([first.item]);
                }
            }
            self.selected = selected;
            ui.ctx().request_repaint();
        }
        self.cue.take_if(|cue| cue.index >= context.effect.cues.len());
        let has = |id: u32, burst: usize| context.effect.emitter(id).is_some_and(|it| burst < it.emission.bursts.len());
        self.bursts.retain(|&(id, burst)| context.selection.contains(id) && has(id, burst));
    }

    fn snap(
        &mut self,
        ui: &Ui,
        lanes_x: Rangef,
        effect: &Effect,
        clocks: &Clocks,
        playback: &Playback,
        lanes: &Lanes,
    ) -> Snap {
        if ui.ctx().dragged_id().is_none() || self.fitted == 0.0 {
            let ends = clocks.iter().map(|clock| if clock.event.is_some() { clock.start } else { clock.end() });
            let ends = ends.chain(effect.cues.iter().map(|cue| cue.time));
            let span = playback.span();
            let room = if span.endless { 1.1 } else { 1.02 };
            self.fitted = (ends.chain(lanes.key_times()).fold(0.0, f32::max) * 1.02).max(span.seconds as f32 * room);
        }
        let axis = Axis::new(playback.zoom.unwrap_or(Rangef::new(0.0, self.fitted)), lanes_x.shrink(MARGIN));
        let mut targets = vec![0.0, effect.duration];
        targets.extend((!playback.is_playing()).then(|| playback.playhead()));
        if !self.keys.is_dragging() && !self.graph.is_dragging() {
            targets.extend(lanes.key_times());
        } else {
            let resting = lanes.curves.iter().filter(|curve| curve.selected.is_empty());
            targets.extend(resting.flat_map(|curve| curve.track.keys.iter().map(|key| curve.start + key.t)));
        }
        Snap { axis, on: self.free == ui.input(|input| input.modifiers.command), targets }
    }

    fn body(&mut self, ui: &mut Ui, body: Rect, context: &mut TimelineContext, lanes: &mut Lanes, folded: &Lanes) {
        let (names, timed) = body.split_left_right_at_x(context.lanes_x.min);
        let (ruler, below) = timed.split_top_bottom_at_y(timed.top() + RULER_HEIGHT + PLOT_HEIGHT);
        let cue_height = theme::ROW + if waveform::has_sounds(context.effect) { waveform::HEIGHT } else { 0.0 };
        let cue_height = if context.effect.cues.is_empty() { 0.0 } else { cue_height.min(below.height()) };
        let lanes_rect = below.with_min_y(below.top() + cue_height);
        let (axis, painter) = (context.snap.axis, ui.painter_at(timed));
        ruler::paint_grid(&painter, timed.with_min_y(timed.top() + RULER_HEIGHT), axis, context.playback);
        let moments = lanes.key_times().chain(actions::moments(context.effect, context.clocks));
        ruler::ui(ui, ruler, &context.snap, moments, context.playback, context.stats);
        ruler::navigate(ui, ruler, true, axis, context.playback);
        ruler::navigate(ui, lanes_rect, self.graph_view, axis, context.playback);
        ruler::paint_readout(ui, names, context.playback, context.stats);

        if cue_height > 0.0 {
            self.cue_row(ui, body.with_min_y(below.top()).with_max_y(lanes_rect.top()), context);
        }

        let rows = if self.graph_view { names } else { body }.with_min_y(lanes_rect.top());
        let mut scrolled = ui.new_child(UiBuilder::new().id_salt("rows").max_rect(rows));
        scrolled.shrink_clip_rect(rows);
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        area.show(&mut scrolled, |ui| self.rows(ui, context, lanes, folded));
        if self.graph_view {
            self.graph(ui, lanes_rect, context, lanes);
        }
        if let Some(hint) = rows::empty_hint(context.effect, self.graph_view, lanes) {
            painter.text(lanes_rect.center(), Align2::CENTER_CENTER, tr(hint), theme::body(), theme::TEXT_WEAK);
        }
        for y in [ruler.top() + RULER_HEIGHT, below.top(), lanes_rect.top()] {
            ui.painter().hline(body.x_range(), painter.round_to_pixel_center(y - 0.5), (1.0, theme::LINE));
        }
        ui.painter().vline(painter.round_to_pixel_center(timed.left() - 0.5), body.y_range(), (1.0, theme::LINE));
        ruler::paint_marks(&painter, timed, axis, context.effect.duration, context.playback);
    }

    /// The curves of the lanes that were picked, or else of the selected item's first keyed value.
    fn graph(&mut self, ui: &mut Ui, rect: Rect, context: &mut TimelineContext, lanes: &mut Lanes) {
        let in_selection = |id: &LaneId| context.selection.contains(id.item);
        let any_selected = lanes.ids.iter().any(in_selection);
        self.graphed.retain(|id| lanes.ids.contains(id) && (in_selection(id) || !any_selected));
        if self.graphed.is_empty()
            && let Some(first) = lanes.ids.iter().find(|id| in_selection(id) || !any_selected)
        {
            self.graphed
                .extend(lanes.ids.iter().filter(|id| (id.item, &id.field) == (first.item, &first.field)).cloned());
            ui.ctx().request_repaint();
        }
        let shown: Vec<usize> = (0..lanes.ids.len()).filter(|&lane| self.graphed.contains(&lanes.ids[lane])).collect();
        let mut curves: Vec<_> = shown.iter().map(|&lane| lanes.curves[lane].clone()).collect();
        lanes.curves.iter_mut().for_each(|curve| curve.selected.clear());
        if curves.is_empty() {
            return;
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt("graph").max_rect(rect));
        ui.shrink_clip_rect(rect);
        let background = ui.interact(rect, ui.make_persistent_id("background"), Sense::CLICK | Sense::DRAG);
        ruler::name_canvas(&background, "Key graph");
        context.take(&self.graph.ui(&ui, &background, &context.snap, Rangef::point(0.0), &mut curves));
        shown.into_iter().zip(curves).for_each(|(lane, curve)| lanes.curves[lane] = curve);
    }
}
