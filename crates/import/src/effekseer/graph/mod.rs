//! Material graphs, from `.efkmat` files.

mod nodes;
mod source;
mod terms;

use std::array::from_fn;
use std::collections::HashMap;
use std::rc::Rc;

use motefx_effect::graph::{Graph, Input};
use motefx_effect::model::{
    Affects, ColorOverLife, Combine, Emitter, Lookup, Material, ModuleKind, TextureChannel, TextureLayer,
};
use motefx_effect::{Asset, Components, Value, limits};

pub use source::Source;

use self::nodes::Translator;
use self::terms::{Builder, Term};
use super::Importer;
use super::animation::Animation;
use super::drawing::uv::Placement;
use super::life::Life;
use super::read::{Field, Random};
use crate::error::Found;
use crate::report::plain;
use crate::{Impact, NoteKind, curves};

const COLOR_CURVE: usize = 53;
/// The furthest that a graph may move a vertex, in metres.
const FURTHEST_OFFSET: f32 = 5.0;

/// `shading` is a node's `RendererCommonValues`.
pub fn apply(
    shading: Field<'_>,
    is_strip: bool,
    life: &Life,
    material: &mut Material,
    emitter: &mut Emitter,
    importer: &mut Importer<'_, '_>,
) {
    let path = shading.at("MaterialFile/Path").text();
    shading.skip_all(&["MaterialFile", "CustomData1", "CustomData2"]);
    if !importer.materials.contains_key(path) {
        let source = importer.read_file(path).and_then(|file| Source::read(&file, path));
        importer.materials.insert(path.to_owned(), source.map(Rc::new));
    }
    let reference = shading
        .at("UVTextureReferenceTarget")
        .choice(1, 5)
        .checked_sub(1)
        .and_then(|index| textures(shading).nth(index));
    let reference = reference.filter(|_| shading.at("UV").choice(0, 5) > 0).and_then(|path| importer.picture(path));
    let [start, size, speed] = Placement::read(shading, reference.as_deref(), life).means(life, shading);

    let mut builder = Builder::default();
    let mut uv = builder.node("uv", &[], 2);
    if is_strip {
        uv = builder.each("one_minus", &[&uv.picked([1, 0])]);
    }
    uv = builder.scaled(&uv, &Term::constant(&size), &Term::constant(&start));
    if speed != [0.0; 2] {
        let age = builder.node("seconds_lived", &[], 1);
        uv = builder.scaled(&age, &Term::constant(&speed), &uv);
    }
    let graph = importer.materials[path].clone().and_then(|source| {
        translate(
            Translator { source: &source, shading, life, importer, builder, uv, done: HashMap::new(), depth: 0 },
            material,
        )
    });
    match graph {
        Ok(graph) => material.graph = Some(graph),
        Err(cause) => {
            let message =
                format!("the material \"{}\" cannot be used: {cause}; its textures take its place", plain(path));
            importer.job.report.add(NoteKind::StandIn, Impact::ShaderCode, message);
            stand_in(shading, life, material, emitter, importer);
        }
    }
}

fn translate(mut translator: Translator<'_, '_, '_>, material: &mut Material) -> Found<Graph> {
    let (source, open) = (translator.source, || Input::link(""));
    let is_lit = source.numbers(source.output, 0)[0] == 0.0;
    let mut light = |name: &str| -> Found<Option<Input>> {
        let Some(color) = translator.linked(source.output, name)? else { return Ok(None) };
        let light = translator.builder.node("to_linear", &[&color.resized(3)], 3);
        Ok(Some(translator.builder.input(&light)))
    };
    let emissive = light("Emissive")?;
    let (color, emission) = if is_lit { (light("BaseColor")?, emissive) } else { (emissive, None) };
    let mut alpha =
        translator.linked(source.output, "Opacity")?.map_or(Term::constant(&[1.0]), |alpha| alpha.resized(1));
    if let Some(mask) = translator.linked(source.output, "OpacityMask")? {
        let kept = translator.builder.each("step", &[&mask.resized(1), &Term::constant(&[1e-4])]);
        alpha = translator.builder.each("multiply", &[&alpha, &kept]);
        material.cutoff = Value::constant(0.002);
    }
    let offset = translator.linked(source.output, "WorldPositionOffset")?;
    let (mut builder, report) = (translator.builder, &mut translator.importer.job.report);
    for input in ["Refraction", "Normal", "Metallic", "Roughness", "AmbientOcclusion"] {
        if source.link(source.output, input).is_some() && (is_lit || input == "Refraction") {
            report.shader_code(format!("its material's {input}"));
        }
    }
    let reach = Input::number(if offset.is_some() { FURTHEST_OFFSET } else { 1.0 });
    let (alpha, offset) = (builder.input(&alpha), offset.map_or_else(open, |offset| builder.input(&offset.resized(3))));
    let color = color.unwrap_or(Input::number(0.0));
    builder
        .graph
        .node("output", [color, alpha, emission.unwrap_or_else(open), open(), offset, reach, Input::Flag(false)]);
    let graph = builder.graph.finish();
    if graph.nodes.len() > limits::GRAPH_NODES {
        return Err(format!("its graph is over the limit of {} nodes", limits::GRAPH_NODES));
    }
    if let Some(fault) = graph.analyse().faults.into_iter().next() {
        return Err(fault.message);
    }
    if is_lit {
        (material.lighting, material.light_wrap) = (Value::constant(1.0), 0.0);
    }
    Ok(graph)
}

