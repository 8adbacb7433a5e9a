//! A material, from its properties and what its shader does with them.

use glam::{Vec2, Vec3};
use motefx_effect::model::{
    Blend, ColorMode, Combine, Emitter, Faces, Filter, Lookup, Mapping, Material, ModuleKind, NormalMap, TextureLayer,
    Wrap,
};
use motefx_effect::{Asset, Value};

use super::context::Context;
use super::node::Field;
use super::scene::Object;
use super::shaders::{self, BUILT_IN, Properties, Shader};
use super::textures::{Alpha, Treatment};
use super::values::{change, decode_srgb, encode_srgb};
use crate::report::plain;

pub const URP_DEFAULT: &str = "e823cd5b5d27c0f4b8256e7c12ee3e6d";

pub struct Shading {
    pub material: Material,
    /// Unity draws a higher queue later.
    pub queue: f32,
    pub is_custom: bool,
    pub blends_frames: bool,
}

/// `emitter` is given if the material is that of its particles, whose colours may then take a part of the tint.
pub fn read(renderer: &Object, field: Field, emitter: Option<&mut Emitter>, context: &mut Context) -> Shading {
    let mut shading = Shading { material: Material::default(), queue: 3000.0, is_custom: false, blends_frames: false };
    match field.reference().map(|reference| (reference.guid, reference.id)) {
        None => context.job.report.nearly("it has no material, which a script may give it, so it is a soft dot"),
        Some((Some(BUILT_IN), 10301 | 10308) | (Some(URP_DEFAULT), _)) => {
            context.job.report.nearly("our soft dot takes the place of Unity's default particle");
        }
        // Default-Line and Sprites-Default.
        Some((Some(BUILT_IN), 10306 | 10754)) => shading.material.texture = Asset::None,
        Some((Some(BUILT_IN), 10302 | 10303)) => {
            shading.material =
                make!(Material { texture: Asset::None, blend: Blend::Opaque, lighting: Value::constant(1.0) });
            shading.queue = 2000.0;
        }
        Some(_) => match context.object(renderer, field, "material") {
            Ok(object) => {
                shading = convert(Properties(object.body.field()), emitter, context);
                if let Some((line, keys, text)) = object.body.field().fault() {
                    context
                        .job
                        .report
                        .left_out(format!("line {line} of its material, {keys}: \"{text}\" is no number"));
                }
            }
            Err(cause) => context.job.report.stand_in(format!("{cause}; a soft dot takes its place")),
        },
    }
    shading
}

fn convert(properties: Properties, mut emitter: Option<&mut Emitter>, context: &mut Context) -> Shading {
    let shader = shaders::identify(properties, context);
    let name = plain(properties.0.get("m_Name").text());
    let blend = shader.blend.unwrap_or(Blend::Alpha);
    let mut material = make!(Material { blend });
    if shader.is_custom {
        context
            .job
            .report
            .shader_code(format!("the code of the shader of \"{name}\"; its texture, tint and blend are kept"));
    }
    if shader.is_lit {
        (material.lighting, material.light_wrap) =
            (Value::constant(1.0), if blend == Blend::Opaque { 0.0 } else { 0.5 });
    }
    if shader.is_cut_out {
        material.cutoff = Value::constant(properties.number("_Cutoff").number(0.5));
    }
    if shader.has_particle_options {
        read_particle_options(properties, &mut material, context);
    }
    if shader.has_emission || shader.is_custom {
        let culled = properties.number("_Cull").or(properties.number("_CullMode"));
        material.faces = match culled.whole(if shader.ignores_particle_color { 2 } else { 0 }) {
            1 => Faces::Back,
            2 => Faces::Front,
            _ => Faces::Automatic,
        };
    }
    if let Some(emitter) = emitter.as_mut().filter(|_| shader.ignores_particle_color) {
        whiten(emitter);
    }
    let (intensity, alpha_gain) = set_tint(shader, properties, &mut material, emitter, context.is_linear);
    set_texture(shader, properties, alpha_gain, &mut material, context);
    if shader.has_emission && properties.has_keyword("_EMISSION") {
        add_emission(properties, intensity, &mut material, context);
    }
    if shader.is_lit && properties.has_texture("_BumpMap") && material.texture != Asset::None {
        let texture = context.texture(properties.get("m_TexEnvs", "_BumpMap").get("m_Texture")).asset;
        let strength = Value::constant(properties.number("_BumpScale").number(1.0).abs());
        material.normal_map = Some(make!(NormalMap { texture, strength }));
    }
    let usual = if blend == Blend::Opaque { 2000.0 } else { 3000.0 };
    let queue = Some(properties.0.get("m_CustomRenderQueue").number(-1.0)).filter(|&queue| queue >= 0.0);
    let blending = properties.number("_FlipbookBlending").or(properties.number("_FlipbookMode"));
    let blends_frames = (shader.has_particle_options || shader.is_custom) && blending.flag(false);
    Shading { material, queue: queue.unwrap_or(usual), is_custom: shader.is_custom, blends_frames }
}

/// Takes away all that colours an emitter's particles.
pub fn whiten(emitter: &mut Emitter) {
    emitter.color = Value::constant([1.0; 4]);
    emitter.modules.retain(|module| {
        !matches!(module.kind, ModuleKind::ColorOverLife(_) | ModuleKind::ColorBySpeed(_) | ModuleKind::Palette(_))
    });
}

