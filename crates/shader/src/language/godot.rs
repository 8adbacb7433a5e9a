//! Godot 4's shading language, as a spatial or a canvas shader for a `MultiMesh`. It takes the GLSL functions as they are.

use super::glsl::GLSL;
use super::{Language, Stage};
use crate::{Content, Feature, LayerShader, Texels, Texture};

pub(super) const GODOT: Language = Language {
    name: "godot",
    files: &[(Stage::Both, "gdshader")],
    texture: declare_texture,
    sample_image: |slot, index| {
        let texel = index.map_or("vec4(1.0)".into(), |index| format!("mfx_texel_{index}(uv, frame, frames)"));
        format!("vec4 mfx_sample_{slot}(vec2 uv, uint frame, uint frames) {{ return {texel}; }}\n")
    },
    sample_largest: |name, index, is_color| match is_color {
        false => (GLSL.sample_largest)(name, index, false),
        true => format!(
            "{}vec4 mfx_sample_{name}(vec2 uv) {{ vec4 texel = mfx_sample_stored_{name}(uv); return vec4(from_engine(texel.rgb), texel.a); }}\n",
            (GLSL.sample_largest)(&format!("stored_{name}"), index, true)
        ),
    },
    engine: |layer, _| engine("spatial", layer, false, SPATIAL),
    ..GLSL
};

const SPATIAL: &str = include_str!("../engine/godot.gdshader");

pub(super) const GODOT_OPAQUE_FIRST: Language =
    Language { engine: |layer, _| engine("spatial", layer, true, SPATIAL), ..GODOT };

pub(super) const GODOT_CANVAS: Language = Language {
    engine: |layer, _| engine("canvas_item", layer, false, include_str!("../engine/godot_canvas.gdshader")),
    ..GODOT
};

fn engine(shader_type: &str, layer: &LayerShader, opaque_first: bool, text: &str) -> String {
    let text = text.replace("// COMMON\n", include_str!("../engine/common.gdshaderinc"));
    format!("shader_type {shader_type};\n{}{text}", switches(layer, opaque_first))
}

/// In Godot it is the shader that says how a texture is sampled, and it has one way to wrap for both axes.
fn declare_texture(index: usize, texture: &Texture) -> String {
    let name = format!("mfx_texture_{index}");
    let is_color = match texture.texels {
        Texels::Image(_, form) => form.content != Content::Data,
        Texels::Ramps(_) => return format!("uniform sampler2DArray {name} : filter_linear, repeat_disable;\n"),
    };
    let space = if is_color { "source_color, " } else { "" };
    let filter = if texture.nearest { "filter_nearest" } else { "filter_linear_mipmap" };
    let (repeat, place) = match texture.repeats {
        [false, false] => ("repeat_disable", "uv"),
        [true, true] => ("repeat_enable", "uv"),
        [true, false] => ("repeat_enable", "uv.x, clamped_to_edge(uv, size.xy).y"),
        [false, true] => ("repeat_enable", "clamped_to_edge(uv, size.xy).x, uv.y"),
    };
    let texel = if is_color { "vec4(from_engine(texel.rgb), texel.a)" } else { "texel" };
    format!(
        "uniform sampler2DArray {name} : {space}{filter}, {repeat};\n\
         vec4 mfx_texel_{index}(vec2 uv, uint frame, uint frames) {{\n\
         \tivec3 size = textureSize({name}, 0);\n\
         \tvec4 texel = textureGrad({name}, vec3({place}, float(frame * uint(size.z) / frames)), dFdx(uv), dFdy(uv));\n\
         \treturn {texel};\n\
         }}\n"
    )
}

/// In Godot it is also the shader that holds the pipeline's state. The engine's text chooses by these switches.
fn switches(layer: &LayerShader, opaque_first: bool) -> String {
    let (variant, state) = (layer.variant, layer.variant.state());
    let multiplies = variant.has(Feature::Multiplies);
    let adding = [Feature::Additive, Feature::Premultiplied, Feature::PartlyAdditive, Feature::Screens];
    let adds_light = adding.into_iter().any(|feature| variant.has(feature));
    let only_covers = !(multiplies || state.subtracts || adds_light || state.reads_scene_color);
    let is_opaque = variant.has(Feature::Opaque) && only_covers;
    let switches = [
        ("MULTIPLIES", multiplies),
        ("SUBTRACTS", state.subtracts),
        ("TESTS_DEPTH", state.tests_depth),
        ("ONLY_COVERS", only_covers),
        ("IN_OPAQUE_PASS", opaque_first && is_opaque && state.tests_depth && !state.reads_scene_depth),
        ("WRITES_DEPTH", state.writes_depth),
        ("CULLS_BACK_FACES", state.culls_back_faces),
        ("READS_SCENE_DEPTH", state.reads_scene_depth),
        ("READS_SCENE_COLOR", state.reads_scene_color),
    ];
    switches.map(|(name, on)| format!("#define {name} {}\n", u8::from(on))).concat()
}
