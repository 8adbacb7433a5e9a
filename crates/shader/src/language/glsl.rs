//! GLSL ES 3.00.

use super::graph::Syntax;
use super::{Language, Stage, generated};

pub(super) const GLSL: Language = Language {
    name: "glsl",
    files: &[(Stage::Vertex, "vert"), (Stage::Fragment, "frag")],
    sources: generated!("glsl"),
    constant: |name, value| {
        format!("const {} MFX_{name} = {value};\n", if value.ends_with('u') { "uint" } else { "bool" })
    },
    texture: |index, _| format!("uniform highp sampler2DArray mfx_texture_{index};\n"),
    sample_image: |slot, index| {
        let texel = index.map_or("vec4(1.0)".into(), |index| {
            let layer = format!("frame * uint(textureSize(mfx_texture_{index}, 0).z) / frames");
            format!("texture(mfx_texture_{index}, vec3(uv, float({layer})))")
        });
        format!("vec4 mfx_sample_{slot}(vec2 uv, uint frame, uint frames) {{ return {texel}; }}\n")
    },
    sample_largest: |name, index, _| {
        let texel =
            index.map_or("vec4(1.0)".into(), |index| format!("textureLod(mfx_texture_{index}, vec3(uv, 0.0), 0.0)"));
        format!("vec4 mfx_sample_{name}(vec2 uv) {{ return {texel}; }}\n")
    },
    graph: Syntax {
        heads: [
            "MfxSurface mfx_painted(MfxView view_, MfxShading shading_, MfxVaryings in_, MfxFragment fragment_, MfxSheet sheet_, vec2 bend_) {\n\tMfxPlace",
            "vec3 mfx_graph_offset(MfxView view_, MfxVaryings in_) {\n\tMfxPlace",
        ],
        marks: ["vec4 ", "mfx_", "MFX_"],
        no_offset: "vec3 mfx_graph_offset(MfxView view_, MfxVaryings in_) { return vec3(0.0); }\n",
    },
    engine: |_, stage| {
        if cfg!(web_package) {
            // That package has these files in a script.
            return String::new();
        }
        let own = if stage == Stage::Vertex {
            include_str!("../engine/glsl.vert")
        } else {
            include_str!("../engine/glsl.frag")
        };
        [include_str!("../engine/common.glsl"), own].concat()
    },
};