fn read_particle_options(properties: Properties, material: &mut Material, context: &mut Context) {
    use ColorMode::{Add, Difference, Hue, Multiply, Overlay, Subtract};
    let number = |name: &str| properties.number(name).number(0.0);
    material.color_mode = [Multiply, Add, Subtract, Overlay, Hue, Difference][(number("_ColorMode") as usize).min(5)];
    if material.blend == Blend::Opaque {
        return;
    }
    if number("_SoftParticlesEnabled") != 0.0 {
        material.soft_distance = Value::constant(number("_SoftParticlesFarFadeDistance").max(0.0));
    }
    if number("_CameraFadingEnabled") != 0.0 {
        material.near_fade = Value::constant(number("_CameraFarFadeDistance").max(0.0));
    }
    if number("_DistortionEnabled") != 0.0 && properties.has_texture("_BumpMap") {
        if number("_DistortionBlend") < 0.5 {
            return context.job.report.left_out("the material's distortion, since its colour shows more");
        }
        context.job.report.approximated("the material only distorts, by a distance and not by a share of the screen");
        material.distortion = Value::constant((0.05 * number("_DistortionStrength").abs()).min(0.5));
    }
}

/// A colour that may be brighter than white, as a plain one and a factor on its light.
fn normalised(light: Vec3, alpha: f32) -> (Value, f32) {
    let factor = light.max_element().max(1.0);
    let [red, green, blue] = (light / factor).to_array().map(encode_srgb);
    (Value::constant([red, green, blue, alpha]), factor)
}

/// Returns the intensity, and the factor above 1 that is left for the texture's alpha to take.
fn set_tint(
    shader: Shader,
    properties: Properties,
    material: &mut Material,
    emitter: Option<&mut Emitter>,
    is_linear: bool,
) -> (f32, f32) {
    let field = properties.get("m_Colors", shader.tint);
    let [red, green, blue, alpha] = if field.exists() || !shader.doubles[1] { field.color() } else { [0.5; 4] };
    let (tint, [gain, alpha_gain]) = (Vec3::new(red, green, blue), shader.doubles.map(|it| if it { 2.0 } else { 1.0 }));
    let light = match (is_linear, tint.max_element() > 1.0) {
        (false, _) => (tint * gain).map(decode_srgb),
        (true, false) => tint.map(decode_srgb) * gain,
        (true, true) => tint * gain,
    };
    let mut alpha = alpha * alpha_gain;
    let (base_color, intensity) = normalised(light.min(Vec3::splat(1000.0)), alpha.min(1.0));
    (material.base_color, material.intensity) = (base_color, Value::constant(intensity));
    if let Some(emitter) = emitter {
        let most = emitter.color.channels().map(|channel| channel.extent().1[3]).fold(1e-3, f32::max);
        let taken = alpha.clamp(1.0, (1.0 / most).max(1.0));
        change(&mut emitter.color, |color| color[3] *= taken);
        alpha /= taken;
        // The intensity multiplies what is added to the texture too, where Unity's tint does not.
        if matches!(material.color_mode, ColorMode::Add | ColorMode::Subtract | ColorMode::Difference) {
            let dimmed = |channel: &mut f32| *channel = encode_srgb(decode_srgb(*channel) / intensity);
            change(&mut emitter.color, |color| color[..3].iter_mut().for_each(dimmed));
        }
    }
    (intensity, alpha.max(1.0))
}

fn set_texture(
    shader: Shader,
    properties: Properties,
    alpha_gain: f32,
    material: &mut Material,
    context: &mut Context,
) {
    let distorts = material.distortion != Value::constant(0.0);
    let slot = properties.get("m_TexEnvs", if distorts { "_BumpMap" } else { shader.texture });
    let alpha = match material.blend {
        Blend::Opaque if !shader.is_cut_out => Alpha::None,
        // Such shaders often take their alpha from a mask that is drawn on black.
        Blend::Alpha | Blend::Multiply if shader.is_custom => Alpha::OwnOrBrightness,
        _ => Alpha::Own,
    };
    let (texture, settings) =
        context.treated(slot.get("m_Texture"), Treatment { alpha, alpha_gain, is_color: !distorts });
    material.texture = texture.asset;
    if alpha_gain > 1.01 {
        context
            .job
            .report
            .nearly("the tint's alpha above 1 is in the texture, so it thickens edges and not a fading middle");
    }
    if material.texture == Asset::None {
        return;
    }
    let (tiling, offset) = (slot.get("m_Scale").pair(Vec2::ONE), slot.get("m_Offset").pair(Vec2::ZERO));
    // V is 0 at the bottom in Unity.
    (material.tiling, material.offset) = (tiling.to_array(), [offset.x, 1.0 - tiling.y - offset.y]);
    if tiling != Vec2::ONE || offset != Vec2::ZERO {
        material.wrap = if settings.wrap == Wrap::Repeat { Wrap::Automatic } else { settings.wrap };
    }
    material.filter = if settings.is_sharp { Filter::Nearest } else { Filter::Smooth };
    material.flipbook = texture.sheet;
}

fn add_emission(properties: Properties, intensity: f32, material: &mut Material, context: &mut Context) {
    let [red, green, blue, _] = properties.get("m_Colors", "_EmissionColor").color();
    let light = Vec3::new(red, green, blue);
    let light = if context.is_linear { light } else { light.map(decode_srgb) } / intensity;
    if light == Vec3::ZERO {
        return;
    }
    let map = properties.get("m_TexEnvs", "_EmissionMap").get("m_Texture");
    let texture = context.treated(map, Treatment { alpha: Alpha::None, ..Treatment::PLAIN }).0.asset;
    let (color, strength) = normalised(light, 1.0);
    let mapping =
        if texture == Asset::None || material.texture == Asset::None { Mapping::Uv } else { Mapping::Texture };
    let lookup = make!(Lookup { texture, mapping });
    material.layers.push(make!(TextureLayer {
        lookup,
        combine: Combine::Emit,
        color,
        strength: Value::constant(strength)
    }));
}
