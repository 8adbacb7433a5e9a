//! Lays a graph out in columns, with each node to the left of those that read it.

use motefx_effect::graph::{Graph, Node};

/// How wide the editor draws a node.
pub const NODE_WIDTH: f32 = 184.0;
/// The height of a node's title and preview, below which its inputs begin.
pub const NODE_HEAD: f32 = 104.0;
/// The height of each input.
pub const NODE_ROW: f32 = 22.0;
const GAPS: [f32; 2] = [56.0, 20.0];

/// How tall the editor draws a node.
pub fn node_height(node: &Node) -> f32 {
    NODE_HEAD + NODE_ROW * node.inputs().len() as f32 + 4.0
}

/// Gives every node a place where it covers no other.
pub fn arrange(graph: &mut Graph) {
    let (wires, count) = (graph.analyse().wires, graph.nodes.len());
    let links = || wires.iter().enumerate().flat_map(|(to, own)| own.iter().flatten().map(move |wire| (wire.node, to)));
    // Columns count leftwards from the output. The analysis leaves out the link that closes a cycle.
    let mut columns: Vec<_> = graph.nodes.iter().map(|node| usize::from(node.tag() != "output")).collect();
    for _ in 0..count {
        links().for_each(|(from, to)| columns[from] = columns[from].max(columns[to] + 1));
    }
    for column in 0..=columns.iter().copied().max().unwrap_or(0) {
        // Each goes as near as it can to the height of the inputs that read it.
        let wanted = |from: usize| {
            let readers = wires.iter().zip(&graph.nodes).flat_map(|(own, reader)| {
                let rows = own.iter().enumerate().filter(move |(_, wire)| wire.is_some_and(|wire| wire.node == from));
                rows.map(|(row, _)| reader.at[1] + NODE_ROW * row as f32)
            });
            let heights: Vec<_> = readers.collect();
            heights.iter().sum::<f32>() / heights.len().max(1) as f32
        };
        let mut members: Vec<_> =
            (0..count).filter(|&node| columns[node] == column).map(|node| (wanted(node), node)).collect();
        members.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut floor, mut pushed) = (f32::MIN, 0.0);
        for &(height, node) in &members {
            let top = height.max(floor);
            graph.nodes[node].at = [0.0 - (NODE_WIDTH + GAPS[0]) * column as f32, top];
            (floor, pushed) = (top + node_height(&graph.nodes[node]) + GAPS[1], pushed + top - height);
        }
        for &(_, node) in &members {
            let top = &mut graph.nodes[node].at[1];
            *top = (*top - pushed / members.len() as f32).round() + 0.0;
        }
    }
}
