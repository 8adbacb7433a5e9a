//! Where a node's pins are, and the wires between them.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Painter, Pos2, Rect, Stroke, vec2};
use motefx_assets::graph::{NODE_HEAD, NODE_ROW, NODE_WIDTH, node_height};
use motefx_effect::graph::{Analysis, Graph, Node, Wire};

use crate::theme;

pub const TITLE: f32 = 24.0;
const PART_SPACING: f32 = 17.0;
/// How far from a node a wire can be dropped on it.
const REACH: f32 = 12.0;

/// One end of a wire. `node` is a place in the graph's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pin {
    Input {
        node: usize,
        socket: usize,
    },
    /// All of a result, or one of its numbers.
    Output {
        node: usize,
        part: Option<u8>,
    },
}

pub fn rect_of(node: &Node) -> Rect {
    Rect::from_min_size(node.at.into(), vec2(NODE_WIDTH, node_height(node)))
}

/// The colour that stands for this many numbers.
pub fn color_of(width: usize) -> Color32 {
    [theme::TEXT_WEAK, theme::TEXT, theme::GOOD, theme::KEY, theme::BOUND][width.min(4)]
}

impl Pin {
    /// Where a wire begins.
    pub fn source(wire: Wire, analysis: &Analysis) -> Self {
        let is_part = wire.width == 1
            && usize::from(wire.parts[0]) < analysis.widths[wire.node]
            && analysis.widths[wire.node] > 1;
        Self::Output { node: wire.node, part: is_part.then_some(wire.parts[0]) }
    }

    /// The pins of one node.
    pub fn all_of(graph: &Graph, analysis: &Analysis, node: usize) -> Vec<Self> {
        let (sockets, width) = (graph.nodes[node].node_type().sockets, analysis.widths[node]);
        let mut pins: Vec<_> =
            (0..sockets.len()).filter(|&at| sockets[at].links).map(|socket| Self::Input { node, socket }).collect();
        if graph.nodes[node].tag() != "output" {
            let parts = (0..width as u8).filter(|_| width > 1).map(Some);
            pins.extend([None].into_iter().chain(parts).map(|part| Self::Output { node, part }));
        }
        pins
    }

    pub fn node(self) -> usize {
        match self {
            Self::Input { node, .. } | Self::Output { node, .. } => node,
        }
    }

    pub fn place(self, graph: &Graph) -> Pos2 {
        let rect = rect_of(&graph.nodes[self.node()]);
        match self {
            Self::Input { socket, .. } => rect.left_top() + vec2(0.0, NODE_HEAD + NODE_ROW * (socket as f32 + 0.5)),
            Self::Output { part: None, .. } => rect.right_top() + vec2(0.0, TITLE / 2.0),
            Self::Output { part: Some(part), .. } => {
                rect.right_top() + vec2(0.0, TITLE + 14.0 + PART_SPACING * f32::from(part))
            }
        }
    }

    /// The pin that a wire from this one would be linked to if it were dropped at `pointer`.
    pub fn partner(self, graph: &Graph, analysis: &Analysis, pointer: Pos2) -> Option<Self> {
        let is_under =
            |&node: &usize| node != self.node() && rect_of(&graph.nodes[node]).expand(REACH).contains(pointer);
        let pins = Self::all_of(graph, analysis, (0..graph.nodes.len()).rfind(is_under)?).into_iter();
        let fits = |pin: &Self| match (self, pin) {
            (Self::Output { .. }, Self::Input { .. }) | (Self::Input { .. }, Self::Output { part: None, .. }) => true,
            (Self::Input { .. }, Self::Output { .. }) => pin.place(graph).distance(pointer) < REACH,
            (Self::Output { .. }, Self::Output { .. }) | (Self::Input { .. }, Self::Input { .. }) => false,
        };
        pins.filter(fits).min_by(|a, b| a.place(graph).distance(pointer).total_cmp(&b.place(graph).distance(pointer)))
    }
}

pub fn paint_wire(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let bend = vec2(((to.x - from.x).abs() / 2.0).max(36.0), 0.0);
    let points = [from, from + bend, to - bend, to];
    painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::new(2.0, color)));
}

pub fn paint_wires(painter: &Painter, graph: &Graph, analysis: &Analysis) {
    for (node, own) in graph.nodes.iter().enumerate() {
        for (socket, input) in own.inputs().iter().enumerate() {
            let name = own.node_type().sockets[socket].name();
            let is_wrong = analysis.faults.iter().any(|fault| fault.node == node && fault.input == name);
            // The link that closes a cycle was not followed, but it is there.
            let named =
                input.target().and_then(|(name, _)| graph.find(name)).map(|node| Pin::Output { node, part: None });
            let wire = analysis.wires[node][socket];
            let Some(from) = wire.map(|wire| Pin::source(wire, analysis)).or(named) else { continue };
            let color = if is_wrong { theme::ERROR } else { color_of(wire.map_or(0, |wire| wire.width)) };
            let color = color.gamma_multiply(if analysis.acts[node] || is_wrong { 0.85 } else { 0.4 });
            paint_wire(painter, from.place(graph), Pin::Input { node, socket }.place(graph), color);
        }
    }
}
