//! GLSL ES 3.00.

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
    sample_ramps: |index| {
        let texel =
            index.map_or("vec4(1.0)".into(), |index| format!("textureLod(mfx_texture_{index}, vec3(uv, 0.0), 0.0)"));
        format!("vec4 mfx_sample_ramps(vec2 uv) {{ return {texel}; }}\n")
    },
    engine: |_, stage| {
        let own = if stage == Stage::Vertex {
            include_str!("../engine/glsl.vert")
        } else {
            include_str!("../engine/glsl.frag")
        };
        [include_str!("../engine/common.glsl"), own].concat()
    },
};
