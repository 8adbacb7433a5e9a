//! The advanced shading: alpha, distorting and blended textures, the alpha cutoff, falloff and soft edges.

use motefx_effect::model::{
    Affects, Combine, Dissolve, Fresnel, FresnelCombine, Lookup, Material, TextureChannel, TextureLayer, Warp,
};
use motefx_effect::{Asset, Track, Value};

use super::color::{self, WHITE};
use super::uv::Placement;
use super::{Drawing, material};
use crate::curves::{self, Band};
use crate::effekseer::Importer;
use crate::effekseer::animation::Animation;
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;
use crate::span::Span;

pub const VALUES: &str = "AdvancedRendererCommonValuesValues";

/// The settings called `name`, if they are switched on: by their own flag, or in early files by one beside them.
fn enabled<'a>(holder: Field<'a>, name: &str, old_flag: &str) -> Option<Field<'a>> {
    let settings = holder.at(name);
    let is_on = settings.at("Enabled").or(holder.at(old_flag)).flag(false);
    if !is_on {
        settings.skip();
    }
    is_on.then_some(settings)
}

pub fn apply(drawing: &Drawing<'_>, life: &Life, material: &mut Material, importer: &mut Importer<'_, '_>) {
    let values = drawing.node.at(VALUES);
    let mut layer = |settings: Option<Field<'_>>, combine: Combine| {
        let lookup = lookup(settings?, drawing.is_strip(), life, importer)?;
        Some(make!(TextureLayer { lookup, combine }))
    };
    let strength = |settings: Option<Field<'_>>| {
        Value::constant(settings.map_or(0.0, |settings| settings.at("UVDistortionIntensity").number(0.01).abs()))
    };
    let distortion = enabled(values, "UVDistortionTextureParam", "EnableUVDistortionTexture");
    let warp = layer(distortion, Combine::Warp).map(|layer| layer.lookup);
    let strength_of_warp = strength(distortion);
    material.warp = warp.map(|Lookup { texture, tiling, scroll, .. }| {
        make!(Warp { texture, tiling, scroll, strength: strength_of_warp })
    });
    if let Some(mut alpha) = layer(enabled(values, "AlphaTextureParam", "EnableAlphaTexture"), Combine::Multiply) {
        (alpha.lookup.channel, alpha.affects) = (TextureChannel::Brightness, Affects::Alpha);
        alpha.lookup.warped = material.warp.is_some();
        material.layers.push(alpha);
    }
    if let Some(blending) = enabled(values, "BlendTextureParams", "EnableBlendTexture") {
        let own = blending.at("BlendTextureParam");
        let combine =
            [Combine::Over, Combine::Add, Combine::Subtract, Combine::Multiply][own.at("BlendType").choice(0, 4)];
        let distortion = enabled(blending, "BlendUVDistortionTextureParam", "EnableBlendUVDistortionTexture");
        let (mut warp, strength) = (layer(distortion, Combine::Warp), strength(distortion));
        let mut mask = layer(enabled(blending, "BlendAlphaTextureParam", "EnableBlendAlphaTexture"), Combine::Mask);
        if let Some(mut blended) = layer(Some(own), combine) {
            warp.iter_mut().for_each(|warp| (warp.strength, warp.tinted) = (strength.clone(), false));
            mask.iter_mut().for_each(|mask| (mask.lookup.channel, mask.tinted) = (TextureChannel::Brightness, false));
            (blended.affects, blended.tinted) = (Affects::Color, false);
            material.layers.extend(warp.into_iter().chain(mask).chain([blended]));
        }
    }
    if let Some(falloff) = enabled(values, "FalloffParam", "EnableFalloff") {
        let combine = [FresnelCombine::Add, FresnelCombine::Subtract, FresnelCombine::Multiply];
        material.fresnel = Some(make!(Fresnel {
            combine: combine[falloff.at("ColorBlendType").choice(0, 3)],
            inner: Value::constant(color::fixed(falloff.at("BeginColor"), [0.0, 0.0, 0.0, 1.0])),
            outer: Value::constant(color::fixed(falloff.at("EndColor"), WHITE)),
            power: Value::constant(falloff.at("Pow").number(1.0)),
            power_of_inner: true,
        }));
    }
    // Before there were flags, these two were always on.
    let is_on = |settings: &Field<'_>| settings.at("Enabled").flag(settings.document.version < 1.7);
    let [cutoff, soft] = ["AlphaCutoffParam", "SoftParticleParams"].map(|name| values.at(name));
    if is_on(&cutoff) {
        cut_off(cutoff, life, material);
    }
    let mut distance = drawing.node.at("DepthValues/SoftParticle").number(0.0);
    if is_on(&soft) {
        distance = soft.at("Distance").number(distance);
        material.near_fade =
            Value::constant(soft.at("DistanceNear").number(0.0) + soft.at("DistanceNearOffset").number(0.0));
    }
    material.soft_distance = Value::constant(distance);
    [cutoff, soft].into_iter().for_each(Field::skip);
}

