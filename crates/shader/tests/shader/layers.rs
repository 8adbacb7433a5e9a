//! What a layer asks of an engine.

use motefx_effect::model::{Blend, Erosion, GradientMap, Mask, Material};
use motefx_effect::{Asset, Color, Profile};
use motefx_shader::{
    DrawShape, Feature, Language, LayerShader, MOST_ROWS, MeshSurface, Output, Shading, Stage, Surface, Texels,
};

use crate::parse;
use crate::samples::{layers, triangle};

#[test]
fn the_samples_have_every_feature() {
    let layers = layers();
    for &(feature, name) in Feature::ALL {
        assert!(layers.iter().any(|layer| layer.variant.has(feature)), "{name}");
    }
}

#[test]
fn every_complete_wgsl_shader_is_valid() {
    for (mut layer, output) in layers().into_iter().zip([Output::Opaque, Output::Wire, Output::Count].iter().cycle()) {
        for output in [Output::Shaded, *output] {
            layer.variant.output = output;
            assert_eq!(parse(&layer.complete(Language::WGSL, Stage::Both)).0.entry_points.len(), 2);
        }
    }
}

#[test]
fn no_name_from_a_file_reaches_a_shader() {
    for (layer, language) in
        layers().iter().flat_map(|layer| Language::ALL.iter().map(move |language| (layer, language)))
    {
        for &(stage, _) in language.files {
            let text = layer.complete(language, stage);
            assert!(text.contains("load_shading") && !text.contains("a name from"), "{}", language.name);
        }
    }
}

#[test]
fn shading_begins_with_the_fields_of_the_first_release() {
    let found: Vec<_> =
        Shading::PARAMETERS[..12].iter().map(|field| format!("{} {}", field.name, field.offset)).collect();
    let released = "intensity 0, soft_distance 1, near_fade 2, lighting 3, distortion 4, mask_strength 5, \
                    erosion_softness 6, aspect 7, stretch 8, texture_offset 9, mask_offset 11, normal 13";
    assert_eq!((found.join(", ").as_str(), size_of::<Shading>() % 16), (released, 0));
}

#[test]
fn a_layer_binds_only_what_it_reads() {
    let mut material = Material::default();
    (material.mask, material.erosion) = (Some(Mask::default()), Some(Erosion::default()));
    let slots = |material: &Material, shape| {
        let mut images = vec![Asset::builtin("noise_clouds")];
        let layer = LayerShader::new(&Surface::new(material, shape), &mut images);
        (layer.textures.iter().map(|texture| texture.slot).collect::<Vec<_>>(), layer.image("mask"), images.len())
    };
    assert_eq!(slots(&material, DrawShape::FacingCamera), (vec!["texture", "mask", "ramps"], Some(0), 2));
    assert_eq!(slots(&material, DrawShape::Line), (vec![], None, 1));
    (material.texture, material.erosion) = (Asset::None, None);
    assert_eq!(slots(&material, DrawShape::FacingCamera), (vec!["mask"], Some(0), 1));
}

#[test]
fn a_gradient_map_is_stored_as_light_and_a_curve_as_it_is() {
    let (mut material, mut map) = (Material::default(), GradientMap::default());
    map.gradient = Profile::ramp(Color([0, 0, 0, 0]), Color::WHITE);
    (material.gradient_map, material.erosion) = (Some(map), Some(Erosion::default()));
    let layer = LayerShader::new(&Surface::new(&material, DrawShape::FacingCamera), &mut Vec::new());
    let Texels::Ramps(ramps) = &layer.textures[1].texels else { panic!("the ramps come last") };
    let texels = ramps.texels();
    assert_eq!((ramps.size(), texels.len()), ([256, 4], 1024));
    for (found, expected) in [(texels[51][0], 0.033_105), (texels[256 + 51][3], 0.2), (texels[512 + 51][0], 0.2)] {
        assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
    }
}

#[test]
fn a_mesh_is_repeated_only_where_order_or_mirroring_needs_it() {
    let (mesh, mut material) = (triangle(), Material::default());
    let cases: [(_, _, _, &[u32]); 5] = [
        (Blend::Additive, false, true, &[0, 1, 2]),
        (Blend::Alpha, true, false, &[0, 1, 2]),
        (Blend::Alpha, true, true, &[0, 1, 2, 3, 5, 4]),
        (Blend::Alpha, false, false, &[0, 2, 1, 3, 4, 5]),
        (Blend::Alpha, false, true, &[0, 2, 1, 3, 4, 5, 6, 8, 7]),
    ];
    for (blend, solid, may_mirror, indices) in cases {
        material.blend = blend;
        let mesh = Some(MeshSurface { mesh: &mesh, solid, may_mirror });
        let layer = LayerShader::new(&Surface { mesh, ..Surface::new(&material, DrawShape::Mesh) }, &mut Vec::new());
        assert_eq!((layer.base_mesh.indices().as_slice(), layer.base_mesh.vertices().len()), (indices, indices.len()));
        assert_eq!(layer.variant.state().culls_back_faces, blend == Blend::Alpha);
    }
}

#[test]
fn only_a_layered_material_has_extra_rows_and_the_text_for_them() {
    for pair in layers().chunks(2) {
        let texts = [0, 1].map(|index| pair[index].complete(Language::GLSL, Stage::Fragment));
        assert!(pair[0].rows == 8 && texts[0].contains("shading[8]") && !texts[0].contains("mfx_combined"));
        assert!((9..=MOST_ROWS).contains(&pair[1].rows) && texts[1].contains("mfx_combined"));
        // With the records, the details, and the scene's depth and colour, that is the 16 that WebGL 2 promises.
        assert!(pair[1].textures.len() <= 12);
    }
}
