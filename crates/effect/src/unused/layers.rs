//! Unused settings of a material's layers, lighting, blend and drivers.

use super::{UnusedSettings, greatest};
use crate::model::{
    Blend, Combine, Driver, DriverTarget, Facing, Lookup, Mapping, Material, Renderer, TextureLayer, Twist,
};
use crate::{Asset, Value};

/// What depends on the geometry, which is a trail's where there is no particle type.
pub(super) fn mark_for_shape(unused: &mut UnusedSettings, renderer: Option<&Renderer>) {
    let lies_flat = matches!(renderer, Some(Renderer::Billboard(quad)) if quad.facing == Facing::Plane);
    let turns_to_camera = matches!(renderer, None | Some(Renderer::PointSprite(_) | Renderer::Beam(_)))
        || matches!(renderer, Some(Renderer::Billboard(quad)) if !lies_flat && quad.facing != Facing::CameraTilted)
        || matches!(renderer, Some(Renderer::Ribbon(ribbon)) if ribbon.twist == Twist::ToCamera || ribbon.twist == Twist::None && ribbon.face_camera);
    unused.mark(!lies_flat, "decal", "only a billboard that lies in a plane can be projected");
    unused.mark(turns_to_camera, "faces", "it always turns its front to the camera");
    let is_decal = lies_flat && renderer.and_then(Renderer::material).is_some_and(|material| material.decal.is_some());
    unused.mark(
        is_decal,
        "corners faces displacement soft_distance fresnel.contact_distance",
        "a decal lies on the scene",
    );
}

pub(super) fn mark(unused: &mut UnusedSettings, material: &Material) {
    let (is_lit, is_opaque) = (can_act(&material.lighting), material.blend == Blend::Opaque);
    let covers = matches!(material.blend, Blend::Alpha | Blend::Premultiplied);
    unused.mark(!covers, "additive", "only the alpha and premultiplied blends can be partly additive");
    unused.mark(is_opaque, "write_depth", "an opaque material always writes depth");
    unused.mark(is_opaque, "soft_distance near_fade", "an opaque material does not fade");
    unused.mark(!is_lit, "light_wrap six_way", "the lighting is 0");
    unused.mark(!is_lit && material.fresnel.is_none(), "normal_map", "the lighting is 0");
    if let Some(maps) = &material.six_way {
        let is_whole = maps.positive != Asset::None && maps.negative != Asset::None;
        unused.mark(is_whole, "normal_map light_wrap", "six-way lighting takes its place");
        unused.mark(maps.negative == Asset::None, "six_way.positive", "there is no negative image to go with it");
        unused.mark(maps.positive == Asset::None, "six_way.negative", "there is no positive image to go with it");
    }
    unused.mark(material.flipbook.is_none(), "motion_vectors", "there is no flipbook");
    let has_motion = material.motion_vectors.as_ref().is_some_and(|motion| motion.texture != Asset::None);
    let blends_frames = material.flipbook.as_ref().is_some_and(|book| book.blend_frames || has_motion);
    unused.mark(blends_frames, "flow", "a flipbook whose frames blend cannot also flow");

    let outer = unused.group.clone();
    if let Some(dissolve) = &material.dissolve {
        unused.group = outer.key("dissolve");
        lookup(unused, material, &dissolve.lookup);
        unused.mark(!can_act(&dissolve.edge_width), "edge_softness edge_color edge_intensity", "the edge has no width");
    }
    for (index, own) in material.layers.iter().enumerate() {
        unused.group = outer.key("layers").index(index);
        lookup(unused, material, &own.lookup);
        layer(unused, own, index + 1 == material.layers.len());
    }
    for (index, own) in material.drivers.iter().enumerate() {
        unused.group = outer.key("drivers").index(index);
        let is_replaced = material.drivers[index + 1..].iter().any(|later| later.has_same_target(own));
        unused.mark_chosen(is_replaced, "input", "a later driver has the same target", true);
        unused.mark_chosen(!has_target(material, own), "input", "the material does not have its target", true);
        unused.mark(!own.target.is_of_layer(), "layer", "the target is not a layer's");
    }
    unused.group = outer;
}

fn can_act(value: &Value) -> bool {
    greatest(value, 0) > 0.0
}

fn lookup(unused: &mut UnusedSettings, material: &Material, lookup: &Lookup) {
    const PLACING: &str = "tiling offset scroll rotation wrap random_offset warped";
    for names in [PLACING, "channel mapping center radius"] {
        unused.mark(lookup.texture == Asset::None, names, "there is no texture");
    }
    unused.mark(lookup.mapping == Mapping::Texture, PLACING, "it is laid out as the main texture is");
    unused.mark(lookup.mapping != Mapping::Distance, "center radius", "it is not mapped by distance");
    unused.mark(lookup.mapping == Mapping::Distance, "rotation", "it is mapped by distance");
    unused.mark(material.warp.is_none(), "warped", "the material has no warp");
}

fn layer(unused: &mut UnusedSettings, layer: &TextureLayer, is_last: bool) {
    let is_hidden = matches!(layer.combine, Combine::Mask | Combine::Warp);
    unused.mark(is_hidden, "affects tinted", "the layer acts only on later layers");
    unused.mark(layer.combine == Combine::Warp, "channel color", "a warp reads red and green");
    unused.mark(layer.combine == Combine::Emit, "affects tinted", "what a layer emits is added last");
    unused.mark_chosen(is_hidden && is_last, "strength", "there is no later layer for it to act on", true);
}

fn has_target(material: &Material, driver: &Driver) -> bool {
    use DriverTarget::*;
    let mapping = material.layers.get((driver.layer as usize).wrapping_sub(1)).map(|layer| layer.lookup.mapping);
    match driver.target {
        Intensity | Cutoff => true,
        Additive => matches!(material.blend, Blend::Alpha | Blend::Premultiplied),
        TextureU | TextureV => material.texture != Asset::None,
        Dissolve | Edge => material.dissolve.is_some(),
        Erosion => material.erosion.is_some(),
        Warp => material.warp.is_some(),
        Flow => material.flow.is_some(),
        Mask => material.mask.is_some(),
        Fresnel => material.fresnel.is_some(),
        Lighting => can_act(&material.lighting),
        Distortion => can_act(&material.distortion),
        Displacement => material.displacement.is_some(),
        NormalMap => material.normal_map.is_some(),
        LayerStrength => mapping.is_some(),
        LayerU | LayerV => mapping.is_some_and(|mapping| mapping != Mapping::Texture),
        LayerRotation | LayerTiling => matches!(mapping, Some(Mapping::Uv | Mapping::Polar | Mapping::Screen)),
        LayerRadius => mapping == Some(Mapping::Distance),
    }
}
