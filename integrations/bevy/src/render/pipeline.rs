//! A shader for each variant of material, and its pipeline for each kind of camera.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::tonemapping::{Tonemapping, get_lut_bind_group_layout_entries};
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::*;
use bevy::render::render_resource::*;
use bevy::render::view::ViewUniform;
use bevy::shader::{Shader, ShaderDefVal, ValidateShader};
use motefx_sim::motefx_shader::{BlendFactor as Factor, Language, LayerShader, Stage, Variant};

use crate::Effects;

/// The shaders of every variant that has been loaded. It is in the main world, as Bevy's shaders are assets.
#[derive(Resource, Default)]
pub(super) struct Shaders(pub(super) HashMap<Variant, VariantShader>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct VariantShader {
    variant: Variant,
    handle: Handle<Shader>,
    textures: usize,
}

impl VariantShader {
    /// The draws that each of its batches takes.
    pub(super) fn passes(&self, target: Target) -> &'static [Pass] {
        // Of the formats that a camera can have, only those of 8 or 10 bits a channel hold themselves at 0.
        let is_float = target.format.block_copy_size(None).is_some_and(|bytes| bytes > 4);
        if self.variant.state().subtracts && is_float { &[Pass::Shade, Pass::HoldAtZero] } else { &[Pass::Shade] }
    }
}

pub(super) fn add_shaders(effects: Res<Effects>, mut shaders: ResMut<Shaders>, mut assets: ResMut<Assets<Shader>>) {
    for layer in effects.loaded.values().flat_map(|loaded| loaded.effect.program().layers()) {
        let (variant, number) = (layer.shader.variant, shaders.0.len());
        shaders.0.entry(variant).or_insert_with(|| {
            let mut shader = Shader::from_wgsl(text(&layer.shader), format!("motefx/variant_{number}.wgsl"));
            // Bevy otherwise leaves out bounds checks.
            shader.validate_shader = ValidateShader::Enabled;
            VariantShader { variant, handle: assets.add(shader), textures: layer.shader.textures.len() }
        });
    }
}

fn text(shader: &LayerShader) -> String {
    let engine = include_str!("engine.wgsl").replace("SHADING_ROWS", &shader.rows.to_string());
    engine.replace("// FUNCTIONS", &shader.functions(Language::WGSL, Stage::Both))
}

/// What a pipeline needs to know of a camera.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    /// A camera without `Hdr` has each shader map its own tones.
    pub(super) tonemapping: Option<Tonemapping>,
    pub(super) is_foggy: bool,
    pub(super) is_mirrored: bool,
}

pub(super) fn view_layout(samples: u32) -> BindGroupLayoutDescriptor {
    let [table, table_sampler] = get_lut_bind_group_layout_entries();
    let entries = (
        uniform_buffer_sized(false, None),
        uniform_buffer_sized(true, None),
        uniform_buffer::<ViewUniform>(true),
        if samples > 1 { texture_depth_2d_multisampled() } else { texture_depth_2d() },
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
        table,
        table_sampler,
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries);
    BindGroupLayoutDescriptor::new("motefx_view", &entries)
}

pub(super) fn textures_layout(count: usize) -> BindGroupLayoutDescriptor {
    let pair =
        [texture_2d_array(TextureSampleType::Float { filterable: true }), sampler(SamplerBindingType::Filtering)];
    let entries = (0..2 * count).map(|binding| pair[binding % 2].build(binding as u32, ShaderStages::VERTEX_FRAGMENT));
    BindGroupLayoutDescriptor::new("motefx_textures", &entries.collect::<Vec<_>>())
}

pub(super) fn records_layout() -> BindGroupLayoutDescriptor {
    let records = storage_buffer_read_only_sized(false, None);
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX, (records, records));
    BindGroupLayoutDescriptor::new("motefx_records", &entries)
}

/// What a draw of a batch does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Shade,
    /// Raises to 0 what subtracting has left below it, which only a float target needs.
    HoldAtZero,
}

