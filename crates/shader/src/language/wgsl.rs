//! WGSL, which the shaders are written in. A layer's textures and their samplers alternate in group 1.

use super::graph::Syntax;
use super::{Language, Sources, Stage};

pub(super) const WGSL: Language = Language {
    name: "wgsl",
    files: &[(Stage::Both, "wgsl")],
    sources: Sources {
        common: concat!(
            include_str!("../generated/declarations.wgsl"),
            include_str!("../wgsl/color.wgsl"),
            include_str!("../wgsl/common.wgsl"),
            include_str!("../wgsl/varyings.wgsl"),
            include_str!("../wgsl/drivers.wgsl"),
        ),
        vertex: concat!(include_str!("../wgsl/vertex.wgsl"), include_str!("../wgsl/finish.wgsl")),
        quad: concat!(include_str!("../wgsl/trim.wgsl"), include_str!("../wgsl/quad.wgsl")),
        strip: include_str!("../wgsl/strip.wgsl"),
        mesh: include_str!("../wgsl/mesh.wgsl"),
        surface: include_str!("../wgsl/surface.wgsl"),
        plain: include_str!("../wgsl/plain.wgsl"),
        sheets: concat!(include_str!("../wgsl/lookup.wgsl"), include_str!("../wgsl/sheets.wgsl")),
        painted: concat!(include_str!("../wgsl/combine.wgsl"), include_str!("../wgsl/painted.wgsl")),
        nodes: concat!(include_str!("../wgsl/nodes.wgsl"), include_str!("../wgsl/patterns.wgsl")),
        pixel_nodes: include_str!("../wgsl/pixel_nodes.wgsl"),
        layered: concat!(include_str!("../wgsl/lighting.wgsl"), include_str!("../wgsl/layered.wgsl")),
        fragment: include_str!("../wgsl/fragment.wgsl"),
    },
    constant: |name, value| format!("const {name} = {value};\n"),
    texture: |index, _| {
        format!(
            "@group(1) @binding({}) var texture_{index}: texture_2d_array<f32>;\n\
             @group(1) @binding({}) var sampler_{index}: sampler;\n",
            2 * index,
            2 * index + 1
        )
    },
    sample_image: |slot, index| {
        let texel = index.map_or("vec4f(1.0)".into(), |index| {
            format!("textureSample(texture_{index}, sampler_{index}, uv, frame * textureNumLayers(texture_{index}) / frames)")
        });
        format!("fn sample_{slot}(uv: vec2f, frame: u32, frames: u32) -> vec4f {{ return {texel}; }}\n")
    },
    sample_largest: |name, index, _| {
        let texel = index.map_or("vec4f(1.0)".into(), |index| {
            format!("textureSampleLevel(texture_{index}, sampler_{index}, uv, 0, 0.0)")
        });
        format!("fn sample_{name}(uv: vec2f) -> vec4f {{ return {texel}; }}\n")
    },
    graph: Syntax {
        heads: [
            "fn painted(view_: View, shading_: Shading, in_: Varyings, fragment_: Fragment, sheet_: Sheet, bend_: vec2f) -> Surface {\n\tlet",
            "fn graph_offset(view_: View, in_: Varyings) -> vec3f {\n\tlet",
        ],
        marks: ["let ", "", ""],
        no_offset: "fn graph_offset(view: View, in: Varyings) -> vec3f { return vec3f(0.0); }\n",
    },
    engine: |_, _| include_str!("../engine/wgsl.wgsl").into(),
};
