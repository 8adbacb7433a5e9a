//! HLSL for shader model 5.

use super::graph::Syntax;
use super::{Language, Stage, generated};

/// The registers before this one hold the records, the details, and the scene's depth and colour.
const FIRST_TEXTURE: usize = 4;

pub(super) const HLSL: Language = Language {
    name: "hlsl",
    files: &[(Stage::Both, "hlsl")],
    sources: generated!("hlsl"),
    constant: |name, value| {
        format!("static const {} MFX_{name} = {value};\n", if value.ends_with('u') { "uint" } else { "bool" })
    },
    texture: |index, _| {
        let register = FIRST_TEXTURE + index;
        format!(
            "Texture2DArray<float4> mfx_texture_{index} : register(t{register});\n\
             SamplerState mfx_sampler_{index} : register(s{register});\n"
        )
    },
    sample_image: |slot, index| {
        let body = index.map_or("return (float4)1.0;".into(), |index| {
            format!(
                "uint width, height, layers; mfx_texture_{index}.GetDimensions(width, height, layers); \
                 return mfx_texture_{index}.Sample(mfx_sampler_{index}, float3(uv, frame * layers / frames));"
            )
        });
        format!("float4 mfx_sample_{slot}(float2 uv, uint frame, uint frames) {{ {body} }}\n")
    },
    sample_largest: |name, index, _| {
        let texel = index.map_or("(float4)1.0".into(), |index| {
            format!("mfx_texture_{index}.SampleLevel(mfx_sampler_{index}, float3(uv, 0.0), 0.0)")
        });
        format!("float4 mfx_sample_{name}(float2 uv) {{ return {texel}; }}\n")
    },
    graph: Syntax {
        heads: [
            "MfxSurface mfx_painted(MfxView view_, MfxShading shading_, MfxVaryings in_, MfxFragment fragment_, MfxSheet sheet_, float2 bend_) {\n\tMfxPlace",
            "float3 mfx_graph_offset(MfxView view_, MfxVaryings in_) {\n\tMfxPlace",
        ],
        marks: ["float4 ", "mfx_", "MFX_"],
        no_offset: "float3 mfx_graph_offset(MfxView view_, MfxVaryings in_) { return (float3)0.0; }\n",
    },
    engine: |_, _| include_str!("../engine/hlsl.hlsl").into(),
};
