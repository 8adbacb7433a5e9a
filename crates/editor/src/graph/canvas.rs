//! The surface that nodes lie on: panning, selecting, moving and wiring.

use egui::accesskit::Affine;
use egui::containers::{DragPanButtons, Scene};
use egui::emath::TSTransform;
use egui::{PointerButton, Pos2, Rect, Response, Role, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use motefx_effect::graph::{Analysis, Graph};

use super::wires::{Pin, paint_wire, paint_wires, rect_of};
use super::{GraphPanel, edits};
use crate::commands::Command;
use crate::language::tr;
use crate::requests::Requests;
use crate::theme;

const ZOOMS: [f32; 2] = [0.15, 1.0];
const GRID: f32 = 48.0;

/// What one frame of the canvas reads and changes.
pub struct Canvas<'a> {
    pub graph: &'a mut Graph,
    /// Of the graph as it was when the frame began.
    pub analysis: Analysis,
    /// The playhead on the emitter's clock.
    pub time: f32,
    pub requests: &'a mut Requests,
    /// The name of the edit that was made.
    pub label: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Drag {
    /// From a pin. It says whether the wire was pulled off an input, so that dropping it asks for no new node.
    Wire(Pin, bool),
    /// From a corner.
    Marquee(Pos2),
}

impl GraphPanel {
    /// Returns the nodes that are in view.
    pub(super) fn canvas(&mut self, ui: &mut Ui, canvas: &mut Canvas) -> Vec<usize> {
        let outer = ui.available_rect_before_wrap();
        ui.painter().rect_filled(outer, 0, theme::GROUND);
        let (middle, zoom) = self.view.unwrap_or_else(|| {
            let all = canvas.graph.nodes.iter().map(rect_of).reduce(Rect::union).unwrap_or(Rect::ZERO).expand(24.0);
            (all.center(), (outer.size() / all.size()).min_elem().clamp(ZOOMS[0], ZOOMS[1]))
        });
        let mut view = Rect::from_center_size(middle, outer.size() / zoom);
        let scene = Scene::new().zoom_range(ZOOMS[0]..=ZOOMS[1]).scroll_zooms(true);
        let shown =
            scene.drag_pan_buttons(DragPanButtons::MIDDLE | DragPanButtons::SECONDARY).show(ui, &mut view, |ui| {
                paint_grid(ui, zoom);
                paint_wires(ui.painter(), canvas.graph, &canvas.analysis);
                let nodes = 0..canvas.graph.nodes.len();
                let visible: Vec<_> = nodes
                    .filter(|&node| rect_of(&canvas.graph.nodes[node]).expand(80.0).intersects(ui.clip_rect()))
                    .collect();
                visible.iter().for_each(|&node| self.card(ui, canvas, node));
                let pointer = ui.input(|input| input.pointer.latest_pos());
                let pointer = pointer
                    .zip(ui.ctx().layer_transform_from_global(ui.layer_id()))
                    .map(|(place, to_scene)| to_scene * place);
                pointer.into_iter().for_each(|pointer| self.follow_drag(ui, canvas, pointer));
                (visible, pointer)
            });
        self.view = Some((view.center(), (outer.width() / view.width()).clamp(ZOOMS[0], ZOOMS[1])));
        let (visible, pointer) = shown.inner;
        shown.response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, tr("Nodes")));
        // egui tells assistive tools of a widget's place in its layer, and not of where the layer is.
        if let Some(TSTransform { scaling, translation }) = ui.ctx().layer_transform_to_global(shown.response.layer_id)
        {
            let place =
                Affine::translate((f64::from(translation.x), f64::from(translation.y))) * Affine::scale(scaling.into());
            ui.ctx().accesskit_node_builder(shown.response.id, |node| node.set_transform(place));
        }
        if ui.is_enabled() && self.drag.is_none() && !canvas.requests.asks_for(Command::AddNode) {
            let place = pointer.filter(|&pointer| view.contains(pointer));
            self.target = (place.unwrap_or(view.center() - Vec2::splat(90.0)), None);
        }
        pointer.into_iter().for_each(|pointer| self.background(ui, &shown.response, canvas, pointer));
        visible
    }

    fn background(&mut self, ui: &Ui, response: &Response, canvas: &mut Canvas, pointer: Pos2) {
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if response.drag_started_by(PointerButton::Primary) {
            let start = ui.input(|input| input.pointer.press_origin());
            let start = start
                .zip(ui.ctx().layer_transform_from_global(response.layer_id))
                .map(|(place, to_scene)| to_scene * place);
            self.drag = Some(Drag::Marquee(start.unwrap_or(pointer)));
        }
        if !adds && (response.clicked() || response.drag_started_by(PointerButton::Primary)) {
            self.selected.clear();
        }
        if response.secondary_clicked() || response.double_clicked() {
            self.ask_for_node(ui, canvas, pointer, None);
        }
    }

    fn ask_for_node(&mut self, ui: &Ui, canvas: &mut Canvas, place: Pos2, pin: Option<Pin>) {
        self.target = (place, pin);
        canvas.requests.command_at(Command::AddNode, ui.input(|input| input.pointer.latest_pos()).unwrap_or_default());
    }

    fn follow_drag(&mut self, ui: &Ui, canvas: &mut Canvas, pointer: Pos2) {
        let (is_down, escape) = ui.input(|input| (input.pointer.primary_down(), input.key_pressed(egui::Key::Escape)));
        let (graph, analysis) = (&*canvas.graph, &canvas.analysis);
        match self.drag.filter(|_| !escape) {
            Some(Drag::Marquee(start)) => {
                let rect = Rect::from_two_pos(start, pointer);
                ui.painter().rect(
                    rect,
                    0,
                    theme::ACCENT.gamma_multiply(0.1),
                    Stroke::new(1.0, theme::ACCENT),
                    StrokeKind::Inside,
                );
                let within =
                    (0..graph.nodes.len()).filter(|&node| !is_down && rect_of(&graph.nodes[node]).intersects(rect));
                self.selected.extend(within);
            }
            Some(Drag::Wire(pin, was_linked)) if pin.node() < graph.nodes.len() => {
                let partner = pin.partner(graph, analysis, pointer);
                let (start, end) = (pin.place(graph), partner.map_or(pointer, |partner| partner.place(graph)));
                let [from, to] = if matches!(pin, Pin::Output { .. }) { [start, end] } else { [end, start] };
                paint_wire(ui.painter(), from, to, theme::ACCENT);
                let is_clear =
                    ui.clip_rect().contains(pointer) && graph.nodes.iter().all(|node| !rect_of(node).contains(pointer));
                match (pin, partner.filter(|_| !is_down)) {
                    (Pin::Output { node: from, part }, Some(Pin::Input { node, socket }))
                    | (Pin::Input { node, socket }, Some(Pin::Output { node: from, part })) => {
                        edits::link(canvas.graph, (from, part), (node, socket));
                        canvas.label = Some("Link nodes");
                    }
                    _ if !is_down && !was_linked && is_clear => self.ask_for_node(ui, canvas, pointer, Some(pin)),
                    _ => {}
                }
            }
            Some(Drag::Wire(..)) | None => {}
        }
        self.drag.take_if(|_| !is_down || escape);
    }
}

fn paint_grid(ui: &Ui, zoom: f32) {
    let (rect, step) = (ui.clip_rect(), if zoom < 0.4 { 4.0 * GRID } else { GRID });
    let lines = |low: f32, high: f32| {
        ((low / step).ceil() as i32..=(high / step) as i32).take(400).map(move |line| line as f32 * step)
    };
    let stroke = Stroke::new(1.0 / zoom, theme::PANEL);
    lines(rect.left(), rect.right()).for_each(|x| _ = ui.painter().vline(x, rect.y_range(), stroke));
    lines(rect.top(), rect.bottom()).for_each(|y| _ = ui.painter().hline(rect.x_range(), y, stroke));
}
