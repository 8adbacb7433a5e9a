//! The text that graphs compile to.

use motefx_effect::graph::{Graph, Input, NODE_TYPES, Node};
use motefx_effect::model::Material;
use motefx_shader::{DrawShape, Language, LayerShader, MOST_ROWS, Stage, Surface};

use crate::parse;
use crate::samples::SHAPES;

const HOSTILE: &str = "a name from a file */ $%@ }";

/// A graph that sums these types of node into the output's input of this name.
fn summing(tags: &[&str], result: &str) -> Material {
    let (mut graph, mut sum) = (Graph::default(), Input::number(0.0));
    for tag in tags {
        let (own, total) = (format!("{HOSTILE} {tag}"), format!("sum {tag}"));
        graph.nodes.extend(Node::new(tag, &own));
        graph.nodes.push(Node::new("add", &total).unwrap().with("a", sum).with("b", Input::link(own + ".x")));
        sum = Input::link(total);
    }
    graph.nodes.push(Node::new("output", HOSTILE).unwrap().with(result, sum));
    let mut material = Material::default();
    material.graph = Some(graph);
    material
}

fn is_sound(material: &Material) -> bool {
    material.graph.as_ref().unwrap().analyse().faults.is_empty()
}

#[test]
fn every_node_is_valid_in_each_stage_that_has_it_and_no_name_is_printed() {
    let tags: Vec<_> = NODE_TYPES.iter().map(|known| known.variant.tag).filter(|&tag| tag != "output").collect();
    let moving: Vec<_> = tags.iter().copied().filter(|&tag| is_sound(&summing(&[tag], "offset"))).collect();
    assert_eq!(tags.len() - moving.len(), 8);
    let groups = tags.chunks(20).map(|tags| (tags, "alpha")).chain(moving.chunks(20).map(|tags| (tags, "offset")));
    for ((tags, result), shape) in groups.zip(SHAPES.into_iter().filter(|shape| shape.has_area()).cycle()) {
        let material = summing(tags, result).as_drawn(true);
        assert!(is_sound(&material));
        let layer = LayerShader::new(&Surface::new(&material, shape), &mut Vec::new());
        parse(&layer.complete(Language::WGSL, Stage::Both));
        assert!(layer.rows <= MOST_ROWS);
        for (language, &(stage, _)) in
            Language::ALL.iter().flat_map(|language| language.files.iter().map(move |file| (language, file)))
        {
            let text = layer.complete(language, stage);
            assert!(!text.contains("a name from") && !text.contains('$'), "{}", language.name);
            assert_eq!(
                text.contains("node_add(n"),
                stage == Stage::Both || (stage == Stage::Vertex) == (result == "offset"),
                "{tags:?}"
            );
        }
    }
}

#[test]
fn layers_share_a_variant_exactly_when_they_share_their_text() {
    let mut materials =
        [["noise", "ring"], ["noise", "ring"], ["ring", "noise"], ["texture", "ring"], ["texture", "ring"]]
            .map(|tags| summing(&tags, "alpha"));
    materials[1].graph.as_mut().unwrap().nodes[2].inputs_mut()[1] = Input::number(0.123);
    materials[4].graph.as_mut().unwrap().nodes[0].inputs_mut()[1] = Input::Image(Default::default());
    let layers =
        materials.map(|material| LayerShader::new(&Surface::new(&material, DrawShape::FacingCamera), &mut Vec::new()));
    for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let same_text =
            layers[a].complete(Language::WGSL, Stage::Both) == layers[b].complete(Language::WGSL, Stage::Both);
        assert_eq!([layers[a].variant == layers[b].variant, same_text], [(a, b) == (1, 0); 2], "{a} and {b}");
    }
}

#[test]
fn a_material_with_no_graph_has_none_of_its_text() {
    let layer = LayerShader::new(&Surface::new(&Material::default(), DrawShape::FacingCamera), &mut Vec::new());
    assert!(!layer.complete(Language::WGSL, Stage::Both).contains("node_"));
}
