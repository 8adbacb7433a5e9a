//! One node: its title, its picture, its inputs and its pins.

use egui::{
    Align2, CursorIcon, Id, PointerButton, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use motefx_assets::graph::{NODE_HEAD, NODE_ROW};
use motefx_effect::graph::{Input, Socket};
use motefx_effect::param::{Info, Kind, Param};
use motefx_effect::{Color, Value};

use super::canvas::{Canvas, Drag};
use super::wires::{Pin, TITLE, color_of, rect_of};
use super::{GraphPanel, edits};
use crate::commands::Command::*;
use crate::edits::textures::short_name;
use crate::language::{tr, tr_choice};
use crate::requests::Requests;
use crate::widgets::{self, NumberField, sentence_case};
use crate::{menus, theme, timeline};

pub const PREVIEW: f32 = 72.0;
const LABEL_WIDTH: f32 = 72.0;
const PIN_RADIUS: f32 = 4.5;
/// The furthest that a node can be from the origin, which is a file's limit.
const FURTHEST: f32 = 1e6;

impl GraphPanel {
    pub(super) fn card(&mut self, ui: &mut Ui, canvas: &mut Canvas, index: usize) {
        let (node, id) = (&canvas.graph.nodes[index], ui.scope_id().with(("node", index)));
        let (rect, kind, name) = (rect_of(node), super::title(node.tag()), node.label());
        let body = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let is_selected = self.selected.contains(&index);
        body.widget_info(|| WidgetInfo::selected(Role::Group, true, is_selected, tr!("Node {name}", name)));
        let faults: Vec<_> = canvas.analysis.faults.iter().filter(|fault| fault.node == index).collect();

        let outline = match (faults.is_empty(), is_selected) {
            (false, _) => Stroke::new(2.0, theme::ERROR),
            (true, true) => Stroke::new(2.0, theme::ACCENT),
            (true, false) => Stroke::new(1.0, theme::LINE_STRONG),
        };
        ui.painter().rect(rect, theme::POPUP_RADIUS, theme::RAISED, outline, StrokeKind::Outside);
        let title = rect.with_max_y(rect.top() + TITLE);
        let corners = egui::CornerRadius { sw: 0, se: 0, ..theme::POPUP_RADIUS.into() };
        ui.painter().rect_filled(title, corners, if node.tag() == "output" { theme::SELECTION } else { theme::HOVER });
        // A name that the editor gave says no more than the type does.
        let is_named = super::edits::is_named(node);
        let (line, strength) = (
            title.shrink2(vec2(theme::GAP + 2.0, 0.0)),
            if canvas.analysis.acts[index] { theme::TEXT_STRONG } else { theme::TEXT_WEAK },
        );
        let used =
            widgets::paint_line(ui, line, if is_named { &name } else { tr_choice(&kind) }, theme::strong(), strength);
        if is_named {
            widgets::paint_line(
                ui,
                line.with_min_x(line.left() + used + 6.0),
                tr_choice(&kind),
                theme::small(),
                theme::TEXT_WEAK,
            );
        }
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, (TITLE + NODE_HEAD) / 2.0), Vec2::splat(PREVIEW));
        ui.painter().rect_filled(picture, 0, theme::GROUND);
        self.previews.paint(ui.painter(), picture, &name, index);
        if !faults.is_empty() {
            let text = faults.iter().map(|fault| sentence(&fault.message)).collect::<Vec<_>>().join("\n");
            let galley =
                ui.painter().layout(text.clone(), theme::small(), theme::ERROR, rect.width() - 2.0 * theme::GAP);
            let note = Rect::from_min_size(
                rect.left_bottom() + vec2(0.0, 6.0),
                vec2(rect.width(), galley.size().y + theme::GAP),
            );
            ui.painter().rect_filled(note, theme::RADIUS, theme::OVERLAY);
            ui.painter().galley(note.min + vec2(theme::GAP, 4.0), galley, theme::ERROR);
            ui.interact(note, id.with("fault"), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
        }
        ui.interact(title, id.with("title"), Sense::hover()).on_hover_text(tr(node.node_type().variant.doc));

        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if body.clicked() && adds && is_selected {
            self.selected.remove(&index);
        } else if body.clicked() || !is_selected && (body.drag_started() || body.secondary_clicked()) {
            self.selected.retain(|_| adds);
            self.selected.insert(index);
        }
        body.context_menu(|ui| {
            menus::items(ui, &[&[Duplicate, Cut, Copy], &[RenderTexture], &[Delete]], canvas.requests)
        });
        for socket in 0..node.inputs().len() {
            let row = Rect::from_min_size(
                rect.min + vec2(0.0, NODE_HEAD + NODE_ROW * socket as f32),
                vec2(rect.width(), NODE_ROW),
            );
            input_row(ui, canvas, (index, socket), row.shrink2(vec2(theme::GAP + 2.0, 1.0)), id.with(socket));
        }
        Pin::all_of(canvas.graph, &canvas.analysis, index).into_iter().for_each(|pin| self.pin(ui, canvas, pin, &name));

        if body.dragged_by(PointerButton::Primary) {
            for &moved in &self.selected {
                let at = &mut canvas.graph.nodes[moved].at;
                *at = (Pos2::from(*at) + body.drag_delta())
                    .clamp(Pos2::new(-FURTHEST, -FURTHEST), Pos2::new(FURTHEST, FURTHEST))
                    .into();
            }
            canvas.label = Some("Move nodes");
        } else if body.drag_stopped_by(PointerButton::Primary) {
            self.selected.iter().for_each(|&moved| {
                canvas.graph.nodes[moved].at = canvas.graph.nodes[moved].at.map(|part| part.round() + 0.0)
            });
            canvas.label = Some("Move nodes");
        }
    }

    fn pin(&mut self, ui: &mut Ui, canvas: &mut Canvas, pin: Pin, name: &str) {
        let (place, given) = (pin.place(canvas.graph), canvas.analysis.widths[pin.node()]);
        let (label, width, is_filled) = match pin {
            Pin::Input { node, socket } => {
                let (own, declared) = (&canvas.graph.nodes[node], canvas.graph.nodes[node].node_type().sockets[socket]);
                (
                    tr!("Input {input} of {name}", input = declared.name(), name),
                    declared.width,
                    own.inputs()[socket].target().is_some(),
                )
            }
            Pin::Output { part: None, .. } => (tr!("Result of {name}", name), given, true),
            Pin::Output { part: Some(part), .. } => {
                let letter = &edits::part_letters(given)[part as usize..=part as usize];
                ui.painter().text(
                    place - vec2(10.0, 0.0),
                    Align2::RIGHT_CENTER,
                    letter.to_uppercase(),
                    theme::small(),
                    theme::TEXT_WEAK,
                );
                (tr!("Part {letter} of {name}", letter, name), 1, true)
            }
        };
        let response =
            ui.interact(Rect::from_center_size(place, Vec2::splat(17.0)), ui.scope_id().with(pin), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        let (color, radius) = (color_of(width), PIN_RADIUS + f32::from(response.hovered()));
        ui.painter().circle(place, radius, if is_filled { color } else { theme::GROUND }, Stroke::new(1.5, color));
        if !response.on_hover_cursor(CursorIcon::Crosshair).drag_started_by(PointerButton::Primary) {
            return;
        }
        self.drag = Some(Drag::Wire(pin, false));
        if let (Pin::Input { node, socket }, true) = (pin, is_filled) {
            let source = canvas.analysis.wires[node][socket].map(|wire| Pin::source(wire, &canvas.analysis));
            self.drag = source.map(|source| Drag::Wire(source, true));
            edits::unlink(&mut canvas.graph.nodes[node], socket);
            canvas.label = Some("Unlink nodes");
        }
    }
}

fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn input_row(ui: &mut Ui, canvas: &mut Canvas, (index, place): (usize, usize), row: Rect, id: Id) {
    let node = &mut canvas.graph.nodes[index];
    let (socket, name) = (node.node_type().sockets[place], node.label());
    let (column, field) = row.split_left_right_at_x(row.left() + LABEL_WIDTH - theme::GAP);
    let title = tr(&super::title(socket.name())).to_owned();
    widgets::paint_line(ui, column, &title, theme::small(), theme::TEXT);
    ui.interact(column, id.with("label"), Sense::hover()).on_hover_text(tr(socket.doc()));

    let (input, label) = (&mut node.inputs_mut()[place], tr!("{title} of {name}", title, name));
    let note = match &*input {
        Input::Link(_) => Some(input.target().map_or_else(
            || socket.implied().map_or(String::new(), |tag| tr_choice(&super::title(tag)).to_owned()),
            |(_, parts)| parts.to_uppercase(),
        )),
        Input::Image(image) => Some(short_name(image).map_or_else(|| image.to_string(), sentence_case)),
        _ => None,
    };
    if let Some(note) = note {
        widgets::paint_line(ui, field.shrink2(vec2(6.0, 0.0)), &note, theme::small(), theme::TEXT_WEAK);
        return;
    }
    let (mut line, before) = (widgets::line_in(ui, id, field, false), input.clone());
    line.spacing_mut().item_spacing.x = 2.0;
    line.set_clip_rect(field.expand(1.0).intersect(ui.clip_rect()));
    let (info, param) = input.as_param(socket);
    let response = value_field(&mut line, &label, info, param, canvas.time, canvas.requests);
    if socket.links && socket.width != 1 {
        response.into_iter().for_each(|response| _ = response.context_menu(|ui| kinds_menu(ui, socket, input)));
    }
    if *input != before {
        canvas.label = Some("Change node");
    }
}

fn value_field(
    ui: &mut Ui,
    label: &str,
    info: &Info,
    param: Param<'_>,
    time: f32,
    requests: &mut Requests,
) -> Option<egui::Response> {
    let width = ui.available_width();
    let numbers = |ui: &mut Ui, numbers: &mut [f32], color| {
        let (count, each) = (numbers.len(), (width + 2.0) / numbers.len() as f32 - 2.0);
        let field = |(axis, number)| {
            let name = format!("{label}{}", if count > 1 { [" X", " Y", " Z"][axis % 3] } else { "" });
            ui.add(NumberField::new(number, &name).info(info).width(each).text_color(color))
        };
        numbers.iter_mut().enumerate().map(field).reduce(|all, one| all | one)
    };
    match param {
        Param::Numbers(own) => numbers(ui, own, theme::TEXT_STRONG),
        Param::Flag(flag) => Some(widgets::checkbox(ui, flag, label)),
        Param::Profile(profile) if info.kind == Kind::Color => {
            Some(widgets::gradient::gradient_field(ui, label, info, profile, requests))
        }
        Param::Profile(profile) => Some(widgets::curve::curve_field(ui, label, info, profile, requests)),
        Param::Value(Value { parameter: Some(name), .. }) => {
            widgets::paint_line(ui, ui.max_rect().shrink2(vec2(6.0, 0.0)), name, theme::small(), theme::BOUND);
            None
        }
        Param::Value(value) => {
            let (before, color) =
                (value.min.sample(time), if value.is_keyed() { theme::KEY } else { theme::TEXT_STRONG });
            let mut shown = before;
            let response = match info.kind {
                Kind::Color => Some(widgets::color_field(ui, &mut shown, label, width)),
                kind => numbers(ui, &mut shown[..kind.components()], color),
            };
            if shown != before {
                timeline::set_at(&mut value.min, time, shown);
            }
            response
        }
        _ => None,
    }
}

/// Lets an input that can take several kinds of value be given another.
fn kinds_menu(ui: &mut Ui, socket: &Socket, input: &mut Input) {
    let kinds = [
        ("Number", Input::number(1.0)),
        ("Pair", Input::Pair([1.0; 2])),
        ("Vector", Input::Vector(Value::constant([1.0; 3]))),
        ("Colour", Input::Color(Value::constant(Color::WHITE))),
    ];
    for (label, kind) in kinds {
        let (fits, is_chosen) =
            (socket.width == 0 || [1, socket.width].contains(&kind.width().min(3)), kind.width() == input.width());
        if fits && widgets::menu_item(ui, label, "", is_chosen).clicked() && !is_chosen {
            *input = kind;
        }
    }
}
