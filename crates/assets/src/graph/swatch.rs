//! One node's result as a flat picture, for previews and for rendering textures.

use motefx_effect::graph::{Graph, Input, Node};
use motefx_effect::model::{Billboard, Burst, Camera, Emitter, Material, Parameter, Projection, Renderer, Shape};
use motefx_effect::{Effect, Value};

use super::{free_name, parts_of};

/// A plain material that shows the node at `index` in the graph of `material`, unless that is at fault. One or two
/// numbers are shown as they are, so that 0.5 is a byte of 128. So are more with `as_data`; otherwise they are light.
pub fn showing(material: &Material, index: usize, as_data: bool) -> Option<Material> {
    let whole = material.graph.as_ref()?;
    let analysis = whole.analyse();
    let width = *analysis.widths.get(index).filter(|&&width| width > 0)?;
    let mut graph = Graph::default();
    graph.nodes.extend(
        whole.nodes.iter().zip(analysis.upstream(index)).filter(|(_, leads)| *leads).map(|(node, _)| node.clone()),
    );
    let place = analysis.upstream(index)[..index].iter().filter(|&&leads| leads).count();

    let mut output = if graph.nodes[place].tag() == "output" {
        graph.nodes.remove(place).with("distortion", Input::link("")).with("offset", Input::link(""))
    } else {
        if graph.nodes[place].name.is_empty() {
            graph.nodes[place].name = free_name(&graph, "shown");
        }
        let (node, output) = (&graph.nodes[place], Node::new("output", "")?);
        let (link, has_alpha) = (Input::link(&node.name), width == 4 && !matches!(node.tag(), "combine" | "custom"));
        let output = if has_alpha { output.with("alpha", parts_of(&link, "a")) } else { output };
        let pair = |node: Node| node.with("x", parts_of(&link, "x")).with("y", parts_of(&link, "y"));
        output.with("color", if width == 2 { added(&mut graph, "combine", pair)? } else { link.clone() })
    };
    if as_data || width <= 2 {
        let color = output.input("color")?.clone();
        output = output.with("color", added(&mut graph, "to_linear", |node| node.with("color", color))?);
    }
    graph.nodes.push(output);
    if !graph.analyse().faults.is_empty() {
        return None;
    }

    let (mut plain, own) = (Material::default(), material.clone());
    (plain.texture, plain.filter, plain.flipbook, plain.wrap) = (own.texture, own.filter, own.flipbook, own.wrap);
    (plain.tiling, plain.offset, plain.scroll, plain.warp, plain.flow) =
        (own.tiling, own.offset, own.scroll, own.warp, own.flow);
    plain.graph = Some(graph);
    Some(plain)
}

fn added(graph: &mut Graph, tag: &str, set: impl FnOnce(Node) -> Node) -> Option<Input> {
    let node = set(Node::new(tag, &free_name(graph, tag))?);
    Some(Input::link(&graph.nodes.push_mut(node).name))
}

/// An effect that fills its camera's picture with a grid of materials, each on one white particle.
#[derive(Clone, Copy, Debug)]
pub struct Swatch {
    /// The cells across and down.
    pub grid: [u32; 2],
    /// A cell's width over its height.
    pub aspect: f32,
    /// How long each particle lives before the next takes its place.
    pub seconds: f32,
}

impl Swatch {
    /// Fills the cells row by row, and leaves one empty for each `None`. `parameters` are those that the materials name.
    pub fn effect(&self, materials: impl IntoIterator<Item = Option<Material>>, parameters: &[Parameter]) -> Effect {
        let (mut effect, mut camera) = (Effect::default(), Camera::default());
        let [columns, rows] = self.grid.map(|cells| cells.max(1));
        (camera.target, camera.distance, camera.field_of_view) = ([0.0; 3], 0.5 * rows as f32, 90.0);
        camera.projection = Projection::Flat;
        (effect.duration, effect.camera, effect.parameters) = (self.seconds, Some(camera), parameters.to_vec());
        for (cell, material) in (0_u32..).zip(materials) {
            let Some(material) = material else { continue };
            let (mut emitter, mut quad, mut burst) = (Emitter::default(), Billboard::default(), Burst::default());
            let across = (cell % columns) as f32 - 0.5 * (columns - 1) as f32;
            let up = 0.5 * (rows - 1) as f32 - (cell / columns) as f32;
            (quad.material, quad.aspect, burst.count) = (material, Value::constant(self.aspect), 1);
            (emitter.emission.rate, emitter.emission.bursts) = (Value::constant(0.0), vec![burst]);
            (emitter.lifetime, emitter.speed) = (Value::constant(self.seconds), Value::constant(0.0));
            (emitter.size, emitter.renderer) = (Value::constant(self.aspect), Renderer::Billboard(quad));
            emitter.transform.position = Value::constant([across * self.aspect, up, 0.0]);
            emitter.shape = Shape::Point(Default::default());
            effect.emitters.push(emitter.into());
        }
        effect.assign_ids();
        effect
    }
}
