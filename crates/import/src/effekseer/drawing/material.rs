//! A node's texture, blending and kind of material.

use motefx_effect::model::{Blend, Emitter, Filter, Material, NormalMap, Wrap};
use motefx_effect::{Asset, Value};

use super::uv::Placement;
use super::{Drawing, Geometry, layers};
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;
use crate::effekseer::{Importer, graph};

const DISTORTION: usize = 6;
const LIT: usize = 7;
const GRAPH: usize = 128;

/// Effekseer multiplies sRGB numbers, where an intensity multiplies light.
pub fn intensity(factor: f32) -> Value {
    Value::constant(factor.max(0.0).powf(2.2).min(1000.0))
}

pub fn needs_order(blend: Blend) -> bool {
    blend == Blend::Alpha
}

pub fn blended(blend: Field<'_>, depth: Field<'_>) -> Material {
    let blend = [Blend::Opaque, Blend::Alpha, Blend::Additive, Blend::Subtract, Blend::Multiply][blend.choice(1, 5)];
    let mut material = make!(Material { texture: Asset::None, blend, depth_test: depth.at("ZTest").flag(true) });
    material.write_depth = depth.at("ZWrite").flag(false) && blend != Blend::Opaque;
    if material.write_depth || blend == Blend::Opaque {
        // Effekseer draws nothing where alpha is 0.
        material.cutoff = Value::constant(0.002);
    }
    material
}

pub fn wrap(holder: Field<'_>) -> Wrap {
    [Wrap::Automatic, Wrap::Clamp, Wrap::Mirror][holder.at("Wrap").choice(0, 3)]
}

pub fn filter(holder: Field<'_>) -> Filter {
    [Filter::Nearest, Filter::Smooth][holder.at("Filter").choice(1, 2)]
}

pub fn read(
    drawing: &Drawing<'_>,
    life: &Life,
    size: f32,
    emitter: &mut Emitter,
    importer: &mut Importer<'_, '_>,
) -> Material {
    let (common, own) = (drawing.node.at("RendererCommonValues"), drawing.own);
    // The oldest files keep these with the geometry.
    let setting = |name: &str| common.at(name).or(own.at(name));
    let is_old = common.document.version < 1.5;
    let (distorts, is_lit) = (common.at("Distortion").flag(false), own.at("Lighting").flag(true));
    let kind = match common.at("Material").choice(0, GRAPH + 1) {
        0 if distorts => DISTORTION,
        0 if is_old && is_lit && drawing.geometry == Geometry::Model => LIT,
        kind => kind,
    };
    let mut material = blended(setting("AlphaBlend"), common);
    let (texture, normals) = (setting("ColorTexture").text(), setting("NormalTexture").text());
    let (brightness, strength) =
        (common.at("EmissiveScaling").number(1.0), common.at("DistortionIntensity").number(1.0));
    let (wrap, filter) = (wrap(common), filter(common));
    common.skip_all(&["Filter2", "Wrap2", "ColorInheritType"]);
    if kind == GRAPH {
        drawing.node.at(layers::VALUES).skip();
        graph::apply(common, drawing.is_strip(), life, &mut material, emitter, importer);
        return material;
    }
    common.skip_all(&["MaterialFile", "CustomData1", "CustomData2", "UVTextureReferenceTarget"]);
    let picture;
    (material.texture, picture) = importer.texture(texture);
    let placement = Placement::read(common, picture.as_deref(), life);
    placement.apply(picture.as_deref(), life, &mut material, importer);
    let blends_frames = common.at("UVAnimation/FlipbookInterpolationType").choice(0, 2) == 1;
    material.flipbook.iter_mut().for_each(|book| book.blend_frames = blends_frames);
    if material.texture != Asset::None {
        (material.wrap, material.filter) = (wrap, filter);
        if drawing.is_strip() {
            // Effekseer's V runs along a strip from its oldest end, and U across it from the left.
            let region = material.region.get_or_insert_default();
            (region.transpose, region.flip) = (true, [1.0; 2]);
        }
    }
    match kind {
        DISTORTION => {
            material.distortion = Value::constant((strength * size / 2.0).abs());
            importer
                .job
                .report
                .nearly("it distorts by one distance, where that went by each particle's size and colour");
        }
        LIT => {
            (material.lighting, material.light_wrap) = (Value::constant(1.0), 0.0);
            let texture = importer.picture(normals).map(|picture| picture.texture().asset);
            material.normal_map = texture.map(|texture| make!(NormalMap { texture }));
        }
        _ => {}
    }
    if kind != DISTORTION {
        material.intensity = intensity(brightness);
    }
    layers::apply(drawing, life, &mut material, importer);
    material
}
