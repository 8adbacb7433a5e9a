//! Changes to a graph. Each leaves the links between the other nodes as they were.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Pos2, Vec2, vec2};
use motefx_assets::graph::{NODE_WIDTH, free_name};
use motefx_effect::graph::{Graph, Input, Node};
use motefx_effect::model::{Emitter, Parameter};
use motefx_effect::param::{Param, Record};
use motefx_effect::{Effect, limits, pretty_json};

use super::Site;
use super::wires::Pin;
use crate::edits::rebased;
use crate::language::tr;

/// The key that marks the clipboard's text as nodes. It holds the folder that their paths start from.
const MARK: &str = "nodes_from";

fn check_room(graph: &Graph, more: usize) -> Result<(), String> {
    match graph.nodes.len() + more <= limits::GRAPH_NODES {
        true => Ok(()),
        false => Err(tr!("A graph has {limit} nodes at most.", limit = limits::GRAPH_NODES)),
    }
}

/// A node that gives the value of a named parameter.
pub fn parameter_node(parameter: &Parameter) -> Option<Node> {
    let mut node = Node::new(parameter.kind.tag(), &parameter.name)?;
    if let Input::Number(value) | Input::Vector(value) | Input::Color(value) = node.inputs_mut().first_mut()? {
        value.parameter = Some(parameter.name.clone());
    }
    Some(node)
}

/// Whether a node has a name of the user's choosing, and not just its type with perhaps a number.
pub(super) fn is_named(node: &Node) -> bool {
    let stem = node.name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    !node.name.is_empty() && stem != node.tag()
}

/// The name that a node joins a graph under. Variants go by it, so one that the user did not choose has a random number,
/// as an id has.
fn new_name(graph: &Graph, node: &Node) -> String {
    match node.tag() {
        _ if is_named(node) => free_name(graph, &plain_name(&node.name)),
        "output" => free_name(graph, "output"),
        tag => free_name(graph, &format!("{tag}_{}", fastrand::u32(1_000_000..10_000_000))),
    }
}

/// Adds a node at `place`, and links it to `pin` if one is given. Returns its place in the list.
pub(super) fn add(graph: &mut Graph, mut node: Node, place: Pos2, pin: Option<Pin>) -> Result<usize, String> {
    check_room(graph, 1)?;
    if node.tag() == "output" && graph.output().is_some() {
        return Err("The graph has an output already.".into());
    }
    let feeds = matches!(pin, Some(Pin::Input { .. }));
    node.name = new_name(graph, &node);
    node.at = (place - vec2(if feeds { NODE_WIDTH } else { 0.0 }, 0.0)).round().into();
    let (index, sockets) = (graph.nodes.len(), node.node_type().sockets);
    graph.nodes.push(node);
    match pin {
        Some(Pin::Input { node, socket }) => link(graph, (index, None), (node, socket)),
        Some(Pin::Output { node, part }) => {
            let width = if part.is_some() { 1 } else { graph.analyse().widths[node] };
            let open = || (0..sockets.len()).filter(|&socket| sockets[socket].links);
            let fitting = open().find(|&socket| [0, width, width.min(3)].contains(&sockets[socket].width));
            fitting.or(open().next()).into_iter().for_each(|socket| link(graph, (node, part), (index, socket)));
        }
        None => {}
    }
    Ok(index)
}

/// Links a node's result, or one part of it, to an input. One that has too many numbers gives its first.
pub(super) fn link(graph: &mut Graph, (from, part): (usize, Option<u8>), (to, socket): (usize, usize)) {
    if graph.nodes[from].name.is_empty() {
        graph.nodes[from].name = new_name(graph, &graph.nodes[from]);
    }
    let (given, wanted) = (graph.analyse().widths[from], graph.nodes[to].node_type().sockets[socket].width);
    let parts = match (part, wanted) {
        (Some(part), _) => &part_letters(given)[part as usize..=part as usize],
        (None, 1) if given == 4 && graph.nodes[to].node_type().sockets[socket].name() == "alpha" => "a",
        (None, 1 | 2) if given > wanted => &part_letters(given)[..wanted],
        (None, _) => "",
    };
    let name = &graph.nodes[from].name;
    let link = Input::link(if parts.is_empty() { name.clone() } else { format!("{name}.{parts}") });
    graph.nodes[to].inputs_mut()[socket] = link;
}

/// What the parts of a result of this width are called.
pub(super) fn part_letters(width: usize) -> &'static str {
    if width == 4 { "rgba" } else { "xyzw" }
}

pub(super) fn unlink(node: &mut Node, socket: usize) {
    node.inputs_mut()[socket] = node.node_type().sockets[socket].initial();
}

/// Removes nodes. The inputs that they fed go back to their defaults.
pub(super) fn delete(graph: &mut Graph, nodes: &BTreeSet<usize>) {
    let mut index = 0..;
    let removed: Vec<_> = graph.nodes.extract_if(.., |_| index.next().is_some_and(|at| nodes.contains(&at))).collect();
    for node in removed.iter().filter(|node| graph.find(&node.name).is_none()).collect::<Vec<_>>() {
        relink(&mut graph.nodes, &node.name, None);
    }
}

