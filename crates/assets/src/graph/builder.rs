//! Writes a graph as one would write a formula.

use motefx_effect::graph::{Graph, Input, Node};
use motefx_effect::{Color, Value};

use super::arrange;

/// Adds nodes one at a time, and names them. Each call returns a link to its result.
///
/// ```
/// use motefx_assets::graph::GraphBuilder;
/// use motefx_effect::graph::Input;
///
/// let mut builder = GraphBuilder::default();
/// let (ring, age) = (builder.node("ring", []), builder.input("age"));
/// let left = builder.node("subtract", [ring, age]);
/// builder.node("output", [Input::number(1.0), left]);
/// assert!(builder.finish().analyse().faults.is_empty());
/// ```
#[derive(Debug, Default)]
pub struct GraphBuilder {
    graph: Graph,
}

impl GraphBuilder {
    /// Adds a node of the type `tag`, whose first inputs are given `inputs`. There must be such a type.
    pub fn node(&mut self, tag: &str, inputs: impl IntoIterator<Item = Input>) -> Input {
        let node = Node::new(tag, &free_name(&self.graph, tag));
        debug_assert!(node.is_some(), "no type of node is called {tag}");
        let node = self.graph.nodes.push_mut(node.unwrap_or_default());
        node.inputs_mut().iter_mut().zip(inputs).for_each(|(own, given)| *own = given);
        Input::link(&node.name)
    }

    /// The one node of a type that has no inputs, such as `uv`.
    pub fn input(&mut self, tag: &str) -> Input {
        match self.graph.nodes.iter().find(|node| node.tag() == tag) {
            Some(node) => Input::link(&node.name),
            None => self.node(tag, []),
        }
    }

    /// A product, which takes no node if either factor is 1.
    pub fn times(&mut self, a: Input, b: Input) -> Input {
        match (is_one(&a), is_one(&b)) {
            (true, _) => b,
            (false, true) => a,
            (false, false) => self.node("multiply", [a, b]),
        }
    }

    /// A sum, which takes no node if either term is 0 or nothing.
    pub fn plus(&mut self, a: Input, b: Input) -> Input {
        let is_zero = |term: &Input| term.is_open() || *term == Input::number(0.0);
        match (is_zero(&a), is_zero(&b)) {
            (true, _) => b,
            (false, true) => a,
            (false, false) => self.node("add", [a, b]),
        }
    }

    /// A blend, which takes no node if its share is 1.
    pub fn mix(&mut self, a: Input, b: Input, share: Input) -> Input {
        if is_one(&share) { b } else { self.node("mix", [a, b, share]) }
    }

    /// The light and the alpha of a colour.
    pub fn color(&mut self, color: &Value) -> [Input; 2] {
        match color.as_constant() {
            Some(constant) if constant == [1.0; 4] => [Input::number(1.0), Input::number(1.0)],
            Some([red, green, blue, alpha]) => {
                let opaque = Color::from_components([red, green, blue, 1.0]);
                [Input::Color(Value::constant(opaque)), Input::number(alpha)]
            }
            None => {
                let node = self.node("color", [Input::Color(color.clone())]);
                ["rgb", "a"].map(|parts| parts_of(&node, parts))
            }
        }
    }

    /// The graph, without the nodes that do not lead to its output, and laid out from left to right.
    pub fn finish(mut self) -> Graph {
        let mut acts = self.graph.analyse().acts.into_iter();
        if acts.as_slice().contains(&true) {
            self.graph.nodes.retain(|_| acts.next().unwrap_or(true));
        }
        arrange(&mut self.graph);
        self.graph
    }
}

fn is_one(input: &Input) -> bool {
    *input == Input::number(1.0)
}

/// A link to some parts of the node that `link` comes from, such as `"xy"` or `"a"`. A value stays as it is.
pub fn parts_of(link: &Input, parts: &str) -> Input {
    link.target().map_or_else(|| link.clone(), |(name, _)| Input::link(format!("{name}.{parts}")))
}

/// A name that no node of `graph` has: `wanted` or, with another number at its end, one like it.
pub fn free_name(graph: &Graph, wanted: &str) -> String {
    if graph.find(wanted).is_none() {
        return wanted.to_owned();
    }
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('_');
    (2..).map(|number| format!("{stem}_{number}")).find(|name| graph.find(name).is_none()).unwrap_or_default()
}
