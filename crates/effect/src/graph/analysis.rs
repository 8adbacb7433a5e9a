//! Follows a graph's links, to find what each node gives and what is wrong.

use std::mem::discriminant;

use super::{Graph, Input, NodeType};
use crate::limits;
use crate::problem::{excerpt, suggest};

/// What follows from a graph's links. Each list has an entry for each node.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analysis {
    /// How many numbers each gives, or 0 if it or a node that it reads is at fault.
    pub widths: Vec<usize>,
    /// How many numbers each works on, in those of its inputs that take any number of them.
    pub working_widths: Vec<usize>,
    /// Where each of its inputs comes from, if that is another node.
    pub wires: Vec<Vec<Option<Wire>>>,
    /// Whether each leads to the output.
    pub acts: Vec<bool>,
    /// What is wrong. A graph with a fault cannot be drawn.
    pub faults: Vec<Fault>,
}

/// A link that has been followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wire {
    /// The place in the list of the node that it comes from.
    pub node: usize,
    /// Which of that node's numbers it carries. The last is repeated.
    pub parts: [u8; 4],
    /// How many it carries.
    pub width: usize,
}

/// Something that is wrong with one node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The node's place in the list.
    pub node: usize,
    /// The key that is at fault.
    pub input: &'static str,
    /// The cause and the remedy.
    pub message: String,
}

struct Analyser<'a> {
    graph: &'a Graph,
    found: Analysis,
    done: Vec<bool>,
    /// The nodes that are waiting for the one in hand.
    chain: Vec<usize>,
}

impl Graph {
    /// Follows the links, and checks them against the nodes' types and the limits.
    pub fn analyse(&self) -> Analysis {
        let count = self.nodes.len();
        let wires = self.nodes.iter().map(|node| vec![None; node.inputs().len()]).collect();
        let (widths, acts) = (vec![0; count], vec![false; count]);
        let found = Analysis { working_widths: widths.clone(), widths, wires, acts: acts.clone(), faults: Vec::new() };
        let mut analyser = Analyser { graph: self, found, done: acts, chain: Vec::new() };
        if count > limits::GRAPH_NODES {
            analyser.over_limit(limits::GRAPH_NODES, "type", limits::GRAPH_NODES, "nodes");
            return analyser.found;
        }
        (0..count).for_each(|node| analyser.follow(node));
        if let Some(output) = self.output() {
            analyser.found.acts = analyser.found.upstream(output);
            analyser.check_offset(output);
            analyser.check_totals();
        }
        analyser.found
    }
}

impl Analysis {
    /// For each node, whether it is `node` or leads to it.
    pub fn upstream(&self, node: usize) -> Vec<bool> {
        let (mut reached, mut waiting) = (vec![false; self.wires.len()], vec![node]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                waiting.extend(self.wires[node].iter().flatten().map(|wire| wire.node));
            }
        }
        reached
    }
}