/// Has every link to `old` lead to `new`, or else nowhere.
fn relink(nodes: &mut [Node], old: &str, new: Option<&str>) {
    for node in nodes {
        for socket in 0..node.inputs().len() {
            match (node.inputs()[socket].target().filter(|(name, _)| *name == old), new) {
                (Some((_, "")), Some(new)) => node.inputs_mut()[socket] = Input::link(new),
                (Some((_, parts)), Some(new)) => node.inputs_mut()[socket] = Input::link(format!("{new}.{parts}")),
                (Some(_), None) => unlink(node, socket),
                (None, _) => {}
            }
        }
    }
}

fn plain_name(typed: &str) -> String {
    typed.trim().trim_start_matches('#').replace('.', "_")
}

/// Gives a node the name that was typed, or the nearest that it can have, and keeps its links.
pub fn rename(graph: &mut Graph, index: usize, typed: &str) {
    let (old, typed) = (std::mem::take(&mut graph.nodes[index].name), plain_name(typed));
    let new = free_name(graph, if typed.is_empty() { graph.nodes[index].tag() } else { &typed });
    if graph.find(&old).is_none() {
        relink(&mut graph.nodes, &old, Some(&new));
    }
    graph.nodes[index].name = new;
}

/// The nodes as text: an effect of one emitter, with the parameters that they may be bound to.
pub(super) fn copy(effect: &Effect, site: Site, nodes: &BTreeSet<usize>, folder: &Path) -> String {
    let (mut holder, mut emitter, mut graph) = (Effect::default(), Emitter::default(), Graph::default());
    graph.nodes.extend(nodes.iter().filter_map(|&index| site.graph(effect)?.nodes.get(index).cloned()));
    emitter.renderer.material_mut().into_iter().for_each(|material| material.graph = Some(graph.clone()));
    (holder.emitters, holder.parameters) = (vec![emitter.into()], effect.parameters.clone());
    let mut document = holder.to_document(&|_| false);
    document[MARK] = folder.to_string_lossy().into();
    pretty_json(&document)
}

pub(super) fn holds_nodes(text: &str) -> bool {
    text.contains(MARK) && read(text).is_some()
}

fn read(text: &str) -> Option<(Effect, PathBuf)> {
    let mut document = motefx_effect::parse_json(text.as_bytes()).ok()?;
    let folder = document.as_object_mut()?.remove(MARK)?.as_str()?.into();
    Some((Effect::parse(document.to_string().as_bytes()).ok()?.effect, folder))
}

/// Adds copied nodes with their top left at `place`, or else beside where they were. A link to a node that was not
/// copied stays if the graph has one of that name. Returns the places of the new nodes, unless `text` holds none.
pub(super) fn paste(
    effect: &mut Effect,
    site: Site,
    text: &str,
    place: Option<Pos2>,
    folder: &Path,
) -> Option<Result<BTreeSet<usize>, String>> {
    let (holder, from) = read(text)?;
    let holder = rebased(&holder, Some(&from), folder);
    let mut nodes = holder.all_emitters().next()?.renderer.material()?.graph.clone()?.nodes;
    let Some(graph) = site.graph_mut(effect) else { return Some(Err("The material has no graph.".into())) };
    nodes.retain(|node| node.tag() != "output" || graph.output().is_none());
    if let Err(why) = check_room(graph, nodes.len()) {
        return Some(Err(why));
    }
    let corner = nodes.iter().map(|node| Pos2::from(node.at)).reduce(Pos2::min).unwrap_or_default();
    let (shift, first) = (place.map_or(Vec2::splat(32.0), |place| place - corner), graph.nodes.len());
    let targets = nodes.iter().flat_map(Node::inputs).filter_map(|input| Some(input.target()?.0.to_owned()));
    for name in targets.collect::<Vec<_>>() {
        if graph.find(&name).is_none() && nodes.iter().all(|node| node.name != name) {
            relink(&mut nodes, &name, None);
        }
    }
    graph.nodes.append(&mut nodes);
    let mut bound = Vec::new();
    for index in first..graph.nodes.len() {
        let old = graph.nodes[index].name.clone();
        if !is_named(&graph.nodes[index]) || graph.find(&old).is_some_and(|earlier| earlier < first) {
            let new = new_name(graph, &graph.nodes[index]);
            relink(&mut graph.nodes[first..], &old, Some(&new));
            graph.nodes[index].name = new;
        }
        let node = &mut graph.nodes[index];
        node.at = (Pos2::from(node.at) + shift).round().into();
        node.visit(&mut |_, param| {
            bound.extend(if let Param::Value(value) = param { value.parameter.clone() } else { None })
        });
    }
    let added = (first..graph.nodes.len()).collect();
    for parameter in holder.parameters.into_iter().filter(|parameter| bound.contains(&parameter.name)) {
        if effect.parameters.iter().all(|own| own.name != parameter.name) {
            effect.parameters.push(parameter);
        }
    }
    Some(Ok(added))
}