/// The value that a node gives a parameter. Its key is the parameter's name, its name in the shader, and its type.
fn setting<'a>(shading: Field<'a>, list: &str, id: u64, name: &str) -> Field<'a> {
    let (list, ending) = (shading.at("MaterialFile").at(list), format!("_{id}"));
    let find = |matches: &dyn Fn(&str) -> bool| list.children().find(|entry| matches(entry.at("Key").text()));
    let by_id = find(&|key| key.split(' ').nth(1).is_some_and(|own| own.ends_with(&ending)));
    let by_name = || {
        find(&|key| {
            key.split(' ').next().and_then(|first| first.split("__TYPE__").next()) == Some(&name.replace(' ', "+"))
        })
    };
    by_id.or_else(by_name).unwrap_or(list).at("Value")
}

fn textures<'a>(shading: Field<'a>) -> impl Iterator<Item = &'a str> {
    shading.at("MaterialFile/Texture").children().map(|entry| entry.at("Value").text())
}

/// The four numbers of a node's first or second custom data.
fn custom_data(shading: Field<'_>, which: usize, usual: [f32; 4], life: &Life) -> [Animation; 4] {
    let data = shading.at(["CustomData1", "CustomData2"][which]);
    let still = |number: f32| Animation::still(Random::exactly(number));
    let widened = |[x, y]: [Animation; 2]| [x, y, still(0.0), still(0.0)];
    match data.at("CustomData").choice(0, 61) {
        20 => widened(Animation::fixed(data.at("Fixed"), [0.0; 2])),
        21 => widened(Animation::fixed(data.at("Random"), [0.0; 2])),
        22 => widened(Animation::eased(data.at("Easing"), [0.0; 2], life)),
        23 => widened(Animation::keyed(data.at("FCurve"), ["X", "Y"], 0.0, life)),
        40 => Animation::fixed(data.at("Fixed4"), usual),
        COLOR_CURVE => Animation::keyed(data.at("FCurveColor"), ["R", "G", "B", "A"], 255.0, life)
            .map(|channel| channel.times(1.0 / 255.0)),
        60 => {
            data.approximate("its custom data keeps the saved dynamic inputs");
            data.document.inputs.map(still)
        }
        _ => usual.map(still),
    }
}

/// The textures that the node gives its material shape a soft dot, in the colour that it gives as custom data.
fn stand_in(
    shading: Field<'_>,
    life: &Life,
    material: &mut Material,
    emitter: &mut Emitter,
    importer: &mut Importer<'_, '_>,
) {
    let pictures: Vec<_> =
        textures(shading).take(limits::TEXTURE_LAYERS).filter_map(|path| importer.picture(path)).collect();
    if pictures.len() < 2 {
        material.texture = Asset::builtin("soft_dot");
    }
    material.layers.extend(pictures.into_iter().map(|picture| {
        let lookup = make!(Lookup { texture: picture.texture().asset, channel: TextureChannel::Brightness });
        make!(TextureLayer { lookup, combine: Combine::Multiply, affects: Affects::Alpha })
    }));
    if shading.at("CustomData1/CustomData").choice(0, 61) == COLOR_CURVE {
        let bands = custom_data(shading, 0, [1.0; 4], life).map(|channel| channel.band(life));
        let gradient =
            curves::traced(|t| -> Components { from_fn(|at| bands[at].at(t).middle().clamp(0.0, 1.0)) }).into();
        emitter.modules.push(ModuleKind::ColorOverLife(make!(ColorOverLife { gradient })).into());
    }
}
