//! Checks of the shaders that need no adapter.

use std::mem::offset_of;

use motefx_effect::Effect;
use motefx_sim::Program;
use naga::back::hlsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::ViewMode;
use crate::gpu::splat::{self, Splat};
use crate::particles::uniforms::{Batch, Call, View};
use crate::particles::variant::Variant;
use crate::stage::props::{self, PropView};
use crate::stage::setting::{Setting, Switches};

/// Parses `source`, allowing nothing that the least WebGPU device lacks.
pub(crate) fn parse(source: &str) -> (naga::Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    (module, checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source))))
}

/// Translates one entry point for shader model 5.1.
pub(crate) fn translate((module, info): &(naga::Module, ModuleInfo), name: &str, overrides: &[(&str, f64)]) {
    let stage = module.entry_points.iter().find(|entry| entry.name == name).unwrap().stage;
    let constants = overrides.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(module, info, Some((stage, name)), &constants).unwrap();
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let pipeline = hlsl::PipelineOptions { entry_point: Some((stage, name.to_owned())) };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    let function = written.entry_point_names[0].as_ref().unwrap();
    assert!(text.contains(&format!(" {function}(")), "{name} with {overrides:?}");
}

/// The particle shader of an emitter with this renderer.
fn particle_shader(renderer: &str, multisampled_depth: bool) -> (String, Variant) {
    let file = format!(r#"{{ "version": 1, "emitters": [{{ "renderer": {{ {renderer} }} }}] }}"#);
    let program = Program::compile(&Effect::parse(file.as_bytes()).unwrap().effect).unwrap();
    let target = crate::Target::new(wgpu::TextureFormat::Rgba16Float);
    let variant = Variant::choose(&program.layers()[0], ViewMode::Shaded, 1.0, &target).unwrap();
    (variant.source(&program.layers()[0].shader, multisampled_depth), variant)
}

#[test]
fn particle_shaders_translate_to_hlsl() {
    let rich = r#""flipbook": { "blend_frames": true }, "mask": {}, "gradient_map": {}, "erosion": {}, "lighting": 1,
        "layers": [{ "mapping": "polar" }], "dissolve": {}, "fresnel": {}, "displacement": {}, "drivers": [{}]"#;
    for (kind, multisampled) in [("point", false), ("billboard", true), ("beam", false)] {
        let (source, variant) =
            particle_shader(&format!(r#""type": "{kind}", "soft_distance": 1, {rich}"#), multisampled);
        assert_eq!(source.contains("texture_multisampled_2d"), multisampled);
        let shader = parse(&source);
        [variant.entry_point(), "fragment_main"].iter().for_each(|entry_point| translate(&shader, entry_point, &[]));
    }
}

#[test]
fn the_other_shaders_translate_to_hlsl() {
    translate(&parse(&crate::particles::indirect::source()), "fill_arguments", &[]);
    for samples in [1, 4] {
        let half = parse(&crate::particles::half::source(samples));
        half.0.entry_points.iter().for_each(|entry| translate(&half, &entry.name, &[]));
    }
    let splat = parse(&splat::source());
    splat.0.entry_points.iter().for_each(|entry| translate(&splat, &entry.name, &[]));
    let props = parse(&props::source());
    props.0.entry_points.iter().for_each(|entry| translate(&props, &entry.name, &[]));
    let stage = parse(&crate::stage::passes::source());
    assert!(!stage.0.entry_points.is_empty());
    for on in [0.0, 1.0] {
        let overrides = Switches::default().overrides().map(|(name, _)| (name, on));
        stage.0.entry_points.iter().for_each(|entry| translate(&stage, &entry.name, &overrides));
    }
}

macro_rules! assert_same_layout {
    ($source:expr, $name:ident: $($field:ident)+) => {
        let (module, _) = parse(&$source);
        let found = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(stringify!($name))).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.1.inner else { panic!("not a struct") };
        let offsets: Vec<_> = members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
        assert_eq!(offsets, [$((stringify!($field), offset_of!($name, $field))),+]);
        assert!(*span as usize <= size_of::<$name>());
    };
}

#[test]
fn uniforms_have_the_same_layout_in_rust_and_wgsl() {
    let (particles, _) = particle_shader(r#""type": "billboard""#, false);
    assert_same_layout!(particles, View: view_from_world clip_from_view size pixel_scale perspective light_direction
        light_color ambient);
    assert_same_layout!(particles, Batch: first_record first_detail has_scene_depth shading);
    assert_same_layout!(particles, Call: batch arguments first_instance count skipped capacity indices_per_record
        records_per_instance);
    assert_same_layout!(splat::source(), Splat: view_from_world clip_from_view size counter intensity first_record);
    assert_same_layout!(crate::stage::passes::source(), Setting: eye perspective right exposure up bloom forward
        depth_encode background size image_share grid_across fade_radius grid_along pixel_scale focus
        grid_color floor_color figure sky lights);
    assert_same_layout!(props::source(), PropView: clip_from_world eye to_sun sun above below lights);
}