impl Analyser<'_> {
    fn fault(&mut self, node: usize, input: &'static str, message: String) {
        self.found.faults.push(Fault { node, input, message });
    }

    fn over_limit(&mut self, node: usize, input: &'static str, limit: usize, what: &str) {
        self.fault(node, input, format!("it takes the graph over the limit of {limit} {what}"));
    }

    fn follow(&mut self, index: usize) {
        if std::mem::replace(&mut self.done[index], true) {
            return;
        }
        let (graph, node) = (self.graph, &self.graph.nodes[index]);
        if node.name.contains('.') || node.name.starts_with('#') {
            self.fault(index, "name", "a name cannot hold a full stop, or begin with #".into());
        } else if graph.find(&node.name).is_some_and(|first| first != index) {
            self.fault(index, "name", "an earlier node has this name; give each its own".into());
        } else if node.tag() == "output" && graph.output() != Some(index) {
            self.fault(index, "type", "a graph has one output; remove this one".into());
        }
        self.chain.push(index);
        let (mut working, mut is_sound) = (1, true);
        for (place, socket) in node.node_type().sockets.iter().enumerate() {
            let outcome = self.given(index, place).and_then(|given| match (socket.width, given, working) {
                (_, 0 | 1, _) | (3, 4, _) | (0, 4, 3) => Ok(given),
                (0, _, 1) | (0, 3, 4) => {
                    working = given;
                    Ok(given)
                }
                (0, _, wanted) | (wanted @ 1.., _, _) if given == wanted => Ok(given),
                (0, _, wanted) | (wanted @ 1.., _, _) => Err(mismatch(socket.name(), given, wanted)),
            });
            is_sound &= outcome.as_ref().is_ok_and(|&given| given > 0);
            if let Err(message) = outcome {
                self.fault(index, socket.name(), message);
            }
        }
        self.chain.pop();
        self.found.working_widths[index] = working;
        if is_sound {
            self.found.widths[index] = Some(node.node_type().width).filter(|&width| width > 0).unwrap_or(working);
        }
    }

    /// How many numbers an input is given, or 0 if they come from a node that is at fault.
    fn given(&mut self, index: usize, place: usize) -> Result<usize, String> {
        let (graph, node) = (self.graph, &self.graph.nodes[index]);
        let (socket, input) = (node.node_type().sockets[place], &node.inputs()[place]);
        let is_setting = matches!(input, Input::Fixed(_) | Input::Flag(_) | Input::Image(_) | Input::Ramp(_));
        if if socket.links { is_setting } else { discriminant(input) != discriminant(&socket.initial()) } {
            return Err(format!("\"{}\" cannot be given this kind of input", socket.name()));
        }
        let Some((name, letters)) = input.target() else { return Ok(input.width().max(1)) };
        let Some(source) = graph.find(name) else {
            let names = graph.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty());
            let advice = if name.bytes().all(|byte| byte.is_ascii_digit()) {
                "write a number with no quotes".into()
            } else if self.found.faults.len() < 8 {
                suggest(name, names)
            } else {
                "link it again".into()
            };
            return Err(format!("no node is called \"{}\"; {advice}", excerpt(name)));
        };
        if let Some(start) = self.chain.iter().position(|&waiting| waiting == source) {
            let names: Vec<_> = self.chain[start..].iter().rev().map(|&at| graph.nodes[at].label()).collect();
            return Err(format!("the nodes form a cycle: {} -> {}", graph.nodes[source].label(), names.join(" -> ")));
        }
        if graph.nodes[source].tag() == "output" {
            return Err("the output gives nothing to link to".into());
        }
        self.follow(source);
        let available = self.found.widths[source];
        let width = if letters.is_empty() { available } else { letters.len() };
        let mut wire = Wire { node: source, parts: [0; 4], width };
        let letters = if letters.is_empty() { &"xyzw"[..available.max(1)] } else { letters };
        for (at, part) in wire.parts.iter_mut().enumerate() {
            let letter = letters.as_bytes()[at.min(letters.len() - 1)].to_ascii_lowercase();
            *part = b"xyzwrgba".iter().position(|&known| known == letter).map_or(4, |found| found as u8 % 4);
        }
        self.found.wires[index][place] = Some(wire);
        if available > 0 && (width > 4 || wire.parts.iter().any(|&part| usize::from(part) >= available)) {
            let (name, letters, xyzw, rgba) =
                (excerpt(name), excerpt(letters), &"xyzw"[..available], &"rgba"[..available]);
            return Err(format!("\"{name}\" has no parts \"{letters}\"; take up to four of {xyzw}, or of {rgba}"));
        }
        Ok(if available > 0 { width } else { 0 })
    }

    fn check_offset(&mut self, output: usize) {
        let sockets = self.graph.nodes[output].node_type().sockets;
        let offset = sockets.iter().position(|socket| socket.name() == "offset");
        let Some(wire) = offset.and_then(|place| self.found.wires[output][place]) else { return };
        for (index, moves) in self.found.upstream(wire.node).into_iter().enumerate() {
            if moves && self.graph.nodes[index].reads(NodeType::needs_pixels) {
                self.fault(index, "type", "it is known only at pixels, so it cannot lead to the offset".into());
            }
        }
    }

    fn check_totals(&mut self) {
        let (graph, mut numbers, mut images, mut ramps) = (self.graph, 0, Vec::new(), 0);
        for (index, node) in graph.nodes.iter().enumerate() {
            if !self.found.acts[index] {
                continue;
            }
            numbers += usize::from(node.tag() == "time");
            for (socket, input) in node.node_type().sockets.iter().zip(node.inputs()) {
                numbers += if socket.is_passed() { input.room() } else { 0 };
                ramps += usize::from(matches!(input, Input::Ramp(_)));
                // An image is bound once for each way that it is read.
                if matches!(input, Input::Image(_)) && !images.contains(&&node.inputs()[1..]) {
                    images.push(&node.inputs()[1..]);
                }
            }
            let totals = [
                (numbers, limits::GRAPH_NUMBERS, "numbers in inputs that have no link"),
                (images.len(), limits::GRAPH_IMAGES, "images"),
                (ramps, limits::GRAPH_RAMPS, "gradients and curves"),
            ];
            if let Some(&(_, limit, what)) = totals.iter().find(|(total, limit, _)| total > limit) {
                return self.over_limit(index, "type", limit, what);
            }
        }
    }
}

fn mismatch(name: &str, given: usize, wanted: usize) -> String {
    let remedy = match given > wanted {
        true => format!("link to parts of them, as in NAME.{}", &"xyz"[..wanted]),
        false => "add the rest with a \"combine\" node".into(),
    };
    format!("\"{name}\" is given {given} numbers where it takes {wanted}; {remedy}")
}
