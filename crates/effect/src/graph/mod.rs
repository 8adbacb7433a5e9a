//! A material as a graph of nodes. The project's `docs/graphs.md` describes the nodes.
//!
//! ```
//! use motefx_effect::graph::{Graph, Input, Node};
//!
//! let mut graph = Graph::default();
//! graph.nodes.extend(Node::new("ring", "halo").map(|node| node.with("width", Input::number(0.2))));
//! graph.nodes.extend(Node::new("output", "").map(|node| node.with("alpha", Input::link("halo"))));
//! assert!(graph.analyse().faults.is_empty());
//! ```

mod analysis;
mod node;
mod sockets;
mod types;

pub use analysis::{Analysis, Fault, Wire};
pub use node::{Input, Node};
pub use sockets::Socket;
pub use types::{NODE_TYPES, NodeType};

use crate::model::{DriverTarget, Emitter, Material, ModuleKind};
use crate::param::field;
use crate::{Asset, Path, Problem, Value, limits};

record! {
    /// Nodes that work out a material's colour, alpha, distortion and vertex offset.
    pub struct Graph {
        /// The nodes, in any order. One of them is the output.
        nodes: Vec<Node> = Vec::new() => field().at_most(limits::GRAPH_NODES).always_saved(),
    }
}

impl Graph {
    /// The place in the list of the node called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| !name.is_empty() && node.name == name)
    }

    /// The place in the list of the output node.
    pub fn output(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.tag() == "output")
    }

    /// What the output's input of this name is given, unless that is nothing.
    pub fn result(&self, name: &str) -> Option<&Input> {
        self.nodes[self.output()?].input(name).filter(|input| !input.is_open())
    }
}

macro_rules! replaced_by_graph {
    ($($field:ident),+) => {
        /// The fields whose place a graph takes.
        pub const REPLACED_BY_GRAPH: &[&str] = &[$(stringify!($field)),+];

        fn reset_replaced(&mut self) {
            let plain = Self::default();
            $(self.$field = plain.$field;)+
        }
    };
}

impl Material {
    replaced_by_graph!(
        mask,
        gradient_map,
        erosion,
        distortion,
        base_color,
        color_mode,
        corner_colors,
        layers,
        dissolve
    );

    /// Whether it has a graph in which a node of the type `tag` acts on the picture.
    pub fn graph_uses(&self, tag: &str) -> bool {
        let mut nodes = self.graph.iter().flat_map(|graph| graph.nodes.iter().zip(graph.analyse().acts));
        nodes.any(|(node, acts)| acts && node.reads(|read| read == tag))
    }

    /// The material as it is drawn: if it has a graph, without what that takes the place of.
    pub fn as_drawn(&self, has_area: bool) -> Self {
        let mut drawn = self.clone();
        drawn.graph.take_if(|_| !has_area);
        if let (Some(graph), true) = (&self.graph, has_area) {
            drawn.reset_replaced();
            if graph.result("distortion").is_some() {
                // The graph gives the distance, which grows with the emitter's scale as this does.
                drawn.distortion = Value::constant(1.0);
            }
            let has_light_maps = self.normal_map.is_some() || self.six_way.is_some();
            if !has_light_maps && !self.graph_uses("main_texture") && !self.graph_uses("sheet_texture") {
                drawn.texture = Asset::None;
            }
        }
        drawn
    }
}

impl DriverTarget {
    /// Whether it is a number of something whose place a graph takes.
    pub fn is_replaced_by_graph(self) -> bool {
        self.is_of_layer() || matches!(self, Self::Dissolve | Self::Edge | Self::Erosion | Self::Mask)
    }
}

impl Emitter {
    /// The material of its particles, if they are drawn, and then those of its trails. Each comes with its place in
    /// the emitter.
    pub fn materials(&self) -> impl Iterator<Item = (Path, &Material)> {
        let trails = self.modules.iter().enumerate().filter_map(|(index, module)| {
            let ModuleKind::Trail(trail) = &module.kind else { return None };
            Some((Path::default().key("modules").index(index), &trail.material))
        });
        self.renderer.material().map(|own| (Path::default().key("renderer"), own)).into_iter().chain(trails)
    }

    /// The same materials, to change.
    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        let trails = self.modules.iter_mut().filter_map(|module| {
            if let ModuleKind::Trail(trail) = &mut module.kind { Some(&mut trail.material) } else { None }
        });
        self.renderer.material_mut().into_iter().chain(trails)
    }
}

/// Adds what is wrong with the graphs of the emitter at `place`.
pub(crate) fn check(emitter: &Emitter, place: &Path, problems: &mut Vec<Problem>) {
    for (own, material) in emitter.materials() {
        let Some(graph) = &material.graph else { continue };
        for Fault { node, input, message } in graph.analyse().faults {
            let path = own.within(place).key("graph").key("nodes").index(node).key(input);
            problems.push(Problem::error(&path, format!("node \"{}\": {message}", graph.nodes[node].label())));
        }
    }
}