fn lookup(settings: Field<'_>, is_strip: bool, life: &Life, importer: &mut Importer<'_, '_>) -> Option<Lookup> {
    settings.skip();
    let picture = importer.picture(settings.at("Texture").text())?;
    let [offset, tiling, speed] = Placement::read(settings, Some(&picture), life).means(life, settings);
    let (texture, scroll, wrap) = (picture.texture().asset, speed.map(|speed| -speed), material::wrap(settings));
    let mut lookup = make!(Lookup { texture, offset, tiling, scroll, wrap });
    if scroll != [0.0; 2] {
        importer.job.report.nearly("its layers scroll by the effect's clock, and not from each particle's birth");
    }
    if is_strip {
        // A quarter turn and a mirror give the same as the main texture's swapped and flipped coordinates.
        lookup.rotation = Value::constant(90.0);
        (lookup.offset[1], lookup.tiling[1]) = (offset[1] + tiling[1], -tiling[1]);
    }
    Some(lookup)
}

fn cut_off(settings: Field<'_>, life: &Life, material: &mut Material) {
    let mode = settings.at("Type").choice(0, 4);
    let field = settings.branch(&["Fixed", "FourPointInterpolation", "Easing", "FCurve"], mode);
    let threshold = match mode {
        0 => Band::steady(field.at("Threshold").random(0.0).span),
        1 => four_points(field, life),
        2 => Animation::eased(field, [0.0], life)[0].band(life),
        _ => Animation::keyed(field, ["S"], 0.0, life)[0].band(life).times(0.01),
    };
    let edge = settings.at("EdgeParam");
    let width = edge.at("EdgeThreshold").number(0.0).clamp(0.0, 1.0);
    if width == 0.0 && !threshold.changes() && !threshold.varies() {
        material.cutoff = Value::constant(threshold.at(0.0).low.max(material.cutoff.min.sample(0.0)[0]));
        return;
    }
    // A dissolve's edge starts below 0, so that it is not there from the first.
    let mut curve = threshold.profile();
    curve.tracks_mut().for_each(|track| *track = curves::rescaled(track, 1.0 / (1.0 + width), width / (1.0 + width)));
    material.dissolve = Some(make!(Dissolve {
        lookup: make!(Lookup { texture: Asset::None }),
        curve,
        softness: Value::constant(0.0),
        edge_width: Value::constant(width),
        edge_softness: 0.0,
        edge_color: Value::constant(color::fixed(edge.at("EdgeColor"), WHITE)),
        edge_intensity: material::intensity(edge.at("EdgeColorScaling").number(1.0)),
    }));
}

fn four_points(field: Field<'_>, life: &Life) -> Band {
    let [rise, fall] = ["TransitionFrameNum", "TransitionFrameNum2"]
        .map(|name| (field.at(name).number(0.0) / life.frames.middle()).clamp(0.0, 1.0));
    let levels = ["Begin", "No2", "No3", "End"].map(|name| field.at(&format!("{name}Threshold")).random(0.0).span);
    let times = [0.0, rise, (1.0 - fall).max(rise), 1.0];
    let edge = |pick: fn(Span) -> f32| life.fit(Track::linear(times.into_iter().zip(levels.map(pick))));
    Band { low: edge(|span| span.low), high: edge(|span| span.high) }
}
