//! Checks of the shaders that need no adapter.

use std::mem::offset_of;

use motefx_sim::DrawShape;
use naga::back::hlsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::gpu::splat::{self, Splat};
use crate::particles::uniforms::{Call, Frame};
use crate::particles::variant::{self, Feature, Output, SHAPES, Variant};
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

#[test]
fn particle_variants_translate_to_hlsl() {
    let every = (1 << Feature::ALL.len()) - 1;
    let translate_variant = |shader: &_, shape, output, features| {
        let variant = Variant { shape, bare_points: false, output, features };
        let bare = (shape == DrawShape::Point).then_some(Variant { bare_points: true, ..variant }.entry_point());
        for entry_point in [variant.entry_point(), "fragment"].into_iter().chain(bare) {
            translate(shader, entry_point, &variant.overrides());
        }
    };
    // A feature only switches a branch, so none, all and each alone reach every line.
    let shader = parse(&variant::source(false));
    for &(shape, _) in SHAPES {
        for &(output, _) in Output::ALL {
            translate_variant(&shader, shape, output, 0);
            translate_variant(&shader, shape, output, every);
        }
    }
    for &(feature, _) in Feature::ALL {
        translate_variant(&shader, DrawShape::FacingCamera, Output::Light, 1 << feature as u32);
    }
    let multisampled = variant::source(true);
    assert!(multisampled.contains("texture_multisampled_2d"));
    translate_variant(&parse(&multisampled), DrawShape::FacingCamera, Output::Light, every);
}

#[test]
fn the_other_shaders_translate_to_hlsl() {
    translate(&parse(&crate::particles::indirect::source()), "fill_arguments", &[]);
    let splat = parse(&splat::source());
    splat.0.entry_points.iter().for_each(|entry| translate(&splat, &entry.name, &[]));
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
    assert_same_layout!(variant::source(false), Frame: view_from_world clip_from_view depth_decode size pixel_scale
        perspective light_direction light_color ambient);
    assert_same_layout!(variant::source(false), Call: arguments first_instance count skipped capacity
        indices_per_record records_per_instance first_record last_record first_detail frames stored_frames
        frame_after_last texture_transform mask_transform normal intensity pivot pixels aspect stretch soft_distance
        near_fade lighting distortion mask_strength erosion_softness coverage);
    assert_same_layout!(splat::source(), Splat: view_from_world clip_from_view size counter intensity);
    assert_same_layout!(crate::stage::passes::source(), Setting: eye perspective right exposure up bloom forward
        depth_encode background size image_share grid_across fade_radius grid_along pixel_scale focus
        grid_color floor_color figure);
}
