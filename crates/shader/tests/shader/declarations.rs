//! The WGSL and the TypeScript that follow from the declarations in Rust.

use motefx_effect::model::{
    Affects, ColorMode, Combine, DriverInput, DriverTarget, Faces, FresnelCombine, Mapping, TextureChannel,
};
use motefx_effect::param::Choice;
use motefx_shader::{
    BLOCKS, CHOICES, CODE_BITS, DetailRow, DrawShape, Feature, Output, Ramps, SHARPEST_JOIN, STRIP_FIRST, STRIP_LAST,
    STRIP_LOOKAHEAD, Shading,
};

use crate::samples::SHAPES;

fn float_type(floats: usize) -> String {
    if floats == 1 { "f32".into() } else { format!("vec{floats}f") }
}

/// `FlatStrip` as `FLAT_STRIP`.
fn shouted(name: impl std::fmt::Debug) -> String {
    let name = format!("{name:?}");
    let letters = name.chars().map(|letter| format!("{}{letter}", if letter.is_uppercase() { "_" } else { "" }));
    letters.collect::<String>()[1..].to_uppercase()
}

/// The number of each variant of the material's choices, such as `COMBINE_ADD`.
fn variants() -> impl Iterator<Item = (String, u32)> {
    let choices = [
        ("CHANNEL", TextureChannel::default().variants()),
        ("MAPPING", Mapping::default().variants()),
        ("COMBINE", Combine::default().variants()),
        ("AFFECTS", Affects::default().variants()),
        ("FRESNEL", FresnelCombine::default().variants()),
        ("INPUT", DriverInput::default().variants()),
        ("TARGET", DriverTarget::default().variants()),
        ("MODE", ColorMode::default().variants()),
        ("FACES", Faces::default().variants()),
    ];
    choices.into_iter().flat_map(|(prefix, variants)| {
        variants.iter().map(move |variant| format!("{prefix}_{}", variant.tag.to_uppercase())).zip(0..)
    })
}

/// The constants that Rust and the shaders share, and `Shading` with the function that unpacks it.
pub fn wgsl() -> String {
    let shape = |shape: DrawShape| (format!("SHAPE_{}", shouted(shape)), shape as u32);
    let output = |output: Output| (format!("OUTPUT_{}", shouted(output)), output as u32);
    use DetailRow::*;
    let rows = [Custom, Region, Form, RingEdges, RingAngles, RingColors];
    let others = [
        ("STRIP_FIRST", STRIP_FIRST.into()),
        ("STRIP_LAST", STRIP_LAST.into()),
        ("STRIP_LOOKAHEAD", STRIP_LOOKAHEAD),
        ("RAMP_WIDTH", Ramps::WIDTH),
    ];
    let wholes = (SHAPES.map(shape).into_iter())
        .chain(rows.map(|row| (format!("ROW_{}", shouted(row)), row as u32)))
        .chain([Output::Shaded, Output::Opaque, Output::Wire, Output::Count].map(output))
        .chain(others.into_iter().chain(CODE_BITS).map(|(name, value)| (name.to_owned(), value)))
        .chain(variants());
    let mut text: String = wholes.map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    text += &format!("const SHARPEST_JOIN = {SHARPEST_JOIN:?};\n\nstruct Shading {{\n");
    for parameter in Shading::PARAMETERS {
        text += &format!("    {}: {},\n", parameter.name, float_type(parameter.floats));
    }
    text += "}\n\nfn load_shading() -> Shading {\n";
    for row in 0..Shading::ROWS {
        text += &format!("    let row{row} = shading_row({row}u);\n");
    }
    text += "    var shading: Shading;\n";
    for parameter in Shading::PARAMETERS {
        let floats = parameter.offset..parameter.offset + parameter.floats;
        let parts: Vec<_> =
            floats.map(|float| format!("row{}.{}", float / 4, ["x", "y", "z", "w"][float % 4])).collect();
        text += &format!("    shading.{} = {}({});\n", parameter.name, float_type(parameter.floats), parts.join(", "));
    }
    text + "    return shading;\n}\n"
}

/// Stand-ins for what an engine and each layer supply. They are parsed, and never printed.
pub fn supplied() -> String {
    let mut text = String::from(
        "fn shading_row(index: u32) -> vec4f { return vec4f(); }
         fn record_words(index: u32) -> vec4u { return vec4u(); }
         fn detail_words(index: u32) -> vec4u { return vec4u(); }
         fn scene_color(pixel: vec2f) -> vec3f { return vec3f(); }
         fn sample_ramps(uv: vec2f) -> vec4f { return vec4f(); }
         override SHAPE: u32; override OUTPUT: u32; override RAMP_ROWS: u32;\n",
    );
    text.extend(Feature::ALL.iter().map(|(_, name)| format!("override {name}: bool;\n")));
    text.extend(Feature::RAMPS.iter().map(|(_, name)| format!("override {name}: u32;\n")));
    text.extend(CHOICES.iter().chain(&BLOCKS).map(|name| format!("override {name}: u32;\n")));
    for (_, slot) in Feature::IMAGES {
        text += &format!("fn sample_{slot}(uv: vec2f, frame: u32, frames: u32) -> vec4f {{ return vec4f(); }}\n");
    }
    text
}

/// The layout of `Shading`, for the web package.
pub fn typescript() -> String {
    let mut text = String::from(
        "\n/** The fields of a batch's shading in order, with the floats that each has. */\nexport const SHADING_FIELDS = {\n",
    );
    for parameter in Shading::PARAMETERS {
        let mut words = parameter.name.split('_');
        let first = words.next().unwrap().to_owned();
        let name = words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..]);
        text += &format!("  /** {} */\n  {name}: {},\n", parameter.doc, parameter.floats);
    }
    let padding = 4 * Shading::ROWS - Shading::PARAMETERS.iter().map(|parameter| parameter.floats).sum::<usize>();
    if padding > 0 {
        text += &format!("  padding: {padding},\n");
    }
    text + &format!("}} as const;\n\nexport const SHADING_FLOATS = {};\n", 4 * Shading::ROWS)
}
