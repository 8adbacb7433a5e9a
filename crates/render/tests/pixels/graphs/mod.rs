//! Material graphs: each node against a closed form, and what the output does.

mod formulas;
mod inputs;
mod noises;
mod output;

use motefx_effect::graph::NODE_TYPES;
use serde_json::{Value as Json, json};

use crate::support::*;

/// A material of these nodes and an output.
fn graph(mut nodes: Json, output: Json) -> Json {
    nodes.as_array_mut().unwrap().push(merged(json!({ "type": "output" }), output));
    json!({ "graph": { "nodes": nodes } })
}

/// A billboard that fills the picture, whose colour is the node called "n".
fn filling(emitter: Json, nodes: Json) -> Shot {
    Shot::single(merged(json!({ "size": 4 }), emitter), graph(nodes, json!({ "color": "n", "tinted": false })))
}

/// The coordinates of the middle of each pixel of such a billboard, with the pixel.
fn pixels() -> impl Iterator<Item = ([f32; 2], [u32; 2])> {
    (0..SIDE * SIDE)
        .map(|index| [index % SIDE, index / SIDE])
        .map(|at| (at.map(|part| (part as f32 + 0.5) / SIDE as f32), at))
}

#[test]
fn every_type_of_node_is_drawn_by_a_test() {
    let tests =
        [include_str!("inputs.rs"), include_str!("noises.rs"), include_str!("output.rs"), include_str!("mod.rs")]
            .concat();
    let formulas = formulas::cases();
    for tag in NODE_TYPES.iter().map(|known| known.variant.tag) {
        assert!(
            tests.contains(&format!("\"type\": \"{tag}\"")) || formulas.iter().any(|case| case.tag == tag),
            "{tag}"
        );
    }
}
