//! Material graphs in files: what their inputs can be, and what is refused.

use motefx_effect::graph::{Graph, Input, NODE_TYPES};
use motefx_effect::{Color, Effect, Error, Value};

use crate::support::{assert_refused, emitter, list, parse};

fn file(nodes: &str) -> String {
    emitter(&format!(r#""renderer": {{ "graph": {{ "nodes": [{nodes}] }} }}"#))
}

fn graph(effect: &Effect) -> &Graph {
    effect.all_emitters().find_map(|own| own.renderer.material()?.graph.as_ref()).expect("a graph")
}

#[test]
fn an_input_is_a_link_or_a_value_of_any_kind() {
    let keys = |key: &str| format!(r#"{{ "keys": [{{ "t": 0, {key} }}] }}"#);
    let effect = parse(file(&format!(
        r##"{{ "type": "compare", "a": "Шум 1.xy", "b": 2, "less": [1, 2], "equal": [1, 2, 3], "greater": "#ff0000" }},
            {{ "type": "mix", "a": {}, "b": {}, "t": {{ "parameter": "p" }} }},
            {{ "type": "color", "value": {{ "parameter": "p" }} }}"##,
        keys(r#""value": [1, 2, 3]"#),
        keys(r##""color": "#00f""##),
    )));
    let nodes = &graph(&effect).nodes;
    let (vector, red) = (Value::constant([1.0, 2.0, 3.0]), Value::constant(Color([255, 0, 0, 255])));
    let expected = [
        Input::link("Шум 1.xy"),
        Input::number(2.0),
        Input::Pair([1.0, 2.0]),
        Input::Vector(vector),
        Input::Color(red),
    ];
    assert_eq!(nodes[0].inputs(), expected);
    assert_eq!(nodes[1..].iter().flat_map(|node| node.inputs()).map(Input::width).collect::<Vec<_>>(), [3, 4, 1, 4]);
    assert_eq!(parse(effect.to_json()), effect);
}

#[test]
fn every_type_of_node_is_documented_valid_and_saved() {
    let nodes: Vec<_> = NODE_TYPES.iter().map(|known| format!(r#"{{ "type": "{}" }}"#, known.variant.tag)).collect();
    let effect = parse(file(&nodes.join(",")));
    Error::check(effect.validate()).unwrap();
    assert_eq!(parse(effect.to_json()), effect);
    for known in &NODE_TYPES {
        let mut names: Vec<_> =
            known.sockets.iter().map(|socket| socket.name()).chain(["name", "at", "type"]).collect();
        names.sort_unstable();
        assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
        let docs = known.sockets.iter().map(|socket| socket.doc()).chain([known.variant.doc]);
        docs.for_each(|doc| assert!(doc.ends_with('.'), "{doc}"));
    }
}

#[test]
fn widths_follow_the_inputs() {
    let effect = parse(file(
        r##"{ "type": "uv", "name": "p" }, { "type": "add", "a": 1, "b": "p" }, { "type": "add", "a": "#fff", "b": [1, 1, 1] },
            { "type": "add", "a": "p.yxxy" }, { "type": "dot", "a": "p", "b": "p.GR" }, { "type": "luminance", "color": "#fff" }"##,
    ));
    assert_eq!(graph(&effect).analyse().widths, [2, 2, 3, 4, 1, 1]);
}

#[test]
fn a_fault_is_refused_with_the_name_of_its_node() {
    let uv = r#"{ "type": "uv", "name": "p" }"#;
    let cases: [(&str, &[&str]); 13] = [
        (
            r#"{ "type": "add", "name": "a", "a": "c" }, { "type": "add", "name": "b", "a": "a" }, { "type": "add", "name": "c", "b": "b" }"#,
            &["nodes[2].a", "node \"b\"", "a cycle: a -> b -> c -> a"],
        ),
        (r#"{ "type": "sine", "name": "me", "value": "me" }"#, &["a cycle: me -> me"]),
        (r#"{ "type": "output", "alpha": "p" }"#, &["node \"output\"", "given 2 numbers where it takes 1", "NAME.x"]),
        (r#"{ "type": "output", "color": "p" }"#, &["nodes[1].color", "takes 3", "combine"]),
        (
            r#"{ "type": "add", "name": "sum", "a": "p", "b": [1, 2, 3] }"#,
            &["node \"sum\"", "given 3 numbers where it takes 2"],
        ),
        (r#"{ "type": "add", "a": "p.z" }"#, &["\"p\" has no parts \"z\"", "of xy"]),
        (r#"{ "type": "add", "a": "p.é" }"#, &["has no parts"]),
        (r#"{ "type": "add", "a": "P" }"#, &["no node is called \"P\"", "did you mean \"p\"?"]),
        (r#"{ "type": "add", "a": "0.5" }"#, &["with no quotes"]),
        (r#"{ "type": "age", "name": "p" }"#, &["nodes[1].name", "an earlier node has this name"]),
        (r#"{ "type": "output" }, { "type": "output" }"#, &["nodes[2]", "one output"]),
        (
            r#"{ "type": "depth_fade", "name": "gap" }, { "type": "output", "offset": "gap" }"#,
            &["node \"gap\"", "only at pixels"],
        ),
        (r#"{ "type": "nosie" }"#, &["did you mean \"noise\"?"]),
    ];
    for (nodes, words) in cases {
        assert_refused(file(&format!("{uv}, {nodes}")), words);
    }
    assert_refused(file(r#"{ "type": "phase", "speed": "p" }"#), &["speed", "expected a number"]);
}

#[test]
fn a_graph_past_a_limit_is_refused() {
    assert_refused(file(list("{}", 257).trim_matches(['[', ']'])), &["257 nodes are over the limit of 256"]);
    // Each node reads the one before it, so that all of them lead to the output.
    let chain = |count: usize, node: &dyn Fn(usize, String) -> String| {
        let nodes = (1..=count).map(|at| format!(r#"{{ "name": "n{at}", {} }}"#, node(at, format!("n{}.x", at - 1))));
        let nodes = nodes.collect::<Vec<_>>().join(",");
        file(&format!(r#"{{ "type": "age", "name": "n0" }}, {{ "type": "output", "color": "n{count}.x" }}, {nodes}"#))
    };
    let image = |at, link| format!(r#""type": "texture", "image": "{at}.png", "uv": "{link}""#);
    let curve = |_, link| format!(r#""type": "curve", "t": "{link}""#);
    let color = |_, link| format!(r##""type": "add", "a": "{link}", "b": "#fff""##);
    // The output has three numbers of its own.
    for (most, node, what) in
        [(6, &image as &dyn Fn(_, _) -> _, "6 images"), (16, &curve, "16 gradients"), (63, &color, "256 numbers")]
    {
        Error::check(parse(chain(most, node)).validate()).unwrap();
        assert_refused(chain(most + 1, node), &[&format!("node \"n{}\"", most + 1), what]);
    }
}

#[test]
fn what_a_graph_takes_the_place_of_is_reported() {
    let keys = r#""renderer": { "texture": "a.png", "dissolve": {}, "fresnel": {}, "graph": { "nodes": [{ "type": "output" }] } }"#;
    let places: Vec<_> =
        parse(emitter(keys)).unused_settings().iter().map(|warning| warning.path.to_string()).collect();
    assert_eq!(places, ["emitters[0].renderer.dissolve", "emitters[0].renderer.texture"]);
}
