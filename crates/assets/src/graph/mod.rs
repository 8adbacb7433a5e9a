//! Making material graphs: from code, from a layered material, and from a part of another graph.

mod arrange;
mod builder;
mod convert;
mod layers;
mod swatch;

pub use arrange::{NODE_HEAD, NODE_ROW, NODE_WIDTH, arrange, node_height};
pub use builder::{GraphBuilder, free_name, parts_of};
pub use convert::to_graph;
pub use swatch::{Swatch, showing};
