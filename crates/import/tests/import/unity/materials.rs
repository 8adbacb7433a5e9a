//! Shaders, tints and colour spaces.

use motefx_effect::model::{Blend, BlendSpace, ColorMode, Combine, RowMode};
use motefx_import::{Impact, Import};

use super::*;
use crate::support::{self, near, png, reports};

const URP: &str = "fileID: 4800000, guid: 0406db5a14f94604a8c57ccfbc9f3b46";

pub fn named(number: u8) -> String {
    format!("m_Materials: [{{fileID: 2100000, guid: {}}}]", guid(number))
}

fn built_in(id: u32) -> String {
    format!("fileID: {id}, guid: 0000000000000000f000000000000000")
}

/// A material whose texture is the asset numbered 3.
pub fn material(shader: &str, floats: &str, colors: &str, keywords: &str) -> String {
    let slot = if shader == URP { "_BaseMap" } else { "_MainTex" };
    let texture = format!("{{first: {{name: {slot}}}, second: {{m_Texture: {{fileID: 2800000, guid: {}}}}}}}", guid(3));
    let saved = format!("m_SavedProperties: {{m_TexEnvs: [{texture}], m_Floats: [{floats}], m_Colors: [{colors}]}}");
    let fields = [format!("m_Shader: {{{shader}}}"), format!("m_ShaderKeywords: {keywords}"), saved];
    HEADER.to_owned() + &section(21, 2_100_000, "Material", &fields.each_ref().map(String::as_str))
}

fn project(material: &str, settings: &str) -> Folder {
    Folder::new().with_asset("a.mat", 2, material, "").with_asset("a.png", 3, png(4, 4, [30, 60, 90, 200]), settings)
}

fn shaded(material: &str) -> Import {
    project(material, "").import_prefab(&prefab(&[], &[], &[&named(2)]))
}

#[test]
fn a_shader_reads_only_its_own_properties() {
    let leftovers = "{_SrcBlend: 1}, {_DstBlend: 0}, {_Mode: 6}, {_Surface: 1}, {_Blend: 2}, {_ColorMode: 3}";
    let cases = [
        (built_in(203), Blend::Alpha),
        (built_in(202), Blend::Screen),
        (built_in(211), Blend::Multiply),
        (URP.into(), Blend::Additive),
    ];
    for (index, (shader, blend)) in cases.into_iter().enumerate() {
        let import = shaded(&material(&shader, leftovers, "", ""));
        let found = support::material(&import, 0);
        assert_eq!((found.blend, found.color_mode == ColorMode::Overlay), (blend, index >= 2));
        assert_eq!(import.impact(), Impact::Harmless);
    }
}

#[test]
fn a_legacy_tint_is_doubled_in_the_projects_colour_space() {
    let tinted = material(&built_in(200), "", "{_TintColor: {r: 1, g: 1, b: 1, a: 0.25}}", "");
    for (number, space, intensity) in
        [(0, BlendSpace::Srgb, (2.055_f32 / 1.055).powf(2.4)), (1, BlendSpace::Linear, 2.0)]
    {
        let settings =
            HEADER.to_owned() + &section(129, 1, "PlayerSettings", &[&format!("m_ActiveColorSpace: {number}")]);
        let folder = project(&tinted, "").with("ProjectSettings/ProjectSettings.asset", settings);
        let import = folder.import_prefab(&prefab(&[], &[], &[&named(2)]));
        let found = support::material(&import, 0);
        assert_eq!(import.effect.display.blend_space, space);
        near([found.intensity.min.sample(0.0)[0], found.base_color.min.sample(0.0)[3]], [intensity, 0.5], 0.005);
    }
}

#[test]
fn emission_needs_its_keyword_and_urp_is_taken_to_be_linear() {
    let glowing =
        |keywords: &str| shaded(&material(URP, "{_Surface: 1}", "{_EmissionColor: {r: 6, g: 0, b: 0}}", keywords));
    assert!(support::material(&glowing(""), 0).layers.is_empty());
    let import = glowing("_FADING_ON _EMISSION");
    let layer = &support::material(&import, 0).layers[0];
    assert_eq!((layer.combine, layer.strength.min.sample(0.0)[0]), (Combine::Emit, 6.0));
    assert_eq!(import.effect.display.blend_space, BlendSpace::Linear);
}

#[test]
fn an_unknown_shader_keeps_its_texture_its_tint_and_the_blend_in_its_source() {
    let custom = material(
        &format!("fileID: 4800000, guid: {}", guid(4)),
        "{_To: 1}",
        "{_BaseColor: {r: 0}}, {_Color: {g: 0}}",
        "",
    );
    let source = "Shader \"Glow\" { Properties { _MainTex _Color }\n// Blend One Zero\nPass { Blend SrcAlpha [_To] } }";
    let import =
        project(&custom, "").with_asset("a.shader", 4, source, "").import_prefab(&prefab(&[], &[], &[&named(2)]));
    let found = support::material(&import, 0);
    assert_eq!((found.blend, found.base_color.min.sample(0.0)), (Blend::Additive, [1.0, 0.0, 1.0, 1.0]));
    assert_eq!((support::texture(&import).width(), import.impact()), (4, Impact::ShaderCode));
}

#[test]
fn import_settings_choose_a_textures_alpha() {
    for (usage, alpha) in [(0, 255), (1, 200), (2, 60)] {
        let folder = project(&material(&built_in(10721), "", "", ""), &format!("alphaUsage: {usage}"));
        assert_eq!(
            support::texture(&folder.import_prefab(&prefab(&[], &[], &[&named(2)])))[(0, 0)].0,
            [30, 60, 90, alpha]
        );
    }
}

#[test]
fn frames_are_shares_of_a_sheet_or_of_a_row() {
    let book = |fields: &str| {
        let module = format!("UVModule: {{enabled: 1, tilesX: 4, tilesY: 2, {fields}}}");
        let import =
            project(&material(&built_in(10721), "", "", ""), "").import_prefab(&prefab(&[], &[&module], &[&named(2)]));
        support::material(&import, 0).flipbook.clone().expect("it has a flipbook")
    };
    let row = book(&format!(
        "animationType: 1, rowMode: 0, rowIndex: 1, cycles: 3, startFrame: 0.5, frameOverTime: {}",
        ramp(0.0, 1.0)
    ));
    assert_eq!((row.row_mode, row.row, row.cycles, row.first_frame), (RowMode::Given, 1, 3.0, 2));
    let still = book("frameOverTime: {minMaxState: 3, minScalar: 0, scalar: 0.9999}");
    assert_eq!((still.cycles, still.random_start), (0.0, true));
    assert_eq!(book("timeMode: 2, fps: 12").frame_rate, 12.0);
}

#[test]
fn a_missing_meta_and_a_git_lfs_pointer_are_named_with_the_remedy() {
    let (plain, effect) = (material(&built_in(10721), "", "", ""), prefab(&[], &[], &[&named(2)]));
    reports(&Folder::new().with("Assets/a.mat", &plain).import_prefab(&effect), "a.mat has no .meta file");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n";
    reports(&project(&plain, "").with("Assets/a.png", pointer).import_prefab(&effect), "git lfs pull");
    reports(&project(&plain, "").with("Assets/a.mat", bad_input::binary()).import_prefab(&effect), "Force Text");
}
