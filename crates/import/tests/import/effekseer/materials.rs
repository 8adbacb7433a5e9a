//! Material graphs.

use motefx_effect::graph::{Graph, Input};
use motefx_effect::{Asset, Value};
use motefx_import::Impact;
use serde_json::{Value as Json, json};

use super::*;

/// A link is the node and output that it comes from, and the node and input that it goes to. Nodes count from 0.
pub fn efkmat(nodes: &[(&str, Json)], links: &[(usize, &str, usize, &str)]) -> Vec<u8> {
    let nodes = nodes.iter().enumerate().map(|(id, (kind, props))| json!({ "GUID": id, "Type": kind, "Props": props }));
    let links = links.iter().map(|(from, output, to, input)| json!({ "OutputGUID": from, "OutputPin": output, "InputGUID": to, "InputPin": input }));
    let data = json!({ "Nodes": nodes.collect::<Vec<_>>(), "Links": links.collect::<Vec<_>>() }).to_string() + "\0";
    [b"EFKM".as_slice(), &[0; 12], b"DESC\0\0\0\0DATA", &(data.len() as u32).to_le_bytes(), data.as_bytes()].concat()
}

fn unlit() -> (&'static str, Json) {
    ("Output", json!([{ "Value": 1 }]))
}

fn with_material(file: Vec<u8>, settings: &str) -> Import {
    let settings =
        format!("@Material=128 @MaterialFile/Path=looks/own.efkmat {settings}").replace('@', "RendererCommonValues/");
    let project = project(&node(&settings)).replace("_KEY_", "Gain efk_uniform_1 TYPE_U2");
    Folder::new().with("looks/own.efkmat", file).with("looks/dots.png", png(2, 2, [9; 4])).import(project)
}

/// What an input of a graph works out, as a formula.
fn formula(graph: &Graph, input: &Input) -> String {
    let numbers = |value: &Value, count: usize| format!("{:?}", &value.min.sample(0.0)[..count]);
    match (input, input.target()) {
        (_, Some((name, parts))) => {
            let node = graph.nodes.iter().find(|node| node.name == name).expect("the node is there");
            let inputs: Vec<String> =
                node.inputs().iter().map(|input| formula(graph, input)).filter(|text| !text.is_empty()).collect();
            format!("{}({}){parts}", node.tag(), inputs.join(" "))
        }
        (Input::Number(value), _) => numbers(value, 1),
        (Input::Vector(value), _) => numbers(value, 3),
        (Input::Pair(pair), _) => format!("{pair:?}"),
        (Input::Image(Asset::Image(_)), _) => "image".into(),
        _ => String::new(),
    }
}

fn output(import: &Import, name: &str) -> String {
    let graph = material(import, 0).graph.as_ref().unwrap_or_else(|| panic!("no graph: {:?}", import.report));
    let output = graph.nodes.iter().find(|node| node.tag() == "output").expect("it has an output");
    formula(graph, output.input(name).expect("the output has that input"))
}

#[test]
fn a_graph_keeps_its_arithmetic_and_takes_the_nodes_values() {
    let nodes = [
        unlit(),
        ("Parameter3", json!([{ "Value": "Gain" }, { "Value": 1 }, { "Value1": 1, "Value2": 2, "Value3": 3 }])),
        ("Multiply", json!([{ "Value1": 0 }, { "Value1": 0 }])),
        ("SampleTexture", json!([{ "Value": "dots.png" }, { "Value": 0 }])),
        ("Panner", json!([{ "Value1": 0.5, "Value2": 0 }])),
        ("Subtract", json!([{ "Value1": 0 }, { "Value1": 0.25 }])),
        ("VertexColor", json!([])),
    ];
    let links = [
        (2, "Output", 0, "Emissive"),
        (1, "Output", 2, "Value1"),
        (3, "G", 2, "Value2"),
        (4, "Output", 3, "UV"),
        (5, "Output", 0, "Opacity"),
        (6, "A", 5, "Value1"),
    ];
    let import = with_material(
        efkmat(&nodes, &links),
        "@MaterialFile/Float3/KeyValue/Key=_KEY_ @MaterialFile/Float3/KeyValue/Value/Y=7",
    );
    let wanted = "to_linear(multiply([1.0, 7.0, 3.0] texture(add(uv() multiply([0.5, 0.0] time())) image)y))";
    assert_eq!(output(&import, "color"), wanted);
    assert_eq!(output(&import, "alpha"), "subtract(particle_color()w [0.25])");
    assert_eq!(import.report, []);
}

#[test]
fn custom_data_is_masked_appended_and_read_over_life() {
    let mask = |flags: [bool; 4]| json!(flags.map(|flag| json!({ "Value": flag })));
    let nodes =
        [unlit(), ("CustomData2", mask([true, true, false, false])), ("AppendVector", json!([])), ("Time", json!([]))];
    let links = [(2, "Output", 0, "Emissive"), (1, "Output", 2, "Value1"), (3, "Output", 2, "Value2")];
    let data = "@CustomData2/CustomData=22 @CustomData2/Easing/Start/X=2 @CustomData2/Easing/End/X=6";
    let wanted = "to_linear(combine(add(multiply(curve() [4.0]) [2.0]) [0.0] time() [0.0])xyz)";
    assert_eq!(output(&with_material(efkmat(&nodes, &links), data), "color"), wanted);
}

#[test]
fn every_node_that_has_a_counterpart_gives_a_graph_that_compiles() {
    let kinds = "Constant1 Constant2 Constant3 Constant4 Parameter1 Parameter4 Abs OneMinus Sine Arctangent2 ComponentMask \
        AppendVector Add Subtract Multiply Divide Fmod Step Ceil Floor Frac Max Min Power SquareRoot Clamp DotProduct \
        CrossProduct Normalize LinearInterpolate TextureCoordinate Panner SampleTexture Time CameraPositionWS VertexNormalWS \
        PixelNormalWS WorldPosition VertexColor DepthFade CustomData1 Fresnel Rotator PolarCoords";
    for kind in kinds.split_whitespace() {
        let nodes = [unlit(), (kind, json!([])), ("TextureCoordinate", json!([])), ("VertexColor", json!([]))];
        let mut links = vec![(1, "Output", 0, "Emissive"), (1, "Output", 0, "Opacity"), (3, "RGB", 1, "Value2")];
        links.extend(["Value", "Value1", "Base", "Input", "UV"].map(|input| (2, "Output", 1, input)));
        let import = with_material(efkmat(&nodes, &links), "");
        assert!(
            material(&import, 0).graph.is_some() && import.impact() == Impact::Harmless,
            "{kind}: {:?}",
            import.report
        );
    }
}

#[test]
fn a_material_that_cannot_be_used_says_why() {
    let unknown = with_material(efkmat(&[unlit(), ("Mystery", json!([]))], &[(1, "Output", 0, "Emissive")]), "");
    reports(&unknown, "Mystery node");
    assert_eq!(unknown.impact(), Impact::ShaderCode);
    let circle = [(1, "Output", 0, "Emissive"), (1, "Output", 1, "Value")];
    reports(&with_material(efkmat(&[unlit(), ("Abs", json!([]))], &circle), ""), "leads back to itself");
    reports(&with_material(b"version https://git-lfs.github.com/spec/v1\n".to_vec(), ""), "git lfs pull");
    reports(
        &single("RendererCommonValues/Material=128 RendererCommonValues/MaterialFile/Path=gone.efkmat"),
        "was not found",
    );
}
