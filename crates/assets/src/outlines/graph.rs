//! Whether a material graph can be trimmed to its main texture.

use std::collections::HashMap;

use motefx_effect::graph::{Analysis, Graph};

/// Whether it moves no vertex, and its alpha is 0 wherever that of the main texture is.
pub(super) fn stays_within_texture(graph: &Graph) -> bool {
    let analysis = graph.analyse();
    let Some(output) = graph.output().filter(|_| analysis.faults.is_empty()) else { return false };
    let alpha = graph.nodes[output].node_type().sockets.iter().position(|socket| socket.name() == "alpha");
    let mut search = Search { graph, analysis, known: HashMap::new() };
    graph.result("offset").is_none() && alpha.is_some_and(|place| search.input_is_zero(output, place, 0))
}

/// Finds the numbers that are 0 where the main texture is clear.
struct Search<'a> {
    graph: &'a Graph,
    analysis: Analysis,
    /// By node and part, since many paths can lead to one.
    known: HashMap<(usize, u8), bool>,
}

impl Search<'_> {
    fn input_is_zero(&mut self, node: usize, place: usize, part: u8) -> bool {
        self.analysis.wires[node][place].is_some_and(|wire| self.is_zero(wire.node, wire.parts[usize::from(part)]))
    }

    fn is_zero(&mut self, node: usize, part: u8) -> bool {
        if let Some(&known) = self.known.get(&(node, part)) {
            return known;
        }
        let is_zero = match self.graph.nodes[node].tag() {
            "main_texture" => part == 3 && self.analysis.wires[node][0].is_none(),
            "saturate" | "absolute" => self.input_is_zero(node, 0, part),
            "multiply" => (0..2).any(|place| self.input_is_zero(node, place, part)),
            "add" | "subtract" | "minimum" | "maximum" | "mix" => {
                (0..2).all(|place| self.input_is_zero(node, place, part))
            }
            _ => false,
        };
        self.known.insert((node, part), is_zero);
        is_zero
    }
}