pub(super) struct Particles;

impl SpecializedRenderPipeline for Particles {
    type Key = (VariantShader, Target, Pass);

    fn specialize(&self, (shader, target, pass): Self::Key) -> RenderPipelineDescriptor {
        use VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
        let (state, mut shader_defs) = (shader.variant.state(), shader_defs(target));
        let attributes = [Float32x3, Float32x3, Float32x2, Float32x4, Float32];
        let mut blend = BlendState { color: blend(state.color_blend), alpha: blend(state.alpha_blend) };
        if pass == Pass::HoldAtZero {
            shader_defs.push("HOLDS_AT_ZERO".into());
            let (src_factor, dst_factor) = (BlendFactor::One, BlendFactor::One);
            let greater = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Max };
            blend = BlendState { color: greater, alpha: greater };
        } else if state.subtracts {
            blend.color.operation = BlendOperation::ReverseSubtract;
        }
        RenderPipelineDescriptor {
            label: Some("motefx_particles".into()),
            layout: vec![view_layout(target.samples), textures_layout(shader.textures), records_layout()],
            vertex: VertexState {
                shader: shader.handle.clone(),
                shader_defs: shader_defs.clone(),
                entry_point: Some("vertex_main".into()),
                buffers: vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, attributes)],
            },
            primitive: PrimitiveState {
                front_face: if target.is_mirrored { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: state.culls_back_faces.then_some(Face::Back),
                ..default()
            },
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(state.writes_depth),
                depth_compare: Some(if state.tests_depth {
                    CompareFunction::GreaterEqual
                } else {
                    CompareFunction::Always
                }),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: target.samples, ..default() },
            fragment: Some(FragmentState {
                shader: shader.handle,
                shader_defs,
                entry_point: Some("fragment_main".into()),
                targets: vec![Some(ColorTargetState { blend: Some(blend), ..target.format.into() })],
            }),
            ..default()
        }
    }
}

fn blend(factors: [Factor; 2]) -> BlendComponent {
    let [src_factor, dst_factor] = factors.map(|factor| match factor {
        Factor::Zero => BlendFactor::Zero,
        Factor::One => BlendFactor::One,
        Factor::SourceColor => BlendFactor::Src,
        Factor::OneMinusSourceAlpha => BlendFactor::OneMinusSrcAlpha,
        Factor::OneMinusSourceColor => BlendFactor::OneMinusSrc,
    });
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

fn shader_defs(target: Target) -> Vec<ShaderDefVal> {
    let method = target.tonemapping.map(|tonemapping| match tonemapping {
        Tonemapping::None => "TONEMAP_METHOD_NONE",
        Tonemapping::Reinhard => "TONEMAP_METHOD_REINHARD",
        Tonemapping::ReinhardLuminance => "TONEMAP_METHOD_REINHARD_LUMINANCE",
        Tonemapping::AcesFitted => "TONEMAP_METHOD_ACES_FITTED",
        Tonemapping::AgX => "TONEMAP_METHOD_AGX",
        Tonemapping::SomewhatBoringDisplayTransform => "TONEMAP_METHOD_SOMEWHAT_BORING_DISPLAY_TRANSFORM",
        Tonemapping::TonyMcMapface => "TONEMAP_METHOD_TONY_MC_MAPFACE",
        Tonemapping::BlenderFilmic => "TONEMAP_METHOD_BLENDER_FILMIC",
        Tonemapping::KhronosPbrNeutral => "TONEMAP_METHOD_PBR_NEUTRAL",
    });
    let switches = [
        method,
        method.and(Some("MAPS_TONES")),
        (target.samples > 1).then_some("MULTISAMPLED"),
        target.is_foggy.then_some("FOGGY"),
    ];
    let table = [
        ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 6),
        ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 7),
    ];
    switches.into_iter().flatten().map(ShaderDefVal::from).chain(table).collect()
}
